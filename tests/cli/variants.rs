//! Variant Sudoku: `use variants`, and the addresses of f-puzzles and SudokuPad both ways.

use crate::runner::{Folder, Outcome, puzzlec, spec};
use puzzlec::{Format, Language, Spec, Which, manual};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value as Json, json};

const COUNTS: &str = include_str!("../cases/conformance/variants.puz");
/// The functions that make no constraint with a count of its own on a square board.
const UNCOUNTED: [&str; 7] = ["cells", "overlapping", "sudoku_at", "drawing", "prose", "all_stated", "author"];

fn four_by_four(constraints: &str) -> String {
    let area = if constraints.contains("chaos()") { ", area[grid(4)]" } else { "" };
    format!("use variants\nparam constraints = [{constraints}]\nvar g[grid(4)]{area} in 1..4\nclue constraints on g\n")
}

/// An empty grid of 4 by 4, with these fields.
fn with_fields(mut fields: Json) -> String {
    let own = fields.as_object_mut().unwrap();
    own.entry("grid").or_insert(json!(vec![[(); 4].map(|()| json!({})); 4]));
    fields.to_string()
}

fn exported(spec: &Spec, language: Language) -> String {
    spec.export(language).unwrap().text
}

fn contents(outcome: Outcome) -> Json {
    let address = outcome.succeeds();
    let payload = address.trim_end().strip_prefix("https://www.f-puzzles.com/?load=").unwrap();
    serde_json::from_str(&String::from_utf16(&lz_str::decompress_from_base64(payload).unwrap()).unwrap()).unwrap()
}

/// How many there are, and the first few.
fn solutions(spec: &Spec) -> (String, Vec<String>) {
    let mut which = Which::default();
    let count = spec.count(which).unwrap().to_string();
    (which.limit, which.sorted) = (Some(20), true);
    (count, spec.solutions(which).unwrap().iter().map(|it| it.render(Format::Line).unwrap()).collect())
}

#[test]
fn every_kind_has_a_count_and_is_in_the_manual() {
    let page = include_str!("../../docs/variants.md");
    for name in manual::pages().iter().filter(|page| page.topic == "variants").map(|page| page.name) {
        let is_called = |text: &str| ["[", " ", "`"].iter().any(|before| text.contains(&format!("{before}{name}(")));
        assert!(UNCOUNTED.contains(&name) || is_called(COUNTS), "{name} has no count");
        assert!(is_called(page), "{name} is not in docs/variants.md");
    }
}

/// Turns or flips each cell that a text names, on a board of 4 by 4 with its margins.
fn turned(text: &str, way: u8) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for at in 0..bytes.len().saturating_sub(3) {
        if let [b'r', row @ b'0'..=b'5', b'c', column @ b'0'..=b'5'] = bytes[at..at + 4] {
            let flip = |digit: u8, bit: u8| if way & bit == 0 { digit } else { b'5' - (digit - b'0') };
            let (row, column) = (flip(row, 1), flip(column, 2));
            (bytes[at + 1], bytes[at + 3]) = if way & 4 == 0 { (row, column) } else { (column, row) };
        }
    }
    String::from_utf8(bytes).unwrap()
}

/// Each layout of the counts is turned at random, and joins others for as long as they have a solution together.
#[test]
fn an_export_read_back_is_the_same_puzzle() {
    let seed = std::env::var("PUZZLEC_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = Pcg64::seed_from_u64(seed);
    let lines =
        COUNTS.lines().filter(|line| line.starts_with("expect") && (!line.contains("side =") || !line.contains("\"r")));
    let layouts = lines.filter_map(|line| line.split_once("constraints = [")?.1.strip_suffix(']'));
    // No address holds a 0, and a `custom` comes back as prose.
    let layouts = layouts.filter(|it| !it.contains("doppelganger") && !it.contains("custom"));
    let is_plain = |it: &&str| !it.contains("quadruple") || it.matches(" r").count() == 3;
    let mut pending: Vec<_> = layouts.filter(is_plain).map(|it| turned(it, random.random_range(0..8))).collect();
    pending.shuffle(&mut random);
    let bases = ["sudoku()", "chaos()"].map(|frame| Spec::new("base", &four_by_four(frame)).unwrap());
    while let Some(mut layout) = pending.pop() {
        let mut own = bases[usize::from(layout.contains("chaos()"))].clone();
        own.set("constraints", &format!("[{layout}]")).unwrap();
        // Digits of one solution, and more of them where the regions are unknown too.
        let mut which = Which::default();
        which.limit = Some(1);
        if let Some(solution) = own.solutions(which).unwrap().pop() {
            let share = if layout.contains("chaos") { 0.7 } else { 0.05 };
            let digits = solution.render(Format::Line).unwrap();
            let digits = digits.chars().filter(char::is_ascii_digit).take(16);
            let given: String = digits.map(|digit| if random.random_bool(share) { digit } else { '.' }).collect();
            own.set_clues(Some("g"), &given).unwrap();
        }
        while let Some(more) = pending
            .last()
            .and_then(|next| next.strip_prefix("sudoku(), "))
            .filter(|_| !layout.contains("chaos") && !layout.contains("latin"))
        {
            let joined = format!("{layout}, {more}");
            own.set("constraints", &format!("[{joined}]")).unwrap();
            if own.count(Which::default()).unwrap().to_string() == "0" {
                break;
            }
            layout = joined;
            pending.pop();
        }
        own.set("constraints", &format!("[{layout}]")).unwrap();
        let address = exported(&own, if random.random() { Language::Link } else { Language::FPuzzles });
        let read = Spec::new("address", &address).unwrap_or_else(|error| panic!("{layout}: {error}"));
        assert_eq!(solutions(&read), solutions(&own), "PUZZLEC_SEED={seed}: {layout}");
        assert_eq!(read.caveat(), Ok(None), "PUZZLEC_SEED={seed}: {layout}");
    }
}

#[test]
fn the_bundled_sudokus_keep_their_solutions_in_an_address() {
    let linked = puzzlec::examples().filter(|example| example.source.contains("\nlink \"fpuzzles\""));
    for example in linked {
        let own = Spec::new(example.name, example.source).unwrap();
        let read = Spec::new("address", &exported(&own, Language::FPuzzles)).unwrap();
        let mut which = Which::default();
        which.limit = Some(100);
        let all = |spec: &Spec| {
            let digits = |it: &puzzlec::Solution| it.render(Format::Json).unwrap();
            spec.solutions(which).unwrap().iter().map(digits).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(all(&read), all(&own), "{}", example.name);
    }
}

#[test]
fn an_export_has_the_usual_fields_the_solution_and_the_names_of_other_rules() {
    let layout = r#"sudoku(), cage("r1c1 r1c2", 3), renban("r3c1 r4c2"), arrow("r2c2 r1c2 r2c4"), prose("Hello.")"#;
    let own = "given g = \"1.3. .... .1.. ...1\"\nrule \"r3c3 is even.\": is_even(g[3, 3])\ngiven g = {(3, 1): 2}";
    let json = contents(spec(&(four_by_four(layout) + own), "export --to fpuzzles"));
    assert_eq!(json["killercage"], json!([{"cells": ["R1C1", "R1C2"], "value": "3"}]));
    assert_eq!(json["arrow"], json!([{"lines": [["R2C2", "R1C2", "R2C4"]], "cells": ["R2C2"]}]));
    assert_eq!(json["renban"][0]["lines"], json["line"][0]["lines"]);
    assert_eq!(json["grid"][0], json!([{"value": 1, "given": true}, {}, {"value": 3, "given": true}, {}]));
    assert_eq!(json["ruleset"], "Hello.\nr3c3 is even.");
    assert_eq!(json["solution"], json!([1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]));
}

#[test]
fn what_is_not_in_force_is_kept_and_said() {
    let circle = json!([{"cells": ["R1C1"], "outlineC": "#000000", "baseC": "#FF0000", "fontC": "#000000", "width": 0.5, "height": 0.25}]);
    let drawn = with_fields(json!({"circle": circle}));
    assert!(spec(&drawn, "unique").exits(1).stdout.lines().nth(1).unwrap().contains("only the declared rules"));
    assert!(spec(&drawn, "unique --format json").exits(1).stdout.contains("\"caveat\": "));
    assert_eq!(contents(spec(&drawn, "export --to fpuzzles"))["circle"], circle);
    let worded =
        with_fields(json!({"ruleset": "Knights \"\"\" lie {here}.\r\n\\ \u{1b}Two lines.", "title": "\"\nrule false"}));
    assert_eq!(spec(&worded, "count").fails(0, "only the declared rules").stdout, "288\n");
    for command in ["run --limit 1", "forced", "hint", "explain", "generate"] {
        assert!(spec(&worded, command).stderr.contains("only the declared rules"), "{command}");
    }
    let folder = Folder::with(&[("worded.json", &worded), ("starts.txt", "1234341221434...\n")]);
    assert_eq!(folder.puzzlec("count worded.json --each starts.txt").fails(0, "only the declared rules").stdout, "1\n");
    assert_eq!(contents(spec(&worded, "export --to fpuzzles"))["ruleset"], "Knights \"\"\" lie {here}.\n\\ Two lines.");
    assert_eq!(spec(&with_fields(json!({"ruleset": "Normal sudoku rules apply."})), "count").stderr, "");
}

#[test]
fn the_fields_mean_what_f_puzzles_means() {
    let row = |first: Json| json!([[first, {}, {}, {}], [{}, {}, {}, {}], [{}, {}, {}, {}], [{}, {}, {}, {}]]);
    let cases = [
        (json!({"grid": row(json!({"value": 2, "centerPencilMarks": [1]}))}), "sudoku(),\n]"),
        (json!({"grid": row(json!({"value": 2, "given": true}))}), "  2 . . .\n"),
        (json!({"grid": row(json!({"region": null}))}), ". A B B\n"),
        (json!({"nonconsecutive": true}), "nonconsecutive()"),
        (json!({"killercage": [{"cells": ["R1C1"], "cell": "R1C1", "fontC": "#000", "sum": null}]}), "cage(\"r1c1\")"),
        (json!({"killercage": [{"cells": ["R1C1"], "value": "3", "layer": 2}]}), "cage(\"r1c1\", 3)"),
        (json!({"renban": [{"lines": [["R1C1", "R1C2"]], "layer": 2}]}), "renban(\"r1c1 r1c2\")"),
        (
            json!({"nonconsecutive": true, "negative": ["ratio"], "ratio": [{"cells": ["R1C1", "R1C2"]}]}),
            "all_white_dots()",
        ),
        (json!({"arrow": [{"cells": ["R1C1", "R1C2"], "lines": [["R1C1", "R2C1"]]}]}), "arrow(\"r1c1 r1c2 r2c1\", 2)"),
        (json!({"killercage": [{"cells": ["R1C1"], "value": "<3"}]}), "{\"label\": \"<3\"}"),
        (json!({"sandwichsum": [{"cell": "R0C1", "value": "0"}, {"cell": "R0C2"}]}), "sandwich(\"r0c1\", 0),\n]"),
        (json!({"line": [{"lines": [["R1C1", "R1C2"]], "fromConstraint": "Renban"}]}), "drawing(\"line\""),
    ];
    for (fields, wanted) in cases {
        let source = exported(&Spec::new("json", &with_fields(fields)).unwrap(), Language::Puz);
        assert!(source.contains(wanted), "no {wanted} in\n{source}");
    }
}

/// The lines of one arrow, each as the rows and columns of its cells: `"11 12"`.
fn arrow(bulb: &str, lines: &[&str]) -> String {
    let cells = |line: &str| line.split(' ').map(|it| format!("R{}C{}", &it[..1], &it[1..])).collect::<Vec<_>>();
    let lines: Vec<_> = lines.iter().copied().map(cells).collect();
    with_fields(json!({"arrow": [{"cells": cells(bulb), "lines": lines}]}))
}

#[test]
fn an_arrow_adds_up_every_cell_from_its_bulb_to_each_tip() {
    for (json, wanted) in [
        (arrow("11", &["12 13"]), &[r#""r1c1 r1c2 r1c3""#][..]),
        (arrow("11", &["11 12", "11", "12"]), &[r#""r1c1 r1c2""#]),
        (arrow("11", &["11 12 13", "12 23"]), &[r#""r1c1 r1c2 r1c3""#, r#""r1c1 r1c2 r2c3""#]),
        (
            arrow("11", &["23 34", "22 23 24", "12 22 32"]),
            &[r#""r1c1 r1c2 r2c2 r2c3 r3c4""#, r#""r1c1 r1c2 r2c2 r2c3 r2c4""#, r#""r1c1 r1c2 r2c2 r3c2""#],
        ),
        (arrow("11 12", &["11 12 13 14", "11 12"]), &[r#""r1c1 r1c2 r1c3 r1c4", 2"#]),
    ] {
        let source = exported(&Spec::new("json", &json).unwrap(), Language::Puz);
        let found: Vec<_> = source.lines().filter_map(|it| it.strip_prefix("  arrow(")?.strip_suffix("),")).collect();
        assert_eq!(found, wanted);
    }
}

#[test]
fn marks_with_two_readings_are_refused() {
    let forked = json!([{"lines": [["R1C1", "R1C2"], ["R1C2", "R2C2"]]}]);
    let slant = |cells| json!([{"cell": "R0C2", "direction": "DR", "cells": cells, "value": "4"}]);
    for (json, message) in [
        (arrow("11", &["13 14"]), "from R1C3 that does not lead from its bulb"),
        (arrow("11", &["13 12 11"]), "comes back to its bulb"),
        (arrow("11", &["11 12 22 11"]), "comes back to its bulb"),
        (arrow("11", &["11 12", "12 13"]), "starts at the tip"),
        (arrow("11", &["11 12 22 32", "11 21 22 23", "22 33"]), "a branch of several"),
        (arrow("11", &["12 22 23", "22 12 13"]), "does not lead from its bulb"),
        (arrow("11", &["12"]), "only that cell"),
        (arrow("12 11", &["11 21 31"]), "not in reading order"),
        (with_fields(json!({"renban": forked})), "meet at R1C2"),
        (with_fields(json!({"littlekillersum": slant(json!(["R1C1"]))})), "not the diagonal DR from R0C2"),
    ] {
        spec(&json, "count").fails(2, message);
    }
    let sound = json!({"thermometer": forked, "littlekillersum": slant(json!(["R1C3", "R2C4"]))});
    spec(&with_fields(sound), "check").succeeds();
}

#[test]
fn a_loop_has_its_first_cell_once() {
    let count = |source: String| spec(&source, "count").succeeds();
    let sums = count(four_by_four("sudoku()") + "rule g[1, 2] + g[2, 2] == g[1, 3] + g[2, 3]");
    assert_eq!(count(four_by_four(r#"sudoku(), region_sum("r1c2 r1c3 r2c3 r2c2 r1c2")"#)), sums);
    assert_eq!(count(four_by_four(r#"sudoku(), nabner("r1c1 r2c1 r1c1")"#)), "144\n");
}

#[test]
fn an_address_is_valid_base64_and_opens_with_any_padding() {
    for length in 1..=6 {
        let source = format!("puzzle \"{}\"\n{}", &"abcdef"[..length], four_by_four("sudoku()"));
        let address = exported(&Spec::new("mine", &source).unwrap(), Language::FPuzzles);
        let payload = address.trim_end().split_once("load=").unwrap().1;
        assert!(payload.len().is_multiple_of(4) && !payload.ends_with("==="), "{payload}");
        let stored = lz_str::compress_to_base64(lz_str::decompress_from_base64(payload).unwrap());
        for payload in [payload, &stored] {
            let read = Spec::new("address", &format!("https://www.f-puzzles.com/?load={payload}")).unwrap();
            assert_eq!(read.title(), Some(&"abcdef"[..length]));
        }
    }
}

#[test]
fn an_address_may_be_written_in_many_ways() {
    let payload = lz_str::compress_to_base64(&with_fields(json!({"title": "ÿ>>>???", "odd": [{"cell": "R1C1"}]})));
    let escaped = payload.replace('+', "%2B").replace('/', "%2F").replace('=', "%3D");
    for address in [
        format!("f-puzzles.com/?load={}", payload.replace('+', " ")),
        format!("<https://sudokupad.app/fpuzzles{payload}>"),
        format!("https://beta.sudokupad.app/fpuz{escaped}?setting-nogrid=1"),
        format!("https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{escaped}"),
        format!("```json\n// Monday\n{}\n```", with_fields(json!({"size": null, "odd": [{"cell": "r1c1"}]}))),
        format!("# Monday\nhttps://www.f-puzzles.com/?load={}\n{}\n", &payload[..20], &payload[20..]),
    ] {
        assert_eq!(spec(&address, "count").succeeds(), "144\n", "{address}");
    }
    assert_eq!(puzzlec(&format!("count https://sudokupad.app/fpuzzles{escaped}")).succeeds(), "144\n");
    spec(&format!("https://sudokupad.app/fpuzzles{}", &payload[..payload.len() - 9]), "count").fails(2, "stops short");
    puzzlec(&format!("count sudoku --given https://sudokupad.app/fpuzzles{escaped}")).fails(2, "in place of the spec");
}

#[test]
fn what_cannot_be_read_is_named() {
    for (text, message) in [
        ("https://sudokupad.app/abcd1234".into(), "short ID"),
        ("https://f-puzzles.com/?id=y2abc".into(), "short ID"),
        (format!("https://sudokupad.app/scl{}", "N4Ig".repeat(20)), "drawings and no rules"),
        ("{\"size\": 4,, }".into(), "not JSON"),
        (with_fields(json!({"sweepercell": [{"cell": "R1C1"}]})), "sweepercell"),
        (with_fields(json!({"negative": ["quadruple"]})), "quadruple"),
        (with_fields(json!({"puzzlec": [{"kind": "read", "arguments": ["secret"]}]})), "does not know"),
        (with_fields(json!({"odd": [{"cell": "R1C1\"), even(\"R1C2"}]})), "in place of a cell"),
        (with_fields(json!({"odd": [{"cell": "R5C1"}]})), "not on the board"),
        (with_fields(json!({"thermometer": [{"lines": [["R9C9"]]}]})), "R9C9, which is not on the board"),
        (with_fields(json!({"arrow": [{"cells": ["R1C1"], "lines": [["R0C1", "R1C2"]]}]})), "R0C1, which is not"),
        (with_fields(json!({"sandwichsum": [{"cell": "R6C1"}]})), "R6C1, which is not"),
        (with_fields(json!({"circle": [{"cells": ["R9C9"]}]})), "neither on the board"),
        (with_fields(json!({"killercage": [{"cells": ["R1C1"], "sum": 3}]})), "the key \"sum\""),
        (with_fields(json!({"quadruple": [{"cells": ["R1C1"], "value": [1, 1]}]})), "is \"values\" meant"),
        (with_fields(json!({"ratio": [{"cells": ["R1C1", "R1C2"], "value": "3", "Valeu": "2"}]})), "\"Valeu\""),
        (with_fields(json!({"puzzlec": [{"kind": "sudoku", "args": [1, 4]}]})), "the key \"args\""),
        (with_fields(json!({"size": 9})), "size"),
    ] {
        spec(&text, "count").fails(2, message);
    }
}

#[test]
fn a_slip_in_a_constraint_is_pointed_at() {
    // The space in `chaos( )` keeps `four_by_four` from declaring its map.
    for (constraint, message) in [
        ("cage(12, \"r1c1\")", "The cells come first"),
        ("thermometer(\"r1c1 r12\")", "is not cells"),
        ("cage(\"r1c1 r1c1\")", "has a cell twice"),
        ("white_dot(\"r1c1 r1c3\")", "two cells that touch"),
        ("sandwich(\"r1c1\", 3)", "just outside the board"),
        ("odd(\"r1c5\")", "not on the board"),
        ("anti_knight", "must be a constraint"),
        ("either([odd(\"r1c1\"), 3])", "3 is no constraint"),
        ("xv(\"r1c1 r1c2\", 6)", "is none of \"X\", \"V\", 10 and 5"),
        (r#"jigsaw("AAAA\nACBB\nCCDB\nCDDD")"#, "region of 5 cells"),
        ("sudoku(2, 4)", "box of 8 cells"),
        ("chaos( )", "area[grid(9)]"),
        ("chaos_arrow(\"r1c1\", \"\")", "one or more of"),
        ("little_killer(\"r0c1 r1c1\", 3)", "no diagonal step"),
        ("quadruple(\"r1c1 r4c4\", [1])", "round a corner"),
        ("quadruple(\"r1c1\", \"12\")", "[1, 2]"),
        ("connected_digits(\"12\")", "[1, 2]"),
        ("regex_line(\"r1c1 r1c2\", \"(\")", "unclosed group"),
        ("drawing(\"circle\", \"r6c1\")", "neither on the board"),
        ("drawing(\"fill\", \"r0c1\")", "not on the board"),
        ("drawing(\"circle\", \"r1c1\", {\"height\": \"tall\"})", "is no number"),
        ("custom(\"x\", \"r1c1\", ds => true, \"blah\")", "no word for a symbol"),
    ] {
        spec(&four_by_four(&format!("sudoku(),\n  {constraint}")), "count").fails(2, message).fails(2, "<stdin>:3:3");
    }
    spec(&four_by_four("sudoku()").replace("1..4", "0..3"), "export --to link")
        .fails(2, "more than f-puzzles can hold");
}

#[test]
fn a_fault_in_a_custom_test_names_its_constraint() {
    let source = four_by_four(r#"sudoku(), custom("Twins", "r1c1 r1c2", ds => sum(ds))"#);
    for command in ["count", "count --engine naive"] {
        spec(&source, command).fails(2, "in the constraint Twins r1c1 r1c2");
    }
}

#[test]
fn an_x_or_a_v_is_its_letter_or_its_total() {
    let address = |marks: &str| spec(&four_by_four(&format!("sudoku(), {marks}")), "export --to fpuzzles").stdout;
    let letters = address(r#"xv("r1c1 r1c2", "V"), xv("r3c1 r3c2", "X")"#);
    assert!(letters.starts_with("https://"));
    assert_eq!(letters, address(r#"xv("r1c1 r1c2", 5), xv("r3c1 r3c2", 10)"#));
    assert_eq!(spec(&four_by_four(r#"sudoku(), xv("r1c1 r1c2", "V")"#), "count").succeeds(), "96\n");
}

#[test]
fn a_clash_names_its_constraints_and_a_picture_has_their_marks() {
    let folder = Folder::with(&[(
        "clash.puz",
        &four_by_four(r#"sudoku(), odd("r4c4"), cage("r1c1 r1c2", 7), xv("r1c1 r1c2", 5)"#),
    )]);
    let clash = folder.puzzlec("explain clash.puz").exits(1).stdout;
    assert!(clash.contains("  cage(\"r1c1 r1c2\", 7)\n  xv(\"r1c1 r1c2\", 5)\n") && !clash.contains("odd"), "{clash}");
    let picture = folder.puzzlec("draw clash.puz --format svg").succeeds();
    assert!([">7<", ">V<", "#d0d3d8", "dasharray"].iter().all(|mark| picture.contains(mark)), "{picture}");
}
