//! Numbers as the library's summaries state them, for a caller that adds words of its own.

use std::fmt::Display;
use std::time::Duration;

/// A whole number with commas between its thousands.
#[must_use]
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let comma = |position: usize| (position > 0 && (digits.len() - position).is_multiple_of(3)).then_some(',');
    digits.char_indices().flat_map(|(position, digit)| comma(position).into_iter().chain([digit])).collect()
}

/// To three significant figures.
pub(super) fn approximately(number: f64) -> String {
    let rounded = format!("{number:.2e}");
    match rounded.parse::<f64>() {
        Ok(number) if number < 1e12 => grouped(number.round()),
        _ => rounded,
    }
}

/// "1 plan" or "2 plans".
#[must_use]
pub fn counted(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
}

/// Such as "12 ms" or "3 min 5 s".
#[must_use]
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 if time.as_millis() < 10 => format!("{:.1} ms", time.as_secs_f64() * 1000.0),
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", grouped(seconds / 3600), seconds / 60 % 60),
    }
}
