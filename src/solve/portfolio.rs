//! The engines for one model, each prepared when it is first asked for.

use super::outlook::Outlook;
use super::{EngineChoice, Options};
use crate::engine::{self, Engine, Query};
use crate::model::Model;
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Search,
    Learn,
    Naive,
    /// Only counts.
    Count,
}

const KINDS: [Kind; 4] = [Kind::Search, Kind::Learn, Kind::Naive, Kind::Count];

impl Kind {
    fn name(self) -> &'static str {
        ["search", "learn", "naive", "count"][self as usize]
    }
}

/// What the portfolios of all threads have in common.
struct Shared {
    model: Arc<Model>,
    choice: EngineChoice,
    outlook: Outlook,
    /// Never run, only forked.
    originals: [Mutex<Option<Box<dyn Engine>>>; 3],
    record: Mutex<Record>,
}

/// The work of the portfolios that have been dropped.
#[derive(Clone, Default)]
struct Record {
    answered: [bool; 4],
    figures: Vec<(Kind, &'static str, u64)>,
}

/// One thread's engines.
pub struct Portfolio {
    shared: Arc<Shared>,
    engines: [Option<Box<dyn Engine>>; 3],
    answered: [bool; 4],
    /// The engine that won the last contest, and the favourite's budget then. Listings start on a fork, so that their
    /// order does not depend on it.
    pub last_winner: Option<(Kind, u64)>,
}

impl Portfolio {
    pub fn new(model: Arc<Model>, options: &Options) -> Self {
        Self::sharing(Arc::new(Shared {
            outlook: Outlook::of(&model),
            model,
            choice: options.engine,
            originals: Default::default(),
            record: Mutex::default(),
        }))
    }

    fn sharing(shared: Arc<Shared>) -> Self {
        Self { shared, engines: Default::default(), answered: [false; 4], last_winner: None }
    }

    /// Makes portfolios, on any thread, whose engines have no memory of earlier calls.
    pub fn forker(&self) -> impl Fn() -> Self + Sync + use<> {
        let shared = self.shared.clone();
        move || Self::sharing(shared.clone())
    }

    pub fn fork(&self) -> Self {
        self.forker()()
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.shared.model
    }

    pub fn outlook(&self) -> &Outlook {
        &self.shared.outlook
    }

    /// The engine that the user asked for.
    pub fn chosen(&self) -> Option<Kind> {
        match self.shared.choice {
            EngineChoice::Auto => None,
            EngineChoice::Search => Some(Kind::Search),
            EngineChoice::Learn => Some(Kind::Learn),
            EngineChoice::Naive => Some(Kind::Naive),
        }
    }

    /// The engine of this kind. The search stands in for the one that only counts.
    pub fn engine(&mut self, kind: Kind, stop: &Stop) -> Result<&mut dyn Engine, Stopped> {
        let (slot, prepare): (Kind, fn(&Arc<Model>, &Stop) -> _) = match kind {
            Kind::Search | Kind::Count => (Kind::Search, engine::search::prepare),
            Kind::Learn => (kind, engine::learn::prepare),
            Kind::Naive => (kind, engine::naive::prepare),
        };
        let shared = &self.shared;
        let fork = || {
            lock(&shared.originals[slot as usize])
                .try_get_or_insert(|| prepare(&shared.model, stop))
                .map(|original| original.fork())
        };
        Ok(self.engines[slot as usize].try_get_or_insert(fork)?.as_mut())
    }

    pub fn count(&mut self, kind: Kind, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped> {
        self.engine(kind, query.stop)?.count(query, limit)
    }

    /// Notes that an engine gave an answer, as opposed to only being tried.
    pub fn credit(&mut self, kind: Kind) {
        self.answered[kind as usize] = true;
    }

    /// The engines that gave answers, and the figures of all that ran, here and in forks that have been dropped.
    pub fn statistics(&self) -> (Vec<&'static str>, Vec<(String, u64)>) {
        let mut record = lock(&self.shared.record).clone();
        self.add_to(&mut record);
        let answered = KINDS.into_iter().filter(|&kind| record.answered[kind as usize]).map(Kind::name);
        let figures = record.figures.iter().map(|(kind, name, figure)| (format!("{} {name}", kind.name()), *figure));
        (answered.collect(), figures.collect())
    }

    fn add_to(&self, record: &mut Record) {
        for (all, own) in record.answered.iter_mut().zip(self.answered) {
            *all |= own;
        }
        for (kind, engine) in KINDS.into_iter().zip(&self.engines) {
            for (name, figure) in engine.iter().flat_map(|engine| engine.statistics()) {
                match record.figures.iter_mut().find(|known| (known.0, known.1) == (kind, name)) {
                    Some(known) => known.2 += figure,
                    None => record.figures.push((kind, name, figure)),
                }
            }
        }
    }
}

impl Drop for Portfolio {
    fn drop(&mut self) {
        self.add_to(&mut lock(&self.shared.record));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

trait Lazy<T> {
    fn try_get_or_insert(&mut self, make: impl FnOnce() -> Result<T, Stopped>) -> Result<&mut T, Stopped>;
}

impl<T> Lazy<T> for Option<T> {
    fn try_get_or_insert(&mut self, make: impl FnOnce() -> Result<T, Stopped>) -> Result<&mut T, Stopped> {
        match self {
            Some(made) => Ok(made),
            None => Ok(self.insert(make()?)),
        }
    }
}
