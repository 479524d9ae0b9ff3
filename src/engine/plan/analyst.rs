//! The analyses as one method of the race. Each waits until its share has come to about what it will take.

use super::Method;
use super::analysis::{self, GROUP_SIZE, Goals, Retreats, Tokens, drawing_size};
use super::code::Stepper;
use super::estimate::Estimating;
use super::orbits::Group;
use super::planner::{Ends, Finding, Planner};
use super::space::Space;
use super::turn::Turn;
use crate::diagnostic::Halt;
use std::collections::VecDeque;
use std::sync::Arc;

/// The steps of the first search for the goal states, what each further search multiplies them by, and the most.
const FIRST_GOAL_STEPS: u64 = 1 << 14;
const GOAL_GROWTH: u64 = 8;
const MOST_GOAL_STEPS: u64 = 1 << 23;
/// Ticks for a step in that search, for an effect of an action, for an edge drawn and for an edge followed.
const GOAL_STEP_TICKS: u64 = 16;
const EFFECT_TICKS: u64 = 500;
const DRAWING_TICKS: u64 = 400;
const EDGE_TICKS: u64 = 3;
/// Ticks for an operation in tabulating an action, and for the rest of undoing one that is computed.
const TABULATING_TICKS: u64 = 16;
const SOLVING_TICKS: u64 = 20_000;
/// Pieces are looked for before lower bounds if that takes at most so many times the ticks of all the effects.
const PIECES_FIRST: u64 = 8;
/// Listed symmetries make every state dearer, and the sweep begins again, so they wait so many times as long.
const RELUCTANCE: u64 = 16;

#[derive(Clone, Copy)]
enum Stage {
    /// With the steps that listing the goal states may take.
    Ends(u64),
    /// Undoes computed actions. Only then are their goal states of any use.
    Retreats,
    CommonCost,
    Estimates,
    Pieces,
    Parity,
    Symmetries,
}

pub struct Analyst {
    space: Arc<Space>,
    /// What is still to do, and about the ticks that each takes. It is drawn up in the first turn.
    agenda: Option<VecDeque<(Stage, u64)>>,
    tokens: Tokens,
    goals: Vec<Vec<u64>>,
    backward: Option<Arc<Stepper>>,
    has_common_cost: bool,
    /// Interchangeable pieces that are so few that other symmetries may do better.
    few_pieces: Group,
}

impl Analyst {
    pub fn new(space: &Arc<Space>) -> Self {
        let (space, tokens, few_pieces) = (space.clone(), Tokens { pools: vec![] }, Group::default());
        Analyst { space, agenda: None, tokens, goals: vec![], backward: None, has_common_cost: false, few_pieces }
    }

    fn first_agenda(&self) -> VecDeque<(Stage, u64)> {
        let (model, mut agenda) = (&self.space.model, VecDeque::new());
        if model.changes().is_some() {
            agenda.extend([(Stage::CommonCost, 0), (Stage::Ends(FIRST_GOAL_STEPS), self.effect_ticks())]);
        }
        agenda.extend(drawing_size(model, false).map(|size| (Stage::Pieces, size * DRAWING_TICKS)));
        if model.changes().is_none() && model.actions.iter().all(|action| action.outcome.targets().is_some()) {
            let ticks = Retreats::work(model) * TABULATING_TICKS + model.actions.len() as u64 * SOLVING_TICKS;
            agenda.push_back((Stage::Retreats, ticks));
        }
        agenda
    }

    fn effect_ticks(&self) -> u64 {
        let actions = self.space.model.actions.iter();
        actions.map(|action| 1 + action.change().map_or(0, |change| change.effects.len() as u64)).sum::<u64>()
            * EFFECT_TICKS
    }

    fn postpone(&mut self, stage: Stage, ticks: u64) {
        self.agenda.get_or_insert_default().push_back((stage, ticks));
    }

    fn carry_out(&mut self, stage: Stage, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        let (space, context) = (self.space.clone(), turn.context);
        Ok(match stage {
            Stage::CommonCost => {
                self.tokens = Tokens::of(&space.model);
                analysis::common_cost(&space.model).inspect(|_| self.has_common_cost = true).map(Finding::CommonCost)
            }
            Stage::Retreats => {
                if self.find_retreats()? {
                    self.agenda.get_or_insert_default().push_front((Stage::Ends(FIRST_GOAL_STEPS), 0));
                }
                None
            }
            Stage::Ends(steps) => match analysis::goal_states(&space.model, &self.tokens, steps, &context.stop)? {
                Goals::Few(goals) => self.with_goals(goals)?,
                Goals::Unfinished if steps < MOST_GOAL_STEPS => {
                    self.postpone(Stage::Ends(steps * GOAL_GROWTH), 2 * steps * GOAL_GROWTH * GOAL_STEP_TICKS);
                    None
                }
                Goals::Unfinished | Goals::Unlisted => None,
            },
            Stage::Estimates => Estimating::new(&space, &self.tokens, &self.goals, context.memory)
                .map(|it| Finding::Estimates(it.into())),
            Stage::Parity => {
                let before = self.goals.len();
                analysis::keep_those_of_right_parity(&space.model, &self.tokens, &mut self.goals);
                if self.goals.len() < before { self.ends() } else { None }
            }
            Stage::Pieces => {
                let (kinds, edges) = analysis::interchangeable_pieces(&space.model, &context.stop)?;
                turn.spend(edges * EDGE_TICKS);
                let is_plain = space.model.changes().and(space.model.first_facts()).is_some();
                let group = Group::Rearranging(kinds);
                match drawing_size(&space.model, true).filter(|_| is_plain && group.order() <= GROUP_SIZE.into()) {
                    Some(size) => {
                        self.few_pieces = group;
                        self.postpone(Stage::Symmetries, RELUCTANCE * size * DRAWING_TICKS);
                        None
                    }
                    None => useful(group),
                }
            }
            Stage::Symmetries => {
                let (listed, edges) = analysis::symmetries(&space.model, &context.stop)?;
                turn.spend(edges * EDGE_TICKS);
                let (listed, pieces) = (Group::Listed(listed), std::mem::take(&mut self.few_pieces));
                useful(if pieces.order() >= listed.order() { pieces } else { listed })
            }
        })
    }

    /// Says whether the actions can be undone.
    fn find_retreats(&mut self) -> Result<bool, Halt> {
        let Space { model, layout, stop, .. } = &*self.space;
        self.backward = Retreats::of(model, stop)?.map(|retreats| Stepper::backward(&retreats, layout).into());
        Ok(self.backward.is_some())
    }

    fn with_goals(&mut self, goals: Vec<Vec<u64>>) -> Result<Option<Finding>, Halt> {
        let ticks = self.effect_ticks();
        if !goals.is_empty() && self.space.model.changes().is_some() {
            self.find_retreats()?;
            let agenda = self.agenda.get_or_insert_default();
            agenda.insert(agenda.len().min(1), (Stage::Parity, 16 * ticks));
            if !self.has_common_cost {
                // Merging pieces may leave so few states that no bound is needed.
                let are_pieces_first = matches!(agenda[0], (Stage::Pieces, price) if price <= PIECES_FIRST * ticks);
                agenda.insert(are_pieces_first.into(), (Stage::Estimates, 2 * ticks));
            }
        }
        self.goals = goals;
        Ok(self.ends())
    }

    fn ends(&self) -> Option<Finding> {
        if self.goals.is_empty() {
            return Some(Finding::NoPlan(Method::Invariant));
        }
        self.backward.clone().map(|backward| Finding::Ends(Ends { goals: self.goals.clone(), backward }))
    }
}

fn useful(group: Group) -> Option<Finding> {
    (group.order() > 1_u8.into()).then_some(Finding::Symmetries(group))
}

impl Planner for Analyst {
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        let Some((stage, ticks)) = self.agenda.as_mut().and_then(VecDeque::pop_front) else {
            self.agenda = Some(self.first_agenda());
            return Ok(None);
        };
        turn.spend(ticks);
        self.carry_out(stage, turn)
    }

    fn least_turn(&self) -> u64 {
        self.agenda.as_ref().and_then(VecDeque::front).map_or(0, |next| next.1)
    }

    fn is_in(&self) -> bool {
        self.agenda.as_ref().is_none_or(|agenda| !agenda.is_empty())
    }
}
