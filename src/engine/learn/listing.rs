//! Lists solutions without a growing heap of blocking clauses.
//!
//! A solution is excluded by an ordinary conflict, so the search goes on from where it is, and the clause is thrown
//! away in time like any other. A set of the solutions seen catches one that comes up again. When that set is full,
//! the search is cut in two by a literal, and each part takes only its own half of the set.

use super::session::Session;
use crate::cnf::Bit;
use crate::engine::core::{Ending, Response, State};
use crate::engine::{Query, Visitor};
use crate::model::{Lit, Role, Var};
use crate::stop::Stopped;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;

/// The most solutions that are remembered for one part, and the most values in them.
const SEEN_SOLUTIONS: usize = 512;
const SEEN_VALUES: usize = 1 << 20;

/// The solutions under some assumptions, and the visible values of those already visited.
struct Part {
    assume: Vec<Lit>,
    seen: FxHashSet<Vec<i64>>,
}

pub struct Listing {
    /// Those that are left, the next one last.
    parts: Vec<Part>,
    visible: Vec<Var>,
    /// Assumed throughout, and part of every exclusion, so that what is learnt from those ends with the listing.
    switch: Bit,
}

impl Listing {
    /// The session is to have no other use until the listing is [ended](Self::end).
    pub fn new(session: &mut Session, assume: Vec<Lit>) -> Self {
        session.tidy();
        let visible =
            session.encoding.model.variables.iter().zip(0..).filter(|(variable, _)| variable.role == Role::Visible);
        let visible = visible.map(|(_, var)| var).collect();
        Self { parts: vec![Part { assume, seen: FxHashSet::default() }], visible, switch: session.switch() }
    }

    pub fn end(self, session: &mut Session) {
        session.retire(self.switch);
    }

    /// Says whether it has visited every solution. It can go on after the visitor or the budget has broken it off.
    pub fn resume(&mut self, session: &mut Session, query: &mut Query, visit: &mut Visitor) -> Result<bool, Stopped> {
        while let Some(mut part) = self.parts.pop() {
            if part.seen.len() >= self.capacity() {
                self.parts.extend(self.halve(part));
                continue;
            }
            if session.tidy() {
                self.switch = session.switch();
            }
            let mut flow = ControlFlow::Continue(());
            let ending = self.search(&mut part, session, query, &mut |values| {
                flow = visit(values);
                flow
            });
            if !matches!(ending, Ok(Ending::Core(_))) {
                self.parts.push(part);
                if ending.map(|_| flow.is_break())? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn capacity(&self) -> usize {
        (SEEN_VALUES / self.visible.len().max(1)).clamp(2, SEEN_SOLUTIONS)
    }

    /// Visits the part's new solutions, until they run out, the visitor breaks off or too many have been seen.
    fn search(
        &self,
        part: &mut Part,
        session: &mut Session,
        query: &mut Query,
        visit: &mut Visitor,
    ) -> Result<Ending, Stopped> {
        let encoding = session.encoding.clone();
        let capacity = self.capacity();
        let has_hidden = encoding.model.variables.iter().any(|variable| variable.role == Role::Hidden);
        let mut assumptions = session.bits(&part.assume);
        assumptions.insert(0, self.switch);
        let mut observer = |state: &State| {
            let (values, trail) = (encoding.values(state), &state.trail);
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
        session.solve(&assumptions, query, &mut observer)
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
