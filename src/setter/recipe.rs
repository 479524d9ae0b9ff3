//! What kind of puzzles to make.

use super::Grade;
use super::invent::Size;
use crate::program::GlobalId;

pub struct Recipe {
    pub seed: u64,
    pub number: u64,
    pub symmetric: bool,
    pub grade: Option<Grade>,
    /// A param to take clues from, in place of making new ones.
    pub thin: Option<GlobalId>,
    /// With this, all the declared clues are made anew, for a board of this size.
    pub size: Option<Size>,
}
