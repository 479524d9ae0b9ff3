//! Gaussian elimination over the integers.

use num_integer::Integer;

/// The weight of each column, and last the total that they come to.
pub type Row = Vec<i64>;

/// Rewrites equations so that each has a *pivot*, a column that is in no other and is its own last. Pivots are as late
/// as can be, and their weights are positive. `None` if the equations have no solution, or a number grows too large.
pub fn reduce(equations: impl IntoIterator<Item = Row>) -> Option<Vec<(usize, Row)>> {
    let mut reduced: Vec<(usize, Row)> = vec![];
    for mut row in equations {
        for (pivot, other) in &reduced {
            eliminate(&mut row, *pivot, other)?;
        }
        let (total, weights) = row.split_last()?;
        let Some(pivot) = weights.iter().rposition(|&weight| weight != 0) else {
            if *total != 0 {
                return None;
            }
            continue;
        };
        let divisor = common_divisor(&row) * row[pivot].signum();
        for weight in &mut row {
            *weight /= divisor;
        }
        for (_, other) in &mut reduced {
            eliminate(other, pivot, &row)?;
        }
        reduced.push((pivot, row));
    }
    Some(reduced)
}

fn eliminate(row: &mut Row, pivot: usize, by: &Row) -> Option<()> {
    let (scale, times) = (by[pivot], row[pivot]);
    if times != 0 {
        for (weight, other) in row.iter_mut().zip(by) {
            *weight = weight.checked_mul(scale)?.checked_sub(other.checked_mul(times)?).filter(|&w| w > i64::MIN)?;
        }
        let divisor = common_divisor(row);
        if divisor > 1 {
            for weight in &mut *row {
                *weight /= divisor;
            }
        }
    }
    Some(())
}

fn common_divisor(row: &[i64]) -> i64 {
    if row.iter().any(|weight| weight.abs() == 1) {
        1
    } else {
        row.iter().fold(0, |divisor, weight| weight.gcd(&divisor))
    }
}
