//! A literal that holds exactly when two small variables are equal, but for a constant.

use super::{Event, Outcome, Propagator, State, Status, Store, Watch, watch_lits};
use crate::bits;
use crate::model::{Linear, Lit, Relation, Var};

#[derive(Clone)]
pub struct Same {
    /// Each variable with the value for which bit 0 of its window stands. They are equal where the bits are.
    sides: [(Var, i64); 2],
    lit: Lit,
}

impl Same {
    /// `None` unless the sum is such a comparison, and all the values fit one word.
    pub fn new(sum: &Linear, lit: Lit, store: &Store) -> Option<Self> {
        let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)]) = &sum.terms[..] else { return None };
        let from =
            bits::base_for(store.min(x).min(store.min(y) + sum.total), store.max(x).max(store.max(y) + sum.total))?;
        let suits = sum.lits.is_empty() && sum.relation != Relation::AtMost;
        let lit = if sum.relation == Relation::Equal { lit } else { !lit };
        suits.then(|| Self { sides: [(x, from), (y, from - sum.total)], lit })
    }
}

impl Propagator for Same {
    fn watch(&self, watch: &mut Watch) {
        self.sides.iter().for_each(|side| watch(side.0, Event::Changed));
        watch_lits([&self.lit], watch);
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        let [a, b] = self.sides.map(|(var, from)| store.window(var, from));
        let [(x, x_from), (y, y_from)] = self.sides;
        if a & b == 0 || (a | b).is_power_of_two() {
            let lit = if a & b == 0 { !self.lit } else { self.lit };
            store.impose(lit)?;
            return Ok(if store.truth(lit).is_some() { Status::Entailed } else { Status::Open });
        }
        match store.truth(self.lit) {
            Some(true) => {
                store.remove_window(x, x_from, !b)?;
                store.remove_window(y, y_from, !a)?;
            }
            Some(false) if a.is_power_of_two() => store.remove_window(y, y_from, a)?,
            Some(false) if b.is_power_of_two() => store.remove_window(x, x_from, b)?,
            _ => {}
        }
        Ok(Status::Stable)
    }
}
