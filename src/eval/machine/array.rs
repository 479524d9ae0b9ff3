//! The results of one function, in an array by its arguments, as one would keep them for dynamic programming.
//!
//! It takes calls whose arguments are small naturals, or lists or tuples of them. Each of those numbers is an *axis*.

use super::heap::Heap;
use super::word::{HAS_NON_INTEGERS, Word};
use smallvec::SmallVec;

const MOST_AXES: usize = 8;
const MOST_CELLS: usize = 1 << 22;
/// It may have so many cells to begin with, so many more for each that is filled, and one for each result refused.
const FREE_CELLS: usize = if cfg!(test) { 1 << 4 } else { 1 << 16 };
const SPARSEST: usize = 12;

type Point = SmallVec<[usize; MOST_AXES]>;

#[derive(Default)]
pub struct Array {
    /// Results that need no heap, with the last axis innermost.
    cells: Vec<Word>,
    /// For each argument: the outline of a sequence, or 0 for a number.
    outlines: Vec<u32>,
    extents: [usize; MOST_AXES],
    filled: usize,
    refused: usize,
    /// The ticks of the calls that it holds if nothing were remembered, in all and in the mean.
    ticks: u64,
    pub mean_ticks: u32,
}

impl Array {
    /// The words start with the arguments.
    #[inline]
    pub fn get(&self, words: &[Word], heap: &Heap) -> Option<Word> {
        if self.cells.is_empty() {
            return None;
        }
        self.cells.get(self.place(words, heap)?).copied().filter(|&result| result != Word::UNSET)
    }

    #[inline(always)]
    fn place(&self, words: &[Word], heap: &Heap) -> Option<usize> {
        let (mut place, mut extents) = (0, self.extents.iter());
        let mut go_along = |number: Word| {
            let extent = *extents.next()?;
            place = place * extent + Word(number.0.wrapping_add(Word::ONE.0)).position_in(extent)?;
            Some(())
        };
        for (&outline, &word) in self.outlines.iter().zip(words) {
            if outline == 0 {
                go_along(word)?;
            } else {
                (word.outline() == outline).then_some(())?;
                heap.items_of(word).iter().try_for_each(|&item| go_along(item))?;
            }
        }
        Some(place)
    }

    /// Keeps a result if it has a cell for it, and says whether it has.
    #[inline]
    pub fn put(&mut self, arguments: &[Word], (result, ticks): (Word, u32), heap: &Heap) -> bool {
        let Some(place) = (!self.cells.is_empty()).then(|| self.place(arguments, heap)).flatten() else { return false };
        if std::mem::replace(&mut self.cells[place], result) == Word::UNSET {
            (self.filled, self.ticks) = (self.filled + 1, self.ticks + u64::from(ticks));
            self.mean_ticks = (self.ticks / self.filled as u64) as u32;
        }
        true
    }

    /// Grows to have a cell for some arguments, unless it would be too sparse, or is not granted the bytes.
    pub fn grow(&mut self, arguments: &[Word], heap: &Heap, grant: impl FnOnce(usize) -> bool) -> Option<()> {
        self.refused += 1;
        let outlines = || arguments.iter().map(|word| if word.is_integer() { 0 } else { word.outline() });
        (self.cells.is_empty() || outlines().eq(self.outlines.iter().copied())).then_some(())?;
        let (point, mut extents) = (point_of(arguments, heap)?, self.extents);
        for (extent, &at) in extents.iter_mut().zip(&point).filter(|(extent, at)| **at >= **extent) {
            *extent = at + at / 2 + 1;
        }
        let most = (FREE_CELLS + SPARSEST * self.filled + self.refused).min(MOST_CELLS);
        let size = extents[..point.len()].iter().try_fold(1, |size: usize, &extent| size.checked_mul(extent));
        let size = size.filter(|&size| size <= most && grant((size - self.cells.len()) * size_of::<Word>()))?;
        let (mut cells, last) = (vec![Word::UNSET; size], point.len() - 1);
        for (number, row) in self.cells.chunks(self.extents[last].max(1)).enumerate() {
            let (mut rest, mut start, mut stride) = (number, 0, extents[last]);
            for axis in (0..last).rev() {
                start += rest % self.extents[axis] * stride;
                (rest, stride) = (rest / self.extents[axis], stride * extents[axis]);
            }
            cells[start..][..row.len()].copy_from_slice(row);
        }
        (self.cells, self.outlines, self.extents) = (cells, outlines().collect(), extents);
        Some(())
    }
}

/// It has at least one axis.
fn point_of(arguments: &[Word], heap: &Heap) -> Option<Point> {
    let mut point = Point::new();
    for argument in arguments {
        let is_flat = argument.is_sequence_without(HAS_NON_INTEGERS);
        let numbers = if is_flat { heap.items_of(*argument) } else { std::slice::from_ref(argument) };
        (point.len() + numbers.len() <= MOST_AXES).then_some(())?;
        for number in numbers {
            point.push(number.as_integer().filter(|at| (0..MOST_CELLS as i64).contains(at))? as usize);
        }
    }
    (!point.is_empty()).then_some(point)
}
