//! Rules, expanded into one instance for each pass of their constant clauses.

use super::{Evaluated, Evaluator, Fault, Frame, Puzzle};
use crate::diagnostic::{Diagnostic, Halt};
use crate::limits;
use crate::program::{Clause, Pattern};
use crate::value::Value;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub struct Instance {
    /// A position in `Program::rules`.
    pub rule: u32,
    /// How many of the rule's clauses are bound in the frame. The next one, if any, needs the value of an unknown.
    pub expanded: u32,
    pub frame: Frame,
    /// For a rule `e in xs`, the value of `xs` once it is known to be constant: it may be costly, as `placements` is.
    pub(super) container: OnceLock<Option<Box<Value>>>,
}

impl Puzzle {
    /// In the order of the rules, and then of their passes.
    pub fn instances(&self) -> Result<Vec<Instance>, Halt> {
        let (mut evaluator, mut instances) = (Evaluator::new(self, &[]), vec![]);
        for (number, rule) in (0..).zip(&self.program.rules) {
            evaluator.expand(number, 0, &mut Frame::new(rule.body.slots), &mut instances)?;
        }
        Ok(instances)
    }

    /// The instance's loop values, outermost first. A value may hold unknowns.
    pub fn bindings(&self, instance: &Instance) -> Vec<(Arc<str>, Value)> {
        self.patterns(instance).flat_map(|pattern| instance.frame.bindings(pattern)).collect()
    }

    /// Adds the instance's loop values to a fault that arose in it.
    pub fn in_instance(&self, fault: Fault, instance: &Instance) -> Fault {
        self.patterns(instance).rev().fold(fault, |fault, pattern| fault.during(pattern, &instance.frame))
    }

    fn patterns(&self, instance: &Instance) -> impl DoubleEndedIterator<Item = &Pattern> {
        let clauses = &self.program.rules[instance.rule as usize].body.clauses[..instance.expanded as usize];
        clauses.iter().filter_map(|clause| match clause {
            Clause::For(pattern, _) | Clause::Let(pattern, _) => Some(pattern),
            Clause::If(_) => None,
        })
    }
}

impl Evaluator<'_> {
    fn expand(
        &mut self,
        rule: u32,
        expanded: u32,
        frame: &mut Frame,
        instances: &mut Vec<Instance>,
    ) -> Evaluated<bool> {
        let source = &self.puzzle.program.rules[rule as usize];
        if let Some(clause) = source.body.clauses.get(expanded as usize) {
            let before = instances.len();
            let mut go_on = |this: &mut Self, frame: &mut Frame| this.expand(rule, expanded + 1, frame, instances);
            match self.passes(std::slice::from_ref(clause), frame, &mut go_on) {
                Err(Fault::Needs(_)) => instances.truncate(before),
                done => return done,
            }
        }
        if instances.len() == limits::RULE_INSTANCES {
            let text = format!("a spec may have at most {} rule instances", limits::RULE_INSTANCES);
            return Err(Diagnostic::error(text).label(source.span, "this rule goes past the limit").into());
        }
        instances.push(Instance { rule, expanded, frame: frame.clone(), container: OnceLock::new() });
        Ok(true)
    }
}
