//! Families with more parts than a machine word has bits, or than an engine writes out plainly. Most unknowns are given,
//! so that brute force stays quick.

use super::builder::{Builder, distinct, linear, rows};
use super::shapes;
use crate::model::{IntSet, Linear, Lit, Mode, Origin, Relation, Role, Shape, Var};
use std::collections::BTreeSet;

/// Sums, counts and clauses over all of up to 8 unknowns.
pub fn long_sums(b: &mut Builder) {
    let common = b.dice.pick(&[Some((0, 1)), Some((0, 2)), Some((-1, 1)), Some((1, 4)), None, None]);
    let mut vars = vec![];
    for _ in 0..b.dice.size(4, 8) {
        let two_values = b.dice.pick(&[[0, 3], [0, 3], [1, 2], [-1, 4]]).into_iter().collect();
        vars.push(b.unknown(common.map_or(two_values, |(min, max)| IntSet::range(min, max))));
    }
    b.unknown(IntSet::range(0, 1));
    b.give_clues(1500.0);
    for _ in 0..b.dice.size(1, 3) {
        let (kind, heaviest) = (b.dice.below(5), b.dice.pick(&[1, 1, 1, 3, 40, 900]));
        let sign = |b: &mut Builder| if heaviest == 1 { 1 } else { b.dice.pick(&[1, 1, -1]) };
        let terms: Vec<_> = vars.iter().map(|&var| (sign(b) * b.dice.int(1, heaviest), var)).collect();
        let lits: Vec<_> = terms.iter().map(|&(weight, var)| (weight, b.lit_on(var))).collect();
        b.rule_from(|b| match kind {
            0 => Shape::Clause(lits.iter().map(|term| term.1).collect()),
            1 => shapes::sum_of(b, vec![], lits.clone()),
            _ => shapes::sum_of(b, terms.clone(), vec![]),
        });
    }
}

/// Blocks, or a choice of places, along a line of more than 64 cells.
pub fn long_line(b: &mut Builder) {
    let witness: Vec<i64> = (0..b.dice.pick(&[65, 90, 140])).map(|_| b.dice.chance(0.6).into()).collect();
    let cells = b.unknowns(&IntSet::range(0, 1), &witness);
    let first = b.dice.pick(&[cells.len() - 8, cells.len() * 2 / 3, 57]);
    let open = &cells[first..first + 8];
    b.give_all_but(open);
    let lits: Vec<Lit> = cells.iter().map(|&cell| Lit::is(cell, 1)).collect();
    let shape = if b.dice.chance(0.6) {
        shapes::blocks_of_witness(b, lits)
    } else {
        let mut near = |_| {
            let flipped = b.dice.some(open.iter().chain(&cells[..1]).copied(), 0.2);
            cells.iter().copied().filter(|cell| (witness[*cell as usize] == 1) != flipped.contains(cell)).collect()
        };
        let subsets: BTreeSet<Vec<u32>> = (0..12).map(&mut near).collect();
        let selector = b.unknown(IntSet::range(0, subsets.len() as i64 - 1));
        Shape::Choice { selector, lits, subsets: subsets.into_iter().collect() }
    };
    b.rule_from(|_| shape.clone());
}

/// Many different values, of which a few are missing and may have a total.
pub fn long_arrangement(b: &mut Builder) {
    let (count, min) = (b.dice.pick(&[26, 40, 63, 64, 65, 65, 66, 70]), b.dice.pick(&[0, 1, -30]));
    let values = b.dice.shuffled(min..min + count);
    let (witness, spare) = values.split_at(values.len() - b.dice.pick(&[0, 0, 0, 1]));
    let shifts: Vec<i64> = witness.iter().map(|_| b.dice.pick(&[0, 0, 0, 0, 0, 0, 3])).collect();
    let shifted: Vec<i64> = witness.iter().zip(&shifts).map(|(value, shift)| value - shift).collect();
    let vars = b.unknowns(&IntSet::range(min - 3, min + count), &shifted);
    let is_extreme = |var: &Var| [min, min + count - 1].contains(&witness[*var as usize]);
    let mut open: Vec<Var> = vars.iter().copied().filter(is_extreme).chain(0..3).collect();
    open.sort_unstable();
    open.dedup();
    b.give_all_but(&open);
    let missing: Vec<i64> = open.iter().map(|&var| witness[var as usize]).chain(spare.iter().copied()).collect();
    for &var in &open {
        let allowed = [b.dice.some(missing.clone(), 0.6), vec![witness[var as usize], b.dice.pick(witness)]].concat();
        b.narrow(var, &allowed.iter().map(|value| value - shifts[var as usize]).collect());
    }
    b.rule(Shape::Distinct(vars.into_iter().zip(shifts.iter().copied()).collect()));
    open.retain(|&var| shifts[var as usize] == 0);
    if b.dice.chance(0.5) {
        open.truncate(b.dice.size(3, 5));
        b.rule(b.equation(open.iter().map(|&var| (1, var)).collect()));
        let total = open.iter().map(|&var| b.value_of(var)).sum();
        b.post(Shape::DistinctSum { vars: open, total }, Mode::Always, Origin::Implied);
    }
}

/// Two different values under a table, where one has more than 64 to choose from and many rows are nearly alike.
pub fn long_pair(b: &mut Builder) {
    let few = b.unknown((0..2).chain(64..67).collect());
    let many = b.unknown(IntSet::range(0, 69));
    let mut pairs = b.tuples(&[few, many]);
    pairs.retain(|pair| pair[1] % 64 > 1 || b.dice.chance(0.6));
    b.rule(distinct([few, many]));
    b.rule(Shape::Table(vec![few, many], rows(2, pairs)));
}

/// Different values with one total, which are far apart or leave many to spare.
pub fn spread_sum(b: &mut Builder) {
    let (step, count) = (b.dice.pick(&[1, 1, 7, 10]), b.dice.size(3, 4));
    let domain: IntSet = (0..7).map(|rank| rank * step + 1).collect();
    let witness = b.dice.shuffled(domain.iter());
    let vars = b.unknowns(&domain, &witness[..count]);
    b.rule(distinct(&vars));
    b.rule(b.equation(vars.iter().map(|&var| (1, var)).collect()));
    b.post(Shape::DistinctSum { vars, total: witness[..count].iter().sum() }, Mode::Always, Origin::Implied);
}

/// A few picks that must meet each of many sets. Many more picks may be counted but ruled out.
pub fn hitting_sets(b: &mut Builder) {
    let ones = |vars: &[Var]| vars.iter().map(|&var| (1, var)).collect::<Vec<_>>();
    let mut counted = vec![];
    for _ in 0..b.dice.pick(&[0, 48]) {
        counted.push(b.variable(IntSet::range(0, 1), Role::Visible, 0));
        b.rule(linear(ones(&counted[counted.len() - 1..]), Relation::AtMost, 0));
    }
    let (count, most) = (b.dice.pick(&[16, 17]), b.dice.int(2, 3));
    let witness = b.dice.shuffled((0..count).map(|place| i64::from(place < most)));
    let vars = b.unknowns(&IntSet::range(0, 1), &witness);
    let picked: Vec<Var> = vars.iter().copied().filter(|&var| b.value_of(var) == 1).collect();
    counted.extend(&vars);
    // These follow from the limit on all, and let brute force give up early.
    for end in [5, 8, 11, 14] {
        b.rule(linear(ones(&vars[..end]), Relation::AtMost, most));
    }
    let sets = b.dice.pick(&[16, 20, 64, 65]);
    for _ in 0..sets {
        let members = b.dice.some(vars.clone(), if sets > 20 { 0.6 } else { 0.35 });
        let members = members.into_iter().chain([b.dice.pick(&picked)]);
        b.rule(Shape::Clause(members.map(|var| Lit::is(var, 1)).collect()));
    }
    let mut sum = Linear { terms: ones(&counted), lits: vec![], relation: Relation::Equal, total: most };
    match b.dice.below(3) {
        0 => sum.relation = Relation::AtMost,
        1 => sum.terms.push((1, b.variable(IntSet::range(0, 2), Role::Helper, 0))),
        _ => {}
    }
    b.rule(Shape::Linear(sum));
}
