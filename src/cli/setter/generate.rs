//! `puzzlec generate`.

use super::load;
use crate::api::setup::Target;
use crate::cli::arguments::Generate;
use crate::cli::spacer::Spacer;
use crate::cli::wording::{counted, duration};
use crate::cli::{Job, Status, console};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::Setting;
use crate::render::svg::Painter;
use crate::render::{self, Format, json};
use crate::setter::{self, Creation, Recipe, Reload};

pub fn generate(job: &mut Job, arguments: &Generate) -> Result<Status, Halt> {
    let (puzzle, clues) = load(job, "generate")?;
    let &Generate { seed, number, symmetric, difficulty: grade, .. } = arguments;
    let recipe = Recipe { seed, number, symmetric, grade };
    let param = arguments.thin.as_deref().map(|name| job.setup.param(name)).transpose()?.map(Target::global);
    let (setup, stop) = (&job.setup, &job.stop);
    let reload = |value| setup.load(param.map(|param| (param, Setting::Value(value))).as_slice(), stop);
    // These are the separators that `--each` reads, for a param and for a map.
    let (separator, mut made, mut total) = (if param.is_some() { "---\n" } else { "\n" }, 0, 0);
    let thin = param.map(|param| (param, &reload as &Reload));
    let (mut pictures, mut drawn) = (Spacer::new(Format::Svg), Ok(()));
    if let Some(warning) = setter::other_givens(&puzzle.program).filter(|_| thin.is_none()) {
        console::report(&warning, &setup.sources);
    }
    let (format, mut all_read_back) = (arguments.question.output.format, true);
    setter::generate(&puzzle, &clues, thin, &recipe, &job.options, &mut |creation| {
        all_read_back &= creation.reads_back;
        match format {
            Format::Text => {
                console::print(&format!("{}{}", if made > 0 { separator } else { "" }, creation.sheet.lines()));
            }
            Format::Line => console::print(&creation.sheet.line()),
            Format::Json => console::print(&(as_json(creation) + "\n")),
            Format::Svg if drawn.is_ok() => {
                let painter = Painter::new(&creation.puzzle, &creation.clues);
                drawn = painter.question(&creation.solution.codes, thin.is_some()).map(|it| pictures.print(&it));
            }
            Format::Svg => {}
        }
        (made, total) = (made + 1, total + creation.count as u64);
    })?;
    drop(pictures);
    drawn?;
    if let Some(warning) = will_not_read_back(format, thin.is_some(), all_read_back) {
        console::report(&warning, &setup.sources);
    }
    let average = if made > 1 { " on average" } else { "" };
    let clues = counted((total + made / 2) / made.max(1), "clue");
    console::note(&format!("{} with {clues}{average} in {}", counted(made, "puzzle"), duration(job.elapsed())));
    Ok(Status::Done)
}

/// Says why `--given` cannot take what was printed, if that is so.
fn will_not_read_back(format: Format, is_thinned: bool, sheets_read_back: bool) -> Option<Diagnostic> {
    let (reason, help) = match (format, is_thinned, sheets_read_back) {
        (Format::Text | Format::Line, false, false) => (
            "clue text cannot spell some of these values",
            "`--format json` gives the values, which a `given` takes as a list",
        ),
        (Format::Text | Format::Line, true, false) => (
            "the param is a map and these clues are text",
            "make the param a text, and call `picture` on it in a `let`",
        ),
        (Format::Line, true, true) => ("these clues have lost their rows", "leave out `--format line`"),
        _ => return None,
    };
    Some(Diagnostic::warning(format!("{reason}, so `--given` will not read them")).help(help))
}

fn as_json(creation: &Creation) -> String {
    let puzzle = &creation.puzzle;
    json::object([
        ("clues", json::value(&creation.picture)),
        ("text", json::string(&creation.sheet.lines())),
        ("solution", json::unknowns(puzzle, &render::decoder(puzzle, &creation.solution.codes))),
    ])
}
