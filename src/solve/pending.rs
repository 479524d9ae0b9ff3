//! Stand-ins for the compiler and the planner.

pub mod compile {
    use crate::diagnostic::{Diagnostic, Halt};
    use crate::eval::{Clue, Evaluator, Fault, Instance, Puzzle};
    use crate::model::*;
    use std::sync::Arc;

    pub struct Options<'a> {
        pub clues: &'a [Clue],
        pub keep_rules_apart: bool,
        pub evaluate_only: bool,
    }
    pub struct Compiled {
        pub model: Model,
        pub instances: Arc<[Instance]>,
        pub shapes: Vec<(u32, &'static str, usize)>,
        pub unused: Vec<u32>,
        pub warnings: Vec<Diagnostic>,
    }
    struct Rule(Arc<Puzzle>, Instance, Arc<[Var]>);
    impl Judge for Rule {
        fn scope(&self) -> &[Var] {
            &self.2
        }
        fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
            match Evaluator::partial(&self.0, value).holds(&self.1) {
                Ok(false) => Verdict::Fails,
                Err(Fault::Needs(var)) => Verdict::Needs(var),
                _ => Verdict::Holds,
            }
        }
    }
    pub fn compile(puzzle: &Arc<Puzzle>, options: &Options) -> Result<Compiled, Halt> {
        let mut model = Model { may_fail: true, ..Model::default() };
        for unknown in &puzzle.unknowns {
            let hidden = puzzle.groups[unknown.group as usize].role == crate::program::Role::Hidden;
            model.add_variable(unknown.domain.codes.clone(), if hidden { Role::Hidden } else { Role::Visible });
        }
        for clue in options.clues {
            model.variables[clue.unknown as usize].domain =
                model.domain(clue.unknown).intersection(&IntSet::single(clue.code));
        }
        let (instances, scope): (_, Arc<[Var]>) = (puzzle.instances()?, (0..puzzle.unknowns.len() as u32).collect());
        for (index, instance) in (0..).zip(&instances) {
            let shape = Shape::Evaluate(Arc::new(Rule(puzzle.clone(), instance.clone(), scope.clone())));
            model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(index) });
        }
        Ok(Compiled { model, instances: instances.into(), shapes: vec![], unused: vec![], warnings: vec![] })
    }
}

pub mod plan {
    use crate::diagnostic::{Diagnostic, Halt};
    use std::ops::ControlFlow;

    pub struct Plan {
        pub labels: Vec<crate::value::Value>,
        pub states: Vec<Vec<i64>>,
    }
    pub enum Planner {}
    impl Planner {
        pub fn new(_: &std::sync::Arc<crate::eval::Puzzle>, _: &crate::solve::Options) -> Result<Self, Halt> {
            Err(Diagnostic::error("moves cannot be solved yet").into())
        }
        pub fn best(&mut self) -> Result<Option<u64>, Halt> {
            match *self {}
        }
        pub fn count(&mut self) -> Result<num_bigint::BigUint, Halt> {
            match *self {}
        }
        pub fn list(&mut self, _: Option<u64>, _: &mut dyn FnMut(&Plan) -> ControlFlow<()>) -> Result<(), Halt> {
            match *self {}
        }
    }
}
