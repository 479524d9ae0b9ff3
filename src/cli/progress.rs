//! The line on a terminal that shows how a long job is going.

use indicatif::{ProgressBar, ProgressStyle};
use puzzlec::Progress;
use std::sync::OnceLock;
use std::time::Duration;

/// The positions of a full bar.
const STEPS: u64 = 1000;

static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub fn show(progress: &Progress, elapsed: Duration) {
    let bar = BAR.get_or_init(|| ProgressBar::new(STEPS));
    if bar.is_finished() {
        return;
    }
    let share = progress.share();
    let template = if share.is_some() { "{bar:20} {percent:>2}% {wide_msg}" } else { "{spinner} {wide_msg}" };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((share.unwrap_or(0.0) * STEPS as f64) as u64);
    bar.set_message(progress.line(elapsed));
    bar.tick();
}

/// Takes the line away while something else is written.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    match BAR.get().filter(|bar| !bar.is_finished()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Takes the line away for good.
pub fn clear() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}
