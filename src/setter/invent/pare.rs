//! The last stage: taking away each clue that the solution can do without.

use super::draft::Draft;
use super::layout::Spot;
use super::solving::Engine;
use super::trial::{Candidate, Filling, Trial};
use super::walk::Walk;
use crate::engine::learn::Answer;
use crate::model::Lit;
use crate::program::Role;
use crate::setter::visible::visible_parts;
use crate::stop::Stopped;
use rand::Rng;
use rand::seq::SliceRandom;

/// The work that may go into whether one clue is needed, and into all that then go unsettled.
const PROOF: u64 = 1_500_000;
const UNSETTLED: u64 = 6_000_000;

pub struct Pared {
    /// From the one that it began with to the barest, each with a clue less than the last.
    pub drafts: Vec<Draft>,
    /// The clues that stay only because it took too long to tell whether they are needed.
    pub doubtful: usize,
}

/// Why a clue stayed when it was last tried.
enum Need {
    Unknown,
    Rival(Filling),
    Doubt,
}

impl Walk<'_> {
    /// With more optional clues that the solution bears: all that can be found, or twice what the style asks for.
    pub fn enriched(&mut self, mut trial: Trial, wants_all: bool) -> Result<Trial, Stopped> {
        for (layer, habit) in self.brief.style.habits.iter().enumerate().filter(|it| it.1.is_optional()) {
            let mut open = self.brief.layout.open(&trial.candidate.draft, layer);
            let most = if wants_all { open.len() } else { 2 * habit.wanted(open.len()) };
            open.shuffle(&mut self.editor.random);
            for spot in open {
                if !trial.candidate.draft.has(spot) && trial.candidate.draft.filled(layer).count() < most {
                    trial = self.fit(&trial, spot)?.unwrap_or(trial);
                }
            }
        }
        Ok(trial)
    }

    pub fn pare(&mut self, trial: &Trial) -> Result<Pared, Stopped> {
        let (mut draft, solution) = (trial.candidate.draft.clone(), &trial.filling);
        let mut clues: Vec<(Spot, Need)> =
            self.paring_order(&draft).into_iter().map(|it| (it, Need::Unknown)).collect();
        let (mut drafts, mut spare_work, mut settled) = (vec![draft.clone()], UNSETTLED, 0);
        // An empty place may itself say something, so a clue that was needed can become spare when another goes.
        while settled < clues.len() {
            clues.rotate_left(1);
            settled += 1;
            let (Some((spot, need)), mut barer) = (clues.last_mut(), draft.clone()) else { break };
            self.editor.erase(&mut barer, *spot);
            let Ok(candidate) = self.load(barer)? else { continue };
            let is_needed = match need {
                Need::Unknown => false,
                Need::Rival(rival) => candidate.admits(rival)?,
                Need::Doubt => true,
            };
            if is_needed {
                continue;
            }
            let Some(mut engine) = self.engine_that_keeps(&candidate, solution)? else { continue };
            let budget = PROOF.min(spare_work).max(10 * self.budget);
            match engine.rival(&candidate.filled_like(solution).codes, budget, &mut self.meter)? {
                Some(Answer::Solution(values)) => *need = Need::Rival(engine.filling(values)),
                None => (*need, spare_work) = (Need::Doubt, spare_work.saturating_sub(budget)),
                Some(Answer::Core(_)) => {
                    (draft, settled) = (candidate.draft.clone(), 0);
                    clues.retain(|clue| draft.has(clue.0));
                    drafts.push(draft.clone());
                }
            }
        }
        Ok(Pared { drafts, doubtful: clues.iter().filter(|clue| matches!(clue.1, Need::Doubt)).count() })
    }

    /// An engine for the candidate, if what can be seen of the solution solves it, with any hidden values.
    fn engine_that_keeps(&mut self, candidate: &Candidate, solution: &Filling) -> Result<Option<Engine>, Stopped> {
        if candidate.keeps(solution)? {
            return Engine::new(candidate, &mut self.meter);
        }
        let (carried, visible) = (candidate.carried(solution), visible_parts(&candidate.puzzle));
        let facts: Option<Vec<Lit>> = visible.map(|it| Some(Lit::is(it, carried[it as usize]?))).collect();
        let has_hidden = candidate.puzzle.groups.iter().any(|group| group.role == Role::Hidden);
        let Some(facts) = facts.filter(|facts| has_hidden && facts.len() == visible_parts(&solution.puzzle).count())
        else {
            return Ok(None);
        };
        let Some(mut engine) = Engine::new(candidate, &mut self.meter)? else { return Ok(None) };
        let answer = engine.ask(&facts, &candidate.filled_like(solution).codes, 10 * self.budget, &mut self.meter)?;
        Ok(matches!(answer, Some(Answer::Solution(_))).then_some(engine))
    }

    /// A layer that has far more clues than the example tends to lose them first. A full one keeps them all.
    fn paring_order(&mut self, draft: &Draft) -> Vec<Spot> {
        let (layout, style, mut order) = (&self.brief.layout, &self.brief.style, vec![]);
        for (layer, habit) in style.habits.iter().enumerate().filter(|it| it.1.gaps.is_none()) {
            let excess =
                draft.filled(layer).count() as f64 / (habit.wanted(layout.open(draft, layer).len()) as f64 + 0.5);
            let firsts = draft.filled(layer).filter(|&it| style.partner(layout, it).is_none_or(|other| it <= other));
            order.extend(firsts.map(|spot| (self.editor.random.random::<f64>() / excess, spot)));
        }
        order.sort_by_cached_key(|it| it.0.to_bits());
        order.into_iter().map(|it| it.1).collect()
    }
}
