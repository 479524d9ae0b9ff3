//! Common subexpressions of sums. Where a sum has all the terms that define a helper, it takes the helper in their
//! place. It is then shorter, and what is learnt of the helper serves both.

use super::definition::Definition;
use super::{Encoder, is_modest};
use crate::model::{Linear, Lit, Model, Var};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most terms that are looked up in all, after which sums stay as they are.
const MOST_LOOKUPS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Atom {
    Value(Var),
    Truth(Lit),
}

#[derive(Default)]
pub struct Subsums {
    /// By the first atom, the longest first.
    definitions: FxHashMap<Atom, Vec<Definition>>,
    positions: FxHashSet<usize>,
    lookups: usize,
}

impl Subsums {
    pub fn new(model: &Model, encoder: &Encoder) -> Self {
        let is_usable = |Definition { helper, body, .. }: &Definition| {
            let domain = &encoder.domains[*helper as usize];
            let different: FxHashSet<Atom> = atoms(body).map(|term| term.1).collect();
            encoder.is_listed(*helper)
                && is_modest(figures(body).chain([domain.min(), domain.max()]))
                && different.len() == body.length().max(2)
        };
        let definitions = (0..model.constraints.len()).filter_map(|position| Definition::at(model, position));
        let mut this = Self::default();
        for definition in definitions.filter(is_usable) {
            let Some((_, first)) = atoms(&definition.body).next() else { continue };
            this.positions.insert(definition.position);
            let alike = this.definitions.entry(first).or_default();
            alike.insert(alike.partition_point(|it| it.body.length() >= definition.body.length()), definition);
        }
        this
    }

    /// The sum at a position of the model, if helpers can stand for some of its terms.
    pub fn shorten(&mut self, sum: &Linear, position: usize) -> Option<Linear> {
        if self.definitions.is_empty() || sum.length() < 3 || !is_modest(figures(sum)) {
            return None;
        }
        let mut weights = FxHashMap::<Atom, i64>::default();
        atoms(sum).for_each(|(weight, atom)| *weights.entry(atom).or_default() += weight);
        // A definition may rest only on shorter or earlier ones, so that none rests on itself.
        let rank = if self.positions.contains(&position) { (sum.length() - 1, position) } else { (usize::MAX, 0) };
        let mut shorter = Linear { terms: vec![], lits: vec![], ..*sum };
        let candidates = atoms(sum).filter_map(|(_, first)| self.definitions.get(&first)).flatten();
        for Definition { position, helper, body } in candidates {
            let factor =
                atoms(body).next().and_then(|(weight, first)| Some(weights.get(&first)? / weight)).unwrap_or(0);
            let found = atoms(body).take_while(|(weight, atom)| weights.get(atom) == Some(&(factor * weight))).count();
            self.lookups += found + 1;
            if self.lookups > MOST_LOOKUPS {
                return None;
            }
            let is_whole = found == body.length() && factor != 0 && (found, *position) < rank;
            if is_whole && !weights.contains_key(&Atom::Value(*helper)) && !shorter.has_term(*helper) {
                atoms(body).for_each(|term| _ = weights.remove(&term.1));
                shorter.terms.push((factor, *helper));
                shorter.total -= factor * body.total;
            }
        }
        let is_shorter = !shorter.terms.is_empty();
        for (_, atom) in atoms(sum) {
            match (weights.remove(&atom).filter(|&weight| weight != 0), atom) {
                (Some(weight), Atom::Value(var)) => shorter.terms.push((weight, var)),
                (Some(weight), Atom::Truth(lit)) => shorter.lits.push((weight, lit)),
                (None, _) => {}
            }
        }
        is_shorter.then_some(shorter)
    }
}

fn atoms(sum: &Linear) -> impl Iterator<Item = (i64, Atom)> {
    let values = sum.terms.iter().map(|&(weight, var)| (weight, Atom::Value(var)));
    values.chain(sum.lits.iter().map(|&(weight, lit)| (weight, Atom::Truth(lit))))
}

fn figures(sum: &Linear) -> impl Iterator<Item = i64> {
    atoms(sum).map(|term| term.0).chain([sum.total])
}
