//! Slips that would give a wrong count get an error or a warning, and the sound forms beside them get neither.

use crate::runner::{Folder, spec};

const COLOUR: &str = "var colour in [\"red\", \"green\"]\n";
const STONES: &str = "var g[grid(2)] in \"BW\"\n";
const KNIGHT: &str = "var knight in bool\nvar age in 1..3\n";
const ROOTS: &str = "var a, b in 1..20\n";
const PRICES: &str = "let price = [5, 1, 9]\n";
const ENGINES: [&str; 4] = ["auto", "naive", "search", "learn"];

#[track_caller]
fn refused(unknowns: &str, rest: &str, message: &str) {
    for command in ["count", "count --engine naive", "run --engine learn", "check", "test"] {
        spec(&format!("{unknowns}{rest}\nexpect solutions >= 0\n"), command).fails(2, message);
    }
}

#[track_caller]
fn warned(unknowns: &str, rest: &str, message: &str) {
    for command in ["count", "run --engine naive", "check", "test"] {
        let outcome = spec(&format!("{unknowns}{rest}\nexpect solutions >= 0\n"), command).fails(0, message);
        assert_eq!(outcome.stderr.matches("warning:").count(), 1, "{}", outcome.stderr);
    }
}

#[track_caller]
fn counts(unknowns: &str, rest: &str, count: u32) {
    for engine in ENGINES {
        let outcome = spec(&format!("{unknowns}{rest}\n"), &format!("count --engine {engine}")).exits(0);
        assert_eq!((outcome.stdout, outcome.stderr), (format!("{count}\n"), String::new()), "{engine}: {rest}");
    }
}

#[test]
fn a_written_text_that_is_no_value_of_an_unknown_is_refused() {
    for rest in [
        "rule \"Red\" == colour",
        "rule colour == \"green\" or colour == \"Red\"",
        "rule colour in [\"green\", \"Red\"]",
        "let warm = [\"green\", \"Red\"]\nrule colour not in warm",
        "let wanted = \"Red\"\nrule colour != wanted",
        "def is(x, name) = x == name\nrule is(colour, \"green\") or is(colour, \"Red\")",
        "def is_red(x) = x == \"Red\"\nrule count([colour], is_red) == 1",
        "answer colour == \"Red\"",
    ] {
        refused(COLOUR, rest, "did you mean \"red\"?");
    }
    for rest in [
        "rule count(g, \"X\") == 1",
        "rule \"X\" not in g",
        "rule count(row, \"X\") == 0 for row in rows(g)",
        "rule not (p == \"X\" and q == \"W\") for p, q in neighbours(g)",
        "rule v != \"X\" for _, v in items(g)",
        "rule g[c] in [\"B\", \"X\"] for c in keys(g)",
        "rule connected(g, \"X\")",
        "rule len(regions(g, \"X\")) == 0",
        "rule places(g, \"X\") == []",
        "rule index(g, \"X\") == (1, 1)",
    ] {
        refused(STONES, rest, "the values are \"B\", \"W\"");
    }
    refused(STONES, "rule g[1, 1] in \"bw\"", "no value of `g`");
    refused("state s in [\"on\", \"off\"] = \"off\"\n", "move 1 set s = \"on\"\ngoal s == \"On\"", "\"On\"");
    spec(&format!("{COLOUR}expect every colour != \"Red\"\n"), "test").fails(2, "\"Red\"");
}

#[test]
fn a_text_that_may_be_meant_is_simply_unequal() {
    counts(COLOUR, "param banned = \"blue\"\nrule colour != banned", 2);
    counts(COLOUR, "param many = false\nrule colour != \"blue\" if many", 2);
    counts(COLOUR, "let warm = [\"red\", \"orange\"]\nrule colour in warm", 1);
    counts(COLOUR, "rule \"ee\" in colour", 1);
    counts(COLOUR, "var sky in [\"blue\"]\ndef is_blue(x) = x == \"blue\"\nrule is_blue(colour) or is_blue(sky)", 2);
    counts(STONES, "let chart = picture(\"B?\\n??\")\nrule g[c] == v or v == \"?\" for c, v in items(chart)", 8);
    counts(STONES, "rule get(g, (3, 3), \"X\") == \"X\" and g[1, 1] in \"BX\"", 8);
    counts("var x in [\"a\", blank]\n", "rule x != \"b\"", 2);
    counts("var x[k in 1..2] in [\"ab\", \"bc\"][k]\n", "rule x[k] != \"c\" for k in 1..2", 2);
    counts("param n = 2\nvar x in [\"a\", \"b\", \"c\"][1..n]\n", "rule x != \"c\"", 2);
    let listed = "param listed = [\"cat\", \"dog\"]\nvar word in listed\nrule word != \"cat\"\n";
    assert_eq!(spec(listed, "count --set 'listed=[\"hen\", \"eel\"]'").succeeds(), "2\n");
    spec(listed, "count --set 'listed=[\"Cat\", \"eel\"]'").fails(2, "\"Cat\"");
}

#[test]
fn unlike_kinds_are_refused_through_arithmetic_and_searches() {
    for rest in [
        "let s = \"123\"\nrule x[1] + 0 == s[1]",
        "let s = \"123\"\nrule s[x[1]] == 2",
        "rule sum(x) != d for d in split(\"3 4\")",
        "rule text(x[1])[1] == 2",
        "rule join(x) == 12",
        "rule count(x, \"2\") == 1",
        "rule x[1] in \"12\"",
        "rule x[1] not in [\"1\", \"2\"]",
    ] {
        refused("var x[1..2] in 1..3\n", rest, "never equal");
    }
    refused("enum Pet = cat, dog\nvar pet[1..2] in Pet\n", "rule count(pet, \"cat\") == 1", "without quotes");
    counts("var x[1..2] in 1..3\n", "rule sum(x) == v or v == \"?\" for v in picture(\"??\")", 9);
    counts("var x in 1..3\n", "let chart = [1, 2, 3]\nparam marks = chart\nrule marks[x] != \"#\"", 3);
}

#[test]
fn a_truth_at_the_end_of_a_chain_needs_brackets() {
    for rule in ["knight == age > 1", "age > 1 == knight", "knight == age in [2, 3]", "knight == age == 2"] {
        refused(KNIGHT, &format!("rule {rule}"), "`knight iff");
    }
    refused(KNIGHT, "rule age > 1 == true", "chain");
    counts(KNIGHT, "rule knight == (age > 1)", 3);
    counts(KNIGHT, "rule knight == (age > 1) == (age > 2)", 2);
    counts(KNIGHT, "rule 0 <= knight < age == 2", 2);
}

#[test]
fn true_is_not_sought_among_other_values() {
    let bridges = "var e[edges(grid(2))] in 0..2\n";
    for call in ["connected(e)", "single_loop(e)", "acyclic(e)", "single_path(e, (1, 1), (2, 2))", "places(e) == []"] {
        refused(bridges, &format!("rule {call}"), "`v = 2`");
    }
    refused(STONES, "rule connected(rotate(g))", "`v = \"B\"`");
    counts(STONES, "rule connected(g, \"B\")", 14);
    counts(STONES, "rule connected(map(g, x => x != \"W\"))", 14);
    counts("var g[grid(2)] in 0..1\n", "rule connected(g)", 14);
}

#[test]
fn equality_that_rounding_decides_is_refused() {
    for rule in [
        "sqrt(a) * sqrt(b) == 4",
        "sqrt(a) * sqrt(b) != 4",
        "sqrt(a) * sqrt(b) - 4 == 0",
        "sqrt(a) * sqrt(b) in [3, 4]",
        "sqrt(a) * sqrt(b) not in 1..20",
        "sqrt(a)^2 == b",
        "real(a) / 10 * 3 == real(b) / 10",
    ] {
        for engine in ENGINES {
            spec(&format!("{ROOTS}rule {rule}\n"), &format!("count --engine {engine}")).fails(2, "`close(a, b)`");
        }
    }
    counts(ROOTS, "rule close(sqrt(a) * sqrt(b), 4)", 5);
    counts(ROOTS, "rule close(sqrt(a) * sqrt(b), 4, 0)", 3);
    counts(ROOTS, "rule sqrt(a * b) == 4", 5);
    counts(ROOTS, "rule sqrt(a) + sqrt(b) == 5", 4);
    counts(ROOTS, "rule exp(a - b) == 1", 20);
    counts(ROOTS, "rule sqrt(a) * sqrt(b) == 4\nrule is_square(a)", 3);
}

#[test]
fn a_backward_range_gets_a_warning() {
    let unknowns = "var x[1..3] in 1..3\nrule x[1] > 0 and sum(x) > 0\n";
    warned(unknowns, "rule x[i] > x[i - 1] for i in 3..2", "`3..2 by -1`");
    warned(unknowns, "rule sum(x[i] for i in 3..1) < 5", "`1..3`");
    warned(unknowns, "param n = 3\nrule x[i] > 1 for i in n..1", "empty");
    warned(unknowns, "rule x[i] > 1 for i in len(x)..1", "empty");
    warned(unknowns, "rule x[1] not in 1..3 by -1", "empty");
    counts(unknowns, "rule sum(x[2..1]) == 0", 27);
    counts(unknowns, "param n = 1\nrule x[i] > x[i - 1] for i in 2..n", 27);
    counts(unknowns, "rule x[i] > x[i - 1] for i in 3..2 by -1", 1);
}

#[test]
fn a_position_that_counts_from_zero_gets_a_warning() {
    warned(PRICES, "var i in 0..2\nrule price[i] > 0", "from 1 to 3");
    warned(PRICES, "var n in 1..9\nrule price[n % 3] > 0", "from 0 to 2");
    warned("var g[grid(2, 3)] in bool\n", "var c in 0..2\nrule g[1, c] and count(g) == 1", "from 1 to 3");
    counts(PRICES, "var i in 0..2\nrule price[i + 1] > 0", 3);
    counts(PRICES, "var i in 0..3\nrule i == 0 or price[i] > 1", 3);
    counts(PRICES, "var i in 0..2\nrule get(price, i, 0) > 0", 2);
}

#[test]
fn many_puzzles_share_one_warning() {
    let source = "param clues = \"1\"\nvar x in 1..3\nrule x >= numbers(clues)[1] and x not in 3..1\n";
    let folder = Folder::with(&[("s.puz", source), ("each", "1\n---\n2\n")]);
    let outcome = folder.puzzlec("count s.puz --each each").exits(0);
    assert_eq!((&*outcome.stdout, outcome.stderr.matches("warning:").count()), ("3\n2\n", 1));
}
