//! One round of the race: work is granted, turns are taken, and the field is thinned out.

use super::entrant::{Entrant, Slot};
use super::findings::room;
use super::shares::{Field, Leader};
use super::{Account, Favourite, Kind, Race, Scheduler, Share, Task, take_turns};
use crate::engine::Visitor;
use crate::engine::method::{Goal, MILLISECOND, Prospect, Report, Solutions, Status, Turn};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// The fewest parts that have turns together. Only a count may let this depend on the threads.
const LANES: usize = 32;
/// A division aims at parts of this much work, but at no more than so many.
const PART_WORK: f64 = 4.0 * MILLISECOND as f64;
const MOST_PARTS: usize = 4096;

/// A turn that is to be taken.
struct Job<'a> {
    slot: &'a mut Slot,
    budget: u64,
    is_whole: bool,
}

impl Race for Scheduler {
    fn clock(&mut self) -> &mut u64 {
        &mut self.race.clock
    }

    fn accounts(&mut self) -> impl Iterator<Item = &mut Account> {
        self.entrants.iter_mut().filter(|entrant| entrant.is_in()).map(|entrant| &mut entrant.account)
    }

    fn start_those_due(&mut self) -> bool {
        let mut is_any_due = false;
        for entrant in self.entrants.iter_mut().filter(|entrant| entrant.is_due()) {
            entrant.start(self.race.goal, &self.race.facts, &self.roster);
            is_any_due |= entrant.is_due();
        }
        is_any_due
    }

    /// An opener that proves unsuited has spent nothing, and the next takes its place.
    fn open(&mut self, until: u64) -> bool {
        let is_fresh = self.accounts().all(|account| account.spent == 0 && account.credit <= 0);
        let may_open = |it: &&mut Entrant| is_fresh && it.is_in() && it.account.credit == 0 && it.kind.backtracks();
        let Some(opener) = self.entrants.iter_mut().find(may_open) else { return false };
        self.race.clock = self.race.clock.max(self.roster.opening.min(until - 1));
        opener.account.credit = self.roster.opening.min(until) as i64;
        true
    }

    fn shares(&mut self, stop: &Stop) -> Result<Vec<Share>, Stopped> {
        let field = self.field();
        let leader = field.leader();
        if let Some(leader) = leader.filter(|&it| !self.race.findings.is_settled && field.is_time_to_divide(it)) {
            self.divide(leader, stop)?;
        }
        let share = |(entrant, weight): (&Entrant, f64)| {
            // The result of a count does not depend on who finds it, so its parts can be given all the other threads.
            let is_wide = entrant.is_divided() && matches!(self.race.goal, Goal::Count(_));
            Share { weight, threads: if is_wide { self.resources.threads.max(2) - 1 } else { 1 } }
        };
        Ok(self.entrants.iter().filter(|entrant| entrant.is_in()).zip(field.weights(leader)).map(share).collect())
    }
}

impl Scheduler {
    /// Gives a turn to each method that can afford one, and breaks when the task is over. It fails with
    /// [`Stopped::Budget`] rather than let the [clock](Self::clock) pass `until`, and can then go on.
    pub fn round(&mut self, until: u64, stop: &Stop, visit: &mut Visitor) -> Result<ControlFlow<()>, Stopped> {
        self.grant_until_due(until, stop)?;
        let outcome = self.take_turns(stop, visit);
        let Self { race, entrants, roster, .. } = self;
        race.findings.publish(&mut race.known);
        entrants.iter_mut().filter(|entrant| entrant.is_in()).for_each(|entrant| entrant.settle(race.goal, roster));
        if let ControlFlow::Break(place) = outcome? {
            return Ok(self.declare(place));
        }
        // A rule whose evaluation was stopped may have been misjudged.
        stop.check()?;
        let is_proved = race.known.best.as_ref().is_some_and(|best| best.0 <= race.known.floor);
        let finished = entrants.iter().position(|entrant| entrant.status == Status::Finished);
        if let Some(place) = finished.or(race.winner.filter(|_| is_proved)) {
            return Ok(self.declare(place));
        }
        self.thin_out();
        self.settle_listing(stop).map(ControlFlow::Continue)
    }

    pub(super) fn field(&self) -> Field {
        let (favourite, streak) = match (self.streak, self.roster.favourite) {
            (Some((true, streak)), favourite) if favourite.is_search() => (Favourite::Learning, streak),
            (Some((false, streak)), _) => (Favourite::Search, streak),
            (streak, favourite) => (favourite, streak.map_or(0, |it| it.1)),
        };
        let runners = self.entrants.iter().filter(|entrant| entrant.is_in()).map(Entrant::runner).collect();
        Field { runners, goal: self.race.goal, clock: self.race.clock as f64, favourite, streak }
    }

    /// Has the leader begin again in parts.
    fn divide(&mut self, leader: Leader, stop: &Stop) -> Result<(), Stopped> {
        let Self { race, roster, entrants, resources, .. } = self;
        let entrant = entrants.iter_mut().filter(|entrant| entrant.is_in()).nth(leader.place);
        let Some(entrant) = entrant.filter(|it| !it.is_divided() && !race.indivisible.contains(&it.kind)) else {
            return Ok(());
        };
        let work = leader.needs + entrant.account.spent as f64;
        // Each part has a copy of the facts.
        let most = (MOST_PARTS * 256 / race.facts.len().max(256)).max(LANES);
        let budget = ((work / 16.0) as u64).min(20 * MILLISECOND + 2 * entrant.account.spent).max(MILLISECOND);
        let report = Report::new(Solutions::new(roster.width, None));
        let mut turn = Turn { budget, resources: *resources, known: &race.known, stop, report };
        let wanted = ((work / PART_WORK) as usize).clamp(LANES, most);
        let mut parts = entrant.start(race.goal, &race.facts, roster).split(wanted, &mut turn)?;
        entrant.account.credit = entrant.account.credit.saturating_sub_unsigned(turn.report.spent);
        if parts.len() < 2 {
            race.indivisible.push(entrant.kind);
            return Ok(());
        }
        // The first few are then a fair sample.
        if matches!(race.goal, Goal::Count(_)) {
            parts.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));
        }
        entrant.divide(parts, work);
        Ok(())
    }

    /// Breaks with the place of the entrant at whose solution the visitor broke off.
    fn take_turns(&mut self, stop: &Stop, visit: &mut Visitor) -> Result<ControlFlow<usize>, Stopped> {
        let (Task { goal, known, findings, winner, .. }, roster) = (&mut self.race, &*self.roster);
        let (goal, known, resources, shown) = (*goal, &*known, self.resources, findings.shown);
        let lanes = if matches!(goal, Goal::Count(_)) { LANES.max(2 * resources.threads) } else { LANES };
        let mut jobs: SmallVec<[(usize, Job); 4]> = SmallVec::new();
        for (place, entrant) in self.entrants.iter_mut().enumerate().filter(|it| it.1.is_due()) {
            let is_whole = !entrant.is_divided();
            let (slots, budget) = entrant.wave(lanes);
            jobs.extend(slots.iter_mut().map(|slot| (place, Job { slot, budget, is_whole })));
        }
        let run = |(place, Job { slot, budget, is_whole }): (usize, Job)| {
            let solutions = match goal {
                Goal::List(wanted) => room(roster, shown, wanted),
                Goal::Count(_) | Goal::Minimize => Solutions::new(roster.width, None),
            };
            let mut turn = Turn { budget, resources, known, stop, report: Report::new(solutions) };
            let status = slot.method.resume(&mut turn);
            slot.status = status.unwrap_or_default();
            slot.spent = turn.report.spent.max(u64::from(slot.status != Status::Withdrawn));
            (place, turn.report, is_whole, status)
        };
        let take = |(place, report, is_whole, status): (usize, Report, bool, Result<Status, Stopped>)| {
            if report.floor > known.floor || report.solutions.iter().next().is_some() {
                *winner = Some(place);
            }
            match (findings.take((goal, roster, known), (report, is_whole), visit), status) {
                (ControlFlow::Break(()), _) => ControlFlow::Break(Ok(ControlFlow::Break(place))),
                (_, Err(reason)) => ControlFlow::Break(Err(reason)),
                (_, Ok(Status::Finished)) if is_whole => ControlFlow::Break(Ok(ControlFlow::Continue(()))),
                _ => ControlFlow::Continue(()),
            }
        };
        let ending = take_turns(resources.threads, jobs, |job| job.1.budget, run, take);
        ending.break_value().unwrap_or(Ok(ControlFlow::Continue(())))
    }

    /// Withdraws the methods that have nothing more to give.
    fn thin_out(&mut self) {
        let heir =
            self.entrants.iter().find(|entrant| entrant.status == Status::Supersedes).map(|entrant| entrant.kind);
        let is_solved = self.race.goal != Goal::Minimize
            && self.entrants.iter().any(|entrant| entrant.is_in() && entrant.kind.is_partial())
            && self.entrants.iter().any(|entrant| entrant.count() > BigUint::ZERO);
        for entrant in &mut self.entrants {
            if heir == Some(entrant.kind) {
                entrant.status = Status::Unfinished;
            } else if heir.is_some() && !entrant.kind.outlives_a_reduction(self.race.goal)
                || is_solved && entrant.kind.is_partial()
            {
                entrant.status = Status::Withdrawn;
            }
        }
    }

    /// Leaves a listing that has shown many solutions to the leader, in parts if it can be divided.
    fn settle_listing(&mut self, stop: &Stop) -> Result<(), Stopped> {
        let findings = &self.race.findings;
        if findings.is_settled || !findings.is_fruitful(false) || !findings.is_fruitful(self.field().awaits_a_trial()) {
            return Ok(());
        }
        self.race.findings.is_settled = true;
        let first = self.field().leader().map(|leader| self.field().runners[leader.place].kind);
        for entrant in &mut self.entrants {
            let runner = entrant.runner();
            let is_sampled = runner.kind == Kind::Layers || runner.kind == Kind::Generate && first == Some(runner.kind);
            let is_planned = is_sampled && runner.prospect != Prospect::Unknown;
            if runner.found == 0.0 && !runner.is_divided && !is_planned {
                entrant.status = Status::Withdrawn;
            }
        }
        let leader = self.field().leader().unwrap_or_default();
        // The reader's work on each solution is not counted, and is shared among the threads too.
        self.divide(Leader { needs: 4.0 * leader.needs, ..leader }, stop)?;
        let rivals = self.entrants.iter_mut().filter(|entrant| entrant.is_in()).enumerate();
        rivals.filter(|it| it.0 != leader.place).for_each(|(_, rival)| rival.status = Status::Withdrawn);
        Ok(())
    }

    fn declare(&mut self, place: usize) -> ControlFlow<()> {
        let kind = self.entrants[place].kind;
        self.credit(kind);
        if self.race.clock > self.roster.opening && kind != Kind::Count {
            let before = self.streak.filter(|streak| streak.0 == kind.learns());
            self.streak = Some((kind.learns(), before.map_or(0, |streak| streak.1 + 1)));
        }
        ControlFlow::Break(())
    }
}
