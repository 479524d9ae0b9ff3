use super::*;
use crate::value::{Board, Failure, Keys, Map, Outcome, Value};
use crate::{Spec, Which};
use std::sync::Arc;

/// Whether an expression is true, or the error that it gives.
fn outcome(expression: &str) -> Result<bool, String> {
    let spec = Spec::with_files("test", &format!("rule {expression}"), |_| Ok("red\ngreen\n".into()));
    let count = spec.and_then(|spec| spec.count(Which::default()));
    count.map(|count| count == 1.into()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_true(expressions: &[&str]) {
    for expression in expressions {
        assert_eq!(outcome(expression), Ok(true), "{expression}");
    }
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (expression, words) in cases {
        let outcome = outcome(&format!("[{expression}] == []"));
        assert!(outcome.as_ref().is_err_and(|error| error.contains(words)), "{expression}: {outcome:?}");
    }
}

#[test]
fn every_entry_has_a_name_of_its_own_a_doc_and_a_true_example() {
    assert_eq!(outcome("1 == 2"), Ok(false));
    for entry in entries() {
        assert!(find(entry.name).is_some_and(|found| std::ptr::eq(found, entry)), "{}", entry.name);
        assert!(entry.doc.ends_with('.') && entry.example.contains(entry.name), "{}", entry.name);
        assert_true(&[entry.example]);
    }
}

#[test]
fn number_theory_is_right_at_every_size() {
    assert_true(&[
        "[n for n in -5..4000 if is_prime(n)] == primes(4000)",
        "all(product(factors(n)) == n and all(is_prime(p) for p in factors(n)) for n in 1800..2600)",
        "all(divisors(n) == [d for d in 1..n if divides(d, n)] for n in 1..100)",
        "factors(43^3 * 47^2) == [43, 43, 43, 47, 47] and factors(2^64 + 1) == [274177, 67280421310721]",
        "factors(4294967291 * 65521) == [65521, 4294967291] and is_prime(2^63 - 25) and not is_prime(2^63 - 1)",
        "[k for k in 1..200 if is_prime(10^20 + k)] == [39, 129, 151, 193]",
        "is_prime(2^127 - 1) and not is_prime(2^128 + 1) and not is_prime((2^61 - 1)^2)",
        // This one passes the Miller-Rabin test to all the first thirteen prime bases.
        "not is_prime(3317044064679887385961981)",
        "gcd(-2^63, 0) == 2^63 and lcm(0, 5) == 0 and lcm(-4, 6) == 12 and divides(0, 0) and not divides(0, 1)",
        "choose(100, 50) == factorial(100) / factorial(50)^2 and choose(10^20, 10^20 - 1) == 10^20",
        "all(choose(n, k) * factorial(k) == product(n - k + 1..n) for n in 0..40 ++ [10^30] for k in 0..min(n, 40))",
        "all(factors(2^a * 41^b) == [2 for _ in 1..a] ++ [41 for _ in 1..b] for a in 0..70 for b in [0, 1, 33])",
        "product(1..1000) == factorial(1000) and product([2^64, 3, 1/3, -1]) == -2^64 and product([2^64, 5, 0]) == 0",
        "numbers(join(7 for _ in 1..2500)) == [7 * (10^2500 - 1) / 9] and gcd(2^(2^21), 2^(2^21) + 2) == 2",
        "is_cube(2097151^3) and not is_cube(2097151^3 + 1) and is_cube(-10^30) and not is_triangular(-1)",
        "number(digits(10^30 + 7, 1000), 1000) == 10^30 + 7 and digits(2^64, 2^32) == [1, 0, 0]",
        "(-8)^(1/3) == -2 and (-8)^(2/3) == 4 and (-1)^(10^30 + 1) == -1 and close((10^400)^(1/3), 10^(400/3))",
        "calculate(\"-2^2 * -1\") == 4 and calculate(\"4^(1/2)\") == 2",
    ]);
}

#[test]
fn a_long_range_is_not_walked() {
    assert_true(&[
        "sum(1..10^12) == 10^12 * (10^12 + 1) / 2 and len(1..10^30) == last(1..10^30) == max(1..10^30)",
        "(1..10^30)[10^25] == index(1..10^30, 10^25) and 1..10^30 < 1..10^30 + 1 and 1..10^30 == keys(0..10^30 - 1)",
    ]);
}

#[test]
fn boards_keep_their_meaning_when_wrapped_cut_or_turned() {
    assert_true(&[
        "lines(grid(1, 3, wrap = true)) == [list(grid(1, 3)), [(1, 1)], [(1, 2)], [(1, 3)]]",
        "len(lines(grid(3, wrap = true), 2)) == 18 and len(windows(grid(3, wrap = true), 2, 2)) == 9",
        "neighbours(ring(1)) == [] and neighbours(ring(2)) == [(1, 2)] and windows(only(ring(4), [1, 2, 4]), 2) == [[1, 2], [4, 1]]",
        "neighbours(only(grid(1, 3), [(1, 1), (1, 3)]), (1, 2)) == [(1, 1), (1, 3)]",
        "len(edges(corners(only(grid(1, 3), [(1, 1), (1, 3)])))) == 8",
        "all(rotate(walls(p)) == walls(rotate(p)) and mirror(walls(p)) == walls(mirror(p)) for p in [filled(picture(\"a.b\\naab\"))])",
        "all(rotate(rotate(rotate(m))) == m and rotate(m) != m for m in [map(edges(triangle(3)), e => e)])",
        "edges(rotate(grid(1, 2, steps = [(0, 1)]))) == [((1, 1), (2, 1))]",
        "keys(filled(picture(\"1.\\n34\"))[1..2, [2]]) == [(2, 1)]",
        "single_path(map(edges(grid(2)), e => false), (1, 1), (1, 1)) and connected(map(grid(0), c => true))",
        "not single_loop({(1, 2): true, (2, 3): true, (1, 3): true, (4, 5): true, (5, 6): true, (4, 6): true})",
    ]);
}

#[test]
fn long_sequences_of_any_kind_are_told_apart() {
    assert_true(&[
        "distinct(list(-300..300)) and not distinct(list(-300..300) ++ [3e2]) and not distinct(-256, 0, -256)",
        "not distinct([[n] for n in 1..40] ++ [{\"a\": 40}]) and not distinct([{\"a\": 40}] ++ [[n] for n in 1..40])",
        "sorted([\"a\", 2, blank]) == [blank, 2, \"a\"] and len(unique([[1], {1: 1}, (1,)])) == 2",
    ]);
}

#[test]
fn the_word_list_is_sorted_and_never_changes() {
    let words = (find("words").unwrap().run)(&mut Recorder::default(), &[None]).unwrap();
    let words = words.as_slice().unwrap();
    assert_eq!(words.len(), 198_420);
    assert!(words.is_sorted_by(|a, b| a < b));
    assert!(words.iter().all(|word| word.string().unwrap().bytes().all(|byte| byte.is_ascii_lowercase())));
}

#[test]
fn what_is_too_large_is_refused_before_it_is_built() {
    let too_large = [
        "10^10^10",
        "(1/3)^10^10",
        "factorial(10^9)",
        "choose(10^9, 10^8)",
        "list(1..10^12)",
        "[1] ++ 1..10^12",
        "product(1..10^12)",
        "grid(10^6)",
        "hex(10^30)",
        "triangle(10^10)",
        "list(permutations(1..20))",
        "list(combinations(1..100, 50))",
        "pairs(1..10^5)",
        "windows(1..10^5, 10^4)",
        "primes(10^12)",
        "divisors(factorial(100))",
        "digits(1, width = 10^12)",
        "zip(1..10^12, 1..10^12)",
        "matches(\"a\", \"(a{1000}){1000}{1000}\")",
        "matches(\"a\", \"(a|b)*a(a|b){30}\")",
        "gcd(2^(2^21), 3^10^6)",
        "grid(1000, steps = grid(11))",
        "[xs for xs in [list(1..10^5)] for _ in 1..10^4]",
        "calculate(join(\"(\" for _ in 1..1000))",
    ];
    assert_refused(&too_large.map(|expression| (expression, "the limit")));
}

#[test]
fn a_value_cannot_be_nested_or_doubled_without_end() {
    for step in ["[v]", "(v, v)", "{1: v}", "[v for _ in 1..2]", "zip(v)", "map([1], _ => v)"] {
        let source = format!("def grow(v, n) = if n == 0 then v else grow({step}, n - 1)\nrule grow([1], 1200) != []");
        let error = Spec::new("test", &source).unwrap().count(Which::default()).unwrap_err();
        assert!(error.to_string().contains("this value would be"), "{step}: {error}");
    }
}

#[test]
fn a_regular_expression_must_match_all_of_the_text() {
    assert_true(&[
        r#"matches("", "") and matches("ab", "a|ab") and matches("é漢", "^..$") and matches("É", "(?i)é")"#,
        r#"not any(matches(s, "ab+") for s in ["", "a", "abc", "cab"]) and not matches("", "[^\\s\\S]")"#,
    ]);
}

#[test]
fn building_an_automaton_can_be_stopped_and_tried_again() {
    assert!(matches!(Automaton::of("(ab)*", &mut || Err(Failure::Abandoned)), Err(Failure::Abandoned)));
    assert!(Automaton::of("(ab)*", &mut || Ok(())).unwrap().accepts(Automaton::START));
}

#[test]
fn a_misuse_is_named() {
    assert_refused(&[
        ("[1, 2][0]", "no position 0"),
        ("[1, 2][1e0]", "found the real 1.0"),
        ("{1: 2, true: 3}", "the key true is repeated"),
        ("rows([[1, 2]])", "expected a board"),
        ("boxes(grid(4), 3, 2)", "do not tile"),
        ("transpose(map(triangle(2), c => c))", "a triangle"),
        ("neighbours(grid(2), (0, 1))", "(0, 1) is not a cell"),
        ("count([1, 2])", "expected a truth"),
        ("number([1, 10])", "10 is no digit in base 10"),
        ("calculate(\"2^(1/2)\")", "no exact value"),
        ("matches(\"a\", \"(a\")", "unclosed group"),
        ("digits(1, bass = 2)", "no parameter called `bass`"),
        ("abs(1, 2)", "takes 1 argument"),
    ]);
}

/// Gives unknown `n` the value `n % 3`, and notes each one that is read.
#[derive(Default)]
struct Recorder(Vec<u32>);

impl Host for Recorder {
    fn call(&mut self, _: &Value, arguments: &[Value]) -> Outcome {
        Ok(arguments[0].clone())
    }

    fn test(&mut self, function: &Value, arguments: &[Value]) -> Outcome<bool> {
        self.call(function, arguments)?.truth()
    }

    fn read(&mut self, value: &Value) -> Outcome {
        value.replace_unknowns(&mut |unknown| {
            self.0.push(unknown);
            Ok(Value::Int((unknown % 3).into()))
        })
    }

    fn read_file(&mut self, _: &str) -> Outcome<String> {
        Err(Failure::Abandoned)
    }

    fn poll(&mut self) -> Outcome<()> {
        Ok(())
    }
}

/// How many unknowns a function reads when its first argument is a 3 by 3 grid of them.
fn reads(name: &str, others: &[Value]) -> usize {
    let grid = Map::new(
        Keys::Board(Arc::new(Board::grid(3, 3, false).unwrap())),
        (0..9).map(Value::Unknown).collect::<Vec<_>>(),
    );
    let (entry, mut host) = (find(name).unwrap(), Recorder::default());
    assert!(entry.parameters[0].depth == Depth::Outline, "{name}");
    let arguments = arrange(entry, [&[grid.into()], others].concat(), vec![], Value::from).unwrap();
    (entry.run)(&mut host, &arguments).unwrap();
    host.0.len()
}

#[test]
fn functions_that_only_move_items_read_none() {
    for name in
        ["rows", "cols", "diagonals", "lines", "neighbours", "reverse", "items", "pairs", "rotate", "len", "last"]
    {
        assert_eq!(reads(name, &[]), 0, "{name}");
    }
    assert_eq!(reads("ray", &[Value::cell((1, 1)), Value::cell((0, 1))]), 0);
    assert_eq!(reads("map", &[Value::Function(Arc::new(()))]), 0);
}

#[test]
fn tests_stop_reading_when_they_know() {
    assert_eq!([reads("distinct", &[]), reads("same", &[]), reads("increasing", &[])], [4, 2, 4]);
    assert_eq!([reads("index", &[Value::Int(2)]), reads("matches", &["00.*".into()])], [3, 2]);
    assert_eq!(reads("region", &[Value::cell((1, 1))]), 6);
}
