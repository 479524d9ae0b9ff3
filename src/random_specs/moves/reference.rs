//! The cheapest plans by Dijkstra's search. It shares nothing with the planner but the evaluator.

use crate::diagnostic::Halt;
use crate::eval::moves::Transition;
use crate::eval::{Evaluated, Evaluator, Frame, Instance, Puzzle};
use crate::value::Value;
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};

pub type State = Vec<i64>;

/// A plan's labels, and its states from the start on.
pub type Plan = (Vec<Value>, Vec<State>);

pub struct Edge {
    label: Value,
    pub cost: u128,
    pub next: State,
}

#[derive(Default)]
pub struct Reference {
    start: State,
    pub best: Option<u128>,
    /// A mistake in a state that is cheaper than the best plan, or in a last state. The figures then mean nothing.
    pub mistake: Option<Halt>,
    /// Whether there is a mistake anywhere that a search may look, which is up to a move past the best cost.
    pub may_fail: bool,
    pub costs: BTreeMap<State, u128>,
    /// The moves that lie on cheapest plans.
    edges: BTreeMap<State, Vec<Edge>>,
    /// The number of cheapest plans onward from each state on one.
    onward: BTreeMap<State, BigUint>,
}

pub fn edges_from(puzzle: &Puzzle, state: &State) -> Evaluated<Vec<Edge>> {
    let mut edges = vec![];
    for of in &puzzle.program.moves {
        let mut add = |evaluator: &mut Evaluator, frame: &mut Frame, to: Transition| {
            edges.push(Edge { label: evaluator.whole(&of.label, frame)?, cost: to.cost.into(), next: to.next });
            Ok(())
        };
        Evaluator::new(puzzle, state).transitions(state, of, 0, &mut Frame::new(of.slots), &mut add)?;
    }
    Ok(edges)
}

/// None if the state breaks a rule.
pub fn is_goal(puzzle: &Puzzle, rules: &[Instance], state: &State) -> Evaluated<Option<bool>> {
    let mut evaluator = Evaluator::new(puzzle, state);
    evaluator.keeps(rules)?.then(|| evaluator.is_at_goal()).transpose()
}

/// A mistake that needs no state shows in every state, and is reported even if another statement settles the matter.
fn any_statement_fails(puzzle: &Puzzle, rules: &[Instance], state: &State) -> bool {
    let mut evaluator = Evaluator::new(puzzle, state);
    rules.iter().any(|rule| evaluator.holds(rule).is_err())
        || puzzle.program.goals.iter().any(|goal| evaluator.test(goal).is_err())
        || edges_from(puzzle, state).is_err()
}

impl Reference {
    /// None if the declarations have a mistake, or if it would take more than `most` states.
    pub fn search(puzzle: &Puzzle, most: usize) -> Option<Self> {
        let (start, rules) = (puzzle.start().ok()?, puzzle.instances().ok()?);
        let may_fail = any_statement_fails(puzzle, &rules, &start);
        let mut this = Reference { start: start.clone(), may_fail, ..Reference::default() };
        let (mut open, mut expanded) = (BTreeSet::from([(0, start)]), vec![]);
        while let Some((cost, state)) = open.pop_first() {
            if this.costs.len() > most {
                return None;
            } else if this.costs.contains_key(&state) {
                continue;
            }
            this.costs.insert(state.clone(), cost);
            let is_needed = this.best.is_none_or(|best| cost <= best);
            match is_goal(puzzle, &rules, &state) {
                Err(fault) => this.note(fault.into(), is_needed),
                Ok(Some(true)) if is_needed => {
                    this.best = Some(cost);
                    this.onward.insert(state, 1_u8.into());
                }
                Ok(Some(false)) if is_needed => {
                    let edges = edges_from(puzzle, &state);
                    open.extend(edges.iter().flatten().map(|edge| (cost + edge.cost, edge.next.clone())));
                    expanded.push((state, edges));
                }
                Ok(_) => {}
            }
        }
        for (state, edges) in expanded.into_iter().rev() {
            match edges {
                Ok(edges) => this.add_plans(state, edges),
                Err(fault) => this.note(fault.into(), this.best.is_none_or(|best| this.costs[&state] < best)),
            }
        }
        Some(this)
    }

    fn note(&mut self, mistake: Halt, is_needed: bool) {
        self.may_fail = true;
        self.mistake = is_needed.then_some(mistake).or(self.mistake.take());
    }

    /// Keeps the moves that lie on cheapest plans. The plans from all dearer states are known.
    fn add_plans(&mut self, state: State, mut edges: Vec<Edge>) {
        let cost = self.costs[&state];
        edges.retain(|edge| self.onward.contains_key(&edge.next) && cost + edge.cost == self.costs[&edge.next]);
        if !edges.is_empty() {
            self.onward.insert(state.clone(), edges.iter().map(|edge| &self.onward[&edge.next]).sum());
            self.edges.insert(state, edges);
        }
    }

    pub fn count(&self) -> BigUint {
        self.onward.get(&self.start).cloned().unwrap_or_default()
    }

    /// The first plans, in the order of their passes.
    pub fn plans(&self, most: usize) -> Vec<Plan> {
        let (mut plans, mut pending) = (vec![], vec![(vec![], vec![self.start.clone()])]);
        while let Some((labels, states)) = pending.pop().filter(|_| self.best.is_some() && plans.len() < most) {
            match self.edges.get(&states[labels.len()]) {
                None => plans.push((labels, states)),
                Some(edges) => pending.extend(edges.iter().rev().map(|Edge { label, next, .. }| {
                    let labels = labels.iter().chain([label]).cloned().collect();
                    (labels, states.iter().chain([next]).cloned().collect())
                })),
            }
        }
        plans
    }

    pub fn is_cheapest(&self, (labels, states): &Plan) -> bool {
        let is_edge = |(label, pair): (&Value, &[State])| {
            let mut edges = self.edges.get(&pair[0]).into_iter().flatten();
            edges.any(|edge| edge.label == *label && edge.next == pair[1])
        };
        let last = &states[labels.len()];
        states[0] == self.start
            && labels.iter().zip(states.windows(2)).all(is_edge)
            && self.onward.contains_key(last)
            && !self.edges.contains_key(last)
    }
}
