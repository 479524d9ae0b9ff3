//! Tables of verdicts, filled on demand, for the tests that do not read every outer unknown.

use super::plan::Plan;
use crate::model::IntSet;

/// Between all the tables.
const MOST_ENTRIES: u64 = 1 << 19;

pub struct Verdicts {
    /// By test.
    tables: Vec<Option<Table>>,
    /// For each number of outer loops, when the innermost of them last took a value.
    steps: Vec<u64>,
    clock: u64,
}

/// By the value of the unknown at one depth.
struct Table {
    depth: usize,
    least: i64,
    entries: Vec<Entry>,
}

/// It lasts until the innermost of so many outer loops steps.
#[derive(Clone, Copy, Default)]
struct Entry {
    step: u64,
    outer: u32,
    holds: bool,
}

impl Verdicts {
    pub fn new(plan: &Plan, domains: &[IntSet]) -> Self {
        let (mut tables, mut room): (Vec<_>, _) = (plan.skips_a_loop.iter().map(|_| None).collect(), MOST_ENTRIES);
        for (depth, level) in plan.levels.iter().enumerate() {
            let domain = &domains[level.var as usize];
            let (least, span) = (domain.min(), domain.max().abs_diff(domain.min()));
            for &test in level.tests.iter().filter(|&&test| plan.skips_a_loop[test]) {
                if span < room {
                    room -= span + 1;
                    tables[test] = Some(Table { depth, least, entries: vec![Entry::default(); span as usize + 1] });
                }
            }
        }
        Self { tables, steps: vec![1; plan.levels.len() + 1], clock: 1 }
    }

    /// Notes that the loop at a depth has taken a value.
    #[inline]
    pub fn step(&mut self, depth: usize) {
        self.clock += 1;
        self.steps[depth + 1] = self.clock;
    }

    #[inline]
    fn table(&self, test: usize, depth: usize) -> Option<&Table> {
        self.tables[test].as_ref().filter(|table| table.depth == depth)
    }

    #[inline]
    pub fn keeps(&self, test: usize, depth: usize) -> bool {
        self.table(test, depth).is_some()
    }

    #[inline]
    pub fn get(&self, test: usize, depth: usize, value: i64) -> Option<bool> {
        let table = self.table(test, depth)?;
        let entry = table.entries[value.abs_diff(table.least) as usize];
        (self.steps[entry.outer as usize] == entry.step).then_some(entry.holds)
    }

    /// The verdict depends on the value, and on so many outer loops.
    pub fn set(&mut self, test: usize, value: i64, outer: usize, holds: bool) {
        if let Some(table) = &mut self.tables[test] {
            table.entries[value.abs_diff(table.least) as usize] =
                Entry { step: self.steps[outer], outer: outer as u32, holds };
        }
    }
}
