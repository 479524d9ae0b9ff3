//! Whether there is exactly one solution, and which clues it could do without.

use super::{Fact, Verdict, is_edge, mark};
use crate::api::solution::Context;
use crate::api::wording::counted;
use crate::api::{self, Datum, Error, Spec};
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::render::scene::{Emphasis, Position, Sort};
use crate::render::{self, Format, Printer, json, text};
use crate::setter::{self, Found, visible_unknowns};
use crate::solve::{Solution, Solver};
use crate::value::Value;
use std::fmt::{self, Display};
use std::sync::Arc;

/// Differences beyond this many are counted but not named.
const MOST_NAMED: usize = 12;

/// No solution, the only one, or two that differ.
pub struct Uniqueness {
    spec: Spec,
    context: Arc<Context>,
    clues: Vec<Clue>,
    found: Vec<Found>,
    redundancy: Option<Redundancy>,
}

/// The clues that a puzzle could do without. It displays in whole lines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Redundancy {
    /// Those that could each be dropped without changing the solutions.
    pub spare: Vec<Fact>,
    /// How many there are in all.
    pub clues: usize,
    /// Each spare clue in a solver's words, such as "the 12 cage at r1c1", or else as a spec would name it.
    pub words: Vec<String>,
    /// Whether it displays those words. It does if the puzzle has other clues than the values of unknowns.
    is_narrated: bool,
    highlights: Vec<(Position, Emphasis)>,
}

impl Spec {
    /// Finds whether there is exactly one solution, or one class of them under the spec's symmetries.
    ///
    /// ```
    /// let mut spec = puzzlec::Spec::new("mine", "var g[1..3] in 1..3 distinct")?;
    /// spec.set_clues(None, "1 . .")?;
    /// let uniqueness = spec.unique(false)?;
    /// assert_eq!(uniqueness.verdict(), puzzlec::Verdict::NotUnique);
    /// assert_eq!(uniqueness.differences(), ["g[2]", "g[3]"]);
    /// # Ok::<(), puzzlec::Error>(())
    /// ```
    ///
    /// # Errors
    /// On a mistake, for a move puzzle, or if it is cancelled.
    pub fn unique(&self, up_to_symmetry: bool) -> Result<Uniqueness, Error> {
        self.attempt(|| {
            let (puzzle, clues) = self.load_for("unique")?;
            let mut solver = self.solver(&puzzle, &clues)?;
            let found = setter::first_two(&mut solver, up_to_symmetry)?;
            self.observer.search_ended(&solver, &self.setup);
            let context = self.context(&puzzle, &clues);
            Ok(Uniqueness { spec: self.clone(), context, clues, found, redundancy: None })
        })
    }
}

impl Uniqueness {
    /// Unique, not unique, or no solution.
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        Verdict::of_solutions(self.found.len() as u64)
    }

    /// At most two.
    #[must_use]
    pub fn solutions(&self) -> Vec<api::Solution> {
        self.found.iter().map(|found| self.context.solution(found)).collect()
    }

    /// The names of the visible unknowns at which two solutions differ.
    #[must_use]
    pub fn differences(&self) -> Vec<String> {
        let puzzle = &self.context.puzzle;
        differences(puzzle, &self.found).into_iter().map(|unknown| puzzle.name_of(unknown)).collect()
    }

    /// Tries the puzzle without each clue, unless it is not unique. Later renderings include the result.
    ///
    /// # Errors
    /// On a mistake, or if the spec is cancelled.
    pub fn find_redundant(&mut self) -> Result<Option<&Redundancy>, Error> {
        if self.verdict() == Verdict::Unique && self.redundancy.is_none() {
            let Spec { setup, options, stop, .. } = &self.spec;
            let reload = |param, value| setup.load(&[(param, value)], stop);
            self.redundancy = Some(self.context.attempt(|| {
                let mut solver = Solver::new(&self.context.puzzle, &self.clues, options)?;
                Redundancy::new(&self.context, setter::redundant(&mut solver, &self.clues, &reload, options)?)
            })?);
        }
        Ok(self.redundancy.as_ref())
    }

    /// What `puzzlec unique` prints. SVG has the solutions, with their differences or the spare clues marked.
    ///
    /// # Errors
    /// If one of the spec's `draw`s or `show`s fails, or if the spec is cancelled.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let (puzzle, caveat) = (&self.context.puzzle, self.caveat().map(|it| it + "\n").unwrap_or_default());
        let spare = self.redundancy.as_ref().map(Redundancy::to_string).unwrap_or_default();
        let around = |middle: String| format!("{}\n{caveat}{middle}{spare}", self.verdict());
        self.context.attempt(|| match format {
            Format::Json => Ok(self.as_json() + "\n"),
            Format::Svg => self.picture(&around),
            _ => comparison(puzzle, &self.found, format).map(around),
        })
    }

    fn picture(&self, around: &dyn Fn(String) -> String) -> Result<String, Halt> {
        let (puzzle, painter) = (&self.context.puzzle, self.context.painter());
        let spare = self.redundancy.as_ref().map(|it| &it.highlights[..]).filter(|it| !it.is_empty());
        if (spare.is_some() || self.found.is_empty())
            && let Some(scene) = self.context.marked(&[], spare.unwrap_or_default())?
        {
            return Ok(painter.annotated(&scene, &around(String::new())));
        }
        let differences = differences(puzzle, &self.found);
        let count = counted(differences.len() as u64, "place");
        let remark = if differences.is_empty() { String::new() } else { format!("they differ in {count}\n") };
        painter.compared(
            &self.found.iter().map(|one| &one.codes[..]).collect::<Vec<_>>(),
            &differences,
            &around(remark),
        )
    }

    fn caveat(&self) -> Option<String> {
        self.context.puzzle.has_loose_rules().then(|| format!("this verdict {}", api::variants::CAVEAT))
    }

    fn as_json(&self) -> String {
        let solutions = self.found.iter().map(|one| json::solution(&self.context.puzzle, &solution(one)));
        let fields = [
            self.verdict().field(),
            ("solutions", json::array(solutions)),
            ("differences", json::array(self.differences().iter().map(|name| json::string(name)))),
        ];
        let spare =
            |it: &Redundancy| {
                json::array(it.spare.iter().zip(&it.words).map(|(clue, words)| {
                    json::object(clue.fields().into_iter().chain([("text", json::string(words))]))
                }))
            };
        let fields = fields.into_iter().chain(self.caveat().map(|it| ("caveat", json::string(&it))));
        json::object(fields.chain(self.redundancy.as_ref().map(|it| ("redundant", spare(it)))))
    }
}

impl Redundancy {
    fn new(context: &Context, found: setter::Redundancy) -> Result<Self, Halt> {
        let (mut narrator, wording) = (context.narrator()?, context.wording());
        let (mut spare, mut words, mut highlights) = (vec![], vec![], vec![]);
        for clue in found.spare {
            let told = narrator.clue(&wording, &clue)?;
            let fact = Fact { unknown: clue.name, value: Datum(clue.value) };
            let (text, place) = told.unwrap_or_else(|| (fact.text(), None));
            let cells = place.iter().filter(|place| place.sort == Sort::List).flat_map(|place| place.points.clone());
            highlights.extend(cells.map(|point| (point, Emphasis::Involved)));
            highlights.extend(place.map(|place| (place.middle(), Emphasis::Ground)));
            spare.push(fact);
            words.push(text);
        }
        highlights.sort_by_cached_key(|it| it.1 == Emphasis::Ground);
        Ok(Self { spare, clues: found.clues, words, is_narrated: found.has_declared, highlights })
    }
}

impl Display for Redundancy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let heading = match self.spare.len() {
            _ if self.clues == 0 => {
                "no `given` or `clue` has any to drop; for a plain picture in a param, see `generate --thin`".into()
            }
            0 => "no clue could be dropped".into(),
            spare => format!("{spare} of {} could each be dropped:", counted(self.clues as u64, "clue")),
        };
        writeln!(out, "{heading}")?;
        let line = |(clue, words): (&Fact, &String)| match clue.text() {
            // A constraint has its call too, which is what there is to delete.
            call if call == clue.unknown => format!("{words}: {call}"),
            _ if self.is_narrated => words.clone(),
            text => text,
        };
        self.spare.iter().zip(&self.words).try_for_each(|clue| writeln!(out, "  {}", line(clue)))
    }
}

fn solution(found: &Found) -> Solution<'_> {
    Solution { codes: &found.codes, answer: found.answer.as_ref(), best: None }
}

fn differences(puzzle: &Puzzle, found: &[Found]) -> Vec<u32> {
    let [a, b] = found else { return vec![] };
    visible_unknowns(puzzle)
        .filter(|&unknown| puzzle.spelling(unknown).any(|it| a.codes[it as usize] != b.codes[it as usize]))
        .collect()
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
