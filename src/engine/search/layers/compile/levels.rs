//! Decides which variables are levels, and writes the others as forms.

use crate::bits;
use crate::engine::search::layers::form::Form;
use crate::engine::search::layers::system::{SPAN, Sum, System};
use crate::engine::search::presolve::echelon;
use crate::model::{IntSet, Var};

pub struct Levels {
    pub forms: Vec<Form>,
    pub digits: Vec<u64>,
    pub variables: Vec<Option<(Var, i64)>>,
    /// Equations that determine a variable only by a division. It gets a level, where they leave one option or none.
    pub divisions: Vec<Sum>,
}

impl Levels {
    pub fn new(system: &System, order: &[Var], width: i64) -> Option<Self> {
        let mut columns = vec![0; system.domains.len()];
        order.iter().enumerate().for_each(|(column, &var)| columns[var as usize] = column);
        let equations = system.sums.iter().filter_map(|sum| {
            let mut row = vec![0; order.len() + 1];
            row[order.len()] = sum.allowed.only()?;
            sum.terms.iter().for_each(|&(weight, var)| row[columns[var as usize]] += weight);
            Some(row)
        });
        let mut rows = vec![None; order.len()];
        echelon::reduce(equations)?.into_iter().for_each(|(pivot, row)| rows[pivot] = Some(row));
        let forms = system.domains.iter().map(|domain| Form::constant(domain.min())).collect();
        let mut levels = Self { forms, digits: vec![], variables: vec![], divisions: vec![] };
        for (column, (&var, row)) in order.iter().zip(rows).enumerate() {
            let terms = row.iter().flatten().copied().zip(order.iter().copied()).filter(|term| term.0 != 0);
            match &row {
                Some(row) if row[column] == 1 => {
                    let mut form = Form::constant(row[order.len()]);
                    for (weight, other) in terms.filter(|term| term.1 != var) {
                        form.add(-weight, &levels.forms[other as usize])?;
                    }
                    levels.forms[var as usize] = form;
                }
                _ => {
                    levels.divisions.extend(
                        row.as_ref()
                            .map(|row| Sum { terms: terms.collect(), allowed: IntSet::single(row[order.len()]) }),
                    );
                    levels.add(var, Some(system.span(var)).filter(|&span| span <= SPAN)?, system, width);
                }
            }
        }
        Some(levels)
    }

    /// A variable that is wider than a lane takes two levels.
    fn add(&mut self, var: Var, span: i64, system: &System, width: i64) {
        let terms = &mut self.forms[var as usize].terms;
        if span > width {
            terms.push((self.digits.len(), width));
            self.digits.push(bits::below(((span - 1) / width + 1) as usize));
            self.variables.push(None);
        }
        terms.push((self.digits.len(), 1));
        self.digits.push(bits::below(span.min(width) as usize));
        self.variables.push((span <= width).then_some((var, system.domains[var as usize].min())));
    }
}
