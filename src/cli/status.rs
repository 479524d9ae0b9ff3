//! The exit statuses.

use super::interrupt;

/// How a command ended. Of several outcomes, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// No solution, not unique, a failed `expect`, or a file that is not formatted.
    No = 1,
    Mistake = 2,
    Limit = 3,
    /// A fault in puzzlec itself.
    Bug = 70,
    Interrupted = 130,
}

impl Status {
    pub fn exit(self) -> ! {
        interrupt::release();
        std::process::exit(self as i32)
    }
}
