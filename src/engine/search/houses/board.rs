//! The guide for houses. It reaches the fixed point of all the rules on the cells on marks of its own, and only then
//! tells the store.

use super::marks::{Layout, MOST_CELLS, Marks, Sheet, each};
use super::rules::Rules;
use super::scores::{Choice, Scores};
use crate::engine::core::{Pruned, Store};
use crate::engine::search::general::Guide;
use crate::model::{Lit, Var};
use std::sync::Arc;

/// The general method's steps for one on a sheet, for narrowing a domain in the store, and for weighing an open cell.
const SHEET_STEPS: f32 = 1.25;
const WRITING_STEPS: u64 = 4;
const WEIGHING_STEPS: u64 = 4;

/// The unknowns that are cells, and the value that bit 0 of their marks stands for.
pub struct Grid {
    pub vars: Vec<Var>,
    pub base: i64,
    pub span: usize,
}

/// What does not change in a search.
pub struct Fixtures {
    pub grid: Grid,
    pub layout: Layout,
    pub rules: Rules,
    /// See [`Scores::new`].
    pub weights: [f32; MOST_CELLS],
}

#[derive(Clone)]
pub struct Board {
    fixtures: Arc<Fixtures>,
    /// The marks as given, and at each fixed point on the way to this node.
    history: Vec<Marks>,
    /// The store's cell that says which of those is the latest, so that going back undoes it.
    latest: usize,
    /// The cells that this branch has settled, each with its value.
    placed: Vec<(u8, u8)>,
    scores: Scores,
}

impl Board {
    pub fn new(fixtures: Fixtures, given: Marks, store: &mut Store) -> Self {
        let (scores, latest) = (Scores::new(&fixtures.weights), store.add_cells([0]));
        Self { fixtures: Arc::new(fixtures), history: vec![given], latest, placed: vec![], scores }
    }
}

fn exchange(Grid { vars, base, .. }: &Grid, rules: &Rules, sheet: &mut Sheet, store: &mut Store) -> Pruned {
    vars.iter().enumerate().try_for_each(|(cell, &var)| sheet.keep(cell, store.window(var, *base)))?;
    each(rules.run(sheet)?).try_for_each(|cell| {
        store.steps += WRITING_STEPS;
        store.remove_window(vars[cell], *base, !sheet.values(cell))
    })
}

impl Guide for Board {
    fn propagate(&mut self, store: &mut Store) -> Pruned {
        let (Fixtures { grid, layout, rules, .. }, latest) = (&*self.fixtures, store.cells()[self.latest] as usize);
        self.history.truncate(latest + 1);
        self.history.extend_from_within(latest..);
        store.set_cell(self.latest, latest as u64 + 1);
        let mut sheet = Sheet::new(layout, &mut self.history[latest + 1], &mut self.placed);
        if latest == 0 {
            sheet.shake();
        }
        let outcome = exchange(grid, rules, &mut sheet, store);
        store.steps += grid.vars.len() as u64 / 2 + (SHEET_STEPS * sheet.steps as f32) as u64;
        outcome
    }

    fn choose(&mut self, store: &mut Store) -> Option<(Lit, u64)> {
        let (Fixtures { grid, layout, .. }, marks) =
            (&*self.fixtures, &self.history[store.cells()[self.latest] as usize]);
        let Choice { cell, value, ways } = self.scores.choose(marks, layout)?;
        self.placed.clear();
        store.steps += WEIGHING_STEPS * u64::from(marks.open.count_ones());
        Some((Lit::is(grid.vars[cell], grid.base + value as i64), ways.into()))
    }

    fn blame(&mut self) {
        self.scores.blame(&self.placed);
        self.placed.clear();
    }

    fn reset(&mut self) {
        self.scores = Scores::new(&self.fixtures.weights);
        self.placed.clear();
    }
}
