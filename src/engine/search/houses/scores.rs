//! Chooses what to try next, by how often each placing has lately led to a conflict.
//!
//! A *need* is a cell's values, or a value's two places in a house. Its worth is the mean score of those placings over
//! their number, and the search branches on the need with the most.

use super::marks::{Cells, Layout, MOST_CELLS, MOST_VALUES, Marks, Values, each, take_first};
use crate::bits;

/// How many times the score of its cell a placing's own score counts.
const OWN_WEIGHT: f32 = 9.0;
/// What each placing on the way to a conflict gains, besides an equal part of 1.
const LEAST_GAIN: f32 = 0.1;
/// Gains grow by this at each conflict, which halves the worth of the old ones in a thousand.
const GROWTH: f32 = 1.0007;
const RESCALING: f32 = 1e10;

#[derive(Clone)]
pub struct Scores {
    cells: [f32; MOST_CELLS],
    /// Each is at most that of its cell, times [`OWN_WEIGHT`].
    placings: [[f32; MOST_VALUES]; MOST_CELLS],
    gain: f32,
}

/// A value for a cell, and the size of the need that it meets.
pub struct Choice {
    pub cell: usize,
    pub value: usize,
    pub ways: u32,
}

impl Scores {
    /// Until there are conflicts, the cells with the greatest weights come first.
    pub fn new(weights: &[f32; MOST_CELLS]) -> Self {
        Self { cells: *weights, placings: [[0.0; _]; _], gain: 1.0 }
    }

    /// A conflict has come of these placings, of which the first was tried.
    pub fn blame(&mut self, placed: &[(u8, u8)]) {
        let mut gain = self.gain * (1.0 + LEAST_GAIN + 1.0 / placed.len() as f32);
        for &(cell, value) in placed {
            self.cells[usize::from(cell)] += gain;
            self.placings[usize::from(cell)][usize::from(value)] += OWN_WEIGHT * gain;
            gain = self.gain * (LEAST_GAIN + 1.0 / placed.len() as f32);
        }
        self.gain *= GROWTH;
        if self.gain > RESCALING {
            let all = self.cells.iter_mut().chain(self.placings.as_flattened_mut()).chain([&mut self.gain]);
            all.for_each(|score| *score = (*score / RESCALING).max(1.0 / RESCALING));
        }
    }

    /// `None` if no cell is open. Needs that cannot be worth more than the best so far are passed over.
    pub fn choose(&self, marks: &Marks, layout: &Layout) -> Option<Choice> {
        let (mut best, mut most) = (None, -1.0);
        for cell in each(marks.open) {
            let values = Values::from(marks.values[cell]);
            let share = SHARES[values.count_ones() as usize];
            if self.cells[cell] * (1.0 + OWN_WEIGHT * share) * share > most {
                let own: f32 = bits::ones(values).map(|value| self.placings[cell][value]).sum();
                let worth = (self.cells[cell] + own * share) * share;
                if worth > most {
                    let (value, ways) = (values.trailing_zeros() as usize, values.count_ones());
                    (best, most) = (Some(Choice { cell, value, ways }), worth);
                }
            }
        }
        let score = |cell: usize, value: usize| self.cells[cell] + self.placings[cell][value];
        for cell in each(marks.open) {
            if self.cells[cell] * (1.0 + OWN_WEIGHT) <= 2.0 * most {
                continue;
            }
            let is_high = |value: usize| Values::from(score(cell, value) > 2.0 * most) << value;
            let high = (0..MOST_VALUES).fold(0, |high, value| high | is_high(value));
            for value in bits::ones(high & Values::from(marks.values[cell])) {
                for house in bits::ones(layout.homes[cell] & marks.wanting[value]) {
                    let mut others: Cells = marks.places[value] & layout.houses[house] ^ 1 << cell;
                    let other = take_first(&mut others).filter(|_| others == 0);
                    let worth = other.map_or(0.0, |other| (score(cell, value) + score(other, value)) / 4.0);
                    if let Some(other) = other.filter(|_| worth > most) {
                        let cell = if score(cell, value) < score(other, value) { other } else { cell };
                        (best, most) = (Some(Choice { cell, value, ways: 2 }), worth);
                    }
                }
            }
        }
        best
    }
}

/// The reciprocals.
const SHARES: [f32; MOST_VALUES + 1] = {
    let (mut shares, mut count) = ([1.0; _], 1);
    while count <= MOST_VALUES {
        shares[count] = 1.0 / count as f32;
        count += 1;
    }
    shares
};
