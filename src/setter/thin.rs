//! Fewer clues in a param that holds a picture.

use super::generate::{Creation, Recipe};
use super::turning::{orbits, points};
use super::unique::Solutions;
use super::{Sheet, first_two};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Puzzle};
use crate::program::GlobalId;
use crate::solve::{Options, Solver};
use crate::value::{Map, Value};
use rand::Rng;
use rand::seq::SliceRandom;
use std::sync::Arc;

/// Gives the puzzle and its clues with this value for the param.
pub type Reload<'a> = dyn Fn(Value) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> + Sync + 'a;

const EMPTY: &str = ".";

pub struct Picture<'a> {
    reload: &'a Reload<'a>,
    options: Options,
    /// The param's value: a text, or a map.
    value: &'a Value,
    sheet: Sheet,
    /// Positions among the cells of the sheet, in reading order.
    orbits: Vec<Vec<usize>>,
    solution: Solutions,
}

impl<'a> Picture<'a> {
    pub fn new(
        puzzle: &'a Arc<Puzzle>,
        clues: &[Clue],
        (param, reload): (GlobalId, &'a Reload<'a>),
        recipe: &Recipe,
        options: &Options,
    ) -> Result<Self, Halt> {
        let global = &puzzle.program.globals[param as usize];
        let needs = |what: &str| Diagnostic::error(format!("`--thin` needs {what}")).at(global.span);
        let value = puzzle.constant(param).unwrap_or(&Value::Blank);
        let sheet =
            sheet_of(value).ok_or_else(|| needs(&format!("a picture, but `{}` is {}", global.name, value.brief())))?;
        let rows = (0..).zip(&sheet.rows);
        let cells: Vec<_> =
            rows.flat_map(|(row, cells)| (0..cells.len() as i64).map(move |column| vec![(row, column)])).collect();
        let solution = Solutions::of(&mut Solver::new(puzzle, clues, options)?, Some(2))?;
        if solution.len() != 1 {
            let number = if solution.len() == 0 { "none" } else { "several" };
            return Err(needs(&format!("a picture with one solution, but this has {number}")).into());
        }
        let options = Options { threads: 1, progress: Arc::default(), ..options.clone() };
        let picture = Self { reload, options, value, orbits: orbits(&cells, recipe.symmetric)?, sheet, solution };
        if !picture.keeps_solution(&picture.blanks())? {
            let help = "the spec should read it with `picture`, or take it as a map";
            return Err(needs("a picture that means the same with spaces between its cells").help(help).into());
        }
        Ok(picture)
    }

    /// For each cell, whether it is blank from the start.
    fn blanks(&self) -> Vec<bool> {
        self.sheet.rows.iter().flatten().map(|cell| cell == EMPTY).collect()
    }

    pub fn create(&self, random: &mut impl Rng) -> Result<Creation, Halt> {
        let mut blank = self.blanks();
        let mut orbits: Vec<&Vec<usize>> =
            self.orbits.iter().filter(|orbit| orbit.iter().any(|&cell| !blank[cell])).collect();
        orbits.shuffle(random);
        // A blank may itself say something, so a clue that was needed can become spare when another goes.
        let mut failures = 0;
        while failures < orbits.len() {
            let mut thinner = blank.clone();
            orbits[0].iter().for_each(|&cell| thinner[cell] = true);
            if self.keeps_solution(&thinner)? {
                (blank, failures) = (thinner, 0);
                orbits.remove(0);
            } else {
                failures += 1;
                orbits.rotate_left(1);
            }
        }
        let (sheet, value) = self.thinned(&blank);
        let (puzzle, clues) = (self.reload)(value)?;
        let solution = first_two(&mut Solver::new(&puzzle, &clues, &self.options)?, false)?.swap_remove(0);
        let cell = |text: &String| match text.parse() {
            Ok(number) => Value::Int(number),
            Err(_) if text == EMPTY => Value::Blank,
            Err(_) => Value::text(text),
        };
        let picture =
            sheet.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().into()).collect::<Vec<Value>>().into();
        let count = blank.iter().filter(|&&blank| !blank).count();
        let reads_back = matches!(self.value, Value::Text(_));
        Ok(Creation { puzzle, clues, solution, picture, sheet, count, reads_back })
    }

    /// A picture that the spec cannot read has no solution.
    fn keeps_solution(&self, blank: &[bool]) -> Result<bool, Halt> {
        let verdict = (self.reload)(self.thinned(blank).1)
            .and_then(|(puzzle, clues)| self.solution.are_all_of(&mut Solver::new(&puzzle, &clues, &self.options)?));
        if let Err(Halt::Mistake(_)) = verdict { Ok(false) } else { verdict }
    }

    fn thinned(&self, blank: &[bool]) -> (Sheet, Value) {
        let mut sheet = self.sheet.clone();
        sheet.rows.iter_mut().flatten().zip(blank).filter(|cell| *cell.1).for_each(|cell| *cell.0 = EMPTY.into());
        let value = if let Value::Map(map) = self.value {
            let values =
                map.values().iter().zip(blank).map(|(value, &blank)| if blank { Value::Blank } else { value.clone() });
            Map::new(map.keys().clone(), values.collect::<Vec<_>>()).into()
        } else {
            sheet.lines().trim_end().into()
        };
        (sheet, value)
    }
}

/// The cells as `picture` sees them. A blank line between pictures is an empty row.
fn sheet_of(value: &Value) -> Option<Sheet> {
    let rows = match value {
        Value::Text(text) => {
            let lines = text.as_str().trim().lines().map(str::trim);
            let is_spaced = lines.clone().any(|line| line.contains(char::is_whitespace));
            let cells = |line: &str| {
                if is_spaced {
                    line.split_whitespace().map(Into::into).collect()
                } else {
                    line.chars().map(Into::into).collect()
                }
            };
            lines.map(cells).collect()
        }
        Value::Map(map) => {
            let entries: Vec<_> =
                map.iter().map(|(key, value)| (points(key).first().map(|point| point.0), value)).collect();
            let text =
                |entry: &(_, &Value)| if let Value::Blank = entry.1 { EMPTY.into() } else { entry.1.to_string() };
            entries.chunk_by(|a, b| a.0 == b.0).map(|row| row.iter().map(text).collect()).collect()
        }
        _ => return None,
    };
    Some(Sheet { rows })
}
