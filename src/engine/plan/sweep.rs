//! Dijkstra's search in one direction, a layer of equal cost at a time, counting the cheapest paths to each state.
//!
//! Much of a layer is expanded in batches. First pieces of the batch sort their successors by shard, then each shard
//! takes in its own. Both halves run in parallel, in an order that does not depend on the number of threads, and a
//! shard's recent states fit the processor's cache.

use super::code::{LANES, Scratch, Stepper};
use super::estimate::Estimator;
use super::orbits::Orbits;
use super::packing::Packed;
use super::paths::{Paths, Place};
use super::shard::{Node, Shard};
use super::space::Space;
use super::spares::Spares;
use super::turn::Turn;
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::workers;
use crate::stop::{Stop, Stopped};
use std::collections::BTreeMap;

const SHARDS: usize = Place::SHARDS;
/// The pieces of a batch.
const PIECES: usize = 32;
/// The most ticks in one piece of a batch.
const PIECE_TICKS: u64 = 3 << 20;
/// A batch is worth it for this many ticks for each state of the context's patience.
const BATCH_TICKS: u64 = 1 << 12;
/// What it takes to record a successor.
const RECORDING_TICKS: u64 = 32;
/// Up to this many states fit the processor's cache.
const CACHED_STATES: u64 = 1 << 13;

pub struct Sweep<S> {
    shards: Vec<Shard<S>>,
    /// The nodes that are not expanded, by cost. One that has become cheaper is also still listed at its old cost.
    open: BTreeMap<u64, Vec<Place>>,
    /// The layer that is being expanded: its cost, its nodes, and how many of those are done.
    begun: Option<(u64, Vec<Place>, usize)>,
    /// How many nodes of the first open layer have been seen.
    seen: usize,
    states: u64,
    /// What a node has lately taken to expand.
    pace: u64,
    /// For each piece of a batch, a bin for each shard. The first is also used without a batch.
    bins: Vec<Vec<Vec<Node<S>>>>,
    scratches: Spares<Scratch<S>>,
}

/// How a sweep gets from one state to those that it records.
pub struct Graph<'a, S> {
    pub space: &'a Space,
    pub stepper: &'a Stepper,
    pub orbits: &'a Orbits<S>,
    /// Rules out the states that no plan of this cost can pass.
    pub within: Option<(&'a Estimator, u64)>,
    /// Whether paths are to be counted even where they outgrow a word.
    pub counts: bool,
}

/// A shard's bin from each piece of a batch.
type Inbox<'a, S> = Vec<&'a mut Vec<Node<S>>>;

fn shard_of(digest: u64) -> usize {
    (digest >> 32) as usize % SHARDS
}

impl<S: Packed> Sweep<S> {
    pub fn new() -> Self {
        let (shards, bins) = ((0..SHARDS).map(|_| Shard::new()).collect(), vec![vec![vec![]]]);
        Sweep {
            shards,
            open: BTreeMap::new(),
            begun: None,
            seen: 0,
            states: 0,
            pace: 1,
            bins,
            scratches: Spares::new(),
        }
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
        let begun = self.begun.as_ref().map(|(cost, layer, _)| (cost, layer));
        begun.or(self.open.first_key_value()).map(|(&cost, layer)| (cost, layer.len()))
    }

    pub fn is_amid_a_layer(&self) -> bool {
        self.begun.is_some()
    }

    #[inline]
    pub fn find(&self, state: &S) -> Option<&Node<S>> {
        self.shards[shard_of(state.digest())].find(state)
    }

    pub fn node(&self, place: Place) -> &Node<S> {
        &self.shards[place.shard()].nodes[place.position()]
    }

    /// The layers that have not been begun, with their costs.
    pub fn layers(&self) -> impl Iterator<Item = (u64, &[Place])> {
        self.open.iter().map(|(&cost, layer)| (cost, &layer[..]))
    }

    /// Says how many nodes of the first of those had been seen, as all now are. That layer must stay the first.
    pub fn see_next_layer(&mut self) -> usize {
        std::mem::replace(&mut self.seen, self.open.first_key_value().map_or(0, |(_, layer)| layer.len()))
    }

    /// Those of some nodes that are still at the cost of their layer.
    pub fn nodes(&self, places: &[Place], cost: u64) -> impl Iterator<Item = (Place, &Node<S>)> {
        places.iter().map(|&place| (place, self.node(place))).filter(move |(_, node)| node.cost == cost)
    }

    /// Expands the next layer, or some more of it.
    pub fn expand(&mut self, graph: &Graph<S>, turn: &mut Turn) -> Result<(), Halt> {
        self.seen = if self.begun.is_some() { self.seen } else { 0 };
        let begun = self.begun.take().or_else(|| self.open.pop_first().map(|(cost, layer)| (cost, layer, 0)));
        let Some((cost, layer, mut done)) = begun else { return Ok(()) };
        let expanded = self.expand_some(&layer[done..], cost, graph, turn);
        done += expanded.as_ref().map_or(0, |&count| count);
        self.begun = (done < layer.len()).then_some((cost, layer, done));
        expanded.map(drop)
    }

    /// Says how many of the nodes it expanded.
    fn expand_some(&mut self, places: &[Place], cost: u64, graph: &Graph<S>, turn: &mut Turn) -> Result<usize, Halt> {
        self.pace = self.pace.max(graph.stepper.ticks);
        let (context, affordable) = (turn.context, (turn.left() / self.pace).clamp(1, places.len() as u64));
        let is_batch = affordable * self.pace >= context.tuning.patience * BATCH_TICKS;
        let most = if is_batch { (PIECE_TICKS * PIECES as u64 / self.pace).max(1) } else { LANES as u64 };
        let (places, mut bins) = (&places[..affordable.min(most) as usize], std::mem::take(&mut self.bins));
        let follow = |(places, bins): (_, &mut [Vec<_>])| {
            let make = || graph.stepper.scratch(true);
            self.scratches.with(make, |scratch| self.follow((places, cost), graph, scratch, &context.stop, bins))
        };
        let successors = if is_batch {
            bins.resize_with(PIECES, Vec::new);
            for bins in &mut bins {
                bins.resize_with(SHARDS, Vec::new);
            }
            let pieces = places.chunks(places.len().div_ceil(PIECES)).zip(bins.iter_mut().map(Vec::as_mut_slice));
            let successors = workers::map(context.threads, pieces, follow).into_iter().sum::<Result<u64, _>>()?;
            self.absorb(&mut bins, context.threads, &context.stop)?;
            successors
        } else {
            let successors = follow((places, &mut bins[0][..1]))?;
            self.record(&mut bins[0][0])?;
            successors
        };
        let ticks =
            places.len() as u64 * (graph.stepper.ticks + 1) + successors * (RECORDING_TICKS + graph.orbits.ticks);
        (self.bins, self.pace) = (bins, ticks / places.len() as u64);
        turn.spend(ticks);
        Ok(places.len())
    }

    /// Sorts the successors of some nodes into `bins`, of which there is one, or one for each shard, and counts them.
    #[inline(never)]
    fn follow(
        &self,
        (places, cost): (&[Place], u64),
        graph: &Graph<S>,
        scratch: &mut Scratch<S>,
        stop: &Stop,
        bins: &mut [Vec<Node<S>>],
    ) -> Result<u64, Halt> {
        let (last_bin, mut overflowed, mut successors) = (bins.len() - 1, false, 0);
        let lanes = scratch.lanes().min(places.len());
        let (mut states, mut paths) = (Vec::with_capacity(lanes), Vec::with_capacity(lanes));
        for places in places.chunks(lanes) {
            stop.check()?;
            states.clear();
            paths.clear();
            for (place, node) in self.nodes(places, cost) {
                states.push(node.state.clone());
                paths.push(node.paths.onward(place, graph.counts));
            }
            graph.stepper.step(
                &states,
                (graph.space, scratch),
                #[inline(always)]
                |from, next, taken| {
                    let (cost, overflow) = cost.overflowing_add(taken.cost);
                    (overflowed, successors) = (overflowed | overflow, successors + 1);
                    if graph.within.is_none_or(|(estimator, most)| estimator.allows(next.as_ref(), cost, most)) {
                        let (state, paths) = (graph.orbits.representative(&next), paths[from].clone());
                        let bin = if last_bin == 0 { 0 } else { shard_of(state.digest()) };
                        bins[bin].push(Node { state, cost, paths });
                    }
                },
            )?;
        }
        if overflowed { Err(too_costly()) } else { Ok(successors) }
    }

    /// Empties each piece's bins into the shards.
    fn absorb(&mut self, bins: &mut [Vec<Vec<Node<S>>>], threads: usize, stop: &Stop) -> Result<(), Stopped> {
        let mut inboxes: Vec<Inbox<S>> = (0..SHARDS).map(|_| Vec::with_capacity(PIECES)).collect();
        for piece in bins {
            inboxes.iter_mut().zip(piece).for_each(|(inbox, bin)| inbox.push(bin));
        }
        let take_in = |(index, (shard, inbox)): (usize, (&mut Shard<S>, Inbox<S>))| -> Result<_, Stopped> {
            stop.check()?;
            let mut opened = vec![];
            for bin in inbox {
                std::hint::black_box(bin.iter().fold(0, |sum, node| sum ^ shard.touch(node.state.digest())));
                for node in bin.drain(..) {
                    let cost = node.cost;
                    if let Some(position) = shard.record(node)? {
                        opened.push((cost, Place::new(index, position)));
                    }
                }
            }
            Ok(opened)
        };
        for opened in workers::map(threads, self.shards.iter_mut().zip(inboxes).enumerate(), take_in) {
            self.open(&opened?);
        }
        self.states = self.shards.iter().map(|shard| shard.nodes.len() as u64).sum();
        Ok(())
    }

    /// Adds a state to start from.
    pub fn add_source(&mut self, state: S, paths: Paths) -> Result<(), Stopped> {
        self.record(&mut vec![Node { state, cost: 0, paths }])
    }

    /// Empties one bin into the shards.
    #[inline(never)]
    fn record(&mut self, bin: &mut Vec<Node<S>>) -> Result<(), Stopped> {
        if self.states > CACHED_STATES {
            let touch = |digest: u64| self.shards[shard_of(digest)].touch(digest);
            std::hint::black_box(bin.iter().fold(0, |sum, node| sum ^ touch(node.state.digest())));
        }
        let mut opened = Vec::with_capacity(bin.len());
        for node in bin.drain(..) {
            let (index, cost) = (shard_of(node.state.digest()), node.cost);
            let shard = &mut self.shards[index];
            let known = shard.nodes.len();
            if let Some(position) = shard.record(node)? {
                self.states += (shard.nodes.len() - known) as u64;
                opened.push((cost, Place::new(index, position)));
            }
        }
        self.open(&opened);
        Ok(())
    }

    fn open(&mut self, opened: &[(u64, Place)]) {
        for run in opened.chunk_by(|a, b| a.0 == b.0) {
            self.open.entry(run[0].0).or_default().extend(run.iter().map(|opened| opened.1));
        }
    }
}

pub fn too_costly() -> Halt {
    let message = format!("the costs of a run of moves add up to more than {}", u64::MAX);
    Diagnostic::error(message).help("divide every `cost` by a common factor").into()
}
