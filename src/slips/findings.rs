//! The verdicts on each place in a spec.

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use rustc_hash::FxHashSet;

/// An operation, and the part of the spec that would be to blame for it.
pub type Suspect = (Span, Span);

/// A function may serve several callers, so a place in it is a slip only if it is one in every call.
#[derive(Default)]
pub struct Findings {
    accused: Vec<(Suspect, Diagnostic)>,
    cleared: FxHashSet<Suspect>,
}

impl Findings {
    pub fn accuse(&mut self, suspect: Suspect, slip: Diagnostic) {
        if !self.is_full() && self.accused.iter().all(|known| known.0 != suspect) {
            self.accused.push((suspect, slip));
        }
    }

    pub fn clear(&mut self, suspect: Suspect) {
        self.cleared.insert(suspect);
    }

    pub fn is_full(&self) -> bool {
        self.accused.len() >= limits::MISTAKES
    }

    /// In the order of the text.
    pub fn into_slips(mut self) -> impl Iterator<Item = Diagnostic> {
        self.accused.sort_by_cached_key(|accused| accused.0);
        self.accused.into_iter().filter(move |accused| !self.cleared.contains(&accused.0)).map(|accused| accused.1)
    }
}
