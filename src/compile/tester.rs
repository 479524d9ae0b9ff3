//! The rules as tests and formulas, for generate and test.

use super::extent::relations::{self, Reading};
use crate::diagnostic::{Halt, Span};
use crate::engine::generate::{Algebra, Atom, Candidates, Choice, Formula, Rules, Sifted, Tester, Unknowns};
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Instance, Puzzle, Specialised, Specialiser, Task};
use crate::model::{IntSet, Model, Var};
use crate::program::{Connective, Expr, Kind};
use crate::stop::Stopped;
use crate::value::{self, Comparison, Value};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// With more than this, plain loops have no chance.
const MOST_UNKNOWNS: usize = 40;
const MOST_INSTANCES: usize = 1000;
/// With more than this, it is not worth the time to read the tests as polynomials.
const MOST_IN_ALGEBRA: usize = 20;
const TICKS_OF_A_STEP: u64 = 32;

/// `None` if the puzzle is too large.
pub fn rules(puzzle: &Arc<Puzzle>, instances: &Arc<[Instance]>, model: &Model) -> Option<Arc<Rules>> {
    (puzzle.unknowns.len() <= MOST_UNKNOWNS && instances.len() <= MOST_INSTANCES).then_some(())?;
    let domains = model.variables[..puzzle.unknowns.len()].iter().map(|it| it.domain.clone()).collect();
    let (puzzle, instances, shared) = (puzzle.clone(), instances.clone(), Arc::new((domains, OnceLock::new())));
    Some(Arc::new(move |is_one_of_many| -> Box<dyn Tester> {
        Box::new(Compiled::new(&puzzle, &instances, shared.clone(), Specialiser::new(is_one_of_many)))
    }))
}

/// The domains of the unknowns, and the reading of the tests within those, which the first tester to need it makes.
type Shared = Arc<(Vec<IntSet>, OnceLock<Reading>)>;

/// Where an expression is, so that the tree walker can find it.
#[derive(Clone, Copy)]
enum Origin {
    /// An instance, and one of its conjuncts.
    Test(usize, usize),
    /// The same, and a side of that equation.
    Formula(usize, usize, usize),
    Objective,
    Part(Atom),
}

struct Compiled {
    puzzle: Arc<Puzzle>,
    instances: Arc<[Instance]>,
    shared: Shared,
    machine: Specialiser,
    reading_ticks: u64,
    parts: BTreeMap<Atom, Specialised>,
    tests: Vec<(Origin, Specialised)>,
    formulas: Vec<(Formula, (Origin, Specialised))>,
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
    fn new(puzzle: &Arc<Puzzle>, instances: &Arc<[Instance]>, shared: Shared, mut machine: Specialiser) -> Self {
        let (mut tests, mut formulas) = (vec![], vec![]);
        for (number, instance) in instances.iter().enumerate() {
            for (place, task) in conjuncts(puzzle, instance).into_iter().enumerate() {
                tests.push((Origin::Test(number, place), machine.compile(puzzle, task, &instance.frame)));
                let Some(sides) = sides_of_equation(task) else { continue };
                for (side, (formula, other)) in sides.into_iter().zip(sides.into_iter().rev()).enumerate() {
                    if matches!(other.kind, Kind::Global(_) | Kind::Local(_) | Kind::Index(..))
                        && let Ok(Value::Unknown(var)) =
                            Evaluator::new(puzzle, &[]).walk(Task::Value(other), &instance.frame)
                    {
                        let code = machine.compile(puzzle, Task::Value(formula), &instance.frame);
                        formulas.push((
                            Formula { var, test: tests.len() - 1 },
                            (Origin::Formula(number, place, side), code),
                        ));
                    }
                }
            }
        }
        let objective = puzzle.program.objective.as_ref().map(|it| &it.body);
        let objective = objective.map(|body| machine.compile(puzzle, Task::Value(&body.expr), &Frame::new(body.slots)));
        let (puzzle, instances) = (puzzle.clone(), instances.clone());
        Self {
            puzzle,
            instances,
            shared,
            machine,
            reading_ticks: 0,
            parts: BTreeMap::new(),
            tests,
            formulas,
            objective,
            best: None,
            has_failed: false,
        }
    }

    fn reading(&self) -> &Reading {
        let (puzzle, (domains, reading)) = (&*self.puzzle, &*self.shared);
        let tests =
            self.instances.iter().flat_map(|it| conjuncts(puzzle, it).into_iter().map(|test| (test, &it.frame)));
        reading.get_or_init(|| {
            if domains.len() <= MOST_IN_ALGEBRA { relations::read(puzzle, domains, tests) } else { Reading::default() }
        })
    }

    fn span(&self, origin: Origin) -> Span {
        let program = &self.puzzle.program;
        match origin {
            Origin::Test(number, _) | Origin::Formula(number, ..) => {
                program.rules[self.instances[number].rule as usize].span
            }
            Origin::Objective => program.objective.as_ref().map(|it| it.body.expr.span).unwrap_or_default(),
            Origin::Part(atom) => self.reading().parts[&atom].expr.span,
        }
    }

    /// The value with its unknowns read, and those that were read, unless the evaluation is stopped.
    #[inline(always)]
    fn evaluate(
        &mut self,
        (origin, code): (Origin, Specialised),
        choice: Choice,
    ) -> Result<(Found, Unknowns), Stopped> {
        let evaluator = &mut Evaluator::chosen(&self.puzzle, choice.values, choice.known);
        let _busy = self.puzzle.activity.on(self.span(origin));
        let walk = |evaluator: &mut Evaluator| match (origin, self.shared.1.get()) {
            (Origin::Part(atom), Some(Reading { parts, .. })) => {
                evaluator.walk(Task::Value(&parts[&atom].expr), &parts[&atom].frame)
            }
            _ => walk(&self.puzzle, &self.instances, origin, evaluator),
        };
        let mut found = self.machine.run_for_integer(code, evaluator, &walk);
        match found.as_mut().err().map(Box::as_mut) {
            Some(Err(Fault::Halt(Halt::Stopped(reason)))) => return Err(*reason),
            Some(result) => {
                if let Some(value) = result.as_ref().ok().filter(|value| value.has_unknowns()) {
                    *result = evaluator.read(value);
                }
            }
            None => {}
        }
        Ok((found, evaluator.chosen_reads))
    }
}

/// A bare integer, or any result.
type Found = Result<i64, Box<Evaluated>>;

fn in_full(found: Found) -> Evaluated {
    found.map_or_else(|other| *other, |integer| Ok(Value::Int(integer)))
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

    fn sift(&mut self, test: usize, choice: Choice, var: Var, values: &mut Vec<i64>) -> Result<Sifted, Stopped> {
        let ((origin, code), mut sifted) = (self.tests[test], Sifted::default());
        let evaluator = &mut Evaluator::chosen(&self.puzzle, choice.values, choice.known);
        let _busy = self.puzzle.activity.on(self.span(origin));
        let walk = |evaluator: &mut Evaluator| walk(&self.puzzle, &self.instances, origin, evaluator);
        self.machine.sift((code, &walk), evaluator, (&choice.values[var as usize], values), &mut |fault| {
            if let Fault::Needs(unknown) = fault {
                (sifted.undecided, sifted.needs) = (sifted.undecided + 1, sifted.needs | 1 << unknown);
            }
        })?;
        Ok(Sifted { reads: evaluator.chosen_reads, ..sifted })
    }

    fn formulas(&self) -> Vec<Formula> {
        self.formulas.iter().map(|formula| formula.0).collect()
    }

    fn apply(&mut self, formula: usize, choice: Choice) -> Result<(Candidates, Unknowns), Stopped> {
        let (Formula { var, .. }, code) = self.formulas[formula];
        let (found, reads) = self.evaluate(code, choice)?;
        let domain = &self.puzzle.unknowns[var as usize].domain;
        if let (&Ok(integer), value::Coding::Integer) = (&found, &domain.coding) {
            return Ok((Candidates::One(integer), reads));
        }
        let candidates = match in_full(found) {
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
        };
        Ok((candidates, reads))
    }

    fn algebra(&mut self) -> Arc<Algebra> {
        self.reading_ticks += TICKS_OF_A_STEP * self.reading().steps as u64;
        self.reading().algebra.clone()
    }

    fn part(&mut self, atom: Atom, choice: Choice) -> Result<(Option<i64>, Unknowns), Stopped> {
        let Some(reading) = self.shared.1.get() else { return Ok((None, 0)) };
        let code = *self.parts.entry(atom).or_insert_with(|| {
            let part = &reading.parts[&atom];
            self.machine.compile(&self.puzzle, Task::Value(&part.expr), &part.frame)
        });
        let (found, reads) = self.evaluate((Origin::Part(atom), code), choice)?;
        let integer =
            found.map_or_else(|other| if let Ok(Value::Int(integer)) = *other { Some(integer) } else { None }, Some);
        Ok((integer, reads))
    }

    fn rank(&mut self, choice: Choice) -> Result<Ordering, Stopped> {
        let (Some(code), Some(objective), false) = (self.objective, &self.puzzle.program.objective, self.has_failed)
        else {
            return Ok(Ordering::Equal);
        };
        let (maximize, found) = (objective.maximize, self.evaluate((Origin::Objective, code), choice)?.0);
        if let (Ok(value), Some(Value::Int(best))) = (&found, &self.best)
            && if maximize { value < best } else { value > best }
        {
            return Ok(Ordering::Greater);
        }
        let value = in_full(found).ok();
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
        self.machine.ticks() + self.reading_ticks
    }

    fn tabled_ticks(&self) -> u64 {
        self.machine.tabled()
    }
}
