//! The tests of generate and test, as polynomial relations that can narrow its loops.

use super::interval::Interval;
use super::narrowing::Fact;
use super::parts::{Part, Parts};
use super::polynomial::{Atom, Polynomial};
use super::reader::Reader;
use crate::engine::generate::{Algebra, Relation};
use crate::eval::{Frame, Puzzle, Task};
use crate::int_set::IntSet;
use crate::program::Kind;
use crate::value::Comparison;
use num_traits::{Signed, ToPrimitive};
use std::collections::BTreeMap;
use std::sync::Arc;

/// For all the tests, and for one.
const STEPS: usize = 4000;
const STEPS_FOR_A_TEST: usize = 1500;
const MOST_TERMS: usize = 64;

#[derive(Default)]
pub struct Reading {
    pub algebra: Arc<Algebra>,
    pub parts: BTreeMap<Atom, Part>,
    pub steps: usize,
}

/// The relations hold within the domains, none of which may be empty.
pub fn read<'t>(puzzle: &Puzzle, domains: &[IntSet], tests: impl Iterator<Item = (Task<'t>, &'t Frame)>) -> Reading {
    let mut reader = Reader::new(puzzle, domains.to_vec(), &[], &[]);
    reader.atoms = (0..).zip(0..domains.len()).collect();
    reader.ranges = domains.iter().map(|it| Interval::between(it.min().into(), it.max().into())).collect();
    reader.parts = Some(Parts::default());
    let (mut relations, mut steps) = (vec![], 0);
    for (task, frame) in tests.filter(|test| may_relate(test.0)) {
        let allowed = STEPS_FOR_A_TEST.min(STEPS - steps);
        reader.steps_left = allowed;
        relations.extend(reader.relations(task, frame));
        steps += allowed - reader.steps_left;
    }
    let mut parts = reader.parts.take().unwrap_or_default().by_atom;
    parts.retain(|&part, _| relations.iter().flat_map(Relation::atoms).any(|atom| atom == part));
    let ranges = reader.ranges.iter().map(|it| [&it.min, &it.max].map(|end| end.finite()?.to_i128())).collect();
    Reading { algebra: Algebra { ranges, parts: parts.keys().copied().collect(), relations }.into(), parts, steps }
}

/// Saves steps for the other tests.
fn may_relate(task: Task) -> bool {
    match &task.split().1.kind {
        Kind::Chain(_, links) => links.iter().any(|link| !matches!(link.0, Comparison::NotEqual | Comparison::NotIn)),
        Kind::CallBuiltin(entry, _) => matches!(entry.name, "divides" | "is_square" | "increasing" | "same"),
        kind => matches!(kind, Kind::Quantified(..) | Kind::Not(_)) || !task.split().0.is_empty(),
    }
}

impl Reader<'_> {
    fn relations(&mut self, task: Task, frame: &Frame) -> Vec<Relation> {
        let facts = self.test(task, frame);
        let definitions = std::mem::take(&mut self.definitions);
        let provisos = self.parts.as_mut().map(|parts| std::mem::take(&mut parts.provisos)).unwrap_or_default();
        let mut polynomials = vec![];
        for fact in facts {
            match fact {
                Fact::Natural(polynomial) => polynomials.push((polynomial, false)),
                Fact::Zero(polynomial) => {
                    polynomials.extend(self.substituted(&polynomial, &definitions).into_iter().map(|it| (it, true)));
                    polynomials.push((polynomial, true));
                }
                Fact::Either(_) | Fact::Power { .. } => {}
            }
        }
        polynomials.into_iter().filter_map(|(it, is_equation)| self.relation(it, is_equation, &provisos)).collect()
    }

    /// Where an equation gives the value of a remainder or a quotient, its definition with that value in its place.
    fn substituted(&self, equation: &Polynomial, definitions: &[Fact]) -> Vec<Polynomial> {
        let mut found = vec![];
        for (atoms, weight) in equation.terms() {
            let &[atom] = atoms else { continue };
            if atom < self.puzzle.unknowns.len() || equation.atoms().filter(|&other| other == atom).count() > 1 {
                continue;
            }
            let Some(own) = Polynomial::atom(atom).times(&Polynomial::constant(weight.clone())) else { continue };
            let rest = equation.clone().minus(&own);
            let over = if weight.is_positive() { rest.negated() } else { rest };
            found.extend(definitions.iter().filter_map(|definition| match definition {
                Fact::Zero(it) if it.atoms().any(|other| other == atom) => it.replacing(atom, &over, &weight.abs()),
                _ => None,
            }));
        }
        found
    }

    /// `None` if it says nothing of an unknown, or is a plain sum, which the model has.
    fn relation(&self, polynomial: Polynomial, is_equation: bool, provisos: &[Atom]) -> Option<Relation> {
        let (is_unknown, parts) = (|atom: Atom| atom < self.puzzle.unknowns.len(), &self.parts.as_ref()?.by_atom);
        let is_plain = polynomial.is_linear() && polynomial.atoms().all(is_unknown);
        (!is_plain && polynomial.atoms().any(is_unknown) && polynomial.terms().len() <= MOST_TERMS).then_some(())?;
        let opaque = polynomial.atoms().filter(|atom| parts.get(atom).is_some_and(|part| part.is_opaque));
        let provisos = provisos.iter().copied().chain(opaque).collect();
        let reduced = polynomial.reduced();
        let terms = reduced.terms().map(|(atoms, weight)| Some((weight.to_i128()?, atoms.to_vec())));
        Some(Relation { terms: terms.collect::<Option<_>>()?, is_equation, provisos })
    }
}
