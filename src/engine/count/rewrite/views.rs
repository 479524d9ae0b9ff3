//! A function of one variable that is only ever added up needs no variable of its own.

use super::Rewritten;
use crate::engine::count::meter::{CHECK, Meter, Metered};
use crate::model::{Constraint, Lit, Mode, Shape, Var};
use std::collections::BTreeMap;

/// The most values of the variable, since each becomes a literal in every sum.
const MOST_VALUES: u64 = 32;

struct View {
    /// The number of the table that defines it.
    table: usize,
    of: Var,
    /// Each value of `of`, with the view's.
    values: Vec<(i64, i64)>,
}

impl Rewritten {
    /// Says whether there were any.
    pub(super) fn inline_views(&mut self, meter: &mut Meter) -> Metered<bool> {
        let constraints = self.model.constraints.iter().enumerate();
        let mut views: BTreeMap<Var, View> = constraints.clone().filter_map(|(at, it)| self.view(at, it)).collect();
        for (at, constraint) in constraints {
            let mut other_uses = match &constraint.shape {
                Shape::Linear(sum) => sum.lits.iter().map(|term| term.1.var).collect(),
                shape => shape.scope(),
            };
            if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode {
                other_uses.push(lit.var);
            }
            meter.spend(CHECK * (4 + other_uses.len() as u64))?;
            for var in other_uses {
                if views.get(&var).is_some_and(|view| view.table != at) {
                    views.remove(&var);
                }
            }
        }
        for constraint in &mut self.model.constraints {
            let Shape::Linear(sum) = &mut constraint.shape else { continue };
            for (weight, var) in sum.terms.extract_if(.., |term| views.contains_key(&term.1)) {
                let View { of, values, .. } = &views[&var];
                let added = values.iter().filter(|pair| pair.1 != 0);
                sum.lits.extend(added.map(|&(input, output)| (weight * output, Lit::is(*of, input))));
            }
            meter.spend(sum.lits.len() as u64)?;
        }
        for (&var, view) in &views {
            self.model.constraints[view.table].shape =
                Shape::In(view.of, view.values.iter().map(|pair| pair.0).collect());
            self.retire(var);
        }
        Ok(!views.is_empty())
    }

    fn view(&self, table: usize, constraint: &Constraint) -> Option<(Var, View)> {
        let (Shape::Table(vars, rows), Mode::Always) = (&constraint.shape, constraint.mode) else { return None };
        let &[of, var] = &vars[..] else { return None };
        let (inputs, outputs) = (self.model.domain(of), self.model.domain(var));
        if inputs.len() > MOST_VALUES {
            return None;
        }
        let possible = rows.iter().filter(|row| inputs.contains(row[0]) && outputs.contains(row[1]));
        let values: Vec<(i64, i64)> = possible.map(|row| (row[0], row[1])).collect();
        values.is_sorted_by(|a, b| a.0 < b.0).then_some((var, View { table, of, values }))
    }
}
