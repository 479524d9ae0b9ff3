//! A model as a coloured graph, every automorphism of which maps solutions to solutions.
//!
//! The points are the open variables and then their values. A constraint is drawn by what it says of each value, so
//! symmetries of values show as well as those of variables.

use crate::engine::automorphisms::Graph;
use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Model, Origin, Relation, Role, Rows, Shape, Test, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A variable with more values than this is *wide*. It has no points for them, and they are never permuted.
const LISTED: u64 = 256;

/// A colour or a label.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mark {
    Plain,
    /// A variable that is to stay where it is.
    Pinned(Var),
    Variable(u8, Option<IntSet>),
    Value(Option<i64>),
    Shape(&'static str, u8),
    Group(Option<(u32, u32)>),
    Total(i128),
    Weight(i128),
    Wide(Test, i64, i128),
    Lacking,
    If,
    Iff,
}

/// How much of a variable's identity a symmetry must keep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Nothing,
    Values,
    All,
}

pub struct Drawing {
    pub graph: Graph,
    /// The variable of each point, and for a value that too.
    pub points: Vec<(Var, Option<i64>)>,
    /// By variable, its node and the node of its least value.
    pub nodes: Vec<(usize, Option<usize>)>,
}

struct Artist<'a> {
    model: &'a Model,
    drawing: Drawing,
    marks: FxHashMap<Mark, u64>,
}

/// No domain may be empty. `None` if the graph would have more than about `most` nodes and edges.
pub fn draw(model: &Model, keeps_values: bool, most: usize, stop: &Stop) -> Result<Option<Drawing>, Stopped> {
    let drawing = Drawing { graph: Graph::default(), points: vec![], nodes: vec![(0, None); model.variables.len()] };
    let mut artist = Artist { model, drawing, marks: FxHashMap::default() };
    let constraints = || model.constraints.iter().filter(|constraint| constraint.origin != Origin::Implied);
    let mut holds = vec![None; model.variables.len()];
    for constraint in constraints() {
        let (hold, scope) = (artist.hold(constraint), constraint.scope());
        for var in scope {
            holds[var as usize] = holds[var as usize].max(Some(hold));
        }
    }
    model.objective.iter().for_each(|&var| holds[var as usize] = Some(Hold::All));
    // Nothing is gained by moving a variable that nothing constrains.
    let hold = |var: Var| match (holds[var as usize], model.variables[var as usize].role) {
        (None, _) => Hold::All,
        (Some(hold), Role::Visible | Role::Hidden) if keeps_values => hold.max(Hold::Values),
        (Some(hold), _) => hold,
    };
    let values: u64 = model.variables.iter().map(|it| it.domain.len()).filter(|&values| values <= LISTED).sum();
    if 3 * values as usize + constraints().map(|constraint| artist.size(constraint)).sum::<usize>() > most {
        return Ok(None);
    }
    artist.variables(hold);
    for constraint in constraints() {
        stop.check()?;
        if artist.hold(constraint) != Hold::All {
            artist.constraint(constraint);
        }
    }
    Ok(Some(artist.drawing))
}

impl Artist<'_> {
    fn is_wide(&self, var: Var) -> bool {
        self.model.domain(var).len() > LISTED
    }

    /// What must be kept of a constraint's variables, as the drawing of it would not say all.
    fn hold(&self, constraint: &Constraint) -> Hold {
        let is_narrow = || constraint.shape.scope().into_iter().all(|var| !self.is_wide(var));
        match constraint.shape {
            Shape::Clause(_) | Shape::Linear(_) => Hold::Nothing,
            Shape::In(..)
            | Shape::Distinct(_)
            | Shape::Table(..)
            | Shape::Cover(_)
            | Shape::Choice { .. }
            | Shape::Element { .. }
                if is_narrow() =>
            {
                Hold::Nothing
            }
            Shape::Distinct(_) | Shape::Product { .. } | Shape::Extreme { .. } => Hold::Values,
            _ => Hold::All,
        }
    }

    /// About the nodes and edges of a constraint's drawing.
    fn size(&self, constraint: &Constraint) -> usize {
        let values = |var: Var| if self.is_wide(var) { 1 } else { self.model.domain(var).len() as usize };
        match &constraint.shape {
            _ if self.hold(constraint) == Hold::All => 0,
            Shape::Table(vars, rows) if self.is_dense_pair(vars, rows) => values(vars[0]) * values(vars[1]),
            Shape::Table(_, rows) => 3 * rows.cells.len(),
            Shape::Element { items, result, .. } => 9 * items.len() * values(*result),
            Shape::Choice { subsets, .. } => subsets.iter().map(|subset| 5 + 2 * subset.len()).sum(),
            Shape::Cover(cover) => cover.parts.iter().flat_map(|it| it.1.iter()).map(|it| 5 + 2 * it.1.len()).sum(),
            shape => 4 + shape.scope().into_iter().map(|var| 2 * values(var)).sum::<usize>(),
        }
    }

    /// Whether a table has most of the pairs of values of two variables, and so is drawn by those that it lacks.
    fn is_dense_pair(&self, vars: &[Var], rows: &Rows) -> bool {
        let &[a, b] = vars else { return false };
        let (a, b) = (self.model.domain(a), self.model.domain(b));
        2 * rows.iter().filter(|row| a.contains(row[0]) && b.contains(row[1])).count() as u64 > a.len() * b.len()
    }

    fn mark(&mut self, mark: Mark) -> u64 {
        let next = self.marks.len() as u64;
        *self.marks.entry(mark).or_insert(next)
    }

    fn node(&mut self, colour: Mark) -> usize {
        let colour = self.mark(colour);
        self.drawing.graph.add_node(colour)
    }

    fn join(&mut self, from: usize, to: usize, label: Mark) {
        let label = if label == Mark::Plain { u64::MAX } else { self.mark(label) };
        self.drawing.graph.join(from, to, label);
    }

    fn child(&mut self, parent: usize, colour: Mark) -> usize {
        let child = self.node(colour);
        self.join(parent, child, Mark::Plain);
        child
    }

    /// The one value of every fixed variable is a single node, which is no point.
    fn variables(&mut self, hold: impl Fn(Var) -> Hold) {
        let model = self.model;
        let open = || (0..).zip(&model.variables).filter(|(_, variable)| variable.domain.len() > 1);
        for (var, variable) in open() {
            let domain = self.is_wide(var).then(|| variable.domain.clone());
            let colour =
                if hold(var) == Hold::All { Mark::Pinned(var) } else { Mark::Variable(variable.role as u8, domain) };
            self.drawing.nodes[var as usize].0 = self.node(colour);
            self.drawing.points.push((var, None));
        }
        for (var, variable) in open().filter(|it| it.1.domain.len() <= LISTED) {
            self.drawing.nodes[var as usize].1 = Some(self.drawing.points.len());
            for value in variable.domain.iter() {
                self.child(
                    self.drawing.nodes[var as usize].0,
                    Mark::Value((hold(var) > Hold::Nothing).then_some(value)),
                );
                self.drawing.points.push((var, Some(value)));
            }
        }
        let certain = self.node(Mark::Plain);
        for (nodes, variable) in self.drawing.nodes.iter_mut().zip(&model.variables) {
            if variable.domain.len() == 1 {
                *nodes = (certain, Some(certain));
            }
        }
    }

    /// Each value of a variable that is not wide, with its node.
    fn values(&self, var: Var) -> Vec<(i64, usize)> {
        self.drawing.nodes[var as usize].1.map_or(vec![], |first| self.model.domain(var).iter().zip(first..).collect())
    }

    fn value(&self, var: Var, value: i64) -> Option<usize> {
        let (domain, first) = (self.model.domain(var), self.drawing.nodes[var as usize].1?);
        let below = domain.runs().iter().filter(|run| run.0 < value).map(|run| run.1.min(value - 1) - run.0 + 1);
        domain.contains(value).then(|| first + below.sum::<i64>() as usize)
    }

    /// Joins a node to the values at which the literal holds.
    fn literal(&mut self, node: usize, lit: Lit) {
        if self.is_wide(lit.var) {
            return self.join(node, self.drawing.nodes[lit.var as usize].0, Mark::Wide(lit.test, lit.value, 0));
        }
        let admitted = match lit.test {
            Test::Is => Vec::from_iter(self.value(lit.var, lit.value)),
            _ => self.values(lit.var).into_iter().filter(|it| lit.admits(it.0)).map(|it| it.1).collect(),
        };
        for value in admitted {
            self.join(node, value, Mark::Plain);
        }
    }

    /// A node for the variables having all these values, if they can.
    fn row(&mut self, parent: usize, facts: impl IntoIterator<Item = (Var, i64)>) -> Option<usize> {
        let values: Vec<usize> = facts.into_iter().map(|(var, value)| self.value(var, value)).collect::<Option<_>>()?;
        let row = self.child(parent, Mark::Group(None));
        for value in values {
            self.join(row, value, Mark::Plain);
        }
        Some(row)
    }

    /// Joins a node to a variable whose values are kept.
    fn operand(&mut self, node: usize, var: Var, part: i64) {
        let label = Mark::Wide(Test::Is, self.model.domain(var).only().unwrap_or(0), part.into());
        self.join(node, self.drawing.nodes[var as usize].0, label);
    }

    fn constraint(&mut self, constraint: &Constraint) {
        let (shape, is_wide) = (&constraint.shape, self.hold(constraint) == Hold::Values);
        let variety = match shape {
            Shape::Linear(sum) => sum.relation as u8,
            Shape::Extreme { largest, .. } => u8::from(*largest),
            _ => u8::from(is_wide),
        };
        let node = self.node(Mark::Shape(shape.name(), variety));
        if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode {
            let guard = self.child(node, if constraint.mode == Mode::If(lit) { Mark::If } else { Mark::Iff });
            self.literal(guard, lit);
        }
        match shape {
            Shape::Clause(lits) => lits.iter().for_each(|&lit| self.literal(node, lit)),
            Shape::In(var, set) => {
                let admitted = self.values(*var).into_iter().filter(|it| set.contains(it.0));
                admitted.for_each(|(_, value)| self.join(node, value, Mark::Plain));
            }
            Shape::Linear(sum) => self.linear(node, sum),
            Shape::Distinct(items) if is_wide => {
                for &(var, offset) in items {
                    self.operand(node, var, offset);
                }
            }
            Shape::Distinct(items) => {
                let mut sums = FxHashMap::default();
                for &(var, offset) in items {
                    for (value, point) in self.values(var) {
                        let sum = *sums.entry(value + offset).or_insert_with(|| self.child(node, Mark::Group(None)));
                        self.join(sum, point, Mark::Plain);
                    }
                }
            }
            Shape::Table(vars, rows) if self.is_dense_pair(vars, rows) => {
                let (lacking, model, mut rows) = (self.child(node, Mark::Lacking), self.model, rows.iter().peekable());
                for pair in model.domain(vars[0]).iter().flat_map(|a| model.domain(vars[1]).iter().map(move |b| [a, b]))
                {
                    while rows.next_if(|row| **row < pair[..]).is_some() {}
                    if rows.peek().is_none_or(|row| **row != pair) {
                        self.row(lacking, vars.iter().copied().zip(pair));
                    }
                }
            }
            Shape::Table(vars, rows) => {
                rows.iter().for_each(|row| _ = self.row(node, vars.iter().copied().zip(row.iter().copied())));
            }
            Shape::Cover(cover) => {
                let items: Vec<usize> =
                    cover.counts.iter().map(|&it| self.child(node, Mark::Group(Some(it)))).collect();
                for (var, options) in &cover.parts {
                    let part = self.child(node, Mark::Total(0));
                    for (value, brought) in options.iter() {
                        let Some(option) = self.row(part, [(*var, *value)]) else { continue };
                        for &item in brought {
                            self.join(option, items[item as usize], Mark::Plain);
                        }
                    }
                }
            }
            Shape::Choice { selector, lits, subsets } => {
                let places: Vec<usize> = lits.iter().map(|_| self.child(node, Mark::Total(0))).collect();
                places.iter().zip(lits).for_each(|(&place, &lit)| self.literal(place, lit));
                for (value, subset) in (0..).zip(subsets.iter()) {
                    let Some(option) = self.row(node, [(*selector, value)]) else { continue };
                    for &place in subset {
                        self.join(option, places[place as usize], Mark::Plain);
                    }
                }
            }
            Shape::Element { index, items, result } => {
                for (&(key, item), value) in
                    items.iter().flat_map(|it| self.model.domain(*result).iter().map(move |v| (it, v)))
                {
                    self.row(node, [(*index, key), (item, value), (*result, value)]);
                }
            }
            Shape::Product { left, right, result } => {
                for (&var, part) in [(left, 0), (right, 0), (result, 1)] {
                    self.operand(node, var, part);
                }
            }
            Shape::Extreme { items, result, .. } => {
                for &item in items {
                    self.operand(node, item, 0);
                }
                self.operand(node, *result, 1);
            }
            _ => unreachable!("its variables are pinned"),
        }
    }

    fn linear(&mut self, node: usize, sum: &Linear) {
        // What each value of each variable adds.
        let mut amounts: BTreeMap<Var, Vec<(i128, usize)>> = BTreeMap::new();
        let mut wide = vec![];
        let terms = sum.terms.iter().map(|&(weight, var)| (weight, var, None));
        for (weight, var, lit) in terms.chain(sum.lits.iter().map(|&(weight, lit)| (weight, lit.var, Some(lit)))) {
            if self.is_wide(var) {
                wide.push((i128::from(weight), var, lit));
                continue;
            }
            let values = self.values(var);
            let amounts = amounts.entry(var).or_insert_with(|| values.iter().map(|it| (0, it.1)).collect());
            for (amount, (value, _)) in amounts.iter_mut().zip(values) {
                amount.0 += i128::from(weight) * lit.map_or(value.into(), |lit: Lit| i128::from(lit.admits(value)));
            }
        }
        let constant: i128 = amounts.values().filter(|values| values.len() == 1).map(|values| values[0].0).sum();
        amounts.retain(|_, values| values.len() > 1);
        let total = i128::from(sum.total) - constant;
        // Pairs of values, unlike sums, say that two variables are equal whatever the values are called.
        if let ([a, b], true) = (&amounts.values().collect::<Vec<_>>()[..], wide.is_empty())
            && sum.relation != Relation::AtMost
        {
            let mut halves: FxHashMap<i128, usize> = FxHashMap::default();
            let partners: rustc_hash::FxHashSet<i128> = b.iter().map(|it| total - it.0).collect();
            for &(amount, point) in a.iter().filter(|it| partners.contains(&it.0)) {
                let pair = *halves.entry(amount).or_insert_with(|| self.child(node, Mark::Group(None)));
                self.join(pair, point, Mark::Plain);
            }
            let matched = b.iter().filter_map(|&(amount, point)| Some((*halves.get(&(total - amount))?, point)));
            return matched.for_each(|(pair, point)| self.join(pair, point, Mark::Plain));
        }
        // An equation is drawn as itself and as its negation.
        for &sign in if sum.relation == Relation::AtMost { &[1][..] } else { &[1, -1] } {
            let least = |values: &Vec<(i128, usize)>| values.iter().map(|it| sign * it.0).min().unwrap_or(0);
            let side = self.child(node, Mark::Total(sign * total - amounts.values().map(least).sum::<i128>()));
            for values in amounts.values() {
                let least = least(values);
                for &(amount, point) in values.iter().filter(|it| sign * it.0 > least) {
                    self.join(side, point, Mark::Weight(sign * amount - least));
                }
            }
            for &(weight, var, lit) in &wide {
                let label = lit.map_or(Mark::Weight(sign * weight), |it| Mark::Wide(it.test, it.value, sign * weight));
                self.join(side, self.drawing.nodes[var as usize].0, label);
            }
        }
    }
}
