use super::*;
use crate::clues::{Cut, Entry};
use crate::value::{Domain, Value, range};

/// The cells of a 4 by 4 grid, with 0 for an empty one.
const FIRST: [i64; 16] = [1, 0, 0, 4, 0, 0, 0, 0, 0, 3, 2, 0, 4, 0, 0, 1];
const SECOND: [i64; 16] = [0, 2, 0, 0, 3, 0, 0, 1, 0, 0, 4, 0, 2, 0, 0, 0];

/// `FIRST`, as people save it.
pub const FORMS: &[&str] = &[
    "1..4.....32.4..1",
    "1004000003204001\n",
    "1--4-----32-4--1",
    "1xx4xxxxx32x4xx1",
    "1..4.....32.4..1 2.5 easy, from the morning paper",
    "quiz,solution\n1004000003204001,1234341213244321",
    "\"1004000003204001\",\"easy\"",
    "\u{feff}1..4\r\n....\r\n.32.\r\n4..1\r\n\r\n",
    "Title\r1..4\r....\r.32.\r4..1\r",
    "Grid 01\n1004\n0000\n0320\n4001",
    "#AA. Setter\n# 2026\n1..4\n.... # nothing here\n.32.\n4..1 3.5",
    "1--4\n----\n-32-\n4--1",
    "1-|-4\n--|--\n--+--\n-3|2-\n4-|-1",
    "*-----*\n|1-|-4|\n|--|--|\n|--+--|\n|-3|2-|\n|4-|-1|\n*-----*",
    "1..4\n....\n----\n.32.\n4..1",
    "┌─────┬─────┐\n│ 1 . │ . 4 │\n│ . . │ . . │\n├─────┼─────┤\n│ . 3 │ 2 . │\n│ 4 . │ . 1 │\n└─────┴─────┘",
    "1 .  . 4\n. .  . .\n\n. 3  2 .\n4 .  . 1",
    "\t1..4\n\t....\n\t.32.\n\t4..1",
    "1,0,0,4,\n0,0,0,0,\n0,3,2,0,\n4,0,0,1,",
    "c1,c2,c3,c4\n1,,,4\n,,,\n,3,2,\n4,,,1",
    "1.0,,,4.0\n,,,\n,3.0,2.0,\n4.0,,,1.0",
    "1.0 0.0 0.0 4.0\n0.0 0.0 0.0 0.0\n0.0 3.0 2.0 0.0\n4.0 0.0 0.0 1.0",
    "1;;;4\n;;;\n;3;2;\n4;;;1",
    "1\t\t\t4\n\t\t\t\n\t3\t2\t\n4\t\t\t1",
    "\"1\",\"\",\"\",\"4\"\n\"\",\"\",\"\",\"\"\n\"\",\"3\",\"2\",\"\"\n\"4\",\"\",\"\",\"1\"",
    "1,,,4,,,,,,3,2,,4,,,1,hard",
    "id,puzzle,solution\n2,1..4.....32.4..1,1234341213244321,6",
    "1071,1,0,0,4,0,0,0,0,0,3,2,0,4,0,0,1",
    "1 . . 4 . . . . . 3 2 . 4 . . 1 1 2 3 4 3 4 1 2 1 3 2 4 4 3 2 1",
    "https://example.org/play.htm?bd=1004000003204001&x=1",
    "1..4/..../.32./4..1",
    "[[1, 0, 0, 4],\n [0, 0, 0, 0],\n [0, 3, 2, 0],\n [4, 0, 0, 1]]",
    "[[\"1\",\".\",\".\",\"4\"],[\".\",\".\",\".\",\".\"],[\".\",\"3\",\"2\",\".\"],[\"4\",\".\",\".\",\"1\"]]",
    "1 – – 4\n– – – –\n– 3 2 –\n4 – – 1",
    ".-----.-----.\n| 1 . | . 4 |\n| . . | . . |\n:-----+-----:\n| . 3 | 2 . |\n| 4 . | . 1 |\n'-----'-----'",
    "No. 712\n1..4\n....\n.32.\n4..1\nby the editor",
    "caf\u{fffd} puzzle\n1..4.....32.4..1",
    "[Puzzle]\n1..4\n....\n.32.\n4..1\n[State]\n12.4\n....\n.32.\n4..1\n[Notes]",
];

pub fn integers(min: i64, max: i64) -> Domain {
    Domain::of(&range(&min.into(), &max.into(), None).unwrap()).unwrap()
}

pub fn listed(values: &[Value]) -> Domain {
    Domain::of(&Value::List(values.into())).unwrap()
}

fn small_grid() -> Reader {
    Reader::new(&[&integers(1, 4); 16], vec![4; 4])
}

fn codes(cells: Cells) -> Vec<i64> {
    cells.into_iter().map(|cell| cell.map_or(0, |(code, _)| code)).collect()
}

/// The values that a text gives four cells, with `_` for an empty one; or the error and what it points at.
fn outcome(text: &str, domain: &Domain) -> String {
    match Reader::new(&[domain; 4], vec![]).text(text) {
        Ok(cells) => {
            let shown =
                |cell: Option<(i64, _)>| cell.map_or("_".into(), |(code, _)| domain.coding.decode(code).to_string());
            cells.into_iter().map(shown).collect::<Vec<_>>().join(" ")
        }
        Err(error) => format!("{} at [{}]", error.message, &text[error.bytes]),
    }
}

pub fn split(reader: &Reader, file: &str) -> Vec<Entry> {
    let (mut splitter, mut entries) = (Splitter::new(reader), vec![]);
    file.replace("\r\n", "\n").split(['\n', '\r']).for_each(|line| splitter.push(line, &mut entries));
    splitter.finish(&mut entries);
    Cut::entries(entries)
}

/// A letter for each entry: `F` and `S` for the two grids, `?` for any other, and `!` for an error.
fn entries_of(file: &str) -> String {
    let reader = small_grid();
    let letter = |entry: &Entry| match reader.entry(entry).map(codes) {
        Ok(cells) if cells == FIRST => 'F',
        Ok(cells) if cells == SECOND => 'S',
        Ok(_) => '?',
        Err(_) => '!',
    };
    split(&reader, file).iter().map(letter).collect()
}

#[test]
fn cells_are_pieces_or_else_characters() {
    let domain = integers(-3, 16);
    assert_eq!(outcome("12 3,4;-3", &domain), "12 3 4 -3");
    assert_eq!(outcome("12 34", &domain), "1 2 3 4");
    assert_eq!(outcome("Ab0G", &domain), "10 11 0 16");
    assert_eq!(outcome("_?xX", &domain), "_ _ _ _");
}

#[test]
fn a_frame_is_a_row_only_if_the_count_needs_it() {
    assert_eq!(outcome("12\n--\n34", &integers(1, 4)), "1 2 3 4");
    assert_eq!(outcome("--\n34", &integers(1, 4)), "_ _ 3 4");
    assert_eq!(outcome("+--+\n|**|\n|34|\n+--+", &integers(1, 4)), "_ _ 3 4");
    assert_eq!(outcome("+-\n*/", &listed(&["+", "-", "*", "/"].map(Value::text))), "+ - * /");
}

#[test]
fn how_a_value_prints_comes_before_any_other_meaning() {
    assert_eq!(outcome(".x#_", &listed(&[".", "x", "#"].map(Value::text))), ". x # _");
    assert_eq!(outcome("#o10", &listed(&[false.into(), true.into()])), "true false true false");
    assert_eq!(outcome("blank 2 . 2", &listed(&[Value::Blank, Value::Int(2)])), "blank 2 _ 2");
}

#[test]
fn a_fault_is_named_and_pointed_at() {
    let (digits, truths) = (integers(1, 4), listed(&[false.into(), true.into()]));
    assert_eq!(outcome("1..7", &digits), "the clue `7` is not in the domain of cell 4 at [7]");
    assert_eq!(outcome("1.3", &digits), "expected 4 cells, but these clues have 3 at [1.3]");
    assert_eq!(outcome("12\n3", &digits), "expected 4 cells, but these clues have 3 at [3]");
    assert_eq!(outcome("10.3", &digits), "these clues have both `0` and `.`, but 0 is not in the domain at [0]");
    assert_eq!(outcome("#x..", &truths), "`x` could mean either true or false at [x]");
    assert_eq!(
        outcome("1...", &listed(&[Value::Int(1), "1".into()])),
        "two values of the domain are written `1` at [1]"
    );
}

#[test]
fn every_saved_form_gives_the_same_clues() {
    for form in FORMS {
        let cells = small_grid().file(form).unwrap_or_else(|error| panic!("{form:?}: {error:?}"));
        assert!(
            cells.iter().flatten().all(|(code, bytes)| form[bytes.clone()].trim_end_matches(".0") == code.to_string()),
            "{form:?}"
        );
        assert_eq!(codes(cells), FIRST, "{form:?}");
    }
}

#[test]
fn entries_of_any_form_follow_each_other() {
    for form in FORMS {
        for gap in ["\n", "\n\n", "\n# next\n", "\nNext one\n"] {
            let has_bands = form.contains("\n\n");
            let entries = entries_of(&[*form; 4].join(gap));
            assert!(
                if has_bands && gap == "\n" { entries.starts_with('!') } else { entries == "FFFF" },
                "{form:?} {gap:?}"
            );
        }
    }
}

#[test]
fn a_bad_entry_keeps_its_place_and_spoils_no_other() {
    let (line, rows) = (".2..3..1..4.2...", ".2..\n3..1\n..4.\n2...");
    for bad in ["1..4.....32.4..", "1..4.....32.4..1.", "1..4.....32.4.. 1", "1..4.....32.4..7", "1..4"] {
        assert_eq!(entries_of(&[line, bad, line].join("\n")), "S!S", "{bad:?}");
    }
    for bad in ["2,NULL", "#..4.....32.4..1"] {
        assert_eq!(entries_of(&[line, bad, line].join("\n")), "S!S", "{bad:?}");
    }
    for bad in ["1..4\n...\n.32.\n4..1", "1..4\n.....\n.32.\n4..1", "1..4\n..Z.\n.32.\n4..1"] {
        assert_eq!(entries_of(&[rows, bad, rows, rows].join("\n")), "S!SS", "{bad:?}");
    }
    for bad in ["1..4\n.32.\n4..1", "1..4\n....\n....\n.32.\n4..1", "1..4", "1 . . 4\n. . . .\n. 3 2 . .\n4 . . 1"] {
        for gap in ["\n\n", "\nTitle\n"] {
            assert_eq!(entries_of(&[rows, bad, rows, rows].join(gap)), "S!SS", "{bad:?} {gap:?}");
        }
    }
}

#[test]
fn a_row_missing_from_entries_that_touch_casts_doubt_on_them_all() {
    let (rows, short, long) = (".2..\n3..1\n..4.\n2...", "1..4\n.32.\n4..1", "1..4\n....\n....\n.32.\n4..1");
    for bad in [short, long] {
        assert_eq!(entries_of(&format!("{rows}\n\n{rows}\n{bad}\n{rows}\n{rows}\n\n{rows}\n{rows}")), "S!!!!SS");
        assert_eq!(entries_of(&format!("{rows}\n{rows}\n\n{bad}")), "SS!");
    }
    let reader = small_grid();
    let entries = split(&reader, &format!("{rows}\n\n{short}\n{rows}\n{rows}"));
    assert!(reader.entry(&entries[1]).unwrap_err().message.starts_with("lines 6 to 16 have a row too few"));
}

#[test]
fn headings_and_the_numbers_of_rows_are_no_cells() {
    let reader = small_grid();
    for form in [
        "1,2,3,4\n1,0,0,4\n0,0,0,0\n0,3,2,0\n4,0,0,1",
        ",0,1,2,3\n0,1,0,0,4\n1,0,0,0,0\n2,0,3,2,0\n3,4,0,0,1",
        "A 1 . . 4\nB . . . .\nC . 3 2 .\nD 4 . . 1",
        "  1 2 3 4\n1 1 . . 4\n2 . . . .\n3 . 3 2 .\n4 4 . . 1",
    ] {
        assert_eq!(reader.file(form).map(codes), Ok(FIRST.into()), "{form:?}");
    }
}

#[test]
fn cells_that_could_be_read_in_two_ways_are_refused() {
    let refusal = |file: &str| small_grid().file(file).unwrap_err().message;
    assert_eq!(refusal("2,1,0,0,4,0,0,0,0,0,3,2,0,4,0,0,1"), "expected 16 cells, but these clues have 17");
    assert_eq!(refusal("2,1,,,4,,,,,,3,2,,4,,,"), "expected 16 cells, but these clues have 17");
    assert_eq!(refusal(&". ".repeat(81)), "expected 16 cells, but these clues have 81");
    assert_eq!(refusal("1..4 .... .32. 4..1 ...."), "expected 16 cells, but these clues have 20");
    assert_eq!(refusal("1..4.....32.4..1 .2..3..1..4.2..."), "expected 16 cells, but these clues have 32");
    assert_eq!(refusal(".1..4\n...\n.32.\n4..1"), "this row has 5 cells, but the board's has 4");
    assert!(refusal("1\u{fffd}.\u{fffd}.\u{fffd}4\n....\n.32.\n4..1").contains("not UTF-8"));
    assert!(refusal("1,2,3,4\n1,,,4\n,,,\n,3,2,\n4,,,1").contains("or the headings"));
    assert!(refusal("1,,,4\n,,,\n,NA,2,\n4,,,1").contains("`NA`"));
    assert_eq!(refusal("1,,,4,\n,,,,\n,3,2,,\n4,,,1,"), "expected 16 cells, but these clues have 20");
    let wide = Reader::new(&[&integers(1, 6); 6], vec![3, 3]);
    assert_eq!(wide.text("12\n34\n56").unwrap_err().message, "this row has 2 cells, but the board's has 3");
    assert_eq!(wide.text("1\n2\n3\n4\n5\n6").map(codes), Ok(vec![1, 2, 3, 4, 5, 6]));
}

#[test]
fn case_matters_only_where_two_values_differ_by_it() {
    let texts = |letters: &str| listed(&letters.chars().map(Value::from).collect::<Vec<_>>());
    assert_eq!(outcome("bWw.", &texts("BW")), "B W W _");
    assert_eq!(outcome("aA.b", &texts("aAB")), "a A _ B");
    assert_eq!(outcome("EXIT", &texts("eitx")), "e x i t");
    assert_eq!(outcome("eXit", &texts("eitx")), "e _ i t");
}

#[test]
fn a_decimal_is_one_cell_only_if_it_is_whole_and_the_count_needs_it() {
    assert_eq!(outcome("1.0 -2.00 . 3", &integers(-2, 3)), "1 -2 _ 3");
    assert!(outcome("1.5 2 3 4", &integers(1, 4)).starts_with("the clue `1.5` is not in the domain"));
    let bits = Reader::new(&[&integers(0, 1); 8], vec![]);
    let is_filled = |file| bits.file(file).unwrap().iter().map(|cell| u8::from(cell.is_some())).collect::<Vec<_>>();
    assert_eq!(is_filled("1.00\n10.0"), [1, 0, 1, 1, 1, 1, 0, 1]);
    assert_eq!(is_filled("1.0,,0.0,0.0\n,,1.0,"), [1, 0, 1, 1, 0, 0, 1, 0]);
}

#[test]
fn the_fences_of_a_markdown_block_are_skipped() {
    assert_eq!(entries_of("```text\n1..4\n....\n.32.\n4..1\n```\n"), "F");
}

#[test]
fn a_spreadsheet_may_have_an_empty_row_between_its_grids() {
    let (first, second) = ("1,,,4\n,,,\n,3,2,\n4,,,1", ",2,,\n3,,,1\n,,4,\n2,,,");
    assert_eq!(entries_of(&[first, second, first, second].join("\n,,,\n")), "FSFS");
    assert_eq!(entries_of(&[first, second, "1,,,4\n,3,2,\n4,,,1", second].join("\n,,,\n")), "FS!S");
}

#[test]
fn rows_of_large_numbers_are_not_taken_for_characters() {
    let reader = Reader::new(&[&integers(1, 16); 4], vec![2, 2]);
    let entries = split(&reader, "10 12\n3 4\n11 13\n. 16");
    let read: Vec<_> = entries.iter().map(|entry| codes(reader.entry(entry).unwrap())).collect();
    assert_eq!(read, [[10, 12, 3, 4], [11, 13, 0, 16]]);
}

#[test]
fn a_line_of_marks_is_no_comment_where_the_hash_is_a_truth() {
    let reader = Reader::new(&[&listed(&[false.into(), true.into()]); 4], vec![2, 2]);
    assert_eq!(codes(reader.file("# by hand\n#o\n# #").unwrap()), [1, 0, 1, 1]);
    assert_eq!(codes(reader.file("#oo# easy").unwrap()), [1, 0, 0, 1]);
}

#[test]
fn a_file_holds_one_entry_or_nothing_at_all() {
    let reader = small_grid();
    assert_eq!(reader.file(" \n\n"), Ok(vec![None; 16]));
    assert_eq!(reader.file("----------------"), Ok(vec![None; 16]));
    for text in ["# nothing", "Title", "-----"] {
        assert!(reader.file(text).unwrap_err().message.starts_with("expected clues"), "{text:?}");
    }
    assert_eq!(reader.file("1..4.....32.4..1\n1..4.....32.4..1").unwrap_err().bytes, 17..33);
}

#[test]
fn an_entry_knows_its_line() {
    let entries = split(&small_grid(), "Title\n\n1..4\n....\n.32.\n4..1\n# more\n1..4.....32.4..1");
    assert_eq!(entries.iter().map(|entry| entry.line).collect::<Vec<_>>(), [3, 8]);
}
