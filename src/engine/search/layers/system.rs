//! A model as sums, sets of distinct items, small tables and tallies, over the variables that are still open.

use super::tally::{Tally, tallies};
use crate::engine::core::Store;
use crate::engine::search::tuples::Tabulator;
use crate::model::{Constraint, IntSet, Linear, Mode, Model, Origin, Relation, Role, Rows, Shape, Var};
use std::sync::Arc;

/// The most open unknowns, and the most variables of any kind.
const UNKNOWNS: usize = 200;
const VARIABLES: usize = 600;
const CONSTRAINTS: usize = 4000;
/// Values and weights stay within this, so that no product of a few of them overflows.
pub const MAGNITUDE: i64 = 1 << 28;
/// The widest span of the values of an unknown, or of a set of distinct items.
pub const SPAN: i64 = 256;
const TABLE_COLUMNS: usize = 4;
/// The most combinations of values that a table's variables may have.
const TABLE_CELLS: i64 = 1 << 14;

/// `Σ weight * variable` is one of `allowed`.
pub struct Sum {
    pub terms: Vec<(i64, Var)>,
    pub allowed: IntSet,
}

pub struct System {
    /// By variable.
    pub domains: Vec<IntSet>,
    pub is_helper: Vec<bool>,
    pub open: Vec<Var>,
    pub sums: Vec<Sum>,
    pub distincts: Vec<Vec<(Var, i64)>>,
    pub tables: Vec<(Vec<Var>, Arc<Rows>)>,
    pub tallies: Vec<Tally>,
}

impl System {
    /// A quick test that rules out most models for which `new` would fail. It gives the number of open unknowns.
    pub fn may_fit(model: &Model, store: &Store) -> Option<usize> {
        let is_foreign = |constraint: &Constraint| {
            let shape = &constraint.shape;
            shape.is_about_graph() || matches!(shape, Shape::Automaton(..) | Shape::Blocks(..) | Shape::Choice { .. })
        };
        let is_large = model.variables.len() > VARIABLES || model.constraints.len() > CONSTRAINTS;
        if is_large || model.constraints.iter().any(is_foreign) {
            return None;
        }
        let mut unknowns = 0;
        for (var, variable) in (0..).zip(&model.variables) {
            let (min, max) = (store.min(var), store.max(var));
            let is_unknown = variable.role != Role::Helper;
            if min < -MAGNITUDE || max > MAGNITUDE || is_unknown && max - min >= SPAN {
                return None;
            }
            unknowns += usize::from(is_unknown && min < max);
        }
        (2..=UNKNOWNS).contains(&unknowns).then_some(unknowns)
    }

    /// `None` if some constraint is of another kind. The model must have no hidden variable, and pass `may_fit`.
    pub fn new(model: &Model, store: &Store) -> Option<Self> {
        let vars = 0..model.variables.len() as Var;
        let mut system = Self {
            domains: vars.clone().map(|var| store.to_set(var)).collect(),
            is_helper: model.variables.iter().map(|variable| variable.role == Role::Helper).collect(),
            open: vars.filter(|&var| !store.is_fixed(var)).collect(),
            sums: vec![],
            distincts: vec![],
            tables: vec![],
            tallies: vec![],
        };
        let mut others = vec![];
        for constraint in &model.constraints {
            if system.add(constraint, store).is_some() || constraint.origin == Origin::Implied {
                continue;
            }
            let mut open = constraint.scope();
            open.retain(|&var| !store.is_fixed(var));
            // A table can mask a level's options, but one over many variables takes long to make.
            let is_tallied = constraint.mode == Mode::Always && open.len() > 2;
            match is_tallied.then(|| tallies(&constraint.shape, store)).flatten() {
                Some(tallies) => system.tallies.extend(tallies),
                None if open.is_empty() => {}
                None => others.push(Some(constraint).filter(|_| system.is_small(&open))?),
            }
        }
        let mut tabulator = Tabulator::new(store);
        for constraint in others {
            system.tables.push(tabulator.tabulate(constraint, TABLE_COLUMNS)?);
        }
        Some(system)
    }

    pub fn span(&self, var: Var) -> i64 {
        self.domains[var as usize].max() - self.domains[var as usize].min() + 1
    }

    /// The least value of some distinct items, and the span of all.
    pub fn extent(&self, items: &[(Var, i64)]) -> (i64, i64) {
        let ends =
            |end: fn(&IntSet) -> i64| items.iter().map(move |&(var, offset)| end(&self.domains[var as usize]) + offset);
        let min = ends(IntSet::min).min().unwrap_or(0);
        (min, ends(IntSet::max).max().map_or(0, |max| max - min + 1))
    }

    fn is_small(&self, vars: &[Var]) -> bool {
        vars.iter()
            .try_fold(1, |cells, &var| Some(cells * self.span(var)).filter(|&cells| cells <= TABLE_CELLS))
            .is_some()
    }

    fn add(&mut self, constraint: &Constraint, store: &Store) -> Option<()> {
        match (&constraint.shape, constraint.mode) {
            (Shape::Linear(sum), Mode::Always) => {
                self.sums.extend(Some(as_sum(sum, store)?).filter(|sum| !sum.terms.is_empty()));
            }
            (Shape::Distinct(items), Mode::Always)
                if items.iter().all(|item| item.1.abs() <= MAGNITUDE) && self.extent(items).1 <= SPAN =>
            {
                self.distincts.push(items.clone());
            }
            _ => return None,
        }
        Some(())
    }
}

/// A literal can be a term only if its variable has two neighbouring values.
fn as_sum(sum: &Linear, store: &Store) -> Option<Sum> {
    let (mut total, mut terms) = (sum.total, vec![]);
    for &(weight, var) in &sum.terms {
        match store.fixed(var) {
            Some(value) => total -= weight * value,
            None => terms.push((Some(weight).filter(|weight| weight.abs() <= MAGNITUDE)?, var)),
        }
    }
    for &(weight, lit) in &sum.lits {
        let (min, max) = (store.min(lit.var), store.max(lit.var));
        match store.truth(lit) {
            Some(truth) => total -= weight * i64::from(truth),
            None if max - min > 1 || weight.abs() > MAGNITUDE => return None,
            None => {
                let (slope, root) = if lit.admits(max) { (weight, min) } else { (-weight, max) };
                terms.push((slope, lit.var));
                total = total.checked_add(slope * root)?;
            }
        }
    }
    let allowed = match sum.relation {
        Relation::Equal => IntSet::single(total),
        Relation::NotEqual => IntSet::single(total).complement(),
        Relation::AtMost => IntSet::range(i64::MIN, total),
    };
    Some(Sum { terms, allowed })
}
