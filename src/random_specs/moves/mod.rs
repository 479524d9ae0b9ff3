//! Random move puzzles, solved by every strategy and compared with a plain search.

mod passes;
mod reference;
mod space;
mod trial;

use super::campaign::{Agreed, Campaign};
use super::grammar::Grammar;
use crate::stop::Stop;
use std::collections::BTreeSet;

fn move_puzzles() -> Campaign {
    let common = concat!(include_str!("../common.grammar"), include_str!("common.grammar"));
    let scenes = Grammar::scenes(common, include_str!("scenes.grammar"));
    Campaign { scenes, fuel: &[1, 2, 2, 3, 3, 4, 4, 5, 6], trial: trial::run }
}

#[test]
fn every_strategy_agrees_with_a_plain_search() {
    move_puzzles().run(60);
}

#[test]
fn a_constant_in_a_list_that_reads_the_state_may_make_a_move_illegal() {
    let source = "state u[1..3] in 0..2 = [2, 0, 1]\ndef height(t) = count(u[i] != t for i in 1..2)\n\
        move f\"{i}\" for i in [0, 2, height(1)] set u[i] = height(i)";
    assert!(trial::run(source, 0, &Stop::default()).is_ok_and(|agreed| agreed != Agreed::PassedOver));
}

#[test]
fn the_specs_reach_every_strategy_and_every_kind_of_answer() {
    let methods = ["layers from the start", "layers from both ends", "beam search", "IDA* with pattern databases"];
    let others = [
        "an invariant",
        "layers within the pattern databases' bounds",
        "1 words a state",
        "2 words a state",
        "3 words a state",
        "no plan",
        "an empty plan",
        "several plans",
        "computed moves from both ends",
        "no goal",
    ];
    let symmetric = methods.map(|method| format!("{method}, with symmetries"));
    let mut missing: BTreeSet<String> = methods.into_iter().chain(others).map(Into::into).chain(symmetric).collect();
    let puzzles = move_puzzles();
    for seed in 0..2000 {
        for sight in trial::sights(&puzzles.spec(seed).1.to_string(), &Stop::default()).unwrap_or_default() {
            missing.remove(&sight);
        }
        if missing.is_empty() {
            break;
        }
    }
    assert!(missing.is_empty(), "no random move puzzle has {missing:?}");
}
