//! Any shape or its negation, by its definition: the last open variable keeps the values that pass.

use super::{Conflict, Event, Outcome, Propagator, State, Status, Watch};
use crate::bits;
use crate::model::{Shape, Var};

#[derive(Clone)]
pub struct Checked {
    shape: Shape,
    scope: Vec<Var>,
    wanted: bool,
}

impl Checked {
    pub fn new(shape: &Shape, wanted: bool) -> Self {
        Self { shape: shape.clone(), scope: shape.scope(), wanted }
    }
}

impl Propagator for Checked {
    fn watch(&self, watch: &mut Watch) {
        self.scope.iter().for_each(|&var| watch(var, Event::Changed));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let mut open = self.scope.iter().rev().copied().filter(|&var| !store.is_fixed(var));
        match (open.next(), open.next()) {
            (None, _) if self.shape.holds(&store.values) == self.wanted => Ok(Status::Entailed),
            (None, _) => Err(Conflict),
            (Some(var), None) if store.is_listed(var) => {
                store.steps += 4 * store.size(var) * self.scope.len() as u64;
                let mut values = std::mem::take(&mut store.values);
                let places = scratch.words(store.places(var).len());
                for value in store.iter(var) {
                    values[var as usize] = value;
                    if self.shape.holds(&values) == self.wanted {
                        bits::insert(places, store.layout(var).places_below(value));
                    }
                }
                store.values = values;
                store.keep_places(var, |_, at, _| places[at])?;
                Ok(Status::Entailed)
            }
            _ => Ok(Status::Stable),
        }
    }
}
