//! A table, by the compact-table algorithm: a bit for each row that is still possible.

use super::{Builder, Event, Outcome, Propagator, Scratch, Status, Store, Watch, pairs::Pairs};
use crate::bits;
use crate::engine::search::general::layout::{Identity, Layout};
use crate::model::{Rows, Var};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// By the address of the rows, the column, and its variable's layout.
pub type Cache = FxHashMap<(usize, usize, Identity), Arc<Column>>;

pub fn post(vars: &[Var], rows: &Arc<Rows>, builder: &mut Builder) {
    if let &[a, b] = vars
        && let Some(pairs) = Pairs::new([a, b], rows, builder)
    {
        return builder.add(pairs);
    }
    let columns = vars.iter().enumerate().map(|(column, &var)| {
        let layout = builder.store.layout(var);
        let key = (Arc::as_ptr(rows).addr(), column, layout.identity());
        (var, builder.tables.entry(key).or_insert_with(|| Arc::new(Column::new(rows, column, layout))).clone())
    });
    let (columns, words) = (columns.collect(), rows.iter().len().div_ceil(64));
    let live = builder.store.add_cells(vec![u64::MAX; words]);
    let sizes = builder.store.add_cells(vec![0; vars.len()]);
    builder.add(Table { columns, live, words, sizes });
}

/// The rows that have each value, as the nonzero words of a set with their positions.
pub struct Column {
    /// By place.
    starts: Vec<u32>,
    words: Vec<(u32, u64)>,
}

impl Column {
    fn new(rows: &Rows, column: usize, layout: &Layout) -> Self {
        let cells = rows.iter().zip(0..).filter_map(|(cells, row)| Some((layout.place(cells[column])? as u32, row)));
        let mut cells: Vec<(u32, u32)> = cells.collect();
        cells.sort_unstable();
        let (mut starts, mut words) = (vec![], vec![]);
        for group in cells.chunk_by(|a, b| (a.0, a.1 / 64) == (b.0, b.1 / 64)) {
            starts.resize(group[0].0 as usize + 1, words.len() as u32);
            words.push((group[0].1 / 64, group.iter().fold(0, |word, cell| word | 1 << (cell.1 % 64))));
        }
        starts.resize(layout.places() + 1, words.len() as u32);
        Self { starts, words }
    }

    #[inline]
    fn rows(&self, place: usize) -> &[(u32, u64)] {
        &self.words[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

struct Table {
    columns: Vec<(Var, Arc<Column>)>,
    /// The first of `words` cells that hold the possible rows.
    live: usize,
    words: usize,
    /// The first of the cells that hold each variable's size after the last call.
    sizes: usize,
}

impl Propagator for Table {
    fn watch(&self, watch: &mut Watch) {
        self.columns.iter().for_each(|column| watch(column.0, Event::Changed));
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let mut steps = 0;
        for (cell, (var, column)) in (self.sizes..).zip(&self.columns) {
            if store.cells()[cell] != store.size(*var) {
                let allowed = scratch.words(self.words);
                for &(at, word) in bits::members(store.places(*var)).flat_map(|place| column.rows(place)) {
                    allowed[at as usize] |= word;
                    steps += 1;
                }
                for (cell, allowed) in (self.live..).zip(allowed) {
                    store.set_cell(cell, store.cells()[cell] & *allowed);
                }
            }
        }
        let mut open = 0;
        for (cell, (var, column)) in (self.sizes..).zip(&self.columns) {
            steps += 2 * store.size(*var);
            store.keep_places(*var, |store, at, word| {
                let live = &store.cells()[self.live..];
                let supported = |bit: &usize| column.rows(at * 64 + bit).iter().any(|w| live[w.0 as usize] & w.1 != 0);
                bits::ones(word).filter(supported).fold(0, |kept, bit| kept | 1 << bit)
            })?;
            store.set_cell(cell, store.size(*var));
            open += usize::from(!store.is_fixed(*var));
        }
        scratch.extra_steps += steps / 2;
        Ok(if open < 2 { Status::Entailed } else { Status::Stable })
    }

    fn steps(&self, watched: usize) -> usize {
        watched * (4 + self.words / 2)
    }
}
