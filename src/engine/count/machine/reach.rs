//! Connectedness with few nodes to spend: a partial area is dropped once the rest cannot join it up. This is the
//! pruning of Jensen's transfer-matrix method for polyominoes, on any graph.

use super::areas::{Areas, OFF};
use super::{Letter, Machine, Reading, State};
use crate::engine::count::meter::{Meter, Metered};
use crate::engine::count::problem::Problem;
use crate::model::{Constraint, Graph, Linear, Lit, Mode, Relation, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

/// The bound prunes only if at most one node in this many may count.
const SPARSE: usize = 3;
const MOST_NODES: i64 = 60;
const MOST_TARGETS: usize = 4;
/// The bound looks at this many areas at most.
const MOST_AREAS: usize = 8;
const MOST_DISTANCES: usize = 1 << 24;
const FAR: u8 = 100;

/// The state is that of the areas, then the nodes left to spend, and then a bit for each target not yet met. The
/// limit and the targets come from other constraints, which keep their own machines.
pub struct Reach {
    areas: Areas,
    most: i64,
    /// A target is a set of nodes of which one must count. For each node, the bits of those that it is in.
    meets: Vec<i64>,
    targets: usize,
    /// For each place and slot, the fewest later nodes on a way to each slot, and then to each target.
    distances: Vec<Vec<Vec<u8>>>,
}

/// The most of the nodes that a sum lets count, if it counts them all.
fn limit(problem: &Problem, sum: &Linear, nodes: &[Lit]) -> Option<i64> {
    let (open, fixed): (Vec<Lit>, Vec<Lit>) = nodes.iter().partition(|lit| problem.has_choice(lit.var));
    let holds = |lit: &Lit| lit.admits(problem.domain(lit.var).min());
    let (mut uncounted, mut most): (FxHashSet<Lit>, _) = (open.iter().copied().collect(), sum.total);
    if sum.relation == Relation::NotEqual || !sum.terms.is_empty() || uncounted.len() < open.len() {
        return None;
    }
    for &(weight, lit) in &sum.lits {
        if !problem.has_choice(lit.var) {
            most -= weight * i64::from(holds(&lit));
        } else if weight < 0 {
            most -= weight;
        } else {
            uncounted.remove(&lit);
        }
    }
    uncounted.is_empty().then(|| most + fixed.iter().filter(|lit| holds(lit)).count() as i64)
}

impl Reach {
    /// `None` unless the constraint connects nodes, and one of the others lets only a few of them count.
    pub fn of<'a>(
        problem: &Problem,
        constraint: &Constraint,
        others: impl Iterator<Item = &'a Constraint>,
        reading: &Reading,
        meter: &mut Meter,
    ) -> Metered<Option<Self>> {
        let (Shape::Connected { graph, nodes: Some(nodes), edges: None }, Mode::Always) =
            (&constraint.shape, constraint.mode)
        else {
            return Ok(None);
        };
        let node_of: FxHashMap<Lit, usize> = nodes.iter().copied().zip(0..).collect();
        let (mut most, mut targets) = (i64::MAX, vec![]);
        for other in others.filter(|other| other.mode == Mode::Always) {
            meter.spend(1)?;
            match &other.shape {
                Shape::Linear(sum) if sum.lits.len() * 2 >= nodes.len() => {
                    most = most.min(limit(problem, sum, nodes).unwrap_or(most));
                }
                Shape::Clause(lits) if targets.len() < MOST_TARGETS => {
                    targets.extend(lits.iter().map(|lit| node_of.get(lit).copied()).collect::<Option<FxHashSet<_>>>());
                }
                _ => {}
            }
        }
        if !(0..=MOST_NODES).contains(&most) || most as usize * SPARSE > nodes.len() {
            return Ok(None);
        }
        let meets = |node| targets.iter().rfold(0, |bits, target| bits << 1 | i64::from(target.contains(&node)));
        let (areas, meets) = (Areas::of_nodes(graph, nodes, reading), (0..nodes.len()).map(meets).collect());
        let mut reach = Self { areas, most, meets, targets: targets.len(), distances: vec![] };
        let places: Vec<usize> = nodes.iter().map(|lit| reading.place(lit.var)).collect();
        let mut holders = vec![None; reach.areas.slots.count];
        if holders.len().saturating_pow(2).saturating_mul(reading.len()) > MOST_DISTANCES {
            return Ok(None);
        }
        for place in 0..reading.len() {
            meter.spend((holders.len() * nodes.len()) as u64 / 2)?;
            let slots = &reach.areas.slots;
            slots.entering[place].iter().for_each(|&node| holders[slots.of_node[node]] = Some(node));
            slots.leaving[place].iter().for_each(|&slot| holders[slot] = None);
            let from = |start| reach.distances_from(start, graph, &holders, |node| places[node] > place);
            let distances = holders.iter().map(|holder| holder.map(from).unwrap_or_default()).collect();
            reach.distances.push(distances);
        }
        Ok(Some(reach))
    }

    /// A breadth-first search through the nodes that are still open.
    fn distances_from(
        &self,
        start: usize,
        graph: &Graph,
        holders: &[Option<usize>],
        is_open: impl Fn(usize) -> bool,
    ) -> Vec<u8> {
        let (mut costs, mut queue, mut next) = (vec![FAR; graph.links.len()], vec![start], 0);
        costs[start] = 0;
        while let Some(&node) = queue.get(next).filter(|&&node| i64::from(costs[node]) <= self.most) {
            next += 1;
            for other in graph.links[node].iter().map(|link| link.0 as usize) {
                if costs[other] == FAR {
                    costs[other] = costs[node] + u8::from(is_open(other));
                    queue.extend(is_open(other).then_some(other));
                }
            }
        }
        let to_target = |target: usize| {
            queue
                .iter()
                .find(|&&node| is_open(node) && self.meets[node] >> target & 1 == 1)
                .map_or(FAR, |&node| costs[node])
        };
        let to_slots = holders.iter().map(|holder| holder.map_or(FAR, |node| costs[node]));
        to_slots.chain((0..self.targets).map(to_target)).collect()
    }

    /// A lower bound on the nodes still needed: the longest of the shortest ways from an area to an area or a target,
    /// where crossing an area is free (Floyd-Warshall).
    fn needed(&self, place: usize, areas: &[i64], unmet: i64) -> u8 {
        let (mut ways, mut names, mut count) = ([[FAR; MOST_AREAS + MOST_TARGETS]; MOST_AREAS], [0; MOST_AREAS], 0);
        let mut members = smallvec::SmallVec::<[(usize, usize); 16]>::new();
        for (slot, &name) in areas.iter().enumerate().filter(|entry| *entry.1 != OFF) {
            let area = names[..count].iter().position(|&known| known == name).unwrap_or(count);
            if area == MOST_AREAS {
                return 0;
            }
            (names[area], count) = (name, count.max(area + 1));
            let distances = &self.distances[place][slot];
            for &(other_slot, other) in &members {
                let way = ways[area][other].min(distances[other_slot]);
                (ways[area][other], ways[other][area]) = (way, way);
            }
            for (target, &distance) in distances[areas.len()..].iter().enumerate() {
                ways[area][MOST_AREAS + target] = ways[area][MOST_AREAS + target].min(distance);
            }
            ways[area][area] = 0;
            members.push((slot, area));
        }
        for via in (0..count).filter(|_| count > 1) {
            let onward = ways[via];
            for row in &mut ways[..count] {
                let first = row[via];
                for (to, way) in row.iter_mut().enumerate() {
                    *way = (*way).min(first + onward[to]);
                }
            }
        }
        let (goals, mut needed) = ((unmet as u64) << MOST_AREAS | crate::bits::below(count), 0);
        for row in &ways[..count] {
            for goal in crate::bits::ones(goals) {
                needed = needed.max(row[goal]);
            }
        }
        needed
    }
}

impl Machine for Reach {
    fn start(&self) -> State {
        [self.areas.start(), vec![self.most, (1 << self.targets) - 1]].concat()
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let (Some(mut unmet), Some(mut left)) = (state.pop(), state.pop()) else { return false };
        for &node in &self.areas.slots.entering[place] {
            if self.areas.counts(node, value) {
                (left, unmet) = (left - 1, unmet & !self.meets[node]);
            }
        }
        let accepts = left >= 0
            && self.areas.step(place, value, state)
            && i64::from(self.needed(place, &state[..self.areas.slots.count], unmet)) <= left;
        state.extend([left, unmet]);
        accepts
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        self.areas.letter(place, value)
    }
}
