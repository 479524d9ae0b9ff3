//! A random model under construction.

use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Model, Origin, Relation, Role, Rows, Shape, Test, Var};
use crate::testing::Dice;
use std::borrow::Borrow;
use std::sync::Arc;

pub struct Builder {
    pub dice: Dice,
    pub model: Model,
    /// See `Case::candidates`.
    pub candidates: Vec<IntSet>,
    /// A value for each variable. Most rules are chosen to hold of it, so that most models have solutions.
    pub witness: Vec<i64>,
}

impl Builder {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), model: Model::default(), candidates: vec![], witness: vec![] }
    }

    /// Adds the features that any model may have: hidden variables and an objective.
    pub fn finish(mut self) -> (Model, Vec<IntSet>) {
        if self.dice.chance(0.25) {
            let share = self.dice.pick(&[0.2, 0.5, 0.9]);
            for variable in self.model.variables.iter_mut().filter(|variable| variable.role == Role::Visible) {
                if self.dice.chance(share) {
                    variable.role = Role::Hidden;
                }
            }
        }
        if self.model.objective.is_none() && !self.candidates.is_empty() && self.dice.chance(0.4) {
            let is_modest = self.candidates.iter().all(|set| set.min() > -1000 && set.max() < 1000);
            self.model.objective =
                Some(if is_modest && self.dice.chance(0.5) { self.sum_of_some() } else { self.var() });
        }
        (self.model, self.candidates)
    }

    pub fn variable(&mut self, domain: IntSet, role: Role, witness: i64) -> Var {
        self.candidates.push(domain.clone());
        self.witness.push(witness);
        self.model.add_variable(domain, role)
    }

    pub fn unknown(&mut self, domain: IntSet) -> Var {
        let witness = self.dice.member(&domain);
        self.variable(domain, Role::Visible, witness)
    }

    /// An unknown for each of the witness's values, all with the same domain.
    pub fn unknowns(&mut self, domain: &IntSet, witness: &[i64]) -> Vec<Var> {
        witness.iter().map(|&value| self.variable(domain.clone(), Role::Visible, value)).collect()
    }

    pub fn constant(&mut self, value: i64) -> Var {
        self.variable(IntSet::single(value), Role::Helper, value)
    }

    pub fn narrow(&mut self, var: Var, values: &IntSet) {
        let narrowed = self.candidates[var as usize].intersection(values);
        self.model.variables[var as usize].domain = narrowed.clone();
        self.candidates[var as usize] = narrowed;
    }

    /// Fixes variables to the witness's values until there are at most `most` ways to choose the rest.
    pub fn give_clues(&mut self, most: f64) {
        for var in self.dice.shuffled(0..self.candidates.len()) {
            if self.candidates.iter().map(|set| set.len() as f64).product::<f64>() > most {
                self.narrow(var as Var, &IntSet::single(self.witness[var]));
            }
        }
    }

    /// Fixes every other variable to the witness's value.
    pub fn give_all_but(&mut self, open: &[Var]) {
        for var in (0..self.candidates.len() as Var).filter(|var| !open.contains(var)) {
            self.narrow(var, &IntSet::single(self.value_of(var)));
        }
    }

    pub fn var(&mut self) -> Var {
        self.dice.below(self.candidates.len()) as Var
    }

    /// Up to `most` different variables, and at least one.
    pub fn different_vars(&mut self, most: usize) -> Vec<Var> {
        let mut vars = self.dice.shuffled(0..self.candidates.len() as Var);
        vars.truncate(self.dice.size(1, most));
        vars
    }

    /// A few variables: now and then none, or the same one twice.
    pub fn vars(&mut self, most: usize) -> Vec<Var> {
        if self.dice.chance(0.75) {
            return self.different_vars(most);
        }
        (0..self.dice.size(0, most)).map(|_| self.var()).collect()
    }

    pub fn lit_on(&mut self, var: Var) -> Lit {
        random_lit(&mut self.dice, var, &self.candidates[var as usize])
    }

    pub fn lit(&mut self) -> Lit {
        let var = self.var();
        self.lit_on(var)
    }

    pub fn lits(&mut self, most: usize) -> Vec<Lit> {
        self.vars(most).into_iter().map(|var| self.lit_on(var)).collect()
    }

    pub fn value_of(&self, var: Var) -> i64 {
        self.witness[var as usize]
    }

    pub fn values_of(&self, var: Var) -> Vec<i64> {
        self.candidates[var as usize].iter().collect()
    }

    pub fn post(&mut self, shape: Shape, mode: Mode, origin: Origin) {
        self.model.constraints.push(Constraint { shape, mode, origin });
    }

    pub fn rule(&mut self, shape: Shape) {
        self.rule_in_mode(shape, Mode::Always);
    }

    pub fn rule_in_mode(&mut self, shape: Shape, mode: Mode) {
        self.post(shape, mode, Origin::Rule(self.model.constraints.len() as u32));
    }

    /// Posts a shape in a random mode, and prefers one that the witness satisfies.
    pub fn rule_from(&mut self, mut make: impl FnMut(&mut Self) -> Shape) {
        let (kind, attempts) = (self.dice.below(7), if self.dice.chance(0.9) { 8 } else { 1 });
        let mut shape = make(self);
        for _ in 1..attempts {
            if !shape.holds(&self.witness) {
                shape = make(self);
            }
        }
        let (lit, holds) = (self.lit(), shape.holds(&self.witness));
        let agreeing = if lit.holds(&self.witness) == holds { lit } else { !lit };
        match kind {
            _ if matches!(shape, Shape::Evaluate(_)) => self.rule(shape),
            0 => self.rule_in_mode(shape, Mode::If(agreeing)),
            1 => self.rule_in_mode(shape, Mode::Iff(agreeing)),
            2 => {
                let truth = self.variable(IntSet::range(0, 1), Role::Helper, holds.into());
                self.post(shape, Mode::Iff(Lit::is(truth, 1)), Origin::Definition);
                let clause = vec![Lit::is(truth, self.dice.int(0, 1)), self.lit()];
                self.rule(Shape::Clause(clause));
            }
            _ => self.rule(shape),
        }
    }

    /// A helper for a function of some variables. Its domain may have values that it never takes.
    pub fn define(&mut self, inputs: &[Var], function: impl Fn(&[i64]) -> i64, shape: impl Fn(Var) -> Shape) -> Var {
        let values: IntSet = self.tuples(inputs).iter().map(|tuple| function(tuple)).collect();
        let witness: Vec<i64> = inputs.iter().map(|&var| self.value_of(var)).collect();
        let helper = self.variable(values.clone(), Role::Helper, function(&witness));
        if self.dice.chance(0.7) {
            self.model.variables[helper as usize].domain = IntSet::range(values.min(), values.max());
        }
        self.post(shape(helper), Mode::Always, Origin::Definition);
        helper
    }

    /// A helper's literal that holds when all of some others do.
    pub fn conjunction(&mut self, parts: impl IntoIterator<Item = Lit>) -> Lit {
        let denials = Shape::Clause(parts.into_iter().map(|lit| !lit).collect());
        let all = Lit::is(self.variable(IntSet::range(0, 1), Role::Helper, (!denials.holds(&self.witness)).into()), 1);
        self.post(denials, Mode::Iff(!all), Origin::Definition);
        all
    }

    pub fn define_sum(&mut self, terms: &[(i64, Var)]) -> Var {
        let inputs: Vec<Var> = terms.iter().map(|term| term.1).collect();
        let sum = |values: &[i64]| terms.iter().zip(values).map(|(term, value)| term.0 * value).sum();
        self.define(&inputs, sum, |helper| linear([terms, &[(-1, helper)]].concat(), Relation::Equal, 0))
    }

    pub fn sum_of_some(&mut self) -> Var {
        let terms: Vec<_> = self.different_vars(3).into_iter().map(|var| (self.weight(), var)).collect();
        self.define_sum(&terms)
    }

    pub fn weight(&mut self) -> i64 {
        self.dice.pick(&[1, 1, 1, -1, -1, 2, -2, 3, -5, 10])
    }

    /// An equation that the witness satisfies.
    pub fn equation(&self, terms: Vec<(i64, Var)>) -> Shape {
        let total = terms.iter().map(|term| term.0 * self.value_of(term.1)).sum();
        linear(terms, Relation::Equal, total)
    }

    /// Every choice of candidates for the variables, ascending.
    pub fn tuples(&self, vars: &[Var]) -> Vec<Vec<i64>> {
        vars.iter().fold(vec![vec![]], |tuples, &var| {
            let values = self.values_of(var);
            tuples.iter().flat_map(|tuple| values.iter().map(move |&value| [tuple, &[value][..]].concat())).collect()
        })
    }
}

pub fn linear(terms: Vec<(i64, Var)>, relation: Relation, total: i64) -> Shape {
    Shape::Linear(Linear { terms, lits: vec![], relation, total })
}

pub fn distinct(vars: impl IntoIterator<Item = impl Borrow<Var>>) -> Shape {
    Shape::Distinct(vars.into_iter().map(|var| (*var.borrow(), 0)).collect())
}

pub fn rows(width: usize, mut rows: Vec<Vec<i64>>) -> Arc<Rows> {
    rows.sort_unstable();
    rows.dedup();
    Arc::new(Rows { width, cells: rows.concat() })
}

/// A fact about a value in or beside the variable's candidates.
pub(super) fn random_lit(dice: &mut Dice, var: Var, candidates: &IntSet) -> Lit {
    let value = dice.member(candidates).saturating_add(dice.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 1, -1]));
    Lit { var, test: dice.pick(&[Test::Is, Test::Is, Test::IsNot, Test::AtMost, Test::Above]), value }
}
