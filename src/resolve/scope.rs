//! Which names are declared where.

use super::forward::Ahead;
use super::frame::Local;
use super::sort::Sort;
use super::trace::{Mention, Trace};
use super::{Resolver, Target};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Definition, Global, GlobalId, Pattern, Slot};
use crate::syntax::ast::{self, Name};
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// What the resolver knows of a global.
pub struct Symbol {
    pub name: Arc<str>,
    pub span: Span,
    pub sort: Sort,
    pub trace: Trace,
    pub used: bool,
    pub is_bundled: bool,
}

#[derive(Default)]
pub struct FileScope {
    pub file: u32,
    /// Whether the file is being read for a `use`.
    pub is_module: bool,
    pub is_bundled: bool,
    pub own: FxHashMap<Arc<str>, GlobalId>,
    /// The names from `use`, each with the global of a second module that has it too.
    pub used: FxHashMap<Arc<str>, (GlobalId, Option<GlobalId>)>,
    /// Names that have been reported, or that a broken statement may have declared.
    pub excused: FxHashSet<Arc<str>>,
    pub excuses_every_name: bool,
    /// Each name reported as unknown, and the position of that report among the mistakes.
    pub reported: Vec<(Arc<str>, usize)>,
    pub ahead: Ahead,
}

impl FileScope {
    pub fn new(file: u32, is_module: bool) -> Self {
        Self { file, is_module, ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<GlobalId> {
        self.own.get(name).copied().or_else(|| self.used.get(name).map(|&(id, _)| id))
    }

    /// The globals that the file can name, in order of declaration.
    pub fn visible(&self) -> Vec<GlobalId> {
        let unshadowed = self.used.iter().filter(|(name, _)| !self.own.contains_key(*name)).map(|(_, &(id, _))| id);
        let mut visible: Vec<_> = self.own.values().copied().chain(unshadowed).collect();
        visible.sort_unstable();
        visible
    }
}

impl Resolver {
    /// Makes the globals of a finished program visible.
    pub(super) fn adopt(&mut self, globals: &[Global]) {
        for global in globals {
            let name = Name { text: if global.in_scope { &global.name } else { "" }.into(), span: global.span };
            let id = self.reserve(&name, Sort::of(&global.definition), Trace::default());
            self.declare(&name, id);
        }
    }

    /// Makes the next global, which has as yet no name in the scope and no definition.
    pub(super) fn reserve(&mut self, name: &Name, sort: Sort, trace: Trace) -> GlobalId {
        let (id, span, is_bundled) = (self.symbols.len() as GlobalId, name.span, self.scope.is_bundled);
        let trace = sort.role().map_or(trace, |role| Trace::of_unknown(Mention { at: span, unknown: id }, role));
        self.symbols.push(Symbol { name: name.text.clone(), span, sort, trace, used: false, is_bundled });
        let (name, definition) = (name.text.to_string(), Definition::Constant(Value::Blank));
        self.program.globals.push(Global { name, span, in_scope: false, varies: false, definition });
        id
    }

    /// Gives a global its name, unless that is empty or `_`.
    pub(super) fn declare(&mut self, name: &Name, id: GlobalId) {
        if !matches!(&*name.text, "" | "_") {
            self.refer(name.span, Target::Global(id));
            if let Some(earlier) = self.scope.own.insert(name.text.clone(), id) {
                self.refuse(declared_twice(name, self.symbols[earlier as usize].span));
            }
        }
    }

    pub(super) fn define(&mut self, id: GlobalId, definition: Definition) {
        self.program.globals[id as usize].definition = match definition {
            Definition::Param(body) if self.scope.is_module => Definition::Let(body),
            other => other,
        };
        self.apply_trace(id);
    }

    /// Notes whether a global varies. A used file's unknowns are left out, with all that mentions them.
    pub(super) fn apply_trace(&mut self, id: GlobalId) {
        let (trace, global) = (&self.symbols[id as usize].trace, &mut self.program.globals[id as usize]);
        let is_left_out = self.scope.is_module && trace.unknown.is_some();
        global.varies = !is_left_out && (trace.unknown.is_some() || trace.reasoning.is_some());
        if is_left_out {
            global.definition = Definition::Constant(Value::Blank);
        }
    }

    pub(super) fn add_global(&mut self, name: &Name, definition: Definition, trace: Trace) -> GlobalId {
        let id = self.reserve(name, Sort::of(&definition), trace);
        self.declare(name, id);
        self.define(id, definition);
        id
    }

    /// Adds a global that the spec cannot name.
    pub(super) fn add_nameless(&mut self, span: Span, definition: Definition, trace: Trace) -> GlobalId {
        self.add_global(&Name { text: "".into(), span }, definition, trace)
    }

    pub(super) fn refer(&mut self, span: Span, target: Target) {
        if !self.scope.is_module {
            self.references.push((span, target));
        }
    }

    /// Runs `work`, and then forgets the local names that it bound.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.locals.len();
        let result = work(self);
        for local in self.frame.locals.split_off(outer).into_iter().rev() {
            if !local.used {
                self.warn_unused(&local.name, "write `_` in its place, or start its name with `_`");
            }
            match local.hides {
                Some(hidden) => self.frame.innermost.insert(local.name.text, hidden),
                None => self.frame.innermost.remove(&local.name.text),
            };
        }
        result
    }

    pub(super) fn warn_unused(&mut self, name: &Name, help: &str) {
        if !self.scope.is_module && !name.text.starts_with('_') {
            self.warnings.push(Diagnostic::warning(format!("`{}` is never used", name.text)).at(name.span).help(help));
        }
    }

    /// Binds a local name, which must differ from the locals at positions from `siblings` on.
    pub(super) fn bind_name(&mut self, name: &Name, siblings: usize) -> Slot {
        let hides = self.frame.innermost.insert(name.text.clone(), self.frame.locals.len());
        if let Some(earlier) = hides.filter(|&at| at >= siblings) {
            self.refuse(declared_twice(name, self.frame.locals[earlier].name.span));
        }
        let slot = self.frame.slots;
        self.frame.slots += 1;
        self.frame.locals.push(Local { name: name.clone(), slot, used: false, hides });
        self.refer(name.span, Target::Local(name.span));
        slot
    }

    /// A function's parameters are often fixed by its caller, so it need not use them all.
    pub(super) fn bind_parameter(&mut self, pattern: &ast::Pattern, siblings: usize) -> Pattern {
        let earlier = self.frame.locals.len();
        let pattern = self.bind(pattern, siblings);
        for local in &mut self.frame.locals[earlier..] {
            local.used = true;
        }
        pattern
    }

    pub(super) fn bind(&mut self, pattern: &ast::Pattern, siblings: usize) -> Pattern {
        match pattern {
            ast::Pattern::Name(name) if &*name.text == "_" => Pattern::Ignore,
            ast::Pattern::Name(name) => Pattern::Name(self.bind_name(name, siblings), name.text.clone()),
            ast::Pattern::Parts(parts, span) => {
                Pattern::Parts(parts.iter().map(|part| self.bind(part, siblings)).collect(), *span)
            }
        }
    }
}

fn declared_twice(name: &Name, earlier: Span) -> Diagnostic {
    Diagnostic::error(format!("`{}` is declared twice", name.text))
        .label(name.span, "declared again here")
        .label(earlier, "first declared here")
        .help("a name never changes its value, so choose another for this one")
}
