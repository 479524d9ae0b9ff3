//! States packed into machine words.

use crate::bits::mix;
use crate::model::moves::{Var, Variable};
use smallvec::SmallVec;
use std::hash::Hash;

/// The bits that index one table. A variable that needs more has a chunk to itself.
const CHUNK_BITS: u32 = 8;

/// A state's words. The engine is compiled for one word, for two, and for any number.
pub trait Packed: Clone + Ord + Hash + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static {
    fn zero(words: usize) -> Self;

    #[inline(always)]
    fn get(&self, field: Field) -> u64 {
        let words = self.as_ref();
        words[if words.len() == 1 { 0 } else { field.word as usize }] >> field.shift & field.mask
    }

    /// Flips the bits of a field, and so sets one that is 0.
    #[inline(always)]
    fn flip(&mut self, field: Field, bits: u64) {
        let words = self.as_mut();
        words[if words.len() == 1 { 0 } else { field.word as usize }] ^= bits << field.shift;
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        let (words, operands) = (self.as_mut(), other.as_ref());
        for index in 0..words.len() {
            words[index] = operation(words[index], operands[index]);
        }
    }

    /// The lesser of two states, without a branch if they are one word.
    #[inline(always)]
    #[must_use]
    fn lesser(mut self, other: &Self) -> Self {
        if self.as_ref().len() == 1 {
            self.combine(other, u64::min);
        } else if *other < self {
            self.clone_from(other);
        }
        self
    }

    /// A hash whose high, middle and low bits are all usable.
    #[inline(always)]
    fn digest(&self) -> u64 {
        self.as_ref().iter().fold(0, |hash, &word| mix(hash ^ word))
    }
}

impl<const WORDS: usize> Packed for [u64; WORDS] {
    fn zero(_: usize) -> Self {
        [0; WORDS]
    }
}

pub type AnyWidth = SmallVec<[u64; 4]>;

impl Packed for AnyWidth {
    fn zero(words: usize) -> Self {
        SmallVec::from_elem(0, words)
    }
}

/// Some adjacent bits of one word.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    word: u32,
    shift: u32,
    pub mask: u64,
}

/// Adjacent small variables whose bits together select a row of a table. A function of a state that combines a term
/// for each variable then takes one look-up for each chunk.
#[derive(Clone)]
struct Chunk {
    field: Field,
    variables: Vec<Var>,
}

#[derive(Clone)]
pub struct Layout {
    pub words: usize,
    pub fields: Vec<Field>,
    tops: Vec<u64>,
    chunks: Vec<Chunk>,
}

impl Layout {
    pub fn new(variables: &[Variable]) -> Self {
        let (mut fields, mut chunks) = (vec![], Vec::<Chunk>::new());
        let (mut word, mut shift) = (0, 0);
        for (index, variable) in variables.iter().enumerate() {
            let bits = (variable.top | 1).ilog2() + 1;
            if shift + bits > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            let field = Field { word, shift, mask: u64::MAX >> (u64::BITS - bits) };
            fields.push(field);
            shift += bits;
            match chunks.last_mut() {
                Some(chunk) if chunk.field.word == word && shift - chunk.field.shift <= CHUNK_BITS => {
                    chunk.field.mask = (1 << (shift - chunk.field.shift)) - 1;
                    chunk.variables.push(index);
                }
                _ if variable.is_small() => chunks.push(Chunk { field, variables: vec![index] }),
                _ => {}
            }
        }
        Layout {
            words: word as usize + 1,
            fields,
            tops: variables.iter().map(|variable| variable.top).collect(),
            chunks,
        }
    }

    pub fn pack<S: Packed>(&self, values: &[u64]) -> S {
        let mut state = S::zero(self.words);
        for (&field, &value) in self.fields.iter().zip(values) {
            state.flip(field, value);
        }
        state
    }

    pub fn unpack<S: Packed>(&self, state: &S) -> Vec<u64> {
        self.fields.iter().map(|&field| state.get(field)).collect()
    }

    /// Tabulates the function that joins, with `join`, a `term` for the value of each small variable. `neutral`
    /// changes nothing that it is joined to.
    pub fn tabulate<T: Clone + PartialEq>(
        &self,
        neutral: &T,
        term: impl Fn(Var, u64) -> T,
        join: impl Fn(&T, &T) -> T,
    ) -> ChunkTable<T> {
        let mut table = ChunkTable { chunks: vec![], rows: vec![] };
        for chunk in &self.chunks {
            let mut rows = vec![neutral.clone()];
            for &variable in &chunk.variables {
                let terms =
                    (0..=self.fields[variable].mask).map(|value| term(variable, value.min(self.tops[variable])));
                let mut longer = vec![];
                for term in terms {
                    longer.extend(rows.iter().map(|row| join(row, &term)));
                }
                rows = longer;
            }
            if rows.iter().any(|row| row != neutral) {
                table.chunks.push((chunk.field, table.rows.len()));
                table.rows.append(&mut rows);
            }
        }
        table
    }
}

/// The result of [`Layout::tabulate`].
pub struct ChunkTable<T> {
    /// The chunks that matter, each with its first row.
    chunks: Vec<(Field, usize)>,
    rows: Vec<T>,
}

impl<T> ChunkTable<T> {
    /// Joins the rows for a state to `start`.
    #[inline(always)]
    pub fn fold<S: Packed>(&self, state: &S, start: T, join: impl Fn(T, &T) -> T) -> T {
        let mut joined = start;
        for &(field, first) in &self.chunks {
            joined = join(joined, &self.rows[first + state.get(field) as usize]);
        }
        joined
    }
}
