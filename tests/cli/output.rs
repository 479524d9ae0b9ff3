//! Solutions as text, lines and JSON.

use crate::runner::{puzzlec, spec};

const JUG: &str =
    "state n in 0..9 = 1\nmove \"double\" set n = 2 * n\nmove \"add one\" set n = n + 1 cost 2\ngoal n == 5";

fn first(source: &str, format: &str) -> String {
    spec(source, &format!("run --sort --limit 1 --format {format}")).succeeds()
}

fn drawn(expression: &str) -> Vec<String> {
    puzzlec(&format!("eval '{expression}'")).succeeds().lines().map(String::from).collect()
}

#[test]
fn an_alphametic_prints_as_its_words() {
    assert_eq!(puzzlec("run send_more_money").succeeds(), "SEND = 9567, MORE = 1085, MONEY = 10652\n");
}

#[test]
fn hidden_unknowns_are_left_out_of_every_format() {
    let source = "var a in 1..2\nhidden var h in 1..3\nvar b in [\"x\"]\nrule h > a";
    assert_eq!(first(source, "text"), "a = 1, b = x\n");
    assert_eq!(first(source, "line"), "1 x\n");
    assert_eq!(first(source, "json"), "{\"a\": 1, \"b\": \"x\"}\n");
}

#[test]
fn an_answer_prints_in_place_of_the_unknowns() {
    let source = "var a, b in 1..2\nanswer (a + b, \"x\")";
    assert_eq!(first(source, "text"), "(2, \"x\")\n");
    assert_eq!(first(source, "json"), "{\"answer\": [2, \"x\"]}\n");
}

#[test]
fn solutions_of_several_lines_are_set_apart() {
    assert_eq!(spec("var g[grid(2, 1)] in 9..10 distinct", "run --sort").succeeds(), " 9\n10\n\n10\n 9\n");
}

#[test]
fn a_show_that_names_a_figure_prints_once_at_the_end() {
    let source = "var x in 1..2\nshow f\"{solutions} in all\"";
    assert_eq!(spec(source, "run --sort").succeeds(), "x = 1\nx = 2\n2 in all\n");
    assert_eq!(spec(source, "run --sort --format line").succeeds(), "1\n2\n");
}

#[test]
fn maps_with_the_same_keys_are_one_table() {
    let source = "enum Who = ann, robert\nvar age[Who] in 9..10 distinct\nvar pet[Who] in [\"cat\"]";
    assert_eq!(first(source, "text"), "        age  pet\nann       9  cat\nrobert   10  cat\n");
}

#[test]
fn a_logic_grid_has_a_row_for_each_house() {
    let source = "enum Hue = red, blue\nenum Pet = cat, dog\nvar house[Hue ++ Pet] in 1..2\n\
                  rule distinct(house[Hue]) and distinct(house[Pet]) and house[red] == house[dog]";
    assert_eq!(first(source, "text"), "house  Hue   Pet\n    1  red   dog\n    2  blue  cat\n");
}

#[test]
fn boards_are_drawn_in_their_shapes() {
    assert_eq!(drawn("map(triangle(3), c => c[2] != 2)"), ["  #", " # .", "# . #"]);
    assert_eq!(drawn("map(hex(2), c => c[1])"), [" 1 1", "2 2 2", " 3 3"]);
    assert_eq!(drawn("map(ring(3), c => c)"), ["╭─ 1 ─ 2 ─ 3 ─╮", "╰─────────────╯"]);
    assert_eq!(drawn("filled(picture(\"1.2\\n.34\"))"), ["1   2", "  3 4"]);
    assert_eq!(drawn("picture(\"数 a\\nb c\")"), ["数 a", "b  c"]);
}

#[test]
fn walls_are_drawn_round_the_cells() {
    let rooms = "picture(\"aa\\nab\")";
    let lines = ["┌───────┐", "│ a   a │", "│   ┌───┤", "│ a │ b │", "└───┴───┘"];
    assert_eq!(drawn(&format!("overlay({rooms}, walls({rooms}))")), lines);
}

#[test]
fn other_edges_run_between_the_cells() {
    let bridges = "map(edges(graph([((1, 1), (1, 3)), ((1, 3), (2, 3))])), e => 3 - e[2][1])";
    assert_eq!(drawn(&format!("overlay(picture(\"2.3\\n..1\"), {bridges})")), ["2═══════3", "        │", ".   .   1"]);
    assert_eq!(drawn("map(edges(grid(2, 2, steps = king)), e => true)"), ["┌───┐", "│ ╳ │", "└───┘"]);
}

#[test]
fn edges_that_cannot_be_lines_are_listed() {
    assert_eq!(drawn("map(edges(grid(2, 3, steps = knight)), e => e[1] == (1, 1))"), ["(1, 1) ─ (2, 3)"]);
}

#[test]
fn the_top_layer_that_is_not_empty_shows() {
    assert_eq!(drawn("overlay(picture(\"1..\"), map(grid(1, 3), c => c[2] < 3))"), ["1 # ."]);
}

#[test]
fn a_line_has_no_spaces_only_for_one_map_of_single_characters() {
    assert_eq!(first("var g[1..3] in 1..9 distinct", "line"), "123\n");
    assert_eq!(first("var g[1..2] in bool distinct", "line"), "o#\n");
    assert_eq!(first("var g[1..2] in \"éa\" distinct", "line"), "aé\n");
    assert_eq!(first("var g[1..3] in 1..10 distinct", "line"), "1 2 3\n");
    assert_eq!(first("var g[1..3] in [-1, 10, 100] distinct", "line"), "-1 10 100\n");
    assert_eq!(first("var g[1..2] in bool distinct\nvar x in [\"a\\nb\"]", "line"), "o # a\\nb\n");
}

#[test]
fn json_has_a_form_for_every_value() {
    let json = |expression: &str| puzzlec(&format!("eval '{expression}' --format json")).succeeds().trim().to_owned();
    assert_eq!(
        json("[2^70, 2/3, 1e-9, blank, true, (1, \"\\\"\")]"),
        r#"[1180591620717411303424, "2/3", 1e-9, null, true, [1, "\""]]"#
    );
    assert_eq!(json("{1: 5, 2: 6}"), "[5, 6]");
    assert_eq!(json("{2: 5, 1: 6}"), "[[2, 5], [1, 6]]");
    assert_eq!(json("{\"a\": 1}"), r#"{"a": 1}"#);
    assert_eq!(json("picture(\"12\\n34\")"), "[[1, 2], [3, 4]]");
    assert_eq!(json("filled(picture(\"1.\"))"), "[[[1, 1], 1]]");
    assert_eq!(first("enum E = p, q\nvar m[E] in E distinct", "json"), "{\"m\": {\"p\": \"p\", \"q\": \"q\"}}\n");
}

#[test]
fn a_plan_is_a_move_a_line_with_what_is_shown_between() {
    assert_eq!(spec(JUG, "run").fails(0, "least cost, 4").stdout, "double\ndouble\nadd one\n");
    assert_eq!(spec(&format!("{JUG}\nshow n"), "run").succeeds(), "1\ndouble\n2\ndouble\n4\nadd one\n5\n");
    assert_eq!(
        spec(JUG, "run --format json").succeeds(),
        "{\"cost\": 4, \"moves\": [\"double\", \"double\", \"add one\"]}\n"
    );
}

#[test]
fn a_value_nested_as_deep_as_the_limit_is_printed() {
    let source = "def nest(n) = if n == 0 then 0 else [nest(n - 1)]\nanswer nest(1_000)";
    for format in ["text", "line", "json"] {
        assert_eq!(spec(source, &format!("run --format {format}")).succeeds().matches('[').count(), 1_000);
    }
}
