//! Damaging a text at random.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use std::ops::Range;

/// Characters of several bytes, of no width, of another length in the other case, or that a terminal obeys.
const ODD_CHARACTERS: &str = "é𐐀漢İß٣\u{301}\u{a0}\u{feff}\u{fffd}\u{202e}\u{2028}\u{1b}\0\t\r\n ";
/// A repeat adds no more than this.
const REPEAT_BYTES: usize = 1 << 16;

pub struct Mutator {
    pub corpus: Vec<String>,
    /// Pieces that mean something to the reader.
    pub words: Vec<&'static str>,
    /// What may stand on either side of a piece, to any depth.
    pub wrappers: &'static [(&'static str, &'static str)],
}

impl Mutator {
    pub fn sample(&self, random: &mut Pcg64) -> &str {
        self.corpus.choose(random).unwrap()
    }

    /// A text of the corpus with up to four changes.
    pub fn mutant(&self, random: &mut Pcg64) -> String {
        let mut text = self.sample(random).to_owned();
        for _ in 0..*[1, 1, 2, 3, 4].choose(random).unwrap() {
            self.mutate(&mut text, random);
        }
        text
    }

    pub fn mutate(&self, text: &mut String, random: &mut Pcg64) {
        let (at, donor) = (place(text, random), self.sample(random));
        let (before, old) = (at.start..at.start, &text[at.clone()]);
        let (word, donated) = (*self.words.choose(random).unwrap(), place(donor, random));
        let (open, close) = self.wrappers.choose(random).unwrap_or(&("", ""));
        let (replaced, new) = match random.random_range(0..13) {
            0 => (at, String::new()),
            1 => (at, word.into()),
            2 => (before, word.into()),
            3 => (before, word.repeat(times(word, random))),
            4 => (at, old.repeat(times(old, random))),
            5 => (at, donor[donated].into()),
            6 => (at.start..text.len(), donor[donated.start..].into()),
            7 => (text.len()..text.len(), ["\n", donor].concat()),
            8 => (at.end..text.len(), String::new()),
            9 => (at, number(random)),
            10 => (before, ODD_CHARACTERS.chars().collect::<Vec<_>>().choose(random).unwrap().to_string()),
            _ => {
                let depth = times(open, random);
                (at, [&open.repeat(depth), old, &close.repeat(depth)].concat())
            }
        };
        text.replace_range(replaced, &new);
    }
}

/// The bytes of a character, a word or a line.
fn place(text: &str, random: &mut Pcg64) -> Range<usize> {
    let is_last: fn(char) -> bool = match random.random_range(0..6) {
        0 | 1 => |_| true,
        2 => |character| character == '\n',
        _ => |character| !character.is_alphanumeric(),
    };
    let pieces: Vec<_> = text.split_inclusive(is_last).collect();
    let (earlier, rest) = pieces.split_at(random.random_range(0..pieces.len().max(1)));
    let (start, piece) = (earlier.iter().map(|piece| piece.len()).sum(), rest.first().unwrap_or(&""));
    let word = piece.strip_suffix(is_last).filter(|word| !word.is_empty() && !piece.ends_with('\n'));
    start..start + word.unwrap_or(piece).len()
}

/// How often to repeat a piece: usually a few times, and now and then thousands.
fn times(piece: &str, random: &mut Pcg64) -> usize {
    let most =
        if random.random_ratio(1, 50) { REPEAT_BYTES } else { *[2, 2, 2, 4, 4, 16, 300].choose(random).unwrap() };
    random.random_range(1..=most.min(REPEAT_BYTES / piece.len().max(1)).max(1))
}

/// One beside the edge of an integer type, or of very many digits.
fn number(random: &mut Pcg64) -> String {
    if random.random_ratio(1, 5) {
        return "9".repeat(times("9", random));
    }
    let edge = 1i128 << [0, 4, 8, 16, 31, 32, 63, 64].choose(random).unwrap();
    (edge + random.random_range(-1..=1)).to_string()
}
