//! Clues in the formats of other programs. The game IDs are output of Simon Tatham's puzzles.

use crate::runner::{Folder, Outcome};

/// Prints the clues as they were decoded.
const ECHO: &str = "param clues = \"\"\nshow clues";
const NON: &str =
    "title \"Steps\"\nwidth 3\nheight 4\n\nrows\n1\n\n1,1\n3\n\ncolumns\n1,2\n1\n2\n\ngoal \"100000101111\"\n";
const STEPS: &str = "[[[1], [], [1, 1], [3]], [[1, 2], [1], [2]]]";

/// Each text, with its clues.
const SAMPLES: &[(&str, &str)] = &[
    ("2x3:b3_1a5d4c2b6_6b5c2d5a1_6b", ". . 3 1 . 5\n. . . . 4 .\n. . 2 . . 6\n6 . . 5 . .\n. 2 . . . .\n5 . 1 6 . ."),
    ("5x4t0:02a332e22b3b3a", "0 2 . 3 3\n2 . . . .\n. 2 2 . .\n3 . . 3 ."),
    ("6x6:BhBhBaBaWWfBdB", "B . . . . .\n. . . B . .\n. . . . . .\nB . B . W W\n. . . . . .\nB . . . . B"),
    ("3x4:2.1/1/2/1/2/1/1.1", "[[[1], [2], [1], [1, 1]], [[2, 1], [1], [2]]]"),
    ("https://example.org/puzzles/js/loopy.html#2x1t0%3A3a", "3 ."),
    ("https://puzz.link/p?sudoku/4/4/1h4n2h3", "1 . . 4\n. . . .\n. . . .\n2 . . 3"),
    ("https://puzz.link/p?slither/4/2/18g.2c", "1 3 . .\n. 2 2 ."),
    ("http://pzv.jp/p.html?mashu_edit/4/2/b2c", "W . B .\n. B W W"),
    ("https://puzz.link/p?nurikabe/3/2/a-1fh+1002", "10 31 .\n. 256 2"),
    ("https://puzz.link/p?nonogram/3/4/211g2g1i113g", STEPS),
    ("# Monday\n\n2x1t0:3a", "3 ."),
    ("https://puzz.link/p?mashu/3/1/b\n# easy", "W . B"),
    (NON, STEPS),
    ("height 1\nwidth 2\ncolumns\n0\n\n1\nrows\n1\n", "[[[1]], [[], [1]]]"),
    ("width 3\nheight 1\nrows\n1\ncolumns\n1\n\n\n", "[[[1]], [[1], [], []]]"),
    ("width 2\nheight 1\nrows\n1\ncolumns\n1\n0\n\n2015 was the year", "[[[1]], [[1], []]]"),
    ("width 2\nheight 1\nrows\n1\ncolumns\n1\n0\n\n2015", "[[[1]], [[1], []]]"),
    ("columns 2\nrows 1\nrows are first\nrows\n1\ncolumns\n0\n\n# the last\n1", "[[[1]], [[], [1]]]"),
    ("http://localhost:8000/p.html?mashu/3/1/b", "W . B"),
    ("HTTPS://Puzz.Link/p?mashu/3/1/b#top", "W . B"),
    ("<https://puzz.link/p?mashu/3/1/b&fbclid=a/b>", "W . B"),
    ("https://puzz.link/p?from=a/b&mashu%2F3%2f1%2Fb=&utm_source=c", "W . B"),
    ("\"https://puzz.link/p?mashu/3/1/b?s=1\"", "W . B"),
    ("https://puzz.link/p?nurikabe/2/2/.h2", "? .\n. 2"),
    ("https://puzz.link/p?sudoku/2/2/.h2", ". .\n. 2"),
    ("3x2:0b3a2", "0 . .\n3 . 2"),
    ("2de:3b1", "3 .\n. 1"),
    ("2t0:3b1", "3 .\n. 1"),
    ("2:WbB", "W .\n. B"),
    ("2:1n4", "1 . . .\n. . . .\n. . . .\n. . . 4"),
    ("<https://example.org/js/Loopy.html?a=b#2x1t0%3a3a>", "3 ."),
    ("2:note", "2:note"),
];

fn given(spec: &str, clues: &str, command: &str) -> Outcome {
    Folder::with(&[("echo.puz", ECHO), ("clues", clues)]).puzzlec(&format!("{command} clues {spec}"))
}

#[test]
fn each_format_gives_the_clues_as_one_would_type_them() {
    for (text, clues) in SAMPLES {
        assert_eq!(
            given("echo.puz", &format!("{text}\n").replace('\n', "\r\n"), "run --given").succeeds().trim(),
            *clues
        );
    }
}

#[test]
fn real_games_have_one_solution_under_the_bundled_specs() {
    let games = [
        ("sudoku", "3x3:a3d1_9a8_9b3_5_2e8a2_3d6_5a8c4c7c6c6a4_9d4_9a7e5_4_8b1_9a7_9d4a"),
        ("slitherlink", "7x5t0:b3b2b3a1a2a1a2b32a3b0a13b3b3"),
        ("masyu", "8x6:dBdWWWbWbWWdBfBaWaWiWc"),
        ("nonogram", "10x5:3/3/1/2/2/4/4/1.1/2/2/2/5/2.2/8/2.4"),
    ];
    for (spec, id) in games {
        let outcome = Folder::with(&[]).puzzlec(&format!("count {spec} --given {id}")).exits(0);
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("1\n", ""));
        assert_eq!(
            given(spec, &format!("# two\n{id}\n\n{id}z\n{id}\n"), "count --each").fails(2, "clues:4:").stdout,
            "1\nerror\n1\n"
        );
    }
}

#[test]
fn what_cannot_be_read_faithfully_is_refused_with_the_reason() {
    let cases = [
        ("5x4t0:02a332e22b3b", "18 cells"),
        ("4x4t1:0_2a02b2j2a22a2a0e0b1a1", "Loopy on squares"),
        ("2x2k:p,aaa__baa__a__a__,3a8a4_6c9_6c4a", "plain Solo"),
        ("7x7t0#12345", "random seed"),
        ("https://example.org/puzzles/js/loopy.html#7x7t0%2312345", "random seed"),
        ("https://puzz.link/p?yajilin/2/2/d", "`yajilin`"),
        ("https://puzz.link/p?nonogram/1/1/.1", "question mark"),
        ("https://puzz.link/p?sudoku/8/2/g1k23k3g", "8 cells wide and 2 high"),
        ("5x4:02a332e22b3b", "as a Slitherlink it has 18, and not 20"),
        ("https://example.org/puzzles/js/mosaic.html#2x2:3b1", "`mosaic`"),
        ("width 2\nheight 1\nrows\n2\ncolumns\n1\n", "width is 2"),
        (&NON.replace("1,1", "1;1"), "`1;1`"),
        ("https://puzz.link/p?slither/v:/2/2/j", "no variant"),
        ("https://puzz.link/p?sudoku/4/4/1h4", "4 cells"),
        ("3x1:WaB\n3x1:BaW", "2 puzzles"),
        ("https://puzz.link/p?mashu/3/1/b\nhttps://puzz.link/p?mashu/3/1/c", "2 puzzles"),
        (&NON.replace("height 4", "height 6"), "height is 6"),
        (&NON.replace("1,1", "1a,1b"), "colours"),
    ];
    for (text, reason) in cases {
        given("echo.puz", text, "run --given").fails(2, reason).fails(2, "clues:1:");
    }
}

#[test]
fn clues_for_another_genre_are_refused_unless_the_title_may_be_another_name_for_it() {
    given("slitherlink", "https://puzz.link/p?nurikabe/2/2/2i", "count --given").fails(2, "for a Nurikabe");
    let folder = Folder::with(&[("mine.puz", &format!("puzzle \"Islands\"\n{ECHO}"))]);
    folder.puzzlec("run mine.puz --given https://puzz.link/p?nurikabe/2/2/2i").fails(0, "for a Nurikabe");
    given("sudoku --set box=2", "4x1:1o", "count --given").fails(2, "oblong boxes");
}

#[test]
fn a_picture_is_read_through_titles_frames_and_commas() {
    let folder = Folder::with(&[("s.puz", "param clues = \"1 . .\\n. . 2\"\nshow picture(clues)")]);
    let read = |text: &str| Outcome::of(&mut folder.command("run s.puz --given -"), text).succeeds();
    let sheets = [
        "3,\n3,3\n",
        "3.0,\n3.0,3.0\n",
        "```csv\nsep=,\n3,\n \n3,3\n```",
        "3\t\n3\t3\n",
        "My sheet;;\n;;\n3;.;\n3;3;\n;;\n",
    ];
    for text in
        sheets.into_iter().chain(["Sunday puzzle\n# by hand\n3 .\n3 3\n", "+---+\n|3 .|\n|3 3|\n+---+\n", "3.\n33"])
    {
        assert_eq!(read(text), "3 .\n3 3\n", "{text}");
    }
    assert_eq!(read("#WB\nWWB"), "# W B\nW W B\n");
    assert_eq!(read("none,1,2\n3,,4"), "none    1    2\n   3    .    4\n");
    assert_eq!(read(""), ". . .\n. . .\n");
    given("masyu", "W..\nWW\n...", "run --given").fails(2, "row");
}

#[test]
fn what_could_be_cells_of_a_picture_is_kept() {
    let read = |default: &str, text: &str| {
        let source = format!("param clues = \"{default}\"\nshow p for p in pictures(clues)");
        Outcome::of(&mut Folder::with(&[("s.puz", &source)]).command("run s.puz --given -"), text).succeeds()
    };
    assert_eq!(read(". ┐\\n. .", "│ ─\n┌ ."), "│ ─\n┌ .\n");
    assert_eq!(read("AB\\nAB", "abc\nabd"), "a b c\na b d\n");
    assert_eq!(read("1 .\\n. .", "+ -\n| 1"), "+ -\n| 1\n");
    assert_eq!(read("a b\\na b\\n\\n1 .\\n. .", "Monday\na a\n---\nb b\n\n1 2\n. ."), "a a\nb b\n\n1 2\n. .\n");
}
