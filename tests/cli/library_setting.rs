//! The setter's questions, through the public Rust interface.

use crate::runner::puzzlec;
use puzzlec::{Datum, Error, Format, Grade, Recipe, Spec, Verdict};

fn row(clues: &str) -> Spec {
    let mut spec = Spec::new("mine", "var g[1..3] in 1..3\nrule \"row\": distinct(g)").unwrap();
    spec.set_clues(None, clues).unwrap();
    spec
}

fn bundled(name: &str) -> Spec {
    Spec::new(&format!("{name}.puz"), puzzlec::example(name).unwrap().source).unwrap()
}

#[test]
fn uniqueness_has_its_solutions_and_spare_clues() {
    for (clues, verdict, solutions) in [("1 1 .", Verdict::NoSolution, 0), ("1 . .", Verdict::NotUnique, 2)] {
        let mut uniqueness = row(clues).unique(false).unwrap();
        assert_eq!((uniqueness.verdict(), uniqueness.solutions().len()), (verdict, solutions));
        assert!(uniqueness.find_redundant().unwrap().is_none());
    }
    let mut uniqueness = row("1 2 3").unique(false).unwrap();
    assert_eq!(uniqueness.render(Format::Text).unwrap(), "unique\n");
    let spare = &uniqueness.find_redundant().unwrap().unwrap().spare;
    assert_eq!((spare.len(), &*spare[1].unknown, spare[1].value.to_i64()), (3, "g[2]", Some(2)));
    assert!(uniqueness.render(Format::Text).unwrap().starts_with("unique\n3 of 3 clues could each be dropped:\n"));
}

#[test]
fn forced_values_are_listed_by_unknown() {
    let forced = row("1 . .").forced().unwrap();
    let values = |values: &[Datum]| values.iter().filter_map(Datum::to_i64).collect::<Vec<_>>();
    let candidates: Vec<_> = forced.candidates().iter().map(|it| values(&it.values)).collect();
    assert_eq!(candidates, [vec![1], vec![2, 3], vec![2, 3]]);
    assert_eq!(forced.summary().unwrap(), "1 of 3 unknowns forced");
    assert!(forced.render(Format::Svg).unwrap().contains("</svg>"));
    let none = row("1 1 .").forced().unwrap();
    assert_eq!((none.verdict(), none.candidates().len(), none.summary()), (Verdict::NoSolution, 0, None));
}

#[test]
fn a_clash_names_its_rules_and_clues() {
    let explanation = row("1 . 1").explain().unwrap();
    let grounds = explanation.grounds().unwrap();
    assert_eq!((&*grounds.rules[0].label, grounds.rules[0].place.line), ("row", 2));
    assert_eq!(grounds.clues.iter().map(|clue| &clue.unknown).collect::<Vec<_>>(), ["g[1]", "g[3]"]);
    assert!(explanation.solution().is_none());
}

#[test]
fn a_citation_has_every_unknown_of_its_rule_and_no_other() {
    let source = "var a, b, c, d, e in 0..40\nrule max(a * b, c + d) == 3\nrule c > 5 + e";
    let grounds = Spec::new("nested", source).unwrap().explain().unwrap().grounds().unwrap();
    let unknowns: Vec<String> = grounds.rules.iter().map(|rule| rule.unknowns.join(" ")).collect();
    assert_eq!(unknowns, ["a b c d", "c e"]);
}

#[test]
fn a_claim_gets_a_counterexample_or_the_statements_that_force_it() {
    let doubted = row("1 . .").why("g[2] == 2").unwrap();
    assert_eq!(doubted.verdict(), Verdict::DoesNotHold);
    assert_eq!(doubted.solution().unwrap().render(Format::Json).unwrap(), "{\"g\": [1, 3, 2]}\n");
    let selected = Spec::new("mine", "var x in 1..3\nmaximize x").unwrap().why("x == 3").unwrap();
    assert_eq!((selected.verdict(), selected.statements()[0].line), (Verdict::Holds, 2));
    let mistake = row("1 . .").why("g[2] == two").err().unwrap();
    assert_eq!(mistake.problems()[0].place.as_ref().unwrap().source_text(), "g[2] == two");
}

#[test]
fn hints_go_on_to_a_verdict() {
    let mut hints = row("1 2 .").hints().unwrap();
    let step = hints.advance().unwrap();
    assert_eq!((step.fact().unwrap().value.to_i64(), step.verdict(), step.grade()), (Some(3), None, None));
    assert_eq!(step.grounds().unwrap().clues.len(), 2);
    let end = hints.advance().unwrap();
    assert_eq!((end.verdict(), end.grade()), (Some(Verdict::Solved), Some(Grade::Easy)));
    assert!(end.render_in_series(Format::Text).unwrap().starts_with("grade: easy"));
    assert_eq!(row("1 . .").hints().unwrap().advance().unwrap().verdict(), Some(Verdict::NotUnique));
}

#[test]
fn generated_puzzles_are_those_of_the_command_and_read_back() {
    let (spec, mut recipe, mut made) = (bundled("sudoku"), Recipe::default(), vec![]);
    (recipe.seed, recipe.number) = (7, 2);
    assert_eq!(spec.generate(&recipe, |creation| made.push(creation)).unwrap().puzzles, 2);
    let lines: Vec<_> = made.iter().map(|creation| creation.render(Format::Line).unwrap()).collect();
    assert_eq!(lines.concat(), puzzlec("generate sudoku --seed 7 --number 2 --format line").succeeds());
    let mut posed = spec.clone();
    posed.set_clues(None, &lines[1]).unwrap();
    let solutions = posed.unique(false).unwrap().solutions();
    assert_eq!(format!("{solutions:?}"), format!("{:?}", [made[1].solution()]));
    assert_eq!(made[1].warning(Format::Line), None);
}

#[test]
fn a_move_puzzle_is_refused() {
    let spec = bundled("hanoi");
    let refusals: [Option<Error>; 4] = [
        spec.unique(false).err(),
        spec.forced().err(),
        spec.explain().err(),
        spec.generate(&Recipe::default(), drop).err(),
    ];
    assert!(spec.has_moves());
    assert!(refusals.iter().all(|it| it.as_ref().unwrap().problems()[0].message.contains("move puzzle")));
}
