//! Why there is no solution, or why a fact must hold.

use super::reasoner::{Grounds, Reasoner, fact};
use crate::diagnostic::{Halt, Span};
use crate::engine::learn::Answer;
use crate::eval::{Clue, Evaluator, Puzzle};
use crate::model::Lit;
use crate::program::{Body, Expr, Kind, Program, Repeated, Rule};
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
    /// The rules and clues do not settle it, but these statements do: the objective and the `then`s.
    Selected(Vec<Span>),
    /// A solution, in which the fact fails if there is one.
    Solution(Vec<i64>),
}

pub fn explain(puzzle: &Arc<Puzzle>, clues: &[Clue], options: &Options) -> Result<Explanation, Halt> {
    let mut reasoner = Reasoner::new(puzzle)?;
    let instances: Vec<u32> = reasoner.guarded.instances().collect();
    Ok(match clash(&mut reasoner, &[], &instances, clues)? {
        Ok(grounds) => Explanation::Clash(grounds),
        Err(values) if puzzle.program.thens.is_empty() && puzzle.program.objective.is_none() => {
            Explanation::Solution(reasoner.checked(&values, clues)?)
        }
        Err(_) => among_selected(puzzle, clues, options, None)?,
    })
}

/// Adds a last rule, that the fact is false.
pub fn deny(program: &mut Program, fact: &Body) {
    let expr = Expr { kind: Kind::Not(Box::new(fact.expr.clone())), span: fact.expr.span };
    program.rules.push(Rule {
        name: None,
        span: expr.span,
        body: Repeated { clauses: vec![], expr, slots: fact.slots },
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
        Err(values) if puzzle.program.thens.is_empty() && puzzle.program.objective.is_none() => {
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
    let mut found = None;
    Solver::new(puzzle, clues, options)?.for_each(&mut |codes| {
        if claim.map_or(Ok(false), |claim| Evaluator::new(puzzle, codes).test(claim))? {
            return Ok(ControlFlow::Continue(()));
        }
        found = Some(codes.to_vec());
        Ok(ControlFlow::Break(()))
    })?;
    let program = &puzzle.program;
    let statements = program.objective.iter().map(|objective| &objective.body).chain(&program.thens);
    Ok(found
        .map_or_else(|| Explanation::Selected(statements.map(|body| body.expr.span).collect()), Explanation::Solution))
}
