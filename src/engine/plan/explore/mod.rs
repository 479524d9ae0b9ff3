//! The whole space of a move puzzle: the states that can be reached, and what it costs to solve each.
//!
//! One flood goes outward from the start, through any goals, and fills a table. Another may then go homeward from the
//! goal states in it. A large space keeps one state for all its images under the symmetries that leave the start as it
//! is, since those cost the same. They are counted all the same.

mod flood;
pub mod links;
mod table;

pub use flood::Layers;

use super::Context;
use super::analysis::{self, Retreats, drawing_size};
use super::code::{LANES, Stepper};
use super::orbits::Group;
use super::packing::Layout;
use super::space::Space;
use super::widths::Makers;
use crate::bits::mix;
use crate::diagnostic::Halt;
use crate::model::moves::{Action, Change, MoveModel, Outcome, Predicate};
use crate::stop::Stopped;
use flood::Flood;
use links::{Found, Links, Recorded};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use table::{Pass, SHARDS, Shard, digest, shard_of};

/// If undoing a move may lead to more states than this, it is quicker to record the moves.
const MOST_CHOICES: usize = 16;

/// Symmetries are looked for after this many states for each of the context's patience, and for each edge to be drawn.
const STATES_BEFORE_SYMMETRIES: u64 = 4;

/// After an error it has only its layers to give.
pub struct Explorer {
    space: Arc<Space>,
    context: Context,
    group: Group,
    table: Vec<Shard>,
    /// By the cost from the start.
    pub outward: Layers,
    /// By the cost of the cheapest plan.
    pub homeward: Layers,
}

impl Explorer {
    /// The start must keep the rules.
    pub fn new(model: MoveModel, context: Context) -> Self {
        let layout = Layout::changing_first(&model);
        let space = Space::new(model, layout, context.stop.clone()).into();
        Explorer {
            space,
            context,
            group: Group::default(),
            table: vec![],
            outward: Layers::default(),
            homeward: Layers::default(),
        }
    }

    /// Counts every state. Unless the goal is kept, there can be no going homeward afterwards.
    pub fn go_outward(&mut self, keeps_goal: bool) -> Result<(), Halt> {
        let (space, patience) = (self.space.clone(), self.context.tuning.patience);
        let size = space.model.changes().and(space.model.first_facts()).and_then(|_| drawing_size(&space.model, true));
        // A mistake may lie in just one image of a state.
        let size = size.filter(|_| !space.may_fail);
        match self.list(size.map_or(u64::MAX, |size| STATES_BEFORE_SYMMETRIES * (patience + size * patience.min(1)))) {
            Err(Halt::Stopped(Stopped::Budget)) => {}
            outcome => return outcome,
        }
        // No move is free, so a symmetry can only map this action to itself.
        let (mut model, mut guard) = (space.model.clone(), Predicate::default());
        model.start.iter().enumerate().for_each(|(variable, &value)| _ = guard.conditions.narrow(variable, &[value]));
        let outcome = Outcome::Change(Change { effects: vec![], cost: 0 });
        model.actions.push(Action { guard, outcome, keeps_rules: true, passes: 0 });
        if !keeps_goal {
            model.goal = Predicate::never();
        }
        self.group = Group::Listed(analysis::symmetries(&model, &space.stop)?.0);
        self.list(u64::MAX)
    }

    /// Puts every state in the table. If there are more than `most`, it stops as if its budget were spent.
    pub fn list(&mut self, most: u64) -> Result<(), Halt> {
        let width = self.space.layout.changing_words;
        self.table = (0..SHARDS).map(|stagger| Shard::new(width, stagger)).collect::<Result<_, _>>()?;
        let start = &self.space.start::<Box<[u64]>>()[..width];
        self.table[shard_of(digest(start))].admit(start, Pass::Outward)?;
        self.flood(Pass::Outward, &*self.steps(None), most, &mut |_, _| {})
    }

    /// Finds the cost of solving each of those states.
    pub fn go_homeward(&mut self) -> Result<(), Halt> {
        self.go_homeward_watched(&mut |_, _| {})
    }

    /// Goes homeward from a list, and draws at random up to so many of the states whose costs are as wanted.
    pub fn draw(&mut self, wanted: &RangeInclusive<u64>, number: u64, seed: u64) -> Result<Vec<Vec<u64>>, Halt> {
        let (width, mut drawn) = (self.space.layout.changing_words, BTreeSet::<(u64, Vec<u64>)>::new());
        self.go_homeward_watched(&mut |cost, keys| {
            for key in keys.chunks_exact(width).filter(|_| wanted.contains(&cost)) {
                let (lot, is_full) = (mix(digest(key) ^ mix(seed)), drawn.len() as u64 == number);
                if !is_full || drawn.last().is_some_and(|last| lot < last.0) && drawn.pop_last().is_some() {
                    drawn.insert((lot, key.to_vec()));
                }
            }
        })?;
        Ok(drawn.iter().map(|(_, key)| self.values(key)).collect())
    }

    fn go_homeward_watched(&mut self, watch: &mut dyn FnMut(u64, &[u64])) -> Result<(), Halt> {
        let (space, width) = (self.space.clone(), self.space.layout.changing_words);
        let (mut bank, mut states) = (space.goal.bank(LANES), vec![space.start::<Box<[u64]>>(); LANES]);
        let mut has_goals = false;
        for shard in &mut self.table {
            let mut goals = vec![];
            in_batches(shard, &mut |keys| {
                space.stop.check()?;
                let whole = states.iter_mut().zip(keys.chunks_exact(width)).map(|(state, key)| {
                    state[..width].copy_from_slice(key);
                    &**state
                });
                let found = &mut |at: usize| goals.extend_from_slice(&keys[at * width..][..width]);
                space.goal.select(&whole.collect::<Vec<_>>(), &mut bank, &space, found)
            })?;
            has_goals |= !goals.is_empty();
            shard.begin_homeward()?;
            shard.admit(&goals, Pass::Homeward)?;
        }
        if !has_goals {
            return Ok(());
        }
        let links = match Retreats::of(&space.model, &space.stop)?.filter(|it| it.most_choices() <= MOST_CHOICES) {
            Some(retreats) => self.steps(Some(Stepper::backward(&retreats, &space.layout))),
            None => Box::new(self.record()?),
        };
        self.flood(Pass::Homeward, &*links, u64::MAX, watch)
    }

    fn steps(&self, backward: Option<Stepper>) -> Box<dyn Links> {
        (Makers::for_words(self.space.layout.words).steps)(&self.space, &self.group, backward)
    }

    fn record(&self) -> Result<Recorded, Halt> {
        let mut recorded = Recorded::new(self.steps(None), &self.table, self.space.layout.changing_words)?;
        let (mut found, bytes) =
            (Found { keys: vec![], moves: Some(vec![]), members: 0 }, self.table.iter().map(Shard::bytes));
        let room = self.context.memory.map_or(u64::MAX, |most| most.saturating_sub(bytes.sum()));
        for shard in &self.table {
            in_batches(shard, &mut |keys| {
                found.clear();
                recorded.forward.follow(keys, &self.table, &mut found)?;
                recorded.record(keys, &found, self.space.one_cost.is_none(), &self.table)?;
                if recorded.bytes() > room { Err(Stopped::Memory.into()) } else { Ok(()) }
            })?;
        }
        Ok(recorded)
    }

    fn flood(
        &mut self,
        pass: Pass,
        links: &dyn Links,
        most: u64,
        watch: &mut dyn FnMut(u64, &[u64]),
    ) -> Result<(), Halt> {
        let (width, one_cost, context) = (self.space.layout.changing_words, self.space.one_cost, &self.context);
        let (mut flood, mut sizes) =
            (Flood { table: &mut self.table, width, pass, links, one_cost, context, most }, vec![]);
        let key = flood.run(&mut sizes, watch);
        let layers = Layers { sizes, last: key.as_ref().ok().map(|key| self.values(key)) };
        *(if pass == Pass::Outward { &mut self.outward } else { &mut self.homeward }) = layers;
        key.map(drop)
    }

    fn values(&self, key: &[u64]) -> Vec<u64> {
        let mut state: Box<[u64]> = self.space.start();
        state[..key.len()].copy_from_slice(key);
        self.space.layout.unpack(&state)
    }
}

/// Visits all the keys of a shard, no more than [`LANES`] at a time.
fn in_batches(shard: &Shard, visit: &mut dyn FnMut(&[u64]) -> Result<(), Halt>) -> Result<(), Halt> {
    let (mut slots, mut keys) = (shard.used_slots().peekable(), vec![]);
    while slots.peek().is_some() {
        keys.clear();
        slots.by_ref().take(LANES).for_each(|slot| shard.append_key(slot, &mut keys));
        visit(&keys)?;
    }
    Ok(())
}
