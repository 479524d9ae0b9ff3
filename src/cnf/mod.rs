//! A model as clauses, for the core and for export.
//!
//! Every bit is a function of the model's variables, so the clauses and the [`Global`]s together have exactly as many
//! solutions as the model.

mod binary;
mod cliques;
mod counter;
mod definition;
mod distinct;
mod domains;
mod equal_sums;
mod exhaustion;
mod expand;
mod faces;
mod floors;
mod formula;
mod global;
mod graph;
mod implied;
mod integer;
mod intervals;
mod joins;
mod ladder;
mod lexicographic;
mod linear;
mod orders;
mod owners;
mod parity;
mod region;
mod sequence;
mod strengthen;
mod subsums;
mod table;
mod totalizer;
mod view;

pub use cliques::cliques;
pub use counter::Counter;
pub use definition::Definition;
pub use expand::Obstacle;
pub use faces::faces;
pub use formula::{Bit, Clauses, Formula};
pub use global::{Areas, Claim, Global, Hitting, Joins, Likeness, Likenesses, Network, Reach, Resource, Task, Weights};
pub use integer::Integer;
pub use intervals::likely_bounded;
pub use ladder::Ladder;

use crate::model::{Constraint, IntSet, Mode, Model, Region, Shape, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Whether the figures are small enough to be multiplied in pairs and added up without overflow.
fn is_modest(figures: impl IntoIterator<Item = i64>) -> bool {
    figures.into_iter().all(|figure| figure.unsigned_abs() <= MODEST as u64)
}

/// The furthest from 0 that a modest figure is.
const MODEST: i64 = 1 << 20;

type Watch<'a, E> = dyn Fn(&Formula, Option<usize>) -> Result<(), E> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Learning,
    /// Only rules on graphs are encoded.
    Backtracking,
    Export,
}

/// A model's encoding. It goes on making bits for literals when it is asked for them.
#[derive(Clone)]
pub struct Encoder {
    pub formula: Formula,
    /// By variable.
    pub integers: Vec<Integer>,
    /// By variable: no solution has a value outside these, and none is empty.
    pub domains: Vec<IntSet>,
    /// Each with the position of the constraint that it came from.
    pub globals: Vec<(usize, Global)>,
    /// Those of bounded variables that the core has yet to be told of.
    pub new_floors: Vec<(Var, i64, Bit)>,
    floors: FxHashMap<Var, floors::Floors>,
    orders: orders::Orders,
    questions: joins::Questions,
    purpose: Purpose,
    /// For the bits of some variables having one value, the bit for any of them holding.
    uses: FxHashMap<Vec<Bit>, Bit>,
    /// The bit for each inequality that is a place of some sum in lexicographic order.
    comparisons: FxHashMap<view::Inequality, Bit>,
    views: BTreeMap<Var, view::View>,
    has_many_long_sums: bool,
    /// The position of the constraint that is being encoded.
    current: usize,
}

impl Encoder {
    pub fn new(model: &Model, stop: &Stop) -> Result<Self, Stopped> {
        Self::watched(model, Purpose::Learning, stop, &|_, _| stop.check())
    }

    /// Leaves all but the rules on graphs [whole](Global::Whole).
    pub fn of_graphs(model: &Model, stop: &Stop) -> Result<Self, Stopped> {
        Self::watched(model, Purpose::Backtracking, stop, &|_, _| stop.check())
    }

    /// `watch` can end the work after each variable, and after each constraint, whose position it is given.
    fn watched<E: From<Stopped>>(model: &Model, purpose: Purpose, stop: &Stop, watch: &Watch<E>) -> Result<Self, E> {
        let mut encoder = Self {
            formula: Formula::new(),
            integers: vec![],
            domains: vec![],
            globals: vec![],
            new_floors: vec![],
            floors: FxHashMap::default(),
            orders: orders::Orders::default(),
            questions: joins::Questions::default(),
            purpose,
            uses: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            views: BTreeMap::new(),
            has_many_long_sums: totalizer::has_many_long_sums(model),
            current: 0,
        };
        let mut domains = domains::narrow(model, stop)?;
        let impossible = domains.iter().any(|(domain, _)| domain.is_empty());
        if impossible {
            encoder.formula.clause([]);
            domains.fill((IntSet::single(0), true));
        }
        let bounded = match purpose {
            Purpose::Learning => {
                let views = view::views(model, &domains);
                let bounded = intervals::bounded(model, &domains, |var| views.contains_key(&var));
                encoder.views = if bounded.is_none() { views } else { BTreeMap::new() };
                encoder.find_orders(model, &domains);
                bounded
            }
            Purpose::Backtracking => Some(intervals::beside_graphs(model, &domains)),
            Purpose::Export => None,
        };
        for (var, (domain, listed)) in (0..).zip(domains) {
            encoder.integers.push(match &bounded {
                _ if encoder.orders.has(var) => Integer::View,
                Some(bounded) if bounded[var as usize] => Integer::Bounded,
                _ if encoder.views.contains_key(&var) => Integer::View,
                _ if listed => Integer::listed(&domain, &mut encoder.formula),
                _ => Integer::binary(&domain, &mut encoder.formula),
            });
            encoder.domains.push(domain);
            watch(&encoder.formula, None)?;
        }
        if !impossible {
            encoder.constraints(model, watch)?;
        }
        if !impossible && purpose != Purpose::Backtracking {
            encoder.limit_reaches(&model.constraints);
            encoder.share_out_areas(stop)?;
            encoder.part_in_two();
            encoder.solve_parities(&model.constraints, stop)?;
            encoder.add_implied(&model.constraints, stop)?;
            encoder.exhaust_limits(&model.constraints, stop)?;
            encoder.tie_views(None);
        }
        Ok(encoder)
    }

    /// The value of each variable in a complete assignment. `bounded` gives those that bits do not.
    pub fn values(&self, holds: impl Fn(Bit) -> bool, bounded: impl Fn(Var) -> i64) -> Vec<i64> {
        let read = |(var, integer): (Var, &Integer)| match integer {
            Integer::Bounded => bounded(var),
            _ => integer.read(&holds).unwrap_or_default(),
        };
        let mut values: Vec<i64> = (0..).zip(&self.integers).map(read).collect();
        for (&var, view) in &self.views {
            values[var as usize] = view.value(&values, &holds);
        }
        for (&var, (largest, items)) in &self.orders.extremes {
            let items = items.iter().map(|&item| values[item as usize]);
            values[var as usize] = if *largest { items.max() } else { items.min() }.unwrap_or_default();
        }
        values
    }

    fn constraints<E>(&mut self, model: &Model, watch: &Watch<E>) -> Result<(), E> {
        // The sums over the regions of one terrain are encoded together, in the name of the first.
        let mut maps: Vec<(usize, Vec<(&Region, Mode)>)> = vec![];
        let mut places = FxHashMap::default();
        let mut subsums = subsums::Subsums::new(model, self);
        let mut tied: FxHashSet<usize> = self.views.values().filter_map(view::View::position).collect();
        if self.purpose == Purpose::Learning {
            tied.extend(self.tie_equal_sums(model));
        }
        for (position, constraint) in model.constraints.iter().enumerate().filter(|it| !tied.contains(&it.0)) {
            self.current = position;
            if self.within_order(constraint) {
                continue;
            }
            if let Shape::Linear(sum) = &constraint.shape
                && let Some(shorter) = subsums.shorten(sum, position)
            {
                self.constraint(&Constraint { shape: Shape::Linear(shorter), ..*constraint });
            } else if let Some(region) = self.constraint(constraint) {
                let place = *places.entry(Arc::as_ptr(&region.terrain)).or_insert(maps.len());
                maps.resize(maps.len().max(place + 1), (position, vec![]));
                maps[place].1.push((region, constraint.mode));
            }
            watch(&self.formula, Some(position))?;
        }
        self.answer_questions();
        for (position, regions) in &maps {
            self.current = *position;
            self.regions(regions);
            watch(&self.formula, Some(*position))?;
        }
        Ok(())
    }

    /// Encodes a constraint, except for a region that is left to [`Self::regions`].
    fn constraint<'a>(&mut self, constraint: &'a Constraint) -> Option<&'a Region> {
        if self.stays_whole(&constraint.shape) {
            self.leave_whole(&constraint.shape);
            return None;
        }
        let (yes, no) = self.conditions(constraint.mode);
        if (yes, no) == (Bit::FALSE, Bit::FALSE) || self.both_ways(&constraint.shape, yes, no) {
            return None;
        }
        let region = match &constraint.shape {
            Shape::Region(region) if self.can_measure(region) => Some(region),
            _ => None,
        };
        let is_enforced = region.is_some() || self.one_way(&constraint.shape, yes);
        if !is_enforced || no != Bit::FALSE {
            self.leave_whole(&constraint.shape);
        }
        region
    }

    /// The bits under which a shape must hold, and must fail.
    fn conditions(&mut self, mode: Mode) -> (Bit, Bit) {
        match mode {
            Mode::Always => (Bit::TRUE, Bit::FALSE),
            Mode::If(lit) => (self.bit(lit), Bit::FALSE),
            Mode::Iff(lit) => (self.bit(lit), self.bit(!lit)),
        }
    }

    fn stays_whole(&self, shape: &Shape) -> bool {
        let is_bounded = |var: Var| matches!(self.integers[var as usize], Integer::Bounded);
        match shape {
            _ if shape.is_about_graph() => false,
            _ if self.purpose == Purpose::Backtracking => true,
            Shape::Linear(sum) => sum.terms.iter().any(|term| is_bounded(term.1)),
            Shape::Distinct(items) => self.are_unwieldy(items),
            Shape::Extreme { .. } | Shape::In(..) => shape.scope().into_iter().any(is_bounded),
            _ => false,
        }
    }

    fn leave_whole(&mut self, shape: &Shape) {
        // Order bits shorten the reasons that arithmetic gives.
        if self.purpose == Purpose::Learning && matches!(shape, Shape::Linear(_) | Shape::Extreme { .. }) {
            shape.scope().into_iter().for_each(|var| _ = self.ladder(var));
        }
        self.defer(Global::Whole);
    }

    /// Makes the shape hold when `yes` does and fail when `no` does, if it has an encoding for that.
    fn both_ways(&mut self, shape: &Shape, yes: Bit, no: Bit) -> bool {
        match shape {
            Shape::Clause(lits) => {
                let bits = self.bits(lits);
                for &bit in &bits {
                    self.formula.implies(no, !bit);
                }
                self.formula.some(yes, bits);
            }
            Shape::In(var, set) => {
                self.confine(yes, *var, set);
                self.confine(no, *var, &set.complement());
            }
            Shape::Linear(linear) => self.linear(linear, yes, no),
            Shape::Automaton(vars, automaton) => {
                let accepts = self.automaton(yes, vars, automaton);
                self.formula.implies(no, !accepts);
            }
            Shape::Joined { graph, edges, ends } => self.joined(graph, edges, *ends, (yes, no)),
            Shape::Congruent(congruence) if self.purpose != Purpose::Export => self.congruent(congruence, (yes, no)),
            _ if no == Bit::FALSE => return false,
            Shape::Table(vars, rows) => {
                self.table(yes, vars, rows);
                let is_a_row = self.is_a_row(vars, rows);
                self.formula.implies(no, !is_a_row);
            }
            Shape::Distinct(items) => {
                let Some(repeats) = self.has_repeat(items) else { return false };
                self.distinct(yes, items);
                self.formula.implies(no, repeats);
            }
            Shape::Product { left, right, result } => {
                let truth = self.multiplies(*left, *right, *result);
                self.settle(truth, yes, no);
            }
            _ => return false,
        }
        true
    }

    /// Makes the shape hold when the guard does, if it has an encoding for that.
    fn one_way(&mut self, shape: &Shape, guard: Bit) -> bool {
        match shape {
            Shape::Distinct(items) => self.distinct(guard, items),
            Shape::DistinctSum { vars, total } => self.distinct_sum(guard, vars, *total),
            Shape::Table(vars, rows) => self.table(guard, vars, rows),
            Shape::Cover(cover) => self.cover(guard, cover),
            Shape::Choice { selector, lits, subsets } => self.choice(guard, *selector, lits, subsets),
            Shape::Product { left, right, result } => self.product(guard, *left, *right, *result),
            Shape::Extreme { largest, items, result } => self.extreme(guard, *largest, items, *result),
            Shape::Element { index, items, result } => self.element(guard, *index, items, *result),
            Shape::Blocks(lits, lengths) => {
                let cells = self.bits(lits);
                self.blocks(guard, &cells, lengths);
            }
            Shape::Circuit { next, codes } => self.circuit(guard, next, codes),
            Shape::Connected { graph, nodes, edges } => {
                self.connected(guard, graph, nodes.as_deref(), edges.as_deref());
            }
            Shape::Edges { graph, edges, figure } => self.figure(guard, graph, edges, *figure),
            _ => return false,
        }
        true
    }

    fn settle(&mut self, truth: Bit, yes: Bit, no: Bit) {
        self.formula.implies(yes, truth);
        self.formula.implies(no, !truth);
    }

    fn defer(&mut self, global: Global) {
        self.globals.push((self.current, global));
    }

    fn is_listed(&self, var: Var) -> bool {
        matches!(self.integers[var as usize], Integer::Listed { .. })
    }
}
