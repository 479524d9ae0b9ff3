//! `among`, `knows` and `sure`.

use super::capture::captures_an_unknown;
use super::expression::as_test;
use super::{Evaluated, Evaluator, Frame, Local};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, Reasoning};
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The solutions left before a `then`, and what has been worked out about them.
pub struct Company {
    solutions: Vec<Vec<i64>>,
    partitions: Mutex<FxHashMap<Site, Arc<Partition>>>,
}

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
        Self { solutions, partitions: Mutex::default() }
    }

    pub fn solutions(&self) -> &[Vec<i64>] {
        &self.solutions
    }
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
        Ok(alike.result.get_or_init(|| result).clone())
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
        other.depth = self.depth;
        other
    }
}
