//! A relation as one loop sees it: polynomials in the loop's unknown, each times a product of inner atoms.

use super::algebra::{Algebra, Atom, Ends, Known, Relation};
use super::univariate::{HIGHEST_POWER, Univariate, times};
use crate::model::Var;
use std::collections::BTreeMap;

/// For one loop.
const MOST_CONDITIONS: usize = 12;
const FACTORS_PER_TICK: usize = 6;

/// What is concluded about the loop's unknown `x`, in the order of use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    /// From `p(x) = 0`.
    Roots,
    /// From `x y + p(x) = 0`, where `y` is any polynomial, `x` divides `p(0)`.
    Divisors,
    /// From `(a x + b) y + p(x) = 0`, `a x + b` divides its resultant with `p`.
    ShiftedDivisors,
    /// From any relation, by interval arithmetic on the inner atoms.
    Bounds { is_equation: bool },
    /// From `m y + a x + b = 0`, a linear congruence modulo `m`.
    Multiples,
    /// From `k y^2 + p(x) = 0`, `-k p(x)` is a square.
    Squares,
}

#[derive(Clone)]
pub struct Condition {
    pub conclusion: Conclusion,
    /// The parts that it needs.
    pub parts: Vec<Atom>,
    /// The first has no inner atom.
    pub groups: Vec<Group>,
    /// About its ticks, without those of the parts.
    pub cost: u64,
}

/// The terms that have the same inner atoms.
#[derive(Clone, Default)]
pub struct Group {
    /// Of the product of those.
    pub range: Ends,
    is_square: bool,
    terms: Vec<Term>,
}

#[derive(Clone)]
struct Term {
    weight: i128,
    power: usize,
    known: Vec<Atom>,
}

impl Group {
    /// By the values of the atoms. `None` on overflow.
    #[inline]
    pub fn polynomial(&self, values: &[i64]) -> Option<Univariate> {
        let mut polynomial = Univariate::default();
        for Term { weight, power, known } in &self.terms {
            let mut factors = known.iter().map(|&atom| values[atom]);
            let word =
                i64::try_from(*weight).ok().and_then(|weight| factors.clone().try_fold(weight, i64::checked_mul));
            let term = word.map(i128::from).or_else(|| factors.try_fold(*weight, |all, it| times(all, it.into())))?;
            polynomial.0[*power] = polynomial.0[*power].checked_add(term)?;
        }
        Some(polynomial)
    }

    fn degree(&self) -> usize {
        self.terms.iter().map(|term| term.power).max().unwrap_or(0)
    }

    fn is_unit(&self) -> bool {
        matches!(&self.terms[..], [Term { weight: 1 | -1, power: 0, known }] if known.is_empty())
    }
}

/// Those for the loop over an unknown.
pub fn conditions(algebra: &Algebra, var: Var, known: Known) -> Vec<Condition> {
    let mut conditions = vec![];
    for relation in algebra.relations.iter().filter(|it| it.provisos.iter().all(|&part| known.has(part))) {
        let groups = groups(algebra, relation, var as Atom, known);
        let degree = groups.iter().map(Group::degree).max().unwrap_or(0);
        if !(1..=HIGHEST_POWER).contains(&degree) {
            continue;
        }
        let is_needed = |&part: &Atom| known.has(part) && relation.atoms().any(|atom| atom == part);
        let parts: Vec<Atom> = algebra.parts.iter().copied().filter(is_needed).collect();
        let factors: usize = groups.iter().flat_map(|group| &group.terms).map(|term| 1 + term.known.len()).sum();
        for conclusion in conclusions(&groups, relation.is_equation) {
            let solving = match conclusion {
                Conclusion::Roots | Conclusion::Bounds { .. } if degree > 2 => 8 * degree * (degree - 2),
                Conclusion::Multiples => 8,
                _ => 2,
            };
            let cost = (solving + groups.len() + factors / FACTORS_PER_TICK) as u64;
            conditions.push(Condition { conclusion, parts: parts.clone(), groups: groups.clone(), cost });
        }
    }
    conditions.sort_by_cached_key(|condition| (condition.conclusion, condition.cost));
    conditions.truncate(MOST_CONDITIONS);
    conditions
}

fn groups(algebra: &Algebra, relation: &Relation, own: Atom, known: Known) -> Vec<Group> {
    let mut groups = BTreeMap::<Vec<Atom>, Vec<Term>>::from([(vec![], vec![])]);
    for (weight, atoms) in &relation.terms {
        let (outer, inner): (Vec<_>, Vec<_>) = atoms.iter().filter(|&&it| it != own).partition(|&&it| known.has(it));
        let power = atoms.len() - outer.len() - inner.len();
        groups.entry(inner).or_default().push(Term { weight: *weight, power, known: outer });
    }
    let group = |(inner, terms): (Vec<Atom>, _)| {
        let is_square = inner.chunk_by(|a, b| a == b).all(|power| power.len().is_multiple_of(2));
        let [min, max] = inner.iter().fold([Some(1); 2], |range, &atom| product(range, algebra.ranges[atom]));
        Group { range: [if is_square { min.max(Some(0)) } else { min }, max], is_square, terms }
    };
    groups.into_iter().map(group).collect()
}

fn product(a: Ends, b: Ends) -> Ends {
    let corner = |i: usize, j: usize| times(a[i]?, b[j]?);
    match [corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)] {
        [least, .., greatest] if a[0].min(b[0]) >= Some(0) => [least.or(Some(0)), greatest],
        corners if corners.contains(&None) => [None; 2],
        corners => [corners.into_iter().flatten().min(), corners.into_iter().flatten().max()],
    }
}

fn conclusions(groups: &[Group], is_equation: bool) -> Vec<Conclusion> {
    let (plain, inner) = (&groups[0], &groups[1..]);
    let mut conclusions = vec![Conclusion::Bounds { is_equation }];
    match inner {
        _ if !is_equation => {}
        [] => return vec![Conclusion::Roots],
        _ if inner.iter().flat_map(|it| &it.terms).all(|term| term.power > 0) => conclusions.push(Conclusion::Divisors),
        [only] if only.degree() == 1 => conclusions.push(Conclusion::ShiftedDivisors),
        _ if inner.iter().all(|group| group.degree() == 0) => {
            let has_modulus = plain.degree() == 1 && !inner.iter().any(Group::is_unit);
            conclusions.extend(has_modulus.then_some(Conclusion::Multiples));
            conclusions.extend(matches!(inner, [only] if only.is_square).then_some(Conclusion::Squares));
        }
        _ => {}
    }
    conclusions
}
