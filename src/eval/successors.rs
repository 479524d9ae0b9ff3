//! The passes of a move as a search wants them: by compiled code if it can be, and as changes to the state.

use super::moves::{Settings, check_target};
use super::{Evaluated, Evaluator, Frame};
use crate::diagnostic::Span;
use crate::program::Move;
use crate::value::Value;

/// What compiled code works out. A pass has its targets, their values and its cost, or those before one that is undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Target,
    Value,
    Cost,
    Undefined,
}

impl Part {
    /// By their numbers.
    pub const ALL: [Self; 4] = [Self::Target, Self::Value, Self::Cost, Self::Undefined];
}

/// The legal passes of a move in one state.
#[derive(Default)]
pub struct Successors {
    /// Unknowns and their new codes.
    changes: Vec<(u32, i64)>,
    /// Where the changes of each pass end, and its cost.
    passes: Vec<(usize, u64)>,
    /// Kept for its room.
    parts: Vec<(Part, Value)>,
}

impl Successors {
    fn add(&mut self, changes: &[(u32, i64)], cost: u64) {
        self.changes.extend_from_slice(changes);
        self.passes.push((self.changes.len(), cost));
    }

    fn clear(&mut self) {
        self.changes.clear();
        self.passes.clear();
        self.parts.clear();
    }

    /// The changes and the cost of each.
    pub fn iter(&self) -> impl Iterator<Item = (&[(u32, i64)], u64)> {
        let mut start = 0;
        self.passes.iter().map(move |&(end, cost)| (&self.changes[std::mem::replace(&mut start, end)..end], cost))
    }
}

impl Evaluator<'_> {
    /// The same passes as [`Self::transitions`] finds. They replace what `found` has.
    pub fn successors(&mut self, of: &Move, first: usize, frame: &Frame, found: &mut Successors) -> Evaluated<()> {
        found.clear();
        if self.compiled_move(of, first, frame, &mut found.parts).transpose()?.is_some()
            && self.put_together(found).is_ok()
        {
            return Ok(());
        }
        found.clear();
        let mut pass = |this: &mut Self, frame: &mut Frame| {
            this.effect(of, frame)?.inspect(|(changes, cost)| found.add(changes, *cost));
            Ok(true)
        };
        self.passes(&of.clauses[first..], &mut frame.clone(), &mut pass).map(drop)
    }

    /// Makes passes of their parts. A fault here has no place, and may be none for the walker, which is then to be asked.
    fn put_together(&mut self, found: &mut Successors) -> Evaluated<()> {
        let (parts, mut settings, nowhere) = (std::mem::take(&mut found.parts), Settings::new(), Span::default());
        for pass in parts.split_inclusive(|part| matches!(part.0, Part::Cost | Part::Undefined)) {
            let [assigned @ .., (ending, cost)] = pass else { continue };
            let (targets, values) = assigned.split_at(assigned.partition_point(|part| part.0 == Part::Target));
            targets.iter().try_for_each(|target| check_target(&target.1, nowhere))?;
            let mut is_defined = *ending == Part::Cost;
            settings.clear();
            for ((_, target), (_, value)) in targets.iter().zip(values) {
                is_defined &= self.pair_off(target, value, ([nowhere; 2], self.touches), &mut settings)?;
            }
            if let Some(changes) = self.changes(&mut settings)?.filter(|_| is_defined)
                && let Some(cost) = self.checked_cost(cost, nowhere, self.touches)?
            {
                found.add(&changes, cost);
            }
        }
        found.parts = parts;
        Ok(())
    }
}
