//! Every bundled genre's own puzzle, saved in the ways that people save them.

use super::{Form, Reading};
use crate::api::setup::Setup;
use crate::bundled;
use crate::clues::{Sections, Sheet};
use crate::eval::Puzzle;
use crate::files::NoFiles;
use crate::stop::Stop;
use std::sync::Arc;

pub struct Genre {
    pub name: &'static str,
    puzzle: Arc<Puzzle>,
}

impl Genre {
    pub fn form(&self) -> &Form {
        &self.puzzle.declared[0].form
    }

    pub fn own(&self) -> &Reading {
        self.puzzle.declared[0].reading.as_ref().unwrap()
    }

    /// Whether the text gives the genre's own puzzle, or else the error. It must not give another.
    fn reads(&self, text: &str) -> Result<(), String> {
        let reading = self.form().read(text).map_err(|error| error.message)?;
        assert!(reading.values == self.own().values, "{} misreads:\n{text}", self.name);
        Ok(())
    }
}

/// Those whose clues are pictures.
pub fn genres() -> Vec<Genre> {
    let declared = bundled::examples().filter(|example| example.source.contains("\nclue "));
    let load = |example: &bundled::Example| {
        let setup = Setup::new(example.name, example.source, Arc::new(NoFiles), &Stop::default()).ok().unwrap();
        Genre { name: example.name, puzzle: setup.load(&[], &Stop::default()).unwrap().0 }
    };
    declared.map(load).filter(|genre| genre.puzzle.declared[0].reading.is_some()).collect()
}

/// The sheet with `between` for its spaces, and `empty` for its dots.
fn saved(sheet: &Sheet, between: &str, empty: &str) -> Vec<String> {
    let cell = |cell: &String| if cell == "." { empty.into() } else { cell.clone() };
    sheet.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(between)).collect()
}

fn each_row(rows: &[String], change: impl Fn(usize, &str) -> String) -> String {
    let pictures = rows
        .split(String::is_empty)
        .map(|rows| (1..).zip(rows).map(|(number, row)| change(number, row)).collect::<Vec<_>>().join("\n"));
    pictures.collect::<Vec<_>>().join("\n\n")
}

#[test]
fn ordinary_ways_of_saving_give_the_same_clues() {
    let genres = genres();
    assert!(genres.len() >= 42);
    for genre in genres {
        let sheet = &genre.own().sheet;
        let (rows, typed) = (saved(sheet, " ", "."), sheet.lines());
        let mut texts = vec![sheet.line_of_rows(), typed.replace('\n', "\r\n"), format!("```text\n{typed}```\n")];
        for title in
            ["Monday's puzzle", "PUZZLE", "No. 4512, Saturday 2026-03-14", "# by me", "Grid 12\n", "caf\u{fffd} noir"]
        {
            texts.extend([format!("{title}\n{typed}"), format!("{typed}{title}\n")]);
        }
        for between in [",", ";", "\t", ", "] {
            texts.extend([".", "_", "–"].map(|empty| saved(sheet, between, empty).join("\n")));
        }
        texts.push(each_row(&saved(sheet, "\",\"", "."), |_, row| format!("\"{row}\"")));
        texts.push(each_row(&rows, |_, row| format!("\t{row}  ")));
        texts.push(each_row(&saved(sheet, ", ", "."), |_, row| format!("[{row}],")));
        for text in texts {
            assert_eq!(genre.reads(&text), Ok(()), "{}:\n{text}", genre.name);
        }
    }
}

#[test]
fn a_spreadsheet_with_more_than_the_board_gives_the_same_clues_or_an_error() {
    let (mut read, mut refused) = (0, 0);
    for genre in genres() {
        let sheet = &genre.own().sheet;
        let width = sheet.rows.last().unwrap().len();
        for (between, empty) in [(",", ""), (",", "."), ("\t", ""), (" ", ".")] {
            let rows = saved(sheet, between, empty);
            let (body, gap) = (rows.join("\n"), between.repeat(width - 1));
            let numbers = |from: usize| (from..from + width).map(|number| number.to_string()).collect::<Vec<_>>();
            let letters: Vec<_> = ('A'..).take(width).map(String::from).collect();
            let names: Vec<_> = numbers(1).iter().map(|number| format!("col{number}")).collect();
            let numbered = each_row(&rows, |number, row| format!("{number}{between}{row}"));
            let mut texts = vec![
                body.clone(),
                body.replace("\n\n", &format!("\n{gap}\n")),
                body.replace('\n', "\n\n"),
                format!("Monday puzzle{gap}\n{body}"),
                format!("Monday puzzle{gap}\n{gap}\n{body}"),
                format!("{body}\n{gap}"),
                format!("{body}\n{gap}\n{gap}\nby the editor{gap}"),
                each_row(&rows, |_, row| format!("{row}{between}")),
                each_row(&rows, |number, row| format!("row{number}{between}{row}")),
                numbered.clone(),
            ];
            for headings in [numbers(0), numbers(1), letters, names].map(|labels| labels.join(between)) {
                texts.extend([format!("{headings}\n{body}"), format!("{between}{headings}\n{numbered}")]);
            }
            // A typed square whose first row counts up is taken as it stands, since Latin squares do.
            texts.retain(|text| {
                between != " "
                    || text.lines().count() != text.lines().last().unwrap().split(' ').count()
                    || *text == body
            });
            for text in texts {
                *if genre.reads(&text).is_ok() { &mut read } else { &mut refused } += 1;
            }
        }
    }
    assert!(read > refused, "{read} were read, and {refused} refused");
}

#[test]
fn case_matters_only_in_the_names_of_rooms() {
    for genre in genres().iter().filter(|genre| !genre.form().layers.iter().any(|layer| layer.place.is_rooms())) {
        let typed = genre.own().sheet.lines();
        for text in [typed.to_lowercase(), typed.to_uppercase()] {
            assert_eq!(genre.reads(&text), Ok(()), "{}:\n{text}", genre.name);
        }
    }
}

#[test]
fn a_stray_mark_anywhere_is_an_error_that_points_at_it() {
    for genre in genres() {
        let own = genre.own();
        let layers = genre.form().layers.iter().zip(&own.slots).filter(|(layer, _)| !layer.place.is_rooms());
        for (_, slots) in layers {
            for (slot, stray) in slots.iter().step_by(3).zip(["%", "oops", "@", "99!"].into_iter().cycle()) {
                let mut sheet = own.sheet.clone();
                sheet.rows[slot.spot.0][slot.spot.1] = stray.into();
                let text = sheet.lines();
                let error = genre.form().read(&text).err().unwrap_or_else(|| panic!("{} reads:\n{text}", genre.name));
                assert_eq!(&text[error.bytes], stray, "{}: {}\n{text}", genre.name, error.message);
            }
        }
    }
}

#[test]
fn a_row_with_a_cell_too_few_or_too_many_is_an_error() {
    for genre in genres() {
        let own = &genre.own().sheet;
        for row in (0..own.rows.len()).filter(|&row| !own.rows[row].is_empty()) {
            let (mut short, mut long) = (own.clone(), own.clone());
            short.rows[row].pop();
            long.rows[row].push(".".into());
            for text in [short.lines(), long.lines()] {
                assert!(genre.form().read(&text).is_err(), "{} reads:\n{text}", genre.name);
            }
        }
    }
}

#[test]
fn a_file_of_many_is_cut_at_separators_blank_lines_or_titles() {
    for genre in genres() {
        let sheet = &genre.own().sheet;
        let files = ["---\n", "\n", "\n\nAnother one\n", "Another one\n", "# another\n"]
            .map(|gap| vec![sheet.lines(); 3].join(gap));
        for file in files.into_iter().chain([sheet.line_of_rows().repeat(3)]) {
            let (mut sections, mut entries) = (Sections::new(genre.form().division()), vec![]);
            file.lines().for_each(|line| sections.push(line, &mut entries));
            sections.finish(&mut entries);
            let outcomes: Vec<_> = entries.iter().map(|entry| genre.reads(&entry.text)).collect();
            assert_eq!(outcomes, [Ok(()), Ok(()), Ok(())], "{}:\n{file}", genre.name);
            assert!(entries.iter().all(|entry| file.lines().nth(entry.line - 1) == entry.text.lines().next()));
            assert!(genre.form().read(&file).is_err(), "{} reads three as one:\n{file}", genre.name);
        }
    }
}

#[test]
fn a_long_file_is_cut_as_it_comes() {
    let genres = genres();
    let genre = genres.iter().find(|genre| genre.name == "killer").unwrap();
    let (mut sections, mut entries) = (Sections::new(genre.form().division()), vec![]);
    let one = genre.own().sheet.lines() + "\n";
    for line in one.repeat(600).lines() {
        sections.push(line, &mut entries);
        assert!(sections.held_bytes() < 300 * one.len());
    }
    sections.finish(&mut entries);
    assert_eq!(entries.len(), 600);
    assert!((0..).zip(&entries).all(|(number, entry)| entry.line == 20 * number + 1 && entry.text == one.trim_end()));
}
