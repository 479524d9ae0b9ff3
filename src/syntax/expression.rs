//! Builds operands, clauses and patterns from what the grammar matched.

use super::ast::{Call, Clause, Expr, Kind, Name, Pattern, Piece};
use super::grammar::{Children, Node, Rule};
use super::layout::too_deep;
use super::token::{Token, is_name_part};
use super::{Parsed, matching, operators, text};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

pub const PATTERN: &[Rule] = &[Rule::name, Rule::parts];

pub fn parse(source: &str, tokens: &[Token], file: u32) -> Parsed<Expr> {
    expr(matching::run(Rule::lone_expression, source, tokens, file)?.required())
}

pub fn expr(node: Node) -> Parsed<Expr> {
    operators::arrange(node.children())
}

/// Every expression is made here, so none is too deep for the passes that recurse on it.
pub fn make(kind: Kind, span: Span) -> Parsed<Expr> {
    let expr = Expr::new(kind, span);
    if expr.height > limits::NESTING { Err(too_deep(span)) } else { Ok(expr) }
}

/// The operand that `parts` starts with, and its calls and lookups.
pub fn operand(parts: &mut Children) -> Parsed<Expr> {
    let first = parts.required();
    let is_lambda = parts.peek().is_some_and(|next| next.rule() == Rule::function_body);
    let mut operand = if is_lambda { lambda(first, parts.required())? } else { primary(first)? };
    while let Some(node) = parts.optional(&[Rule::call, Rule::lookup, Rule::function_body]) {
        let span = operand.span.to(node.span());
        let kind = match node.rule() {
            Rule::call => Kind::Call(Box::new(call(operand, node.children())?)),
            Rule::lookup => Kind::Index(Box::new(operand), node.children().map(expr).collect::<Parsed<_>>()?),
            _ => return Err(not_parameters(operand.span)),
        };
        operand = make(kind, span)?;
    }
    Ok(operand)
}

fn primary(node: Node) -> Parsed<Expr> {
    let mut span = node.span();
    let kind = match node.rule() {
        Rule::number => Kind::Number(node.text().replace('_', "")),
        Rule::name => Kind::Name(node.name()),
        Rule::constant if node.text() == "blank" => Kind::Blank,
        Rule::constant => Kind::Truth(node.text() == "true"),
        Rule::text | Rule::long_text => Kind::Text(text::plain(&node)?),
        Rule::format_text => Kind::FormatText(node.children().map(piece).collect::<Parsed<_>>()?),
        Rule::round => {
            let mut parts = node.children();
            let mut items = parts.each(&[Rule::expression], expr)?;
            if items.len() == 1 && !parts.had_comma {
                return Ok(Expr { span, ..items.remove(0) });
            }
            Kind::Tuple(items)
        }
        Rule::list => list(node.children())?,
        Rule::map => map(node.children())?,
        Rule::conditional => {
            let mut parts = node.children();
            let branches = [expr(parts.required())?, expr(parts.required())?, expr(parts.required())?];
            span = span.to(branches[2].span);
            Kind::If(Box::new(branches))
        }
        _ => unreachable!("the grammar has no other operand"),
    };
    make(kind, span)
}

fn piece(node: Node) -> Parsed<Piece> {
    if node.rule() == Rule::literal {
        return text::between_holes(&node).map(Piece::Literal);
    }
    let mut parts = node.children();
    let value = expr(parts.required())?;
    Ok(Piece::Hole(value, parts.next().map(|format| (format.text()[1..].to_owned(), format.span()))))
}

fn list(mut parts: Children) -> Parsed<Kind> {
    let mut items = parts.each(&[Rule::expression], expr)?;
    let clauses = clauses(&mut parts)?;
    Ok(if clauses.is_empty() { Kind::List(items) } else { Kind::ListOf(Box::new(items.remove(0)), clauses) })
}

fn map(mut parts: Children) -> Parsed<Kind> {
    let mut entries = Vec::new();
    while let Some(key) = parts.optional(&[Rule::expression]) {
        entries.push((expr(key)?, expr(parts.required())?));
    }
    let clauses = clauses(&mut parts)?;
    Ok(if clauses.is_empty() { Kind::Map(entries) } else { Kind::MapOf(Box::new(entries.remove(0)), clauses) })
}

fn call(function: Expr, mut parts: Children) -> Parsed<Call> {
    let mut call = Call { function, arguments: Vec::new(), named: Vec::new() };
    while parts.peek().is_some() {
        let name = parts.optional(&[Rule::label]).as_ref().map(label);
        let mut value = expr(parts.required())?;
        let clauses = clauses(&mut parts)?;
        if let Some(last) = clauses.last().map(Clause::expr) {
            if let Some(name) = name {
                return Err(Diagnostic::error("`=` names an argument, and a named argument cannot have clauses")
                    .at(name.span.to(value.span))
                    .help("write `==` to compare"));
            }
            let span = value.span.to(last.span);
            value = make(Kind::Passes(Box::new(value), clauses), span)?;
        }
        match (name, call.named.last()) {
            (Some(name), _) => call.named.push((name, value)),
            (None, None) => call.arguments.push(value),
            (None, Some((earlier, _))) => {
                return Err(Diagnostic::error("an argument without a name cannot follow a named one")
                    .at(value.span)
                    .label(earlier.span, "named here")
                    .help("put the named arguments last, or write `==` to compare"));
            }
        }
    }
    Ok(call)
}

fn label(node: &Node) -> Name {
    let text = node.text().split(|c| !is_name_part(c)).next().unwrap_or_default();
    let span = node.span();
    Name { text: text.into(), span: Span { end: span.start + text.len() as u32, ..span } }
}

/// The grammar reads a lambda's parameters as an operand, since it cannot tell them apart until the `=>`.
fn lambda(head: Node, body: Node) -> Parsed<Expr> {
    let start = head.span();
    let written = if head.rule() == Rule::round {
        head.children().each(&[Rule::expression], expr)?
    } else {
        vec![primary(head)?]
    };
    let parameters = written.into_iter().map(as_pattern).collect::<Parsed<_>>()?;
    let body = expr(body.children().required())?;
    let span = start.to(body.span);
    make(Kind::Lambda(parameters, Box::new(body)), span)
}

fn as_pattern(expr: Expr) -> Parsed<Pattern> {
    match expr.kind {
        Kind::Name(name) => Ok(Pattern::Name(name)),
        Kind::Tuple(items) => Ok(Pattern::Parts(items.into_iter().map(as_pattern).collect::<Parsed<_>>()?, expr.span)),
        _ => Err(not_parameters(expr.span)),
    }
}

fn not_parameters(span: Span) -> Diagnostic {
    Diagnostic::error("`=>` makes a function, so only names can come before it")
        .at(span)
        .help("write `implies` for \"if … then\", or `>=` for \"at least\"")
}

/// The run of clauses that comes next, which may be empty.
pub fn clauses(parts: &mut Children) -> Parsed<Vec<Clause>> {
    let mut count = 0;
    parts.each(&[Rule::for_clause, Rule::if_clause, Rule::let_clause], |node| {
        count += 1;
        if count > limits::NESTING {
            return Err(too_deep(node.span()));
        }
        let rule = node.rule();
        let mut parts = node.children();
        Ok(match rule {
            Rule::for_clause => Clause::For(pattern(parts.required()), expr(parts.required())?),
            Rule::let_clause => Clause::Let(pattern(parts.required()), expr(parts.required())?),
            _ => Clause::If(expr(parts.required())?),
        })
    })
}

pub fn pattern(node: Node) -> Pattern {
    if node.rule() == Rule::name {
        return Pattern::Name(node.name());
    }
    let span = node.span();
    let span = Span { end: span.start + node.text().trim_end().len() as u32, ..span };
    let mut children = node.children();
    let mut parts: Vec<_> = children.by_ref().map(pattern).collect();
    if children.had_comma { Pattern::Parts(parts, span) } else { parts.remove(0) }
}
