//! The values of names.

use super::{Symbolic, Trace};
use crate::compile::term::Id;
use crate::eval::{Evaluated, Frame, Interpreter, Local, deeper};
use crate::program::{Definition, GlobalId, Slot};
use crate::value::Value;

/// A `let` statement that depends on unknowns.
pub struct Let {
    value: Value,
    defined: Id,
    varies: bool,
    pub(super) trace: Trace,
}

impl Symbolic<'_> {
    /// A `where` name is evaluated afresh if its value may be undefined, or relies on the path, as each use may
    /// lie in a different test.
    pub(super) fn local(&mut self, slot: Slot, frame: &mut Frame) -> Evaluated {
        match &frame.locals[slot as usize] {
            Local::Constant(value) => Ok(value.clone()),
            Local::Varying(value) => {
                self.touches += 1;
                Ok(value.clone())
            }
            Local::Empty | Local::Barred => {
                let owner = frame.owner.clone();
                let Some(expr) = owner.as_ref().and_then(|owner| owner.deferred(slot)) else {
                    return Ok(self.skipped());
                };
                let marks = (self.needs.len(), self.reliances);
                let (value, varies) = deeper(|| self.local_value(expr, frame))?;
                if (self.needs.len(), self.reliances) == marks {
                    frame.locals[slot as usize] = Local::new(value.clone(), varies);
                }
                Ok(value)
            }
        }
    }

    pub(super) fn global(&mut self, global: GlobalId) -> Evaluated {
        if let Some(value) = self.puzzle.constant(global) {
            return Ok(value.clone());
        }
        let Definition::Let(body) = &self.puzzle.program.globals[global as usize].definition else {
            return Ok(self.skipped());
        };
        if !self.lets.contains_key(&global) {
            let (outer, mark) = (std::mem::take(&mut self.trace), self.needs.len());
            let (path, results) = (std::mem::take(&mut self.path), std::mem::take(&mut self.calls.results));
            let lengths = std::mem::take(&mut self.lengths);
            let outcome = deeper(|| self.local_value(&body.expr, &mut Frame::new(body.slots)));
            (self.path, self.calls.results, self.lengths) = (path, results, lengths);
            let trace = std::mem::replace(&mut self.trace, outer);
            self.trace.unlisted |= outcome.is_err();
            self.trace.opaque |= trace.opaque;
            self.trace.may_fail |= trace.may_fail;
            let (value, varies) = outcome?;
            let defined = self.take_needs(mark);
            self.lets.insert(global, Let { value, defined, varies, trace });
        }
        let known = &self.lets[&global];
        self.trace.lets.push(global);
        self.trace.opaque |= known.trace.opaque;
        self.trace.unlisted |= known.trace.unlisted;
        self.trace.may_fail |= known.trace.may_fail;
        self.touches += u64::from(known.varies);
        let (value, defined) = (known.value.clone(), known.defined);
        self.need(defined);
        Ok(value)
    }
}
