//! The solutions that a `then` reasons about and chooses among.

use super::partition::Partition;
use super::{Assignments, Evaluator, Fault, Local, Puzzle};
use crate::diagnostic::Span;
use crate::library::{Entry, Host};
use crate::program::Body;
use crate::value::{Outcome, Value};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The solutions left before a `then`, and what has been worked out about them.
pub struct Company {
    solutions: Assignments,
    partitions: Mutex<FxHashMap<Site, Arc<Partition>>>,
    /// By address, the long lists that `among` has given and those made from them, with the results of built-ins on each.
    lists: Mutex<FxHashMap<usize, Results>>,
}

/// A shorter list is quicker to go through than to look up.
const LONG: usize = 16;

/// Each after the name of its built-in.
type Results = Vec<(&'static str, Value)>;

/// A call, and the local names around it.
pub(super) type Site = (Span, Vec<Local>);

/// Which solution an evaluator is on, and the partitions in which it has asked for its class.
pub(super) struct Membership {
    pub member: usize,
    consulted: Option<Arc<Partition>>,
    has_consulted_others: bool,
}

impl Membership {
    pub fn consult(&mut self, partition: &Arc<Partition>) {
        self.has_consulted_others |= !Arc::ptr_eq(self.consulted.get_or_insert_with(|| partition.clone()), partition);
    }
}

impl Company {
    /// The solutions must be in `--sort` order.
    pub fn new(solutions: Assignments) -> Self {
        Self { solutions, partitions: Mutex::default(), lists: Mutex::default() }
    }

    pub fn solutions(&self) -> &Assignments {
        &self.solutions
    }

    /// Those for which a `then` holds. A fault comes with the place of its solution.
    pub fn select(&self, puzzle: &Puzzle, then: &Body) -> Result<Assignments, (usize, Fault)> {
        let (mut verdicts, mut kept) = (vec![None; self.solutions.len()], Assignments::default());
        for (member, codes) in self.solutions.iter().enumerate() {
            if verdicts[member].is_none() {
                let mut evaluator = self.evaluator(puzzle, member);
                let holds = puzzle.stop.check().map_err(Fault::from).and_then(|()| evaluator.test(then));
                let verdict = Some(holds.map_err(|fault| (member, fault))?);
                verdicts[member] = verdict;
                // If all that it used of this solution was its class, it says the same of the rest of that.
                if let Some(Membership { consulted: Some(partition), has_consulted_others: false, .. }) =
                    &evaluator.membership
                    && evaluator.reads().is_empty()
                {
                    partition.members(partition.class_of(member)).iter().for_each(|&alike| verdicts[alike] = verdict);
                }
            }
            if verdicts[member] == Some(true) {
                kept.push(codes);
            }
        }
        Ok(kept)
    }

    #[inline]
    pub(super) fn evaluator<'a>(&'a self, puzzle: &'a Puzzle, member: usize) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new(puzzle, &self.solutions[member]);
        evaluator.company = Some(self);
        evaluator.membership = Some(Membership { member, consulted: None, has_consulted_others: false });
        evaluator
    }

    pub(super) fn partitions(&self) -> MutexGuard<'_, FxHashMap<Site, Arc<Partition>>> {
        self.partitions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lists(&self) -> MutexGuard<'_, FxHashMap<usize, Results>> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a value that the company holds for as long as it lasts.
    pub(super) fn note(&self, value: &Value) {
        if let Some(address) = long_list(value) {
            self.lists().entry(address).or_default();
        }
    }

    /// Runs a built-in. Many solutions share each list of `among`, so one that takes only that is run once.
    pub(super) fn run(&self, entry: &Entry, host: &mut dyn Host, arguments: &[Option<Value>]) -> Outcome {
        let only = arguments.split_first().filter(|(_, others)| others.iter().all(Option::is_none));
        let address = only.and_then(|(first, _)| long_list(first.as_ref()?));
        let Some(address) = address.filter(|address| self.lists().contains_key(address)) else {
            return (entry.run)(host, arguments);
        };
        if let Some((_, known)) = self.lists()[&address].iter().find(|known| known.0 == entry.name) {
            return Ok(known.clone());
        }
        let result = (entry.run)(host, arguments)?;
        self.lists().entry(address).or_default().push((entry.name, result.clone()));
        self.note(&result);
        Ok(result)
    }
}

fn long_list(value: &Value) -> Option<usize> {
    if let Value::List(items) = value { (items.len() >= LONG).then(|| items.as_ptr().addr()) } else { None }
}
