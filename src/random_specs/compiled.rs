//! Evaluates every statement of one spec with the tree walker alone and with compiled code, and compares the two.

use super::campaign::{Agreed, Disagreement, Verdict, load};
use crate::diagnostic::Halt;
use crate::eval::{Company, Evaluated, Evaluator, Fault, Puzzle, Specialiser, walking};
use crate::program::GlobalId;
use crate::stop::Stop;
use crate::testing::Dice;
use crate::value::Value;
use std::collections::BTreeSet;

const CHOICES: usize = 12;
const DRAWS: usize = 100 * CHOICES;

/// Compiled code takes the slots of a list as they are, and leaves it to the declaration's rule to reject a non-member.
fn is_spelt(puzzle: &Puzzle, codes: &[i64]) -> bool {
    let mut plain =
        (0..codes.len() as u32).filter_map(|unknown| puzzle.composite(unknown)).filter(|it| it.items.is_some());
    plain.all(|it| it.layout.read(&mut |part| Some(codes[it.parts.start as usize + part])).is_some())
}

/// A value as it is written, or all of a message.
fn in_full(result: &Evaluated) -> String {
    match result {
        Ok(value) => format!("{} {value:?}", value.kind_name()),
        Err(Fault::Undefined(mistake) | Fault::Halt(Halt::Mistake(mistake))) => {
            format!("{} {mistake:?}", matches!(result, Err(Fault::Undefined(_))))
        }
        Err(fault) => format!("{fault:?}"),
    }
}

/// Each statement's outcome on some codes, with the unknowns that it read if it has a value.
fn outcomes(puzzle: &Puzzle, choices: &[Vec<i64>]) -> Vec<String> {
    let (program, company) = (&puzzle.program, Company::new(choices.iter().collect()));
    let mut lines: Vec<String> =
        (0..program.globals.len() as GlobalId).map(|id| format!("{:?}", puzzle.constant(id))).collect();
    let instances = puzzle.instances().unwrap_or_else(|halt| {
        lines.push(in_full(&Err(halt.into())));
        vec![]
    });
    for codes in choices {
        let mut note = |evaluate: &dyn Fn(&mut Evaluator) -> Evaluated| {
            let mut evaluator = Evaluator::new(puzzle, codes).with_company(&company);
            let result = evaluate(&mut evaluator);
            let reads: BTreeSet<_> =
                evaluator.reads().iter().filter(|_| result.is_ok() && !evaluator.has_met_a_failure).collect();
            lines.push(format!("{} from {reads:?} on {codes:?}", in_full(&result)));
        };
        for instance in &instances {
            note(&|evaluator| evaluator.holds(instance).map(Value::Bool));
        }
        for body in program.objective.iter().map(|objective| &objective.body).chain(&program.answer) {
            note(&|evaluator| evaluator.value(body));
        }
        program.thens.iter().for_each(|then| note(&|evaluator| evaluator.test(then).map(Value::Bool)));
        program.shows.iter().for_each(|show| note(&|evaluator| evaluator.values(&show.body).map(Value::from)));
    }
    lines
}

/// Whatever a rule says of some of the values, specialised or not, the walker says of them all.
fn misjudges_a_part(puzzle: &Puzzle, choices: &[Vec<i64>], dice: &mut Dice) -> Option<String> {
    let mut machine = Specialiser::new(false);
    let instances = puzzle.instances().ok()?;
    let compiled: Vec<_> = instances.iter().map(|it| machine.compile(puzzle, puzzle.task_of(it), &it.frame)).collect();
    for (instance, code) in instances.iter().zip(compiled) {
        let task = puzzle.task_of(instance);
        for codes in choices {
            let known: Vec<_> = codes.iter().map(|&code| dice.chance(0.9).then_some(code)).collect();
            let value = |unknown: u32| known[unknown as usize];
            let right = walking(|| Evaluator::new(puzzle, codes).holds(instance)).ok();
            let specialised =
                machine.run(code, &mut Evaluator::partial(puzzle, &value), &|it| it.walk(task, &instance.frame));
            for found in [specialised, Evaluator::partial(puzzle, &value).holds(instance).map(Value::Bool)] {
                let agrees = match &found {
                    Err(Fault::Needs(unknown)) => value(*unknown).is_none(),
                    found => found.as_ref().ok().and_then(|truth| truth.truth().ok()) == right,
                };
                if !agrees {
                    return Some(format!("gave {} on {known:?}, and not {right:?}", in_full(&found)));
                }
            }
        }
    }
    None
}

pub fn run(source: &str, seed: u64, stop: &Stop) -> Verdict {
    let differ = |route: &str, details: String| Err(Disagreement { route: route.into(), details });
    let (walked, compiled) = match (walking(|| load(source, stop)), load(source, stop)) {
        (Ok(walked), Ok(compiled)) => (walked.0, compiled.0),
        (walked, compiled) => {
            let [right, found] =
                [walked, compiled].map(|loaded| in_full(&loaded.map(|_| Value::Blank).map_err(Fault::from)));
            return if right == found {
                Ok(Agreed::Mistake)
            } else {
                differ("load", format!("gave {found}\nand not {right}"))
            };
        }
    };
    if walked.unknowns.iter().any(|unknown| unknown.domain.codes.is_empty()) {
        return Ok(Agreed::PassedOver);
    }
    let dice = &mut Dice::new(seed);
    let mut choose = |_| walked.unknowns.iter().map(|unknown| dice.member(&unknown.domain.codes)).collect();
    let choices: Vec<Vec<i64>> =
        (0..DRAWS).map(&mut choose).filter(|codes: &Vec<i64>| is_spelt(&walked, codes)).take(CHOICES).collect();
    let (right, found) = (walking(|| outcomes(&walked, &choices)), outcomes(&compiled, &choices));
    if let Some((right, found)) = right.iter().zip(&found).find(|pair| pair.0 != pair.1) {
        return differ("compiled code", format!("gave {found}\nand not {right}"));
    }
    misjudges_a_part(&compiled, &choices, dice).map_or(Ok(Agreed::Solutions), |details| differ("a part", details))
}
