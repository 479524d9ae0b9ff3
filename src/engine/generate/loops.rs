//! The nested loops, which can be left and resumed.

use super::plan::Plan;
use super::rules::{Candidates, TICKS_PER_UNIT, Tester};
use super::verdicts::Verdicts;
use crate::model::{IntSet, Var, Verdict};
use crate::stop::{Stop, Stopped};
use num_integer::Integer;
use rand::SeedableRng;
use std::cell::Cell;
use std::cmp::Ordering;

/// An estimate takes this many random paths, and tries up to so many values at each step of one.
const PROBES: usize = 12;
const DRAWS: u64 = 48;

pub struct Loops {
    pub plan: Plan,
    pub tester: Box<dyn Tester>,
    /// By unknown.
    pub domains: Vec<IntSet>,
    pub values: Vec<i64>,
    /// The greatest objective that is wanted.
    pub ceiling: i64,
    /// For each loop that has begun, the values that it has left.
    cursors: Vec<Cursor>,
    has_begun: bool,
    verdicts: Verdicts,
    /// The ticks of the tests whose verdicts are kept.
    kept_ticks: u64,
    pub nodes: u64,
}

/// The members of a domain from `next` to `last`.
#[derive(Clone, Copy)]
struct Cursor {
    run: usize,
    next: i128,
    last: i128,
}

impl Cursor {
    #[inline]
    fn advance(&mut self, domain: &IntSet) -> Option<i64> {
        let runs = domain.runs();
        self.run += usize::from(self.next > runs.get(self.run)?.1.into());
        let value = self.next.max(runs.get(self.run)?.0.into());
        self.next = value + 1;
        (value <= self.last).then_some(value as i64)
    }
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
        let verdicts = Verdicts::new(&plan, &domains);
        Self {
            plan,
            tester,
            values: vec![0; domains.len()],
            domains,
            ceiling,
            cursors: vec![],
            has_begun: false,
            verdicts,
            kept_ticks: 0,
            nodes: 0,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.tester.ticks() + self.nodes
    }

    /// How the solution in hand compares with the best so far.
    pub fn rank(&mut self) -> Result<Ordering, Stopped> {
        self.tester.rank(&|var| Some(self.values[var as usize]))
    }

    pub fn run(&mut self, until: u64, stop: &Stop) -> Result<Pause, Stopped> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let outermost = self.open(0)?;
            self.cursors.push(outermost);
        }
        while let Some(depth) = self.cursors.len().checked_sub(1) {
            stop.check()?;
            if self.ticks() >= until {
                return Ok(Pause::Budget);
            }
            let domain = &self.domains[self.plan.levels[depth].var as usize];
            match self.cursors[depth].advance(domain) {
                None => _ = self.cursors.pop(),
                Some(value) if !self.admits(depth, value)? => {}
                Some(_) if depth + 1 == self.plan.levels.len() => return Ok(Pause::Solution),
                Some(_) => {
                    let inner = self.open(depth + 1)?;
                    self.cursors.push(inner);
                }
            }
        }
        Ok(Pause::End)
    }

    /// Ends the loops from a depth on.
    pub fn leave(&mut self, depth: usize) {
        self.cursors.truncate(depth);
    }

    /// The values that the bounds and the formula leave a loop.
    fn open(&mut self, depth: usize) -> Result<Cursor, Stopped> {
        let (level, values) = (&self.plan.levels[depth], &self.values);
        let domain = &self.domains[level.var as usize];
        let (mut first, mut last) = (i128::from(domain.min()), i128::from(domain.max()));
        for bound in &level.bounds {
            let outer: i64 = bound.outer.iter().map(|&(weight, var)| weight * values[var as usize]).sum();
            let room = bound.total - outer - bound.objective_weight * self.ceiling;
            if bound.weight > 0 {
                last = last.min(Integer::div_floor(&room, &bound.weight).into());
            } else {
                first = first.max(Integer::div_ceil(&room, &bound.weight).into());
            }
        }
        self.nodes += 1 + level.bounds.len() as u64;
        let known = |var: Var| (self.plan.depths[var as usize] < depth).then(|| values[var as usize]);
        match level.formula.filter(|_| first < last).map(|formula| self.tester.apply(formula, &known)).transpose()? {
            Some(Candidates::None) => last = first - 1,
            Some(Candidates::One(value)) => (first, last) = (first.max(value.into()), last.min(value.into())),
            Some(Candidates::All) | None => {}
        }
        Ok(Cursor { run: domain.runs().partition_point(|run| i128::from(run.1) < first), next: first, last })
    }

    /// Gives a loop's unknown a value, and says whether that passes. A test that needs an inner unknown moves to its loop.
    #[inline]
    fn admits(&mut self, depth: usize, value: i64) -> Result<bool, Stopped> {
        let (Plan { levels, depths, .. }, values) = (&mut self.plan, &mut self.values);
        self.nodes += 1;
        values[levels[depth].var as usize] = value;
        self.verdicts.step(depth);
        if levels[depth].unequal.iter().any(|&(var, offset)| values[var as usize] + offset == value) {
            return Ok(false);
        }
        // How many outer loops a verdict depends on.
        let (outer, mut place) = (Cell::new(0), 0);
        let known = |var: Var| {
            let own = depths[var as usize];
            outer.set(outer.get().max(if own < depth { own + 1 } else { 0 }));
            (own <= depth).then(|| values[var as usize])
        };
        while let Some(&test) = levels[depth].tests.get(place) {
            let verdict = if let Some(holds) = self.verdicts.get(test, depth, value) {
                if holds { Verdict::Holds } else { Verdict::Fails }
            } else {
                outer.set(0);
                let before = self.verdicts.keeps(test, depth).then(|| self.tester.ticks());
                let verdict = self.tester.test(test, &known)?;
                if let (Some(before), Verdict::Holds | Verdict::Fails) = (before, verdict) {
                    self.verdicts.set(test, value, outer.get(), verdict == Verdict::Holds);
                    self.kept_ticks += self.tester.ticks() - before;
                }
                verdict
            };
            match verdict {
                Verdict::Holds => place += 1,
                Verdict::Fails => return Ok(false),
                Verdict::Needs(var) => {
                    levels[depth].tests.remove(place);
                    levels[depths[var as usize]].tests.push(test);
                }
            }
        }
        Ok(true)
    }

    /// The work and the solutions in all, by Knuth's method of random paths. The loops must not have begun.
    pub fn estimate(&mut self) -> Result<(f64, f64), Stopped> {
        let (random, mut ticks, mut solutions) = (&mut rand_pcg::Pcg32::seed_from_u64(1), 0.0, 0.0);
        for _ in 0..PROBES {
            let mut paths = 1.0 / PROBES as f64;
            for depth in 0..self.plan.levels.len() {
                let (var, before) = (self.plan.levels[depth].var as usize, self.ticks());
                let Cursor { next, last, .. } = self.open(depth)?;
                let open = if next > last {
                    IntSet::from_runs(vec![])
                } else {
                    self.domains[var].intersection(&IntSet::range(next as i64, last as i64))
                };
                let (opened, kept, draws, mut passed) = (self.ticks(), self.kept_ticks, open.len().min(DRAWS), vec![]);
                for draw in 0..draws {
                    let Some(value) = (if draws == open.len() { open.nth(draw) } else { open.random_member(random) })
                    else {
                        break;
                    };
                    passed.extend(self.admits(depth, value)?.then_some(value));
                }
                let scale = open.len() as f64 / draws.max(1) as f64;
                // Most verdicts that are kept will be found there.
                let testing = self.ticks() - opened - (self.kept_ticks - kept) * 7 / 8;
                ticks += paths * ((opened - before) as f64 + scale * testing as f64);
                paths *= scale * passed.len() as f64;
                let Some(value) = IntSet::from_iter(passed).random_member(random) else { break };
                self.values[var] = value;
                self.verdicts.step(depth);
            }
            solutions += paths;
        }
        Ok((ticks / TICKS_PER_UNIT as f64, solutions))
    }
}
