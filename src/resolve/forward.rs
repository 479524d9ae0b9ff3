//! Calls from a `def` to a later one.
//!
//! The later `def` is given its global when it is first mentioned. What it mentions in turn is not known until the file
//! ends, so the checks of every frame that leads to it are postponed until then.

use super::Resolver;
use super::reasoners::reasoner;
use super::site::Site;
use super::sort::Sort;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Span};
use crate::library;
use crate::program::GlobalId;
use crate::syntax::Broken;
use crate::syntax::ast::{Name, Statement, StatementKind};
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// An earlier `def` has always meant the library's by these, and still does.
const EARLY_NAMES: &str = include_str!("early_names.txt");

/// What is yet to come in the file being read.
#[derive(Default)]
pub struct Ahead {
    /// The `def`s that have not been reached, each with its global once it has one.
    defs: FxHashMap<Arc<str>, (Name, Option<GlobalId>)>,
    frames: Vec<Postponed>,
    /// Whether the statement being read is worked out before the globals after it.
    pub is_declaring: bool,
}

/// A frame whose trace is incomplete.
struct Postponed {
    site: Site,
    trace: Trace,
    /// The globals in it whose own traces were incomplete.
    awaited: Vec<(GlobalId, Span)>,
    /// The first global that it may not depend on, if there is one.
    horizon: Option<GlobalId>,
}

impl Ahead {
    /// Notes that a `def` has been reached. Gives its global, if it has one already.
    pub fn reach(&mut self, name: &Name) -> Option<GlobalId> {
        self.defs.remove(&name.text)?.1
    }
}

impl Resolver {
    pub(super) fn foresee(&mut self, parsed: &Result<Statement, Broken>) {
        match parsed {
            Ok(Statement { kind: StatementKind::Def(def), .. }) if &*def.name.text != "_" => {
                self.scope.ahead.defs.entry(def.name.text.clone()).or_insert((def.name.clone(), None));
            }
            Err(Broken { tokens, .. }) if tokens[0].text == "def" => {
                self.scope.excused.extend(tokens.get(1).map(|name| name.text.into()));
            }
            _ => {}
        }
    }

    /// The global that a name means here, if it is not a local name.
    pub(super) fn global_named(&mut self, name: &Name) -> Option<GlobalId> {
        let earlier = self.scope.get(&name.text);
        let may_look_ahead = self.frame.is_def && !self.scope.own.contains_key(&name.text);
        let Some((later, id)) = self.scope.ahead.defs.get(&name.text).filter(|_| may_look_ahead).cloned() else {
            return earlier;
        };
        let is_early = || EARLY_NAMES.lines().skip(1).flat_map(str::split_whitespace).any(|early| *early == *name.text);
        let kept = if let Some(used) = earlier {
            (!self.symbols[used as usize].is_bundled || is_early()).then_some("the one from `use`")
        } else {
            let is_built_in = library::find(&name.text).is_some() || reasoner(&name.text).is_some();
            (is_built_in && is_early()).then_some("the built-in")
        };
        if let Some(kept) = kept {
            self.warn_of_later_def(name, kept, later.span);
            return earlier;
        }
        let id = id.unwrap_or_else(|| self.reserve(&later, Sort::Function, Trace::awaited()));
        self.scope.ahead.defs.insert(name.text.clone(), (later, Some(id)));
        Some(id)
    }

    fn warn_of_later_def(&mut self, name: &Name, kept: &str, later: Span) {
        if !self.scope.is_module {
            self.warnings.push(
                Diagnostic::warning(format!("`{}` here is {kept}, not the `def` below", name.text))
                    .at(name.span)
                    .label(later, "this has the same name")
                    .help("to call your own, move it above this or give it another name"),
            );
        }
    }

    /// Leaves the checks of the frame just read until the end of the file.
    pub(super) fn postpone(&mut self, site: Site) {
        let ahead = &mut self.scope.ahead;
        self.trace.postponed = Some(ahead.frames.len());
        let horizon = ahead.is_declaring.then_some(self.symbols.len() as GlobalId);
        ahead.frames.push(Postponed {
            site,
            trace: self.trace,
            awaited: std::mem::take(&mut self.frame.awaited),
            horizon,
        });
    }

    /// At the end of a file, completes the traces and makes the checks that were postponed.
    pub(super) fn catch_up(&mut self, first: GlobalId) {
        let mut frames = std::mem::take(&mut self.scope.ahead).frames;
        self.complete_traces(&mut frames);
        for id in first as usize..self.symbols.len() {
            let trace = &mut self.symbols[id].trace;
            if let Some(postponed) = trace.postponed {
                *trace = Trace { postponed: None, ..frames.get(postponed).map_or(*trace, |frame| frame.trace) };
                self.apply_trace(id as GlobalId);
            }
        }
        for frame in &frames {
            self.check_mentions(frame.trace, frame.site);
            self.check_order(frame);
        }
    }

    /// Passes each mention on to the frames that lead to it. The latest go first, so that few are overtaken.
    fn complete_traces(&self, frames: &mut [Postponed]) {
        let mut waiting = vec![vec![]; frames.len()];
        for (at, frame) in frames.iter_mut().enumerate() {
            for &(id, span) in &frame.awaited {
                let symbol = &self.symbols[id as usize];
                match symbol.trace.postponed.and_then(|postponed| waiting.get_mut(postponed)) {
                    Some(waiting) => waiting.push((at, span, symbol.sort)),
                    None => frame.trace.add(symbol.trace.through(span, symbol.sort)),
                }
            }
        }
        let mut changed: BinaryHeap<_> = frames.iter().map(|frame| frame.trace.latest).zip(0..).collect();
        while let Some((_, source)) = changed.pop() {
            for &(at, span, sort) in &waiting[source] {
                let passed_on = frames[source].trace.through(span, sort);
                let trace = &mut frames[at].trace;
                let before = trace.extent();
                trace.add(passed_on);
                if trace.extent() != before {
                    changed.push((trace.latest, at));
                }
            }
        }
    }

    /// Through a later `def`, a declaration might need itself or one that has yet to be worked out.
    fn check_order(&mut self, frame: &Postponed) {
        let late = frame.awaited.iter().find_map(|&(id, span)| {
            let function = Some(&self.symbols[id as usize]).filter(|symbol| symbol.sort == Sort::Function)?;
            let latest = function.trace.latest.filter(|&latest| frame.horizon.is_some_and(|end| latest >= end))?;
            let needed = &self.symbols[latest as usize];
            Some(
                Diagnostic::error(format!("`{}` is used before it is declared", needed.name))
                    .label(span, format!("`{}` needs it, through a later `def`", function.name))
                    .label(needed.span, "declared here")
                    .help("a declaration can depend only on those above it, and on `def`s"),
            )
        });
        if let Some(mistake) = late {
            self.refuse(mistake);
        }
    }
}
