//! Many conjunctions of few variables, of which some exclude each other. A sweep would have to remember the variables for
//! the conjunctions' sake. As clauses against every two, they leave only residuals, which merge.

use super::Rewritten;
use crate::engine::count::meter::{CHECK, Meter, Metered};
use crate::engine::count::problem::{Part, Problem};
use crate::model::{Constraint, Linear, Lit, Mode, Origin, Relation, Shape};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// There must be this many conjunctions for each other variable.
const DENSITY: usize = if cfg!(test) { 1 } else { 4 };
const LONGEST: usize = 3;
const MOST_CLAUSES: usize = 1 << 17;

/// The truth that a constraint defines as a short conjunction, and the literals that it denies. Definitions have no
/// cycle, so spelling them out comes to an end.
fn conjunction(constraint: &Constraint) -> Option<(Lit, &[Lit])> {
    match (&constraint.shape, constraint.mode, constraint.origin) {
        (Shape::Clause(lits), Mode::Iff(lit), Origin::Definition) if lits.len() <= LONGEST => Some((!lit, lits)),
        _ => None,
    }
}

pub fn abound(problem: &Problem, part: &Part) -> bool {
    let count = part.constraints.iter().filter_map(|entry| conjunction(&problem.model.constraints[entry.0])).count();
    count >= DENSITY * part.vars.len().saturating_sub(count)
}

/// Whether a sum says that at most one of its literals holds.
fn is_exclusion(sum: &Linear) -> bool {
    (sum.relation, sum.total) == (Relation::AtMost, 1) && sum.terms.is_empty() && sum.lits.iter().all(|it| it.0 == 1)
}

impl Rewritten {
    /// Says whether there was any exclusion to spell out. The conjunctions stay defined.
    pub(super) fn spell_out_exclusions(&mut self, meter: &mut Meter) -> Metered<bool> {
        let denials: FxHashMap<Lit, &[Lit]> = self.model.constraints.iter().filter_map(conjunction).collect();
        // The conjunctions of which a constraint allows at most one.
        let excluded = |constraint: &Constraint| {
            let lits: Vec<Lit> = match (&constraint.shape, constraint.mode) {
                (Shape::Linear(sum), Mode::Always) if is_exclusion(sum) => sum.lits.iter().map(|it| it.1).collect(),
                (Shape::Clause(lits), Mode::Always) if lits.len() == 2 => lits.iter().map(|&lit| !lit).collect(),
                _ => return None,
            };
            lits.iter().map(|lit| denials.get(lit).copied()).collect::<Option<Vec<&[Lit]>>>()
        };
        let groups: Vec<_> = self.model.constraints.iter().map(excluded).collect();
        let pairs: usize = groups.iter().flatten().map(|group| group.len().pow(2) / 2).sum();
        if !(1..=MOST_CLAUSES).contains(&pairs) {
            return Ok(false);
        }
        meter.spend(8 * CHECK * pairs as u64)?;
        let (mut constraints, mut seen) = (vec![], BTreeSet::new());
        for (constraint, group) in self.model.constraints.iter().zip(groups) {
            constraints.extend(group.is_none().then(|| constraint.clone()));
            let group = group.unwrap_or_default();
            for (at, later) in group.iter().enumerate() {
                for earlier in &group[..at] {
                    let lits: BTreeSet<Lit> = earlier.iter().chain(*later).copied().collect();
                    let shape = Shape::Clause(lits.iter().copied().collect());
                    constraints.extend(seen.insert(lits).then_some(Constraint { shape, ..*constraint }));
                }
            }
        }
        self.model.constraints = constraints;
        Ok(true)
    }
}
