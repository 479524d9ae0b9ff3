//! A model under assumptions, simplified and divided into parts that share no choice.

use super::meter::{CHECK, Meter, Metered};
use crate::model::{Constraint, IntSet, Lit, Mode, Model, Origin, Shape, Var};
use crate::union_find::DisjointSets;
use std::cell::RefCell;
use std::sync::Arc;

/// The most values of one variable that are tried to settle a constraint on it alone.
const MOST_TRIED: u64 = 1 << 16;

pub struct Problem {
    pub model: Arc<Model>,
    domains: Vec<IntSet>,
    /// A value for each variable, which is the right one for those without a choice.
    values: RefCell<Vec<i64>>,
}

/// Variables that have a choice, and all the constraints on them, except implied ones.
#[derive(Default)]
pub struct Part {
    /// Ascending.
    pub vars: Vec<Var>,
    /// The number of each constraint, with those of its variables that have a choice.
    pub constraints: Vec<(usize, Vec<Var>)>,
}

/// What narrowing found out about a constraint.
enum Finding {
    Holds,
    Fails,
    Open,
}

impl Problem {
    /// `None` if there is plainly no solution.
    pub fn divide(model: &Arc<Model>, assume: &[Lit], meter: &mut Meter) -> Metered<Option<(Self, Vec<Part>)>> {
        meter.spend(CHECK * model.variables.len() as u64)?;
        let domains: Vec<IntSet> = model.variables.iter().map(|variable| variable.domain.clone()).collect();
        let values = RefCell::new(domains.iter().map(IntSet::min).collect());
        let mut problem = Self { model: model.clone(), domains, values };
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
        loop {
            let before = choices(&problem);
            for (number, mut scope) in std::mem::take(&mut open) {
                meter.spend(CHECK + scope.len() as u64)?;
                scope.retain(|&var| problem.has_choice(var));
                match problem.apply(&model.constraints[number], &scope, meter)? {
                    Finding::Holds => {}
                    Finding::Fails => return Ok(None),
                    Finding::Open => open.push((number, scope)),
                }
            }
            if choices(&problem) == before {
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
        let mut values = self.values.borrow_mut();
        for (var, value) in chosen {
            values[var as usize] = value;
        }
        look(&values)
    }

    /// Whether any value is left.
    fn narrow(&mut self, var: Var, allowed: &IntSet) -> bool {
        let domain = &mut self.domains[var as usize];
        *domain = domain.intersection(allowed);
        self.values.get_mut()[var as usize] = domain.min();
        !domain.is_empty()
    }

    /// Narrows domains by a constraint. `scope` is its variables that have a choice.
    fn apply(&mut self, constraint: &Constraint, scope: &[Var], meter: &mut Meter) -> Metered<Finding> {
        let settled = |holds| if holds { Finding::Holds } else { Finding::Fails };
        let unless_empty = |is_left| if is_left { Finding::Open } else { Finding::Fails };
        Ok(match (&constraint.shape, constraint.mode, scope) {
            (_, _, []) => settled(self.trying([], |values| constraint.holds(values))),
            (Shape::In(var, set), Mode::Always, _) => settled(self.narrow(*var, set)),
            (_, _, &[var]) if self.domain(var).len() <= MOST_TRIED => {
                meter.spend(CHECK * self.domain(var).len())?;
                let holds = |&value: &i64| self.trying([(var, value)], |values| constraint.holds(values));
                let allowed = self.domain(var).iter().filter(holds).collect();
                settled(self.narrow(var, &allowed))
            }
            (Shape::Distinct(items), Mode::Always, _) if items.len() > scope.len() => {
                let taken: Vec<i64> =
                    items.iter().filter_map(|(var, offset)| Some(self.domain(*var).only()? + offset)).collect();
                meter.spend(CHECK * (items.len() * taken.len()) as u64)?;
                let are_apart = taken.iter().copied().collect::<IntSet>().len() == taken.len() as u64;
                let others = |offset: i64| taken.iter().map(|sum| sum - offset).collect::<IntSet>().complement();
                let mut open = items.iter().filter(|item| scope.binary_search(&item.0).is_ok());
                unless_empty(are_apart && open.all(|&(var, offset)| self.narrow(var, &others(offset))))
            }
            (Shape::Cover(cover), Mode::Always, _) => {
                meter.spend(CHECK * cover.parts.iter().map(|part| part.1.len() as u64).sum::<u64>())?;
                let mut parts = cover.parts.iter();
                unless_empty(
                    parts.all(|(var, options)| self.narrow(*var, &options.iter().map(|option| option.0).collect())),
                )
            }
            _ => Finding::Open,
        })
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
        parts.sort_by_key(|part| part.vars.len());
        parts
    }

    /// A model of one part alone, in which every other variable is fixed.
    pub fn model_of(&self, part: &Part) -> Model {
        let is_inside = |var: Var| part.vars.binary_search(&var).is_ok();
        let mut variables = self.model.variables.clone();
        for (var, variable) in (0..).zip(&mut variables) {
            let domain = self.domain(var);
            variable.domain = if is_inside(var) { domain.clone() } else { IntSet::single(domain.min()) };
        }
        let is_own =
            |constraint: &Constraint| constraint.scope().iter().all(|&var| is_inside(var) || !self.has_choice(var));
        let constraints = self.model.constraints.iter().filter(|constraint| is_own(constraint)).cloned().collect();
        Model { variables, constraints, objective: None, may_fail: false }
    }
}
