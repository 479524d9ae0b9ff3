use super::*;
use crate::limits;
use num_traits::Zero;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

fn fraction(numerator: i64, denominator: i64) -> Value {
    Value::quotient(numerator.into(), denominator.into()).unwrap()
}

fn span(first: i64, last: i64, step: i64) -> Value {
    range(&first.into(), &last.into(), Some(&step.into())).unwrap()
}

fn ints(items: &[i64]) -> Value {
    Value::list(items.iter().map(|&item| Value::Int(item)))
}

fn map(pairs: &[(&str, i64)]) -> Value {
    Map::from_pairs(pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect(), None).unwrap().into()
}

/// Exact numbers on both sides of every fast path's limits.
fn exact_numbers() -> Vec<Value> {
    let edges = [0, 1, -1, 2, -7, 1 << 32, i64::MAX, i64::MIN].map(i128::from);
    let integers: Vec<_> = edges.into_iter().chain([1 << 63, -(1 << 63) - 1, 3 << 100]).collect();
    let quotients = integers.iter().flat_map(|&p| [1, 3, i64::MAX.into(), 1 << 70].map(|q: i128| (p, q)));
    quotients.map(|(p, q)| Value::quotient(p.into(), q.into()).unwrap()).chain([true.into()]).collect()
}

#[test]
fn arithmetic_and_order_agree_with_big_fractions() {
    let numbers = exact_numbers();
    for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
        let (x, y) = (a.rational().unwrap().into_owned(), b.rational().unwrap().into_owned());
        assert_eq!(a.cmp(b), x.cmp(&y));
        let quotient = (!y.is_zero()).then(|| &x / &y);
        for (operator, expected) in [
            (Operator::Add, Some(&x + &y)),
            (Operator::Subtract, Some(&x - &y)),
            (Operator::Multiply, Some(&x * &y)),
            (Operator::FloorDivide, quotient.as_ref().map(BigRational::floor)),
            (Operator::Remainder, quotient.as_ref().map(|quotient| &x - quotient.floor() * &y)),
            (Operator::Divide, quotient),
        ] {
            // The printed form and the variant show that the result is normalised.
            let shown = |value: Value| (value.to_string(), std::mem::discriminant(&value));
            assert_eq!(
                operate(operator, a, b).ok().map(shown),
                expected.map(Value::from).map(shown),
                "{a} {operator:?} {b}"
            );
        }
    }
}

#[test]
fn the_gcd_of_large_integers_agrees_with_the_binary_method() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut integer = || {
        let bytes: Vec<u8> = (0..random.random_range(0..60)).map(|_| random.random()).collect();
        BigInt::from_signed_bytes_le(&bytes)
    };
    for _ in 0..1000 {
        let common = integer();
        let (a, b) = (integer() * &common, integer() * common);
        assert_eq!(big_gcd(&a, &b).unwrap(), num_integer::Integer::gcd(&a, &b));
    }
}

#[test]
fn a_root_rounds_down_on_either_side_of_a_perfect_power() {
    for (root, degree) in [(2, 2), (3, 500), (1 << 33, 40), (i128::MAX, 2), (i128::MAX, 3), (10i128.pow(30), 77)] {
        let power = BigInt::from(root).pow(degree);
        let roots = [-1, 0, 1].map(|offset| floor_root(&(&power + offset), degree));
        assert_eq!(roots, [root - 1, root, root].map(BigInt::from));
    }
}

#[test]
fn an_unknown_is_found_deep_in_long_lists() {
    let row = |last: Value| Value::list((0..99).map(Value::Int).chain([last]));
    let [known, unknown] = [Value::Int(7), Value::Unknown(7)].map(|last| row(row(last)));
    assert!((0..3).all(|_| unknown.has_unknowns() && !known.has_unknowns()));
    assert_eq!(unknown.replace_unknowns(&mut |n| Ok::<_, ()>(Value::Int(n.into()))), Ok(known));
}

#[test]
fn a_value_may_be_as_deep_and_as_large_as_the_limits_and_no_more() {
    let nested = |depth| (0..depth).try_fold(Value::Int(1), |inner, _| Value::list([inner]).within_limits());
    let deepest = nested(limits::VALUE_DEPTH).unwrap();
    assert_eq!(deepest.to_string().len(), 2 * usize::from(limits::VALUE_DEPTH) + 1);
    assert!(nested(limits::VALUE_DEPTH + 1).is_err() && Map::from_pairs(vec![(Value::Blank, deepest)], None).is_err());
    let row = Value::list((1..10_000).map(Value::Int));
    let rows = |count| Value::from(vec![row.clone(); count as usize]).within_limits();
    assert!(rows(limits::VALUE_ITEMS / 10_000).is_ok() && rows(limits::VALUE_ITEMS / 10_000 + 1).is_err());
}

#[test]
fn a_list_has_the_code_of_the_map_that_it_equals() {
    let domain = Domain::of(&Value::list([map(&[("a", 1)]), map(&[("a", 2)])])).unwrap();
    assert_eq!([2, 3].map(|item| domain.code_of(&ints(&[item]))), [Some(1), None]);
}

#[test]
fn identity_is_a_total_order_that_hashing_respects() {
    let mut values = vec![Value::Blank, false.into(), true.into(), fraction(1, 2), (1i128 << 70).into()];
    values.extend([0, 1, (1 << 53) + 1, i64::MAX].map(Value::Int));
    values.extend([0.0, -0.0, 0.5, 1.0, 2f64.powi(53), 2f64.powi(63), 2f64.powi(70)].map(Value::Real));
    values.extend(["", "a", "é", "a text too long to be kept inline"].map(Value::text));
    values.extend([
        ints(&[]),
        ints(&[1, 2]),
        span(1, 2, 1),
        span(1, 0, 1),
        span(1, 1, 5),
        span(1, 5, 2),
        Value::cell((1, 2)),
    ]);
    values.extend([Board::ring(2).unwrap().into(), map(&[]), map(&[("a", 1), ("b", 2)]), map(&[("b", 2), ("a", 1)])]);
    values.extend([map(&[("a", 1), ("c", 2)]), map(&[("b", 1), ("a", 2)])]);
    for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        assert_eq!(a.cmp(b), b.cmp(a).reverse(), "{a:?} {b:?}");
        assert!(values.iter().all(|c| !(a <= b && b <= c) || a <= c), "{a:?} {b:?}");
        assert!(a != b || FxBuildHasher.hash_one(a) == FxBuildHasher.hash_one(b), "{a:?} {b:?}");
        assert!(a.holds_a_map() != b.holds_a_map() || equal(a, b) == (a == b), "{a:?} {b:?}");
    }
    assert!(Value::Real(2f64.powi(53)) < Value::Int((1 << 53) + 1));
    assert!(equal(&map(&[("a", 1)]), &ints(&[1])) && map(&[("a", 1)]) != ints(&[1]));
}

#[test]
fn a_range_behaves_as_the_list_of_its_items() {
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..300 {
        let (first, last) = (random.random_range(-9..9), random.random_range(-9..9));
        let step = *[-4, -1, 1, 2, 3].choose(&mut random).unwrap();
        let is_within = |item: &i64| if step > 0 { *item <= last } else { *item >= last };
        let list = ints(&(0..20).map(|k| first + k * step).take_while(is_within).collect::<Vec<_>>());
        let range = span(first, last, step);
        assert_eq!(range.to_string(), list.to_string());
        assert!((-10..10).map(Value::Int).all(|item| contains(&range, &item) == contains(&list, &item)));
        assert_eq!(Domain::of(&range).unwrap(), Domain::of(&list).unwrap());
    }
}

#[test]
fn a_list_that_is_searched_often_gives_the_same_answers() {
    for round in 0..20 {
        let cells = Value::list((0..100).map(|n| Value::cell((n, round))));
        assert!((-5..105).all(|n| contains(&cells, &ints(&[n, round])) == (0..100).contains(&n)));
        assert!(contains(&cells, &map(&[("b", 7), ("a", round)])));
    }
}

#[test]
fn formats_follow_python() {
    for (format, value, expected) in [
        (".0f", fraction(5, 2), "2"),
        (".2f", fraction(-1, 1000), "-0.00"),
        (".2f", Value::Real(2.675), "2.67"),
        (".1e", Value::Int(996), "1.0e+03"),
        (".0e", fraction(1, 1000), "1e-03"),
        (".2e", Value::Int(0), "0.00e+00"),
        ("05", Value::Int(-42), "-0042"),
        ("08,", Value::Int(1234), "0,001,234"),
        ("+,.1f", Value::Int(1000), "+1,000.0"),
        ("é^4", "a".into(), "éaéé"),
        ("+", true.into(), "+1"),
        ("6", true.into(), "true  "),
    ] {
        assert_eq!(Format::parse(format).unwrap().apply(&value).unwrap(), expected, "{format}");
    }
    assert!(["x", ".f", ".2", "5 ", "99999999999999999999999"].iter().all(|format| Format::parse(format).is_err()));
}

#[test]
fn unified_domains_share_codes_unless_a_value_would_change() {
    let mut domains =
        [Value::list(["b".into(), Value::Blank]), span(1, 2, 1)].map(|values| Domain::of(&values).unwrap());
    Domain::unify(&mut domains);
    assert_eq!(domains[0].coding, domains[1].coding);
    assert_eq!(domains.each_ref().map(|domain| domain.codes.iter().collect::<Vec<_>>()), [[0, 3], [1, 2]]);
    assert!(domains[0].has_kind(Kind::Text) && !domains[0].has_kind(Kind::Number));

    let mut domains = [Value::list([true.into()]), span(1, 2, 1)].map(|values| Domain::of(&values).unwrap());
    Domain::unify(&mut domains);
    assert_eq!(domains.map(|domain| domain.coding), [Coding::Truth, Coding::Integer]);
}

#[test]
fn gcds_agree_with_euclid_within_and_beyond_their_table() {
    for (a, b) in (0..300).flat_map(|a| (0..600).flat_map(move |b| [(a, b), (257 * a, 257 * b)])) {
        assert_eq!(super::word_gcd(a, b), num_integer::gcd(a, b), "{a} and {b}");
    }
}
