//! Finding the mistakes that need no unknown's value in the statements that run only on solutions.

use super::Symbolic;
use crate::compile::effort::Effort;
use crate::diagnostic::Halt;
use crate::eval::{Fault, Frame};
use crate::program::{Clause, Expr};

/// A survey gives up after this much, so that it costs little beside solving.
const MOST_STEPS: u64 = 1_000_000;
const MOST_BYTES: u64 = 3 << 20;

impl Symbolic<'_> {
    /// Goes through each `then`, `answer`, `symmetry` and `show` once. It makes no tables.
    pub fn survey(&mut self) -> Result<(), Halt> {
        let allowance = Effort::new(self.puzzle.stop.clone(), MOST_STEPS, MOST_BYTES);
        let effort = std::mem::replace(&mut self.terms.effort, allowance);
        self.surveying = true;
        let outcome = self.survey_all();
        self.surveying = false;
        let gave_up = std::mem::replace(&mut self.terms.effort, effort).is_spent();
        self.puzzle.stop.check()?;
        if gave_up { Ok(()) } else { outcome }
    }

    fn survey_all(&mut self) -> Result<(), Halt> {
        let program = &self.puzzle.program;
        for body in program.thens.iter().chain(&program.answer) {
            self.survey_one(&[], &body.expr, body.slots)?;
        }
        for symmetry in &program.symmetries {
            symmetry.parts.iter().try_for_each(|part| self.survey_one(&symmetry.clauses, &part.1, symmetry.slots))?;
        }
        program.shows.iter().try_for_each(|show| self.survey_one(&show.body.clauses, &show.body.expr, show.body.slots))
    }

    fn survey_one(&mut self, clauses: &[Clause], expr: &Expr, slots: u32) -> Result<(), Halt> {
        let globals = &self.puzzle.program.globals;
        let varies =
            clauses.iter().map(Clause::expr).chain([expr]).any(|part| part.names(|id| globals[id as usize].varies));
        self.begin();
        match varies.then(|| self.list_of(clauses, expr, &mut Frame::new(slots))) {
            Some(Err(Fault::Halt(halt))) if !self.conditional || matches!(halt, Halt::Stopped(_)) => Err(halt),
            _ => Ok(()),
        }
    }
}
