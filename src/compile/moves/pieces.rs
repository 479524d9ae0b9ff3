//! Lists put together from pieces that each depend on little, such as the cells that some blocks cover.

use super::cases::{PASSES, Work, split_variables};
use super::draft::Draft;
use super::{Attempt, Compiler, Obstacle};
use crate::eval::{Evaluator, Frame, deeper};
use crate::int_set::IntSet;
use crate::library::Entry;
use crate::model::moves::{Conditions, Tally, Var};
use crate::program::{Definition, Expr, Kind};
use crate::value::{self, Value};
use std::collections::BTreeMap;

/// Some items of a list, in each case.
struct Piece {
    variables: Vec<Var>,
    cases: Vec<(Conditions, Vec<Value>)>,
}

impl Compiler<'_> {
    /// Adds that a constant is not in a list.
    pub(super) fn require_absent(&mut self, item: &Value, list: &Expr, frame: &Frame, draft: &mut Draft) -> Attempt {
        let pieces = self.pieces(list, frame, &draft.conditions)?;
        let cases = || pieces.iter().flat_map(|piece| &piece.cases);
        // Looking for a tuple among other things may be a slip, which is for the evaluator to report.
        if matches!(item, Value::Tuple(_)) && cases().flat_map(|case| &case.1).any(|other| other.kind() != item.kind())
        {
            return Err(Obstacle::Unwieldy);
        }
        let mut holding = cases().filter(|case| case.1.iter().any(|other| value::equal(other, item)));
        holding.try_for_each(|case| draft.exclude(&case.0, self.scales))
    }

    /// Adds that no item comes twice in a list: a tally for each that might.
    pub(super) fn require_distinct(&mut self, list: &Expr, frame: &Frame, draft: &mut Draft) -> Attempt {
        let mut occurrences = BTreeMap::<Value, (i64, BTreeMap<Var, Vec<i64>>)>::new();
        for Piece { variables, cases } in self.pieces(list, frame, &draft.conditions)? {
            for (conditions, item) in
                cases.iter().flat_map(|(conditions, items)| items.iter().map(move |item| (conditions, item)))
            {
                let (constant, weights) = occurrences.entry(item.clone()).or_default();
                match variables[..] {
                    _ if item.holds_a_map() => return Err(Obstacle::Unwieldy),
                    [] => *constant += 1,
                    [variable] => {
                        let zeros = || vec![0; self.scales.variables[variable].top as usize + 1];
                        let weights = weights.entry(variable).or_insert_with(zeros);
                        self.scales
                            .allowed(conditions, variable)
                            .into_iter()
                            .for_each(|value| weights[value as usize] += 1);
                    }
                    _ => return Err(Obstacle::Unwieldy),
                }
            }
        }
        occurrences.into_values().try_for_each(|(constant, weights)| {
            self.add_tally(
                Tally { terms: weights.into_iter().collect(), totals: IntSet::range(0, 1 - constant) },
                draft,
            )
        })
    }

    fn pieces(&mut self, list: &Expr, frame: &Frame, known: &Conditions) -> Attempt<Vec<Piece>> {
        if let Ok(list) = self.unread(list, frame, known) {
            let items = list.as_slice().filter(|_| list.has_unknowns()).ok_or(Obstacle::Unwieldy)?;
            return items.iter().map(|item| self.piece(known, &|evaluator| Ok(vec![evaluator.read(item)?]))).collect();
        }
        match &list.kind {
            Kind::Global(global) => match &self.puzzle.program.globals[*global as usize].definition {
                Definition::Let(body) => deeper(|| self.pieces(&body.expr, &Frame::new(body.slots), known)),
                _ => Err(Obstacle::Unwieldy),
            },
            Kind::ListOf(clauses, item) => {
                let (frames, rest) = self.leading_passes(clauses, frame, known)?;
                let items = |frame: &Frame, evaluator: &mut Evaluator| {
                    let mut items = vec![];
                    evaluator.passes(rest, &mut frame.clone(), &mut |evaluator, frame| {
                        items.push(evaluator.whole(item, frame)?);
                        Ok(items.len() <= PASSES)
                    })?;
                    Ok(items)
                };
                frames.iter().map(|frame| self.piece(known, &|evaluator| items(frame, evaluator))).collect()
            }
            Kind::CallBuiltin(entry @ Entry { name: "flatten", .. }, arguments) => {
                let mut pieces = self.pieces(arguments[0].as_ref().ok_or(Obstacle::Unwieldy)?, frame, known)?;
                for (_, items) in pieces.iter_mut().flat_map(|piece| &mut piece.cases) {
                    let flat = self.certain(known, &|evaluator| {
                        evaluator.run(entry, &mut [Some(items.clone().into())], list.span)
                    })?;
                    *items = flat.iter().collect();
                }
                Ok(pieces)
            }
            _ => Err(Obstacle::Unwieldy),
        }
    }

    fn piece(&mut self, known: &Conditions, items: &Work<Vec<Value>>) -> Attempt<Piece> {
        let cases = self.cases(known, items)?;
        let variables = split_variables(known, &cases);
        let complete = |items: &Vec<Value>| items.len() <= PASSES;
        let cases = cases.into_iter().map(|(conditions, items)| Some((conditions, items.filter(complete)?)));
        Ok(Piece { variables, cases: cases.collect::<Option<_>>().ok_or(Obstacle::Unwieldy)? })
    }
}
