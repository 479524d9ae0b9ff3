//! Calls of the spec's own functions, `let` statements, and lambdas as values.

use super::Lowering;
use super::names::inputs_of;
use crate::diagnostic::Span;
use crate::eval::Callable;
use crate::eval::machine::code::{Cause, Closure, Code, Op, Place, Register, Routine, Source, enter, identity};
use crate::eval::machine::word::Word;
use crate::program::{Expr, GlobalId, Lambda, Slot};
use crate::value::Value;
use std::sync::Arc;

/// Emits the code that leaves the argument at a position in a register, and gives its cause.
type Argument<'a, 'l> = dyn FnMut(&mut Lowering<'l>, usize, Register) -> Cause + 'a;

impl Code {
    /// The routine of a `def` or a lambda. `owner` is the `def` that it is written in, or is.
    pub fn function(&mut self, lambda: &Arc<Lambda>, owner: Option<&Arc<Lambda>>) -> u32 {
        self.routine(identity(&**lambda, owner), || {
            let inputs = if lambda.name.is_some() { vec![] } else { captured_by(lambda, owner) };
            (Source::Function(lambda.clone(), owner.cloned()), inputs, 0)
        })
    }

    fn routine(&mut self, address: usize, describe: impl FnOnce() -> (Source, Vec<Slot>, u32)) -> u32 {
        *self.routine_at.entry(address).or_insert_with(|| {
            let (source, inputs, constant) = describe();
            let (credit, array) = Default::default();
            let routine = Routine { source, start: None, inputs, credit, array, constant, run: 0 };
            enter(&mut self.routines, routine)
        })
    }
}

fn captured_by(lambda: &Lambda, owner: Option<&Arc<Lambda>>) -> Vec<Slot> {
    inputs_of(lambda.parts(), lambda.patterns(), owner.map(Arc::as_ref))
}

impl<'l> Lowering<'l> {
    pub(super) fn let_statement(&mut self, global: GlobalId, to: Register) {
        let address = std::ptr::from_ref(&self.puzzle.program.globals[global as usize]).addr();
        let describe = || (Source::Let(global), vec![], enter(&mut self.heap.constants, Word::ZERO));
        let (routine, first) = (self.code.routine(address, describe), self.registers_for(to, 1));
        self.emit(Op::Let { first, routine });
        self.guard_call(vec![]);
        self.copy(&Place::Register(first), to);
    }

    pub(super) fn call(&mut self, function: &Expr, positional: &[Expr], named: &[(String, Expr)], to: Register) {
        let function = self.operand(function);
        let arguments: Vec<&Expr> = positional.iter().chain(named.iter().map(|pair| &pair.1)).collect();
        let names: Vec<&str> = named.iter().map(|pair| pair.0.as_str()).collect();
        self.call_at(&function, positional.len(), &names, to, &mut |this, at, to| this.argument(arguments[at], to));
    }

    /// An unknown that is read before a call is quicker to use, and lets the call be remembered by its value.
    fn argument(&mut self, expr: &Expr, to: Register) -> Cause {
        let (top, constant) = (self.top, self.is_specialised.then(|| self.constant(expr)).flatten());
        match constant.and_then(|value| self.read_integer(&Place::Constant(value))) {
            Some(read) => {
                self.copy(&read, to);
                (self.code.reads_arguments, self.top) = (true, top);
            }
            None => self.put(expr, to),
        }
        self.cause(expr)
    }

    /// The arguments with names come after those by position.
    pub(super) fn call_at(
        &mut self,
        function: &Place,
        positional: usize,
        names: &[&str],
        to: Register,
        argument: &mut Argument<'_, 'l>,
    ) {
        let known = self.known_call(function, positional, names);
        let (order, function) = match &known {
            Some((_, order)) => (order.clone(), 0),
            None if names.is_empty() => {
                self.leave_undefined_to_walker();
                ((0..positional).map(Some).collect(), self.in_register(function))
            }
            None => return self.emit(Op::Bail),
        };
        // The walker takes the arguments as they are written.
        if !order.iter().flatten().is_sorted() {
            self.leave_undefined_to_walker();
        }
        let (first, mut causes) = (self.registers_for(to, 1), vec![0; order.len()]);
        for (offset, source) in order.iter().enumerate() {
            let to = if offset == 0 { first } else { self.register() };
            match source {
                Some(at) => causes[offset] = argument(self, *at, to),
                None => self.emit(Op::Set { to, word: Word::UNSET }),
            }
        }
        self.emit(match known {
            Some((routine, _)) => Op::Call { first, routine },
            None => Op::CallValue { first, function, count: positional as u8 },
        });
        self.guard_call(causes);
        self.copy(&Place::Register(first), to);
    }

    /// The routine of a constant function that captures nothing, and the argument for each of its parameters.
    fn known_call(&mut self, function: &Place, positional: usize, names: &[&str]) -> Option<(u32, Vec<Option<usize>>)> {
        let Place::Constant(function) = function else { return None };
        let Callable::Closure(lambda, frame) = Callable::within(function)? else { return None };
        let numbered = |at: usize| (Value::from(at), false);
        let named = names.iter().zip(positional..).map(|(&name, at)| (name.to_owned(), numbered(at))).collect();
        let arranged = lambda.arrange(((0..positional).map(numbered).collect(), named), Span::default()).ok()?;
        let order = arranged.iter().map(|argument| Some(argument.as_ref()?.0.as_i64()? as usize)).collect();
        let routine = self.code.function(lambda, frame.owner.as_ref());
        self.code.routines[routine as usize].inputs.is_empty().then_some((routine, order))
    }

    pub(super) fn closure(&mut self, lambda: &Arc<Lambda>, to: Register) {
        let names = captured_by(lambda, self.owner.as_ref());
        let capture = |&slot: &Slot| self.names.get(&slot).map(|name| (slot, name.place.clone(), name.bit));
        let captured = names.iter().filter_map(capture).collect();
        let slots = names.last().map_or(0, |last| last + 1);
        let closure = Closure { lambda: lambda.clone(), owner: self.owner.clone(), slots, captured };
        let closure = enter(&mut self.code.closures, closure);
        self.emit(Op::Closure { to, closure });
    }
}
