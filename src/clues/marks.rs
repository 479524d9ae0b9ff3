//! What the text of one cell means.

use crate::int_set::IntSet;
use crate::value::{Coding, Domain, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Value(i64),
    Empty,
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
        Self { spellings, cells, ascii }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn meaning(&self, cell: usize, piece: &str) -> Meaning {
        let (codes, spelling) = &self.cells[cell];
        let spelling = &self.spellings[*spelling];
        spelling.plain_meaning(codes, piece).unwrap_or_else(|| spelling.meaning_with_decimals(codes, piece))
    }

    /// Whether some cell could be written so. A decimal such as `1.0` does not count, as it may also be three cells.
    #[inline]
    pub fn is_mark(&self, piece: &str) -> bool {
        match *piece.as_bytes() {
            [byte] => self.is_ascii_mark(byte),
            _ => is_mark(&self.spellings, piece),
        }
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

/// The `3` of `3.0`, which is how a spreadsheet may save an integer.
pub fn whole_part(piece: &str) -> Option<&str> {
    let (whole, decimals) = piece.split_once('.')?;
    (whole.parse::<i64>().is_ok() && !decimals.is_empty() && decimals.bytes().all(|byte| byte == b'0')).then_some(whole)
}

fn is_mark(spellings: &[Spelling], piece: &str) -> bool {
    spellings.iter().any(|spelling| spelling.meaning(&spelling.used, piece) != Meaning::Foreign)
}

impl Spelling {
    fn new(coding: &Coding, used: IntSet) -> Self {
        let mut printed = FxHashMap::<_, SmallVec<_>>::default();
        if matches!(coding, Coding::Palette(_)) {
            for code in used.iter() {
                printed.entry(coding.decode(code).to_string()).or_default().push(code);
            }
        }
        let code =
            |truth| coding.encode(&Value::Bool(truth)).filter(|&code| matches!(coding.decode(code), Value::Bool(_)));
        Self { coding: coding.clone(), printed, truths: [false, true].map(code), used }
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
        if self.truths != [None, None] {
            match piece {
                "#" | "1" | "true" | "TRUE" => return allowed(self.truths[1]).unwrap_or(Meaning::Foreign),
                "o" | "O" | "0" | "false" | "FALSE" => return allowed(self.truths[0]).unwrap_or(Meaning::Foreign),
                "x" | "X" => return Meaning::Cross,
                _ => {}
            }
        }
        let number = match piece.as_bytes() {
            b"" | b"." | b"_" | b"?" | b"-" | b"*" | b"x" | b"X" => return Meaning::Empty,
            &[letter] if letter.is_ascii_alphabetic() => Some(i64::from(letter.to_ascii_lowercase() - b'a') + 10),
            [b'+', ..] => None,
            _ => piece.parse().ok(),
        };
        let otherwise = if number == Some(0) { Meaning::Zero } else { Meaning::Foreign };
        allowed(number.and_then(|number| self.coding.encode(&Value::Int(number)))).unwrap_or(otherwise)
    }
}
