//! Different values need a matching of the items to their values. When there is none, some items have fewer values
//! between them than they number (a Hall violator), which clauses would take exponentially long to show.

use super::marks::Marks;
use super::{Outcome, Propagator, State, Status, Tier, Trail};
use crate::cnf::Bit;

/// A matching stays one when values come back, so there is nothing to undo.
#[derive(Clone)]
pub struct Matching {
    /// For each item, the numbers of its values, each with its bit.
    choices: Vec<Vec<(u32, Bit)>>,
    /// For each item, the choice that it is matched by.
    matched: Vec<Option<(u32, Bit)>>,
    /// For each value, the item that it is matched to.
    owners: Vec<Option<u32>>,
    /// The items that a search has reached, and for each the item and the choice that led there.
    reached: Marks,
    arrivals: Vec<(u32, (u32, Bit))>,
}

impl Matching {
    /// Takes, for each value, the items that may have it.
    pub fn new(takers: &[Vec<(u32, Bit)>]) -> Self {
        let items = takers.iter().flatten().map(|taker| taker.0 as usize + 1).max().unwrap_or(0);
        let mut choices = vec![vec![]; items];
        for (value, takers) in (0..).zip(takers) {
            for &(item, bit) in takers {
                choices[item as usize].push((value, bit));
            }
        }
        Self {
            choices,
            matched: vec![None; items],
            owners: vec![None; takers.len()],
            reached: Marks::new(items),
            arrivals: vec![(0, (0, Bit::TRUE)); items],
        }
    }

    /// Matches an item along a shortest augmenting path, and says whether there is one.
    fn augment(&mut self, first: u32, trail: &mut Trail) -> bool {
        self.reached.restart(first);
        let mut next = 0;
        while let Some(&item) = self.reached.nodes.get(next) {
            next += 1;
            trail.work += self.choices[item as usize].len() as u64;
            for &choice in self.choices[item as usize].iter().filter(|choice| !trail.fails(choice.1)) {
                let Some(owner) = self.owners[choice.0 as usize] else {
                    let (mut item, mut choice) = (item, choice);
                    loop {
                        self.owners[choice.0 as usize] = Some(item);
                        if self.matched[item as usize].replace(choice).is_none() {
                            return true;
                        }
                        (item, choice) = self.arrivals[item as usize];
                    }
                };
                if self.reached.insert(owner) {
                    self.arrivals[owner as usize] = (item, choice);
                }
            }
        }
        false
    }
}

impl Propagator for Matching {
    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.choices.iter().flatten().map(|choice| !choice.1).collect())
    }

    fn tier(&self) -> Tier {
        Tier::Costly
    }

    fn propagate(&mut self, State { trail, .. }: &mut State) -> Outcome {
        trail.work += 2 * self.matched.len() as u64;
        for matched in &mut self.matched {
            if let Some((value, _)) = matched.take_if(|choice| trail.fails(choice.1)) {
                self.owners[value as usize] = None;
            }
        }
        for item in 0..self.matched.len() {
            if self.matched[item].is_none() && !self.augment(item as u32, trail) {
                let choices = self.reached.nodes.iter().flat_map(|&item| &self.choices[item as usize]);
                let is_outside = |value: u32| !self.owners[value as usize].is_some_and(|owner| self.reached.has(owner));
                return trail
                    .imply_because(Bit::FALSE, choices.filter(|it| is_outside(it.0)).map(|it| !it.1))
                    .map(|()| Status::Open);
            }
        }
        Ok(Status::Open)
    }
}
