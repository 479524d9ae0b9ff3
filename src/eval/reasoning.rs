//! `among`, `knows` and `sure`.

use super::capture::captures_an_unknown;
use super::fault::as_test;
use super::{Evaluated, Evaluator, Frame, Local};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::{Entry, Host};
use crate::program::{Expr, Reasoning};
use crate::value::{Outcome, Value};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The solutions left before a `then`, and what has been worked out about them.
pub struct Company {
    solutions: Vec<Vec<i64>>,
    partitions: Mutex<FxHashMap<Site, Arc<Partition>>>,
    /// By address, the long lists that `among` has given and those made from them, with the results of built-ins on each.
    lists: Mutex<FxHashMap<usize, Results>>,
}

/// A shorter list is quicker to go through than to look up.
const LONG: usize = 16;

/// Each after the name of its built-in.
type Results = Vec<(&'static str, Value)>;

/// A call, and the local names around it.
type Site = (Span, Vec<Local>);

/// The solutions by their view.
type Partition = FxHashMap<Value, Alike>;

#[derive(Default)]
struct Alike {
    members: Vec<usize>,
    result: OnceLock<Value>,
}

impl Company {
    /// The solutions must be in `--sort` order.
    pub fn new(solutions: Vec<Vec<i64>>) -> Self {
        Self { solutions, partitions: Mutex::default(), lists: Mutex::default() }
    }

    pub fn solutions(&self) -> &[Vec<i64>] {
        &self.solutions
    }

    fn lists(&self) -> MutexGuard<'_, FxHashMap<usize, Results>> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a value that the company holds for as long as it lasts.
    fn note(&self, value: &Value) {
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

/// The frame without the names that depend on the current solution.
fn for_other_solutions(frame: &Frame) -> Frame {
    let mut shared = frame.clone();
    for (slot, local) in (0..).zip(&mut shared.locals) {
        if frame.deferred(slot).is_some() {
            *local = Local::Empty;
        } else if local.depends_on_unknowns() || local.value().is_some_and(captures_an_unknown) {
            *local = Local::Barred;
        }
    }
    shared
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn reason(
        &mut self,
        kind: Reasoning,
        view: &Expr,
        fact: Option<&Expr>,
        span: Span,
        frame: &Frame,
    ) -> Evaluated {
        let company =
            self.company.ok_or_else(|| Diagnostic::error("reasoning about solutions belongs in a `then`").at(span))?;
        self.touches += 1;
        let result = self.conclude(company, kind, view, fact, &for_other_solutions(frame));
        if kind == Reasoning::Among { result } else { as_test(result) }
    }

    fn conclude(
        &mut self,
        company: &'a Company,
        kind: Reasoning,
        view: &Expr,
        fact: Option<&Expr>,
        frame: &Frame,
    ) -> Evaluated {
        let seen = self.whole(view, &mut frame.clone())?;
        let partition = self.partition(company, view, frame)?;
        let nobody = Alike::default();
        let alike = partition.get(&seen).unwrap_or(&nobody);
        if let Some(result) = alike.result.get() {
            return Ok(result.clone());
        }
        let Some(fact) = fact else { return Ok(Value::Bool(alike.members.len() == 1)) };
        let mut facts = vec![];
        for &member in &alike.members {
            self.puzzle.stop.check()?;
            let (mut other, frame) = (self.on(company, member), &mut frame.clone());
            facts.push(if kind == Reasoning::Sure {
                Value::Bool(other.test_in(fact, frame)?)
            } else {
                other.whole(fact, frame)?
            });
        }
        let result = match kind {
            Reasoning::Among => Value::List(facts.into()),
            Reasoning::Knows => Value::Bool(facts.windows(2).all(|pair| pair[0] == pair[1])),
            Reasoning::Sure => Value::Bool(facts.iter().all(|fact| matches!(fact, Value::Bool(true)))),
        };
        let result = alike.result.get_or_init(|| result);
        if !alike.members.is_empty() {
            company.note(result);
        }
        Ok(result.clone())
    }

    fn partition(&self, company: &'a Company, view: &Expr, frame: &Frame) -> Evaluated<Arc<Partition>> {
        let partitions = || company.partitions.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (view.span, frame.locals.to_vec());
        if let Some(partition) = partitions().get(&key) {
            return Ok(partition.clone());
        }
        let mut partition = Partition::default();
        for member in 0..company.solutions.len() {
            self.puzzle.stop.check()?;
            let seen = self.on(company, member).whole(view, &mut frame.clone())?;
            partition.entry(seen).or_default().members.push(member);
        }
        Ok(partitions().entry(key).or_insert(Arc::new(partition)).clone())
    }

    fn on(&self, company: &'a Company, member: usize) -> Self {
        let mut other = Evaluator::new(self.puzzle, &company.solutions[member]).with_company(company);
        (other.depth, other.is_under_a_machine) = (self.depth, self.is_under_a_machine);
        other
    }
}
