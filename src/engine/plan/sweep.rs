//! Dijkstra's search in one direction, a layer of equal cost at a time, counting the cheapest paths to each state.
//!
//! A large layer is expanded in batches. First pieces of the batch sort their successors by shard, then each shard
//! takes in its own. Both halves run in parallel, in an order that does not depend on the number of threads, and a
//! shard's recent states fit the processor's cache.

use super::Context;
use super::packing::Packed;
use super::paths::Paths;
use super::shard::{Node, Shard};
use super::stepper::Stepper;
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::workers;
use crate::stop::Stopped;
use std::collections::BTreeMap;

const SHARDS: usize = 256;
/// The pieces of a batch.
const PIECES: usize = 32;
/// The most work in one piece of a batch, in compiled moves.
const PIECE_WORK: usize = 1 << 19;

/// A shard, and a position among its nodes.
#[derive(Clone, Copy)]
struct Place(u32, u32);

pub struct Sweep<S> {
    shards: Vec<Shard<S>>,
    /// The nodes that are not expanded, by cost. One that has become cheaper is also still listed at its old cost.
    open: BTreeMap<u64, Vec<Place>>,
    states: u64,
}

fn shard_of(digest: u64) -> usize {
    (digest >> 32) as usize % SHARDS
}

impl<S: Packed> Sweep<S> {
    /// Starts from different states, each standing for some number of them.
    pub fn new(sources: impl IntoIterator<Item = (S, u64)>) -> Result<Self, Stopped> {
        let shards = (0..SHARDS).map(|_| Shard::new()).collect();
        let mut sweep = Sweep { shards, open: BTreeMap::new(), states: 0 };
        for (state, paths) in sources {
            sweep.record(Node { state, cost: 0, paths: Paths::Few(paths) })?;
        }
        Ok(sweep)
    }

    pub fn states(&self) -> u64 {
        self.states
    }

    pub fn bytes(&self) -> u64 {
        self.states * Shard::<S>::BYTES_PER_NODE
    }

    /// The cost and size of the next layer, if there is one. All cheaper states are expanded, so costs and paths are
    /// final up to and including this cost.
    pub fn horizon(&self) -> Option<(u64, usize)> {
        self.open.first_key_value().map(|(&cost, layer)| (cost, layer.len()))
    }

    #[inline]
    pub fn find(&self, state: &S) -> Option<&Node<S>> {
        self.shards[shard_of(state.digest())].find(state)
    }

    /// What `examine` makes of the nodes in the first `layers` open layers.
    pub fn scan<T: Send>(
        &self,
        layers: usize,
        context: &Context,
        examine: impl Fn(&Node<S>) -> Result<Option<T>, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let mut found = vec![];
        for (&cost, layer) in self.open.iter().take(layers) {
            let scan_piece = |piece: &[Place]| -> Result<Vec<T>, Halt> {
                context.stop.check()?;
                self.nodes(piece, cost).filter_map(|node| examine(node).transpose()).collect()
            };
            for piece in workers::map(context.threads, layer.chunks(context.patience), scan_piece) {
                found.append(&mut piece?);
            }
        }
        Ok(found)
    }

    /// Expands the next layer. `admit` gives the state to record for one that is reached at some cost, if any.
    pub fn expand(
        &mut self,
        stepper: &Stepper<S>,
        context: &Context,
        admit: impl Fn(S, u64) -> Option<S> + Sync,
    ) -> Result<(), Halt> {
        let Some((cost, layer)) = self.open.pop_first() else { return Ok(()) };
        if layer.len().saturating_mul(stepper.work) <= context.patience * PIECES {
            let mut found = [vec![]];
            self.follow(&layer, cost, stepper, context, &admit, &mut found)?;
            return Ok(found.into_iter().flatten().try_for_each(|node| self.record(node))?);
        }
        let piece = layer.len().div_ceil(PIECES).min(PIECE_WORK / stepper.work).max(1);
        let empty_bins = || (0..SHARDS).map(|_| vec![]).collect::<Vec<_>>();
        let mut bins: Vec<Vec<Vec<Node<S>>>> = (0..PIECES).map(|_| empty_bins()).collect();
        for batch in layer.chunks(piece * PIECES) {
            let follow = |(piece, bins): (_, &mut Vec<_>)| self.follow(piece, cost, stepper, context, &admit, bins);
            workers::map(context.threads, batch.chunks(piece).zip(&mut bins), follow)
                .into_iter()
                .try_for_each(|done| done)?;
            self.absorb(&mut bins, context)?;
        }
        Ok(())
    }

    fn nodes(&self, places: &[Place], cost: u64) -> impl Iterator<Item = &Node<S>> {
        let node = |&Place(shard, position): &Place| &self.shards[shard as usize].nodes[position as usize];
        places.iter().map(node).filter(move |node| node.cost == cost)
    }

    /// Sorts the successors of some nodes into `bins`, of which there is one, or one for each shard.
    fn follow(
        &self,
        places: &[Place],
        cost: u64,
        stepper: &Stepper<S>,
        context: &Context,
        admit: &impl Fn(S, u64) -> Option<S>,
        bins: &mut [Vec<Node<S>>],
    ) -> Result<(), Halt> {
        let (last_bin, mut overflowed) = (bins.len() - 1, false);
        for node in self.nodes(places, cost) {
            context.stop.check()?;
            stepper.step(&node.state, |next, price| {
                let (cost, overflow) = cost.overflowing_add(price);
                overflowed |= overflow;
                if let Some(state) = admit(next, cost) {
                    bins[shard_of(state.digest()) & last_bin].push(Node { state, cost, paths: node.paths.clone() });
                }
            })?;
        }
        if overflowed { Err(too_costly()) } else { Ok(()) }
    }

    /// Empties each piece's bins into the shards.
    fn absorb(&mut self, bins: &mut [Vec<Vec<Node<S>>>], context: &Context) -> Result<(), Stopped> {
        let mut inboxes: Vec<Vec<&mut Vec<Node<S>>>> = (0..SHARDS).map(|_| vec![]).collect();
        for piece in bins {
            inboxes.iter_mut().zip(piece).for_each(|(inbox, bin)| inbox.push(bin));
        }
        let take_in = |(shard, inbox): (&mut Shard<S>, Vec<&mut Vec<Node<S>>>)| -> Result<_, Stopped> {
            context.stop.check()?;
            let mut opened = vec![];
            for bin in inbox {
                shard.prefetch(bin);
                for node in bin.drain(..) {
                    let cost = node.cost;
                    if let Some(position) = shard.record(node)? {
                        opened.push((cost, position));
                    }
                }
            }
            Ok(opened)
        };
        let opened = workers::map(context.threads, self.shards.iter_mut().zip(inboxes), take_in);
        for (shard, opened) in opened.into_iter().enumerate() {
            for run in opened?.chunk_by(|a, b| a.0 == b.0) {
                let places = run.iter().map(|&(_, position)| Place(shard as u32, position));
                self.open.entry(run[0].0).or_default().extend(places);
            }
        }
        self.states = self.shards.iter().map(|shard| shard.nodes.len() as u64).sum();
        Ok(())
    }

    fn record(&mut self, node: Node<S>) -> Result<(), Stopped> {
        let (index, cost) = (shard_of(node.state.digest()), node.cost);
        let shard = &mut self.shards[index];
        let known = shard.nodes.len();
        if let Some(position) = shard.record(node)? {
            self.states += (shard.nodes.len() - known) as u64;
            self.open.entry(cost).or_default().push(Place(index as u32, position));
        }
        Ok(())
    }
}

pub fn too_costly() -> Halt {
    let message = format!("the costs of a run of moves add up to more than {}", u64::MAX);
    Diagnostic::error(message).help("divide every `cost` by a common factor").into()
}
