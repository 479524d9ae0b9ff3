//! Picks the propagators for a constraint, and the listener for a global.

use super::{
    Builder, Propagator, Store, Sum, areas, automaton, blocks, checked, choice, clause, connected, cover, cycles,
    distinct, distinct_sum, element, energy, evaluate, extreme, hitting, joins, likeness, linear, long_sum, matching,
    member, product, reach, same, table, tour,
};
use crate::cnf::Global;
use crate::model::{Constraint, Linear, Mode, Relation, Shape, Var};
use crate::stop::{Stop, Stopped};

/// `None` for [`Global::Whole`], which is left to [`for_constraints`].
pub fn for_global(global: &Global) -> Option<Box<dyn Propagator>> {
    Some(match global.clone() {
        Global::Sum { guard, terms, limit } => Box::new(Sum::new(guard, terms, limit)),
        Global::Connected { guard, network } => Box::new(connected::Connected::new(guard, network)),
        Global::Cycles { guard, graph, edges, one_allowed } => {
            Box::new(cycles::Cycles::new(guard, graph, edges, one_allowed))
        }
        Global::Tour { guard, arcs } => Box::new(tour::Tour::new(guard, &arcs)),
        Global::Areas(areas) => Box::new(areas::Measure::new(areas)),
        Global::Joins(joins) => Box::new(joins::Joining::new(joins)),
        Global::Likenesses(all) => Box::new(likeness::Likeness::new(all)),
        Global::Reach(area) => Box::new(reach::Reaching::new(area)),
        Global::Hitting(hitting) => Box::new(hitting::Lookahead::new(hitting)),
        Global::Resource(resource) => Box::new(energy::Energy::new(resource)),
        Global::Matching(choices) => Box::new(matching::Matching::new(&choices)),
        Global::Whole => return None,
    })
}

pub fn for_constraints<'a>(
    constraints: impl Iterator<Item = &'a Constraint>,
    store: &mut Store,
    stop: &Stop,
) -> Result<Vec<Box<dyn Propagator>>, Stopped> {
    let mut builder = Builder::new(store);
    for constraint in constraints {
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

impl Builder<'_> {
    fn require(&mut self, shape: &Shape) {
        let store = &*self.store;
        let listed = |vars: &[Var]| vars.iter().all(|&var| store.is_listed(var));
        match shape {
            Shape::Clause(lits) => clause::post(lits, self),
            Shape::In(var, set) => self.add(member::Member { var: *var, set: set.clone() }),
            Shape::Linear(sum) => self.require_sum(sum),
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
            // Their pruning is left to listeners.
            Shape::Circuit { .. }
            | Shape::Connected { .. }
            | Shape::Edges { .. }
            | Shape::Region(_)
            | Shape::Joined { .. }
            | Shape::Congruent(_) => {
                self.add(checked::Checked::new(shape, true));
            }
            Shape::Evaluate(judge) => evaluate::post(judge, self),
        }
    }

    fn forbid(&mut self, shape: &Shape) {
        match shape {
            Shape::Clause(lits) => lits.iter().for_each(|&lit| self.add(clause::Clause(vec![!lit]))),
            Shape::In(var, set) => self.add(member::Member { var: *var, set: set.complement() }),
            Shape::Linear(sum) => self.require_sum(&negation(sum)),
            _ => self.add(checked::Checked::new(shape, false)),
        }
    }

    fn require_sum(&mut self, sum: &Linear) {
        match (&sum.terms[..], sum.relation) {
            (&[(1, x), (-1, y)] | &[(-1, y), (1, x)], Relation::NotEqual) if sum.lits.is_empty() => {
                self.add(linear::Apart { x, y, difference: sum.total });
            }
            (_, Relation::Equal | Relation::AtMost) if self.is_long(sum.length()) => {
                long_sum::post(sum.clone(), self);
            }
            _ => self.add(sum.clone()),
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
