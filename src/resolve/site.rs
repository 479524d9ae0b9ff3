//! The places for an expression, and what it may mention in each.

use super::Resolver;
use super::frame::Frame;
use super::trace::{Mention, Trace};
use crate::diagnostic::Diagnostic;
use crate::program::Body;
use crate::syntax::ast;

/// A place for an expression, by what it may mention.
#[derive(Clone, Copy)]
pub struct Site {
    /// With its article.
    name: &'static str,
    access: Access,
    allows_reasoning: bool,
    allows_figures: bool,
    /// Whether its figures stand beside one solution. A `show` that has any is about none.
    has_solution: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Constants,
    VisibleUnknowns,
    Everything,
}

impl Site {
    const fn new(name: &'static str, access: Access) -> Self {
        Self { name, access, allows_reasoning: false, allows_figures: false, has_solution: false }
    }

    /// A `let` or a `def` is judged where it is used.
    pub const DEFINITION: Self = Self { allows_reasoning: true, ..Self::new("a definition", Access::Everything) };
    pub const RULE: Self = Self::new("a rule", Access::Everything);
    pub const OBJECTIVE: Self = Self::new("an objective", Access::Everything);
    pub const MOVE: Self = Self::new("a move", Access::Everything);
    pub const GOAL: Self = Self::new("a goal", Access::Everything);
    pub const THEN: Self = Self { allows_reasoning: true, ..Self::new("`then`", Access::VisibleUnknowns) };
    pub const ANSWER: Self = Self::new("`answer`", Access::VisibleUnknowns);
    pub const SYMMETRY: Self = Self::new("`symmetry`", Access::VisibleUnknowns);
    pub const DRAW: Self = Self::new("`draw`", Access::VisibleUnknowns);
    pub const SHOW: Self = Self { allows_figures: true, ..Self::new("`show`", Access::VisibleUnknowns) };
    pub const EXPECT_EACH: Self = Self { name: "`expect`", has_solution: true, ..Self::SHOW };
    pub const ACROSS: Self = Self { name: "`across`", ..Self::SHOW };
    pub const EXPECT_TOTALS: Self = Self { allows_figures: true, ..Self::constant("a plain `expect`") };

    pub const fn constant(name: &'static str) -> Self {
        Self::new(name, Access::Constants)
    }
}

/// The result of resolving something that has a frame of its own.
pub struct Framed<T> {
    pub value: T,
    pub slots: u32,
    pub trace: Trace,
}

impl Resolver {
    pub(super) fn body(&mut self, written: &ast::Expr, site: Site) -> Body {
        self.traced_body(written, site).0
    }

    pub(super) fn traced_body(&mut self, written: &ast::Expr, site: Site) -> (Body, Trace) {
        let Framed { value, slots, trace } = self.framed(site, |this| this.expr(written));
        (Body { expr: value, slots }, trace)
    }

    /// Runs `work` in a new frame, and checks that all it mentions is allowed at `site`.
    pub(super) fn framed<T>(&mut self, site: Site, work: impl FnOnce(&mut Self) -> T) -> Framed<T> {
        (self.frame, self.trace) = (Frame::default(), Trace::default());
        (self.frame.allows_figures, self.frame.has_solution) = (site.allows_figures, site.has_solution);
        let value = self.scoped(work);
        self.settle(site);
        Framed { value, slots: self.frame.slots, trace: self.trace }
    }

    /// Checks what has been mentioned, now or when it is known.
    pub(super) fn settle(&mut self, site: Site) {
        if self.frame.awaited.is_empty() {
            self.check_mentions(self.trace, site);
        } else {
            self.postpone(site);
        }
    }

    pub(super) fn check_mentions(&mut self, trace: Trace, site: Site) {
        if let Some((at, function)) = trace.reasoning.filter(|_| !site.allows_reasoning) {
            let help = "it looks at the other solutions, so it must wait until the rules have found them";
            let message = format!("`{function}` can only be reached from a `then`, not from {}", site.name);
            self.refuse(Diagnostic::error(message).at(at).help(help));
        } else if let Some(mention) = trace.read.filter(|_| site.access == Access::Constants) {
            let help = if site.allows_figures {
                "to test the solutions, write `expect every …` or `expect some …`, or list its values with `across`"
            } else {
                "use a constant here, and relate the unknowns in a `rule`"
            };
            self.refuse_mention(mention, &format!("is an unknown, but {} must be constant", site.name), help);
        } else if let Some(mention) = trace.hidden.filter(|_| site.access == Access::VisibleUnknowns) {
            let help = "only rules, `given` and the objective may use a hidden unknown; drop `hidden` to use it here";
            self.refuse_mention(mention, &format!("is hidden, so {} cannot use it", site.name), help);
        }
    }

    pub(super) fn refuse_mention(&mut self, mention: Mention, complaint: &str, help: &str) {
        let unknown = &self.symbols[mention.unknown as usize];
        let mistake = Diagnostic::error(format!("`{}` {complaint}", unknown.name))
            .label(mention.at, format!("this depends on `{}`", unknown.name))
            .label(unknown.span, "declared here");
        self.refuse(mistake.help(help));
    }
}
