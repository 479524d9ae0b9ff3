//! The whole space of a move puzzle.

use super::solution::Context;
use super::{Error, Spec};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::plan::Layers;
use crate::limits;
use crate::render::{self, Format, json};
use crate::solve::Solution;
use crate::solve::plan::{Planner, Survey};
use crate::stop;
use std::fmt::Write;

/// A search of every position of a move puzzle. If it is stopped, it keeps the layers that it has finished.
///
/// ```
/// let spec = puzzlec::Spec::new("mine", "state n in 0..9 = 0\nmove k for k in 1..3 set n = n + k\ngoal n == 4")?;
/// let mut exploration = spec.exploration()?;
/// exploration.complete()?;
/// assert_eq!((exploration.positions(), exploration.depth()), (Some(10), Some(3)));
/// assert_eq!(exploration.layers(), [(0, 1), (1, 3), (2, 3), (3, 3)]);
/// assert_eq!((exploration.solvable(), exploration.hardest_cost()), (Some(5), Some(2)));
/// # Ok::<(), puzzlec::Error>(())
/// ```
pub struct Exploration {
    spec: Spec,
    context: Context,
    survey: Survey,
}

impl Spec {
    /// Compiles a move puzzle, for [`Exploration::complete`] to search.
    ///
    /// # Errors
    /// On a mistake, for a spec with no moves, or if it is cancelled.
    pub fn exploration(&self) -> Result<Exploration, Error> {
        self.attempt(|| {
            if !self.has_moves() {
                let mistake =
                    Diagnostic::error("`explore` needs a move puzzle, but this spec has no `state` and moves");
                return Err(mistake.help("`count` gives the number of its solutions").into());
            }
            let (puzzle, clues) = self.load()?;
            let survey = Planner::new(&puzzle, &self.options)?.survey()?;
            self.observer.phase_ended("compile");
            Ok(Exploration { spec: self.clone(), context: Context::new(&puzzle, &clues, &self.setup.sources), survey })
        })
    }
}

impl Exploration {
    /// Finds every position, and with a goal the cost of solving each.
    ///
    /// # Errors
    /// On a mistake in any position, if there are too many for the memory, or if the spec is cancelled.
    pub fn complete(&mut self) -> Result<(), Error> {
        let outcome = self.context.attempt(|| self.survey.complete());
        self.spec.observer.phase_ended("explore");
        outcome
    }

    /// Each cost from the start that some position has, and how many have it, as far as is known.
    #[must_use]
    pub fn layers(&self) -> &[(u64, u64)] {
        &self.survey.outward().sizes
    }

    /// How many can be reached, once all have been found.
    #[must_use]
    pub fn positions(&self) -> Option<u64> {
        self.all_layers().map(Layers::states)
    }

    /// The greatest cost of reaching one, once all have been found.
    #[must_use]
    pub fn depth(&self) -> Option<u64> {
        self.all_layers().map(Layers::depth)
    }

    /// How many of them have a plan, if there is a goal and the search is complete.
    #[must_use]
    pub fn solvable(&self) -> Option<u64> {
        self.survey.homeward().map(Layers::states)
    }

    /// The greatest cost of a cheapest plan, if any is known to be solvable.
    #[must_use]
    pub fn hardest_cost(&self) -> Option<u64> {
        self.survey.homeward()?.sizes.last().map(|layer| layer.0)
    }

    /// One of the positions at the greatest cost from the start, once all have been found.
    ///
    /// # Errors
    /// If one of the spec's `show`s fails on it.
    pub fn farthest(&self, format: Format) -> Result<Option<String>, Error> {
        self.context.attempt(|| self.last_of(self.all_layers(), format))
    }

    /// One of the positions whose cheapest plan has the [`Self::hardest_cost`].
    ///
    /// # Errors
    /// As for [`Self::farthest`].
    pub fn hardest(&self, format: Format) -> Result<Option<String>, Error> {
        self.context.attempt(|| self.last_of(self.survey.homeward(), format))
    }

    /// What `puzzlec explore` prints, which is only what is known. SVG is the hardest position, or else the farthest.
    ///
    /// # Errors
    /// If one of the spec's `show`s fails, or for JSON if the costs are too great for an item each.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        self.context.attempt(|| match format {
            Format::Text | Format::Line => self.as_text(format),
            Format::Json => self.as_json(),
            Format::Svg => {
                let layers = self.survey.homeward().filter(|layers| layers.last.is_some()).or(self.all_layers());
                Ok(self.last_of(layers, format)?.unwrap_or_default())
            }
        })
    }

    fn all_layers(&self) -> Option<&Layers> {
        Some(self.survey.outward()).filter(|layers| layers.last.is_some())
    }

    fn last_of(&self, layers: Option<&Layers>, format: Format) -> Result<Option<String>, Halt> {
        let Some(codes) = layers.and_then(|layers| self.survey.last_of(layers)) else { return Ok(None) };
        let (printer, mut text) = (self.context.printer(format), String::new());
        let mut print = || printer.solution(&Solution::plain(&codes), &mut text);
        if self.survey.is_complete { print() } else { stop::overriding(print) }.map(|()| Some(text))
    }

    fn as_text(&self, format: Format) -> Result<String, Halt> {
        let figures = [("positions", self.positions()), ("depth", self.depth()), ("solvable", self.solvable())];
        let mut text = String::new();
        for (name, figure) in figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))) {
            _ = writeln!(text, "{name}: {figure}");
        }
        text.extend((!text.is_empty()).then_some('\n'));
        let width = self.survey.outward().depth().to_string().len().max("cost".len());
        _ = writeln!(text, "{:>width$}  positions", "cost");
        for (cost, size) in self.layers() {
            _ = writeln!(text, "{cost:width$}  {size:9}");
        }
        for (name, layers) in [("farthest", self.all_layers()), ("hardest", self.survey.homeward())] {
            if let Some((position, layers)) = self.last_of(layers, format)?.zip(layers) {
                _ = write!(text, "\n{name}, at a cost of {}:\n{position}", layers.depth());
            }
        }
        Ok(text)
    }

    fn as_json(&self) -> Result<String, Halt> {
        let (puzzle, depth) = (&self.context.puzzle, self.survey.outward().depth());
        if depth >= limits::LIST_LENGTH as u64 {
            let text = format!(
                "`layers` has an item for each cost and may have {}, but the costs go up to {depth}",
                limits::LIST_LENGTH
            );
            return Err(Diagnostic::error(text).help("`--format text` lists only the costs that occur").into());
        }
        let mut counts = vec![0; if self.layers().is_empty() { 0 } else { depth as usize + 1 }];
        self.layers().iter().for_each(|&(cost, size)| counts[cost as usize] = size);
        let number = |number: Option<u64>| number.map_or("null".into(), |number| number.to_string());
        let position = |layers: &Layers| {
            let codes = self.survey.last_of(layers);
            codes.map_or("null".into(), |codes| json::unknowns(puzzle, &render::decoder(puzzle, &codes)))
        };
        let mut fields = vec![("layers", json::array(counts))];
        if let Some(layers) = self.all_layers() {
            fields.splice(..0, [("positions", number(self.positions())), ("depth", number(self.depth()))]);
            fields.push(("farthest", position(layers)));
        }
        if let Some(layers) = self.survey.homeward() {
            let (solvable, cost) = (number(self.solvable()), number(self.hardest_cost()));
            fields.extend([("solvable", solvable), ("hardest", position(layers)), ("hardest_cost", cost)]);
        }
        fields.extend((!self.survey.is_complete).then(|| ("complete", "false".into())));
        Ok(json::object(fields) + "\n")
    }
}
