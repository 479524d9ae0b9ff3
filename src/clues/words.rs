//! Files that are plain lists of words.

use super::is_content;
use super::row::{Row, lines};
use super::vocabulary::Vocabulary;

struct Words;

impl Vocabulary for Words {
    fn is_mark(&self, word: &str) -> bool {
        word.starts_with(char::is_alphanumeric)
            && !word.contains(|mark: char| mark.is_ascii_punctuation() && !"'-".contains(mark))
    }

    fn uses(&self, character: char) -> bool {
        "'()[]{}".contains(character)
    }
}

/// The words of a text that has nothing else but separators and comments.
pub fn word_list(text: &str) -> Option<Vec<&str>> {
    let rows = lines(text).map(|line| Row::within(text, line, &Words)).filter(|row| is_content(row.text));
    rows.flat_map(|row| row.words().map(move |word| row.is_mark(&word).then(|| row.slice(&word)))).collect()
}
