//! The weights of connected areas. An area weighs at least as much as its *core*, the members that are already joined,
//! and at most as much as its *room*, the nodes that may yet be. Both are looked at only near a change, and no further
//! than the largest total that is claimed, so nothing has to be undone.

use super::marks::Marks;
use super::{Outcome, Propagator, Pruned, State, Status, Tier, Trail};
use crate::cnf::{Areas, Bit, Claim};

/// A core with up to this many ways to grow is tested for one that it cannot do without.
const FEW_EXITS: usize = 3;

#[derive(Clone)]
pub struct Measure {
    areas: Areas,
    /// The claims at each node.
    anchored: Vec<Vec<u32>>,
    /// The anchor for each watch on a claim.
    watched_anchors: Vec<u32>,
    /// Room beyond this weight makes no difference.
    most: i64,
    core: Marks,
    exits: Marks,
    room: Marks,
    border: Marks,
    /// The nodes whose core, and whose room, have been dealt with in this call.
    cored: Marks,
    roomed: Marks,
}

/// The strongest bound that an active claim puts on a core, and the bits that make it so.
#[derive(Clone, Copy)]
struct Bound {
    anchor: u32,
    weight: i64,
    bits: [Bit; 2],
}

impl Bound {
    fn new(claim: &Claim, (weight, bit): (i64, Bit)) -> Self {
        Self { anchor: claim.anchor, weight, bits: [claim.active, bit] }
    }
}

impl Measure {
    pub fn new(areas: Areas) -> Self {
        let nodes = areas.members.len();
        let mut anchored = vec![vec![]; nodes];
        for (at, claim) in (0..).zip(&areas.claims) {
            anchored[claim.anchor as usize].push(at);
        }
        let marks = || Marks::new(nodes);
        Self {
            anchored,
            watched_anchors: areas.claims.iter().flat_map(|claim| claim_bits(claim).map(|_| claim.anchor)).collect(),
            most: areas.claims.iter().map(|claim| claim.total.max()).max().unwrap_or(0),
            core: marks(),
            exits: marks(),
            room: marks(),
            border: marks(),
            cored: marks(),
            roomed: marks(),
            areas,
        }
    }

    fn member(&self, node: u32) -> Bit {
        self.areas.members[node as usize]
    }

    fn weight(&self, node: u32) -> i64 {
        self.areas.weights[node as usize].into()
    }

    fn claims<'a>(&'a self, nodes: &'a [u32]) -> impl Iterator<Item = &'a Claim> {
        nodes.iter().flat_map(|&node| &self.anchored[node as usize]).map(|&at| &self.areas.claims[at as usize])
    }

    /// Fills `room` from a node, round `avoided`. Gives its weight if that is short of `enough`.
    fn flood(&mut self, start: u32, avoided: Option<u32>, enough: i64, trail: &mut Trail) -> Option<i64> {
        self.room.restart(start);
        let (mut weight, mut next) = (self.weight(start), 0);
        while weight < enough {
            let Some(&from) = self.room.nodes.get(next) else { return Some(weight) };
            next += 1;
            trail.work += 4;
            for &(node, _) in &self.areas.graph.links[from as usize] {
                if !trail.fails(self.member(node)) && Some(node) != avoided && self.room.insert(node) {
                    weight += self.weight(node);
                }
            }
        }
        None
    }

    /// Why the room, which is complete, goes no further.
    fn walls(&mut self, avoided: Option<u32>) -> Vec<Bit> {
        self.border.clear();
        for &(node, _) in self.room.nodes.iter().flat_map(|&node| &self.areas.graph.links[node as usize]) {
            if !self.room.has(node) && Some(node) != avoided {
                self.border.insert(node);
            }
        }
        self.border.nodes.iter().map(|&node| !self.member(node)).collect()
    }

    fn check_room(&mut self, node: u32, trail: &mut Trail) -> Pruned {
        if self.roomed.has(node) || trail.fails(self.member(node)) {
            return Ok(());
        }
        let weight = self.flood(node, None, self.most, trail);
        self.room.nodes.iter().for_each(|&node| _ = self.roomed.insert(node));
        let Some(weight) = weight else { return Ok(()) };
        let walls = self.walls(None);
        self.claims(&self.room.nodes).try_for_each(|claim| demand(claim, claim.total.at_most(weight), &walls, trail))
    }

    /// Fills `core` from a member, and `exits` with the undecided nodes beside it. Gives its weight.
    fn gather(&mut self, start: u32, trail: &mut Trail) -> i64 {
        self.core.restart(start);
        self.exits.clear();
        let (mut weight, mut next) = (0, 0);
        while let Some(&from) = self.core.nodes.get(next) {
            next += 1;
            weight += self.weight(from);
            self.cored.insert(from);
            for &(node, _) in &self.areas.graph.links[from as usize] {
                if trail.holds(self.member(node)) {
                    self.core.insert(node);
                } else if !trail.fails(self.member(node)) {
                    self.exits.insert(node);
                }
            }
        }
        trail.work += 6 * next as u64;
        weight
    }

    /// Members near `start` that join it to `also`, and with it weigh at least `weight`. It need not be a member itself.
    fn support(&mut self, start: u32, weight: i64, also: u32, trail: &mut Trail) -> Option<Vec<Bit>> {
        self.room.restart(start);
        let (mut parents, mut found, mut next) = (vec![0], self.weight(start), 0);
        while found < weight || !self.room.has(also) {
            let &from = self.room.nodes.get(next)?;
            for &(node, _) in &self.areas.graph.links[from as usize] {
                if trail.holds(self.member(node)) && self.room.insert(node) {
                    found += self.weight(node);
                    parents.push(next);
                }
            }
            next += 1;
            trail.work += 4;
        }
        let mut kept = vec![false; parents.len()];
        let mut missing = weight - self.weight(start);
        let anchor = self.room.nodes.iter().position(|&node| node == also);
        for mut at in anchor.into_iter().chain((0..parents.len()).filter(|&at| self.weight(self.room.nodes[at]) > 0)) {
            if missing <= 0 && Some(at) != anchor {
                break;
            }
            while at > 0 && !kept[at] {
                kept[at] = true;
                missing -= self.weight(self.room.nodes[at]);
                at = parents[at];
            }
        }
        Some(self.room.nodes.iter().zip(kept).filter(|node| node.1).map(|node| self.member(*node.0)).collect())
    }

    fn check_core(&mut self, node: u32, trail: &mut Trail) -> Pruned {
        if self.cored.has(node) || !trail.holds(self.member(node)) {
            return Ok(());
        }
        let weight = self.gather(node, trail);
        let is_unmet = |claim: &&Claim| !trail.fails(claim.active) && !trail.holds(claim.total.at_least(weight));
        let unmet: Vec<Claim> = self.claims(&self.core.nodes).filter(is_unmet).cloned().collect();
        for claim in unmet {
            let needed = weight.min(trail.ceiling(&claim.total).0 + 1);
            if let Some(members) = self.support(claim.anchor, needed, claim.anchor, trail) {
                demand(&claim, claim.total.at_least(needed), &members, trail)?;
            }
        }
        let active = || self.claims(&self.core.nodes).filter(|claim| trail.holds(claim.active));
        let ceiling = active().map(|it| Bound::new(it, trail.ceiling(&it.total))).min_by_key(|bound| bound.weight);
        let floor = active().map(|it| Bound::new(it, trail.floor(&it.total))).min_by_key(|bound| -bound.weight);
        ceiling.map_or(Ok(()), |ceiling| self.keep_out(weight, ceiling, trail))?;
        floor.filter(|floor| weight < floor.weight).map_or(Ok(()), |floor| self.take_in(floor, trail))
    }

    /// Rules out the exits that would bring the core above its ceiling.
    fn keep_out(&mut self, weight: i64, ceiling: Bound, trail: &mut Trail) -> Pruned {
        for at in 0..self.exits.nodes.len() {
            let exit = self.exits.nodes[at];
            let mut links = self.areas.graph.links[exit as usize].iter();
            let may_exceed = weight + self.weight(exit) > ceiling.weight
                || links.any(|link| trail.holds(self.member(link.0)) && !self.core.has(link.0));
            if may_exceed && let Some(members) = self.support(exit, ceiling.weight + 1, ceiling.anchor, trail) {
                trail.imply_because(!self.member(exit), members.into_iter().chain(ceiling.bits))?;
            }
        }
        Ok(())
    }

    /// Takes in the exits without which the core cannot reach its floor.
    fn take_in(&mut self, floor: Bound, trail: &mut Trail) -> Pruned {
        let open = self.exits.nodes.iter().copied().filter(|&exit| !trail.fails(self.member(exit)));
        let open: smallvec::SmallVec<[u32; 8]> = open.collect();
        if open.len() <= FEW_EXITS {
            for exit in open {
                if self.flood(floor.anchor, Some(exit), floor.weight, trail).is_some() {
                    let walls = self.walls(Some(exit));
                    trail.imply_because(self.member(exit), walls.into_iter().chain(floor.bits))?;
                }
            }
        }
        Ok(())
    }
}

/// If the claim is active then `fact` follows from the reason.
fn demand(claim: &Claim, fact: Bit, reason: &[Bit], trail: &mut Trail) -> Pruned {
    if trail.fails(fact) {
        trail.imply_because(!claim.active, reason.iter().copied().chain([!fact]))
    } else if trail.holds(claim.active) {
        trail.imply_because(fact, reason.iter().copied().chain([claim.active]))
    } else {
        Ok(())
    }
}

fn claim_bits(claim: &Claim) -> impl Iterator<Item = Bit> {
    claim.total.rungs[1..].iter().flat_map(|rung| [rung.1, !rung.1]).chain([claim.active])
}

impl Propagator for Measure {
    /// Each member's failing, then each member's holding, then the bits of the claims.
    fn bits(&self) -> Option<Vec<Bit>> {
        let members = self.areas.members.iter().copied();
        let claims = self.areas.claims.iter().flat_map(claim_bits);
        Some(members.clone().map(|member| !member).chain(members).chain(claims).collect())
    }

    fn tier(&self) -> Tier {
        Tier::Costly
    }

    fn propagate(&mut self, State { trail, events, .. }: &mut State) -> Outcome {
        self.cored.clear();
        self.roomed.clear();
        let (graph, nodes) = (self.areas.graph.clone(), self.areas.members.len() as u32);
        for &event in &*events {
            if event < nodes {
                for &(neighbour, _) in &graph.links[event as usize] {
                    self.check_room(neighbour, trail)?;
                    self.check_core(neighbour, trail)?;
                }
            } else {
                let node = event.checked_sub(2 * nodes).map_or(event - nodes, |at| self.watched_anchors[at as usize]);
                self.check_room(node, trail)?;
                self.check_core(node, trail)?;
            }
        }
        Ok(Status::Open)
    }
}
