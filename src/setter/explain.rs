//! Why there is no solution, or why a fact must hold.

use super::reasoner::{Grounds, Reasoner, fact};
use super::refusals::selections;
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::engine::learn::Answer;
use crate::eval::{Clue, Evaluator, Puzzle};
use crate::model::Lit;
use crate::program::{Body, Expr, Kind, Program, Repeated, Role, Rule};
use crate::solve::{Options, Solver};
use std::ops::ControlFlow;
use std::sync::Arc;

/// With more instances than this, they are not each tried alone.
const MOST_TRIED_ALONE: usize = 2000;

pub enum Explanation {
    /// These leave no solution.
    Clash(Grounds),
    /// These force the fact.
    Forced(Grounds),
    /// The rules and clues have solutions, but these statements leave none: the objective and the `then`s.
    Excluded(Vec<Span>),
    /// The rules and clues do not force the fact, but those statements do.
    Selected(Vec<Span>),
    /// A solution, in which the fact fails if there is one.
    Solution(Vec<i64>),
}

pub fn explain(puzzle: &Arc<Puzzle>, clues: &[Clue], options: &Options) -> Result<Explanation, Halt> {
    let mut reasoner = Reasoner::new(puzzle)?;
    let instances: Vec<u32> = reasoner.guarded.instances().collect();
    Ok(match clash(&mut reasoner, &[], &instances, clues)? {
        Ok(grounds) => Explanation::Clash(grounds),
        Err(values) if selections(&puzzle.program).next().is_none() => {
            Explanation::Solution(reasoner.checked(&values, clues)?)
        }
        Err(_) => among_selected(puzzle, clues, options, None)?,
    })
}

/// Adds a last rule, that the fact is false.
pub fn deny(program: &mut Program, fact: &Body) {
    let expr = Expr { kind: Kind::Not(Box::new(fact.expr.clone())), span: fact.expr.span };
    program.has_denial = true;
    program.rules.push(Rule {
        name: None,
        span: expr.span,
        body: Repeated { clauses: vec![], expr, slots: fact.slots },
        is_of_domains: false,
    });
}

/// `denying` is the same puzzle, from a program that has been through [`deny`].
pub fn why(
    puzzle: &Arc<Puzzle>,
    denying: &Arc<Puzzle>,
    claim: &Body,
    clues: &[Clue],
    options: &Options,
) -> Result<Explanation, Halt> {
    let mut reasoner = Reasoner::new(denying)?;
    let mut instances: Vec<u32> = reasoner.guarded.instances().collect();
    let denial = reasoner.switches(instances.pop());
    if let Ok(grounds) = clash(&mut reasoner, &[], &instances, clues)? {
        return Ok(Explanation::Clash(grounds));
    }
    Ok(match clash(&mut reasoner, &denial, &instances, clues)? {
        Ok(grounds) => Explanation::Forced(grounds),
        Err(values) if selections(&puzzle.program).next().is_none() => {
            Explanation::Solution(reasoner.checked(&values, clues)?)
        }
        Err(_) => among_selected(puzzle, clues, options, Some(claim))?,
    })
}

/// Some of the instances and clues that clash with the background, or else values that satisfy them all.
fn clash(
    reasoner: &mut Reasoner,
    background: &[Lit],
    instances: &[u32],
    clues: &[Clue],
) -> Result<Result<Grounds, Vec<i64>>, Halt> {
    let with_clues: Vec<Lit> = background.iter().copied().chain(clues.iter().map(fact)).collect();
    let switches = reasoner.switches(instances.iter().copied());
    if let Answer::Solution(values) = reasoner.solve(&[&switches[..], &with_clues].concat())? {
        return Ok(Err(values));
    }
    // A slip in the clues usually breaks one instance outright, and that is clearer than any longer chain.
    let mut best: Option<Grounds> = None;
    let alone = instances.iter().map(std::slice::from_ref).filter(|_| instances.len() <= MOST_TRIED_ALONE);
    for few in std::iter::once(&[][..]).chain(alone) {
        if let Answer::Core(_) = reasoner.solve(&[&with_clues[..], &reasoner.switches(few.iter().copied())].concat())? {
            let grounds = reasoner.grounds(background, few, clues)?;
            if few.is_empty() {
                return Ok(Ok(grounds));
            }
            best = best.into_iter().chain([grounds]).min_by_key(|grounds| grounds.clues.len());
        }
    }
    if let Some(grounds) = best {
        return Ok(Ok(grounds));
    }
    let needed = reasoner.shrink(&with_clues, switches)?;
    let needed: Vec<u32> = needed.into_iter().map(|switch| reasoner.guarded.instance_of(switch)).collect();
    Ok(Ok(reasoner.grounds(background, &needed, clues)?))
}

/// Looks for a solution that the objective and the `then`s leave, and in which any claim fails.
fn among_selected(
    puzzle: &Arc<Puzzle>,
    clues: &[Clue],
    options: &Options,
    claim: Option<&Body>,
) -> Result<Explanation, Halt> {
    let (mut found, mut is_solvable) = (None, false);
    Solver::new(puzzle, clues, options)?.for_each(&mut |codes| {
        is_solvable = true;
        if claim.map_or(Ok(false), |claim| holds_in(puzzle, claim, codes))? {
            return Ok(ControlFlow::Continue(()));
        }
        found = Some(codes.to_vec());
        Ok(ControlFlow::Break(()))
    })?;
    let statements = selections(&puzzle.program).collect();
    Ok(match found {
        Some(codes) => Explanation::Solution(codes),
        None if is_solvable => Explanation::Selected(statements),
        None => Explanation::Excluded(statements),
    })
}

/// A selected solution stands for all its hidden choices, so it cannot answer for a claim that looks at them.
fn holds_in(puzzle: &Puzzle, claim: &Body, codes: &[i64]) -> Result<bool, Halt> {
    let mut evaluator = Evaluator::new(puzzle, codes);
    let verdict = evaluator.test(claim);
    let is_hidden =
        |&&unknown: &&u32| puzzle.groups[puzzle.unknowns[unknown as usize].group as usize].role == Role::Hidden;
    let Some(&hidden) = evaluator.reads().iter().find(is_hidden) else { return Ok(verdict?) };
    let mistake =
        Diagnostic::error("the rules alone do not force this, and an objective or a `then` keeps no hidden values");
    Err(mistake.label(claim.expr.span, format!("`{}` is hidden", puzzle.name_of(hidden))).into())
}
