//! The local names of one expression, while it is resolved.

use crate::diagnostic::Span;
use crate::program::{GlobalId, Slot};
use crate::syntax::ast::Name;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Frame {
    /// Innermost last.
    pub locals: Vec<Local>,
    /// Where each name is among the locals.
    pub innermost: FxHashMap<Arc<str>, usize>,
    pub slots: Slot,
    pub allows_figures: bool,
    /// Whether it is evaluated on one solution at a time, though it may name figures.
    pub has_solution: bool,
    pub is_def: bool,
    /// The globals mentioned so far whose traces are incomplete.
    pub awaited: Vec<(GlobalId, Span)>,
    /// Within the first reading of a `letters` statement, the words found.
    pub words: Option<Vec<Name>>,
}

pub struct Local {
    pub name: Name,
    pub slot: Slot,
    pub used: bool,
    /// The position of the local that it hides.
    pub hides: Option<usize>,
}

impl Frame {
    pub fn local(&mut self, name: &str) -> Option<&mut Local> {
        self.innermost.get(name).map(|&at| &mut self.locals[at])
    }
}
