//! What the tests share.

mod dice;
mod programs;

pub use dice::{Dice, seeds};
pub use programs::is_installed;
