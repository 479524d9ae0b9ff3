//! An equation whose cells come in *cages*, each of different values and one weight.

use super::marks::{Cells, Layout, MOST_VALUES, Sheet, Values, each, is_single};
use crate::bits;
use crate::engine::core::{Conflict, Pruned};
use crate::engine::lists::Lists;

pub const MOST_CAGES: usize = 16;
/// The totals that different values can make.
const TOTALS: usize = MOST_VALUES * (MOST_VALUES - 1) / 2 + 1;
/// Sets of values are tried so many at a time, and at most so many for one cage.
const LANES: usize = 16;
const MOST_SETS: usize = 3 * LANES;

/// Every set of values, by its size and its total.
pub struct Sets(Lists<u16>);

impl Sets {
    pub fn new(span: usize) -> Self {
        let key = |set: Values| (set.count_ones() as usize * TOTALS + bits::ones(set).sum::<usize>()) as u32;
        let sets: Vec<_> = (0..1 << span).map(|set| (key(set), set as u16)).collect();
        Self(Lists::grouped((MOST_VALUES + 1) * TOTALS, &sets))
    }

    fn between(&self, size: usize, least: i64, most: i64) -> &[u16] {
        self.0.joined(size * TOTALS + least as usize..size * TOTALS + most as usize + 1)
    }
}

pub struct Sum {
    cages: Vec<Cage>,
    total: i64,
    pub scope: Cells,
}

struct Cage {
    weight: i64,
    cells: Vec<u8>,
    scope: Cells,
}

impl Sum {
    /// Takes each cell with its weight. `None` if they make too many cages.
    pub fn new(terms: &[(i64, usize)], total: i64, layout: &Layout) -> Option<Self> {
        let scope = terms.iter().fold(0, |all, term| all | 1 << term.1);
        let (mut left, mut cages): (Cells, _) = (scope, vec![]);
        let sign = if terms.iter().all(|term| term.0 < 0) { -1 } else { 1 };
        while left != 0 && cages.len() < MOST_CAGES {
            let grown = terms.iter().filter(|term| left >> term.1 & 1 == 1).map(|&(weight, cell)| {
                let alike = terms.iter().filter(|term| term.0 == weight).fold(0, |all, term| all | 1 << term.1);
                (weight, clique(cell, left & alike, layout))
            });
            let (weight, scope) = grown.max_by_key(|cage| cage.1.count_ones())?;
            cages.push(Cage { weight: sign * weight, cells: each(scope).map(|cell| cell as u8).collect(), scope });
            left ^= scope;
        }
        (left == 0).then_some(Self { cages, total: sign * total, scope })
    }

    /// The rule is due again if it changes anything.
    pub fn prune(&self, sheet: &mut Sheet, sets: &Sets) -> Pruned {
        if let [cage @ Cage { weight: 1, .. }] = &self.cages[..] {
            return cage.confine(self.total, self.total, sheet, sets);
        }
        let mut reaches = [(0, 0); MOST_CAGES];
        let (mut rise, mut fall, mut open) = (self.total, -self.total, 0);
        for (cage, reach) in self.cages.iter().zip(&mut reaches) {
            *reach = cage.reach(sheet, &mut open);
            let ends = [reach.0, reach.1].map(|end| cage.weight * end);
            (rise, fall) = (rise - ends[0].min(ends[1]), fall + ends[0].max(ends[1]));
            sheet.steps += 1 + cage.cells.len() as u64;
        }
        if rise < 0 || fall < 0 {
            return Err(Conflict);
        }
        for (cage, (least, most)) in self.cages.iter().zip(reaches) {
            let size = cage.weight.abs();
            if (most - least) * size > rise.min(fall) {
                let (rise, fall) = if cage.weight > 0 { (rise, fall) } else { (fall, rise) };
                let (rise, fall) = if size == 1 { (rise, fall) } else { (rise / size, fall / size) };
                cage.confine(least.max(most - fall), most.min(least + rise), sheet, sets)?;
            }
        }
        if (2..=3).contains(&open) { self.support(sheet) } else { Ok(()) }
    }

    /// With up to three cells open, keeps just the values that some choice of the others makes up to the total.
    fn support(&self, sheet: &mut Sheet) -> Pruned {
        let (mut open, mut count, mut rest) = ([(0, 0); 3], 0, self.total);
        for cage in &self.cages {
            for cell in cage.cells.iter().map(|&cell| usize::from(cell)) {
                if is_single(sheet.values(cell)) {
                    rest -= cage.weight * lowest(sheet.values(cell));
                } else {
                    (open[count], count) = ((cage.weight, cell), count + 1);
                }
            }
        }
        if count < 2 || open[..count].iter().any(|term| term.0.abs() != 1) {
            return Ok(());
        }
        // A value that is taken away is counted down from the greatest, so that all are added.
        let turned =
            |weight: i64, values: Values| if weight < 0 { (values as u16).reverse_bits().into() } else { values };
        let terms = open.map(|(weight, cell)| if weight == 0 { 1 } else { turned(weight, sheet.values(cell)) });
        rest += (MOST_VALUES as i64 - 1) * open.iter().filter(|term| term.0 < 0).count() as i64;
        for (at, &(weight, cell)) in open[..count].iter().enumerate() {
            let others = bits::ones(terms[(at + 2) % 3]).fold(0, |made, value| made | terms[(at + 1) % 3] << value);
            sheet.keep(cell, turned(weight, bits::shifted(others.reverse_bits(), rest - 63)))?;
            sheet.steps += 6;
        }
        Ok(())
    }
}

/// Cells that all differ: this one, and as many of the others as are found by taking the best connected first.
fn clique(cell: usize, mut others: Cells, layout: &Layout) -> Cells {
    let (mut clique, mut next) = (0, Some(cell));
    while let Some(cell) = next.filter(|_| Cells::count_ones(clique) < MOST_VALUES as u32) {
        (clique, others) = (clique | 1 << cell, others & layout.peers[cell]);
        next = each(others).max_by_key(|&other| (others & layout.peers[other]).count_ones());
    }
    clique
}

#[inline]
fn lowest(values: Values) -> i64 {
    values.trailing_zeros().into()
}

#[inline]
fn highest(values: Values) -> i64 {
    (values | 1).ilog2().into()
}

impl Cage {
    /// The least and the greatest total, and it adds its open cells to a count. For the least, each cell takes the first
    /// value from its own least on that is still free; the order does not matter.
    #[inline]
    fn reach(&self, sheet: &Sheet, open: &mut usize) -> (i64, i64) {
        let (mut low, mut high, mut least, mut most): (Values, Values, _, _) = (0, 0, 0, 0);
        for values in self.cells.iter().map(|&cell| sheet.values(cell.into())) {
            // The greatest are found in the mirror image, where a carry runs the right way.
            let (first, last) = (values & values.wrapping_neg(), 1 << (MOST_VALUES as i64 - 1 - highest(values)));
            let (first, last) = ((low + first) & !low, (high + last) & !high);
            (low, high) = (low | first, high | last);
            (least, most) = (least + lowest(first), most + MOST_VALUES as i64 - 1 - lowest(last));
            *open += usize::from(!is_single(values));
        }
        (least, most)
    }

    /// The cells add up to between `least` and `most`.
    fn confine(&self, least: i64, most: i64, sheet: &mut Sheet, sets: &Sets) -> Pruned {
        let (least, most) = (least.max(0), most.min(TOTALS as i64 - 1));
        if least > most {
            return Err(Conflict);
        }
        let sets = sets.between(self.cells.len(), least, most);
        if self.cells.len() > 1 && sets.len() <= MOST_SETS {
            return self.keep_sets(sets, sheet);
        }
        let ends = |(floor, ceiling), &cell: &u8| {
            let values = sheet.values(cell.into());
            (floor + lowest(values), ceiling + highest(values))
        };
        let (floor, ceiling) = self.cells.iter().fold((0, 0), ends);
        sheet.steps += self.cells.len() as u64;
        self.cells.iter().try_for_each(|&cell| {
            let values = sheet.values(cell.into());
            let [from, past] = [highest(values) - (ceiling - least), lowest(values) + (most - floor) + 1];
            sheet.keep(cell.into(), bits::below(past.max(0) as usize) & !bits::below(from.max(0) as usize))
        })
    }

    /// Keeps what each cell can have in one of the sets, as far as singles show, and requires what all those have.
    /// Each set has a lane, and the loops over lanes become vector instructions.
    fn keep_sets(&self, sets: &[u16], sheet: &mut Sheet) -> Pruned {
        let (mut kept, mut needed) = ([0; MOST_VALUES], u16::MAX);
        let all_if = |truth: bool| u16::from(truth).wrapping_neg();
        let alone = |values: u16| values & all_if(values & values.wrapping_sub(1) == 0);
        for some in sets.chunks(LANES) {
            let [mut sets, mut taken, mut once, mut twice, mut fails] = [[0; LANES]; 5];
            sets[..some.len()].copy_from_slice(some);
            for &cell in &self.cells {
                let values = sheet.values(cell.into()) as u16;
                for lane in 0..LANES {
                    let values = values & sets[lane];
                    fails[lane] |= all_if(values == 0) | alone(values) & taken[lane];
                    taken[lane] |= alone(values);
                    twice[lane] |= once[lane] & values;
                    once[lane] |= values;
                }
            }
            for lane in 0..LANES {
                sets[lane] &= all_if(fails[lane] | once[lane] ^ sets[lane] == 0);
                needed &= sets[lane] | all_if(sets[lane] == 0);
            }
            for (&cell, kept) in self.cells.iter().zip(&mut kept) {
                let values = sheet.values(cell.into()) as u16;
                for lane in 0..LANES {
                    let free = values & sets[lane] & !taken[lane] | alone(values & sets[lane]);
                    *kept |= free & (!twice[lane] | all_if(free & !twice[lane] == 0));
                }
            }
            sheet.steps += 2 + 2 * self.cells.len() as u64;
        }
        for (&cell, kept) in self.cells.iter().zip(kept) {
            sheet.keep(cell.into(), kept.into())?;
            needed &= !alone(kept);
        }
        bits::ones(needed.into()).try_for_each(|value| sheet.require(value, self.scope))
    }
}
