//! Common subexpressions of sums. Where a sum has all the terms that define a helper, it takes the helper in their
//! place. It is then shorter, and what is learnt of the helper serves both.

use crate::model::{Constraint, Linear, Lit, Mode, Model, Relation, Role, Shape, Var};
use rustc_hash::FxHashMap;

/// The most terms that are looked up in all, after which sums stay as they are.
const MOST_LOOKUPS: usize = 2_000_000;
/// No weight, total or value of a helper that takes part is further from 0, so that nothing overflows.
const MODEST: i64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Atom {
    Value(Var),
    Truth(Lit),
}

/// `helper` is `constant` plus the weighted atoms of `body`.
struct Definition {
    position: usize,
    helper: Var,
    body: Vec<(i64, Atom)>,
    constant: i64,
}

pub struct Subsums<'a> {
    model: &'a Model,
    /// By the first atom, the longest first.
    definitions: FxHashMap<Atom, Vec<Definition>>,
    /// The helper that the constraint at a position defines.
    defined: FxHashMap<usize, Var>,
    lookups: usize,
}

impl<'a> Subsums<'a> {
    pub fn new(model: &'a Model, is_listed: impl Fn(Var) -> bool) -> Self {
        let mut this = Self { model, definitions: FxHashMap::default(), defined: FxHashMap::default(), lookups: 0 };
        let mut found: Vec<_> = (0..model.constraints.len()).filter_map(|at| definition(model, at)).collect();
        found.sort_by_key(|it| std::cmp::Reverse(it.body.len()));
        for definition in found.into_iter().filter(|it| is_listed(it.helper)) {
            this.defined.insert(definition.position, definition.helper);
            this.definitions.entry(definition.body[0].1).or_default().push(definition);
        }
        this
    }

    /// The sum at a position, if helpers can stand for some of its terms.
    pub fn shorten(&mut self, position: usize) -> Option<Linear> {
        let Shape::Linear(sum) = &self.model.constraints[position].shape else { return None };
        if self.definitions.is_empty() || sum.length() < 3 || !is_modest(sum) {
            return None;
        }
        let mut weights = FxHashMap::<Atom, i64>::default();
        atoms(sum).for_each(|(weight, atom)| *weights.entry(atom).or_default() += weight);
        // A definition may rest only on shorter or earlier ones, so that none rests on itself.
        let rank = if self.defined.contains_key(&position) { (sum.length() - 1, position) } else { (usize::MAX, 0) };
        let mut shorter = Linear { terms: vec![], lits: vec![], ..*sum };
        for (_, first) in atoms(sum) {
            for Definition { position, helper, body, constant } in self.definitions.get(&first).into_iter().flatten() {
                self.lookups += 1;
                let Some(factor) = weights.get(&first).map(|weight| weight / body[0].0) else { break };
                let is_there = |&(weight, atom): &(i64, Atom)| {
                    self.lookups += 1;
                    self.lookups < MOST_LOOKUPS && weights.get(&atom) == Some(&(factor * weight))
                };
                if factor != 0
                    && (body.len(), *position) < rank
                    && body.iter().all(is_there)
                    && !sum.has_term(*helper)
                    && !shorter.has_term(*helper)
                {
                    body.iter().for_each(|term| _ = weights.remove(&term.1));
                    shorter.terms.push((factor, *helper));
                    shorter.total += factor * constant;
                }
                if self.lookups >= MOST_LOOKUPS {
                    return None;
                }
            }
        }
        if shorter.terms.is_empty() {
            return None;
        }
        for (_, atom) in atoms(sum) {
            match (weights.remove(&atom).filter(|&weight| weight != 0), atom) {
                (Some(weight), Atom::Value(var)) => shorter.terms.push((weight, var)),
                (Some(weight), Atom::Truth(lit)) => shorter.lits.push((weight, lit)),
                (None, _) => {}
            }
        }
        Some(shorter)
    }
}

fn atoms(sum: &Linear) -> impl Iterator<Item = (i64, Atom)> {
    let values = sum.terms.iter().map(|&(weight, var)| (weight, Atom::Value(var)));
    values.chain(sum.lits.iter().map(|&(weight, lit)| (weight, Atom::Truth(lit))))
}

fn is_modest(sum: &Linear) -> bool {
    atoms(sum).map(|term| term.0).chain([sum.total]).all(|figure| figure.abs() <= MODEST)
}

/// An equation defines its latest variable, if that is a helper with a weight of 1 or -1.
fn definition(model: &Model, position: usize) -> Option<Definition> {
    let Constraint { shape: Shape::Linear(sum), mode: Mode::Always, .. } = &model.constraints[position] else {
        return None;
    };
    let &(sign, helper) = sum.terms.iter().max_by_key(|term| term.1)?;
    let (domain, role) = (model.domain(helper), model.variables[helper as usize].role);
    let is_small = !domain.is_empty() && domain.min() >= -MODEST && domain.max() <= MODEST;
    if role != Role::Helper || sum.relation != Relation::Equal || sign.abs() != 1 || !is_small || !is_modest(sum) {
        return None;
    }
    let body: Vec<_> =
        atoms(sum).filter(|term| term.1 != Atom::Value(helper)).map(|(weight, atom)| (-sign * weight, atom)).collect();
    let is_plain =
        body.len() >= 2 && body.iter().map(|term| term.1).collect::<rustc_hash::FxHashSet<_>>().len() == body.len();
    is_plain.then_some(Definition { position, helper, body, constant: sign * sum.total })
}
