//! Evaluating one statement on many choices of values, to see what that costs or to filter a domain.

use super::term::Id;
use crate::diagnostic::Halt;
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Puzzle, Specialised, Specialiser, Task};
use crate::int_set::IntSet;
use crate::model::Var;
use crate::stop::Stopped;
use rand::SeedableRng;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

const SAMPLES: u64 = 16;
/// A filter tries this many values at a time.
const BATCH: usize = 256;
/// A sample is given up after this many ticks.
const LONGEST_SAMPLE: u64 = 1 << 22;

pub struct Direct<'d> {
    puzzle: &'d Puzzle,
    task: Task<'d>,
    frame: &'d Frame,
    machine: Specialiser,
    code: Specialised,
}

impl<'d> Direct<'d> {
    pub fn new(puzzle: &'d Puzzle, task: Task<'d>, frame: &'d Frame) -> Self {
        let mut machine = Specialiser::new(false);
        let code = machine.compile(puzzle, task, frame);
        Self { puzzle, task, frame, machine, code }
    }

    fn run(&mut self, values: &dyn Fn(Var) -> Option<i64>) -> Evaluated {
        let evaluator = &mut Evaluator::partial(self.puzzle, values);
        self.machine.run(self.code, evaluator, &|evaluator| evaluator.walk(self.task, self.frame))
    }

    /// The ticks of one evaluation, on average over random choices in which the unknowns of a group differ, if they
    /// can. `None` if one is very long.
    pub fn usual_ticks(
        &mut self,
        domains: &[IntSet],
        group_of: &dyn Fn(Var) -> Option<Id>,
    ) -> Result<Option<u64>, Stopped> {
        let (random, before) = (RefCell::new(rand_pcg::Pcg32::seed_from_u64(0)), self.machine.ticks());
        self.machine.limit = LONGEST_SAMPLE;
        let is_cut_short = (0..SAMPLES).any(|_| {
            let (chosen, taken) = (RefCell::new(FxHashMap::default()), RefCell::new(FxHashMap::default()));
            let choose = |var: Var| {
                let (domain, random, mut taken) =
                    (&domains[var as usize], &mut *random.borrow_mut(), taken.borrow_mut());
                let Some(group) = group_of(var) else { return domain.random_member(random) };
                let left = taken.entry(group).or_insert_with(|| IntSet::range(i64::MIN, i64::MAX));
                let value = domain.intersection(left).random_member(random).or_else(|| domain.random_member(random))?;
                *left = left.without(&IntSet::single(value));
                Some(value)
            };
            let result = self.run(&|var| *chosen.borrow_mut().entry(var).or_insert_with(|| choose(var)));
            matches!(result, Err(Fault::Halt(Halt::Stopped(_))))
        });
        self.machine.limit = u64::MAX;
        self.puzzle.stop.check()?;
        Ok((!is_cut_short).then(|| (self.machine.ticks() - before) / SAMPLES))
    }

    /// The values of the one open unknown for which a test holds. `None` if one of them gives an error.
    pub fn filter(&mut self, open: Var, domains: &[IntSet]) -> Result<Option<IntSet>, Stopped> {
        let (cell, mut rest, mut runs) = (Cell::new(0), domains[open as usize].iter(), Vec::<(i64, i64)>::new());
        let values = |var: Var| if var == open { Some(cell.get()) } else { domains[var as usize].only() };
        let (evaluator, mut has_failed) = (&mut Evaluator::partial(self.puzzle, &values), false);
        let walk = |evaluator: &mut Evaluator| evaluator.walk(self.task, self.frame);
        while let mut codes = rest.by_ref().take(BATCH).collect::<Vec<_>>()
            && !codes.is_empty()
        {
            self.machine.sift((self.code, &walk), evaluator, (&cell, &mut codes), &mut |_| has_failed = true)?;
            if has_failed {
                return Ok(None);
            }
            for code in codes {
                match runs.last_mut() {
                    Some(run) if run.1 + 1 == code => run.1 = code,
                    _ => runs.push((code, code)),
                }
            }
        }
        Ok(Some(IntSet::from_runs(runs)))
    }
}
