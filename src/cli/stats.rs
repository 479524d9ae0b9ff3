//! What `--stats` reports.

use super::console;
use super::machine::resident_memory;
use super::wording::{duration, grouped, mebibytes};
use crate::api::search::Search;
use crate::api::setup::Setup;
use std::time::Instant;

/// The most characters quoted of a rule.
const QUOTED: usize = 50;

pub struct Stats {
    is_wanted: bool,
    phase_started: Instant,
    rows: Vec<(String, String)>,
}

impl Stats {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, phase_started: Instant::now(), rows: vec![] }
    }

    /// Ends a phase, and starts the next.
    pub fn lap(&mut self, phase: &str) {
        self.rows.push((phase.into(), duration(self.phase_started.elapsed())));
        self.phase_started = Instant::now();
    }

    /// Ends the search, and notes what it did.
    pub fn record(&mut self, search: &dyn Search, setup: &Setup) {
        self.lap("solve");
        if !self.is_wanted {
            return;
        }
        self.rows.extend(resident_memory().map(|bytes| ("memory".into(), mebibytes(bytes))));
        self.rows.extend(search.statistics());
        let mut shapes = vec![vec![]; setup.program.rules.len()];
        for (rule, shape, count) in search.shapes() {
            shapes[*rule as usize].push(format!("{} {shape}", grouped(count)));
        }
        for (rule, shapes) in setup.program.rules.iter().zip(shapes) {
            let text = setup.sources.text(rule.span).lines().next().unwrap_or("");
            let text: String = text.chars().take(QUOTED).chain(text.chars().nth(QUOTED).map(|_| '…')).collect();
            self.rows.extend((!shapes.is_empty()).then(|| (text, shapes.join(", "))));
        }
    }

    pub fn report(&self) {
        if self.is_wanted {
            let width = self.rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
            let lines: Vec<_> = self.rows.iter().map(|(name, figure)| format!("{name:width$}  {figure}")).collect();
            console::note(&lines.join("\n"));
        }
    }
}
