//! Texts.

use super::{Failure, Outcome};
use crate::limits;
use std::borrow::Cow;
use std::sync::Arc;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Most words fit, and a `Text` is then no wider than a list.
const SHORT: usize = 14;

/// A sequence of characters with constant-time indexing. Short ones take no allocation.
#[derive(Clone)]
pub struct Text(Storage);

#[derive(Clone)]
enum Storage {
    Short { length: u8, bytes: [u8; SHORT] },
    Long(Arc<Long>),
}

struct Long {
    text: String,
    /// Absent for ASCII, where the bytes serve.
    characters: Option<Box<[char]>>,
}

impl Text {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Short { length, bytes } => &bytes[..usize::from(*length)],
            Storage::Long(long) => long.text.as_bytes(),
        }
    }

    pub fn as_str(&self) -> &str {
        match &self.0 {
            Storage::Short { .. } => str::from_utf8(self.as_bytes()).expect("the bytes were copied from a `str`"),
            Storage::Long(long) => &long.text,
        }
    }

    /// In characters.
    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::Short { .. } if self.as_bytes().is_ascii() => self.as_bytes().len(),
            Storage::Short { .. } => self.as_str().chars().count(),
            Storage::Long(long) => long.characters.as_ref().map_or(long.text.len(), |characters| characters.len()),
        }
    }

    /// Counts from 0.
    pub fn character(&self, position: usize) -> Option<char> {
        match &self.0 {
            Storage::Short { bytes, .. } if !bytes.is_ascii() => self.as_str().chars().nth(position),
            Storage::Long(long) if long.characters.is_some() => long.characters.as_ref()?.get(position).copied(),
            _ => self.as_bytes().get(position).map(|&byte| char::from(byte)),
        }
    }

    /// Every byte must be ASCII.
    #[inline]
    pub fn of_ascii(text: &[u8]) -> Self {
        if text.len() > SHORT {
            return String::from_utf8_lossy(text).into_owned().into();
        }
        let mut bytes = [0; SHORT];
        bytes[..text.len()].copy_from_slice(text);
        Self(Storage::Short { length: text.len() as u8, bytes })
    }

    /// In decimal digits.
    #[inline]
    pub fn of_natural(natural: u64) -> Self {
        if natural >= 10_u64.pow(SHORT as u32) {
            return natural.to_string().into();
        }
        // Bytes that are stored one by one are slow to load together, so they are gathered in one integer.
        let (mut rest, mut digits, mut length) = (natural, 0_u128, 0);
        while rest >= 100 {
            let pair = rest % 100;
            (digits, rest, length) =
                (digits << 16 | u128::from(0x3030 | (pair / 10) | (pair % 10) << 8), rest / 100, length + 2);
        }
        (digits, length) = (digits << 8 | u128::from(0x30 | (rest % 10)), length + 1);
        if rest >= 10 {
            Self::packed(digits << 8 | u128::from(0x30 | (rest / 10)), length + 1)
        } else {
            Self::packed(digits, length)
        }
    }

    /// From ASCII characters, with the first in the lowest byte.
    #[inline]
    fn packed(characters: u128, length: u8) -> Self {
        let [bytes @ .., _, _] = characters.to_le_bytes();
        Self(Storage::Short { length, bytes })
    }

    #[must_use]
    #[inline]
    pub fn reversed(&self) -> Self {
        match self.0 {
            Storage::Short { length: length @ 1.., bytes } if bytes.is_ascii() => {
                let mut wide = [0; 16];
                wide[..SHORT].copy_from_slice(&bytes);
                Self::packed(u128::from_be_bytes(wide) >> (128 - 8 * length), length)
            }
            _ => self.as_str().chars().rev().collect::<String>().into(),
        }
    }

    /// The character of a text that has exactly one.
    pub fn only_character(&self) -> Option<char> {
        self.character(0).filter(|first| first.len_utf8() == self.as_bytes().len())
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        if text.len() > SHORT {
            return text.to_owned().into();
        }
        let mut bytes = [0; SHORT];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self(Storage::Short { length: text.len() as u8, bytes })
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        if text.len() <= SHORT {
            return text.as_str().into();
        }
        let characters = (!text.is_ascii()).then(|| text.chars().collect());
        Self(Storage::Long(Arc::new(Long { text, characters })))
    }
}

impl From<char> for Text {
    #[inline]
    fn from(character: char) -> Self {
        let mut bytes = [0; SHORT];
        let length = character.encode_utf8(&mut bytes).len() as u8;
        Self(Storage::Short { length, bytes })
    }
}

/// The text in Unicode's form NFC, in which a letter and its accent are one character however they were typed.
/// Whatever makes a value of a user's text calls it.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// Refuses a text of this size before it is built.
pub fn check_text_bytes(bytes: usize) -> Outcome<()> {
    if bytes > limits::TEXT_BYTES { Err(too_long()) } else { Ok(()) }
}

pub(super) fn too_long() -> Failure {
    Failure::mistake(format!("this text would be too long: the limit is {} MiB", limits::TEXT_BYTES >> 20))
}
