//! Weighted sums of variables and literals.

use super::{Conflict, Event, Outcome, Past, Propagator, Pruned, State, Status, Store, Watch, watch_lits};
use crate::model::{Linear, Lit, Relation, Var};
use smallvec::SmallVec;

/// The last two variables of an equation are filtered value by value if neither has more values than this.
const FILTERED_VALUES: u64 = 256;

/// `x - y != difference`
#[derive(Clone)]
pub struct Apart {
    pub x: Var,
    pub y: Var,
    pub difference: i64,
}

impl Propagator for Apart {
    fn watch(&self, watch: &mut Watch) {
        watch(self.x, Event::Fixed);
        watch(self.y, Event::Fixed);
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        match (store.fixed(self.x), store.fixed(self.y)) {
            (Some(x), _) => exclude(store, self.y, x - self.difference),
            (_, Some(y)) => exclude(store, self.x, y + self.difference),
            _ => Ok(Status::Stable),
        }
    }
}

fn exclude(store: &mut Store, var: Var, value: i64) -> Outcome {
    store.remove(var, value)?;
    Ok(if store.contains(var, value) { Status::Open } else { Status::Entailed })
}

/// What the sum can still come to.
#[derive(Default)]
pub struct Reach {
    pub min: i64,
    pub max: i64,
    /// The most that one term or literal can still vary.
    pub widest: i64,
    open_terms: usize,
    open_lits: usize,
    /// The last two open terms, the last first.
    last: [(i64, Var); 2],
}

#[inline]
pub fn reach(sum: &Linear, store: &Store) -> Reach {
    let mut reach = Reach::default();
    for &(weight, var) in &sum.terms {
        let (a, b) = (weight * store.min(var), weight * store.max(var));
        reach.min += a.min(b);
        reach.max += a.max(b);
        if a != b {
            reach.widest = reach.widest.max((a - b).abs());
            reach.open_terms += 1;
            reach.last = [(weight, var), reach.last[0]];
        }
    }
    for &(weight, lit) in &sum.lits {
        let (may_hold, may_fail) = store.chances(lit);
        let (a, b) = (weight * i64::from(may_hold), weight * i64::from(!may_fail));
        reach.min += a.min(b);
        reach.max += a.max(b);
        reach.widest = reach.widest.max((a - b).abs());
        reach.open_lits += usize::from(may_hold & may_fail);
    }
    reach
}

impl Reach {
    /// What the last `count` open terms must add up to, if nothing else is open.
    fn remainder(&self, sum: &Linear, store: &Store, count: usize) -> i64 {
        let least = |&(weight, var): &(i64, Var)| (weight * store.min(var)).min(weight * store.max(var));
        sum.total - self.min + self.last[..count].iter().map(least).sum::<i64>()
    }

    /// Whether the sum is sure to equal the total, or sure not to.
    fn equality(&self, sum: &Linear, store: &Store) -> Option<bool> {
        if sum.total < self.min || sum.total > self.max {
            return Some(false);
        } else if (self.open_terms, self.open_lits) == (1, 0) {
            let (weight, var) = self.last[0];
            return (!solves(store, weight, var, self.remainder(sum, store, 1))).then_some(false);
        }
        (self.min == self.max).then_some(true)
    }
}

#[inline]
fn solves(store: &Store, weight: i64, var: Var, product: i64) -> bool {
    if weight.abs() == 1 {
        store.contains(var, product * weight)
    } else {
        product % weight == 0 && store.contains(var, product / weight)
    }
}

/// Lets no term rise more than `rise` above its least, or fall more than `fall` below its greatest.
fn tighten(sum: &Linear, store: &mut Store, rise: i64, fall: i64) -> Pruned {
    let slack = rise.min(fall);
    for &(weight, var) in &sum.terms {
        let (min, max, size) = (store.min(var), store.max(var), weight.abs());
        if (max - min) * size > slack {
            let (up, down) = if weight > 0 { (rise, fall) } else { (fall, rise) };
            let (up, down) = if size == 1 { (up, down) } else { (up / size, down / size) };
            store.clamp(var, max.saturating_sub(down), min.saturating_add(up))?;
        }
    }
    for &(weight, lit) in &sum.lits {
        if weight.abs() > slack && store.truth(lit).is_none() {
            let raising = if weight > 0 { lit } else { !lit };
            store.impose(if weight.abs() > rise { !raising } else { raising })?;
        }
    }
    Ok(())
}

fn equate(sum: &Linear, reach: &Reach, store: &mut Store) -> Outcome {
    let (rise, fall) = (sum.total - reach.min, reach.max - sum.total);
    let [(a, x), (b, y)] = reach.last;
    let small = |var| store.is_listed(var) && store.size(var) <= FILTERED_VALUES;
    if rise < 0 || fall < 0 {
        Err(Conflict)
    } else if reach.min == reach.max {
        Ok(Status::Entailed)
    } else if (reach.open_terms, reach.open_lits) == (2, 0) && (small(x) || small(y)) {
        let (rest, both) = (reach.remainder(sum, store, 2), small(x) && small(y));
        let ((a, x), (b, y)) = if small(x) { ((a, x), (b, y)) } else { ((b, y), (a, x)) };
        if !both {
            tighten(sum, store, rise, fall)?;
        }
        store.retain(x, |store, value| solves(store, b, y, rest - a * value))?;
        if both {
            store.retain(y, |store, value| solves(store, a, x, rest - b * value))?;
        }
        Ok(if both { Status::Stable } else { Status::Open })
    } else if reach.widest > rise.min(fall) {
        tighten(sum, store, rise, fall).map(|()| Status::Open)
    } else {
        Ok(Status::Stable)
    }
}

fn differ(sum: &Linear, reach: &Reach, store: &mut Store) -> Outcome {
    match (reach.equality(sum, store), reach.open_terms, reach.open_lits) {
        (Some(true), ..) => Err(Conflict),
        (Some(false), ..) => Ok(Status::Entailed),
        (None, 1, 0) => exclude(store, reach.last[0].1, reach.remainder(sum, store, 1) / reach.last[0].0),
        (None, 0, 1) if sum.total == reach.min => tighten(sum, store, i64::MAX, 0).map(|()| Status::Open),
        (None, 0, 1) if sum.total == reach.max => tighten(sum, store, 0, i64::MAX).map(|()| Status::Open),
        _ => Ok(Status::Stable),
    }
}

#[inline]
pub fn prune(sum: &Linear, store: &mut Store) -> Outcome {
    let reach = reach(sum, store);
    match sum.relation {
        Relation::Equal => equate(sum, &reach, store),
        Relation::NotEqual => differ(sum, &reach, store),
        Relation::AtMost if reach.max <= sum.total => Ok(Status::Entailed),
        Relation::AtMost if reach.min > sum.total => Err(Conflict),
        Relation::AtMost if reach.widest <= sum.total - reach.min => Ok(Status::Stable),
        Relation::AtMost => tighten(sum, store, sum.total - reach.min, i64::MAX).map(|()| Status::Open),
    }
}

/// Says whether bounds alone put the sum, times a sign, above its total. If so it blames them, each loosened by as much
/// as there is to spare.
fn blame_excess(sum: &Linear, sign: i64, past: &mut Past) -> bool {
    let side = |weight: i64| usize::from(sign * weight < 0);
    let raising = |&(weight, lit): &(i64, Lit)| (weight.abs(), if side(weight) == 0 { lit } else { !lit });
    let ends: SmallVec<[i64; 8]> = sum.terms.iter().map(|&(weight, var)| past.bounds(var)[side(weight)]).collect();
    let raised: SmallVec<[_; 8]> = sum.lits.iter().map(raising).filter(|it| past.holds(it.1)).collect();
    let terms = sum.terms.iter().zip(&ends).map(|(term, end)| sign * term.0 * end);
    let lits = sum.lits.iter().map(|term| (sign * term.0).min(0)).chain(raised.iter().map(|it| it.0));
    let mut spare = terms.chain(lits).sum::<i64>() - sign * sum.total - 1;
    past.steps += 4 * sum.length() as u64;
    if spare < 0 {
        return false;
    }
    for (weight, lit) in raised {
        if weight <= spare && past.subject() != Some(lit.var) { spare -= weight } else { past.blame(lit) }
    }
    for (&(weight, var), end) in sum.terms.iter().zip(ends) {
        let rise = if past.subject() == Some(var) { 0 } else { (end - past.given_bounds(var)[side(weight)]).abs() };
        let give = rise.min(spare / weight.abs());
        spare -= give * weight.abs();
        past.blame_bound(var, side(weight), end - give * (sign * weight).signum());
    }
    true
}

impl Propagator for Linear {
    fn watch(&self, watch: &mut Watch) {
        let by_value = self.relation != Relation::AtMost && self.terms.len() <= 3;
        self.terms.iter().for_each(|term| watch(term.1, if by_value { Event::Changed } else { Event::Bounds }));
        watch_lits(self.lits.iter().map(|term| &term.1), watch);
    }

    fn propagate(&mut self, state: &mut State) -> Outcome {
        prune(self, &mut state.store)
    }

    fn blame(&self, past: &mut Past) {
        let is_blamed = match self.relation {
            Relation::AtMost => blame_excess(self, 1, past),
            Relation::Equal => blame_excess(self, 1, past) || blame_excess(self, -1, past),
            Relation::NotEqual => false,
        };
        if !is_blamed {
            past.blame_scope(self);
        }
    }

    fn truth(&mut self, State { store, .. }: &mut State) -> Option<bool> {
        let reach = reach(self, store);
        match self.relation {
            Relation::Equal => reach.equality(self, store),
            Relation::NotEqual => reach.equality(self, store).map(|equal| !equal),
            Relation::AtMost if reach.max <= self.total => Some(true),
            Relation::AtMost => (reach.min > self.total).then_some(false),
        }
    }
}
