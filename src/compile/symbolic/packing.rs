//! Sequences of one length as integers, which compare as the sequences do.

use super::form::Class;
use super::{Symbolic, provided};
use crate::compile::term::Id;
use crate::value::Value;

/// For each position in some sequences, a term for each sequence.
pub type Columns = Vec<Vec<Id>>;

impl Symbolic<'_> {
    /// `coded` gives the terms for the items at one position. Nested sequences are flattened.
    pub(super) fn columns(
        &mut self,
        sequences: &[Value],
        coded: fn(&mut Self, &[Value]) -> Option<Vec<Id>>,
    ) -> Option<Columns> {
        let class = self.class(sequences.first()?);
        let is_alike = |value: &Value| self.class(value) == class && !self.may_be(value, Value::holds_a_map);
        provided(matches!(class, Class::Text | Class::Sequence) && sequences.iter().all(is_alike))?;
        let rows: Vec<Vec<Value>> = sequences.iter().map(|row| self.plain_items(row)).collect::<Option<_>>()?;
        provided(!rows[0].is_empty() && rows.iter().all(|row| row.len() == rows[0].len()))?;
        let mut columns = vec![];
        for position in 0..rows[0].len() {
            let items: Vec<Value> = rows.iter().map(|row| row[position].clone()).collect();
            match coded(self, &items) {
                Some(ids) => columns.push(ids),
                // The items of a text are texts again, without end.
                None => columns.extend((class == Class::Sequence).then(|| self.columns(&items, coded))??),
            }
        }
        Some(columns)
    }

    /// Each sequence as a number in mixed radix, if there are at most `most` such numbers. `base` must be at least the
    /// span of the column that it is given.
    pub(super) fn packed(&mut self, columns: &Columns, most: i64, base: fn(i64) -> i64) -> Option<Vec<Id>> {
        let (mut worth, mut weighted) = (1_i64, vec![]);
        for column in columns.iter().rev() {
            let range = self.terms.joint_range(column.iter().copied());
            weighted.push((worth, column));
            worth = worth.checked_mul(base(range.max() - range.min() + 1)).filter(|&worth| worth <= most)?;
        }
        let number = |row: usize| self.terms.sum(weighted.iter().map(|&(worth, column)| (worth, column[row])), 0);
        (0..columns[0].len()).map(number).collect()
    }
}
