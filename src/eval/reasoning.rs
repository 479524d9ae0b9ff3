//! `among`, `knows` and `sure`.

use super::capture::captures_an_unknown;
use super::fault::as_test;
use super::partition::Partition;
use super::{Company, Evaluated, Evaluator, Frame, Local, Specialiser, Task};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, Reasoning};
use crate::value::Value;
use std::sync::Arc;

/// A view is compiled for a company of so many.
const WORTH_COMPILING: usize = if cfg!(test) { 4 } else { 1000 };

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
        let (partition, class) = self.class(company, view, frame)?;
        let (members, known) =
            class.map_or((&[][..], None), |class| (partition.members(class), Some(&partition.results[class])));
        let Some(fact) = fact else { return Ok(Value::Bool(members.len() == 1)) };
        if let Some(result) = known.and_then(|known| known.get()) {
            return Ok(result.clone());
        }
        company.solutions().prefetch(members);
        let mut facts = Vec::with_capacity(members.len());
        for &member in members {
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
        let Some(known) = known else { return Ok(result) };
        let result = known.get_or_init(|| result);
        company.note(result);
        Ok(result.clone())
    }

    /// The partition by a view, and the class that has the view of the current solution.
    fn class(
        &mut self,
        company: &'a Company,
        view: &Expr,
        frame: &Frame,
    ) -> Evaluated<(Arc<Partition>, Option<usize>)> {
        let site = (view.span, frame.locals.to_vec());
        let known = company.partitions().get(&site).cloned();
        let (partition, class) = match (known, &self.membership) {
            (Some(partition), Some(own)) => {
                let class = partition.class_of(own.member);
                (partition, Some(class))
            }
            (known, _) => {
                let seen = self.whole(view, &mut frame.clone())?;
                let partition = known.map_or_else(|| self.partition(company, view, frame), Ok)?;
                let partition = company.partitions().entry(site).or_insert(partition).clone();
                let class = partition.class_with(&seen);
                (partition, class)
            }
        };
        if let Some(own) = &mut self.membership {
            own.consult(&partition);
        }
        Ok((partition, class))
    }

    fn partition(&self, company: &'a Company, view: &Expr, frame: &Frame) -> Evaluated<Arc<Partition>> {
        let size = company.solutions().len();
        // Such a machine counts its calls from none, and takes the frame's names for constants.
        let is_plain = self.depth == 0 && frame.owner.is_none() && !frame.locals.contains(&Local::Barred);
        let mut compiled = (is_plain && self.membership.is_some() && size >= WORTH_COMPILING).then(|| {
            let mut machine = Specialiser::new(true);
            (machine.compile(self.puzzle, Task::Value(view), frame), machine)
        });
        let walk = |other: &mut Evaluator| other.whole(view, &mut frame.clone());
        let view_of = |member| {
            self.puzzle.stop.check()?;
            let other = &mut self.on(company, member);
            let Some((code, machine)) = &mut compiled else { return walk(other) };
            match machine.run_for_integer(*code, other, &walk) {
                Ok(integer) => Ok(Value::Int(integer)),
                // Only the walker words a fault.
                Err(found) => found.and_then(|seen| other.read(&seen)).or_else(|_| walk(&mut self.on(company, member))),
            }
        };
        Partition::new(size, view_of).map(Arc::new)
    }

    #[inline]
    fn on(&self, company: &'a Company, member: usize) -> Self {
        let mut other = company.evaluator(self.puzzle, member);
        other.membership.take_if(|_| self.membership.is_none());
        (other.depth, other.is_under_a_machine) = (self.depth, self.is_under_a_machine);
        other
    }
}
