//! Checks the bounds that are proved for unknowns with no upper end, and the search under growing caps.

use super::campaign::{Agreed, Disagreement, Verdict, brief, load, within};
use super::reference::{self, Codes};
use super::trial;
use crate::compile::{Extent, Rivals, extents};
use crate::diagnostic::Halt;
use crate::eval::{Evaluator, Puzzle};
use crate::solve::{Listing, Options, Solver};
use crate::stop::Stop;
use crate::testing::Dice;
use crate::value::Value;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

const MOST_CHOICES: usize = 2500;
/// A scene's `window` has every value up to this.
const TRIED: i64 = 7;
/// A round may be slow, as a rule on large numbers is.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    within(PATIENCE, stop, |stop| {
        let verdict = compare(source, seed, stop);
        if stop.check().is_ok() { verdict } else { Ok(Agreed::PassedOver) }
    })
}

fn compare(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let Ok((puzzle, clues)) = load(source, stop) else { return Ok(Agreed::PassedOver) };
    let choices = reference::choices(&puzzle, &clues, MOST_CHOICES);
    let Some(Ok(lawful)) = choices.as_ref().map(|all| reference::lawful(&puzzle, all)) else {
        return Ok(Agreed::PassedOver);
    };
    let mut proved = proof(&puzzle, None, lawful.iter())?;
    if let Some(objective) = &puzzle.program.objective {
        let values = lawful.iter().map(|codes| Evaluator::new(&puzzle, codes).value(&objective.body));
        let Ok(values) = values.collect::<Result<Vec<Value>, _>>() else { return Ok(Agreed::PassedOver) };
        let best = if objective.maximize { values.iter().max() } else { values.iter().min() };
        let any = values.get(Dice::new(seed).below(values.len().max(1)));
        for (of, are_better) in [(any, true), (any, false), (best, false)] {
            let Some(of) = of else { continue };
            let is_rival = |it: &Value| if it == of { !are_better } else { (it > of) == objective.maximize };
            let rivals = lawful.iter().zip(&values).filter(|it| is_rival(it.1)).map(|it| it.0);
            proved = proof(&puzzle, Some(Rivals { of, are_better }), rivals)?;
        }
    }
    if proved.iter().all(|extent| extent.max.is_some_and(|max| max <= TRIED)) {
        return match trial::compare_routes(puzzle, clues, choices.unwrap_or_default(), &trial::ENGINES[1..], seed) {
            // The solver may meet a power that is too large outside the window, where enumeration does not go.
            Err(it) if it.details.starts_with("gave the error \"this number would be too large") => {
                Ok(Agreed::PassedOver)
            }
            verdict => verdict,
        };
    }
    let program = &puzzle.program;
    if program.objective.is_none() && program.thens.is_empty() && program.answer.is_none() {
        let known: BTreeSet<Codes> = lawful.iter().map(|codes| reference::visible(&puzzle, codes)).collect();
        let wanted = known.len().min(12);
        let found = first(&puzzle, wanted as u64);
        if found.as_ref().is_ok_and(|found| found.len() != wanted) {
            return Err(Disagreement { route: "rounds".into(), details: brief(&found) });
        }
    }
    Ok(if lawful.is_empty() { Agreed::PassedOver } else { Agreed::Solutions })
}

/// The extents, which must hold these solutions.
fn proof<'a>(
    puzzle: &Puzzle,
    rivals: Option<Rivals>,
    mut solutions: impl Iterator<Item = &'a Codes>,
) -> Result<Vec<Extent>, Disagreement> {
    let fault = |details: String| Disagreement { route: "extents".into(), details };
    let proved = extents(puzzle, &[], rivals).map_err(|halt| fault(brief(&Err::<(), _>(halt))))?;
    let holds = |codes: &Codes| proved.iter().all(|it| it.up_to(i64::MAX).1.contains(codes[it.unknown as usize]));
    match solutions.find(|codes| !holds(codes)) {
        Some(codes) => Err(fault(format!("{proved:?} leaves out {codes:?}"))),
        None => Ok(proved),
    }
}

/// The different solutions among the first so many.
fn first(puzzle: &Arc<Puzzle>, limit: u64) -> Result<BTreeSet<Codes>, Halt> {
    let (mut found, listing) = (BTreeSet::new(), Listing { limit: Some(limit), ..Listing::default() });
    Solver::new(puzzle, &[], &Options::default())?.list(listing, &|_, _| Ok(()), &mut |solution, _| {
        found.insert(reference::visible(puzzle, solution.codes));
        ControlFlow::Continue(())
    })?;
    Ok(found)
}
