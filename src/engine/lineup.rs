//! Which methods race on a model.

use super::count::Counting;
use super::generate::{self, Generate, Rules};
use super::learn::{self, Learn, Raising};
use super::local::Local;
use super::method::{MILLISECOND, Method};
use super::naive::Naive;
use super::outlook::Outlook;
use super::reduction::{Reduce, Reduction, Schedule};
use super::schedule::{Entry, Favourite, Kind, Roster, Scheduler};
use super::search;
use super::symmetry::{self, Leaders};
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

/// Clauses that take this long to write are worth narrowing the model for, if that makes them so many times fewer.
#[cfg(not(test))]
const COSTLY_ENCODING: u64 = 20 * MILLISECOND;
#[cfg(test)]
const COSTLY_ENCODING: u64 = 0;
const NARROWING_GAIN: u64 = 2;

/// How to solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineChoice {
    /// Whichever suits the spec and the question.
    #[default]
    Auto,
    /// Backtracking with propagation.
    Search,
    /// Clause learning.
    Learn,
    /// Evaluation alone. It is slow, and is the reference for the others.
    Naive,
}

pub struct Lineup {
    pub scheduler: Scheduler,
    pub splitter: Splitter,
}

/// Divides the solutions in a way that depends only on the model, the facts and the choice of engine.
#[derive(Clone)]
pub enum Splitter {
    Search(Arc<search::Source>),
    Learn(Arc<learn::Source>),
    Naive(Arc<Model>),
}

impl Lineup {
    pub fn new(model: &Arc<Model>, choice: EngineChoice) -> Self {
        Self::with_rules(model, choice, None)
    }

    /// With the rules that the model was compiled from, generate and test joins the default race.
    pub fn with_rules(model: &Arc<Model>, choice: EngineChoice, rules: Option<Arc<Rules>>) -> Self {
        Self::of(model, choice, true, rules.filter(|_| choice == EngineChoice::Auto))
    }

    /// Generate and test on its own. It cannot assume facts about helpers.
    #[cfg(test)]
    pub fn generating(model: &Arc<Model>, rules: Arc<Rules>) -> Scheduler {
        alone(generation(model, rules, false))
    }

    /// For an objective that the model lacks: a listing that has all the best solutions and few others, if plain loops
    /// are the way to make one.
    pub fn sifting(model: &Arc<Model>, rules: Arc<Rules>, facts: &[Lit]) -> Option<Scheduler> {
        let source = generation(model, rules, true);
        generate::is_dense(&source, facts).then(|| alone(source))
    }

    /// A reduced case is not `whole`, and has no counter, as one is at work on the whole.
    fn of(model: &Arc<Model>, choice: EngineChoice, is_whole: bool, rules: Option<Arc<Rules>>) -> Self {
        let Outlook { favourite, encoding_cost, reading_cost } = Outlook::of(model);
        let favourite = match choice {
            EngineChoice::Auto => favourite,
            EngineChoice::Learn => Favourite::LearningByFar,
            EngineChoice::Search | EngineChoice::Naive => Favourite::Search,
        };
        // Tests run on a faster clock.
        let [setup, reading] = [encoding_cost, reading_cost].map(|cost| cost * MILLISECOND / 1000);
        let (searched, learnt) = (search::Source::new(model), learn::Source::new(model));
        let mut entries = vec![];
        if matches!(choice, EngineChoice::Auto | EngineChoice::Search) {
            entries = search::entries(&searched, if favourite == Favourite::LearningByFar { setup / 2 } else { 0 });
            entries.push(entry(Kind::Local, MILLISECOND / 5 + 2 * reading, model, Local::new));
            let schedule: Arc<Schedule> = Arc::new(move |case| Self::of(case, choice, false, None).scheduler);
            let mut reduction = |kind, reduce: Arc<Reduce>| {
                let schedule = schedule.clone();
                entries.push(Entry::new(kind, reading, move || Reduction::new(reduce.clone(), schedule.clone())));
            };
            reduction(Kind::Orbits, by_orbits(searched.clone()));
            if choice == EngineChoice::Auto && setup > COSTLY_ENCODING {
                reduction(Kind::Narrowing, by_bound(model.clone(), searched.clone(), encoding_cost));
            }
        }
        if matches!(choice, EngineChoice::Auto | EngineChoice::Learn) {
            let (source, place) = (learnt.clone(), if favourite.is_search() { entries.len() } else { 0 });
            let learn = move |model: &Arc<Model>| -> Box<dyn Method> {
                Box::new(Learn::new(&learn::Source::new(model), setup))
            };
            let leaders = entry(Kind::Leaders, MILLISECOND + reading + setup / 8, model, move |it| {
                Leaders::new(it, Box::new(learn))
            });
            entries.splice(place..place, [Entry::new(Kind::Learn, setup, move || Learn::new(&source, setup)), leaders]);
            let raising = Raising::maker(model, MILLISECOND / 5 + setup / 2);
            entries.extend(raising.map(|make| Entry::new(Kind::Raising, setup + reading, make)));
        }
        entries.extend(match choice {
            EngineChoice::Auto if is_whole => Some(entry(Kind::Count, 0, model, Counting::new)),
            EngineChoice::Naive => Some(entry(Kind::Naive, 0, model, Naive::new)),
            _ => None,
        });
        entries.extend(rules.map(|rules| generating(generation(model, rules, false))));
        let opening = if favourite.is_search() { MILLISECOND / 5 } else { MILLISECOND };
        let splitter = match choice {
            EngineChoice::Auto | EngineChoice::Search => Splitter::Search(searched),
            EngineChoice::Learn => Splitter::Learn(learnt),
            EngineChoice::Naive => Splitter::Naive(model.clone()),
        };
        Self { scheduler: Scheduler::new(Roster::new(model, entries, favourite, opening)), splitter }
    }
}

fn generation(model: &Arc<Model>, rules: Arc<Rules>, skips_worse: bool) -> Arc<generate::Source> {
    let whole = model.clone();
    let completer = Box::new(move || Lineup::of(&whole, EngineChoice::Search, false, None).scheduler);
    Arc::new(generate::Source { model: model.clone(), rules, completer, skips_worse })
}

fn generating(source: Arc<generate::Source>) -> Entry {
    Entry::new(Kind::Generate, MILLISECOND / 2, move || Generate::new(&source))
}

fn alone(source: Arc<generate::Source>) -> Scheduler {
    let model = source.model.clone();
    Scheduler::new(Roster::new(&model, vec![generating(source)], Favourite::Search, MILLISECOND))
}

fn by_orbits(source: Arc<search::Source>) -> Arc<Reduce> {
    Arc::new(move |goal, facts, turn| {
        let Some(model) = source.presolved(turn.stop)? else { return Ok(Some(vec![])) };
        symmetry::cases(&model.under(facts), goal, &|stop| source.leading(facts, stop), turn)
    })
}

/// The best solution so far can narrow domains that were given far too wide, as the starting times in a schedule are.
fn by_bound(whole: Arc<Model>, source: Arc<search::Source>, encoding_cost: u64) -> Arc<Reduce> {
    Arc::new(move |_, facts, turn| {
        let Some(model) = source.narrowed(&turn.known.with_ceiling(&whole, facts), turn.stop)? else {
            return Ok(Some(vec![]));
        };
        let outlook = Outlook::of(&model);
        turn.report.spent += 4 * outlook.reading_cost;
        Ok((NARROWING_GAIN * outlook.encoding_cost < encoding_cost).then(|| vec![(1u8.into(), model)]))
    })
}

fn entry<M: Method + 'static>(
    kind: Kind,
    fee: u64,
    model: &Arc<Model>,
    make: impl Fn(&Arc<Model>) -> M + Send + Sync + 'static,
) -> Entry {
    let model = model.clone();
    Entry::new(kind, fee, move || make(&model))
}

impl Splitter {
    /// Further facts about visible variables that divide the solutions into about so many disjoint parts.
    pub fn split(&self, facts: &[Lit], parts: usize, stop: &Stop) -> Result<Vec<Vec<Lit>>, Stopped> {
        match self {
            Self::Search(source) => source.split(facts, parts, stop),
            Self::Learn(source) => source.split(facts, parts, stop),
            Self::Naive(model) => Ok(model.divide(&model.domains_under(facts), parts)),
        }
    }
}
