//! A compiled puzzle, and the questions that it answers with a number or a value.

use super::checker::Checker;
use super::counting::Save;
use super::job::Job;
use super::optimum::Incumbent;
use super::pool::map_in_order_with;
use super::widening::{Horizon, Widening};
use super::{Checkpoint, EngineChoice, Listing, Options, Standing};
use crate::compile::{self, Compiled};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::lineup::{Lineup, Splitter};
use crate::engine::schedule::{Record, Scheduler};
use crate::eval::{Clue, Puzzle};
use crate::model::{IntSet, Lit, Role};
use crate::program::{Figure, Program};
use crate::value::Value;
use num_bigint::{BigInt, BigUint};
use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Not for move puzzles, which have [`super::plan`].
pub struct Solver {
    pub(super) puzzle: Arc<Puzzle>,
    compiled: Arc<Compiled>,
    /// The clues that were compiled in.
    pub(super) clues: Arc<[Clue]>,
    /// The values that were compiled in for the unknowns whose domains have no end.
    pub(super) ranges: Arc<[(u32, IntSet)]>,
    /// If there may be solutions beyond those, it takes every question, and the model only serves to check the spec.
    pub(super) widening: Option<Box<Widening>>,
    pub(super) options: Options,
    /// Counts run on it, and listings on its forks, so that their order does not depend on earlier calls.
    pub(super) scheduler: Scheduler,
    pub(super) questions: Option<Scheduler>,
    /// The work of oracles, and of listings that had a scheduler of their own.
    pub(super) sifted: Record,
    pub(super) splitter: Splitter,
    pub(super) checker: Checker,
    /// The clues that are assumed on top.
    pub(super) facts: Vec<Lit>,
    /// A best solution under those, once it is known whether there is one, and how to report it.
    pub(super) optimum: OnceCell<(Incumbent, Option<Standing>)>,
    figures: Vec<(Figure, Value)>,
}

impl Solver {
    pub fn new(puzzle: &Arc<Puzzle>, clues: &[Clue], options: &Options) -> Result<Self, Halt> {
        if options.shard.is_some() {
            refuse_parts(&puzzle.program, "--shard")?;
        }
        options.progress.set_standing(None);
        let extents = compile::extents(puzzle, clues, None)?;
        let mut solver = Self::within(puzzle, clues, Horizon::first(&extents).ranges(&extents), options)?;
        if let Some(unbounded) = extents.iter().find(|extent| extent.max.is_none()) {
            if options.shard.is_some() {
                return Err(compile::unproved_bound(puzzle, unbounded.unknown, "`--shard`").into());
            }
            solver.widening = Some(Widening::new(puzzle, clues.to_vec(), options, extents));
        }
        Ok(solver)
    }

    /// The solver of just the solutions in these ranges.
    pub(super) fn within(
        puzzle: &Arc<Puzzle>,
        clues: &[Clue],
        ranges: Vec<(u32, IntSet)>,
        options: &Options,
    ) -> Result<Self, Halt> {
        let evaluate_only = options.engine == EngineChoice::Naive;
        let compiled = compile::compile(
            puzzle,
            &compile::Options {
                clues,
                ranges: &ranges,
                evaluate_only,
                has_budget: true,
                ..compile::Options::default()
            },
        )?;
        let mut model = compiled.model.clone();
        // An objective that is left to the evaluator has to be shown every hidden choice.
        if puzzle.program.objective.is_some() && model.objective.is_none() {
            let hidden = model.variables.iter_mut().filter(|variable| variable.role == Role::Hidden);
            hidden.for_each(|variable| variable.role = Role::Visible);
        }
        let rules = compile::tested_rules(puzzle, &compiled.instances, &compiled.model);
        let Lineup { mut scheduler, splitter } = Lineup::with_rules(&Arc::new(model), options.engine, rules);
        scheduler.resources = options.resources();
        let mut solver = Self {
            puzzle: puzzle.clone(),
            checker: Checker::new(puzzle.clone(), compiled.instances.clone()),
            compiled: Arc::new(compiled),
            clues: clues.into(),
            ranges: ranges.into(),
            widening: None,
            options: options.clone(),
            scheduler,
            questions: None,
            sifted: Record::default(),
            splitter,
            facts: vec![],
            optimum: OnceCell::new(),
            figures: vec![],
        };
        solver.assume(&[]);
        Ok(solver)
    }

    /// A solver whose model has every solution, or else the error for a question that needs one.
    pub fn bounded(&mut self, question: &str) -> Result<&mut Self, Halt> {
        match self.widening {
            Some(ref mut widening) => widening.whole(question),
            None => Ok(self),
        }
    }

    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    pub fn puzzle(&self) -> &Arc<Puzzle> {
        &self.puzzle
    }

    /// The engines that gave answers, and the figures of all that ran.
    pub fn statistics(&self) -> (Vec<&'static str>, Vec<(String, u64)>) {
        if let Some((_, round)) = self.widening.as_ref().and_then(|widening| widening.latest.as_ref()) {
            return round.statistics();
        }
        let mut record = self.scheduler.record_with(self.questions.as_ref());
        record.winners.extend(&self.sifted.winners);
        record.add(self.sifted.figures.iter().copied());
        (
            record.winners,
            record.figures.iter().map(|(engine, name, figure)| (format!("{engine} {name}"), *figure)).collect(),
        )
    }

    /// Adds clues to those that were compiled in, in place of any added before.
    pub fn assume(&mut self, clues: &[Clue]) {
        self.facts.clear();
        self.facts.extend(clues.iter().map(|clue| Lit::is(clue.unknown, clue.code)));
        self.checker.set_clues(self.clues.iter().chain(clues).copied());
        if let Some(widening) = &mut self.widening {
            *widening = Widening::new(&self.puzzle, [&self.clues, clues].concat(), &self.options, vec![]);
        }
        self.optimum.take();
        self.figures.clear();
    }

    /// Answers many entries on one compilation, on all threads, and emits the answers in order.
    pub fn each<Entry: Send, Answer: Send>(
        &self,
        entries: impl Iterator<Item = Entry>,
        answer: impl Fn(&mut Self, Entry) -> Answer + Sync,
        emit: impl FnMut(Answer) -> ControlFlow<()>,
    ) {
        map_in_order_with(self.options.threads, entries, self.forker(), answer, emit);
    }

    /// Makes solvers for the same compilation, which run on one thread and have no memory of earlier calls.
    pub fn forker(&self) -> impl Fn() -> Self + Sync + use<'_> {
        let Self { puzzle, compiled, clues, ranges, options, checker, facts, splitter, .. } = self;
        let widened = self.widening.as_ref().map(|widening| &widening.clues);
        let scheduler = self.scheduler.forker(options.of_one_thread().resources());
        move || Self {
            puzzle: puzzle.clone(),
            compiled: compiled.clone(),
            clues: clues.clone(),
            ranges: ranges.clone(),
            widening: widened.map(|clues| Widening::new(puzzle, clues.clone(), &options.of_one_thread(), vec![])),
            options: options.of_one_thread(),
            scheduler: scheduler(),
            questions: None,
            sifted: Record::default(),
            splitter: splitter.clone(),
            checker: checker.clone(),
            facts: facts.clone(),
            optimum: OnceCell::new(),
            figures: vec![],
        }
    }

    /// The number of solutions or classes, or `limit` if there are at least that many.
    pub fn count(&mut self, limit: Option<u64>, up_to_symmetry: bool) -> Result<BigUint, Halt> {
        if let Some(widening) = &mut self.widening {
            return widening.count(limit, up_to_symmetry);
        }
        let program = &self.puzzle.program;
        let up_to_symmetry = up_to_symmetry && !program.symmetries.is_empty();
        if up_to_symmetry || self.compiled.model.may_fail || program.answer.is_some() || self.has_to_compare() {
            let listing = Listing { limit, sort: false, up_to_symmetry };
            return Ok(self.list(listing, &|_, _| Ok(()), &mut |_, _| ControlFlow::Continue(()))?.count.into());
        }
        let bounded;
        let facts = if program.objective.is_some() {
            let Some(facts) = self.optimal_facts()? else { return Ok(BigUint::ZERO) };
            bounded = facts;
            &bounded
        } else {
            &self.facts
        };
        Job { facts, options: &self.options, splitter: &self.splitter, stop: &self.puzzle.stop }
            .count(&mut self.scheduler, limit)
    }

    /// Counts what the checkpoint lacks, and offers it to `save` after each part.
    pub fn count_resuming(&mut self, checkpoint: &mut Checkpoint, save: &mut Save) -> Result<BigUint, Halt> {
        refuse_parts(&self.puzzle.program, "--checkpoint")?;
        if let Some(widening) = &mut self.widening {
            return widening.whole("`--checkpoint`")?.count_resuming(checkpoint, save);
        }
        let job = Job { facts: &self.facts, options: &self.options, splitter: &self.splitter, stop: &self.puzzle.stop };
        job.count_resuming(&self.scheduler, self.compiled.model.may_fail.then_some(&self.checker), checkpoint, save)
    }

    /// Counts the classes in one go, and leaves the checkpoint finished.
    pub fn count_classes_into(&mut self, checkpoint: &mut Checkpoint) -> Result<BigUint, Halt> {
        let job = Job { facts: &self.facts, options: &self.options, splitter: &self.splitter, stop: &self.puzzle.stop };
        let division = job.division()?;
        let classes = self.count(None, true)?;
        checkpoint.begin(division);
        checkpoint.ledger.finish(classes.clone());
        Ok(classes)
    }

    /// A result that `expect` and `show` can name. Each is worked out once.
    pub fn figure(&mut self, figure: Figure) -> Result<Value, Halt> {
        if let Some((_, known)) = self.figures.iter().find(|known| known.0 == figure) {
            return Ok(known.clone());
        }
        let value = match figure {
            Figure::Solutions | Figure::Classes => BigInt::from(self.count(None, figure == Figure::Classes)?).into(),
            Figure::Best => self.best()?,
            Figure::Answers => self.answers()?,
            Figure::Plan => return Err(Diagnostic::error("only a move puzzle has a `plan`").into()),
            Figure::Positions | Figure::Depth => {
                return Err(Diagnostic::error("only a move puzzle has positions").into());
            }
        };
        self.remember(figure, Value::clone(&value));
        Ok(value)
    }

    pub(super) fn remember(&mut self, figure: Figure, value: Value) {
        self.figures.retain(|known| known.0 != figure);
        self.figures.push((figure, value));
    }

    fn answers(&mut self) -> Result<Value, Halt> {
        if self.puzzle.program.answer.is_none() {
            return Err(Diagnostic::error("`answers` needs an `answer` statement").into());
        }
        let mut answers = vec![];
        self.list(Listing::default(), &|_, _| Ok(()), &mut |solution, _| {
            answers.extend(solution.answer.cloned());
            ControlFlow::Continue(())
        })?;
        answers.sort();
        Ok(Value::List(answers.into()))
    }
}

/// Refuses an option that solves parts separately, for a spec whose parts do not add up.
pub fn refuse_parts(program: &Program, option: &str) -> Result<(), Diagnostic> {
    let obstacles = [
        program.objective.as_ref().map(|objective| ("an objective", objective.body.expr.span)),
        program.thens.first().map(|then| ("`then`", then.expr.span)),
        program.answer.as_ref().map(|answer| ("`answer`", answer.expr.span)),
        program.moves.first().map(|first| ("moves", first.span)),
    ];
    obstacles.into_iter().flatten().next().map_or(Ok(()), |(what, span)| {
        let text =
            format!("`{option}` cannot be used on a spec with {what}, because the counts of its parts do not add up");
        Err(Diagnostic::error(text).at(span))
    })
}
