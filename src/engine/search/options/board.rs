//! What the search over options asks of its state.

use super::Matrix;
use crate::engine::search::vector::Lane;
use fearless_simd::Simd;

/// A way to hold which options are still possible. `open` and `singles` have a bit for each need.
pub trait Board: Send + Sync + 'static {
    type Word: Lane;

    /// The state at the root, which is a whole number of blocks.
    fn start(&self) -> &[Self::Word];

    fn strike(matrix: &Matrix, state: &mut [Self::Word], option: u32);

    /// Strikes what the picked options exclude, and finds the open needs that have one option left. It is `false` if
    /// one has none, or a picked option is struck.
    fn apply<S: Simd>(
        &self,
        simd: S,
        state: &mut [Self::Word],
        picked: &[u32],
        open: &[u64],
        singles: &mut [u64],
    ) -> bool;

    /// An open need with the fewest options, just after `apply`. If `careful`, ties are worth some work.
    fn scarcest<S: Simd>(&self, simd: S, state: &[Self::Word], open: &[u64], careful: bool) -> usize;

    fn options(&self, state: &[Self::Word], need: usize) -> impl Iterator<Item = u32>;

    /// The cost of one `apply`, and what each picked option adds to it.
    fn steps(&self) -> (u64, u64);
}
