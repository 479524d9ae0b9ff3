//! A rule on a few cells, as a bit for each of its rows. It keeps no state: the possible rows are found anew each time.

use super::marks::{Cells, Sheet, Values, is_single};
use crate::bits;
use crate::engine::core::{Conflict, Pruned};

pub const MOST_ROWS: usize = 1024;
/// With up to this many words of rows, it is quicker to go through every value than to branch on which are left.
const FEW_WORDS: usize = 2;

pub struct Table {
    cells: Vec<usize>,
    pub scope: Cells,
    /// The values that a cell may have, and the words in a set of rows, which is a power of two.
    span: usize,
    words: usize,
    /// By column and value, the rows that have it there. A last column has those that have the value nowhere.
    rows: Vec<u64>,
}

impl Table {
    /// Each row has a value for each cell, below `span`.
    pub fn new(cells: Vec<usize>, values: &[u8], span: usize) -> Self {
        let words = (values.len() / cells.len()).div_ceil(64).next_power_of_two();
        let mut rows = vec![0; (cells.len() + 1) * span * words];
        for (at, row) in values.chunks(cells.len()).enumerate() {
            let absent = row.iter().fold(bits::below(span), |absent, value| absent & !(1 << value));
            let entries = row.iter().map(|&value| usize::from(value)).enumerate();
            for (column, value) in entries.chain(bits::ones(absent).map(|value| (cells.len(), value))) {
                bits::insert(&mut rows[(column * span + value) * words..], at);
            }
        }
        Self { scope: cells.iter().fold(0, |all, cell| all | 1 << cell), cells, span, words, rows }
    }

    pub fn prune(&self, sheet: &mut Sheet) -> Pruned {
        match self.words {
            1 => self.prune_in::<1>(sheet),
            2 => self.prune_in::<2>(sheet),
            4 => self.prune_in::<4>(sheet),
            8 => self.prune_in::<8>(sheet),
            _ => self.prune_in::<{ MOST_ROWS / 64 }>(sheet),
        }
    }

    fn prune_in<const WORDS: usize>(&self, sheet: &mut Sheet) -> Pruned {
        let (rows, mut live) = (self.rows.as_chunks::<WORDS>().0, [u64::MAX; WORDS]);
        for (&cell, column) in self.cells.iter().zip(rows.chunks(self.span)) {
            let mut allowed = [0; WORDS];
            let mut allow = |value: usize, mask: u64| {
                allowed.iter_mut().zip(column[value]).for_each(|(all, some)| *all |= some & mask);
            };
            match sheet.values(cell) {
                values if WORDS > FEW_WORDS => bits::ones(values).for_each(|value| allow(value, u64::MAX)),
                values => (0..column.len()).for_each(|value| allow(value, (values >> value & 1).wrapping_neg())),
            }
            live.iter_mut().zip(allowed).for_each(|(live, allowed)| *live &= allowed);
        }
        sheet.steps += (self.cells.len() * (4 + WORDS)) as u64;
        let is_live = |rows: &[u64; WORDS]| rows.iter().zip(live).fold(0, |any, (rows, live)| any | rows & live) != 0;
        let among = |values: Values, column: &[[u64; WORDS]]| {
            let keep = |kept: Values, value: usize| kept | Values::from(is_live(&column[value])) << value;
            if WORDS > FEW_WORDS { bits::ones(values).fold(0, keep) } else { (0..column.len()).fold(0, keep) & values }
        };
        if live == [0; WORDS] {
            return Err(Conflict);
        }
        let (mut open, mut placed) = (0, 0);
        for (&cell, column) in self.cells.iter().zip(rows.chunks(self.span)) {
            let values = sheet.values(cell);
            let kept = if WORDS > FEW_WORDS && is_single(values) { values } else { among(values, column) };
            (open, placed) = (open | kept, placed | if is_single(kept) { kept } else { 0 });
            sheet.keep(cell, kept)?;
        }
        let avoidable = among(open & !placed, &rows[self.cells.len() * self.span..]);
        bits::ones(open & !placed & !avoidable).try_for_each(|value| sheet.require(value, self.scope))
    }
}
