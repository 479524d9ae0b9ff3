//! Rules, expanded into one instance for each pass of their constant clauses.

use super::keep::InstanceValues;
use super::{Evaluated, Evaluator, Fault, Frame, Puzzle, Task};
use crate::diagnostic::{Diagnostic, Halt};
use crate::limits;
use crate::program::{Clause, Pattern};
use crate::value::Value;
use std::sync::{Arc, OnceLock};

/// Something that belongs to the rule instance with this number.
pub type Numbered<T> = (u32, T);

#[derive(Clone)]
pub struct Instance {
    /// A position in `Program::rules`.
    pub rule: u32,
    /// How many of the rule's clauses are bound in the frame. The next one, if any, needs the value of an unknown.
    pub expanded: u32,
    pub frame: Frame,
    /// The values of its costly parts that need no unknown's value, such as `placements(piece, board)`.
    pub(super) kept: OnceLock<Arc<InstanceValues>>,
}

impl Puzzle {
    /// In the order of the rules, and then of their passes.
    pub fn instances(&self) -> Result<Vec<Instance>, Halt> {
        self.instances_leaving_whole(&[])
    }

    /// Each of the rules with these numbers is one instance.
    pub fn instances_leaving_whole(&self, whole: &[u32]) -> Result<Vec<Instance>, Halt> {
        let (mut evaluator, mut expansion) = (Evaluator::new(self, &[]), Expansion::default());
        let has_composites = self.has_composites();
        for (number, rule) in (0..).zip(&self.program.rules).filter(|it| has_composites || !it.1.is_of_domains) {
            let _busy = self.activity.on(rule.span);
            let mut frame = Frame::new(rule.body.slots);
            if whole.contains(&number) {
                expansion.instances.push(Instance { rule: number, expanded: 0, frame, kept: OnceLock::new() });
            } else {
                evaluator.expand(number, 0, &mut frame, &mut expansion)?;
            }
        }
        Ok(expansion.instances)
    }

    /// What is left of its rule to evaluate.
    pub fn task_of(&self, instance: &Instance) -> Task<'_> {
        let body = &self.program.rules[instance.rule as usize].body;
        Task::Test(&body.clauses[instance.expanded as usize..], &body.expr)
    }

    /// The instance's loop values, outermost first. A value may hold unknowns.
    pub fn bindings(&self, instance: &Instance) -> Vec<(Arc<str>, Value)> {
        self.patterns(instance).flat_map(|pattern| instance.frame.bindings(pattern)).collect()
    }

    /// Adds the instance's loop values, or the name of its constraint, to a fault that arose in it.
    pub fn in_instance(&self, mut fault: Fault, instance: &Instance) -> Fault {
        if let Some(diagnostic) = fault.diagnostic()
            && let Some(name) = self.name_of_constraint(instance)
        {
            diagnostic.0.notes.push(format!("in the constraint {name}"));
        }
        self.patterns(instance).rev().fold(fault, |fault, pattern| fault.during(pattern, &instance.frame))
    }

    fn patterns(&self, instance: &Instance) -> impl DoubleEndedIterator<Item = &Pattern> {
        let clauses = &self.program.rules[instance.rule as usize].body.clauses[..instance.expanded as usize];
        clauses.iter().filter_map(Clause::pattern)
    }
}

#[derive(Default)]
struct Expansion {
    instances: Vec<Instance>,
    /// Of every `for` that has begun, whether or not an `if` lets them through.
    passes: u64,
}

impl Evaluator<'_> {
    fn expand(&mut self, rule: u32, expanded: u32, frame: &mut Frame, expansion: &mut Expansion) -> Evaluated<bool> {
        let source = &self.puzzle.program.rules[rule as usize];
        let refusal =
            |text: String| Err(Diagnostic::error(text).label(source.span, "this rule goes past the limit").into());
        let before = expansion.instances.len();
        let outcome = source.body.clauses.get(expanded as usize).map(|clause| {
            let Clause::For(pattern, expr) = clause else {
                let go_on = &mut |this: &mut Self, frame: &mut Frame| this.expand(rule, expanded + 1, frame, expansion);
                return self.passes(std::slice::from_ref(clause), frame, go_on);
            };
            let sequence = self.sequence(expr, false, frame)?;
            expansion.passes += sequence.0.len() as u64;
            if expansion.passes > limits::RULE_PASSES {
                return refusal(format!("the clauses of the rules may make at most {} passes", limits::RULE_PASSES));
            }
            self.go_through(pattern, (&mut sequence.0.iter(), sequence.1), frame, &mut |this, frame| {
                this.expand(rule, expanded + 1, frame, expansion)
            })
        });
        match outcome {
            None | Some(Err(Fault::Needs(_))) => expansion.instances.truncate(before),
            Some(done) => return done,
        }
        let is_composite = |value: &Value| matches!(value, Value::Unknown(it) if self.puzzle.composite(*it).is_some());
        if source.is_of_domains && !frame.locals[0].value().is_some_and(is_composite) {
            return Ok(true);
        }
        if before >= limits::RULE_INSTANCES {
            return refusal(format!("a spec may have at most {} rule instances", limits::RULE_INSTANCES));
        }
        expansion.instances.push(Instance { rule, expanded, frame: frame.clone(), kept: OnceLock::new() });
        Ok(true)
    }
}
