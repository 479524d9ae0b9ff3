//! From the resolved tree to instructions, in one pass. Registers are handed out as a stack.

mod branches;
mod builtins;
mod calls;
mod constants;
mod expressions;
mod guards;
mod loops;
mod moves;
mod names;
mod tables;
mod wheres;

pub use moves::inputs_of_move;

use super::code::{AN_UNKNOWN, Address, BAIL, Catch, Code, Guard, Landing, Op, Place, Register, Source, WINDOW, enter};
use super::heap::Heap;
use super::word::Word;
use crate::eval::{Frame, Puzzle, deeper};
use crate::program::{Clause, Definition, Expr, Kind, Lambda, Quantifier, Slot};
use names::{Name, inputs_of};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An instruction may name a few registers beyond the last that was handed out.
const MOST_REGISTERS: usize = WINDOW - 8;

/// What to work out.
#[derive(Clone, Copy)]
pub enum Task<'t> {
    Value(&'t Expr),
    /// Whether the expression holds in every pass of the clauses.
    Test(&'t [Clause], &'t Expr),
}

impl<'t> Task<'t> {
    pub fn parts(self) -> impl Iterator<Item = &'t Expr> {
        self.split().0.iter().map(Clause::expr).chain([self.split().1])
    }

    /// The local names that it takes from around it.
    pub fn inputs(self, owner: Option<&'t Lambda>) -> Vec<Slot> {
        inputs_of(self.parts(), self.split().0.iter().filter_map(Clause::pattern), owner)
    }

    pub fn split(self) -> (&'t [Clause], &'t Expr) {
        match self {
            Self::Value(expr) => (&[], expr),
            Self::Test(clauses, expr) => (clauses, expr),
        }
    }
}

pub struct Lowering<'l> {
    puzzle: &'l Puzzle,
    code: &'l mut Code,
    heap: &'l mut Heap,
    ops: Vec<Op>,
    /// The place in `ops` of each label.
    labels: Vec<Address>,
    names: FxHashMap<Slot, Name>,
    /// The `def` whose `where` names are in scope.
    owner: Option<Arc<Lambda>>,
    /// The same, while those that are still deferred are sure to have no value, and are not yet marked so.
    untouched: Option<Arc<Lambda>>,
    is_specialised: bool,
    /// Whether it is specialised, and has no clause of its rule left to go through.
    has_one_frame: bool,
    /// For the expression in hand.
    catch: Catch,
    /// Each with the place in `ops` after its instruction.
    guards: Vec<(Address, Guard)>,
    /// How many unknowns the task uses, or the part of it that has a table. It is 0 if no part may have one.
    unknowns_around: usize,
    /// Whether other instances of the rule may be compiled too, and the expression in hand is in no table.
    may_have_likes: bool,
    /// Where the sequences are whose loops may stop early.
    stoppable: Vec<crate::diagnostic::Span>,
    /// The first free register, and the most that have been in use.
    top: usize,
    most: usize,
}

impl<'l> Lowering<'l> {
    pub fn new(puzzle: &'l Puzzle, code: &'l mut Code, heap: &'l mut Heap, owner: Option<Arc<Lambda>>) -> Self {
        let (ops, labels, names) = (vec![], vec![], FxHashMap::default());
        let (catch, guards) = (Catch { landing: Landing::Caller, mark: None }, vec![]);
        let (is_specialised, unknowns_around) = (false, 0);
        Self {
            puzzle,
            code,
            heap,
            ops,
            labels,
            names,
            owner,
            untouched: None,
            is_specialised,
            has_one_frame: false,
            catch,
            guards,
            unknowns_around,
            may_have_likes: false,
            stoppable: vec![],
            top: 0,
            most: 0,
        }
    }

    /// Compiles a task whose inputs are in the first registers, after their mask.
    pub fn task(mut self, task: Task, inputs: &[Slot]) -> Address {
        self.take_inputs(inputs, matches!(task, Task::Value(_)));
        deeper(|| {
            self.allow_tables(task);
            match task {
                Task::Value(expr) => self.give(expr),
                Task::Test(clauses, expr) => {
                    let fails = self.label();
                    self.as_test(false, fails, &mut |this| {
                        this.quantified_branch(Quantifier::All, clauses, expr, false, fails);
                    });
                    let result = self.register();
                    self.ops.extend([Op::Set { to: result, word: Word::TRUE }, Op::Return { a: result }]);
                    self.land(fails);
                    self.ops.extend([Op::Set { to: result, word: Word::FALSE }, Op::Return { a: result }]);
                }
            }
            self.finish()
        })
    }

    /// Makes the task's inputs constants of the code. It may then read an unknown sooner than the walker would.
    pub fn specialise(&mut self, task: Task, frame: &Frame) {
        (self.is_specialised, self.has_one_frame) = (true, task.split().0.is_empty());
        for slot in task.inputs(None) {
            let value = frame.locals[slot as usize].value().cloned();
            self.names.extend(value.map(|value| (slot, Name::at(Place::Constant(value)))));
        }
    }

    pub fn routine(puzzle: &'l Puzzle, code: &'l mut Code, heap: &'l mut Heap, routine: u32) -> Address {
        let routine = &code.routines[routine as usize];
        match &routine.source {
            Source::Function(lambda, owner) => {
                let (lambda, owner, inputs) = (lambda.clone(), owner.clone(), routine.inputs.clone());
                deeper(|| Self::new(puzzle, code, heap, owner).function(&lambda, &inputs))
            }
            &Source::Let(global) => match &puzzle.program.globals[global as usize].definition {
                Definition::Let(body) => Self::new(puzzle, code, heap, None).task(Task::Value(&body.expr), &[]),
                _ => BAIL,
            },
        }
    }

    fn function(mut self, lambda: &Lambda, inputs: &[Slot]) -> Address {
        let first = self.registers(lambda.parameters.len());
        self.take_inputs(inputs, true);
        for (slot, _) in &lambda.wheres {
            self.defer(*slot);
        }
        self.untouched = self.owner.clone().filter(|_| !lambda.wheres.is_empty());
        for (offset, (pattern, default)) in lambda.parameters.iter().enumerate() {
            let argument = first.wrapping_add(offset as u8);
            if let Some(default) = default {
                self.clear_wheres();
                let given = self.label();
                self.emit(Op::IfSet { a: argument, target: given });
                self.put(default, argument);
                self.land(given);
            }
            let cause = if offset < AN_UNKNOWN.ilog2() as usize { 1 << offset } else { 0 };
            self.bind(pattern, Name { cause, ..Name::at(Place::Register(argument)) });
        }
        self.apart(|this| this.give(&lambda.body));
        self.finish()
    }

    /// Returns the value of an expression.
    fn give(&mut self, expr: &Expr) {
        let top = self.top;
        if let Kind::If(parts) = &expr.kind {
            let otherwise = self.label();
            self.prepare_wheres(&parts[0]);
            self.branch(&parts[0], false, otherwise);
            self.apart(|this| this.give(&parts[1]));
            self.land(otherwise);
            self.give(&parts[2]);
        } else {
            self.prepare_wheres(expr);
            let a = self.held(expr);
            self.emit(Op::Return { a });
        }
        self.top = top;
    }

    fn finish(mut self) -> Address {
        self.deferred_names();
        if self.most > MOST_REGISTERS {
            return BAIL;
        }
        let start = self.code.ops.len() as Address;
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            *target = start + self.labels[*target as usize];
        }
        for (after, mut guard) in self.guards {
            if let Landing::Test(target, _) = &mut guard.catch.landing {
                *target = start + self.labels[*target as usize];
            }
            self.code.guards.insert(start + after, guard);
        }
        self.code.ops.append(&mut self.ops);
        start
    }

    fn emit(&mut self, op: Op) {
        self.ops.push(op);
    }

    fn label(&mut self) -> Address {
        enter(&mut self.labels, 0)
    }

    /// Gives the label to the next instruction.
    fn land(&mut self, label: Address) {
        self.labels[label as usize] = self.ops.len() as Address;
    }

    fn register(&mut self) -> Register {
        self.registers(1)
    }

    /// The first of so many. If there are too few, the code is thrown away in the end.
    fn registers(&mut self, count: usize) -> Register {
        self.top += count;
        self.most = self.most.max(self.top);
        if self.top > MOST_REGISTERS { 0 } else { (self.top - count) as Register }
    }

    /// The first of some registers with none in use above them. That is `to` if it can be, which saves a copy.
    fn registers_for(&mut self, to: Register, count: usize) -> Register {
        self.top -= usize::from(usize::from(to) + 1 == self.top);
        self.registers(count.max(1))
    }

    fn copy(&mut self, place: &Place, to: Register) {
        match place {
            &Place::Register(from) if from == to => {}
            &Place::Register(from) => self.emit(Op::Copy { to, from }),
            Place::Constant(value) => {
                let word = self.heap.import_whole(value);
                let op = if word.is_boxed() || word.is_sequence() {
                    Op::Load { to, constant: enter(&mut self.heap.constants, word) }
                } else {
                    Op::Set { to, word }
                };
                self.emit(op);
            }
        }
    }

    fn in_register(&mut self, place: &Place) -> Register {
        if let Place::Register(register) = place {
            return *register;
        }
        let to = self.register();
        self.copy(place, to);
        to
    }
}
