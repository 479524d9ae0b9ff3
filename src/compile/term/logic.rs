//! Making terms that are truths.

use super::{Id, Node, Sort, Terms};
use crate::int_set::IntSet;
use num_integer::Integer;

impl Terms {
    /// Whether the term's code is in the set.
    pub fn within(&mut self, id: Id, set: &IntSet) -> Id {
        let term = &self[id];
        if term.opaque {
            return if set.contains(1) && !set.contains(0) { id } else { Id::OPAQUE };
        }
        let set = set.intersection(&term.range);
        if set.is_empty() || set == term.range {
            return (!set.is_empty()).into();
        }
        if term.sort == Sort::Truth && set.min() == 1 {
            return id;
        }
        match &term.node {
            Node::In(base, inner) => self.within(*base, &inner.complement()),
            Node::Sum(terms, constant) => self.sum_within(id, &terms.clone(), *constant, &set),
            Node::Abs(base) => {
                let mirrored = set.runs().iter().flat_map(|&(min, max)| [(min, max), (-max, -min)]);
                self.within(*base, &IntSet::from_runs(mirrored.collect()))
            }
            Node::Table(inputs, table) if inputs.len() == 1 => {
                let table = &self.tables[*table as usize];
                let causes = table.axes[0].iter().zip(&table.outputs).filter(|(_, output)| set.contains(**output));
                self.within(inputs[0], &causes.map(|(input, _)| *input).collect())
            }
            Node::Element(index, items) if items.iter().filter(|item| self.fixed(item.1).is_none()).count() <= 1 => {
                let (index, items) = (*index, items.clone());
                let cases = items
                    .into_iter()
                    .map(|(key, item)| (key, crate::eval::deeper(|| self.within(item, &set))))
                    .collect();
                self.element(index, cases)
            }
            _ => self.make_truth(Node::In(id, set)),
        }
    }

    fn sum_within(&mut self, id: Id, terms: &[(i64, Id)], constant: i64, set: &IntSet) -> Id {
        let factor = terms.iter().fold(0, |factor: i64, term| factor.gcd(&term.0)) * terms[0].0.signum();
        if constant != 0 || factor != 1 || terms.len() == 1 {
            let divided = |&(min, max): &(i64, i64)| {
                let (low, high) = if factor > 0 { (min, max) } else { (max, min) };
                (Integer::div_ceil(&(low - constant), &factor), Integer::div_floor(&(high - constant), &factor))
            };
            let base = match terms {
                [(_, only)] => *only,
                _ => {
                    self.sum(terms.iter().map(|term| (term.0 / factor, term.1)), 0).expect("it is smaller than the sum")
                }
            };
            return self.within(base, &IntSet::from_runs(set.runs().iter().map(divided).collect()));
        }
        // A sum of truths is at its least or its greatest in only one way.
        let range = self[id].range.clone();
        if terms.iter().all(|term| self[term.1].sort == Sort::Truth) {
            let rest = range.without(set);
            for (end, greatest) in [(range.min(), false), (range.max(), true)] {
                if set.only() == Some(end) || rest.only() == Some(end) {
                    let parts = terms
                        .iter()
                        .map(|&(weight, truth)| self.is(truth, ((weight > 0) == greatest).into()))
                        .collect();
                    let at_end = self.all(parts);
                    return if set.contains(end) { at_end } else { self.not(at_end) };
                }
            }
        }
        self.make_truth(Node::In(id, set.clone()))
    }

    pub fn is(&mut self, id: Id, code: i64) -> Id {
        self.within(id, &IntSet::single(code))
    }

    pub fn at_least(&mut self, id: Id, min: i64) -> Id {
        self.within(id, &IntSet::range(min, i64::MAX))
    }

    pub fn not(&mut self, truth: Id) -> Id {
        if truth.is_truth_constant() { (truth == Id::FALSE).into() } else { self.is(truth, 0) }
    }

    pub fn all(&mut self, truths: Vec<Id>) -> Id {
        // Each part with the term that it restricts, so that the restrictions of one term meet.
        let mut parts: Vec<(Id, Id)> = Vec::new();
        for truth in truths {
            let mut add =
                |part: Id| parts.push((if let Node::In(base, _) = self[part].node { base } else { part }, part));
            match (&self[truth].node, self.fixed(truth)) {
                (_, Some(0)) => return Id::FALSE,
                (_, Some(_)) => {}
                (Node::All(inner), _) => inner.iter().copied().for_each(add),
                _ => add(truth),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        let mut merged = vec![];
        for group in parts.chunk_by(|a, b| a.0 == b.0) {
            let allowed = |part: &(Id, Id)| {
                if let Node::In(_, set) = &self[part.1].node { set.clone() } else { IntSet::single(1) }
            };
            let part = match group {
                [only] => only.1,
                _ => self.within(
                    group[0].0,
                    &group[1..].iter().fold(allowed(&group[0]), |set, part| set.intersection(&allowed(part))),
                ),
            };
            match part {
                Id::FALSE => return Id::FALSE,
                Id::TRUE => {}
                _ => merged.push(part),
            }
        }
        match merged[..] {
            [] => Id::TRUE,
            [only] => only,
            _ => self.make_truth(Node::All(merged)),
        }
    }

    pub fn any(&mut self, truths: Vec<Id>) -> Id {
        let together = |id: &Id| matches!(self[*id].node, Node::Together { .. });
        if truths.len() > 1
            && truths.iter().all(together)
            && let Some(count) = self.count(truths.iter().copied())
        {
            return self.at_least(count, 1);
        }
        let denials = truths.into_iter().map(|truth| self.not(truth)).collect();
        let none = self.all(denials);
        self.not(none)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        if a == Id::TRUE {
            b
        } else if b == Id::TRUE {
            a
        } else {
            self.all(vec![a, b])
        }
    }

    pub fn implies(&mut self, condition: Id, consequence: Id) -> Id {
        if condition == Id::TRUE || consequence == Id::TRUE {
            return consequence;
        }
        let unless = self.not(condition);
        self.any(vec![unless, consequence])
    }

    pub fn iff(&mut self, a: Id, b: Id) -> Id {
        self.equal(a, b).unwrap_or(Id::OPAQUE)
    }

    /// Whether two terms have the same code.
    pub fn equal(&mut self, a: Id, b: Id) -> Option<Id> {
        self.difference_within(a, b, &IntSet::single(0))
    }

    /// Whether `a - b` is in the set. There is no such term if the difference may overflow.
    pub fn difference_within(&mut self, a: Id, b: Id, set: &IntSet) -> Option<Id> {
        let difference = self.sum([(1, a), (-1, b)], 0)?;
        Some(self.within(difference, set))
    }

    /// The parts of a conjunction, or the truth itself.
    pub fn conjuncts(&self, truth: Id) -> Vec<Id> {
        match &self[truth].node {
            Node::All(parts) => parts.iter().flat_map(|&part| self.conjuncts(part)).collect(),
            _ if truth == Id::TRUE => vec![],
            _ => vec![truth],
        }
    }
}
