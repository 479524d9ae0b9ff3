//! Bounds on variables that are differences, which the bounds of their two ends cannot give: `y - x` is positive if
//! a chain of rules orders `x` before `y`, and a gap that is made of `k` distinct gaps is at least `1 + 2 + … + k`.

use crate::model::{IntSet, Mode, Model, Relation, Shape, Var};
use rustc_hash::FxHashMap;

/// The most ends. The work is cubic in them.
const ENDS: usize = 48;
/// Totals beyond this are left alone, so that no path's length can overflow.
const TOTAL: i64 = 1 << 32;

/// The greatest total weight of a path from one end to another, if there is a path.
struct Paths {
    ends: Vec<Var>,
    lengths: Vec<Option<i64>>,
}

impl Paths {
    /// Floyd and Warshall's method. `None` if there are too many ends, or a cycle of positive weight.
    fn new(arcs: &[(Var, Var, i64)]) -> Option<Self> {
        let mut ends: Vec<Var> = arcs.iter().flat_map(|arc| [arc.0, arc.1]).collect();
        ends.sort_unstable();
        ends.dedup();
        let count = Some(ends.len()).filter(|&count| count <= ENDS)?;
        let mut paths = Self { ends, lengths: vec![None; count * count] };
        for &(from, to, weight) in arcs {
            let cell = paths.cell(from, to)?;
            paths.lengths[cell] = paths.lengths[cell].max(Some(weight));
        }
        for via in 0..count {
            for from in 0..count {
                let Some(first) = paths.lengths[from * count + via] else { continue };
                for to in 0..count {
                    let length = paths.lengths[via * count + to].map(|second| first + second);
                    paths.lengths[from * count + to] = paths.lengths[from * count + to].max(length);
                }
                if paths.lengths[from * count + from] > Some(0) {
                    return None;
                }
            }
        }
        Some(paths)
    }

    fn cell(&self, from: Var, to: Var) -> Option<usize> {
        Some(self.ends.binary_search(&from).ok()? * self.ends.len() + self.ends.binary_search(&to).ok()?)
    }

    fn length(&self, from: Var, to: Var) -> Option<i64> {
        self.lengths[self.cell(from, to)?]
    }
}

pub fn bound(model: &mut Model) {
    // `(x, y, c)` for `y - x >= c`, and `d => (x, y)` for `d == y - x`.
    let (mut orders, mut differences) = (vec![], FxHashMap::default());
    for constraint in &model.constraints {
        let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) else { continue };
        let mut terms: smallvec::SmallVec<[(i64, Var); 3]> = sum.terms.iter().copied().take(4).collect();
        terms.sort_unstable_by_key(|term| term.1);
        match (&terms[..], sum.relation, sum.total) {
            _ if !sum.lits.is_empty() || sum.total.abs() > TOTAL => {}
            (&[(1, x), (-1, y)] | &[(-1, y), (1, x)], Relation::AtMost, total) => orders.push((x, y, -total)),
            (&[(a, x), (b, y), (c, d)], Relation::Equal, 0) if a == -b && a.abs() == 1 && c.abs() == 1 => {
                differences.insert(d, if a == c { (x, y) } else { (y, x) });
            }
            _ => {}
        }
    }
    let Some(ordered) = Paths::new(&orders).filter(|_| !differences.is_empty()) else { return };
    let mut bounds: Vec<(Var, i64, i64)> = vec![];
    for (&d, &(x, y)) in &differences {
        let greatest = ordered.length(y, x).map_or(i64::MAX, |length| -length);
        bounds.push((d, ordered.length(x, y).unwrap_or(i64::MIN), greatest));
    }
    for constraint in &model.constraints {
        let (Shape::Distinct(items), Mode::Always) = (&constraint.shape, constraint.mode) else { continue };
        let gaps =
            items.iter().filter(|item| item.1 == 0).filter_map(|item| Some((item.0, *differences.get(&item.0)?)));
        let gaps: Vec<_> = gaps.filter(|&(_, (x, y))| ordered.length(x, y) > Some(0)).collect();
        let Some(chains) = Paths::new(&gaps.iter().map(|&(_, (x, y))| (x, y, 1)).collect::<Vec<_>>()) else { continue };
        bounds
            .extend(gaps.iter().filter_map(|&(d, (x, y))| chains.length(x, y).map(|k| (d, k * (k + 1) / 2, i64::MAX))));
    }
    for (var, least, greatest) in bounds {
        let domain = &mut model.variables[var as usize].domain;
        *domain = domain.intersection(&IntSet::range(least, greatest));
    }
}
