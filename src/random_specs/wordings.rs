//! Compares two wordings of one spec. The other trials trust the tree walker; this one also checks it against itself.

use super::campaign::{Agreed, Disagreement, Verdict, brief, load};
use super::reference::{self, Codes};
use crate::diagnostic::Halt;
use crate::solve::{EngineChoice, Listing, Options, Solver};
use crate::stop::Stop;
use crate::testing::Dice;
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// The solutions are compared in full if there are at most this many.
const MOST_LISTED: u32 = 300;

/// The source has phrases `«a¦b¦c»`, whose parts mean the same.
pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let mut dice = Dice::new(seed);
    let (one, other) = two_wordings(source, &mut dice);
    let engine = dice.pick(&[EngineChoice::Auto, EngineChoice::Search, EngineChoice::Learn]);
    match (solutions(&one, EngineChoice::Auto, stop), solutions(&other, engine, stop)) {
        (Ok(a), Ok(b)) if a == b => Ok(if a.0 == BigUint::ZERO { Agreed::NoSolution } else { Agreed::Solutions }),
        (Err(Halt::Mistake(a)), Err(Halt::Mistake(b))) if a.0.message == b.0.message => Ok(Agreed::PassedOver),
        (a, b) => Err(Disagreement {
            route: format!("{engine:?} on another wording"),
            details: format!("gave {} for\n{other}\nand not {} as for\n{one}\nfrom", brief(&b), brief(&a)),
        }),
    }
}

/// They differ in every phrase.
fn two_wordings(source: &str, dice: &mut Dice) -> (String, String) {
    let (mut one, mut other) = (String::new(), String::new());
    for (at, piece) in source.split(['«', '»']).enumerate() {
        let parts: Vec<&str> = piece.split('¦').collect();
        let (first, step) = if at % 2 == 1 { (dice.below(parts.len()), dice.size(1, parts.len() - 1)) } else { (0, 0) };
        one += parts[first];
        other += parts[(first + step) % parts.len()];
    }
    (one, other)
}

/// Their number, and if they are few their codes, ascending.
fn solutions(source: &str, engine: EngineChoice, stop: &Stop) -> Result<(BigUint, Vec<Codes>), Halt> {
    let (puzzle, clues) = load(source, stop)?;
    let mut solver = Solver::new(&puzzle, &clues, &Options { engine, ..Options::default() })?;
    let (count, mut listed) = (solver.count(None, false)?, vec![]);
    if count <= MOST_LISTED.into() {
        solver.list(Listing::default(), &|_, _| Ok(()), &mut |solution, _| {
            listed.push(reference::visible(&puzzle, solution.codes));
            ControlFlow::Continue(())
        })?;
    }
    listed.sort_unstable();
    Ok((count, listed))
}
