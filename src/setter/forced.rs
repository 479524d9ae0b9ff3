//! The values that each unknown takes over all solutions.

use super::visible_unknowns;
use crate::diagnostic::Halt;
use crate::model::{IntSet, Lit};
use crate::solve::Solver;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// The codes of each unknown, which are none for a hidden one. `None` if there is no solution.
pub fn forced(solver: &mut Solver) -> Result<Option<Vec<BTreeSet<i64>>>, Halt> {
    let puzzle = solver.puzzle().clone();
    let mut taken: Option<Vec<BTreeSet<i64>>> = None;
    let note = |taken: &mut Option<Vec<BTreeSet<i64>>>, codes: &[i64]| {
        let taken = taken.get_or_insert_with(|| vec![BTreeSet::new(); codes.len()]);
        visible_unknowns(&puzzle).for_each(|unknown| _ = taken[unknown as usize].insert(codes[unknown as usize]));
    };
    if solver.has_to_compare() {
        solver.for_each(&mut |codes| {
            note(&mut taken, codes);
            Ok(ControlFlow::Continue(()))
        })?;
        return Ok(taken);
    }
    let Some(first) = solver.example(&[])? else { return Ok(None) };
    solver.confirm(&first)?;
    note(&mut taken, &first);
    for unknown in visible_unknowns(&puzzle) {
        let seen: IntSet = taken.iter().flat_map(|taken| &taken[unknown as usize]).copied().collect();
        // Each question either finds a new value in an interval, or rules the whole interval out.
        let mut intervals = solver.compiled().model.domain(unknown).without(&seen).runs().to_vec();
        while let Some((min, max)) = intervals.pop() {
            let floor = min.checked_sub(1).map(|below| !Lit::at_most(unknown, below));
            let bounds: Vec<Lit> = floor.into_iter().chain([Lit::at_most(unknown, max)]).collect();
            let single = [Lit::is(unknown, min)];
            if let Some(codes) = solver.example(if min == max { &single } else { &bounds })? {
                solver.confirm(&codes)?;
                note(&mut taken, &codes);
                intervals.extend(IntSet::range(min, max).without(&IntSet::single(codes[unknown as usize])).runs());
            }
        }
    }
    Ok(taken)
}
