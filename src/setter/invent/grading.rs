//! How far a puzzle is from the grade that is wanted, so that the nearest so far can be changed and tried again.

use super::geometry::{Point, point_of_unknown};
use crate::diagnostic::Halt;
use crate::setter::Creation;
use crate::setter::{Grade, Hinter};
use std::cmp::Reverse;

/// The less, the nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miss {
    /// The rule instances in its hardest step, and how many steps take so many.
    TooEasy(Reverse<(usize, usize)>),
    /// The steps before the first that is too hard.
    TooHard(Reverse<usize>),
}

pub struct Grading {
    pub grade: Grade,
    /// `None` if it has the grade.
    pub miss: Option<Miss>,
    /// Where it is too hard.
    pub point: Option<Point>,
}

impl Grading {
    pub fn of(creation: &Creation, wanted: Grade) -> Result<Self, Halt> {
        let steps = Hinter::new(&creation.puzzle, &creation.clues)?.steps_up_to(wanted)?;
        let sizes = || steps.iter().map(|step| step.1);
        let hardest = sizes().max().unwrap_or(0);
        let grade = Grade::of(hardest);
        let (miss, point) = match steps.last().filter(|_| grade > wanted) {
            Some(last) => (Miss::TooHard(Reverse(steps.len() - 1)), point_of_unknown(&creation.puzzle, last.0)),
            None => (Miss::TooEasy(Reverse((hardest, sizes().filter(|&size| size == hardest).count()))), None),
        };
        Ok(Self { grade, miss: (grade != wanted).then_some(miss), point })
    }
}
