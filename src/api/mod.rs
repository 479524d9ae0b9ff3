//! The public interface, and the parts of it that the command shares.

pub(crate) mod clue_file;
mod error;
pub(crate) mod formats;
mod picture_file;
pub(crate) mod review;
pub(crate) mod search;
pub(crate) mod setup;
mod solution;
mod spec;

pub use error::{Error, Place, Problem};
pub use solution::{Solution, Step};
pub use spec::{Cancel, Spec, Which};
