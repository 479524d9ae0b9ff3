//! Solving a puzzle: picks an engine, shares out the work, applies the statements that follow the rules, and checks
//! the results.

mod checkpoint;
mod options;

mod pool;
mod progress;

pub use checkpoint::Checkpoint;
pub use options::{EngineChoice, Options, Shard};
pub use pool::map_in_order;
pub use progress::Progress;
