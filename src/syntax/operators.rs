//! Gives a flat run of operands and operators its shape, by precedence climbing.

use super::Parsed;
use super::ast::{Connective, Expr, Kind};
use super::expression::{make, operand};
use super::grammar::{Children, Rule};
use super::layout::too_deep;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::value::{Comparison, Operator};

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Join,
    Range,
    Sum,
    Product,
    Negation,
    Power,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Infix {
    Logic(Connective),
    Compare(Comparison),
    Operate(Operator),
    Range,
    By,
}

fn infix(text: &str) -> (Infix, Level) {
    match text {
        "iff" => (Infix::Logic(Connective::Iff), Level::Iff),
        "implies" => (Infix::Logic(Connective::Implies), Level::Implies),
        "or" => (Infix::Logic(Connective::Or), Level::Or),
        "xor" => (Infix::Logic(Connective::Xor), Level::Or),
        "and" => (Infix::Logic(Connective::And), Level::And),
        "==" => (Infix::Compare(Comparison::Equal), Level::Comparison),
        "!=" => (Infix::Compare(Comparison::NotEqual), Level::Comparison),
        "<" => (Infix::Compare(Comparison::Less), Level::Comparison),
        "<=" => (Infix::Compare(Comparison::LessOrEqual), Level::Comparison),
        ">" => (Infix::Compare(Comparison::Greater), Level::Comparison),
        ">=" => (Infix::Compare(Comparison::GreaterOrEqual), Level::Comparison),
        "in" => (Infix::Compare(Comparison::In), Level::Comparison),
        "++" => (Infix::Operate(Operator::Join), Level::Join),
        ".." => (Infix::Range, Level::Range),
        "by" => (Infix::By, Level::Range),
        "+" => (Infix::Operate(Operator::Add), Level::Sum),
        "-" => (Infix::Operate(Operator::Subtract), Level::Sum),
        "*" => (Infix::Operate(Operator::Multiply), Level::Product),
        "/" => (Infix::Operate(Operator::Divide), Level::Product),
        "//" => (Infix::Operate(Operator::FloorDivide), Level::Product),
        "%" => (Infix::Operate(Operator::Remainder), Level::Product),
        "^" => (Infix::Operate(Operator::Power), Level::Power),
        // Any space may stand between its two words.
        _ => (Infix::Compare(Comparison::NotIn), Level::Comparison),
    }
}

/// An operator and the operand after it.
struct Link {
    infix: Infix,
    span: Span,
    operand: Expr,
}

pub fn arrange(mut parts: Children) -> Parsed<Expr> {
    climb(&mut parts, None, 0)
}

/// Takes everything that binds more tightly than `floor`.
fn climb(parts: &mut Children, floor: Option<Level>, depth: usize) -> Parsed<Expr> {
    if let Some(node) = parts.peek().filter(|_| depth > limits::NESTING) {
        return Err(too_deep(node.span()));
    }
    let mut left = match parts.optional(&[Rule::prefix]) {
        Some(prefix) => {
            let (level, wrap): (_, fn(_) -> _) =
                if prefix.text() == "not" { (Level::Not, Kind::Not) } else { (Level::Negation, Kind::Negate) };
            let inner = climb(parts, Some(level), depth + 1)?;
            let span = prefix.span().to(inner.span);
            make(wrap(Box::new(inner)), span)?
        }
        None => operand(parts)?,
    };
    let ahead = |parts: &Children| parts.peek().map(|node| infix(node.text()));
    while let Some((_, level)) = ahead(parts).filter(|&(_, level)| Some(level) > floor) {
        // An exponent takes in any further `^`, which makes that operator group to the right.
        let operand_floor = Some(level.min(Level::Negation));
        let mut links = Vec::new();
        while let Some((infix, _)) = ahead(parts).filter(|&(_, next)| next == level) {
            let span = parts.required().span();
            links.push(Link { infix, span, operand: climb(parts, operand_floor, depth + 1)? });
        }
        let span = left.span.to(links[links.len() - 1].operand.span);
        left = make(combine(left, links)?, span)?;
    }
    Ok(left)
}

/// Joins operands whose operators are all of one level.
fn combine(first: Expr, links: Vec<Link>) -> Parsed<Kind> {
    match links[0].infix {
        Infix::Logic(connective) => {
            if let Some(other) = links.iter().find(|link| link.infix != links[0].infix) {
                return Err(Diagnostic::error("`or` and `xor` cannot be mixed without brackets")
                    .at(other.span)
                    .help("write `(a or b) xor c`, or `a or (b xor c)`"));
            }
            Ok(Kind::Logic(connective, [first].into_iter().chain(links.into_iter().map(|link| link.operand)).collect()))
        }
        Infix::Compare(_) => {
            let unequal = links.iter().find(|link| link.infix == Infix::Compare(Comparison::NotEqual));
            if let Some(link) = unequal.filter(|_| links.len() > 1) {
                return Err(Diagnostic::error("`!=` cannot be chained with another comparison")
                    .at(link.span)
                    .help("write `distinct(a, b, c)` if all must differ, or join the comparisons with `and`"));
            }
            let rest = links.into_iter().filter_map(|link| match link.infix {
                Infix::Compare(comparison) => Some((comparison, link.operand)),
                _ => None,
            });
            Ok(Kind::Chain(Box::new(first), rest.collect()))
        }
        Infix::Operate(_) => {
            let rest = links.into_iter().filter_map(|link| match link.infix {
                Infix::Operate(operator) => Some((operator, link.operand)),
                _ => None,
            });
            Ok(Kind::Operation(Box::new(first), rest.collect()))
        }
        Infix::Range | Infix::By => range(first, links),
    }
}

fn range(first: Expr, links: Vec<Link>) -> Parsed<Kind> {
    let order = [Infix::Range, Infix::By];
    if let Some((_, stray)) = links.iter().enumerate().find(|(at, link)| order.get(*at) != Some(&link.infix)) {
        let message = if stray.infix == Infix::By { "`by` must follow a range" } else { "a range has only one `..`" };
        return Err(Diagnostic::error(message).at(stray.span).help("a range with a step is written `1..9 by 2`"));
    }
    let mut operands = links.into_iter().map(|link| Box::new(link.operand));
    let last = operands.next().expect("a run has at least one operator");
    Ok(Kind::Range { first: Box::new(first), last, step: operands.next() })
}
