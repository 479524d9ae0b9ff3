//! Grounding: dividing a draft into cases of its variables, until some of its formulas are gone.

use super::draft::Draft;
use super::rewrite::Rewriter;
use crate::model::moves::{Formula, Formulas, Node, Var, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What a case costs beside its formulas, in the rewriter's work.
const WORK_PER_CASE: u64 = 64;

/// How many ways each case of the first split may divide again. The cases of many variables multiply too fast.
const BREADTH: usize = 16;

/// The formulas of a draft that are still to be rid of.
pub type Open<'a> = dyn Fn(&Draft, &Formulas) -> Vec<Formula> + 'a;

/// The most cases, and the most work by the rewriter.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub cases: usize,
    pub work: u64,
}

/// Disjoint drafts with nothing open, which together are `whole`. None if that would not be within the allowance.
pub fn ground(
    whole: &Draft,
    open: &Open,
    allowance: Allowance,
    variables: &[Variable],
    rewriter: &mut Rewriter,
) -> Option<Vec<Draft>> {
    let still_open = open(whole, &rewriter.formulas);
    if still_open.is_empty() {
        return Some(vec![whole.clone()]);
    }
    // Each later draft has the breadth that there would be if all were split like it, to give up early by.
    let (mut pending, mut done, mut work) = (vec![(whole.clone(), still_open, None)], vec![], 0);
    while let Some((draft, still_open, breadth)) = pending.pop() {
        let truths = cases(&draft, &still_open, variables, &mut rewriter.formulas)?;
        let (start, mut unfinished) = (rewriter.work(), vec![]);
        for (made, case) in (1..).zip(&truths) {
            if let Some(case) = case.of(&draft, rewriter) {
                match open(&case, &rewriter.formulas) {
                    none if none.is_empty() => done.push(case),
                    still_open => unfinished.push((case, still_open)),
                }
            }
            let expected = ((rewriter.work() - start) / made + WORK_PER_CASE) * truths.len() as u64;
            let is_narrow = breadth.is_none_or(|breadth: usize| breadth * unfinished.len() <= BREADTH);
            (work + expected <= allowance.work && is_narrow).then_some(())?;
        }
        work += rewriter.work() - start + WORK_PER_CASE * truths.len() as u64;
        (done.len() <= allowance.cases).then_some(())?;
        let breadth = Some(breadth.map_or(1, |breadth| breadth * unfinished.len()));
        pending.extend(unfinished.into_iter().map(|(case, still_open)| (case, still_open, breadth)));
    }
    Some(done)
}

enum Case {
    Among(Var, Vec<u64>),
    Where(Formula),
}

impl Case {
    fn of(&self, draft: &Draft, rewriter: &mut Rewriter) -> Option<Draft> {
        let mut draft = draft.clone();
        match self {
            Case::Among(variable, values) => {
                draft.guard.conditions.narrow(*variable, values);
                draft.requiring(&[], rewriter)
            }
            Case::Where(truth) => draft.requiring(&[*truth], rewriter),
        }
    }
}

/// Splits on where a value is found, if that is asked, and otherwise on the variable that is most in the way.
fn cases(draft: &Draft, open: &[Formula], variables: &[Variable], formulas: &mut Formulas) -> Option<Vec<Case>> {
    let (mut level, mut seen, mut nearness) = (open.to_vec(), FxHashSet::default(), 1.0);
    let mut uses = BTreeMap::<Var, (f64, Vec<Formula>)>::new();
    while !level.is_empty() {
        for formula in std::mem::take(&mut level) {
            if let Some(variable) = formulas.sole_variable(formula) {
                let (score, functions) = uses.entry(variable).or_default();
                *score += nearness;
                functions.extend(seen.insert(formula).then_some(formula));
            } else if seen.insert(formula) {
                match &formulas[formula].node {
                    Node::First(truths) if truths.iter().all(|&truth| is_condition(truth, formulas)) => {
                        return Some(
                            (0..=truths.len() as i64).map(|at| Case::Where(formulas.is(formula, at))).collect(),
                        );
                    }
                    Node::Element(index, _) => level.push(*index),
                    node => level.extend(node.inputs()),
                }
            }
        }
        nearness /= 2.0;
    }
    let (variable, (_, functions)) = uses.into_iter().rev().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let (mut classes, mut positions) = (vec![], FxHashMap::default());
    for value in draft.guard.conditions.allowed(variable, variables) {
        let results: Vec<i64> = functions.iter().map(|&function| formulas.given(function, value as i64)).collect();
        let position = *positions.entry(results).or_insert(classes.len());
        classes.resize(classes.len().max(position + 1), vec![]);
        classes[position].push(value);
    }
    (classes.len() > 1).then(|| classes.into_iter().map(|values| Case::Among(variable, values)).collect())
}

fn is_condition(truth: Formula, formulas: &Formulas) -> bool {
    truth == Formula::FALSE || formulas.sole_variable(truth).is_some()
}
