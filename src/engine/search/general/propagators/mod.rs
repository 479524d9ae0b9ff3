//! A propagator for each shape of constraint.

mod automaton;
mod blocks;
mod checked;
mod choice;
mod circuit;
mod clause;
mod connected;
mod cover;
mod distinct;
mod distinct_sum;
mod edges;
mod element;
mod evaluate;
mod extreme;
mod guarded;
mod linear;
mod long_sum;
mod member;
mod pairs;
mod product;
mod region;
mod same;
mod table;

use super::store::{Conflict, Event, Store};
use crate::model::{Linear, Lit, Mode, Model, Relation, Shape, Test, Var};
use crate::stop::{Stop, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its own changes may let it remove more.
    Open,
    /// It can remove no more until someone else changes a domain.
    Stable,
    /// The constraint holds whichever of the remaining values are taken.
    Entailed,
}

pub type Outcome = Result<Status, Conflict>;

/// Takes a variable, and the least event on it that is to wake the propagator.
pub type Watch<'a> = dyn FnMut(Var, Event) + 'a;

/// Prunes for one constraint. It is immutable: whatever it remembers, it keeps in cells of the store.
pub trait Propagator: Send + Sync {
    /// Names every variable of the constraint.
    fn watch(&self, watch: &mut Watch);

    /// Removes only values that are in no solution of the constraint. If all its variables are fixed, it must
    /// conflict unless the constraint holds.
    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome;

    /// Whether the constraint is sure to hold or sure to fail. It may be `None` whenever `propagate` would not conflict.
    fn truth(&self, store: &mut Store, scratch: &mut Scratch) -> Option<bool> {
        let (events, mark) = (store.events.len(), store.mark());
        let outcome = self.propagate(store, scratch);
        let unchanged = store.events.len() == events;
        store.undo(mark);
        outcome.map_or(Some(false), |status| (unchanged && status == Status::Entailed).then_some(true))
    }

    /// The usual cost of one call, given how many variables it watches.
    fn steps(&self, watched: usize) -> usize {
        watched
    }
}

/// Working memory that propagators share, so that none allocates once the search is under way.
#[derive(Clone, Default)]
pub struct Scratch {
    words: Vec<u64>,
    numbers: Vec<u32>,
    /// Work done beyond [`Propagator::steps`].
    pub extra_steps: u64,
}

impl Scratch {
    /// Zeroed.
    fn words(&mut self, length: usize) -> &mut [u64] {
        self.words.clear();
        self.words.resize(length, 0);
        &mut self.words
    }

    /// `N` zeroed arrays of one length.
    fn arrays<const N: usize>(&mut self, length: usize) -> [&mut [u32]; N] {
        self.numbers.clear();
        self.numbers.resize(N * length, 0);
        let mut rest = &mut self.numbers[..];
        std::array::from_fn(|_| rest.split_off_mut(..length).unwrap_or_default())
    }
}

fn watch_lits<'a>(lits: impl IntoIterator<Item = &'a Lit>, watch: &mut Watch) {
    for lit in lits {
        watch(lit.var, if matches!(lit.test, Test::Is | Test::IsNot) { Event::Changed } else { Event::Bounds });
    }
}

pub fn build(model: &Model, store: &mut Store, stop: &Stop) -> Result<Vec<Box<dyn Propagator>>, Stopped> {
    let mut builder = Builder { store, built: vec![], guard: None, pairs: <_>::default(), tables: <_>::default() };
    for constraint in &model.constraints {
        stop.check()?;
        if let (Shape::Linear(sum), Mode::Iff(lit)) = (&constraint.shape, constraint.mode)
            && let Some(same) = same::Same::new(sum, lit, builder.store)
        {
            builder.built.push(Box::new(same));
            continue;
        }
        builder.guard = match constraint.mode {
            Mode::Always => None,
            Mode::If(lit) | Mode::Iff(lit) => Some(lit),
        };
        builder.require(&constraint.shape);
        if let Mode::Iff(lit) = constraint.mode {
            builder.guard = Some(!lit);
            builder.forbid(&constraint.shape);
        }
    }
    Ok(builder.built)
}

struct Builder<'a> {
    store: &'a mut Store,
    built: Vec<Box<dyn Propagator>>,
    /// The condition under which what is added must hold.
    guard: Option<Lit>,
    pairs: pairs::Cache,
    tables: table::Cache,
}

impl Builder<'_> {
    fn add(&mut self, inner: impl Propagator + 'static) {
        let inner = Box::new(inner);
        self.built.push(match self.guard {
            Some(guard) => Box::new(guarded::Guarded { guard, inner }),
            None => inner,
        });
    }

    /// Whether a sum of so many parts is to be posted in stretches. One stretch could not tell a guard much.
    fn is_long(&self, parts: usize) -> bool {
        parts > long_sum::PARTS && self.guard.is_none()
    }

    fn require(&mut self, shape: &Shape) {
        let store = &*self.store;
        let listed = |vars: &[Var]| vars.iter().all(|&var| store.is_listed(var));
        match shape {
            Shape::Clause(lits) => clause::post(lits, self),
            Shape::In(var, set) => self.add(member::Member { var: *var, set: set.clone() }),
            Shape::Linear(sum) => linear::post(sum, self),
            Shape::Distinct(items) => distinct::post(items.clone(), self),
            Shape::DistinctSum { vars, total } => distinct_sum::post(vars, *total, self),
            Shape::Table(vars, rows) if listed(vars) => table::post(vars, rows, self),
            Shape::Cover(cover) if listed(&shape.scope()) => cover::post(cover, self),
            Shape::Choice { selector, lits, subsets } if listed(&[*selector]) => {
                choice::post(*selector, lits, subsets, self);
            }
            Shape::Table(..) | Shape::Cover(_) | Shape::Choice { .. } => self.add(checked::Checked::new(shape, true)),
            &Shape::Product { left, right, result } => self.add(product::Product { left, right, result }),
            Shape::Extreme { largest, items, result } => {
                self.add(extreme::Extreme { largest: *largest, items: items.clone(), result: *result });
            }
            Shape::Element { index, items, result } => {
                self.add(element::Element { index: *index, items: items.clone(), result: *result });
            }
            Shape::Automaton(vars, automaton) => self.add(automaton::Accepted::new(vars, automaton)),
            Shape::Blocks(lits, lengths) => self.add(blocks::Blocks::new(lits, lengths)),
            Shape::Circuit { next, codes } => circuit::post(next, codes, self),
            Shape::Connected { graph, nodes, edges } => {
                self.add(connected::Connected { graph: graph.clone(), nodes: nodes.clone(), edges: edges.clone() });
            }
            Shape::Edges { graph, edges, figure } => edges::post(graph, edges, *figure, self),
            Shape::Region(region) => self.add(region.clone()),
            Shape::Evaluate(judge) => evaluate::post(judge, self),
        }
    }

    fn forbid(&mut self, shape: &Shape) {
        match shape {
            Shape::Clause(lits) => lits.iter().for_each(|&lit| self.add(clause::Clause(vec![!lit]))),
            Shape::In(var, set) => self.add(member::Member { var: *var, set: set.complement() }),
            Shape::Linear(sum) => linear::post(&negation(sum), self),
            _ => self.add(checked::Checked::new(shape, false)),
        }
    }
}

fn negation(sum: &Linear) -> Linear {
    match sum.relation {
        Relation::Equal => Linear { relation: Relation::NotEqual, ..sum.clone() },
        Relation::NotEqual => Linear { relation: Relation::Equal, ..sum.clone() },
        Relation::AtMost => Linear {
            terms: sum.terms.iter().map(|&(weight, var)| (-weight, var)).collect(),
            lits: sum.lits.iter().map(|&(weight, lit)| (-weight, lit)).collect(),
            relation: Relation::AtMost,
            total: -sum.total - 1,
        },
    }
}
