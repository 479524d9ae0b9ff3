//! Proving how far the unknowns with no upper bound can go.
//!
//! The engines' integers end at 64 bits, so they cannot show that nothing lies beyond. Here the rules are read as
//! facts about polynomials over all the integers. What cannot be read is left out, which only weakens the result.
//! The same facts narrow the loops of generate and test.

mod arithmetic;
mod builtins;
mod digits;
mod elimination;
mod interpreter;
mod interval;
mod narrowing;
mod parts;
mod polynomial;
mod ratio;
mod reader;
pub(super) mod relations;
mod splitting;
mod truths;

use self::interval::{End, Interval};
use self::narrowing::{Fact, Narrower};
use self::reader::Reader;
use super::options::domains;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Instance, Puzzle};
use crate::int_set::IntSet;
use crate::program::{Clause, Rule};
use crate::value::Value;
use num_traits::ToPrimitive;

/// Bounds that one reading proves let the next make sense of more, such as a quotient or a call.
const MOST_READINGS: usize = 4;

/// In every solution, the unknown is from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub unknown: u32,
    pub min: i64,
    /// `None` if no bound within 64 bits is proved.
    pub max: Option<i64>,
}

/// The solutions whose objective is at least as good as a value, or strictly better.
#[derive(Clone, Copy)]
pub struct Rivals<'a> {
    pub of: &'a Value,
    pub are_better: bool,
}

impl Extent {
    /// Its values that are no greater than `cap`.
    pub fn up_to(&self, cap: i64) -> (u32, IntSet) {
        (self.unknown, IntSet::range(self.min, self.max.map_or(cap, |max| max.min(cap))))
    }
}

/// One for each unknown that has no upper bound, in order.
pub fn extents(puzzle: &Puzzle, clues: &[Clue], rivals: Option<Rivals>) -> Result<Vec<Extent>, Halt> {
    let endless: Vec<u32> = puzzle.endless().collect();
    if endless.is_empty() {
        return Ok(vec![]);
    }
    let declared = |unknown: u32| puzzle.unknowns[unknown as usize].domain.codes.min();
    let proved = prove(puzzle, &endless, clues, rivals)?;
    let extent = |(at, &unknown): (usize, &u32)| match &proved {
        // Any bounds hold of no solutions.
        None => Extent { unknown, min: declared(unknown), max: Some(declared(unknown)) },
        Some(ranges) => {
            let word = |end: &End| end.finite()?.to_i64();
            Extent { unknown, min: word(&ranges[at].min).unwrap_or(i64::MAX), max: word(&ranges[at].max) }
        }
    };
    Ok(endless.iter().enumerate().map(extent).collect())
}

/// The error for a question that only a bounded search can answer.
pub fn needs_a_bound(puzzle: &Puzzle, unknown: u32, question: &str) -> Diagnostic {
    let (name, group) = (puzzle.name_of(unknown), &puzzle.groups[puzzle.unknowns[unknown as usize].group as usize]);
    Diagnostic::error(format!("{question} needs an upper bound for `{name}`"))
        .label(puzzle.program.globals[group.global as usize].span, "its domain goes to `infinity`")
        .help("give the domain an end")
}

/// The same, for one that a bound from the rules would have let through.
pub fn unproved_bound(puzzle: &Puzzle, unknown: u32, question: &str) -> Diagnostic {
    needs_a_bound(puzzle, unknown, question).note("no bound could be proved from the rules")
}

/// The ranges of the endless unknowns, or `None` if there is no solution.
fn prove(
    puzzle: &Puzzle,
    endless: &[u32],
    clues: &[Clue],
    rivals: Option<Rivals>,
) -> Result<Option<Vec<Interval>>, Halt> {
    let (instances, domains) = (instances_on(puzzle, endless)?, domains(puzzle, clues, &[]));
    if domains.iter().any(IntSet::is_empty) {
        return Ok(None);
    }
    let range = |&unknown: &u32| match domains[unknown as usize].only() {
        Some(code) if clues.iter().any(|clue| clue.unknown == unknown) => Interval::single(code.into()),
        _ => Interval::starting_at(domains[unknown as usize].min().into()),
    };
    let (mut known, mut readings): (Vec<Interval>, _) = (endless.iter().map(range).collect(), 0);
    loop {
        let mut reader = Reader::new(puzzle, domains.clone(), endless, &known);
        let mut facts: Vec<Fact> = instances.iter().flat_map(|instance| reader.rule(instance)).collect();
        facts.extend(rivals.into_iter().flat_map(|rivals| reader.objective(rivals)));
        let (definitions, ranges) = reader.finish();
        facts.extend(definitions);
        let is_bounded = |ranges: &[Interval]| ranges[..endless.len()].iter().all(Interval::is_bounded);
        let mut narrower = Narrower::new(&facts, &puzzle.stop);
        let mut ranges = narrower.settled(&facts, ranges);
        if let Some(mut open) = ranges.take_if(|ranges| !is_bounded(ranges)) {
            facts = narrower.with_consequences(facts, &mut open);
            ranges = narrower.settled(&facts, open);
        }
        if let Some(open) = ranges.take_if(|ranges| !is_bounded(ranges)) {
            ranges = narrower.by_cases(&facts, open, endless.len());
        }
        puzzle.stop.check()?;
        let Some(mut ranges) = ranges else { return Ok(None) };
        ranges.truncate(endless.len());
        readings += 1;
        let is_news = |(new, old): (&Interval, &Interval)| {
            new.is_bounded() != old.is_bounded() || new.is_positive() != old.is_positive()
        };
        if is_bounded(&ranges) || readings == MOST_READINGS || !ranges.iter().zip(&known).any(is_news) {
            return Ok(Some(ranges));
        }
        known = ranges;
    }
}

/// The instances of the rules that mention any of the unknowns.
fn instances_on(puzzle: &Puzzle, unknowns: &[u32]) -> Result<Vec<Instance>, Halt> {
    let (program, mut instances) = (&puzzle.program, puzzle.instances()?);
    let global = |&unknown: &u32| puzzle.groups[puzzle.unknowns[unknown as usize].group as usize].global;
    let mentions = |Rule { body, .. }: &Rule| {
        let needed = program.needed(body.clauses.iter().map(Clause::expr).chain([&body.expr]));
        unknowns.iter().any(|unknown| needed.contains(&global(unknown)))
    };
    let is_kept: Vec<bool> = program.rules.iter().map(mentions).collect();
    instances.retain(|instance| is_kept[instance.rule as usize]);
    Ok(instances)
}
