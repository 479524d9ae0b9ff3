//! What a compilation is asked for, and the domains that it starts from.

use crate::eval::{Clue, Figures, Puzzle};
use crate::int_set::IntSet;

#[derive(Default)]
pub struct Options<'a> {
    /// These narrow the domains. Clues that change from call to call are assumed in a query instead.
    pub clues: &'a [Clue],
    /// The values to try for each unknown whose domain has no end.
    pub ranges: &'a [(u32, IntSet)],
    /// No rule narrows a domain or is combined with another, so that instances can be dropped one by one.
    pub keep_rules_apart: bool,
    /// Every instance is left to the evaluator.
    pub evaluate_only: bool,
    /// A statement that is quicker to evaluate than to compile is left to the evaluator.
    pub has_budget: bool,
    /// For a [`Measure`](super::Measure) whose item names them.
    pub figures: Option<&'a dyn Figures>,
}

pub fn domains(puzzle: &Puzzle, clues: &[Clue], ranges: &[(u32, IntSet)]) -> Vec<IntSet> {
    let mut domains: Vec<IntSet> = puzzle.unknowns.iter().map(|unknown| unknown.domain.codes.clone()).collect();
    for (unknown, range) in ranges {
        domains[*unknown as usize] = range.clone();
    }
    for clue in clues {
        let domain = &mut domains[clue.unknown as usize];
        *domain = domain.intersection(&IntSet::single(clue.code));
    }
    domains
}
