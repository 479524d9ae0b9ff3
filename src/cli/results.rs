//! Prints a command's results one after another.

use super::console;
use puzzlec::{Format, Spacer};

/// A sheet of pictures is printed when this is dropped, so that a job that is stopped still prints what it found.
pub struct Results(Spacer);

impl Results {
    pub fn new(format: Format) -> Self {
        Self(Spacer::new(format))
    }

    pub fn print(&mut self, text: &str) {
        self.0.add(text, console::print);
    }
}

impl Drop for Results {
    fn drop(&mut self) {
        console::holding_results(|| console::print(&self.0.finish()));
    }
}
