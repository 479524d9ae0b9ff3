//! Pattern databases: the exact costs to the goal in simplified puzzles, which are lower bounds for the real one.

use super::analysis::{Features, Pattern, retreats};
use super::packing::{ChunkTable, Layout, Packed};
use super::space::Space;
use super::stepper::Stepper;
use super::{Context, workers};
use crate::diagnostic::Halt;

const UNREACHED: u8 = u8::MAX;
/// The most entries in all the tables together.
const ENTRIES: u64 = 600 << 20;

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
            table.offer(layout.pack(&pattern.simplify(goal)), 0, &mut open);
        }
        let mut found = vec![];
        for cost in 0..UNREACHED {
            // Moves that cost nothing here add to the layer while it is being emptied.
            while !open[usize::from(cost)].is_empty() {
                for states in std::mem::take(&mut open[usize::from(cost)]).chunks(256) {
                    context.stop.check()?;
                    for state in states.iter().filter(|&state| table.costs[table.entry(state)] == cost) {
                        backward.step(state, |previous, price| found.push((previous, price)))?;
                    }
                    for (previous, price) in found.drain(..) {
                        table.offer(previous, price.saturating_add(u64::from(cost)), &mut open);
                    }
                }
            }
        }
        Ok(Some(table))
    }

    #[inline(always)]
    fn entry<S: Packed>(&self, state: &S) -> usize {
        self.index.rows(state).sum::<u32>() as usize
    }

    #[inline(always)]
    fn offer<S: Packed>(&mut self, state: S, cost: u64, open: &mut [Vec<S>]) {
        let (entry, cost) = (self.entry(&state), cost.min(u64::from(UNREACHED - 1)) as u8);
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
        let room = context.memory.map_or(ENTRIES, |bytes| ENTRIES.min(bytes / 4));
        let groups = features.groups(effort.saturating_mul(16).min(room));
        if groups.is_empty()
            || !self.groups.is_empty() && groups.len() >= self.groups.len() && groups[0].len() <= self.groups[0].len()
        {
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
