//! A frontier dynamic program: variables are given values in turn, and partial solutions that leave every machine in
//! the same state are kept as one, with their number.

use super::bits::{Bits, Field};
use super::layer::Layer;
use super::machine::{Machine, State};
use super::meter::{ADD, Break, Meter, Metered, STEP};
use super::plan::{Choice, Plan, Reader, Turn};
use super::states::States;
use super::tally::{Tally, known};
use crate::bits::ones;
use crate::stop::Stop;
use num_bigint::BigUint;
use std::ops::Range;

/// How many choices are tried at a time: one for each bit of a mask.
const BLOCK: usize = 64;
/// How many machines can have their states looked up in a key in one tick.
const LOOKUPS_PER_TICK: u64 = 4;
/// A machine with more targets than this is looked up ahead, for so many keys at a time.
const CACHED_TARGETS: usize = if cfg!(test) { 8 } else { 1 << 15 };
const TOUCHED_KEYS: usize = 32;
const FEW_STATES: usize = 4;
/// The most machines whose states are in the keys themselves. They have their words for the whole sweep, so they
/// must read most of it.
const MOST_PACKED: usize = 3;
/// How many of their steps cost as much as one that finds the number of its state.
const PACKED_PER_STEP: usize = 8;

pub struct Sweep {
    plan: Plan,
    /// How many turns have been taken.
    time: usize,
    layer: Layer,
    /// For each machine, its states in this layer, and the field of a key that holds the number of one.
    open: Vec<(States, Field)>,
    /// For each machine, the first word of a key that holds its state, if that is not numbered.
    homes: Vec<Option<usize>>,
    bits: Bits,
    /// The bytes that it may take.
    memory: u64,
}

/// One machine's steps at one turn, worked out once for each of its states rather than for each key.
struct Steps<'a> {
    machine: &'a dyn Machine,
    place: usize,
    before: &'a (States, Field),
    /// For each state, whether some key holds it.
    is_live: Vec<bool>,
    /// `None` at the machine's last place.
    after: Option<States>,
    field: Field,
    /// For each state, the bits of the block's choices that it accepts.
    accepted: Vec<u64>,
    /// For each state and choice, the number of the next state and the ways to get there.
    targets: Vec<(u32, u32)>,
}

/// What the loop over the keys needs of some [`Steps`].
struct View<'a> {
    before: Field,
    after: Field,
    accepted: &'a [u64],
    targets: &'a [(u32, u32)],
    /// Where the targets of the key in hand begin.
    row: usize,
}

impl View<'_> {
    /// Reads what some keys will need, so that the loads are in flight together.
    #[inline]
    fn touch<'k>(&self, keys: impl Iterator<Item = &'k [u64]>, choices: usize) {
        let mut touched = 0;
        for number in keys.map(|key| self.before.read(key)) {
            let row = &self.targets[number * choices..][..choices];
            touched |= self.accepted[number] as u32 | row[0].0 | row[choices / 2].0 | row[choices - 1].0;
        }
        std::hint::black_box(touched);
    }
}

/// A machine that steps once for each key. Where most keys have a state of their own, that is faster than numbering.
struct Packed<'a> {
    machine: &'a dyn Machine,
    reader: &'a Reader,
    home: usize,
    state: State,
}

impl Packed<'_> {
    /// Whether the machine accepts the value.
    #[inline]
    fn step(&mut self, value: i64, key: &[u64], next: &mut [u64]) -> bool {
        for (at, word) in self.state.iter_mut().enumerate() {
            *word = key[self.home + at] as i64;
        }
        let accepts = self.machine.step(self.reader.place, value, &mut self.state);
        let kept = if self.reader.is_last { 0 } else { u64::MAX };
        for (at, &word) in self.state.iter().enumerate() {
            next[self.home + at] = word as u64 & kept;
        }
        accepts
    }
}

impl Steps<'_> {
    fn work_out(&mut self, block: &[Choice], room: u64, stop: &Stop) -> Metered<()> {
        let (mut state, mut next, cells) = (vec![], vec![], self.is_live.len() * block.len());
        if 8 * cells as u64 > room || self.targets.try_reserve_exact(cells.saturating_sub(self.targets.len())).is_err()
        {
            return Err(Break::Declined);
        }
        self.targets.resize(cells, (0, 0));
        self.accepted.resize(self.is_live.len(), 0);
        for number in (0..self.is_live.len()).filter(|&number| self.is_live[number]) {
            stop.check()?;
            // Growing takes room for the old and the new.
            if 2 * self.bytes() > room {
                return Err(Break::Declined);
            }
            self.before.0.read(number, &mut state);
            self.accepted[number] = 0;
            for (bit, choice) in block.iter().enumerate() {
                next.clone_from(&state);
                if self.machine.step(self.place, choice.value, &mut next) {
                    let target = self.after.as_mut().map_or(0, |after| after.number(&next));
                    self.accepted[number] |= 1 << bit;
                    self.targets[number * block.len() + bit] =
                        (target, self.machine.ways(self.place, choice.value, &state));
                }
            }
        }
        Ok(())
    }

    fn view(&self) -> View<'_> {
        View { before: self.before.1, after: self.field, accepted: &self.accepted, targets: &self.targets, row: 0 }
    }

    fn bytes(&self) -> u64 {
        self.after.as_ref().map_or(0, States::bytes) + 8 * (self.targets.len() + self.accepted.len()) as u64
    }
}

impl Sweep {
    pub fn new(plan: Plan, memory: u64) -> Self {
        let open = plan.machines.iter().map(|(_, start)| (States::only(start), Field::default())).collect();
        let mut bits = Bits::default();
        bits.take(1);
        let (mut key, mut homes) = (vec![1], vec![None; plan.machines.len()]);
        let mut turns_read = vec![0; plan.machines.len()];
        plan.turns.iter().flat_map(|turn| &turn.readers).for_each(|reader| turns_read[reader.machine] += 1);
        let suits = |&at: &usize| plan.machines[at].0.is_packed() && 2 * turns_read[at] > plan.turns.len();
        for at in (0..plan.machines.len()).filter(suits).take(MOST_PACKED) {
            let start = &plan.machines[at].1;
            homes[at] = Some(bits.take_words(start.len()));
            key.extend(start.iter().map(|&word| word as u64));
        }
        Self { layer: Layer::first(&key), plan, time: 0, open, homes, bits, memory }
    }

    /// The number of solutions, once it is known.
    pub fn total(&self) -> Option<BigUint> {
        if self.plan.is_hopeless {
            return Some(BigUint::ZERO);
        }
        (self.time == self.plan.turns.len() || self.layer.len() == 0).then(|| self.layer.total())
    }

    pub fn layer(&self) -> &Layer {
        &self.layer
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Takes the next turn, or changes nothing.
    pub fn advance(&mut self, meter: &mut Meter) -> Metered<()> {
        let turn = &self.plan.turns[self.time];
        let states = |reader: &Reader| match self.homes[reader.machine] {
            Some(_) => self.layer.len() / PACKED_PER_STEP,
            None => self.open[reader.machine].0.len().min(self.layer.len()),
        };
        let states: usize = turn.readers.iter().map(states).sum();
        // Most choices are refused by some machine, and a refusal costs a key nearly nothing.
        let adds = self.layer.len() as u64 * (2 + turn.choices.len() as u64 / 4);
        let ticks = STEP * (states as u64 * turn.choices.len() as u64 + 20) + ADD * adds;
        meter.spend(ticks + self.layer.len() as u64 * (turn.readers.len() as u64 / LOOKUPS_PER_TICK))?;

        let room = self.memory.saturating_sub(self.layer.bytes());
        let groups = self.layer.partition(&self.untouched(turn), room, meter.stop)?;
        let mut bits = self.bits.clone();
        let mut steps = self.steps_at(turn, &mut bits);
        let layer = self.next_layer(turn, &groups, &mut steps, &mut bits, meter.stop)?;
        let open: Vec<_> = steps.into_iter().map(|steps| (steps.after.unwrap_or_default(), steps.field)).collect();
        let numbered = turn.readers.iter().filter(|reader| self.homes[reader.machine].is_none());
        for (reader, mut open) in numbered.zip(open) {
            open.0.seal();
            self.open[reader.machine] = open;
        }
        (self.layer, self.bits, self.time) = (layer, bits, self.time + 1);
        Ok(())
    }

    /// The bits of a key that a turn leaves as they are. Keys that differ there have no successor in common, so they can
    /// be tallied apart, in a table that stays in the cache. A turn of several blocks needs its whole table throughout.
    fn untouched(&self, turn: &Turn) -> Vec<u64> {
        let mut mask = if turn.choices.len() <= BLOCK { self.bits.words().to_vec() } else { vec![] };
        for reader in &turn.readers {
            let (field, width) = (self.open[reader.machine].1, self.plan.machines[reader.machine].1.len());
            let (words, bits) = self.homes[reader.machine]
                .map_or((field.word..field.word + 1, field.in_place()), |home| (home..home + width, u64::MAX));
            mask.iter_mut().take(words.end).skip(words.start).for_each(|word| *word &= !bits);
        }
        mask
    }

    /// Also releases the fields of the machines that read at this turn.
    fn steps_at(&self, turn: &Turn, bits: &mut Bits) -> Vec<Steps<'_>> {
        let mut all = vec![];
        for reader in turn.readers.iter().filter(|reader| self.homes[reader.machine].is_none()) {
            let (machine, before) = (&*self.plan.machines[reader.machine].0, &self.open[reader.machine]);
            let (is_live, after) = (vec![false; before.0.len()], (!reader.is_last).then(States::default));
            let (place, field) = (reader.place, Field::default());
            all.push(Steps { machine, place, before, is_live, after, field, accepted: vec![], targets: vec![] });
            bits.release(before.1.word, before.1.in_place());
        }
        // Among a few states, looking for the dead ones costs more than stepping them.
        let is_few = |steps: &&mut Steps| steps.is_live.len() <= FEW_STATES;
        let (few, mut many): (Vec<_>, Vec<_>) = all.iter_mut().partition(is_few);
        for steps in few {
            steps.is_live.fill(true);
        }
        if !many.is_empty() {
            for entry in self.layer.entries() {
                for steps in &mut many {
                    steps.is_live[steps.before.1.read(entry)] = true;
                }
            }
        }
        all
    }

    fn next_layer(
        &self,
        turn: &Turn,
        groups: &[Range<usize>],
        all: &mut [Steps],
        bits: &mut Bits,
        stop: &Stop,
    ) -> Metered<Layer> {
        let mut kept = bits.words().to_vec();
        let held =
            self.layer.bytes() + turn.readers.iter().map(|reader| self.open[reader.machine].0.bytes()).sum::<u64>();
        let room = |all: &[Steps]| self.memory.saturating_sub(held + all.iter().map(Steps::bytes).sum::<u64>());
        let mut packed = vec![];
        for reader in &turn.readers {
            let (machine, start) = &self.plan.machines[reader.machine];
            let at_home = |home| Packed { machine: &**machine, reader, home, state: start.clone() };
            packed.extend(self.homes[reader.machine].map(at_home));
        }
        let mut tally: Option<Tally> = None;
        for block in turn.choices.chunks(BLOCK) {
            for at in 0..all.len() {
                let free = (room(all) + all[at].bytes()).saturating_sub(tally.as_ref().map_or(0, Tally::bytes));
                all[at].work_out(block, free, stop)?;
            }
            let tally = if let Some(tally) = &mut tally {
                tally
            } else {
                lay_out(all, turn, bits);
                kept.resize(bits.words().len(), 0);
                tally.insert(Tally::new(
                    &self.layer,
                    groups.len(),
                    kept.len(),
                    self.time as u64 * 0x9E37_79B9,
                    room(all),
                    stop,
                )?)
            };
            tally.room = room(all);
            let spread = match kept.len() {
                1 => Self::spread::<1>,
                2 => Self::spread::<2>,
                3 => Self::spread::<3>,
                _ => Self::spread::<0>,
            };
            for (at, group) in groups.iter().enumerate() {
                if at > 0 {
                    tally.end_group()?;
                }
                spread(self.layer.group(group.clone()), self.layer.words, block, all, &mut packed, &kept, tally)?;
            }
        }
        tally.ok_or(Break::Declined)?.finish()
    }

    /// Adds the successors of some entries, whose keys have so many words. `kept` has the bits of the machines that do not read at this turn.
    fn spread<'a, const WORDS: usize>(
        entries: std::slice::ChunksExact<'a, u64>,
        words: usize,
        block: &[Choice],
        all: &[Steps],
        packed: &mut [Packed],
        kept: &[u64],
        tally: &mut Tally<'a>,
    ) -> Metered<()> {
        let kept = &kept[..known::<WORDS>(kept.len())];
        let mut views: Vec<View> = all.iter().map(Steps::view).collect();
        let mut ahead = entries.clone();
        for (at, entry) in entries.enumerate() {
            if at.is_multiple_of(TOUCHED_KEYS) {
                for view in views.iter().filter(|view| view.targets.len() > CACHED_TARGETS) {
                    view.touch(ahead.clone().take(TOUCHED_KEYS), block.len());
                }
                ahead.nth(TOUCHED_KEYS - 1);
            }
            let (key, count) = entry.split_at(words);
            let mut accepted = u64::MAX >> (BLOCK - block.len());
            for view in &mut views {
                let number = view.before.read(key);
                accepted &= view.accepted[number];
                view.row = number * block.len();
            }
            'choices: for bit in ones(accepted) {
                let (Choice { value, mut ways }, next) = (block[bit], tally.next_key::<WORDS>());
                for (at, word) in next.iter_mut().enumerate() {
                    *word = key.get(at).map_or(0, |word| word & kept[at]);
                }
                for packed in &mut *packed {
                    if !packed.step(value, key, next) {
                        continue 'choices;
                    }
                }
                for view in &views {
                    let (target, own_ways) = view.targets[view.row + bit];
                    next[if WORDS == 1 { 0 } else { view.after.word }] |= u64::from(target) << view.after.shift;
                    ways *= u64::from(own_ways);
                }
                tally.add::<WORDS>(count, ways)?;
            }
        }
        Ok(())
    }
}

/// Gives each machine a field for its next states, of which only those of the first block are known.
fn lay_out(all: &mut [Steps], turn: &Turn, bits: &mut Bits) {
    for steps in all {
        let to_come = steps.is_live.len() as u64 * turn.choices.len().saturating_sub(BLOCK) as u64;
        let most = steps.after.as_ref().map_or(0, |after| after.len() as u64 + to_come);
        steps.field = bits.take(most.next_power_of_two().ilog2().min(32));
    }
}
