//! Making remainders.

use super::{Id, Node, Sort, Terms};
use num_integer::Integer;

/// The remainder of a term with at most this many values is tabulated, which prunes more than an equation does.
const TABULATED_DIVIDENDS: u64 = 1024;

/// A remainder by a constant.
#[derive(Clone, Copy)]
pub struct Reduced {
    dividend: Id,
    divisor: i64,
    remainder: Id,
}

impl Terms {
    /// Has the sign of the divisor, which must never be 0.
    pub fn remainder(&mut self, mut a: Id, b: Id) -> Option<Id> {
        let Some(divisor) = self.fixed(b) else { return self.plain_remainder(a, b) };
        // A sum keeps its remainder when each weight is replaced by its own.
        if let (1.., Node::Sum(terms, constant)) = (divisor, &self[a].node)
            && terms.iter().any(|term| term.0.abs() >= divisor)
        {
            let reduced: Vec<_> = terms.iter().map(|term| (term.0 % divisor, term.1)).collect();
            a = self.sum(reduced, constant % divisor)?;
        }
        let short = self.carried_on(a, divisor).unwrap_or(a);
        let remainder = if self[short].range.len() <= TABULATED_DIVIDENDS {
            self.mapped(short, Sort::Integer, |value| value.mod_floor(&divisor))
        } else {
            self.plain_remainder(short, b)?
        };
        self.last_reduced = Some(Reduced { dividend: a, divisor, remainder });
        Some(remainder)
    }

    /// The remainders of a running total are the states of an automaton: each follows from the last and the next term.
    fn carried_on(&mut self, dividend: Id, divisor: i64) -> Option<Id> {
        let last = self.last_reduced.filter(|last| last.divisor == divisor)?;
        let (Node::Sum(terms, _), Node::Sum(before, _)) = (&self[dividend].node, &self[last.dividend].node) else {
            return None;
        };
        let is_longer = before.len() > 1 && terms.len() == before.len() + 1;
        if !is_longer || terms.iter().filter(|term| before.contains(term)).count() < before.len() {
            return None;
        }
        let step = self.sum([(1, dividend), (-1, last.dividend)], 0)?;
        self.sum([(1, last.remainder), (1, step)], 0)
    }

    fn plain_remainder(&mut self, a: Id, b: Id) -> Option<Id> {
        self.quotient(a, b)?;
        let (min, max) = self.bounds(b);
        self.make_integer(Node::Remainder(a, b), &[(min + 1).min(0), (max - 1).max(0)])
    }
}
