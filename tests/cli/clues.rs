//! `--given` and `--each`.

use crate::runner::{Folder, Outcome, files_in, puzzlec, root};
use std::fs;

const ROW: &str = "var g[1..3] in 1..3 distinct\ngiven g = \"1 2 3\"";
const SUMS: &str = "param clues = [1, 2]\nvar x in 1..9\nrule x == sum(clues)";

fn with(source: &str, clues: &str, arguments: &str) -> Outcome {
    Folder::with(&[("s.puz", source), ("c.txt", clues)]).puzzlec(&format!("{arguments} s.puz"))
}

/// Files named `one_*` hold the first Sudoku of `solutions`, `two_*` both, and `bad_*` a mistake.
#[test]
fn sudokus_are_read_as_people_save_them() {
    let solutions = fs::read_to_string(root().join("tests/cases/clues/solutions")).unwrap();
    for file in files_in("tests/cases/clues") {
        let name = file.file_name().unwrap().to_str().unwrap();
        let run = |option| puzzlec(&format!("run sudoku --format line {option} '{}'", file.display()));
        match name.split('_').next() {
            Some("one") => {
                assert_eq!([run("--given").succeeds(), run("--each").succeeds()], [&solutions[..82]; 2], "{name}");
            }
            Some("two") => assert_eq!(run("--each").succeeds(), solutions, "{name}"),
            Some("bad") => _ = run("--given").fails(2, name),
            _ => {}
        }
    }
}

#[test]
fn given_replaces_the_specs_own_clues() {
    assert_eq!(with(ROW, "3 . 1", "run --format line --given c.txt").succeeds(), "321\n");
    assert_eq!(with(ROW, "", "count --given c.txt").succeeds(), "6\n");
    assert_eq!(with(SUMS, "[3, 4]\n", "run --given c.txt").succeeds(), "x = 7\n");
    with(ROW, "# only a comment\n", "count --given c.txt").fails(2, "c.txt");
}

#[test]
fn clues_go_to_the_map_that_is_named_or_is_the_only_candidate() {
    let two = "var a[1..2], b[1..2] in 1..2";
    with(two, "2 1", "count --given c.txt").fails(2, "`a`, `b`");
    with(two, "2 1", "count --given c=c.txt").fails(2, "called `c`");
    assert_eq!(with(two, "2 1", "run --format line --given a=c.txt --given b=c.txt").succeeds(), "2 1 2 1\n");
    assert_eq!(with(&format!("{two}\ngiven b = \"1 .\""), "2 1", "count --given c.txt").succeeds(), "4\n");
}

#[test]
fn two_files_of_clues_for_one_map_are_refused() {
    for second in ["--given c.txt", "--given g=c.txt", "--each c.txt"] {
        with(ROW, "1..", &format!("count --given c.txt {second}")).fails(2, "two files of clues for `g`");
    }
}

#[test]
fn clues_come_from_standard_input_and_from_utf_16() {
    let folder = Folder::with(&[("s.puz", ROW)]);
    assert_eq!(Outcome::of(&mut folder.command("run s.puz --format line --given -"), "2.1\n").succeeds(), "231\n");
    folder.write("wide.txt", "\u{feff}2.1\r\n.12\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.puzzlec("run s.puz --format line --each wide.txt").succeeds(), "231\n312\n");
}

#[test]
fn a_letter_and_its_accents_are_one_cell() {
    let source = "var g[grid(2)] in \"éậ한a\"";
    for cell in ["é", "e\u{301}", "a\u{302}\u{323}", "\u{1112}\u{1161}\u{11ab}"] {
        let wanted = with(&format!("{source}\ngiven g = \"XXaX\"").replace('X', cell), "", "run --format line");
        let wanted = wanted.succeeds();
        for form in ["XX\naX", "XXaX", "X X\na X", "X,X\na,X", "Title\nXX\naX", "XXaX 2.5"] {
            for option in ["--given", "--each"] {
                let outcome = with(source, &form.replace('X', cell), &format!("run --format line {option} c.txt"));
                assert_eq!(outcome.succeeds(), wanted, "{form} {cell} {option}");
            }
        }
    }
}

#[test]
fn a_field_with_quotes_in_it_ends_at_its_delimiter() {
    for (field, shown) in [(r#""a""b""#, r#"`a""b`"#), (r#""a"",b""#, r#"`a"",b`"#), (r#""2""3""#, r#"`2""3`"#)] {
        with("var g[1..4] in 1..4", &format!("1,{field},,4"), "run --given c.txt")
            .fails(2, &format!("the clue {shown} is not in the domain of cell 2"));
    }
}

#[test]
fn half_a_character_of_utf_16_is_an_error_in_a_spec() {
    let count = |unit: u16, bytes: fn(u16) -> [u8; 2]| {
        let (folder, units) = (Folder::with(&[]), "\u{feff}var x in 1..3\n# ".encode_utf16().chain([unit, 10]));
        folder.write("s.puz", units.flat_map(bytes).collect::<Vec<_>>());
        folder.puzzlec("count s.puz")
    };
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        count(0xd800, bytes).fails(2, "not valid UTF-16");
        assert_eq!(count(0xfffd, bytes).succeeds(), "3\n");
    }
}

#[test]
fn the_line_format_reads_back_as_clues() {
    for source in ["var g[grid(2, 2)] in bool", "var g[1..2] in -1..11", "enum E = up, down\nvar g[1..3] in E"] {
        let lines = with(source, "", "run --format line").succeeds();
        assert_eq!(with(source, &lines, "run --format line --each c.txt").succeeds(), lines);
    }
}

#[test]
fn each_answers_in_order_and_a_bad_entry_keeps_its_place() {
    let clues = "1..\n11.\n19.\n\n32.\n";
    assert_eq!(with(ROW, clues, "count --each c.txt").fails(2, "c.txt:3:").stdout, "2\n0\nerror\n1\n");
    assert_eq!(
        with(ROW, clues, "run --sort --format line --each c.txt").exits(2).stdout,
        "123\nno solution\nerror\n321\n"
    );
    with(ROW, "11.\n", "run --each c.txt").exits(1);
    with(ROW, "11.\n", "count --each c.txt").exits(0);
}

#[test]
fn a_line_that_is_not_text_is_one_bad_entry() {
    let folder = Folder::with(&[("s.puz", ROW)]);
    folder.write("c.txt", b"12.\n1\xe9.\n...\n");
    assert_eq!(folder.puzzlec("count s.puz --each c.txt").fails(2, "c.txt:2:").stdout, "1\nerror\n6\n");
}

#[test]
fn each_parts_the_values_of_a_param_at_dashes() {
    let clues = "[1,\n 1]\n---\n[5, 5]\n---\n[1, oops]\n---\n[9]\n---\n";
    assert_eq!(with(SUMS, clues, "run --each c.txt").fails(2, "c.txt:6:").stdout, "x = 2\nno solution\nerror\nx = 9\n");
}

#[test]
fn each_gives_the_same_answers_on_any_number_of_threads() {
    let clues = "1..\n11.\n...\n".repeat(700);
    for threads in [1, 3] {
        assert_eq!(
            with(ROW, &clues, &format!("count --each c.txt --threads {threads}")).succeeds(),
            "2\n0\n6\n".repeat(700)
        );
    }
}

#[test]
fn a_file_with_text_but_no_entry_is_a_mistake() {
    assert_eq!(with(ROW, "", "count --each c.txt").succeeds(), "");
    with(ROW, "# nothing here\n", "count --each c.txt").fails(2, "c.txt");
    with(SUMS, "---\n", "count --each c.txt").fails(2, "c.txt");
}
