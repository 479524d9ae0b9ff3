//! Kinds of model: free mixtures of constraints, and the structures that engines have special code for.

use super::builder::{Builder, distinct, linear, rows};
use super::shapes::{any_rules, disturb};
use super::{counting, graphs, hard, large, regions, shapes};
use crate::model::{Cover, IntSet, Lit, Mode, Origin, Relation, Role, Shape, Var};
use crate::testing::Dice;
use std::collections::BTreeSet;
use std::sync::Arc;

pub type Family = (&'static str, fn(&mut Builder));

pub const ALL: &[Family] = &[
    ("mixture", mixture),
    ("permutation", permutation),
    ("connected", graphs::connected),
    ("long sums", large::long_sums),
    ("cliques", cliques),
    ("figure", graphs::figure),
    ("mixture", mixture),
    ("exact cover", exact_cover),
    ("regions", regions::regions),
    ("divisions", regions::divisions),
    ("congruences", regions::congruences),
    ("mixture", mixture),
    ("distinct sums", distinct_sums),
    ("tour", graphs::tour),
    ("mixture", mixture),
    ("differences", differences),
    ("degrees", graphs::degrees),
    ("mixture", mixture),
    ("wide values", wide_values),
    ("figure", graphs::figure),
    ("colouring", colouring),
    ("multiset", multiset),
    ("tiling", tiling),
    ("lines", lines),
    ("long domains", long_domains),
    ("mixture", mixture),
    ("long line", large::long_line),
    ("mixture", mixture),
    ("long arrangement", large::long_arrangement),
    ("connected", graphs::connected),
    ("spread sum", large::spread_sum),
    ("mixture", mixture),
    ("hitting sets", large::hitting_sets),
    ("islands", regions::islands),
    ("divisions", regions::divisions),
    ("halves", regions::halves),
    ("long pair", large::long_pair),
    ("functions", functions),
    ("functions", functions),
    ("digits", counting::digits),
    ("walk", counting::walk),
    ("small area", graphs::small_area),
    ("seating", counting::seating),
    ("nogoods", counting::nogoods),
    ("boxes", hard::boxes),
    ("houses", super::houses::houses),
    ("cages", hard::cages),
    ("nested sums", hard::nested_sums),
    ("costs", hard::costs),
    ("crowds", hard::crowds),
    ("numerals", hard::numerals),
    ("switches", switches),
    ("order", hard::order),
    ("census", hard::census),
    ("span", hard::span),
    ("gates", counting::gates),
    ("placings", hard::placings),
    ("spare tiles", hard::spare_tiles),
    ("exclusions", counting::exclusions),
];

fn domain(dice: &mut Dice) -> IntSet {
    match dice.below(80) {
        0 => IntSet::range(1, 0),
        1..=6 => IntSet::single(dice.int(-2, 3)),
        7..=22 => IntSet::range(0, 1),
        23..=34 => (0..dice.size(2, 5)).map(|_| dice.int(-6, 9)).collect(),
        35..=37 => (0..dice.size(2, 4)).map(|_| dice.int(-300, 300)).collect(),
        _ => {
            let min = dice.pick(&[0, 0, 1, 1, -1, -3]);
            IntSet::range(min, min + dice.int(1, 4))
        }
    }
}

fn mixture(b: &mut Builder) {
    if b.dice.chance(0.01) {
        return;
    }
    for _ in 0..b.dice.size(1, 7) {
        let domain = domain(&mut b.dice);
        b.unknown(domain);
    }
    b.give_clues(2000.0);
    for _ in 0..b.dice.pick(&[0, 0, 1, 2]) {
        shapes::add_helper(b);
    }
    let count = b.dice.size(1, 5);
    any_rules(b, count, &shapes::ALL);
}

/// Helpers that build on each other, and a rule on them.
fn functions(b: &mut Builder) {
    for _ in 0..b.dice.size(2, 3) {
        let min = b.dice.int(-3, 1);
        b.unknown(IntSet::range(min, min + 3));
    }
    for _ in 0..b.dice.size(2, 3) {
        shapes::add_helper(b);
    }
    let count = b.dice.size(0, 1);
    any_rules(b, count, &[shapes::sum, shapes::clause]);
}

/// Values at the ends of a machine word, and domains far too wide to list.
fn wide_values(b: &mut Builder) {
    let is_extreme = b.dice.chance(0.4);
    let (min, max) = if is_extreme { (i64::MIN, i64::MAX) } else { (-(1 << 50), 1 << 50) };
    for _ in 0..b.dice.size(1, 4) {
        let values: IntSet =
            b.dice.some([min, min + 1, min / 3, -1, 0, 1, max / 2, max - 1, max], 0.5).into_iter().collect();
        let var = b.unknown(values.clone());
        if b.dice.chance(0.5) {
            b.model.variables[var as usize].domain = IntSet::range(min, max);
            b.rule(Shape::In(var, values));
        }
    }
    if is_extreme {
        return any_rules(b, 3, &shapes::UNBOUNDED);
    }
    if b.dice.chance(0.5) {
        b.sum_of_some();
    }
    any_rules(b, 2, &[shapes::sum, shapes::sum, shapes::table, shapes::clause]);
}

/// Domains on either side of the sizes of machine words.
fn long_domains(b: &mut Builder) {
    for length in [b.dice.pick(&[15, 16, 17, 31, 32, 33, 63, 64, 65, 130]), b.dice.pick(&[9, 17, 33, 65]), 2] {
        let min = b.dice.pick(&[0, 1, -20]);
        b.unknown(IntSet::range(min, min + length - 1));
    }
    let terms = (0..3).map(|var| (b.weight(), var)).collect();
    let shape = if b.dice.chance(0.6) { b.equation(terms) } else { distinct(0..3) };
    b.rule(shape);
    let count = b.dice.size(1, 2);
    any_rules(b, count, &shapes::ALL);
}

/// Unknowns that all differ, with as many values as unknowns or a few more.
fn arrangement(b: &mut Builder, count: usize, spare: i64) -> Vec<Var> {
    let min = b.dice.pick(&[1, 1, 0, -2]);
    let domain = IntSet::range(min, min + count as i64 - 1 + b.dice.int(0, spare));
    let witness = b.dice.shuffled(domain.iter());
    let vars = b.unknowns(&domain, &witness[..count]);
    b.rule(distinct(&vars));
    vars
}

fn permutation(b: &mut Builder) {
    let count = b.dice.size(2, 6);
    let vars = arrangement(b, count, i64::from(count < 6));
    let pairs: Vec<(Var, Var)> = vars.iter().flat_map(|&y| (0..y).map(move |x| (x, y))).collect();
    let tuples = b.tuples(&vars[..2]);
    match b.dice.below(4) {
        0 => {
            for (x, y) in pairs {
                let apart = tuples.iter().filter(|pair| (pair[0] - pair[1]).abs() != i64::from(y - x));
                b.rule(Shape::Table(vec![x, y], rows(2, apart.cloned().collect())));
            }
        }
        1 => {
            for sign in [1, -1] {
                b.rule(Shape::Distinct(vars.iter().map(|&var| (var, sign * i64::from(var))).collect()));
            }
        }
        kind => {
            let share_no_factor = |pair: &&Vec<i64>| [2, 3].iter().all(|p| pair[0] % p != 0 || pair[1] % p != 0);
            let unequal = rows(2, tuples.iter().filter(|pair| pair[0] != pair[1]).cloned().collect());
            let allowed = if kind == 2 {
                tuples.iter().filter(share_no_factor).cloned().collect()
            } else {
                b.dice.some(tuples, 0.8)
            };
            let allowed = rows(2, allowed);
            for (x, y) in b.dice.some(pairs, 0.6) {
                let rows = b.dice.pick(&[&allowed, &allowed, &allowed, &unequal]);
                b.rule(Shape::Table(vec![x, y], rows.clone()));
            }
        }
    }
    disturb(b);
}

/// Rows and columns of different values, with clues.
fn cliques(b: &mut Builder) {
    let order = b.dice.size(2, 5);
    let (height, width) = (b.dice.size(2, order), order - b.dice.pick(&[0, 0, 0, 1]));
    let symbols = b.dice.shuffled(1..=order as i64);
    let witness: Vec<i64> = (0..height * width).map(|cell| symbols[(cell / width + cell % width) % order]).collect();
    let cells = b.unknowns(&IntSet::range(1, order as i64), &witness);
    b.give_clues(if order < 5 { 1e10 } else { 1e8 });
    for row in cells.chunks(width) {
        b.rule(distinct(row));
    }
    for col in 0..width {
        b.rule(distinct(cells.iter().skip(col).step_by(width)));
    }
    disturb(b);
}

fn colouring(b: &mut Builder) {
    let (graph, colours) = (graphs::graph(&mut b.dice), b.dice.int(2, 4));
    let cols = graph.links[0].last().map_or(1, |link| link.0.max(1));
    let witness: Vec<i64> =
        (0..graph.links.len() as u32).map(|node| i64::from((node / cols + node % cols) % 2)).collect();
    b.unknowns(&IntSet::range(0, colours - 1), &witness);
    b.give_clues(3000.0);
    let (kind, pairs) = (b.dice.below(5), (0..colours * colours).map(|pair| vec![pair / colours, pair % colours]));
    let allowed = rows(2, [b.dice.some(pairs, 0.6), vec![vec![0, 1], vec![1, 0]]].concat());
    for &(x, y) in &graph.edges {
        b.rule(match kind {
            0 => distinct([x, y]),
            1 => Shape::Clause(vec![!Lit::is(x, 1), !Lit::is(y, 1)]),
            2 => Shape::Table(vec![x, y], allowed.clone()),
            _ => linear(vec![(1, x), (-1, y)], Relation::NotEqual, 0),
        });
    }
    disturb(b);
}

fn exact_cover(b: &mut Builder) {
    let (count, items) = (b.dice.size(1, 4), b.dice.size(3, 9));
    let owners: Vec<usize> = (0..items).map(|_| b.dice.below(count)).collect();
    let mut parts = vec![];
    for part in 0..count {
        let most = if count < 3 { b.dice.pick(&[7, 20, 90 / count]) } else { 7 };
        let mut options: Vec<Vec<u32>> = (0..b.dice.size(1, most)).map(|_| b.dice.some(0..items as u32, 0.3)).collect();
        options[0] = (0..items as u32).filter(|&item| owners[item as usize] == part).collect();
        let var = b.variable(IntSet::range(0, options.len() as i64 - 1), Role::Visible, 0);
        parts.push((var, Arc::new((0..).zip(options).collect())));
    }
    let optional = b.dice.pick(&[0.0, 0.5, 1.0]);
    let counts = (0..items).map(|_| (u32::from(!b.dice.chance(optional)), 1)).collect();
    b.rule(Shape::Cover(Cover { parts, counts }));
    disturb(b);
}

/// An exact cover with a truth for each piece.
fn switches(b: &mut Builder) {
    let (placed, spare) = (b.dice.size(1, 3), b.dice.size(2, 7));
    let witness: Vec<i64> = (0..placed + spare).map(|piece| i64::from(piece < placed)).collect();
    let pieces = b.unknowns(&IntSet::range(0, 1), &witness);
    for _ in 0..b.dice.size(2, 6) {
        let mut covering = b.dice.some(pieces[placed..].iter().copied(), 0.5);
        covering.push(b.dice.pick(&pieces[..placed]));
        match b.dice.below(6) {
            0 => b.rule(Shape::Clause(covering.iter().map(|&var| Lit::is(var, 1)).collect())),
            1 => b.rule(Shape::Clause(covering.iter().take(2).map(|&var| Lit::is(var, 0)).collect())),
            kind => {
                let relation = if kind == 2 { Relation::AtMost } else { Relation::Equal };
                b.rule(linear(covering.iter().map(|&var| (1, var)).collect(), relation, 1));
            }
        }
    }
    disturb(b);
}

/// The rearrangements of a word, in which a letter may be more or less frequent.
fn multiset(b: &mut Builder) {
    let letters = b.dice.pick(&[1, 2, 3, 3, 3, 4]);
    let word: Vec<i64> = (0..b.dice.size(1, 9 - letters as usize)).map(|_| b.dice.int(0, letters - 1)).collect();
    let vars = b.unknowns(&IntSet::range(0, letters - 1), &word);
    let options = Arc::new((0..letters).map(|letter| (letter, vec![letter as u32])).collect());
    let times = (0..letters).map(|letter| word.iter().filter(|&&other| other == letter).count() as u32);
    let parts = vars.iter().map(|&var| (var, Arc::clone(&options))).collect();
    let looseness = b.dice.pick(&[0.0, 0.3, 0.7]);
    let common = b.dice.chance(0.4).then(|| (b.dice.pick(&[0, 1, 1]), b.dice.int(2, 4) as u32));
    let mut slack = || u32::from(b.dice.chance(looseness));
    let counts = times.map(|times| common.unwrap_or((times.saturating_sub(slack()), times + slack()))).collect();
    b.rule(Shape::Cover(Cover { parts, counts }));
    if b.dice.chance(0.4) {
        for pair in vars.windows(2) {
            b.rule(linear(vec![(1, pair[0]), (-1, pair[1])], Relation::NotEqual, 0));
        }
    }
    disturb(b);
}

/// Cells that each name a piece, where each piece has a list of places.
fn tiling(b: &mut Builder) {
    let (pieces, count) = (b.dice.int(2, 3), b.dice.size(3, 6) as u32);
    let witness: Vec<i64> = (0..count).map(|_| b.dice.int(0, pieces - 1)).collect();
    let cells = b.unknowns(&IntSet::range(0, pieces - 1), &witness);
    let mut parts = vec![];
    for piece in 0..pieces {
        let planted: Vec<u32> = (0..count).filter(|&cell| witness[cell as usize] == piece).collect();
        let others: BTreeSet<_> = (0..9).map(|_| b.dice.some(0..count, 0.4)).filter(|set| *set != planted).collect();
        let subsets: Arc<[Vec<u32>]> = [planted].into_iter().chain(others).collect();
        let selector = b.variable(IntSet::range(0, subsets.len() as i64 - 1), Role::Helper, 0);
        parts.push((selector, Arc::new((0..).zip(subsets.iter().cloned()).collect())));
        b.rule(Shape::Choice { selector, lits: cells.iter().map(|&cell| Lit::is(cell, piece)).collect(), subsets });
    }
    b.post(Shape::Cover(Cover { parts, counts: vec![(1, 1); cells.len()] }), Mode::Always, Origin::Implied);
    disturb(b);
}

fn distinct_sums(b: &mut Builder) {
    let count = b.dice.size(3, 6);
    arrangement(b, count, 6 - count as i64);
    for _ in 0..b.dice.size(1, 3) {
        let (vars, is_plain) = (b.different_vars(5), b.dice.chance(0.6));
        let terms = vars.iter().map(|&var| (if is_plain { 1 } else { b.weight() }, var)).collect();
        b.rule(b.equation(terms));
        if is_plain && b.dice.chance(0.6) {
            let total = vars.iter().map(|&var| b.value_of(var)).sum();
            b.post(Shape::DistinctSum { vars, total }, Mode::Always, Origin::Implied);
        }
    }
    disturb(b);
}

/// The differences between unknowns all differ: at each distance in a permutation, or over all the marks of a ruler.
fn differences(b: &mut Builder) {
    let (is_ruler, count) = (b.dice.chance(0.4), b.dice.int(3, 5) as Var);
    let count = if is_ruler { count.min(4) } else { count };
    arrangement(b, count as usize, if is_ruler { 4 } else { 0 });
    let mut gaps_at = |apart| (apart..count).map(|var| b.define_sum(&[(1, var), (-1, var - apart)])).collect();
    let gaps: Vec<Vec<Var>> = (1..count).map(&mut gaps_at).collect();
    if is_ruler {
        b.rule(distinct(gaps.concat()));
        for var in 1..count {
            b.rule(linear(vec![(1, var - 1), (-1, var)], Relation::AtMost, -1));
        }
    } else {
        for row in &gaps {
            b.rule(distinct(row));
        }
    }
    disturb(b);
}

/// A table with a sum, a limit or a pattern of blocks for each row and column.
fn lines(b: &mut Builder) {
    let (height, width, max) = (b.dice.size(2, 3), b.dice.size(2, 4), b.dice.pick(&[1, 1, 1, 2, 3]));
    let cells: Vec<Var> = (0..height * width).map(|_| b.unknown(IntSet::range(0, max))).collect();
    b.give_clues(3e5);
    let (has_blocks, oddities) = (max == 1 && b.dice.chance(0.4), b.dice.pick(&[0.0, 0.1, 0.3]));
    let cols = (0..width).map(|col| cells.iter().copied().skip(col).step_by(width).collect());
    for line in cells.chunks(width).map(<[Var]>::to_vec).chain(cols) {
        let terms = line.iter().map(|&var| (if b.dice.chance(oddities / 3.0) { 2 } else { 1 }, var)).collect();
        let shape = if has_blocks {
            shapes::blocks_of_witness(b, line.iter().map(|&var| Lit::is(var, 1)).collect())
        } else if b.dice.chance(oddities) {
            linear(terms, Relation::AtMost, b.dice.int(1, 2 * max))
        } else {
            b.equation(terms)
        };
        b.rule(shape);
    }
}
