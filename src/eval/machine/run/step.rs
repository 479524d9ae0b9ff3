//! The instructions that the inner loop has left, for any operands.

use super::operators::as_number;
use crate::eval::Evaluator;
use crate::eval::machine::code::{Address, Op, Register};
use crate::eval::machine::word::Word;
use crate::eval::machine::{Exit, Machine, Ran};
use crate::value::{Comparison, Operator};

impl Machine {
    #[inline]
    pub(super) fn step(&mut self, op: Op, evaluator: &mut Evaluator) -> Ran {
        let e = evaluator;
        let (to, word) = match op {
            Op::Read { to, unknown } => (to, self.read_outline(unknown, e)?),
            Op::Add { to, a, b } => (to, self.operate(Operator::Add, self.get(a), self.get(b), e)?),
            Op::Subtract { to, a, b } => (to, self.operate(Operator::Subtract, self.get(a), self.get(b), e)?),
            Op::Multiply { to, a, b } => (to, self.operate(Operator::Multiply, self.get(a), self.get(b), e)?),
            Op::Quotient { to, a, b } => (to, self.operate(Operator::FloorDivide, self.get(a), self.get(b), e)?),
            Op::Remainder { to, a, b } => (to, self.operate(Operator::Remainder, self.get(a), self.get(b), e)?),
            Op::Operate { to, a, b, operator } => (to, self.operate(operator, self.get(a), self.get(b), e)?),
            Op::AddConstant { to, a, word } => (to, self.operate(Operator::Add, self.get(a), word, e)?),
            Op::MultiplyConstant { to, a, word } => (to, self.operate(Operator::Multiply, self.get(a), word, e)?),
            Op::QuotientConstant { to, a, divisor, .. } => {
                (to, self.operate(Operator::FloorDivide, self.get(a), Word::count(divisor as usize), e)?)
            }
            Op::RemainderConstant { to, a, divisor, .. } => {
                (to, self.operate(Operator::Remainder, self.get(a), Word::count(divisor as usize), e)?)
            }
            Op::Square { to, a } => (to, self.operate(Operator::Power, self.get(a), Word::count(2), e)?),
            Op::Negate { to, a } => (to, self.negate(self.get(a), e)?),

            Op::Seal { to, is_tuple } => (to, self.heap.seal(self.get(to).as_count(), is_tuple)?),
            Op::SealMap { to, source } => (to, self.seal_map(self.get(to).as_count(), self.get(source), e)?),
            Op::SealText { to, pieces } => (to, self.seal_text(self.get(to).as_count(), pieces, e)?),
            Op::Index { to, a, key, reads } => {
                let item = self.index(self.get(a), self.get(key), e)?;
                (to, if reads { self.outline(item, e)? } else { item })
            }
            Op::Lookup { to, a, reads } => {
                let item = self.look_up(self.get(a), self.get(to).as_count(), e)?;
                (to, if reads { self.outline(item, e)? } else { item })
            }
            Op::Slice { to, a, first, last } => (to, self.slice(self.get(a), self.get(first), self.get(last), e)?),
            Op::Range { to, first, last, step } => {
                (to, self.range(self.get(first), self.get(last), step.map(|step| self.get(step)), e)?)
            }
            Op::Key { to, state } => (to, self.key(state)),

            Op::Builtin { to, call }
            | Op::Length { to, call, .. }
            | Op::Text { to, call, .. }
            | Op::Reverse { to, call, .. }
            | Op::Recast { to, call, .. }
            | Op::OnList { to, call, .. }
            | Op::OnInteger { to, call, .. }
            | Op::OnReal { to, call, .. }
            | Op::TestIntegers { to, call, .. }
            | Op::TestInteger { to, call, .. } => (to, self.builtin(call, e)?),
            Op::Replay { to, call } => (to, self.replay(call, self.get(to).as_count(), e)?),
            Op::Extreme { to, a, b, better } => (to, self.extreme(self.get(a), self.get(b), better, e)?),
            Op::EndFold { state, call } => (state, self.end_fold(state, call, e)?),
            Op::Closure { to, closure } => (to, self.closure(closure)),
            Op::Reason { to, reason } => (to, self.reason(reason, e)?),
            _ => return self.control(op, e),
        };
        self.set(to, word);
        Ok(())
    }

    /// The instructions that have no one result.
    #[inline]
    fn control(&mut self, op: Op, e: &mut Evaluator) -> Ran {
        let (jumps, target): (bool, Address) = match op {
            Op::IfTrue { a, when, target } => {
                (self.outline(self.get(a), e)?.as_truth().ok_or(Exit::Bail)? == when, target)
            }
            Op::IfEqual { a, b, when, was_read, target } => {
                (self.are_equal(self.get(a), self.get(b), was_read, e)? == when, target)
            }
            Op::IfEqualConstant { a, when, was_read, target, word } => {
                (self.are_equal(self.get(a), word, was_read, e)? == when, target)
            }
            Op::IfLess { a, b, when, target } => {
                (self.compare(Comparison::Less, self.get(a), self.get(b), e)? == when, target)
            }
            Op::IfLessConstant { a, when, target, word } => {
                (self.compare(Comparison::Less, self.get(a), word, e)? == when, target)
            }
            Op::IfMoreConstant { a, when, target, word } => {
                (self.compare(Comparison::Less, word, self.get(a), e)? == when, target)
            }
            Op::IfIn { a, b, when, target } => {
                (self.compare(Comparison::In, self.get(a), self.get(b), e)? == when, target)
            }
            Op::Switch { a, count } => {
                let key = self.outline(self.get(a), e)?;
                let position = as_number(key).position_in(count as usize);
                (true, (self.pc + position.ok_or(Exit::Bail)?) as Address)
            }

            Op::StartRange { state, target } => {
                let range = self.range(self.get(state), self.get(state + 1), None, e)?;
                self.start_loop(state, range, true, e).map(|()| (true, target))?
            }
            Op::Start { state, may_stop: true, target, .. } if self.start_open_ended(state) => (true, target),
            Op::Start { state, may_count, target, .. } => {
                self.start_loop(state, self.get(state + 1), may_count, e).map(|()| (true, target))?
            }
            Op::StartKeys { state, call, target } => {
                let keys = self.builtin(call, e)?;
                self.start_loop(state, keys, true, e).map(|()| (true, target))?
            }
            Op::StartPicks { state, call, target } => self.start_picks(state, call, e).map(|()| (true, target))?,
            Op::Next { state, target, .. } => (self.next(state), target),
            Op::NextPick { state, target } => (self.next_pick(state)?, target),

            Op::Unpack { first, a, count } => return self.unpack(first, self.get(a), count, e),
            Op::Sum { state, a, call } | Op::Fold { state, a, call, .. } => {
                return self.fold(state, self.get(a), call, e);
            }
            Op::Best { state, item, rank, better } => {
                return self.best(state, self.get(item), self.get(rank), better, e);
            }
            Op::Call { first, routine } => return self.call(routine, first, e),
            Op::CallValue { first, function, count } => return self.call_value(self.get(function), first, count, e),
            Op::Let { first, routine } => return self.let_statement(routine, first, e),
            Op::Return { a } => return self.return_awaited(self.get(a), e),
            Op::Recall { to, mark, target, site, .. } => (self.recall(to, mark, (site, target), e), target),
            Op::Keep { a, mark, target } => {
                self.keep(a, mark, target, e);
                return Ok(());
            }
            Op::Consult { table, target, .. } => {
                self.heap.tables[table as usize].missed_at = self.ticks();
                (false, target)
            }
            Op::Note { a, key, table, target } => {
                self.note(table, [self.get(key), self.get(a)], target);
                return Ok(());
            }
            _ => return Err(Exit::Bail),
        };
        if jumps {
            self.pc = target as usize;
        }
        Ok(())
    }

    fn unpack(&mut self, first: Register, whole: Word, count: u8, evaluator: &mut Evaluator) -> Ran {
        let whole = self.outline(whole, evaluator)?;
        if self.length_of(whole)? != usize::from(count) {
            return Err(Exit::Bail);
        }
        for offset in 0..count {
            let item = self.item_of(whole, offset.into());
            self.set(first + offset, item);
        }
        Ok(())
    }
}
