//! The first few solutions in `--sort` order, without going through the others.

use super::checker::Checker;
use super::job::Job;
use crate::diagnostic::Halt;
use crate::engine::schedule::Scheduler;
use crate::model::{Lit, Role, Var};
use std::ops::ControlFlow;

/// Beyond those that are wanted, a listing may meet this many solutions before it is given up and divided. The first
/// may meet more, as one listing is the quickest way through a small puzzle.
const SPARE: usize = 8;
const SPARE_AT_FIRST: usize = if cfg!(test) { 2 } else { 4096 };

/// The solutions in which the facts hold, and `var` is from `low` to `high`. The facts fix the variables before it.
struct Region {
    facts: Vec<Lit>,
    var: Var,
    low: i64,
    high: i64,
}

impl Job<'_> {
    /// Adds solutions, of which the `wanted` first in dictionary order are some, by bisecting the regions that hold many.
    pub fn gather_first(
        &self,
        scheduler: &Scheduler,
        checker: &mut Checker,
        wanted: usize,
        found: &mut Vec<Vec<i64>>,
    ) -> Result<(), Halt> {
        let model = scheduler.model();
        let region_from = |facts: Vec<Lit>, first: Var| {
            let is_open =
                |&var: &Var| model.variables[var as usize].role == Role::Visible && model.domain(var).len() > 1;
            let var = (first..model.variables.len() as Var).find(is_open)?;
            Some(Region { facts, var, low: model.domain(var).min(), high: model.domain(var).max() })
        };
        let (mut pending, mut spare) = (vec![region_from(self.facts.to_vec(), 0)], SPARE_AT_FIRST);
        while let Some(region) = pending.pop().filter(|_| found.len() < wanted) {
            let (start, most) = (found.len(), wanted.saturating_add(std::mem::replace(&mut spare, SPARE)));
            let facts = region.as_ref().map_or_else(|| self.facts.to_vec(), Region::all_facts);
            let room = (most - start) as u64;
            Job { facts: &facts, ..*self }.stream(
                scheduler,
                checker,
                Some(room),
                &|_, _, _| Ok(true),
                &mut |codes, _| {
                    found.push(codes.to_vec());
                    Ok(if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
                },
            )?;
            let Some(region) = region.filter(|_| found.len() == most) else { continue };
            let least = found.drain(start..).map(|codes| codes[region.var as usize]).min().unwrap_or(region.low);
            let cut = if least == region.low { least } else { region.low.midpoint(least - 1) };
            if cut < region.high {
                pending.push(Some(Region { facts: region.facts.clone(), low: cut + 1, ..region }));
            }
            let lower = Region { high: cut, ..region };
            pending.push(if cut == least {
                region_from(lower.all_facts(), lower.var + 1).or(Some(lower))
            } else {
                Some(lower)
            });
        }
        Ok(())
    }
}

impl Region {
    fn all_facts(&self) -> Vec<Lit> {
        let mut facts = self.facts.clone();
        if self.low == self.high {
            facts.push(Lit::is(self.var, self.low));
        } else {
            facts.extend(self.low.checked_sub(1).map(|below| !Lit::at_most(self.var, below)));
            facts.push(Lit::at_most(self.var, self.high));
        }
        facts
    }
}
