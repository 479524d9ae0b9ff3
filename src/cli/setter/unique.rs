//! `puzzlec unique`.

use super::{NO_SOLUTION, is_edge, load, mark};
use crate::cli::arguments::Unique;
use crate::cli::wording::counted;
use crate::cli::{Job, Status, console, each};
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::render::{self, Format, Printer, json, text};
use crate::setter::{self, Found, NamedClue, Redundancy, refuse_moves, visible_unknowns};
use crate::solve::{Solution, Solver};
use crate::value::Value;
use std::sync::Arc;

/// Differences beyond this many are counted but not named.
const MOST_NAMED: usize = 12;

pub fn unique(job: &mut Job, arguments: &Unique) -> Result<Status, Halt> {
    let (format, up_to_symmetry) = (arguments.question.output.format, arguments.up_to_symmetry);
    if let Some(file) = &arguments.each {
        refuse_moves(&job.setup.program, "unique")?;
        return each::answer_each(job, file, format, &|search, _| {
            let (verdict, status) = verdict(search.count(Some(2), up_to_symmetry)?.try_into().unwrap_or(2));
            let line = if format == Format::Json {
                json::object([("verdict", json::string(verdict))])
            } else {
                verdict.into()
            };
            Ok((line + "\n", status))
        });
    }
    let (puzzle, clues) = load(job, "unique")?;
    let mut solver = Solver::new(&puzzle, &clues, &job.options)?;
    job.stats.lap("compile");
    let found = setter::first_two(&mut solver, up_to_symmetry)?;
    job.stats.record(&solver, &job.setup);
    let (verdict, status) = verdict(found.len());
    if format != Format::Json {
        console::print(&format!("{verdict}\n{}", comparison(&puzzle, &found, format)?));
    }
    let wants_redundant = arguments.redundant && found.len() == 1;
    let reload = |param, value| job.setup.load(&[(param, value)], &job.stop);
    let redundant =
        wants_redundant.then(|| setter::redundant(&mut solver, &clues, &reload, &job.options)).transpose()?;
    if format == Format::Json {
        console::print(&(as_json(&puzzle, verdict, &found, redundant.as_ref()) + "\n"));
    } else if let Some(redundant) = redundant {
        console::print(&spare_clues(&redundant));
    }
    if arguments.redundant && found.len() != 1 {
        console::note("`--redundant` needs a puzzle with exactly one solution");
    }
    Ok(status)
}

fn verdict(solutions: usize) -> (&'static str, Status) {
    match solutions {
        0 => (NO_SOLUTION, Status::No),
        1 => ("unique", Status::Done),
        _ => ("not unique", Status::No),
    }
}

fn solution(found: &Found) -> Solution<'_> {
    Solution { codes: &found.codes, answer: found.answer.as_ref() }
}

fn differences(puzzle: &Puzzle, found: &[Found]) -> Vec<u32> {
    let [a, b] = found else { return vec![] };
    visible_unknowns(puzzle).filter(|&unknown| a.codes[unknown as usize] != b.codes[unknown as usize]).collect()
}

/// Two solutions, with their differences in brackets or as double lines.
fn comparison(puzzle: &Arc<Puzzle>, found: &[Found], format: Format) -> Result<String, Halt> {
    let (mut out, differences) = (String::new(), differences(puzzle, found));
    if differences.is_empty() {
        return Ok(out);
    }
    if format == Format::Line {
        found.iter().try_for_each(|one| Printer::new(puzzle, format).solution(&solution(one), &mut out))?;
        return Ok(out);
    }
    for one in found {
        let marked = |unknown| match render::decoder(puzzle, &one.codes)(unknown) {
            value if differences.binary_search(&unknown).is_err() => value,
            Value::Bool(truth) if is_edge(puzzle, unknown) => Value::Int(2 * i64::from(truth)),
            value => format!("[{}]", mark(puzzle, unknown, &value)).into(),
        };
        out.extend(["\n".into(), text::unknowns(puzzle, &marked)]);
        out.extend(one.answer.iter().map(|answer| format!("answer: {answer}\n")));
    }
    let mut names: Vec<String> = differences.iter().take(MOST_NAMED).map(|&unknown| puzzle.name_of(unknown)).collect();
    names.extend((differences.len() > MOST_NAMED).then(|| format!("and {} more", differences.len() - MOST_NAMED)));
    Ok(format!("{out}\nthey differ at {}\n", names.join(", ")))
}

fn spare_clues(Redundancy { spare, clues }: &Redundancy) -> String {
    let heading = match spare.len() {
        _ if *clues == 0 => {
            "no `given` or `clue` has any to drop; for a plain picture in a param, see `generate --thin`".into()
        }
        0 => "no clue could be dropped".into(),
        spare => format!("{spare} of {} could each be dropped:", counted(*clues as u64, "clue")),
    };
    let lines = spare.iter().map(|clue| format!("  {} = {}\n", clue.name, clue.value.brief()));
    [heading + "\n"].into_iter().chain(lines).collect()
}

fn as_json(puzzle: &Puzzle, verdict: &str, found: &[Found], redundant: Option<&Redundancy>) -> String {
    let names = differences(puzzle, found).into_iter().map(|unknown| json::string(&puzzle.name_of(unknown)));
    let fields = [
        ("verdict", json::string(verdict)),
        ("solutions", json::array(found.iter().map(|one| json::solution(puzzle, &solution(one))))),
        ("differences", json::array(names)),
    ];
    let fact =
        |clue: &NamedClue| json::object([("unknown", json::string(&clue.name)), ("value", json::value(&clue.value))]);
    json::object(fields.into_iter().chain(redundant.map(|it| ("redundant", json::array(it.spare.iter().map(fact))))))
}
