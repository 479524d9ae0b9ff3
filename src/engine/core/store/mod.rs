//! The domains of all variables, with a trail that undoes changes to them.

mod layout;
mod narrowing;

pub use layout::{Identity, Layout};
pub use narrowing::bounds_within;

use super::{Conflict, Pruned};
use crate::bits;
use crate::model::{IntSet, Lit, Test, Var};
use std::sync::Arc;

/// What happened to a domain. Each implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Changed,
    Bounds,
    Fixed,
    /// For a watch that only names a variable.
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bits {
    /// A dense domain of one word, kept in [`Domain::word`].
    Inline,
    /// The words are cells, from this one on.
    Cells(u32),
    None,
}

#[derive(Clone, Copy)]
struct Domain {
    min: i64,
    max: i64,
    /// For an interval, as if it had no gaps.
    size: u64,
    /// Bit 0 stands for `base`.
    word: u64,
    base: i64,
    bits: Bits,
    /// The last epoch in which the trail saved this domain.
    saved: u64,
}

#[derive(Clone, Copy)]
pub struct Mark {
    domains: usize,
    cells: usize,
    events: usize,
}

/// No domain is ever empty: a change that would empty one is a [`Conflict`], after which the caller must undo.
#[derive(Clone, Default)]
pub struct Store {
    /// The work on domains of many words, which the caller takes and charges.
    pub steps: u64,
    layouts: Arc<[Layout]>,
    domains: Vec<Domain>,
    /// The words of wide domains, and whatever propagators want undone with them.
    cells: Vec<u64>,
    old_domains: Vec<(Var, Domain)>,
    old_cells: Vec<(u32, u64)>,
    epoch: u64,
    /// The value of each fixed variable. The other entries mean nothing, and may be overwritten.
    pub values: Vec<i64>,
    /// Changes that have yet to wake their propagators.
    pub events: Vec<(Var, Event)>,
}

impl Store {
    /// Takes each variable's values, of which it has some, and whether to list them.
    pub fn new(variables: &[(&IntSet, bool)]) -> Self {
        let layouts: Arc<[Layout]> = Layout::of_variables(variables).into();
        let mut cells = vec![];
        let domains = variables.iter().zip(layouts.iter()).map(|(&(set, _), layout)| {
            let start = cells.len();
            let (min, max) = (set.min(), set.max());
            let mut domain = Domain { min, max, size: set.len(), word: 0, base: min, bits: Bits::None, saved: 0 };
            if let Layout::Interval(_) = layout {
                domain.size = max.abs_diff(min).saturating_add(1);
            } else if let Layout::Dense { places: ..=64, .. } = layout {
                layout.insert(set, std::slice::from_mut(&mut domain.word));
                (domain.bits, domain.base) = (Bits::Inline, layout.value(0));
            } else {
                cells.resize(start + layout.words(), 0);
                layout.insert(set, &mut cells[start..]);
                domain.bits = Bits::Cells(start as u32);
            }
            domain
        });
        let domains: Vec<Domain> = domains.collect();
        let values = domains.iter().map(|domain| domain.min).collect();
        Self {
            layouts,
            domains,
            cells,
            old_domains: vec![],
            old_cells: vec![],
            epoch: 0,
            values,
            events: vec![],
            steps: 0,
        }
    }

    pub fn variables(&self) -> usize {
        self.domains.len()
    }

    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.epoch += 1;
        Mark { domains: self.old_domains.len(), cells: self.old_cells.len(), events: self.events.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        self.epoch += 1;
        for (var, domain) in self.old_domains.drain(mark.domains..).rev() {
            self.domains[var as usize] = domain;
        }
        for (cell, word) in self.old_cells.drain(mark.cells..).rev() {
            self.cells[cell as usize] = word;
        }
        self.events.truncate(mark.events);
    }

    /// Adds cells for a propagator's own state, and returns the first.
    pub fn add_cells(&mut self, words: impl IntoIterator<Item = u64>) -> usize {
        let start = self.cells.len();
        self.cells.extend(words);
        start
    }

    #[inline]
    pub fn cells(&self) -> &[u64] {
        &self.cells
    }

    #[inline]
    pub fn set_cell(&mut self, cell: usize, word: u64) {
        let old = std::mem::replace(&mut self.cells[cell], word);
        if old != word {
            self.old_cells.push((cell as u32, old));
        }
    }

    #[inline]
    pub fn layout(&self, var: Var) -> &Layout {
        &self.layouts[var as usize]
    }

    #[inline]
    pub fn min(&self, var: Var) -> i64 {
        self.domains[var as usize].min
    }

    #[inline]
    pub fn max(&self, var: Var) -> i64 {
        self.domains[var as usize].max
    }

    /// Exact for a listed variable, and an upper bound for an interval.
    #[inline]
    pub fn size(&self, var: Var) -> u64 {
        self.domains[var as usize].size
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        self.size(var) == 1
    }

    #[inline]
    pub fn fixed(&self, var: Var) -> Option<i64> {
        self.is_fixed(var).then(|| self.min(var))
    }

    #[inline]
    pub fn is_listed(&self, var: Var) -> bool {
        self.domains[var as usize].bits != Bits::None
    }

    /// The places that remain of a listed variable.
    #[inline]
    pub fn places(&self, var: Var) -> &[u64] {
        let domain = &self.domains[var as usize];
        match domain.bits {
            Bits::Inline => std::slice::from_ref(&domain.word),
            Bits::Cells(start) => &self.cells[start as usize..][..self.layout(var).words()],
            Bits::None => &[],
        }
    }

    /// The values that remain of a listed variable, ascending.
    pub fn iter(&self, var: Var) -> impl Iterator<Item = i64> + Clone {
        bits::members(self.places(var)).map(move |place| self.layout(var).value(place))
    }

    /// The value that has `rank` smaller ones, where `rank` is less than the size. An interval counts its gaps too.
    pub fn nth(&self, var: Var, rank: u64) -> i64 {
        let listed = bits::nth(self.places(var), rank).map(|place| self.layout(var).value(place));
        listed.unwrap_or(self.min(var).saturating_add_unsigned(rank))
    }

    pub fn to_set(&self, var: Var) -> IntSet {
        let (min, max) = (self.min(var), self.max(var));
        match self.layout(var) {
            Layout::Interval(set) => set.intersection(&IntSet::range(min, max)),
            _ if max.abs_diff(min) < self.size(var) => IntSet::range(min, max),
            _ => self.iter(var).collect(),
        }
    }

    #[inline]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        let domain = &self.domains[var as usize];
        if value < domain.min || value > domain.max {
            return false;
        }
        if domain.bits == Bits::Inline {
            return domain.word >> (value - domain.base) & 1 == 1;
        }
        match self.layout(var) {
            Layout::Interval(set) => set.contains(value),
            layout => layout.place(value).is_some_and(|place| bits::has(self.places(var), place)),
        }
    }

    /// Whether place `i` stands for `from + i`.
    #[inline]
    pub fn starts_at(&self, var: Var, from: i64) -> bool {
        matches!(self.layout(var), Layout::Dense { base, .. } if *base == from)
    }

    /// Bit `i` tells whether `from + i` is in the domain.
    #[inline(always)]
    pub fn window(&self, var: Var, from: i64) -> u64 {
        let domain = &self.domains[var as usize];
        if domain.bits == Bits::Inline && domain.base == from { domain.word } else { self.moved_window(var, from) }
    }

    #[inline(never)]
    fn moved_window(&self, var: Var, from: i64) -> u64 {
        let domain = &self.domains[var as usize];
        if domain.bits == Bits::Inline {
            return bits::shifted(domain.word, domain.base.saturating_sub(from));
        }
        if let Layout::Dense { base, .. } = self.layout(var) {
            return bits::window(self.places(var), from.saturating_sub(*base));
        }
        let values = from.max(domain.min)..=from.saturating_add(63).min(domain.max);
        values.filter(|&value| self.contains(var, value)).fold(0, |word, value| word | 1 << (value - from))
    }

    /// Whether a literal may yet hold, and whether it may yet fail. No branch turns on a small domain's values.
    #[inline(always)]
    pub fn chances(&self, lit: Lit) -> (bool, bool) {
        let domain = &self.domains[lit.var as usize];
        let (may_pass, may_miss) = match lit.test {
            Test::AtMost | Test::Above => (domain.min <= lit.value, domain.max > lit.value),
            Test::Is | Test::IsNot if domain.bits == Bits::Inline => {
                let place = lit.value.wrapping_sub(domain.base) as u64;
                let own = u64::from(place < 64) << (place % 64);
                (domain.word & own != 0, domain.word & !own != 0)
            }
            Test::Is | Test::IsNot => {
                let is_in = self.contains(lit.var, lit.value);
                (is_in, !is_in || domain.size > 1)
            }
        };
        let is_plain = matches!(lit.test, Test::Is | Test::AtMost);
        std::hint::select_unpredictable(is_plain, (may_pass, may_miss), (may_miss, may_pass))
    }

    #[inline]
    pub fn truth(&self, lit: Lit) -> Option<bool> {
        let (may_hold, may_fail) = self.chances(lit);
        (may_hold != may_fail).then_some(may_hold)
    }
}
