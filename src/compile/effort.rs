//! The work and the memory that compiling may take.

use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::int_set::IntSet;
use crate::limits;
use crate::model::Options;
use crate::stop::{Stop, Stopped};

/// Work is counted in looks at a symbol, of which this many make a step.
const LOOKS_PER_STEP: u64 = 4;
const BYTES_PER_LOOK: usize = 64;

/// Spending never fails, so that simplifying a term need not. Every loop whose length a spec decides checks instead.
#[derive(Clone)]
pub struct Effort {
    stop: Stop,
    looks_left: u64,
    bytes_left: u64,
    /// What is left for the statement in hand, in looks. Unlike the limits, it stands for time, and so counts everything.
    pub allowance: u64,
}

impl Effort {
    pub fn new(stop: Stop, steps: u64, bytes: u64) -> Self {
        Self { stop, looks_left: steps * LOOKS_PER_STEP, bytes_left: bytes, allowance: u64::MAX }
    }

    pub fn spend_steps(&mut self, steps: usize) {
        self.spend_looks(steps.saturating_mul(LOOKS_PER_STEP as usize));
    }

    pub fn spend_looks(&mut self, looks: usize) {
        self.looks_left = self.looks_left.saturating_sub(looks as u64);
        self.take_time(looks);
    }

    /// For work that no limit counts, and that takes as long as so many looks.
    pub fn take_time(&mut self, looks: usize) {
        self.allowance = self.allowance.saturating_sub(looks as u64);
    }

    pub fn spend_bytes(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes as u64);
        self.take_time(bytes / BYTES_PER_LOOK);
    }

    pub fn is_spent(&self) -> bool {
        self.looks_left == 0 || self.bytes_left == 0
    }

    /// Gives [`Stopped::Budget`] once the allowance is spent, or a limit, which [`Self::verdict`] then explains.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_spent() || self.allowance == 0 { Err(Stopped::Budget) } else { self.stop.check() }
    }

    /// The outcome of compiling one statement, unless a limit or a stop cut that short.
    pub fn verdict<T>(&self, outcome: Result<T, impl Into<Halt>>, span: Span) -> Result<T, Halt> {
        if self.is_spent() {
            return Err(self.refusal(span).into());
        }
        self.stop.check()?;
        outcome.map_err(Into::into)
    }

    fn refusal(&self, span: Span) -> Diagnostic {
        let (text, help) = if self.looks_left == 0 {
            let text = format!("compiling the rules may take at most {} steps", limits::COMPILER_STEPS);
            (text, "each pass, call and comparison is a step; what a `let` statement names is compiled only once")
        } else {
            let text = format!("the rules may expand to at most {} MiB", limits::COMPILED_BYTES >> 20);
            (text, "make the puzzle smaller, or say the same with fewer passes, as `distinct` does for pairs")
        };
        Diagnostic::error(text).label(span, "this goes past the limit").help(help)
    }
}

/// What the allocator is taken to add to each block.
const BLOCK_OVERHEAD: usize = 16;

/// The bytes that some items take in a block of their own.
pub fn block<T>(items: &[T]) -> usize {
    if items.is_empty() { 0 } else { size_of_val(items) + BLOCK_OVERHEAD }
}

/// The bytes that a set takes beyond itself. A single run takes none.
pub fn set_bytes(set: &IntSet) -> usize {
    if set.runs().len() > 1 { block(set.runs()) + BLOCK_OVERHEAD } else { 0 }
}

/// The bytes of a cover's options.
pub fn options_bytes(options: &Options) -> usize {
    block(options) + options.iter().map(|option| block(&option.1)).sum::<usize>()
}
