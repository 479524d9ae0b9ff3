//! The reader of declared clues, and of plain pictures.

use super::mutate::Mutator;
use super::{Target, run};
use crate::clues::Sections;
use crate::clues::declared::tests::{Genre, genres};
use crate::clues::plain::Plain;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const MARKS: &str = "0 1 2 9 12 3.0 . - ? + | , ; # x o W A 2> 3\\ 6x é ─ \" // --- ``` ---- ,,, Title A,B,C 1,2,3";

/// An input starts with a line that has its genre's position.
struct Declared(Vec<(Genre, Mutator)>);

impl Target for Declared {
    fn input(&self, random: &mut Pcg64) -> String {
        let positions: Vec<_> = (0..self.0.len()).collect();
        let &position = positions.choose(random).unwrap();
        format!("{position}\n{}", self.0[position].1.mutant(random))
    }

    fn check(&self, input: &str, _: &mut Pcg64) -> bool {
        let (position, text) = input.split_once('\n').unwrap();
        let genre = &self.0[position.parse::<usize>().unwrap()].0;
        let default = genre.own().sheet.lines();
        if let Some(Err(error)) = Plain::new(default.trim_end()).map(|plain| plain.tidied(text, true)) {
            assert!(text.get(error.bytes.clone()).is_some(), "{error:?}");
        }
        let (mut sections, mut entries) = (Sections::new(genre.form().division()), vec![]);
        text.split(['\n', '\r']).for_each(|line| sections.push(line, &mut entries));
        sections.finish(&mut entries);
        assert!(entries.is_sorted_by(|a, b| a.line < b.line));
        match genre.form().read(text) {
            Ok(reading) => {
                // Rows that count up were taken for clues only beside what the sheet has lost.
                let again = genre.form().read(&reading.sheet.lines());
                assert!(
                    again.is_err() || again.is_ok_and(|again| again.values == reading.values),
                    "{}",
                    reading.sheet.lines()
                );
                assert!(reading.slots.iter().flatten().all(|slot| text.get(slot.bytes.clone()).is_some()));
                true
            }
            Err(error) => {
                assert!(text.get(error.bytes.clone()).is_some(), "{error:?}");
                false
            }
        }
    }
}

#[test]
fn declared_clues_are_written_as_they_were_read_or_get_an_error_within_the_text() {
    let with_mutator = |genre: Genre| {
        let sheet = &genre.own().sheet;
        let fields = sheet.rows.iter().map(|row| row.join(",").replace('.', "") + "\n").collect();
        let corpus = vec![sheet.lines(), sheet.line_of_rows(), sheet.line_of_rows().replace(" // ", "\n"), fields];
        let words = MARKS.split(' ').chain([" ", "\t", "\n", "\r", "\n\n", "\n# "]).collect();
        (genre, Mutator { corpus, words, wrappers: &[("\"", "\""), ("|", "|"), (",", ",")] })
    };
    run(1000, Declared(genres().into_iter().map(with_mutator).collect()));
}
