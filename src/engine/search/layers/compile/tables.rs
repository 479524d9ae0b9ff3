//! Tables and tallies, which both look entries up.

use super::Compiler;
use crate::engine::search::layers::form::Form;
use crate::engine::search::layers::program::{Operation, ZERO};
use crate::engine::search::layers::tally::Tally;
use crate::model::{Rows, Var};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The address of a table's rows, the column that it masks, and the least value and the span of each column.
pub type Key = (usize, Option<usize>, Vec<(i64, i64)>);

impl Compiler<'_> {
    /// If the last level is one variable and in no other, the others index a mask of its digits. Otherwise all index
    /// a verdict on the node.
    pub(super) fn table(&mut self, vars: &[Var], rows: &Arc<Rows>) -> Option<()> {
        let form = |column: usize| &self.forms[vars[column] as usize];
        let Some(level) = (0..vars.len()).filter_map(|column| form(column).level()).max() else {
            let holds = rows.contains(&(0..vars.len()).map(|column| form(column).constant));
            self.digits[0] &= if holds { u64::MAX } else { 0 };
            return Some(());
        };
        let mut last = (0..vars.len()).filter(|&column| form(column).level() == Some(level));
        let is_digit = |&column: &usize| {
            form(column).terms[..] == [(level, 1)]
                && form(column).constant == self.system.domains[vars[column] as usize].min()
        };
        let masked = last
            .next()
            .filter(is_digit)
            .filter(|&column| level > 0 && last.next().is_none() && self.system.span(vars[column]) <= self.width);
        let extents: Vec<(i64, i64)> =
            vars.iter().map(|&var| (self.system.domains[var as usize].min(), self.system.span(var))).collect();
        let (mut index, mut strides, mut entries) = (Form::default(), vec![0; vars.len()], 1);
        for column in (0..vars.len()).filter(|&column| Some(column) != masked) {
            index.add(entries, &form(column).plus(-extents[column].0))?;
            (strides[column], entries) = (entries, entries * extents[column].1);
        }
        index.range(&self.digits)?;
        let table = *self.shared.entry((Arc::as_ptr(rows).addr(), masked, extents.clone())).or_insert_with(|| {
            let mut table = vec![0; entries as usize];
            let fits =
                |row: &&[i64]| row.iter().zip(&extents).all(|(value, (min, span))| (*min..min + span).contains(value));
            for row in rows.iter().filter(fits) {
                let entry: i64 =
                    (0..vars.len()).map(|column| (row[column] - extents[column].0) * strides[column]).sum();
                table[entry as usize] |= masked.map_or(u64::MAX, |column| 1 << (row[column] - extents[column].0));
            }
            self.tables.push(table);
            self.tables.len() - 1
        });
        let index = self.assembler.operand(&index);
        self.assembler.emit(level - usize::from(masked.is_some()), Operation::Lookup { table, index });
        Some(())
    }

    /// Tallies that end together share a lane, so that it need not be passed on for long.
    pub(super) fn tallies(&mut self) {
        let mut tallies: Vec<&Tally> = self.system.tallies.iter().collect();
        tallies.sort_by_cached_key(|tally| tally.costs.iter().map(|own| self.forms[own.0 as usize].level()).max());
        let mut rest = &tallies[..];
        while !rest.is_empty() {
            let mut used = 0;
            let fitting = rest.iter().take_while(|tally| {
                used += tally.bits();
                i64::from(used) <= self.width
            });
            let (lane, later) = rest.split_at(fitting.count());
            self.tally_lane(lane);
            rest = later;
        }
    }

    /// Each tally starts so high that its top bit is set when it passes its cap.
    fn tally_lane(&mut self, tallies: &[&Tally]) {
        let (mut tables, mut start, mut tops, mut shift) = (BTreeMap::new(), 0, 0, 0);
        for tally in tallies {
            for (var, costs) in &tally.costs {
                let stage = self.forms[*var as usize].level().unwrap_or(0);
                let table = tables.entry((stage, *var)).or_insert_with(|| vec![0; costs.len()]);
                table.iter_mut().zip(costs).for_each(|(entry, &cost)| *entry += (cost as u64) << shift);
            }
            let top = 1 << (tally.bits() - 1);
            (start, tops) = (start + ((top - 1 - tally.cap as u64) << shift), tops | top << shift);
            shift += tally.bits();
        }
        let mut sum = ZERO;
        for ((stage, var), mut table) in tables {
            table.iter_mut().filter(|_| sum == ZERO).for_each(|entry| *entry += start);
            let index = self.forms[var as usize].plus(-self.system.domains[var as usize].min());
            let (index, result) = (self.assembler.operand(&index), self.assembler.new_value());
            self.assembler.emit(stage, Operation::Tally { result, sum, table: self.tables.len(), index, tops });
            self.tables.push(table);
            sum = result;
        }
    }
}
