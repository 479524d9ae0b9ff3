//! Guesses what a misspelt name was meant to be.

/// Longer names are not typed by hand, and comparing them takes quadratic time.
const LONGEST: usize = 100;

/// The first of the closest candidates, if it differs from `name` only by case and a slip or two.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = name.chars().count();
    if length > LONGEST {
        return None;
    }
    let (allowed, lower) = ((length / 3).min(3), name.to_lowercase());
    let plausible =
        candidates.into_iter().filter(|&other| other != name && other.chars().count().abs_diff(length) <= allowed);
    let scored = plausible.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    scored.filter(|&(slips, _)| slips <= allowed).min_by_key(|&(slips, _)| slips).map(|(_, other)| other)
}
