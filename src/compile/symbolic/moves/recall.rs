//! Remembers what parts of a statement came to, by the values of the local names that they use. The passes of a move
//! mostly ask the same few questions about the state.

use super::Unroller;
use crate::compile::term::{Exact, Id};
use crate::eval::{Evaluated, Fault, Frame, Interpreter, Local};
use crate::program::{Clause, Expr, Kind, Slot};
use crate::value::Value;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The address of some code, and each bound name in it with whether that varies.
type Key = (usize, SmallVec<[(Exact, bool); 3]>);

/// An expression's value where it is defined.
#[derive(Clone)]
pub struct Known {
    pub value: Value,
    pub varies: bool,
    pub defined: Id,
}

/// How a search through some passes ends.
#[derive(Clone, Copy)]
pub struct Scan {
    /// That it finds nothing before it ends or comes to an undefined clause.
    pub is_empty: Id,
    /// That no clause is undefined.
    pub is_whole: Id,
}

#[derive(Default)]
pub struct Memory {
    slots: FxHashMap<usize, Vec<Slot>>,
    values: FxHashMap<Key, Known>,
    scans: FxHashMap<Key, Scan>,
}

impl Memory {
    /// A name that the code binds for itself has no value in the frame, as code only ever runs on a copy of that.
    fn key(&mut self, clauses: &[Clause], expr: &Expr, frame: &Frame) -> Key {
        let address = clauses.first().map_or(std::ptr::from_ref(expr).addr(), |it| std::ptr::from_ref(it).addr() + 1);
        let slots = self.slots.entry(address).or_insert_with(|| {
            let mut slots = vec![];
            for code in clauses.iter().map(Clause::expr).chain([expr]) {
                code.walk(&mut |part| slots.extend(if let Kind::Local(slot) = part.kind { Some(slot) } else { None }));
            }
            slots.sort_unstable();
            slots.dedup();
            slots
        });
        let bound = |local: &Local| Some((Exact(local.value()?.clone()), matches!(local, Local::Varying(_))));
        (address, slots.iter().filter_map(|&slot| bound(&frame.locals[slot as usize])).collect())
    }
}

/// Whether an expression is worth remembering.
pub fn is_costly(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Call { .. } | Kind::CallBuiltin(..) | Kind::ListOf(..) | Kind::Quantified(..))
}

impl Unroller<'_> {
    pub(super) fn value(&mut self, expr: &Expr, frame: &Frame) -> Evaluated<Known> {
        let key = is_costly(expr).then(|| self.memory.key(&[], expr, frame));
        if let Some(known) = key.as_ref().and_then(|key| self.memory.values.get(key)) {
            return Ok(known.clone());
        }
        let (mark, reliances) = (self.symbolic.needs.len(), self.symbolic.reliances);
        let outcome = self.symbolic.local_value(expr, &mut frame.clone());
        let defined = self.symbolic.take_needs(mark);
        let known = match outcome {
            Ok((value, varies)) => Known { value, varies, defined },
            Err(Fault::Undefined(_)) => Known { value: Value::Blank, varies: true, defined: Id::FALSE },
            Err(fault) => return Err(fault),
        };
        if let Some(key) = key.filter(|_| self.holds_everywhere(reliances)) {
            self.memory.values.insert(key, known.clone());
        }
        Ok(known)
    }

    /// The result of `scan`, which must depend only on the code and the frame.
    pub(super) fn recall_scan(
        &mut self,
        (clauses, body): (&[Clause], &Expr),
        frame: &Frame,
        scan: impl FnOnce(&mut Self) -> Evaluated<Scan>,
    ) -> Evaluated<Scan> {
        let key = self.memory.key(clauses, body, frame);
        if let Some(known) = self.memory.scans.get(&key) {
            return Ok(*known);
        }
        let (reliances, result) = (self.symbolic.reliances, scan(self)?);
        if self.holds_everywhere(reliances) {
            self.memory.scans.insert(key, result);
        }
        Ok(result)
    }

    /// Whether what has been worked out since there were so many reliances is exact, and holds off the path too.
    fn holds_everywhere(&self, reliances: u64) -> bool {
        self.is_exact()
            && self.symbolic.reliances == reliances
            && self.symbolic.lengths.are_open()
            && self.symbolic.may_go_on().is_some()
    }
}
