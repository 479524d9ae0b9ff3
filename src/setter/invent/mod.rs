//! Wholly new puzzles, from a spec's `clue` statements and its own puzzle.
//!
//! The rules are a black box: a *draft* of the clues is loaded, and then evaluated or solved. A *walk* strews clues
//! like the example's ([`start`]), changes them until they have a solution, then until they have only one
//! ([`tighten`]), and takes away those that are not needed ([`pare`]). If a stage gets no nearer, it begins again.

mod blame;
mod brief;
mod draft;
mod edits;
mod finish;
mod floor_plan;
mod geometry;
mod grading;
mod layout;
mod mend;
mod odds;
mod pare;
mod relax;
mod rooms;
mod snakes;
mod solving;
mod start;
mod style;
mod tighten;
mod trial;
mod vocabulary;
mod walk;

pub use brief::{Brief, inventable};
pub use layout::Size;

use super::{Creation, Economy};
use super::{Grade, Reload};
use crate::diagnostic::{Diagnostic, Halt};
use crate::solve::Options;
use crate::stop::Stopped;
use finish::{Choice, Press};
use geometry::Point;
use grading::Miss;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use trial::Trial;
use walk::Walk;

/// The work for each cell that may go into finding a puzzle, and into finding one that is more like the example.
const WORK: u64 = 400_000;
const LEISURE: u64 = 12_000;
/// The cells that a small board counts as, for the first of those.
const FEWEST_CELLS: usize = 16;
/// The most puzzles to choose among.
const MOST_CHOICES: usize = 6;
/// Beginnings in a row that the spec may refuse, if it has never accepted one.
const MOST_REFUSED: usize = 12;

/// The rounds in which a puzzle must have about as many clues as the example.
const STRICT_ROUNDS: usize = 2;

/// One round in so many begins afresh. The others change the puzzle that came nearest to its grade, if any has missed it.
const FRESH_ROUND: usize = 6;

/// How many of the optional clues that the style asks for are strewn in the first round.
const FIRST_SHARE: f64 = 0.7;

impl Brief<'_> {
    pub fn create(
        &self,
        reload: &Reload,
        grade: Option<Grade>,
        options: &Options,
        random: &mut Pcg64,
    ) -> Result<Creation, Halt> {
        let (press, cells) = (Press { brief: self, reload, options: options.of_one_thread() }, self.layout.cells());
        let mut walk = Walk::new(self, Pcg64::from_rng(random), WORK * cells.max(FEWEST_CELLS) as u64);
        let (mut reached, mut choices) = (Stage::Nothing, vec![]);
        let mut nearest: Option<(Miss, Trial, Option<Point>)> = None;
        for round in 0.. {
            if walk.is_spent() || choices.len() == MOST_CHOICES || (reached == Stage::Nothing && round == MOST_REFUSED)
            {
                break;
            }
            let trial = match nearest.as_ref().filter(|_| round % FRESH_ROUND != 0) {
                Some((_, trial, point)) => walk.shaken(trial, *point)?,
                None => walk.round(round, &mut reached)?,
            };
            let Some(mut trial) = trial else { continue };
            // Clues that were chosen to rule out rivals say much, so few of them are needed.
            let is_too_easy = matches!(nearest, Some((Miss::TooEasy(_), ..)));
            if !choices.is_empty() || grade.is_some_and(|grade| grade < Grade::Hard) && !is_too_easy {
                trial = walk.enriched(trial, grade.is_some())?;
            }
            let pared = walk.pare(&trial)?;
            reached = Stage::Unique;
            let creation = match press.chosen(&pared, grade, &mut walk.meter)? {
                Choice::Made(creation) => *creation,
                Choice::Missed { miss, draft, point } if nearest.as_ref().is_none_or(|it| miss <= it.0) => {
                    nearest = walk.attempt(draft, &trial.filling, 1)?.map(|trial| (miss, trial, point));
                    continue;
                }
                _ => continue,
            };
            let unlikeness = pared.drafts.last().map_or(0, |draft| self.style.unlikeness(&self.layout, draft));
            let faults = (creation.economy != Economy::Minimal, unlikeness);
            if faults == (false, 0) {
                return Ok(creation);
            }
            choices.push((faults, creation));
            let least = choices.iter().map(|choice| choice.0.1).min().unwrap_or(0);
            walk.limit = LEISURE * cells as u64 * if grade.is_some() { 4 } else { least.clamp(1, 3) as u64 };
        }
        let best = choices.into_iter().min_by_key(|choice| choice.0);
        best.map(|choice| choice.1).ok_or_else(|| self.failure(reached, grade, walk.refusal).into())
    }

    fn failure(&self, reached: Stage, grade: Option<Grade>, refusal: Option<String>) -> Diagnostic {
        let ((rows, columns), symmetric) = (self.layout.size, if self.style.symmetric { "symmetric " } else { "" });
        let cause = match reached {
            Stage::Nothing => format!("the spec refused every draft: {}", refusal.unwrap_or_default()),
            Stage::Accepted => "no draft had a solution".into(),
            Stage::Solvable => "no draft had just one solution and about as many clues as the spec's own".into(),
            Stage::Unique => match grade {
                Some(grade) => format!("no draft with one solution was {}", grade.name()),
                None => "no draft with one solution read back as the same puzzle".into(),
            },
        };
        Diagnostic::error(format!("`generate` found no {symmetric}puzzle of {rows} by {columns}"))
            .note(cause)
            .help("try another `--size` or `--seed`, and see that the spec's other params suit the size")
    }
}

/// How far any round has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Nothing,
    Accepted,
    Solvable,
    Unique,
}

impl Walk<'_> {
    /// One go from new clues to a unique puzzle. Later rounds begin in other ways, and may ask harder questions.
    fn round(&mut self, round: usize, reached: &mut Stage) -> Result<Option<Trial>, Stopped> {
        self.budget = self.brief.budget * (2 + round.min(6) as u64) / 2;
        // Some clues are too finely balanced to be strewn, but can be changed one by one.
        let own = self.brief.own_draft.as_ref().filter(|_| round % 3 == 2 && *reached < Stage::Solvable);
        self.is_from_example = own.is_some();
        // Winding paths are soon drawn again, and often need no change.
        let winds = own.is_none() && round % 4 != 3 && self.brief.style.habits.iter().any(|habit| habit.is_paired);
        self.is_hasty = winds;
        let candidate = match own {
            Some(draft) => self.load(draft.clone())?.ok(),
            None => self.scattered([FIRST_SHARE, 0.0, 1.0, 0.3][round % 4], winds)?,
        };
        let Some(candidate) = candidate else { return Ok(None) };
        *reached = Stage::Accepted.max(*reached);
        let Some(trial) = self.solvable(candidate)? else { return Ok(None) };
        if !self.is_from_example {
            *reached = Stage::Solvable.max(*reached);
        }
        self.tighten(trial, round >= STRICT_ROUNDS)
    }
}
