//! Formulas made again with more known about their variables.

use crate::model::moves::{Conditions, Formula, Formulas, Node, Var, position};
use smallvec::SmallVec;

/// Making a formula counts as this many visits to one.
const WORK_PER_FORMULA: u64 = 16;

#[derive(Clone, Copy)]
pub enum Setting<'a> {
    /// The result is right only in the states that meet these.
    Within(&'a Conditions),
    /// The result says of a state what the formula says once these variables, which ascend, have their next values.
    After(&'a [(Var, Formula)]),
}

#[derive(Default)]
pub struct Rewriter {
    pub formulas: Formulas,
    /// By formula: the call in which it was last rewritten, and the result.
    results: Vec<(u32, Formula)>,
    call: u32,
    visits: u64,
}

impl Rewriter {
    /// All that it has done so far, in visits to a formula.
    pub fn work(&self) -> u64 {
        self.visits
    }

    pub fn rewrite(&mut self, formulas: &mut [Formula], setting: Setting) {
        self.call += 1;
        self.results.resize(self.formulas.count(), (0, Formula::FALSE));
        for formula in formulas {
            *formula = self.visit(*formula, setting);
        }
    }

    fn visit(&mut self, formula: Formula, setting: Setting) -> Formula {
        self.visits += 1;
        if self.results[formula.index()].0 != self.call {
            self.results[formula.index()] = (self.call, self.rewritten(formula, setting));
        }
        self.results[formula.index()].1
    }

    fn rewritten(&mut self, formula: Formula, setting: Setting) -> Formula {
        let formulas = &self.formulas;
        let (node, base) = (&formulas[formula].node, &formulas[formulas.base(formula)].node);
        match (node, base, setting) {
            (Node::Constant(_), ..) => return formula,
            (_, Node::Value(variable), Setting::Within(conditions)) => {
                let allowed = conditions.get(*variable).unwrap_or_default();
                let mut results = allowed.iter().map(|&value| formulas.given(formula, value as i64));
                let only = results.next().filter(|&first| results.all(|result| result == first));
                return only.map_or(formula, |only| self.formulas.constant(only));
            }
            (Node::Value(variable), _, Setting::After(effects)) => {
                return effects.binary_search_by_key(variable, |effect| effect.0).map_or(formula, |at| effects[at].1);
            }
            _ => {}
        }
        let (is_conjunction, is_element) = (matches!(node, Node::All(_)), matches!(node, Node::Element(..)));
        let (inputs, mut rewritten) = (node.inputs(), SmallVec::<[Formula; 8]>::new());
        for &input in &inputs {
            let input = self.visit(input, setting);
            match self.formulas.fixed(input) {
                Some(0) if is_conjunction => return Formula::FALSE,
                Some(index) if is_element && rewritten.is_empty() => {
                    return self.visit(inputs[1 + position(index, 0, inputs.len() - 1)], setting);
                }
                _ => rewritten.push(input),
            }
        }
        if rewritten == inputs {
            return formula;
        }
        let made = self.formulas.make(self.formulas[formula].node.with_inputs(&rewritten));
        // A long table is paid for again in memory, and in every look-up that misses the cache.
        let entries = if let Node::Table(.., entries) = &self.formulas[made].node { entries.len() as u64 } else { 0 };
        self.visits += WORK_PER_FORMULA + entries * (2 + entries / 8);
        made
    }
}
