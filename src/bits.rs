//! Sets of small numbers as words of bits.

use std::ops::Range;

/// Scatters the bits of a word, for a hash.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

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

/// The member that has `rank` smaller ones.
pub fn nth(words: &[u64], mut rank: u64) -> Option<usize> {
    for (at, &word) in words.iter().enumerate() {
        match rank.checked_sub(word.count_ones().into()) {
            Some(left) => rank = left,
            None => return ones(word).nth(rank as usize).map(|bit| at * 64 + bit),
        }
    }
    None
}

/// Word `at` of the set that has these places.
#[inline]
pub fn word_of(places: &Range<usize>, at: usize) -> u64 {
    below(places.end.saturating_sub(at * 64)) & !below(places.start.saturating_sub(at * 64))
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

/// The 64 bits from this position on. Those outside the words are 0.
#[inline]
pub fn window(words: &[u64], from: i64) -> u64 {
    let word = |at: i64| usize::try_from(at).ok().and_then(|at| words.get(at)).map_or(0, |&word| word);
    word(from >> 6) >> (from & 63) | shifted(word((from >> 6) + 1), 64 - (from & 63))
}

/// The value for which bit 0 of a word should stand, if that is to hold these. It is 0 wherever that will do.
pub fn base_for(min: i64, max: i64) -> Option<i64> {
    (max.abs_diff(min) < 64).then_some(if 0 <= min && max < 64 { 0 } else { min })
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
