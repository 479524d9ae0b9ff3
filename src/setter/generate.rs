//! New puzzles with exactly one solution and no clue to spare.

use super::given::GivenMap;
use super::inscribe::Inscriber;
use super::invent::{Brief, inventable};
use super::refusals::refuse_selections;
use super::thin::Picture;
use super::{Creation, Grade, Hinter, Recipe, Reload};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Puzzle};
use crate::solve::{Options, Solver, map_in_order};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Tries in a row that may fail before the job is given up.
const MOST_FAILURES: u64 = 200;

/// Thins the picture in a param, or invents all the declared clues, or makes clues for the `given` map. Each try has a
/// seed of its own, so the puzzles are the same on any number of threads.
pub fn generate(
    puzzle: &Arc<Puzzle>,
    clues: &[Clue],
    reload: &Reload,
    recipe: &Recipe,
    options: &Options,
    emit: &mut dyn FnMut(Creation),
) -> Result<(), Halt> {
    if let Some(param) = recipe.thin {
        let picture = Picture::new(puzzle, clues, (param, reload), recipe, options)?;
        return keep_trying(&|random| picture.create(random).map(Some), recipe, options, emit);
    }
    if let Some((size, own)) = recipe.size.zip(inventable(puzzle)) {
        refuse_selections(&puzzle.program)?;
        let brief = Brief::new(puzzle, own, size, recipe.symmetric)?;
        let create = |random: &mut Pcg64| brief.create(reload, recipe.grade, options, random).map(Some);
        return keep_trying(&create, &Recipe { grade: None, ..*recipe }, options, emit);
    }
    let inscriber = Inscriber::new(puzzle, reload)?;
    let (puzzle, clues) = inscriber.as_ref().map_or((puzzle, clues), |it| (&it.bare.0, &it.bare.1));
    let map = GivenMap::new(puzzle, clues, recipe)?;
    let solver = Solver::new(puzzle, &map.other_clues, options)?;
    let fork = solver.forker();
    let create = |random: &mut Pcg64| match (map.create(&mut fork(), random)?, &inscriber) {
        (Some(creation), Some(inscriber)) => inscriber.inscribe(creation, options).map(Some),
        (creation, _) => Ok(creation),
    };
    keep_trying(&create, recipe, options, emit)
}

type Create<'a> = dyn Fn(&mut Pcg64) -> Result<Option<Creation>, Halt> + Sync + 'a;

enum Try {
    Made(Box<Creation>),
    Ambiguous,
    OtherGrade(Grade),
}

fn keep_trying(
    create: &Create,
    recipe: &Recipe,
    options: &Options,
    emit: &mut dyn FnMut(Creation),
) -> Result<(), Halt> {
    let attempt = |mut random: Pcg64| {
        let Some(creation) = create(&mut random)? else { return Ok(Try::Ambiguous) };
        Ok(match recipe.grade {
            Some(grade) if Hinter::new(&creation.puzzle, &creation.clues)?.grade_up_to(grade)? != grade => {
                Try::OtherGrade(grade)
            }
            _ => Try::Made(Box::new(creation)),
        })
    };
    let mut seeds = Pcg64::seed_from_u64(recipe.seed);
    let (mut made, mut failures, mut outcome) = (0, 0, Ok(()));
    while made < recipe.number && outcome.is_ok() {
        // No more tries are begun than are likely to be needed, since every one that is begun is waited for.
        let tries = (recipe.number - made).max(if recipe.grade.is_some() { options.threads as u64 } else { 1 });
        let tries = (0..tries).map(|_| Pcg64::from_rng(&mut seeds));
        map_in_order(options.threads, tries, attempt, |result: Result<Try, Halt>| {
            match result {
                Ok(Try::Made(creation)) => {
                    (made, failures) = (made + 1, 0);
                    emit(*creation);
                    options.progress.set_share(made as usize, recipe.number as usize);
                    options.progress.set_status(format!("{made} of {} puzzles made", recipe.number));
                }
                Ok(_) if failures + 1 < MOST_FAILURES => failures += 1,
                Ok(Try::Ambiguous) => outcome = Err(too_ambiguous().into()),
                Ok(Try::OtherGrade(grade)) => outcome = Err(never_graded(grade).into()),
                Err(halt) => outcome = Err(halt),
            }
            if made < recipe.number && outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    outcome
}

fn too_ambiguous() -> Diagnostic {
    Diagnostic::error(format!("in {MOST_FAILURES} tries, even a clue in every cell left several solutions")).help(
        "`generate` needs a `given` map that decides the other unknowns; make them `hidden` if they do not matter",
    )
}

fn never_graded(grade: Grade) -> Diagnostic {
    Diagnostic::error(format!("none of {MOST_FAILURES} puzzles with no clue to spare was {}", grade.name()))
        .help("try another difficulty, or a board of another size")
}
