//! Long computations: streams, remembered calls, plain loops, and the budget for compiling.

use crate::runner::spec;

#[test]
fn a_generator_may_be_longer_than_any_list() {
    assert_eq!(spec("show sum(1 for _ in 1..5_000_001)\n", "run").succeeds(), "5000001\n");
    assert_eq!(spec("show any(p[9] == 11 for p in permutations(1..12))\n", "run").succeeds(), "true\n");
}

#[test]
fn a_mistake_in_a_long_loop_names_its_pass() {
    spec("show sum(1 / (70_000 - n) > 0 for n in 1..6_000_000)\n", "run").fails(2, "when n = 70000");
    spec("show any(1 / (p[9] - 11) > 1 for p in permutations(1..12))\n", "run").fails(2, "division by zero");
}

#[test]
fn a_game_on_tuples_is_solved_by_plain_recursion() {
    let game = "def wins((a, b)) = any(not wins(p) for k in 1..max(a, b) for p in [(a - k, b), (a, b - k), (a - k, b - k)] if min(p) >= 0)";
    assert_eq!(spec(&format!("{game}\nshow [b for b in 1..40 if not wins((21, b))]\n"), "run").succeeds(), "[34]\n");
}

#[test]
fn the_first_in_order_are_found_among_countless_solutions() {
    let source = "var x[1..30] in 1..30 distinct\nrule x[1] > x[2]\nshow join(x[[1, 2, 29, 30]], \" \")\n";
    assert_eq!(spec(source, "run --sort --limit 2").succeeds(), "2 1 29 30\n2 1 30 29\n");
}

#[test]
fn a_total_over_among_is_worked_out_once_for_each_view() {
    assert_eq!(
        spec("var x in 1..40_000\nthen x == max(among(x % 2, x))\nshow x\n", "run").succeeds(),
        "39999\n40000\n"
    );
}

#[test]
fn a_rule_that_would_swell_is_evaluated() {
    let source = "var a, b in 1..4\nrule count(i * a % 7 == b for i in 1..7000 * a) == 2000\n";
    assert_eq!(spec(source, "count").succeeds(), "4\n");
}

#[test]
fn an_objective_with_no_term_keeps_its_ties() {
    let source = "var n in 1..12_000\ndef chain(x) = if x < 10 then 0 else 1 + chain(product(digits(x)))\nmaximize (chain(n), n // 10)\nshow n\n";
    assert_eq!(spec(source, "run --all --sort").succeeds(), "8876\n");
}

#[test]
fn plain_loops_work_out_an_unknown_that_an_equation_gives() {
    let source = "def f(n) = if n < 10 then n else n % 10 + f(n // 10)^2 % 1000\nvar a in 1..3000\nvar b in 1..10^12\nrule b == sum(f(a * k) for k in 1..a % 5) + 1\n";
    assert_eq!(spec(source, "count").succeeds(), "3000\n");
}
