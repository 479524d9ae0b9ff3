//! The public interface, and the parts of it that the command shares.

pub(crate) mod caller_files;
pub(crate) mod clue_file;
mod count;
mod error;
pub(crate) mod formats;
mod giving;
pub(crate) mod review;
pub(crate) mod search;
pub(crate) mod setup;
mod solution;
mod spec;
pub(crate) mod stack;

pub use count::Count;
pub use error::{Error, Place, Problem};
pub use solution::{Solution, Step};
pub use spec::{Cancel, Spec, Which};
