//! Plain backtracking, with no propagation: the reference for the other engines.

mod walk;

use super::method::{Figure, Goal, Method, Prospect, Status, Turn};
use crate::model::{Lit, Model};
use crate::stop::Stopped;
use num_bigint::BigUint;
use std::sync::Arc;
use walk::Walk;

/// It cannot tell how long it will take, and says so many times the work so far, so that a long walk is divided.
const WORK_AHEAD: f64 = 16.0;
const LEAST_PARTS: usize = 256;

pub struct Naive {
    model: Arc<Model>,
    goal: Goal,
    facts: Vec<Lit>,
    walk: Option<Walk>,
    nodes: u64,
}

impl Naive {
    pub fn new(model: &Arc<Model>) -> Self {
        Self { model: model.clone(), goal: Goal::default(), facts: vec![], walk: None, nodes: 0 }
    }
}

impl Method for Naive {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        (self.goal, self.facts, self.walk) = (goal, facts.to_vec(), None);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let walk = self.walk.get_or_insert_with(|| {
            let facts = turn.known.with_ceiling(&self.model, &self.facts);
            Walk::new(&self.model, self.model.domains_under(&facts), self.goal)
        });
        let before = walk.nodes;
        let status = walk.run(turn);
        turn.report.spent = walk.nodes - before;
        self.nodes += turn.report.spent;
        status
    }

    fn count(&self) -> BigUint {
        self.walk.as_ref().map_or(0, |walk| walk.found).into()
    }

    fn prospect(&self) -> Prospect {
        let needs = |walk: &Walk| Prospect::Needs { work: WORK_AHEAD * walk.nodes as f64, solutions: 0.0 };
        self.walk.as_ref().map_or(Prospect::Unknown, needs)
    }

    fn split(&mut self, parts: usize, _: &mut Turn) -> Result<Vec<Box<dyn Method>>, Stopped> {
        let part = |more: Vec<Lit>| -> Box<dyn Method> {
            Box::new(Self { goal: self.goal, facts: [&self.facts[..], &more].concat(), ..Self::new(&self.model) })
        };
        Ok(self
            .model
            .divide(&self.model.domains_under(&self.facts), parts.max(LEAST_PARTS))
            .into_iter()
            .map(part)
            .collect())
    }

    fn figures(&self) -> Vec<Figure> {
        vec![("naive", "nodes", self.nodes)]
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::lineup::{EngineChoice, Lineup};
    use crate::testing::harness::examine_on;
    use crate::testing::models::for_cases;

    /// Trying every value is only feasible on small models.
    #[test]
    fn agrees_with_brute_force() {
        for_cases(320, |case| {
            let choices: f64 = case.model.variables.iter().map(|variable| variable.domain.len() as f64).product();
            if choices < 5000.0 { examine_on(case, |model| Lineup::new(model, EngineChoice::Naive)) } else { Ok(()) }
        });
    }
}
