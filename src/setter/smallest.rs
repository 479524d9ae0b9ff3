//! The fewest rule instances that force a fact: an unknown's value, or that it lacks one. That is a smallest MUS.
//!
//! A *witness* is a choice of values that keeps the known facts but not this one. Instances that
//! force the fact must include one that each witness breaks. So the search picks a witness that it has not yet ruled
//! out, branches on the instances that it breaks, and asks the solver only when none is left: an implicit hitting set.
//! Witnesses are steered towards the solution, so that they break few instances, and serve every fact that they deny.

use super::nearby::{Nearby, Witness};
use super::reasoner::Reasoner;
use crate::engine::Query;
use crate::engine::learn::{Answer, Preference};
use crate::model::{Lit, Test};
use crate::stop::Stopped;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What one question to the solver counts for, in steps of the search.
const QUESTION: u64 = 100;
/// A hard question counts for more: a step for this much of the solver's own work.
const WORK_PER_STEP: u64 = 10;
/// A budget that no question uses up, so that what is left of it measures the work.
const AMPLE: u64 = 1 << 50;

pub struct Seeker {
    pub reasoner: Reasoner,
    /// Its codes.
    solution: Vec<i64>,
    known: Vec<Lit>,
    /// The solution, with every instance switched off.
    leaning: Preference,
    nearby: Option<Nearby>,
    /// By fact, those that deny it.
    witnesses: FxHashMap<Lit, Vec<Arc<Witness>>>,
    /// Whether it is also asked about values that an unknown lacks.
    eliminates: bool,
    /// Steps so far.
    pub work: u64,
}

impl Seeker {
    pub fn new(reasoner: Reasoner, solution: Vec<i64>, known: Vec<Lit>, eliminates: bool) -> Self {
        let off = reasoner.switches(reasoner.guarded.instances()).into_iter().map(|switch| !switch);
        let leaning = Preference::of(off.chain((0..).zip(&solution).map(|(unknown, &code)| Lit::is(unknown, code))));
        let nearby = Nearby::new(&reasoner, &solution, &known);
        Self { witnesses: FxHashMap::default(), eliminates, reasoner, solution, known, leaning, nearby, work: 0 }
    }

    /// Adds facts that hold of the solution to those that are known. A value stands for all else about its unknown.
    pub fn learn(&mut self, facts: &[Lit]) {
        self.known.extend(facts);
        if let Some(nearby) = &mut self.nearby {
            nearby.learn(facts);
        }
        for value in facts.iter().filter(|fact| fact.test == Test::Is) {
            self.known.retain(|known| known.var != value.var || known == value);
        }
        let keeps = |witness: &Witness, fact: &Lit| {
            let change = witness.changed.binary_search_by_key(&fact.var, |change| change.0);
            change.ok().is_none_or(|at| fact.admits(witness.changed[at].1))
        };
        for witnesses in self.witnesses.values_mut() {
            witnesses.retain(|witness| facts.iter().all(|fact| keeps(witness, fact)));
        }
    }

    /// The unknown's value in the solution.
    pub fn fact(&self, unknown: u32) -> Lit {
        Lit::is(unknown, self.solution[unknown as usize])
    }

    /// At most `size` instances that force the fact, if there are such and they are found before `work` reaches
    /// the deadline.
    pub fn within(&mut self, fact: Lit, size: usize, deadline: u64) -> Result<Option<Vec<u32>>, Stopped> {
        let (mut chosen, mut barred) = (vec![], vec![]);
        Ok(self.extend(fact, size, deadline, &mut chosen, &mut barred)?.then_some(chosen))
    }

    fn extend(
        &mut self,
        fact: Lit,
        size: usize,
        deadline: u64,
        chosen: &mut Vec<u32>,
        barred: &mut Vec<u32>,
    ) -> Result<bool, Stopped> {
        self.work += 1;
        self.reasoner.puzzle.stop.check()?;
        if self.work >= deadline {
            return Ok(false);
        }
        let Some(witness) = self.witness(fact, chosen, barred, chosen.len() == size)? else { return Ok(true) };
        if chosen.len() == size {
            return Ok(false);
        }
        let barred_before = barred.len();
        for &instance in &witness.broken {
            if !barred.contains(&instance) {
                chosen.push(instance);
                if self.extend(fact, size, deadline, chosen, barred)? {
                    return Ok(true);
                }
                barred.extend(chosen.pop());
            }
        }
        barred.truncate(barred_before);
        Ok(false)
    }

    /// A witness that keeps the chosen instances: `any` one, or one that leaves the fewest branches.
    fn witness(
        &mut self,
        fact: Lit,
        chosen: &[u32],
        barred: &[u32],
        any: bool,
    ) -> Result<Option<Arc<Witness>>, Stopped> {
        let keeps = |witness: &&Arc<Witness>| !chosen.iter().any(|instance| witness.broken.contains(instance));
        let branches = |witness: &&Arc<Witness>| witness.broken.iter().filter(|it| !barred.contains(it)).count();
        let mut remembered = self.witnesses.get(&fact).into_iter().flatten().filter(keeps);
        if let Some(witness) = if any { remembered.next() } else { remembered.min_by_key(branches) } {
            return Ok(Some(witness.clone()));
        }
        Ok(self.ask(fact, chosen)?.ok())
    }

    /// A new witness that keeps the instances, or else those of them that rule one out.
    fn ask(&mut self, fact: Lit, instances: &[u32]) -> Result<Result<Arc<Witness>, Vec<u32>>, Stopped> {
        if let Some(witness) = self.nearby.as_mut().and_then(|nearby| nearby.witness(&self.reasoner, fact, instances)) {
            self.work += QUESTION;
            return Ok(Ok(self.remember(witness)));
        }
        let switches = self.reasoner.switches(instances.iter().copied());
        self.reasoner.oracle.prefer(&mut self.leaning, &self.reasoner.puzzle.stop)?;
        let assume = &[&self.known, &switches[..], &[!fact]].concat();
        let mut query = Query { assume, budget: Some(AMPLE), stop: &self.reasoner.puzzle.stop };
        let answer = self.reasoner.oracle.solve_within(&mut query)?;
        self.work += QUESTION.max(query.budget.map_or(0, |left| (AMPLE - left) / WORK_PER_STEP));
        let values = match answer {
            Answer::Solution(values) => values,
            Answer::Core(core) => {
                let in_core = |instance: &u32| core.contains(&self.reasoner.guarded.switch(*instance));
                return Ok(Err(instances.iter().copied().filter(in_core).collect()));
            }
        };
        let codes = (0..).zip(values.iter().zip(&self.solution));
        let changed: Vec<_> =
            codes.filter(|(_, (own, usual))| own != usual).map(|(unknown, (&own, _))| (unknown, own)).collect();
        let guarded = &self.reasoner.guarded;
        let mut broken = self.nearby.as_ref().map_or_else(|| guarded.instances().collect(), |it| it.at_risk(&changed));
        broken.retain(|&instance| !guarded.holds(instance, &values));
        Ok(Ok(self.remember(Witness { changed, broken })))
    }

    fn remember(&mut self, witness: Witness) -> Arc<Witness> {
        let witness = Arc::new(witness);
        for &(unknown, code) in &witness.changed {
            for denied in [self.fact(unknown)].into_iter().chain(self.eliminates.then(|| !Lit::is(unknown, code))) {
                self.witnesses.entry(denied).or_default().push(witness.clone());
            }
        }
        witness
    }

    /// Instances that force the fact, which all of them together must do. Each is the one that most witnesses
    /// break, so there are few, though some may be to spare. It gives up beyond `most`.
    pub fn greedily(&mut self, fact: Lit, most: usize) -> Result<Option<Vec<u32>>, Stopped> {
        let mut chosen: Vec<u32> = vec![];
        while chosen.len() <= most {
            let mut votes = vec![0.0_f64; self.reasoner.instances.len()];
            for witness in self.witnesses.get(&fact).into_iter().flatten() {
                if !chosen.iter().any(|instance| witness.broken.contains(instance)) {
                    witness.broken.iter().for_each(|&it| votes[it as usize] += 1.0 / witness.broken.len() as f64);
                }
            }
            match (0..).zip(votes).filter(|vote| vote.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((instance, _)) => chosen.push(instance),
                None => match self.ask(fact, &chosen)? {
                    Ok(witness) if witness.broken.is_empty() => break,
                    Ok(_) => {}
                    Err(core) => return Ok(Some(core)),
                },
            }
        }
        Ok(None)
    }

    pub fn follows(&mut self, fact: Lit, instances: &[u32]) -> Result<bool, Stopped> {
        Ok(self.witness(fact, instances, &[], true)?.is_none())
    }

    /// Drops the instances that are to spare from some that force the fact.
    pub fn trim(&mut self, fact: Lit, mut instances: Vec<u32>) -> Result<Vec<u32>, Stopped> {
        for place in (0..instances.len()).rev() {
            let instance = instances.remove(place);
            if !self.follows(fact, &instances)? {
                instances.insert(place, instance);
            }
        }
        Ok(instances)
    }
}
