//! Depth-first search with binary branches, which can be left at any step and resumed.

use super::General;
use super::brancher::Decision;
use crate::engine::method::Known;
use crate::engine::search::run::{Cut, Estimate, Harvest, Meter, Method};
use crate::model::{Lit, Test, Var};

/// Conflicts before the first restart. The allowance doubles each time.
const FIRST_PATIENCE: u64 = 256;
/// How many times that allowance a descent gets on top, if it seems well on its way.
const REPRIEVE: u64 = 8;
/// A guide instead has so many short descents to form its view of the model, and then one to the end.
const WARM_UPS: u64 = if cfg!(test) { 2 } else { 10 };
const WARM_UP_PATIENCE: u64 = if cfg!(test) { 2 } else { 50 };
/// Improvements of the objective by the least possible step, before the steps start to double.
const GENTLE_IMPROVEMENTS: u32 = 24;

/// It restarts only until its first solution, so none is found twice.
pub struct Descent {
    general: General,
    facts: Vec<Lit>,
    /// How many of the known facts are among those.
    heeded: usize,
    ceiling: Option<Ceiling>,
    branches: Vec<Branch>,
    place: Place,
    next: Step,
    restarts: u64,
    /// The conflicts left before the next restart.
    patience: u64,
    /// The share of the tree that has been gone through since the last restart, and the steps that it took.
    covered: f64,
    steps: u64,
    /// The steps that the whole tree was expected to take before that restart.
    expected_before: f64,
    /// A restart is put off, once, if this much has been covered.
    worth_finishing: f64,
    is_reprievable: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Root,
    /// After a decision on this variable, if there was one.
    Propagate(Option<Var>),
    Conflict(Option<Var>),
    Decide,
    Retreat,
}

/// A branch that has yet to be taken.
struct Branch {
    level: usize,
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
    /// The share of the tree that lies below, if all values have subtrees of one size.
    share: f64,
}

const ROOT: Place = Place { cursor: 0, weight: 1, share: 1.0 };

/// The bounds of a branch-and-bound search.
struct Ceiling {
    objective: Var,
    /// The greatest value that would be an improvement, and the greatest that is looked for.
    wanted: i64,
    at_most: i64,
    improvements: u32,
    /// No improvement is below this.
    floor: i64,
}

impl Ceiling {
    /// Steps grow, so that a wide objective is not walked down one value at a time.
    fn lower(&mut self, value: i64) -> Result<(), Cut> {
        let step = 1 << self.improvements.saturating_sub(GENTLE_IMPROVEMENTS).min(62);
        (self.wanted, self.at_most) = (value.checked_sub(1).ok_or(Cut::Enough)?, value.saturating_sub(step));
        self.improvements += 1;
        Ok(())
    }

    fn bound(&self) -> Lit {
        Lit::at_most(self.objective, self.at_most)
    }
}

impl Descent {
    pub fn new(general: General) -> Self {
        let (facts, heeded, ceiling, branches, restarts, patience, covered, steps, expected_before) = <_>::default();
        let (place, next) = (ROOT, Step::Root);
        Self {
            general,
            facts,
            heeded,
            ceiling,
            branches,
            place,
            next,
            restarts,
            patience,
            covered,
            steps,
            expected_before,
            worth_finishing: 1.0,
            is_reprievable: true,
        }
    }

    /// With an objective, it will reap only ever better solutions. If it `wants_all` of the tree, restarts can bring it
    /// a better order but no luck.
    pub fn start(&mut self, facts: &[Lit], objective: Option<Var>, wants_all: bool) {
        self.worth_finishing = if wants_all { 1.0 / 8.0 } else { 1.0 };
        facts.clone_into(&mut self.facts);
        let (wanted, at_most, floor) = (i64::MAX, i64::MAX, i64::MIN);
        self.ceiling = objective.map(|objective| Ceiling { objective, wanted, at_most, improvements: 0, floor });
        (self.next, self.heeded, self.restarts, self.expected_before) = (Step::Root, 0, 0, f64::INFINITY);
        self.general.brancher.reset();
        self.general.guide.iter_mut().for_each(|guide| guide.reset());
    }

    /// A better solution bounds the search from its next branch on, and fixed values from its next restart.
    pub fn heed(&mut self, known: &Known) {
        self.facts.extend(known.fixed.iter().skip(self.heeded));
        self.heeded = known.fixed.len();
        if let Some(ceiling) = &mut self.ceiling {
            ceiling.wanted = ceiling.wanted.min(known.ceiling());
            ceiling.at_most = ceiling.at_most.min(ceiling.wanted);
        }
    }

    pub fn floor(&self) -> i64 {
        self.ceiling.as_ref().map_or(i64::MIN, |ceiling| ceiling.floor)
    }

    /// What is left, by the weighted backtrack estimator of Kilby, Slaney, Thiébaux and Walsh. `None` before the first leaf.
    pub fn estimate(&self, found: u128) -> Option<Estimate> {
        let (steps, covered) = (self.steps as f64, self.covered.max(f64::MIN_POSITIVE));
        let all = if found == 0 { (steps / covered).min(self.expected_before) } else { steps / covered };
        let estimate = Estimate { steps: (all - steps).max(steps / 2.0), solutions: found as f64 / covered };
        Some(estimate).filter(|_| self.covered > 0.0 || self.restarts > 0 || self.patience < FIRST_PATIENCE)
    }

    pub fn resume(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        loop {
            let before = meter.steps;
            let outcome = self.descend(meter, harvest);
            self.steps += meter.steps - before;
            if outcome? {
                // A long step may have passed over the best value.
                let Some(ceiling) = self.ceiling.as_mut().filter(|it| it.at_most < it.wanted) else { return Ok(()) };
                self.facts.push(!ceiling.bound());
                (ceiling.at_most, ceiling.improvements) = (ceiling.wanted, GENTLE_IMPROVEMENTS);
            } else {
                self.expected_before = self.steps as f64 / self.covered.max(f64::MIN_POSITIVE);
                self.restarts += 1;
                if self.general.guide.is_none() {
                    self.general.brancher.restart(self.restarts);
                }
            }
            self.next = Step::Root;
        }
    }

    /// Returns `false` if it ran out of patience before it had been everywhere.
    fn descend(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<bool, Cut> {
        loop {
            self.next = match self.next {
                Step::Root => {
                    self.branches.clear();
                    (self.place, self.covered, self.steps) = (ROOT, 0.0, 0);
                    (self.patience, self.is_reprievable) = match self.general.guide {
                        None => (FIRST_PATIENCE << self.restarts, true),
                        Some(_) => (if self.restarts < WARM_UPS { WARM_UP_PATIENCE } else { u64::MAX }, false),
                    };
                    if self.general.impose_afresh(&self.facts) { self.take_branch(None, meter) } else { Step::Retreat }
                }
                Step::Propagate(decided) => match self.general.settle(meter)? {
                    None => return Err(Cut::Paused),
                    Some(true) => Step::Decide,
                    Some(false) => Step::Conflict(decided),
                },
                Step::Conflict(decided) => {
                    self.general.guide.iter_mut().for_each(|guide| guide.blame());
                    self.general.brancher.blame(&mut self.general.core, decided);
                    Step::Retreat
                }
                Step::Decide => self.decide(meter, harvest)?,
                Step::Retreat => {
                    self.covered += std::mem::take(&mut self.place.share);
                    if self.branches.is_empty() {
                        return Ok(true);
                    }
                    meter.may_pause(harvest)?;
                    self.patience -= 1;
                    if self.patience == 0
                        && std::mem::take(&mut self.is_reprievable)
                        && self.covered > self.worth_finishing
                    {
                        self.patience = (FIRST_PATIENCE * REPRIEVE) << self.restarts;
                    }
                    let Some(branch) = self.branches.pop().filter(|_| self.patience > 0) else { return Ok(false) };
                    self.general.core.backtrack(branch.level);
                    self.place = branch.place;
                    self.take_branch(Some(branch.lit), meter)
                }
            };
        }
    }

    /// Takes the branch that was left for later, under the latest bound.
    fn take_branch(&mut self, lit: Option<Lit>, meter: &mut Meter) -> Step {
        meter.nodes[Method::General as usize] += u64::from(lit.is_some());
        let (core, bound) = (&mut self.general.core, self.ceiling.as_ref().map(Ceiling::bound));
        let is_alive = core.impose(lit.as_slice()) && core.impose(bound.as_slice());
        if is_alive { Step::Propagate(None) } else { Step::Conflict(None) }
    }

    fn decide(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<Step, Cut> {
        let General { core, brancher, guide, .. } = &mut self.general;
        if let Some((lit, ways)) = guide.as_mut().and_then(|guide| guide.choose(core.store_mut())) {
            meter.nodes[Method::General as usize] += 1;
            self.leave_branch(!lit, ways, false);
            return Ok(self.try_out(lit));
        }
        if let Some(ceiling) = self.ceiling.as_mut().filter(|_| self.branches.is_empty()) {
            ceiling.floor = ceiling.floor.max(core.store().min(ceiling.objective));
        }
        let Some(Decision { lit, is_witness, steps }) = brancher.decide(core.store(), &mut self.place.cursor) else {
            return self.reap(harvest).map(|()| Step::Retreat);
        };
        meter.spend(steps)?;
        meter.nodes[Method::General as usize] += 1;
        let mut lit = brancher.refine(lit, self.place.cursor, core, meter)?;
        if let Some(weight) = self.weight_without(lit.var, is_witness, harvest) {
            (self.place.weight, lit) = (weight, Lit::is(lit.var, self.general.core.store().min(lit.var)));
        } else {
            let ways = if lit.test == Test::Is { self.general.core.store().size(lit.var) } else { 2 };
            self.leave_branch(!lit, ways, is_witness);
        }
        Ok(self.try_out(lit))
    }

    /// Opens a level for one of so many ways, and keeps the fact that stands for the others.
    fn leave_branch(&mut self, lit: Lit, ways: u64, is_witness: bool) {
        let share = if is_witness { self.place.share } else { self.place.share / ways as f64 };
        let place = Place { share: self.place.share - share, ..self.place };
        self.branches.push(Branch { level: self.general.core.open_level(), lit, is_witness, place });
        self.place.share = share;
    }

    fn try_out(&mut self, lit: Lit) -> Step {
        let decided = Some(lit.var);
        if self.general.core.impose(&[lit]) { Step::Propagate(decided) } else { Step::Conflict(decided) }
    }

    /// In a count, a variable that nothing constrains any more multiplies the weight instead of branching.
    fn weight_without(&self, var: Var, is_witness: bool, harvest: &Harvest) -> Option<u64> {
        let General { core, gaps, .. } = &self.general;
        if is_witness || !harvest.only_counts() || !gaps.is_empty() || !core.is_free(var) {
            return None;
        }
        let store = core.store();
        let size = if store.is_listed(var) { store.size(var) } else { store.to_set(var).len() };
        self.place.weight.checked_mul(size).filter(|&weight| weight < u64::MAX)
    }

    fn reap(&mut self, harvest: &mut Harvest) -> Result<(), Cut> {
        let values = &self.general.core.store().values;
        if !self.general.gaps.iter().all(|gap| gap.holds(values)) {
            return Ok(());
        }
        self.patience = u64::MAX;
        self.general.brancher.relax();
        if harvest.only_counts() { harvest.add(self.place.weight.into()) } else { harvest.take(values) }?;
        match &mut self.ceiling {
            // The bound may have fallen since this branch was taken.
            Some(ceiling) if values[ceiling.objective as usize] > ceiling.at_most => {
                ceiling.wanted = ceiling.wanted.min(values[ceiling.objective as usize] - 1);
            }
            Some(ceiling) => ceiling.lower(values[ceiling.objective as usize])?,
            None => while self.branches.pop_if(|branch| branch.is_witness).is_some() {},
        }
        Ok(())
    }
}
