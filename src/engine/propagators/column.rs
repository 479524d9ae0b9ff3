//! One column of a table, as the rows that support each value.

use crate::bits;
use crate::engine::core::Layout;
use crate::model::Rows;

/// The rows that have each value, as the nonzero words of a set with their positions.
pub struct Column {
    /// By place.
    pub starts: Vec<u32>,
    pub words: Vec<(u32, u64)>,
    /// By row. A value that has no place gets one beyond all domains.
    pub places: Vec<u32>,
}

impl Column {
    pub fn new(rows: &Rows, column: usize, layout: &Layout) -> Self {
        let places: Vec<u32> =
            rows.iter().map(|row| layout.place(row[column]).map_or(u32::MAX, |at| at as u32)).collect();
        let mut cells: Vec<(u32, u32)> = places.iter().copied().zip(0..).filter(|cell| cell.0 < u32::MAX).collect();
        cells.sort_unstable();
        let (mut starts, mut words) = (vec![], vec![]);
        for group in cells.chunk_by(|a, b| (a.0, a.1 / 64) == (b.0, b.1 / 64)) {
            starts.resize(group[0].0 as usize + 1, words.len() as u32);
            words.push((group[0].1 / 64, group.iter().fold(0, |word, cell| word | 1 << (cell.1 % 64))));
        }
        starts.resize(layout.places() + 1, words.len() as u32);
        Self { starts, words, places }
    }

    /// Keeps the rows whose values are in a domain, without a branch for each.
    pub fn keep_rows(&self, domain: &[u64], rows: &mut Vec<u32>) {
        let mut kept = 0;
        for at in 0..rows.len() {
            let place = self.places[rows[at] as usize] as usize;
            rows[kept] = rows[at];
            kept += (domain.get(place / 64).unwrap_or(&0) >> (place % 64) & 1) as usize;
        }
        rows.truncate(kept);
    }

    /// Finds the places of a domain that none of the rows has. Their values must all be in it.
    pub fn find_unsupported(&self, domain: &[u64], rows: &[u32], unsupported: &mut Vec<u64>) {
        let mut places = rows.iter().map(|&row| self.places[row as usize] as usize);
        unsupported.clear();
        if let &[word] = domain {
            let strike = |left: u64, place: usize| Some(left & !(1 << place)).filter(|&left| left != 0);
            unsupported.push(places.try_fold(word, strike).unwrap_or(0));
        } else {
            unsupported.extend(domain);
            places.for_each(|place| bits::remove(unsupported, place));
        }
    }

    #[inline]
    pub fn rows(&self, place: usize) -> &[(u32, u64)] {
        &self.words[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}
