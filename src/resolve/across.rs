//! Resolves `across`, and tells it which built-in its list is for, so that the list need not be made.

use super::Resolver;
use super::site::Site;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Span};
use crate::library::{self, Entry, Fold, Kernel};
use crate::program::{Across, Clause, Expr, Kind, Quantifier};
use crate::syntax::ast::Call;
use crate::value::{Comparison, Value};
use std::mem::{replace, take};
use std::sync::Arc;

impl Resolver {
    pub(super) fn across(&mut self, call: &Call, span: Span) -> Kind {
        let (outer, awaited) = (take(&mut self.trace), take(&mut self.frame.awaited));
        let had_solution = replace(&mut self.frame.has_solution, true);
        let (mut positional, named) = self.arguments(call);
        self.settle(Site::ACROSS);
        (self.trace, self.frame.awaited) = (Trace { has_figure: true, ..outer }, awaited);
        self.frame.has_solution = had_solution;
        let mistake = match positional.pop().filter(|_| positional.is_empty() && named.is_empty()) {
            _ if !self.frame.allows_figures => {
                Diagnostic::error("`across` can only stand directly in an `expect` or a `show`").help(
                    "it looks at all the solutions, so it must wait until they are known; \
                     a `then` can look at those left with `among`",
                )
            }
            Some(item) => return Kind::Across(Arc::new(Across { item, digest: None })),
            None => Diagnostic::error("`across` takes 1 argument, without a name")
                .help("for several values of each solution, write `across((a, b))`"),
        };
        self.refuse(mistake.at(span));
        super::expr::REFUSED
    }

    /// Resolves a call. If that totals an `across`, the total is moved inside it.
    pub(super) fn digesting(&mut self, span: Span, resolve: impl FnOnce(&mut Self) -> Kind) -> Kind {
        if !self.frame.allows_figures {
            return resolve(self);
        }
        let (outer, awaited) = (take(&mut self.trace), self.frame.awaited.len());
        let call = resolve(self);
        // What is moved inside must mean the same on every solution.
        let is_fixed = !self.frame.has_solution && self.trace.unknown.is_none() && self.frame.awaited.len() == awaited;
        let inner = replace(&mut self.trace, outer);
        self.trace.add(inner);
        let total = digested(&call, is_fixed, span).map(|(digest, item)| total(digest, item, span));
        total.or_else(|| as_count(&call, is_fixed, span)).unwrap_or(call)
    }
}

/// `any` or `all` of an `across`, as a test of how many solutions would settle it.
fn as_count(call: &Kind, is_fixed: bool, span: Span) -> Option<Kind> {
    let placed = |kind| Box::new(Expr { kind, span });
    let (is_all, on_one) = match call {
        Kind::Quantified(quantifier, clauses, body) if is_fixed => {
            (*quantifier == Quantifier::All, Kind::Quantified(*quantifier, for_one_solution(clauses)?, body.clone()))
        }
        Kind::CallBuiltin(entry @ Entry { name: "all" | "any", .. }, arguments) => {
            let Kind::Across(across) = &arguments.first()?.as_ref()?.kind else { return None };
            (entry.name == "all", called(entry, *placed(Kind::List(vec![across.item.clone()]))))
        }
        _ => return None,
    };
    let (settles, comparison) =
        if is_all { (Kind::Not(placed(on_one)), Comparison::Equal) } else { (on_one, Comparison::Greater) };
    let count = total(sum(), *placed(settles), span);
    Some(Kind::Chain(placed(count), vec![(comparison, *placed(Kind::Constant(Value::Int(0))))]))
}

/// For a call that is the same as a built-in on one value from each solution, that built-in and that value.
fn digested(call: &Kind, is_fixed: bool, span: Span) -> Option<(&'static Entry, Expr)> {
    let (entry, list, others) = match call {
        Kind::Quantified(Quantifier::Count, clauses, body) if is_fixed => {
            let kind = Kind::Quantified(Quantifier::Count, for_one_solution(clauses)?, body.clone());
            return Some((sum(), Expr { kind, span }));
        }
        Kind::CallBuiltin(entry, arguments) => (*entry, arguments.first()?.as_ref()?, &arguments[1..]),
        _ => return None,
    };
    let is_plain = others.iter().all(Option::is_none);
    let on_part = |kind: Kind| {
        let arguments = [Some(Expr { kind, span })].into_iter().chain(others.iter().cloned()).collect();
        Expr { kind: Kind::CallBuiltin(entry, arguments), span }
    };
    match (entry.kernel, &list.kind) {
        (Kernel::Fold(_) | Kernel::First, Kind::Across(across)) if is_plain => Some((entry, across.item.clone())),
        (Kernel::Count | Kernel::Length, Kind::Across(across)) if is_plain || is_fixed => {
            Some((sum(), on_part(Kind::List(vec![across.item.clone()]))))
        }
        (Kernel::Fold(_), Kind::ListOf(clauses, item)) if is_plain && is_fixed => {
            // A solution may make no pass, which leaves `min` with no item.
            let has_one_pass = clauses[1..].iter().all(|clause| matches!(clause, Clause::Let(..)));
            let clauses = for_one_solution(clauses)
                .filter(|_| has_one_pass || matches!(entry.kernel, Kernel::Fold(Fold::Sum)))?;
            Some((entry, on_part(Kind::ListOf(clauses, item.clone()))))
        }
        _ => None,
    }
}

/// The clauses with `let x = e` in place of a first `for x in across(e)`.
fn for_one_solution(clauses: &[Clause]) -> Option<Vec<Clause>> {
    let [Clause::For(pattern, Expr { kind: Kind::Across(across), .. }), rest @ ..] = clauses else { return None };
    Some([Clause::Let(pattern.clone(), across.item.clone())].into_iter().chain(rest.iter().cloned()).collect())
}

fn sum() -> &'static Entry {
    library::find("sum").expect("the library has `sum`")
}

fn total(digest: &'static Entry, item: Expr, span: Span) -> Kind {
    called(digest, Expr { kind: Kind::Across(Arc::new(Across { item, digest: Some(digest) })), span })
}

fn called(entry: &'static Entry, first: Expr) -> Kind {
    let mut arguments = vec![None; entry.parameters.len()];
    arguments[0] = Some(first);
    Kind::CallBuiltin(entry, arguments)
}
