//! A random solution.

use crate::diagnostic::Halt;
use crate::model::{IntSet, Lit};
use crate::solve::Solver;
use crate::stop::Stopped;
use rand::Rng;

/// The work that one try at a value may take.
const BUDGET: u64 = 20_000;
/// Values tried for one unknown, before it is left to follow from the others.
const TRIES: u64 = 9;
/// After this many tries have run out of budget, the engine chooses the rest.
const MOST_UNDECIDED: usize = 24;

/// Goes through the unknowns, and holds each to a random value that still leaves a solution. An engine's own choices
/// are far from random, so they only decide what is too hard to try. `None` if there is no solution.
pub fn random_solution(solver: &mut Solver, order: &[u32], random: &mut impl Rng) -> Result<Option<Vec<i64>>, Halt> {
    if solver.count_where(&[], 1, None)? == 0 {
        return Ok(None);
    }
    let (mut facts, mut undecided) = (vec![], 0);
    'choosing: for &unknown in order {
        let mut untried = solver.compiled().model.domain(unknown).clone();
        for _ in 0..untried.len().min(TRIES) {
            let Some(code) = untried.nth(random.random_range(0..untried.len())) else { break };
            facts.push(Lit::is(unknown, code));
            match solver.count_where(&facts, 2, Some(BUDGET)) {
                Ok(0) => {}
                Ok(1) => break 'choosing,
                Ok(_) => break,
                Err(Halt::Stopped(Stopped::Budget)) => undecided += 1,
                Err(halt) => return Err(halt),
            }
            facts.pop();
            untried = untried.without(&IntSet::single(code));
            if undecided == MOST_UNDECIDED {
                break 'choosing;
            }
        }
    }
    solver.example(&facts)
}
