//! The nested loops, which can be left and resumed. Each tries its values a batch at a time.

use super::level::Trial;
use super::plan::Plan;
use super::rules::{Candidates, Choice, Sifted, TICKS_PER_UNIT, Tester, Unknowns};
use super::untried::Untried;
use super::verdicts::Verdicts;
use crate::bits;
use crate::model::IntSet;
use crate::stop::{Stop, Stopped};
use rand::SeedableRng;
use std::cmp::Ordering;

/// An estimate takes this many random paths, and tries up to so many values at each step of one.
const PROBES: usize = 12;
const DRAWS: u64 = 48;
/// A loop's batches double until they take this long or are this large.
const TICKS_OF_A_BATCH: u64 = 2048;
const LARGEST_BATCH: usize = 256;
/// What it takes to begin a loop and to begin a test, and the values that can be looked at in one tick.
const TICKS_OF_A_LOOP: u64 = 2;
const TICKS_OF_A_TEST: u64 = 2;
const VALUES_PER_TICK: u64 = 4;

pub struct Loops {
    pub plan: Plan,
    pub tester: Box<dyn Tester>,
    /// By unknown.
    pub domains: Vec<IntSet>,
    pub values: Vec<i64>,
    /// The greatest objective that is wanted.
    pub ceiling: i64,
    /// By depth.
    states: Vec<Loop>,
    /// How many of those are in progress.
    open: usize,
    has_begun: bool,
    verdicts: Verdicts,
    /// The ticks of the tests whose verdicts are kept, and those that are not the tester's.
    kept_ticks: u64,
    own_ticks: u64,
    pub nodes: u64,
}

#[derive(Clone, Default)]
struct Loop {
    untried: Untried,
    /// The values of the latest batch that passed, and how many of them have been taken.
    passed: Vec<i64>,
    taken: usize,
    batch: usize,
    /// The test that its formula has settled.
    settled: Option<usize>,
}

/// Why the loops have paused.
#[derive(PartialEq, Eq)]
pub enum Pause {
    Solution,
    Budget,
    End,
}

impl Loops {
    pub fn new(plan: Plan, tester: Box<dyn Tester>, domains: Vec<IntSet>, ceiling: i64) -> Self {
        Self {
            verdicts: Verdicts::new(&plan, &domains),
            states: vec![Loop { batch: 1, ..Loop::default() }; domains.len()],
            values: vec![0; domains.len()],
            plan,
            tester,
            domains,
            ceiling,
            open: 0,
            has_begun: false,
            kept_ticks: 0,
            own_ticks: 0,
            nodes: 0,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.tester.ticks() + self.own_ticks + self.nodes / VALUES_PER_TICK
    }

    /// How the solution in hand compares with the best so far.
    pub fn rank(&mut self) -> Result<Ordering, Stopped> {
        self.tester.rank(Choice::new(&mut self.values, Unknowns::MAX))
    }

    pub fn run(&mut self, until: u64, stop: &Stop) -> Result<Pause, Stopped> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin(0)?;
            self.open = 1;
        }
        while let Some(depth) = self.open.checked_sub(1) {
            let current = &mut self.states[depth];
            if let Some(&value) = current.passed.get(current.taken) {
                current.taken += 1;
                self.take(depth, value);
                if self.open == self.states.len() {
                    return Ok(Pause::Solution);
                }
                self.begin(self.open)?;
                self.open += 1;
            } else if current.untried.is_over() {
                self.open -= 1;
            } else if self.ticks() >= until {
                return Ok(Pause::Budget);
            } else {
                stop.check()?;
                self.try_a_batch(depth)?;
            }
        }
        Ok(Pause::End)
    }

    /// Ends the loops from a depth on. They are likely to be left again, so they go back to small batches.
    pub fn leave(&mut self, depth: usize) {
        self.open = depth;
        self.states[depth..].iter_mut().for_each(|inner| inner.batch = inner.batch.div_ceil(4));
    }

    #[inline]
    fn take(&mut self, depth: usize, value: i64) {
        self.values[self.plan.levels[depth].var as usize] = value;
        self.own_ticks += 1;
        self.verdicts.step(depth);
    }

    /// Gives a loop the values that its bounds, its formula and its conditions leave.
    fn begin(&mut self, depth: usize) -> Result<(), Stopped> {
        let (level, current) = (&mut self.plan.levels[depth], &mut self.states[depth]);
        let domain = &self.domains[level.var as usize];
        let (mut first, mut last) = (i128::from(domain.min()), i128::from(domain.max()));
        let mut half_ticks = 0;
        for bound in &level.bounds {
            let span = bound.span(&self.values, self.ceiling);
            (first, last) = (first.max((*span.start()).into()), last.min((*span.end()).into()));
            half_ticks += bound.half_ticks();
        }
        self.own_ticks += TICKS_OF_A_LOOP + half_ticks / 2;
        current.settled = None;
        if let Some((formula, test)) = level.formula.filter(|_| first < last) {
            self.own_ticks += TICKS_OF_A_TEST;
            match self.tester.apply(formula, Choice::new(&mut self.values, level.outer))?.0 {
                Candidates::None => last = first - 1,
                Candidates::One(value) => {
                    (first, last, current.settled) = (first.max(value.into()), last.min(value.into()), Some(test));
                }
                Candidates::All => {}
            }
        }
        current.untried.reset(domain, first, last);
        current.passed.clear();
        level.narrowing.reset();
        if first < last && !level.narrowing.is_idle() {
            let (tester, choice) = (&mut *self.tester, Choice::new(&mut self.values, level.outer));
            self.own_ticks += current.untried.narrow(|spans| level.narrowing.narrow(spans, tester, choice))?;
        }
        Ok(())
    }

    fn try_a_batch(&mut self, depth: usize) -> Result<(), Stopped> {
        let (before, current) = (self.tester.ticks(), &mut self.states[depth]);
        let mut values = std::mem::take(&mut current.passed);
        values.clear();
        current.untried.advance(&self.domains[self.plan.levels[depth].var as usize], current.batch, &mut values);
        let tried = values.len();
        self.sift(depth, &mut values)?;
        let (ticks, current) = (self.tester.ticks() - before, &mut self.states[depth]);
        if ticks > 4 * TICKS_OF_A_BATCH {
            current.batch = tried.div_ceil(2).max(1);
        } else if ticks < TICKS_OF_A_BATCH && tried == current.batch {
            current.batch = LARGEST_BATCH.min(2 * tried);
        }
        (current.passed, current.taken) = (values, 0);
        Ok(())
    }

    /// Keeps those values of a loop's unknown that pass its tests. A test that needs an inner unknown is made again there.
    fn sift(&mut self, depth: usize, values: &mut Vec<i64>) -> Result<(), Stopped> {
        let Self { plan, tester, kept_ticks, .. } = self;
        let (var, outer) = (plan.levels[depth].var, plan.levels[depth].outer);
        self.nodes += values.len() as u64;
        self.own_ticks += plan.levels[depth].narrowing.sieve(values);
        for &(other, offset) in &plan.levels[depth].unequal {
            let taken = self.values[other as usize] + offset;
            self.own_ticks += 1;
            if let Ok(place) = values.binary_search(&taken) {
                values.remove(place);
            }
        }
        let (choice, mut place) = (Choice::new(&mut self.values, outer | 1 << var), 0);
        while let Some(&Trial { test, .. }) = plan.levels[depth].trials.get(place).filter(|_| !values.is_empty()) {
            let (mut sifted, mut tried) = (Sifted::default(), 0);
            if self.states[depth].settled != Some(test) {
                self.own_ticks += TICKS_OF_A_TEST;
                self.verdicts.sift((test, depth), values, |values, is_kept| {
                    let before = is_kept.then(|| tester.ticks());
                    (tried, sifted) = (values.len(), tester.sift(test, choice, var, values)?);
                    let Some(before) = before else { return Ok(depth) };
                    *kept_ticks += tester.ticks() - before;
                    Ok(bits::ones(sifted.reads & outer).map(|read| plan.depths[read] + 1).max().unwrap_or(0))
                })?;
            }
            place += usize::from(plan.review((depth, place), tried, &sifted));
        }
        Ok(())
    }

    /// The work and the solutions in all, by Knuth's method of random paths. The loops must not have begun.
    pub fn estimate(&mut self) -> Result<(f64, f64), Stopped> {
        let (random, mut ticks, mut solutions) = (&mut rand_pcg::Pcg32::seed_from_u64(1), 0.0, 0.0);
        // Most of what is kept will be found again.
        let lasting = |this: &Self| (this.kept_ticks + this.tester.tabled_ticks()) * 7 / 8;
        for _ in 0..PROBES {
            let mut paths = 1.0 / PROBES as f64;
            for depth in 0..self.plan.levels.len() {
                let (var, before) = (self.plan.levels[depth].var as usize, self.ticks());
                self.begin(depth)?;
                let open = self.states[depth].untried.members(&self.domains[var]);
                let draws = (0..DRAWS).filter_map(|_| open.random_member(random));
                let drawn = if open.len() <= DRAWS { open.clone() } else { draws.collect() };
                let (begun, kept, mut passed) = (self.ticks(), lasting(self), drawn.iter().collect());
                self.sift(depth, &mut passed)?;
                let (scale, testing) = (open.len() as f64 / drawn.len().max(1) as f64, self.ticks() - begun);
                let testing = testing.saturating_sub(lasting(self) - kept).max(testing / 8) + passed.len() as u64;
                ticks += paths * ((begun - before) as f64 + scale * testing as f64);
                paths *= scale * passed.len() as f64;
                let Some(value) = IntSet::from_iter(passed).random_member(random) else { break };
                self.take(depth, value);
            }
            solutions += paths;
        }
        Ok((ticks / TICKS_PER_UNIT as f64, solutions))
    }
}
