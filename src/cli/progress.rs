//! The line on a terminal that shows how a long job is going.

use super::wording::{approximately, duration, grouped};
use crate::solve::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::OnceLock;
use std::time::Duration;

/// The positions of a full bar.
const STEPS: u64 = 1000;
/// The share that must be done before the time left is worth guessing.
const LEAST_SHARE: f64 = 0.002;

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
    bar.set_message(message(progress, elapsed));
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

fn message(progress: &Progress, elapsed: Duration) -> String {
    let mut parts = vec![duration(elapsed)];
    parts.extend(progress.status());
    if let found @ 1.. = progress.solutions() {
        parts.push(format!(
            "{} found, {} a second",
            grouped(found),
            approximately(found as f64 / elapsed.as_secs_f64())
        ));
    }
    if let Some(share) = progress.share().filter(|share| (LEAST_SHARE..1.0).contains(share)) {
        parts.push(format!("about {} left", duration(elapsed.mul_f64((1.0 - share) / share))));
    }
    parts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_gives_the_rate_and_the_time_left() {
        let progress = Progress::default();
        progress.set_solutions(50_000);
        progress.set_share(1, 4);
        assert_eq!(
            message(&progress, Duration::from_secs(40)),
            "40.0 s, 50,000 found, 1,250 a second, about 2 min 0 s left"
        );
    }
}
