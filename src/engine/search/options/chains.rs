//! Keeps the arcs of a circuit from closing a cycle early.

use super::naming::Naming;
use crate::model::Var;

const NODES: usize = 512;

pub struct Circuit {
    pub nodes: usize,
    /// By option.
    pub arcs: Vec<Option<(u16, u16)>>,
    /// By `from * nodes + to`.
    options: Vec<Option<u32>>,
}

impl Circuit {
    /// `None` unless arcs and their options go one to one.
    pub fn new(next: &[Var], codes: &[i64], naming: &Naming) -> Option<Self> {
        let nodes = Some(next.len()).filter(|&nodes| nodes <= NODES)?;
        let (mut arcs, mut options) = (vec![None; naming.makes.len()], vec![None; nodes * nodes]);
        for (from, &var) in next.iter().enumerate() {
            for fact in naming.facts_of(var) {
                let to = codes.iter().position(|&code| code == naming.facts[fact as usize].1)?;
                let &[option] = naming.makers(fact) else { return None };
                options[from * nodes + to] = Some(option);
                if arcs[option as usize].replace((from as u16, to as u16)).is_some() {
                    return None;
                }
            }
        }
        Some(Self { nodes, arcs, options })
    }

    #[inline]
    fn option(&self, from: u16, to: u16) -> Option<u32> {
        self.options[usize::from(from) * self.nodes + usize::from(to)]
    }
}

/// The chains that the picked arcs make.
pub struct Chains {
    /// For a node at an end of a chain, the node at the other.
    other_end: Vec<u16>,
    /// For each arc picked, the first and the last node of the chain that it made, and its own ends.
    joins: Vec<[u16; 4]>,
}

pub enum Joined {
    /// The option that would close the chain early, if there is one.
    Chain(Option<u32>),
    /// The arcs make a short cycle, or two share an end.
    Broken,
}

impl Chains {
    pub fn new(nodes: usize) -> Self {
        Self { other_end: (0..nodes as u16).collect(), joins: vec![] }
    }

    /// Arcs that share an end may go unnoticed here, but they also exclude each other.
    #[inline]
    pub fn join(&mut self, circuit: &Circuit, (from, to): (u16, u16)) -> Joined {
        let (first, last) = (self.other_end[usize::from(from)], self.other_end[usize::from(to)]);
        let missing = circuit.nodes - self.joins.len() - 1;
        if first == to {
            return if missing == 0 { Joined::Chain(None) } else { Joined::Broken };
        }
        if missing == 0 || (self.other_end[usize::from(first)], self.other_end[usize::from(last)]) != (from, to) {
            return Joined::Broken;
        }
        self.joins.push([first, last, from, to]);
        (self.other_end[usize::from(first)], self.other_end[usize::from(last)]) = (last, first);
        Joined::Chain(circuit.option(last, first).filter(|_| missing > 1))
    }

    pub fn mark(&self) -> usize {
        self.joins.len()
    }

    #[inline]
    pub fn undo(&mut self, mark: usize) {
        for [first, last, from, to] in self.joins.drain(mark..).rev() {
            (self.other_end[usize::from(first)], self.other_end[usize::from(last)]) = (from, to);
        }
    }
}
