//! A model in which each rule instance can be switched off.

use crate::model::{Constraint, IntSet, Judge, Lit, Mode, Model, Origin, Role, Shape, Var, Verdict};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Guarded {
    pub model: Arc<Model>,
    first_switch: Var,
    /// By instance, without their switches.
    constraints: Vec<Vec<Constraint>>,
    /// By variable: for a helper, the variables in its definitions.
    sources: Vec<Vec<Var>>,
}

impl Guarded {
    /// The model must have been compiled with its rules kept apart.
    pub fn new(source: Model, instances: usize) -> Self {
        let sources = sources_of_helpers(&source);
        let mut model = Model { variables: source.variables, ..Model::default() };
        let first_switch = model.variables.len() as Var;
        for _ in 0..instances {
            model.add_variable(IntSet::range(0, 1), Role::Hidden);
        }
        let mut constraints = vec![vec![]; instances];
        for constraint in source.constraints {
            match constraint.origin {
                Origin::Implied => {}
                Origin::Definition => model.constraints.push(constraint),
                Origin::Rule(instance) => {
                    constraints[instance as usize].push(constraint.clone());
                    post_under(Lit::is(first_switch + instance, 1), constraint, &mut model);
                }
            }
        }
        Self { model: Arc::new(model), first_switch, constraints, sources }
    }

    pub fn instances(&self) -> std::ops::Range<u32> {
        0..self.constraints.len() as u32
    }

    /// The fact that switches an instance on.
    pub fn switch(&self, instance: u32) -> Lit {
        Lit::is(self.first_switch + instance, 1)
    }

    pub fn instance_of(&self, switch: Lit) -> u32 {
        switch.var - self.first_switch
    }

    /// Whether an instance holds of these values, whatever its switch says.
    pub fn holds(&self, instance: u32, values: &[i64]) -> bool {
        self.constraints[instance as usize].iter().all(|constraint| constraint.holds(values))
    }

    /// Whether an instance needs no helper, so that the codes of the unknowns are values enough.
    pub fn is_direct(&self, instance: u32) -> bool {
        let mut scopes = self.constraints[instance as usize].iter().flat_map(Constraint::scope);
        scopes.all(|var| self.model.variables[var as usize].role != Role::Helper)
    }

    /// The unknowns that an instance is about, ascending.
    pub fn unknowns_of(&self, instance: u32) -> Vec<u32> {
        let mut pending: Vec<Var> = self.constraints[instance as usize].iter().flat_map(Constraint::scope).collect();
        let (mut seen, mut unknowns) = (FxHashSet::default(), vec![]);
        while let Some(var) = pending.pop() {
            match self.model.variables[var as usize].role {
                _ if !seen.insert(var) => {}
                Role::Helper => pending.extend(&self.sources[var as usize]),
                _ => unknowns.push(var),
            }
        }
        unknowns.sort_unstable();
        unknowns
    }
}

/// A definition comes after those of the helpers that it uses, so it defines the helpers that it is the first to name.
/// One that names no new helper goes on with an earlier definition, and is taken to be part of each.
fn sources_of_helpers(model: &Model) -> Vec<Vec<Var>> {
    let mut sources: Vec<Vec<Var>> = vec![vec![]; model.variables.len()];
    for definition in model.constraints.iter().filter(|constraint| constraint.origin == Origin::Definition) {
        let scope = definition.scope();
        let is_helper = |&var: &Var| model.variables[var as usize].role == Role::Helper && model.domain(var).len() > 1;
        let helpers = scope.iter().copied().filter(is_helper);
        let (new, known): (Vec<Var>, Vec<Var>) = helpers.partition(|&var| sources[var as usize].is_empty());
        for helper in if new.is_empty() { known } else { new } {
            sources[helper as usize].extend(&scope);
        }
    }
    sources
}

fn post_under(switch: Lit, Constraint { shape, mode, origin }: Constraint, model: &mut Model) {
    let always = |shape| (shape, Mode::Always);
    let clause = |lits: &[Lit]| always(Shape::Clause(lits.to_vec()));
    let mut helper = || Lit::is(model.add_variable(IntSet::range(0, 1), Role::Helper), 1);
    let posts = match (shape, mode) {
        (Shape::Evaluate(judge), _) => {
            let scope = [judge.scope(), &[switch.var]].concat();
            vec![always(Shape::Evaluate(Arc::new(Switched { switch, judge, scope })))]
        }
        (shape, Mode::Always) => vec![(shape, Mode::If(switch))],
        (shape, Mode::If(condition)) => {
            let both = helper();
            vec![(Shape::Clause(vec![!switch, !condition]), Mode::Iff(!both)), (shape, Mode::If(both))]
        }
        (shape, Mode::Iff(claim)) => {
            let holds = helper();
            vec![(shape, Mode::Iff(holds)), clause(&[!switch, !claim, holds]), clause(&[!switch, claim, !holds])]
        }
    };
    model.constraints.extend(posts.into_iter().map(|(shape, mode)| Constraint { shape, mode, origin }));
}

/// A rule that holds whenever its switch is off.
struct Switched {
    switch: Lit,
    judge: Arc<dyn Judge>,
    scope: Vec<Var>,
}

impl Judge for Switched {
    fn scope(&self) -> &[Var] {
        &self.scope
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        match value(self.switch.var) {
            None => Verdict::Needs(self.switch.var),
            Some(state) if self.switch.admits(state) => self.judge.judge(value),
            Some(_) => Verdict::Holds,
        }
    }
}
