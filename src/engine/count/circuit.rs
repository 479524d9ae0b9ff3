//! A deep circuit of truths on few variables, as a recursion over the unknowns unrolls to, counted by decision diagram.
//!
//! A sweep would have to remember a whole layer of the *gates*, the truths that a constraint defines. Here each gate is
//! a function of the other variables, the *inputs*, and so is each rule.

use super::bdd::{Diagrams, Function};
use super::machine::{self, Reading};
use super::meter::{Break, CHECK, Meter, Metered};
use super::problem::{Part, Problem};
use crate::model::{Constraint, Lit, Mode, Shape, Var};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// A part is a circuit if it has so many gates for each bit of its inputs, and so many in a row.
/// Small random models are to reach it too.
const GATES_PER_BIT: usize = if cfg!(test) { 1 } else { 8 };
const LEAST_DEPTH: u32 = if cfg!(test) { 3 } else { 8 };
const MOST_BITS: usize = 256;
const MOST_VALUES: u64 = 64;
/// It is well ahead of a search if it seems to need at most this many nodes.
const FEW_NODES: usize = 1 << 23;

pub struct Circuit {
    diagrams: Diagrams,
    /// For each input, and each gate so far, its values with the function that says it has each.
    values: FxHashMap<Var, Vec<(i64, Function)>>,
    /// For each of the part's constraints, whether it defines a gate.
    defines: Vec<bool>,
    /// How many of them have been read.
    done: usize,
    /// Where the rules so far hold.
    solutions: Function,
}

/// The two-valued variable that a constraint gives a value, if there is one.
fn defined(problem: &Problem, constraint: &Constraint) -> Option<Var> {
    let Mode::Iff(lit) = constraint.mode else { return None };
    let domain = problem.domain(lit.var);
    let tells_apart = domain.len() == 2 && lit.admits(domain.min()) != lit.admits(domain.max());
    (tells_apart && !constraint.shape.scope().contains(&lit.var)).then_some(lit.var)
}

impl Circuit {
    /// `None` unless the part is one. It has no hidden variable.
    pub fn of(problem: &Problem, part: &Part, memory: u64, meter: &mut Meter) -> Metered<Option<Self>> {
        let constraints = || part.constraints.iter().map(|entry| (&problem.model.constraints[entry.0], &entry.1));
        let most_gates = constraints().filter(|entry| matches!(entry.0.mode, Mode::Iff(_))).count();
        if most_gates < GATES_PER_BIT * part.vars.len().saturating_sub(most_gates).max(1) {
            return Ok(None);
        }
        // The depth of each gate, and for each input that of the shallowest constraint on it.
        let (mut gates, mut inputs, mut defines) = (FxHashMap::default(), FxHashMap::<Var, u32>::default(), vec![]);
        for (constraint, scope) in constraints() {
            meter.spend(CHECK * scope.len() as u64)?;
            let gate = defined(problem, constraint).filter(|var| !gates.contains_key(var) && !inputs.contains_key(var));
            let depth = 1 + scope.iter().filter_map(|var| gates.get(var)).max().unwrap_or(&0);
            gates.extend(gate.map(|gate| (gate, depth)));
            for &input in scope.iter().filter(|var| !gates.contains_key(var)) {
                inputs.entry(input).and_modify(|least| *least = depth.min(*least)).or_insert(depth);
            }
            defines.push(gate.is_some());
        }
        if inputs.keys().any(|&var| problem.domain(var).len() > MOST_VALUES) {
            return Ok(None);
        }
        let width = |var: Var| problem.domain(var).len().next_power_of_two().ilog2();
        let bits: u32 = inputs.keys().map(|&var| width(var)).sum();
        if bits as usize > MOST_BITS.min(gates.len() / GATES_PER_BIT) || gates.values().all(|&it| it < LEAST_DEPTH) {
            return Ok(None);
        }
        // Inputs that enter the circuit together lie together, as a search spreads from its source.
        let mut order: Vec<(u32, Var)> = inputs.into_iter().map(|(var, depth)| (depth, var)).collect();
        order.sort_unstable();
        let (diagrams, values) = (Diagrams::new(bits, memory), FxHashMap::default());
        let (mut circuit, mut first) = (Self { diagrams, values, defines, done: 0, solutions: Function::TRUE }, 0);
        for (_, var) in order {
            circuit.add_input(problem, var, first..first + width(var), meter)?;
            first += width(var);
        }
        Ok(Some(circuit))
    }

    /// The bits spell the position of the variable's value.
    fn add_input(&mut self, problem: &Problem, var: Var, bits: std::ops::Range<u32>, meter: &mut Meter) -> Metered<()> {
        let mut is_spelt = Function::FALSE;
        for (position, value) in problem.domain(var).iter().enumerate() {
            let has_it = bits.clone().rev().fold(Function::TRUE, |rest, bit| {
                let is_set = position >> (bit - bits.start) & 1 == 1;
                self.diagrams.branch(bit, if is_set { [Function::FALSE, rest] } else { [rest, Function::FALSE] })
            });
            is_spelt = self.diagrams.or(is_spelt, has_it, meter)?;
            self.values.entry(var).or_default().push((value, has_it));
        }
        self.solutions = self.diagrams.and(self.solutions, is_spelt, meter)?;
        Ok(())
    }

    /// Goes on from the constraint at which it was broken off.
    pub fn count(&mut self, problem: &Problem, part: &Part, meter: &mut Meter) -> Metered<BigUint> {
        while let Some(entry) = part.constraints.get(self.done) {
            meter.on_credit(|meter| self.read(problem, &problem.model.constraints[entry.0], meter))?;
            self.done += 1;
        }
        Ok(self.diagrams.count(self.solutions))
    }

    pub fn is_promising(&self) -> bool {
        self.diagrams.len() / (self.done + 1) <= FEW_NODES / self.defines.len()
    }

    fn read(&mut self, problem: &Problem, constraint: &Constraint, meter: &mut Meter) -> Metered<()> {
        let shape = self.shape(problem, &constraint.shape, meter)?;
        let holds = match constraint.mode {
            Mode::Always => shape,
            Mode::Iff(lit) if self.defines[self.done] => {
                let values = problem.domain(lit.var).iter().map(|value| (value, shape.negated_if(!lit.admits(value))));
                self.values.insert(lit.var, values.collect());
                return Ok(());
            }
            Mode::If(lit) | Mode::Iff(lit) => {
                let condition = self.lit(problem, lit, meter)?;
                let unwanted = if constraint.mode == Mode::Iff(lit) { shape } else { Function::FALSE };
                let lacking = self.diagrams.and(condition, !shape, meter)?;
                let uncalled = self.diagrams.and(!condition, unwanted, meter)?;
                !self.diagrams.or(lacking, uncalled, meter)?
            }
        };
        self.solutions = self.diagrams.and(self.solutions, holds, meter)?;
        Ok(())
    }

    fn values_of(&self, problem: &Problem, var: Var) -> Vec<(i64, Function)> {
        self.values.get(&var).cloned().unwrap_or_else(|| vec![(problem.domain(var).min(), Function::TRUE)])
    }

    fn lit(&mut self, problem: &Problem, lit: Lit, meter: &mut Meter) -> Metered<Function> {
        let mut admitted = self.values_of(problem, lit.var).into_iter().filter(|value| lit.admits(value.0));
        admitted.try_fold(Function::FALSE, |some, value| self.diagrams.or(some, value.1, meter))
    }

    /// Any shape but a clause is read off its machine, from the last variable back. It declines if there is none.
    fn shape(&mut self, problem: &Problem, shape: &Shape, meter: &mut Meter) -> Metered<Function> {
        if let Shape::Clause(lits) = shape {
            return lits.iter().try_fold(Function::FALSE, |some, &lit| {
                let holds = self.lit(problem, lit, meter)?;
                self.diagrams.or(some, holds, meter)
            });
        }
        let reading = Reading::new(problem, shape.scope(), |var| problem.has_choice(var).then_some(0));
        let machine = machine::minimal(problem, shape, &reading, meter)?.ok_or(Break::Declined)?;
        // For each state, where the later variables lead from it to acceptance.
        let mut futures = vec![Function::TRUE];
        for (place, &var) in reading.vars.iter().enumerate().rev() {
            let values = self.values_of(problem, var);
            let future = |row: Vec<Option<usize>>| {
                let mut steps =
                    row.into_iter().zip(&values).filter_map(|(next, value)| Some((futures[next?], value.1)));
                steps.try_fold(Function::FALSE, |some, (future, has_value)| {
                    let way = self.diagrams.and(has_value, future, meter)?;
                    self.diagrams.or(some, way, meter)
                })
            };
            futures = machine.transitions(place).map(future).collect::<Metered<_>>()?;
        }
        Ok(futures.first().copied().unwrap_or(Function::FALSE))
    }
}
