//! A model under assumptions, simplified and divided into parts that share no choice.

use super::meter::{CHECK, Meter, Metered};
use crate::model::{Constraint, IntSet, Lit, Model, Origin, Var, Variable};
use crate::union_find::DisjointSets;
use std::sync::{Arc, Mutex, PoisonError};

/// The most rounds of narrowing that fix no variable. Bounds may otherwise creep by one a round.
const MOST_IDLE_ROUNDS: usize = 32;

pub struct Problem {
    pub model: Arc<Model>,
    domains: Vec<IntSet>,
    /// A value for each variable, which is the right one for those without a choice.
    values: Mutex<Vec<i64>>,
    /// How often a domain has shrunk.
    narrowings: u64,
}

/// Variables that have a choice, and all the constraints on them, except implied ones.
#[derive(Default)]
pub struct Part {
    /// Ascending.
    pub vars: Vec<Var>,
    /// The number of each constraint, with those of its variables that have a choice.
    pub constraints: Vec<(usize, Vec<Var>)>,
}

pub enum Finding {
    Holds,
    Fails,
    Open,
}

impl Problem {
    /// `None` if there is plainly no solution.
    pub fn divide(model: &Arc<Model>, assume: &[Lit], meter: &mut Meter) -> Metered<Option<(Self, Vec<Part>)>> {
        meter.spend(CHECK * model.variables.len() as u64)?;
        let domains: Vec<IntSet> = model.variables.iter().map(|variable| variable.domain.clone()).collect();
        let values = Mutex::new(domains.iter().map(IntSet::min).collect());
        let mut problem = Self { model: model.clone(), domains, values, narrowings: 0 };
        if problem.domains.iter().any(IntSet::is_empty)
            || !assume.iter().all(|lit| problem.narrow(lit.var, &lit.values()))
        {
            return Ok(None);
        }
        let mut open = vec![];
        for (number, constraint) in
            model.constraints.iter().enumerate().filter(|entry| entry.1.origin != Origin::Implied)
        {
            let scope = constraint.scope();
            meter.spend(CHECK * (4 + scope.len() as u64))?;
            open.push((number, scope));
        }
        let choices = |problem: &Self| problem.domains.iter().filter(|domain| domain.only().is_none()).count();
        let mut idle_rounds = 0;
        loop {
            let before = (choices(&problem), problem.narrowings);
            for (number, mut scope) in std::mem::take(&mut open) {
                meter.spend(CHECK * (1 + scope.len() as u64))?;
                scope.retain(|&var| problem.has_choice(var));
                match problem.apply(&model.constraints[number], &scope, meter)? {
                    Finding::Holds => {}
                    Finding::Fails => return Ok(None),
                    Finding::Open => open.push((number, scope)),
                }
            }
            idle_rounds += usize::from(choices(&problem) == before.0);
            if problem.narrowings == before.1 || choices(&problem) == before.0 && idle_rounds > MOST_IDLE_ROUNDS {
                let parts = problem.parts(open);
                return Ok(Some((problem, parts)));
            }
        }
    }

    pub fn domain(&self, var: Var) -> &IntSet {
        &self.domains[var as usize]
    }

    pub fn has_choice(&self, var: Var) -> bool {
        self.domain(var).only().is_none()
    }

    /// Looks at the values by variable, where those that have a choice and are not among `chosen` mean nothing.
    pub fn trying<T>(&self, chosen: impl IntoIterator<Item = (Var, i64)>, look: impl FnOnce(&[i64]) -> T) -> T {
        let mut values = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        for (var, value) in chosen {
            values[var as usize] = value;
        }
        look(&values)
    }

    /// Whether any value is left.
    pub fn narrow(&mut self, var: Var, allowed: &IntSet) -> bool {
        let domain = &mut self.domains[var as usize];
        let narrowed = domain.intersection(allowed);
        self.narrowings += u64::from(narrowed != *domain);
        *domain = narrowed;
        self.values.get_mut().unwrap_or_else(PoisonError::into_inner)[var as usize] = domain.min();
        !domain.is_empty()
    }

    /// Smallest first.
    fn parts(&self, constraints: Vec<(usize, Vec<Var>)>) -> Vec<Part> {
        let mut sets = DisjointSets::new(self.domains.len());
        for pair in constraints.iter().flat_map(|constraint| constraint.1.windows(2)) {
            sets.join(pair[0], pair[1]);
        }
        let mut parts: Vec<Part> = self.domains.iter().map(|_| Part::default()).collect();
        for var in (0..self.domains.len() as Var).filter(|&var| self.has_choice(var)) {
            parts[sets.least(var) as usize].vars.push(var);
        }
        for constraint in constraints {
            parts[sets.least(constraint.1[0]) as usize].constraints.push(constraint);
        }
        parts.retain(|part| !part.vars.is_empty());
        parts.sort_by_cached_key(|part| part.vars.len());
        parts
    }

    /// The variables with their narrowed domains, and fixed if they are outside the part.
    pub fn variables_of(&self, part: &Part) -> Vec<Variable> {
        let narrowed = |(var, variable): (Var, &Variable)| {
            let (domain, is_inside) = (self.domain(var), part.vars.binary_search(&var).is_ok());
            Variable { domain: if is_inside { domain.clone() } else { IntSet::single(domain.min()) }, ..*variable }
        };
        (0..).zip(&self.model.variables).map(narrowed).collect()
    }

    /// A model of one part alone, in which every other variable is fixed.
    pub fn model_of(&self, part: &Part) -> Model {
        let is_inside = |var: Var| part.vars.binary_search(&var).is_ok();
        let is_own =
            |constraint: &Constraint| constraint.scope().iter().all(|&var| is_inside(var) || !self.has_choice(var));
        let constraints = self.model.constraints.iter().filter(|constraint| is_own(constraint)).cloned().collect();
        Model { variables: self.variables_of(part), constraints, objective: None, may_fail: false }
    }
}
