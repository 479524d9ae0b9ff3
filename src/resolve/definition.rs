//! Resolves `param`, `let`, `def` and `enum`.

use super::Resolver;
use super::site::Site;
use super::sort::Sort;
use super::trace::Trace;
use crate::diagnostic::Span;
use crate::program::{Body, Definition, Expr, GlobalId, Kind, Lambda};
use crate::syntax::ast::{self, Def, Name};
use crate::value::{Enum, Member, Value};
use std::sync::Arc;

impl Resolver {
    pub(super) fn param(&mut self, name: &Name, default: &ast::Expr) {
        let default = self.body(default, Site::constant("a param"));
        self.add_global(name, Definition::Param(default), Trace::default());
    }

    pub(super) fn let_statement(&mut self, pattern: &ast::Pattern, value: &ast::Expr) {
        let (body, trace) = self.traced_body(value, Site::DEFINITION);
        self.destructure(pattern, body, trace);
    }

    fn destructure(&mut self, pattern: &ast::Pattern, body: Body, trace: Trace) {
        match pattern {
            ast::Pattern::Name(name) => {
                self.add_global(name, Definition::Let(body), trace);
            }
            ast::Pattern::Parts(parts, span) => {
                let whole = global(self.add_nameless(*span, Definition::Let(body), trace), *span);
                for (index, part) in (0..).zip(parts) {
                    let kind = Kind::Part { whole: Box::new(whole.clone()), index, count: parts.len() as u32 };
                    self.destructure(part, Body { expr: Expr { kind, span: *span }, slots: 0 }, trace);
                }
            }
        }
    }

    pub(super) fn def(&mut self, def: &Def) {
        let id = self.scope.ahead.reach(&def.name);
        let id = id.unwrap_or_else(|| self.reserve(&def.name, Sort::Function, Trace::default()));
        self.declare(&def.name, id);
        let is_used = self.symbols[id as usize].used;
        let framed = self.framed(Site::DEFINITION, |this| {
            this.frame.is_def = true;
            let parameters = def.parameters.iter().map(|(pattern, default)| {
                let default = default.as_ref().map(|value| this.expr(value));
                (this.bind_parameter(pattern, 0), default)
            });
            let parameters = parameters.collect();
            let wheres = def.wheres.iter().map(|(name, value)| {
                let value = this.expr(value);
                (this.bind_name(name, 0), value)
            });
            let (wheres, body) = (wheres.collect(), this.expr(&def.body));
            let (name, is_bundled) = (Some(def.name.text.to_string()), this.scope.is_bundled);
            Lambda { name, is_bundled, parameters, wheres, body, slots: this.frame.slots }
        });
        let symbol = &mut self.symbols[id as usize];
        // Calling itself is not a use.
        (symbol.trace, symbol.used) = (framed.trace, is_used);
        self.define(id, Definition::Def(Arc::new(framed.value)));
    }

    pub(super) fn enumeration(&mut self, name: &Name, members: &[Name]) {
        let names = members.iter().map(|member| member.text.to_string()).collect();
        let of = Arc::new(Enum { name: name.text.to_string(), members: names, rank: self.symbols.len() as u32 });
        let values = (0..members.len() as u32).map(|index| Value::Member(Member { of: of.clone(), index }));
        self.add_global(name, Definition::Constant(Value::list(values.clone())), Trace::default());
        for (member, value) in members.iter().zip(values) {
            self.add_global(member, Definition::Constant(value), Trace::default());
        }
    }

    /// A file of nothing but definitions is meant for `use`, so its names may well go unused.
    pub(super) fn warn_of_unused_globals(&mut self) {
        if !self.seen.has_more_than_definitions() {
            return;
        }
        let is_unused = |id: usize| match &self.program.globals[id].definition {
            Definition::Constant(Value::List(members)) => {
                self.symbols[id..=id + members.len()].iter().all(|one| !one.used)
            }
            Definition::Constant(_) | Definition::Unknowns(_) => false,
            _ => !self.symbols[id].used,
        };
        let unused =
            self.scope.own.values().map(|&id| id as usize).filter(|&id| is_unused(id)).map(|id| &self.symbols[id]);
        let unused: Vec<_> = unused.map(|symbol| Name { text: symbol.name.clone(), span: symbol.span }).collect();
        for name in unused {
            self.warn_unused(&name, "remove it, or start its name with `_`");
        }
    }
}

pub fn global(id: GlobalId, span: Span) -> Expr {
    Expr { kind: Kind::Global(id), span }
}
