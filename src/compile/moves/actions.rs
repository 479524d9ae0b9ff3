//! From a move's clauses to actions, one or more for each pass.

use super::cases::{Case, frames_of};
use super::draft::Draft;
use super::oracle::Remainder;
use super::{Attempt, Compiler, Obstacle};
use crate::eval::{Frame, Interpreter, deeper};
use crate::model::moves::{Action, Conditions, Outcome};
use crate::program::{Clause, Connective, Expr, Kind, Move, Pattern};
use crate::value::{Comparison, Value};

/// Every state is checked against every action, so a move with more than this is faster evaluated.
const ACTIONS: usize = 1 << 15;

/// A pass of a move, as far as one of its clauses.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub of: &'a Move,
    /// The move's position in the program.
    pub index: usize,
    pub clause: usize,
    pub frame: &'a Frame,
    /// The size of the model at which the move has too many actions.
    limit: usize,
}

impl<'a> Point<'a> {
    fn next(self, frame: &'a Frame) -> Self {
        Point { clause: self.clause + 1, frame, ..self }
    }
}

/// The move has too many actions, or the job has been stopped.
pub struct Abandoned;

impl Compiler<'_> {
    pub(super) fn add_move(&mut self, index: usize) {
        let of = &self.puzzle.program.moves[index];
        let (actions, tests, remainders) = (self.actions.len(), self.tests.len(), self.remainders.len());
        let start = Point { of, index, clause: 0, frame: &Frame::new(of.slots), limit: actions + ACTIONS };
        if self.follow(start, &Draft::default()).is_err() {
            self.actions.truncate(actions);
            self.tests.truncate(tests);
            self.remainders.truncate(remainders);
            self.add_remainder(start, &Draft::default());
        }
    }

    fn follow(&mut self, point: Point, draft: &Draft) -> Result<(), Abandoned> {
        self.check(point)?;
        let Some(clause) = point.of.clauses.get(point.clause) else { return self.add_effects(point, draft) };
        let branches = match clause {
            Clause::If(test) => {
                let (mut narrowed, tests) = (draft.clone(), self.tests.len());
                let attempt = self.require(test, point.frame, true, &mut narrowed);
                if narrowed.evaluated != draft.evaluated
                    && let Some(cases) = self.simpler_cases(test, point.frame, &draft.conditions)
                {
                    self.tests.truncate(tests);
                    return cases.into_iter().try_for_each(|case| deeper(|| self.follow(point, &draft.within(case))));
                }
                attempt.map(|()| vec![(narrowed, Some(vec![point.frame.clone()]))])
            }
            Clause::For(pattern, list) => match self.places(list, point.frame, &draft.conditions) {
                Ok((map, sought)) => self.branches_by_place(pattern, &map, &sought, point.frame, draft),
                Err(_) => self.branches(clause, point.frame, draft),
            },
            Clause::Let(..) => self.branches(clause, point.frame, draft),
        };
        let branches = match branches {
            Ok(branches) => branches,
            Err(Obstacle::Impossible) => vec![],
            Err(_) => vec![(draft.clone(), None)],
        };
        for (draft, frames) in &branches {
            match frames {
                Some(frames) => frames.iter().try_for_each(|frame| deeper(|| self.follow(point.next(frame), draft)))?,
                None => self.add_remainder(point, draft),
            }
        }
        Ok(())
    }

    /// Cases in which more of a test may compile, since they settle what it goes through or what it looks for.
    fn simpler_cases(&mut self, test: &Expr, frame: &Frame, known: &Conditions) -> Option<Vec<Conditions>> {
        fn several<T>(cases: Attempt<Vec<Case<T>>>) -> Option<Vec<Conditions>> {
            Some(cases.ok().filter(|cases| cases.len() > 1)?.into_iter().map(|case| case.0).collect())
        }
        match &test.kind {
            Kind::Not(operand) => self.simpler_cases(operand, frame, known),
            Kind::Logic(Connective::And, operands) => {
                operands.iter().find_map(|operand| self.simpler_cases(operand, frame, known))
            }
            Kind::Quantified(_, clauses, _) => several(self.cases(known, &frames_of(clauses, frame))),
            Kind::Chain(item, rest) if matches!(rest[..], [(Comparison::In | Comparison::NotIn, _)]) => {
                several(self.cases(known, &|evaluator| evaluator.whole(item, &mut frame.clone())))
            }
            _ => None,
        }
    }

    pub(super) fn check(&self, point: Point) -> Result<(), Abandoned> {
        if self.actions.len() > point.limit || self.puzzle.stop.check().is_err() { Err(Abandoned) } else { Ok(()) }
    }

    fn branches(&mut self, clause: &Clause, frame: &Frame, draft: &Draft) -> Attempt<Vec<Branch>> {
        let cases = self.cases(&draft.conditions, &frames_of(std::slice::from_ref(clause), frame))?;
        Ok(cases.into_iter().map(|(conditions, frames)| (draft.within(conditions), frames.flatten())).collect())
    }

    /// `for key in places(map, sought)` is a pass for each key, if its item is the one sought.
    fn branches_by_place(
        &mut self,
        pattern: &Pattern,
        map: &Value,
        sought: &Value,
        frame: &Frame,
        draft: &Draft,
    ) -> Attempt<Vec<Branch>> {
        let mut branches = vec![];
        for (position, item) in map.iter().enumerate() {
            let bound = self.certain(&draft.conditions, &|evaluator| {
                let mut frame = frame.clone();
                evaluator.bind(pattern, map.key(position), true, &mut frame).map(|()| frame)
            })?;
            let mut narrowed = draft.clone();
            match self.require_alike(&item, sought, true, &mut narrowed) {
                Err(Obstacle::Impossible) => {}
                attempt => branches.push(attempt.map(|()| (narrowed, Some(vec![bound])))?),
            }
        }
        Ok(branches)
    }

    /// Leaves the rest of a move to the evaluator, in the states that a draft allows.
    pub(super) fn add_remainder(&mut self, point: Point, draft: &Draft) {
        let outcome = Outcome::Evaluated(self.remainders.len() as u32);
        self.remainders.push(Remainder { of: point.index, clause: point.clause, frame: point.frame.clone() });
        self.actions.push(Action { guard: draft.clone().into_predicate(self.scales), outcome });
    }
}

/// Some states, and the frames that a clause goes on with in them. None if the evaluator has to run the clause.
type Branch = (Draft, Option<Vec<Frame>>);
