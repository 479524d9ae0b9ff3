//! The area argument. Counts that must be exact, as those of the tiles on each cell, add up to an equation in which each
//! bit weighs as much as it covers. Where rival bits weigh the same, as the places of one tile do, they are one term.
//! Which tiles are used is then a subset sum, which clause learning would otherwise rediscover for each layout.

use crate::cnf::linear::steps;
use crate::cnf::{Bit, Encoder, is_modest};
use crate::model::{Linear, Mode, Model, Relation, Shape};
use std::collections::BTreeMap;

/// The equation is added if it has this many times fewer terms than bits.
const SHORTENING: usize = if cfg!(test) { 1 } else { 4 };

impl Encoder {
    pub(super) fn add_up_areas(&mut self, model: &Model, work: &mut usize) {
        let counts = model.constraints.iter().filter(|it| it.mode == Mode::Always).filter_map(|it| match &it.shape {
            Shape::Linear(sum) if self.is_of_bits(sum) && is_modest([sum.total]) => Some(sum),
            _ => None,
        });
        let (exact, limits): (Vec<&Linear>, Vec<_>) = counts.partition(|sum| sum.relation == Relation::Equal);
        if exact.len() < 2 || limits.is_empty() {
            return;
        }
        *work += exact.iter().chain(&limits).map(|sum| sum.length()).sum::<usize>();
        let (mut areas, mut total) = (BTreeMap::<Bit, i64>::new(), 0);
        for sum in exact {
            // The first of an equation's two counts is of the bits as they are written.
            let counts = self.limited_counts(sum).into_iter().take(1);
            for count in counts.filter(|count| count.others.is_empty()) {
                count.bits.into_iter().for_each(|bit| *areas.entry(bit).or_default() += 1);
                total += count.limit;
            }
        }
        let (bits, mut tiles) = (areas.len(), vec![]);
        for sum in limits {
            for count in self.limited_counts(sum).into_iter().filter(|it| it.others.is_empty() && it.limit == 1) {
                let mut places = BTreeMap::<i64, Vec<Bit>>::new();
                for (bit, area) in count.bits.iter().filter_map(|bit| areas.remove_entry(bit)) {
                    places.entry(area).or_default().push(bit);
                }
                tiles.extend(places);
            }
        }
        if !tiles.is_empty() && SHORTENING * (tiles.len() + areas.len()) <= bits {
            let used = tiles.into_iter().map(|(area, places)| (area, self.formula.or(places)));
            let terms: Vec<_> = used.chain(areas.into_iter().map(|(bit, area)| (area, bit))).collect();
            self.sum_between(Bit::TRUE, steps(&terms), total, total);
        }
    }
}
