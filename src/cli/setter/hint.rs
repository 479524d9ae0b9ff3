//! `puzzlec hint`.

use super::{NO_SOLUTION, grounds, load};
use crate::cli::arguments::Hint;
use crate::cli::wording::counted;
use crate::cli::{Job, Status, console};
use crate::diagnostic::Halt;
use crate::render::{Format, json};
use crate::setter::{Grade, HintOutcome, Hinter, Step, Wording};

pub fn hint(job: &mut Job, arguments: &Hint) -> Result<Status, Halt> {
    let (puzzle, clues) = load(job, "hint")?;
    let mut hinter = Hinter::new(&puzzle, &clues)?;
    job.stats.lap("compile");
    let (wording, format) =
        (Wording { puzzle: &puzzle, sources: &job.setup.sources }, arguments.question.output.format);
    let (mut steps, mut hardest) = (0, 0);
    let ending = loop {
        let step = match hinter.advance()? {
            HintOutcome::Step(step) => step,
            ending => break ending,
        };
        (steps, hardest) = (steps + 1, hardest.max(step.grounds.rules.len()));
        let board = || grounds::on_board(&wording, &step.grounds, Some((step.unknown, step.code)));
        console::print(&match format {
            Format::Json => step_json(&wording, &step) + "\n",
            Format::Text if arguments.steps => format!("{steps}. {}\n", wording.step(&step)),
            Format::Text => format!("{}\n{}", wording.step(&step), board()),
            _ => wording.step(&step) + "\n",
        });
        if !arguments.steps {
            return Ok(Status::Done);
        }
        job.options.progress.set_status(counted(steps, "step"));
    };
    let (verdict, status) = match ending {
        HintOutcome::NoSolution => (NO_SOLUTION, Status::No),
        HintOutcome::Open(_) => ("not unique", Status::No),
        _ => ("solved", Status::Done),
    };
    let grade = Grade::of(hardest).name();
    let is_graded = arguments.steps && status == Status::Done;
    let last_line = match format {
        Format::Json => {
            let verdict = [("verdict", json::string(verdict))].into_iter();
            let figures =
                [("grade", json::string(grade)), ("hardest", hardest.to_string()), ("steps", steps.to_string())];
            json::object(verdict.chain(figures.into_iter().filter(|_| is_graded)))
        }
        _ if is_graded => {
            format!(
                "grade: {grade} (the hardest of {} takes {})",
                counted(steps, "step"),
                counted(hardest as u64, "rule instance")
            )
        }
        _ => ending.sentence(&wording),
    };
    console::print(&(last_line + "\n"));
    Ok(status)
}

fn step_json(wording: &Wording, step: &Step) -> String {
    let fields = grounds::fact_json(wording, step.unknown, step.code).into_iter();
    json::object(
        fields.chain([("text", json::string(&wording.step(step)))]).chain(grounds::as_json(wording, &step.grounds)),
    )
}
