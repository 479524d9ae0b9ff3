//! Resolves `var` and `state`.

use super::Resolver;
use super::definition::global;
use super::site::Site;
use super::sort::Sort;
use super::trace::Trace;
use crate::diagnostic::Span;
use crate::library;
use crate::program::{Clause, Declaration, Definition, Expr, GlobalId, Kind, Pattern, Repeated, Role, Rule};
use crate::syntax::ast::{self, Declared, Unknowns};
use crate::value::{Comparison, Operator, Value};

const DECLARATION: Site = Site::constant("everything in a declaration");

impl Resolver {
    pub(super) fn unknowns(&mut self, written: &Unknowns, span: Span) {
        let binds_keys = written.names.iter().flat_map(|declared| &declared.keys).any(|(pattern, _)| pattern.is_some());
        let is_shared = written.names.len() > 1 && !binds_keys;
        let shared = is_shared.then(|| self.shared_constant(&written.domain, DECLARATION));
        // None of the names is declared until all are resolved, so that a domain means the same for each.
        let declarations: Vec<_> =
            written.names.iter().map(|one| self.declaration(written, one, shared.as_ref())).collect();
        let ids = written.names.iter().zip(declarations).map(|(declared, declaration)| {
            self.add_global(&declared.name, Definition::Unknowns(declaration), Trace::default())
        });
        let ids: Vec<_> = ids.collect();
        let is_written_out = matches!(written.domain.kind, ast::Kind::Range { .. } | ast::Kind::List(_));
        if written.role != Role::State && !is_written_out && !self.scope.is_module {
            self.require_values(&ids, span);
        }
        if written.distinct {
            self.require_distinct(&ids, span);
        }
    }

    /// An expression for the value of `written`, which is worked out once however often it is copied.
    pub(super) fn shared_constant(&mut self, written: &ast::Expr, site: Site) -> Expr {
        let (body, trace) = self.traced_body(written, site);
        global(self.add_nameless(written.span, Definition::Let(body), trace), written.span)
    }

    fn declaration(&mut self, written: &Unknowns, declared: &Declared, shared: Option<&Expr>) -> Declaration {
        let framed = self.framed(DECLARATION, |this| {
            let start = written.start.as_ref().map(|start| this.expr(start));
            let sources: Vec<_> = declared.keys.iter().map(|(_, source)| this.expr(source)).collect();
            let patterns =
                declared.keys.iter().map(|(pattern, _)| pattern.as_ref().map(|pattern| this.bind(pattern, 0)));
            let keys = patterns.zip(sources).collect();
            let domain = shared.cloned().unwrap_or_else(|| this.expr(&written.domain));
            Declaration { role: written.role, keys, domain, start, slots: this.frame.slots }
        });
        framed.value
    }

    /// Adds the rule `unknown != blank for unknown in …`, for a domain that may be a collection.
    fn require_values(&mut self, ids: &[GlobalId], span: Span) {
        let Some(all) = self.all_of(ids, span) else { return };
        let [unknown, blank] = [Kind::Local(0), Kind::Constant(Value::Blank)].map(|kind| Expr { kind, span });
        let expr = Expr { kind: Kind::Chain(unknown.into(), vec![(Comparison::NotEqual, blank)]), span };
        let body = Repeated { clauses: vec![Clause::For(Pattern::Name(0, "unknown".into()), all)], expr, slots: 1 };
        self.program.rules.push(Rule { name: Some("the domain of".into()), span, body, is_of_domains: true });
    }

    pub(super) fn require_distinct(&mut self, ids: &[GlobalId], span: Span) {
        let Some(all) = self.all_of(ids, span) else { return };
        let distinct = library::find("distinct").expect("the library has `distinct`");
        let kind = self.apply(distinct, vec![all], Vec::new(), span);
        self.imply(None, Expr { kind, span }, 0);
    }

    /// `p ++ q ++ [a, b]`, for these maps and plain unknowns.
    fn all_of(&self, ids: &[GlobalId], span: Span) -> Option<Expr> {
        let (maps, plain): (Vec<_>, Vec<_>) =
            ids.iter().partition(|&&id| matches!(self.symbols[id as usize].sort, Sort::MapOfUnknowns(_)));
        let named = |id: GlobalId| global(id, self.symbols[id as usize].span);
        let listed =
            (!plain.is_empty()).then(|| Expr { kind: Kind::List(plain.into_iter().map(named).collect()), span });
        let mut parts = maps.into_iter().map(named).chain(listed);
        let first = parts.next()?;
        let rest: Vec<_> = parts.map(|part| (Operator::Join, part)).collect();
        Some(if rest.is_empty() { first } else { Expr { kind: Kind::Operation(Box::new(first), rest), span } })
    }

    /// Adds a rule that a declaration stands for. Those of a used file do not come along.
    pub(super) fn imply(&mut self, name: Option<String>, expr: Expr, slots: u32) {
        if !self.scope.is_module {
            self.program.rules.push(Rule {
                name,
                span: expr.span,
                body: Repeated { clauses: Vec::new(), expr, slots },
                is_of_domains: false,
            });
        }
    }
}
