//! Sizes of regions. The constraints on one map are taken together, and split by the value of the region's cells.

use super::{Areas, Bit, Claim, Encoder, Global, Ladder};
use crate::model::{Lit, Mode, Region};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Encoder {
    /// Whether [`Self::regions`] can take this constraint.
    pub(super) fn can_measure(&self, region: &Region) -> bool {
        [region.cells[region.anchor as usize], region.total].iter().all(|&var| self.is_listed(var))
    }

    /// The regions share their graph, cells and weights. Each must hold when the literal of its mode does.
    pub(super) fn regions(&mut self, regions: &[(&Region, Mode)]) {
        let mut claims: BTreeMap<i64, Vec<Claim>> = BTreeMap::new();
        for &(region, mode) in regions {
            let cell = region.cells[region.anchor as usize];
            for (value, taken) in self.choices(cell).unwrap_or_default() {
                let guard = match mode {
                    Mode::Always => Bit::TRUE,
                    Mode::If(lit) | Mode::Iff(lit) if lit.var == cell => Bit::constant(lit.admits(value)),
                    Mode::If(lit) | Mode::Iff(lit) => self.bit(lit),
                };
                let active = self.formula.and([guard, taken]);
                let total = if region.total == cell {
                    Some(Arc::new(Ladder::constant(value)))
                } else {
                    self.ladder(region.total)
                };
                if let Some(total) = total.filter(|_| active != Bit::FALSE) {
                    claims.entry(value).or_default().push(Claim { active, anchor: region.anchor, total });
                }
            }
        }
        let Region { graph, cells, weights, .. } = regions[0].0;
        for (value, claims) in claims {
            let members: Vec<Bit> = cells.iter().map(|&cell| self.bit(Lit::is(cell, value))).collect();
            for claim in &claims {
                let alone = claim.total.at_most(weights[claim.anchor as usize].into());
                let neighbours = graph.links[claim.anchor as usize].iter().map(|link| members[link.0 as usize]);
                self.formula.some(claim.active, neighbours.chain([alone]));
            }
            self.defer(Global::Areas(Areas { graph: graph.clone(), members, weights: weights.clone(), claims }));
        }
    }
}
