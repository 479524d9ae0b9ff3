//! The rules as tests and formulas, for generate and test.

use crate::diagnostic::Halt;
use crate::engine::generate::{Candidates, Rules, Tester, Values};
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Instance, Puzzle, Specialised, Specialiser, Task};
use crate::model::{Var, Verdict};
use crate::program::{Connective, Expr, Kind};
use crate::stop::Stopped;
use crate::value::{self, Comparison, Value};
use std::cmp::Ordering;
use std::sync::Arc;

/// With more than this, plain loops have no chance.
const MOST_UNKNOWNS: usize = 40;
const MOST_INSTANCES: usize = 1000;

/// `None` if the puzzle is too large.
pub fn rules(puzzle: &Arc<Puzzle>, instances: &Arc<[Instance]>) -> Option<Arc<Rules>> {
    let (puzzle, instances) = (puzzle.clone(), instances.clone());
    let is_small = puzzle.unknowns.len() <= MOST_UNKNOWNS && instances.len() <= MOST_INSTANCES;
    is_small.then(|| Arc::new(move || Box::new(Compiled::new(&puzzle, &instances)) as Box<dyn Tester>) as _)
}

/// Where an expression is, so that the tree walker can find it.
#[derive(Clone, Copy)]
enum Origin {
    /// An instance, and one of its conjuncts.
    Test(usize, usize),
    /// The same, and a side of that equation.
    Formula(usize, usize, usize),
    Objective,
}

struct Compiled {
    puzzle: Arc<Puzzle>,
    instances: Arc<[Instance]>,
    machine: Specialiser,
    tests: Vec<(Origin, Specialised)>,
    formulas: Vec<(Var, (Origin, Specialised))>,
    objective: Option<Specialised>,
    best: Option<Value>,
    /// The model ranks a solution first if its objective fails.
    has_failed: bool,
}

/// The parts of an instance that must each hold.
fn conjuncts<'p>(puzzle: &'p Puzzle, instance: &Instance) -> Vec<Task<'p>> {
    let (clauses, body) = puzzle.task_of(instance).split();
    let (mut pending, mut tasks) = (vec![body], vec![]);
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            Kind::Logic(Connective::And, operands) if clauses.is_empty() => pending.extend(operands.iter().rev()),
            _ => tasks.push(Task::Test(clauses, expr)),
        }
    }
    tasks
}

fn sides_of_equation(task: Task<'_>) -> Option<[&Expr; 2]> {
    let Task::Test([], Expr { kind: Kind::Chain(left, rest), .. }) = task else { return None };
    if let [(Comparison::Equal, right)] = &rest[..] { Some([left, right]) } else { None }
}

impl Compiled {
    fn new(puzzle: &Arc<Puzzle>, instances: &Arc<[Instance]>) -> Self {
        let (mut machine, mut tests, mut formulas) = (Specialiser::default(), vec![], vec![]);
        for (number, instance) in instances.iter().enumerate() {
            for (place, task) in conjuncts(puzzle, instance).into_iter().enumerate() {
                tests.push((Origin::Test(number, place), machine.compile(puzzle, task, &instance.frame)));
                let Some(sides) = sides_of_equation(task) else { continue };
                for (side, (formula, other)) in sides.into_iter().zip(sides.into_iter().rev()).enumerate() {
                    if matches!(other.kind, Kind::Global(_) | Kind::Local(_) | Kind::Index(..))
                        && let Ok(Value::Unknown(unknown)) =
                            Evaluator::new(puzzle, &[]).walk(Task::Value(other), &instance.frame)
                    {
                        let code = machine.compile(puzzle, Task::Value(formula), &instance.frame);
                        formulas.push((unknown, (Origin::Formula(number, place, side), code)));
                    }
                }
            }
        }
        let objective = puzzle.program.objective.as_ref().map(|it| &it.body);
        let objective = objective.map(|body| machine.compile(puzzle, Task::Value(&body.expr), &Frame::new(body.slots)));
        let (puzzle, instances) = (puzzle.clone(), instances.clone());
        Self { puzzle, instances, machine, tests, formulas, objective, best: None, has_failed: false }
    }

    /// The value with its unknowns read, unless the evaluation is stopped.
    #[inline]
    fn evaluate(&mut self, (origin, code): (Origin, Specialised), values: &Values) -> Result<Evaluated, Stopped> {
        let evaluator = &mut Evaluator::partial(&self.puzzle, values);
        let (program, instances) = (&self.puzzle.program, &self.instances);
        let _busy = self.puzzle.activity.on(match (origin, &program.objective) {
            (Origin::Test(number, _) | Origin::Formula(number, ..), _) => {
                program.rules[instances[number].rule as usize].span
            }
            (Origin::Objective, objective) => objective.as_ref().map(|it| it.body.expr.span).unwrap_or_default(),
        });
        let result = self.machine.run(code, evaluator, &|evaluator| walk(&self.puzzle, instances, origin, evaluator));
        match result {
            Err(Fault::Halt(Halt::Stopped(reason))) => Err(reason),
            Ok(value) if value.has_unknowns() => Ok(evaluator.read(&value)),
            result => Ok(result),
        }
    }
}

#[cold]
fn walk(puzzle: &Puzzle, instances: &[Instance], origin: Origin, evaluator: &mut Evaluator) -> Evaluated {
    let (Origin::Test(number, place) | Origin::Formula(number, place, _)) = origin else {
        return puzzle
            .program
            .objective
            .as_ref()
            .map_or(Ok(Value::Blank), |objective| evaluator.value(&objective.body));
    };
    let task = conjuncts(puzzle, &instances[number])[place];
    let task = match (origin, sides_of_equation(task)) {
        (Origin::Formula(.., side), Some(sides)) => Task::Value(sides[side]),
        _ => task,
    };
    evaluator.walk(task, &instances[number].frame)
}

impl Tester for Compiled {
    fn tests(&self) -> usize {
        self.tests.len()
    }

    fn test(&mut self, test: usize, values: &Values) -> Result<Verdict, Stopped> {
        Ok(match self.evaluate(self.tests[test], values)? {
            Ok(Value::Bool(false)) => Verdict::Fails,
            Err(Fault::Needs(unknown)) => Verdict::Needs(unknown),
            _ => Verdict::Holds,
        })
    }

    fn formulas(&self) -> Vec<Var> {
        self.formulas.iter().map(|formula| formula.0).collect()
    }

    fn apply(&mut self, formula: usize, values: &Values) -> Result<Candidates, Stopped> {
        let (unknown, code) = self.formulas[formula];
        let result = self.evaluate(code, values)?;
        let domain = &self.puzzle.unknowns[unknown as usize].domain;
        Ok(match result {
            Err(Fault::Undefined(_)) => Candidates::None,
            // Other comparisons may be slips, or may find a map equal to several values.
            Ok(value @ (Value::Int(_) | Value::Big(_) | Value::Fraction(_)))
                if domain.coding == value::Coding::Integer =>
            {
                value.as_i64().map_or(Candidates::None, Candidates::One)
            }
            Ok(value @ (Value::Int(_) | Value::Text(_) | Value::Member(_) | Value::Bool(_))) => {
                domain.code_of(&value).map_or(Candidates::All, Candidates::One)
            }
            _ => Candidates::All,
        })
    }

    fn rank(&mut self, values: &Values) -> Result<Ordering, Stopped> {
        let (Some(code), Some(objective), false) = (self.objective, &self.puzzle.program.objective, self.has_failed)
        else {
            return Ok(Ordering::Equal);
        };
        let (maximize, value) = (objective.maximize, self.evaluate((Origin::Objective, code), values)?.ok());
        let order = value
            .as_ref()
            .and_then(|value| self.best.as_ref().map_or(Some(None), |best| value::order(value, best).ok().map(Some)));
        let rank = order.flatten().map_or(Ordering::Less, |order| if maximize { order.reverse() } else { order });
        if rank.is_lt() {
            (self.best, self.has_failed) = (value, order.is_none());
        }
        Ok(rank)
    }

    fn limit(&mut self, ticks: u64) {
        self.machine.limit = ticks;
    }

    fn relies_on_memory(&self) -> bool {
        self.machine.spared() > self.machine.ticks()
    }

    fn ticks(&self) -> u64 {
        self.machine.ticks()
    }
}
