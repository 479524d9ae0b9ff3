//! The `clue` statement.

use crate::runner::{Folder, Outcome, spec};

/// Runs a command on a spec whose `clue` statements read `text` from a file.
fn given(statements: &str, text: &str, command: &str) -> Outcome {
    let source = format!("param clues = \"\"\n{statements}");
    Folder::with(&[("s.puz", &source), ("c.txt", text)]).puzzlec(&format!("{command} s.puz --given c.txt"))
}

/// The value of an expression, without the line's end.
fn value(statements: &str, text: &str, expression: &str) -> String {
    given(&format!("{statements}\nshow text({expression})"), text, "run").succeeds().trim_end().into()
}

#[test]
fn each_place_gives_its_own_kind_of_value() {
    let sides = "clue inner in 1..9\nclue t on top, l on left, b on bottom, r on right in 0..9";
    let framed = ". 1 2 .\n3 9 . 4\n5 . . .\n. 0 7 .";
    assert_eq!(
        value(sides, framed, "[t, l, b, r, list(inner)]"),
        "[[1, 2], [3, 5], [0, 7], [4, blank], [9, blank, blank, blank]]"
    );
    let lattice = "clue inner in 1..9\nclue sign on edges in \"<v\"";
    assert_eq!(
        value(lattice, "1 < .\n- + v\n. | 2", "items(filled(sign))"),
        r#"[(((1, 1), (1, 2)), "<"), (((1, 2), (2, 2)), "v")]"#
    );
    assert_eq!(
        value("clue dot on points in \"o\"", "o | .\n- o -\n. o .", "places(dot, \"o\")"),
        "[(1, 1), (2, 2), (3, 2)]"
    );
    let corners = "clue inner in 1..9\nclue post on corners in 0..4";
    assert_eq!(value(corners, "1 .\n. .\n\n0 . .\n. 4 .\n. . .", "places(post, 4)"), "[(2, 2)]");
    assert_eq!(value("clue stock[\"ab\"] in 0..9", "B a\n1 2", "items(stock)"), r#"[("a", 2), ("b", 1)]"#);
}

#[test]
fn values_may_be_members_or_have_parts() {
    let members = "enum Pearl = white, black\nclue p in Pearl written {white: \"W○\", black: [\"B\", \"bk\"]}";
    assert_eq!(value(members, "w ○\nBK black", "list(p)"), "[white, white, black, black]");
    let parts = "clue p in (-9..infinity or \"?\", \"+x\" or blank) or lists(\"ab\") written {\"x\": \"×\"}";
    assert_eq!(
        value(parts, "12× ?+\n–3 abba", "list(p)"),
        r#"[(12, "x"), ("?", "+"), (-3, blank), ["a", "b", "b", "a"]]"#
    );
    assert_eq!(value("clue p in \"aA\" or \"b\"", "a A\nB .", "list(p)"), r#"["a", "A", "b", blank]"#);
}

#[test]
fn a_hole_is_left_out_of_every_picture() {
    let holed = "clue r as rooms holes \"#\"\nclue n in 1..9";
    assert_eq!(value(holed, "A #\nA B\n\n1 .\n. #", "[keys(r), keys(n)]"), "[[(1, 1), (2, 1)], [(1, 1), (2, 1)]]");
    given(holed, "A #\nA B\n\n1 2\n. .", "run").fails(2, "in a hole").fails(2, "c.txt:4:3");
}

#[test]
fn a_text_that_does_not_fit_is_an_error_at_its_place() {
    let cages = "clue c as cages\nclue t on c in 1..9";
    for (statements, text, message, place) in [
        ("clue n in 1..4", "1 .\n. 5", "`5` is not a clue", "2:3"),
        ("clue n in 1..4", "1 .\n0 .", "both `0` and `.`", "2:1"),
        ("clue n in 1..4", "1 . .\n. .\n. . 2", "this row has 2 cells", "2:1"),
        ("clue n in 1..4", "1...............", "or a whole square board", "1:1"),
        ("clue n in 1..4", "1 .\n. .\n\n2 .\n. .", "a second set", "4:1"),
        ("clue n in 1..4", "1,2,3,4\n,,,\n1,,,\n,,,1", "or the headings", "1:1"),
        ("clue n in 1..4\nclue r on right in 0..4", "1 . 2\n. . T", "`T` is not a clue", "2:5"),
        ("clue n in 1..4\nclue r on right, b on bottom in 0..4", "1 2\n1 3", "where no clue can", "2:3"),
        ("clue s on edges in \"<\"", ". < .\n- + -", "fits no board", "1:1"),
        ("clue r as rooms", "A A\nB .", "in no room", "2:3"),
        (cages, "A A\nB B", "the one for `t` is missing", "2:1"),
        (cages, "A A\nB B\n\n1 . .\n. . .", "the one before is 2 by 2", "4:1"),
        (cages, "A A\n. .\n\n. .\n1 .", "in no cage", "5:1"),
        (cages, "A A\nB B\n\n1 2\n. .", "a second clue", "4:3"),
        (cages, "A B\nB A\n\n3 1\n2 .", "several pieces", "2:3"),
        (cages, "A A\n0 0\n\n3 .\n. .", "or mean no cage", "2:1"),
        (
            "clue n in 1..4\nclue rule \"none repeats\": count(n, k) == 1 for _c, k in items(filled(n))",
            "1 2\n2 .",
            "the rule that none repeats",
            "1:3",
        ),
        ("clue n in 1..9\nvar g[n] in 1..2\ngiven g = n", "1 .\n. 7", "7 is not in the domain", "2:3"),
    ] {
        given(statements, text, "run").fails(2, message).fails(2, &format!("c.txt:{place}"));
    }
}

#[test]
fn a_param_that_is_no_text_is_checked_item_by_item() {
    let source = "param lines = []\nparam sums = {}\nclue tubes in lists(lists(grid(4))) from lines\nclue beside[1..4] in 0..5 from sums\nshow len(tubes) + len(beside)";
    assert_eq!(spec(source, "run --set 'lines=[[(1, 1), (1, 2)]]' --set 'sums={2: 5}'").succeeds(), "2\n");
    spec(source, "run --set 'lines=[[(1, 1), (1, 5)]]'").fails(2, "(1, 5) is not a clue").fails(2, ":1:11");
    spec(source, "run --set 'sums={5: 1}'").fails(2, "5 is no place for a clue");
    spec(source, "run --set 'sums={1: 6}'").fails(2, "0 to 5");
}

#[test]
fn a_mistake_in_the_statement_is_named() {
    for (source, message) in [
        ("clue n in 1..4", "no `param clues`"),
        ("let clues = \"1\"\nclue n in 1..4", "not a param"),
        ("param clues = \"1\"\nclue n", "needs the values"),
        ("param clues = \"1\"\nclue n as rooms in 1..4", "takes no `in`"),
        ("param clues = \"1\"\nclue n on edge in 1..4", "did you mean `edges`"),
        ("param clues = \"1\"\nclue a in 1..4\nlet k = 1\nclue b in 1..k", "must follow each other"),
        ("param clues = \"1\"\nclue a in 1..4\nclue b in 1..len(a)", "cannot depend on those clues"),
        ("param clues = \"1\"\nclue a in 1..4 written {5: \"x\"}", "not one of this clue's values"),
        ("param clues = \"1\"\nclue a in \"ab\" written {\"a\": \"b\"}", "are written `b`"),
        ("param clues = \"1\"\nclue a in 1..4 written \"x\"", "expected a map"),
        ("param clues = \"1\"\nvar x in 1..2\nclue a in 1..x", "must be constant"),
    ] {
        spec(source, "check").fails(2, message);
    }
}

#[test]
fn declared_clues_can_be_found_to_be_spare() {
    let statements = "clue start in 1..2\nclue sign on edges in \"<\"\nvar g[start] in 1..2 distinct\nrule g[a] < g[b] for a, b in places(sign, \"<\")\ngiven g = start";
    let spare = "unique\n2 of 2 clues could each be dropped:\n  1 at r1c1\n  the < between r1c1 and r1c2\n";
    assert_eq!(given(statements, "1 < .", "unique --redundant").succeeds(), spare);
    assert_eq!(given(statements, ". < .", "unique --redundant").succeeds(), "unique\nno clue could be dropped\n");
    let listed =
        "param low = [1, 2, 2]\nclue bounds in lists(1..3) from low\nvar x in 1..3\nrule x > k for k in bounds";
    assert!(spec(listed, "unique --redundant").succeeds().starts_with("unique\n3 of 3 clues"));
}

#[test]
fn a_title_as_wide_as_the_board_is_still_a_title() {
    let plain = "param clues = \"AB\\nAB\"\nshow size(picture(clues))";
    for text in [
        "Easy\nAABB\nAABB\nCCDD\nCCDD",
        "Star Battle number 12\n\nA A B B\nA A B B\nC C D D\nC C D D\nPuzzle by the editor",
        "first,second,third,fourth\nA,A,B,B\nA,A,B,B\nC,C,D,D\nC,C,D,D",
    ] {
        assert_eq!(value("clue r as rooms", text, "size(r)"), "(4, 4)", "{text}");
        assert_eq!(
            Folder::with(&[("s.puz", plain), ("c", text)]).puzzlec("run s.puz --given c").succeeds(),
            "(4, 4)\n"
        );
    }
    assert_eq!(value("clue r as rooms", "Zaab\ncaab\nccdd\nccdd", "size(r)"), "(4, 4)");
    given("clue r as rooms", "Easy\nccdd\nccdd", "run").fails(2, "a title, or a row");
}

#[test]
fn a_row_that_starts_with_a_hash_and_has_a_slip_is_no_comment() {
    let statements = "clue sheet in 1..99 or \"#\"";
    for row in ["# . . . oops", "# oops . . 1", "# . . . . oops", "# . . . . # and a long remark"] {
        given(statements, &format!(". . . . .\n. . . . .\n{row}\n"), "run").fails(2, "c.txt:3:");
    }
    assert_eq!(value(statements, "# 2 by 3\n# . .\n. . .\n# the end\n", "size(sheet)"), "(2, 3)");
}

#[test]
fn no_row_or_cell_is_lost_or_gained_in_silence() {
    let numbers = "clue n in 1..infinity";
    assert_eq!(value(numbers, "[[2,0,0],[0,0,0],[0,0,2]]", "places(n, 2)"), "[(1, 1), (3, 3)]");
    for (text, message) in [
        ("| 2 |   |   |\n|---|---|---|\n|   |   | 2 |", "nothing between these bars"),
        ("2 . .\n# 1 #\n. . 2", "`#` is not a clue"),
        ("#REF!,,2\n1,,\n,,2", "`#REF!` is not a clue"),
        ("2...\n----\n...2\n....", "a frame, or a row"),
        ("2,,,\n\n,,1,\n,,,2", "stands apart"),
        ("2 . .\n. . .\n. . 2\n\n2024 1 15", "stands apart"),
        ("2,,\n,1,\n,,2\n,,\n2,,\n,1,\n,,2", "this empty row"),
        ("101,2,,\n102,,,\n103,,,2", "the numbers of the rows"),
        ("2.. ... ..2", "a whole square board"),
    ] {
        given(numbers, text, "run").fails(2, message);
    }
}

#[test]
fn a_short_heading_over_the_numbers_of_the_rows_is_not_taken_for_a_room() {
    let (rooms, rows) = ("clue r as rooms", "1,A,A,B\n2,A,C,B\n3,C,C,B");
    for headings in ["id,x,y,z", "ID,A,B,C", "n,c1,c2,c3"] {
        for between in [",", "\t", " "] {
            let text = format!("{headings}\n{rows}").replace(',', between);
            given(rooms, &text, "run").fails(2, "the heading over the numbers").fails(2, "c.txt:1:1");
        }
    }
    assert_eq!(value(rooms, "row1,n,A,A,B\nrow2,1,A,A,B\nrow3,2,A,C,B\nrow4,3,C,C,B", "size(r)"), "(4, 4)");
}

#[test]
fn a_line_of_rows_is_one_puzzle_wherever_it_stands() {
    let folder = Folder::with(&[("c.txt", "1 . .\n. . .\n\n2 . . // . . . // // 3 . . // . . .\n")]);
    let outcome = folder.puzzlec("count nurikabe --each c.txt").exits(2);
    assert_eq!(outcome.stdout.lines().count(), 2, "{}", outcome.stdout);
}

#[test]
fn a_mark_that_is_too_long_names_the_limit() {
    let (lists, numbers) = ("clue p in lists(\"ab\")", "clue p in 0..infinity");
    let (long, digits) = ("a".repeat(65), "1".repeat(65));
    for (statement, text) in [
        (lists, format!("{long} b\na b")),
        (lists, format!("{long} b\nb {long}")),
        (lists, format!("a,b\n{long},b")),
        (numbers, format!("{digits} 1 2\n1 2 3")),
    ] {
        given(statement, &text, "run").fails(2, "this mark is too long: the limit is 64 bytes");
    }
    assert_eq!(value(lists, &format!("{} b\na b", &long[1..]), "len(p[1, 1])"), "64");
    assert_eq!(value(numbers, &format!("{digits}\n{digits}"), "size(p)"), "(2, 65)");
}

#[test]
fn the_name_of_a_room_is_one_word() {
    let folder = Folder::with(&[("rooms.csv", "A,A,B\nC,\"C c\",B\nC,C,B\n")]);
    folder.puzzlec("count norinori --given rooms.csv").fails(2, "one word").fails(2, "rooms.csv:2:4");
}
