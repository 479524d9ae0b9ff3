//! Depth-first search with binary branches.

use super::General;
use super::network::Mark;
use crate::engine::search::run::{Cut, Harvest, Meter, Method};
use crate::model::{Lit, Var};

/// Conflicts before the first restart. The allowance doubles each time.
const FIRST_PATIENCE: u64 = 256;
/// Improvements of the objective by the least possible step, before the steps start to double.
const GENTLE_IMPROVEMENTS: u32 = 24;

/// A branch that has yet to be taken.
#[derive(Clone)]
pub struct Branch {
    mark: Mark,
    lit: Lit,
    is_witness: bool,
    place: Place,
}

#[derive(Clone, Copy)]
struct Place {
    /// See [`super::brancher::Brancher::decide`].
    cursor: usize,
    /// The number of solutions that each leaf below stands for.
    weight: u64,
}

/// The bound of a branch-and-bound search.
struct Ceiling {
    objective: Var,
    at_most: i64,
    best: Option<i64>,
    improvements: u32,
}

impl Ceiling {
    /// Steps grow, so that a wide objective is not walked down one value at a time.
    fn lower(&mut self, value: i64) -> Result<(), Cut> {
        let step = 1 << self.improvements.saturating_sub(GENTLE_IMPROVEMENTS).min(62);
        self.at_most = value.saturating_sub(step);
        self.best = Some(value);
        self.improvements += 1;
        if value == i64::MIN { Err(Cut::Enough) } else { Ok(()) }
    }
}

impl General {
    /// Reaps every solution below the current domains, and leaves them changed. It cannot go on after a pause, so it
    /// pauses only while the harvest allows a restart.
    pub fn explore(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        self.brancher.reset();
        self.explore_with_restarts(meter, harvest, None)
    }

    /// Reaps ever better solutions below the current domains, and leaves them changed.
    pub fn improve(&mut self, objective: Var, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        self.brancher.reset();
        let mut ceiling = Ceiling { objective, at_most: i64::MAX, best: None, improvements: 0 };
        loop {
            let root = self.network.mark();
            self.explore_with_restarts(meter, harvest, Some(&mut ceiling))?;
            self.network.undo(root);
            // A long step may have passed over the best value.
            let Some(best) = ceiling.best.filter(|best| ceiling.at_most < best - 1) else { return Ok(()) };
            if !self.network.assume(&[!Lit::at_most(objective, ceiling.at_most)], meter)? {
                return Ok(());
            }
            (ceiling.at_most, ceiling.improvements) = (best - 1, GENTLE_IMPROVEMENTS);
        }
    }

    /// Restarts only until the first solution, so none is found twice.
    fn explore_with_restarts(
        &mut self,
        meter: &mut Meter,
        harvest: &mut Harvest,
        mut ceiling: Option<&mut Ceiling>,
    ) -> Result<(), Cut> {
        let root = self.network.mark();
        let mut restarts = 0;
        while !self.descend(FIRST_PATIENCE << restarts, meter, harvest, ceiling.as_deref_mut())? {
            restarts += 1;
            self.network.undo(root);
            self.brancher.restart(restarts);
        }
        Ok(())
    }

    /// Returns `false` if it met `patience` conflicts before any solution.
    fn descend(
        &mut self,
        mut patience: u64,
        meter: &mut Meter,
        harvest: &mut Harvest,
        mut ceiling: Option<&mut Ceiling>,
    ) -> Result<bool, Cut> {
        self.branches.clear();
        let mut place = Place { cursor: 0, weight: 1 };
        let mut alive = self.take_branch(None, ceiling.as_deref(), meter)?;
        loop {
            while alive && let Some(decision) = self.brancher.decide(&self.network.store, &mut place.cursor) {
                meter.spend(decision.steps)?;
                let is_witness = decision.is_witness;
                let mut lit = self.brancher.refine(decision.lit, place.cursor, &mut self.network, meter)?;
                if let Some(weight) = self.weight_without(lit.var, place.weight, is_witness, harvest) {
                    (place.weight, lit) = (weight, Lit::is(lit.var, self.network.store.min(lit.var)));
                } else {
                    self.branches.push(Branch { mark: self.network.mark(), lit: !lit, is_witness, place });
                }
                alive = self.take_branch(Some(lit), None, meter)?;
                if !alive {
                    self.brancher.blame(self.network.suspects(), Some(lit.var));
                }
            }
            if alive && self.gaps.iter().all(|gap| gap.holds(&self.network.store.values)) {
                patience = u64::MAX;
                self.brancher.relax();
                self.reap(place.weight, harvest, ceiling.as_deref_mut())?;
            }
            let Some(branch) = self.branches.pop() else { return Ok(true) };
            if harvest.allows_restart() {
                meter.may_pause()?;
            }
            patience -= 1;
            if patience == 0 {
                return Ok(false);
            }
            self.network.undo(branch.mark);
            place = branch.place;
            alive = self.take_branch(Some(branch.lit), ceiling.as_deref(), meter)?;
            if !alive {
                self.brancher.blame(self.network.suspects(), None);
            }
        }
    }

    fn take_branch(&mut self, lit: Option<Lit>, ceiling: Option<&Ceiling>, meter: &mut Meter) -> Result<bool, Cut> {
        meter.nodes[Method::General as usize] += u64::from(lit.is_some());
        let bound = ceiling.map(|ceiling| Lit::at_most(ceiling.objective, ceiling.at_most));
        Ok(match (lit, bound) {
            (Some(lit), Some(bound)) => self.network.assume(&[lit, bound], meter)?,
            _ => self.network.assume(lit.or(bound).as_slice(), meter)?,
        })
    }

    /// In a count, a variable that nothing constrains any more multiplies the weight instead of branching.
    fn weight_without(&self, var: Var, weight: u64, is_witness: bool, harvest: &Harvest) -> Option<u64> {
        if is_witness || !harvest.only_counts() || !self.gaps.is_empty() || !self.network.is_free(var) {
            return None;
        }
        let store = &self.network.store;
        let size = if store.is_listed(var) { store.size(var) } else { store.to_set(var).len() };
        weight.checked_mul(size).filter(|&weight| weight < u64::MAX)
    }

    fn reap(&mut self, weight: u64, harvest: &mut Harvest, ceiling: Option<&mut Ceiling>) -> Result<(), Cut> {
        let values = &self.network.store.values;
        if harvest.only_counts() { harvest.add(weight.into()) } else { harvest.take(values) }?;
        if let Some(ceiling) = ceiling {
            return ceiling.lower(values[ceiling.objective as usize]);
        }
        while self.branches.pop_if(|branch| branch.is_witness).is_some() {}
        Ok(())
    }
}
