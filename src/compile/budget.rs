//! A statement is not compiled for much longer than it would take to evaluate it on every choice of values.

use super::choices::Choices;
use super::direct::Direct;
use super::judge::named;
use super::narrow::SMALL_DOMAIN;
use super::symbolic::Symbolic;
use crate::diagnostic::Halt;
use crate::eval::{Frame, Instance, Puzzle, Task};
use crate::int_set::IntSet;
use crate::model::Var;
use crate::stop::Stopped;

/// With more choices than this, going through them is no way out.
const MOST_CHOICES: u64 = 1 << 26;
/// What any statement may take, which is a few milliseconds. Small random specs are to run out too.
const FREE_LOOKS: u64 = if cfg!(test) { 300 } else { 30_000 };
/// Compiling may take half the time of the loop, and a look takes about five ticks.
const TICKS_PER_LOOK: u64 = 2 * 5;
/// What a loop spends on each choice, besides evaluating it.
const TICKS_OF_A_CHOICE: u64 = 2;
/// A domain is filtered before solving if it is no larger than this, and that takes about a second at most.
/// Otherwise the search evaluates the rule on the values that it comes to.
const LARGEST_FILTERED: u64 = 1 << 21;
const LONGEST_FILTER: u64 = 1 << 26;

/// What `attempt` makes of a statement, unless it runs out of budget. Without choices it has none.
pub fn within<T>(
    symbolic: &mut Symbolic,
    (puzzle, task, frame): (&Puzzle, Task, &Frame),
    (domains, choices): (&[IntSet], Option<&Choices>),
    attempt: impl Fn(&mut Symbolic) -> Result<T, Halt>,
) -> Result<Option<T>, Halt> {
    let Some(choices) = choices.filter(|it| it.count() <= MOST_CHOICES) else { return attempt(symbolic).map(Some) };
    if let Some(outcome) = symbolic.allowing(FREE_LOOKS, &attempt) {
        return outcome.map(Some);
    }
    let ticks = Direct::new(puzzle, task, frame).usual_ticks(domains, &|var| choices.group_of(var))?;
    let looks = ticks.map_or(u64::MAX, |ticks| choices.count() * (ticks + TICKS_OF_A_CHOICE) / TICKS_PER_LOOK);
    (looks > FREE_LOOKS).then(|| symbolic.allowing(looks, &attempt)).flatten().transpose()
}

pub fn is_filterable(size: u64) -> bool {
    (if cfg!(test) { 16 } else { SMALL_DOMAIN } + 1..=LARGEST_FILTERED).contains(&size)
}

/// If an instance has one open unknown, with a large domain, that and the values for which the instance holds.
pub fn filtered(puzzle: &Puzzle, instance: &Instance, domains: &[IntSet]) -> Result<Option<(Var, IntSet)>, Stopped> {
    let mut open = named(puzzle, instance);
    open.retain(|&var| domains[var as usize].len() != 1);
    let &[var] = &open[..] else { return Ok(None) };
    let (size, task) = (domains[var as usize].len(), puzzle.task_of(instance));
    if !is_filterable(size) {
        return Ok(None);
    }
    let (mut direct, _busy) = (Direct::new(puzzle, task, &instance.frame), puzzle.activity.on(task.split().1.span));
    if direct.usual_ticks(domains, &|_| None)?.is_none_or(|ticks| ticks * size > LONGEST_FILTER) {
        return Ok(None);
    }
    Ok(direct.filter(var, domains)?.map(|codes| (var, codes)))
}
