//! New starts for a move puzzle.

use super::Recipe;
use crate::api::solution::{Context, Found};
use crate::api::{Data, Error, Solution, Spec};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::Puzzle;
use crate::render::{self, Format, json};
use crate::solve::plan::{Plan, Planner};
use crate::solve::{self, Options};
use std::sync::Arc;

/// A new start for a move puzzle.
pub struct Start {
    pub(super) spec: Spec,
    pub(super) context: Arc<Context>,
    pub(super) codes: Vec<i64>,
    /// A cheapest one from it, unless there is no goal.
    plan: Option<Plan>,
}

impl Spec {
    /// Draws positions from those that can be reached from the start, and gives `emit` each as it is found. With a goal
    /// they differ, and each has a plan: of the recipe's cost if it has one, and otherwise of any but 0.
    ///
    /// ```
    /// use puzzlec::{Format, Recipe, Spec};
    ///
    /// let mut spec = Spec::new("mine", "state n in 0..9 = 0\nmove 1 set n = n + 1\ngoal n == 9")?;
    /// let (mut recipe, mut made) = (Recipe::default(), vec![]);
    /// recipe.cost = Some(2);
    /// spec.generate_starts(&recipe, |start| made.push(start))?;
    /// assert_eq!(made[0].render(Format::Text)?, "n = 7\n");
    /// spec.set_clues(None, "n = 7")?;
    /// # Ok::<(), puzzlec::Error>(())
    /// ```
    ///
    /// # Errors
    /// On a mistake, for a spec with no moves or a recipe for clues, if there are too few such positions, or if it is
    /// cancelled.
    pub fn generate_starts(&self, recipe: &Recipe, mut emit: impl FnMut(Start)) -> Result<(), Error> {
        self.scramble(recipe, &mut emit)
    }

    fn scramble(&self, recipe: &Recipe, emit: &mut dyn FnMut(Start)) -> Result<(), Error> {
        self.attempt(|| {
            let options = [
                ("symmetric", recipe.symmetric),
                ("difficulty", recipe.grade.is_some()),
                ("thin", recipe.thin.is_some()),
                ("size", recipe.size.is_some()),
            ];
            let Some(first) = self.setup.program.moves.first() else {
                return Err(Diagnostic::error("only a move puzzle has starts to generate").into());
            };
            if let Some((option, _)) = options.into_iter().find(|option| option.1) {
                let mistake = Diagnostic::error(format!("`--{option}` is for clues, but this is a move puzzle"));
                return Err(mistake.at(first.span).help("`--cost N` says how hard a start is to be").into());
            }
            let (puzzle, clues) = self.load()?;
            let context = Arc::new(Context::new(&puzzle, &clues, &self.setup.sources));
            Planner::new(&puzzle, &self.options)?.scramble((recipe.seed, recipe.number), recipe.cost, &mut |codes| {
                let mut moved = self.setup.puzzle(&[], &self.stop)?;
                for group in &puzzle.groups {
                    moved.replace_start(group.global, group.with_parts().map(|it| codes[it as usize]).collect());
                }
                let plan = self.cheapest_plan(&Arc::new(moved))?;
                let is_wanted = |plan: &Plan| recipe.cost.map_or(plan.cost > 0, |cost| plan.cost == cost);
                if !puzzle.program.goals.is_empty() && !plan.as_ref().is_some_and(is_wanted) {
                    let mistake = Diagnostic::error("internal error: a start was made that has another cost");
                    return Err(mistake.help("please report this, with the spec").into());
                }
                emit(Start { spec: self.clone(), context: context.clone(), codes, plan });
                Ok(())
            })
        })
    }

    /// None if there is no plan, or no goal. The start is not the spec's own, so no progress is reported.
    pub(super) fn cheapest_plan(&self, puzzle: &Arc<Puzzle>) -> Result<Option<Plan>, Halt> {
        let options = Options { progress: Arc::default(), ..self.options };
        if puzzle.program.goals.is_empty() { Ok(None) } else { Planner::new(puzzle, &options)?.one() }
    }
}

impl Start {
    /// A map of the states by name, which [`Spec::set_clue_values`] takes.
    #[must_use]
    pub fn data(&self) -> Data {
        Data::of_codes(&self.context.puzzle, &self.codes)
    }

    /// The cost of its cheapest plans, unless the spec has no goal.
    #[must_use]
    pub fn cost(&self) -> Option<u64> {
        self.plan.as_ref().map(|plan| plan.cost)
    }

    /// One of those plans.
    #[must_use]
    pub fn solution(&self) -> Option<Solution> {
        self.plan.clone().map(|plan| Solution { context: self.context.clone(), found: Found::Plan(plan) })
    }

    /// What `puzzlec generate` prints for it. Text and lines have been read back, as [`Spec::set_clues`] would.
    ///
    /// # Errors
    /// If no text reads back as it, if one of the spec's `show`s fails on it, or if the spec is cancelled.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let puzzle = &self.context.puzzle;
        self.context.attempt(|| match format {
            Format::Text | Format::Line => self.text(format == Format::Line),
            Format::Json => {
                let start = json::unknowns(puzzle, &render::decoder(puzzle, &self.codes));
                let mut fields = vec![("start", start), ("text", json::string(&self.text(false)?))];
                if let Some(plan) = &self.plan {
                    fields.extend([
                        ("cost", plan.cost.to_string()),
                        ("moves", json::array(plan.labels.iter().map(json::value))),
                    ]);
                }
                Ok(json::object(fields) + "\n")
            }
            Format::Svg => {
                let (start, mut picture) = (solve::Solution::plain(&self.codes), String::new());
                self.context.printer(format).solution(&start, &mut picture).map(|()| picture)
            }
        })
    }

    /// What goes between an earlier start and this one, so that a [`Batch`](crate::Batch) can read them.
    #[must_use]
    pub fn separator(&self, format: Format) -> &'static str {
        if format == Format::Text { "---\n" } else { "" }
    }
}
