//! One method in a race, whole or in parts, with its account of work.

use super::race::Account;
use super::roster::{Entry, Kind, Roster};
use super::shares::{Runner, work_left};
use crate::engine::method::{Figure, Goal, Method, Prospect, Status};
use crate::model::Lit;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Parts that are finished are a better guide than the method's own estimate once there are this many.
const FAIR_SAMPLE: usize = 8;

/// A method, and how its last turn went.
pub struct Slot {
    pub method: Box<dyn Method>,
    pub status: Status,
    /// Not yet taken from the entrant's credit.
    pub spent: u64,
}

pub struct Entrant {
    pub kind: Kind,
    /// Its place in the roster.
    entry: usize,
    /// Made when it is first due.
    whole: Option<Slot>,
    is_started: bool,
    parts: Option<Parts>,
    pub status: Status,
    pub account: Account,
}

struct Parts {
    left: Vec<Slot>,
    done: usize,
    /// The solutions in those that are done.
    counted: BigUint,
    spent: u64,
    /// The work and the solutions that were expected of them all.
    expected: (f64, f64),
}

impl Slot {
    fn new(method: Box<dyn Method>) -> Self {
        Self { method, status: Status::Unfinished, spent: 0 }
    }
}

impl Entrant {
    pub fn new((entry, &Entry { kind, fee, .. }): (usize, &Entry)) -> Self {
        let (status, account) = (Status::Withdrawn, Account::owing(fee));
        Self { kind, entry, whole: None, is_started: false, parts: None, status, account }
    }

    /// What it has saved towards a fee is kept, so that many small tasks share the cost.
    pub fn enter(&mut self, goal: Goal, roster: &Roster) {
        if let Some(parts) = self.parts.take() {
            roster.record().add(parts.left.iter().flat_map(|slot| slot.method.figures()));
        }
        self.status = if self.kind.suits(goal) { Status::Unfinished } else { Status::Withdrawn };
        self.account = Account::owing(match self.whole {
            _ if !self.kind.keeps_preparation() => roster.entries[self.entry].fee,
            Some(_) => 0,
            None => self.account.credit.min(0).unsigned_abs(),
        });
        self.is_started = false;
    }

    pub fn is_in(&self) -> bool {
        self.status == Status::Unfinished
    }

    /// Whether it can afford a turn.
    pub fn is_due(&self) -> bool {
        let method = self.started().filter(|_| self.parts.is_none());
        self.is_in() && self.account.affords(method.map_or(1, Method::least_turn))
    }

    fn started(&self) -> Option<&dyn Method> {
        self.whole.as_ref().filter(|_| self.is_started).map(|slot| &*slot.method)
    }

    pub fn start(&mut self, goal: Goal, facts: &[Lit], roster: &Roster) -> &mut dyn Method {
        let slot = self.whole.get_or_insert_with(|| Slot::new((roster.entries[self.entry].make)()));
        if !std::mem::replace(&mut self.is_started, true) {
            slot.status = Status::Unfinished;
            slot.method.start(goal, facts);
        }
        &mut *slot.method
    }

    pub fn is_divided(&self) -> bool {
        self.parts.is_some()
    }

    /// What should have a turn, and the budget of each. At least `lanes` parts go together, so that threads can share.
    pub fn wave(&mut self, lanes: usize) -> (&mut [Slot], u64) {
        let credit = self.account.credit.unsigned_abs();
        let Some(parts) = &mut self.parts else { return (self.whole.as_mut_slice(), credit) };
        let usual = parts.work_left() / parts.left.len() as f64;
        // Parts that prove long keep their memory, so waves widen only as parts are finished.
        let width = ((credit as f64 / usual) as usize).min(parts.done).max(lanes).min(parts.left.len());
        (&mut parts.left[..width], (credit / lanes.min(width) as u64).max(1))
    }

    /// Takes in the turns of a round.
    pub fn settle(&mut self, goal: Goal, roster: &Roster) {
        let mut spent = 0;
        if let Some(parts) = &mut self.parts {
            parts.left.retain_mut(|slot| {
                spent += std::mem::take(&mut slot.spent);
                if slot.status == Status::Finished {
                    (parts.done, parts.counted) = (parts.done + 1, &parts.counted + slot.method.count());
                    roster.record().add(slot.method.figures());
                }
                slot.status != Status::Finished
            });
            parts.spent += spent;
            let is_over = parts.left.is_empty();
            if is_over || matches!(goal, Goal::Count(Some(limit)) if self.count() >= limit.into()) {
                self.status = Status::Finished;
            }
        } else if let Some(slot) = &mut self.whole {
            (spent, self.status) = (std::mem::take(&mut slot.spent), std::mem::take(&mut slot.status));
        }
        self.account.charge(spent);
    }

    pub fn divide(&mut self, parts: Vec<Box<dyn Method>>, work: f64) {
        let solutions = self.runner().prospect.solutions();
        let left = parts.into_iter().map(Slot::new).collect();
        self.parts = Some(Parts { left, done: 0, counted: BigUint::ZERO, spent: 0, expected: (work, solutions) });
    }

    /// The parts that are left, if it is divided. It then has no more turns.
    pub fn take_parts(&mut self) -> Option<Vec<Box<dyn Method>>> {
        let parts = self.parts.take()?;
        self.status = Status::Withdrawn;
        Some(parts.left.into_iter().map(|slot| slot.method).collect())
    }

    /// The solutions met so far.
    pub fn count(&self) -> BigUint {
        match &self.parts {
            Some(parts) => &parts.counted + parts.left.iter().map(|slot| slot.method.count()).sum::<BigUint>(),
            None => self.started().map(Method::count).unwrap_or_default(),
        }
    }

    pub fn runner(&self) -> Runner {
        let found = self.count().to_f64().unwrap_or(f64::MAX).min(1e200);
        let (spent, prospect) = match &self.parts {
            Some(parts) => {
                (parts.spent, Prospect::Needs { work: parts.work_left(), solutions: parts.solutions(found) })
            }
            None => (self.account.spent, self.started().map_or(Prospect::Unknown, Method::prospect)),
        };
        Runner { kind: self.kind, spent: spent as f64, found, prospect, is_divided: self.is_divided() }
    }

    /// Those of parts that are done are in the roster's record.
    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        let parts = self.parts.iter().flat_map(|parts| &parts.left);
        self.whole.iter().chain(parts).flat_map(|slot| slot.method.figures())
    }
}

impl Parts {
    fn work_left(&self) -> f64 {
        if self.done < FAIR_SAMPLE {
            return work_left(self.expected.0, self.spent as f64);
        }
        self.spent as f64 * self.left.len() as f64 / self.done as f64
    }

    fn solutions(&self, found: f64) -> f64 {
        if self.done < FAIR_SAMPLE {
            return self.expected.1.max(found);
        }
        found * (self.done + self.left.len()) as f64 / self.done as f64
    }
}
