//! Orders of the variables.

use super::system::System;
use crate::engine::lists::Lists;
use crate::model::Var;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Equation,
    Table,
    Inequality,
    Distinct,
}

/// Which open variables each constraint has.
pub struct Orderer<'a> {
    system: &'a System,
    kinds: Vec<Kind>,
    scopes: Lists<Var>,
    /// By variable.
    constraints: Lists<u32>,
}

/// The start of an order.
struct Partial {
    order: Vec<Var>,
    is_placed: Vec<bool>,
    /// By constraint, its variables that are not placed.
    missing: Vec<usize>,
}

impl<'a> Orderer<'a> {
    pub fn new(system: &'a System) -> Self {
        let (mut kinds, mut scopes, mut uses) = (vec![], Lists::default(), vec![]);
        let mut add = |kind, vars: &mut dyn Iterator<Item = Var>| {
            let constraint = scopes.push(vars.filter(|&var| system.span(var) > 1));
            uses.extend(scopes[constraint as usize].iter().map(|&var| (var, constraint)));
            kinds.push(kind);
        };
        for sum in &system.sums {
            let kind = if sum.allowed.only().is_some() { Kind::Equation } else { Kind::Inequality };
            add(kind, &mut sum.terms.iter().map(|term| term.1));
        }
        system.tables.iter().for_each(|table| add(Kind::Table, &mut table.0.iter().copied()));
        system.tallies.iter().for_each(|tally| add(Kind::Inequality, &mut tally.costs.iter().map(|own| own.0)));
        system.distincts.iter().for_each(|items| add(Kind::Distinct, &mut items.iter().map(|item| item.0)));
        Self { system, kinds, scopes, constraints: Lists::grouped(system.domains.len(), &uses) }
    }

    fn begin(&self) -> Partial {
        let missing = self.scopes.iter().map(<[Var]>::len).collect();
        Partial { order: vec![], is_placed: vec![false; self.system.domains.len()], missing }
    }

    /// Places a variable, and after it those that an equation or a helper's table then determines.
    fn place(&self, var: Var, partial: &mut Partial) {
        let mut due = vec![var];
        while let Some(var) = due.pop() {
            if std::mem::replace(&mut partial.is_placed[var as usize], true) {
                continue;
            }
            partial.order.push(var);
            for constraint in self.constraints[var as usize].iter().map(|&constraint| constraint as usize) {
                partial.missing[constraint] -= 1;
                let is_determined = |other: &&Var| match self.kinds[constraint] {
                    Kind::Equation => true,
                    Kind::Table => self.system.is_helper[**other as usize],
                    _ => false,
                };
                if partial.missing[constraint] == 1 {
                    due.extend(self.scopes[constraint].iter().filter(is_determined));
                }
            }
        }
    }

    /// All open variables, with the unknowns in this order as far as they are not determined sooner.
    pub fn complete(&self, unknowns: &[Var]) -> Vec<Var> {
        let mut partial = self.begin();
        unknowns.iter().chain(&self.system.open).for_each(|&var| self.place(var, &mut partial));
        partial.order
    }

    /// The open unknowns as declared.
    pub fn declared(&self) -> Vec<Var> {
        self.system.open.iter().copied().filter(|&var| !self.system.is_helper[var as usize]).collect()
    }

    /// The open unknowns, each the one with few values that brings its constraints nearest to being complete.
    pub fn greedy(&self) -> Vec<Var> {
        let (mut partial, mut left, mut order) = (self.begin(), self.declared(), vec![]);
        let score = |var: Var, partial: &Partial| {
            let nearness = self.constraints[var as usize].iter().map(|&constraint| {
                let (missing, size) = (partial.missing[constraint as usize], self.scopes[constraint as usize].len());
                match self.kinds[constraint as usize] {
                    Kind::Equation => 4096 / (missing * missing),
                    Kind::Table | Kind::Inequality => 512 / (missing * missing * missing),
                    Kind::Distinct => 16 * (1 + size - missing),
                }
            });
            let values = self.system.domains[var as usize].len() as usize;
            if partial.is_placed[var as usize] { usize::MAX } else { (64 + nearness.sum::<usize>()) * 256 / values }
        };
        while let Some(best) = (0..left.len()).rev().max_by_key(|&place| score(left[place], &partial)) {
            order.push(left.remove(best));
            self.place(order[order.len() - 1], &mut partial);
        }
        order
    }
}
