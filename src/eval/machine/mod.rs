//! Compiled evaluation: a register machine on tagged words. docs/evaluation.md tells how it works.
//!
//! The machine only ever gives a value that the tree walker would. At an error, an undefined operation that may be
//! one, or anything that it has no instruction for, it *bails*, and the walker evaluates the same expression again.

mod array;
mod code;
mod credit;
mod entry;
mod heap;
mod kernels;
mod key;
mod lower;
mod memo;
mod points;
mod pool;
mod reals;
mod run;
mod specialised;
mod spread;
mod table;
#[cfg(test)]
mod tests;
mod texts;
mod word;

pub use entry::Patience;
#[cfg(test)]
pub use entry::walking;
pub use lower::Task;
pub use pool::Pool;
pub use specialised::{Specialised, Specialiser};

use super::Fault;
use crate::diagnostic::Halt;
use crate::library::Picks;
use crate::stop::Stopped;
use crate::value::Failure;
use code::{Address, Code};
use heap::Heap;
use memo::Memo;
use rustc_hash::FxHashMap;
use word::Word;

/// Compiled code for one puzzle, and all that it needs to run on one thread.
#[derive(Default)]
struct Machine {
    code: Code,
    heap: Heap,
    memo: Memo,
    entrances: FxHashMap<entry::Key, entry::Entrance>,

    /// The registers of all the calls in progress. Their windows overlap, so arguments are passed in place.
    stack: Vec<Word>,
    returns: Vec<Return>,
    /// For each of those that is awaited.
    awaited: Vec<run::Awaited>,
    most_returns: usize,
    /// The loops over arrangements that may be in progress, each after the place of its state in the stack.
    picks: Vec<(usize, Picks)>,
    pc: usize,
    base: usize,

    /// Work is counted in ticks: a pass, a call, or an instruction that is not done on words alone.
    issued: u64,
    /// The ticks until the next poll.
    fuel: i64,
    /// Counts the runs, from 1. What depends on unknowns is remembered for one run only.
    run: u32,
    /// A function that it has made does not know which of its names depend on unknowns, so must not reach the walker.
    has_made_functions: bool,
    /// The ticks spent on filling tables that are whole, which need not be spent again.
    tabled: u64,
}

#[derive(Clone, Copy)]
struct Return {
    pc: Address,
    base: u32,
    /// Whether the result is to be remembered.
    is_awaited: bool,
}

/// Why a run gave no value.
#[derive(Clone, Copy)]
enum Exit {
    Bail,
    /// From an instruction, it may yet be an error. From a run, an unknown is to blame.
    Undefined,
    Needs(u32),
    Stopped(Stopped),
}

type Ran<T = ()> = Result<T, Exit>;

impl From<Failure> for Exit {
    fn from(failure: Failure) -> Self {
        if let Failure::Undefined(_) = failure { Self::Undefined } else { Self::Bail }
    }
}

impl From<Stopped> for Exit {
    fn from(reason: Stopped) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Needs(unknown) => Self::Needs(unknown),
            Fault::Halt(Halt::Stopped(reason)) => Self::Stopped(reason),
            Fault::Undefined(_) | Fault::Halt(Halt::Mistake(_)) => Self::Bail,
        }
    }
}
