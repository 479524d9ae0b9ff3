//! Adds the equations of [innies and outies](crate::model::innies).

use super::houses::House;
use crate::cnf::{Bit, Encoder, is_modest};
use crate::model::innies::{Cage, remainders};
use crate::model::{Linear, Mode, Model, Relation, Shape, Var};

impl Encoder {
    /// An equation within one house is a cage, which is added to the houses.
    pub(super) fn add_innies(&mut self, model: &Model, houses: &mut Vec<House>, work: &mut usize) {
        let full = houses.iter().filter(|house| house.items.iter().all(|item| item.1 == 0));
        let full: Vec<Cage> = full.filter_map(|it| self.cage(it.items.iter().map(|item| item.0), it.total?)).collect();
        let stated = model.constraints.iter().filter(|it| it.mode == Mode::Always).filter_map(|it| match &it.shape {
            Shape::Linear(Linear { terms, lits, relation: Relation::Equal, total }) if lits.is_empty() => {
                let weight = terms.first()?.0;
                let is_plain = weight.abs() == 1 && terms.iter().all(|term| term.0 == weight);
                self.cage(terms.iter().map(|term| term.1), weight.signum() * total).filter(|_| is_plain)
            }
            _ => None,
        });
        let cages: Vec<Cage> = stated.collect();
        if cages.is_empty() {
            return;
        }
        for equation in remainders(&full, &cages, work) {
            self.linear(&equation, Bit::TRUE, Bit::FALSE);
            let sign = equation.terms[0].0;
            let items: Vec<_> = equation.terms.iter().map(|term| (term.1, 0)).collect();
            let is_home = |house: &House| items.iter().all(|item| house.items.binary_search(item).is_ok());
            if equation.terms.iter().all(|term| term.0 == sign) && houses.iter().any(is_home) {
                let vars: Vec<Var> = items.iter().map(|item| item.0).collect();
                self.distinct_sum(Bit::TRUE, &vars, sign * equation.total);
                houses.push(House { items, total: None });
            }
        }
    }

    fn cage(&self, vars: impl Iterator<Item = Var>, mut total: i64) -> Option<Cage> {
        let mut open = vec![];
        for var in vars {
            let domain = &self.domains[var as usize];
            if !self.is_listed(var) || !is_modest([domain.min(), domain.max(), total]) {
                return None;
            }
            match domain.only() {
                Some(value) => total -= value,
                None => open.push(var),
            }
        }
        open.sort_unstable();
        (!open.is_empty()).then_some((open, total))
    }
}
