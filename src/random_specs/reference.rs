//! The solutions of a spec by plain enumeration. It shares nothing with the solver but the tree walker.

use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Company, Evaluated, Evaluator, Figures, Frame, Nature, Puzzle, Unknown};
use crate::program::{Across, Body, Figure, Kind, Role, Symmetry};
use crate::value::{self, Comparison, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub type Codes = Vec<i64>;

/// Every choice of values that fits the clues, ascending, unless there are more than `most`.
pub fn choices(puzzle: &Puzzle, clues: &[Clue], most: usize) -> Option<Vec<Codes>> {
    choices_for(puzzle, clues, most, true)
}

/// The same, but the parts of a composite take only the codes that spell the members of its collection.
pub fn members(puzzle: &Puzzle, clues: &[Clue], most: usize) -> Option<Vec<Codes>> {
    let mut choices = choices_for(puzzle, clues, most, false)?;
    for unknown in 0..puzzle.unknowns.len() as u32 {
        let Some(composite) = puzzle.composite(unknown) else { continue };
        let members: BTreeSet<Value> = composite.layout.collection.members().collect();
        (choices.len() * members.len() <= most).then_some(())?;
        let spelt = |mut codes: Codes, member: &Value| {
            puzzle.assign(&mut codes, unknown, member).expect("a member can be spelt");
            assert!(puzzle.value_in(&codes, unknown) == *member, "{member} does not read back");
            codes
        };
        choices = choices.iter().flat_map(|codes| members.iter().map(|it| spelt(codes.clone(), it))).collect();
    }
    Some(choices)
}

fn choices_for(puzzle: &Puzzle, clues: &[Clue], most: usize, tries_parts: bool) -> Option<Vec<Codes>> {
    let mut choices = vec![vec![]];
    for (number, unknown) in (0..).zip(&puzzle.unknowns) {
        let codes: Codes = match clues.iter().find(|clue| clue.unknown == number) {
            Some(clue) => vec![clue.code],
            None if !tries_parts && matches!(unknown.nature, Nature::Part(_)) => vec![unknown.domain.codes.min()],
            None if is_vast(unknown) => {
                window(puzzle)?.iter().filter_map(|it| unknown.domain.coding.encode(&it)).collect()
            }
            None => unknown.domain.codes.iter().collect(),
        };
        let fits = |&code: &i64| clues.iter().all(|clue| clue.unknown != number || clue.code == code);
        let codes: Codes = codes.into_iter().filter(|&code| unknown.domain.codes.contains(code)).filter(fits).collect();
        if choices.len() * codes.len() > most {
            return None;
        }
        choices =
            choices.iter().flat_map(|known| codes.iter().map(move |&code| [known, &[code][..]].concat())).collect();
    }
    Some(choices)
}

pub fn is_vast(unknown: &Unknown) -> bool {
    unknown.domain.codes.len() > 1000
}

/// The values, ascending, to which a scene's rules confine the unknowns with vast domains.
fn window(puzzle: &Puzzle) -> Option<&Value> {
    puzzle.constant(puzzle.program.globals.iter().position(|global| global.name == "window")? as u32)
}

/// The codes with those of hidden unknowns made 0.
pub fn visible(puzzle: &Puzzle, codes: &[i64]) -> Codes {
    let is_hidden = |group: u32| puzzle.groups[group as usize].role == Role::Hidden;
    puzzle.unknowns.iter().zip(codes).map(|(unknown, &code)| if is_hidden(unknown.group) { 0 } else { code }).collect()
}

/// The choices under which every rule holds. A mistake counts only where no rule is false.
pub fn lawful(puzzle: &Puzzle, choices: &[Codes]) -> Result<Vec<Codes>, Halt> {
    let (instances, mut lawful) = (puzzle.instances()?, vec![]);
    'choices: for codes in choices {
        let mut mistake = None;
        for instance in &instances {
            match Evaluator::new(puzzle, codes).holds(instance) {
                Ok(true) => {}
                Ok(false) => continue 'choices,
                Err(fault) => mistake = mistake.or(Some(fault)),
            }
        }
        mistake.map_or(Ok(()), Err)?;
        lawful.push(codes.clone());
    }
    Ok(lawful)
}

/// Whether some statement or rule instance meets a failed operation under every choice, even if a test absorbs it.
/// Only then may the compiler call the failure a constant one. A rule that is false may stop short of its failure.
pub fn always_fails(puzzle: &Puzzle, choices: &[Codes]) -> bool {
    let fails_in = |runs_to_the_end: &dyn Fn(&mut Evaluator) -> Evaluated<bool>| {
        let mut outcomes = choices.iter().map(|codes| {
            let mut evaluator = Evaluator::new(puzzle, codes);
            runs_to_the_end(&mut evaluator).ok().filter(|_| !evaluator.has_met_a_failure)
        });
        outcomes.clone().all(|ended| ended != Some(true)) && (choices.is_empty() || outcomes.any(|it| it.is_none()))
    };
    let Ok(instances) = puzzle.instances() else { return true };
    let program = &puzzle.program;
    let mut bodies = program.objective.iter().map(|it| &it.body).chain(&program.thens).chain(&program.answer);
    instances.iter().any(|instance| fails_in(&|evaluator| evaluator.holds(instance)))
        || bodies.any(|body| fails_in(&|evaluator| evaluator.value(body).map(|_| true)))
        || program.shows.iter().any(|show| fails_in(&|evaluator| evaluator.values(&show.body).map(|_| true)))
        || program.symmetries.iter().any(|it| choices.iter().all(|codes| images_under(puzzle, it, codes).is_err()))
}

/// Applies the objective and the `then`s, and gives the solutions' visible codes, ascending.
pub fn select(puzzle: &Puzzle, lawful: &[Codes]) -> Result<Vec<Codes>, Halt> {
    let mut kept: Vec<&Codes> = lawful.iter().collect();
    if let Some(objective) = &puzzle.program.objective {
        let beats = if objective.maximize { Comparison::Greater } else { Comparison::Less };
        let beats =
            |a: &Value, b: &Value| value::compare(beats, a, b).map_err(|_| Diagnostic::error("unlike objectives"));
        let mut best: Option<Value> = None;
        for codes in std::mem::take(&mut kept) {
            let value = Evaluator::new(puzzle, codes).value(&objective.body)?;
            let old = best.get_or_insert_with(|| value.clone());
            if beats(&value, old)? {
                (*old, kept) = (value, vec![codes]);
            } else if !beats(old, &value)? {
                kept.push(codes);
            }
        }
    }
    let mut solutions = Vec::from_iter(kept.iter().map(|codes| visible(puzzle, codes)).collect::<BTreeSet<_>>());
    solutions.sort_by_cached_key(|codes| puzzle.sort_key(codes));
    for then in &puzzle.program.thens {
        let company = Company::new(solutions.drain(..).collect());
        for codes in company.solutions().iter() {
            if Evaluator::new(puzzle, codes).with_company(&company).test(then)? {
                solutions.push(codes.to_vec());
            }
        }
    }
    Ok(solutions)
}

/// The first solution of each orbit.
pub fn classes(puzzle: &Puzzle, solutions: &[Codes]) -> Result<Vec<Codes>, Halt> {
    let mut images: BTreeMap<&Codes, Vec<Codes>> = BTreeMap::new();
    for codes in solutions {
        for symmetry in &puzzle.program.symmetries {
            images.entry(codes).or_default().extend(images_under(puzzle, symmetry, codes)?);
        }
    }
    for pass in 0..images.values().next().map_or(0, Vec::len) {
        if images.values().map(|images| &images[pass]).collect::<BTreeSet<_>>() != solutions.iter().collect() {
            return Err(Diagnostic::error("a symmetry does not permute the solutions").into());
        }
    }
    let (mut firsts, mut seen) = (vec![], BTreeSet::new());
    for codes in solutions {
        if !seen.contains(codes) {
            firsts.push(codes.clone());
        }
        let mut orbit = vec![codes];
        while let Some(member) = orbit.pop() {
            if seen.insert(member) {
                orbit.extend(images.get(member).into_iter().flatten());
            }
        }
    }
    Ok(firsts)
}

fn images_under(puzzle: &Puzzle, symmetry: &Symmetry, codes: &[i64]) -> Result<Vec<Codes>, Halt> {
    let mut images = vec![];
    Evaluator::new(puzzle, codes).passes(
        &symmetry.clauses,
        &mut Frame::new(symmetry.slots),
        &mut |evaluator, frame| {
            let mut image = codes.to_vec();
            for (global, expr) in &symmetry.parts {
                let whole = evaluator.whole(expr, frame)?;
                for number in puzzle
                    .groups
                    .iter()
                    .filter(|group| group.global == *global)
                    .flat_map(|group| group.unknowns.clone())
                {
                    let unknown = &puzzle.unknowns[number as usize];
                    let part = match &unknown.key {
                        None => Some(whole.clone()),
                        Some(key) => value::lookup(&whole, std::slice::from_ref(key)).ok(),
                    };
                    part.and_then(|part| puzzle.assign(&mut image, number, &part))
                        .ok_or_else(|| Diagnostic::error("an image is no choice of values"))?;
                }
            }
            images.push(image);
            Ok(true)
        },
    )?;
    Ok(images)
}

/// The figures of some solutions. Each is their number once `answer` has merged them, and `across` is always the whole list.
pub struct Listed<'a> {
    pub puzzle: &'a Puzzle,
    pub solutions: &'a [Codes],
}

impl Listed<'_> {
    /// The solver may work out a figure that the test does not come to, and with it every `answer`.
    pub fn may_fail_in(&self, test: &Body) -> bool {
        let mut fails = self.figure(Figure::Solutions).is_err();
        test.expr.walk(&mut |part| {
            fails |= matches!(&part.kind, Kind::Across(across) if self.across(across, Frame::new(test.slots)).is_err());
        });
        fails
    }
}

impl Figures for Listed<'_> {
    fn figure(&self, _: Figure) -> Result<Value, Halt> {
        let Some(answer) = &self.puzzle.program.answer else { return Ok(self.solutions.len().into()) };
        let answers = self.solutions.iter().map(|codes| Evaluator::new(self.puzzle, codes).value(answer));
        Ok(answers.collect::<Result<BTreeSet<_>, _>>()?.len().into())
    }

    fn across(&self, across: &Arc<Across>, frame: Frame) -> Result<Value, Halt> {
        let item =
            |codes| Evaluator::new(self.puzzle, codes).with_figures(self).whole(&across.item, &mut frame.clone());
        Ok(self.solutions.iter().map(|codes| item(codes)).collect::<Result<Vec<_>, _>>()?.into())
    }
}
