//! Expressions whose values are wanted.

use super::{Lowering, Task};
use crate::eval::machine::code::{Cause, Op, Place, Reason, Register, enter};
use crate::eval::machine::word::Word;
use crate::library::Kernel;
use crate::program::{Expr, Kind, Piece, Quantifier};
use crate::value::{Coding, Map, Operator, Value};

impl Lowering<'_> {
    /// Where the value is. It may take a register, which the caller frees.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        if let Some(value) = self.constant(expr) {
            return Place::Constant(value);
        } else if let Kind::Local(slot) = expr.kind {
            return self.local(slot);
        }
        let to = self.register();
        self.compute(expr, to);
        Place::Register(to)
    }

    pub(super) fn held(&mut self, expr: &Expr) -> Register {
        let place = self.place(expr);
        self.in_register(&place)
    }

    /// The place of a value that is about to be read. Where it is plainly an unknown, it is read at once.
    pub(super) fn operand(&mut self, expr: &Expr) -> Place {
        let place = self.place(expr);
        if let (Kind::Index(..), Place::Register(_), Some(Op::Index { reads, .. } | Op::Lookup { reads, .. })) =
            (&expr.kind, &place, self.ops.last_mut())
        {
            *reads = true;
        }
        self.read(place)
    }

    pub(super) fn read(&mut self, place: Place) -> Place {
        let Place::Constant(Value::Unknown(unknown)) = place else { return place };
        let to = self.register();
        self.emit(Op::Read { to, unknown });
        Place::Register(to)
    }

    /// The place of an unknown whose values are integers, once it has been read.
    pub(super) fn read_integer(&mut self, place: &Place) -> Option<Place> {
        let &Place::Constant(Value::Unknown(unknown)) = place else { return None };
        (self.puzzle.unknowns[unknown as usize].domain.coding == Coding::Integer).then(|| self.read(place.clone()))
    }

    pub(super) fn held_operand(&mut self, expr: &Expr) -> Register {
        let place = self.operand(expr);
        self.in_register(&place)
    }

    /// Leaves the value in a register that the expression does not use.
    pub(super) fn put(&mut self, expr: &Expr, to: Register) {
        if matches!(expr.kind, Kind::Local(_)) || self.constant(expr).is_some() {
            let place = self.place(expr);
            self.copy(&place, to);
        } else {
            self.compute(expr, to);
        }
    }

    pub(super) fn push(&mut self, expr: &Expr) {
        let top = self.top;
        let a = self.held(expr);
        self.emit(Op::Push { a });
        self.top = top;
    }

    fn push_all(&mut self, exprs: &[Expr]) {
        for expr in exprs {
            self.push(expr);
        }
    }

    /// Whether the value of an expression may be the same each time, and is then worth keeping.
    pub(super) fn may_be_kept(&self, expr: &Expr) -> bool {
        self.puzzle.sites.may_keep(expr)
    }

    fn compute(&mut self, expr: &Expr, to: Register) {
        let (top, catch) = (self.top, self.catch);
        if let Some(table) = self.table_for(expr) {
            self.tabulate(expr, table, to);
        } else if self.may_be_kept(expr) {
            let (mark, recall, done) = (self.register(), self.label(), self.label());
            self.land(recall);
            let (has_one_frame, site) = (self.has_one_frame, std::ptr::from_ref(expr).addr());
            self.emit(Op::Recall { to, mark, has_one_frame, target: done, site });
            self.dispatch(expr, to);
            self.emit(Op::Keep { a: to, mark, target: recall });
            self.land(done);
        } else {
            self.dispatch(expr, to);
        }
        (self.top, self.catch) = (top, catch);
    }

    pub(super) fn dispatch(&mut self, expr: &Expr, to: Register) {
        match &expr.kind {
            Kind::Constant(_) | Kind::Local(_) | Kind::Figure(_) | Kind::Across(_) => self.emit(Op::Bail),
            Kind::Global(global) => self.let_statement(*global, to),
            Kind::Builtin(entry) => self.builtin_constant(entry, to),
            Kind::Text(pieces) => {
                self.leave_undefined_to_walker();
                self.mark(to);
                pieces.iter().filter_map(Piece::hole).for_each(|hole| self.push(hole));
                let pieces = enter(&mut self.code.texts, pieces.clone());
                self.emit(Op::SealText { to, pieces });
            }
            Kind::Tuple(items) | Kind::List(items) => {
                self.mark(to);
                self.push_all(items);
                self.emit(Op::Seal { to, is_tuple: matches!(expr.kind, Kind::Tuple(_)) });
            }
            Kind::Map(entries) => {
                self.mark(to);
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| self.push(part));
                self.emit(Op::SealMap { to, source: to });
            }
            Kind::ListOf(clauses, item) => {
                self.mark(to);
                self.each_pass(clauses, &mut |this, _| this.push(item));
                self.emit(Op::Seal { to, is_tuple: false });
            }
            Kind::MapOf(clauses, entry) => self.map_of(clauses, entry, to),
            Kind::Quantified(Quantifier::Count, clauses, body) => {
                self.emit(Op::Set { to, word: Word::ZERO });
                self.each_pass(clauses, &mut |this, skip| {
                    this.branch(body, false, skip);
                    this.emit(Op::AddConstant { to, a: to, word: Word::ONE });
                });
            }
            Kind::Quantified(..) | Kind::Chain(..) | Kind::Logic(..) | Kind::Not(_) => {
                self.truth(to, &mut |this, fails| this.plain_branch(expr, false, fails));
            }
            Kind::Range { first, last, step } => {
                let (first, last) = (self.held_operand(first), self.held_operand(last));
                let step = step.as_ref().map(|step| self.held_operand(step));
                self.emit(Op::Range { to, first, last, step });
            }
            Kind::Negate(operand) => {
                let a = self.held_operand(operand);
                self.emit(Op::Negate { to, a });
            }
            Kind::Operation(first, rest) => self.operation(first, rest, to),
            Kind::If(parts) => {
                let (otherwise, done) = (self.label(), self.label());
                self.branch(&parts[0], false, otherwise);
                self.put(&parts[1], to);
                self.emit(Op::Jump { target: done });
                self.land(otherwise);
                self.put(&parts[2], to);
                self.land(done);
            }
            Kind::Index(container, keys) => self.index(container, keys, self.cause(expr), to),
            Kind::Part { whole, index, count } => {
                let (a, first) = (self.held(whole), self.registers(*count as usize));
                self.emit(Op::Unpack { first, a, count: *count as u8 });
                self.emit(Op::Copy { to, from: first.wrapping_add(*index as u8) });
            }
            Kind::CallBuiltin(entry, arguments) => self.call_builtin(entry, arguments, self.cause(expr), to),
            Kind::Call { function, arguments, named } => self.call(function, arguments, named, to),
            Kind::Lambda(lambda) => self.closure(lambda, to),
            Kind::Reason { .. } => self.reason(expr, to),
        }
    }

    /// The walker has to know which local names depend on the solution, so it is left any that may.
    fn reason(&mut self, expr: &Expr, to: Register) {
        let fixed = |slot| self.names.get(&slot).filter(|name| name.is_fixed).map(|name| (slot, name.place.clone()));
        let Some(names) = Task::Value(expr).inputs(None).into_iter().map(fixed).collect() else {
            return self.emit(Op::Bail);
        };
        let reason = enter(&mut self.code.reasons, Reason { expr: expr.clone(), slots: expr.slots(), names });
        self.emit(Op::Reason { to, reason });
    }

    fn operation(&mut self, first: &Expr, rest: &[(Operator, Expr)], to: Register) {
        let top = self.top;
        let mut left = self.operand(first);
        for (operator, operand) in rest {
            let right = self.operand(operand);
            self.operate(*operator, &left, &right, to);
            if operator.divides() {
                self.guard(self.cause(operand));
            }
            (left, self.top) = (Place::Register(to), top);
        }
    }

    fn operate(&mut self, operator: Operator, left: &Place, right: &Place, to: Register) {
        let word = |place: &Place| match place {
            // Adding 0 is not quite subtracting it, as reals have two zeros.
            &Place::Constant(Value::Int(integer)) if integer != 0 => {
                Word::integer(integer).filter(|it| it.0 != i64::MIN)
            }
            _ => None,
        };
        let commutes = matches!(operator, Operator::Add | Operator::Multiply);
        let (left, right) = if commutes && word(left).is_some() { (right, left) } else { (left, right) };
        let a = self.in_register(left);
        let op = match (operator, word(right)) {
            (Operator::Add, Some(word)) => Op::AddConstant { to, a, word },
            (Operator::Subtract, Some(word)) => Op::AddConstant { to, a, word: Word(-word.0) },
            (Operator::Multiply, Some(word)) => Op::MultiplyConstant { to, a, word },
            (Operator::FloorDivide | Operator::Remainder, Some(word)) if (1..1 << 32).contains(&word.0) => {
                // Granlund and Montgomery's method, for dividends below 2^63.
                let divisor = word.as_count() as u32;
                let shift = divisor.next_power_of_two().ilog2() as u8;
                let reciprocal = (1_u128 << (63 + shift)).div_ceil(divisor.into()) as u64;
                if operator == Operator::Remainder {
                    Op::RemainderConstant { to, a, shift, divisor, reciprocal }
                } else {
                    Op::QuotientConstant { to, a, shift, divisor, reciprocal }
                }
            }
            (Operator::Power, Some(word)) if word == Word::count(2) => Op::Square { to, a },
            (Operator::Add, None) => Op::Add { to, a, b: self.in_register(right) },
            (Operator::Subtract, None) => Op::Subtract { to, a, b: self.in_register(right) },
            (Operator::Multiply, None) => Op::Multiply { to, a, b: self.in_register(right) },
            (Operator::FloorDivide, _) => Op::Quotient { to, a, b: self.in_register(right) },
            (Operator::Remainder, _) => Op::Remainder { to, a, b: self.in_register(right) },
            _ => Op::Operate { to, a, b: self.in_register(right), operator },
        };
        self.emit(op);
    }

    fn index(&mut self, container: &Expr, keys: &[Expr], cause: Cause, to: Register) {
        match &container.kind {
            Kind::List(items) if self.constant(container).is_none() => {
                if keys.len() > 1 {
                    self.leave_undefined_to_walker();
                }
                let a = self.held_operand(&keys[0]);
                self.switch(a, &mut items.iter(), to);
                for key in &keys[1..] {
                    let key = self.held_operand(key);
                    self.emit(Op::Index { to, a: to, key, reads: false });
                }
            }
            Kind::Map(entries) => {
                let pair = |(at, entry): (usize, &(Expr, Expr))| Some((self.constant(&entry.0)?, (at + 1).into()));
                let pairs = entries.iter().enumerate().map(pair).collect::<Option<_>>();
                let Some(Ok(positions)) = pairs.map(|pairs| Map::from_pairs(pairs, None)) else {
                    return self.emit(Op::Bail);
                };
                let a = self.in_register(&Place::Constant(positions.into()));
                let catch = self.catch;
                self.look_up(a, keys, cause, to);
                self.catch = catch;
                self.switch(to, &mut entries.iter().map(|entry| &entry.1), to);
            }
            _ => {
                let a = self.held_operand(container);
                self.look_up(a, keys, cause, to);
            }
        }
    }

    fn look_up(&mut self, a: Register, keys: &[Expr], cause: Cause, to: Register) {
        match keys {
            [Expr { kind: Kind::Range { first, last, step: None }, .. }] => {
                let (first, last) = (self.held_operand(first), self.held_operand(last));
                self.emit(Op::Slice { to, a, first, last });
            }
            [key] => {
                let key = self.held_operand(key);
                self.emit(Op::Index { to, a, key, reads: false });
                self.guard(cause);
            }
            _ => {
                self.mark(to);
                self.push_all(keys);
                self.emit(Op::Lookup { to, a, reads: false });
                self.guard(cause);
            }
        }
    }

    /// Evaluates only the item at a position.
    fn switch(&mut self, a: Register, items: &mut dyn Iterator<Item = &Expr>, to: Register) {
        let (arms, done): (Vec<_>, _) = (items.map(|item| (item, self.label())).collect(), self.label());
        self.emit(Op::Switch { a, count: arms.len() as u32 });
        self.ops.extend(arms.iter().map(|arm| Op::Jump { target: arm.1 }));
        for (item, label) in arms {
            self.land(label);
            self.put(item, to);
            self.emit(Op::Jump { target: done });
        }
        self.land(done);
    }
}

/// The kernel and the first argument of a call of a built-in.
pub(super) fn kernel_call(expr: &Expr) -> Option<(Kernel, &Expr)> {
    let Kind::CallBuiltin(entry, arguments) = &expr.kind else { return None };
    Some((entry.kernel, arguments.first()?.as_ref()?))
}
