//! A solver's pencil marks: the candidates that no step has ruled out yet.

use super::reasoner::Reasoner;
use super::visible::visible_unknowns;
use crate::engine::Query;
use crate::eval::{Clue, Puzzle};
use crate::model::Lit;
use crate::stop::Stopped;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The sizes of domain that get marks. To rule out one of two values is to place the other.
const MARKED: RangeInclusive<u64> = 3..=32;
/// A value is struck from the rest of an instance without remark only if that has at most so many unknowns.
const LARGEST_HOUSE: usize = 64;

/// The codes, ascending, of each unknown that has marks and no value yet.
pub type Marks = BTreeMap<u32, Vec<i64>>;

#[derive(Default)]
pub struct Pencil {
    pub marks: Marks,
    /// The small instances, each with its unknowns.
    houses: Vec<(u32, Vec<u32>)>,
}

impl Pencil {
    pub fn new(reasoner: &Reasoner, is_known: impl Fn(u32) -> bool) -> Self {
        let (puzzle, guarded) = (&reasoner.puzzle, &reasoner.guarded);
        let codes = |unknown: u32| &puzzle.unknowns[unknown as usize].domain.codes;
        let is_marked =
            |&it: &u32| !is_known(it) && puzzle.composite(it).is_none() && MARKED.contains(&codes(it).len());
        let marks = visible_unknowns(puzzle).filter(is_marked).map(|it| (it, codes(it).iter().collect())).collect();
        let houses = guarded.instances().map(|instance| (instance, guarded.unknowns_of(instance)));
        Self { marks, houses: houses.filter(|house| house.1.len() <= LARGEST_HOUSE).collect() }
    }

    /// For each mark, the fact that would strike it.
    pub fn eliminations(&self) -> impl Iterator<Item = Lit> {
        self.marks.iter().flat_map(|(&unknown, codes)| codes.iter().map(move |&code| !Lit::is(unknown, code)))
    }

    /// The eliminations that have been made at an unknown with marks.
    pub fn struck(&self, puzzle: &Puzzle, unknown: u32) -> Vec<Lit> {
        let Some(left) = self.marks.get(&unknown) else { return vec![] };
        let codes = puzzle.unknowns[unknown as usize].domain.codes.iter();
        codes.filter(|code| !left.contains(code)).map(|code| !Lit::is(unknown, code)).collect()
    }

    pub fn has(&self, elimination: Lit) -> bool {
        self.marks.get(&elimination.var).is_some_and(|codes| codes.contains(&elimination.value))
    }

    pub fn strike(&mut self, eliminations: &[Lit]) {
        for elimination in eliminations {
            self.marks.entry(elimination.var).and_modify(|codes| codes.retain(|&code| code != elimination.value));
        }
    }

    /// Writes a value in, and strikes it wherever one instance plainly forbids its repeat. Gives those eliminations,
    /// which no solver would count as steps.
    pub fn place(&mut self, clue: &Clue, reasoner: &mut Reasoner) -> Result<Vec<Lit>, Stopped> {
        let (puzzle, mut struck) = (reasoner.puzzle.clone(), vec![]);
        self.marks.remove(&clue.unknown);
        for (instance, unknowns) in self.houses.iter().filter(|house| house.1.binary_search(&clue.unknown).is_ok()) {
            let value = puzzle.decode(clue.unknown, clue.code);
            for &other in unknowns {
                let code = puzzle.unknowns[other as usize].domain.code_of(&value);
                let Some(repeat) = code.map(|code| Lit::is(other, code)).filter(|&it| self.has(!it)) else { continue };
                let assume = &[reasoner.guarded.switch(*instance), Lit::is(clue.unknown, clue.code), repeat];
                let query = Query { assume, budget: None, stop: &puzzle.stop };
                if !struck.contains(&!repeat) && reasoner.oracle.guesses(query)?.is_empty() {
                    struck.push(!repeat);
                }
            }
        }
        self.strike(&struck);
        Ok(struck)
    }
}
