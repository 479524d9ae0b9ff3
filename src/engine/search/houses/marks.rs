//! Pencil marks, kept both by cell and by value, and what follows from cells that must differ.

use crate::bits;
use crate::engine::core::{Conflict, Pruned};

pub const MOST_CELLS: usize = Cells::BITS as usize;
pub const MOST_VALUES: usize = u16::BITS as usize;
pub const MOST_HOUSES: usize = u64::BITS as usize;

/// A bit for each cell.
pub type Cells = u128;
/// A bit for each value, counted from the least that any cell has.
pub type Values = u64;

#[inline]
pub fn each(mut cells: Cells) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || take_first(&mut cells))
}

#[inline]
pub fn take_first(cells: &mut Cells) -> Option<usize> {
    let first = (*cells != 0).then(|| cells.trailing_zeros() as usize)?;
    *cells &= *cells - 1;
    Some(first)
}

/// Whether at most one value is left.
#[inline]
pub fn is_single(values: Values) -> bool {
    values & values.wrapping_sub(1) == 0
}

/// Which cells must differ.
pub struct Layout {
    /// By cell, the others that it differs from.
    pub peers: [Cells; MOST_CELLS],
    /// The *houses*, which have as many values as cells, and so take each once.
    pub houses: Vec<Cells>,
    /// By cell, a bit for each house that it is in.
    pub homes: [u64; MOST_CELLS],
}

#[derive(Clone)]
pub struct Marks {
    pub values: [u16; MOST_CELLS],
    /// The cells that have yet to take their value from their peers.
    pub open: Cells,
    /// By value, the cells that may have it, and the houses that have yet to place it.
    pub places: [Cells; MOST_VALUES],
    pub wanting: [u64; MOST_VALUES],
}

/// Marks that are being struck out, with the consequences that are still to be drawn.
pub struct Sheet<'a> {
    layout: &'a Layout,
    marks: &'a mut Marks,
    /// The cells that have lost a value since this was last cleared.
    pub changed: Cells,
    /// Those that are down to one, which their peers have yet to lose.
    singles: Cells,
    /// The values that have lost a place, and for each the houses in which it has.
    moved: Values,
    shaken: [u64; MOST_VALUES],
    /// The cells that have come down to one value, in order, each with it.
    placed: &'a mut Vec<(u8, u8)>,
    pub steps: u64,
}

impl<'a> Sheet<'a> {
    pub fn new(layout: &'a Layout, marks: &'a mut Marks, placed: &'a mut Vec<(u8, u8)>) -> Self {
        Self { layout, marks, changed: 0, singles: 0, moved: 0, shaken: [0; MOST_VALUES], placed, steps: 0 }
    }

    /// Makes every rule and house due. No open cell may be down to one value.
    pub fn shake(&mut self) {
        (self.changed, self.moved, self.shaken) = (self.marks.open, bits::below(MOST_VALUES), [u64::MAX; MOST_VALUES]);
    }

    #[inline]
    pub fn values(&self, cell: usize) -> Values {
        self.marks.values[cell % MOST_CELLS].into()
    }

    #[inline]
    pub fn keep(&mut self, cell: usize, values: Values) -> Pruned {
        if self.values(cell) & !values == 0 { Ok(()) } else { self.narrow(cell % MOST_CELLS, values) }
    }

    fn narrow(&mut self, cell: usize, values: Values) -> Pruned {
        let (kept, lost, bit) = (self.values(cell) & values, self.values(cell) & !values, 1 << cell);
        if kept == 0 {
            return Err(Conflict);
        }
        self.marks.values[cell] = kept as u16;
        for value in bits::ones(lost) {
            self.marks.places[value % MOST_VALUES] ^= bit;
            self.shaken[value % MOST_VALUES] |= self.layout.homes[cell];
        }
        self.moved |= lost;
        self.changed |= bit;
        self.singles |= if is_single(kept) { bit } else { 0 };
        self.steps += 3;
        Ok(())
    }

    /// Takes a value from cells that all have it.
    #[inline]
    fn strike(&mut self, value: usize, cells: Cells) -> Pruned {
        let (mut shaken, mut is_any_empty) = (0, false);
        for (from, half) in [(0, cells as u64), (64, (cells >> 64) as u64)] {
            let mut singles = 0;
            for bit in bits::ones(half) {
                let left = self.marks.values[from + bit] ^ 1 << value;
                self.marks.values[from + bit] = left;
                is_any_empty |= left == 0;
                singles |= u64::from(is_single(left.into())) << bit;
                shaken |= self.layout.homes[from + bit];
                self.steps += 1;
            }
            self.singles |= Cells::from(singles) << from;
        }
        self.marks.places[value] ^= cells;
        self.shaken[value] |= shaken;
        self.moved |= Values::from(shaken != 0) << value;
        self.changed |= cells;
        if is_any_empty { Err(Conflict) } else { Ok(()) }
    }

    /// One of the cells has the value. If only one can, that is a hidden single. Otherwise a cell that differs from all
    /// those that can has another (locked candidates).
    #[inline(always)]
    pub fn require(&mut self, value: usize, cells: Cells) -> Pruned {
        let value = value % MOST_VALUES;
        let (places, peers) = (self.marks.places[value], &self.layout.peers);
        let holders = places & cells;
        let (first, last) = (holders.trailing_zeros() as usize, (holders | 1).ilog2() as usize);
        // The two that are furthest apart mostly show that nothing follows.
        let barred = places & !cells & peers[first % MOST_CELLS] & peers[last];
        self.steps += 1;
        if barred == 0 && first < last { Ok(()) } else { self.lock(value, holders, barred) }
    }

    #[inline(never)]
    fn lock(&mut self, value: usize, holders: Cells, barred: Cells) -> Pruned {
        let mut others = holders;
        let first = take_first(&mut others).ok_or(Conflict)?;
        self.steps += 3;
        if others == 0 {
            return self.keep(first, 1 << value);
        }
        match each(others).fold(barred, |barred, holder| barred & self.layout.peers[holder]) {
            0 => Ok(()),
            barred => self.strike(value, barred),
        }
    }

    /// Draws all that follows from the peers and the houses.
    #[inline(never)]
    pub fn settle(&mut self) -> Pruned {
        loop {
            while let Some(cell) = take_first(&mut self.singles) {
                let value = self.values(cell).trailing_zeros() as usize % MOST_VALUES;
                self.placed.push((cell as u8, value as u8));
                self.marks.open &= !(1 << cell);
                self.marks.wanting[value] &= !self.layout.homes[cell];
                self.strike(value, self.marks.places[value] & self.layout.peers[cell])?;
                self.steps += 3;
            }
            let Some(value) = bits::ones(self.moved).next() else { return Ok(()) };
            self.moved ^= 1 << value;
            for house in bits::ones(std::mem::take(&mut self.shaken[value]) & self.marks.wanting[value]) {
                self.require(value, self.layout.houses[house])?;
            }
        }
    }
}
