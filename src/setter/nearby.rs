//! Witnesses that differ from the solution in a few unknowns, found by evaluating only the instances about those.
//! A question to the solver takes time in step with the whole board, and on a large board most need none.

use super::reasoner::Reasoner;
use crate::eval::Evaluator;
use crate::model::{IntSet, Lit};

/// Below this many unknowns the solver is as quick. Small random specs are to come here too.
const FEWEST_UNKNOWNS: usize = if cfg!(test) { 4 } else { 200 };
/// An instance about more unknowns than this is not mended by trying each.
const MOST_TO_MEND: usize = 64;
const MOST_CODES_TRIED: usize = 8;

/// A choice of values that keeps the known facts, but is not the solution.
pub struct Witness {
    /// The unknowns where it differs from the solution, ascending, with its codes for them.
    pub changed: Vec<(u32, i64)>,
    /// The instances that it breaks, ascending.
    pub broken: Vec<u32>,
}

pub struct Nearby {
    /// The solution's, between calls.
    codes: Vec<i64>,
    /// By unknown, the codes that the known facts leave it.
    allowed: Vec<IntSet>,
    /// By instance, the unknowns that it is about.
    scopes: Vec<Vec<u32>>,
    /// By instance, whether its constraints can be tested on the codes, which is quicker than evaluating it.
    is_direct: Vec<bool>,
    /// By unknown, the instances that are about it.
    users: Vec<Vec<u32>>,
}

/// One search for a witness. Its methods give `None` if it runs out of allowance, or an evaluation fails.
struct Attempt<'a> {
    reasoner: &'a Reasoner,
    nearby: &'a mut Nearby,
    kept: &'a [u32],
    /// The unknowns that have been changed, with their codes in the solution.
    trail: Vec<(u32, i64)>,
    /// Each evaluation takes from it the number of unknowns that the instance is about.
    allowance: usize,
}

impl Nearby {
    /// There is none for a puzzle with composites, as rules have no value on parts that spell no list.
    pub fn new(reasoner: &Reasoner, solution: &[i64], known: &[Lit]) -> Option<Self> {
        if solution.len() < FEWEST_UNKNOWNS || reasoner.puzzle.has_composites() {
            return None;
        }
        let guarded = &reasoner.guarded;
        let scopes: Vec<Vec<u32>> = guarded.instances().map(|instance| guarded.unknowns_of(instance)).collect();
        let mut users = vec![vec![]; solution.len()];
        for (instance, scope) in (0..).zip(&scopes) {
            for &unknown in scope {
                users[unknown as usize].push(instance);
            }
        }
        let allowed = (0..solution.len() as u32).map(|unknown| guarded.model.domain(unknown).clone()).collect();
        let is_direct = guarded.instances().map(|instance| guarded.is_direct(instance)).collect();
        let mut nearby = Self { codes: solution.to_vec(), allowed, scopes, is_direct, users };
        nearby.learn(known);
        Some(nearby)
    }

    pub fn learn(&mut self, facts: &[Lit]) {
        for fact in facts {
            let allowed = &mut self.allowed[fact.var as usize];
            *allowed = allowed.intersection(&fact.values());
        }
    }

    /// The only instances that changes to these unknowns can break, ascending.
    pub fn at_risk(&self, changes: &[(u32, i64)]) -> Vec<u32> {
        let mut instances: Vec<u32> = changes.iter().flat_map(|it| &self.users[it.0 as usize]).copied().collect();
        instances.sort_unstable();
        instances.dedup();
        instances
    }

    /// One that denies the fact and keeps the instances, if it is found for much less than a question would cost.
    pub fn witness(&mut self, reasoner: &Reasoner, fact: Lit, kept: &[u32]) -> Option<Witness> {
        let denials = self.allowed[fact.var as usize].without(&fact.values());
        let allowance = 2 * reasoner.guarded.model.variables.len();
        let mut attempt = Attempt { reasoner, nearby: self, kept, trail: vec![], allowance };
        let is_found = attempt.change(fact.var, &denials, None) == Some(true);
        let witness = if is_found { attempt.witness() } else { None };
        attempt.trail.into_iter().for_each(|(unknown, code)| self.codes[unknown as usize] = code);
        witness
    }
}

impl Attempt<'_> {
    /// Gives the unknown another of these codes, by which the instance holds, and goes on to mend what that breaks.
    fn change(&mut self, unknown: u32, codes: &IntSet, instance: Option<u32>) -> Option<bool> {
        let usual = self.nearby.codes[unknown as usize];
        self.trail.push((unknown, usual));
        for code in codes.iter().filter(|&code| code != usual).take(MOST_CODES_TRIED) {
            self.nearby.codes[unknown as usize] = code;
            if instance.map_or(Some(true), |instance| self.holds(instance))? && self.mend()? {
                return Some(true);
            }
        }
        self.trail.pop();
        self.nearby.codes[unknown as usize] = usual;
        Some(false)
    }

    /// Makes the instances that are to be kept hold again, with one change for each that is broken.
    fn mend(&mut self) -> Option<bool> {
        for &instance in self.kept {
            let is_touched = self.trail.iter().any(|it| self.nearby.users[it.0 as usize].contains(&instance));
            if !is_touched || self.holds(instance)? {
                continue;
            }
            let scope = &self.nearby.scopes[instance as usize];
            if scope.len() > MOST_TO_MEND || self.trail.len() > self.kept.len() {
                return Some(false);
            }
            for unknown in scope.clone() {
                let codes = self.nearby.allowed[unknown as usize].clone();
                if self.trail.iter().all(|it| it.0 != unknown) && self.change(unknown, &codes, Some(instance))? {
                    return Some(true);
                }
            }
            return Some(false);
        }
        Some(true)
    }

    fn witness(&mut self) -> Option<Witness> {
        let mut changed: Vec<_> = self.trail.iter().map(|it| (it.0, self.nearby.codes[it.0 as usize])).collect();
        changed.sort_unstable();
        let (mut doubtful, mut broken) = (self.nearby.at_risk(&changed), vec![]);
        doubtful.retain(|instance| !self.kept.contains(instance));
        self.spend(doubtful.iter().map(|&instance| self.cost(instance)).sum())?;
        for instance in doubtful {
            broken.extend((!self.evaluate(instance)?).then_some(instance));
        }
        Some(Witness { changed, broken })
    }

    fn holds(&mut self, instance: u32) -> Option<bool> {
        self.spend(self.cost(instance))?;
        self.evaluate(instance)
    }

    fn cost(&self, instance: u32) -> usize {
        self.nearby.scopes[instance as usize].len()
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.allowance.checked_sub(cost).map(|left| self.allowance = left)
    }

    fn evaluate(&self, instance: u32) -> Option<bool> {
        let (Reasoner { puzzle, instances, guarded, .. }, codes) = (self.reasoner, &self.nearby.codes);
        if self.nearby.is_direct[instance as usize] {
            return Some(guarded.holds(instance, codes));
        }
        Evaluator::new(puzzle, codes).holds(&instances[instance as usize]).ok()
    }
}
