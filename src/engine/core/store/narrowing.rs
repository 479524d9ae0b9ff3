//! Every way of removing values from a domain.

use super::{Bits, Conflict, Domain, Event, Layout, Pruned, Store};
use crate::bits;
use crate::model::{IntSet, Lit, Test, Var};

impl Store {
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
        let kept = layout.places_within(min, max);
        self.keep_places(var, |_, at, _| bits::word_of(&kept, at))
    }

    /// Removes `from + i` for each bit `i`.
    #[inline(always)]
    pub fn remove_window(&mut self, var: Var, from: i64, window: u64) -> Pruned {
        if self.window(var, from) & window == 0 { Ok(()) } else { self.remove_some(var, from, window) }
    }

    fn remove_some(&mut self, var: Var, from: i64, window: u64) -> Pruned {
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
        self.steps += 2 * self.size(var).saturating_sub(64);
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
        self.steps += 8 + self.layout(var).words() as u64 + domain.size / 32;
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

    #[inline(always)]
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
