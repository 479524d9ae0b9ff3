//! The whole space of a move puzzle, by a plain search, beside what `explore`, `generate` and `hint` make of it.

use super::reference::{State, edges_from, is_goal};
use crate::diagnostic::Halt;
use crate::engine::plan::{Layers, Tuning};
use crate::eval::Puzzle;
use crate::random_specs::campaign::{Disagreement, NOTE};
use crate::solve::Options;
use crate::solve::plan::Planner;
use crate::{Format, Recipe, Spec, Which};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::Arc;

type Costs = BTreeMap<State, u64>;
type Links<'a> = dyn FnMut(&State) -> Option<Vec<(u64, State)>> + 'a;

pub struct Space {
    /// From the start.
    pub outward: Costs,
    /// To the goal.
    homeward: Costs,
    has_goal: bool,
}

/// Dijkstra's search. None if `links` fails, if a cost overflows, or past `most` states.
fn costs(from: Vec<State>, most: usize, links: &mut Links) -> Option<Costs> {
    let (mut open, mut costs) = (from.into_iter().map(|state| (0_u64, state)).collect::<BTreeSet<_>>(), Costs::new());
    while let Some((cost, state)) = open.pop_first() {
        if !costs.contains_key(&state) {
            for (step, next) in links(&state).filter(|_| costs.len() < most)? {
                open.insert((cost.checked_add(step)?, next));
            }
            costs.insert(state, cost);
        }
    }
    Some(costs)
}

fn same<T: PartialEq + Debug>(route: &str, found: &T, right: &T) -> Result<(), Disagreement> {
    let wrong = || Disagreement { route: route.into(), details: format!("gave {found:?}\nand not {right:?}") };
    (found == right).then_some(()).ok_or_else(wrong)
}

fn failed<E: Debug>(route: &str) -> impl Fn(E) -> Disagreement {
    move |error| Disagreement { route: route.into(), details: format!("failed with {error:?}") }
}

impl Space {
    /// None if there is a mistake anywhere in it, if the start breaks a rule, or if it has more than `most` states.
    pub fn search(puzzle: &Puzzle, most: usize) -> Option<Self> {
        let (start, rules) = (puzzle.start().ok()?, puzzle.instances().ok()?);
        let (mut goals, mut backward) = (vec![], BTreeMap::<State, Vec<_>>::new());
        let outward = costs(vec![start], most, &mut |state| {
            goals.extend(is_goal(puzzle, &rules, state).ok()??.then(|| state.clone()));
            let mut links = vec![];
            for edge in edges_from(puzzle, state).ok()? {
                if is_goal(puzzle, &rules, &edge.next).ok()?.is_some() {
                    backward.entry(edge.next.clone()).or_default().push((edge.cost as u64, state.clone()));
                    links.push((edge.cost as u64, edge.next));
                }
            }
            Some(links)
        })?;
        let homeward = costs(goals, most, &mut |state| Some(backward.get(state).cloned().unwrap_or_default()))?;
        Some(Space { outward, homeward, has_goal: !puzzle.program.goals.is_empty() })
    }

    pub fn compare(
        &self,
        puzzle: &Arc<Puzzle>,
        options: &Options,
        tuning: Tuning,
        seed: u64,
    ) -> Result<(), Disagreement> {
        let mut planner = Planner::tuned(puzzle, options, tuning).map_err(failed("compiling to explore"))?;
        let mut survey = planner.survey().map_err(failed("explore"))?;
        survey.complete().map_err(failed("explore"))?;
        let compare = |route, layers: &Layers, costs: &Costs| {
            let mut sizes = BTreeMap::new();
            for &cost in costs.values() {
                *sizes.entry(cost).or_insert(0) += 1;
            }
            same(route, &layers.sizes, &sizes.into_iter().collect())?;
            same(route, &survey.last_of(layers).and_then(|state| costs.get(&state)), &costs.values().max())
        };
        compare("explore", survey.outward(), &self.outward)?;
        survey.homeward().map_or(Ok(()), |layers| compare("explore, homeward", layers, &self.homeward))?;
        self.compare_starts(&mut planner, seed)
    }

    fn compare_starts(&self, planner: &mut Planner, seed: u64) -> Result<(), Disagreement> {
        let (cost, mut made) = ((self.has_goal && !seed.is_multiple_of(5)).then_some(seed / 5 % 6), vec![]);
        let outcome = planner.scramble((seed, 2), cost, &mut |state| {
            made.push(state);
            Ok(())
        });
        if !self.has_goal {
            return same("generate", &made.iter().filter(|state| self.outward.contains_key(*state)).count(), &2);
        }
        let is_wanted =
            |state: &State| self.homeward.get(state).is_some_and(|&own| cost.map_or(own > 0, |cost| own == cost));
        let possible = self.homeward.keys().filter(|state| is_wanted(state)).count().min(2);
        let right = made.iter().filter(|state| is_wanted(state)).collect::<BTreeSet<_>>().len();
        let is_refused = matches!(outcome, Err(Halt::Mistake(_)));
        same("generate", &(made.len(), right, is_refused), &(possible, possible, possible < 2))
    }

    /// Gives a new start back as text, and follows the hints from there.
    pub fn read_back(&self, source: &str, seed: u64) -> Result<(), Disagreement> {
        let Ok(mut spec) = Spec::with_files("random", source, |_| Ok(NOTE.into())) else { return Ok(()) };
        let cost = self.homeward.values().max().copied();
        if self.has_goal && cost.is_none() {
            return Ok(());
        }
        let (recipe, mut made) = (Recipe { seed, cost, ..Recipe::default() }, vec![]);
        spec.generate_starts(&recipe, |start| made.push(start)).map_err(failed("generate"))?;
        let format = if seed.is_multiple_of(2) { Format::Text } else { Format::Line };
        let text = made[0].render(format).map_err(failed("generate, as text"))?;
        spec.set_clues(None, &text).map_err(failed("given"))?;
        let Some(plan) = made[0].solution() else { return Ok(()) };
        let given = spec.solutions(Which { limit: Some(1), ..Which::default() }).map_err(failed("given"))?;
        same("given", &given.first().map(|it| it.steps(Format::Json)), &Some(plan.steps(Format::Json)))?;
        let hint = spec.hints().and_then(|mut hints| hints.advance()).map_err(failed("hint"))?;
        same("hint", &hint.next_move().map(|next| next.1), &cost.filter(|&cost| cost > 0))
    }
}
