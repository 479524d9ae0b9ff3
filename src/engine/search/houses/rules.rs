//! The rules on the cells, which are run in turn until none has more to say.

use super::marks::{Cells, MOST_CELLS, Sheet, each};
use super::sum::{Sets, Sum};
use super::table::Table;
use crate::bits;
use crate::engine::core::Conflict;

pub const MOST_RULES: usize = 256;

/// A bit for each rule.
type RuleSet = [u64; MOST_RULES / 64];

pub enum Rule {
    Sum(Sum),
    Table(Table),
}

impl Rule {
    pub fn scope(&self) -> Cells {
        match self {
            Self::Sum(sum) => sum.scope,
            Self::Table(table) => table.scope,
        }
    }
}

pub struct Rules {
    all: Vec<Rule>,
    /// By cell.
    readers: [RuleSet; MOST_CELLS],
    sets: Sets,
}

impl Rules {
    pub fn new(rules: Vec<Rule>, span: usize) -> Self {
        let mut readers = [RuleSet::default(); MOST_CELLS];
        for (number, rule) in rules.iter().enumerate() {
            each(rule.scope()).for_each(|cell| bits::insert(&mut readers[cell], number));
        }
        let sets = Sets::new(if rules.iter().any(|rule| matches!(rule, Rule::Sum(_))) { span } else { 0 });
        Self { all: rules, readers, sets }
    }

    /// Gives the cells that have changed.
    pub fn run(&self, sheet: &mut Sheet) -> Result<Cells, Conflict> {
        let (mut due, mut changed, mut from) = (RuleSet::default(), 0, 0);
        loop {
            sheet.settle()?;
            changed |= self.wake(sheet, &mut due);
            let Some(number) = next_due(&due, from) else { return Ok(changed) };
            match &self.all[number] {
                Rule::Sum(sum) => sum.prune(sheet, &self.sets)?,
                Rule::Table(table) => {
                    // What it has struck out leaves it nothing more to do.
                    table.prune(sheet)?;
                    changed |= self.wake(sheet, &mut due);
                }
            }
            bits::remove(&mut due, number);
            from = number;
        }
    }

    #[inline]
    fn wake(&self, sheet: &mut Sheet, due: &mut RuleSet) -> Cells {
        for cell in each(sheet.changed) {
            due.iter_mut().zip(self.readers[cell]).for_each(|(due, readers)| *due |= readers);
        }
        std::mem::take(&mut sheet.changed)
    }
}

/// The first rule from this one on, going round.
#[inline]
fn next_due(due: &RuleSet, from: usize) -> Option<usize> {
    let first = |at: usize, word: u64| bits::ones(word).next().map(|bit| 64 * at + bit);
    first(from / 64, due[from / 64] >> (from % 64) << (from % 64))
        .or_else(|| (1..=due.len()).map(|step| (from / 64 + step) % due.len()).find_map(|at| first(at, due[at])))
}
