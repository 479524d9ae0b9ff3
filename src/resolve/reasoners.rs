//! The functions that reason about solutions.

use crate::program::Reasoning;

/// A function that the evaluator handles itself, since it works its arguments out on other solutions.
pub struct Reasoner {
    pub name: &'static str,
    /// `across` has none, as it is a figure.
    pub kind: Option<Reasoning>,
    pub signature: &'static str,
    pub doc: &'static str,
}

pub static REASONERS: [Reasoner; 4] = [
    Reasoner {
        name: "across",
        kind: None,
        signature: "across(e)",
        doc: "In an `expect` or a closing `show`: the list of `e` over all the solutions, in `--sort` order.",
    },
    Reasoner {
        name: "among",
        kind: Some(Reasoning::Among),
        signature: "among(view, e)",
        doc: "In a `then`: the list of `e` over the solutions with the same `view` as this one.",
    },
    Reasoner {
        name: "knows",
        kind: Some(Reasoning::Knows),
        signature: "knows(view, [fact])",
        doc: "In a `then`: someone who sees only `view` can tell `fact`, which by default is the whole solution.",
    },
    Reasoner {
        name: "sure",
        kind: Some(Reasoning::Sure),
        signature: "sure(view, c)",
        doc: "In a `then`: `c` holds in every solution with the same `view` as this one.",
    },
];

pub fn reasoner(name: &str) -> Option<&'static Reasoner> {
    REASONERS.iter().find(|reasoner| reasoner.name == name)
}
