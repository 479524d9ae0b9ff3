//! Clues whose form a spec declares with `clue` statements.
//!
//! Each name in such a statement is a [`Layer`]: a [`Place`] on a board, and the [`Marks`] that may stand there. The layers
//! of one param make a [`Form`], which lays them out as pictures. Reading a text gives each layer's value, and a
//! [`Sheet`](super::Sheet) that reads back as the same clues.

mod form;
mod marks;
mod reader;
mod reading;
mod rooms;
mod spelling;
#[cfg(test)]
pub mod tests;
mod writing;

pub use form::{Form, Layer, Place, Side};
pub use marks::Marks;
pub use reading::{Reading, Slot};
pub use spelling::Spelling;
