//! Random specs, solved by every route.
//!
//! `PUZZLEC_SEED` sets the first seed and `PUZZLEC_CASES` how many follow it. A disagreement is shrunk to a small spec.

mod algebra;
mod campaign;
mod compiled;
mod coverage;
mod endless;
mod grammar;
mod larger;
mod moves;
mod reference;
mod setting;
mod shrink;
mod trial;
mod wordings;

use campaign::Campaign;
use grammar::Grammar;

fn small_specs() -> Campaign {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("scenes.grammar"));
    Campaign { scenes, fuel: &[4, 4, 5, 5, 5, 6, 6, 7], trial: trial::run }
}

fn teasers() -> Campaign {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("teasers.grammar"));
    Campaign { scenes, fuel: &[3, 4, 4, 5], trial: trial::run }
}

#[test]
fn every_route_agrees_with_plain_enumeration() {
    small_specs().run(50);
}

#[test]
fn compiled_code_agrees_with_the_tree_walker() {
    Campaign { trial: compiled::run, ..small_specs() }.run(200);
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("computing.grammar"));
    Campaign { scenes, fuel: &[3, 4, 5, 6], trial: compiled::run }.run(300);
    Campaign { trial: compiled::run, ..teasers() }.run(150);
}

#[test]
fn generate_and_test_agrees_with_plain_enumeration() {
    teasers().run(25);
}

#[test]
fn collections_agree_with_plain_enumeration() {
    let scenes = || Grammar::scenes(include_str!("common.grammar"), include_str!("collections.grammar"));
    Campaign { scenes: scenes(), fuel: &[3, 4, 4, 5], trial: trial::run }.run(30);
    Campaign { scenes: scenes(), fuel: &[3, 4, 4, 5], trial: compiled::run }.run(40);
    Campaign { scenes: scenes(), fuel: &[2, 3, 4], trial: setting::run }.run(20);
}

#[test]
fn random_partitions_are_often_spelt_by_blocks() {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("collections.grammar"));
    let campaign = Campaign { scenes, fuel: &[3, 4, 4, 5], trial: trial::run };
    let has_blocks = |seed: &u64| {
        campaign::load(&campaign.spec(*seed).1.to_string(), &crate::stop::Stop::default())
            .is_ok_and(|(puzzle, _)| puzzle.composite(0).is_some_and(|it| it.layout.is_cover()))
    };
    let reached = (0..200).filter(has_blocks).count();
    println!("{reached} of 200 specs have blocks");
    assert!(reached >= 10);
}

#[test]
fn endless_domains_agree_with_plain_enumeration() {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("endless.grammar"));
    Campaign { scenes, fuel: &[3, 4, 4, 5], trial: endless::run }.run(60);
}

#[test]
fn routes_agree_on_specs_too_large_to_enumerate() {
    let scenes = Grammar::scenes(include_str!("common.grammar"), include_str!("larger.grammar"));
    Campaign { scenes, fuel: &[3, 4, 5], trial: larger::run }.run(2);
}

#[test]
fn the_setters_answers_agree_with_plain_enumeration() {
    Campaign { trial: setting::run, fuel: &[3, 4, 4, 5], ..small_specs() }.run(60);
}

#[test]
fn wordings_with_one_meaning_agree() {
    let scenes = Grammar::scenes("", include_str!("wordings.grammar"));
    Campaign { scenes, fuel: &[3, 4, 5], trial: wordings::run }.run(100);
}

#[test]
fn a_list_that_clues_leave_empty_has_no_windows() {
    let source = "var s in subsets([1, 1, 2])\nvar a in [0, 2]\nrule a == 3 for i, j in windows(s, 2)";
    assert!(setting::run(source, 203_298, &crate::stop::Stop::default()).is_ok());
}

#[test]
fn code_that_was_compiled_outside_its_def_does_not_skip_a_where_name() {
    let source = "var a, b in 0..5\ndef f(i) = len(min([w, b], key = i => 7)..1) where w = [1, 5][a]\nrule f(1) == 1";
    assert_eq!(trial::run(source, 0, &crate::stop::Stop::default()).ok(), Some(campaign::Agreed::Solutions));
}

#[test]
fn a_rule_is_about_the_unknowns_under_its_nested_helpers() {
    let source = "var a, b, d in 0..2\nvar p in bool\nlet m, n = (max(b, 0, a), b)\nrule m == a";
    assert!(setting::run(source, 641_300, &crate::stop::Stop::default()).is_ok());
}
