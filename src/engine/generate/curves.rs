//! The helpers that a table makes functions of one unknown, such as `p^3`, so that a sum of them can bound a loop.

use crate::model::{IntSet, Mode, Model, Rows, Shape, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// By helper.
pub type Curves = FxHashMap<Var, Arc<Curve>>;

pub struct Curve {
    pub var: Var,
    /// Ascending, and not empty.
    arguments: Vec<i64>,
    results: Vec<i64>,
    /// For the function and then its opposite, from the first argument and then from the last: each result that is
    /// below all before it, with its argument.
    records: [[Vec<(i64, i64)>; 2]; 2],
}

/// Those that occur in sums.
pub fn curves(model: &Model, unknowns: usize) -> Curves {
    let shapes = || model.constraints.iter().filter(|it| it.mode == Mode::Always).map(|it| &it.shape);
    let terms = shapes().filter_map(|shape| if let Shape::Linear(sum) = shape { Some(&sum.terms) } else { None });
    let summed: FxHashSet<Var> = terms.flatten().map(|term| term.1).collect();
    let curve = |shape: &Shape| {
        let Shape::Table(vars, rows) = shape else { return None };
        let &[var, helper] = &vars[..] else { return None };
        ((var as usize) < unknowns && helper as usize >= unknowns && summed.contains(&helper)).then_some(())?;
        Some((helper, Curve::new(var, rows, model.domain(helper))?.into()))
    };
    shapes().filter_map(curve).collect()
}

fn records(points: impl Iterator<Item = (i64, i64)>) -> Vec<(i64, i64)> {
    let mut records: Vec<_> = points.collect();
    records.dedup_by(|point, record| point.0 >= record.0);
    records.shrink_to_fit();
    records
}

impl Curve {
    /// `None` unless the rows with results in the range make a function.
    fn new(var: Var, rows: &Rows, range: &IntSet) -> Option<Self> {
        let possible = rows.iter().filter(|row| range.contains(row[1]));
        let (arguments, results): (Vec<_>, Vec<_>) = possible.map(|row| (row[0], row[1])).unzip();
        (!arguments.is_empty() && arguments.is_sorted_by(|a, b| a < b)).then_some(())?;
        let records = [1, -1].map(|sign| {
            let points = results.iter().map(|result| sign * result).zip(arguments.iter().copied());
            [records(points.clone()), records(points.rev())]
        });
        Some(Self { var, arguments, results, records })
    }

    /// By the values of the unknowns. It is arbitrary for one that has no row, and so is in no solution.
    #[inline]
    pub fn at(&self, values: &[i64]) -> i64 {
        let (value, last) = (values[self.var as usize], self.arguments.len() - 1);
        let guess = value.wrapping_sub(self.arguments[0]) as usize;
        let search = || self.arguments[..last].partition_point(|&argument| argument < value);
        self.results[if self.arguments.get(guess) == Some(&value) { guess } else { search() }]
    }

    /// From the first argument to the last for which the function, or its opposite, is at most so much.
    #[inline]
    pub fn span(&self, is_opposite: bool, most: i64) -> RangeInclusive<i64> {
        let [ahead, back] = &self.records[usize::from(is_opposite)];
        let end = |records: &[(i64, i64)]| Some(records.get(records.partition_point(|it| it.0 > most))?.1);
        end(ahead).unwrap_or(i64::MAX)..=end(back).unwrap_or(i64::MIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_ends_at_the_outermost_arguments_that_fit() {
        let points = [(-3, 9), (-1, 1), (0, 4), (2, -5), (7, 6), (8, 2)];
        let rows = Rows { width: 2, cells: points.iter().flat_map(|&(x, y)| [x, y]).collect() };
        let curve = Curve::new(0, &rows, &IntSet::range(-9, 9)).unwrap();
        assert!(points.iter().all(|&(x, y)| curve.at(&[x]) == y));
        assert_eq!([9, 2, 1, -5].map(|most| curve.span(false, most)), [-3..=8, -1..=8, -1..=2, 2..=2]);
        assert_eq!([-4, -7].map(|most| curve.span(true, most)), [-3..=7, -3..=-3]);
        assert!(curve.span(false, -6).is_empty());
    }
}
