//! Pattern databases: the exact costs to the goal in simplified puzzles, which are lower bounds for the real one.

use super::Context;
use super::analysis::{Features, Pattern, retreats};
use super::packing::{ChunkTable, Layout, Packed};
use super::space::Space;
use super::stepper::Stepper;
use crate::diagnostic::Halt;
use crate::engine::workers;

const UNREACHED: u8 = u8::MAX;
/// States are expanded this many at a time, so that their reads of the table overlap.
const BATCH: usize = 128;
/// The most entries in all the tables together.
const ENTRIES: u64 = 600 << 20;
/// They may take one part in this many of the memory.
const MEMORY_SHARE: u64 = 4;
/// About how many entries are filled in while a search enters one state.
const ENTRIES_PER_STATE: u64 = 16;

#[derive(Default)]
pub struct Patterns {
    /// The features that each table follows.
    groups: Vec<Vec<usize>>,
    tables: Vec<Table>,
    /// Whether each move is paid for in one table only, so that their costs add up.
    additive: bool,
}

struct Table {
    index: ChunkTable<u32>,
    /// Costs that do not fit are rounded down.
    costs: Vec<u8>,
}

impl Table {
    /// Dijkstra's search backward from the goals. None if the pattern's moves cannot be undone.
    fn new<S: Packed>(
        pattern: &Pattern,
        goals: &[Vec<u64>],
        layout: &Layout,
        context: &Context,
    ) -> Result<Option<Self>, Halt> {
        let Some(retreats) = retreats(&pattern.model) else { return Ok(None) };
        let backward = Stepper::<S>::backward(&pattern.model, &retreats, layout);
        let index = layout.tabulate(&0, |variable, value| pattern.weights[variable][value as usize], |a, b| a + b);
        let mut table = Table { index, costs: vec![UNREACHED; pattern.entries as usize] };
        let mut open: Vec<Vec<S>> = vec![vec![]; usize::from(UNREACHED)];
        for goal in goals {
            let goal = layout.pack(&pattern.simplify(goal));
            table.offer(table.entry(&goal), goal, 0, &mut open);
        }
        let (mut batch, mut found) = (vec![], vec![]);
        for cost in 0..UNREACHED {
            // Taking from the end follows the moves that cost nothing here while their entries are still in the cache.
            while let layer @ [_, ..] = &open[usize::from(cost)][..] {
                context.stop.check()?;
                let first = layer.len().saturating_sub(BATCH);
                batch.extend(open[usize::from(cost)].drain(first..).map(|state| (table.entry(&state), state)));
                batch.retain(|&(entry, _)| table.costs[entry] == cost);
                for (_, state) in batch.drain(..) {
                    backward.step(&state, |previous, price| found.push((table.entry(&previous), previous, price)))?;
                }
                for (entry, previous, price) in found.drain(..) {
                    table.offer(entry, previous, price.saturating_add(u64::from(cost)), &mut open);
                }
            }
            open[usize::from(cost)] = vec![];
        }
        Ok(Some(table))
    }

    #[inline(always)]
    fn entry<S: Packed>(&self, state: &S) -> usize {
        self.index.fold(state, 0, |sum, weight| sum + weight) as usize
    }

    #[inline(always)]
    fn offer<S: Packed>(&mut self, entry: usize, state: S, cost: u64, open: &mut [Vec<S>]) {
        let cost = cost.min(u64::from(UNREACHED - 1)) as u8;
        if cost < self.costs[entry] {
            self.costs[entry] = cost;
            open[usize::from(cost)].push(state);
        }
    }
}

impl Patterns {
    /// Changes to the largest tables that take about as long to build as `effort` steps of a search.
    pub fn grow<S: Packed>(
        &mut self,
        space: &Space<S>,
        features: &Features,
        goals: &[Vec<u64>],
        effort: u64,
        context: &Context,
    ) -> Result<(), Halt> {
        let room = context.memory.map_or(ENTRIES, |bytes| ENTRIES.min(bytes / MEMORY_SHARE));
        let groups = features.groups(effort.saturating_mul(ENTRIES_PER_STATE).min(room));
        let longest = |groups: &[Vec<usize>]| groups.first().map_or(0, Vec::len);
        if longest(&groups) <= longest(&self.groups) {
            return Ok(());
        }
        let additive = features.are_additive(&groups);
        self.tables.clear();
        let build = |group: &Vec<usize>| match features.pattern(&space.model, group, additive) {
            Some(pattern) => Table::new::<S>(&pattern, goals, &space.layout, context),
            None => Ok(None),
        };
        let tables = workers::map(context.threads, &groups, build).into_iter().filter_map(Result::transpose);
        *self = Patterns { tables: tables.collect::<Result<_, _>>()?, groups, additive };
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.costs.len() as u64).sum()
    }

    /// No plan from this state is cheaper. None if there is no plan from it.
    #[inline]
    pub fn lower_bound<S: Packed>(&self, state: &S) -> Option<u64> {
        let (mut sum, mut most) = (0, 0);
        for table in &self.tables {
            let cost = table.costs[table.entry(state)];
            (sum, most) = (sum + u64::from(cost), most.max(cost));
        }
        (most != UNREACHED).then_some(if self.additive { sum } else { u64::from(most) })
    }
}
