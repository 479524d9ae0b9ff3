//! Latin squares with the rules of variant Sudoku.

use super::builder::{Builder, distinct, linear};
use super::shapes;
use crate::model::{IntSet, Relation, Var};

/// A Latin square with cages, arrows, weighted sums, and rules of any shape on helpers.
pub fn houses(b: &mut Builder) {
    let (side, least, step) = (b.dice.size(3, 6), b.dice.pick(&[0, 1, 1, -2, 11, 40]), b.dice.pick(&[1, 1, 1, 2, 3]));
    let symbols = b.dice.shuffled((0..side as i64).map(|rank| least + step * rank));
    let shifts = b.dice.shuffled(0..side);
    let witness: Vec<i64> = (0..side * side).map(|cell| symbols[(shifts[cell / side] + cell) % side]).collect();
    let cells = b.unknowns(&symbols.iter().copied().collect::<IntSet>(), &witness);
    b.give_clues([2e4, 1e7, 1e10, 1e13][side - 3]);
    cells.chunks(side).for_each(|row| b.rule(distinct(row)));
    (0..side).for_each(|col| b.rule(distinct(cells.iter().skip(col).step_by(side))));
    for _ in 0..b.dice.size(0, 4) {
        let run = &cells[b.dice.below(cells.len() - 2)..];
        let some = if b.dice.chance(0.6) { run.to_vec() } else { b.dice.shuffled(cells.clone()) };
        let some: Vec<Var> = some.into_iter().take(b.dice.size(2, 9)).collect();
        let weights: &[i64] = b.dice.pick(&[&[1][..], &[1], &[-1], &[1, 1, -1], &[1, 2, -1, -3]]);
        let terms: Vec<_> = some.iter().map(|&var| (b.dice.pick(weights), var)).collect();
        let total = terms.iter().map(|&(weight, var)| weight * b.value_of(var)).sum::<i64>();
        let slip = if b.dice.chance(0.1) { b.dice.int(-1, 1) * step } else { 0 };
        b.rule(linear(terms, Relation::Equal, total + slip));
        if some.iter().map(|&var| b.value_of(var)).collect::<IntSet>().len() == some.len() as u64 {
            b.rule(distinct(&some));
        }
    }
    for _ in 0..b.dice.size(0, 3) {
        if b.dice.chance(0.5) {
            shapes::add_helper(b);
        }
        let shape = b.dice.pick::<shapes::Maker>(&[shapes::clause, shapes::sum, shapes::table]);
        b.rule_from(shape);
    }
}
