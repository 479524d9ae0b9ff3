//! `puzzlec run`.

use super::arguments::Run;
use super::each::{self, Answer};
use super::spacer::Spacer;
use super::wording::{counted, duration};
use super::{Job, Status, console};
use crate::api::search::{self, Search};
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::limits;
use crate::program::Figure;
use crate::render::{Format, Printer};
use crate::solve::{Listed, Listing, default_limit};

pub fn run(job: &mut Job, arguments: &Run) -> Result<Status, Halt> {
    let (selection, format) = (&arguments.selection, arguments.output.format);
    let listing = |default: Option<u64>| Listing {
        limit: if selection.all { None } else { selection.limit.or(default) },
        sort: arguments.sort,
        up_to_symmetry: selection.up_to_symmetry,
    };
    if let Some(file) = &selection.each {
        return each::answer_each(job, file, format, &|search, printer| {
            first(search, printer, listing(Some(1)), format)
        });
    }
    job.options.shard = selection.shard;
    job.search(|job, puzzle, clues, search| {
        let (printer, mut spacer) = (Printer::with_clues(puzzle, format, clues), Spacer::new(format));
        let limit = default_limit(puzzle)?.or((format == Format::Svg).then_some(limits::SHEET_PICTURES));
        let mut list = || search.print(listing(limit), &printer, &mut |text| spacer.print(text));
        let listed = if arguments.sort { console::holding_results(list) } else { list() }?;
        let summary = summary(puzzle, search, listed, selection.up_to_symmetry)?;
        match search::closing(search, &printer) {
            // With no solution, a figure such as `best` has no value, and the summary says why.
            Err(Halt::Mistake(_)) if listed.count == 0 => {}
            closing => spacer.print(&closing?),
        }
        drop(spacer);
        console::note(&format!("{summary} in {}", duration(job.elapsed())));
        if listed.count == 0 && console::is_interactive() && puzzle.program.moves.is_empty() {
            console::note("`puzzlec explain`, with the same spec and clues, shows which rules and clues clash");
        }
        Ok(if listed.count == 0 { Status::No } else { Status::Done })
    })
}

/// The answer for one of many sets of clues.
fn first(search: &mut dyn Search, printer: &Printer, listing: Listing, format: Format) -> Result<Answer, Halt> {
    let (mut text, mut spacer) = (String::new(), Spacer::new(format));
    let listed = search.print(listing, printer, &mut |solution| text.extend([spacer.before(solution), solution]))?;
    Ok(if listed.count == 0 { (Printer::remark(format, "no solution"), Status::No) } else { (text, Status::Done) })
}

fn summary(puzzle: &Puzzle, search: &mut dyn Search, listed: Listed, up_to_symmetry: bool) -> Result<String, Halt> {
    if listed.count == 0 {
        return Ok("no solution".into());
    }
    let program = &puzzle.program;
    let mut summary = counted(listed.count, if program.moves.is_empty() { "solution" } else { "plan" });
    if up_to_symmetry {
        summary += " up to symmetry";
    }
    if let Some(objective) = &program.objective {
        let extreme = if objective.maximize { "maximum" } else { "minimum" };
        summary = format!("{summary} with the {extreme}, {},", search.figure(Figure::Best)?.brief());
    } else if !program.moves.is_empty() {
        summary = format!("{summary} with the least cost, {},", search.figure(Figure::Best)?.brief());
    } else if !listed.complete {
        summary += " (there may be more)";
    }
    Ok(summary)
}
