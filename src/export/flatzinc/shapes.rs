//! The shapes that FlatZinc has built-in constraints for.

use super::{Writer, list, set};
use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Origin, Relation, Rows, Shape, Var};
use std::fmt::Display;

/// The items that a constraint is sure to take. Only `distinct` can take far more than its own size.
pub fn items_at_least(constraint: &Constraint) -> usize {
    match (&constraint.shape, constraint.mode) {
        (Shape::Distinct(items), Mode::Always) if constraint.origin != Origin::Implied => {
            items.len().saturating_mul(items.len().saturating_sub(1)) / 2
        }
        _ => 0,
    }
}

impl Writer<'_> {
    /// Says whether the constraint could be written.
    pub(super) fn constraint(&mut self, constraint: &Constraint) -> bool {
        match (&constraint.shape, constraint.mode) {
            (Shape::Clause(lits), mode) => self.clause(lits, mode),
            (Shape::Linear(linear), mode) => self.linear(linear, mode),
            (Shape::In(var, values), mode) => {
                let Some(values) = set(&values.intersection(self.model.domain(*var))) else { return false };
                self.post_in_mode("set_in", &[&self.name(*var), &values], mode);
            }
            (Shape::Distinct(items), Mode::Always) => self.distinct(items),
            (Shape::Table(vars, rows), Mode::Always) if !rows.cells.is_empty() => self.table(vars, rows),
            (Shape::Product { left, right, result }, Mode::Always) => {
                self.post("int_times", &[&self.name(*left), &self.name(*right), &self.name(*result)]);
            }
            (Shape::Extreme { largest, items, result }, Mode::Always) => {
                let predicate = if *largest { "array_int_maximum" } else { "array_int_minimum" };
                self.post(predicate, &[&self.name(*result), &list(items.iter().map(|&item| self.name(item)))]);
            }
            (Shape::Element { index, items, result }, Mode::Always) if !items.is_empty() => {
                let place = self.introduce(&format!("1..{}", items.len()));
                self.look_up(&place, items.iter().map(|item| item.0).collect(), *index);
                let items = list(items.iter().map(|item| self.name(item.1)));
                self.post("array_var_int_element", &[&place, &items, &self.name(*result)]);
            }
            _ => return false,
        }
        true
    }

    /// The predicate has a reified form.
    fn post_in_mode(&mut self, predicate: &str, arguments: &[&dyn Display], mode: Mode) {
        let truth = match mode {
            Mode::Always => return self.post(predicate, arguments),
            Mode::Iff(lit) => self.truth(lit),
            Mode::If(lit) => {
                let (condition, truth) = (self.truth(lit), self.introduce("bool"));
                self.post("bool_le", &[&condition, &truth]);
                truth
            }
        };
        self.post(&format!("{predicate}_reif"), &[arguments, &[&truth]].concat());
    }

    fn clause(&mut self, lits: &[Lit], mode: Mode) {
        let truths = list(lits.iter().map(|&lit| self.truth(lit)));
        let condition = match mode {
            Mode::Always => None,
            Mode::If(lit) | Mode::Iff(lit) => Some(self.truth(lit)),
        };
        match (mode, &condition) {
            (Mode::Iff(_), Some(truth)) => self.post("array_bool_or", &[&truths, truth]),
            _ => self.post("bool_clause", &[&truths, &list(&condition)]),
        }
    }

    fn linear(&mut self, linear: &Linear, mode: Mode) {
        let weights = list(linear.terms.iter().map(|term| term.0).chain(linear.lits.iter().map(|term| term.0)));
        let mut terms: Vec<String> = linear.terms.iter().map(|term| self.name(term.1)).collect();
        terms.extend(linear.lits.iter().map(|term| self.counter(term.1)));
        let predicate = match linear.relation {
            Relation::Equal => "int_lin_eq",
            Relation::NotEqual => "int_lin_ne",
            Relation::AtMost => "int_lin_le",
        };
        self.post_in_mode(predicate, &[&weights, &list(terms), &linear.total], mode);
    }

    /// An integer that is 1 if the literal holds, and otherwise 0.
    fn counter(&mut self, lit: Lit) -> String {
        if *self.model.domain(lit.var) == IntSet::range(0, 1) && lit.admits(1) && !lit.admits(0) {
            return self.name(lit.var);
        }
        if !self.counters.contains_key(&lit) {
            let truth = self.truth(lit);
            let counter = self.zero_or_one(&truth);
            self.counters.insert(lit, counter);
        }
        self.counters[&lit].clone()
    }

    fn distinct(&mut self, items: &[(Var, i64)]) {
        for (at, a) in items.iter().enumerate() {
            for b in &items[..at] {
                let names = [self.name(a.0), self.name(b.0)];
                if a.1 == b.1 {
                    self.post("int_ne", &[&names[0], &names[1]]);
                } else {
                    self.post("int_lin_ne", &[&"[1,-1]", &list(names), &(b.1 - a.1)]);
                }
            }
        }
    }

    fn table(&mut self, vars: &[Var], rows: &Rows) {
        let row = self.introduce(&format!("1..{}", rows.iter().len()));
        for (column, &var) in vars.iter().enumerate() {
            self.look_up(&row, rows.iter().map(|row| row[column]).collect(), var);
        }
    }

    /// The variable is the constant at this place.
    fn look_up(&mut self, place: &str, constants: Vec<i64>, var: Var) {
        let array = self.columns.entry(constants).or_insert_with_key(|constants| {
            let name = format!("X_array_{}", self.parameters.items);
            self.parameters.push(format_args!("array [1..{}] of int: {name} = {};", constants.len(), list(constants)));
            name
        });
        let array = array.clone();
        self.post("array_int_element", &[&place, &array, &self.name(var)]);
    }
}
