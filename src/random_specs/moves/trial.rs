//! Solves one move puzzle by every strategy, and compares each with the reference.

use super::passes;
use super::reference::{Plan, Reference};
use super::space::Space;
use crate::diagnostic::Halt;
use crate::engine::plan::Tuning;
use crate::eval::{Evaluator, Puzzle, walking};
use crate::program::{Figure, Over};
use crate::random_specs::campaign::{Agreed, Disagreement, Verdict, brief, load};
use crate::slips;
use crate::solve::plan::Planner;
use crate::solve::{self, Finding, Options};
use crate::stop::{Stop, Stopped};
use crate::testing::Dice;
use crate::value::Value;
use num_bigint::{BigInt, BigUint};
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Puzzles that need more states than this are passed over.
const MOST_STATES: usize = 1000;
/// Nor is a whole space of more than this compared.
const MOST_POSITIONS: usize = 400;
/// The most states whose passes are compared one by one.
const MOST_STEPPED: usize = 12;
/// The most plans that are compared move by move.
const LISTED: usize = 20;
/// So little that the pattern databases are tiny.
const SCANT_MEMORY: u64 = 2048;
/// The sweep's work is not counted, so it finishes in its first turn.
const PLAIN: Tuning = Tuning { patience: 1 << 10, handicaps: [0, 1] };
/// With these the analyses are done early even on puzzles as small as these, and then the rival or the sweep wins.
const TUNINGS: [Tuning; 2] =
    [Tuning { patience: 0, handicaps: [1 << 12, 1] }, Tuning { patience: 0, handicaps: [1 << 12, 1 << 16] }];

type Compared = Result<(), Disagreement>;

struct Trial {
    puzzle: Arc<Puzzle>,
    reference: Reference,
    /// A search that looks past the cheapest plans, or back from the goal, may then find a total too large.
    has_huge_costs: bool,
}

/// `seed` chooses among the options that are not all tried.
pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let Some(trial) = Trial::new(source, stop) else { return Ok(Agreed::PassedOver) };
    passes::compare(&trial.puzzle, trial.reference.costs.keys().take(MOST_STEPPED))?;
    let mut dice = Dice::new(seed);
    let close = Tuning { patience: dice.pick(&[0, 1, 8]), handicaps: [(); 2].map(|()| dice.pick(&[4, 64, 512])) };
    let is_sound = !trial.reference.may_fail && !trial.has_huge_costs && slips::refuse(&trial.puzzle).is_ok();
    let space = is_sound.then(|| walking(|| Space::search(&trial.puzzle, MOST_POSITIONS))).flatten();
    if let Some(space) = &space {
        let options = Options { threads: dice.pick(&[1, 1, 1, 3]), ..Options::default() };
        space.compare(&trial.puzzle, &options, dice.pick(&[PLAIN, TUNINGS[1]]), seed)?;
        space.read_back(source, seed)?;
    }
    if trial.puzzle.program.goals.is_empty() {
        return Ok(if space.is_some() { Agreed::NoSolution } else { Agreed::PassedOver });
    }
    for tuning in [PLAIN, close].into_iter().chain(TUNINGS) {
        let threads = if dice.chance(0.1) { 3 } else { 1 };
        let options = Options { threads, memory: dice.chance(0.2).then_some(SCANT_MEMORY), ..Options::default() };
        trial.planner(&options, tuning, dice.chance(0.7))?;
    }
    trial.expectation(space.as_ref())?;
    if solve::refuse_parts(&trial.puzzle.program, "--shard").is_ok() {
        return Err(Disagreement { route: "shards".into(), details: "were not refused".into() });
    }
    Ok(match trial.reference {
        Reference { mistake: Some(_), .. } => Agreed::Mistake,
        Reference { best: None, .. } => Agreed::NoSolution,
        _ => Agreed::Solutions,
    })
}

/// What a trial of this spec would exercise.
pub fn sights(source: &str, stop: &Stop) -> Option<Vec<String>> {
    let Trial { puzzle, reference, .. } = Trial::new(source, stop).filter(|trial| !trial.reference.may_fail)?;
    if puzzle.program.goals.is_empty() {
        return Some(vec!["no goal".into()]);
    }
    let mut sights = vec![];
    for tuning in TUNINGS {
        let mut planner = Planner::tuned(&puzzle, &Options::default(), tuning).ok()?;
        planner.best().and(planner.count()).ok()?;
        let statistics = planner.statistics();
        let figure = |name: &str| statistics.iter().find(|figure| figure.0 == name).map(|figure| figure.1.as_str());
        let suffix = if figure("symmetries")? == "1" { "" } else { ", with symmetries" };
        sights.extend(figure("method")?.split(", then ").map(|method| format!("{method}{suffix}")));
        let is_computed = figure("plain changes") != figure("moves")?.split(' ').next();
        sights.extend(
            (is_computed && figure("method")?.contains("both")).then(|| "computed moves from both ends".into()),
        );
        sights.push(format!("{} words a state", figure("words a state")?));
    }
    sights.push(match reference.best {
        None => "no plan".into(),
        Some(0) => "an empty plan".into(),
        _ if reference.plans(2).len() == 1 => "one plan".into(),
        _ => "several plans".into(),
    });
    Some(sights)
}

fn list(planner: &mut Planner, limit: usize) -> Result<Vec<Plan>, Halt> {
    let mut plans = vec![];
    planner.list(Some(limit as u64), &mut |plan| {
        plans.push((plan.labels.clone(), plan.states.clone()));
        ControlFlow::Continue(())
    })?;
    Ok(plans)
}

fn message(halt: &Halt) -> Option<&str> {
    if let Halt::Mistake(mistake) = halt { Some(&mistake.0.message) } else { None }
}

impl Trial {
    fn new(source: &str, stop: &Stop) -> Option<Self> {
        let (puzzle, _) = load(source, stop).ok()?;
        let reference = walking(|| Reference::search(&puzzle, MOST_STATES))?;
        Some(Trial { puzzle, reference, has_huge_costs: source.contains("cost 10^18") })
    }

    /// A mistake is reported only if the search meets it, and the strategies look at different states.
    fn compare<T: PartialEq + Debug>(&self, route: &str, found: Result<T, Halt>, right: &T) -> Compared {
        match found {
            Ok(found) if self.reference.mistake.is_some() || found == *right => Ok(()),
            Err(halt) if self.allows(&halt) => Ok(()),
            wrong => {
                let details = format!("gave {}\nand not {}", brief(&wrong), brief(&Ok(right)));
                Err(Disagreement { route: route.into(), details })
            }
        }
    }

    fn allows(&self, halt: &Halt) -> bool {
        match message(halt) {
            Some(text) if text.contains("add up to more than") => self.has_huge_costs,
            Some(text) => self.reference.may_fail && !text.starts_with("internal error"),
            None => false,
        }
    }

    fn planner(&self, options: &Options, tuning: Tuning, one_first: bool) -> Compared {
        let route = |question: &str| format!("{tuning:?}, {} threads, {question}", options.threads);
        let (reference, mut planner) = match Planner::tuned(&self.puzzle, options, tuning) {
            Ok(planner) => (&self.reference, planner),
            Err(halt) => return self.compare(&route("compile"), Err(halt), &()),
        };
        if one_first {
            let verdicts =
                list(&mut planner, 1).map(|one| one.iter().map(|plan| reference.is_cheapest(plan)).collect());
            self.compare(&route("one plan"), verdicts, &Vec::from_iter(reference.best.map(|_| true)))?;
        }
        let count = planner.count();
        if tuning == PLAIN {
            self.plain_sweep_misses_no_bad_move(&count)?;
        }
        self.compare(&route("count"), count, &reference.count())?;
        self.compare(&route("best"), planner.best().map(|best| best.map(u128::from)), &reference.best)?;
        self.compare(&route("run"), list(&mut planner, LISTED), &reference.plans(LISTED))
    }

    /// Tests may be skipped or reordered, but the effects of a move that is made may not.
    fn plain_sweep_misses_no_bad_move(&self, count: &Result<BigUint, Halt>) -> Compared {
        match self.reference.mistake.as_ref().and_then(message) {
            Some(missed) if count.is_ok() && ["two values", "a cost"].iter().any(|sign| missed.contains(sign)) => {
                Err(Disagreement { route: "a plain sweep".into(), details: format!("missed that {missed}") })
            }
            _ => Ok(()),
        }
    }

    fn expectation(&self, space: Option<&Space>) -> Compared {
        let (reference, plans) = (&self.reference, self.reference.plans(LISTED));
        let ([expect], Some(best)) = (&self.puzzle.program.expects[..], reference.best) else { return Ok(()) };
        let test = |(labels, states): &Plan| {
            let figures = |figure| match figure {
                Figure::Best => Ok(BigInt::from(best).into()),
                Figure::Plan => Ok(Value::List(labels.as_slice().into())),
                Figure::Positions | Figure::Depth => {
                    let costs = space.ok_or(Halt::Stopped(Stopped::Budget))?.outward.values().copied();
                    let number = if figure == Figure::Depth { costs.max().unwrap_or(0) } else { costs.len() as u64 };
                    Ok(BigInt::from(number).into())
                }
                _ => Ok(BigInt::from(reference.count()).into()),
            };
            Evaluator::new(&self.puzzle, &states[labels.len()]).with_figures(&figures).test(&expect.test)
        };
        let is_known = expect.over == Over::Totals || plans.len() < LISTED;
        let truths = plans.iter().map(test).collect::<Result<Vec<bool>, _>>();
        let Some(truths) = truths.ok().filter(|_| is_known && reference.mistake.is_none()) else { return Ok(()) };
        let right = if expect.over == Over::Some { truths.contains(&true) } else { !truths.contains(&false) };
        let (load, mut met) = (|_: &[_]| Ok((self.puzzle.clone(), vec![])), Ok(None));
        let checked = solve::check_expectations(&load, &Options::default(), &mut |_, finding| {
            met = finding.map(|finding| Some(matches!(finding, Finding::Met)));
        });
        self.compare("test", checked.and(met), &Some(right))
    }
}
