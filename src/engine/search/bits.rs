//! Sets of small numbers as words of bits.

/// The positions of the bits that are set, ascending.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

#[inline]
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> + Clone {
    words.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit))
}

#[inline]
pub fn has(words: &[u64], place: usize) -> bool {
    words[place / 64] >> (place % 64) & 1 == 1
}

#[inline]
pub fn insert(words: &mut [u64], place: usize) {
    words[place / 64] |= 1 << (place % 64);
}

#[inline]
pub fn remove(words: &mut [u64], place: usize) {
    words[place / 64] &= !(1 << (place % 64));
}

#[inline]
pub fn meet(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

#[inline]
pub fn is_subset(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a & !b == 0)
}

/// The word with the lowest `count` bits set. More than 64 counts as 64.
#[inline]
pub fn below(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Moves bits up by any distance, or down if it is negative.
#[inline]
pub fn shifted(word: u64, distance: i64) -> u64 {
    match distance {
        0..64 => word << distance,
        -63..0 => word >> -distance,
        _ => 0,
    }
}
