//! Vector instructions, chosen at run time. Every choice gives the same results in the same order.

use fearless_simd::{Fallback, Simd, SimdInt, SimdIntElement};
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// Bytes in the widest vector.
pub const VECTOR_BYTES: usize = 64;

/// A set of instructions that this processor has.
#[derive(Clone, Copy)]
pub enum Vectors {
    Portable(Fallback),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
}

static CHOSEN: OnceLock<Vectors> = OnceLock::new();

impl Vectors {
    /// With their names, the widest first.
    pub fn available() -> Vec<(&'static str, Self)> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", fearless_simd::Level::new().as_avx512().map(Self::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", fearless_simd::Level::new().as_avx2().map(Self::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", fearless_simd::Level::new().as_neon().map(Self::Neon)),
            ("portable", Some(Self::Portable(Fallback::new()))),
        ];
        sets.into_iter().filter_map(|(name, set)| Some((name, set?))).collect()
    }

    pub fn chosen() -> Self {
        *CHOSEN.get_or_init(|| Self::available()[0].1)
    }
}

/// Makes every search use the named instructions instead of the widest. It must come before the first search.
pub fn force_vectors(name: &str) -> Result<(), String> {
    let available = Vectors::available();
    let Some(&(_, vectors)) = available.iter().find(|set| set.0 == name) else {
        let names: Vec<&str> = available.iter().map(|set| set.0).collect();
        return Err(format!("this processor has no vector instructions called `{name}`; it has {}", names.join(", ")));
    };
    CHOSEN.set(vectors).map_err(|_| "the vector instructions are chosen already".to_owned())
}

/// Evaluates `$body` with `$simd` bound to a token for the instructions. Only code that is inlined into the body is
/// compiled for them.
macro_rules! vectorized {
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
    ($vectors:expr, $simd:ident => $body:expr) => {{
        use $crate::engine::search::vector::Vectors;
        match $vectors {
            Vectors::Portable($simd) => vectorized!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2($simd) => vectorized!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512($simd) => vectorized!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            Vectors::Neon($simd) => vectorized!(@with $simd, $body),
        }
    }};
}
pub(super) use vectorized;

/// An unsigned integer that fills one lane of a vector.
pub trait Lane: SimdIntElement + Into<u64> + Send + Sync + 'static {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const WIDTH: usize = 8 * size_of::<Self>();
    /// Lanes in the widest vector.
    const BLOCK: usize = VECTOR_BYTES / size_of::<Self>();

    /// Keeps the low bits.
    fn of(word: u64) -> Self;
}

macro_rules! lanes {
    ($($lane:ty: $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn of(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
lanes!(u16: u16s, u32: u32s, u64: u64s);

/// Lanes that start on a cache line, so that no vector load straddles two.
#[derive(Default)]
pub struct Aligned<L> {
    room: Vec<L>,
    start: usize,
}

impl<L: Lane> Aligned<L> {
    pub fn zeroed(length: usize) -> Self {
        let mut room = vec![L::of(0); length + L::BLOCK];
        let start = room.as_ptr().align_offset(VECTOR_BYTES).min(L::BLOCK);
        room.truncate(start + length);
        Self { room, start }
    }

    /// Makes it at least this long, and keeps what it holds.
    #[inline]
    pub fn grow_to(&mut self, length: usize) {
        if self.len() < length {
            let mut grown = Self::zeroed(length.max(2 * self.len()));
            grown[..self.len()].copy_from_slice(self);
            *self = grown;
        }
    }
}

impl<L> Deref for Aligned<L> {
    type Target = [L];

    #[inline(always)]
    fn deref(&self) -> &[L] {
        &self.room[self.start..]
    }
}

impl<L> DerefMut for Aligned<L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [L] {
        &mut self.room[self.start..]
    }
}
