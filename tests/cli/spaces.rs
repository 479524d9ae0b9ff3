//! The whole space of a move puzzle: `explore`, given starts and levels, `generate` and `hint`.

use crate::runner::{Folder, Outcome, command, puzzlec, spec};
use serde_json::{Value, json};

const RING: &str = "state n in 0..9 = 0\nmove 1 set n = (n + 1) % 10 cost 2\nmove 5 set n = (n + 5) % 10 cost 3\n";
const ENDLESS: &str = "state a, b, c in 0..10^6 = 0\nmove 1 set a = a + 1\nmove 2 set b = b + 1\nmove 3 set c = c + 1";
const RUSH: &str = "ooooBoooooBoAAooBooooooooooooooooooo";

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn given(arguments: &str, start: &str) -> Outcome {
    Outcome::of(command(arguments).args(["--given", "-"]), start)
}

fn cost(name: &str, start: &str) -> Value {
    parsed(&given(&format!("run {name} --format json"), start).succeeds())["cost"].clone()
}

#[test]
fn explore_counts_the_positions_at_each_cost_and_goes_on_through_goals() {
    let layers = json!([1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1]);
    let whole = json!({"positions": 10, "depth": 11, "layers": layers, "farthest": {"n": 9}});
    assert_eq!(parsed(&spec(RING, "explore --format json").succeeds()), whole);
    let with_goal = parsed(&spec(&format!("{RING}goal n == 1"), "explore --format json").succeeds());
    let figures = ["positions", "solvable", "hardest", "hardest_cost"].map(|field| with_goal[field].clone());
    assert_eq!(figures, [json!(10), json!(10), json!({"n": 2}), json!(11)]);
    let hopeless = parsed(&puzzlec("explore swapped_tiles --format json").succeeds());
    assert_eq!(
        [&hopeless["positions"], &hopeless["solvable"], &hopeless["hardest"]],
        [&json!(360), &json!(0), &Value::Null]
    );
    assert!(puzzlec("explore hanoi --format svg").succeeds().contains("<svg"));
}

#[test]
fn pieces_that_a_planner_would_merge_are_counted_apart() {
    let source = "state at[1..3] in 1..9 = [1, 2, 3]\nrule distinct(at)\nmove (k, c) for k in 1..3 for c in 1..9 set at[k] = c\n\
                  goal min(at) == 7\nexpect best == 3 and positions == 9 * 8 * 7 and depth == 4";
    spec(source, "test").succeeds();
}

#[test]
fn the_threads_change_nothing_that_explore_prints() {
    let explore =
        |threads| puzzlec(&format!("explore hanoi --set discs=7 --set pegs=4 --threads {threads}")).succeeds();
    assert!(explore(1).starts_with("positions: 16384\ndepth: 25\n"));
    assert_eq!(explore(1), explore(3));
}

#[test]
fn a_space_that_is_too_large_keeps_its_finished_layers() {
    let outcome = spec(ENDLESS, "explore --timeout 0.5 --format json").fails(3, "time limit");
    let partial = parsed(&outcome.stdout);
    let layers = partial["layers"].as_array().unwrap();
    assert!(layers.len() > 2 && (1..).zip(layers).all(|(n, size): (u64, _)| *size == n * (n + 1) / 2), "{partial}");
    assert_eq!((&partial["complete"], partial.get("positions")), (&json!(false), None));
    let outcome = spec(ENDLESS, "explore --memory 40M").fails(3, "memory limit");
    assert!(outcome.stdout.starts_with("cost  positions\n   0          1\n   1          3\n"), "{}", outcome.stdout);
}

#[test]
fn what_cannot_be_asked_is_refused_with_the_reason() {
    for command in ["run", "count", "hint", "generate --cost 2"] {
        spec(RING, command).fails(2, "no `goal`");
    }
    spec(RING, "check").succeeds();
    assert_eq!(spec(&format!("{RING}show (positions, depth)"), "run").succeeds(), "(10, 11)\n");
    spec(&format!("{RING}rule n > 0"), "explore").fails(2, "the start breaks this rule");
    spec(&RING.replace("cost 3", "cost 10^9").replace("n + 1", "n + 2"), "explore --format json").fails(2, "`layers`");
    spec("var x in 1..3\nexpect depth == 1", "test").fails(2, "`depth` needs a puzzle with `state`");
    puzzlec("explore queens").fails(2, "needs a move puzzle");
    puzzlec("generate sudoku --cost 3").fails(2, "is for a move puzzle");
    puzzlec("generate hanoi --symmetric").fails(2, "is for clues");
    puzzlec("generate hanoi --cost 64").fails(2, "the hardest costs 63");
    puzzlec("generate swapped_tiles").fails(2, "the start has no plan");
}

#[test]
fn a_spec_keeps_its_own_depth_and_positions() {
    spec(&format!("let depth = 1\ndef positions(k) = k\n{RING}expect positions(depth) == 1"), "test").succeeds();
}

#[test]
fn a_start_is_clue_text_a_value_or_states_by_name() {
    assert_eq!(cost("eight_puzzle", "Nearly there\n1 2 3\n4 5 6\n. 7 8\n"), 2);
    assert_eq!(cost("eight_puzzle", "tile = [1, 2, 3, 4, 5, 6, 7, 0, 8]"), 1);
    assert_eq!(cost("lights_out --set n=2", "# #\n# o"), 1);
    assert_eq!(cost("bridge_and_torch", "# Di is left\nover = # # # o; torch = true"), 11);
    assert_eq!(cost("warehouse", "keeper = (3, 2)"), 25);
    for (name, start, message, place) in [
        ("eight_puzzle", "1 2 3\n4 5 6\n7 9 0", "`9` is not in the domain", ":3:3"),
        ("eight_puzzle", "", "no start for `tile`", ":1:1"),
        ("warehouse", "keeper = (1, 1)", "not in the domain of `keeper`", ":1:10"),
        ("bridge_and_torch", "torch = true\novre = # # # o", "did you mean `over`", ":2:1"),
        ("bridge_and_torch", "# # # o\ntorch = true", "not the start of any state", ":1:1"),
        ("bridge_and_torch", "torch = true\ntorch = false", "second start", ":2:1"),
    ] {
        given(&format!("run {name}"), start).fails(2, message).fails(2, place);
    }
}

#[test]
fn sokoban_levels_may_have_any_shape_and_pieces_that_start_on_marks() {
    for (level, steps) in [
        ("#####\n#@$.#\n#####", 1),
        ("; 1\r\n\r\n  ####\r\n###  #\r\n#+$  #\r\n#   *#\r\n######\r\nTitle: Corner\r\nComment: Go round", 5),
        ("# A title\n--####\n###--#\n#+$__#\n#---*#\n######", 5),
        ("6#|#@-$.#|6#", 2),
        ("#####\n#pb.#\n#####", 1),
    ] {
        assert_eq!(cost("warehouse", level), steps, "{level}");
    }
    for (level, message, place) in [
        ("#####\n#@$.#\n#Q###\n#####", "`Q` is no mark", ":3:2"),
        ("Title\n#####\n#@$.#", "not walled in", ":2:1"),
        ("######\n#@@$.#\n######", "one keeper", ":1:1"),
        ("######\n#@$..#\n######", "a box for each", ":1:1"),
        ("#####\n#@$.#\n#####\n\n#####\n#.$@#\n#####", "second set", ":5:1"),
        (RUSH, "no Sokoban level", ":1:1"),
    ] {
        given("run warehouse", level).fails(2, message).fails(2, place);
    }
}

#[test]
fn rush_hour_boards_are_lines_or_squares() {
    for board in
        [RUSH, &format!("02 {} 14", RUSH.replace('o', ".")), "Card 1\n....B.\n....B.\nAA..B.\n......\n......\n......"]
    {
        assert_eq!(cost("rush_hour", board), 2, "{board}");
    }
    assert_eq!(puzzlec(&format!("hint rush_hour --given {RUSH}")).succeeds(), "B+3\n");
    given("run rush_hour", &RUSH[1..]).fails(2, "this has 35");
    given("run rush_hour", &RUSH.replacen('o', "B", 1)).fails(2, "`B` are not one straight car");
    given("run rush_hour", &RUSH.replace('A', "C")).fails(2, "no red car");
}

#[test]
fn a_level_is_written_as_a_spec_of_ones_own_writes_it() {
    let source = "param lot = \"ooooooooooooAAoooooooooooooooooooooo\"\nstate n in 0..36 = index(lot, \"B\")\n\
                  move 1 set n = n - 1\ngoal n == count(lot, \"o\") - 30";
    let folder = Folder::with(&[("mine.puz", source), ("lot.txt", "....B.\n....B.\nAA..B.\n......\n......\n......")]);
    assert_eq!(folder.puzzlec("run mine.puz --given lot.txt --format line").succeeds(), "1 1 1 1\n");
}

#[test]
fn generated_starts_read_back_with_the_cost_that_was_asked_for() {
    let names = ["hanoi", "lights_out", "bridge_and_torch", "guarini_knights", "water_jugs", "warehouse", "rush_hour"];
    for (name, format) in names.into_iter().flat_map(|name| [(name, "text"), (name, "line")]) {
        let cost = if name == "bridge_and_torch" { 10 } else { 3 };
        let starts = puzzlec(&format!("generate {name} --cost {cost} --number 2 --format {format}")).succeeds();
        let plans = Outcome::of(&mut command(&format!("run {name} --each - --format json")), &starts).succeeds();
        assert_eq!(
            plans.lines().map(|plan| parsed(plan)["cost"].clone()).collect::<Vec<_>>(),
            [cost, cost],
            "{starts}"
        );
    }
}

#[test]
fn a_start_that_is_generated_from_a_level_is_a_whole_level() {
    assert_eq!(given("generate warehouse --cost 1", "######\n#@$ .#\n######").succeeds(), "######\n# @$.#\n######\n");
}

#[test]
fn a_stopped_search_for_a_start_proves_nothing_about_plans() {
    let outcome = spec(&format!("{ENDLESS}\ngoal a + b + c == 10^6"), "generate --cost 5 --timeout 0.5");
    assert!(!outcome.fails(3, "time limit").stderr.contains("proved"));
}

#[test]
fn a_generated_start_keeps_the_shape_of_its_board() {
    let source = "let board = only(grid(2, 3), [(1, 2), (2, 1), (2, 3)])\nstate lit[board] in bool = false\n\
                  move 1 set lit = [not on for on in lit]\ngoal all(lit)";
    assert_eq!(spec(source, "generate --cost 0").succeeds(), "  #\n#   #\n");
}

#[test]
fn hints_follow_a_cheapest_plan() {
    let source = format!("{RING}goal n == 6");
    assert_eq!(spec(&source, "hint").fails(0, "costs 5").stdout, "1\n");
    assert_eq!(spec(&source, "hint --steps").succeeds(), "1. 1\n2. 5\nsolved\n");
    assert_eq!(parsed(&spec(&source, "hint --format json").succeeds()), json!({"move": 1, "cost": 5, "text": "1"}));
    assert_eq!(puzzlec("hint swapped_tiles").exits(1).stdout, "no solution\n");
}

#[test]
fn the_start_of_a_map_of_lists_is_not_taken_for_clue_text() {
    let piles = "state pile[1..2] in lists(0..2, 0..3) = [[1], []]\nmove 1 set pile[1] = []\ngoal pile == [[], [0]]";
    let folder = Folder::with(&[("piles.puz", piles), ("start.txt", "[[0], [0]]")]);
    assert_eq!(parsed(&folder.puzzlec("run piles.puz --given start.txt --format json").succeeds())["cost"], 1);
}
