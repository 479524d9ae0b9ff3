//! New clues for the map that has a `given`.

use super::fewest::{Orbit, Search};
use super::mix::random_solution;
use super::reasoner::fact;
use super::refusals::refuse_selections;
use super::turning::{orbits, points};
use super::visible::visible_parts;
use super::{Creation, Economy, Recipe, Spelled, first_two};
use crate::clues::Sheet;
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Clue, Group, Puzzle};
use crate::model::Lit;
use crate::program::{ClueForm, Program, Role};
use crate::render::truth_mark;
use crate::solve::Solver;
use crate::value::{Domain, Map, Shape, Value};
use rand::Rng;
use rand::seq::SliceRandom;

pub struct GivenMap<'a> {
    puzzle: &'a Puzzle,
    group: &'a Group,
    span: Span,
    /// Those of other maps, which stay.
    pub other_clues: Vec<Clue>,
    /// Positions in the map.
    orbits: Vec<Vec<usize>>,
    /// Whether to look beyond clues with none to spare, for fewer.
    wants_fewest: bool,
}

impl<'a> GivenMap<'a> {
    pub fn new(puzzle: &'a Puzzle, clues: &[Clue], recipe: &Recipe) -> Result<Self, Diagnostic> {
        let program = &puzzle.program;
        let group_of = |target| puzzle.groups.iter().find(|group| group.global == target);
        let Some((group, span)) = program.givens.first().and_then(|given| Some((group_of(given.target)?, given.span)))
        else {
            return Err(Diagnostic::error(
                "`generate` needs `clue` statements or a map with a `given`, but this spec has neither",
            )
            .help("add one, such as `given g = {}`; or if the clues are a picture in a param, use `--thin NAME`"));
        };
        refuse_selections(program)?;
        let cells: Vec<_> = group.unknowns.clone().map(|unknown| key_points(puzzle, unknown)).collect();
        let other_clues = clues.iter().filter(|clue| !group.unknowns.contains(&clue.unknown)).copied().collect();
        let is_seen = group.role == Role::Visible && program.answer.is_none();
        let wants_fewest = is_seen && recipe.grade.is_none() && has_layout(program);
        Ok(Self { puzzle, group, span, other_clues, orbits: orbits(&cells, recipe.symmetric)?, wants_fewest })
    }

    /// `None` if even a clue in every cell would not single out the solution that was drawn.
    pub fn create(&self, solver: &mut Solver, random: &mut impl Rng) -> Result<Option<Creation>, Halt> {
        // Clues that describe other unknowns come last: chosen first, they would favour solutions with rare clues.
        let mut order: Vec<u32> = visible_parts(self.puzzle).collect();
        order.shuffle(random);
        order.sort_by_cached_key(|unknown| self.group.unknowns.contains(unknown));
        let unsolvable = || Diagnostic::error("`generate` needs rules that have a solution, but these have none");
        let solution = random_solution(solver, &order, random)?.ok_or_else(unsolvable)?;
        let clue = |&position: &usize| {
            let unknown = self.group.unknowns.start + position as u32;
            Clue { unknown, code: solution[unknown as usize], span: self.span }
        };
        let mut all: Vec<Orbit> = self.orbits.iter().map(|orbit| orbit.iter().map(clue).collect()).collect();
        all.shuffle(random);
        if !is_unique(solver, &all.concat())? {
            return Ok(None);
        }
        let mut needed = self.needed(solver, all.clone())?;
        if self.wants_fewest {
            let fewer = Search::new(solver, &all).fewest(needed, random)?;
            needed = self.needed(solver, fewer)?;
        }
        let mut clues = needed.concat();
        clues.sort_by_cached_key(|clue| clue.unknown);
        self.finish(solver, &clues).map(Some)
    }

    /// Of clues with one solution, those that stay when each in turn is dropped if it can be.
    fn needed(&self, solver: &mut Solver, mut untried: Vec<Orbit>) -> Result<Vec<Orbit>, Halt> {
        let mut needed = vec![];
        while let Some(orbit) = untried.pop() {
            let rest: Vec<Clue> = needed.iter().chain(&untried).flatten().copied().collect();
            if !self.can_drop(solver, &orbit, &rest)? {
                needed.push(orbit);
            }
        }
        Ok(needed)
    }

    /// Whether the solution stays unique without the orbit's clues, given that it is with them.
    fn can_drop(&self, solver: &mut Solver, orbit: &[Clue], rest: &[Clue]) -> Result<bool, Halt> {
        if self.group.role == Role::Hidden || self.puzzle.program.answer.is_some() {
            return is_unique(solver, rest);
        }
        // Any other solution must differ in one of the orbit's cells.
        for clue in orbit {
            let facts: Vec<Lit> = rest.iter().map(fact).chain([!fact(clue)]).collect();
            if solver.count_where(&facts, 1, None)? > 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Solves the puzzle afresh, so that the evaluator sees its solution.
    fn finish(&self, solver: &mut Solver, clues: &[Clue]) -> Result<Creation, Halt> {
        solver.assume(clues);
        let Ok([solution]) = <[_; 1]>::try_from(first_two(solver, false)?) else {
            return Err(
                Diagnostic::error("internal error: the generated clues do not have exactly one solution").into()
            );
        };
        let mut codes = vec![None; self.group.unknowns.len()];
        for clue in clues {
            codes[(clue.unknown - self.group.unknowns.start) as usize] = Some(clue.code);
        }
        let domains: Vec<&Domain> =
            self.group.unknowns.clone().map(|it| &self.puzzle.unknowns[it as usize].domain).collect();
        let values: Vec<Option<Value>> =
            domains.iter().zip(&codes).map(|(domain, code)| code.map(|code| domain.coding.decode(code))).collect();
        let sheet = self.sheet(domains.iter().zip(&values).map(|(domain, value)| cell_text(domain, value.as_ref())));
        let read = self.puzzle.reader(self.group).text(&sheet.lines());
        let reads_back = read.is_ok_and(|cells| cells.into_iter().map(|cell| cell.map(|cell| cell.0)).eq(codes));
        let spelled = match self.puzzle.program.clues_param() {
            _ if !reads_back => Spelled::Unspellable,
            Some(_) => Spelled::ForNamedMap,
            None => Spelled::ForMap,
        };
        let values: Vec<Value> = values.into_iter().map(|value| value.unwrap_or(Value::Blank)).collect();
        let picture = match &self.group.value {
            Value::Map(map) => Map::new(map.keys().clone(), values).into(),
            _ => values.into(),
        };
        let (puzzle, count, clues) = (solver.puzzle().clone(), clues.len(), [&self.other_clues[..], clues].concat());
        Ok(Creation { puzzle, clues, solution, picture, sheet, count, spelled, economy: Economy::Minimal })
    }

    /// The map's cells, in the rows of their keys.
    fn sheet(&self, cells: impl Iterator<Item = String>) -> Sheet {
        let row = |unknown: u32| key_points(self.puzzle, unknown).first().map(|point| point.0);
        let cells: Vec<_> = self.group.unknowns.clone().map(row).zip(cells).collect();
        let rows = cells.chunk_by(|a, b| a.0 == b.0);
        Sheet { rows: rows.map(|row| row.iter().map(|cell| cell.1.clone()).collect()).collect() }
    }
}

/// Whether the spec declares clues that no `given` takes, such as lines and cages.
fn has_layout(program: &Program) -> bool {
    let given = program.needed(program.givens.iter().map(|given| &given.clues.expr));
    program.constraints.as_ref().is_some_and(|constraints| constraints.imposed.is_some())
        || program.clue_forms.iter().flat_map(ClueForm::globals).any(|layer| !given.contains(&layer))
}

/// Points out the `given`s of other maps than the one that gets new clues, if there are any.
pub fn other_givens(program: &Program) -> Option<Diagnostic> {
    let first = program.givens.first()?;
    let other = program.givens.iter().find(|given| given.target != first.target)?;
    let [map, other_map] = [first, other].map(|given| &program.globals[given.target as usize].name);
    let warning = Diagnostic::warning(format!("`generate` makes clues only for `{map}`, whose `given` comes first"));
    Some(warning.label(other.span, "these clues stay as they are").help(format!(
        "read the new clues with `--given {map}=FILE`; to make clues for `{other_map}` instead, put its `given` first"
    )))
}

/// A clue, or else a mark for an empty cell that is no value of the domain.
fn cell_text(domain: &Domain, clue: Option<&Value>) -> String {
    match clue {
        Some(Value::Bool(truth)) => truth_mark(*truth).into(),
        Some(value) => value.to_string(),
        None => [".", "_", "?"].into_iter().find(|&mark| domain.code_of(&mark.into()).is_none()).unwrap_or("*").into(),
    }
}

fn key_points(puzzle: &Puzzle, unknown: u32) -> Vec<(i64, i64)> {
    let unknown = &puzzle.unknowns[unknown as usize];
    let board = if let Value::Map(map) = &puzzle.groups[unknown.group as usize].value { map.board() } else { None };
    let in_cuboid =
        board.filter(|board| board.shape() == Shape::Cuboid).and_then(|board| board.locate(unknown.key.as_ref()?));
    in_cuboid.map_or_else(|| unknown.key.iter().flat_map(points).collect(), |point| vec![point])
}

fn is_unique(solver: &mut Solver, clues: &[Clue]) -> Result<bool, Halt> {
    solver.assume(clues);
    let count = solver.count(Some(2), false);
    solver.assume(&[]);
    Ok(count? == 1_u8.into())
}
