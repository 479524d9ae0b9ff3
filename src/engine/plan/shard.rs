//! A hash table of states, each with its cheapest paths.

use super::packing::Packed;
use super::paths::{Paths, Place};
use crate::stop::Stopped;

pub struct Node<S> {
    pub state: S,
    pub cost: u64,
    /// The paths of that cost to this state and all its symmetric images.
    pub paths: Paths,
}

/// Nodes stay where they are put, so those of one layer lie together.
pub struct Shard<S> {
    /// Open addressing with linear probing. The length is 0 or a power of two.
    slots: Vec<Slot>,
    pub nodes: Vec<Node<S>>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The low half of the state's digest.
    tag: u32,
    position: u32,
}

const VACANT: Slot = Slot { tag: 0, position: u32::MAX };

/// Below this many slots, growing often would cost more than the memory that it saves.
const FEW_SLOTS: usize = 1 << 9;

/// How many nodes may use some number of slots.
const fn room(slots: usize) -> usize {
    slots / 8 * 5
}

impl<S: Packed> Shard<S> {
    /// On average, with the room that is kept spare.
    pub const BYTES_PER_NODE: u64 = (3 * size_of::<Node<S>>() / 2 + 5 * size_of::<Slot>() / 2) as u64;

    pub fn new() -> Self {
        Shard { slots: vec![], nodes: vec![] }
    }

    /// The position of a state's node, or else the slot for it.
    #[inline(always)]
    fn probe(&self, state: &S, tag: u32) -> Result<u32, usize> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut index = tag as usize & mask;
        loop {
            match self.slots.get(index) {
                Some(slot) if slot.position == VACANT.position => return Err(index),
                Some(slot) if slot.tag == tag && self.nodes[slot.position as usize].state == *state => {
                    return Ok(slot.position);
                }
                Some(_) => index = (index + 1) & mask,
                None => return Err(index),
            }
        }
    }

    #[inline]
    pub fn find(&self, state: &S) -> Option<&Node<S>> {
        Some(&self.nodes[self.probe(state, state.digest() as u32).ok()? as usize])
    }

    /// Reads what recording a state is likely to need. Nothing here branches on a read, so the cache misses of several
    /// calls overlap.
    #[inline(always)]
    pub fn touch(&self, digest: u64) -> u64 {
        let Some(last) = self.nodes.len().checked_sub(1) else { return 0 };
        self.nodes[last.min(self.slots[digest as u32 as usize & (self.slots.len() - 1)].position as usize)].cost
    }

    /// Records paths to a state, and gives its position if they are the cheapest so far.
    #[inline(always)]
    pub fn record(&mut self, found: Node<S>) -> Result<Option<u32>, Stopped> {
        if self.nodes.len() == room(self.slots.len()) {
            self.grow()?;
        }
        let tag = found.state.digest() as u32;
        Ok(match self.probe(&found.state, tag) {
            Err(index) => {
                let position = self.nodes.len() as u32;
                self.slots[index] = Slot { tag, position };
                self.nodes.push(found);
                Some(position)
            }
            Ok(position) => {
                let node = &mut self.nodes[position as usize];
                if found.cost == node.cost {
                    node.paths.add(&found.paths);
                } else if found.cost < node.cost {
                    *node = found;
                    return Ok(Some(position));
                }
                None
            }
        })
    }

    /// Adds slots, and makes room for as many nodes as may use them. Running out of memory is a stop.
    #[cold]
    fn grow(&mut self) -> Result<(), Stopped> {
        let factor = if self.slots.len() < FEW_SLOTS { 4 } else { 2 };
        let (length, mut slots) = ((factor * self.slots.len()).max(32), vec![]);
        if room(length) > Place::POSITIONS {
            return Err(Stopped::Memory);
        }
        slots.try_reserve_exact(length).map_err(|_| Stopped::Memory)?;
        self.nodes.try_reserve_exact(room(length) - self.nodes.len()).map_err(|_| Stopped::Memory)?;
        slots.resize(length, VACANT);
        for &slot in self.slots.iter().filter(|slot| slot.position != VACANT.position) {
            let mut index = slot.tag as usize & (length - 1);
            while slots[index].position != VACANT.position {
                index = (index + 1) & (length - 1);
            }
            slots[index] = slot;
        }
        self.slots = slots;
        Ok(())
    }
}
