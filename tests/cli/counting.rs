//! Counts far too large to visit, each against a formula or a figure from the literature.

use crate::runner::spec;
use num_bigint::BigUint;

/// The time limit turns a count that falls back to search into a failure rather than a hang.
#[track_caller]
fn count(statements: &[&str], options: &str) -> BigUint {
    spec(&statements.join("\n"), &format!("count --timeout 120 {options}")).succeeds().trim().parse().unwrap()
}

#[track_caller]
fn counts(statements: &[&str], expected: impl Into<BigUint>) {
    assert_eq!(count(statements, ""), expected.into());
}

/// For a count that a search could reach too, though later.
#[track_caller]
fn counter_wins(statements: &[&str], expected: u64) {
    let outcome = spec(&statements.join("\n"), "count --stats").exits(0);
    assert_eq!(outcome.stdout, format!("{expected}\n"));
    assert!(outcome.stderr.lines().any(|line| line.split_whitespace().eq(["engine", "count"])), "{}", outcome.stderr);
}

fn factorial(n: usize) -> BigUint {
    (1..=n).map(BigUint::from).product()
}

const DOMINOES: [&str; 3] = [
    "let board = grid(10)",
    "var domino[edges(board)] in bool",
    "rule count(domino[edges(board, c)]) == 1 for c in board",
];

#[test]
fn independent_parts_multiply() {
    counts(&["var x[1..30] in 1..10"], BigUint::from(10u8).pow(30));
    counts(&["var a, b in -2^63..2^63 - 1"], BigUint::from(1u8) << 128);
    counts(&["var x[1..40], y[1..40] in 1..4", "rule x[i] < y[i] for i in 1..40"], BigUint::from(6u8).pow(40));
}

#[test]
fn a_part_with_hidden_unknowns_is_searched_alone() {
    let rules =
        ["var x[1..30] in 1..10", "var square in 0..50", "hidden var root in -9..9", "rule root * root == square"];
    counts(&rules, BigUint::from(10u8).pow(30) * 8u8);
}

#[test]
fn tilings_are_counted_by_their_frontier() {
    counts(&DOMINOES, 258_584_046_368_u64);
}

#[test]
fn a_long_board_is_swept_along_its_length() {
    // The tilings of a strip two cells wide are the Fibonacci numbers.
    let fibonacci = (0..150).fold((BigUint::from(1u8), BigUint::from(1u8)), |(a, b), _| (b.clone(), a + b)).0;
    counts(&["let board = grid(2, 150)", DOMINOES[1], DOMINOES[2]], fibonacci);
}

#[test]
fn shards_of_a_count_add_up() {
    let total: BigUint = (1..=3)
        .map(|shard| count(&["let board = grid(6)", DOMINOES[1], DOMINOES[2]], &format!("--shard {shard}/3")))
        .sum();
    assert_eq!(total, 6728u32.into());
}

#[test]
fn loops_paths_and_trees_are_counted_by_how_the_frontier_is_joined() {
    counts(&["var e[edges(corners(grid(7)))] in bool", "rule single_loop(e)"], 603_841_648_931_u64);
    counts(&["var e[edges(grid(7))] in bool", "rule single_path(e, (1, 1), (7, 7))"], 575_780_564_u64);
    counts(&["var e[edges(grid(6))] in bool", "rule connected(e) and acyclic(e)"], 32_565_539_635_200_u64);
    counts(&["let b = grid(8)", "var next[c in b] in neighbours(b, c)", "rule circuit(next)"], 2 * 4_638_576_u64);
}

#[test]
fn values_that_are_alike_are_counted_once() {
    counts(&["var p[1..30] in 1..30 distinct"], factorial(30));
    counts(&["var g[grid(6)] in 1..6", "rule distinct(line) for line in rows(g) ++ cols(g)"], 812_851_200_u64);
    counts(&["var g[grid(4)] in 1..16 distinct", "rule coprime(a, b) for a, b in neighbours(g)"], 19_611_648_u64);
    let colourings_of_a_ring = BigUint::from(99u8).pow(40) + 99u8;
    counts(&["var g[ring(40)] in 1..100", "rule a != b for a, b in neighbours(g)"], colourings_of_a_ring);
}

#[test]
fn scrambles_of_a_long_word_are_a_multinomial() {
    let word = "antidisestablishmentarianism";
    let repeats: BigUint = ('a'..='z').map(|letter| factorial(word.matches(letter).count())).product();
    let rules = [&format!("let word = \"{word}\""), "var s[keys(word)] in word", "rule sorted(s) == sorted(word)"];
    counts(&rules, factorial(word.len()) / repeats);
}

#[test]
fn sums_are_counted_by_what_is_left_of_them() {
    let coins = "let coins = [1, 2, 5, 10, 20, 50, 100, 200]";
    counts(
        &[coins, "var used[c in coins] in 0..1000 // c", "rule sum(c * used[c] for c in coins) == 1000"],
        321_335_886_u64,
    );
    counts(
        &["var g[grid(10)] in bool", "rule count(line) == 5 for line in rows(g) ++ cols(g)"],
        6_736_218_287_430_460_752_u64,
    );
}

#[test]
fn digit_rules_on_a_long_number_are_counted_by_its_digits() {
    // Digits that never fall are a multiset of up to 15 from 1..9.
    counts(&["var n in 1..10^15 - 1", "rule increasing(digits(n), strict = false)"], 1_307_503_u32);
    let no_repeats = ["var n in 1..10^15 - 1", "rule a != b for a, b in windows(digits(n), 2)"];
    counts(&no_repeats, (1..=15).map(|length| 9_u64.pow(length)).sum::<u64>());
    let of_37_digits = (BigUint::from(10u8).pow(37) + 3u8) / 7u8;
    counts(&["var d[1..37] in 0..9", "rule number(d) % 7 == 3"], of_37_digits);
}

#[test]
fn a_divisor_that_depends_on_the_digits_is_taken_value_by_value() {
    let digits = |n: u32| std::iter::successors(Some(n), |n| Some(n / 10).filter(|&n| n > 0)).map(|n| n % 10);
    let harshad = (1..=654_321).filter(|&n| n % digits(n).sum::<u32>() == 0).count();
    counts(&["var n in 1..654_321", "rule n % sum(digits(n)) == 0"], harshad);
    let by_each = (1..=654_321).filter(|&n| digits(n).all(|digit| digit != 0 && n % digit == 0)).count();
    counts(&["var n in 1..654_321", "rule all(d != 0 and n % d == 0 for d in digits(n))"], by_each);
}

#[test]
fn walks_are_counted_by_what_is_still_forbidden() {
    let steps = "var step[1..12] in orthogonal";
    counts(&[steps, "rule distinct([(0, 0)] ++ [sum(step[1..k]) for k in 1..12])"], 324_932_u32);
    // A closed walk is a pair of closed walks on the diagonals.
    counts(&["var step[1..30] in orthogonal", "rule sum(step) == (0, 0)"], 155_117_520_u64.pow(2));
}

#[test]
fn forbidden_places_are_a_permanent() {
    let derangements = (1..=18_i64).fold(1, |before, n| n * before + if n % 2 == 0 { 1 } else { -1 });
    counts(&["var seat[1..18] in 1..18 distinct", "rule seat[i] != i for i in 1..18"], derangements.unsigned_abs());
}

#[test]
fn polyominoes_are_counted_by_the_frontiers_that_can_be_joined() {
    let touches = "rule any(first(rows(on))) and any(first(cols(on)))";
    counts(&["var on[grid(10)] in bool", "rule count(on) == 10 and connected(on)", touches], 36_446_u32);
}

#[test]
fn a_limit_caps_a_count_that_was_not_visited() {
    assert_eq!(count(&DOMINOES, "--limit 100000000000"), 100_000_000_000_u64.into());
}

#[test]
fn a_large_system_of_parities_is_solved_by_elimination() {
    // Lights Out has 2^8 ways to light a dark board of side 16, and one for a side of 40. With a king's steps, 25 has one.
    let lights = |board: &str, rule: &str| {
        count(&[&format!("let b = {board}"), "var p[b] in bool", &format!("rule {rule} for c in b")], "--engine learn")
    };
    let lit = "(p[c] + count(neighbours(p, c))) % 2 == 1";
    assert_eq!(lights("grid(16)", lit), 256u32.into());
    assert_eq!(lights("grid(40)", lit), 1u8.into());
    assert_eq!(lights("grid(25, steps = king)", lit), 1u8.into());
    // Each edge is at two cells, so the cells cannot have an odd number of edges in all.
    let odd_degrees = ["let b = grid(21)", "var e[edges(b)] in bool", "rule is_odd(count(e[edges(b, c)])) for c in b"];
    assert_eq!(count(&odd_degrees, "--engine learn"), BigUint::ZERO);
}

#[test]
fn elimination_keeps_the_solutions_whatever_the_signs_and_weights() {
    for rule in [
        "x[i] != x[i + 9] or i % 20 == 0",
        "(x[i] - x[i + 1] + x[i + 9]) % 2 == (i % 3 == 0)",
        "is_odd(i + sum((2 * k - 5) * x[i + k] for k in 0..8) - 3 * (x[i + 9] < 0))",
    ] {
        let source = format!("var x[1..90] in [-3, 2]\nrule {rule} for i in 1..81\ngiven x = {{1: 2, 2: -3, 4: -3}}");
        let list = |engine| spec(&source, &format!("run --sort --format line --engine {engine}")).succeeds();
        assert_eq!(list("learn"), list("search"), "{rule}");
    }
}

#[test]
fn a_deep_recursion_is_counted_by_decision_diagram() {
    // A strip of two rows has 2 * 3^(n - 2) strong orientations.
    let rules = [
        "let town = grid(2, 9)",
        "var forward[edges(town)] in bool",
        "def leads(a, b) = if a < b then forward[a, b] else not forward[b, a]",
        "def reaches(a, b, n) = a == b or n > 0 and any(leads(a, c) and reaches(c, b, n - 1) for c in neighbours(town, a))",
        "rule reaches(c, (1, 1), 17) and reaches((1, 1), c, 17) for c in town",
    ];
    counter_wins(&rules, 2 * 3_u64.pow(7));
}

#[test]
fn sets_with_distinct_differences_are_counted_by_their_residuals() {
    // OEIS A143823.
    counter_wins(&["var chosen in subsets(1..37)", "rule distinct(b - a for a, b in pairs(chosen))"], 567_536);
}
