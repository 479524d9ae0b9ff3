//! Models for questions about one expression over all the solutions.
//!
//! Each question compiles the puzzle afresh, with one more rule or another objective. The counter does far better on a
//! rule than on a helper that stands for it.

use super::compile_with;
use super::options::Options;
use super::rules::Additions;
use super::symbolic::Symbolic;
use super::term::{Id, Node, Sort, Terms};
use crate::diagnostic::Halt;
use crate::eval::{Clue, Figures, Frame, Puzzle};
use crate::model::{IntSet, Lit, Model};
use crate::program::Expr;
use std::sync::Arc;

/// A sum is not taken apart into more cases than this.
const MOST_CASES: u64 = 1 << 14;

type Add<'a> = dyn FnMut(&mut Symbolic, &mut Additions) -> Result<Option<()>, Halt> + 'a;

pub struct Measure<'a> {
    pub puzzle: &'a Arc<Puzzle>,
    pub clues: &'a [Clue],
    pub ranges: &'a [(u32, IntSet)],
    /// The cost of the solutions, if the puzzle has an objective.
    pub best: Option<i64>,
    pub item: &'a Expr,
    pub frame: &'a Frame,
    pub figures: &'a dyn Figures,
}

/// Where it is defined, the item is the constant plus the weight of each case that holds, over the denominator.
pub struct Summands {
    pub constant: i128,
    pub denominator: i64,
    pub cases: Vec<Case>,
    pub may_be_undefined: bool,
}

pub struct Case {
    pub weight: i128,
    /// What it says, if it is about one value of one unknown, and so needs no model of its own.
    pub fact: Option<Lit>,
    truth: Id,
}

impl Measure<'_> {
    /// `None` unless the item has a term.
    pub fn summands(&self) -> Result<Option<Summands>, Halt> {
        let mut summands = None;
        self.model(&mut |symbolic, _| {
            summands = self.take_apart(symbolic)?.map(|parts| parts.0);
            Ok(None)
        })?;
        Ok(summands)
    }

    /// The solutions in which one of the summands' cases holds.
    pub fn in_case(&self, case: usize) -> Result<Option<Model>, Halt> {
        self.model(&mut |symbolic, additions| {
            Ok(self.take_apart(symbolic)?.map(|(summands, _)| additions.truths.push(summands.cases[case].truth)))
        })
    }

    pub fn where_undefined(&self) -> Result<Option<Model>, Halt> {
        self.model(&mut |symbolic, additions| {
            Ok(self.take_apart(symbolic)?.map(|(_, defined)| additions.truths.push(symbolic.terms.not(defined))))
        })
    }

    /// The solutions, with the item as their objective.
    pub fn optimising(&self, maximize: bool) -> Result<Option<Model>, Halt> {
        self.model(&mut |symbolic, additions| {
            let cost = symbolic.cost(self.item, self.frame, maximize, &[])?;
            Ok(cost.map(|(cost, _)| additions.objective = Some((cost, self.item.span))))
        })
    }

    /// The solutions, with further visible variables that decide the item, if those have at most so many combinations.
    pub fn observing(&self, most: u64) -> Result<Option<Model>, Halt> {
        self.model(&mut |symbolic, additions| {
            let deciders = symbolic.deciders(self.item, self.frame)?;
            let terms = &symbolic.terms;
            let are_few = |ids: &Vec<Id>| {
                ids.iter().all(|&id| terms.is_narrow(id)) && terms.combinations(ids.iter().copied()) <= most
            };
            Ok(deciders.filter(are_few).map(|deciders| additions.observed = deciders))
        })
    }

    /// `None` if `add` gives that, or if there is a mistake, which a listing will then meet or do without.
    fn model(&self, add: &mut Add) -> Result<Option<Model>, Halt> {
        let options = Options {
            clues: self.clues,
            ranges: self.ranges,
            has_budget: true,
            figures: Some(self.figures),
            ..Options::default()
        };
        let mut added = None;
        let compiled = compile_with(self.puzzle, &options, &mut |symbolic, additions| {
            let optimum = additions.objective.take().zip(self.best);
            additions.truths.extend(optimum.map(|((cost, _), best)| symbolic.terms.is(cost, best)));
            added = add(symbolic, additions)?;
            Ok(())
        });
        match compiled {
            Err(Halt::Mistake(_)) => Ok(None),
            compiled => Ok(added.and(Some(compiled?.model))),
        }
    }

    /// With the truth that says where the item is defined.
    fn take_apart(&self, symbolic: &mut Symbolic) -> Result<Option<(Summands, Id)>, Halt> {
        let Some((numerator, denominator, defined)) = symbolic.fraction(self.item, self.frame)? else {
            return Ok(None);
        };
        let terms = &mut symbolic.terms;
        let mut summands = Summands { constant: 0, denominator, cases: vec![], may_be_undefined: defined != Id::TRUE };
        let mut parts = vec![(1, numerator)];
        if let Node::Sum(inner, constant) = &terms[numerator].node {
            (parts, summands.constant) = (inner.to_vec(), (*constant).into());
        }
        if parts.iter().fold(0, |cases: u64, part| cases.saturating_add(terms[part.1].range.len())) > MOST_CASES {
            return Ok(None);
        }
        for (weight, part) in parts {
            summands.add(terms, weight.into(), part);
        }
        Ok(Some((summands, defined)))
    }
}

impl Summands {
    /// A term is one of its values, and a case for each of the others.
    fn add(&mut self, terms: &mut Terms, weight: i128, part: Id) {
        let range = terms[part].range.clone();
        // "At least one" is a denial, and what it denies is a conjunction, which falls into parts.
        let is_denial = matches!(terms[part].node, Node::In(base, _) if terms[base].sort == Sort::Truth);
        let usual = if is_denial { range.max() } else { range.min() };
        self.constant += weight * i128::from(usual);
        for code in range.iter().filter(|&code| code != usual) {
            let truth = terms.is(part, code);
            let weight = weight * (i128::from(code) - i128::from(usual));
            self.cases.push(Case { weight, fact: as_fact(terms, truth), truth });
        }
    }
}

fn as_fact(terms: &Terms, truth: Id) -> Option<Lit> {
    let (base, code) = match &terms[truth].node {
        Node::In(base, set) => (*base, set.only()?),
        _ => (truth, 1),
    };
    if let Node::Unknown(var) = terms[base].node { Some(Lit::is(var, code)) } else { None }
}
