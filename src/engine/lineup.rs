//! Which methods race on a model.

use super::count::Counting;
use super::learn::{self, Learn};
use super::local::Local;
use super::method::{MILLISECOND, Method};
use super::naive::Naive;
use super::outlook::Outlook;
use super::schedule::{Entry, Favourite, Kind, Roster, Scheduler};
use super::search;
use super::symmetry::{Leaders, Orbits};
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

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
        Self::of(model, choice, true)
    }

    /// The case of an orbit is not `whole`, and has no counter, as one is at work on the whole.
    fn of(model: &Arc<Model>, choice: EngineChoice, is_whole: bool) -> Self {
        let Outlook { favourite, encoding_cost } = Outlook::of(model);
        let favourite = match choice {
            EngineChoice::Auto => favourite,
            EngineChoice::Learn => Favourite::LearningByFar,
            EngineChoice::Search | EngineChoice::Naive => Favourite::Search,
        };
        // Tests run on a faster clock.
        let setup = encoding_cost * MILLISECOND / 1000;
        let (searched, learnt) = (search::Source::new(model), learn::Source::new(model));
        let mut entries = vec![];
        if matches!(choice, EngineChoice::Auto | EngineChoice::Search) {
            entries = search::entries(&searched, if favourite == Favourite::LearningByFar { setup / 2 } else { 0 });
            entries.push(entry(Kind::Local, MILLISECOND / 5 + setup / 8, model, Local::new));
            let source = searched.clone();
            entries.push(Entry::new(Kind::Orbits, MILLISECOND / 5 + setup / 32, move || {
                Orbits::new(&source, Arc::new(move |case| Self::of(case, choice, false).scheduler))
            }));
        }
        if matches!(choice, EngineChoice::Auto | EngineChoice::Learn) {
            let (source, place) = (learnt.clone(), if favourite.is_search() { entries.len() } else { 0 });
            let learn = move |model: &Arc<Model>| -> Box<dyn Method> {
                Box::new(Learn::new(&learn::Source::new(model), setup))
            };
            let leaders =
                entry(Kind::Leaders, MILLISECOND + setup / 4, model, move |it| Leaders::new(it, Box::new(learn)));
            entries.splice(place..place, [Entry::new(Kind::Learn, setup, move || Learn::new(&source, setup)), leaders]);
        }
        entries.extend(match choice {
            EngineChoice::Auto if is_whole => Some(entry(Kind::Count, 0, model, Counting::new)),
            EngineChoice::Naive => Some(entry(Kind::Naive, 0, model, Naive::new)),
            _ => None,
        });
        let opening = if favourite.is_search() { MILLISECOND / 5 } else { MILLISECOND };
        let splitter = match choice {
            EngineChoice::Auto | EngineChoice::Search => Splitter::Search(searched),
            EngineChoice::Learn => Splitter::Learn(learnt),
            EngineChoice::Naive => Splitter::Naive(model.clone()),
        };
        Self { scheduler: Scheduler::new(Roster::new(model, entries, favourite, opening)), splitter }
    }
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
