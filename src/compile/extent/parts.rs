//! What is no polynomial, as atoms that generate and test can evaluate.

use super::interval::Interval;
use super::polynomial::{Atom, Polynomial};
use super::reader::{Reader, UNREAD};
use crate::eval::{Frame, Local};
use crate::program::{Expr, Kind};
use crate::value::Value;
use std::collections::BTreeMap;

pub struct Part {
    pub expr: Expr,
    pub frame: Frame,
    /// Nothing is known of it, not even that it is an integer.
    pub is_opaque: bool,
}

#[derive(Default)]
pub struct Parts {
    pub by_atom: BTreeMap<Atom, Part>,
    /// The opaque parts of the test that is being read.
    pub provisos: Vec<Atom>,
}

impl Reader<'_> {
    /// The value of an expression, in which every atom is an unknown or a part. `provisos` is how many there were before
    /// it was read. Of the atoms that the reader makes, only an operator's are kept, for the sake of their definitions.
    pub fn with_parts(&mut self, read: Option<Value>, expr: &Expr, frame: Frame, provisos: usize) -> Option<Value> {
        let (unknowns, parts) = (self.puzzle.unknowns.len(), self.parts.as_mut()?);
        let can_be_run = frame.owner.is_none() && !frame.locals.contains(&Local::Barred);
        let part = |is_opaque| Part { expr: expr.clone(), frame, is_opaque };
        let ratio = match read {
            Some(Value::Unknown(symbol)) if symbol as usize >= unknowns => self.symbols.get(symbol as usize - unknowns),
            Some(_) => return read,
            None => None,
        };
        if let Some(ratio) = ratio {
            let is_new = |atom: &Atom| *atom >= unknowns && !parts.by_atom.contains_key(atom);
            let Some(atom) = ratio.over.atoms().chain(ratio.under.atoms()).find(is_new) else { return read };
            let is_whole = ratio.over == Polynomial::atom(atom) && ratio.under == Polynomial::constant(1);
            if is_whole && can_be_run && matches!(expr.kind, Kind::Operation(..)) {
                parts.by_atom.insert(atom, part(false));
                return read;
            }
        }
        self.doubts += 1;
        parts.provisos.truncate(provisos);
        if !can_be_run || self.steps_left == 0 {
            return Some(UNREAD);
        }
        parts.by_atom.insert(self.ranges.len(), part(true));
        parts.provisos.push(self.ranges.len());
        let atom = self.new_atom(Interval::ALL);
        Some(self.symbol(atom))
    }
}
