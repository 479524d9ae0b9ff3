//! `puzzlec generate`.

use super::load;
use crate::api::setup::Target;
use crate::cli::arguments::Generate;
use crate::cli::spacer::Spacer;
use crate::cli::wording::{counted, duration};
use crate::cli::{Job, Status, console};
use crate::diagnostic::{Diagnostic, Halt};
use crate::render::svg::Painter;
use crate::render::{self, Format, json};
use crate::setter::{self, Creation, Recipe, Spelled};

pub fn generate(job: &mut Job, arguments: &Generate) -> Result<Status, Halt> {
    let &Generate { seed, number, symmetric, difficulty: grade, .. } = arguments;
    let thin = arguments.thin.as_deref().map(|name| job.setup.param(name)).transpose()?.map(Target::global);
    let recipe = Recipe { seed, number, symmetric, grade, thin };
    // The map's own clues are to be replaced, and need not fit a board of another size.
    let program = job.setup.program.clone();
    if let (Some(given), None, None) = (program.givens.first(), thin, setter::source_of_given(&program)) {
        job.setup.clear(Target::Map(given.target));
    }
    let (puzzle, clues) = load(job, "generate")?;
    let setup = &job.setup;
    let reload = |param, value| setup.load(&[(param, value)], &job.stop);
    let (mut pictures, mut drawn) = (Spacer::new(Format::Svg), Ok(()));
    if let Some(warning) = setter::other_givens(&puzzle.program).filter(|_| thin.is_none()) {
        console::report(&warning, &setup.sources);
    }
    let (format, mut warning, mut made, mut total) = (arguments.question.output.format, None, 0, 0);
    setter::generate(&puzzle, &clues, &reload, &recipe, &job.options, &mut |creation| {
        let is_for_param = matches!(creation.spelled, Spelled::ForParam | Spelled::ParamIsMap);
        warning = warning
            .take()
            .or_else(|| will_not_read_back(creation).filter(|_| matches!(format, Format::Text | Format::Line)));
        match format {
            Format::Text => {
                // These are the separators that `--each` reads.
                let separator = if is_for_param { "---\n" } else { "\n" };
                console::print(&format!("{}{}", if made > 0 { separator } else { "" }, creation.sheet.lines()));
            }
            Format::Line if is_for_param => console::print(&creation.sheet.line_of_rows()),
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
    if let Some(warning) = warning {
        console::report(&warning, &setup.sources);
    }
    let average = if made > 1 { " on average" } else { "" };
    let clues = counted((total + made / 2) / made.max(1), "clue");
    console::note(&format!("{} with {clues}{average} in {}", counted(made, "puzzle"), duration(job.elapsed())));
    Ok(Status::Done)
}

/// Says why `--given` cannot take what was printed, if that is so.
fn will_not_read_back(creation: &Creation) -> Option<Diagnostic> {
    let (reason, help) = match creation.spelled {
        Spelled::ForMap | Spelled::ForParam => return None,
        Spelled::ForNamedMap => {
            let program = &creation.puzzle.program;
            let map = &program.globals[program.givens.first()?.target as usize].name;
            ("these clues are for a map and not for the param `clues`", format!("write `--given {map}=FILE`"))
        }
        Spelled::Unspellable => (
            "clue text cannot spell some of these values",
            "`--format json` gives the values, which a `given` takes as a list".into(),
        ),
        Spelled::ParamIsMap => {
            ("the param is a map and these clues are text", "make the param a text, and read it with `clue`".into())
        }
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
