//! Calls of built-ins. Folds stream, and a function that is passed to one is called from a loop of the machine's own.

use super::Lowering;
use super::names::Name;
use crate::eval::Callable;
use crate::eval::machine::code::{BuiltinCall, Catch, Cause, Landing, Op, Place, Register, enter};
use crate::eval::machine::word::Word;
use crate::eval::{Evaluator, Frame, first_pass};
use crate::library::{self, Arity, Callback, Depth, Entry, Fold, Kernel, Need, Parameter};
use crate::program::{Expr, Kind, Lambda};
use crate::value::Value;
use std::cmp::Ordering;

/// A function of one argument.
enum Callee<'c> {
    Inline(&'c Lambda),
    At(Place),
}

impl Lowering<'_> {
    pub(super) fn builtin_constant(&mut self, entry: &'static Entry, to: Register) {
        let expr = Expr { kind: Kind::Builtin(entry), span: crate::diagnostic::Span::default() };
        match Evaluator::new(self.puzzle, &[]).evaluate(&expr, &mut Frame::new(0)) {
            Ok(value) => self.copy(&Place::Constant(value), to),
            Err(_) => self.emit(Op::Bail),
        }
    }

    pub(super) fn builtin_call(&mut self, entry: &'static Entry, arguments: Vec<Option<Place>>) -> u32 {
        let mut given = entry.parameters.iter().zip(&arguments).filter(|pair| pair.1.is_some());
        let suits_kernel =
            matches!(entry.kernel, Kernel::Count | Kernel::Places) || given.all(|pair| pair.0.need == Need::Required);
        enter(&mut self.code.builtins, BuiltinCall { entry, arguments: arguments.into(), suits_kernel })
    }

    pub(super) fn call_builtin(
        &mut self,
        entry: &'static Entry,
        arguments: &[Option<Expr>],
        cause: Cause,
        to: Register,
    ) {
        let done = self.label();
        if entry.gives_truth {
            self.catch = Catch { landing: Landing::Test(done, Some(to)), mark: None };
        }
        if let Some((clauses, item)) = first_pass(entry, arguments) {
            return self.first_of(clauses, item, to);
        }
        match (arguments, entry.kernel) {
            ([Some(sequence), Some(function)], _) if self.calls_back(entry, function) => {
                self.leave_undefined_to_walker();
                self.calling_back(entry, sequence, function, to);
            }
            (
                [Some(sequence @ Expr { kind: Kind::ListOf(..) | Kind::List(_), .. })]
                | [Some(sequence @ Expr { kind: Kind::ListOf(..) | Kind::List(_), .. }), None],
                Kernel::Fold(fold),
            ) => match entry.callback {
                Callback::Best(better) => self.extreme(sequence, better, to),
                _ => self.fold(entry, fold, sequence, to),
            },
            _ => {
                let place = |(argument, parameter): (&Option<Expr>, &Parameter)| {
                    argument
                        .as_ref()
                        .map(|it| if parameter.depth == Depth::Nothing { self.place(it) } else { self.operand(it) })
                };
                let places = arguments.iter().zip(entry.parameters).map(place).collect();
                self.run_builtin(entry, places, to);
                self.guard(cause);
                if let [Some(Expr { kind: Kind::CallBuiltin(..), .. }), ..] = arguments
                    && let [.., Op::OnList { to: list, feeds, .. }, Op::OnList { a, .. }] = &mut self.ops[..]
                {
                    *feeds = list == a;
                }
            }
        }
        self.land(done);
    }

    fn run_builtin(&mut self, entry: &'static Entry, mut places: Vec<Option<Place>>, to: Register) {
        if !matches!(entry.kernel, Kernel::None) {
            // A long constant is better searched as the value that it is.
            let is_short = |place: &&mut Place| matches!(place, Place::Constant(value) if value.items_within() <= 16 && !value.has_unknowns());
            for place in places.iter_mut().flatten().filter(is_short) {
                *place = Place::Register(self.in_register(place));
            }
        }
        let register = |at: usize| if let Some(&Some(Place::Register(it))) = places.get(at) { Some(it) } else { None };
        let (only, both) =
            (register(0).filter(|_| places.iter().skip(1).all(Option::is_none)), register(0).zip(register(1)));
        let call = self.builtin_call(entry, places);
        if let (Kernel::Relation(kernel), Some((a, b))) = (entry.kernel, both) {
            return self.emit(Op::TestIntegers { to, a, b, call, kernel });
        }
        self.emit(match (entry.kernel, only) {
            (Kernel::Real { function: kernel, takes_exact }, Some(a)) => {
                Op::OnReal { to, a, takes_exact, call, kernel }
            }
            (Kernel::Integer(kernel), Some(a)) => Op::OnInteger { to, a, call, kernel },
            (Kernel::Test(kernel), Some(a)) => Op::TestInteger { to, a, call, kernel },
            (Kernel::List | Kernel::Tuple, Some(a)) => {
                Op::Recast { to, a, is_tuple: matches!(entry.kernel, Kernel::Tuple), call }
            }
            (Kernel::Text, Some(a)) => Op::Text { to, a, call },
            (Kernel::Reverse, Some(a)) => Op::Reverse { to, a, call },
            (Kernel::Length, Some(a)) => Op::Length { to, a, call },
            (kernel, Some(a)) if kernel.is_on_lists() => {
                Op::OnList { to, a, feeds: false, call, kernel: &entry.kernel }
            }
            _ => Op::Builtin { to, call },
        });
    }

    fn fold(&mut self, entry: &'static Entry, fold: Fold, sequence: &Expr, to: Register) {
        let (state, call) = (self.registers_for(to, 2), self.builtin_call(entry, vec![None; entry.parameters.len()]));
        // A sum has no first total, as its items may be tuples.
        let word = if let Fold::From(first, _) = fold { Word::integer(first) } else { None };
        self.emit(Op::Set { to: state, word: word.unwrap_or(Word::UNSET) });
        if self.puzzle.has_unknowns && self.catch.mark.is_none() {
            self.mark(state + 1);
        }
        let add = |a| {
            if let Fold::Sum = fold {
                Op::Sum { state, a, call }
            } else {
                Op::Fold { state, a, call, step: fold.step() }
            }
        };
        self.for_each_operand(sequence, &add);
        self.emit(Op::EndFold { state, call });
        self.copy(&Place::Register(state), to);
    }

    /// `min` or `max`.
    fn extreme(&mut self, sequence: &Expr, better: Ordering, to: Register) {
        if let Kind::List(items) = &sequence.kind
            && let [a, b] = &items[..]
        {
            let (a, b) = (self.held_operand(a), self.held_operand(b));
            return self.emit(Op::Extreme { to, a, b, better });
        }
        let found = self.label();
        self.emit(Op::Set { to, word: Word::UNSET });
        self.for_each_operand(sequence, &|b| Op::Extreme { to, a: to, b, better });
        self.ops.extend([Op::IfSet { a: to, target: found }, Op::Bail]);
        self.land(found);
    }

    /// Emits an instruction on each item of a list or a generator.
    fn for_each_operand(&mut self, sequence: &Expr, op: &dyn Fn(Register) -> Op) {
        let Kind::List(items) = &sequence.kind else {
            return self.each_item(sequence, &mut |this, a, _| this.emit(op(a)));
        };
        let top = self.top;
        for item in items {
            let a = self.held_operand(item);
            self.emit(op(a));
            self.top = top;
        }
    }

    /// The second argument of `count` may as well be a value to look for.
    fn calls_back(&self, entry: &Entry, function: &Expr) -> bool {
        match entry.callback {
            Callback::None => false,
            Callback::Each | Callback::Best(_) => true,
            Callback::Count => {
                matches!(function.kind, Kind::Lambda(_)) || matches!(self.constant(function), Some(Value::Function(_)))
            }
        }
    }

    fn calling_back(&mut self, entry: &'static Entry, sequence: &Expr, function: &Expr, to: Register) {
        let callee = match &function.kind {
            Kind::Lambda(lambda) if lambda.parameters.len() == 1 => Callee::Inline(lambda),
            _ => Callee::At(self.place(function)),
        };
        match entry.callback {
            Callback::Best(better) => {
                let (state, found) = (self.registers(2), self.label());
                self.emit(Op::Set { to: state, word: Word::UNSET });
                self.each_item(sequence, &mut |this, item, _| {
                    let rank = this.call_on(&callee, item);
                    this.emit(Op::Best { state, item, rank, better });
                });
                self.ops.extend([Op::IfSet { a: state, target: found }, Op::Bail]);
                self.land(found);
                self.emit(Op::Copy { to, from: state });
            }
            Callback::Count => {
                self.emit(Op::Set { to, word: Word::ZERO });
                self.each_item(sequence, &mut |this, item, target| {
                    let a = this.call_on(&callee, item);
                    this.ops.extend([
                        Op::IfTrue { a, when: false, target },
                        Op::AddConstant { to, a: to, word: Word::ONE },
                    ]);
                });
            }
            Callback::Each | Callback::None => {
                let items = self.held_operand(sequence);
                self.mark(to);
                self.each_item_in(items, &mut |this, item, _| {
                    let a = this.call_on(&callee, item);
                    this.emit(Op::Push { a });
                });
                // The built-in only asks whether it has a function, so any will do for a lambda.
                let function = if let Callee::At(place) = callee {
                    place
                } else {
                    Place::Constant(Callable::Builtin(entry).into())
                };
                let call = self.builtin_call(entry, vec![Some(Place::Register(items)), Some(function)]);
                self.emit(Op::Replay { to, call });
            }
        }
    }

    /// Gives the register of the result.
    fn call_on(&mut self, callee: &Callee, argument: Register) -> Register {
        let function = match callee {
            Callee::Inline(lambda) => {
                self.bind(&lambda.parameters[0].0, Name::at(Place::Register(argument)));
                return self.held(&lambda.body);
            }
            Callee::At(function) => function,
        };
        let to = self.register();
        let builtin = if let Place::Constant(value) = function {
            Callable::within(value).and_then(Callable::builtin)
        } else {
            None
        };
        let arranged = builtin.filter(|entry| entry.arity != Arity::Gathered).and_then(|entry| {
            let only = vec![Place::Register(argument)];
            Some((entry, library::arrange(entry, only, vec![], |_| Place::Register(argument)).ok()?))
        });
        match arranged {
            Some((entry, places)) => self.run_builtin(entry, places, to),
            None => self.call_at(function, 1, &[], to, &mut |this, _, to| {
                this.emit(Op::Copy { to, from: argument });
                0
            }),
        }
        to
    }
}
