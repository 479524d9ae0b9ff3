//! `puzzlec forced`.

use super::{NO_SOLUTION, is_edge, load};
use crate::cli::arguments::Question;
use crate::cli::wording::grouped;
use crate::cli::{Job, Status, console};
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::model::IntSet;
use crate::render::{self, Format, Printer, json, text};
use crate::setter::{self, visible_unknowns};
use crate::solve::Solver;
use crate::value::{Coding, Value};
use std::collections::BTreeSet;

pub fn forced(job: &mut Job, arguments: &Question) -> Result<Status, Halt> {
    let (puzzle, clues) = load(job, "forced")?;
    let mut solver = Solver::new(&puzzle, &clues, &job.options)?;
    job.stats.lap("compile");
    let taken = setter::forced(&mut solver)?;
    job.stats.record(&solver, &job.setup);
    let Some(taken) = taken else {
        console::print(&Printer::remark(arguments.output.format, NO_SOLUTION));
        return Ok(Status::No);
    };
    let marks = |unknown: u32| pencil_marks(&puzzle, unknown, &taken[unknown as usize]);
    console::print(&match arguments.output.format {
        Format::Json => {
            json::unknowns(&puzzle, &|unknown| values(&puzzle, unknown, &taken[unknown as usize]).into()) + "\n"
        }
        Format::Line => {
            visible_unknowns(&puzzle).map(|unknown| text::cell_text(&marks(unknown))).collect::<Vec<_>>().join(" ")
                + "\n"
        }
        _ => text::unknowns(&puzzle, &marks),
    });
    let fixed = taken.iter().filter(|codes| codes.len() == 1).count();
    console::note(&format!("{} of {} unknowns forced", grouped(fixed), grouped(visible_unknowns(&puzzle).count())));
    Ok(Status::Done)
}

fn values(puzzle: &Puzzle, unknown: u32, codes: &BTreeSet<i64>) -> Vec<Value> {
    codes.iter().map(|&code| render::decode(puzzle, unknown, code)).collect()
}

/// The only value, `?` for either truth, digits run together in a map, or else a list in braces.
fn pencil_marks(puzzle: &Puzzle, unknown: u32, codes: &BTreeSet<i64>) -> Value {
    let (about, values) = (&puzzle.unknowns[unknown as usize], values(puzzle, unknown, codes));
    let has_digits = about.domain.codes.min() >= 0 && about.domain.codes.max() <= 9 && !is_edge(puzzle, unknown);
    let texts: Vec<String> = match (&about.domain.coding, &values[..]) {
        (_, [only]) => return only.clone(),
        (Coding::Truth, _) if about.key.is_some() => return "?".into(),
        (Coding::Integer, _) if about.key.is_some() && has_digits => {
            return values.iter().map(Value::to_string).collect::<String>().into();
        }
        (Coding::Integer, _) => codes.iter().copied().collect::<IntSet>().runs().iter().map(run_text).collect(),
        _ => values.iter().map(Value::to_string).collect(),
    };
    format!("{{{}}}", texts.join(",")).into()
}

fn run_text(&(min, max): &(i64, i64)) -> String {
    match max.abs_diff(min) {
        0 => min.to_string(),
        1 => format!("{min},{max}"),
        _ => format!("{min}..{max}"),
    }
}
