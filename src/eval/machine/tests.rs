//! The machine does these itself, and gives what the tree walker does.

use super::word::Word;
use super::{Specialiser, Task, walking};
use crate::diagnostic::Sources;
use crate::eval::{Evaluator, Fault, Frame, Puzzle};
use crate::files::NoFiles;
use crate::library::{self, Kernel};
use crate::resolve;
use crate::stop::Stop;
use crate::value::Value;
use std::sync::Arc;

fn load(source: &str) -> Puzzle {
    let mut sources = Sources::default();
    let file = sources.add("test", source);
    let (program, _) =
        resolve::load(&mut sources, file, &NoFiles).unwrap_or_else(|mistakes| panic!("{source}: {mistakes:?}"));
    Puzzle::load(Arc::new(program), &[], Arc::new(NoFiles), Stop::default(), Arc::default()).unwrap()
}

/// The `answer` of a spec by compiled code, unless that bails, and by the walker if it is asked.
fn answers(source: &str, walks: bool) -> [Option<String>; 2] {
    let puzzle = load(source);
    let body = puzzle.program.answer.as_ref().unwrap();
    let (mut machine, written) = (Specialiser::new(false), |value: Value| format!("{value:?}"));
    let code = machine.compile(&puzzle, Task::Value(&body.expr), &Frame::new(body.slots));
    let compiled = machine.run(code, &mut Evaluator::new(&puzzle, &[]), &|_| Err(Fault::Needs(0)));
    let walked = walks.then(|| walking(|| Evaluator::new(&puzzle, &[]).value(body)).ok()).flatten();
    [compiled.ok().map(written), walked.map(written)]
}

#[test]
fn it_agrees_with_the_walker_without_bailing() {
    for source in [
        "answer [(n // d, n % d, n % 7, n // 8, n % 2147483647) for n in [0, 6, 7, -1, 2^62 - 1, 2^62, -2^63] for d in [1, -3, 2^40]]",
        "answer [(n + 1, n - 1, -n, 2 * n, n * n, n / 2) for n in [2^62 - 1, -2^62, 2^63 - 1, 0.5, 1e3, true]]",
        "answer [n for n in 2^62 - 2..2^62 + 1] ++ [n for n in -2^62..2^61 by 2^61] ++ [n for n in 3..1]",
        "answer [sum(1 / n for n in 1..600), product(n for n in 1..300), sum((n, 1) for n in 1..300), sum(n > 2 for n in 1..4)]",
        "answer [min(n == 1 for n in 1..2), max(text(n) for n in 1..300), gcd(n for n in []), max(1..9, key = n => n % 4)]",
        "answer [(text(n), reverse(text(n))) for k in 0..20 for n in [10^k - 1, 10^k, 12 * 10^k + 3]]",
        "answer [(s[2..3], s ++ s, s[1], len(s), s == \"abc\", reverse(s)) for s in [\"abc\", \"abcdefg\", \"abcdefgh\", \"añb\"]]",
        "answer [(s[i..j], s[i..j] ++ s[1..i], s[i] ++ \"x\" ++ s[2..j], reverse(s[i..j]), s[1..j] == s) for s in [text(98765432100789)] for i in 1..9 for j in 7..14]",
        "answer [(sorted(s), distinct(s), [c for c in s], s ++ s == \"90129012\", s < \"9\") for s in [\"9012\", \"0123456789\", \"1234567:\", \"/1234567\"]]",
        "answer [(x + y, x - y, x * y, x / y, x // y, x % y, x < y, x == y) for x in [1/3, -7/2, 2^33 / 3, (2^33 + 1) / 3, 1 / (2^23 - 1), 4] for y in [1/3, -2/3, 1 / 2^23, 2^61, true]]",
        "answer [(sum(digits(n)), distinct(digits([n, 7])), number(sorted(digits(n))), digits(factors(n)), max(divisors(n))) for n in [1, 1210, 2^31, 10^15]]",
        "answer [(x + y, x - y, x * y, x / y, x // y, x % y, x < y, x^2, x^-1, min(x, y), max(y, x, y), [x] == [y], x in [y, 9]) for x in [15e-1, -2e0, 2e0^-80, 3e0 * 2^-81, 2e0^47, 1e300^(1/4)] for y in [2, -2e0, 1/3, 2^61, true]]",
        "answer [(sum(x for x in xs), sum(xs), min(x for x in xs), max(x for x in xs), count(xs, 0), get({0: 7}, xs[1], 8)) for xs in [[-0e0], [0, 0e0], [0e0, 0], [1e-1, 2, 1/3], [1, 1/3, 1e-1], [2e14, 2e14, 1e-1], [1e-1, true]]]",
        "def f(n) = if a < 0 then b else if n > 2 and c > 1 then c + a else [d, b][1 + n % 2] where a = n - 1, b = 2 * a, c = f(a), d = b + c\nanswer map(0..9, f)",
        "answer [(a, b) for s in [1..3, {5: [7], 6: 2^70}, [1..200, 2..201]] for a, b in pairs(s)]",
        "let row = [n for n in 1..200]\nanswer sum(len(x) + x[2][7] for x in [[n, row] for n in 1..3000])",
        "answer [[k for k in 1..n] ++ [[n]] for n in 250..258][[1, 9]]",
        "def f(xs, n) = if n == 0 then xs else f([(x, n) for x in xs[1..2]] ++ [text(n * 10^9)], n - 1)\nanswer f([1, 2], 400)",
        "def f(n) = a + b + sum(b for _ in 1..2) where a = [n, n][1] * 2, b = if n == 0 then a else f(n - 1) + a\nanswer f(5)",
        "def add(n) = x => x + n\nanswer map(1..3, add(4)) ++ sorted([3, -5, 1], key = abs) ++ [count(1..9, is_prime)]",
        "enum E = p, q\nanswer [{e: ord(e) for e in E}[q], keys({c: 1 for c in grid(2)}), neighbours({c: c for c in grid(2)}, (1, 1))]",
        "answer [(a, b, c) for a, b in pairs(\"xyz\") for c in permutations([a, 1, 2]) if any(d[1] == 1 for d in combinations(c, 2))]",
        "answer [(c + d, c - d, 3 * d, d * k) for c in [(1, 2), (2^62 - 1, true)] for d in [(1, -1), (2^61, 1/2)] for k in [2, 1/2]]",
        "answer [x in xs for x in [1, true, (1, 2), [1, 2], (3, 1), (), \"a\"] for xs in [[], [2, 1], [true], [(1, 2), (1,)], [(true, 2), 1], grid(2), ring(3), -1..4 by 2, 2..3, divisors(60), unique([(3, 1)])]]",
        "answer [(count([n, xs], xs), count([xs, n], n), [n, xs] == [xs, n]) for n in [0, 128, 2^40 + 128] for k in 0..1 let xs = [k]]",
        "answer [xs ++ ys for xs in [[1], divisors(60), unique([(3, 1)]), 1..2, \"ab\"] for ys in [(), divisors(720720), sorted([[2], [1]])]]",
        "let rows = [[k * n for k in 1..n % 40] for n in 1..300]\nlet named = {n: (n, [n]) for n in 1..99}\n\
         answer [(sum(len([k, row]) for row in rows for k in row if k in rows[n]), rows[n], named[n]) for n in 30..45]",
        "answer [(places(m), places(m, v)) for m in [[1, 0, true], {c: c[1] for c in grid(2)}, [n % 2 for n in 1..600], [blank, 1], 1..3] for v in [2, false, blank]]",
        "def f(x, n) = if n == 0 then [x] else f(x, n - 1) ++ f(x, n - 1)[1..0]\nanswer [f(x, 9) for x in [1, true, 1e0, [1], (1,), 1..1, {1: 1}, {2: 1}]]",
    ] {
        let [compiled, walked] = answers(source, true);
        assert!(compiled.is_some(), "{source}");
        assert_eq!(compiled, walked, "{source}");
    }
}

#[test]
fn each_kernel_agrees_with_its_built_in() {
    let integers = "0; 1; 2; -1; -8; 20; 21; 49; 1849; 2021; 720720; 2^30; 2^30 + 1; 1373653; 3215031751; 2^52 - 1; 2^62 - 1; -2^62";
    let lists = "[]; [0]; [3, 1, 2]; [1, 1]; [64, 65, 64]; [-1, 4]; [9, 10]; (1, 2, 3); [2^61, 2^61, 6]; [true, 1]";
    let others =
        "1/2; 9/4; 4e0; -0e0; -5e-1; 1e-40; 2^70; blank; \"\"; \"cab\"; \"aa\"; \"abcdefghij\"; \"1234567891\"; \"éa\"";
    for entry in library::entries().filter(|entry| !matches!(entry.kernel, Kernel::None) && entry.name != "factorial") {
        let required = entry.parameters.iter().filter(|it| it.need == library::Need::Required).count();
        // The texts have too many permutations.
        let others = others.split(';').filter(|_| !matches!(entry.kernel, Kernel::Arrange(_)));
        for argument in integers.split(';').chain(lists.split(';')).chain(others) {
            let rest = [", 2", ", 0"][..required - 1].concat();
            let source = format!("def f(x) = {}(x{rest})\nanswer f({argument})", entry.name);
            let [compiled, walked] = answers(&source, true);
            assert_eq!(compiled, walked, "{source}");
        }
    }
    let [compiled, walked] = answers("answer [factorial(n) for n in 0..25]", true);
    assert_eq!(compiled, walked);
}

/// Has one machine judge each instance on each choice, as the walker does and without its help. It gives the ticks.
fn judge(source: &str, choices: &[[i64; 3]]) -> u64 {
    let (puzzle, mut machine) = (load(source), Specialiser::new(false));
    let instances = puzzle.instances().unwrap();
    let compiled: Vec<_> = instances.iter().map(|it| machine.compile(&puzzle, puzzle.task_of(it), &it.frame)).collect();
    for codes in choices {
        for (instance, &code) in instances.iter().zip(&compiled) {
            let found = machine.run(code, &mut Evaluator::new(&puzzle, codes), &|_| Err(Fault::Needs(0)));
            let right = walking(|| Evaluator::new(&puzzle, codes).holds(instance));
            assert_eq!(found.ok(), Some(right.unwrap().into()), "{source} on {codes:?}");
        }
    }
    machine.ticks()
}

fn all_choices() -> Vec<[i64; 3]> {
    (0..27).map(|code| [code / 9, code / 3 % 3, code % 3]).collect()
}

#[test]
fn an_operation_that_an_unknown_makes_undefined_needs_no_walker() {
    for rules in [
        "rule a / b > 1 or [(a, c // (b - 1)), 2][1] == (1, 2) or not is_even(a % c)",
        "let row = [5, 6]\nrule len([(n, row[a] > 5, isqrt(b - 1) == 1) for n in 1..3]) == c + 1",
        "def share(m, n) = m / n\ndef twice(m, n) = 2 * share(m, n)\nrule twice(a, b - c) < 1",
        "rule len(places([a, b, c], 1)) + sum(places({4: a, 6: b})) > 5",
        "let q = a / b\nrule sum([1 / 2, q, 1]) > 2 or count(n / c > q for n in 1..3) == 2",
    ] {
        judge(&format!("var a, b, c in 0..2\n{rules}"), &all_choices());
    }
}

#[test]
fn a_part_that_uses_the_names_of_a_rule_is_not_kept_for_their_other_values() {
    for rules in [
        "rule sum([n, n]) <= b for n in 0..a",
        "def apply(f, n) = f(n)\nrule apply(n => n + sum([k, k]), a) > b for k in 0..2",
    ] {
        judge(&format!("var a, b, c in 0..2\n{rules}"), &all_choices());
    }
}

#[test]
fn instances_share_a_table_just_if_they_are_alike() {
    let ticks = |rule: &str| {
        let functions = "def slow(m, n, k) = sum(i * m % (n + 2) for i in 1..20) + k\ndef both(m, n) = [n, m]";
        judge(&format!("var x[1..3] in 0..2\n{functions}\nrule {rule}"), &all_choices())
    };
    let alike = ticks("sum(i * x[j] % (x[k] + 2) for i in 1..200) + 0 * j > 150 for j, k in pairs(1..3)");
    let unlike =
        ticks("sum(i * x[j] % (x[k] + 2) + (i + j + 3 * k) // 999 for i in 1..200) > 150 for j, k in pairs(1..3)");
    assert!(2 * alike < unlike, "{alike} and {unlike}");
    ticks("text(slow(m, n, k)) == \"21\" for m, n in pairs(x) for k in [1, 1e0, 2]");
    ticks("[i for i in [m, n]][1] == 1 and slow(m, x[1], 0) > 9 and both(m, n) < [1, 1] for m, n in pairs(x)");
}

#[test]
fn recursions_that_branch_are_remembered_whatever_their_arguments() {
    for (state, first, less) in [
        ("n", "s", "s - k"),
        ("(n, \"a\")", "s[1]", "(s[1] - k, s[2])"),
        ("{\"n\": n / 7}", "7 * s[\"n\"]", "{\"n\": s[\"n\"] - k / 7}"),
    ] {
        let source = format!(
            "def f(s) = if {first} < 2 then 1 else sum(f({less}) for k in 1..2)\nlet n = 80\nanswer f({state})"
        );
        assert_eq!(answers(&source, false)[0].as_deref(), Some("37889062373143906"), "{source}");
    }
    let source = "def f(n, reach = 2) = if n < 2 then 1 else sum(f(n - k) for k in 1..reach)\nanswer f(80)";
    assert_eq!(answers(source, false)[0].as_deref(), Some("37889062373143906"));
}

#[test]
fn an_array_of_results_keeps_them_as_it_grows() {
    let mut heap = super::heap::Heap::default();
    let (mut array, mut calls) = (super::array::Array::default(), vec![]);
    for n in 0..7 * 6 * 5 {
        heap.pile.extend([n / 5 % 6, n % 5].map(Word::count));
        let arguments = [Word::count(n / 30), heap.seal(0, true).ok().unwrap()];
        assert!(array.get(&arguments, &heap).is_none());
        while !array.put(&arguments, (Word::count(n), 1), &heap) {
            array.grow(&arguments, &heap, |_| true).unwrap();
        }
        calls.push(arguments);
    }
    for (n, &[number, pair]) in calls.iter().enumerate() {
        assert!(array.get(&[number, pair], &heap) == Some(Word::count(n)));
        for unlike in [[number, pair.recast(false)], [Word::TRUE, pair], [Word(-2), pair], [number, number]] {
            assert!(array.get(&unlike, &heap).is_none());
        }
    }
}

#[test]
fn calls_go_as_deep_as_the_limit_and_no_deeper() {
    let depth = |n: usize| answers(&format!("def f(n) = if n == 0 then 0 else 1 + f(n - 1)\nanswer f({n})"), false);
    assert_eq!(depth(19_990)[0].as_deref(), Some("19990"));
    assert_eq!(depth(20_000)[0], None);
}
