//! Shapes that list what is allowed: tables, covers, choices and elements.

use super::linear::count;
use super::{Bit, Encoder};
use crate::model::{Cover, IntSet, Lit, Relation, Rows, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A transition at one position: from a state, by a value, to a state.
pub type Step = (u32, i64, u32);

/// For each value of a variable, bits of which one must hold for it to be taken.
pub type Supports = BTreeMap<i64, Vec<Bit>>;

impl Encoder {
    pub(super) fn table(&mut self, guard: Bit, vars: &[Var], rows: &Rows) {
        let possible = |row: &&[i64]| vars.iter().zip(*row).all(|(&var, &value)| self.may_be(var, value));
        let live: Vec<&[i64]> = rows.iter().filter(possible).collect();
        let sizes: Vec<u64> = vars.iter().map(|&var| self.domains[var as usize].len()).collect();
        let open: Vec<usize> = (0..vars.len()).filter(|&column| sizes[column] > 1).collect();
        let forbidden = sizes.iter().fold(1, |all: u64, &size| all.saturating_mul(size)) - live.len() as u64;
        match open[..] {
            _ if live.is_empty() => self.formula.clause([!guard]),
            [column] => self.confine(guard, vars[column], &live.iter().map(|row| row[column]).collect()),
            // Between two variables, a clause for each value propagates more than one for each forbidden pair.
            [a, b] if forbidden > live.len() as u64 / 3 => {
                for (from, to) in [(a, b), (b, a)] {
                    let mut supports = Supports::new();
                    for row in &live {
                        supports.entry(row[from]).or_default().push(self.is(vars[to], row[to]));
                    }
                    self.support(guard, vars[from], &supports);
                }
            }
            _ => {
                let layers = if open.len() > 2 { diagram(&live) } else { vec![] };
                let steps = layers.iter().map(Vec::len).sum::<usize>() as u64;
                if (1..live.len() as u64).contains(&steps) && 4 * steps < forbidden {
                    self.follow(guard, vars, &layers);
                } else if forbidden <= live.len() as u64 {
                    self.forbid_the_rest(vars, 0, &live, &mut vec![!guard]);
                } else {
                    self.select_a_row(guard, vars, &live);
                }
            }
        }
    }

    fn may_be(&self, var: Var, value: i64) -> bool {
        self.domains[var as usize].contains(value)
    }

    /// When the guard holds, the variable takes a value that has supports, and one of those holds.
    pub(super) fn support(&mut self, guard: Bit, var: Var, supports: &Supports) {
        self.confine(guard, var, &supports.keys().copied().collect());
        for (&value, bits) in supports {
            let taken = self.is(var, value);
            if bits[..] != [taken] {
                self.formula.some(guard, bits.iter().copied().chain([!taken]));
            }
        }
    }

    /// Forbids every way to leave the rows, which agree before `column` on the values that `clause` denies.
    fn forbid_the_rest(&mut self, vars: &[Var], column: usize, mut rows: &[&[i64]], clause: &mut Vec<Bit>) {
        if rows.is_empty() {
            return self.formula.clause(clause.iter().copied());
        }
        let Some(&var) = vars.get(column) else { return };
        for value in self.domains[var as usize].clone().iter() {
            let matching;
            (matching, rows) = rows.split_at(rows.partition_point(|row| row[column] == value));
            clause.push(!self.is(var, value));
            self.forbid_the_rest(vars, column + 1, matching, clause);
            clause.pop();
        }
    }

    fn select_a_row(&mut self, guard: Bit, vars: &[Var], rows: &[&[i64]]) {
        let is_key =
            |&column: &usize| rows.iter().map(|row| row[column]).collect::<IntSet>().len() == rows.len() as u64;
        let key = (0..vars.len()).find(is_key).filter(|_| guard == Bit::TRUE);
        let mut supports = vec![Supports::new(); vars.len()];
        for row in rows {
            let selected = match key {
                Some(column) => self.is(vars[column], row[column]),
                None => self.formula.fresh_under(guard),
            };
            for (column, &value) in row.iter().enumerate() {
                if key != Some(column) {
                    let taken = self.is(vars[column], value);
                    self.formula.implies(selected, taken);
                }
                supports[column].entry(value).or_default().push(selected);
            }
        }
        for (&var, supports) in vars.iter().zip(&supports) {
            self.support(guard, var, supports);
        }
    }

    /// Whether the values are one of the rows.
    pub(super) fn is_a_row(&mut self, vars: &[Var], rows: &Rows) -> Bit {
        let matches = |row: &[i64]| {
            let cells: Vec<Bit> = vars.iter().zip(row).map(|(&var, &value)| self.is(var, value)).collect();
            self.formula.and(cells)
        };
        let matches: Vec<Bit> = rows.iter().map(matches).collect();
        self.formula.or(matches)
    }

    pub(super) fn cover(&mut self, guard: Bit, cover: &Cover) {
        let mut bringers = vec![vec![]; cover.counts.len()];
        for (var, options) in &cover.parts {
            self.confine(guard, *var, &options.iter().map(|option| option.0).collect());
            for (value, items) in options.iter() {
                let taken = self.is(*var, *value);
                for &item in items {
                    bringers[item as usize].push(taken);
                }
            }
        }
        for (bits, &(min, max)) in bringers.iter().zip(&cover.counts) {
            self.sum_between(guard, count(bits), min.into(), max.into());
        }
    }

    pub(super) fn choice(&mut self, guard: Bit, selector: Var, lits: &[Lit], subsets: &[Vec<u32>]) {
        self.confine(guard, selector, &IntSet::range(0, subsets.len() as i64 - 1));
        let places = self.bits(lits);
        let mut holders = vec![vec![]; lits.len()];
        for (number, subset) in (0..).zip(subsets) {
            let chosen = self.is(selector, number);
            for &place in subset {
                self.formula.clause([!guard, !chosen, places[place as usize]]);
                holders[place as usize].push(chosen);
            }
        }
        for (place, holders) in places.into_iter().zip(holders) {
            self.formula.some(guard, holders.into_iter().chain([!place]));
        }
    }

    pub(super) fn element(&mut self, guard: Bit, index: Var, items: &[(i64, Var)], result: Var) {
        self.confine(guard, index, &items.iter().map(|item| item.0).collect());
        let mut picks = vec![];
        for &(key, item) in items {
            let picked = self.is(index, key);
            if picked == Bit::FALSE {
                continue;
            }
            let active = self.formula.and([guard, picked]);
            self.difference((item, result), Relation::Equal, 0, active, Bit::FALSE);
            picks.push((picked, item));
        }
        for (value, taken) in self.choices(result).unwrap_or_default() {
            let holders: Vec<_> = picks.iter().filter(|pick| self.may_be(pick.1, value)).copied().collect();
            if holders.len() < picks.len() {
                self.formula.some(guard, holders.iter().map(|pick| pick.0).chain([!taken]));
            }
            let held: Vec<Bit> = holders.iter().map(|pick| self.is(pick.1, value)).collect();
            self.formula.some(guard, held.into_iter().chain([!taken]));
        }
    }
}

/// The ascending rows as a decision diagram with a layer for each column. Beginnings that can be continued in the same
/// ways lead to the same state.
fn diagram(rows: &[&[i64]]) -> Vec<Vec<Step>> {
    let mut layers = vec![vec![]; rows[0].len()];
    // A row for each different beginning, and the state after it.
    let mut ends: Vec<(&[i64], u32)> = rows.iter().map(|&row| (row, 0)).collect();
    for (column, layer) in layers.iter_mut().enumerate().rev() {
        let mut states: FxHashMap<Vec<(i64, u32)>, u32> = FxHashMap::default();
        let shorten = |alike: &[(&[i64], u32)]| {
            let new = states.len() as u32;
            let exits = alike.iter().map(|&(row, state)| (row[column], state)).collect();
            *states.entry(exits).or_insert_with_key(|exits| {
                layer.extend(exits.iter().map(|&(value, to)| (new, value, to)));
                new
            })
        };
        let groups = ends.chunk_by(|a, b| a.0[..column] == b.0[..column]);
        ends = groups.clone().map(|alike| alike[0].0).zip(groups.map(shorten)).collect();
    }
    layers
}
