//! One state to stand for all its symmetric images.

use super::analysis::Symmetry;
use super::packing::{ChunkTable, Layout, Packed};

/// How many images are worked out together.
const LANES: usize = 4;

pub struct Orbits<S> {
    /// The images under every symmetry, some of them twice if that fills the lanes.
    images: Vec<ChunkTable<[S; LANES]>>,
    zero: [S; LANES],
}

impl<S: Packed> Orbits<S> {
    /// `group` is a whole group without its identity.
    pub fn new(group: &[Symmetry], layout: &Layout) -> Self {
        let zero: [S; LANES] = std::array::from_fn(|_| S::zero(layout.words));
        let tabulate = |symmetries: &[Symmetry]| {
            let term = |variable, value| {
                std::array::from_fn(|lane| {
                    let (variable, value) = symmetries[lane % symmetries.len()].image(variable, value);
                    let mut image = S::zero(layout.words);
                    image.flip(layout.fields[variable], value);
                    image
                })
            };
            layout.tabulate(&zero, term, |a, b| joined(a.clone(), b))
        };
        Orbits { images: group.chunks(LANES).map(tabulate).collect(), zero }
    }

    /// The least of a state's images.
    #[inline(always)]
    pub fn representative(&self, state: &S) -> S {
        let mut least = state.clone();
        for table in &self.images {
            for image in &table.fold(state, self.zero.clone(), joined) {
                least = least.lesser(image);
            }
        }
        least
    }

    /// The number of different images of a state, itself included.
    pub fn size(&self, state: &S) -> u64 {
        let images = self.images.iter().flat_map(|table| table.fold(state, self.zero.clone(), joined));
        let mut images: Vec<S> = images.chain([state.clone()]).collect();
        images.sort_unstable();
        images.dedup();
        images.len() as u64
    }
}

#[inline(always)]
fn joined<S: Packed>(mut images: [S; LANES], parts: &[S; LANES]) -> [S; LANES] {
    for lane in 0..LANES {
        images[lane].combine(&parts[lane], |a, b| a | b);
    }
    images
}
