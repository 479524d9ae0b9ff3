//! The decoders of other programs' formats.

use super::mutate::Mutator;
use super::{Target, run};
use crate::api::formats::decode;
use crate::diagnostic::{Halt, Span};
use crate::stop::Stop;
use rand_pcg::Pcg64;

const CORPUS: [&str; 17] = [
    "5x4:02a332e22b3b3a",
    "<http://localhost:8000/p.html?nurikabe%2F2/2/.h2&a=b#c>",
    "columns 2\nrows 1\nrows\n1\n\n2015 was the year\ncolumns\n1",
    "2x3:b3_1a5d4c2b6_6b5c2d5a1_6b",
    "4x4:zz12_16zzzzzzzt",
    "5x4t0:02a332e22b3b3a",
    "6x6:BhBhBaBaWWfBdB",
    "3x4:2.1/1/2/1/2/1/1.1",
    "7x7t0#12345",
    "https://example.org/puzzles/js/loopy.html#2x1t0%3A3a",
    "https://puzz.link/p?sudoku/4/4/1h4n2h3",
    "https://puzz.link/p?slither/4/2/18g.2c",
    "http://pzv.jp/p.html?mashu_edit/4/2/b2c",
    "https://puzz.link/p?nurikabe/3/2/a-1fh+1002",
    "https://puzz.link/p?nonogram/3/4/211g2g1i113g",
    "title \"Steps\"\nwidth 3\nheight 4\n\nrows\n1\n\n1,1\n3\n\ncolumns\n1,2\n1\n2\n\ngoal \"100000101111\"\n",
    "height 1\r\nwidth 2\r\ncolumns\r\n0\r\n\r\n1\r\nrows\r\n1\r\n",
];
const WORDS: &str = "0 1 4 9 a f g z B W _ - + = % . , / : x t0 j # ? %3A rows columns width sudoku nonogram mashu";

struct Decoders(Mutator);

impl Target for Decoders {
    fn input(&self, random: &mut Pcg64) -> String {
        self.0.mutant(random)
    }

    fn check(&self, text: &str, _: &mut Pcg64) -> bool {
        let decoded = match decode(text, Span::default(), &Stop::default()) {
            Ok(Some(decoded)) => decoded,
            Ok(None) => return false,
            // Any other message comes from a fault in the decoder itself.
            Err(Halt::Mistake(refusal)) if refusal.0.message.starts_with("cannot read these clues (") => return false,
            Err(halt) => panic!("{halt:?}"),
        };
        let clues = &decoded.clues;
        if decoded.genre == "Nonogram" {
            assert!(clues.starts_with("[[[") && clues.chars().all(|c| "[], 0123456789".contains(c)), "{clues}");
        } else {
            let is_cell =
                |cell: &str| matches!(cell, "." | "?" | "W" | "B") || cell.bytes().all(|c| c.is_ascii_digit());
            let widths: Vec<_> = clues.lines().map(|row| row.split(' ').count()).collect();
            assert!(clues.split_whitespace().all(is_cell) && widths.iter().all(|&width| width == widths[0]), "{clues}");
        }
        true
    }
}

#[test]
fn the_decoders_give_well_formed_clues_or_a_reason_for_refusing() {
    let words = WORDS.split(' ').chain([" ", "\n"]).collect();
    run(500, Decoders(Mutator { corpus: CORPUS.map(String::from).into(), words, wrappers: &[(" ", "\n")] }));
}
