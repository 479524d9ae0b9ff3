use super::*;
use crate::diagnostic::Sources;
use ast::Kind;

fn formatted(text: &str) -> String {
    let mut sources = Sources::default();
    let file = sources.add("spec", text);
    format(&sources, file).unwrap()
}

#[test]
fn the_formatter_spaces_tokens_by_their_part() {
    for (written, tidy) in [
        ("rule(a+b)*-c==f (x ,y)[ 1 ]", "rule (a + b) * -c == f(x, y)[1]"),
        ("var g [grid(3)]in 1 .. n*n distinct", "var g[grid(3)] in 1..n*n distinct"),
        ("show 9..1 by-2++[2 ^ - 1,1/2,a/2]", "show 9..1 by -2 ++ [2^-1, 1/2, a / 2]"),
        ("expect some(by)-1<with with by={1:x=>x}", "expect some (by) - 1 < with with by = {1: x => x}"),
        ("move\"a\"set set[1]=cost cost(cost)", "move \"a\" set set[1] = cost cost (cost)"),
        ("show  f\"{ a+b :>3} {f\"{c }\"}\"++\"x  y\"", "show f\"{ a+b :>3} {f\"{c }\"}\" ++ \"x  y\""),
    ] {
        assert_eq!(formatted(written), format!("{tidy}\n"));
    }
}

#[test]
fn the_formatter_keeps_comments_pictures_and_tables() {
    let written = "\n\n  #one\n  let p=\"\"\"\n   # .  \n    \"\"\"# two \n\n\n\n  \
        let t=[\n    [ 1,  2],\n    [10, -3],\n  ]\n  rule a\n\t\t# three\n\t\tand b\n# four";
    let tidy = "#one\nlet p = \"\"\"\n   # .  \n    \"\"\"  # two\n\n\
        let t = [\n  [ 1,  2],\n  [10, -3],\n]\nrule a\n  # three\n  and b\n# four\n";
    assert_eq!(formatted(written), tidy);
}

#[test]
fn the_formatter_keeps_a_byte_order_mark_and_crlf() {
    assert_eq!(
        formatted("\u{feff}show  1\r\nshow \"\"\"\n a\r\n\"\"\""),
        "\u{feff}show 1\r\nshow \"\"\"\r\n a\r\n\"\"\"\r\n"
    );
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn a_long_text_drops_its_indent_and_its_blank_ends() {
    for (written, value) in
        [("\r\n  a\r\n\r\n   b\r\n ", "a\n\n b"), ("\n\n\ta\n\n", "\na\n"), ("a \"b\"", "a \"b\""), ("", "")]
    {
        let parsed = expression(&format!("\"\"\"{written}\"\"\""), 0).unwrap();
        assert!(matches!(&parsed.kind, Kind::Text(text) if text == value), "{parsed:?}");
    }
}

#[test]
fn a_second_pair_of_brackets_makes_a_lambdas_parameters_one_pattern() {
    for (written, count) in [("() => 1", 0), ("a => 1", 1), ("(a) => 1", 1), ("(a, b) => 1", 2), ("((a, b)) => 1", 1)] {
        assert!(
            matches!(expression(written, 0).unwrap().kind, Kind::Lambda(parameters, _) if parameters.len() == count),
            "{written}"
        );
    }
}

#[test]
fn tabs_and_spaces_may_mix_only_where_the_width_of_a_tab_does_not_matter() {
    let parses = |text: &str| statements(text, 0).unwrap().map(|parsed| parsed.is_ok()).collect::<Vec<_>>();
    assert_eq!(parses("  show 1\n\t+ 2\n  show 3"), [true, true]);
    assert_eq!(parses("\tshow 1\n    show 2"), [true, false]);
    assert_eq!(parses("  show 1\nshow 2\n  show 3"), [true, false, true]);
}

#[test]
fn the_grammar_agrees_with_the_tables_of_words() {
    for keyword in &keywords::STATEMENTS {
        assert!(statements(keyword.example, 0).unwrap().all(|parsed| parsed.is_ok()), "{}", keyword.example);
    }
    for word in token::RESERVED {
        assert!(
            expression(&format!("{word} => 1"), 0).is_err() && expression(&format!("{word}_ => 1"), 0).is_ok(),
            "{word}"
        );
    }
}
