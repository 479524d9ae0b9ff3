//! Fewer clues in a param that holds a picture.

use super::first_two;
use super::page::{CluePlace, Page, Reload, picture_of};
use super::turning::{lopsided, orbits};
use super::unique::Solutions;
use super::{Creation, Economy, Recipe, Spelled};
use crate::clues::Sheet;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Puzzle};
use crate::program::GlobalId;
use crate::solve::{Options, Solver};
use crate::value::Value;
use rand::Rng;
use rand::seq::SliceRandom;
use std::sync::Arc;

pub struct Picture<'a> {
    reload: &'a Reload<'a>,
    options: Options,
    page: Page,
    /// Positions among the page's places.
    orbits: Vec<Vec<usize>>,
    solution: Solutions,
}

impl<'a> Picture<'a> {
    pub fn new(
        puzzle: &Arc<Puzzle>,
        clues: &[Clue],
        (param, reload): (GlobalId, &'a Reload<'a>),
        recipe: &Recipe,
        options: &Options,
    ) -> Result<Self, Halt> {
        let global = &puzzle.program.globals[param as usize];
        let needs = |what: &str| Diagnostic::error(format!("`--thin` needs {what}")).at(global.span);
        let value = || puzzle.constant(param).unwrap_or(&Value::Blank).brief();
        let page = Page::of(puzzle, param)
            .ok_or_else(|| needs(&format!("a picture, but `{}` is {}", global.name, value())))?;
        let solution = Solutions::of(&mut Solver::new(puzzle, clues, options)?, Some(2))?;
        if solution.len() != 1 {
            let number = if solution.len() == 0 { "none" } else { "several" };
            return Err(needs(&format!("a picture with one solution, but this has {number}")).into());
        }
        let options = Options { threads: 1, progress: Arc::default(), ..options.clone() };
        let picture = Self { reload, options, orbits: orbits_of(&page, recipe.symmetric)?, page, solution };
        if !picture.keeps_solution(&picture.page.sheet)? {
            let help = "the spec should read it with `clue` or `picture`, or take it as a map";
            return Err(needs("a picture that means the same with spaces between its cells").help(help).into());
        }
        Ok(picture)
    }

    pub fn create(&self, random: &mut impl Rng) -> Result<Creation, Halt> {
        let (mut sheet, places) = (self.page.sheet.clone(), &self.page.places);
        let mut orbits: Vec<&Vec<usize>> =
            self.orbits.iter().filter(|orbit| orbit.iter().any(|&place| !places[place].is_empty(&sheet))).collect();
        orbits.shuffle(random);
        // A blank may itself say something, so a clue that was needed can become spare when another goes.
        let mut failures = 0;
        while failures < orbits.len() {
            let mut thinner = sheet.clone();
            orbits[0].iter().for_each(|&place| places[place].rub_out(&mut thinner));
            if self.keeps_solution(&thinner)? {
                (sheet, failures) = (thinner, 0);
                orbits.remove(0);
            } else {
                failures += 1;
                orbits.rotate_left(1);
            }
        }
        let (puzzle, clues) = (self.reload)(self.page.param, self.page.value(&sheet))?;
        let solution = first_two(&mut Solver::new(&puzzle, &clues, &self.options)?, false)?.swap_remove(0);
        let picture = picture_of(&sheet);
        let count = places.iter().filter(|place| !place.is_empty(&sheet)).count();
        let spelled = if self.page.is_text() { Spelled::ForParam } else { Spelled::ParamIsMap };
        Ok(Creation { puzzle, clues, solution, picture, sheet, count, spelled, economy: Economy::Minimal })
    }

    fn keeps_solution(&self, sheet: &Sheet) -> Result<bool, Halt> {
        self.solution.survive((self.reload)(self.page.param, self.page.value(sheet)), &self.options)
    }
}

/// Each layer of cells or edges turns on its own. The margins turn together, into one another.
fn orbits_of(page: &Page, symmetric: bool) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let is_in_margin = |place: &CluePlace| matches!(place.key, Value::Int(_));
    let turn_together = |a: &CluePlace, b: &CluePlace| {
        (is_in_margin(a) && is_in_margin(b)) || (a.layer == b.layer && (a.layer.is_some() || a.point < b.point))
    };
    let (mut all, mut start) = (vec![], 0);
    for places in page.places.chunk_by(turn_together) {
        let points: Vec<_> = places.iter().map(|place| vec![place.point]).collect();
        // Cages, and margins on two sides only, have no half turn.
        let own = orbits(&points, symmetric)
            .or_else(|_| if page.is_declared { orbits(&points, false) } else { Err(lopsided()) })?;
        all.extend(own.into_iter().map(|orbit| orbit.into_iter().map(|place| start + place).collect()));
        start += places.len();
    }
    Ok(all)
}
