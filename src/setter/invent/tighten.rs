//! The main stage: simulated annealing on clues that have a solution, until they have only one.

use super::draft::Draft;
use super::geometry::{CELL, Point, distance, point_of_unknown};
use super::odds::Tactic;
use super::relax::Terms;
use super::solving::{Engine, Looseness};
use super::style::Misfit;
use super::trial::{Filling, Trial};
use super::walk::Walk;
use crate::model::Lit;
use crate::setter::visible::visible_parts;
use crate::stop::Stopped;
use rand::Rng;
use rand::seq::IndexedRandom;

/// The changes that one step tries against a rival.
const CHANGES_IN_A_STEP: usize = 6;
/// The most demands that one change may break and have mended.
const MOST_BROKEN: usize = 5;
/// The optional clues that are tried where the solution has changed.
const REFILLS: usize = 6;
/// The optional clues that a shake takes away, and the unknowns that it may then set free.
const SHAKES: usize = 3;

/// The work for each cell that may go into each step from a unique draft to one that is more like the style.
const POLISH: u64 = 12_000;

/// The shares of steps that change an unknown and not a clue, and that keep a rival and not the solution.
const NUDGES: f64 = 0.35;
const ROLE_SWAPS: f64 = 0.2;

struct State {
    /// It has no flaws.
    trial: Trial,
    looseness: Looseness,
    energy: f64,
    lacking: usize,
    excusable: usize,
}

impl Walk<'_> {
    /// Clues with no other solution, and as many as the style asks for, or if `is_lenient` nearly as many.
    pub fn tighten(&mut self, trial: Trial, is_lenient: bool) -> Result<Option<Trial>, Stopped> {
        let trial = self.complete(trial)?;
        let Some(mut state) = self.measured(trial, None, f64::INFINITY)? else { return Ok(None) };
        let (mut best, mut idle) = (f64::INFINITY, 0);
        // The work that keeping the solution, and changing it, have each wasted since they last helped.
        let mut wasted = [0; 2];
        // The unique draft that is most like the style, with its energy, and until when a better one is sought.
        let (mut found, mut deadline) = (None::<(f64, Trial)>, u64::MAX);
        loop {
            let will_do = state.looseness.free == 0 && state.lacking <= usize::from(is_lenient) * state.excusable;
            if will_do && found.as_ref().is_none_or(|it| state.energy < it.0) {
                found = Some((state.energy, state.trial.clone()));
                deadline = self.meter.0 + POLISH * self.brief.layout.cells() as u64;
            }
            (best, idle) = if state.energy < best { (state.energy, 0) } else { (best, idle + 1) };
            if state.energy <= 0.0 || idle > self.patience() || self.is_spent() || self.meter.0 > deadline {
                return Ok(found.map(|it| it.1));
            }
            let (way, before) = (usize::from(wasted[0] > wasted[1] + self.budget), self.meter.0);
            let ceiling = state.energy + self.tolerance();
            let new = if state.lacking > 0 && (state.looseness.free == 0 || self.editor.random.random_bool(0.5)) {
                self.grown(&state, ceiling)?
            } else if way == 0 {
                self.without_rival(&state, ceiling)?
            } else {
                self.reshaped(&state, ceiling)?
            };
            let has_helped = new.as_ref().is_some_and(|new| new.energy < state.energy);
            wasted[way] = if has_helped { wasted[way] / 2 } else { wasted[way] + self.meter.0 - before + 1 };
            state = new.unwrap_or(state);
        }
    }

    /// Another unique draft, that differs from this one near a point, or near any.
    pub fn shaken(&mut self, trial: &Trial, point: Option<Point>) -> Result<Option<Trial>, Stopped> {
        let (point, mut draft) = (point.unwrap_or_else(|| self.editor.any_point()), trial.candidate.draft.clone());
        for _ in 0..SHAKES {
            let layer = self.editor.any_layer().filter(|&layer| self.brief.style.habits[layer].is_optional());
            if let Some(spot) = layer.and_then(|layer| self.editor.near(&draft, layer, point, &|it| draft.has(it))) {
                self.editor.erase(&mut draft, spot);
            }
        }
        let Some(barer) = self.attempt(draft, &trial.filling, 1)? else { return Ok(None) };
        let Some(mut state) = self.measured(barer, None, f64::INFINITY)? else { return Ok(None) };
        for _ in 0..CHANGES_IN_A_STEP * SHAKES {
            if let Some(new) = self.reshaped_at(&state, point, state.energy + SHAKES as f64)? {
                state = new;
                break;
            }
        }
        self.tighten(state.trial, false)
    }

    /// `None` if its energy is above the ceiling.
    fn measured(&mut self, trial: Trial, engine: Option<Engine>, ceiling: f64) -> Result<Option<State>, Stopped> {
        let (misfit, Misfit { lacking, excusable, .. }) =
            self.brief.misfit(&trial.candidate.draft, self.is_from_example);
        if !trial.flaws.is_empty()
            || misfit > ceiling
            || self.brief.style.is_lopsided(&self.brief.layout, &trial.candidate.draft)
        {
            return Ok(None);
        }
        let engine = if engine.is_some() { engine } else { Engine::new(&trial.candidate, &mut self.meter)? };
        let Some(mut engine) = engine else { return Ok(None) };
        let looseness =
            engine.looseness(&trial.filling.codes, (ceiling - misfit + 1e-9) as usize, self.budget, &mut self.meter)?;
        Ok(looseness.map(|looseness| State {
            energy: looseness.free as f64 + misfit,
            trial,
            looseness,
            lacking,
            excusable,
        }))
    }

    /// A point where a rival differs from the solution.
    fn loose_point(&mut self, solution: &Filling, rival: Option<&Filling>) -> Point {
        let points = rival.map(|rival| differences(solution, &rival.codes)).unwrap_or_default();
        let point = points.choose(&mut self.editor.random).filter(|_| self.editor.random.random_bool(0.95));
        point.copied().unwrap_or_else(|| self.editor.any_point())
    }

    /// Looks for a change that the solution bears and a rival does not. Sometimes the two change parts.
    fn without_rival(&mut self, state: &State, ceiling: f64) -> Result<Option<State>, Stopped> {
        let (mut trial, mut rival) = (state.trial.clone(), state.looseness.rivals.choose(&mut self.editor.random));
        if let Some(other) = rival.filter(|_| self.editor.random.random_bool(ROLE_SWAPS)) {
            (trial.filling, rival) = (other.clone(), Some(&state.trial.filling));
        }
        let draft = &trial.candidate.draft;
        for _ in 0..CHANGES_IN_A_STEP {
            let point = self.loose_point(&trial.filling, rival);
            let Some((layer, edited)) = self.edit(draft, point, Some(Tactic::Keep)) else { continue };
            let new = if self.brief.style.habits[layer].is_optional() {
                let spot = self.editor.near(draft, layer, point, &|spot| !draft.has(spot));
                spot.map(|spot| self.fit(&trial, spot)).transpose()?.flatten()
            } else {
                self.keeping(edited, &trial.filling)?
            };
            let new = match new.filter(|new| new.flaws.is_empty() && new.candidate.draft != *draft) {
                Some(new) if !rival.map_or(Ok(false), |rival| new.candidate.admits(rival))? => Some(new),
                _ => None,
            };
            self.odds.note(Tactic::Keep(layer), new.is_some());
            if let Some(new) = new {
                let new = self.complete(new)?;
                return self.measured(new, None, ceiling);
            }
        }
        Ok(None)
    }

    /// The draft, mended as far as it can be to suit the solution.
    fn keeping(&mut self, draft: Draft, solution: &Filling) -> Result<Option<Trial>, Stopped> {
        let trial = self.attempt(draft, solution, MOST_BROKEN + 1)?.filter(|it| it.flaws.len() <= MOST_BROKEN);
        trial.map(|trial| self.mend(trial, None, true)).transpose()
    }

    /// Adds a clue to a layer that lacks some, or else makes any change, to get away from the example.
    fn grown(&mut self, state: &State, ceiling: f64) -> Result<Option<State>, Stopped> {
        let (layout, style, draft) = (&self.brief.layout, &self.brief.style, &state.trial.candidate.draft);
        let short = (0..layout.layers.len()).filter(|&layer| style.misfit_of(layout, draft, layer).lacking > 0);
        let empty: Vec<_> = short.flat_map(|layer| layout.open(draft, layer)).filter(|&it| !draft.has(it)).collect();
        let Some(&spot) = empty.choose(&mut self.editor.random).filter(|_| self.editor.random.random_bool(0.8)) else {
            return self.reshaped(state, ceiling);
        };
        if let Some(new) = self.fit(&state.trial, spot)? {
            return self.measured(new, None, ceiling);
        }
        let mut draft = draft.clone();
        let Some(()) = self.editor.add(&mut draft, spot) else { return Ok(None) };
        layout.tidy(&mut draft);
        self.solved_again(state, draft, ceiling)
    }

    /// Changes a clue or an unknown near a rival, and lets the solution follow.
    fn reshaped(&mut self, state: &State, ceiling: f64) -> Result<Option<State>, Stopped> {
        let rival = state.looseness.rivals.choose(&mut self.editor.random);
        let point = self.loose_point(&state.trial.filling, rival);
        self.reshaped_at(state, point, ceiling)
    }

    fn reshaped_at(&mut self, state: &State, point: Point, ceiling: f64) -> Result<Option<State>, Stopped> {
        let (tactic, new) = if self.editor.random.random_bool(NUDGES) && self.dares(Tactic::Nudge) {
            (Tactic::Nudge, self.nudged(state, point, ceiling)?)
        } else if let Some((layer, draft)) = self.edit(&state.trial.candidate.draft, point, Some(Tactic::Reshape)) {
            (Tactic::Reshape(layer), self.solved_again(state, draft, ceiling)?)
        } else {
            return Ok(None);
        };
        self.odds
            .note(tactic, new.as_ref().is_some_and(|new| new.trial.candidate.draft != state.trial.candidate.draft));
        Ok(new)
    }

    fn solved_again(&mut self, state: &State, draft: Draft, ceiling: f64) -> Result<Option<State>, Stopped> {
        let Some(trial) = self.attempt(draft, &state.trial.filling, usize::MAX)? else { return Ok(None) };
        let Some(mut engine) = Engine::new(&trial.candidate, &mut self.meter)? else { return Ok(None) };
        if let Some(filling) = engine.solution(&trial.filling.codes, self.budget, &mut self.meter)? {
            let solved = self.trial(trial.candidate.clone(), filling, 1)?;
            let solved = if state.lacking == 0 && solved.flaws.is_empty() { self.complete(solved)? } else { solved };
            let engine = Some(engine).filter(|_| solved.candidate.draft == trial.candidate.draft);
            return self.measured(solved, engine, ceiling);
        } else if !self.dares(Tactic::Relax) {
            return Ok(None);
        }
        let terms = Terms { favoured: trial.flaws.clone(), most: MOST_BROKEN, ..Terms::default() };
        let new = self.relaxed(state, &trial, &terms, ceiling)?;
        self.odds.note(Tactic::Relax, new.is_some());
        Ok(new)
    }

    /// Gives an unknown another value, and gives up the clues that this alone would break.
    fn nudged(&mut self, state: &State, point: Point, ceiling: f64) -> Result<Option<State>, Stopped> {
        let (Trial { candidate, filling, .. }, random) = (&state.trial, &mut self.editor.random);
        let is_near = |&it: &u32| point_of_unknown(&filling.puzzle, it).is_none_or(|own| distance(own, point) <= CELL);
        let Some(&unknown) = visible_parts(&filling.puzzle).filter(is_near).collect::<Vec<_>>().choose(random) else {
            return Ok(None);
        };
        let (domain, mut nudged) = (&filling.puzzle.unknowns[unknown as usize].domain.codes, filling.clone());
        let others = domain.without(&Lit::is(unknown, filling.codes[unknown as usize]).values());
        let Some(code) = others.random_member(random) else { return Ok(None) };
        nudged.codes[unknown as usize] = code;
        let trial = self.trial(candidate.clone(), nudged, usize::MAX)?;
        let is_clue = |&flaw: &usize| self.rank(candidate, flaw).1 <= super::blame::Reliance::UsesClues;
        let excused = trial.flaws.iter().copied().filter(is_clue).collect();
        let terms = Terms { excused, favoured: vec![], forced: vec![Lit::is(unknown, code)], most: MOST_BROKEN };
        self.relaxed(state, &trial, &terms, ceiling)
    }

    /// Solves what can be solved of a trial, and changes the clues to suit.
    fn relaxed(&mut self, state: &State, trial: &Trial, terms: &Terms, ceiling: f64) -> Result<Option<State>, Stopped> {
        let Some(filling) = self.relax(&trial.candidate, &trial.filling.codes, terms)? else { return Ok(None) };
        let changed = differences(&filling, &trial.candidate.filled_like(&state.trial.filling).codes);
        let new = self.trial(trial.candidate.clone(), filling, usize::MAX)?;
        let mut new = self.mend(new, None, true)?;
        if !new.flaws.is_empty() {
            return Ok(None);
        }
        for &point in changed.choose_multiple(&mut self.editor.random, REFILLS).collect::<Vec<_>>() {
            let (draft, layer) = (&new.candidate.draft, self.editor.any_layer());
            let layer = layer.filter(|&layer| self.brief.style.habits[layer].is_optional());
            if let Some(spot) = layer.and_then(|layer| self.editor.near(draft, layer, point, &|it| !draft.has(it))) {
                new = self.fit(&new, spot)?.unwrap_or(new);
            }
        }
        let new = self.complete(new)?;
        self.measured(new, None, ceiling)
    }
}

/// The points of the visible unknowns to which some codes give other values.
fn differences(filling: &Filling, codes: &[i64]) -> Vec<Point> {
    let unknowns = visible_parts(&filling.puzzle).filter(|&it| filling.codes[it as usize] != codes[it as usize]);
    unknowns.filter_map(|unknown| point_of_unknown(&filling.puzzle, unknown)).collect()
}
