//! Random specs, solved by every route and compared with plain enumeration.
//!
//! `PUZZLEC_SEED` sets the first seed and `PUZZLEC_CASES` how many follow it. A disagreement is shrunk to a small spec.

mod coverage;
mod grammar;
mod reference;
mod shrink;
mod trial;

use crate::model::random::{Dice, seeds};
use crate::stop::{Stop, Stopped};
use grammar::{Grammar, SCENES, Tree};
use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use trial::{Agreed, Disagreement};

/// A run ends after this many disagreements.
const MOST_REPORTED: usize = 12;
/// A spec that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

fn random_spec(seed: u64) -> (&'static Grammar, Tree) {
    let mut dice = Dice::new(seed);
    let grammar = &SCENES[dice.below(SCENES.len())];
    (grammar, grammar.derive("spec", dice.pick(&[4, 4, 5, 5, 5, 6, 6, 7]), &mut dice))
}

/// Takes a panic or a hang for a disagreement.
fn guarded_trial(source: &str, seed: u64) -> Result<Agreed, Disagreement> {
    let (stop, (finish, finished)) = (Stop::default(), mpsc::channel::<()>());
    let watched = stop.clone();
    std::thread::spawn(move || {
        if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            watched.raise(Stopped::Timeout);
        }
    });
    let outcome = catch_unwind(|| trial::run(source, seed, &stop));
    drop(finish);
    outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Disagreement { route: "a panic".into(), details: text.unwrap_or_default().into() })
    })
}

#[test]
fn every_route_agrees_with_plain_enumeration() {
    let (mut tally, mut disagreements) = (BTreeMap::<Agreed, u64>::new(), 0);
    for seed in seeds(50) {
        let (grammar, tree) = random_spec(seed);
        match guarded_trial(&tree.to_string(), seed) {
            Ok(agreed) => *tally.entry(agreed).or_default() += 1,
            Err(first) => {
                let again = |source: &str| guarded_trial(source, seed).err().filter(|again| again.route == first.route);
                let source = shrink::shrink(tree, grammar, |source| again(source).is_some());
                let details = again(&source).map_or(first.details.clone(), |again| again.details);
                println!("--- PUZZLEC_SEED={seed}: {} {details}\n{source}", first.route);
                disagreements += 1;
            }
        }
        if disagreements == MOST_REPORTED {
            break;
        }
    }
    println!("{tally:?}");
    assert_eq!(disagreements, 0);
}
