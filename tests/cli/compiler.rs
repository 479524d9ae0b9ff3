//! The compiler finds the shape of each natural way to write a rule, and that shape means what the rule does.

use crate::runner::spec;

/// The rule must compile without evaluation, to include the shape, and have as many solutions as evaluation finds:
/// as it stands, denied, and under a condition.
#[track_caller]
fn compiles_to(shape: &str, unknowns: &str, rule: &str) {
    for (form, rule) in [rule.to_string(), format!("not ({rule})"), format!("excused or ({rule})")].iter().enumerate() {
        let source = format!("{unknowns}\nvar excused in bool\nrule {rule}\n");
        let expected = spec(&source, "count --engine naive").succeeds();
        for engine in ["search", "learn"] {
            let outcome = spec(&source, &format!("count --engine {engine} --stats")).exits(0);
            assert_eq!(outcome.stdout, expected, "{engine} on\n{source}");
            assert!(!outcome.stderr.contains(" evaluation"), "{source}{}", outcome.stderr);
            assert!(form > 0 || outcome.stderr.contains(shape), "no {shape} for\n{source}{}", outcome.stderr);
        }
    }
}

#[test]
fn arithmetic_has_shapes() {
    compiles_to("domain filter", "var x in -50..50", "x % 7 == 3 and is_even(x^2 // 3)");
    compiles_to("linear sum", "var x[1..9] in 0..1", "sum(i * x[i] for i in 2..9 if x[i - 1] != 1) == 12");
    compiles_to("distinct", "var x[1..2] in -1..2", "distinct(7 // x[1], 3, x[2])");
    compiles_to("table", "var a, b in 1..12", "coprime(a, b)");
    let signed = "var x[1..9] in 0..1\nlet a = number(x[1..5], 2) - 16\nlet b = number(x[6..9], 2) - 8";
    compiles_to("product", signed, "a * b == a + b + 35 or a * b * b > 500 and excused");
    compiles_to("min or max", "var x[1..9] in 0..1", "max(x[1..5]) > min(x[4..9])");
}

#[test]
fn remainders_of_a_running_total_have_shapes() {
    compiles_to("table", "var x[1..5] in 1..5", "all(sum(x[1..k - 1]) % 7 + x[k] <= 7 for k in 1..5)");
    compiles_to("table", "var x[1..5] in -2..2", "all((sum(x[1..k]) + k) % -4 != -1 for k in 1..5)");
}

#[test]
fn lists_have_shapes() {
    compiles_to("distinct", "var x[1..4] in 1..4", "distinct(x[i] + i for i in 1..4)");
    compiles_to("cover", "var s[1..5] in \"abc\"", "sorted(s) == sorted(\"cabba\")");
    compiles_to("cover", "var a, b in 1..45", "sorted(digits([a, b])) == [1, 2, 3]");
    compiles_to("linear sum", "var x[1..4] in 1..4", "x == sorted(x)");
    compiles_to("table", "var s[1..3] in \"a\"..\"h\"", "join(s) in words(3)");
    compiles_to("element", "var x[1..9] in 0..1\nvar i in 0..10", "x[i] + x[1] == 2");
    compiles_to("clause", "var x[1..4] in bool", "not same(x)");
    compiles_to("cover", "var a, b in 1..260", "sorted(f\"{a}{b}\") == sorted(\"1223\")");
    let picked = "any(sum(trio) == 12 for trio in combinations([i for i in 1..9 if x[i]], 3))";
    compiles_to("clause", "var x[1..9] in bool", picked);
    compiles_to("blocks", "var x[1..9] in bool", "blocks(x) == [2, 1, 3]");
    compiles_to("automaton", "var x[1..9] in 0..1", "matches(x, \"(01|1)*0\")");
    compiles_to("circuit", "var next[1..4] in 1..4", "circuit(next)");
}

#[test]
fn every_wording_of_distinct_has_its_shape() {
    let (pairs, gaps) =
        ("var a[1..3], b[1..3] in 1..2", "var x[1..5] in 0..4\nlet gaps = [abs(p - q) for p, q in windows(x, 2)]");
    compiles_to("1 distinct", pairs, "distinct(zip(a, b))");
    compiles_to("1 distinct", pairs, "distinct([[a[i], (b[i], a[1])] for i in 1..3])");
    compiles_to("1 distinct", pairs, "all(p != q for p, q in pairs(zip(a, b) ++ [(1, 2)]))");
    for apart in
        ["a[i] != a[j] or b[i] != b[j]", "not (a[i] == a[j] and b[i] == b[j])", "a[i] == a[j] implies b[i] != b[j]"]
    {
        compiles_to(
            "1 distinct",
            "var a[1..4] in 1..3\nvar b[1..4] in 1..2",
            &format!("all({apart} for i, j in pairs(1..4))"),
        );
    }
    compiles_to("1 distinct", "var s[1..4] in \"abc\"", "distinct(join(w) for w in windows(s, 2))");
    compiles_to("1 distinct, 4 table", gaps, "distinct(gaps)");
    for rule in [
        "all(t in gaps for t in 1..4)",
        "all(any(gap == t for gap in gaps) for t in 1..4)",
        "all(count(gaps, t) == 1 for t in 1..4)",
        "all(count(gap == t for gap in gaps) <= 1 for t in 0..4)",
        "all(p != q for p, q in pairs(gaps))",
        "len(unique(gaps)) == 4",
    ] {
        compiles_to("1 distinct", gaps, rule);
    }
    // One value is left free, so these say less than `distinct` does.
    compiles_to("clause", gaps, "all(t in gaps for t in 1..3)");
    compiles_to("linear sum", gaps, "all(count(gaps, t) <= 1 for t in 1..4)");
}

#[test]
fn the_repeats_of_each_item_share_a_count_for_each_value() {
    let items = "var x[1..7] in 1..4";
    compiles_to("", items, "all(count(x, v) == v for v in x)");
    compiles_to("", items, "all(count(w == v for w in list(x) ++ [2, 2]) > v for v in x)");
    compiles_to("4 linear sum", items, "all(count(x, v) <= 2 for v in x)");
    // One item is left free, so a value that only it has may come once.
    compiles_to("", items, "all(count(x, v) >= 2 for v in x[2..7])");
}

#[test]
fn an_extreme_takes_each_item_once() {
    let sizes = "var used[1..12] in bool\nlet sizes = [i % 3 + 1 for i in 1..12 if used[i]]";
    compiles_to("", sizes, "max(sizes) - min(sizes) == 1");
}

#[test]
fn terms_share_their_helpers() {
    let amounts = "all(any(s[i] + s[j] == v for i in 1..4 for j in i..4) for v in 1..5)";
    compiles_to("6 linear sum", "var s[1..4] in 0..4", amounts);
    let tiles = "var tile[1..3] in 1..3 distinct\nvar turn[1..3] in 0..2\n\
                 def edge(i, side) = [[0, 1, 2], [1, 1, 0], [2, 0, 0]][tile[i]][(side + turn[i]) % 3 + 1]";
    compiles_to("table", tiles, "edge(1, 0) == edge(2, 1) and edge(2, 0) == edge(3, 1) and edge(1, 2) != 1");
    let boxes = "var x[1..2], y[1..2] in 0..5";
    compiles_to("4 linear sum", boxes, "x[1] + 3 <= x[2] or x[2] + 2 <= x[1] or y[1] + 3 <= y[2] or y[2] + 2 <= y[1]");
    compiles_to("table", "var a, b in 0..26\nvar c in [0, 5, 26]", "c == abs(a - b)");
    compiles_to(
        "linear sum",
        "var x[1..9] in bool",
        "sum(i for i in 1..9 if x[i]) == 1 + sum(i for i in 1..9 if not x[i])",
    );
}

#[test]
fn options_that_use_up_a_count_lose_no_solution() {
    for limit in ["== 2", "<= 2", "<= 3"] {
        let rule = format!("count(x) {limit} and any(x[i] and x[i + 3] for i in 1..10)");
        compiles_to("clause", "var x[1..13] in bool", &rule);
    }
}

#[test]
fn hall_sets_lose_no_solution() {
    compiles_to("distinct", "var a, b in 1..2\nvar c, d in 1..4\nvar e, f in 1..7", "distinct(a, b, c, d, e, f)");
}

#[test]
fn roots_compare_by_their_squares() {
    let unknowns = "var a in -2..30\nvar b in [-90, 0, 20, 40, 60, 100, 150]";
    for comparison in ["==", "!=", "<", "<=", ">", ">="] {
        compiles_to("table", unknowns, &format!("sqrt(400 * a) {comparison} b"));
        compiles_to("table", unknowns, &format!("b / 3 {comparison} sqrt(400 * a / 9)"));
    }
    compiles_to("domain filter", unknowns, "is_integer(sqrt(225 * a / 4))");
    let least = spec("var a in 3..5000\nminimize sqrt(a + 1)\nshow best\n", "run --engine search").exits(0);
    assert_eq!(least.stdout, "a = 3\n2\n");
}

#[test]
fn a_guard_excuses_only_the_mistakes_that_it_rules_out() {
    let unknowns = "var s[1..3] in [blank, (1, 2), (2, 2), (3, 1)]";
    compiles_to("", unknowns, "sum(x[1] for x in s if x != blank) == 4");
    compiles_to("", unknowns, "all(x == blank or sum(x) == 4 for x in s)");
    for rule in [
        "s[1] != blank and s[1][1] == 1 or s[1][1] == 2",
        "s[1] != blank and low or low where low = s[1][1] == 1",
        "s[2] == blank or s[1][1] == 1",
    ] {
        let source = format!("{unknowns}\ndef ok() = {rule}\nrule ok()\n");
        for engine in ["naive", "search"] {
            spec(&source, &format!("count --engine {engine}")).fails(2, "blank");
        }
    }
}

#[test]
fn long_numbers_compare_in_dictionary_order() {
    for comparison in ["==", "<", ">="] {
        let rule = format!("number(x[1..5], 2^17) {comparison} number(x[6..10], 2^17)");
        compiles_to("linear sum", "var x[1..10] in 0..1", &rule);
    }
    compiles_to("1 linear sum", "var x[1..6] in 1..3", "x[1..3] < x[4..6]");
}

#[test]
fn a_remainder_takes_the_remainders_of_the_weights() {
    compiles_to("domain filter", "var x[1..9] in 0..2", "number(x) % 5 == 2");
    compiles_to("", "var x[1..9] in 0..1", "(7 - number(x)) % 7 == 3");
}

#[test]
fn sums_that_must_be_squares_are_combined() {
    let sums = "var p, q, r in 1..600\nrule p < q < r\nrule is_square(a + b) for a, b in pairs([p, q, r])\n";
    let is_square = |n: i64| n.isqrt().pow(2) == n;
    let couples = (1..=600).flat_map(|q| (1..q).map(move |p| (p, q))).filter(|(p, q)| is_square(p + q));
    let triples = couples.flat_map(|(p, q)| (q + 1..=600).filter(move |r| is_square(p + r) && is_square(q + r)));
    assert_eq!(spec(sums, "count --engine search").succeeds(), format!("{}\n", triples.count()));
}

#[test]
fn boards_have_shapes() {
    let (cells, edges) = ("var g[grid(3)] in bool", "var e[edges(grid(2, 4))] in bool");
    compiles_to("connected", cells, "connected(g, false)");
    compiles_to("region", cells, "len(region(g, (2, 2))) == 4");
    compiles_to("region", cells, "all(count(c in area for c in [(1, 1), (3, 3)]) == 1 for area in regions(g, true))");
    compiles_to("region", cells, "sorted(len(area) for area in regions(g, true)) == [1, 1, 3]");
    compiles_to("region", cells, "len(regions(g)) == 3");
    compiles_to("choice of places", cells, "places(g) in placements([(1, 1), (1, 2), (2, 1)], grid(3))");
    compiles_to("loop", cells, "single_loop(walls(g))");
    compiles_to("loop", edges, "single_loop(e)");
    compiles_to("path", edges, "single_path(e, (1, 1), (2, 4))");
    let ends = "var e[edges(grid(2, 3))] in bool\nvar a, b in grid(2, 3)";
    compiles_to("path", ends, "single_path(e, a, b)");
    compiles_to("path", ends, "single_path(e, (1, 2), b, false)");
    compiles_to("acyclic", edges, "acyclic(e)");
}

#[test]
fn sums_beyond_a_machine_word_are_exact() {
    compiles_to("linear sum", "var x[1..9] in 0..1", "sum(3^(9 * i) * x[i] for i in 1..9) > 3^81 + 3^45");
    let wide = "var x, y in 0..2^63 - 1\nrule x + y == 10\n";
    assert_eq!(spec(wide, "count").succeeds(), "11\n");
    let long = "letters ABABABABABABABABABABABAB + BABABABABABABABABABABABA == CCCCCCCCCCCCCCCCCCCCCCCC\n";
    assert_eq!(spec(long, "count").succeeds(), "32\n");
}

#[test]
fn large_domains_are_not_walked() {
    let factors = "var a, b in 1..10^12\nrule a * b == 600_851_475_143 and a < b\n";
    assert_eq!(spec(factors, "count").succeeds(), "8\n");
    let cubes = "var n in 1..10^18\nrule is_square(n) and is_cube(n) and n < 10^6\n";
    assert_eq!(spec(cubes, "count").succeeds(), "9\n");
}

#[test]
fn a_bound_on_a_wide_product_bounds_its_factors() {
    for (unknowns, rule, solutions) in [
        ("a, b in 1..10^18", "a * b <= 6", 14),
        ("a, b in 1..10^18", "13 > 2 * a * b", 14),
        ("a, b in 0..10^18", "(a + 1) * (b + 1) <= 6", 14),
        ("a, b in 1..10^18", "product([a, b]) + a <= 6", 8),
        ("a, b in -10^18..10^18", "a * b == -3", 4),
        ("a, b in -2^63..2^63 - 1", "a^2 + b^2 == 25", 12),
        ("k in 0..10^12", "k * k <= 4", 3),
        ("k in -10^12..10^12", "k * k == 10^22", 2),
        ("k in -10^12..10^12", "k^4 >= (10^12 - 1)^4", 4),
        ("k in -10^12..10^12", "k^2 < 0", 0),
    ] {
        assert_eq!(
            spec(&format!("var {unknowns}\nrule {rule}\n"), "count").succeeds(),
            format!("{solutions}\n"),
            "{rule}"
        );
    }
}

#[test]
fn the_bounds_from_a_wide_product_lose_no_solution() {
    // The values of `a` and `b` reach too far for a table.
    let unknowns = "var a, b in [-2^63, -10^10, -3, 0, 1, 2, 10^10, 2^63 - 1]\nvar c in [-10^10, 0, 2, 10^10]";
    for left in ["a * b", "-3 * a * b * c", "a^2 * b - c", "a^3 + b * c", "(c + 1) * (c - 2) * a"] {
        for right in ["== 0", "== -6", "!= 2", "< -5", "<= 10^20", "> 2^126 - 1", ">= c"] {
            let source = format!("{unknowns}\nrule {left} {right}\n");
            let counted = |engine| spec(&source, &format!("count --engine {engine}")).exits(0).stdout;
            assert_eq!(counted("search"), counted("naive"), "{source}");
        }
    }
}

#[test]
fn a_mistake_that_needs_no_solution_is_found_without_one() {
    for statement in ["show x[1] + x[3]", "answer x[0]", "then x[3] == 1", "symmetry x -> x[3]", "minimize x[3]"] {
        spec(&format!("var x[1..2] in 1..2\nrule x[1] > x[2] + 5\n{statement}\n"), "count").fails(2, "there is no key");
    }
}

#[test]
fn a_mistake_in_a_function_that_an_unknown_picks_is_found_in_a_rule_that_never_holds() {
    let source = "var a, b in 1..2\nrule [i => i // 0, abs][a](2) == 2 and b == 5\n";
    for engine in ["naive", "search", "learn"] {
        spec(source, &format!("count --engine {engine}")).fails(2, "division by zero");
    }
}

#[test]
fn an_unknown_in_a_closing_show_is_pointed_at() {
    let outcome = spec("var x in 1..3\nshow x + solutions", "run").fails(2, "`x` has no value in it");
    assert!(outcome.stderr.contains(":2:6"), "{}", outcome.stderr);
}

#[test]
fn likely_slips_get_warnings() {
    let warnings = |source: &str| spec(source, "check").exits(0).stderr;
    assert!(warnings("var a, b in 1..3\nrule a > 1\n").contains("`b` is in no rule"));
    assert!(!warnings("var a in 1..3\nlet twice = 2 * a\nshow sum(across(twice))\n").contains("warning"));
    assert!(warnings("var a in 1..3\nrule a > 1\nrule a != i for i in 1..3 if i > 3\n").contains("make no pass"));
    assert!(warnings("var x[1..2] in 1..3\nrule x[1] > x[2] or x[3] == 1\n").contains("if a solution gets here"));
    assert!(!warnings("param on = false\nvar a in 1..3\nrule a > 1\nrule a > 2 if on\n").contains("warning"));
}

#[test]
fn rules_that_expand_without_end_are_refused() {
    let refused = |rule: &str, reason| spec(&format!("var x in 1..10^9\nrule {rule}\n"), "check").fails(2, reason);
    refused("sum(x * i for i in 1..10^8) == 0", "steps");
    refused("count(x == i for i in 1..10^9) == 1", "steps");
    refused("x != i for i in 1..10^9 if i < 0", "passes");
    refused("x != j for i in 1..3 for j in 1..10^(8 * i - 7) if j < 0", "passes");
}

#[test]
fn long_rules_compile_in_step_with_their_length() {
    let terms: Vec<String> = (1..=20_000).map(|i| format!("x[{i}]")).collect();
    let sum = format!("var x[1..20_000] in 0..1\nrule {} == 3\n", terms.join(" + "));
    let gaps = "var x in 1..60_000\nrule x != i for i in 1..60_000 by 2\n";
    let regions = "var g[grid(70)] in bool\nrule len(region(g, c)) <= 4 for c in grid(70)\n";
    let row_by_row = "var g[grid(70)] in 1..2\nrule g[r, c] <= rows(g)[r][1] for r, c in grid(70)\n";
    let one_domain = "var x[i in 1..1000] in 1..100_000 by 2\nrule x[1] > 1\n";
    for source in [&sum, regions, row_by_row, one_domain] {
        spec(source, "check").exits(0);
    }
    assert_eq!(spec(gaps, "count").succeeds(), "30000\n");
}

#[test]
fn regions_have_shapes() {
    let (cells, edges) = ("var m[grid(2, 4)] in bool", "var e[edges(grid(2, 3))] in bool\nvar n[grid(2, 3)] in [2]");
    compiles_to("region", cells, "all(is_rectangle(area) for area in regions(m, true))");
    compiles_to("region", cells, "count(mirror(m)[region(m, (1, 1))]) == 2");
    compiles_to("region", cells, "all(m[c[1], 2] for c in region(m, (2, 4)))");
    compiles_to("congruent", cells, "congruent(region(m, (1, 1)), region(m, (2, 4)), flip = false)");
    compiles_to("division", edges, "is_division(e) and all(len(area) <= 3 for area in regions(e))");
    compiles_to("region", edges, "sum(n[region(e, (1, 2))]) in 5..8 and is_rectangle(region(e, (1, 1)))");
    compiles_to("joined", edges, "(2, 3) in region(e, (1, 1))");
    compiles_to("clause", edges, "region(e, (1, 2)) in placements([(1, 1), (1, 2), (2, 1)], grid(2, 3))");
    compiles_to("clause", edges, "congruent(region(e, (1, 2)), grid(2, 2))");
}

#[test]
fn a_filter_that_is_a_join_keeps_its_meaning() {
    let pieces = "let spots = placements([(1, 1), (1, 2)], grid(6, 4))\nvar used[1..len(spots)] in bool\n\
                  rule count(used[i] for i in 1..len(spots) if c in spots[i]) == 1 for c in grid(6, 4)\n";
    assert_eq!(spec(pieces, "count").succeeds(), "281\n");
}

#[test]
fn a_recursion_on_unknowns_is_compiled_once_for_each_call() {
    let source = "var a, b in 0..9\ndef term(n) = if n == 1 then a else if n == 2 then b else term(n - 1) + term(n - 2)\n\
                  rule term(40) == 102334155\n";
    let outcome = spec(source, "count --engine learn --stats").exits(0);
    assert_eq!(outcome.stdout, "1\n");
    assert!(outcome.stderr.contains("linear sum"), "{}", outcome.stderr);
}

#[test]
fn a_test_of_each_group_filters_the_possible_groups() {
    let averages = "rule divides(len(group), sum(group)) for group in groups\n";
    let is_filtered = |source: &str| spec(source, "count --stats").exits(0).stderr.contains("domain filter");
    for domain in ["1..7", "1..7, 3..5", "[1, 1, 2, 3, 3, 3, 5]", "[3, 1, 2, 1, 5, 3, 2]"] {
        let blocks = format!("var groups in partitions({domain})\n{averages}");
        let labels = format!("{blocks}rule len(groups[1]) > 0\n");
        assert!(is_filtered(&blocks) && !spec(&blocks, "count --stats").exits(0).stderr.contains("automaton"));
        assert!(spec(&labels, "count --stats").exits(0).stderr.contains("automaton"));
        for command in ["count", "run --sort", "forced"] {
            assert_eq!(spec(&blocks, command).succeeds(), spec(&labels, command).succeeds(), "{command} on {domain}");
        }
    }
    assert!(!is_filtered("var groups in partitions(1..7)\nrule sum(group) <= 9 for group in groups\n"));
}

#[test]
fn a_vast_collection_of_unknowns_is_not_gone_through_in_compiling() {
    let source = "var g[1..8] in 0..1\nrule [1] in first(partitions([i - j for i, j in pairs(list(g))], 2))";
    assert_eq!(spec(source, "count").succeeds(), spec(source, "count --engine naive").succeeds());
}
