//! A model's unconditional rules as linear rows. Whatever has no such form is left out, which only relaxes it.

use crate::cnf::{Bit, Encoder, Integer, Ladder, cliques};
use crate::model::{Cover, Linear, Mode, Model, Origin, Relation, Role, Rows, Shape, Test, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The fewest terms in a sum that is worth bounding.
const LONG_SUM: usize = 4;
/// With an objective, this many bounds from `min` and `max` are worth their rows. Small random models are to have enough.
const MANY_EXTREMES: usize = if cfg!(test) { 2 } else { 16 };
/// The most sides of rows that are bounded.
const MOST_TARGETS: usize = 48;
/// Rules are left out once the rows have this many terms.
const MOST_TERMS: usize = 100_000;
/// The most values of a variable that gets its row of bits because a sum counts one of them.
const MOST_EXPANDED: u64 = 64;

#[derive(Clone, Default)]
pub struct Program {
    /// Each is a number or a bit that has a choice of values.
    pub columns: Vec<Ladder>,
    pub rows: Vec<Row>,
    /// For each circuit, its arcs: from a node, to a node, and the bit.
    pub circuits: Vec<Vec<(u32, u32, Term)>>,
    /// The column that stands for the objective, if there is one.
    pub objective: Option<usize>,
}

/// A weighted sum of columns between two bounds. No column occurs twice.
#[derive(Clone)]
pub struct Row {
    pub terms: Vec<(usize, i64)>,
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// The value of a bit: `constant`, plus `sign` times a column if there is one.
#[derive(Clone, Copy)]
pub struct Term {
    pub constant: i64,
    pub column: Option<(usize, i64)>,
}

/// A row's upper bound if `sign` is 1, and its lower one if it is -1.
#[derive(Clone, Copy)]
pub struct Side {
    pub row: usize,
    pub sign: i64,
    /// The room that the bounds of the sum's own variables leave under it.
    pub slack: i64,
    /// Whether it holds the objective up.
    pub bounds_objective: bool,
}

impl Row {
    /// `None` if a figure would overflow.
    pub fn new(weighted: impl IntoIterator<Item = (i64, Term)>, low: Option<i64>, high: Option<i64>) -> Option<Self> {
        let (mut terms, mut constant) = (BTreeMap::<usize, i64>::new(), 0_i64);
        for (weight, term) in weighted {
            constant = constant.checked_add(weight.checked_mul(term.constant)?)?;
            if let Some((column, sign)) = term.column {
                let sum = terms.entry(column).or_default();
                *sum = sum.checked_add(weight.checked_mul(sign)?)?;
            }
        }
        let moved = |bound: Option<i64>| bound.and_then(|bound| bound.checked_sub(constant));
        Some(Self { terms: terms.into_iter().filter(|term| term.1 != 0).collect(), low: moved(low), high: moved(high) })
    }
}

/// Terms, each with its weight or with the value that it stands for.
type Weighted = Vec<(i64, Term)>;

struct Builder<'a> {
    program: Program,
    encoder: &'a mut Encoder,
    holds: &'a dyn Fn(Bit) -> bool,
    /// By a bit's variable.
    bit_columns: FxHashMap<usize, usize>,
    /// For a variable that sums take as one number.
    number_columns: FxHashMap<Var, usize>,
    /// For one that is a bit for each value, with a row to say that exactly one holds.
    expansions: FxHashMap<Var, Weighted>,
    /// For a helper that a table works out from one other variable: that one, and each of its values with the result.
    functions: FxHashMap<Var, (Var, FxHashMap<i64, i64>)>,
    terms: usize,
}

impl Program {
    /// The entries of its simplex tableau.
    pub fn cells(&self) -> usize {
        self.rows.len().saturating_mul(self.rows.len() + self.columns.len())
    }

    /// Also gives the sides of its long sums, the longest last.
    pub fn of(
        model: &Model,
        encoder: &mut Encoder,
        holds: &dyn Fn(Bit) -> bool,
        stop: &Stop,
    ) -> Result<(Self, Vec<Side>), Stopped> {
        let stated = model.constraints.iter().filter(|it| it.mode == Mode::Always && it.origin != Origin::Implied);
        let sums = stated.clone().filter_map(|it| if let Shape::Linear(sum) = &it.shape { Some(sum) } else { None });
        let mut sums: Vec<_> = sums.filter(|sum| sum.relation != Relation::NotEqual).collect();
        let has_objective = |sum: &Linear| model.objective.is_some_and(|objective| sum.has_term(objective));
        let wants_extremes = sums.iter().any(|sum| has_objective(sum));
        let extremes: Vec<Linear> =
            stated.clone().filter(|_| wants_extremes).flat_map(|it| bounds_of_extreme(&it.shape)).collect();
        let is_scheduled = extremes.len() >= MANY_EXTREMES;
        let is_long = |sum: &Linear| sum.length() >= LONG_SUM || is_scheduled && has_objective(sum);
        sums.extend(extremes.iter().filter(|_| is_scheduled));
        if !sums.iter().any(|sum| is_long(sum)) {
            return Ok(Default::default());
        }
        let (bit_columns, number_columns, expansions, functions) = Default::default();
        let mut builder = Builder {
            program: Self::default(),
            encoder,
            holds,
            bit_columns,
            number_columns,
            expansions,
            functions,
            terms: 0,
        };
        let mut pairs = vec![];
        for constraint in stated {
            stop.check()?;
            match &constraint.shape {
                _ if builder.terms > MOST_TERMS => {}
                Shape::Clause(lits) => match builder.encoder.bits(lits)[..] {
                    [a, b] => pairs.push([!a, !b]),
                    ref bits => builder.count(bits, Some(1), None),
                },
                Shape::Distinct(items) => _ = builder.distinct(items),
                Shape::Circuit { next, codes } => _ = builder.circuit(next, codes),
                Shape::Cover(cover) => _ = builder.cover(cover),
                Shape::Table(vars, rows) => builder.note_function(vars, rows, model),
                _ => {}
            }
        }
        pairs.truncate(MOST_TERMS);
        for bits in &cliques(&pairs) {
            builder.count(bits, None, Some(1));
        }
        sums.sort_by_cached_key(|sum| std::cmp::Reverse((has_objective(sum), sum.length())));
        let mut targets = vec![];
        for sum in sums {
            stop.check()?;
            let sides = if builder.terms <= 2 * MOST_TERMS { builder.linear(sum, model.objective) } else { None };
            targets.extend(sides.filter(|_| is_long(sum)).into_iter().flatten());
        }
        targets.sort_by_cached_key(|side| !side.bounds_objective);
        targets.truncate(MOST_TARGETS);
        targets.reverse();
        builder.program.objective = model.objective.and_then(|var| builder.number_columns.get(&var).copied());
        Ok((builder.program, targets))
    }
}

/// That the greatest of some items is no less than each, or the least no greater.
fn bounds_of_extreme(shape: &Shape) -> Vec<Linear> {
    let Shape::Extreme { largest, items, result } = shape else { return vec![] };
    let sign = if *largest { 1 } else { -1 };
    let bound = |&item: &Var| Linear {
        terms: vec![(sign, item), (-sign, *result)],
        lits: vec![],
        relation: Relation::AtMost,
        total: 0,
    };
    items.iter().filter(|item| *item != result).map(bound).collect()
}

impl Builder<'_> {
    fn add(
        &mut self,
        weighted: impl IntoIterator<Item = (i64, Term)>,
        low: Option<i64>,
        high: Option<i64>,
    ) -> Option<usize> {
        let row = Row::new(weighted, low, high).filter(|row| !row.terms.is_empty())?;
        self.terms += row.terms.len();
        self.program.rows.push(row);
        Some(self.program.rows.len() - 1)
    }

    fn term(&mut self, bit: Bit) -> Term {
        if (self.holds)(bit) || (self.holds)(!bit) {
            return Term { constant: (self.holds)(bit).into(), column: None };
        }
        let columns = &mut self.program.columns;
        let column = *self.bit_columns.entry(bit.variable()).or_insert_with(|| {
            columns.push(Ladder::step(1, Bit::new(bit.variable(), false)));
            columns.len() - 1
        });
        Term { constant: bit.is_negated().into(), column: Some((column, if bit.is_negated() { -1 } else { 1 })) }
    }

    fn count(&mut self, bits: &[Bit], low: Option<i64>, high: Option<i64>) {
        let terms: Vec<_> = bits.iter().map(|&bit| (1, self.term(bit))).collect();
        self.add(terms, low, high);
    }

    /// Each value that a variable may have, with its bit. `None` if it is in binary.
    fn expand(&mut self, var: Var) -> Option<Weighted> {
        if !self.expansions.contains_key(&var) {
            let possible = self.encoder.choices(var)?.into_iter().filter(|choice| !(self.holds)(!choice.1));
            let choices: Vec<_> =
                possible.collect::<Vec<_>>().into_iter().map(|(value, bit)| (value, self.term(bit))).collect();
            self.add(choices.iter().map(|choice| (1, choice.1)), Some(1), Some(1));
            self.expansions.insert(var, choices);
        }
        Some(self.expansions[&var].clone())
    }

    /// Each value is taken at most once, or exactly once if none is to spare. Gives the bits of each item.
    fn distinct(&mut self, items: &[(Var, i64)]) -> Option<Vec<Weighted>> {
        let choices = items
            .iter()
            .map(|item| self.expand(item.0).filter(|_| self.terms <= MOST_TERMS))
            .collect::<Option<Vec<_>>>()?;
        let mut takers = BTreeMap::<i64, Vec<_>>::new();
        for (choices, (_, offset)) in choices.iter().zip(items) {
            for &(value, term) in choices {
                takers.entry(value + offset).or_default().push((1, term));
            }
        }
        let low = (takers.len() == items.len()).then_some(1);
        for terms in takers.into_values() {
            self.add(terms, low, Some(1));
        }
        Some(choices)
    }

    fn circuit(&mut self, next: &[Var], codes: &[i64]) -> Option<()> {
        let nodes: FxHashMap<i64, u32> = codes.iter().copied().zip(0..).collect();
        let exits = (0..).zip(self.distinct(&next.iter().map(|&var| (var, 0)).collect::<Vec<_>>())?);
        let arcs = exits.flat_map(|(from, exits)| exits.into_iter().map(move |(code, term)| (from, code, term)));
        self.program
            .circuits
            .push(arcs.filter_map(|(from, code, term)| Some((from, *nodes.get(&code)?, term))).collect());
        Some(())
    }

    fn cover(&mut self, cover: &Cover) -> Option<()> {
        let mut bringers = vec![vec![]; cover.counts.len()];
        for (var, options) in &cover.parts {
            for (value, term) in self.expand(*var).filter(|_| self.terms <= MOST_TERMS)? {
                let items = options.binary_search_by_key(&value, |option| option.0).map(|at| &options[at].1);
                items.into_iter().flatten().for_each(|&item| bringers[item as usize].push((1, term)));
            }
        }
        for (terms, &(low, high)) in bringers.into_iter().zip(&cover.counts) {
            self.add(terms, Some(low.into()), Some(high.into()));
        }
        Some(())
    }

    fn note_function(&mut self, vars: &[Var], rows: &Rows, model: &Model) {
        let &[a, b] = vars else { return };
        let (input, output) = if a < b { (0, 1) } else { (1, 0) };
        let results: FxHashMap<_, _> = rows.iter().map(|row| (row[input], row[output])).collect();
        if results.len() == rows.iter().len() && model.variables[vars[output] as usize].role == Role::Helper {
            self.functions.entry(vars[output]).or_insert((vars[input], results));
        }
    }

    /// As [`Self::value`], for a view. It is only a ceiling, so it bounds its sum one way.
    fn ceiling(&mut self, var: Var) -> Option<(Weighted, [i64; 2])> {
        let (ladder, column) = (self.encoder.ceiling(var)?, self.program.columns.len());
        let ends = [ladder.min(), ladder.max()];
        self.program.columns.push(ladder);
        self.number_columns.insert(var, column);
        Some((vec![(1, Term { constant: 0, column: Some((column, 1)) })], ends))
    }

    /// A variable as a sum of weighted terms, with its least and greatest values. `None` if it is in binary.
    fn value(&mut self, var: Var) -> Option<(Weighted, [i64; 2])> {
        let mut choices = if let Some(&(input, _)) = self.functions.get(&var) {
            let inputs = self.expand(input)?.into_iter();
            inputs.filter_map(|(value, term)| Some((*self.functions[&var].1.get(&value)?, term))).collect()
        } else if self.expansions.contains_key(&var) || self.encoder.domains[var as usize].len() <= 2 {
            self.expand(var)?
        } else {
            let (ladder, columns) = (self.encoder.ladder(var)?, &mut self.program.columns);
            let column = *self.number_columns.entry(var).or_insert_with(|| {
                columns.push((*ladder).clone());
                columns.len() - 1
            });
            return Some((vec![(1, Term { constant: 0, column: Some((column, 1)) })], [ladder.min(), ladder.max()]));
        };
        let values = || choices.iter().map(|choice| choice.0);
        let ends = [values().min()?, values().max()?];
        // Small weights suit the solver, and exactly one of the bits holds.
        for choice in &mut choices {
            choice.0 -= ends[0];
        }
        choices.push((ends[0], Term { constant: 1, column: None }));
        Some((choices, ends))
    }

    fn linear(&mut self, sum: &Linear, objective: Option<Var>) -> Option<Vec<Side>> {
        let (mut weighted, mut reach) = (vec![], [0, 0]);
        let mut widen = |ends: [i64; 2]| reach = [reach[0] + ends[0].min(ends[1]), reach[1] + ends[0].max(ends[1])];
        for &(weight, var) in &sum.terms {
            let (terms, ends) =
                if Some(var) == objective { self.ceiling(var) } else { None }.or_else(|| self.value(var))?;
            let scaled = terms.into_iter().map(|(inner, term)| Some((weight.checked_mul(inner)?, term)));
            weighted.extend(scaled.collect::<Option<Vec<_>>>()?);
            widen([weight.checked_mul(ends[0])?, weight.checked_mul(ends[1])?]);
        }
        for &(weight, lit) in &sum.lits {
            if lit.test == Test::Is && (3..=MOST_EXPANDED).contains(&self.encoder.domains[lit.var as usize].len()) {
                self.expand(lit.var);
            }
            let bit = self.encoder.bit(lit);
            let term = self.term(bit);
            widen(if term.column.is_some() { [0, weight] } else { [weight * term.constant; 2] });
            weighted.push((weight, term));
        }
        let weight = sum.terms.iter().find(|term| Some(term.1) == objective).map_or(0, |term| term.0.signum());
        let is_one_way =
            objective.is_some_and(|var| weight != 0 && matches!(self.encoder.integers[var as usize], Integer::View));
        let holds = |sign: i64| (sign > 0 || sum.relation == Relation::Equal) && !(is_one_way && sign == weight);
        let row = self.add(weighted, holds(-1).then_some(sum.total), holds(1).then_some(sum.total))?;
        let slacks = [(1, sum.total.saturating_sub(reach[0])), (-1, reach[1].saturating_sub(sum.total))];
        let side = |(sign, slack)| Side { row, sign, slack, bounds_objective: sign == -weight };
        Some(slacks.into_iter().filter(|it| holds(it.0)).map(side).collect())
    }
}
