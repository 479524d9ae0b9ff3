//! What happens between the engines and the output: threads, objectives, symmetries and stops.

use crate::runner::{Folder, puzzlec, spec};
use std::collections::BTreeSet;

#[test]
fn a_listing_that_is_divided_has_each_solution_once_and_in_one_order() {
    for engine in ["auto", "search", "learn"] {
        let list = |threads| {
            puzzlec(&format!("run queens --set n=9 --format line --engine {engine} --threads {threads}")).succeeds()
        };
        let alone = list(1);
        assert_eq!((alone.lines().count(), alone.lines().collect::<BTreeSet<_>>().len()), (352, 352));
        assert_eq!(list(3), alone);
    }
}

#[test]
fn a_flood_of_solutions_has_each_once_and_in_one_order() {
    let list =
        |threads| spec("var g[1..7] in 1..7 distinct", &format!("run --format line --threads {threads}")).succeeds();
    let alone = list(1);
    assert_eq!((alone.lines().count(), alone.lines().collect::<BTreeSet<_>>().len()), (5040, 5040));
    assert_eq!(list(4), alone);
}

#[test]
fn the_first_few_in_sorted_order_are_found_among_many() {
    let first = spec("var g[1..7] in 1..7 distinct", "run --sort --limit 3 --format line").succeeds();
    assert_eq!(first, "1234567\n1234576\n1234657\n");
}

#[test]
fn an_objective_of_any_ordered_kind_is_best_over_the_hidden_choices() {
    let source = "var a in 1..3\nhidden var h in 1..3\nrule h <= a\nmaximize (f\"{min(h, 2)}\", 0)";
    assert_eq!(spec(source, "run --all --sort").succeeds(), "a = 2\na = 3\n");
}

#[test]
fn the_best_solution_so_far_is_printed_after_a_stop() {
    let stopped = spec("var x[1..40] in bool\nmaximize (f\"{count(x)}\", 0)", "run --timeout 1 --format line").exits(3);
    assert_eq!(stopped.stdout.lines().count(), 1);
}

#[test]
fn an_image_that_is_no_solution_is_shown_with_its_source() {
    for hidden in ["", "hidden var h in 1..2\nrule h <= a\n"] {
        let source = format!("var a, b in 1..2\n{hidden}rule a < b\nsymmetry a -> b, b -> a");
        spec(&source, "count --up-to-symmetry").fails(2, "a = 1, b = 2").fails(2, "a = 2, b = 1");
    }
    spec("var a in 1..2\nsymmetry a -> a + 1", "count --up-to-symmetry").fails(2, "outside its domain");
    spec("var g[1..2] in 1..2\nsymmetry g -> [1]", "count --up-to-symmetry").fails(2, "2 values");
}

#[test]
fn a_symmetry_that_merges_solutions_is_refused() {
    for change in ["1", "3", "[2, 2, 2][a]"] {
        spec(&format!("var a in 1..3\nsymmetry a -> {change}"), "count --up-to-symmetry").fails(2, "one-to-one");
    }
}

#[test]
fn the_classes_of_shards_add_up() {
    let classes = |shard| {
        puzzlec(&format!("count queens --up-to-symmetry --shard {shard}/3")).succeeds().trim().parse::<u32>().unwrap()
    };
    assert_eq!((1..=3).map(classes).sum::<u32>(), 12);
}

#[test]
fn a_count_with_a_checkpoint_reports_a_mistake_that_depends_on_an_unknown() {
    let folder = Folder::with(&[("mixed.puz", "var x in [1, \"#\"]\nrule x < 2")]);
    folder.puzzlec("count mixed.puz --checkpoint saved").fails(2, "mixed.puz:2");
}

#[test]
fn a_failed_expectation_shows_what_was_found() {
    let report = |expect| {
        let outcome = spec(&format!("var a in 1..3\n{expect}"), "test").exits(1);
        outcome.stdout + &outcome.stderr
    };
    assert!(report("expect solutions > 0 and solutions == 4").contains("this is 3"));
    assert!(report("expect every a < 3").contains("a = 3"));
    assert!(report("expect some a > 3").contains("no solution"));
}
