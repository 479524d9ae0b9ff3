//! Reasons for what was done to domains.
//!
//! To explain a narrowing, the propagator is shown the domains as they were before it ran, with the values that it
//! removed as a *hypothesis*, and blames facts under which its constraint cannot hold. A blamed bound that has no bit is
//! explained in its turn, until only bits are left.

use super::channel::{Channel, Link, Run, Source};
use super::propagator::Propagator;
use super::{Core, Failure, Layout, Reason, Store, Trail, bounds_within};
use crate::cnf::{Bit, Integer};
use crate::model::{Lit, Test, Var};
use std::collections::BinaryHeap;

/// Steps of work for each look at the past.
const LOOK_STEPS: u64 = 6;

/// A bound to explain: the change that first gave it, the side (0 for a lower one), and how tight it must be. An upper
/// bound is kept as its complement, so that the tightest is the greatest on either side.
pub type Needs = BinaryHeap<(u32, usize, i64)>;

fn oriented(side: usize, bound: i64) -> i64 {
    if side == 0 { bound } else { !bound }
}

pub struct Past<'a> {
    trail: &'a Trail,
    store: &'a Store,
    channel: &'a Channel,
    run: Run,
    hypothesis: Option<(Var, [i64; 2])>,
    /// Every bit that is blamed comes before this position of the trail.
    position: usize,
    needs: &'a mut Needs,
    blamed: &'a mut Vec<Bit>,
    pub steps: u64,
}

impl<'a> Past<'a> {
    fn link(&self, var: Var) -> &'a Link {
        self.channel.link_of(var)
    }

    fn held(&self, bit: Bit) -> bool {
        self.trail.held_before(bit, self.run.bits as usize)
    }

    fn supposed(&self, var: Var) -> [i64; 2] {
        self.hypothesis.filter(|it| it.0 == var).map_or([i64::MIN, i64::MAX], |it| it.1)
    }

    /// The variable that the hypothesis is about. There is none for a conflict.
    pub fn subject(&self) -> Option<Var> {
        self.hypothesis.map(|it| it.0)
    }

    /// Bounds that cost nothing to blame.
    pub fn given_bounds(&self, var: Var) -> [i64; 2] {
        self.link(var).root
    }

    /// The least and the greatest value.
    pub fn bounds(&self, var: Var) -> [i64; 2] {
        let (link, [low, high]) = (self.link(var), self.supposed(var));
        let [min, max] = match &link.integer {
            Integer::Listed { order: Some(ladder), .. } => {
                let rungs = &ladder.rungs[1..];
                [rungs.partition_point(|it| self.held(it.1)), rungs.partition_point(|it| !self.held(!it.1))]
                    .map(|at| ladder.rungs[at].0)
            }
            Integer::Listed { values, bits, .. } => {
                let is_open = |&bit: &Bit| !self.held(!bit);
                [bits.iter().position(is_open), bits.iter().rposition(is_open)].map(|at| values[at.unwrap_or(0)])
            }
            _ => {
                let mut changes = std::iter::successors(link.latest, |&at| self.channel.changes[at as usize].previous);
                let latest = changes.find(|&at| at < self.run.changes);
                latest.map_or(link.root, |at| self.channel.changes[at as usize].bounds)
            }
        };
        [min.max(low), max.min(high)]
    }

    pub fn fixed(&self, var: Var) -> Option<i64> {
        let [min, max] = self.bounds(var);
        (min == max).then_some(min)
    }

    /// Only the bounds tell, unless the variable is listed.
    pub fn may_be(&self, var: Var, value: i64) -> bool {
        if let Integer::Listed { values, bits, .. } = &self.link(var).integer {
            let [low, high] = self.supposed(var);
            (low..=high).contains(&value) && values.binary_search(&value).is_ok_and(|at| !self.held(!bits[at]))
        } else {
            let [min, max] = self.bounds(var);
            (min..=max).contains(&value)
        }
    }

    /// `None` unless the variable is listed.
    pub fn values(&self, var: Var) -> Option<Vec<i64>> {
        let Integer::Listed { values, .. } = &self.link(var).integer else { return None };
        Some(values.iter().copied().filter(|&value| self.may_be(var, value)).collect())
    }

    pub fn holds(&self, lit: Lit) -> bool {
        match lit.test {
            Test::Is => self.fixed(lit.var) == Some(lit.value),
            Test::IsNot => !self.may_be(lit.var, lit.value),
            Test::AtMost => self.bounds(lit.var)[1] <= lit.value,
            Test::Above => self.bounds(lit.var)[0] > lit.value,
        }
    }

    /// The fact [holds](Self::holds).
    pub fn blame(&mut self, Lit { var, test, value }: Lit) {
        let [low, high] = self.supposed(var);
        let bit = match &self.link(var).integer {
            Integer::Listed { values, bits, .. } => {
                Some(values.binary_search(&value).map_or(Bit::FALSE, |at| bits[at]))
            }
            _ => None,
        };
        match (test, bit) {
            (Test::AtMost, _) => self.blame_bound(var, 1, value),
            (Test::Above, _) => self.blame_bound(var, 0, value + 1),
            (Test::Is, Some(bit)) if low < high && self.held(bit) => self.blamed.push(bit),
            (Test::Is, _) => (0..2).for_each(|side| self.blame_bound(var, side, value)),
            (Test::IsNot, _) if !(low..=high).contains(&value) => {}
            (Test::IsNot, Some(bit)) => self.blamed.push(!bit),
            (Test::IsNot, None) if value < self.bounds(var)[0] => self.blame_bound(var, 0, value + 1),
            (Test::IsNot, None) => self.blame_bound(var, 1, value - 1),
        }
    }

    /// The variable is at least `bound` if the side is 0, and at most that if it is 1.
    pub fn blame_bound(&mut self, var: Var, side: usize, bound: i64) {
        let (link, need) = (self.link(var), oriented(side, bound));
        let meets = |bounds: [i64; 2]| oriented(side, bounds[side]) >= need;
        self.steps += LOOK_STEPS;
        if meets(self.supposed(var)) || meets(link.root) {
            return;
        }
        match &link.integer {
            Integer::Listed { order: Some(ladder), .. } => {
                self.blamed.push(if side == 0 { ladder.at_least(bound) } else { ladder.at_most(bound) });
            }
            Integer::Listed { values, bits, .. } => {
                let beyond = values.iter().zip(bits.iter()).filter(|it| oriented(side, *it.0) < need);
                self.blamed.extend(beyond.map(|it| !*it.1));
            }
            _ => {
                let changes = &self.channel.changes;
                let chain = std::iter::successors(link.latest, |&at| changes[at as usize].previous);
                let first = chain.take_while(|&at| meets(changes[at as usize].bounds)).last();
                let first = first.expect("a bound that is blamed has held");
                match self.floor_between(link, side, bound, changes[first as usize].bounds[side]) {
                    Some(bit) => self.blamed.push(bit),
                    None => self.needs.push((first, side, need)),
                }
            }
        }
    }

    /// The weakest bit that says as much as `bound`, if it says no more than `reached` and is old enough.
    fn floor_between(&self, Link { floors, .. }: &Link, side: usize, bound: i64, reached: i64) -> Option<Bit> {
        let bit = if side == 0 {
            floors.get(floors.partition_point(|it| it.0 < bound)).filter(|it| it.0 <= reached)?.1
        } else {
            !floors[..floors.partition_point(|it| it.0 - 1 <= bound)].last().filter(|it| it.0 > reached)?.1
        };
        self.trail.held_before(bit, self.position).then_some(bit)
    }

    /// Blames all that is known of a variable.
    pub fn blame_domain(&mut self, var: Var) {
        let [min, max] = self.bounds(var);
        self.steps += self.link(var).integer.bits().len() as u64;
        if min == max {
            return self.blame(Lit::is(var, min));
        }
        self.blame_bound(var, 0, min);
        self.blame_bound(var, 1, max);
        if let Integer::Listed { values, bits, .. } = &self.link(var).integer {
            let inside = values.partition_point(|&it| it < min)..values.partition_point(|&it| it <= max);
            let (trail, position) = (self.trail, self.run.bits as usize);
            self.blamed.extend(bits[inside].iter().map(|&bit| !bit).filter(|&bit| trail.held_before(bit, position)));
        }
    }

    /// The reason that serves any propagator.
    pub fn blame_scope(&mut self, propagator: &(impl Propagator + ?Sized)) {
        propagator.watch(&mut |var, _| self.blame_domain(var));
    }

    /// The values that a bit of a listed variable, or a bound, has ruled out.
    fn ruled_out(&self, lit: Lit) -> (Var, [i64; 2]) {
        let [min, max] = self.link(lit.var).root;
        let [low, high] = match lit.test {
            Test::IsNot => [lit.value; 2],
            Test::Above => [min, lit.value],
            Test::Is if lit.value == max => [min, max - 1],
            Test::Is | Test::AtMost => [lit.value + 1, max],
        };
        let members =
            if let Layout::Interval(set) = self.store.layout(lit.var) { bounds_within(set, low, high) } else { None };
        (lit.var, members.map_or([low, high], Into::into))
    }

    fn ask(&mut self, run: Run, effect: Option<Lit>, propagators: &[Box<dyn Propagator>]) {
        (self.run, self.hypothesis) = (run, effect.map(|lit| self.ruled_out(lit)));
        propagators[run.propagator as usize].blame(self);
    }

    /// Explains the bounds that have been blamed, the latest first, so that each is looked at once.
    fn resolve(&mut self, propagators: &[Box<dyn Propagator>]) {
        while let Some((at, side, need)) = self.needs.pop() {
            while self.needs.peek().is_some_and(|next| (next.0, next.1) == (at, side)) {
                self.needs.pop();
            }
            let (change, bound) = (self.channel.changes[at as usize], oriented(side, need));
            match (change.source, &self.link(change.var).integer) {
                (Source::Bit(_), integer @ Integer::Binary { .. }) => {
                    integer.evidence(|bit| self.trail.holds(bit), self.blamed);
                }
                (Source::Bit(bit), _) => self.blamed.push(bit),
                (Source::Run(run), _) => {
                    let effect =
                        if side == 0 { !Lit::at_most(change.var, bound - 1) } else { Lit::at_most(change.var, bound) };
                    self.ask(run, Some(effect), propagators);
                }
            }
        }
    }
}

/// What is to be explained.
#[derive(Clone, Copy)]
pub enum Question {
    /// What a run did to a listed variable, or its conflict.
    Run(Run, Option<Lit>),
    /// A fact about a variable that is not listed.
    Fact(Lit),
}

impl Core {
    /// Adds bits that held before the position, and are the reason.
    pub(super) fn look_back(&mut self, question: Question, position: usize, blamed: &mut Vec<Bit>) {
        let (trail, store, channel, propagators) =
            (&self.state.trail, &self.state.store, &self.channel, &self.queue.propagators);
        let (run, needs, known) = (channel.run(0, trail), &mut self.analysis.needs, blamed.len());
        let mut past = Past { trail, store, channel, run, hypothesis: None, position, needs, blamed, steps: 0 };
        match question {
            Question::Run(run, effect) => past.ask(run, effect, propagators),
            Question::Fact(lit) => past.blame(lit),
        }
        past.resolve(propagators);
        self.state.trail.work += past.steps;
        debug_assert!(blamed[known..].iter().all(|&cause| self.state.trail.held_before(cause, position)));
    }

    /// Adds the reason that a listener gave for a bit, which is or would be at this position.
    pub(super) fn spell_out(&mut self, number: u32, reason: Reason, (bit, position): (Bit, usize), out: &mut Vec<Bit>) {
        let (propagator, trail, known) =
            (&mut self.queue.propagators[number as usize], &mut self.state.trail, out.len());
        match reason {
            Reason::Stored(start, end) => out.extend(trail.stored(start, end)),
            Reason::Noted(note) => propagator.explain(note, bit, position, trail, out),
        }
        out.push(propagator.guard());
        debug_assert!(out[known..].iter().all(|&cause| trail.held_before(cause, position)));
        trail.work += 2 * (out.len() - known) as u64;
    }

    /// Puts the last conflict into bits.
    pub(super) fn explain_failure(&mut self) {
        if let Failure::Clause = self.failure {
            return;
        }
        let (mut conflict, end) = (std::mem::take(&mut self.conflict), self.state.trail.bits.len());
        conflict.clear();
        match self.failure {
            Failure::Propagator(run) if self.queue.listens(run.propagator) => {
                let (bit, reason) = self.state.trail.clash.expect("a listener conflicts by implying a bit");
                self.spell_out(run.propagator, reason, (bit, end), &mut conflict);
                conflict.push(!bit);
            }
            _ if self.marks.is_empty() => {}
            Failure::Propagator(run) => self.look_back(Question::Run(run, None), end, &mut conflict),
            Failure::Channel(bit) => {
                let mut lit = self.channel.meaning(bit).expect("the bit was absorbed");
                let (integer, trail) = (&self.channel.link_of(lit.var).integer, &self.state.trail);
                if let Some(value) = integer.read(|digit| trail.holds(digit)) {
                    integer.evidence(|digit| trail.holds(digit), &mut conflict);
                    lit = Lit::is(lit.var, value);
                }
                conflict.push(bit);
                self.look_back(Question::Fact(!lit), end, &mut conflict);
            }
            Failure::Fact | Failure::Clause => {}
        }
        self.conflict = conflict;
    }
}
