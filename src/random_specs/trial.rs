//! Solves one spec by every route, and compares each with the reference.

use super::campaign::{Agreed, Disagreement, Verdict, brief, load, within};
use super::reference::{self, Codes};
use crate::compile;
use crate::diagnostic::Halt;
use crate::engine::count::{Counter, Progress};
use crate::engine::lineup::Lineup;
use crate::engine::schedule::Scheduler;
use crate::engine::{Query, search};
use crate::eval::{Clue, Composite, Evaluator, Puzzle, Scheme, walking};
use crate::model::{Lit, Shape};
use crate::program::{Over, Role};
use crate::solve::{self, EngineChoice, Finding, Listing, Options, Shard, Solver};
use crate::stop::{Stop, Stopped};
use crate::testing::Dice;
use crate::value::Value;
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

/// Specs with more choices of values than this are passed over.
const MOST_CHOICES: usize = 1100;
/// A vast domain is never given to the naive engine, and the others too may have to try all its values.
const VAST_PATIENCE: Duration = Duration::from_millis(if cfg!(debug_assertions) { 1000 } else { 60 });
/// Nor is a path with more possible steps than this, as it would try every set of them.
const MOST_NAIVE_STEPS: usize = 24;
pub const ENGINES: [EngineChoice; 4] =
    [EngineChoice::Naive, EngineChoice::Search, EngineChoice::Learn, EngineChoice::Auto];

type Compared = Result<(), Disagreement>;

pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let Ok((puzzle, clues)) = load(source, stop) else { return Ok(Agreed::PassedOver) };
    let Some(choices) = reference::members(&puzzle, &clues, MOST_CHOICES) else { return Ok(Agreed::PassedOver) };
    if !puzzle.unknowns.iter().any(reference::is_vast) {
        let is_long = |it: &Composite| matches!(it.layout.scheme, Scheme::Steps) && it.parts.len() > MOST_NAIVE_STEPS;
        let has_long_paths = (0..puzzle.unknowns.len() as u32).filter_map(|it| puzzle.composite(it)).any(is_long);
        return compare_routes(puzzle, clues, choices, &ENGINES[usize::from(has_long_paths)..], seed);
    }
    within(VAST_PATIENCE, stop, |stop| {
        let Ok((puzzle, clues)) = load(source, stop) else { return Ok(Agreed::PassedOver) };
        let verdict = compare_routes(puzzle, clues, choices, &ENGINES[1..], seed);
        if stop.check().is_ok() { verdict } else { Ok(Agreed::PassedOver) }
    })
}

/// The choices must include every solution.
pub fn compare_routes(
    puzzle: Arc<Puzzle>,
    clues: Vec<Clue>,
    choices: Vec<Codes>,
    engines: &[EngineChoice],
    seed: u64,
) -> Verdict {
    let lawful = walking(|| reference::lawful(&puzzle, &choices));
    let solutions = lawful.clone().and_then(|lawful| walking(|| reference::select(&puzzle, &lawful)));
    let trial = Trial { puzzle, clues, choices, solutions };
    // Each route has its own dice, so that it is tried in the same way while a spec is shrunk.
    let mut dice = Dice::new(seed);
    let mut own_dice = || Dice::new(dice.int(0, i64::MAX) as u64);

    for &engine in engines {
        trial.solver(&Options { engine, ..Options::default() }, &mut own_dice())?;
    }
    let (mut model_dice, mut dice) = (own_dice(), own_dice());
    if dice.chance(0.5) {
        trial.solver(&Options { engine: dice.pick(engines), threads: 3, ..Options::default() }, &mut dice)?;
    } else {
        trial.shards(dice.pick(engines), dice.int(2, 3) as u32)?;
    }
    trial.expectations()?;
    if let (Ok(lawful), None) = (lawful, trial.puzzle.endless().next()) {
        trial.models(&lawful, &mut model_dice)?;
    }
    Ok(match trial.solutions {
        Err(_) => Agreed::Mistake,
        Ok(solutions) if solutions.is_empty() => Agreed::NoSolution,
        Ok(_) => Agreed::Solutions,
    })
}

struct Trial {
    puzzle: Arc<Puzzle>,
    clues: Vec<Clue>,
    choices: Vec<Codes>,
    solutions: Result<Vec<Codes>, Halt>,
}

impl Trial {
    fn compare<T: PartialEq + Debug>(&self, route: &str, found: &Result<T, Halt>, right: &Result<T, Halt>) -> Compared {
        let agree = match (found, right) {
            (Ok(found), Ok(right)) => found == right,
            (Err(Halt::Mistake(mistake)), Err(Halt::Mistake(_))) => !mistake.0.message.starts_with("internal error"),
            (Ok(_), Err(Halt::Mistake(_))) => self.may_miss_mistakes(),
            _ => false,
        };
        let details = || format!("gave {}\nand not {}", brief(found), brief(right));
        if agree { Ok(()) } else { Err(Disagreement { route: route.into(), details: details() }) }
    }

    /// Neither a second hidden choice for a solution, nor a choice that cannot be the best, need be looked at.
    fn may_miss_mistakes(&self) -> bool {
        self.puzzle.program.objective.is_some() || self.puzzle.groups.iter().any(|group| group.role == Role::Hidden)
    }

    /// A mistake that needs no unknown's value is reported before solving, even if no solution would meet it.
    fn compiled<T>(&self, route: &str, outcome: Result<T, Halt>) -> Result<Option<T>, Disagreement> {
        match outcome {
            Ok(compiled) => Ok(Some(compiled)),
            Err(Halt::Mistake(_)) if reference::always_fails(&self.puzzle, &self.choices) => Ok(None),
            Err(halt) => Err(Disagreement { route: format!("{route} compile"), details: brief(&Err::<(), _>(halt)) }),
        }
    }

    /// What is printed for each solution, with `answer`s merged.
    fn shown(&self, solutions: &Result<Vec<Codes>, Halt>) -> Result<Vec<Result<Codes, Value>>, Halt> {
        let solutions = solutions.clone()?;
        let Some(answer) = &self.puzzle.program.answer else { return Ok(solutions.into_iter().map(Ok).collect()) };
        let answers = solutions.iter().map(|codes| Evaluator::new(&self.puzzle, codes).value(answer));
        Ok(answers.collect::<Result<BTreeSet<_>, _>>()?.into_iter().map(Err).collect())
    }

    fn list(&self, solver: &mut Solver, listing: Listing) -> Result<Vec<Result<Codes, Value>>, Halt> {
        let mut found = vec![];
        solver.list(listing, &|_, _| Ok(()), &mut |solution, _| {
            found.push(
                solution.answer.cloned().map_or_else(|| Ok(reference::visible(&self.puzzle, solution.codes)), Err),
            );
            ControlFlow::Continue(())
        })?;
        if !listing.sort || self.puzzle.program.answer.is_some() {
            found.sort_by_cached_key(|shown| shown.clone().map(|codes| self.puzzle.sort_key(&codes)));
        }
        Ok(found)
    }

    fn solver(&self, options: &Options, dice: &mut Dice) -> Compared {
        let route = format!("{:?}{}", options.engine, if options.threads > 1 { " on threads" } else { "" });
        let (compiled_in, assumed) = self.clues.split_at(dice.pick(&[0, self.clues.len(), self.clues.len()]));
        let Some(mut solver) = self.compiled(&route, Solver::new(&self.puzzle, compiled_in, options))? else {
            return Ok(());
        };
        solver.assume(assumed);
        let up_to_symmetry = !self.puzzle.program.symmetries.is_empty() && dice.chance(0.8);
        let right = if up_to_symmetry {
            self.shown(&self.solutions.clone().and_then(|solutions| reference::classes(&self.puzzle, &solutions)))
        } else {
            self.shown(&self.solutions)
        };
        let listing = Listing { limit: None, sort: dice.chance(0.3), up_to_symmetry };
        self.compare(&format!("{route} run"), &self.list(&mut solver, listing), &right)?;
        if let (Ok(right), false, None) = (&right, up_to_symmetry, &self.puzzle.program.answer) {
            let wanted = dice.size(1, 3);
            let first = self.list(&mut solver, Listing { limit: Some(wanted as u64), sort: true, up_to_symmetry });
            self.compare(&format!("{route} first"), &first, &Ok(right.iter().take(wanted).cloned().collect()))?;
        }
        let limit = (right.is_ok() && dice.chance(0.25)).then(|| dice.int(1, 5) as u64);
        let count = right.map(|shown| BigUint::from((shown.len() as u64).min(limit.unwrap_or(u64::MAX))));
        self.compare(&format!("{route} count"), &solver.count(limit, up_to_symmetry), &count)
    }

    fn shards(&self, engine: EngineChoice, of: u32) -> Compared {
        if solve::refuse_parts(&self.puzzle.program, "--shard").is_err() {
            return Ok(());
        }
        let (route, mut total) = (format!("{engine:?} shards"), Ok(BigUint::ZERO));
        for index in 1..=of {
            let options = Options { engine, shard: Some(Shard { index, of }), ..Options::default() };
            let Some(mut solver) = self.compiled(&route, Solver::new(&self.puzzle, &self.clues, &options))? else {
                return Ok(());
            };
            total = total.and_then(|total| Ok(total + solver.count(None, false)?));
        }
        self.compare(&route, &total, &self.solutions.clone().map(|solutions| solutions.len().into()))
    }

    fn expectations(&self) -> Compared {
        let ([expect], Ok(solutions)) = (&self.puzzle.program.expects[..], &self.solutions) else { return Ok(()) };
        let figures = reference::Listed { puzzle: &self.puzzle, solutions };
        if figures.may_fail_in(&expect.test) {
            return Ok(());
        }
        let test = |codes: &Codes| Evaluator::new(&self.puzzle, codes).with_figures(&figures).test(&expect.test);
        let subjects = if expect.over == Over::Totals { &[vec![]][..] } else { solutions };
        let Ok(truths) = subjects.iter().map(test).collect::<Result<Vec<bool>, _>>() else { return Ok(()) };
        let right = truths.contains(&true) && (expect.over == Over::Some || !truths.contains(&false));
        let mut found = None;
        let load = |_: &[_]| Ok((self.puzzle.clone(), self.clues.clone()));
        let checked = solve::check_expectations(&load, &Options::default(), &mut |_, finding| found = Some(finding));
        let met =
            self.compiled("test", checked)?.and(found).map(|found| found.map(|found| matches!(found, Finding::Met)));
        met.map_or(Ok(()), |met| self.compare("test", &met, &Ok(right)))
    }

    fn suits_loops(&self) -> bool {
        !self.puzzle.unknowns.is_empty() && !self.puzzle.unknowns.iter().any(reference::is_vast)
    }

    /// The last solution that minimising visits has the best value of the objective.
    fn optimum(&self, scheduler: &mut Scheduler, query: Query, lawful: &[Codes]) -> Compared {
        let (Some(objective), Some(_)) = (&self.puzzle.program.objective, scheduler.model().objective) else {
            return Ok(());
        };
        let value = |codes: &[i64]| Evaluator::new(&self.puzzle, codes).value(&objective.body);
        let Ok(values) = lawful.iter().map(|codes| value(codes)).collect::<Result<BTreeSet<_>, _>>() else {
            return Ok(());
        };
        let mut best = None;
        let ended = scheduler.minimize(query, &mut |codes| {
            best = value(codes).ok();
            ControlFlow::Continue(())
        });
        let right = if objective.maximize { values.last() } else { values.first() };
        self.compare("generate optimum", &ended.map(|()| best).map_err(Halt::from), &Ok(right.cloned()))
    }

    /// Asks the engines directly, so that those which `auto` would not pick for so small a spec are tried too.
    fn models(&self, lawful: &[Codes], dice: &mut Dice) -> Compared {
        let keep_rules_apart = dice.chance(0.4);
        let clues = if keep_rules_apart { &[] } else { &self.clues[..] };
        let options = compile::Options { clues, keep_rules_apart, ..compile::Options::default() };
        let route = if keep_rules_apart { "rules apart" } else { "model" };
        let Some(compiled) = self.compiled(route, compile::compile(&self.puzzle, &options))? else { return Ok(()) };
        let (model, stop) = (Arc::new(compiled.model), &self.puzzle.stop);
        let assume: Vec<Lit> = self.clues[clues.len()..].iter().map(|clue| Lit::is(clue.unknown, clue.code)).collect();
        let right = Ok(lawful
            .iter()
            .map(|codes| reference::visible(&self.puzzle, codes))
            .collect::<BTreeSet<_>>()
            .len()
            .into());
        let compare = |name: &str, count: Result<BigUint, Stopped>| {
            let outcome = self.compare(&format!("{route} {name}"), &count.map_err(Halt::from), &right);
            outcome.map_err(|fault| Disagreement { details: format!("{}\n{model}", fault.details), ..fault })
        };
        match Counter::new(&model, &assume, None).advance(1_000_000, stop) {
            Ok(Progress::Done(count)) => compare("counter", Ok(count))?,
            Ok(_) => {}
            Err(reason) => compare("counter", Err(reason))?,
        }
        if let Some(rules) =
            compile::tested_rules(&self.puzzle, &compiled.instances, &model).filter(|_| self.suits_loops())
        {
            let mut loops = Lineup::generating(&model, rules);
            let query = Query { assume: &assume, budget: None, stop };
            compare("generate", loops.count(query, None))?;
            self.optimum(&mut loops, query, lawful)?;
        }
        let mut engines = search::variants(&model);
        if keep_rules_apart {
            engines.push(("learn".into(), Lineup::new(&model, EngineChoice::Learn).scheduler));
        }
        // Evaluation takes most of the time, and is the same at every vector width.
        let evaluates = model.constraints.iter().any(|constraint| matches!(constraint.shape, Shape::Evaluate(_)));
        for (name, mut engine) in dice.some(engines, if evaluates { 0.15 } else { 1.0 }) {
            compare(&name, engine.count(Query { assume: &assume, budget: None, stop }, None))?;
        }
        Ok(())
    }
}
