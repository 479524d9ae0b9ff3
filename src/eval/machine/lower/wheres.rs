//! Strictness analysis: a `where` name that is sure to be used is worked out in line, and is then a plain name.

use super::Lowering;
use super::names::{Name, inputs_of};
use crate::eval::machine::code::{Op, Place};
use crate::eval::machine::word::Word;
use crate::eval::{deeper, first_pass};
use crate::program::{Expr, Kind, Slot};

impl Lowering<'_> {
    /// Comes before an expression on the spine of a function, which is the conditions and results of its `if`s.
    pub(super) fn prepare_wheres(&mut self, expr: &Expr) {
        let Some(owner) = self.untouched.clone() else { return };
        let mut slots = vec![];
        surely_used(expr, &mut slots);
        for slot in slots {
            let Some(own) = owner.deferred(slot).filter(|_| self.is_deferred(slot)) else { continue };
            deeper(|| self.prepare_wheres(own));
            if let (true, Some(&Name { place: Place::Register(to), .. })) =
                (self.untouched.is_some(), self.names.get(&slot))
            {
                let catch = self.catch;
                self.leave_undefined_to_walker();
                self.put(own, to);
                self.catch = catch;
                self.names.entry(slot).and_modify(|name| name.deferred = None);
            }
        }
        if inputs_of([expr].into_iter(), [].into_iter(), Some(&owner)).into_iter().any(|slot| self.is_deferred(slot)) {
            self.clear_wheres();
        }
    }

    fn is_deferred(&self, slot: Slot) -> bool {
        self.names.get(&slot).is_some_and(|name| name.deferred.is_some())
    }

    /// Leaves those that have no value yet to be worked out when first used.
    pub(super) fn clear_wheres(&mut self) {
        let Some(owner) = self.untouched.take() else { return };
        for (slot, _) in &owner.wheres {
            if let Some(&Name { place: Place::Register(to), deferred: Some(_), .. }) = self.names.get(slot) {
                self.emit(Op::Set { to, word: Word::UNSET });
            }
        }
    }

    /// Emits one way along the spine, of which the others know nothing.
    pub(super) fn apart(&mut self, emit: impl FnOnce(&mut Self)) {
        let before = self.untouched.clone().map(|owner| (self.names.clone(), owner));
        emit(self);
        if let Some((names, owner)) = before {
            (self.names, self.untouched) = (names, Some(owner));
        }
    }
}

/// Adds some local names that the walker uses whenever it evaluates the expression without a failure.
fn surely_used(expr: &Expr, slots: &mut Vec<Slot>) {
    let parts: Vec<&Expr> = match &expr.kind {
        Kind::Local(slot) => return slots.push(*slot),
        Kind::Tuple(items) | Kind::List(items) => items.iter().collect(),
        Kind::Negate(operand) | Kind::Not(operand) => vec![operand],
        Kind::Operation(first, rest) => [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect(),
        Kind::Chain(first, rest) => vec![first, &rest[0].1],
        Kind::Logic(_, operands) => vec![&operands[0]],
        Kind::If(parts) => vec![&parts[0]],
        Kind::Index(container, keys) => {
            let is_written = matches!(container.kind, Kind::List(_) | Kind::Map(_));
            (!is_written).then_some(&**container).into_iter().chain(keys).collect()
        }
        Kind::Call { arguments, .. } => arguments.iter().collect(),
        Kind::CallBuiltin(entry, arguments) if first_pass(entry, arguments).is_none() => {
            arguments.iter().flatten().collect()
        }
        _ => vec![],
    };
    for part in parts {
        surely_used(part, slots);
    }
}
