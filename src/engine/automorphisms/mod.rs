//! Automorphisms of a coloured graph, by colour refinement and individualisation. Like saucy, it guesses at each step
//! that whatever need not move stays where it is.

mod partition;

use super::lists::Lists;
use crate::stop::{Stop, Stopped};
use partition::{Link, Partition, Refiner};

/// The most nodes in all the stages together, and the most points in all the generators. Past that, a subgroup will do.
pub const ROOM: usize = 1 << 22;

pub type Permutation = Vec<usize>;

/// The first nodes are the *points*, whose permutations are wanted.
#[derive(Default)]
pub struct Graph {
    colours: Vec<u64>,
    links: Vec<(u32, Link)>,
}

/// A group of automorphisms, as a chain of stabilisers.
#[derive(Default)]
pub struct Group {
    pub generators: Vec<Permutation>,
    /// Each orbit is that of its first point, under a subgroup that fixes the first points of all the orbits before it.
    pub orbits: Vec<Vec<usize>>,
    /// By point, the least point in its orbit under the whole group.
    pub representatives: Vec<usize>,
    /// Whether the work allowed was enough.
    pub is_whole: bool,
    pub work: u64,
}

impl Graph {
    pub fn add_node(&mut self, colour: u64) -> usize {
        self.colours.push(colour);
        self.colours.len() - 1
    }

    /// The edge has a direction. The top bit of its label is ignored.
    pub fn join(&mut self, from: usize, to: usize, label: u64) {
        self.links.extend([(from as u32, (to as u32, label << 1)), (to as u32, (from as u32, label << 1 | 1))]);
    }

    pub fn size(&self) -> usize {
        self.colours.len() + self.links.len()
    }

    /// The permutations of the first `points` nodes that `accept` takes, which must form a group. No point may share a
    /// colour with another node. `allowed` is about the number of edges that may be followed.
    pub fn automorphisms(
        &self,
        points: usize,
        accept: &dyn Fn(&[usize]) -> bool,
        allowed: u64,
        stop: &Stop,
    ) -> Result<Group, Stopped> {
        let links = Lists::grouped(self.colours.len(), &self.links);
        let group = Group { representatives: (0..points).collect(), ..Group::default() };
        let (refiner, colours) = (Refiner::new(&links), &self.colours[..]);
        let mut search = Search { colours, links: &links, refiner, accept, allowed, stop, stages: vec![], group };
        match search.run() {
            Err(Stopped::Budget) => {}
            outcome => search.group.is_whole = outcome.map(|()| true)?,
        }
        search.group.orbits.reverse();
        stop.check().map(|()| Group { work: search.refiner.work + self.size() as u64, ..search.group })
    }
}

struct Search<'a> {
    colours: &'a [u64],
    links: &'a Lists<Link>,
    refiner: Refiner<'a>,
    accept: &'a dyn Fn(&[usize]) -> bool,
    allowed: u64,
    stop: &'a Stop,
    /// The partitions reached by always singling out the least node that has peers, each with that node.
    stages: Vec<(Partition, Option<u32>)>,
    group: Group,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Stopped> {
        let (mut partition, mut nodes) = (self.refiner.by_colour(self.colours), 0..self.colours.len() as u32);
        while let Some(base) = nodes.find(|&node| partition.peers(node).len() > 1) {
            let moves_no_point = self.stages.is_empty() && base as usize >= self.group.representatives.len();
            if moves_no_point || self.stages.len() * self.colours.len() > ROOM {
                break;
            }
            self.poll()?;
            let next = self.refiner.singling_out(&partition, base);
            self.stages.push((std::mem::replace(&mut partition, next), Some(base)));
        }
        self.stages.push((partition, None));
        (0..self.stages.len()).rev().try_for_each(|depth| self.find_orbit(depth))
    }

    fn poll(&self) -> Result<(), Stopped> {
        if self.refiner.work > self.allowed { Err(Stopped::Budget) } else { self.stop.check() }
    }

    /// Adds generators that fix the bases of earlier stages, until they take this one's wherever it can go.
    fn find_orbit(&mut self, depth: usize) -> Result<(), Stopped> {
        let (partition, base) = self.stages[depth].clone();
        let Some(base) = base.filter(|&base| (base as usize) < self.group.representatives.len()) else { return Ok(()) };
        let (mut peers, mut refused) = (partition.peers(base).to_vec(), vec![base]);
        peers.sort_unstable();
        let outcome = peers.iter().try_for_each(|&peer| {
            let orbit_of = |node: &u32| self.group.representatives[*node as usize];
            let has_room = self.group.generators.len() * self.group.representatives.len() < ROOM;
            if has_room && refused.iter().all(|other| orbit_of(other) != orbit_of(&peer)) {
                match self.complete(&partition, peer, depth + 1)? {
                    Some(generator) => self.group.add(generator),
                    None => refused.push(peer),
                }
            }
            Ok(())
        });
        let representatives = &self.group.representatives;
        let peers = peers.into_iter().map(|peer| peer as usize);
        let orbit: Vec<usize> = peers.filter(|&peer| representatives[peer] == representatives[base as usize]).collect();
        self.group.orbits.extend(Some(orbit).filter(|orbit| orbit.len() > 1));
        outcome
    }

    /// An automorphism that takes the stage at `depth` to the partition with `node` singled out.
    fn complete(&mut self, partition: &Partition, node: u32, depth: usize) -> Result<Option<Permutation>, Stopped> {
        let mut untried = vec![(self.refiner.singling_out(partition, node), None)];
        loop {
            let at = depth + untried.len();
            let Some((image, candidates)) = untried.last_mut() else { return Ok(None) };
            self.poll()?;
            if candidates.is_none() {
                let is_alike = image.trace == self.stages[at - 1].0.trace;
                if is_alike && let Some(found) = self.guess(at - 1, image) {
                    return Ok(Some(found));
                }
                let (stage, base) = &self.stages[at - 1];
                let cell = base.filter(|_| is_alike).map(|base| image.cell(stage.cells[base as usize]));
                let mut nodes = cell.unwrap_or_default().to_vec();
                nodes.sort_unstable_by_key(|&node| std::cmp::Reverse((Some(node) != *base, node)));
                *candidates = Some(nodes);
            }
            match candidates.as_mut().and_then(Vec::pop) {
                Some(node) => {
                    let next = self.refiner.singling_out(image, node);
                    untried.push((next, None));
                }
                None => _ = untried.pop(),
            }
        }
    }

    /// Leaves each node that is in the same cell of both, and pairs the others of a cell off in their order.
    fn guess(&mut self, depth: usize, image: &Partition) -> Option<Permutation> {
        let (stage, all) = (&self.stages[depth].0, 0..self.colours.len() as u32);
        let mut moved: Vec<u32> =
            all.clone().filter(|&it| stage.cells[it as usize] != image.cells[it as usize]).collect();
        let (mut targets, mut map) = (moved.clone(), all.collect::<Vec<_>>());
        moved.sort_by_cached_key(|&node| stage.cells[node as usize]);
        targets.sort_by_cached_key(|&node| image.cells[node as usize]);
        moved.iter().zip(targets).for_each(|(&node, target)| map[node as usize] = target);
        self.refiner.work += (map.len() / 4 + 8 * moved.len()) as u64;
        let (mut mapped, mut actual) = (vec![], vec![]);
        let keeps_edges = |&node: &u32| {
            let (node, target) = (node as usize, map[node as usize] as usize);
            mapped.clear();
            mapped.extend(self.links[node].iter().map(|&(other, label)| (map[other as usize], label)));
            self.links[target].clone_into(&mut actual);
            mapped.sort_unstable();
            actual.sort_unstable();
            self.refiner.work += 4 * mapped.len() as u64;
            self.colours[node] == self.colours[target] && mapped == actual
        };
        let is_automorphism = moved.iter().all(keeps_edges);
        let points = map[..self.group.representatives.len()].iter().map(|&point| point as usize);
        is_automorphism.then(|| points.collect::<Permutation>()).filter(|points| (self.accept)(points))
    }
}

impl Group {
    fn add(&mut self, generator: Permutation) {
        let parents = &mut self.representatives;
        let root = |parents: &mut Vec<usize>, mut point: usize| {
            while parents[point] != point {
                parents[point] = parents[parents[point]];
                point = parents[point];
            }
            point
        };
        for (point, &image) in generator.iter().enumerate().filter(|(point, image)| point != *image) {
            let (a, b) = (root(parents, point), root(parents, image));
            parents[a.max(b)] = a.min(b);
        }
        (0..parents.len()).for_each(|point| parents[point] = parents[parents[point]]);
        self.generators.push(generator);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> usize {
        let mut graph = Graph::default();
        (0..nodes).for_each(|_| _ = graph.add_node(0));
        edges.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).for_each(|(from, to)| graph.join(from, to, 0));
        let group = graph.automorphisms(nodes, &|_| true, u64::MAX, &Stop::default()).unwrap();
        group.orbits.iter().map(Vec::len).product()
    }

    #[test]
    fn well_known_graphs_have_their_well_known_groups() {
        let petersen = (0..5).flat_map(|at| [(at, (at + 1) % 5), (at, at + 5), (at + 5, (at + 2) % 5 + 5)]);
        assert_eq!(order(10, petersen), 120);
        let tesseract = (0..16).flat_map(|at| (0..4).map(move |bit| (at, at ^ 1 << bit))).filter(|(a, b)| a < b);
        assert_eq!(order(16, tesseract), 384);
        // Refinement alone cannot tell a hexagon from two triangles.
        let cycles = (0..6).map(|at| (at, (at + 1) % 6)).chain((6..12).map(|at| (at, at / 3 * 3 + (at + 1) % 3)));
        assert_eq!(order(12, cycles), 12 * 72);
        assert_eq!(order(7, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (2, 6)]), 1);
    }
}
