//! What the text of one cell means.

use crate::clues::vocabulary::{Vocabulary, is_empty_mark, is_separator, is_space, whole_part};
use crate::int_set::IntSet;
use crate::value::{Coding, Domain, Value, composed};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Value(i64),
    /// A value that prints in another case.
    Folded(i64),
    Empty,
    /// An `x` or an `X`, where the other is this value. It is empty unless other cells are in the wrong case too.
    EmptyOrFolded(i64),
    /// A `0` that is no value of the domain, and so stands for an empty cell.
    Zero,
    /// An `x` where the values are truths.
    Cross,
    /// How two values of the domain print, such as `1` and `"1"`.
    Ambiguous,
    Foreign,
}

/// How the values of one coding are written.
struct Spelling {
    coding: Coding,
    /// For a palette: the codes of the values that print as each text.
    printed: FxHashMap<String, SmallVec<[i64; 1]>>,
    /// The same, by the texts in lower case.
    folded: FxHashMap<String, SmallVec<[i64; 1]>>,
    /// The codes of `false` and `true`, where the coding has them.
    truths: [Option<i64>; 2],
    /// The codes that some cell allows.
    used: IntSet,
}

/// The marks of every cell of a map.
pub(super) struct Marks {
    spellings: Vec<Spelling>,
    /// Each cell's codes, and the number of its spelling.
    cells: Vec<(IntSet, usize)>,
    /// For each ASCII character, whether it is a mark for some cell.
    ascii: [bool; 128],
    /// Those that the values are written with.
    characters: FxHashSet<char>,
}

impl Vocabulary for Marks {
    #[inline]
    fn is_mark(&self, piece: &str) -> bool {
        match *piece.as_bytes() {
            [byte] => self.is_ascii_mark(byte),
            _ => is_mark(&self.spellings, &composed(piece)),
        }
    }

    fn uses(&self, character: char) -> bool {
        self.characters.contains(&character)
    }

    /// A map knows its own rows, so slashes between them mean nothing.
    fn separates(&self, character: char) -> bool {
        is_space(character) || ((is_separator(character) || character == '/') && !self.uses(character))
    }
}

impl Marks {
    pub fn new(domains: &[&Domain]) -> Self {
        let (mut codings, mut numbers) = (Vec::<(&Coding, Vec<_>)>::new(), FxHashMap::default());
        let mut cells = Vec::with_capacity(domains.len());
        for Domain { codes, coding } in domains {
            let palette = if let Coding::Palette(values) = coding { Some(values.as_ptr().addr()) } else { None };
            let number = *numbers.entry((std::mem::discriminant(coding), palette)).or_insert_with(|| {
                codings.push((coding, vec![]));
                codings.len() - 1
            });
            if cells.last().is_none_or(|(previous, spelling)| (previous, *spelling) != (codes, number)) {
                codings[number].1.extend_from_slice(codes.runs());
            }
            cells.push((codes.clone(), number));
        }
        let spellings: Vec<_> =
            codings.into_iter().map(|(coding, runs)| Spelling::new(coding, IntSet::from_runs(runs))).collect();
        let ascii = std::array::from_fn(|byte| is_mark(&spellings, char::from(byte as u8).encode_utf8(&mut [0; 4])));
        let values = spellings
            .iter()
            .filter(|it| !it.printed.is_empty())
            .flat_map(|it| it.used.iter().map(|code| it.coding.decode(code)));
        let mut characters = FxHashSet::default();
        for value in values.filter(|value| !value.is_sequence() || matches!(value, Value::Text(_))) {
            // A comma parts cells even where a text has one.
            characters.extend(value.to_string().chars().filter(|mark| !",;".contains(*mark)));
        }
        Self { spellings, cells, ascii, characters }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn meaning(&self, cell: usize, piece: &str) -> Meaning {
        let (codes, spelling) = &self.cells[cell];
        let spelling = &self.spellings[*spelling];
        spelling.plain_meaning(codes, piece).unwrap_or_else(|| spelling.meaning_with_decimals(codes, &composed(piece)))
    }

    /// Whether every cell that is written so is empty.
    pub fn is_gap(&self, piece: &str) -> bool {
        self.spellings
            .iter()
            .all(|it| matches!(it.meaning_with_decimals(&it.used, piece), Meaning::Empty | Meaning::Zero))
    }

    #[inline]
    pub fn is_ascii_mark(&self, byte: u8) -> bool {
        self.ascii.get(usize::from(byte)) == Some(&true)
    }

    /// A cell's values, for a message.
    pub fn describe(&self, cell: usize) -> String {
        const SHOWN: usize = 12;
        let (codes, spelling) = &self.cells[cell];
        match (&self.spellings[*spelling].coding, codes.runs()) {
            (Coding::Truth, [(0, 1)]) => "`#` or `1` for true, and `o` or `0` for false".into(),
            (Coding::Integer, [(min, max)]) if min < max => format!("{min} to {max}"),
            (_, []) => "none".into(),
            (coding, _) => {
                let shown: Vec<_> =
                    codes.iter().take(SHOWN).map(|code| coding.decode(code).brief().to_string()).collect();
                shown.join(", ") + if codes.len() > SHOWN as u64 { ", …" } else { "" }
            }
        }
    }
}

fn is_mark(spellings: &[Spelling], piece: &str) -> bool {
    spellings.iter().any(|spelling| spelling.meaning(&spelling.used, piece) != Meaning::Foreign)
}

impl Spelling {
    fn new(coding: &Coding, used: IntSet) -> Self {
        let (mut printed, mut folded) = <(FxHashMap<_, SmallVec<_>>, FxHashMap<_, SmallVec<_>>)>::default();
        if matches!(coding, Coding::Palette(_)) {
            for code in used.iter() {
                let text = coding.decode(code).to_string();
                folded.entry(text.to_lowercase()).or_default().push(code);
                printed.entry(text).or_default().push(code);
            }
        }
        let code =
            |truth| coding.encode(&Value::Bool(truth)).filter(|&code| matches!(coding.decode(code), Value::Bool(_)));
        Self { coding: coding.clone(), printed, folded, truths: [false, true].map(code), used }
    }

    /// A short cut for digits and dots, which are nearly all of a large file.
    #[inline]
    fn plain_meaning(&self, codes: &IntSet, piece: &str) -> Option<Meaning> {
        match (&self.coding, piece.as_bytes()) {
            (Coding::Integer, &[digit @ b'0'..=b'9']) if codes.contains((digit - b'0').into()) => {
                Some(Meaning::Value((digit - b'0').into()))
            }
            (Coding::Integer, b"0") => Some(Meaning::Zero),
            (Coding::Integer, b".") => Some(Meaning::Empty),
            _ => None,
        }
    }

    fn meaning_with_decimals(&self, codes: &IntSet, piece: &str) -> Meaning {
        match self.meaning(codes, piece) {
            Meaning::Foreign => whole_part(piece).map_or(Meaning::Foreign, |whole| self.meaning(codes, whole)),
            known => known,
        }
    }

    fn meaning(&self, codes: &IntSet, piece: &str) -> Meaning {
        let allowed = |code: Option<i64>| code.filter(|&code| codes.contains(code)).map(Meaning::Value);
        let mut printed = self.printed.get(piece).into_iter().flatten().filter_map(|&code| allowed(Some(code)));
        if let Some(value) = printed.next() {
            return if printed.next().is_some() { Meaning::Ambiguous } else { value };
        }
        let folded = || {
            let codes = (!self.folded.is_empty()).then(|| self.folded.get(&piece.to_lowercase()))??;
            Some(codes[0]).filter(|&code| codes.len() == 1 && allowed(Some(code)).is_some())
        };
        if self.truths != [None, None] {
            match piece {
                "#" | "1" | "true" | "True" | "TRUE" => return allowed(self.truths[1]).unwrap_or(Meaning::Foreign),
                "o" | "O" | "0" | "false" | "False" | "FALSE" => {
                    return allowed(self.truths[0]).unwrap_or(Meaning::Foreign);
                }
                "x" | "X" => return Meaning::Cross,
                _ => {}
            }
        }
        let number = match piece.as_bytes() {
            b"x" | b"X" => return folded().map_or(Meaning::Empty, Meaning::EmptyOrFolded),
            b"?" | b"*" => return Meaning::Empty,
            _ if is_empty_mark(piece) => return Meaning::Empty,
            &[letter] if letter.is_ascii_alphabetic() => Some(i64::from(letter.to_ascii_lowercase() - b'a') + 10),
            [b'+', ..] => None,
            _ => piece.parse().ok(),
        };
        let otherwise = if number == Some(0) { Meaning::Zero } else { Meaning::Foreign };
        let value = allowed(number.and_then(|number| self.coding.encode(&Value::Int(number))));
        value.or_else(|| folded().map(Meaning::Folded)).unwrap_or(otherwise)
    }
}
