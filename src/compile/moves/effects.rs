//! From the `set`s and `cost` of one pass to the changes of its actions.

use super::actions::{Abandoned, Point};
use super::cases::{Case, split_variables};
use super::draft::Draft;
use super::{Compiler, Obstacle};
use crate::eval::moves::Assignment;
use crate::eval::{Evaluated, Evaluator, deeper};
use crate::model::moves::{Action, Change, Conditions, Source, Var};
use crate::value::Value;

/// Why one change does not describe a pass in all the states of a draft.
enum Setback {
    /// It may in each of these cases.
    Split(Vec<Conditions>),
    Obstacle(Obstacle),
}

impl From<Obstacle> for Setback {
    fn from(obstacle: Obstacle) -> Self {
        Setback::Obstacle(obstacle)
    }
}

/// The sources for an assignment's unknowns. None if the move is illegal.
type Sources = Option<Vec<Source>>;

/// The result of the only case, where None stands for an illegal move.
fn only<T>(mut cases: Vec<Case<Option<T>>>) -> Result<T, Setback> {
    if cases.len() > 1 {
        return Err(Setback::Split(cases.into_iter().map(|case| case.0).collect()));
    }
    Ok(cases.pop().and_then(|case| case.1).ok_or(Obstacle::Mistake)?.ok_or(Obstacle::Impossible)?)
}

impl Compiler<'_> {
    pub(super) fn add_effects(&mut self, point: Point, draft: &Draft) -> Result<(), Abandoned> {
        self.check(point)?;
        let mut legal = draft.clone();
        match self.change(point, &mut legal) {
            Ok(change) => {
                let guards = legal.into_guards(self.scales);
                self.actions.extend(guards.into_iter().map(|guard| Action::new(guard, change.clone())));
            }
            Err(Setback::Split(cases)) => {
                for conditions in cases {
                    deeper(|| self.add_effects(point, &draft.within(conditions)))?;
                }
            }
            Err(Setback::Obstacle(Obstacle::Impossible)) => {}
            Err(Setback::Obstacle(_)) => self.add_remainder(point, draft),
        }
        Ok(())
    }

    /// Also narrows the draft to the states where the change is legal.
    fn change(&mut self, point: Point, draft: &mut Draft) -> Result<Change, Setback> {
        let known = draft.conditions.clone();
        let assignments =
            only(self.cases(&known, &|evaluator| evaluator.assignments(point.of, &mut point.frame.clone()))?)?;
        let mut targets: Vec<u32> = assignments.iter().flat_map(Assignment::unknowns).collect();
        targets.sort_unstable();
        let repeats = targets.windows(2).any(|pair| pair[0] == pair[1]);
        let mut effects = vec![];
        for assignment in &assignments {
            match self.sources(assignment, &known, draft) {
                Ok(sources) => effects.extend(assignment.unknowns().map(|unknown| unknown as Var).zip(sources)),
                // Setting a target two ways is a mistake even if one of the values is outside its domain.
                Err(_) if repeats => return Err(Obstacle::Mistake.into()),
                Err(setback) => return Err(setback),
            }
        }
        effects.sort_by_key(|effect| effect.0);
        effects.dedup();
        if effects.windows(2).any(|pair| pair[0].0 == pair[1].0) || repeats && draft.conditions != known {
            return Err(Obstacle::Mistake.into());
        }
        effects.retain(|(target, source)| *source != Source::Copy(*target));
        let cost =
            only(self.cases(&draft.conditions, &|evaluator| evaluator.cost(point.of, &mut point.frame.clone()))?)?;
        Ok(Change { effects, cost })
    }

    /// What one assignment does where `known` holds. Narrows the draft to the states where that is legal.
    fn sources(
        &mut self,
        assignment: &Assignment,
        known: &Conditions,
        draft: &mut Draft,
    ) -> Result<Vec<Source>, Setback> {
        let (puzzle, scales) = (self.puzzle, self.scales);
        let domain = |unknown: u32| &puzzle.unknowns[unknown as usize].domain;
        let work = |evaluator: &mut Evaluator| -> Evaluated<Sources> {
            let Some(pairs) = evaluator.assigned(assignment)? else { return Ok(None) };
            let source = |(target, value): (u32, Value)| match value {
                Value::Unknown(from) if domain(from) == domain(target) => Ok(Some(Source::Copy(from as Var))),
                _ => {
                    let code = domain(target).code_of(&evaluator.read(&value)?);
                    Ok(code.map(|code| Source::Constant(scales.value(target as Var, code))))
                }
            };
            pairs.into_iter().map(source).collect()
        };
        let cases = self.cases(known, &work)?;
        if let [variable] = split_variables(known, &cases)[..]
            && let Some(rows) = rows_by_value(variable, &cases)
        {
            draft.narrow(variable, &rows.iter().map(|row| row.0).collect::<Vec<_>>())?;
            let column = |position: usize| {
                let mut table = vec![0; scales.variables[variable].top as usize + 1];
                for (value, row) in &rows {
                    table[*value as usize] = row[position];
                }
                if rows.iter().all(|(_, row)| row[position] == rows[0].1[position]) {
                    Source::Constant(rows[0].1[position])
                } else {
                    Source::Table(variable, table.into())
                }
            };
            return Ok((0..rows[0].1.len()).map(column).collect());
        }
        only(cases)
    }
}

/// Each value of a variable for which the move is legal, and the constants that are set then. None unless all are.
fn rows_by_value(variable: Var, cases: &[Case<Sources>]) -> Option<Vec<(u64, Vec<u64>)>> {
    let mut rows = vec![];
    for (conditions, sources) in cases {
        if let Some(sources) = sources.as_ref()? {
            let constants = sources.iter().map(|source| source.variable().is_none().then(|| source.given(0)));
            rows.push((conditions.pinned(variable)?, constants.collect::<Option<_>>()?));
        }
    }
    Some(rows)
}
