//! Compares the passes of each move as compiled code finds them with the tree walker's, compiled by the planner or not.

use super::reference::State;
use crate::diagnostic::Halt;
use crate::eval::moves::Transition;
use crate::eval::successors::Successors;
use crate::eval::{Evaluator, Frame, Puzzle, walking};
use crate::program::Move;
use crate::random_specs::campaign::{Disagreement, brief};

type Passes = Result<Vec<(State, u64)>, Halt>;

fn walked(puzzle: &Puzzle, state: &State, of: &Move) -> Passes {
    let mut passes = vec![];
    let mut add = |_: &mut Evaluator, _: &mut Frame, to: Transition| {
        passes.push((to.next, to.cost));
        Ok(())
    };
    walking(|| Evaluator::new(puzzle, state).transitions(state, of, 0, &mut Frame::new(of.slots), &mut add))?;
    Ok(passes)
}

fn compiled(puzzle: &Puzzle, state: &State, of: &Move) -> Passes {
    let mut found = Successors::default();
    Evaluator::new(puzzle, state).successors(of, 0, &Frame::new(of.slots), &mut found)?;
    let pass = |(changes, cost): (&[(u32, i64)], u64)| {
        let mut next = state.clone();
        for &(unknown, code) in changes {
            next[unknown as usize] = code;
        }
        (next, cost)
    };
    Ok(found.iter().map(pass).collect())
}

pub fn compare<'s>(puzzle: &Puzzle, states: impl Iterator<Item = &'s State>) -> Result<(), Disagreement> {
    for state in states {
        for of in &puzzle.program.moves {
            let (right, found) = (walked(puzzle, state, of), compiled(puzzle, state, of));
            if format!("{found:?}") != format!("{right:?}") && puzzle.stop.check().is_ok() {
                let details = format!("gave {}\nand not {} in {state:?}", brief(&found), brief(&right));
                return Err(Disagreement { route: "compiled passes".into(), details });
            }
        }
    }
    Ok(())
}
