//! Puts random specs on trial, and reports those that fail.

use super::grammar::{Grammar, Tree};
use super::shrink::shrink;
use crate::diagnostic::{Halt, Sources};
use crate::eval::{Clue, Puzzle};
use crate::files::{File, Files};
use crate::resolve;
use crate::slips;
use crate::stop::{Stop, Stopped};
use crate::testing::{Dice, seeds};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::catch_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A run ends after this many disagreements.
const MOST_REPORTED: usize = 12;
/// A spec that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// The text of any file that a spec reads.
pub const NOTE: &str = "ab 12 c";

/// What became of a spec on which all routes agreed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreed {
    /// It is too large, or its declarations have a mistake, so nothing was compared.
    PassedOver,
    Mistake,
    NoSolution,
    Solutions,
}

pub struct Disagreement {
    pub route: String,
    pub details: String,
}

pub type Verdict = Result<Agreed, Disagreement>;

pub struct Campaign {
    pub scenes: Vec<Grammar>,
    /// The depths of derivation to choose from.
    pub fuel: &'static [usize],
    /// Takes a spec, and a seed to choose among the options that are not all tried.
    pub trial: fn(&str, u64, &Stop) -> Verdict,
}

impl Campaign {
    pub fn spec(&self, seed: u64) -> (&Grammar, Tree) {
        let mut dice = Dice::new(seed);
        let grammar = &self.scenes[dice.below(self.scenes.len())];
        (grammar, grammar.derive("spec", dice.pick(self.fuel), &mut dice))
    }

    /// Tries `usual` specs, unless the environment says otherwise.
    pub fn run(&self, usual: u64) {
        let (mut tally, mut disagreements) = (BTreeMap::<Agreed, u64>::new(), 0);
        for seed in seeds(usual) {
            let (grammar, tree) = self.spec(seed);
            match self.guarded_trial(&tree.to_string(), seed) {
                Ok(agreed) => *tally.entry(agreed).or_default() += 1,
                Err(first) => {
                    let again =
                        |source: &str| self.guarded_trial(source, seed).err().filter(|it| it.route == first.route);
                    // Each step of shrinking a hang would take as long as the hang.
                    let source = if first.route == "a hang" {
                        tree.to_string()
                    } else {
                        shrink(tree, grammar, |source| again(source).is_some())
                    };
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
        assert!(tally.keys().any(|&agreed| agreed != Agreed::PassedOver), "nothing was compared");
    }

    /// Takes a panic or a hang for a disagreement.
    fn guarded_trial(&self, source: &str, seed: u64) -> Verdict {
        let trial = self.trial;
        within(PATIENCE, &Stop::default(), |stop| match catch_unwind(|| trial(source, seed, stop)) {
            Ok(Err(late)) if stop.check().is_err() => Err(Disagreement { route: "a hang".into(), details: late.route }),
            Ok(verdict) => verdict,
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Err(Disagreement { route: "a panic".into(), details: text.unwrap_or_default().into() })
            }
        })
    }
}

/// Gives `work` a flag that is raised when its time is up.
pub fn within<T>(time: Duration, parent: &Stop, work: impl FnOnce(&Stop) -> T) -> T {
    let (stop, (_finish, finished)) = (parent.child(), mpsc::channel::<()>());
    let watched = stop.clone();
    std::thread::spawn(move || {
        if finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
            watched.raise(Stopped::Timeout);
        }
    });
    work(&stop)
}

struct OneNote;

impl Files for OneNote {
    fn read(&self, path: &str, _: Option<&str>) -> Result<File, String> {
        Ok(File { name: path.into(), text: NOTE.into() })
    }
}

pub fn load(source: &str, stop: &Stop) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> {
    let mut sources = Sources::default();
    let file = sources.add("random.puz", source);
    let (program, _) = resolve::load(&mut sources, file, &OneNote).map_err(|mut mistakes| mistakes.remove(0))?;
    let puzzle = Puzzle::load(Arc::new(program), &[], Arc::new(OneNote), stop.clone(), Arc::default())?;
    slips::refuse(&puzzle)?;
    let clues = puzzle.clues(&[])?;
    Ok((Arc::new(puzzle), clues))
}

pub fn brief(outcome: &Result<impl Debug, Halt>) -> String {
    match outcome {
        Ok(value) => format!("{value:?}").chars().take(300).collect(),
        Err(Halt::Mistake(mistake)) => format!("the error \"{}\" {:?}", mistake.0.message, mistake.0.notes),
        Err(Halt::Stopped(reason)) => format!("no result ({reason:?})"),
    }
}
