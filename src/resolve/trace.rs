//! What an expression mentions, however indirectly.

use super::sort::Sort;
use crate::diagnostic::Span;
use crate::program::{GlobalId, Role};

/// The first mention of each kind.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    pub unknown: Option<Mention>,
    pub hidden: Option<Mention>,
    /// A plain unknown, named directly. Other mentions may read nothing, as in `len(g)`, so only evaluation can tell.
    pub read: Option<Mention>,
    /// A call of `among`, `knows` or `sure`, and which.
    pub reasoning: Option<(Span, &'static str)>,
    pub has_figure: bool,
    /// Of the globals that are not `def`s, the one declared last.
    pub latest: Option<GlobalId>,
    /// If it leads to a later `def`, it is incomplete, and this is its place among the postponed frames.
    pub postponed: Option<usize>,
}

/// A name that is an unknown, or that leads to one.
#[derive(Clone, Copy)]
pub struct Mention {
    pub at: Span,
    pub unknown: GlobalId,
}

impl Trace {
    /// That of a `def` which has not been reached, and so has no frame.
    pub fn awaited() -> Self {
        Self { postponed: Some(usize::MAX), ..Self::default() }
    }

    pub fn of_unknown(mention: Mention, role: Role) -> Self {
        let hidden = Some(mention).filter(|_| role == Role::Hidden);
        Self { unknown: Some(mention), hidden, ..Self::default() }
    }

    /// The trace of a name, at `at`, for a global that has this trace.
    pub fn through(self, at: Span, sort: Sort) -> Self {
        let moved = |mention: Option<Mention>| mention.map(|mention| Mention { at, ..mention });
        Self {
            unknown: moved(self.unknown),
            hidden: moved(self.hidden),
            read: moved(self.unknown).filter(|_| matches!(sort, Sort::Unknown(_))),
            reasoning: self.reasoning.map(|(_, name)| (at, name)),
            has_figure: false,
            latest: self.latest,
            postponed: None,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.unknown = self.unknown.or(other.unknown);
        self.hidden = self.hidden.or(other.hidden);
        self.read = self.read.or(other.read);
        self.reasoning = self.reasoning.or(other.reasoning);
        self.has_figure |= other.has_figure;
        self.latest = self.latest.max(other.latest);
    }

    /// It changes whenever there is more to pass on.
    pub fn extent(&self) -> impl PartialEq + use<> {
        ([self.unknown.is_some(), self.hidden.is_some(), self.reasoning.is_some()], self.latest)
    }
}
