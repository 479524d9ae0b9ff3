//! Core-guided minimisation (OLL), which raises the floor under an objective that is a sum.
//!
//! It assumes that nothing is paid. Of assumptions that clash, one must be paid for: the floor rises by the least of
//! their prices, which is from then on charged for each of them *beyond the first*.

use super::session::{Encoding, Reply, Session};
use super::tariff::Tariff;
use crate::cnf::{Bit, Counter, cliques};
use crate::engine::Query;
use crate::engine::method::{Figure, Goal, Method, Prospect, Status, Turn};
use crate::model::{IntSet, Lit, Model};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Progress is measured over the work since it stood at this fraction of the present.
const LOOK_BACK: u64 = 8;
/// The work for trying a clash without one of its bits, besides that bit's share of the work that found the clash.
const LEAST_TRY: u64 = 100;
/// A larger clash is taken as it is.
const MOST_SHRUNK: usize = 500;

pub struct Raising {
    model: Arc<Model>,
    facts: Vec<Lit>,
    /// Made at the first turn.
    ascent: Option<Ascent>,
    least_turn: u64,
    earlier_figures: Vec<Figure>,
}

/// The cost of a solution is at least the floor and the prices of the charges that hold, and is just that if none does.
struct Ascent {
    session: Session,
    tariff: Tariff,
    /// The values that the objective may have.
    costs: IntSet,
    floor: i64,
    /// The greatest cost that is still wanted.
    ceiling: i64,
    charges: Vec<Charge>,
    /// Charges that wait until the others have no clash left, so that clashes are disjoint at first.
    deferred: Vec<Charge>,
    /// Each with the price of its outputs.
    counters: Vec<(Counter, i64)>,
    /// Cheaper charges are not yet assumed (stratification).
    stratum: i64,
    /// The work done since the last clash.
    effort: u64,
    /// The work in all, and the floor, after each turn.
    history: Vec<(u64, i64)>,
}

struct Charge {
    bit: Bit,
    price: i64,
    /// The counter and the count of the output to charge for next, once this has been in a clash.
    sequel: Option<(usize, usize)>,
}

impl Raising {
    /// `None` if the model's objective is not a sum.
    pub fn maker(model: &Arc<Model>, least_turn: u64) -> Option<impl Fn() -> Self + use<>> {
        let model = Tariff::of(model).map(|_| model.clone())?;
        Some(move || Self { model: model.clone(), facts: vec![], ascent: None, least_turn, earlier_figures: vec![] })
    }
}

impl Method for Raising {
    fn start(&mut self, _: Goal, facts: &[Lit]) {
        self.earlier_figures = self.figures();
        (self.facts, self.ascent) = (facts.to_vec(), None);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        if self.ascent.is_none() {
            self.ascent = Ascent::new(self.model.under(&self.facts), turn.stop)?;
        }
        let Some(ascent) = &mut self.ascent else { return Ok(Status::Withdrawn) };
        let mut query = Query { assume: &[], budget: Some(turn.budget), stop: turn.stop };
        let outcome = ascent.climb(&mut query, turn);
        turn.report.spent += turn.budget - query.budget.unwrap_or(0);
        turn.report.floor = ascent.floor;
        ascent.history.push((ascent.history.last().map_or(0, |it| it.0) + turn.report.spent, ascent.floor));
        if outcome == Err(Stopped::Budget) { Ok(Status::Unfinished) } else { outcome }
    }

    fn count(&self) -> BigUint {
        BigUint::ZERO
    }

    fn least_turn(&self) -> u64 {
        self.least_turn.max(self.ascent.as_ref().map_or(0, |ascent| ascent.effort / 2))
    }

    /// Each rise tends to cost several times the last, so it does well only if it lately rose by much of what is left.
    fn prospect(&self) -> Prospect {
        let is_closing = |Ascent { history, floor, ceiling, .. }: &Ascent| {
            let then = history.last()?.0 / LOOK_BACK;
            let before = history.iter().rfind(|it| it.0 <= then).unwrap_or(&history[0]).1;
            Some(ceiling.abs_diff(*floor) < floor.abs_diff(before))
        };
        if self.ascent.as_ref().and_then(is_closing) == Some(true) { Prospect::Promising } else { Prospect::Unknown }
    }

    fn figures(&self) -> Vec<Figure> {
        let own = self.ascent.iter().map(|ascent| ("learn", "conflicts under the floor", ascent.session.counts()[0]));
        self.earlier_figures.iter().copied().chain(own).collect()
    }
}

impl Ascent {
    fn new(mut model: Model, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let Some(tariff) = Tariff::of(&model) else { return Ok(None) };
        let costs = model.domain(tariff.objective()).clone();
        tariff.strip(&mut model);
        let mut session = Session::new(Encoding::new(&Arc::new(model), stop)?);
        let charge = |&(price, lit): &(i64, Lit)| Charge { bit: session.bits(&[lit])[0], price, sequel: None };
        let charges = tariff.prices.iter().map(charge).collect();
        let (deferred, counters, effort, history) = <_>::default();
        let (floor, ceiling, stratum) = (tariff.base, i64::MAX, i64::MAX);
        let mut ascent =
            Self { session, tariff, costs, floor, ceiling, charges, deferred, counters, stratum, effort, history };
        ascent.pay_within_cliques();
        Ok(Some(ascent))
    }

    /// Where clauses say that one of every two of some charges holds, all but one do. Clashes would show that slowly.
    fn pay_within_cliques(&mut self) {
        let mut unpaid: FxHashMap<Bit, usize> = self.charges.iter().map(|charge| charge.bit).zip(0..).collect();
        let pairs = self.session.encoding.clauses.iter().filter_map(|clause| <[Bit; 2]>::try_from(clause).ok());
        let mut cliques =
            cliques(&pairs.filter(|pair| pair.iter().all(|bit| unpaid.contains_key(bit))).collect::<Vec<_>>());
        cliques.sort_by_cached_key(|clique| std::cmp::Reverse(clique.len()));
        for clique in cliques.into_iter().filter(|clique| clique.len() > 2) {
            let Some(places) = clique.iter().map(|bit| unpaid.get(bit).copied()).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let price = places.iter().map(|&place| self.charges[place].price).min().unwrap_or(0);
            for (bit, place) in clique.iter().zip(places) {
                self.charges[place].price -= price;
                unpaid.remove(bit);
            }
            self.floor += price * (clique.len() as i64 - 1);
            self.charges.push(Charge { bit: self.session.formula().and(clique), price, sequel: None });
        }
        self.charges.retain(|charge| charge.price > 0);
    }

    fn climb(&mut self, query: &mut Query, turn: &mut Turn) -> Result<Status, Stopped> {
        self.ceiling = self.ceiling.min(turn.known.ceiling());
        while self.floor <= self.ceiling {
            self.forbid_the_unaffordable();
            let assumed = self.charges.iter().filter(|it| it.price >= self.stratum).map(|it| it.bit);
            let (assumed, before): (Vec<Bit>, _) = (assumed.collect(), query.budget.unwrap_or(0));
            let reply = self.ask(&assumed, query);
            self.effort += before - query.budget.unwrap_or(0);
            match reply? {
                Reply::Clash(core) if core.is_empty() => break,
                Reply::Clash(core) => {
                    let bits = self.shrink(denied_by(core, assumed), query, turn)?;
                    self.pay_for_one_of(&bits);
                    self.effort = 0;
                }
                Reply::Solution(values) => {
                    self.offer(values, turn);
                    // With nothing left to assume, the cost is the floor, unless the objective may not have that value.
                    if !self.assume_more() && self.floor <= self.ceiling {
                        return Ok(Status::Withdrawn);
                    }
                }
            }
        }
        Ok(Status::Finished)
    }

    /// Looks for a solution in which none of the bits holds.
    fn ask(&mut self, bits: &[Bit], query: &mut Query) -> Result<Reply, Stopped> {
        self.session.solve_assuming(bits.iter().map(|&bit| !bit).collect(), query)
    }

    fn offer(&mut self, mut values: Vec<i64>, turn: &mut Turn) {
        let cost = self.tariff.definition.value(&values);
        if cost <= self.ceiling && self.costs.contains(cost) {
            values[self.tariff.objective() as usize] = cost;
            turn.offer(&values);
            self.ceiling = cost - 1;
        }
    }

    /// Tries the clash without each bit in turn, for a while. The work may overrun the query's budget.
    fn shrink(&mut self, mut bits: Vec<Bit>, query: &mut Query, turn: &mut Turn) -> Result<Vec<Bit>, Stopped> {
        let allowance = LEAST_TRY + self.effort / bits.len() as u64;
        let mut untried = if bits.len() <= MOST_SHRUNK { bits.clone() } else { vec![] };
        while let Some(bit) = untried.pop().filter(|_| bits.len() > 1) {
            let others: Vec<Bit> = bits.iter().copied().filter(|&other| other != bit).collect();
            if others.len() == bits.len() {
                continue;
            }
            let mut attempt = Query { budget: Some(allowance), ..*query };
            match self.ask(&others, &mut attempt) {
                Ok(Reply::Clash(core)) if !core.is_empty() => bits = denied_by(core, others),
                Ok(Reply::Solution(values)) => self.offer(values, turn),
                Ok(Reply::Clash(_)) | Err(Stopped::Budget) => {}
                Err(reason) => return Err(reason),
            }
            let (spent, left) = (allowance - attempt.budget.unwrap_or(0), query.budget.unwrap_or(0));
            turn.report.spent += spent.saturating_sub(left);
            query.charge(spent);
        }
        Ok(bits)
    }

    /// The bits are those of charges that are assumed, and there is at least one.
    fn pay_for_one_of(&mut self, bits: &[Bit]) {
        let mut wanted: FxHashSet<Bit> = bits.iter().copied().collect();
        let is_wanted = |it: &&mut Charge| it.price >= self.stratum && wanted.remove(&it.bit);
        let clashing: Vec<&mut Charge> = self.charges.iter_mut().filter(is_wanted).collect();
        let price = clashing.iter().map(|charge| charge.price).min().unwrap_or(0);
        let mut sequels = vec![(self.counters.len(), 2)];
        for charge in clashing {
            charge.price -= price;
            sequels.extend(charge.sequel.take());
        }
        self.floor += price;
        self.charges.retain(|charge| charge.price > 0);
        self.counters.push((Counter::new(bits), price));
        self.session.formula().clause(bits.iter().copied());
        for (number, count) in sequels {
            let (counter, price) = &mut self.counters[number];
            let bit = counter.at_least(count, self.session.formula());
            self.deferred.extend((bit != Bit::FALSE).then_some(Charge {
                bit,
                price: *price,
                sequel: Some((number, count + 1)),
            }));
        }
    }

    /// A charge that would take the cost past the ceiling is ruled out for good (hardening).
    fn forbid_the_unaffordable(&mut self) {
        let slack = self.ceiling.saturating_sub(self.floor);
        for charge in self.charges.extract_if(.., |charge| charge.price > slack) {
            self.session.formula().clause([!charge.bit]);
        }
    }

    /// Says whether there was any charge left to assume.
    fn assume_more(&mut self) -> bool {
        if !self.deferred.is_empty() {
            self.charges.splice(..0, self.deferred.drain(..));
            return true;
        }
        let dearest = self.charges.iter().map(|charge| charge.price).filter(|&price| price < self.stratum).max();
        dearest.map(|price| self.stratum = 1 << price.ilog2()).is_some()
    }
}

/// The bits whose denials clash, each once and in their order. One of them holds in every solution that is wanted.
fn denied_by(mut core: FxHashSet<Bit>, mut bits: Vec<Bit>) -> Vec<Bit> {
    bits.retain(|&bit| core.remove(&!bit));
    bits
}
