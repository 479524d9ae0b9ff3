//! The solutions as a user sees them: merged by `answer`, sorted, up to symmetry, and limited.

use super::Solver;
use super::checker::{Checker, on_solution};
use super::job::Job;
use super::options::Listing;
use super::stream::Take;
use super::symmetry::Orbits;
use super::table::Table;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Evaluator, Puzzle};
use crate::program::{Figure, Role};
use crate::stop;
use crate::value::Value;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;

/// The progress is told of each solution up to this many, and then only of every such number.
const REPORTED_SINGLY: u64 = 256;

/// It has been checked against the source rules.
pub struct Solution<'a> {
    /// Those of hidden unknowns mean nothing.
    pub codes: &'a [i64],
    pub answer: Option<&'a Value>,
    /// Its value of the objective, which the codes may not show.
    pub best: Option<&'a Value>,
}

impl<'a> Solution<'a> {
    /// With no answer and no objective.
    pub fn plain(codes: &'a [i64]) -> Self {
        Self { codes, answer: None, best: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    pub count: u64,
    /// False if the listing was cut short, even just after the last solution.
    pub complete: bool,
}

/// Appends a solution's text. It runs on any thread.
pub type Print<'a> = dyn Fn(&Solution, &mut String) -> Result<(), Halt> + Sync + 'a;
/// Takes a solution and its text, in order and on the calling thread.
pub type Emit<'a> = dyn FnMut(&Solution, &str) -> ControlFlow<()> + 'a;

/// Appends the text of the solution with these codes.
pub type PrintCodes<'a> = dyn Fn(&[i64], &mut String) -> Result<(), Halt> + Sync + 'a;

/// How many solutions `run` prints unless it is told otherwise: what `find` says, or one for an objective or a plan.
pub fn default_limit(puzzle: &Puzzle) -> Result<Option<u64>, Halt> {
    let program = &puzzle.program;
    let Some(find) = &program.find else {
        return Ok((program.objective.is_some() || !program.moves.is_empty()).then_some(1));
    };
    match Evaluator::new(puzzle, &[]).value(find)? {
        Value::Int(limit) if limit > 0 => Ok(Some(limit as u64)),
        other => {
            let text = format!("`find` needs a whole number of at least 1, but this is {}", other.brief());
            Err(Diagnostic::error(text).at(find.expr.span).into())
        }
    }
}

pub(super) type EachSolution<'a> = dyn FnMut(&[i64]) -> Result<ControlFlow<()>, Halt> + 'a;

impl Solver {
    /// After a stop, it emits what was found, or the best so far, and then fails.
    pub fn list(&mut self, listing: Listing, print: &Print, emit: &mut Emit) -> Result<Listed, Halt> {
        let (puzzle, progress) = (self.puzzle.clone(), self.options.progress.clone());
        let mut listed = Listed { count: 0, complete: listing.limit != Some(0) };
        let mut pass_on = |solution: &Solution, text: &str| {
            listed.count += 1;
            if listed.count < REPORTED_SINGLY || listed.count.is_multiple_of(REPORTED_SINGLY) {
                progress.set_solutions(listed.count);
            }
            listed.complete = emit(solution, text).is_continue() && Some(listed.count) != listing.limit;
            Ok(if listed.complete { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let best = &OnceLock::new();
        let outcome = match &puzzle.program.answer {
            _ if listing.limit == Some(0) => Ok(()),
            None => {
                let print =
                    |codes: &[i64], text: &mut String| print(&Solution { codes, answer: None, best: best.get() }, text);
                self.visit(listing, best, &print, &mut |codes, text| {
                    pass_on(&Solution { codes, answer: None, best: best.get() }, text)
                })
            }
            Some(answer) => {
                let mut answers = FxHashSet::default();
                // Any number of solutions may be needed for a second answer.
                let listing = Listing { limit: listing.limit.filter(|&limit| limit == 1), ..listing };
                self.visit(listing, best, &|_, _| Ok(()), &mut |codes, _| {
                    let value = Evaluator::new(&puzzle, codes)
                        .value(answer)
                        .map_err(|fault| on_solution(&puzzle, codes, fault))?;
                    if !answers.insert(value.clone()) {
                        return Ok(ControlFlow::Continue(()));
                    }
                    let solution = Solution { codes, answer: Some(&value), best: best.get() };
                    let mut text = String::new();
                    print(&solution, &mut text)?;
                    pass_on(&solution, &text)
                })
            }
        };
        progress.set_solutions(listed.count);
        if outcome.is_ok() && listed.complete {
            let figure = if listing.up_to_symmetry { Figure::Classes } else { Figure::Solutions };
            self.remember(figure, Value::Int(listed.count as i64));
        }
        outcome.map(|()| listed)
    }

    /// Visits every solution, before `answer` merges them.
    pub fn for_each(&mut self, visit: &mut EachSolution) -> Result<(), Halt> {
        self.visit(Listing::default(), &OnceLock::new(), &|_, _| Ok(()), &mut |codes, _| visit(codes))
    }

    /// Takes the solutions before `answer` merges them. The limit only says how many are likely to be taken.
    /// With an objective, `best` is given their value of it before the first is printed or taken.
    pub(super) fn visit(
        &mut self,
        listing: Listing,
        best: &OnceLock<Value>,
        print: &PrintCodes,
        take: &mut Take,
    ) -> Result<(), Halt> {
        if let Some(widening) = &mut self.widening {
            return widening.visit(listing, best, print, take);
        }
        let puzzle = self.puzzle.clone();
        let orbits = (listing.up_to_symmetry && !puzzle.program.symmetries.is_empty()).then(|| Orbits::new(&puzzle));
        let hides = puzzle.groups.iter().any(|group| group.role == Role::Hidden);
        // Only then can the evaluator tell whether an image is a solution.
        let rules_decide = !hides && puzzle.program.objective.is_none();
        let mut flow = ControlFlow::Continue(());
        let take = &mut |codes: &[i64], text: &str| take(codes, text).inspect(|&next| flow = next);
        let wanted = listing.limit.filter(|_| orbits.is_none());
        if listing.sort || self.has_to_compare() || orbits.is_some() && !rules_decide {
            self.visit_table(wanted, orbits.as_ref(), best, print, take)?;
        } else if puzzle.program.objective.is_some() {
            self.visit_best(wanted, best, print, take)?;
        } else {
            self.visit_stream(wanted, orbits.as_ref(), print, take)?;
        }
        orbits.filter(|_| flow.is_continue() && self.options.shard.is_none()).map_or(Ok(()), |orbits| orbits.audit())
    }

    fn visit_stream(
        &mut self,
        wanted: Option<u64>,
        orbits: Option<&Orbits>,
        print: &PrintCodes,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let Some(facts) = self.optimal_facts()? else { return Ok(()) };
        let prepare = |checker: &mut Checker, codes: &[i64], text: &mut String| {
            let kept = orbits
                .map_or(Ok(true), |orbits| orbits.is_first(codes, &mut |image, error| checker.vet(image, error)))?;
            if kept { print(codes, text).map(|()| true) } else { Ok(false) }
        };
        let job = Job { facts: &facts, options: &self.options, splitter: &self.splitter, stop: &self.puzzle.stop };
        job.stream(&self.scheduler, &mut self.checker, wanted, &prepare, take)
    }

    fn visit_best(
        &mut self,
        wanted: Option<u64>,
        best: &OnceLock<Value>,
        print: &PrintCodes,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let (mut incumbent, mut value) = (None, None);
        let outcome = self.optimize(&mut incumbent, &mut value);
        note(best, value.as_ref());
        if outcome.is_ok() && wanted != Some(1) {
            return self.visit_stream(wanted, None, print, take);
        }
        if let Some(values) = incumbent {
            let _ = stop::overriding(|| print_and_take(&values[..self.puzzle.unknowns.len()], print, take))?;
        }
        outcome
    }

    fn visit_table(
        &mut self,
        wanted: Option<u64>,
        orbits: Option<&Orbits>,
        best: &OnceLock<Value>,
        print: &PrintCodes,
        take: &mut Take,
    ) -> Result<(), Halt> {
        if orbits.is_some() && self.options.shard.is_some() {
            let text = "`--shard` cannot find classes with `--sort` or hidden unknowns, as that takes every solution";
            return Err(Diagnostic::error(text).into());
        }
        let mut table = Table::default();
        let outcome = self.tabulate(wanted, &mut table);
        if matches!(outcome, Err(Halt::Mistake(_))) || outcome.is_err() && orbits.is_some() {
            return outcome;
        }
        note(best, table.best.as_ref());
        let mut vet = |image: &[i64], error: &dyn Fn() -> Diagnostic| {
            let found = table.solutions.has(|solution| self.puzzle.order(solution, image));
            if found { Ok(()) } else { Err(error().into()) }
        };
        for codes in table.solutions.iter() {
            if outcome.is_ok() {
                self.puzzle.stop.check()?;
            }
            if orbits.map_or(Ok(true), |orbits| orbits.is_first(codes, &mut vet))? {
                let mut pass_on = || print_and_take(codes, print, take);
                let flow = if outcome.is_ok() { pass_on()? } else { stop::overriding(pass_on)? };
                if flow.is_break() {
                    break;
                }
            }
        }
        outcome
    }
}

/// Keeps the value of the objective, if there is one.
pub fn note(best: &OnceLock<Value>, value: Option<&Value>) {
    if let Some(value) = value {
        best.get_or_init(|| value.clone());
    }
}

pub fn print_and_take(codes: &[i64], print: &PrintCodes, take: &mut Take) -> Result<ControlFlow<()>, Halt> {
    let mut text = String::new();
    print(codes, &mut text)?;
    take(codes, &text)
}
