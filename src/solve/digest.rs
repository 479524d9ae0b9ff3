//! The parts of a search as text, and digests that are the same on every machine.

use crate::model::{Lit, Test};
use std::fmt::{self, Write};

/// A sign comes before any that is part of it.
pub const SIGNS: [(Test, &str); 4] = [(Test::IsNot, "!="), (Test::AtMost, "<="), (Test::Above, ">"), (Test::Is, "=")];

pub fn write_part(out: &mut impl Write, part: &[Lit]) -> fmt::Result {
    out.write_str("part")?;
    for Lit { var, test, value } in part {
        let (_, sign) = SIGNS.iter().find(|sign| sign.0 == *test).ok_or(fmt::Error)?;
        write!(out, " {var}{sign}{value}")?;
    }
    out.write_char('\n')
}

pub fn digest_of(parts: &[Vec<Lit>]) -> u64 {
    let mut digest = Fnv::NEW;
    parts.iter().try_for_each(|part| write_part(&mut digest, part)).expect("every test has a sign");
    digest.0
}

/// The FNV-1a hash of a text, which is the same on every machine.
pub struct Fnv(pub u64);

impl Fnv {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);
}

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        Ok(())
    }
}
