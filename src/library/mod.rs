//! The built-in functions and constants, a file a topic.

mod arguments;
mod arrangements;
mod automaton;
mod boards;
mod calculator;
mod call;
mod collections;
mod digits;
mod drawing;
mod entry;
mod graphs;
mod groups;
mod host;
mod kernel;
mod lists;
mod maps;
mod network;
mod numbers;
mod path_count;
mod patterns;
mod pictures;
mod placements;
mod primes;
mod reals;
mod roots;
mod shapes;
mod surface;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod turning;
mod word_primes;
mod words;

pub use arrangements::Picks;
pub use automaton::Automaton;
pub use call::arrange;
pub use drawing::{Between, Sides};
pub use entry::{Arity, Depth, Entry, Need, Parameter};
pub use host::Host;
pub use kernel::{Arrangement, Callback, Fold, Kernel, Step};
pub use lists::FIRST_OF_PASSES;
pub use network::Network;
pub use reals::sqrt;
pub use shapes::flat_orientations;
pub use surface::adjacency;
pub use text::append_joined;
pub use word_primes::divisors as word_divisors;

static TOPICS: &[&[Entry]] = &[
    numbers::ENTRIES,
    digits::ENTRIES,
    reals::ENTRIES,
    totals::ENTRIES,
    patterns::ENTRIES,
    lists::ENTRIES,
    collections::ENTRIES,
    maps::ENTRIES,
    text::ENTRIES,
    boards::ENTRIES,
    groups::ENTRIES,
    graphs::ENTRIES,
    shapes::ENTRIES,
    pictures::ENTRIES,
    turning::ENTRIES,
    drawing::ENTRIES,
];

/// Every built-in, topic by topic.
pub fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    TOPICS.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.name == name)
}
