//! Depth-first search over options: pick all that are forced, then branch on the need with the fewest. The state is
//! copied at a branch, so nothing has to be undone.

use super::board::Board;
use super::chains::{Chains, Joined};
use super::{Matrix, Search};
use crate::bits;
use crate::engine::search::run::{Cut, Estimate, Harvest, Kernel, Meter, Method};
use crate::engine::search::split::{Outline, log2_in_256ths};
use crate::engine::search::vector::{Aligned, Lane, Vectors, vectorized};
use crate::model::{Lit, Test};
use crate::stop::Stopped;
use fearless_simd::Fallback;
use fearless_simd::prelude::*;
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::sync::Arc;

const DESCENTS: u32 = 64;
/// Branches this near the root decide much of the tree's size, so they are chosen with more care.
const CAREFUL_DEPTH: usize = 6;

/// A branch that was taken by picking an option. The other branch strikes it.
struct Branch {
    /// The position of the option in [`Walk::picked`].
    pick: usize,
    chains: usize,
}

enum Node {
    Dead,
    Solved,
    /// With the need to branch on.
    Open(usize),
}

pub struct Walk<B: Board> {
    matrix: Arc<Matrix>,
    board: Arc<B>,
    vectors: Vectors,
    /// A state for each branch, and the current one last.
    states: Aligned<B::Word>,
    /// In the same way, the needs that no picked option meets.
    open: Vec<u64>,
    singles: Vec<u64>,
    branches: Vec<Branch>,
    picked: Vec<u32>,
    /// How many of the picked options the state has taken in.
    applied: usize,
    /// By option, the last round of forced picks that it was in.
    stamps: Vec<u64>,
    round: u64,
    chains: Chains,
    values: Vec<i64>,
    /// How many of the picked options `values` has taken in.
    written: usize,
    /// Each switch, with its value when off.
    switches: Vec<(usize, i64)>,
    dice: Option<Pcg32>,
}

impl<B: Board> Walk<B> {
    pub fn new(matrix: Arc<Matrix>, board: Arc<B>, vectors: Vectors) -> Self {
        let vars = 0..matrix.naming.follows.len();
        let switches = vars.filter_map(|var| Some((var, matrix.naming.switch(var as u32)?.1[0])));
        Self {
            vectors,
            states: Aligned::zeroed(8 * board.start().len()),
            open: vec![],
            singles: vec![0; matrix.needs.len().div_ceil(64)],
            branches: vec![],
            picked: vec![],
            applied: 0,
            stamps: vec![0; matrix.meets.len()],
            round: 0,
            chains: Chains::new(matrix.circuit.as_ref().map_or(0, |circuit| circuit.nodes)),
            values: vec![0; matrix.naming.follows.len()],
            written: 0,
            dice: None,
            switches: switches.collect(),
            matrix,
            board,
        }
    }

    #[inline(always)]
    fn state(&self) -> std::ops::Range<usize> {
        let length = self.board.start().len();
        self.branches.len() * length..(self.branches.len() + 1) * length
    }

    #[inline(always)]
    fn pick(&mut self, option: u32) {
        let open = &mut self.open[self.branches.len() * self.singles.len()..];
        self.matrix.meets[option as usize].iter().for_each(|&(need, _)| bits::remove(open, need as usize));
        self.picked.push(option);
    }

    /// Picks forced options until there are none.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, meter: &mut Meter) -> Result<Node, Stopped> {
        let (range, words) = (self.state(), self.singles.len());
        let (board, matrix, singles) = (&*self.board, &*self.matrix, &mut self.singles[..]);
        let (state, open) = (&mut self.states[range], &mut self.open[self.branches.len() * words..][..words]);
        let (round_steps, pick_steps) = board.steps();
        loop {
            let fresh = &self.picked[self.applied..];
            self.applied = self.picked.len();
            meter.spend(round_steps + pick_steps * fresh.len() as u64)?;
            if let Some(circuit) = &matrix.circuit {
                for arc in fresh.iter().filter_map(|&option| circuit.arcs[option as usize]) {
                    match self.chains.join(circuit, arc) {
                        Joined::Chain(Some(closing)) => B::strike(matrix, state, closing),
                        Joined::Chain(None) => {}
                        Joined::Broken => return Ok(Node::Dead),
                    }
                }
            }
            if !board.apply(simd, state, fresh, open, singles) {
                return Ok(Node::Dead);
            }
            // Most forced options are forced by several needs. A stamp drops the repeats without a branch, and without
            // making each need wait for the last.
            self.round += 1;
            let forced = singles.iter().zip(&*open).map(|(singles, open)| (singles & open).count_ones() as usize);
            let mut end = self.applied;
            self.picked.resize(end + forced.sum::<usize>(), 0);
            for word in 0..words {
                for bit in bits::ones(singles[word] & open[word]) {
                    let option = board.options(state, word * 64 + bit).next().unwrap_or_default();
                    self.picked[end] = option;
                    end += usize::from(std::mem::replace(&mut self.stamps[option as usize], self.round) != self.round);
                }
            }
            self.picked.truncate(end);
            for &option in &self.picked[self.applied..] {
                matrix.meets[option as usize].iter().for_each(|&(need, _)| bits::remove(open, need as usize));
            }
            if self.applied == self.picked.len() {
                let is_solved = open.iter().all(|&word| word == 0);
                return Ok(if is_solved {
                    Node::Solved
                } else {
                    Node::Open(board.scarcest(simd, state, open, self.branches.len() < CAREFUL_DEPTH))
                });
            }
        }
    }

    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, option: u32) {
        let (state, words) = (self.state(), self.singles.len());
        self.states.grow_to(state.end + state.len());
        let (old, new) = self.states[state.start..].split_at_mut(state.len());
        let width = <B::Word as Lane>::Vector::<S>::LEN;
        for (old, new) in old.chunks_exact(width).zip(new.chunks_exact_mut(width)) {
            <B::Word as Lane>::Vector::<S>::from_slice(simd, old).store_slice(new);
        }
        for word in self.open.len() - words..self.open.len() {
            self.open.push(self.open[word]);
        }
        self.branches.push(Branch { pick: self.picked.len(), chains: self.chains.mark() });
        self.pick(option);
    }

    /// Goes back to the last branch, and returns the option that it picked.
    #[inline(always)]
    fn retreat(&mut self) -> Option<u32> {
        let branch = self.branches.pop()?;
        let option = self.picked[branch.pick];
        self.picked.truncate(branch.pick);
        self.open.truncate(self.open.len() - self.singles.len());
        (self.applied, self.written) = (branch.pick, self.written.min(branch.pick));
        self.chains.undo(branch.chains);
        Some(option)
    }

    #[inline(always)]
    fn strike(&mut self, option: u32) {
        let state = self.state();
        B::strike(&self.matrix, &mut self.states[state], option);
    }

    #[inline(never)]
    fn draw(&mut self, need: usize) -> Option<u32> {
        self.board.options(&self.states[self.state()], need).choose(self.dice.as_mut()?)
    }

    fn solution(&mut self) -> &[i64] {
        let naming = &self.matrix.naming;
        for &(var, off) in &self.switches {
            (self.values[var], self.written) = (off, 0);
        }
        for &fact in self.picked[self.written..].iter().flat_map(|&option| &naming.makes[option as usize]) {
            let (var, value) = naming.facts[fact as usize];
            self.values[var as usize] = value;
        }
        self.written = self.picked.len();
        &self.values
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        loop {
            meter.may_pause(harvest)?;
            match self.settle(simd, meter)? {
                Node::Open(need) => {
                    let option = match self.dice {
                        Some(_) => self.draw(need),
                        None => self.board.options(&self.states[self.state()], need).next(),
                    };
                    meter.nodes[Method::Options as usize] += 1;
                    self.branch(simd, option.unwrap_or_default());
                    continue;
                }
                Node::Solved if harvest.only_counts() => harvest.add(1)?,
                Node::Solved => harvest.take(self.solution())?,
                Node::Dead => {}
            }
            let Some(option) = self.retreat() else { return Ok(()) };
            self.strike(option);
        }
    }

    /// Knuth's method.
    #[inline(always)]
    fn probe<S: Simd>(&mut self, simd: S, meter: &mut Meter) -> Result<Estimate, Stopped> {
        let (mut dice, mut estimate) = (Pcg32::seed_from_u64(0), Estimate::default());
        for _ in 0..DESCENTS {
            let mut weight = 1.0 / f64::from(DESCENTS);
            loop {
                let before = meter.steps;
                let node = self.settle(simd, meter)?;
                estimate.steps += weight * (meter.steps - before) as f64;
                match node {
                    Node::Open(need) => {
                        let options: Vec<u32> = self.board.options(&self.states[self.state()], need).collect();
                        weight *= options.len() as f64;
                        self.branch(simd, options[dice.random_range(0..options.len() as u32) as usize]);
                    }
                    Node::Solved => break estimate.solutions += weight,
                    Node::Dead => break,
                }
            }
            if self.branches.is_empty() {
                break;
            }
            while self.retreat().is_some() {}
        }
        Ok(estimate)
    }
}

impl<B: Board> Kernel for Walk<B> {
    fn start(&mut self, facts: &[Lit]) {
        let matrix = self.matrix.clone();
        let naming = &matrix.naming;
        self.branches.clear();
        self.picked.clear();
        self.chains.undo(0);
        (self.applied, self.written) = (0, 0);
        self.states[..self.board.start().len()].copy_from_slice(self.board.start());
        self.open.clear();
        self.open.extend((0..self.singles.len()).map(|word| bits::below(matrix.needs.len() - 64 * word)));
        for &lit in facts {
            let fact = naming.fact(lit.var, lit.value).filter(|_| lit.test == Test::Is);
            let makers = fact.map_or(&[][..], |fact| naming.makers(fact));
            if let Some((option, [off, on])) = naming.switch(lit.var) {
                if !lit.admits(off) && !self.picked.contains(&option) {
                    self.pick(option);
                }
                if !lit.admits(on) {
                    self.strike(option);
                }
            } else if let &[option] = makers
                && bits::has(&self.open, matrix.meets[option as usize][0].0 as usize)
            {
                self.pick(option);
            } else if let Some(leader) = naming.common_leader(makers) {
                naming
                    .options_of(leader)
                    .filter(|option| makers.binary_search(option).is_err())
                    .for_each(|option| self.strike(option));
            } else {
                naming.supporters(!lit).for_each(|option| self.strike(option));
            }
        }
    }

    fn resume(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        vectorized!(self.vectors, simd => self.search(simd, meter, harvest))
    }

    fn estimate(&mut self, meter: &mut Meter) -> Result<Estimate, Stopped> {
        vectorized!(self.vectors, simd => self.probe(simd, meter))
    }
}

impl<B: Board> Search for Walk<B> {
    fn shuffle(&mut self, is_random: bool) {
        self.dice = is_random.then(|| Pcg32::seed_from_u64(0));
    }

    fn outline(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<Option<Outline>, Stopped> {
        self.start(facts);
        // The portable path is quick enough here, and saves compiling the kernel once more for each width.
        let need = match self.settle(Fallback::new(), meter)? {
            Node::Dead => return Ok(None),
            Node::Solved => return Ok(Some(Outline { bulk: 0, branches: vec![] })),
            Node::Open(need) => need,
        };
        let (matrix, options) = (&*self.matrix, |need| self.board.options(&self.states[self.state()], need));
        let bulk = bits::members(&self.open).map(|need| log2_in_256ths(options(need).count() as u64)).sum();
        let branch = |option: u32| {
            matrix.describe(option).filter(|_| matrix.excludes[option as usize].contains(&matrix.needs[need]))
        };
        Ok(Some(Outline { bulk, branches: options(need).map(branch).collect::<Option<_>>().unwrap_or_default() }))
    }
}
