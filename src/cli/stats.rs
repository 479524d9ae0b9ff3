//! What `--stats` reports.

use super::console;
use super::machine::{mebibytes, resident_memory};
use puzzlec::wording::duration;
use std::time::Instant;

pub struct Stats {
    phase_started: Instant,
    rows: Vec<(String, String)>,
}

impl Stats {
    pub fn start() -> Self {
        Self { phase_started: Instant::now(), rows: vec![] }
    }

    /// Ends a phase, and starts the next.
    pub fn lap(&mut self, phase: &str) {
        self.rows.push((phase.into(), duration(self.phase_started.elapsed())));
        self.phase_started = Instant::now();
    }

    /// Notes what a search did.
    pub fn record(&mut self, statistics: &[(String, String)]) {
        self.rows.extend(resident_memory().map(|bytes| ("memory".into(), mebibytes(bytes))));
        self.rows.extend_from_slice(statistics);
    }

    pub fn report(&self) {
        let width = self.rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let lines: Vec<_> = self.rows.iter().map(|(name, figure)| format!("{name:width$}  {figure}")).collect();
        console::note(&lines.join("\n"));
    }
}
