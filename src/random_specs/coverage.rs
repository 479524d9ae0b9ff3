//! Checks that the random specs reach the whole language.

use super::{campaign, reference, small_specs};
use crate::library;
use crate::program::{Definition, Expr, Kind, Program};
use crate::stop::Stop;
use std::collections::BTreeSet;

const OPERATORS: &str = "Add Subtract Multiply Divide FloorDivide Remainder Power Join Equal NotEqual Less LessOrEqual \
    Greater GreaterOrEqual In NotIn And Or Xor Implies Iff Among Knows Sure not negate if index range lambda f-text";

/// The built-ins and operators in an expression.
fn note_parts(expr: &Expr, seen: &mut BTreeSet<String>) {
    expr.walk(&mut |part| match &part.kind {
        Kind::Builtin(entry) | Kind::CallBuiltin(entry, _) => seen.extend([entry.name.into()]),
        Kind::Operation(_, rest) => seen.extend(rest.iter().map(|link| format!("{:?}", link.0))),
        Kind::Chain(_, rest) => seen.extend(rest.iter().map(|link| format!("{:?}", link.0))),
        Kind::Logic(connective, _) => seen.extend([format!("{connective:?}")]),
        Kind::Reason { kind, .. } => seen.extend([format!("{kind:?}")]),
        Kind::Not(_) => seen.extend(["not".into()]),
        Kind::Negate(_) => seen.extend(["negate".into()]),
        Kind::If(_) => seen.extend(["if".into()]),
        Kind::Index(..) => seen.extend(["index".into()]),
        Kind::Range { .. } => seen.extend(["range".into()]),
        Kind::Lambda(_) => seen.extend(["lambda".into()]),
        Kind::Text(_) => seen.extend(["f-text".into()]),
        _ => {}
    });
}

fn expressions(program: &Program) -> Vec<&Expr> {
    let mut all: Vec<&Expr> = program.rules.iter().map(|rule| &rule.body.expr).collect();
    all.extend(program.thens.iter().map(|then| &then.expr));
    for global in &program.globals {
        match &global.definition {
            Definition::Let(body) => all.push(&body.expr),
            Definition::Unknowns(declaration) => all.push(&declaration.domain),
            _ => {}
        }
    }
    all
}

#[test]
fn specs_that_can_be_solved_use_every_statement_operator_and_built_in() {
    let statements = "puzzle use param let def enum var hidden letters rule given minimize maximize then answer symmetry \
        show find expect";
    let wanted = library::entries().map(|entry| entry.name).chain(OPERATORS.split(' ')).chain(statements.split(' '));
    let mut missing: BTreeSet<&str> = wanted.collect();
    let specs = small_specs();
    for seed in 0..40_000 {
        let source = specs.spec(seed).1.to_string();
        // Loading takes the time, so a spec is passed over if it can have nothing new.
        if !missing.iter().any(|name| source.contains(name) || OPERATORS.split(' ').any(|operator| operator == *name)) {
            continue;
        }
        let Ok((puzzle, clues)) = campaign::load(&source, &Stop::default()) else { continue };
        let mut seen: BTreeSet<String> =
            source.lines().filter_map(|line| line.split(' ').next()).map(Into::into).collect();
        for expr in expressions(&puzzle.program) {
            note_parts(expr, &mut seen);
        }
        let is_sound =
            || reference::choices(&puzzle, &clues, 300).is_some_and(|all| reference::lawful(&puzzle, &all).is_ok());
        if missing.iter().any(|name| seen.contains(*name)) && is_sound() {
            missing.retain(|name| !seen.contains(*name));
        }
        if missing.is_empty() {
            break;
        }
    }
    assert!(missing.is_empty(), "no random spec uses {missing:?}; add forms for them to common.grammar");
}
