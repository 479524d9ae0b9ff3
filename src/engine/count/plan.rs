//! Prepares the sweep of one part: the order of its variables, its machines, and the choices worth telling apart.

use super::classes::Classes;
use super::machine::{self, Diagram, Machine, Margins, Pairs, Palette, Quota, Reach, Reading, State};
use super::meter::{Break, CHECK, Meter, Metered, STEP};
use super::order::{self, Order};
use super::problem::{Part, Problem};
use super::redundancy::essentials;
use crate::model::{Constraint, Mode, Relation, Shape, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most values that the constraints of a part may read, each counted once for each constraint.
const MOST_READ: u64 = 1 << 22;
/// The most pairs of values for which a constraint on two variables is tabulated.
const MOST_PAIRS: u64 = 1 << 14;
/// The most values of a variable in a diagram of residual constraints, whose nodes have a branch for each.
const MOST_BRANCHES: u64 = 32;
/// Some constraints are most of all if they are this many times the rest.
const MOSTLY: usize = 8;

pub struct Plan {
    /// Each with its state after the variables that have no choice.
    pub machines: Vec<(Box<dyn Machine>, State)>,
    pub turns: Vec<Turn>,
    /// A machine has rejected the variables that have no choice.
    pub is_hopeless: bool,
    /// Its rules are mostly one machine of residual constraints, whose states merge only towards the end.
    pub merges_late: bool,
    /// As [`Order::size`].
    pub size: f64,
}

/// One variable's turn.
#[derive(Default)]
pub struct Turn {
    pub readers: Vec<Reader>,
    pub choices: Vec<Choice>,
}

pub struct Reader {
    pub machine: usize,
    pub place: usize,
    pub is_last: bool,
}

/// A value that stands for `ways` values that no machine tells apart.
#[derive(Clone, Copy)]
pub struct Choice {
    pub value: i64,
    pub ways: u64,
}

type Pair<'a> = ([Var; 2], &'a Constraint);

struct Planner<'a> {
    problem: &'a Arc<Problem>,
    part: &'a Part,
    order: &'a [Var],
    times: FxHashMap<Var, usize>,
    plan: Plan,
}

fn values_read(problem: &Problem, constraints: &[(&Constraint, Vec<Var>)]) -> u64 {
    constraints.iter().flat_map(|entry| &entry.1).map(|&var| problem.domain(var).len()).fold(0, u64::saturating_add)
}

impl Plan {
    /// The first step of planning, which shows how promising the rest is. The part has no hidden variable.
    pub fn order(problem: &Problem, part: &Part, meter: &mut Meter) -> Metered<Order> {
        let constraints = essentials(problem, part);
        if values_read(problem, &constraints) > MOST_READ {
            return Err(Break::Declined);
        }
        order::choose(problem, &constraints, meter)
    }

    pub fn new(problem: &Arc<Problem>, part: &Part, order: &Order, meter: &mut Meter) -> Metered<Self> {
        let constraints = essentials(problem, part);
        meter.spend(STEP * values_read(problem, &constraints))?;
        let (order, size) = (&order.vars[..], order.size);
        let turns = order.iter().map(|_| Turn::default()).collect();
        let plan = Self { machines: vec![], turns, is_hopeless: false, merges_late: false, size };
        let mut planner = Planner { problem, part, times: order.iter().copied().zip(0..).collect(), order, plan };
        if planner.order.len() < part.vars.len() || !planner.add_margins(&constraints, meter)? {
            planner.add_all(&constraints, meter)?;
        }
        Ok(planner.finish())
    }
}

/// Whether a constraint says just that two variables differ.
fn is_unequal(constraint: &Constraint) -> bool {
    let Shape::Linear(sum) = &constraint.shape else { return false };
    let is_difference = matches!(sum.terms[..], [(a, _), (b, _)] if a == -b) && sum.lits.is_empty();
    is_difference && sum.relation == Relation::NotEqual && sum.total == 0 && constraint.mode == Mode::Always
}

/// Whether a constraint is of a kind that rules out a few combinations, and so is soon settled or nearly so.
fn is_nogood(problem: &Problem, (constraint, scope): &(&Constraint, Vec<Var>)) -> bool {
    let suits = match &constraint.shape {
        Shape::Clause(_) | Shape::Table(..) => true,
        Shape::Linear(sum) => sum.relation == Relation::NotEqual,
        _ => false,
    };
    suits && constraint.mode == Mode::Always && scope.iter().all(|&var| problem.domain(var).len() <= MOST_BRANCHES)
}

impl<'a> Planner<'a> {
    fn reading(&self, vars: Vec<Var>) -> Reading {
        Reading::new(self.problem, vars, |var| self.times.get(&var).copied())
    }

    /// Does nothing, and says so, unless all the constraints are sums and enough of them are alike.
    fn add_margins(&mut self, constraints: &[(&'a Constraint, Vec<Var>)], meter: &mut Meter) -> Metered<bool> {
        let as_sum = |entry: &(&'a Constraint, _)| match (&entry.0.shape, entry.0.mode) {
            (Shape::Linear(sum), Mode::Always) if sum.relation != Relation::NotEqual => Some(sum),
            _ => None,
        };
        let sums: Option<Vec<_>> = constraints.iter().map(as_sum).collect();
        let Some(sums) = sums.filter(|sums| (3..=Margins::MOST_SUMS).contains(&sums.len())) else { return Ok(false) };
        let reading = self.reading(self.order.to_vec());
        let Some(margins) = Margins::new(self.problem, &sums, &reading, meter)? else { return Ok(false) };
        self.add(Box::new(margins), &reading);
        Ok(true)
    }

    fn add_all(&mut self, constraints: &[(&'a Constraint, Vec<Var>)], meter: &mut Meter) -> Metered<()> {
        // Constraints that only care which variables are equal wait until it is known which values are alike.
        let (mut quotas, mut unequal, mut waiting, mut others) = (vec![], vec![], vec![], vec![]);
        for entry @ (constraint, scope) in constraints {
            match (Quota::of(self.problem, constraint), &scope[..]) {
                (Some(Quota { times: None, .. }), &[x, y]) => unequal.push([x, y]),
                (Some(quota), _) => quotas.push(quota),
                (None, &[x, y]) if is_unequal(constraint) => unequal.push([x, y]),
                (None, _) => {
                    others.push(entry);
                    continue;
                }
            }
            waiting.push(entry);
        }
        // Beside a quota, pairs are worth more as they are.
        let joins = |entry: &(_, Vec<Var>)| is_nogood(self.problem, entry) && (entry.1.len() > 2 || quotas.is_empty());
        let (nogoods, rest): (Vec<_>, Vec<_>) = others.iter().copied().partition(|entry| joins(entry));
        if self.add_residuals(&nogoods, meter)? {
            self.plan.merges_late = quotas.is_empty() && rest.len() * MOSTLY < nogoods.len();
            others = rest;
        }
        let pairs = self.add_each(&others, &quotas, meter)?;
        for quota in quotas.iter().filter(|quota| quota.times.is_none() && !pairs.is_empty()) {
            let reading = self.reading(quota.vars.clone());
            meter.spend(pairs.len() as u64)?;
            for machine in machine::crowding(self.problem, &pairs, &reading, meter)? {
                self.add(machine, &reading);
            }
        }
        if !self.add_palette(&quotas, &unequal, meter)? {
            self.add_each(&waiting, &[], meter)?;
        }
        Ok(())
    }

    /// Does nothing, and says so, unless the constraints often leave the same to be done.
    fn add_residuals(&mut self, nogoods: &[&(&'a Constraint, Vec<Var>)], meter: &mut Meter) -> Metered<bool> {
        if nogoods.iter().filter(|entry| entry.1.len() > 2).count() < 2 {
            return Ok(false);
        }
        let reading = self.reading(nogoods.iter().flat_map(|entry| entry.0.scope()).collect());
        let mut diagram = Diagram::new(&reading);
        for (constraint, _) in nogoods {
            let own = self.reading(constraint.scope());
            let Some(minimal) = machine::minimal(self.problem, &constraint.shape, &own, meter)? else {
                return Ok(false);
            };
            diagram.add(&minimal, &own);
            if diagram.is_too_large() {
                return Ok(false);
            }
        }
        Ok(diagram.finish().map(|residuals| self.add(Box::new(residuals), &reading)).is_some())
    }

    /// Gives the constraints that were taken as pairs. The quotas are sure to be added later.
    fn add_each(
        &mut self,
        constraints: &[&(&'a Constraint, Vec<Var>)],
        quotas: &[Quota],
        meter: &mut Meter,
    ) -> Metered<Vec<Pair<'a>>> {
        let (mut pairs, mut by_later) = (vec![], BTreeMap::<Var, Vec<_>>::new());
        for (constraint, scope) in constraints {
            let mut read = constraint.scope();
            let has_slack = read.iter().any(|&var| self.problem.has_choice(var) && !self.times.contains_key(&var));
            let size = scope.iter().map(|&var| self.problem.domain(var).len()).fold(1, u64::saturating_mul);
            if let (&[x, y], false, ..=MOST_PAIRS) = (&scope[..], has_slack, size) {
                meter.spend(CHECK * size)?;
                let (earlier, later) = if self.times[&x] < self.times[&y] { (x, y) } else { (y, x) };
                by_later.entry(later).or_default().push((earlier, *constraint));
                pairs.push(([x, y], *constraint));
            } else {
                meter.spend(STEP * (10 + read.len() as u64))?;
                read.retain(|var| !self.problem.has_choice(*var) || self.times.contains_key(var));
                let reading = self.reading(read);
                let others = self.part.constraints.iter().map(|entry| &self.problem.model.constraints[entry.0]);
                let machine = match Reach::of(self.problem, constraint, others, &reading, meter)? {
                    Some(reach) => Box::new(reach),
                    None => machine::build(self.problem, constraint, &reading, meter)?,
                };
                self.add(machine, &reading);
            }
        }
        for (later, constraints) in by_later {
            meter.spend(quotas.iter().map(|quota| quota.vars.len() as u64).sum::<u64>() / 8)?;
            let rivals: Vec<_> =
                quotas.iter().filter(|quota| quota.times.is_none() && quota.vars.contains(&later)).collect();
            let differs = |earlier| rivals.iter().any(|quota| quota.vars.contains(&earlier));
            let reading = self.reading(constraints.iter().map(|entry| entry.0).chain([later]).collect());
            self.add(Box::new(Pairs::new(self.problem, &constraints, differs, &reading)), &reading);
        }
        Ok(pairs)
    }

    /// Does nothing, and says so, unless the machines so far leave enough values alike.
    fn add_palette(&mut self, quotas: &[Quota], unequal: &[[Var; 2]], meter: &mut Meter) -> Metered<bool> {
        let reading =
            self.reading(quotas.iter().flat_map(|quota| &quota.vars).chain(unequal.as_flattened()).copied().collect());
        let values = reading.values();
        if values.len() > Palette::MOST_VALUES {
            return Ok(false);
        }
        let values: Vec<i64> = values.iter().collect();
        let mut classes = Classes::new(values.len());
        for (var, domain) in reading.vars.iter().zip(&reading.domains) {
            meter.spend(CHECK * values.len() as u64)?;
            classes.refine(|at| domain.contains(values[at]));
            for reader in &self.plan.turns[self.times[var]].readers {
                let machine = &self.plan.machines[reader.machine].0;
                classes.refine(|at| domain.contains(values[at]).then(|| machine.letter(reader.place, values[at])));
            }
        }
        // One exchange of two values saves less than the palette's slower steps cost.
        if classes.len() + 2 > values.len() {
            return Ok(false);
        }
        let classes = classes.members().iter().map(|class| class.iter().map(|&at| values[at]).collect()).collect();
        let Some(palette) = Palette::new(quotas, unequal, classes, &reading) else { return Ok(false) };
        for (place, (var, domain)) in reading.vars.iter().zip(&reading.domains).enumerate() {
            let choices = palette.choices(place).filter(|&value| domain.contains(value));
            self.plan.turns[self.times[var]].choices = choices.map(|value| Choice { value, ways: 1 }).collect();
        }
        self.add(Box::new(palette), &reading);
        Ok(true)
    }

    fn add(&mut self, machine: Box<dyn Machine>, reading: &Reading) {
        let mut state = machine.start();
        for (place, var) in reading.vars.iter().enumerate() {
            if let Some(&time) = self.times.get(var) {
                let reader =
                    Reader { machine: self.plan.machines.len(), place, is_last: place + 1 == reading.vars.len() };
                self.plan.turns[time].readers.push(reader);
            } else if !machine.step(place, reading.domains[place].min(), &mut state) {
                self.plan.is_hopeless = true;
                break;
            }
        }
        self.plan.machines.push((machine, state));
    }

    /// Gives choices to the variables that the palette has not.
    fn finish(mut self) -> Plan {
        for (turn, &var) in self.plan.turns.iter_mut().zip(self.order).filter(|entry| entry.0.choices.is_empty()) {
            let values: Vec<i64> = self.problem.domain(var).iter().collect();
            let mut classes = Classes::new(values.len());
            for reader in &turn.readers {
                classes.refine(|at| self.plan.machines[reader.machine].0.letter(reader.place, values[at]));
            }
            let choice = |class: &Vec<usize>| Choice { value: values[class[0]], ways: class.len() as u64 };
            turn.choices = classes.members().iter().map(choice).collect();
        }
        self.plan
    }
}
