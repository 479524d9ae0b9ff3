//! The reader of clue text and clue files.

use super::mutate::Mutator;
use super::{Target, run, texts_in};
use crate::clues::ClueError;
use crate::clues::given::tests::{FORMS, integers, listed, split};
use crate::clues::given::{Cells, Reader};
use crate::value::{Domain, Value};
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const MARKS: &str = "0 1 2 4 9 12 -3 3.0 . - * + = | , ; # x o Z é ─ \" \"\" ``` ---- ,,, Title";

struct Clues {
    mutator: Mutator,
    /// A domain, and the number of cells that have it.
    maps: Vec<(Domain, usize)>,
}

impl Target for Clues {
    fn input(&self, random: &mut Pcg64) -> String {
        self.mutator.mutant(random)
    }

    fn check(&self, file: &str, random: &mut Pcg64) -> bool {
        let file = &file.replace("\r\n", "\n").replace('\r', "\n");
        let (domain, size) = self.maps.choose(random).unwrap();
        let reader = Reader::new(
            &vec![domain; *size],
            if size.isqrt().pow(2) == *size { vec![size.isqrt(); size.isqrt()] } else { vec![] },
        );
        let check = |text: &str, read: &Result<Cells, ClueError>| match read {
            Ok(cells) => {
                let mut clues = cells.iter().flatten();
                assert_eq!(cells.len(), *size);
                assert!(clues.clone().is_sorted_by(|a, b| a.1.end <= b.1.start), "{cells:?}");
                assert!(clues.all(|(code, bytes)| domain.codes.contains(*code) && text.get(bytes.clone()).is_some()));
            }
            Err(error) => assert!(text.get(error.bytes.clone()).is_some(), "{error:?}"),
        };
        let (whole, entries) = (reader.file(file), split(&reader, file));
        check(file, &whole);
        check(file, &reader.text(file));
        assert!(entries.is_sorted_by(|a, b| a.offset + a.text.len() < b.offset && a.line < b.line));
        for entry in &entries {
            assert!(file[entry.offset..].starts_with(&entry.text));
            check(&entry.text, &reader.entry(entry));
        }
        let is_one_entry = entries.len() <= 1 && entries.iter().all(|entry| reader.entry(entry).is_ok());
        assert_eq!(whole.is_ok(), is_one_entry);
        is_one_entry
    }
}

#[test]
fn the_clue_reader_gives_values_of_the_domain_or_an_error_within_the_text() {
    let threes = FORMS.iter().flat_map(|&form| ["\n", "\n\n"].map(|gap| [form; 3].join(gap)));
    let forms = FORMS.iter().map(|&form| form.to_owned()).cycle().take(3 * FORMS.len());
    let corpus = forms.chain(threes).chain(texts_in("tests/cases/clues".as_ref())).collect();
    let words = MARKS.split(' ').chain([" ", "\t", "\n", "\r", "\n\n", "\n# "]).collect();
    let mixed = [Value::Blank, "é".into(), "#".into(), "+".into(), "12".into(), Value::Int(1)];
    let domains = [integers(1, 4), integers(-9, 9999), listed(&[false.into(), true.into()]), listed(&mixed)];
    let odd_maps = domains.iter().flat_map(|domain| [0, 1, 4, 15, 16].map(|size| (domain.clone(), size)));
    let usual_maps = [(integers(1, 4), 16), (integers(1, 9), 81)].into_iter().cycle().take(20);
    let mutator = Mutator { corpus, words, wrappers: &[("\"", "\""), ("|", "|"), (",", ",")] };
    run(500, Clues { mutator, maps: odd_maps.chain(usual_maps).collect() });
}
