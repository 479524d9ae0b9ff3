//! Counting by orbits: of cases that symmetries map to each other, one is counted and multiplied.

use super::{Finding, Symmetries, find};
use crate::engine::method::{Figure, Goal, Method, Prospect, Status, Turn};
use crate::engine::schedule::{Record, Scheduler};
use crate::engine::search::Source;
use crate::model::{Constraint, Linear, Lit, Mode, Model, Origin, Relation, Role, Shape, Var};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

/// A smaller saving does not pay for beginning again.
const LEAST_GAIN: f64 = 1.5;

/// Makes the scheduler for a case. That may find more symmetries in it.
pub type Inner = Arc<dyn Fn(&Arc<Model>) -> Scheduler + Send + Sync>;

/// A model, and how many solutions each of its own stands for.
pub(super) type Case = (BigUint, Model);

/// Gives the variables that a search would take first. Narrowing one of those saves the most.
type Leading<'a> = dyn Fn(&Stop) -> Result<Vec<Var>, Stopped> + 'a;

/// By orbit, how many of a variable's values are in it, and the first.
type ValueOrbits = BTreeMap<usize, (usize, i64)>;

pub struct Orbits {
    source: Arc<Source>,
    make: Inner,
    goal: Goal,
    facts: Vec<Lit>,
    /// Those that are yet to begin.
    cases: Vec<Case>,
    current: Option<(BigUint, Scheduler)>,
    /// The solutions of the finished cases.
    counted: BigUint,
    least_turn: u64,
    record: Record,
}

impl Orbits {
    pub fn new(source: &Arc<Source>, make: Inner) -> Self {
        let (goal, facts, cases, current, counted, least_turn, record) = <_>::default();
        Self { source: source.clone(), make, goal, facts, cases, current, counted, least_turn, record }
    }

    /// Says whether there was another case.
    fn next_case(&mut self) -> bool {
        if let Some((weight, scheduler)) = self.current.take() {
            self.counted += weight * scheduler.counted();
            self.record.add(scheduler.record().figures);
        }
        let Some((weight, model)) = self.cases.pop() else { return false };
        self.record.add([("search", "cases by symmetry", 1)]);
        self.current.insert((weight, (self.make)(&Arc::new(model)))).1.start(self.goal, &[]);
        true
    }
}

impl Method for Orbits {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        self.cases.clear();
        self.next_case();
        (self.goal, self.facts, self.counted, self.least_turn) =
            (goal, facts.to_vec(), BigUint::ZERO, super::FIRST_TURN);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        if self.current.is_none() {
            let Some(model) = self.source.presolved(turn.stop)? else { return Ok(Status::Withdrawn) };
            let Some(cases) = cases(&model.under(&self.facts), &|stop| self.source.leading(&self.facts, stop), turn)?
            else {
                self.least_turn = 4 * turn.budget;
                return Ok(Status::Unfinished);
            };
            (self.cases, self.least_turn) = (cases, 1);
            return Ok(if self.next_case() { Status::Supersedes } else { Status::Withdrawn });
        }
        while let Some((_, scheduler)) = &mut self.current {
            scheduler.resources = turn.resources;
            let before = scheduler.clock();
            let flow = scheduler.round(before + turn.budget_left(), turn.stop, &mut |_| ControlFlow::Continue(()));
            turn.report.spent += scheduler.clock() - before;
            match flow {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => _ = self.next_case(),
                Err(Stopped::Budget) => {
                    let is_enough = self.goal.limit().is_some_and(|limit| self.count() >= limit.into());
                    return Ok(if is_enough { Status::Finished } else { Status::Unfinished });
                }
                Err(reason) => return Err(reason),
            }
        }
        Ok(Status::Finished)
    }

    fn count(&self) -> BigUint {
        &self.counted + self.current.as_ref().map_or(BigUint::ZERO, |(weight, scheduler)| weight * scheduler.counted())
    }

    fn least_turn(&self) -> u64 {
        self.least_turn
    }

    /// The cases that are left are taken to be like the present one.
    fn prospect(&self) -> Prospect {
        let Some((weight, scheduler)) = &self.current else { return Prospect::Unknown };
        let Some(headway) = scheduler.headway() else { return Prospect::Promising };
        let weights = weight + self.cases.iter().map(|case| &case.0).sum::<BigUint>();
        let number = |big: &BigUint| big.to_f64().unwrap_or(f64::MAX).min(1e100);
        Prospect::Needs {
            work: headway.needs + (headway.needs + scheduler.clock() as f64) * self.cases.len() as f64,
            solutions: number(&self.counted) + headway.solutions * number(&weights),
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let current = self.current.iter().flat_map(|(_, scheduler)| scheduler.record().figures);
        self.record.figures.iter().copied().chain(current).collect()
    }
}

/// No cases if too little is gained, and `None` if it takes a longer turn to tell.
pub(super) fn cases(model: &Model, leading: &Leading, turn: &mut Turn) -> Result<Option<Vec<Case>>, Stopped> {
    let symmetries = match find(model, false, turn)? {
        Finding::Some(symmetries) => symmetries,
        Finding::None => return Ok(Some(vec![])),
        Finding::NotYet => return Ok(None),
    };
    let mut best = by_values(model, &symmetries, &leading(turn.stop)?);
    let moves_variables = symmetries.group.orbits.iter().any(|orbit| symmetries.points[orbit[0]].1.is_none());
    if moves_variables && distinct_sets(model).next().is_some() {
        match find(model, true, turn)? {
            Finding::Some(symmetries) => {
                best = Some(by_order(model, &symmetries)).into_iter().chain(best).max_by(|a, b| a.0.total_cmp(&b.0));
            }
            Finding::None => {}
            Finding::NotYet => return Ok(None),
        }
    }
    Ok(Some(best.filter(|best| best.0 >= LEAST_GAIN).map(|best| best.1).unwrap_or_default()))
}

/// Keeps one value from each orbit of one variable's values, in a case for each size of orbit. Gives the gain too.
fn by_values(
    model: &Model,
    Symmetries { points, group, .. }: &Symmetries,
    leading: &[Var],
) -> Option<(f64, Vec<Case>)> {
    // A helper may differ between two choices of hidden unknowns that are one solution.
    let hides = model.variables.iter().any(|variable| variable.role == Role::Hidden);
    let values: Vec<(Var, i64, usize)> = points
        .iter()
        .zip(&group.representatives)
        .filter_map(|(point, &orbit)| Some((point.0, point.1?, orbit)))
        .collect();
    let rank = |var: Var| leading.iter().position(|&other| other == var).unwrap_or(usize::MAX);
    let mut best: Option<(f64, Var, ValueOrbits)> = None;
    for values in values.chunk_by(|a, b| a.0 == b.0) {
        let (var, mut orbits) = (values[0].0, BTreeMap::new());
        for &(_, value, orbit) in values {
            orbits.entry(orbit).or_insert((0, value)).0 += 1;
        }
        let gain = values.len() as f64 / orbits.len() as f64;
        let is_fit = !hides || model.variables[var as usize].role == Role::Visible;
        if is_fit && best.as_ref().is_none_or(|best| (gain, rank(best.1)) > (best.0, rank(var))) {
            best = Some((gain, var, orbits));
        }
    }
    let ((gain, var, orbits), mut by_size) = (best?, BTreeMap::<usize, Vec<i64>>::new());
    for (size, value) in orbits.into_values() {
        by_size.entry(size).or_default().push(value);
    }
    let case = |(size, values): (usize, Vec<i64>)| {
        let mut case = model.clone();
        case.variables[var as usize].domain = values.into_iter().collect();
        (size.into(), case)
    };
    Some((gain, by_size.into_iter().map(case).collect()))
}

/// Where the unknowns of an orbit all differ, exactly one is the least, so the first is made so. This is Puget's method.
fn by_order(model: &Model, Symmetries { points, group, .. }: &Symmetries) -> (f64, Vec<Case>) {
    let (mut case, mut weight) = (model.clone(), BigUint::from(1u8));
    for orbit in group.orbits.iter().filter(|orbit| points[orbit[0]].1.is_none()) {
        let vars: Vec<Var> = orbit.iter().map(|&point| points[point].0).collect();
        let is_within = |items: &Vec<(Var, i64)>| {
            let offset = items.iter().find(|item| item.0 == vars[0]).map(|item| item.1);
            offset.is_some_and(|offset| vars.iter().all(|&var| items.contains(&(var, offset))))
        };
        if model.variables[vars[0] as usize].role == Role::Visible && distinct_sets(model).any(is_within) {
            weight *= vars.len();
            for &other in &vars[1..] {
                let (terms, relation) = (vec![(1, vars[0]), (-1, other)], Relation::AtMost);
                let shape = Shape::Linear(Linear { terms, lits: vec![], relation, total: -1 });
                case.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
            }
        }
    }
    (weight.to_f64().unwrap_or(f64::MAX), vec![(weight, case)])
}

/// Those whose values are small enough to be subtracted from each other.
fn distinct_sets(model: &Model) -> impl Iterator<Item = &Vec<(Var, i64)>> {
    let is_small = |&(var, _): &(Var, i64)| {
        [model.domain(var).min(), model.domain(var).max()].iter().all(|end| end.abs() < 1 << 59)
    };
    model.constraints.iter().filter_map(move |constraint| match (&constraint.shape, constraint.mode) {
        (Shape::Distinct(items), Mode::Always) if items.iter().all(is_small) => Some(items),
        _ => None,
    })
}
