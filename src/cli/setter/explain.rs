//! `puzzlec explain`.

use super::{NO_SOLUTION, grounds, load};
use crate::cli::arguments::Explain;
use crate::cli::wording::counted;
use crate::cli::{Job, Status, console};
use crate::diagnostic::{Halt, Span};
use crate::render::{self, Format, json, text};
use crate::resolve::Place;
use crate::setter::{self, Explanation, Grounds, Wording};
use crate::stop::Stopped;

pub fn explain(job: &mut Job, arguments: &Explain) -> Result<Status, Halt> {
    let (puzzle, clues) = load(job, "explain")?;
    let explanation = if let Some(claim) = &arguments.why {
        let claim = job.setup.expression("--why", claim, Place::Rule)?;
        // The spec has been read once, so only a stop keeps it from being read again.
        let stopped = || job.stop.check().err().unwrap_or(Stopped::Interrupted);
        let denying = job.setup.edited(&job.stop, |program| setter::deny(program, &claim)).ok_or_else(stopped)?;
        setter::why(&puzzle, &denying.load(&[], &job.stop)?.0, &claim, &clues, &job.options)?
    } else {
        setter::explain(&puzzle, &clues, &job.options)?
    };
    job.stats.lap("explain");
    let (verdict, status) = match (&explanation, &arguments.why) {
        (Explanation::Clash(_) | Explanation::Excluded(_), _) => (NO_SOLUTION, Status::No),
        (Explanation::Forced(_) | Explanation::Selected(_), _) => ("holds", Status::Done),
        (Explanation::Solution(_), None) => ("solvable", Status::Done),
        (Explanation::Solution(_), Some(_)) => ("does not hold", Status::No),
    };
    let wording = Wording { puzzle: &puzzle, sources: &job.setup.sources };
    console::print(&match arguments.question.output.format {
        Format::Json => as_json(&wording, verdict, &explanation) + "\n",
        _ => format!("{verdict}: {}", as_text(&wording, &explanation, arguments.why.is_some())),
    });
    Ok(status)
}

fn as_text(wording: &Wording, explanation: &Explanation, has_claim: bool) -> String {
    let shown = |heading: String, grounds| {
        format!("{heading}\n\n{}{}", grounds::in_source(wording, grounds), grounds::on_board(wording, grounds, None))
    };
    let quoted = |spans: &[Span]| spans.iter().map(|&span| grounds::quoted(wording, span)).collect::<String>();
    match explanation {
        Explanation::Clash(grounds) => match size(grounds) {
            Some(size) => shown(format!("a clash of {size}"), grounds),
            None => "an unknown has an empty domain\n".into(),
        },
        Explanation::Forced(grounds) => match size(grounds) {
            Some(size) => shown(format!("it follows from {size}"), grounds),
            None => "it is true of every value in the domains\n".into(),
        },
        Explanation::Excluded(statements) => {
            format!("the rules have some, but these leave none\n\n{}", quoted(statements))
        }
        Explanation::Selected(statements) => {
            format!("the rules alone do not force it, but these do\n\n{}", quoted(statements))
        }
        Explanation::Solution(codes) => {
            let heading =
                if has_claim { "it fails in this solution" } else { "nothing clashes, as this solution shows" };
            format!("{heading}\n\n{}", text::unknowns(wording.puzzle, &render::decoder(wording.puzzle, codes)))
        }
    }
}

/// Such as "1 rule instance and 2 clues".
fn size(grounds: &Grounds) -> Option<String> {
    let sizes = [(grounds.rules.len(), "rule instance"), (grounds.clues.len(), "clue")];
    let parts = sizes.into_iter().filter(|size| size.0 > 0).map(|(number, noun)| counted(number as u64, noun));
    parts.reduce(|first, second| format!("{first} and {second}"))
}

fn as_json(wording: &Wording, verdict: &str, explanation: &Explanation) -> String {
    let fields = match explanation {
        Explanation::Clash(grounds) | Explanation::Forced(grounds) => grounds::as_json(wording, grounds).to_vec(),
        Explanation::Excluded(statements) | Explanation::Selected(statements) => {
            let places = statements.iter().map(|&span| json::object(grounds::place_json(wording, span)));
            vec![("statements", json::array(places))]
        }
        Explanation::Solution(codes) => {
            vec![("solution", json::unknowns(wording.puzzle, &render::decoder(wording.puzzle, codes)))]
        }
    };
    json::object([("verdict", json::string(verdict))].into_iter().chain(fields))
}
