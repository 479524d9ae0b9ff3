//! An upper bound on a sum, by the least value of each term.

use super::{Journal, Outcome, Propagator, Reason, State, Status, Trail};
use crate::cnf::{Bit, Ladder};

/// The note for the guard, where other notes are terms.
const GUARD: u32 = u32::MAX;

#[derive(Clone)]
pub struct Sum {
    guard: Bit,
    /// Widest first.
    terms: Vec<Ladder>,
    /// The term and the height of each watch but the last, which is the guard.
    rungs: Vec<(u32, i64)>,
    /// How far the terms may rise above their lowest values, in all.
    room: i64,
    /// How far each term can rise, and how far it has.
    spans: Vec<i64>,
    heights: Vec<i64>,
    used: i64,
    earlier_heights: Journal<(u32, i64)>,
}

impl Sum {
    pub fn new(guard: Bit, mut terms: Vec<Ladder>, limit: i64) -> Self {
        terms.sort_by_cached_key(|term| term.min() - term.max());
        let rungs =
            (0..).zip(&terms).flat_map(|(at, term)| term.rungs[1..].iter().map(move |r| (at, r.0 - term.min())));
        Self {
            guard,
            rungs: rungs.collect(),
            room: limit - terms.iter().map(Ladder::min).sum::<i64>(),
            spans: terms.iter().map(|term| term.max() - term.min()).collect(),
            heights: vec![0; terms.len()],
            used: 0,
            earlier_heights: Journal::new(),
            terms,
        }
    }
}

impl Propagator for Sum {
    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.terms.iter().flat_map(|term| &term.rungs[1..]).map(|rung| rung.1).chain([self.guard]).collect())
    }

    /// If false guesses overrun the limit, the solver meets that only at the last few terms. Each reason then names all
    /// the others, so they stay ahead in its order, and it goes on rearranging the same few.
    fn first_guesses(&self) -> Vec<Bit> {
        let risen = self.terms.iter().filter(|term| term.rungs.len() == 2 && term.rungs[1].1.is_negated());
        let overruns = risen.clone().map(|term| term.max() - term.min()).sum::<i64>() > self.room;
        if overruns && self.guard == Bit::TRUE { risen.map(|term| !term.rungs[1].1).collect() } else { vec![] }
    }

    fn propagate(&mut self, State { trail, events, .. }: &mut State) -> Outcome {
        for &(term, height) in events.iter().filter_map(|&event| self.rungs.get(event as usize)) {
            let known = &mut self.heights[term as usize];
            if height > *known {
                self.earlier_heights.record(trail, (term, *known));
                self.used += height - *known;
                *known = height;
            }
        }
        let slack = self.room - self.used;
        if slack < 0 {
            return trail.imply(!self.guard, Reason::Noted(GUARD)).map(|()| Status::Open);
        }
        if trail.holds(self.guard) {
            for (at, (span, height)) in
                self.spans.iter().zip(&self.heights).enumerate().take_while(|it| *it.1.0 > slack)
            {
                trail.work += 1;
                if span - height > slack {
                    let term = &self.terms[at];
                    trail.imply(term.at_most(term.min() + height + slack), Reason::Noted(at as u32))?;
                }
            }
        }
        Ok(Status::Open)
    }

    fn undo(&mut self, level: usize) {
        while let Some((term, height)) = self.earlier_heights.pop_above(level) {
            self.used -= self.heights[term as usize] - height;
            self.heights[term as usize] = height;
        }
    }

    /// Takes the oldest rises that are enough, and then lowers them by as much as there is to spare.
    fn explain(&mut self, note: u32, bit: Bit, position: usize, trail: &Trail, reason: &mut Vec<Bit>) {
        let mut excess = -self.room - 1;
        if let Some(term) = self.terms.get(note as usize) {
            excess += term.rungs.iter().rfind(|rung| rung.1 == !bit).map_or(0, |rung| rung.0 - term.min());
            reason.push(self.guard);
        }
        let mut risen: Vec<(&Ladder, (i64, Bit))> = vec![];
        for ((_, term), height) in (0..).zip(&self.terms).zip(&self.heights).filter(|it| *it.1 > 0 && it.0.0 != note) {
            let reached = &term.rungs[1..term.rungs.partition_point(|rung| rung.0 <= term.min() + height)];
            if let Some(&rung) = reached.iter().rfind(|rung| trail.held_before(rung.1, position)) {
                excess += rung.0 - term.min();
                risen.push((term, rung));
            }
        }
        if excess > 0 {
            risen.sort_by_key(|(_, rung)| std::cmp::Reverse(trail.position(rung.1)));
        }
        for (term, highest) in risen {
            let enough = &term.rungs[term.rungs.partition_point(|rung| highest.0 - rung.0 > excess)..];
            let lowest = enough.iter().find(|rung| trail.held_before(rung.1, position)).unwrap_or(&highest);
            excess -= highest.0 - lowest.0;
            reason.push(lowest.1);
        }
    }
}
