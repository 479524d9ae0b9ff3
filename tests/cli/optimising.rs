//! What is reported of an objective, above all when a limit stops the search.

use crate::runner::{Folder, Outcome, spec};
use puzzlec::{Format, Spec, Which};

/// `miss` is 0 for a subset that is known, and that no engine finds in any reasonable time.
const SUBSET_SUM: &str = "
let weights = [(7^(40 + i)) % (2^50 - 27) for i in 1..50]
var x[1..50] in 0..1
let miss = abs(sum(weights[i] * x[i] for i in 1..50) - sum(weights[i] for i in 1..50 if is_prime(3 * i + 1)))
";

fn stopped(statements: &str, command: &str) -> Outcome {
    spec(&format!("{SUBSET_SUM}{statements}"), &format!("{command} --timeout 2")).fails(3, "incomplete")
}

#[track_caller]
fn reported<'a>(outcome: &'a Outcome, label: &str) -> &'a str {
    let line = outcome.stderr.lines().find_map(|line| line.trim().strip_prefix(label));
    line.unwrap_or_else(|| panic!("no {label:?} in:\n{}", outcome.stderr))
}

#[test]
fn the_best_so_far_is_the_value_of_the_solution_that_is_printed() {
    for options in ["", "--engine search", "--engine learn", "--engine naive", "--sort"] {
        let outcome = stopped("minimize 7 + miss\nshow 7 + miss", &format!("run {options}"));
        assert_eq!(reported(&outcome, "best so far: "), outcome.stdout.trim(), "{options}");
    }
}

#[test]
fn every_command_that_optimises_reports_the_best_so_far() {
    for command in ["count", "test", "unique", "forced"] {
        let outcome = stopped("maximize 7 - miss\nexpect best == 7", command);
        assert!(reported(&outcome, "best so far: ").parse::<i64>().unwrap() < 7, "{command}");
    }
}

#[test]
fn a_search_with_no_solution_yet_says_so() {
    let outcome = stopped("rule miss == 0\nminimize 5 + sum(x)", "run");
    assert_eq!((reported(&outcome, "best so far: "), outcome.stdout.as_str()), ("none", ""));
}

#[test]
fn an_optimum_that_is_known_is_its_own_bound() {
    let outcome = spec("var x[1..40] in 1..9\nminimize x[1] / 2\nanswer x", "count --timeout 2").fails(3, "incomplete");
    assert_eq!(reported(&outcome, "best so far: "), "1/2");
    assert_eq!(reported(&outcome, "proved: no solution is below "), "1/2");
}

/// Each objective has a known optimum, which is also the best that its form allows.
#[test]
fn the_bound_is_in_the_objectives_own_terms() {
    for (objective, label, optimum) in [
        ("minimize 7 + miss", "below", "7"),
        ("maximize 7 - miss", "above", "7"),
        ("minimize (7 + miss) / 3", "below", "7/3"),
        ("maximize -1 / 2 - miss", "above", "-1/2"),
        ("var y in [-5 / 2, 1, 10^30]\nrule miss == 0\nminimize y", "below", "-5/2"),
        ("var y in [-5 / 2, 1, 10^30]\nrule miss == 0\nmaximize y", "above", "1000000000000000000000000000000"),
    ] {
        let outcome = stopped(objective, "run");
        assert_eq!(reported(&outcome, &format!("proved: no solution is {label} ")), optimum, "{objective}");
    }
}

#[test]
fn every_engine_gives_a_bound_with_or_without_a_solution() {
    for engine in ["search", "learn", "naive"] {
        for rule in ["", "rule miss == 0"] {
            let outcome =
                stopped(&format!("var y in 3..9\n{rule}\nminimize y + miss"), &format!("run --engine {engine}"));
            assert_eq!(reported(&outcome, "proved: no solution is below "), "3", "{engine} {rule}");
        }
    }
}

#[test]
fn the_areas_of_optional_tiles_add_up() {
    // Mondrian's puzzle, OEIS A276523.
    let source = "let shapes = [(h, w) for h in 1..5 for w in h..6]\n\
                  let spots = [(s, tuple(cells)) for s in shapes for cells in placements(grid(s[1], s[2]), grid(6))]\n\
                  var used[spots] in bool\n\
                  rule count(used[s, cells] for s, cells in spots if c in cells) == 1 for c in grid(6)\n\
                  rule count(used[s, cells] for s, cells in spots if s == shape) <= 1 for shape in shapes\n\
                  let areas = [len(cells) for s, cells in spots if used[s, cells]]\n\
                  minimize max(areas) - min(areas)\n\
                  show f\"best={best}\"\n";
    assert!(spec(source, "run --engine learn").exits(0).stdout.contains("best=5"));
}

#[test]
fn json_has_the_value_of_the_objective() {
    for (source, wanted) in [
        ("var x in 1..9\nmaximize x * (8 - x)", r#"{"x": 4, "best": 16}"#),
        ("var x in 1..3\nhidden var h in 1..3\nrule h < x\nmaximize h / 3", r#"{"x": 3, "best": "2/3"}"#),
        ("var x in 1..3\nhidden var h in 1..3\nrule h < x\nmaximize (h, x)", r#"{"x": 3, "best": [2, 3]}"#),
        (
            "var x in 1..infinity\nhidden var h in 1..infinity\nrule x == h^2 > 50\nminimize h",
            r#"{"x": 64, "best": 8}"#,
        ),
        ("var x in 1..9\nminimize x // 2\nanswer -x", r#"{"answer": -1, "best": 0}"#),
        ("var x in 2..9\nminimize x // 2\nthen x == 3", r#"{"x": 3, "best": 1}"#),
        ("var best in 1..3\nmaximize 2 * best", r#"{"best": 3}"#),
    ] {
        for options in ["", "--all", "--sort"] {
            let printed = spec(source, &format!("run --format json {options}")).succeeds();
            assert_eq!(printed.trim_end(), wanted, "{source} {options}");
        }
        let solutions = Spec::new("mine", source).unwrap().solutions(Which::default()).unwrap();
        assert_eq!(solutions[0].render(Format::Json).unwrap().trim_end(), wanted, "{source}");
    }
    let folder = Folder::with(&[("s.puz", "var g[1..2] in 1..3\nmaximize sum(g)"), ("c.txt", "1.\n.2\n")]);
    let each = folder.puzzlec("run s.puz --each c.txt --format json").succeeds();
    assert_eq!(each, "{\"g\": [1, 3], \"best\": 4}\n{\"g\": [3, 2], \"best\": 5}\n");
}

#[test]
fn json_has_the_best_so_far() {
    for options in ["", "--sort"] {
        let outcome = stopped("minimize 7 + miss", &format!("run --format json {options}"));
        let ending = format!(", \"best\": {}}}\n", reported(&outcome, "best so far: "));
        assert!(outcome.stdout.ends_with(&ending), "{options}: {}", outcome.stdout);
    }
}
