//! Rule instances that only the evaluator understands.

use super::effort::{Effort, block};
use super::symbolic::Reach;
use super::term::each_combination;
use crate::diagnostic::Halt;
use crate::eval::{Callable, Evaluator, Fault, Instance, Numbered, Puzzle, deeper};
use crate::int_set::IntSet;
use crate::model::{Judge, MAGNITUDE, Model, Var, Verdict};
use crate::program::{Definition, Expr, GlobalId, Kind};
use crate::stop::Stopped;
use crate::value::Value;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The most combinations to evaluate for a rule on one unknown, and on several.
const LARGEST_FILTER: u64 = 1 << 20;
const LARGEST_TABLE: u64 = 1 << 15;

pub struct Evaluation {
    pub puzzle: Arc<Puzzle>,
    pub instance: Instance,
    pub scope: Arc<[Var]>,
}

impl Judge for Evaluation {
    fn scope(&self) -> &[Var] {
        &self.scope
    }

    /// An error is not `false`: it counts only in a solution, whose check reports it.
    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        match Evaluator::partial(&self.puzzle, value).holds(&self.instance) {
            Ok(false) => Verdict::Fails,
            Err(Fault::Needs(unknown)) => Verdict::Needs(unknown),
            _ => Verdict::Holds,
        }
    }
}

/// The values for which an instance holds.
pub enum Allowed {
    All,
    None,
    /// Of the unknowns that have a choice, row by row.
    Rows(Vec<Var>, Vec<i64>),
}

impl Evaluation {
    /// There is no table if it would take more than `budget` evaluations, which it spends, or if one is an error.
    pub fn tabulated(&self, model: &Model, budget: &mut u64) -> Result<Option<Allowed>, Stopped> {
        // One more than a table can take, as each has two values or more.
        let too_many = LARGEST_TABLE.ilog2() as usize + 1;
        let open = self.scope.iter().copied().filter(|&var| model.domain(var).only().is_none());
        let open: Vec<Var> = open.take(too_many).collect();
        let size = open.iter().fold(1, |size: u64, &var| size.saturating_mul(model.domain(var).len()));
        let narrow =
            |var: &Var| open.len() == 1 || model.domain(*var).without(&IntSet::range(-MAGNITUDE, MAGNITUDE)).is_empty();
        if size == 0
            || size > (*budget).min(if open.len() == 1 { LARGEST_FILTER } else { LARGEST_TABLE })
            || !open.iter().all(narrow)
        {
            return Ok(None);
        }
        *budget -= size;
        let axes: Vec<Arc<[i64]>> = open.iter().map(|&var| model.domain(var).iter().collect()).collect();
        let (mut cells, mut allowed) = (vec![], 0);
        let ended = each_combination(&axes, |row| {
            let code =
                |var: Var| open.binary_search(&var).ok().map(|column| row[column]).or_else(|| model.domain(var).only());
            let polled = self.puzzle.stop.check().map_err(Fault::from);
            match polled.and_then(|()| Evaluator::partial(&self.puzzle, &code).holds(&self.instance)) {
                Ok(holds) => {
                    allowed += u64::from(holds);
                    cells.extend(row.iter().filter(|_| holds));
                    ControlFlow::Continue(())
                }
                Err(fault) => ControlFlow::Break(fault),
            }
        });
        match ended {
            ControlFlow::Continue(()) if allowed == 0 => Ok(Some(Allowed::None)),
            ControlFlow::Continue(()) if allowed == size => Ok(Some(Allowed::All)),
            ControlFlow::Continue(()) => Ok(Some(Allowed::Rows(open, cells))),
            ControlFlow::Break(Fault::Halt(Halt::Stopped(reason))) => Err(reason),
            ControlFlow::Break(_) => Ok(None),
        }
    }
}

/// The unknowns that each of some instances may read. Neighbours with the same ones share them.
pub fn scopes(
    puzzle: &Puzzle,
    instances: &[Instance],
    reaches: Vec<Numbered<Reach>>,
    effort: &mut Effort,
) -> Result<Vec<Numbered<Arc<[Var]>>>, Halt> {
    let mut scopes: Vec<Numbered<Arc<[Var]>>> = vec![];
    for (number, reach) in reaches {
        let instance = &instances[number as usize];
        let unknowns = if let Reach::Only(unknowns) = reach { unknowns } else { named(puzzle, instance) };
        let shared = scopes.last().map(|latest| &latest.1).filter(|latest| latest[..] == unknowns[..]).cloned();
        effort.spend_bytes(size_of::<Evaluation>() + if shared.is_some() { 0 } else { block(&unknowns) });
        effort.verdict(effort.check(), puzzle.program.rules[instance.rule as usize].span)?;
        scopes.push((number, shared.unwrap_or_else(|| unknowns.into())));
    }
    Ok(scopes)
}

/// The unknowns that an instance can name.
pub fn named(puzzle: &Puzzle, instance: &Instance) -> Vec<Var> {
    let mut named = Named { puzzle, unknowns: vec![], seen: FxHashSet::default(), pending: vec![] };
    puzzle.task_of(instance).parts().for_each(|expr| named.expression(expr));
    instance.frame.locals.iter().filter_map(|local| local.value()).for_each(|value| named.value(value));
    while let Some(global) = named.pending.pop() {
        match (&puzzle.program.globals[global as usize].definition, puzzle.constant(global)) {
            (_, Some(value)) => named.value(value),
            (Definition::Let(body), None) => named.expression(&body.expr),
            _ => {}
        }
    }
    named.unknowns.sort_unstable();
    named.unknowns.dedup();
    named.unknowns
}

/// Collects the unknowns that can be named from some code and values.
struct Named<'p> {
    puzzle: &'p Puzzle,
    unknowns: Vec<Var>,
    seen: FxHashSet<GlobalId>,
    pending: Vec<GlobalId>,
}

impl Named<'_> {
    fn expression(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let Kind::Global(global) = part.kind
                && self.puzzle.program.globals[global as usize].varies
                && self.seen.insert(global)
            {
                self.pending.push(global);
            }
        });
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Unknown(unknown) => self.unknowns.extend(self.puzzle.spelling(*unknown).chain([*unknown])),
            Value::Collection(collection) => self.value(&collection.items),
            Value::Function(function) => {
                if let Some(Callable::Closure(lambda, frame)) = function.downcast_ref() {
                    lambda.parts().for_each(|part| self.expression(part));
                    deeper(|| {
                        frame.locals.iter().filter_map(|local| local.value()).for_each(|value| self.value(value));
                    });
                }
            }
            Value::Board(_) => {}
            Value::Picture(layers) => layers.iter().for_each(|layer| self.value(layer)),
            _ => value.as_slice().unwrap_or_default().iter().for_each(|item| self.value(item)),
        }
    }
}
