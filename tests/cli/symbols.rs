//! `draw`: the statement and the command.

use crate::pictures::{BOLD, SHADED, assert_is_one_document, strokes, texts};
use crate::runner::{Folder, puzzlec, spec};

const FIELD: &str = "
param clues = \"T . 2> // . . .\"
clue plan in \"T\" or (0..9, \"^<>v\")
var tent[plan] in bool
rule places(tent) == [(2, 1)]
";

fn text(statements: &str) -> String {
    spec(&format!("{FIELD}{statements}"), "draw").succeeds()
}

/// The puzzle, and its solution.
fn pictures(statements: &str) -> [String; 2] {
    ["draw", "run"].map(|command| spec(&format!("{FIELD}{statements}"), &format!("{command} --format svg")).succeeds())
}

#[test]
fn every_genre_is_drawn_unsolved_with_nothing_in_the_colours_of_an_answer() {
    for example in puzzlec::examples().filter(|example| matches!(example.kind, "pencil" | "sudoku")) {
        let spec = puzzlec::Spec::new(example.name, example.source).unwrap();
        let svg = spec.draw(puzzlec::Format::Svg).unwrap();
        assert_is_one_document(&svg);
        assert!(["monospace", "#2860b4", "#6d93cc"].iter().all(|sign| !svg.contains(sign)), "{}", example.name);
        assert!(spec.draw(puzzlec::Format::Text).unwrap().lines().count() >= 3, "{}", example.name);
    }
}

#[test]
fn the_first_look_that_is_for_a_value_draws_it() {
    assert_eq!(text("draw plan as {\"T\": \"tree\"} or (_, way) => f\"arrow {way}\""), "♣ . →\n. . .\n");
    assert_eq!(text("draw plan as ((_, _) => \"disc\") or \"circle\""), "○ . ●\n. . .\n");
    assert_eq!(text("draw plan as {\"T\": blank}"), ".  . 2>\n.  .  .\n");
    assert_eq!(text("draw plan as blank"), ". . .\n. . .\n");
}

#[test]
fn what_needs_an_unknown_waits_for_the_solution() {
    let [puzzle, solution] = pictures("draw c as (\"text\", sum(c)) for c in keys(tent) if c == (2, 3) or tent[c]");
    assert_eq!(texts(&puzzle, ""), ["T", "2&gt;", "5"]);
    assert_eq!(texts(&solution, ""), ["T", "2&gt;", "5", "3"]);
    assert_eq!(texts(&solution, BOLD), ["T", "2&gt;", "5"]);
    assert!(!solution.contains(SHADED));
}

#[test]
fn unknowns_that_are_only_named_are_still_drawn() {
    let [puzzle, solution] = pictures("draw rows(keys(tent)) as \"thin line\"");
    assert_eq!((puzzle.matches(SHADED).count(), solution.matches(SHADED).count()), (0, 1));
}

#[test]
fn an_area_has_no_outline_until_all_of_its_map_is_known() {
    let source = "var g[grid(1, 3)] in 1..2\nrule list(g) == [1, 1, 2]\ngiven g = \"1..\"\ndraw g as \"room, value\"";
    assert_eq!(spec(source, "draw").succeeds(), "1 . .\n");
    assert_eq!(strokes(&spec(source, "run --format svg").succeeds(), "stroke=\"#2860b4\""), 6 + 4);
}

#[test]
fn a_value_on_a_dark_ground_is_white() {
    let [puzzle, _] = pictures("draw plan as {\"T\": \"disc value\"} or \"pale fill value\"");
    assert_eq!(texts(&puzzle, "fill=\"#fff\""), ["T"]);
}

#[test]
fn margins_edges_corners_lists_and_captions_have_their_places() {
    let drawn = text(
        "draw plan as blank\ndraw [[1, 2], 3] on left\ndraw ((1, 1), (1, 2)) as \"disc\"\ndraw (2, 3) on corners as 7
draw [(2, 1), (2, 2)] as \"thermometer\"\ndraw \"two ships\"\ndraw [2, 1] as \"bank\"",
    );
    let board = "1   2   . ● .   .\n              7\n    3   .   .   .\n";
    assert_eq!(drawn, format!("{board}thermometer: r2c1 r2c2\ntwo ships\n\n# #   #\n"));
}

#[test]
fn a_wrong_look_or_place_is_pointed_at() {
    let refused = |statement: &str, command, words| drop(spec(&format!("{FIELD}{statement}"), command).fails(2, words));
    refused("draw tent as {true: \"blub\"}", "count", "did you mean `bulb`?");
    refused("draw tent as \"circle square\"", "count", "are two shapes");
    refused("draw plan as v => f\"arrow {v}\"", "check", "`T` is no word for a symbol");
    refused("draw plan as {\"T\": (1, 2)}", "draw", "does not say how to draw");
    refused("draw [1, 2, 3] as \"circle\"", "draw", "has no place on a square grid");
    refused("var t[triangle(2)] in bool\ndraw t", "draw", "has no place on a square grid");
    refused("draw 1..10^12", "draw", "has no place on a square grid");
    refused("draw plan on lefft", "draw", "did you mean `left`?");
    refused("hidden var h[plan] in bool\ndraw h", "draw", "is hidden");
    puzzlec("draw masyu --format json").fails(2, "as text or as SVG");
}

#[test]
fn the_words_of_a_draw_are_still_names() {
    let source = "let draw, as, on = [(1, 1), \"disc\", (1, 2)]\ndraw draw, on as as\n";
    assert_eq!(spec(source, "draw").succeeds(), "● ●\n");
    assert_eq!(
        spec("draw(1,1)on corners as(\"disc\",1)", "fmt").succeeds(),
        "draw (1, 1) on corners as (\"disc\", 1)\n"
    );
}

#[test]
fn labels_and_captions_stay_text() {
    let [puzzle, _] = pictures("draw (1, 2) as (\"circle\", \"<a>\")\ndraw \"</svg>\"");
    assert_is_one_document(&puzzle);
    assert!(puzzle.contains(">&lt;a&gt;<") && puzzle.contains(">&lt;/svg&gt;<"));
}

#[test]
fn a_spec_with_no_draw_is_drawn_from_its_form() {
    let boxed = "var g[grid(2, 4)] in 1..4\nrule distinct(b) for b in boxes(g, 2, 2)\ngiven g = \"1... ...2\"";
    let lines =
        ["┌───────┬───────┐", "│ 1   . │ .   . │", "│       │       │", "│ .   . │ .   2 │", "└───────┴───────┘\n"];
    assert_eq!(spec(boxed, "draw").succeeds(), lines.join("\n"));
    assert_eq!(texts(&spec(boxed, "draw --format svg").succeeds(), ""), ["1", "2"]);
    assert_eq!(spec("state n in 0..2 = 1\nmove 1 set n = 2\ngoal n == 2", "draw").succeeds(), "n = 1\n");
}

#[test]
fn each_puzzle_of_a_file_is_drawn_and_a_booklet_has_the_answers_after() {
    let source = "var g[grid(1, 2)] in 1..2 distinct\ngiven g = {}";
    let folder = Folder::with(&[("s.puz", source), ("all.txt", &"1.\n.1\n".repeat(4)), ("bad.txt", "11\n7.\n")]);
    assert_eq!(folder.puzzlec("draw s.puz --each all.txt").succeeds(), "1 .\n. 1\n".repeat(4));
    let booklet = folder.puzzlec("draw s.puz --each all.txt --format svg").succeeds();
    assert_is_one_document(&booklet);
    assert!(booklet.contains("width=\"794\" height=\"3369\""), "two pages of puzzles and one of answers");
    let written = texts(&booklet, "").join(" ");
    assert!(written.starts_with("Puzzles 1 1 2 1 3 1 4 1 5 1 6 1 Puzzles 7 1 8 1 Answers 1 1 2 2 2 1 3"), "{written}");
    let faulty = folder.puzzlec("draw s.puz --each bad.txt --format svg").exits(2).stdout;
    assert_eq!(texts(&faulty, "monospace"), ["error", "no solution"]);
}

#[test]
fn several_generated_puzzles_make_a_booklet() {
    let svg = spec("var g[grid(1, 2)] in 1..2 distinct\ngiven g = {}", "generate --number 2 --format svg").succeeds();
    assert_eq!((texts(&svg, "#2860b4").len(), svg.matches(">Answers<").count()), (2, 1));
}

#[test]
fn a_wall_is_drawn_in_each_cell_of_a_list() {
    assert_eq!(text("draw plan as blank\ndraw [(1, 1), (2, 1)] as \"wall right\"").matches('│').count(), 3);
}

/// A list of walls has a mark for each cell, and one for the whole.
#[test]
fn the_last_mark_of_a_picture_counts_towards_the_limit() {
    let source = format!("{FIELD}draw [(1, 1) for _ in 1..1000000] as \"wall\"");
    spec(&source, "draw").fails(2, "at most 1000000 marks");
}
