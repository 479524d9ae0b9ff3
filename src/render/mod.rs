//! Solutions, plans and values as text, lines, JSON and SVG.

mod groups;
pub mod json;
mod layer;
mod layout;
mod line;
pub mod picture;
pub mod scene;
mod scenery;
pub mod svg;
pub mod text;

pub use groups::{decoder, filled, visible};
pub use layout::{nesting, truth_mark};

use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Evaluator, Fault, Figures, Group, Puzzle};
use crate::solve::Solution;
use crate::solve::plan::Plan;
use crate::value::Value;
use std::sync::{Arc, OnceLock};

/// A way to write a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For people: the spec's `show`s, or else its unknowns in their natural shapes.
    #[default]
    Text,
    /// One line, which reads back as clues.
    Line,
    /// One JSON object on one line.
    Json,
    /// A picture, as a whole SVG document.
    Svg,
}

/// Writes the results of one puzzle. Each method appends whole lines.
pub struct Printer {
    puzzle: Arc<Puzzle>,
    format: Format,
    line: OnceLock<line::Layout>,
    painter: svg::Painter,
}

impl Printer {
    pub fn new(puzzle: &Arc<Puzzle>, format: Format) -> Self {
        Self::with_clues(puzzle, format, &[])
    }

    /// Its pictures set these clues apart from the other values.
    pub fn with_clues(puzzle: &Arc<Puzzle>, format: Format, clues: &[Clue]) -> Self {
        Self { puzzle: puzzle.clone(), format, line: OnceLock::new(), painter: svg::Painter::new(puzzle, clues) }
    }

    pub fn solution(&self, solution: &Solution, out: &mut String) -> Result<(), Halt> {
        match (self.format, solution.answer) {
            (Format::Text, _) => return text::solution(&self.puzzle, solution, out),
            (Format::Svg, _) => return self.painter.solution(solution).map(|picture| out.push_str(&picture)),
            (Format::Line, None) => {
                self.line.get_or_init(|| line::Layout::of(&self.puzzle)).write(&self.puzzle, solution.codes, out);
            }
            (Format::Line, Some(answer)) => line::write_value(answer, out),
            (Format::Json, _) => out.push_str(&json::solution(&self.puzzle, solution)),
        }
        out.push('\n');
        Ok(())
    }

    pub fn plan(&self, plan: &Plan, out: &mut String) -> Result<(), Halt> {
        match self.format {
            Format::Text => return text::plan(&self.puzzle, plan, out),
            Format::Svg => return self.painter.plan(plan).map(|strip| out.push_str(&strip)),
            Format::Line => line::write_values(&plan.labels, out),
            Format::Json => out.push_str(&json::plan(plan)),
        }
        out.push('\n');
        Ok(())
    }

    pub fn painter(&self) -> &svg::Painter {
        &self.painter
    }

    /// The puzzle as it is set, as SVG or else as text.
    pub fn question(&self) -> Result<String, Halt> {
        let (puzzle, painter, mut out) = (&*self.puzzle, &self.painter, String::new());
        if self.format == Format::Svg {
            return painter.question();
        } else if !puzzle.program.moves.is_empty() {
            text::solution(puzzle, &Solution::plain(&puzzle.start()?), &mut out)?;
        } else if let Some(scene) = painter.scene(None)? {
            out = text::scene::draw(&scene).ok_or_else(|| Diagnostic::error("this picture is too large for a text"))?;
        } else {
            let named = |group: &Group| filled(group, &|unknown| painter.clue(unknown));
            out = text::arrange(
                &painter.set_groups().map(|group| (group.name.as_str(), named(group))).collect::<Vec<_>>(),
            );
        }
        Ok(out)
    }

    /// The `show`s that follow the last solution. Only text has them.
    pub fn closing(&self, figures: &dyn Figures, out: &mut String) -> Result<(), Halt> {
        let shows = self.puzzle.program.shows.iter().filter(|show| show.at_end && self.format == Format::Text);
        for show in shows {
            let blame = |fault| match fault {
                Fault::Needs(unknown) => {
                    let name = self.puzzle.name_of(unknown);
                    Diagnostic::error(format!(
                        "this prints once, after all the solutions, so `{name}` has no value in it"
                    ))
                    .at(show.body.expr.span)
                    .help(format!("give the unknown a `show` of its own, or write `across({name})` for all its values"))
                    .into()
                }
                fault => Halt::from(fault),
            };
            let values = Evaluator::new(&self.puzzle, &[]).with_figures(figures).values(&show.body).map_err(blame)?;
            text::write_shown(&values, out);
        }
        Ok(())
    }

    /// A remark, such as "no solution", that holds the place of a result.
    pub fn remark(format: Format, remark: &str) -> String {
        value(&remark.into(), format)
    }
}

/// Any value, in whole lines.
pub fn value(value: &Value, format: Format) -> String {
    let mut out = String::new();
    match format {
        Format::Text => text::write_shown(std::slice::from_ref(value), &mut out),
        Format::Line => line::write_value(value, &mut out),
        Format::Json => out = json::value(value),
        Format::Svg => out = svg::value(value),
    }
    if matches!(format, Format::Text | Format::Svg) { out } else { out + "\n" }
}
