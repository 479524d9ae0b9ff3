//! What the reader knows of the marks that may stand in a cell.

use crate::value::composed;

pub trait Vocabulary {
    /// Whether some cell could be written so. A decimal such as `1.0` does not count, as it may also be three cells.
    fn is_mark(&self, piece: &str) -> bool;

    /// Whether a value is written with this character, which then parts no cells and draws no frame.
    fn uses(&self, character: char) -> bool;

    /// Whether any word may be a mark, as any may name a room.
    fn is_open(&self) -> bool {
        false
    }

    /// Whether a word starts with two letters, and is neither a mark nor a run of them.
    fn is_prose(&self, word: &str) -> bool {
        let is_foreign = |letter: char| !self.is_mark(letter.encode_utf8(&mut [0; 4]));
        let name = &*composed(word.trim_start_matches(['#', '*']));
        letters_at_start(name) >= 2 && !self.is_mark(word) && name.chars().any(is_foreign)
    }

    /// The same, or else it reads as a word though it could be the name of a room, or cells that are run together.
    fn may_be_prose(&self, word: &str) -> bool {
        let is_short_word = letters_at_start(word) == 2 && word.ends_with(['.', ':']);
        ((is_name(word) || is_short_word) && (self.is_open() || !self.is_mark(word))) || self.is_prose(word)
    }

    fn separates(&self, character: char) -> bool {
        is_space(character) || (is_separator(character) && !self.uses(character))
    }
}

/// Whether a word starts with enough letters to be prose even where letters are marks.
pub fn is_name(word: &str) -> bool {
    letters_at_start(word) >= 3
}

fn letters_at_start(word: &str) -> usize {
    composed(word).chars().take_while(|letter| letter.is_alphabetic()).count()
}

/// A byte-order mark counts, as files that were joined have them in the middle.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// What parts cells, besides spaces, wherever no value is written with it.
pub fn is_separator(character: char) -> bool {
    is_bar(character) || matches!(character, ',' | ';' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
}

pub fn is_bar(character: char) -> bool {
    character == '|' || is_box_drawing(character)
}

pub fn is_box_drawing(character: char) -> bool {
    matches!(character, '─'..='╿')
}

/// A hyphen, or what a word processor puts for one.
pub fn is_dash(character: char) -> bool {
    matches!(character, '-' | '‐'..='―' | '−')
}

/// Whether a piece leaves a cell empty in every puzzle that has no value written so.
pub fn is_empty_mark(piece: &str) -> bool {
    let mut characters = piece.chars();
    characters.next().is_none_or(|only| characters.as_str().is_empty() && (is_dash(only) || "._·".contains(only)))
}

/// The `3` of `3.0`, which is how a spreadsheet may save an integer.
pub fn whole_part(piece: &str) -> Option<&str> {
    let (whole, decimals) = piece.split_once('.')?;
    (whole.parse::<i64>().is_ok() && !decimals.is_empty() && decimals.bytes().all(|byte| byte == b'0')).then_some(whole)
}
