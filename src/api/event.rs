//! What a call tells its caller on the way to a result.

use super::Problem;
use super::searcher::Searcher;
use super::setup::Setup;
use super::wording::grouped;
use crate::diagnostic::{Diagnostic, Sources};
use crate::eval::Puzzle;
use crate::slips;
use std::sync::Arc;

/// The most characters quoted of a rule.
const QUOTED: usize = 50;

/// News from a call in progress, for [`Spec::set_observer`](super::Spec::set_observer).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A slip in the spec, or a doubt about the clues. Each call that meets it tells of it.
    Warning(&'a Problem),
    /// A phase of the work has ended, such as `load`, `compile` or `solve`. Timing it is up to the observer.
    PhaseEnded(&'static str),
    /// Named figures about a search that has ended, even early, and what each rule was compiled to. They are for
    /// people, and differ between releases.
    Statistics(&'a [(String, String)]),
}

/// What only an observer would hear of is not worked out without one.
#[derive(Clone, Default)]
pub(super) struct Observer(Option<Arc<Observe>>);

type Observe = dyn Fn(Event) + Send + Sync;

impl Observer {
    pub fn new(observe: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(observe)))
    }

    pub fn phase_ended(&self, phase: &'static str) {
        if let Some(observe) = &self.0 {
            observe(Event::PhaseEnded(phase));
        }
    }

    pub fn warn(&self, warning: Option<Diagnostic>, sources: &Sources) {
        if let (Some(observe), Some(warning)) = (&self.0, warning) {
            observe(Event::Warning(&Problem::new(&warning, sources)));
        }
    }

    pub fn warn_of_slips(&self, puzzle: &Puzzle, sources: &Sources) {
        if self.0.is_some() {
            for slip in slips::warnings(puzzle) {
                self.warn(Some(slip), sources);
            }
        }
    }

    pub fn search_ended(&self, searcher: &dyn Searcher, setup: &Setup) {
        self.phase_ended("solve");
        if let Some(observe) = &self.0 {
            observe(Event::Statistics(&statistics(searcher, setup)));
        }
    }
}

fn statistics(searcher: &dyn Searcher, setup: &Setup) -> Vec<(String, String)> {
    let mut rows = searcher.statistics();
    let mut shapes = vec![vec![]; setup.program.rules.len()];
    for (rule, shape, count) in searcher.shapes() {
        shapes[*rule as usize].push(format!("{} {shape}", grouped(count)));
    }
    for (rule, shapes) in setup.program.rules.iter().zip(shapes) {
        let text = setup.sources.text(rule.span).lines().next().unwrap_or("");
        let text: String = text.chars().take(QUOTED).chain(text.chars().nth(QUOTED).map(|_| '…')).collect();
        rows.extend((!shapes.is_empty()).then(|| (text, shapes.join(", "))));
    }
    rows
}
