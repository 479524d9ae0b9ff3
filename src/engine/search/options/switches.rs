//! *Switches*: unknowns such as "this tile lies here", which rules only ever ask to be on, and of which some rule wants
//! exactly one. Being off needs no option, as a switch is off once another has been picked in its place.

use super::relation::Relation;
use crate::engine::core::Store;
use crate::model::{Lit, Var};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Unneeded,
    Switch,
    Other,
}

/// By variable. One with two values is on at the greater.
pub struct Survey<'a>(Vec<Use>, &'a Store);

impl<'a> Survey<'a> {
    pub fn new(store: &'a Store) -> Self {
        let start = |var| if store.size(var) == 2 { Use::Unneeded } else { Use::Other };
        Self((0..store.variables() as Var).map(start).collect(), store)
    }

    fn note(&mut self, var: Var, kind: Use) {
        self.0[var as usize] = kind.max(self.0[var as usize]);
    }

    pub fn rule_out(&mut self, vars: impl IntoIterator<Item = Var>) {
        vars.into_iter().for_each(|var| self.note(var, Use::Other));
    }

    /// Some of the literals must hold, or at most one may, or both if it `is_exact`.
    pub fn note_group(&mut self, lits: &[Lit], is_exact: bool) {
        for lit in lits {
            let is_on = lit.admits(self.1.max(lit.var)) && !lit.admits(self.1.min(lit.var));
            self.note(
                lit.var,
                if !is_on {
                    Use::Other
                } else if is_exact {
                    Use::Switch
                } else {
                    Use::Unneeded
                },
            );
        }
    }

    pub fn note_relation(&mut self, relation: &Relation) {
        let minds_off = |&side: &usize| relation.partners(side, 0).any(|partner| !partner.1);
        self.rule_out((0..2).filter(minds_off).map(|side| relation.vars[side]));
    }

    /// By variable, whether it is a switch.
    pub fn finish(self) -> Vec<bool> {
        self.0.into_iter().map(|it| it == Use::Switch).collect()
    }
}
