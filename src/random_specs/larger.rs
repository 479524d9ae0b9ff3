//! Compares the routes with each other, on specs that are too large for tables, or that take long enough for engines to
//! restart, take turns and divide their work.

use super::campaign::{Agreed, Disagreement, Verdict, brief, load, within};
use crate::diagnostic::Halt;
use crate::solve::{self, EngineChoice, Listing, Options, Shard, Solver};
use crate::stop::Stop;
use crate::testing::Dice;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::time::Duration;

/// A route that takes longer is left out of the comparison.
const PATIENCE: Duration = Duration::from_secs(if cfg!(debug_assertions) { 20 } else { 1 });
/// Routes that may visit every solution are taken only if there are at most this many.
const MOST_VISITED: u32 = 100_000;

#[derive(Clone, Copy, Debug)]
enum Task {
    Count,
    /// Counts the different solutions listed, and takes off any repeats.
    List,
    Shards(u32),
}

#[derive(Debug)]
struct Route {
    engine: EngineChoice,
    threads: usize,
    task: Task,
}

pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let Ok((puzzle, _)) = load(source, stop) else { return Ok(Agreed::PassedOver) };
    let first = Route { engine: EngineChoice::Auto, threads: 1, task: Task::Count };
    // Mistakes are left to the small specs, where the reference says which are due.
    let Ok(expected) = first.total(source, stop) else { return Ok(Agreed::PassedOver) };
    let mut dice = Dice::new(seed);
    let mut tasks = vec![Task::Count];
    tasks.extend((expected <= MOST_VISITED.into()).then_some(Task::List));
    tasks.extend(solve::refuse_parts(&puzzle.program, "--shard").ok().map(|()| Task::Shards(dice.int(2, 5) as u32)));
    let mut engines = vec![EngineChoice::Auto, EngineChoice::Search];
    engines.extend((expected <= MOST_VISITED.into()).then_some(EngineChoice::Learn));
    let choices: f64 = puzzle.unknowns.iter().map(|unknown| unknown.domain.codes.len() as f64).product();
    engines.extend((choices <= 2.0 * f64::from(MOST_VISITED)).then_some(EngineChoice::Naive));
    let mut agreed = Agreed::PassedOver;
    for engine in engines {
        let task = dice.pick(&tasks);
        let threads = if engine == EngineChoice::Auto { dice.size(2, 3) } else { dice.size(1, 2) };
        let route = Route { engine, threads, task };
        match route.total(source, stop) {
            Ok(total) if total == expected && total == BigUint::ZERO => agreed = Agreed::NoSolution,
            Ok(total) if total == expected => agreed = Agreed::Solutions,
            Err(Halt::Stopped(_)) => {}
            Err(Halt::Mistake(mistake)) if !mistake.0.message.starts_with("internal error") => {}
            other => {
                let details = format!("gave {}\nand not {expected}", brief(&other));
                return Err(Disagreement { route: format!("{route:?}"), details });
            }
        }
    }
    Ok(agreed)
}

impl Route {
    fn total(&self, source: &str, stop: &Stop) -> Result<BigUint, Halt> {
        within(PATIENCE, stop, |stop| {
            let (puzzle, clues) = load(source, stop)?;
            let options = Options { engine: self.engine, threads: self.threads, ..Options::default() };
            let solver = |shard| Solver::new(&puzzle, &clues, &Options { shard, ..options.clone() });
            match self.task {
                Task::Count => solver(None)?.count(None, false),
                Task::Shards(of) => (1..=of).map(|index| solver(Some(Shard { index, of }))?.count(None, false)).sum(),
                Task::List => {
                    let (mut seen, mut repeats) = (FxHashSet::default(), 0);
                    solver(None)?.list(Listing::default(), &|_, _| Ok(()), &mut |solution, _| {
                        repeats += usize::from(!seen.insert(solution.codes.to_vec()));
                        ControlFlow::Continue(())
                    })?;
                    Ok(seen.len().saturating_sub(repeats).into())
                }
            }
        })
    }
}
