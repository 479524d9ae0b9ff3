//! Families of models that the counter rewrites, or has a special method for.

use super::builder::{Builder, distinct, linear, rows};
use super::shapes::disturb;
use crate::model::{IntSet, Linear, Lit, Mode, Origin, Relation, Role, Shape, Var};

/// A number with its digits, rules on those that it is large enough to have, and a remainder.
pub fn digits(b: &mut Builder) {
    let (base, length) = b.dice.pick(&[(2_i64, 3_u32), (2, 4), (3, 2), (3, 3)]);
    let (min, max) = (b.dice.int(0, 1), base.pow(length) - b.dice.int(1, 2));
    let number = b.unknown(IntSet::range(min, max));
    let (value, divisor) = (b.value_of(number), IntSet::range(b.dice.int(1, 3), 3));
    let divisor = b.unknown(divisor);
    let mut digit = |place| b.variable(IntSet::range(0, base - 1), Role::Helper, value / base.pow(place) % base);
    let digits: Vec<(i64, Var)> = (0..length).map(|place| (base.pow(place), digit(place))).collect();
    b.post(linear([&digits[..], &[(-1, number)]].concat(), Relation::Equal, 0), Mode::Always, Origin::Definition);
    for &(worth, digit) in &digits {
        if b.dice.chance(0.4) {
            let lit = b.lit_on(digit);
            b.rule(Shape::Clause(vec![Lit::at_most(number, worth - 1), lit]));
        }
    }
    if b.dice.chance(0.7) {
        let quotient = b.variable(IntSet::range(0, max), Role::Helper, value / b.value_of(divisor));
        let multiple = b.variable(IntSet::range(0, max), Role::Helper, b.value_of(quotient) * b.value_of(divisor));
        let remainder = b.variable(IntSet::range(0, 2), Role::Helper, value - b.value_of(multiple));
        for shape in [
            Shape::Product { left: divisor, right: quotient, result: multiple },
            linear(vec![(-1, number), (1, multiple)], Relation::AtMost, 0),
            linear(vec![(1, number), (-1, divisor), (-1, multiple)], Relation::AtMost, -1),
            linear(vec![(1, number), (-1, multiple), (-1, remainder)], Relation::Equal, 0),
        ] {
            b.post(shape, Mode::Always, Origin::Definition);
        }
        b.rule(Shape::In(remainder, IntSet::single(b.value_of(remainder))));
    }
    let digit_sum = b.equation(digits.iter().map(|digit| (1, digit.1)).collect());
    b.rule_from(|_| digit_sum.clone());
    disturb(b);
}

/// Steps whose lengths come from a table, and whose runs must not add up to 0.
pub fn walk(b: &mut Builder) {
    let lengths: Vec<i64> = (0..3).map(|_| b.dice.pick(&[-3, -1, -1, 0, 1, 1, 2, 3])).collect();
    let table = rows(2, (0..).zip(&lengths).map(|(step, &length)| vec![step, length]).collect());
    let steps: Vec<Var> = (0..b.dice.size(3, 6)).map(|_| b.unknown(IntSet::range(0, 2))).collect();
    let length = |&step: &Var| {
        (1, b.define(&[step], |row| lengths[row[0] as usize], |helper| Shape::Table(vec![step, helper], table.clone())))
    };
    let terms: Vec<(i64, Var)> = steps.iter().map(length).collect();
    for run in (2..=terms.len()).flat_map(|width| terms.windows(width)) {
        b.rule(linear(run.to_vec(), Relation::NotEqual, 0));
    }
    disturb(b);
}

/// Variables that only have to differ, each with a domain of its own.
pub fn seating(b: &mut Builder) {
    let (people, density) = (b.dice.int(2, 6), b.dice.pick(&[0.4, 0.7, 0.9]));
    let seats = people + b.dice.pick(&[0, 0, 1, 2]);
    let seat = |own: i64| {
        let allowed = b.dice.some(0..seats, density).into_iter().chain([own]).collect();
        b.variable(allowed, Role::Visible, own)
    };
    let vars: Vec<Var> = (0..people).map(seat).collect();
    b.rule(distinct(vars));
}

/// Many short clauses that end alike.
pub fn nogoods(b: &mut Builder) {
    let max = b.dice.int(1, 2);
    let vars: Vec<Var> = (0..b.dice.int(6, 12 - 2 * max)).map(|_| b.unknown(IntSet::range(0, max))).collect();
    let lits: Vec<Lit> = vars.iter().map(|&var| !Lit::is(var, b.dice.int(0, max))).collect();
    for _ in 0..b.dice.int(6, 30) {
        let mut clause = b.dice.shuffled(lits.iter().copied());
        clause.truncate(b.dice.pick(&[2, 3, 3, 3, 4]));
        b.rule(Shape::Clause(clause));
    }
    disturb(b);
}

/// A deep circuit of truths on a few unknowns, with rules on both.
pub fn gates(b: &mut Builder) {
    for _ in 0..b.dice.size(2, 4) {
        let max = b.dice.pick(&[1, 1, 1, 2, 4]);
        b.unknown(IntSet::range(0, max));
    }
    let mut latest = b.lit();
    for _ in 0..b.dice.size(6, 11) {
        let (other, third) = (b.lit(), b.lit());
        // A sum that is 1 or not is an exclusive or, which keeps the later gates from being constant.
        let shape = if b.dice.chance(0.5) {
            Shape::Clause(vec![latest, other])
        } else {
            let lits = [(1, latest), (1, other), (b.weight(), third)][..b.dice.size(2, 3)].to_vec();
            Shape::Linear(Linear { terms: vec![], lits, relation: Relation::Equal, total: 1 })
        };
        let value = b.dice.int(0, 1);
        let witness = if shape.holds(&b.witness) { value } else { 1 - value };
        let gate = Lit::is(b.variable(IntSet::range(0, 1), Role::Helper, witness), value);
        b.post(shape, Mode::Iff(gate), Origin::Definition);
        latest = if b.dice.chance(0.5) { gate } else { !gate };
    }
    b.rule_from(|b| Shape::Clause(vec![latest, b.lit()]));
    disturb(b);
}

/// Many conjunctions of a few unknowns, in groups of which at most one or two may hold.
pub fn exclusions(b: &mut Builder) {
    let vars: Vec<Var> = (0..b.dice.size(4, 7)).map(|_| b.unknown(IntSet::range(0, 1))).collect();
    let part = |b: &mut Builder| Lit::is(b.dice.pick(&vars), b.dice.chance(0.9).into());
    for _ in 0..b.dice.size(2, 4) {
        let mut lits = vec![];
        for _ in 0..b.dice.size(2, 5) {
            let parts = [part(b), part(b)];
            lits.push((1, b.conjunction(parts)));
        }
        let total = b.dice.pick(&[1, 1, 1, 2]);
        b.rule(match lits[..] {
            [(_, one), (_, other)] => Shape::Clause(vec![!one, !other]),
            _ => Shape::Linear(Linear { terms: vec![], lits, relation: Relation::AtMost, total }),
        });
    }
    disturb(b);
}
