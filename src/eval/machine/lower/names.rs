//! Local names: patterns, inputs, and the `where` names that are worked out when first used.

use super::Lowering;
use crate::eval::machine::code::{Address, Bit, Cause, Op, Place, Register};
use crate::program::{Expr, Kind, Lambda, Pattern, Slot};
use std::collections::BTreeSet;

/// A mask is one integer.
const MOST_INPUTS: usize = 60;

#[derive(Clone)]
pub(super) struct Name {
    pub place: Place,
    /// For an input, the register of the mask and its bit there.
    pub bit: Option<Bit>,
    /// For a `where` name, the code that works it out.
    pub deferred: Option<Address>,
    /// Of reading its outline.
    pub cause: Cause,
    /// Whether it is sure to have been worked out from constants alone.
    pub is_fixed: bool,
}

impl Name {
    pub fn at(place: Place) -> Self {
        Self { place, bit: None, deferred: None, cause: 0, is_fixed: false }
    }

    pub fn in_register(&self, register: Register) -> Self {
        Self { place: Place::Register(register), ..*self }
    }
}

/// The local names that some code takes from around it, with those that their own `where` expressions take.
///
/// Each has two registers, as a `where` name needs the second.
pub fn inputs_of<'e>(
    parts: impl Iterator<Item = &'e Expr>,
    binders: impl Iterator<Item = &'e Pattern>,
    owner: Option<&'e Lambda>,
) -> Vec<Slot> {
    let (mut pending, mut used, mut bound) = (parts.collect::<Vec<_>>(), BTreeSet::new(), BTreeSet::new());
    let bind = &mut |slot| _ = bound.insert(slot);
    binders.for_each(|pattern| pattern.for_each_name(bind));
    while let Some(expr) = pending.pop() {
        expr.for_each_part(|part| pending.push(part));
        expr.kind.for_each_name(bind);
        if let Kind::Local(slot) = expr.kind
            && used.insert(slot)
        {
            pending.extend(owner.and_then(|owner| owner.deferred(slot)));
        }
    }
    used.difference(&bound).copied().collect()
}

impl Lowering<'_> {
    /// If `are_traced`, the use of an input that depends on unknowns is noted.
    pub(super) fn take_inputs(&mut self, inputs: &[Slot], are_traced: bool) {
        if inputs.is_empty() {
            return;
        } else if inputs.len() > MOST_INPUTS {
            self.emit(Op::Bail);
        }
        let mask = self.register();
        for (bit, &slot) in inputs.iter().enumerate() {
            if self.owner.as_ref().is_some_and(|owner| owner.deferred(slot).is_some()) {
                self.defer(slot);
            } else {
                let place = Place::Register(self.registers(2));
                self.names.insert(slot, Name::at(place));
            }
            let bit = (are_traced && self.puzzle.has_unknowns).then_some((mask, bit as u8));
            self.names.entry(slot).and_modify(|name| name.bit = bit);
        }
    }

    /// Gives a `where` name its registers.
    pub(super) fn defer(&mut self, slot: Slot) {
        let (name, label) = (self.registers(2), self.label());
        self.names.insert(slot, Name { deferred: Some(label), ..Name::at(Place::Register(name)) });
    }

    /// The code of the `where` names. Each is used only by what comes after it, and has registers above all of that.
    pub(super) fn deferred_names(&mut self) {
        let Some(owner) = self.owner.clone() else { return };
        self.leave_undefined_to_walker();
        for (slot, expr) in owner.wheres.iter().rev() {
            if let Some(&Name { place: Place::Register(name), deferred: Some(label), .. }) = self.names.get(slot) {
                self.land(label);
                self.top = self.most;
                self.put(expr, name);
                self.emit(Op::Resume { name });
            }
        }
    }

    pub(super) fn local(&mut self, slot: Slot) -> Place {
        let Some(Name { place, bit, deferred, .. }) = self.names.get(&slot).cloned() else {
            self.emit(Op::Bail);
            return Place::Register(0);
        };
        self.ops.extend(bit.map(|(mask, bit)| Op::Touch { mask, bit }));
        if let (Some(target), &Place::Register(name)) = (deferred, &place) {
            self.emit(Op::Force { name, target });
        }
        place
    }

    /// Whether an expression is sure to use no unknown, and no name that depends on one.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        let mut is_fixed = true;
        expr.walk(&mut |part| {
            is_fixed &= match part.kind {
                Kind::Global(global) => !self.puzzle.program.globals[global as usize].varies,
                Kind::Local(slot) => self.names.get(&slot).is_some_and(|name| name.is_fixed),
                _ => !matches!(part.kind, Kind::Figure(_) | Kind::Reason { .. }),
            };
        });
        is_fixed
    }

    /// A name for the value of an expression, or for an item of it. Its place is yet to be set.
    pub(super) fn name_from(&self, expr: &Expr) -> Name {
        Name { cause: self.cause(expr), is_fixed: self.is_fixed(expr), ..Name::at(Place::Register(0)) }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, name: Name) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(slot, _) => _ = self.names.insert(*slot, name),
            Pattern::Parts(parts, _) => {
                let (a, first) = (self.in_register(&name.place), self.registers(parts.len()));
                self.emit(Op::Unpack { first, a, count: parts.len() as u8 });
                for (offset, part) in parts.iter().enumerate() {
                    self.bind(part, name.in_register(first.wrapping_add(offset as u8)));
                }
            }
        }
    }
}
