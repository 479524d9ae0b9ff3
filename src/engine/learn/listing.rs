//! Lists solutions without a growing heap of blocking clauses.
//!
//! A solution is excluded by an ordinary conflict, so the search goes on from where it is, and the clause is thrown
//! away in time like any other. A set of the solutions seen catches one that comes up again. When that set is full,
//! the search is cut in two by a literal, and each part takes only its own half of the set.

use super::session::Session;
use crate::cnf::Bit;
use crate::engine::core::{Ending, Response, Trail};
use crate::engine::{Query, Visitor};
use crate::model::{Lit, Role, Var};
use crate::stop::Stopped;
use rustc_hash::FxHashSet;

/// The most solutions that are remembered for one part, and the most values in them.
const SEEN_SOLUTIONS: usize = 512;
const SEEN_VALUES: usize = 1 << 20;

/// The solutions under some assumptions, and the visible values of those already visited.
struct Part {
    assume: Vec<Lit>,
    seen: FxHashSet<Vec<i64>>,
}

struct Listing<'a> {
    session: &'a mut Session,
    query: Query<'a>,
    visible: Vec<Var>,
    /// Assumed throughout, and part of every exclusion, so that what is learnt from those ends with the listing.
    switch: Bit,
}

pub fn list(session: &mut Session, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
    session.tidy();
    let visible =
        session.encoding.model.variables.iter().zip(0..).filter(|(variable, _)| variable.role == Role::Visible);
    let visible = visible.map(|(_, var)| var).collect();
    let mut listing = Listing { switch: session.switch(), session, query, visible };
    let outcome = listing.run(visit);
    listing.session.retire(listing.switch);
    outcome
}

impl Listing<'_> {
    fn run(&mut self, visit: &mut Visitor) -> Result<(), Stopped> {
        let mut parts = vec![Part { assume: self.query.assume.to_vec(), seen: FxHashSet::default() }];
        while let Some(mut part) = parts.pop() {
            if self.session.tidy() {
                self.switch = self.session.switch();
            }
            let mut broken_off = false;
            let ending = self.search(&mut part, &mut |values| {
                let flow = visit(values);
                broken_off = flow.is_break();
                flow
            })?;
            if broken_off {
                break;
            }
            if matches!(ending, Ending::Halted) {
                parts.extend(self.halve(part));
            }
        }
        Ok(())
    }

    /// Visits the part's new solutions, until they run out, the visitor breaks off or too many have been seen.
    fn search(&mut self, part: &mut Part, visit: &mut Visitor) -> Result<Ending, Stopped> {
        let encoding = self.session.encoding.clone();
        let capacity = (SEEN_VALUES / self.visible.len().max(1)).clamp(2, SEEN_SOLUTIONS);
        let has_hidden = encoding.model.variables.iter().any(|variable| variable.role == Role::Hidden);
        let mut assumptions = self.session.bits(&part.assume);
        assumptions.insert(0, self.switch);
        let mut observer = |trail: &Trail| {
            let values = encoding.values(trail);
            let is_new = part.seen.insert(self.visible.iter().map(|&var| values[var as usize]).collect());
            if is_new && (visit(&values).is_break() || part.seen.len() >= capacity) {
                return Response::Halt;
            }
            if !has_hidden {
                return Response::Exclude(trail.decisions().collect());
            }
            let mut bits = vec![self.switch];
            for &var in &self.visible {
                encoding.integers()[var as usize].evidence(|bit| trail.holds(bit), &mut bits);
            }
            Response::Exclude(bits)
        };
        self.session.solve(&assumptions, &mut self.query, &mut observer)
    }

    /// Divides a part at the median of the variable that shares its solutions out most evenly.
    fn halve(&self, part: Part) -> Vec<Part> {
        let cut = |column: usize| {
            let mut values: Vec<i64> = part.seen.iter().map(|solution| solution[column]).collect();
            values.sort_unstable();
            let gaps = (1..values.len()).filter(|&at| values[at - 1] < values[at]);
            gaps.map(|at| (at.abs_diff(values.len() - at), column, values[at - 1])).min()
        };
        let Some((_, column, value)) = (0..self.visible.len()).filter_map(cut).min() else { return vec![] };
        let lit = Lit::at_most(self.visible[column], value);
        let (low, high) = part.seen.into_iter().partition(|solution| solution[column] <= value);
        let half = |(lit, seen)| Part { assume: [&part.assume[..], &[lit]].concat(), seen };
        [(!lit, high), (lit, low)].map(half).into()
    }
}
