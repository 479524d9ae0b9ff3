//! Runs of given lengths, by running all states of their automaton at once as bits.

use super::{Conflict, Outcome, Propagator, State, Status, Watch, watch_lits};
use crate::bits;
use crate::model::Lit;

/// The states are the positions in the tightest pattern: a gap, the cells of a run, a gap, and so on to a last gap.
/// Each literal moves on by one position, or stays in a gap.
#[derive(Clone)]
pub struct Blocks {
    lits: Vec<Lit>,
    gaps: Vec<u64>,
    last: usize,
}

impl Blocks {
    pub fn new(lits: &[Lit], lengths: &[u32]) -> Self {
        // A run longer than the line fails just as well when it is cut short.
        let strides = lengths.iter().map(|&length| (length as usize).min(lits.len() + 1) + 1);
        let mut gaps = vec![0; strides.clone().sum::<usize>() / 64 + 1];
        gaps[0] = 1;
        let last = strides.fold(0, |gap, stride| {
            bits::insert(&mut gaps, gap + stride);
            gap + stride
        });
        Self { lits: lits.to_vec(), gaps, last }
    }
}

impl Propagator for Blocks {
    fn watch(&self, watch: &mut Watch) {
        watch_lits(&self.lits, watch);
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let (words, length) = (self.gaps.len(), self.lits.len());
        let layers = scratch.words((length + 1) * words);
        layers[0] = 1;
        for (position, &lit) in self.lits.iter().enumerate() {
            let (here, next) = layers[position * words..].split_at_mut(words);
            let (truth, mut carry) = (store.truth(lit), 0);
            for (at, &gaps) in self.gaps.iter().enumerate() {
                let allowed = truth.map_or(u64::MAX, |truth| if truth { !gaps } else { gaps });
                next[at] = (here[at] << 1 | carry | here[at] & gaps) & allowed;
                carry = here[at] >> 63;
            }
        }
        let ends = &mut layers[length * words..];
        let finished = [self.last, self.last.saturating_sub(1)].map(|state| bits::has(ends, state).then_some(state));
        if finished == [None; 2] {
            return Err(Conflict);
        }
        ends.fill(0);
        finished.into_iter().flatten().for_each(|state| bits::insert(ends, state));
        for (position, &lit) in self.lits.iter().enumerate().rev() {
            let (here, next) = layers[position * words..][..2 * words].split_at_mut(words);
            if !bits::meet(next, &self.gaps) {
                store.impose(lit)?;
            } else if bits::is_subset(next, &self.gaps) {
                store.impose(!lit)?;
            }
            for (at, &gaps) in self.gaps.iter().enumerate() {
                here[at] &= next[at] >> 1 | next.get(at + 1).map_or(0, |above| above << 63) | next[at] & gaps;
            }
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        4 * watched * self.gaps.len()
    }
}
