//! What the options are. Each gives a value to one *leader*, and to the variables that follow from it: those that
//! are functions of it, and the cells that it covers if it selects a tile.

use super::relation::Relation;
use crate::engine::core::Store;
use crate::engine::lists::Lists;
use crate::model::{Lit, Test, Var};
use crate::union_find::root;

/// A [`crate::model::Shape::Choice`].
pub struct Tile<'a> {
    pub selector: Var,
    pub lits: &'a [Lit],
    pub subsets: &'a [Vec<u32>],
}

/// A *fact* is a variable with one of its values at the root. Facts are numbered by variable and then by value.
pub struct Naming {
    /// By variable, and one more.
    first_facts: Vec<u32>,
    pub facts: Vec<(Var, i64)>,
    /// By option, the facts that it makes true.
    pub makes: Lists<u32>,
    /// By fact, ascending.
    makers: Lists<u32>,
    /// By variable: whether it is a function of another, so that it has its value when that has.
    pub follows: Vec<bool>,
    /// By variable: whether it is a [switch](super::switches), whose first fact has no maker.
    pub is_switch: Vec<bool>,
}

impl Naming {
    /// Takes out the relations that it makes functions. `None` if tiles overlap in a way that options cannot say.
    pub fn new(store: &Store, relations: &mut Vec<Relation>, tiles: &[Tile], is_switch: Vec<bool>) -> Option<Self> {
        let (variables, mut first_facts, mut facts) = (store.values.len(), vec![0], vec![]);
        for var in 0..variables as Var {
            facts.extend(store.iter(var).map(|value| (var, value)));
            first_facts.push(facts.len() as u32);
        }
        let (makes, makers) = <_>::default();
        let mut naming = Self { first_facts, facts, makes, makers, follows: vec![false; variables], is_switch };
        let mut links = Links { implied: vec![], is_implied: vec![false; naming.facts.len()], barred: vec![] };
        links.barred.extend((0..variables).filter(|&var| naming.is_switch[var]).map(|var| naming.first_facts[var]));
        let mut in_tiles = vec![false; variables];
        for tile in tiles {
            tile.lits.iter().for_each(|lit| in_tiles[lit.var as usize] = true);
            naming.link_tile(tile, &mut links)?;
        }
        if tiles.iter().any(|tile| in_tiles[tile.selector as usize]) {
            return None;
        }
        let mut leaders: Vec<Var> = (0..variables as Var).collect();
        relations.retain(|relation| {
            let is_apart = relation.vars.iter().any(|&var| in_tiles[var as usize] || naming.is_switch[var as usize]);
            let is_linked = |from: usize| {
                let (leader, follower) = (root(&mut leaders, relation.vars[from]), relation.vars[1 - from]);
                let may_follow = !naming.follows[follower as usize] && leader != follower;
                let is_linked = may_follow && naming.link_function(relation, from, &mut links);
                if is_linked {
                    (leaders[follower as usize], naming.follows[follower as usize]) = (leader, true);
                }
                is_linked
            };
            is_apart || !(0..2).any(is_linked)
        });
        naming.list_options(&links);
        Some(naming)
    }

    fn link_tile(&self, tile: &Tile, links: &mut Links) -> Option<()> {
        let facts: Vec<Option<u32>> = tile.lits.iter().map(|lit| self.fact(lit.var, lit.value)).collect();
        let is_new = |&fact: &u32| !std::mem::replace(&mut links.is_implied[fact as usize], true);
        if tile.lits.iter().any(|lit| lit.test != Test::Is) || !facts.iter().flatten().all(is_new) {
            return None;
        }
        for choice in self.facts_of(tile.selector) {
            for &lit in tile.subsets.get(self.facts[choice as usize].1 as usize)? {
                links.implied.push((choice, facts[lit as usize]?));
            }
        }
        Some(())
    }

    /// Makes one side follow the side `from`, if it is a function of it.
    fn link_function(&self, relation: &Relation, from: usize, links: &mut Links) -> bool {
        let (sources, targets) = (self.facts_of(relation.vars[from]), self.facts_of(relation.vars[1 - from]));
        let images = |rank| relation.partners(from, rank).filter(|partner| partner.1);
        if (0..sources.len()).any(|rank| images(rank).nth(1).is_some()) {
            return false;
        }
        for (rank, source) in sources.enumerate() {
            match images(rank).next() {
                Some((image, _)) => links.implied.push((source, targets.start + image)),
                None => links.barred.push(source),
            }
        }
        targets.for_each(|fact| links.is_implied[fact as usize] = true);
        true
    }

    /// Each fact that no other implies leads an option.
    fn list_options(&mut self, links: &Links) {
        let implied = Lists::grouped(self.facts.len(), &links.implied);
        let mut is_barred = vec![false; self.facts.len()];
        links.barred.iter().for_each(|&fact| is_barred[fact as usize] = true);
        let (mut made, mut makers) = (vec![], vec![]);
        for leading in (0..self.facts.len() as u32).filter(|&fact| !links.is_implied[fact as usize]) {
            made.clear();
            made.push(leading);
            let mut next = 0;
            while let Some(&fact) = made.get(next) {
                made.extend(&implied[fact as usize]);
                next += 1;
            }
            if made.iter().all(|&fact| !is_barred[fact as usize]) {
                let option = self.makes.push(made.iter().copied());
                makers.extend(made.iter().map(|&fact| (fact, option)));
            }
        }
        self.makers = Lists::grouped(self.facts.len(), &makers);
    }

    pub fn facts_of(&self, var: Var) -> std::ops::Range<u32> {
        self.first_facts[var as usize]..self.first_facts[var as usize + 1]
    }

    #[inline]
    pub fn fact(&self, var: Var, value: i64) -> Option<u32> {
        let range = self.facts_of(var);
        let facts = &self.facts[range.start as usize..range.end as usize];
        // Most domains have no gaps.
        let guess = value.wrapping_sub(facts[0].1) as usize;
        let found = facts.get(guess).is_some_and(|fact| fact.1 == value).then_some(guess);
        Some(range.start + found.or_else(|| facts.binary_search_by_key(&value, |fact| fact.1).ok())? as u32)
    }

    /// The option that turns a switch on, and its values when off and on.
    pub fn switch(&self, var: Var) -> Option<(u32, [i64; 2])> {
        let off = self.is_switch[var as usize].then(|| self.first_facts[var as usize])?;
        Some((self.makers(off + 1)[0], [off, off + 1].map(|fact| self.facts[fact as usize].1)))
    }

    pub fn makers(&self, fact: u32) -> &[u32] {
        &self.makers[fact as usize]
    }

    pub fn leader(&self, option: u32) -> Var {
        self.facts[self.makes[option as usize][0] as usize].0
    }

    /// The variable that leads every one of some ascending options, if one does.
    pub fn common_leader(&self, options: &[u32]) -> Option<Var> {
        // Options are numbered in the order of their leaders.
        Some(self.leader(*options.first()?))
            .filter(|&leader| options.last().is_some_and(|&last| self.leader(last) == leader))
    }

    /// The options that give the variable a value.
    pub fn options_of(&self, var: Var) -> impl Iterator<Item = u32> {
        self.facts_of(var).flat_map(|fact| self.makers(fact)).copied()
    }

    /// The options that make the literal true.
    pub fn supporters(&self, lit: Lit) -> impl Iterator<Item = u32> {
        let facts = self.facts_of(lit.var).filter(move |&fact| lit.admits(self.facts[fact as usize].1));
        facts.flat_map(|fact| self.makers(fact)).copied()
    }
}

struct Links {
    /// The first fact makes the second true.
    implied: Vec<(u32, u32)>,
    /// By fact: whether only others can make it true.
    is_implied: Vec<bool>,
    /// Facts that lead no option: a switch's being off, and those that leave a follower without a value.
    barred: Vec<u32>,
}
