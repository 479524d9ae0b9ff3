//! Mutates the bundled specs at random, and puts them through the parser, the resolver and the formatter.
//!
//! `PUZZLEC_FUZZ_SECONDS` makes each test run for that long, and `PUZZLEC_FUZZ_SEED` changes where it starts.

use super::analyse;
use crate::diagnostic::{Sources, report};
use crate::files::NoFiles;
use crate::stop::Stop;
use crate::syntax::token::{RESERVED, TokenKind, Tokens};
use crate::{bundled, syntax};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

const QUICK_CASES: u64 = 500;
const FRAGMENTS: &str = "( ) [ ] { } , : = => -> .. - ^ / // == != \" \"\"\" f\" f\"{ }\" {{ \\ # ' . _ 0 1e9 1.5 \
    é 𐐀 \u{301} “ \u{a0} \u{feff} by set cost with some base distinct knows( solutions plan";
const SPACES: [&str; 10] = ["", "", " ", "   ", "\t", "\n      ", "\r\n\t", "\n\n  ", " # (\"\n    ", "\n# é\n   "];

/// Runs `check` on a text for each seed, and shows the text if that fails.
fn for_each_case(make: impl Fn(&mut Pcg64) -> String, mut check: impl FnMut(&str)) {
    let setting = |name: &str| std::env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let (first, started) = (setting("PUZZLEC_FUZZ_SEED").unwrap_or(0), Instant::now());
    let duration = setting("PUZZLEC_FUZZ_SECONDS").map(Duration::from_secs);
    let goes_on = |cases: &u64| duration.map_or(*cases < QUICK_CASES, |duration| started.elapsed() < duration);
    let cases = (0..).take_while(goes_on).map(|case| {
        let text = make(&mut Pcg64::seed_from_u64(first + case));
        assert!(panic::catch_unwind(AssertUnwindSafe(|| check(&text))).is_ok(), "seed {}: {text:?}", first + case);
    });
    println!("{} cases", cases.count());
}

fn sample(random: &mut Pcg64) -> &'static str {
    bundled::examples().chain(bundled::modules()).collect::<Vec<_>>().choose(random).unwrap().source
}

/// The start and end of a token, or sometimes of a character.
fn place(text: &str, random: &mut Pcg64) -> (usize, usize) {
    let places: Vec<_> = if random.random_ratio(1, 4) {
        text.char_indices().map(|(at, c)| (at, at + c.len_utf8())).collect()
    } else {
        Tokens::new(text).map(|token| (token.start, token.end())).collect()
    };
    places.choose(random).copied().unwrap_or_default()
}

fn mutant(random: &mut Pcg64) -> String {
    let mut text = sample(random).to_owned();
    let keywords = syntax::keywords::STATEMENTS.iter().map(|keyword| keyword.word);
    let fragments: Vec<_> = FRAGMENTS.split(' ').chain(RESERVED).chain(keywords).chain(["\n", "\r"]).collect();
    for _ in 0..random.random_range(1..5) {
        let (start, end) = place(&text, random);
        let donor = sample(random);
        let (from, to) = place(donor, random);
        let fragment = *fragments.choose(random).unwrap();
        match random.random_range(0..8) {
            0 => text.replace_range(start..end, ""),
            1 => text.replace_range(start..end, fragment),
            2 => text.insert_str(start, fragment),
            3 => text.insert_str(start, &format!("{fragment} ").repeat(random.random_range(1..300))),
            4 => text.replace_range(start..end, &donor[from..to]),
            5 => text.replace_range(start.., &donor[from..]),
            6 => text.push_str(donor),
            _ => text.truncate(end),
        }
    }
    text
}

/// A spec with other space between some of its tokens.
fn respaced(random: &mut Pcg64) -> String {
    let source = sample(random);
    let (mut text, mut copied) = (String::new(), 0);
    let mut previous = TokenKind::Comment;
    for token in Tokens::new(source) {
        let space = SPACES.choose(random).unwrap();
        let may_touch = previous == TokenKind::Symbol || token.kind == TokenKind::Symbol;
        let changes = token.indent.is_none() && (may_touch || !space.is_empty()) && random.random_ratio(1, 5);
        text.extend([if changes { space } else { &source[copied..token.start] }, token.text]);
        (copied, previous) = (token.end(), token.kind);
    }
    text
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

fn format(text: &str) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.add("spec", text);
    syntax::format(&sources, file).ok()
}

/// Says whether the text parses.
fn check_formatter(text: &str) -> bool {
    let Some(tidy) = format(text) else { return false };
    assert_eq!(meaning(&tidy), meaning(text));
    assert_eq!(format(&tidy), Some(tidy));
    true
}

#[test]
fn any_text_gets_diagnostics_that_point_into_it_and_name_no_grammar_rule() {
    for_each_case(mutant, |text| {
        let mut sources = Sources::default();
        let file = sources.add("spec", text);
        let analysis = analyse(&mut sources, file, &NoFiles, &Stop::default()).unwrap();
        for diagnostic in &analysis.diagnostics {
            let is_inside = |(span, _): &(super::Span, _)| {
                sources.get(span.file).text.get(span.start as usize..span.end as usize).is_some()
            };
            assert!(diagnostic.0.labels.iter().all(is_inside), "{diagnostic:?}");
            let drawn = report(diagnostic, &sources, false);
            assert!(
                drawn.contains("╭─[")
                    && !["EOI", "infix", "key_", "_clause"]
                        .iter()
                        .any(|rule| drawn.contains(rule) && !text.contains(rule)),
                "{drawn}"
            );
        }
        check_formatter(text);
    });
}

#[test]
fn formatting_never_changes_meaning_and_a_second_time_changes_nothing() {
    let mut parsed = Vec::new();
    for_each_case(respaced, |text| parsed.push(check_formatter(text)));
    assert!(parsed.iter().filter(|&&did| did).count() > parsed.len() / 2, "too few of the cases parse");
}
