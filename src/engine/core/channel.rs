//! Keeps a variable's domain in step with its bits, and remembers enough to say later why either changed.
//!
//! A listed variable has a bit for each value, so the trail is its history. Any other has bits only for some bounds, its
//! *floors*, or for binary digits, and its [`Change`]s are kept here.

use super::trail::Cause;
use super::{Conflict, Pruned, State, Store, Trail};
use crate::cnf::{Bit, Integer};
use crate::model::{Lit, Var};

/// One call of a propagator, with the lengths of the trail and of the history before it.
#[derive(Clone, Copy)]
pub struct Run {
    pub propagator: u32,
    pub bits: u32,
    pub changes: u32,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// This floor, or the last of the digits.
    Bit(Bit),
    Run(Run),
}

/// A variable's new bounds.
#[derive(Clone, Copy)]
pub struct Change {
    pub var: Var,
    pub bounds: [i64; 2],
    pub source: Source,
    pub previous: Option<u32>,
}

#[derive(Clone)]
pub struct Link {
    pub integer: Integer,
    /// Ascending, each with the bit for being at least that much. Two may be equal.
    pub floors: Vec<(i64, Bit)>,
    /// The bounds that hold with no decision.
    pub root: [i64; 2],
    pub latest: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Mark {
    changes: u32,
    runs: u32,
}

#[derive(Clone, Default)]
pub struct Channel {
    /// By variable. It is empty if none is linked.
    links: Vec<Option<Box<Link>>>,
    /// The variables whose value only floors can settle.
    bounded: Vec<Var>,
    /// By Boolean variable, what its holding says. Of a digit's, only the variable counts.
    meanings: Vec<Option<Lit>>,
    /// How much of the trail the store has taken in.
    absorbed: usize,
    pub changes: Vec<Change>,
    /// Those that have implied bits of listed variables.
    pub runs: Vec<Run>,
}

impl Channel {
    /// Says whether the link is new.
    pub fn link(&mut self, var: Var, integer: &Integer, store: &Store) -> bool {
        if self.is_linked(var) {
            return false;
        }
        match integer {
            Integer::Listed { values, bits, order } => {
                let rungs = order.iter().flat_map(|ladder| &ladder.rungs[1..]);
                rungs.for_each(|&(floor, bit)| self.define(bit, !Lit::at_most(var, floor - 1)));
                values.iter().zip(bits.iter()).for_each(|(&value, &bit)| self.define(bit, Lit::is(var, value)));
            }
            Integer::Binary { digits, .. } => digits.iter().for_each(|&digit| self.define(digit, Lit::is(var, 0))),
            Integer::Bounded | Integer::View => self.bounded.push(var),
        }
        let link =
            Link { integer: integer.clone(), floors: vec![], root: [store.min(var), store.max(var)], latest: None };
        self.links.resize(store.variables(), None);
        (self.links[var as usize], self.absorbed) = (Some(Box::new(link)), 0);
        true
    }

    fn define(&mut self, bit: Bit, lit: Lit) {
        self.meanings.resize(self.meanings.len().max(bit.variable() + 1), None);
        self.meanings[bit.variable()] = (bit.variable() > 0).then_some(if bit.is_negated() { !lit } else { lit });
    }

    pub fn add_floor(&mut self, var: Var, floor: i64, bit: Bit) {
        self.define(bit, !Lit::at_most(var, floor - 1));
        let floors = &mut self.link_mut(var).floors;
        floors.insert(floors.partition_point(|it| it.0 <= floor), (floor, bit));
    }

    /// A bound that would divide the first open variable. Its least value and its lower half take turns.
    pub fn next_floor(&self, State { trail, store, .. }: &mut State) -> Option<(Var, i64)> {
        let at = self.bounded.iter().position(|&var| !store.is_fixed(var))?;
        let var = self.bounded[at];
        trail.work += at as u64;
        let is_halved = self.link_of(var).floors.len() % 2 == 1;
        Some((var, store.min(var) + 1 + if is_halved { (store.max(var) - store.min(var) - 1) / 2 } else { 0 }))
    }

    #[inline]
    pub fn is_linked(&self, var: Var) -> bool {
        self.links.get(var as usize).is_some_and(Option::is_some)
    }

    pub fn link_of(&self, var: Var) -> &Link {
        self.links[var as usize].as_ref().expect("the variable is linked")
    }

    fn link_mut(&mut self, var: Var) -> &mut Link {
        self.links[var as usize].as_mut().expect("the variable is linked")
    }

    #[inline]
    pub fn meaning(&self, bit: Bit) -> Option<Lit> {
        self.meanings.get(bit.variable())?.map(|lit| if bit.is_negated() { !lit } else { lit })
    }

    #[inline]
    pub fn run(&self, propagator: u32, trail: &Trail) -> Run {
        Run { propagator, bits: trail.bits.len() as u32, changes: self.changes.len() as u32 }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { changes: self.changes.len() as u32, runs: self.runs.len() as u32 }
    }

    #[inline]
    pub fn backtrack(&mut self, mark: Mark, trail: &Trail) {
        self.absorbed = self.absorbed.min(trail.bits.len());
        self.runs.truncate(mark.runs as usize);
        while self.changes.len() > mark.changes as usize
            && let Some(change) = self.changes.pop()
        {
            self.link_mut(change.var).latest = change.previous;
        }
    }

    /// Narrows domains by the trail's new bits. Gives the bit that one of them denies.
    pub fn absorb(&mut self, State { trail, store, .. }: &mut State) -> Result<(), Bit> {
        let end = if self.links.is_empty() { 0 } else { trail.bits.len() };
        while self.absorbed < end {
            let bit = trail.bits[self.absorbed];
            self.absorbed += 1;
            let Some(mut lit) = self.meaning(bit) else { continue };
            let integer = &self.link_of(lit.var).integer;
            let is_listed = matches!(integer, Integer::Listed { .. });
            trail.work += 3;
            if let Integer::Binary { .. } = integer {
                let Some(value) = integer.read(|digit| trail.held_before(digit, self.absorbed)) else { continue };
                lit = Lit::is(lit.var, value);
            }
            store.impose(lit).map_err(|Conflict| bit)?;
            if !is_listed {
                self.note_bounds(lit.var, Source::Bit(bit), store, trail);
            }
        }
        Ok(())
    }

    /// Implies the bits that follow from the store's events, which the run caused.
    #[inline(always)]
    pub fn publish(&mut self, run: Run, state: &mut State) -> Pruned {
        if self.links.is_empty() || state.store.events.is_empty() { Ok(()) } else { self.publish_events(run, state) }
    }

    fn publish_events(&mut self, run: Run, State { trail, store, .. }: &mut State) -> Pruned {
        let (cause, known) = (Cause::Narrowing(self.runs.len() as u32), trail.bits.len());
        for (at, &(var, _)) in store.events.iter().enumerate() {
            let is_repeat = store.events.get(at + 1).is_some_and(|next| next.0 == var);
            let Some(link) = self.links[var as usize].as_ref().filter(|_| !is_repeat) else { continue };
            let Integer::Listed { values, bits, order } = &link.integer else {
                self.note_bounds(var, Source::Run(run), store, trail);
                continue;
            };
            let (min, max, mut places) = (store.min(var), store.max(var), 0..values.len());
            if let Some(ladder) = order {
                trail.follow(ladder.at_least(min), cause)?;
                trail.follow(ladder.at_most(max), cause)?;
                places = values.partition_point(|&it| it < min)..values.partition_point(|&it| it <= max);
            }
            if store.size(var) < places.len() as u64 || !store.is_listed(var) {
                trail.work += places.len() as u64;
                places
                    .filter(|&at| !store.contains(var, values[at]))
                    .try_for_each(|at| trail.follow(!bits[at], cause))?;
            }
        }
        self.runs.extend((trail.bits.len() > known && trail.level() > 0).then_some(run));
        Ok(())
    }

    /// Records a variable's bounds if they have moved, and gives values to the floors that they have passed.
    fn note_bounds(&mut self, var: Var, source: Source, store: &Store, trail: &mut Trail) {
        let (link, bounds) = (self.link_of(var), [store.min(var), store.max(var)]);
        let (previous, floors) = (link.latest, &link.floors);
        let before = previous.map_or(link.root, |change| self.changes[change as usize].bounds);
        if bounds == before {
            return;
        }
        let above = |value: i64| floors.partition_point(|floor| floor.0 <= value);
        let reached = floors[above(before[0])..above(bounds[0])].iter().rev().map(|floor| floor.1);
        for bit in reached.chain(floors[above(bounds[1])..above(before[1])].iter().map(|floor| !floor.1)) {
            // One that fails is a conflict when it is absorbed.
            if !trail.is_assigned(bit.variable()) {
                trail.assign(bit, Cause::Bound);
            }
        }
        trail.work += 8;
        if trail.level() == 0 {
            self.link_mut(var).root = bounds;
        } else {
            self.link_mut(var).latest = Some(self.changes.len() as u32);
            self.changes.push(Change { var, bounds, source, previous });
        }
    }
}
