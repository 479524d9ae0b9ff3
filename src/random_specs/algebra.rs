//! The loops that polynomials narrow, and the `then`s that judge a class at a time, against plain enumeration.

use super::campaign::{Agreed, Campaign, Disagreement, Verdict, brief, load};
use super::grammar::Grammar;
use super::reference;
use crate::compile;
use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::engine::generate::take_conclusions_drawn;
use crate::engine::lineup::Lineup;
use crate::eval::{Puzzle, walking};
use crate::solve::{Options, Solver};
use crate::stop::Stop;
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

const MOST_CHOICES: usize = 1100;

/// The solutions that the loops alone count, and their nodes.
fn generated(puzzle: &Arc<Puzzle>) -> Result<(BigUint, u64), Halt> {
    let compiled = compile::compile(puzzle, &compile::Options::default())?;
    let rules = compile::tested_rules(puzzle, &compiled.instances, &compiled.model).expect("it is small");
    let mut loops = Lineup::generating(&Arc::new(compiled.model), rules);
    let count = loops.count(Query { assume: &[], budget: None, stop: &puzzle.stop }, None)?;
    Ok((count, loops.record().figures.iter().map(|figure| figure.2).sum()))
}

fn selected(puzzle: &Arc<Puzzle>) -> Result<Vec<Vec<i64>>, Halt> {
    let mut found = vec![];
    Solver::new(puzzle, &[], &Options::default())?.for_each(&mut |codes| {
        found.push(codes.to_vec());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(found)
}

/// It takes one route, and so is far quicker than the trial of them all.
fn trial(source: &str, _: u64, stop: &Stop) -> Verdict {
    let Ok((puzzle, _)) = load(source, stop) else { return Ok(Agreed::PassedOver) };
    let Some(choices) = reference::members(&puzzle, &[], MOST_CHOICES) else { return Ok(Agreed::PassedOver) };
    let Ok(lawful) = walking(|| reference::lawful(&puzzle, &choices)) else { return Ok(Agreed::PassedOver) };
    let (route, found, agrees) = if puzzle.program.thens.is_empty() {
        let right = lawful.iter().map(|codes| reference::visible(&puzzle, codes)).collect::<BTreeSet<_>>().len();
        let found = generated(&puzzle).map(|found| found.0);
        ("generate", brief(&found), found.ok().map(|count| count == right.into()))
    } else {
        let (found, right) = (selected(&puzzle), walking(|| reference::select(&puzzle, &lawful)));
        ("then", brief(&found), (found.is_ok() || right.is_err()).then(|| found.ok() == right.ok()))
    };
    match agrees {
        Some(true) => Ok(if lawful.is_empty() { Agreed::NoSolution } else { Agreed::Solutions }),
        None if reference::always_fails(&puzzle, &choices) => Ok(Agreed::Mistake),
        _ => Err(Disagreement { route: route.into(), details: format!("gave {found}") }),
    }
}

#[test]
fn narrowed_loops_and_classes_agree_with_plain_enumeration() {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("algebra.grammar"));
    Campaign { scenes, fuel: &[3, 4, 4, 5, 6], trial }.run(150);
    println!("{:?}", take_conclusions_drawn());
}

#[test]
fn each_conclusion_spares_the_loops_most_values() {
    let cases = [
        ("Roots", "var a in 1..999; var b in 1..10^6; rule b * (b + 1) == 2 * sum(digits(a))", 205, 4000),
        ("Bounds", "var y, d in 1..10^4; rule d < y and 0 < (y + d)^2 - y^2 - (y - d)^2 < 100", 73, 40_000),
        ("Divisors", "var n in 10^6..10^6 + 99; var d in 1..10^6; rule n % d == 0", 1332, 10_000),
        ("ShiftedDivisors", "var x, y in 1..10^7; rule 1 / x + 1 / y == 1 / 1000", 49, 1000),
        ("Multiples", "var d in 1000..1009; var n in 1..10^5; rule divides(d, 3 * n + 1)", 697, 5000),
        ("Squares", "var a, b in 1..20; rule is_square((a^2 + b^2) / 4)", 4, 2000),
    ];
    for (conclusion, source, solutions, most_nodes) in cases {
        let (puzzle, _) = load(&source.replace("; ", "\n"), &Stop::default()).ok().unwrap();
        let (count, nodes) = generated(&puzzle).ok().unwrap();
        assert_eq!(count, u32::into(solutions), "{source}");
        assert!(nodes <= most_nodes, "{source}: {nodes}");
        assert!(take_conclusions_drawn().keys().any(|drawn| format!("{drawn:?}").starts_with(conclusion)), "{source}");
    }
}
