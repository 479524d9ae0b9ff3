//! A frontier dynamic program: variables are given values in turn, and partial solutions that leave every machine in
//! the same state are kept as one, with their number.

use super::bits::{Bits, Field};
use super::layer::{Layer, Tally};
use super::machine::Machine;
use super::meter::{ADD, Break, Meter, Metered, STEP};
use super::plan::{Choice, Plan, Turn};
use super::states::States;
use crate::bits::ones;
use crate::stop::Stop;
use num_bigint::BigUint;

/// How many choices are tried at a time: one for each bit of a mask.
const BLOCK: usize = 64;
/// With this many keys, each shared by this many partial solutions, a sweep's rivals have had their time and are very
/// unlikely to finish first. Its ticks are then divided by the discount.
const AHEAD_KEYS: usize = 500_000;
const AHEAD_SHARING: f64 = 1000.0;
const AHEAD_DISCOUNT: u64 = 4;

pub struct Sweep {
    plan: Plan,
    /// How many turns have been taken.
    time: usize,
    layer: Layer,
    /// For each machine, its states in this layer, and the field of a key that holds the number of one.
    open: Vec<(States, Field)>,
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

    fn bytes(&self) -> u64 {
        self.after.as_ref().map_or(0, States::bytes) + 8 * (self.targets.len() + self.accepted.len()) as u64
    }
}

impl Sweep {
    pub fn new(plan: Plan, memory: u64) -> Self {
        let open = plan.machines.iter().map(|(_, start)| (States::only(start), Field::default())).collect();
        let mut bits = Bits::default();
        bits.take(1);
        Self { layer: Layer::first(), plan, time: 0, open, bits, memory }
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
        let states: usize =
            turn.readers.iter().map(|reader| self.open[reader.machine].0.len().min(self.layer.len())).sum();
        // Most choices are refused by some machine, and a refusal costs a key nearly nothing.
        let adds = self.layer.len() as u64 * (2 + turn.choices.len() as u64 / 4);
        let ticks = STEP * (states as u64 * turn.choices.len() as u64 + 20) + ADD * adds;
        let is_far_ahead = self.layer.len() > AHEAD_KEYS && self.layer.sharing() > AHEAD_SHARING;
        meter.spend(if is_far_ahead { ticks / AHEAD_DISCOUNT } else { ticks })?;

        let mut bits = self.bits.clone();
        let mut steps = self.steps_at(turn, &mut bits);
        let layer = self.next_layer(turn, &mut steps, &mut bits, meter.stop)?;
        let open: Vec<_> = steps.into_iter().map(|steps| (steps.after.unwrap_or_default(), steps.field)).collect();
        for (reader, mut open) in turn.readers.iter().zip(open) {
            open.0.seal();
            self.open[reader.machine] = open;
        }
        (self.layer, self.bits, self.time) = (layer, bits, self.time + 1);
        Ok(())
    }

    /// Also releases the fields of the machines that read at this turn.
    fn steps_at(&self, turn: &Turn, bits: &mut Bits) -> Vec<Steps<'_>> {
        let mut all = vec![];
        for reader in &turn.readers {
            let (machine, before) = (&*self.plan.machines[reader.machine].0, &self.open[reader.machine]);
            let (is_live, after) = (vec![false; before.0.len()], (!reader.is_last).then(States::default));
            let (place, field) = (reader.place, Field::default());
            all.push(Steps { machine, place, before, is_live, after, field, accepted: vec![], targets: vec![] });
            bits.release(before.1.word, before.1.in_place());
        }
        for entry in self.layer.entries() {
            for steps in &mut all {
                steps.is_live[steps.before.1.read(entry)] = true;
            }
        }
        all
    }

    fn next_layer(&self, turn: &Turn, all: &mut [Steps], bits: &mut Bits, stop: &Stop) -> Metered<Layer> {
        let mut kept = bits.words().to_vec();
        let held =
            self.layer.bytes() + turn.readers.iter().map(|reader| self.open[reader.machine].0.bytes()).sum::<u64>();
        let room = |all: &[Steps]| self.memory.saturating_sub(held + all.iter().map(Steps::bytes).sum::<u64>());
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
                tally.insert(Tally::new(&self.layer, kept.len(), self.time as u64 * 0x9E37_79B9, room(all), stop)?)
            };
            tally.room = room(all);
            self.spread(block, all, &kept, tally)?;
        }
        tally.ok_or(Break::Declined)?.finish()
    }

    /// Adds the successors of every key. `kept` has the bits of the machines that do not read at this turn.
    fn spread<'a>(&'a self, block: &[Choice], all: &[Steps], kept: &[u64], tally: &mut Tally<'a>) -> Metered<()> {
        let (mut base, mut rows) = (vec![0; kept.len()], vec![&[][..]; all.len()]);
        for entry in self.layer.entries() {
            let (key, count) = entry.split_at(self.layer.words);
            let mut accepted = u64::MAX >> (BLOCK - block.len());
            for (row, steps) in rows.iter_mut().zip(all) {
                let number = steps.before.1.read(key);
                accepted &= steps.accepted[number];
                *row = &steps.targets[number * block.len()..];
            }
            for ((base, word), kept) in base.iter_mut().zip(key).zip(kept) {
                *base = word & kept;
            }
            for bit in ones(accepted) {
                let ways = rows.iter().fold(block[bit].ways, |ways, row| ways * u64::from(row[bit].1));
                let next = tally.add(&base, count, ways)?;
                for (row, steps) in rows.iter().zip(all) {
                    next[steps.field.word] |= u64::from(row[bit].0) << steps.field.shift;
                }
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
