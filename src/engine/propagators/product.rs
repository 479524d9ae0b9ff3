//! `left * right == result`

use super::{Conflict, Event, Outcome, Propagator, Pruned, State, Status, Store, Watch};
use crate::model::Var;
use num_integer::Integer;

/// Once one of the three is fixed, domains up to this size are filtered value by value.
const FILTERED_VALUES: u64 = 1024;

#[derive(Clone)]
pub struct Product {
    pub left: Var,
    pub right: Var,
    pub result: Var,
}

impl Product {
    fn bound_factor(&self, factor: Var, other: Var, store: &mut Store) -> Pruned {
        if !store.contains(self.result, 0) {
            store.remove(factor, 0)?;
        } else if store.contains(other, 0) {
            return Ok(());
        }
        // The extreme quotients come from the ends of the divisor's negative and positive values.
        let (low, high) = (store.min(other), store.max(other));
        let divisors = [low, -1, 1, high].into_iter().filter(|&d| d != 0 && (low..=high).contains(&d));
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        for divisor in divisors {
            for dividend in [store.min(self.result), store.max(self.result)] {
                min = min.min(Integer::div_ceil(&dividend, &divisor));
                max = max.max(Integer::div_floor(&dividend, &divisor));
            }
        }
        store.clamp(factor, min, max)?;
        if store.size(factor) > FILTERED_VALUES {
            Ok(())
        } else if let Some(known) = store.fixed(other) {
            store
                .retain(factor, |store, value| value.checked_mul(known).is_some_and(|p| store.contains(self.result, p)))
        } else if let Some(product) = store.fixed(self.result).filter(|&product| product != 0) {
            store.retain(factor, |store, value| {
                value != 0 && product % value == 0 && store.contains(other, product / value)
            })
        } else {
            Ok(())
        }
    }

    fn bound_root(&self, store: &mut Store) -> Pruned {
        store.clamp(self.result, 0, i64::MAX)?;
        let greatest = store.max(self.result).isqrt();
        let least = (store.min(self.result) - 1).checked_isqrt().map_or(0, |root| root + 1);
        let min = if store.min(self.left) > -least { least } else { -greatest };
        let max = if store.max(self.left) < least { -least } else { greatest };
        store.clamp(self.left, min, max)
    }
}

impl Propagator for Product {
    fn watch(&self, watch: &mut Watch) {
        for var in [self.left, self.right, self.result] {
            watch(var, Event::Bounds);
        }
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        if let (Some(left), Some(right)) = (store.fixed(self.left), store.fixed(self.right)) {
            store.fix(self.result, left.checked_mul(right).ok_or(Conflict)?)?;
            return Ok(Status::Entailed);
        }
        let ([a, b], [c, d]) = [self.left, self.right].map(|var| [store.min(var), store.max(var)]).into();
        let corners = [a.saturating_mul(c), a.saturating_mul(d), b.saturating_mul(c), b.saturating_mul(d)];
        store.clamp(
            self.result,
            corners.into_iter().fold(i64::MAX, i64::min),
            corners.into_iter().fold(i64::MIN, i64::max),
        )?;
        if self.left == self.right {
            self.bound_root(store)?;
        } else {
            self.bound_factor(self.left, self.right, store)?;
            self.bound_factor(self.right, self.left, store)?;
        }
        Ok(Status::Open)
    }

    fn steps(&self, _: usize) -> usize {
        24
    }
}
