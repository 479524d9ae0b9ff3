//! Families for the reasoning that clause learning adds to a hard question.

use super::builder::{Builder, distinct, linear};
use super::shapes;
use crate::model::{IntSet, Linear, Lit, Mode, Origin, Relation, Role, Shape, Var};
use std::collections::BTreeMap;

/// Boxes, or stretches of a line, that may not overlap. They fill their space, or nearly.
pub fn boxes(b: &mut Builder) {
    let axes = b.dice.pick(&[1, 2, 2]);
    let space = if axes == 1 { [b.dice.int(4, 7), 1] } else { [b.dice.int(2, 4), b.dice.int(2, 3)] };
    // Each box has its corner and its size.
    let mut boxes = vec![([0, 0], space)];
    for _ in 0..20 {
        let (at, axis) = (b.dice.below(boxes.len()), b.dice.below(axes));
        let (mut corner, mut size) = boxes[at];
        if size[axis] > 1 && boxes.len() < 4 {
            boxes[at].1[axis] = b.dice.int(1, size[axis] - 1);
            corner[axis] += boxes[at].1[axis];
            size[axis] -= boxes[at].1[axis];
            boxes.push((corner, size));
        }
    }
    let (origin, spare) = (b.dice.int(-2, 1), [b.dice.pick(&[0, 0, 1]), 0]);
    let mut corners: Vec<Vec<Var>> = vec![];
    for (corner, size) in &mut boxes {
        size[0] -= i64::from(size[0] > 1 && b.dice.chance(0.15));
        let domain = |axis: usize| IntSet::range(origin, origin + space[axis] + spare[axis] - size[axis]);
        corners.push((0..axes).map(|axis| b.variable(domain(axis), Role::Visible, origin + corner[axis])).collect());
    }
    b.give_clues(1500.0);
    let wording = b.dice.below(3);
    for (i, j) in (0..boxes.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
        let mut options = vec![];
        let fit_beside = |axis: &usize| boxes[i].1[*axis] + boxes[j].1[*axis] <= space[*axis] + spare[*axis];
        for axis in (0..axes).filter(fit_beside) {
            let [first, second] =
                [i, j].map(|at| (corners[at][axis], boxes[at].1[axis] - i64::from(b.dice.chance(0.03))));
            options.extend(apart(b, wording, first, second));
        }
        if b.dice.chance(0.97) {
            b.rule(Shape::Clause(options));
        }
    }
}

/// Literals of which one holds if two stretches, each a start and a length, do not overlap.
fn apart(b: &mut Builder, wording: usize, (x, width): (Var, i64), (y, length): (Var, i64)) -> Vec<Lit> {
    let truth = |b: &mut Builder, shape: Shape, value: i64| {
        let holds = shape.holds(&b.witness);
        let lit = Lit::is(b.variable(IntSet::range(0, 1), Role::Helper, if holds { value } else { 1 - value }), value);
        b.post(shape, Mode::Iff(lit), Origin::Definition);
        lit
    };
    if wording == 0 {
        let gap = b.define_sum(&[(1, x), (-1, y)]);
        return vec![truth(b, Shape::In(gap, IntSet::range(1 - width, length - 1).complement()), 1)];
    }
    let before = |(x, y, width): (Var, Var, i64)| {
        let value = b.dice.int(0, 1);
        if wording == 1 {
            truth(b, linear(vec![(1, x), (-1, y)], Relation::AtMost, -width), value)
        } else {
            !truth(b, linear(vec![(-1, x), (1, y)], Relation::AtMost, width - 1), value)
        }
    };
    [(x, y, width), (y, x, length)].map(before).into()
}

/// Rows, columns and cages of different values, where most cages have a total.
pub fn cages(b: &mut Builder) {
    let (height, symbols) = (b.dice.size(2, 3), b.dice.shuffled(1..=4));
    let witness: Vec<i64> = (0..4 * height).map(|cell| symbols[(cell / 4 + cell) % 4]).collect();
    let domain = IntSet::range(1, b.dice.pick(&[4, 4, 4, 5]));
    let cells = b.unknowns(&domain, &witness);
    b.give_clues(5e6);
    cells.chunks(4).for_each(|row| b.rule(distinct(row)));
    (0..4).for_each(|col| b.rule(distinct(cells.iter().skip(col).step_by(4))));
    let mut rest = &cells[b.dice.below(2)..];
    while let Some((cage, later)) = rest.split_at_checked(b.dice.size(2, 3)) {
        let (sign, values) = (b.dice.pick(&[1, 1, -1]), cage.iter().map(|&var| b.value_of(var)).collect::<IntSet>());
        b.rule(b.equation(cage.iter().map(|&var| (sign, var)).collect()));
        if values.len() == cage.len() as u64 && b.dice.chance(0.7) {
            b.rule(distinct(cage));
            b.post(
                Shape::DistinctSum { vars: cage.to_vec(), total: values.iter().sum() },
                Mode::Always,
                Origin::Implied,
            );
        }
        rest = later;
    }
}

/// Different values, some of which each setting of a switch confines to about as few values as they number.
pub fn crowds(b: &mut Builder) {
    let (switch, witness) = (b.unknown(IntSet::range(0, 3)), b.dice.shuffled(0..6));
    let vars = b.unknowns(&IntSet::range(0, 5), &witness[..5]);
    b.rule(distinct(&vars));
    for setting in 0..4 {
        let (size, values) = (b.dice.size(3, 4), b.dice.shuffled(0..6));
        for var in b.dice.shuffled(vars.clone()).into_iter().take(size + 1) {
            let allowed = values[..size + usize::from(b.dice.chance(0.15))].iter().copied().collect();
            let condition = if b.dice.chance(0.7) { Lit::is(switch, setting) } else { b.lit() };
            b.rule_in_mode(Shape::In(var, allowed), Mode::If(condition));
        }
    }
}

/// Sums that have the terms of helpers among their own.
pub fn nested_sums(b: &mut Builder) {
    let terms: Vec<_> = (0..b.dice.size(4, 6)).map(|_| (b.weight(), b.unknown(IntSet::range(0, 2)))).collect();
    for _ in 0..b.dice.size(1, 3) {
        let (first, factor) = (b.dice.below(2), b.dice.pick(&[1, 1, -1, 2]));
        let part = &terms[first..b.dice.size(first + 2, terms.len())];
        let helper = b.define_sum(&part.iter().map(|term| (factor * term.0, term.1)).collect::<Vec<_>>());
        let shift = b.dice.int(-2, 2);
        let inputs: Vec<Var> = part.iter().map(|term| term.1).collect();
        let sum = |values: &[i64]| shift + part.iter().zip(values).map(|(term, value)| term.0 * value).sum::<i64>();
        let shifted = b.define(&inputs, sum, |it| linear([part, &[(-1, it)]].concat(), Relation::Equal, -shift));
        let clause = vec![b.lit_on(helper), b.lit_on(shifted), b.lit()];
        b.rule(Shape::Clause(clause));
    }
    b.rule_from(|b| shapes::sum_of(b, terms.clone(), vec![]));
}

/// Numbers written in digits, which they may share, compared with each other or with a constant.
pub fn numerals(b: &mut Builder) {
    let (base, least) = (b.dice.int(2, 4), b.dice.int(0, 1));
    let digits: Vec<Var> = (0..7).map(|_| b.unknown(IntSet::range(least, least + base - 1))).collect();
    b.give_clues(1000.0);
    for _ in 0..b.dice.size(1, 3) {
        let (mut weights, length) = (BTreeMap::<Var, i64>::new(), b.dice.size(3, 4));
        for sign in [1, -1].into_iter().take(b.dice.pick(&[1, 2, 2])) {
            for (place, var) in (0..).zip(b.dice.shuffled(digits.clone())).take(length) {
                *weights.entry(var).or_default() += sign * base.pow(place);
            }
        }
        let terms: Vec<_> = weights.into_iter().filter(|term| term.1 != 0).map(|(var, weight)| (weight, var)).collect();
        let (relation, total) =
            (b.dice.pick(&[Relation::AtMost, Relation::Equal, Relation::NotEqual]), b.dice.int(-1, 0));
        let is_comparison = b.dice.chance(0.6);
        b.rule_from(|b| {
            if is_comparison {
                linear(terms.clone(), relation, total)
            } else {
                shapes::sum_of(b, terms.clone(), vec![])
            }
        });
    }
}

/// The least cost of a tour, an assignment or a cover.
pub fn costs(b: &mut Builder) {
    let kind = b.dice.below(3);
    let (count, values) = if kind == 2 { (b.dice.int(6, 9), 2) } else { (5, 5) };
    let witness: Vec<i64> = (0..count).map(|at| if kind == 2 { 1 } else { (at + 1) % count }).collect();
    let vars = b.unknowns(&IntSet::range(0, values - 1), &witness);
    match kind {
        0 => b.rule(Shape::Circuit { next: vars.clone(), codes: (0..count).collect() }),
        1 => b.rule(distinct(&vars)),
        _ => {
            for _ in 0..b.dice.size(4, 12) {
                let members = b.dice.shuffled(vars.clone()).into_iter().take(b.dice.size(2, 3));
                b.rule(Shape::Clause(members.map(|var| Lit::is(var, 1)).collect()));
            }
        }
    }
    let (dearest, sign) = (b.dice.pick(&[1, 4, 12]), b.dice.pick(&[1, -1]));
    let places = vars.iter().flat_map(|&var| (1..values).map(move |value| Lit::is(var, value)));
    let lits: Vec<_> = places.map(|lit| (sign * b.dice.int(1, dearest), lit)).collect();
    let paid = lits.iter().filter(|term| term.1.holds(&b.witness)).map(|term| sign * term.0).sum();
    let cost = b.variable(IntSet::range(0, count * dearest), Role::Helper, paid);
    let sum = Linear { terms: vec![(-sign, cost)], lits, relation: Relation::Equal, total: 0 };
    b.post(Shape::Linear(sum), Mode::Always, Origin::Definition);
    b.model.objective = Some(cost);
    if b.dice.chance(0.6) {
        let most = paid - b.dice.int(0, paid / 2);
        b.rule(Shape::Clause(vec![Lit::at_most(cost, most)]));
    }
}

fn extreme(b: &mut Builder, largest: bool, items: &[Var]) -> Var {
    let function = |values: &[i64]| *if largest { values.iter().max() } else { values.iter().min() }.unwrap();
    b.define(items, function, |result| Shape::Extreme { largest, items: items.to_vec(), result })
}

/// A permutation whose places, and the first and last of some, are only compared.
pub fn order(b: &mut Builder) {
    let (first, length) = (b.dice.int(-1, 1), b.dice.int(4, 5));
    let witness = b.dice.shuffled(first..first + length);
    let mut compared = b.unknowns(&IntSet::range(first, first + length - 1), &witness);
    b.rule(distinct(&compared));
    for _ in 0..b.dice.size(0, 1) {
        let (items, largest) = (b.different_vars(3), b.dice.chance(0.5));
        compared.push(extreme(b, largest, &items));
    }
    let mut truths = vec![];
    for _ in 0..b.dice.size(1, 3) {
        let pair = b.dice.shuffled(compared.clone());
        let shape = linear(vec![(1, pair[0]), (-1, pair[1])], Relation::AtMost, b.dice.int(-1, 0));
        let truth = b.variable(IntSet::range(0, 1), Role::Helper, shape.holds(&b.witness).into());
        b.post(shape, Mode::Iff(Lit::is(truth, 1)), Origin::Definition);
        truths.push(Lit::is(truth, b.dice.int(0, 1)));
    }
    b.rule(Shape::Clause(truths));
}

/// Unknowns that say how often each value occurs among some of them.
pub fn census(b: &mut Builder) {
    let (first, length) = (b.dice.int(-1, 1), b.dice.int(3, 5));
    let vars = b.unknowns(&IntSet::range(first, first + length - 1), &vec![first; length as usize]);
    let counted = &vars[b.dice.size(0, 1)..];
    for (value, &var) in (first..).zip(&vars).skip(b.dice.size(0, 2)) {
        let sign = b.dice.pick(&[1, -1]);
        let lits = counted.iter().map(|&other| (sign, Lit::is(other, value))).collect();
        b.rule(Shape::Linear(Linear {
            terms: vec![(-sign, var)],
            lits,
            relation: Relation::Equal,
            total: -sign * first,
        }));
    }
}

/// Different values that lie close together.
pub fn span(b: &mut Builder) {
    let (length, values) = (b.dice.int(2, 4), IntSet::range(1, b.dice.int(4, 6)));
    let witness = b.dice.shuffled(1..=length);
    let items = b.unknowns(&values, &witness);
    b.rule(distinct(&items));
    let [least, most] = [false, true].map(|largest| extreme(b, largest, &items));
    let width = length - b.dice.int(0, 1);
    b.rule(linear(vec![(-1, least), (1, most)], Relation::AtMost, width));
}

/// A limit on a sum of truths, and a choice between conjunctions of those, most of which reach the limit.
pub fn placings(b: &mut Builder) {
    let vars: Vec<Var> = (0..b.dice.size(5, 8)).map(|_| b.unknown(IntSet::range(0, 1))).collect();
    let (size, sign) = (b.dice.size(2, 3), b.dice.pick(&[1, 1, -1]));
    let lits: Vec<Lit> = vars.iter().map(|&var| Lit::is(var, b.dice.chance(0.8).into())).collect();
    let weighted = lits[b.dice.below(2)..].iter().map(|&lit| (if b.dice.chance(0.9) { sign } else { b.weight() }, lit));
    let weighted = weighted.collect();
    let relation = b.dice.pick(&[Relation::Equal, Relation::Equal, Relation::AtMost, Relation::NotEqual]);
    let sum = Shape::Linear(Linear { terms: vec![], lits: weighted, relation, total: sign * size as i64 });
    if b.dice.chance(0.8) {
        b.rule(sum);
    } else {
        b.rule_from(|_| sum.clone());
    }
    let option = |_| {
        let parts = b.dice.shuffled(lits.iter().copied()).into_iter().take(size - usize::from(b.dice.chance(0.05)));
        b.conjunction(parts)
    };
    let options = (0..4).map(option).collect();
    b.rule(Shape::Clause(options));
}

/// Tiles in a row of cells, each used at most once, and a count of the tiles on each cell.
pub fn spare_tiles(b: &mut Builder) {
    let (cells, mut places) = (b.dice.size(3, 5), vec![]);
    let count = |b: &mut Builder, lits: Vec<Lit>, relation: Relation| {
        let (sign, total) = b.dice.pick(&[(1, 1), (1, 1), (1, 1), (1, 1), (1, 1), (1, 1), (1, 2), (-1, -1)]);
        let lits = lits.into_iter().map(|lit| (sign, lit)).collect();
        b.rule(Shape::Linear(Linear { terms: vec![], lits, relation, total }));
    };
    for _ in 0..3 {
        let (length, mut own) = (b.dice.size(1, 3), vec![]);
        for start in b.dice.some(0..=cells - length, 0.8) {
            let var = b.unknown(IntSet::range(0, 1));
            let lit = Lit::is(var, b.dice.chance(0.9).into());
            places.push((lit, start..start + length + usize::from(b.dice.chance(0.1))));
            own.push(lit);
        }
        count(b, own, Relation::AtMost);
    }
    for cell in 0..cells {
        let relation = if b.dice.chance(0.9) { Relation::Equal } else { Relation::AtMost };
        count(b, places.iter().filter(|place| place.1.contains(&cell)).map(|place| place.0).collect(), relation);
    }
}
