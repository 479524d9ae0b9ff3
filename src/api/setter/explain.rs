//! Why there is no solution, or why a claim holds.

use super::{Grounds, Verdict, grounds};
use crate::api::input::Input;
use crate::api::solution::Context;
use crate::api::wording::counted;
use crate::api::{Error, Place, Solution, Spec};
use crate::diagnostic::Span;
use crate::render::{self, Format, json, text};
use crate::resolve;
use crate::setter::{self, Explanation as Cause, Found, Wording};
use crate::stop::Stopped;
use std::sync::Arc;

/// A verdict, with what it follows from or a solution that shows it.
pub struct Explanation {
    context: Arc<Context>,
    cause: Cause,
    has_claim: bool,
}

impl Spec {
    /// Finds rule instances and clues that clash, with none to spare (a minimal unsatisfiable subset), or else a
    /// solution.
    ///
    /// # Errors
    /// On a mistake, for a move puzzle, or if it is cancelled.
    pub fn explain(&self) -> Result<Explanation, Error> {
        self.attempt(|| {
            let (puzzle, clues) = self.load_for("explain")?;
            let cause = setter::explain(&puzzle, &clues, &self.options)?;
            self.observer.phase_ended("explain");
            Ok(Explanation { context: self.context(&puzzle, &clues), cause, has_claim: false })
        })
    }

    /// Finds what forces a claim, which is written like a rule, or else a solution in which it fails.
    ///
    /// ```
    /// let spec = puzzlec::Spec::new("mine", "var a, b in 1..3\nrule \"order\": a < b\nrule a != 2")?;
    /// let explanation = spec.why("b > 1")?;
    /// assert_eq!(explanation.verdict(), puzzlec::Verdict::Holds);
    /// assert_eq!(explanation.grounds().unwrap().rules[0].label, "order");
    /// # Ok::<(), puzzlec::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::explain`].
    pub fn why<'a>(&self, claim: impl Into<Input<'a>>) -> Result<Explanation, Error> {
        self.attempt_on_copy(|spec| {
            let (puzzle, clues) = spec.load_for("explain")?;
            let claim = spec.setup.expression(claim.into(), resolve::Place::Rule)?;
            // The spec has been read once, so only a stop keeps it from being read again.
            let stopped = || spec.stop.check().err().unwrap_or(Stopped::Interrupted);
            let denying = spec.setup.edited(&spec.stop, |program| setter::deny(program, &claim)).ok_or_else(stopped)?;
            let cause = setter::why(&puzzle, &denying.load(&[], &spec.stop)?.0, &claim, &clues, &spec.options)?;
            spec.observer.phase_ended("explain");
            Ok(Explanation { context: spec.context(&puzzle, &clues), cause, has_claim: true })
        })
    }
}

impl Explanation {
    /// No solution; or else solvable, or whether the claim holds.
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        match self.cause {
            Cause::Clash(_) | Cause::Excluded(_) => Verdict::NoSolution,
            Cause::Forced(_) | Cause::Selected(_) => Verdict::Holds,
            Cause::Solution(_) if self.has_claim => Verdict::DoesNotHold,
            Cause::Solution(_) => Verdict::Solvable,
        }
    }

    /// What clashes, or forces the claim.
    #[must_use]
    pub fn grounds(&self) -> Option<Grounds> {
        let (Cause::Clash(grounds) | Cause::Forced(grounds)) = &self.cause else { return None };
        Some(Grounds::new(&self.context.wording(), grounds))
    }

    /// The objective and the `then`s, if it takes those to settle the question.
    #[must_use]
    pub fn statements(&self) -> Vec<Place> {
        let (Cause::Excluded(spans) | Cause::Selected(spans)) = &self.cause else { return vec![] };
        spans.iter().map(|&span| Place::new(span, &self.context.sources)).collect()
    }

    /// One that shows that nothing clashes, or that the claim fails.
    #[must_use]
    pub fn solution(&self) -> Option<Solution> {
        let Cause::Solution(codes) = &self.cause else { return None };
        Some(self.context.solution(&Found { codes: codes.clone(), answer: None }))
    }

    /// What `puzzlec explain` prints. SVG is a picture of the text.
    ///
    /// # Errors
    /// If there is no memory for the stack.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let (wording, verdict) = (self.context.wording(), self.verdict());
        self.context.undrawn(format, |format| {
            Ok(match format {
                Format::Json => as_json(&wording, verdict, &self.cause) + "\n",
                _ => format!("{verdict}: {}", as_text(&wording, &self.cause, self.has_claim)),
            })
        })
    }
}

fn as_text(wording: &Wording, cause: &Cause, has_claim: bool) -> String {
    let shown = |heading: String, grounds| {
        format!("{heading}\n\n{}{}", grounds::in_source(wording, grounds), grounds::on_board(wording, grounds, None))
    };
    let quoted = |spans: &[Span]| spans.iter().map(|&span| grounds::quoted(wording, span)).collect::<String>();
    match cause {
        Cause::Clash(grounds) => match size(grounds) {
            Some(size) => shown(format!("a clash of {size}"), grounds),
            None => "an unknown has an empty domain\n".into(),
        },
        Cause::Forced(grounds) => match size(grounds) {
            Some(size) => shown(format!("it follows from {size}"), grounds),
            None => "it is true of every value in the domains\n".into(),
        },
        Cause::Excluded(statements) => {
            format!("the rules have some, but these leave none\n\n{}", quoted(statements))
        }
        Cause::Selected(statements) => {
            format!("the rules alone do not force it, but these do\n\n{}", quoted(statements))
        }
        Cause::Solution(codes) => {
            let heading =
                if has_claim { "it fails in this solution" } else { "nothing clashes, as this solution shows" };
            format!("{heading}\n\n{}", text::unknowns(wording.puzzle, &render::decoder(wording.puzzle, codes)))
        }
    }
}

/// Such as "1 rule instance and 2 clues".
fn size(grounds: &setter::Grounds) -> Option<String> {
    let sizes = [(grounds.rules.len(), "rule instance"), (grounds.clues.len(), "clue")];
    let parts = sizes.into_iter().filter(|size| size.0 > 0).map(|(number, noun)| counted(number as u64, noun));
    parts.reduce(|first, second| format!("{first} and {second}"))
}

fn as_json(wording: &Wording, verdict: Verdict, cause: &Cause) -> String {
    let fields = match cause {
        Cause::Clash(grounds) | Cause::Forced(grounds) => grounds::as_json(wording, grounds).to_vec(),
        Cause::Excluded(statements) | Cause::Selected(statements) => {
            let places = statements.iter().map(|&span| json::object(grounds::place_json(wording, span)));
            vec![("statements", json::array(places))]
        }
        Cause::Solution(codes) => {
            vec![("solution", json::unknowns(wording.puzzle, &render::decoder(wording.puzzle, codes)))]
        }
    };
    json::object([verdict.field()].into_iter().chain(fields))
}
