//! Finding any one plan, when all have the same cost.
//!
//! A beam search keeps only the most promising states of each layer, and is run again ever wider. What is promising
//! is judged by the number of moves from a state. Some puzzles are won by keeping options open and others by taking
//! the most constrained way first, so it tries both.

use super::packing::Packed;
use super::space::Space;
use super::{Attempt, Context, Reach, Step};
use crate::diagnostic::Halt;
use std::collections::BTreeMap;

/// A beam this long in all is not widened further, which leaves the memory to the sweep.
const MOST_KEPT: u64 = 1 << 23;

pub struct Beam {
    /// The cost of every plan.
    cost: u64,
    width: usize,
    states: u64,
}

struct Entry<S> {
    state: S,
    /// The position of the state before it, and the cost of the move from there.
    from: Option<(usize, u64)>,
}

impl Beam {
    pub fn new(cost: u64) -> Self {
        Beam { cost, width: 1, states: 0 }
    }

    /// Searches until it has looked at about `effort` more states.
    pub fn attempt<S: Packed>(&mut self, space: &Space<S>, effort: u64, context: &Context) -> Result<Attempt, Halt> {
        let limit = self.states.saturating_add(effort);
        while self.states < limit {
            let mut kept = vec![];
            for prefer_many in [true, false] {
                match self.search(space, prefer_many, &mut kept, context)? {
                    Attempt::Unfinished => {}
                    settled => return Ok(settled),
                }
            }
            if kept.len() as u64 > MOST_KEPT {
                break;
            }
            self.width *= 2;
        }
        Ok(Attempt::Unfinished)
    }

    fn search<S: Packed>(
        &mut self,
        space: &Space<S>,
        prefer_many: bool,
        kept: &mut Vec<Entry<S>>,
        context: &Context,
    ) -> Result<Attempt, Halt> {
        kept.clear();
        let mut layers = BTreeMap::from([(0, vec![Entry { state: space.start.clone(), from: None }])]);
        let mut is_complete = true;
        while let Some((cost, mut layer)) = layers.pop_first().filter(|layer| layer.0 <= self.cost) {
            self.states += layer.len() as u64;
            let bytes = size_of_val(&kept[..]) as u64;
            context.report(Reach { depth: self.cost, cheapest: None, states: self.states, bytes });
            layer.sort_by_cached_key(|entry| space.orbits.representative(&entry.state));
            layer.dedup_by_key(|entry| space.orbits.representative(&entry.state));
            let mut ranked = vec![];
            for entry in layer {
                context.stop.check()?;
                let mut moves = 0_i64;
                if cost < self.cost {
                    space.forward.step(&entry.state, |_, _| moves += 1)?;
                } else if space.is_goal(&entry.state)? {
                    return Ok(Attempt::Found(plan(space, kept, &entry)));
                }
                let rank = (if prefer_many { -moves } else { moves }, entry.state.digest());
                ranked.extend((moves > 0).then_some((rank, entry)));
            }
            is_complete &= ranked.len() <= self.width;
            ranked.sort_unstable_by_key(|entry| entry.0);
            for (_, entry) in ranked.into_iter().take(self.width) {
                space.forward.step(&entry.state, |state, price| {
                    let next = Entry { state, from: Some((kept.len(), price)) };
                    layers.entry(cost.saturating_add(price)).or_default().push(next);
                })?;
                kept.push(entry);
            }
        }
        Ok(if is_complete { Attempt::NoPlan } else { Attempt::Unfinished })
    }
}

fn plan<S: Packed>(space: &Space<S>, kept: &[Entry<S>], last: &Entry<S>) -> Vec<Step> {
    let entries = std::iter::successors(Some(last), |entry| Some(&kept[entry.from?.0]));
    let step = |entry: &Entry<S>| Some(Step { state: space.layout.unpack(&entry.state), cost: entry.from?.1, twin: 0 });
    let mut steps: Vec<Step> = entries.filter_map(step).collect();
    steps.reverse();
    steps
}
