//! A result as data for each of many sets of clues. For the lines of a file and results as text, see `batch`.

use super::clue_file::MapReader;
use super::setup::Target;
use super::solution::{Context, Found};
use super::{Count, Data, Error, Solution, Spec, Which, fitting, formats, input, with_stack};
use crate::diagnostic::{Halt, Span};
use crate::eval::{Clue, Puzzle};
use crate::solve::{Solver, map_in_order};
use std::ops::ControlFlow;
use std::sync::Arc;

impl Spec {
    /// A solution, if there is one, for each set of clues that [`Self::set_clue_values`] would take. The work is shared
    /// among the threads, and clues for a map of unknowns are all answered on one compilation.
    ///
    /// ```
    /// use puzzlec::{Data, Format, Spec};
    ///
    /// let spec = Spec::new("mine", "var g[1..3] in 1..3 distinct")?;
    /// let solved = spec.solve_each(None, &["21.", "11."].map(|clues| Data::Text(clues.into())))?;
    /// assert_eq!(solved[0].as_ref().unwrap().render(Format::Line)?, "213\n");
    /// assert!(solved[1].is_none());
    /// # Ok::<(), puzzlec::Error>(())
    /// ```
    ///
    /// # Errors
    /// On the first mistake, or if it is cancelled. Messages call the first set `clues[0]`.
    pub fn solve_each(&self, name: Option<&str>, sets: &[Data]) -> Result<Vec<Option<Solution>>, Error> {
        let one = Which { limit: Some(1), ..Which::default() };
        let assuming = |solver: &mut Solver, clues: &[Clue]| {
            let mut found = None;
            solver.list(one.listing(), &|_, _| Ok(()), &mut |solution, _| {
                found = Some(Found::of(solution));
                ControlFlow::Continue(())
            })?;
            let context = || Arc::new(Context::new(solver.puzzle(), clues, &self.setup.sources));
            Ok(found.map(|found| Solution { context: context(), found }))
        };
        self.each(name, sets, assuming, |spec| Ok(spec.solutions(one)?.pop()))
    }

    /// The same, for the number of solutions.
    ///
    /// # Errors
    /// As for [`Self::solve_each`].
    pub fn count_each(&self, name: Option<&str>, sets: &[Data], which: Which) -> Result<Vec<Count>, Error> {
        let assuming = |solver: &mut Solver, _: &[Clue]| solver.count(which.limit, which.up_to_symmetry).map(Count);
        self.each(name, sets, assuming, |spec| spec.count(which))
    }

    /// `assuming` asks a solver that has assumed a set's clues, and `afresh` asks the same of a spec that has them.
    fn each<T: Send>(
        &self,
        name: Option<&str>,
        sets: &[Data],
        assuming: impl Fn(&mut Solver, &[Clue]) -> Result<T, Halt> + Sync,
        afresh: impl Fn(&Self) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let target = self.setup.clue_target(name).map_err(|mistake| self.error(mistake))?;
        let afresh = |(position, set): (usize, &Data)| {
            let mut spec = Self { options: self.options.of_one_thread(), ..self.clone() };
            spec.set_clue_values_from(name, &format!("clues[{position}]"), set)?;
            if position > 0 {
                spec.remove_observer();
            }
            afresh(&spec)
        };
        let (mut results, entries) = (vec![], sets.iter().enumerate());
        let take = |result: Result<T, Error>| {
            let flow = if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            results.push(result);
            flow
        };
        if let Target::Map(map) = target {
            self.attempt_on_copy(|spec| {
                spec.setup.clear(target);
                let (puzzle, clues) = spec.load()?;
                let (solver, reader) = (spec.solver(&puzzle, &clues)?, MapReader::new(&puzzle, map));
                // A set with a mistake is done again, so that the message can point into it.
                let answer = |solver: &mut Solver, entry: (usize, &Data)| {
                    let assumed = self.plain_clues(&puzzle, (map, &reader), entry.1).and_then(|clues| {
                        solver.assume(&clues);
                        assuming(solver, &clues).ok()
                    });
                    assumed.map_or_else(|| afresh(entry), Ok)
                };
                solver.each(entries, answer, take);
                Ok(())
            })?;
        } else {
            with_stack(|| map_in_order(self.options.threads, entries, afresh, take))?;
        }
        results.into_iter().collect()
    }

    /// `None` if the set has a mistake or must be decoded, or if the spec is cancelled.
    fn plain_clues(&self, puzzle: &Puzzle, (map, reader): (u32, &MapReader), set: &Data) -> Option<Vec<Clue>> {
        self.stop.check().ok()?;
        match set {
            Data::Text(text) if formats::recognises(text, &self.stop) => None,
            Data::Text(text) => reader.clues(reader.reader.file(input::as_read(text).trim_end_matches('\n')), 0).ok(),
            _ => fitting::clues_of(puzzle, map, &set.value().ok()?, Span::default()).ok(),
        }
    }
}
