//! Resolves calls: of built-ins, of the spec's own functions, and of those that reason about solutions.

use super::expr::REFUSED;
use super::reasoners::{Reasoner, reasoner};
use super::sort::Sort;
use super::{Resolver, Target};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::{self, Entry};
use crate::program::{Expr, Kind, Quantifier, Reasoning};
use crate::syntax::ast::{self, Call, Name};

type Named = Vec<(String, Expr)>;

impl Resolver {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Kind {
        let function = match &call.function.kind {
            ast::Kind::Name(name) => match reasoner(&name.text) {
                Some(which) if self.frame.local(&name.text).is_none() && self.global_named(name).is_none() => {
                    return self.reason(which, call, span);
                }
                _ => Expr { kind: self.name(name, true), span: call.function.span },
            },
            _ => self.expr(&call.function),
        };
        self.check_is_callable(&call.function, &function.kind);
        let Kind::Builtin(entry) = function.kind else {
            let (arguments, named) = self.arguments(call);
            return Kind::Call { function: Box::new(function), arguments, named };
        };
        if let (Some(quantifier), [only], []) = (quantifier(entry), &call.arguments[..], &call.named[..])
            && let ast::Kind::Passes(item, clauses) = &only.kind
        {
            return self
                .scoped(|this| Kind::Quantified(quantifier, this.clauses(clauses), Box::new(this.operand(item))));
        }
        let has_passes = matches!(call.arguments[..], [ast::Expr { kind: ast::Kind::Passes(..), .. }]);
        let entry = if has_passes && entry.name == "first" { &library::FIRST_OF_PASSES } else { entry };
        let (positional, named) = self.arguments(call);
        self.apply(entry, positional, named, span)
    }

    pub(super) fn arguments(&mut self, call: &Call) -> (Vec<Expr>, Named) {
        let positional = self.exprs(&call.arguments);
        (positional, call.named.iter().map(|(name, value)| (name.text.to_string(), self.expr(value))).collect())
    }

    pub(super) fn apply(&mut self, entry: &'static Entry, positional: Vec<Expr>, named: Named, span: Span) -> Kind {
        let gather =
            |items: Vec<Expr>| Expr { span: items[0].span.to(items[items.len() - 1].span), kind: Kind::List(items) };
        match library::arrange(entry, positional, named, gather) {
            Ok(arguments) => Kind::CallBuiltin(entry, arguments),
            Err(message) => self.refuse_with(message, span),
        }
    }

    fn check_is_callable(&mut self, written: &ast::Expr, resolved: &Kind) {
        const MULTIPLY: &str = "write `*` to multiply, as in `2 * (a + b)`";
        let mistake = match (&written.kind, resolved) {
            (ast::Kind::Number(_) | ast::Kind::Operation(..) | ast::Kind::Negate(_), _) => {
                Diagnostic::error("this is not a function, so brackets cannot follow it")
                    .at(written.span)
                    .help(MULTIPLY)
            }
            (ast::Kind::Name(Name { text, .. }), &Kind::Global(id)) => {
                let symbol = &self.symbols[id as usize];
                let mistake = Diagnostic::error(format!("`{text}` is not a function")).at(written.span);
                match symbol.sort {
                    Sort::Function | Sort::Other | Sort::Param => return,
                    _ if library::find(text).is_some() => mistake
                        .label(symbol.span, format!("this hides the built-in `{text}`"))
                        .help("give yours another name; or, to look up one of its items, use square brackets, `[…]`"),
                    Sort::MapOfUnknowns(_) | Sort::Sequence => {
                        mistake.help(format!("look up an item with square brackets: `{text}[…]`"))
                    }
                    Sort::Unknown(_) | Sort::Number => mistake.help(MULTIPLY),
                }
            }
            _ => return,
        };
        self.refuse(mistake);
    }

    fn reason(&mut self, reasoner: &'static Reasoner, call: &Call, span: Span) -> Kind {
        let &Reasoner { name, kind, signature, .. } = reasoner;
        self.refer(call.function.span, Target::Reasoner(reasoner));
        let Some(kind) = kind else { return self.across(call, span) };
        self.trace.reasoning.get_or_insert((call.function.span, name));
        let (positional, named) = self.arguments(call);
        let mut arguments = positional.into_iter().map(Box::new);
        match (arguments.next(), arguments.next(), arguments.len() + named.len()) {
            (Some(view), fact, 0) if fact.is_some() || kind == Reasoning::Knows => Kind::Reason { kind, view, fact },
            _ => {
                let count = if kind == Reasoning::Knows { "1 or 2" } else { "2" };
                let message = format!("`{name}` takes {count} arguments, without names");
                self.refuse(Diagnostic::error(message).at(span).help(format!("it is written `{signature}`")));
                REFUSED
            }
        }
    }
}

fn quantifier(entry: &Entry) -> Option<Quantifier> {
    match entry.name {
        "all" => Some(Quantifier::All),
        "any" => Some(Quantifier::Any),
        "count" => Some(Quantifier::Count),
        _ => None,
    }
}
