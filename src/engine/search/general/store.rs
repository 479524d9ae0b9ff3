//! The domains of all variables, with a trail that undoes changes to them.

use super::layout::Layout;
use crate::engine::search::bits;
use crate::model::{IntSet, Lit, Model, Test, Var};
use std::sync::Arc;

/// A domain has become empty, or a constraint cannot hold.
#[derive(Clone, Copy, Debug)]
pub struct Conflict;

pub type Pruned = Result<(), Conflict>;

/// What happened to a domain. Each implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Changed,
    Bounds,
    Fixed,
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
#[derive(Clone)]
pub struct Store {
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
    /// No domain of the model may be empty.
    pub fn new(model: &Model) -> Self {
        let layouts: Arc<[Layout]> = Layout::of_variables(model).into();
        let mut cells = vec![];
        let domains = model.variables.iter().zip(layouts.iter()).map(|(variable, layout)| {
            let (set, start) = (&variable.domain, cells.len());
            let (min, max) = (set.min(), set.max());
            let mut domain = Domain { min, max, size: set.len(), word: 0, base: min, bits: Bits::None, saved: 0 };
            match layout {
                Layout::Interval(_) => domain.size = max.abs_diff(min).saturating_add(1),
                Layout::Dense { places: ..=64, .. } => {
                    domain.word = set.iter().fold(0, |word, value| word | 1 << (value - min));
                    domain.bits = Bits::Inline;
                }
                _ => {
                    cells.resize(start + layout.words(), 0);
                    set.iter().for_each(|value| bits::insert(&mut cells[start..], layout.places_below(value)));
                    domain.bits = Bits::Cells(start as u32);
                }
            }
            domain
        });
        let domains: Vec<Domain> = domains.collect();
        let values = domains.iter().map(|domain| domain.min).collect();
        Self { layouts, domains, cells, old_domains: vec![], old_cells: vec![], epoch: 0, values, events: vec![] }
    }

    pub fn mark(&mut self) -> Mark {
        self.epoch += 1;
        Mark { domains: self.old_domains.len(), cells: self.old_cells.len(), events: self.events.len() }
    }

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

    pub fn to_set(&self, var: Var) -> IntSet {
        match self.layout(var) {
            Layout::Interval(set) => set.intersection(&IntSet::range(self.min(var), self.max(var))),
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

    /// Bit `i` tells whether `from + i` is in the domain.
    #[inline]
    pub fn window(&self, var: Var, from: i64) -> u64 {
        let domain = &self.domains[var as usize];
        if domain.bits == Bits::Inline {
            return bits::shifted(domain.word, domain.base.saturating_sub(from));
        }
        if let Layout::Dense { base, .. } = self.layout(var) {
            let start = from.saturating_sub(*base);
            let word = |at: i64| usize::try_from(at).ok().and_then(|at| self.places(var).get(at)).map_or(0, |&w| w);
            return word(start >> 6) >> (start & 63) | bits::shifted(word((start >> 6) + 1), 64 - (start & 63));
        }
        let values = from.max(domain.min)..=from.saturating_add(63).min(domain.max);
        values.filter(|&value| self.contains(var, value)).fold(0, |word, value| word | 1 << (value - from))
    }

    #[inline]
    pub fn truth(&self, lit: Lit) -> Option<bool> {
        let domain = &self.domains[lit.var as usize];
        match lit.test {
            Test::Is | Test::IsNot if !self.contains(lit.var, lit.value) => Some(lit.test == Test::IsNot),
            Test::Is | Test::IsNot => (domain.size == 1).then_some(lit.test == Test::Is),
            _ if domain.max <= lit.value => Some(lit.test == Test::AtMost),
            _ => (domain.min > lit.value).then_some(lit.test == Test::Above),
        }
    }

    /// An interval cannot lose a value between its bounds, so the literal may still be open afterwards.
    #[inline]
    pub fn impose(&mut self, lit: Lit) -> Pruned {
        match lit.test {
            Test::Is => self.fix(lit.var, lit.value),
            Test::IsNot => self.remove(lit.var, lit.value),
            Test::AtMost => self.clamp(lit.var, i64::MIN, lit.value),
            Test::Above => self.clamp(lit.var, lit.value.checked_add(1).ok_or(Conflict)?, i64::MAX),
        }
    }

    #[inline]
    pub fn fix(&mut self, var: Var, value: i64) -> Pruned {
        self.clamp(var, value, value)
    }

    /// Does nothing to a value between the bounds of an interval.
    #[inline]
    pub fn remove(&mut self, var: Var, value: i64) -> Pruned {
        let domain = &self.domains[var as usize];
        if value < domain.min || value > domain.max {
            Ok(())
        } else if domain.bits == Bits::Inline {
            self.keep_inline(var, !(1 << (value - domain.base)))
        } else {
            self.remove_wide(var, value)
        }
    }

    fn remove_wide(&mut self, var: Var, value: i64) -> Pruned {
        let Domain { min, max, size, bits, .. } = self.domains[var as usize];
        if size == 1 {
            return Err(Conflict);
        } else if value == min {
            return self.clamp(var, min + 1, max);
        } else if value == max {
            return self.clamp(var, min, max - 1);
        }
        if let (Bits::Cells(start), Some(place)) = (bits, self.layout(var).place(value))
            && bits::has(self.places(var), place)
        {
            let cell = start as usize + place / 64;
            self.set_cell(cell, self.cells[cell] & !(1 << (place % 64)));
            self.record(var, min, max, size - 1);
        }
        Ok(())
    }

    /// Keeps the values from `min` to `max`.
    #[inline]
    pub fn clamp(&mut self, var: Var, min: i64, max: i64) -> Pruned {
        let domain = &self.domains[var as usize];
        if min <= domain.min && domain.max <= max {
            return Ok(());
        }
        let (min, max) = (min.max(domain.min), max.min(domain.max));
        if min > max {
            Err(Conflict)
        } else if domain.bits == Bits::Inline {
            self.keep_inline(var, u64::MAX << (min - domain.base) & u64::MAX >> (63 - (max - domain.base)))
        } else {
            self.clamp_wide(var, min, max)
        }
    }

    fn clamp_wide(&mut self, var: Var, min: i64, max: i64) -> Pruned {
        let layout = self.layout(var);
        if let Layout::Interval(set) = layout {
            let (min, max) = bounds_within(set, min, max).ok_or(Conflict)?;
            self.record(var, min, max, max.abs_diff(min).saturating_add(1));
            return Ok(());
        }
        let first = layout.places_below(min);
        let end = max.checked_add(1).map_or(layout.places(), |above| layout.places_below(above));
        let below = |place: usize, at: usize| bits::below(place.saturating_sub(at * 64));
        self.keep_places(var, |_, at, _| below(end, at) & !below(first, at))
    }

    /// Removes `from + i` for each bit `i`.
    #[inline]
    pub fn remove_window(&mut self, var: Var, from: i64, window: u64) -> Pruned {
        let domain = &self.domains[var as usize];
        if domain.bits == Bits::Inline {
            return self.keep_inline(var, !bits::shifted(window, from.saturating_sub(domain.base)));
        }
        bits::ones(window & self.window(var, from)).try_for_each(|bit| self.remove(var, from + bit as i64))
    }

    /// Keeps the values that pass. Of an interval, it only tests the last one left.
    #[inline]
    pub fn retain(&mut self, var: Var, mut passes: impl FnMut(&Self, i64) -> bool) -> Pruned {
        if !self.is_listed(var) {
            return if self.is_fixed(var) && !passes(self, self.min(var)) { Err(Conflict) } else { Ok(()) };
        }
        self.keep_places(var, |store, at, word| {
            let passing = bits::ones(word).filter(|bit| passes(store, store.layout(var).value(at * 64 + bit)));
            passing.fold(0, |kept, bit| kept | 1 << bit)
        })
    }

    /// Masks each word of a listed variable's places with `mask(self, its position, the word)`.
    #[inline]
    pub fn keep_places(&mut self, var: Var, mut mask: impl FnMut(&Self, usize, u64) -> u64) -> Pruned {
        let domain = self.domains[var as usize];
        let Bits::Cells(start) = domain.bits else {
            let mask = mask(self, 0, domain.word);
            return self.keep_inline(var, mask);
        };
        let (mut size, mut first, mut last) = (0, usize::MAX, 0);
        for at in 0..self.layout(var).words() {
            let old = self.cells[start as usize + at];
            let word = if old == 0 { continue } else { old & mask(self, at, old) };
            self.set_cell(start as usize + at, word);
            if word != 0 {
                size += u64::from(word.count_ones());
                first = first.min(at * 64 + word.trailing_zeros() as usize);
                last = at * 64 + word.ilog2() as usize;
            }
        }
        if size == 0 {
            return Err(Conflict);
        } else if size < domain.size {
            self.record(var, self.layout(var).value(first), self.layout(var).value(last), size);
        }
        Ok(())
    }

    #[inline]
    fn keep_inline(&mut self, var: Var, mask: u64) -> Pruned {
        let Domain { word: old, base, .. } = self.domains[var as usize];
        let word = old & mask;
        if word == 0 {
            return Err(Conflict);
        } else if word != old {
            let (min, max) = (base + i64::from(word.trailing_zeros()), base + i64::from(word.ilog2()));
            self.record(var, min, max, word.count_ones().into());
            self.domains[var as usize].word = word;
        }
        Ok(())
    }

    #[inline]
    fn record(&mut self, var: Var, min: i64, max: i64, size: u64) {
        let domain = &mut self.domains[var as usize];
        if domain.saved != self.epoch {
            self.old_domains.push((var, *domain));
        }
        let moved = if (min, max) == (domain.min, domain.max) { Event::Changed } else { Event::Bounds };
        self.events.push((var, if size == 1 { Event::Fixed } else { moved }));
        (domain.min, domain.max, domain.size, domain.saved) = (min, max, size, self.epoch);
        self.values[var as usize] = min;
    }
}

/// The least and the greatest member of the set from `min` to `max`.
pub fn bounds_within(set: &IntSet, min: i64, max: i64) -> Option<(i64, i64)> {
    let runs = set.runs();
    let runs = runs.get(runs.partition_point(|run| run.1 < min)..runs.partition_point(|run| run.0 <= max))?;
    Some((runs.first()?.0.max(min), runs.last()?.1.min(max)))
}
