//! Resolves expressions and clauses.

use super::sort::Sort;
use super::trace::Trace;
use super::{Resolver, Target, number};
use crate::diagnostic::{Diagnostic, Span};
use crate::library;
use crate::program::{Clause, Expr, Figure, GlobalId, Kind, Lambda, Pattern, Piece};
use crate::syntax::ast::{self, Name};
use crate::value::{Format, INFINITY, Message, Value, composed};
use std::sync::Arc;

/// Each with its name, and what an editor says of it.
pub const FIGURES: [(&str, Figure, &str); 7] = [
    ("solutions", Figure::Solutions, "How many solutions or cheapest plans there are, whatever `find` says."),
    ("classes", Figure::Classes, "How many solutions there are up to symmetry."),
    ("best", Figure::Best, "The best value of the objective, or the cost of the cheapest plan."),
    ("answers", Figure::Answers, "The values of `answer`, sorted."),
    ("plan", Figure::Plan, "The labels of a plan's moves."),
    ("positions", Figure::Positions, "How many states can be reached from the start, going on through goals."),
    ("depth", Figure::Depth, "The greatest cost of reaching a position from the start."),
];

/// Stands in for an expression that has a mistake.
pub const REFUSED: Kind = Kind::Constant(Value::Blank);

impl Resolver {
    pub(super) fn expr(&mut self, written: &ast::Expr) -> Expr {
        use ast::Kind as Written;
        let span = written.span;
        let kind = match &written.kind {
            Written::Number(digits) => match number::parse(digits) {
                Ok(number) => Kind::Constant(number),
                Err(message) => self.refuse_with(message, span),
            },
            Written::Truth(truth) => Kind::Constant(Value::Bool(*truth)),
            Written::Blank => Kind::Constant(Value::Blank),
            Written::Text(text) => Kind::Constant(Value::text(&composed(text))),
            Written::FormatText(pieces) => Kind::Text(pieces.iter().map(|piece| self.piece(piece)).collect()),
            Written::Name(name) => self.name(name, false),
            Written::Tuple(items) => Kind::Tuple(self.exprs(items)),
            Written::List(items) => Kind::List(self.exprs(items)),
            Written::Map(entries) => Kind::Map(entries.iter().map(|entry| self.pair(entry)).collect()),
            Written::ListOf(item, clauses) | Written::Passes(item, clauses) => {
                self.scoped(|this| Kind::ListOf(this.clauses(clauses), Box::new(this.expr(item))))
            }
            Written::MapOf(entry, clauses) => {
                self.scoped(|this| Kind::MapOf(this.clauses(clauses), Box::new(this.pair(entry))))
            }
            Written::Range { first, last, step } => Kind::Range {
                first: self.operand(first).into(),
                last: self.last_of_range(last).into(),
                step: step.as_ref().map(|step| self.operand(step).into()),
            },
            Written::Negate(inner) => Kind::Negate(self.operand(inner).into()),
            Written::Not(inner) => Kind::Not(self.operand(inner).into()),
            Written::Operation(first, rest) => Kind::Operation(self.operand(first).into(), self.links(rest)),
            Written::Chain(first, rest) => Kind::Chain(self.operand(first).into(), self.links(rest)),
            Written::Logic(connective, operands) => {
                Kind::Logic(*connective, operands.iter().map(|operand| self.operand(operand)).collect())
            }
            Written::If(parts) => Kind::If(Box::new(parts.each_ref().map(|part| self.expr(part)))),
            Written::Index(container, keys) => self.index(container, keys),
            Written::Call(call) => self.digesting(span, |this| this.call(call, span)),
            Written::Lambda(parameters, body) => self.lambda(parameters, body),
        };
        Expr { kind, span }
    }

    /// An expression that cannot be a function. One written with `=>` here was meant as an implication.
    pub(super) fn operand(&mut self, written: &ast::Expr) -> Expr {
        if matches!(written.kind, ast::Kind::Lambda(..)) {
            self.refuse(
                Diagnostic::error("`=>` makes a function, which cannot stand here")
                    .at(written.span)
                    .help("write `implies` for \"if … then\", or `>=` for \"at least\""),
            );
        }
        self.expr(written)
    }

    /// This is the one place for `infinity`, unless the spec has a name or a word of its own that is spelt so.
    fn last_of_range(&mut self, written: &ast::Expr) -> Expr {
        let is_infinity = matches!(&written.kind, ast::Kind::Name(name) if *name.text == *"infinity"
            && self.frame.local(&name.text).is_none()
            && self.scope.get(&name.text).is_none()
            && self.frame.words.is_none());
        if is_infinity { Expr { kind: Kind::Constant(INFINITY), span: written.span } } else { self.operand(written) }
    }

    pub(super) fn exprs(&mut self, written: &[ast::Expr]) -> Vec<Expr> {
        written.iter().map(|item| self.expr(item)).collect()
    }

    fn pair(&mut self, (key, value): &(ast::Expr, ast::Expr)) -> (Expr, Expr) {
        (self.expr(key), self.expr(value))
    }

    fn links<T: Copy>(&mut self, links: &[(T, ast::Expr)]) -> Vec<(T, Expr)> {
        links.iter().map(|(operator, operand)| (*operator, self.operand(operand))).collect()
    }

    pub(super) fn refuse_with(&mut self, message: Message, span: Span) -> Kind {
        let mut mistake = Diagnostic::error(message.text).at(span);
        mistake.0.help = message.help.map(String::from);
        self.refuse(mistake);
        REFUSED
    }

    fn piece(&mut self, piece: &ast::Piece) -> Piece {
        match piece {
            ast::Piece::Literal(text) => Piece::Literal(composed(text).into_owned()),
            ast::Piece::Hole(value, format) => {
                let value = self.expr(value);
                let format = format.as_ref().and_then(|(written, span)| {
                    Format::parse(written).map_err(|message| self.refuse_with(message, *span)).ok()
                });
                Piece::Hole(value, format)
            }
        }
    }

    fn index(&mut self, container: &ast::Expr, keys: &[ast::Expr]) -> Kind {
        let resolved = self.expr(container);
        let is_function = match resolved.kind {
            Kind::Builtin(entry) => entry.arity != library::Arity::Constant,
            Kind::Global(id) => self.symbols[id as usize].sort == Sort::Function,
            _ => false,
        };
        if let (ast::Kind::Name(Name { text, .. }), true) = (&container.kind, is_function) {
            self.refuse(
                Diagnostic::error(format!("`{text}` is a function, so it has no items to look up"))
                    .at(container.span)
                    .help(format!(
                        "call it with round brackets, `{text}(…)`, or declare a `{text}` of your own before this"
                    )),
            );
        }
        Kind::Index(Box::new(resolved), self.exprs(keys))
    }

    fn lambda(&mut self, parameters: &[ast::Pattern], body: &ast::Expr) -> Kind {
        self.scoped(|this| {
            let siblings = this.frame.locals.len();
            let parameters = parameters.iter().map(|pattern| (this.bind_parameter(pattern, siblings), None)).collect();
            let body = this.expr(body);
            Kind::Lambda(Arc::new(Lambda {
                name: None,
                is_bundled: false,
                parameters,
                wheres: Vec::new(),
                body,
                slots: 0,
            }))
        })
    }

    /// Leaves the clauses' names bound.
    pub(super) fn clauses(&mut self, written: &[ast::Clause]) -> Vec<Clause> {
        let resolved = written.iter().map(|clause| match clause {
            ast::Clause::If(condition) => Clause::If(self.operand(condition)),
            ast::Clause::For(pattern, source) => {
                let (pattern, source) = self.binding(pattern, source);
                Clause::For(pattern, source)
            }
            ast::Clause::Let(pattern, value) => {
                let (pattern, value) = self.binding(pattern, value);
                Clause::Let(pattern, value)
            }
        });
        resolved.collect()
    }

    fn binding(&mut self, pattern: &ast::Pattern, source: &ast::Expr) -> (Pattern, Expr) {
        let source = self.expr(source);
        (self.bind(pattern, self.frame.locals.len()), source)
    }

    pub(super) fn name(&mut self, name: &Name, is_called: bool) -> Kind {
        if let Some(local) = self.frame.local(&name.text) {
            local.used = true;
            let (slot, bound_at) = (local.slot, local.name.span);
            self.refer(name.span, Target::Local(bound_at));
            return Kind::Local(slot);
        }
        if let Some(id) = self.global_named(name) {
            self.mention(id, name);
            return Kind::Global(id);
        }
        if let Some(words) = self.frame.words.as_mut().filter(|_| !is_called) {
            words.push(name.clone());
            return REFUSED;
        }
        if let Some(&(_, figure, doc)) = FIGURES.iter().find(|it| self.frame.allows_figures && *it.0 == *name.text) {
            self.refer(name.span, Target::Figure(doc));
            if figure == Figure::Plan && !self.frame.has_solution {
                let message = "`plan` is only known in `expect some` and `expect every`, and within `across`";
                return self.refuse_with(Message::new(message), name.span);
            }
            self.trace.has_figure = true;
            self.seen.figures.push((figure, name.span));
            return Kind::Figure(figure);
        }
        match library::find(&name.text) {
            _ if self.scope.excused.contains(&name.text) => REFUSED,
            Some(entry) => {
                self.refer(name.span, Target::Builtin(entry));
                Kind::Builtin(entry)
            }
            None => {
                self.refuse_name(name, is_called);
                REFUSED
            }
        }
    }

    fn mention(&mut self, id: GlobalId, name: &Name) {
        self.refer(name.span, Target::Global(id));
        let symbol = &mut self.symbols[id as usize];
        symbol.used = true;
        let trace = symbol.trace.through(name.span, symbol.sort);
        self.trace.add(Trace { latest: trace.latest.max((symbol.sort != Sort::Function).then_some(id)), ..trace });
        self.frame.awaited.extend(symbol.trace.postponed.map(|_| (id, name.span)));
        if symbol.span.file != self.scope.file && !self.scope.own.contains_key(&name.text) {
            self.check_used_name(name, &trace);
        }
    }
}
