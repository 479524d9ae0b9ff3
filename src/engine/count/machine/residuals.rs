//! Many small constraints as one machine, which forgets from which of them an obligation came.
//!
//! The constraints share one reduced multi-valued decision diagram, so equal residual constraints are one node. The
//! state is the set of the nodes that have yet to be satisfied.

use super::minimal::Minimal;
use super::{Letter, Machine, Reading, State};
use crate::bits::ones;
use crate::engine::count::classes::Classes;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// What a value leads to, besides another node.
const HOLDS: u32 = u32::MAX - 1;
const FAILS: u32 = u32::MAX;
/// The most nodes that may be outstanding at one place.
const MOST_SLOTS: usize = 2048;
/// The most nodes in all, and the most slots times places.
const MOST_NODES: usize = 1 << 19;
const MOST_CELLS: usize = 1 << 21;
/// One machine steps more slowly than several, which pays if they would have this many times its nodes.
const GOOD_SHARING: f64 = 1.5;

/// The diagram under construction.
pub struct Diagram<'a> {
    reading: &'a Reading,
    /// Each node's place, and what each of that place's values leads to. A node comes after those that it leads to.
    nodes: Vec<(usize, Vec<u32>)>,
    numbers: FxHashMap<(usize, Vec<u32>), u32>,
    roots: Vec<u32>,
    /// The nodes below the roots, counted once for each constraint.
    unshared: usize,
}

impl<'a> Diagram<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        Self { reading, nodes: vec![], numbers: FxHashMap::default(), roots: vec![], unshared: 0 }
    }

    /// Adds a constraint's machine, whose reading is part of the diagram's.
    pub fn add(&mut self, machine: &Minimal, own: &Reading) {
        let (mut below, mut reached) = (vec![HOLDS], FxHashSet::default());
        for (at, &var) in own.vars.iter().enumerate().rev() {
            let place = self.reading.place(var);
            let targets = |row: Vec<Option<usize>>| row.iter().map(|next| next.map_or(FAILS, |at| below[at])).collect();
            below = machine.transitions(at).map(|row| self.node(place, targets(row))).collect();
            reached.extend(below.iter().copied().filter(|&node| node < HOLDS));
        }
        self.roots.push(below.first().copied().unwrap_or(FAILS));
        self.unshared += reached.len().saturating_sub(1);
    }

    pub fn is_too_large(&self) -> bool {
        self.nodes.len() > MOST_NODES
    }

    fn node(&mut self, place: usize, targets: Vec<u32>) -> u32 {
        if targets.iter().all(|&target| target == targets[0]) {
            return targets[0];
        }
        *self.numbers.entry((place, targets)).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as u32 - 1
        })
    }

    /// `None` if the constraints share too little, or leave too much outstanding.
    pub fn finish(self) -> Option<Residuals> {
        // A node has a bit of the state from the first place that leads to it until its own.
        let mut first = vec![usize::MAX; self.nodes.len()];
        for (place, targets) in &self.nodes {
            for &target in targets.iter().filter(|&&target| target < HOLDS) {
                first[target as usize] = first[target as usize].min(*place);
            }
        }
        let shared = first.iter().filter(|&&place| place != usize::MAX).count();
        if self.unshared as f64 <= GOOD_SHARING * shared as f64 || self.roots.contains(&FAILS) {
            return None;
        }
        let mut entering = vec![vec![]; self.reading.len()];
        let mut due = entering.clone();
        for node in (0..self.nodes.len()).filter(|&node| first[node] != usize::MAX) {
            entering[first[node]].push(node);
            due[self.nodes[node].0].push(node);
        }
        let (mut slots, mut count, mut free) = (vec![0; self.nodes.len()], 0, vec![]);
        for (entering, due) in entering.iter().zip(&due) {
            for &node in entering {
                slots[node] = free.pop().unwrap_or(count);
                count = count.max(slots[node] + 1);
            }
            free.extend(due.iter().map(|&node| slots[node]));
        }
        if count > MOST_SLOTS || count * self.reading.len() > MOST_CELLS {
            return None;
        }
        let mut starting = vec![vec![]; self.reading.len()];
        for &root in self.roots.iter().filter(|&&root| root != HOLDS) {
            starting[self.nodes[root as usize].0].push(root as usize);
        }
        let words = count.div_ceil(64);
        let place = |place: usize| self.place(place, &starting[place], &due[place], &slots, words);
        Some(Residuals { places: (0..self.reading.len()).map(place).collect(), words })
    }

    fn place(&self, place: usize, starting: &[usize], due: &[usize], slots: &[usize], words: usize) -> Place {
        let values: Vec<i64> = self.reading.domains[place].iter().collect();
        let mut classes = Classes::new(values.len());
        for &node in starting.iter().chain(due) {
            classes.refine(|at| self.nodes[node].1[at]);
        }
        let bit = |node: usize| (slots[node] / 64, 1 << (slots[node] % 64));
        let set = |bits: &mut [u64], node: usize| bits[bit(node).0] |= bit(node).1;
        let effect = |class: &Vec<usize>| {
            let (mut effect, target) = (Effect::new(words), |node: usize| self.nodes[node].1[class[0]]);
            for &node in starting {
                match target(node) {
                    FAILS => return None,
                    HOLDS => {}
                    next => set(&mut effect.raised, next as usize),
                }
            }
            for &node in due {
                match target(node) {
                    FAILS => set(&mut effect.failing, node),
                    HOLDS => {}
                    next => {
                        set(&mut effect.moving, node);
                        effect.targets[slots[node]] = slots[next as usize] as u16;
                    }
                }
            }
            Some(effect)
        };
        let mut cleared = vec![0; words];
        for &node in due {
            set(&mut cleared, node);
        }
        Place {
            effects: classes.members().iter().map(effect).collect(),
            values,
            letters: classes.into_numbers(),
            cleared,
        }
    }
}

pub struct Residuals {
    places: Vec<Place>,
    words: usize,
}

struct Place {
    /// Ascending.
    values: Vec<i64>,
    /// For each value, its position in `effects`.
    letters: Vec<u32>,
    /// `None` for values that are never allowed.
    effects: Vec<Option<Effect>>,
    /// The bits of the nodes that read this place. None of them is raised here.
    cleared: Vec<u64>,
}

/// What a value does to the bits of a state.
struct Effect {
    failing: Vec<u64>,
    /// Each of these raises its bit in `targets`.
    moving: Vec<u64>,
    targets: Vec<u16>,
    /// By the constraints that begin here.
    raised: Vec<u64>,
}

impl Effect {
    fn new(words: usize) -> Self {
        Self { failing: vec![0; words], moving: vec![0; words], targets: vec![0; 64 * words], raised: vec![0; words] }
    }
}

impl Place {
    fn letter(&self, value: i64) -> u32 {
        self.letters[self.values.partition_point(|&other| other < value)]
    }
}

impl Machine for Residuals {
    fn start(&self) -> State {
        vec![0; self.words]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let place = &self.places[place];
        let Some(effect) = &place.effects[place.letter(value) as usize] else { return false };
        for at in 0..self.words {
            if state[at] as u64 & effect.failing[at] != 0 {
                return false;
            }
            for bit in ones(state[at] as u64 & effect.moving[at]) {
                let target = usize::from(effect.targets[64 * at + bit]);
                state[target / 64] |= 1 << (target % 64);
            }
            state[at] = state[at] & !place.cleared[at] as i64 | effect.raised[at] as i64;
        }
        true
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        smallvec![self.places[place].letter(value).into()]
    }

    fn is_packed(&self) -> bool {
        true
    }
}
