//! Comparisons of counts and sums, as tallies.

use super::cases::{Work, split_variables};
use super::draft::Draft;
use super::requirements::{items_of, with_items};
use super::{Attempt, Compiler, Obstacle};
use crate::compile::comparison::passing;
use crate::eval::Frame;
use crate::model::moves::{Conditions, Tally, Var};
use crate::program::{Expr, Kind, Quantifier};
use crate::value::{self, Comparison, Operator, Value};
use std::collections::BTreeMap;

/// A sum of as many terms of this size as a spec can have fits a word.
const TERM: i64 = 1 << 32;

/// An integer as a constant plus a function of each of some variables.
#[derive(Default)]
struct Total {
    constant: i64,
    weights: BTreeMap<Var, Vec<i64>>,
}

fn is_total(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Quantified(quantifier, ..) => *quantifier == Quantifier::Count,
        Kind::CallBuiltin(entry, _) => matches!(entry.name, "count" | "sum" | "len"),
        Kind::Operation(first, rest) => is_total(first) || rest.iter().any(|(_, operand)| is_total(operand)),
        _ => false,
    }
}

impl Compiler<'_> {
    /// The tally for a comparison that comes out as `wanted`, if a side is a total and both are always integers.
    pub(super) fn tally(
        &mut self,
        sides: [&Expr; 2],
        comparison: Comparison,
        frame: &Frame,
        wanted: bool,
        known: &Conditions,
    ) -> Option<Tally> {
        sides.into_iter().find(|side| is_total(side))?;
        let mut total = Total::default();
        self.add_up(sides[0], 1, frame, known, &mut total)?;
        self.add_up(sides[1], -1, frame, known, &mut total)?;
        let totals = passing(comparison, -total.constant)?;
        Some(Tally {
            terms: total.weights.into_iter().collect(),
            totals: if wanted { totals } else { totals.complement() },
        })
    }

    /// A tally of one variable or none needs no tally.
    pub(super) fn add_tally(&self, tally: Tally, draft: &mut Draft) -> Attempt {
        match &tally.terms[..] {
            [] if tally.totals.contains(0) => {}
            [] => return Err(Obstacle::Impossible),
            [(variable, weights)] => {
                let mut values = self.scales.allowed(&draft.conditions, *variable);
                values.retain(|&value| tally.totals.contains(weights[value as usize]));
                draft.narrow(*variable, &values)?;
            }
            _ => draft.tallies.push(tally),
        }
        Ok(())
    }

    fn add_up(&mut self, expr: &Expr, sign: i64, frame: &Frame, known: &Conditions, total: &mut Total) -> Option<()> {
        match &expr.kind {
            Kind::Operation(first, rest)
                if rest.iter().all(|term| matches!(term.0, Operator::Add | Operator::Subtract)) =>
            {
                self.add_up(first, sign, frame, known, total)?;
                rest.iter().try_for_each(|(operator, term)| {
                    self.add_up(term, if *operator == Operator::Add { sign } else { -sign }, frame, known, total)
                })
            }
            Kind::Quantified(Quantifier::Count, clauses, body) => {
                self.frames(clauses, frame, known).ok()?.iter().try_for_each(|frame| {
                    self.add_term(sign, known, total, &|evaluator| {
                        Ok(evaluator.test_in(body, &mut frame.clone())?.into())
                    })
                })
            }
            Kind::CallBuiltin(entry, arguments) => match (entry.name, &arguments[..]) {
                ("sum", [Some(Expr { kind: Kind::ListOf(clauses, term), .. })]) => {
                    let frames = self.frames(clauses, frame, known).ok()?;
                    frames.iter().try_for_each(|frame| self.add_up(term, sign, frame, known, total))
                }
                ("len", [Some(list @ Expr { kind: Kind::CallBuiltin(..), .. })]) => {
                    let (map, sought) = self.places(list, frame, known).ok()?;
                    map.iter().try_for_each(|item| {
                        self.add_term(sign, known, total, &|evaluator| {
                            Ok(value::equal(&evaluator.read(&item)?, &sought).into())
                        })
                    })
                }
                ("count" | "sum", _) => {
                    let arguments = self.arguments(arguments, frame, known).ok()?;
                    items_of(&arguments).ok()?.chunks(1).try_for_each(|item| {
                        self.add_term(sign, known, total, &|evaluator| {
                            evaluator.run(entry, &mut with_items(&arguments, item), expr.span)
                        })
                    })
                }
                _ => self.add_term(sign, known, total, &|evaluator| evaluator.whole(expr, &mut frame.clone())),
            },
            _ => self.add_term(sign, known, total, &|evaluator| evaluator.whole(expr, &mut frame.clone())),
        }
    }

    /// Adds a term that reads at most one variable.
    fn add_term(&mut self, sign: i64, known: &Conditions, total: &mut Total, term: &Work<Value>) -> Option<()> {
        let cases = self.cases(known, term).ok()?;
        let weight =
            |value: &Option<Value>| Some(sign * value.as_ref()?.as_i64().filter(|n| (-TERM..=TERM).contains(n))?);
        match split_variables(known, &cases)[..] {
            [] => total.constant += weight(&cases[0].1)?,
            [variable] => {
                let size = self.scales.variables[variable].top as usize + 1;
                let weights = total.weights.entry(variable).or_insert_with(|| vec![0; size]);
                for (conditions, value) in &cases {
                    let weight = weight(value)?;
                    conditions.get(variable)?.iter().for_each(|&value| weights[value as usize] += weight);
                }
            }
            _ => return None,
        }
        Some(())
    }
}
