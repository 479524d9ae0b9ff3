//! Random constraints on a model's existing variables.

use super::builder::{Builder, rows};
use crate::model::{Automaton, Cover, IntSet, Judge, Linear, Lit, Relation, Shape, Var, Verdict};
use crate::testing::Dice;
use std::collections::BTreeSet;
use std::sync::Arc;

pub type Maker = fn(&mut Builder) -> Shape;

/// The shapes that allow values of any size.
pub const UNBOUNDED: [Maker; 3] = [clause, membership, evaluation];

pub const ALL: [Maker; 16] = [
    clause, membership, evaluation, sum, sum, sum, distinct, table, cover, choice, product, extreme, element,
    automaton, blocks, circuit,
];

pub fn clause(b: &mut Builder) -> Shape {
    Shape::Clause(b.lits(4))
}

fn membership(b: &mut Builder) -> Shape {
    let var = b.var();
    let set: IntSet = b.dice.some(b.values_of(var), 0.6).into_iter().collect();
    Shape::In(var, if b.dice.chance(0.3) { set.complement() } else { set })
}

pub fn sum(b: &mut Builder) -> Shape {
    let (has_terms, has_lits) = b.dice.pick(&[(true, false), (true, false), (false, true), (true, true)]);
    let vars = if has_terms { b.different_vars(4) } else { vec![] };
    let terms: Vec<_> = vars.into_iter().map(|var| (b.weight(), var)).collect();
    let (lits, is_count) = (if has_lits { b.lits(6) } else { vec![] }, b.dice.chance(0.5));
    let lits: Vec<_> = lits.into_iter().map(|lit| (if is_count { 1 } else { b.weight() }, lit)).collect();
    sum_of(b, terms, lits)
}

/// Compares the parts with a total near the witness's.
pub fn sum_of(b: &mut Builder, terms: Vec<(i64, Var)>, lits: Vec<(i64, Lit)>) -> Shape {
    let held = lits.iter().filter(|term| term.1.holds(&b.witness)).map(|term| term.0);
    let total = terms.iter().map(|term| term.0 * b.value_of(term.1)).chain(held).sum::<i64>();
    let relation =
        b.dice.pick(&[Relation::Equal, Relation::Equal, Relation::NotEqual, Relation::AtMost, Relation::AtMost]);
    Shape::Linear(Linear { terms, lits, relation, total: total + b.dice.pick(&[0, 0, 1, -1, 2]) })
}

fn distinct(b: &mut Builder) -> Shape {
    let spread = b.dice.pick(&[0, 0, 2]);
    Shape::Distinct(b.vars(5).into_iter().map(|var| (var, b.dice.int(-spread, spread))).collect())
}

pub fn table(b: &mut Builder) -> Shape {
    let mut vars = b.different_vars(4);
    while vars.iter().map(|&var| b.candidates[var as usize].len()).product::<u64>() > 400 && vars.len() > 1 {
        vars.pop();
    }
    let density = b.dice.pick(&[0.0, 0.2, 0.5, 0.8, 0.95]);
    let mut allowed = b.dice.some(b.tuples(&vars), density);
    if b.dice.chance(0.3) {
        allowed.push(vars.iter().map(|&var| b.value_of(var) + b.dice.int(-1, 1)).collect());
    }
    let rows = rows(vars.len(), allowed);
    Shape::Table(vars, rows)
}

fn cover(b: &mut Builder) -> Shape {
    let mut brought = vec![0u32; b.dice.size(1, 4)];
    let mut parts = vec![];
    for var in b.different_vars(4) {
        let values = b.dice.some(b.values_of(var), 0.8);
        let mut items = || (0..b.dice.pick(&[0, 1, 1, 1, 2, 3])).map(|_| b.dice.below(brought.len()) as u32).collect();
        let options: Vec<(i64, Vec<u32>)> = values.into_iter().map(|value| (value, items())).collect();
        for &item in options.iter().filter(|option| option.0 == b.value_of(var)).flat_map(|option| &option.1) {
            brought[item as usize] += 1;
        }
        parts.push((var, Arc::new(options)));
    }
    let mut slack = || b.dice.pick(&[0, 0, 1, 2]);
    let counts = brought.iter().map(|times| (times.saturating_sub(slack()), times + slack())).collect();
    Shape::Cover(Cover { parts, counts })
}

fn choice(b: &mut Builder) -> Shape {
    let lits = b.lits(4);
    let subsets: BTreeSet<Vec<u32>> = (0..b.dice.size(0, 6)).map(|_| b.dice.some(0..lits.len() as u32, 0.5)).collect();
    Shape::Choice { selector: b.var(), lits, subsets: b.dice.shuffled(subsets).into() }
}

fn product(b: &mut Builder) -> Shape {
    Shape::Product { left: b.var(), right: b.var(), result: b.var() }
}

fn extreme(b: &mut Builder) -> Shape {
    let items = [b.vars(3), vec![b.var()]].concat();
    Shape::Extreme { largest: b.dice.chance(0.5), items, result: b.var() }
}

fn element(b: &mut Builder) -> Shape {
    let index = b.var();
    let keys = b.dice.some(b.candidates[index as usize].union(&IntSet::single(1)).iter(), 0.8);
    Shape::Element { index, items: keys.into_iter().map(|key| (key, b.var())).collect(), result: b.var() }
}

fn automaton(b: &mut Builder) -> Shape {
    let (vars, states) = (b.vars(6), b.dice.pick(&[1, 2, 3, 3, 4, 4, 65, 140]));
    let letters: BTreeSet<i64> = vars.iter().flat_map(|&var| b.values_of(var)).collect();
    let mut row = |_| b.dice.some(&letters, 0.85).into_iter().map(|&by| (by, b.dice.below(states) as u32)).collect();
    let transitions = (0..states).map(&mut row).collect();
    let accepting = (0..states).map(|_| b.dice.chance(0.6)).collect();
    Shape::Automaton(vars, Arc::new(Automaton { transitions, accepting }))
}

fn blocks(b: &mut Builder) -> Shape {
    let lits = b.lits(7);
    if b.dice.chance(0.2) {
        return Shape::Blocks(lits, (0..b.dice.size(0, 3)).map(|_| b.dice.int(1, 3) as u32).collect());
    }
    blocks_of_witness(b, lits)
}

pub fn blocks_of_witness(b: &Builder, lits: Vec<Lit>) -> Shape {
    let runs = lits.split(|lit| !lit.holds(&b.witness)).map(|run| run.len() as u32);
    let lengths = runs.filter(|&length| length > 0).collect();
    Shape::Blocks(lits, lengths)
}

fn circuit(b: &mut Builder) -> Shape {
    let next = b.vars(4);
    let mut codes: BTreeSet<i64> = next.iter().map(|&var| b.value_of(var)).collect();
    while codes.len() < next.len() {
        codes.insert(b.dice.int(-1, 5));
    }
    Shape::Circuit { next, codes: b.dice.shuffled(codes) }
}

fn evaluation(b: &mut Builder) -> Shape {
    let mut scope = b.different_vars(5);
    scope.sort_unstable();
    Shape::Evaluate(Arc::new(Maze { scope, seed: b.dice.int(0, i64::MAX) as u64 }))
}

/// A rule that chooses what to read next, and its verdict, by a hash of the values that it has read.
struct Maze {
    scope: Vec<Var>,
    seed: u64,
}

impl Judge for Maze {
    fn scope(&self) -> &[Var] {
        &self.scope
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        let mut dice = Dice::new(self.seed);
        for _ in 0..dice.size(0, 4) {
            let var = dice.pick(&self.scope);
            let Some(read) = value(var) else { return Verdict::Needs(var) };
            dice = Dice::new((dice.int(0, i64::MAX) ^ read) as u64);
        }
        if dice.chance(0.7) { Verdict::Holds } else { Verdict::Fails }
    }
}

/// Adds a helper that is a random function of the variables so far.
pub fn add_helper(b: &mut Builder) {
    let (x, y) = (b.var(), b.var());
    match b.dice.below(7) {
        0 => b.sum_of_some(),
        1 => b.define(&[x, y], |v| v[0] * v[1], |result| Shape::Product { left: x, right: y, result }),
        2 | 5 => {
            let largest = b.dice.chance(0.5);
            let extreme = |v: &[i64]| if largest { v[0].max(v[1]) } else { v[0].min(v[1]) };
            b.define(&[x, y], extreme, |result| Shape::Extreme { largest, items: vec![x, y], result })
        }
        3 => {
            let items: Vec<_> = b.values_of(x).into_iter().map(|key| (key, if key % 2 == 0 { x } else { y })).collect();
            let item = |v: &[i64]| if v[0] % 2 == 0 { v[0] } else { v[1] };
            b.define(&[x, y], item, |result| Shape::Element { index: x, items: items.clone(), result })
        }
        4 => {
            let modulus = b.dice.int(2, 4);
            let rows = rows(2, b.values_of(x).into_iter().map(|v| vec![v, v.rem_euclid(modulus)]).collect());
            b.define(&[x], |v| v[0].rem_euclid(modulus), |helper| Shape::Table(vec![x, helper], rows.clone()))
        }
        _ => {
            let value = b.dice.int(-2, 4);
            b.constant(value)
        }
    };
}

/// Now and then spoils a structure with one more rule.
pub fn disturb(b: &mut Builder) {
    let count = b.dice.chance(0.3).into();
    any_rules(b, count, &ALL);
}

pub(super) fn any_rules(b: &mut Builder, count: usize, makers: &[Maker]) {
    for _ in 0..count {
        let maker = b.dice.pick(makers);
        b.rule_from(maker);
    }
}
