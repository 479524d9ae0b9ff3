//! Views: sums with many values that are only ever compared with a few constants. A view has no bits of its own but one
//! for each bound that is asked for, which cuts its values into ranges. Two inequalities tie the sum to its range.

use super::definition::Definition;
use super::linear::count;
use super::totalizer::Sum;
use super::{Bit, Encoder, Ladder};
use crate::model::{IntSet, Mode, Model, Shape, Var};
use std::collections::BTreeMap;

/// The fewest values in a view. Small random models are to have some too.
const FEWEST_VALUES: u64 = if cfg!(test) { 5 } else { 100 };
/// The most tests of a view in the model, each run of a set or of its domain counted.
const MOST_TESTS: usize = 6;

#[derive(Clone)]
pub struct View {
    pub source: Source,
    /// It has ranges that it is not yet tied to.
    pub is_loose: bool,
}

#[derive(Clone)]
pub enum Source {
    Sum(Definition),
    /// A place in an [order](super::orders): the first one, plus the number of these bits that hold.
    Rank {
        first: i64,
        lesser: Vec<Bit>,
    },
}

impl View {
    /// That of the equation that it stands for, in the model.
    pub fn position(&self) -> Option<usize> {
        if let Source::Sum(definition) = &self.source { Some(definition.position) } else { None }
    }

    pub fn value(&self, values: &[i64], holds: impl Fn(Bit) -> bool) -> i64 {
        match &self.source {
            Source::Sum(definition) => definition.value(values),
            Source::Rank { first, lesser } => first + lesser.iter().filter(|&&bit| holds(bit)).count() as i64,
        }
    }
}

/// The terms add up to at most the limit.
pub type Inequality = (Vec<Ladder>, i64);

/// `domains` also says which variables would be listed. The objective is asked for many bounds, so it is a view only in
/// place of binary digits.
pub fn views(model: &Model, domains: &[(IntSet, bool)]) -> BTreeMap<Var, View> {
    let is_wide = |Definition { helper, body, .. }: &Definition| {
        let (domain, is_listed) = &domains[*helper as usize];
        let is_objective = model.objective == Some(*helper);
        domain.len() >= FEWEST_VALUES
            && (cfg!(test) || !(is_objective && *is_listed))
            && body.terms.iter().all(|term| domains[term.1 as usize].1)
    };
    let definitions = (0..model.constraints.len()).filter_map(|position| Definition::at(model, position));
    let view = |definition: Definition| (definition.helper, View { source: Source::Sum(definition), is_loose: true });
    let mut views: BTreeMap<Var, View> = definitions.filter(is_wide).map(view).collect();
    let mut tests: Vec<usize> = domains.iter().map(|domain| domain.0.runs().len()).collect();
    for (position, constraint) in model.constraints.iter().enumerate().filter(|_| !views.is_empty()) {
        let mut count = |var: Var, more: usize| tests[var as usize] += more;
        match &constraint.shape {
            Shape::Clause(lits) => lits.iter().for_each(|lit| count(lit.var, 1)),
            Shape::In(var, set) => count(*var, set.runs().len()),
            Shape::Linear(sum) => {
                let defines = |var: Var| views.get(&var).is_some_and(|view| view.position() == Some(position));
                sum.terms.iter().filter(|term| !defines(term.1)).for_each(|term| count(term.1, MOST_TESTS));
                // No view may rest on another.
                let each = if sum.terms.iter().any(|term| defines(term.1)) { MOST_TESTS } else { 1 };
                sum.lits.iter().for_each(|term| count(term.1.var, each));
            }
            _ => constraint.scope().into_iter().for_each(|var| count(var, MOST_TESTS)),
        }
        if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode {
            count(lit.var, 1);
        }
    }
    views.retain(|&var, _| tests[var as usize] <= MOST_TESTS);
    views
}

impl Encoder {
    /// The greatest value of the view's range, as a number that is said to start at the view's least value.
    pub fn ceiling(&self, var: Var) -> Option<Ladder> {
        let (floors, domain) = (self.views.get(&var).and(self.floors.get(&var))?, &self.domains[var as usize]);
        let below = |&floor: &i64| domain.without(&IntSet::range(floor, i64::MAX)).max();
        let ceilings = floors.keys().skip(1).map(below).chain([domain.max()]).zip(floors.values().copied());
        let mut rungs: Vec<_> = [(domain.min(), Bit::TRUE)].into_iter().chain(ceilings).collect();
        rungs.dedup();
        Some(Ladder { rungs })
    }

    /// Ties each view to the ranges that it has gained. The inequalities of one view may be given instead: they make its
    /// earlier ones needless.
    pub fn tie_views(&mut self, given: Option<Var>) -> Vec<Inequality> {
        let mut kept = vec![];
        for var in self.views.keys().copied().collect::<Vec<_>>() {
            for (terms, limit) in self.ties(var).into_iter().flatten() {
                if given == Some(var) {
                    kept.push((terms, limit));
                } else {
                    self.sum_at_most(Bit::TRUE, &Sum::new(terms, &self.formula), limit);
                }
            }
        }
        kept
    }

    fn ties(&mut self, var: Var) -> Option<[Inequality; 2]> {
        let (terms, total) = match self.views.get(&var).filter(|view| view.is_loose)?.source.clone() {
            Source::Sum(Definition { body, .. }) => (self.ladders(&body)?, body.total),
            Source::Rank { first, lesser } => (count(&lesser), -first),
        };
        for run in self.domains[var as usize].clone().runs() {
            self.floored_at_most(var, run.1);
        }
        let (mut ceiling, floors) = (self.ceiling(var)?, &self.floors[&var]);
        self.views.get_mut(&var)?.is_loose = false;
        ceiling.rungs.drain(..ceiling.rungs.len() - floors.len());
        let floor = Ladder { rungs: floors.iter().map(|(&value, &bit)| (value, bit)).collect() };
        let negated = terms.iter().map(|term| term.times(-1)).chain([floor]).collect();
        Some([([terms, vec![ceiling.times(-1)]].concat(), total), (negated, -total)])
    }
}
