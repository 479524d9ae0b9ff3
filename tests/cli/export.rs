//! Models written for other solvers.

use crate::programs::is_installed;
use crate::runner::{Folder, Outcome, puzzlec, spec};
use std::process::Command;

/// Bundled specs of many kinds, which either solver finishes at once.
const SPECS: [&str; 18] = [
    "akari",
    "count_4x4",
    "hashi",
    "hidato",
    "hitori",
    "kakuro",
    "kenken",
    "knights_and_knaves",
    "magic_square",
    "masyu",
    "nonogram",
    "queens --set n=6",
    "send_more_money",
    "shikaku",
    "skyscrapers",
    "slant",
    "slitherlink",
    "zebra",
];

/// What a solver prints for a file, or `None` if it is not installed.
fn solver_output(command: &[&str], file: &str, text: &str) -> Option<String> {
    if !is_installed(command[0]) {
        return None;
    }
    let folder = Folder::with(&[(file, text)]);
    let outcome = Outcome::of(Command::new(command[0]).args(&command[1..]).arg(folder.path(file)), "");
    // A SAT solver's status is its verdict.
    assert!(matches!(outcome.status, Some(0 | 10 | 20 | 30)) && outcome.stderr.is_empty(), "{outcome:?}");
    Some(outcome.stdout)
}

fn gecode(flatzinc: &str) -> Option<String> {
    solver_output(&["fzn-gecode", "-a"], "model.fzn", flatzinc)
}

#[test]
fn gecode_counts_as_many_solutions_as_puzzlec() {
    for name in SPECS {
        let Some(output) = gecode(&puzzlec(&format!("export {name} --to flatzinc")).succeeds()) else { return };
        let count = output.matches("----------").count();
        assert_eq!(format!("{count}\n"), puzzlec(&format!("count {name}")).succeeds(), "{name}");
    }
}

#[test]
fn clasp_counts_as_many_solutions_as_puzzlec() {
    for name in SPECS.into_iter().chain(["numberlink", "nurikabe"]) {
        let dimacs = puzzlec(&format!("export {name} --to dimacs")).succeeds();
        let Some(output) = solver_output(&["clasp", "--models=0", "--quiet"], "model.cnf", &dimacs) else { return };
        let count = output.lines().find(|line| line.starts_with("c Models")).and_then(|line| line.rsplit(' ').next());
        assert_eq!(count, Some(puzzlec(&format!("count {name}")).succeeds().trim()), "{name}");
    }
}

#[test]
fn a_sat_solvers_model_reads_back_as_the_solution() {
    let dimacs = puzzlec("export send_more_money --to dimacs").succeeds();
    let Some(output) = solver_output(&["cadical", "-q"], "model.cnf", &dimacs) else { return };
    let model: Vec<&str> =
        output.lines().filter_map(|line| line.strip_prefix("v ")).flat_map(|it| it.split(' ')).collect();
    let meanings = dimacs.lines().filter_map(|line| line.strip_prefix("c value ")?.split_once(' '));
    let mut facts: Vec<&str> = meanings.filter(|(bit, _)| model.contains(bit)).map(|(_, fact)| fact).collect();
    facts.sort_unstable();
    assert_eq!(facts, ["D = 7", "E = 5", "M = 1", "N = 6", "O = 0", "R = 8", "S = 9", "Y = 2"]);
}

#[test]
fn flatzinc_keeps_names_and_explains_codes() {
    let source = "var int in 1..3\nvar pet[1..2] in [\"dog\", \"cat\"]\nrule int > 2 and pet[1] > pet[2]";
    let flatzinc = spec(source, "export --to flatzinc").succeeds();
    assert!(flatzinc.contains("% int_ is int\n% pet[1] is pet[1], with "), "{flatzinc}");
    assert!(flatzinc.contains("1 for \"dog\""), "{flatzinc}");
    let Some(output) = gecode(&flatzinc) else { return };
    assert_eq!(output, "int_ = 3;\npet = array1d(1..2, [1, 0]);\n----------\n==========\n");
}

#[test]
fn an_objective_goes_into_flatzinc_and_is_reported_as_left_out_of_dimacs() {
    let source = "var a in 1..9\nvar b in 1..9\nrule a + 2 * b <= 12\nmaximize 2 * a + 5 * b";
    spec(source, "export --to dimacs").fails(0, "the objective is left out");
    let Some(output) = gecode(&spec(source, "export --to flatzinc").succeeds()) else { return };
    assert!(output.ends_with("a = 2;\nb = 5;\n----------\n==========\n"), "{output}");
}

#[test]
fn a_line_break_in_a_text_stays_inside_its_comment() {
    let source = "puzzle \"a\\nINJECTED\"\nvar x in [\"b\\nINJECTED\", \"c\"]";
    for (language, mark) in [("dimacs", "c "), ("flatzinc", "% ")] {
        let text = spec(source, &format!("export --to {language}")).succeeds();
        let lines: Vec<&str> = text.lines().filter(|line| line.contains("INJECTED")).collect();
        assert!(lines.len() == 2 && lines.iter().all(|line| line.starts_with(mark)), "{text}");
    }
}

#[test]
fn a_rule_with_too_many_cases_is_named() {
    let source = "var x in 1..10^12\nvar y in 1..10^12\nrule \"odd one\": is_prime(x * y + 1)";
    let outcome = spec(source, "export --to dimacs").fails(2, "the rule \"odd one\" cannot be exported");
    assert_eq!(outcome.stdout, "");
}

#[test]
fn a_puzzle_with_moves_is_refused() {
    puzzlec("export hanoi --to flatzinc").fails(2, "a puzzle with moves cannot be exported");
}

#[test]
fn flatzinc_is_all_ascii() {
    let flatzinc = spec("puzzle \"Été\"\nvar größe in [\"é\", \"e\"]", "export --to flatzinc").succeeds();
    assert!(flatzinc.is_ascii() && flatzinc.contains("% gr__e is gr\\u{f6}\\u{df}e, with "), "{flatzinc}");
}

#[test]
fn a_rule_that_takes_too_many_constraints_is_named() {
    let source = "var x[1..7000] in 1..10^6\nrule \"apart\": distinct(x)";
    spec(source, "export --to flatzinc").fails(2, "the rule \"apart\" cannot be exported");
}

#[test]
fn gecode_solves_rules_whose_workings_pass_32_bits() {
    let sources = [
        ("var a, b in 0..9\nrule 3_000_000_001 * a + 7_000_000_003 * b <= 20_000_000_000", 14),
        ("var a, b, c in 99_990..100_000\nrule a * b == c * 99_995", 21),
        ("var a, b in 1_999_999_990..2_000_000_000\nrule a + b == 3_999_999_995", 6),
        ("var x[1..5] in bool\nrule sum(if x[i] then 10^9 + i else 0 for i in 1..5) > 3 * 10^9 + 9", 10),
        ("var a, b in 1..3\nrule distinct(a + 5 * 10^9, b + 5 * 10^9, a)", 6),
        ("var i, j in 1..3\nlet w = [5 * 10^9, 7, 6 * 10^9]\nrule w[i] + w[j] > 10^10", 3),
        ("var a in 1..9\nhidden var h in 0..10^12\nrule h == a * 10^11 + 1 and h > 4 * 10^11", 6),
        ("var x in [-2_147_483_646, 2_147_483_646]\nvar y in 1..2\nrule x * y > 0", 2),
        ("var x in -2 * 10^9..2 * 10^9\nvar y in 1..3\nrule x + 5 * 10^9 == y * 1_700_000_000", 2),
    ];
    for (source, solutions) in sources {
        assert_eq!(spec(source, "count").succeeds(), format!("{solutions}\n"), "{source}");
        let flatzinc = spec(source, "export --to flatzinc").succeeds();
        let mut numbers = flatzinc.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        assert!(numbers.all(|digits| digits.parse::<i32>().is_ok()), "{source}");
        if let Some(output) = gecode(&flatzinc) {
            assert_eq!(output.matches("----------").count(), solutions, "{source}");
        }
    }
}

#[test]
fn an_unknown_or_an_objective_past_32_bits_is_refused_for_flatzinc_only() {
    for (source, name) in [
        ("var x[1..2] in 1..10^10\nrule x[1] < x[2]", "`x[1]`"),
        ("var x in [0, 2^31 - 1]", "`x`"),
        ("var x in [0, 1 - 2^31]", "`x`"),
        ("var a, b in 1..9\nminimize 10^10 * a + b", "the objective"),
    ] {
        let refusal = spec(source, "export --to flatzinc").fails(2, &format!("{name} cannot be exported"));
        assert_eq!(refusal.fails(2, "32 bits").stdout, "");
        assert!(spec(source, "export --to dimacs").succeeds().contains("p cnf"));
    }
}

#[test]
fn a_mistake_is_reported_if_a_solution_meets_it() {
    let rule = "var x, y in 1..3\nrule [1, 2, \"a\"][x] < 3";
    for language in ["flatzinc", "dimacs"] {
        let export = |source: &str| spec(source, &format!("export --to {language}"));
        assert_eq!(export(rule).fails(2, "cannot order").fails(2, "x = 3").stdout, "");
        let shielded = format!("{rule}\nrule x + y == 4\nrule x <= y");
        assert_eq!(spec(&shielded, "count").succeeds(), "2\n");
        assert_ne!(export(&shielded).succeeds(), "");
    }
}

#[test]
fn an_objective_that_is_undefined_on_a_solution_is_reported() {
    let source = "var x, y in 0..3\nminimize 12 // x";
    spec(source, "run").fails(2, "zero");
    assert_eq!(spec(source, "export --to flatzinc").fails(2, "zero").stdout, "");
    assert!(spec(&format!("{source}\nrule x + y > 3"), "export --to flatzinc").succeeds().contains("solve minimize"));
}
