//! Requiring a truth to hold.

use super::Lowering;
use crate::compile::term::{Id, Node, Sort};
use crate::eval::deeper;
use crate::int_set::IntSet;
use crate::model::{Lit, Mode, Origin, Shape};

/// The most values of an unknown on which a disjunction is split into clauses.
const LARGEST_PIVOT: u64 = 1024;

impl Lowering {
    /// Requires the truth to hold, unless one of the excuses does.
    pub fn post(&mut self, id: Id, excuses: &[Id], origin: Origin) {
        let node = self.terms[id].node.clone();
        if id == Id::TRUE {
            return;
        }
        if let Node::All(parts) = &node {
            return parts.iter().for_each(|&part| deeper(|| self.post(part, excuses, origin)));
        }
        if id == Id::FALSE || self.ready_lit(id).is_some() {
            return self.clause(&[excuses, &[id]].concat(), origin);
        }
        if !self.is_plain(id) {
            if let Some(clauses) = self.as_clauses(id) {
                return clauses.iter().for_each(|clause| self.clause(&[excuses, clause].concat(), origin));
            }
            if let Some(table) = self.tabulated(id) {
                return self.require(table, excuses, origin);
            }
        }
        match node {
            Node::In(base, set) => self.post_membership(id, base, &set, excuses, origin),
            Node::Predicate(number) => self.post_predicate(id, number, excuses, origin),
            Node::Table(inputs, table) => {
                let shape = self.allowed_rows(&inputs, table, &IntSet::single(1));
                self.require(shape, excuses, origin);
            }
            _ => self.clause(&[excuses, &[id]].concat(), origin),
        }
    }

    /// Whether a truth is a clause or a linear relation on the unknowns themselves.
    fn is_plain(&self, id: Id) -> bool {
        let is_simple = |id: Id| matches!(self.terms[id].node, Node::Unknown(_)) || self.ready_lit(id).is_some();
        let Node::In(base, set) = &self.terms[id].node else { return false };
        match &self.terms[*base].node {
            Node::Unknown(_) => true,
            Node::All(parts) => parts.iter().all(|&part| is_simple(part)),
            Node::Sum(terms, _) => {
                terms.iter().all(|term| is_simple(term.1))
                    && self.relations(*base, set).is_some_and(|relations| {
                        let kinds = || relations.iter().map(|relation| relation.1);
                        terms.len() > 2 || kinds().all(|kind| kind == relations[0].1)
                    })
            }
            _ => false,
        }
    }

    pub(super) fn require(&mut self, shape: Shape, excuses: &[Id], origin: Origin) {
        let excused = self.terms.any(excuses.to_vec());
        let mode = if excused == Id::FALSE { Mode::Always } else { Mode::If(!self.lit(excused)) };
        self.add(shape, mode, origin);
    }

    fn clause(&mut self, truths: &[Id], origin: Origin) {
        if !truths.contains(&Id::TRUE) {
            let possible: Vec<Id> = truths.iter().copied().filter(|&truth| truth != Id::FALSE).collect();
            let lits = self.lits_of(&possible);
            self.add(Shape::Clause(lits), Mode::Always, origin);
        }
    }

    fn post_membership(&mut self, id: Id, base: Id, set: &IntSet, excuses: &[Id], origin: Origin) {
        if let Some(shape) = self.region_equation(base, set) {
            return self.require(shape, excuses, origin);
        }
        if excuses.is_empty() && self.note_count(base, set, origin) {
            return;
        }
        match (self.terms[base].node.clone(), self.relations(base, set)) {
            (Node::All(parts), _) => {
                let options = parts.into_iter().map(|part| self.terms.not(part)).collect();
                self.post_disjunction(options, excuses, origin);
            }
            (Node::Sum(..), Some(relations)) => {
                for (sign, relation, total) in relations {
                    let sum = self.linear(&[(sign, base)], relation, total);
                    self.require(Shape::Linear(sum), excuses, origin);
                }
            }
            (Node::Table(inputs, table), _) if !self.vars.contains_key(&base) => {
                let shape = self.allowed_rows(&inputs, table, set);
                self.require(shape, excuses, origin);
            }
            _ if self.terms[base].sort == Sort::Truth => self.clause(&[excuses, &[id]].concat(), origin),
            _ => {
                let var = self.var(base);
                match self.as_lit(base, var, set) {
                    Some(_) if !excuses.is_empty() => self.clause(&[excuses, &[id]].concat(), origin),
                    _ => self.require(Shape::In(var, set.clone()), excuses, origin),
                }
            }
        }
    }

    /// A sum over a region that must equal a constant or a variable, as one constraint.
    fn region_equation(&mut self, base: Id, set: &IntSet) -> Option<Shape> {
        let total = set.only()?;
        let (region, total) = match self.terms[base].node {
            Node::Sum(ref terms, _) => match terms[..] {
                [(1, other), (-1, region)] if matches!(self.terms[region].node, Node::Region { .. }) => {
                    (region, self.terms.sum([(1, other)], -total)?)
                }
                [(1, region), (-1, other)] => (region, self.terms.sum([(1, other)], total)?),
                _ => return None,
            },
            _ => (base, self.terms.integer(total)),
        };
        let Node::Region { map, anchor, weights } = self.terms[region].node else { return None };
        let total = self.var(total);
        Some(self.region(map, anchor, weights, total))
    }

    fn post_disjunction(&mut self, options: Vec<Id>, excuses: &[Id], origin: Origin) {
        let is_light = |id: &Id| {
            self.ready_lit(*id).is_some() || self.terms[*id].support.as_ref().is_some_and(|support| support.len() == 1)
        };
        let (mut light, heavy): (Vec<Id>, Vec<Id>) = options.into_iter().partition(is_light);
        light.extend(excuses);
        if let [only] = heavy[..] {
            return deeper(|| self.post(only, &light, origin));
        }
        if !self.split_on_pivot(&heavy, &light, origin) {
            self.clause(&[light, heavy].concat(), origin);
        }
    }

    /// Where each option compares one and the same unknown with another, as `x + 1 in ys` does, there is a clause on
    /// the others for each of its values. That prunes far more than one clause of comparisons.
    fn split_on_pivot(&mut self, options: &[Id], excuses: &[Id], origin: Origin) -> bool {
        let pair = |&option: &Id| match &self.terms[option].node {
            Node::In(base, set) if set.only().is_some() => match &self.terms[*base].node {
                Node::Sum(terms, _) if terms.len() == 2 => Some(([terms[0], terms[1]], set.min())),
                _ => None,
            },
            _ => None,
        };
        let Some(pairs) = options.iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty()) else {
            return false;
        };
        let in_all = |id: &Id| pairs.iter().all(|(terms, _)| terms.iter().any(|term| term.1 == *id));
        let usable = |id: &Id| self.terms[*id].range.len() <= LARGEST_PIVOT && self.terms[*id].sort != Sort::Truth;
        let Some(pivot) = pairs[0].0.iter().map(|term| term.1).find(in_all).filter(usable) else { return false };
        let excuses = self.lits_of(excuses);
        let (pivot_var, values) = (self.var(pivot), self.terms[pivot].range.clone());
        for value in values.iter().filter(|&value| !excuses.iter().any(|lit| lit.var == pivot_var && lit.admits(value)))
        {
            let mut lits: Vec<Lit> = excuses.iter().copied().filter(|lit| lit.var != pivot_var).collect();
            lits.push(!Lit::is(pivot_var, value));
            for (terms, total) in &pairs {
                let (own, other) = if terms[0].1 == pivot { (terms[0], terms[1]) } else { (terms[1], terms[0]) };
                let rest = total - own.0 * value;
                if rest % other.0 == 0 && self.terms[other.1].range.contains(rest / other.0) {
                    lits.push(Lit::is(self.var(other.1), rest / other.0));
                }
            }
            self.add(Shape::Clause(lits), Mode::Always, origin);
        }
        true
    }
}
