//! What the random tests share.

mod dice;

pub use dice::{Dice, seeds};
