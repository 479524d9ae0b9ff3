//! What the trees of all the families share.

/// The positions below `count` that are not among the picks, ascending.
pub(super) fn unpicked(count: usize, picks: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut is_picked = smallvec::SmallVec::<[bool; 32]>::from_elem(false, count);
    picks.for_each(|pick| is_picked[pick] = true);
    (0..count).filter(move |&position| !is_picked[position])
}
