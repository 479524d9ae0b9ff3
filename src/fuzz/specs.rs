//! The parser, with the resolver behind it, and the formatter.

use super::mutate::Mutator;
use super::{Target, run, texts_in};
use crate::diagnostic::{Diagnostic, Sources, Span, report};
use crate::files::NoFiles;
use crate::resolve::{self, Place};
use crate::stop::Stop;
use crate::syntax::token::{RESERVED, TokenKind, Tokens};
use crate::{bundled, syntax};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const SYMBOLS: &str = "( ) [ ] { } , : = => -> .. - + ++ * ^ / // % == != < >= \" \"\"\" f\" f\"{ }\" {{ }} \\ # ' . _ 1e9 \
    1.5 1_0 “ :>8.2f by set cost with some every base distinct knows( solutions plan";
const WRAPPERS: &[(&str, &str)] = &[
    ("(", ")"),
    ("(", ",)"),
    ("[", "]"),
    ("{1: ", "}"),
    ("abs(", ")"),
    ("f(a = ", ")"),
    ("f\"{", "}\""),
    ("f\"{", ":#<3}\""),
    ("\"\"\"", "\"\"\""),
    ("-", ""),
    ("not ", ""),
    ("2^", ""),
    ("1 + ", "..2"),
    ("x => ", ""),
    ("((a, b), c) => ", ""),
    ("if true then ", " else 1"),
    ("if ", " then 1 else 1"),
    ("if true then 1 else ", ""),
    ("[1 for i in ", " if i]"),
    ("", "[1]"),
    ("", "(1)"),
    ("", " for _ in []"),
    ("", " not # in\n  in []"),
];
const SPACES: [&str; 10] = ["", "", " ", "   ", "\t", "\n      ", "\r\n\t", "\n\n  ", " # (\"\n    ", "\n# é\n   "];
/// Parts of the names of grammar rules, which mean nothing to the reader of a message.
const JARGON: [&str; 4] = ["EOI", "infix", "key_", "_clause"];

fn mutator() -> Mutator {
    let bundled = bundled::examples().chain(bundled::modules()).map(|spec| spec.source.to_owned());
    let keywords = syntax::keywords::STATEMENTS.iter().map(|keyword| keyword.word);
    let words = SYMBOLS.split(' ').chain(RESERVED).chain(keywords).chain(SPACES).chain(["\n"]).collect();
    Mutator { corpus: bundled.chain(texts_in("tests/cases".as_ref())).collect(), words, wrappers: WRAPPERS }
}

struct Parser(Mutator);

impl Target for Parser {
    fn input(&self, random: &mut Pcg64) -> String {
        self.0.mutant(random)
    }

    fn check(&self, text: &str, random: &mut Pcg64) -> bool {
        let mut sources = Sources::default();
        let file = sources.add("spec", text);
        let analysis = resolve::analyse(&mut sources, file, &NoFiles, &Stop::default()).unwrap();
        assert!(analysis.references.iter().all(|(span, _)| is_inside(*span, &sources)));
        for diagnostic in &analysis.diagnostics {
            check_diagnostic(diagnostic, &sources, text);
        }
        // The rest of a statement is often an expression, as the command line takes them.
        let rests: Vec<_> = text.lines().filter_map(|line| Some(line.split_once(' ')?.1)).collect();
        let value = sources.add("value", rests.choose(random).unwrap_or(&""));
        if let Err(mistake) = resolve::expression(&analysis.program, &sources, value, Place::Rule) {
            check_diagnostic(&mistake, &sources, text);
        }
        !analysis.has_mistakes()
    }
}

fn is_inside(span: Span, sources: &Sources) -> bool {
    sources.get(span.file).text.get(span.start as usize..span.end as usize).is_some()
}

fn check_diagnostic(diagnostic: &Diagnostic, sources: &Sources, text: &str) {
    assert!(diagnostic.0.labels.iter().all(|(span, _)| is_inside(*span, sources)), "{diagnostic:?}");
    let drawn = report(diagnostic, sources, false);
    assert!(drawn.contains("╭─[") && !drawn.contains(['\x1b', '\r', '\u{202e}']), "{drawn}");
    assert!(JARGON.iter().all(|word| !drawn.contains(word) || text.contains(word)), "{drawn}");
}

#[test]
fn the_parser_gives_a_program_or_messages_that_point_into_the_text() {
    run(500, Parser(mutator()));
}

struct Formatter(Mutator);

impl Target for Formatter {
    /// A spec that has kept the changes that parse, with other space between some of its tokens.
    fn input(&self, random: &mut Pcg64) -> String {
        let mut source = self.0.sample(random).to_owned();
        for _ in 0..random.random_range(0..4) {
            let mut changed = source.clone();
            self.0.mutate(&mut changed, random);
            if random.random_ratio(1, 20) || format(&changed).is_some() {
                source = changed;
            }
        }
        respaced(&source, random)
    }

    fn check(&self, text: &str, _: &mut Pcg64) -> bool {
        let Some(tidy) = format(text) else { return false };
        assert_eq!(meaning(&tidy), meaning(text));
        assert_eq!(format(&tidy), Some(tidy));
        true
    }
}

fn respaced(source: &str, random: &mut Pcg64) -> String {
    let (mut text, mut copied, mut previous) = (String::new(), 0, TokenKind::Comment);
    let rarity = *[3, 10, 100].choose(random).unwrap();
    for token in Tokens::new(source) {
        let space = SPACES.choose(random).unwrap();
        let may_touch = previous == TokenKind::Symbol || token.kind == TokenKind::Symbol;
        let changes = token.indent.is_none() && (may_touch || !space.is_empty()) && random.random_ratio(1, rarity);
        text.extend([if changes { space } else { &source[copied..token.start] }, token.text]);
        (copied, previous) = (token.end(), token.kind);
    }
    text + &source[copied..]
}

fn format(text: &str) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.add("spec", text);
    syntax::format(&sources, file).ok()
}

/// The tree without its spans, and the comments.
fn meaning(text: &str) -> (String, Vec<&str>) {
    let statements =
        || syntax::statements(text, 0).unwrap().map(|parsed| parsed.map_err(|broken| broken.mistake).unwrap());
    let tree = syntax::with_room(|| format!("{:?}", statements().collect::<Vec<_>>()));
    let tree = tree.split("Span { file").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)).collect();
    let comments =
        Tokens::new(text).filter(|token| token.kind == TokenKind::Comment).map(|token| token.text.trim_end());
    (tree, comments.collect())
}

#[test]
fn the_formatter_keeps_the_tree_and_the_comments_and_a_second_run_changes_nothing() {
    run(300, Formatter(mutator()));
}
