//! A table, by the compact-table algorithm: a bit for each row that is still possible. Once few are, it
//! goes through them one by one, as simple tabular reduction does.

use super::column::Column;
use super::{Builder, Conflict, Event, Outcome, Propagator, Scratch, State, Status, Store, Watch, pairs::Pairs};
use crate::bits;
use crate::model::{Rows, Var};
use std::sync::Arc;

/// The rows are few if there are at most this many for each word of their bits.
const FEW_ROWS_PER_WORD: usize = 4;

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
    let live = builder.store.add_cells((0..words).map(|at| bits::word_of(&(0..rows.iter().len()), at)));
    let traces = builder.store.add_cells(vec![0; vars.len()]);
    builder.add(Table { columns, live, words, traces });
}

#[derive(Clone)]
struct Table {
    columns: Vec<(Var, Arc<Column>)>,
    /// The first of `words` cells that hold the possible rows.
    live: usize,
    words: usize,
    /// The first of the cells that hold each variable's [`trace`] after the last call, or 0 before the first.
    traces: usize,
}

/// A word that changes whenever the domain does: its places if they fit, and otherwise their number.
fn trace(store: &Store, var: Var) -> u64 {
    if let &[places] = store.places(var) { places } else { store.size(var) }
}

impl Table {
    /// Strikes the rows with values that the variable has lost since its [`trace`] was `before`, and gives the steps taken.
    fn strike_by_words(&self, var: Var, column: &Column, before: u64, store: &mut Store, scratch: &mut Scratch) -> u64 {
        let mut steps = 0;
        if let &[now] = store.places(var)
            && before != 0
            && (before & !now).count_ones() <= now.count_ones()
        {
            for &(at, word) in bits::ones(before & !now).flat_map(|place| column.rows(place)) {
                let cell = self.live + at as usize;
                store.set_cell(cell, store.cells()[cell] & !word);
                steps += 1;
            }
            return steps;
        }
        let allowed = scratch.words(self.words);
        for place in bits::members(store.places(var)) {
            column.rows(place).iter().for_each(|&(at, word)| allowed[at as usize] |= word);
            steps += column.rows(place).len() as u64;
        }
        for (cell, allowed) in (self.live..).zip(allowed) {
            store.set_cell(cell, store.cells()[cell] & *allowed);
        }
        steps
    }

    /// Lists the possible rows, if they are few.
    fn list_few(&self, store: &Store, rows: &mut Vec<u32>) -> bool {
        let most = FEW_ROWS_PER_WORD * self.words;
        rows.clear();
        for (at, &word) in store.cells()[self.live..][..self.words].iter().enumerate() {
            bits::ones(word).for_each(|bit| rows.push((at * 64 + bit) as u32));
            if rows.len() > most {
                return false;
            }
        }
        true
    }

    /// Strikes the rows that are no longer in the list.
    fn keep_listed(&self, store: &mut Store, scratch: &mut Scratch) -> Result<(), Conflict> {
        scratch.words(self.words);
        scratch.numbers.iter().for_each(|&row| bits::insert(&mut scratch.words, row as usize));
        (self.live..).zip(&scratch.words).for_each(|(cell, &word)| store.set_cell(cell, word));
        if scratch.numbers.is_empty() { Err(Conflict) } else { Ok(()) }
    }
}

impl Propagator for Table {
    fn watch(&self, watch: &mut Watch) {
        self.columns.iter().for_each(|column| watch(column.0, Event::Changed));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let (mut steps, mut are_few) = (0, self.list_few(store, &mut scratch.numbers));
        // A fixed variable is the quickest to take in, and strikes the most.
        for wants_fixed in [true, false] {
            for (cell, (var, column)) in (self.traces..).zip(&self.columns) {
                let before = store.cells()[cell];
                if before == trace(store, *var) || store.is_fixed(*var) != wants_fixed {
                    continue;
                }
                if are_few {
                    steps += scratch.numbers.len() as u64;
                    column.keep_rows(store.places(*var), &mut scratch.numbers);
                } else {
                    steps += self.strike_by_words(*var, column, before, store, scratch);
                    are_few = self.list_few(store, &mut scratch.numbers);
                }
            }
        }
        if are_few {
            self.keep_listed(store, scratch)?;
        }
        let mut open = 0;
        for (cell, (var, column)) in (self.traces..).zip(&self.columns) {
            if store.is_fixed(*var) {
                // Every row that is left has its value.
            } else if are_few {
                steps += scratch.numbers.len() as u64;
                column.find_unsupported(store.places(*var), &scratch.numbers, &mut scratch.words);
                store.keep_places(*var, |_, at, _| !scratch.words[at])?;
            } else {
                steps += 2 * store.size(*var);
                store.keep_places(*var, |store, at, word| {
                    let live = &store.cells()[self.live..];
                    let supported =
                        |bit: &usize| column.rows(at * 64 + bit).iter().any(|w| live[w.0 as usize] & w.1 != 0);
                    bits::ones(word).filter(supported).fold(0, |kept, bit| kept | 1 << bit)
                })?;
            }
            store.set_cell(cell, trace(store, *var));
            open += usize::from(!store.is_fixed(*var));
        }
        store.steps += steps / 2;
        Ok(if open < 2 { Status::Entailed } else { Status::Stable })
    }

    fn steps(&self, watched: usize) -> usize {
        watched * (4 + self.words / 2)
    }
}
