//! The first stages: random clues that the spec accepts, and then changes to them until they have a solution.

use super::draft::Draft;
use super::relax::Terms;
use super::solving::Engine;
use super::trial::{Candidate, Site, Trial};
use super::walk::Walk;
use crate::clues::declared::Place;
use crate::engine::learn::Answer;
use crate::model::Lit;
use crate::setter::visible::visible_parts;
use crate::stop::Stopped;
use crate::value::Value;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::rc::Rc;

/// The spec's checks of its clues are quick, so they get this many times the patience.
const CHECKING_PATIENCE: usize = 8;

/// An unknown is capped if it could be more than so many times its cap.
const FAR: i64 = 3;

/// What a flaw weighs, and what the style does while there are any.
const FLAW: f64 = 1.0;
const STYLE: f64 = 0.33;

impl Walk<'_> {
    /// Clues like the example's, at random. `share` is how many of the optional ones to put in, and `winds`
    /// whether pairs go at the ends of winding paths.
    pub fn scattered(&mut self, share: f64, winds: bool) -> Result<Option<Rc<Candidate>>, Stopped> {
        let (brief, mut draft) = (self.brief, self.brief.layout.empty());
        let habits = || brief.style.habits.iter().enumerate();
        for (layer, habit) in habits() {
            draft.rooms[layer] = habit.plan.as_ref().map(|plan| plan.draw(&mut self.editor.random));
        }
        // The holes come last among the layers, and must be there first.
        for (layer, habit) in habits().rev().filter(|it| it.1.is_structural) {
            if winds && habit.is_paired && brief.layout.layers[layer].place == Place::Cells {
                self.editor.wind(&mut draft, layer);
            }
            self.editor.scatter(&mut draft, layer, 1.0, &mut |_| true);
        }
        let Some(bare) = self.made_legal(draft)? else { return Ok(None) };
        let mut draft = bare.draft.clone();
        for (layer, _) in habits().filter(|it| it.1.is_optional()) {
            let loads = |draft: &Draft| Candidate::load(&brief.drafter, &brief.layout, draft.clone());
            self.editor.scatter(&mut draft, layer, share, &mut |draft| matches!(loads(draft), Ok(Ok(_))));
        }
        Ok(self.load(draft)?.ok())
    }

    /// Changes the clues where they break the spec's checks, until they break none.
    fn made_legal(&mut self, mut draft: Draft) -> Result<Option<Rc<Candidate>>, Stopped> {
        let mut refusal = match self.load(draft.clone())? {
            Ok(candidate) => return Ok(Some(candidate)),
            Err(refusal) => refusal,
        };
        let (mut best, mut idle) = (refusal.distance, 0);
        while idle
            < self.patience()
                * if refusal.passes.len() > 1 || best.1 > 1 { CHECKING_PATIENCE } else { CHECKING_PATIENCE / 2 }
        {
            idle += 1;
            let site = refusal.passes.choose(&mut self.editor.random).map(|it| Site::of(it)).unwrap_or_default();
            let point = self.point_in(&site);
            let Some((layer, edited)) = self.edit(&draft, point, None) else { continue };
            if self.brief.style.habits[layer].is_optional() && self.editor.random.random_bool(0.9) {
                continue;
            }
            let Err(new) = self.load(edited.clone())? else { return Ok(self.load(edited)?.ok()) };
            let cost = |faults: usize, draft: &Draft| faults as f64 + STYLE * self.brief.misfit(draft, false).0;
            let rise = cost(new.distance.1, &edited) - cost(refusal.distance.1, &draft);
            if new.distance.0 < refusal.distance.0 || new.distance.0 == refusal.distance.0 && rise <= self.tolerance() {
                (draft, refusal) = (edited, new);
            }
            if refusal.distance < best {
                (best, idle) = (refusal.distance, 0);
            }
        }
        self.refusal = Some(refusal.reason);
        Ok(None)
    }

    /// Random codes, with each value about as common as it is in the example's solution.
    fn random_codes(&mut self, candidate: &Candidate) -> Vec<i64> {
        let random = &mut self.editor.random;
        let draw = |unknown: &crate::eval::Unknown| {
            let seen = self.brief.solution_values.get(unknown.group as usize).and_then(|seen| seen.choose(random));
            let is_small = unknown.domain.codes.len() <= 4 || random.random_bool(0.7);
            let usual = seen.filter(|_| is_small).and_then(|value| unknown.domain.code_of(value));
            usual.or_else(|| unknown.domain.codes.random_member(random)).unwrap_or(0)
        };
        candidate.puzzle.unknowns.iter().map(draw).collect()
    }

    /// Upper bounds near the example's solution, for the unknowns that could be far greater. An engine would otherwise
    /// choose values that no usual clue suits.
    fn caps(&self, candidate: &Candidate) -> Vec<Lit> {
        let greatest =
            |seen: &Vec<Value>| seen.iter().map(Value::as_i64).collect::<Option<Vec<_>>>()?.into_iter().max();
        let by_group: Vec<_> = self.brief.solution_values.iter().map(greatest).collect();
        let cap = |number: u32| {
            let unknown = &candidate.puzzle.unknowns[number as usize];
            let most = (*by_group.get(unknown.group as usize)?).filter(|&most| most > 1)?;
            let cap = most.checked_add(most / 4 + 1)?;
            let is_far =
                unknown.domain.code_of(&Value::Int(cap)) == Some(cap) && unknown.domain.codes.max() / FAR > cap;
            is_far.then(|| Lit::at_most(number, cap))
        };
        visible_parts(&candidate.puzzle).filter_map(cap).collect()
    }

    /// The candidate, or one like it, with a solution.
    pub fn solvable(&mut self, candidate: Rc<Candidate>) -> Result<Option<Trial>, Stopped> {
        let near = self.random_codes(&candidate);
        let Some(mut engine) = Engine::new(&candidate, &mut self.meter)? else { return Ok(None) };
        let (caps, mut filling) = (self.caps(&candidate), None);
        for forced in Some(caps).filter(|caps| !caps.is_empty()).into_iter().chain([vec![]]) {
            filling = match engine.ask(&forced, &near, 10 * self.budget, &mut self.meter)? {
                Some(Answer::Solution(values)) => Some(engine.filling(values)),
                _ => self.relax(&candidate, &near, &Terms { forced, most: usize::MAX, ..Terms::default() })?,
            };
            if filling.is_some() {
                break;
            }
        }
        let Some(filling) = filling else { return Ok(None) };
        let trial = self.trial(candidate, filling, usize::MAX)?;
        let mut trial = self.mend(trial, None, false)?;
        let (mut best, mut idle) = (usize::MAX, 0);
        while !trial.flaws.is_empty() {
            (best, idle) = if trial.flaws.len() < best { (trial.flaws.len(), 0) } else { (best, idle + 1) };
            if idle > self.patience() || self.is_spent() {
                return Ok(None);
            }
            trial = self.less_flawed(&trial)?.unwrap_or(trial);
        }
        Ok(Some(trial))
    }

    /// Changes a clue near one flaw, and solves again. The flaws elsewhere are left as they are.
    fn less_flawed(&mut self, trial: &Trial) -> Result<Option<Trial>, Stopped> {
        let Some(&flaw) = trial.flaws.choose(&mut self.editor.random) else { return Ok(None) };
        let point = self.point_in(&trial.site(flaw));
        let Some((_, draft)) = self.edit(&trial.candidate.draft, point, None) else { return Ok(None) };
        let Some(mut new) = self.attempt(draft, &trial.filling, usize::MAX)? else { return Ok(None) };
        if new.flaws.len() >= trial.flaws.len() {
            let (near, excused): (Vec<_>, _) = new.flaws.iter().partition(|&&flaw| new.site(flaw).is_near(point));
            let terms = Terms { excused, most: near.len() + 2, ..Terms::default() };
            if let Some(filling) = self.relax(&new.candidate, &new.filling.codes, &terms)? {
                let solved = self.trial(new.candidate.clone(), filling, usize::MAX)?;
                new = if solved.flaws.len() <= new.flaws.len() { solved } else { new };
            }
            if new.flaws.len() <= trial.flaws.len() + 1 {
                new = self.mend(new, Some(point), false)?;
            }
        }
        let cost = |it: &Trial| FLAW * it.flaws.len() as f64 + STYLE * self.brief.misfit(&it.candidate.draft, false).0;
        Ok((cost(&new) - cost(trial) <= self.tolerance()).then_some(new))
    }
}
