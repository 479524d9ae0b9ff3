//! What the tests share.

mod corner_cases;
mod dice;
pub mod harness;
pub mod models;
mod programs;

pub use dice::{Dice, seeds};
pub use programs::is_installed;
