//! Which cells of a board are next to each other.

use super::{Board, Pair, Point};
use crate::value::{Outcome, check_length};
use smallvec::SmallVec;
use std::sync::Arc;

/// Ascending, without repeats.
type Positions = SmallVec<[usize; 8]>;

impl Board {
    /// The point one step on, round the edge if the board wraps. It may be off the board.
    pub fn advance(&self, from: Point, step: Point) -> Point {
        let along = |at: i64, by: i64, length: usize| {
            if self.wraps() && length > 0 {
                (i128::from(at) + i128::from(by) - 1).rem_euclid(length as i128) as i64 + 1
            } else {
                at.saturating_add(by)
            }
        };
        (along(from.0, step.0, self.layout.rows), along(from.1, step.1, self.layout.columns))
    }

    /// The cells one step from a point, which need not be on the board.
    pub fn neighbours(&self, point: Point) -> Positions {
        self.reached(point, self.steps().iter().copied())
    }

    /// The cells that share an edge with one. A step joins two cells whichever way it is taken.
    pub fn adjacent(&self, position: usize) -> Positions {
        let both_ways = |&(down, right): &Point| [(down, right), (down.saturating_neg(), right.saturating_neg())];
        self.reached(self.point(position), self.steps().iter().flat_map(both_ways))
    }

    /// Every two adjacent positions once, the earlier first, ascending.
    pub fn pairs(&self) -> Outcome<&Arc<[Pair]>> {
        if let Some(pairs) = self.pairs.get() {
            return Ok(pairs);
        }
        let mut pairs = vec![];
        for a in 0..self.len() {
            pairs.extend(self.adjacent(a).into_iter().filter(|&b| a < b).map(|b| (a as u32, b as u32)));
            check_length(pairs.len())?;
        }
        Ok(self.pairs.get_or_init(|| pairs.into()))
    }

    fn reached(&self, from: Point, steps: impl Iterator<Item = Point>) -> Positions {
        if let Some(links) = &self.layout.links {
            let slots = self.slot_at(from).into_iter().flat_map(|slot| &links[slot]);
            return slots.filter_map(|&slot| self.position_of_slot(slot as usize)).collect();
        }
        let points = steps.map(|step| self.advance(from, step)).filter(|&to| to != from);
        let mut positions: Positions = points.filter_map(|to| self.at(to)).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}
