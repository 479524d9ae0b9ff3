//! The inner loop. It does an instruction whole or not at all.

use crate::eval::Evaluator;
use crate::eval::machine::code::{Address, Op, Register, WINDOW};
use crate::eval::machine::heap::Heap;
use crate::eval::machine::word::Word;
use crate::eval::machine::{Machine, Return, reals};
use crate::limits;
use crate::value::Operator::{Add, Multiply, Power, Subtract};
use crate::value::Value;
use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

/// As wide as a register's number, so that it needs no bounds checks.
struct Window<'s>(&'s mut [Word; WINDOW]);

impl<'s> Window<'s> {
    #[inline(always)]
    fn at(stack: &'s mut [Word], base: usize) -> Self {
        Self(stack[base..].first_chunk_mut().expect("a call makes room for its window"))
    }
}

impl Index<Register> for Window<'_> {
    type Output = Word;

    #[inline(always)]
    fn index(&self, register: Register) -> &Word {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for Window<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Word {
        &mut self.0[usize::from(register)]
    }
}

/// An operation on the bits of two integers.
#[inline(always)]
fn on_bits(a: Word, b: Word, operation: impl FnOnce(i64, i64) -> Option<i64>) -> Option<Word> {
    if a.are_integers(b) { operation(a.0, b.0).map(Word) } else { None }
}

#[inline(always)]
fn on_integers(a: Word, b: Word, operation: impl FnOnce(i64, i64) -> Option<i64>) -> Option<Word> {
    if a.are_integers(b) { Word::integer(operation(a.0 >> 1, b.0 >> 1)?) } else { None }
}

#[inline(always)]
fn is_less(a: Word, b: Word) -> Option<bool> {
    if a.are_integers(b) { Some(a.0 < b.0) } else { reals::order(a, b).map(Ordering::is_lt) }
}

#[inline(always)]
fn extreme(a: Word, b: Word, better: Ordering) -> Option<Word> {
    if a.are_integers(b) {
        Some(Word(if better.is_lt() { a.0.min(b.0) } else { a.0.max(b.0) }))
    } else if a == Word::UNSET {
        (b.is_integer() || b.is_real()).then_some(b)
    } else {
        reals::order(b, a).map(|order| if order == better { b } else { a })
    }
}

/// Of an integer that is not negative.
#[inline(always)]
fn quotient(a: Word, reciprocal: u64, shift: u8) -> Option<i64> {
    (a.0 & (i64::MIN | 1) == 0)
        .then(|| (((u128::from(a.0 as u64) * u128::from(reciprocal)) >> 64) as u64 >> shift) as i64)
}

/// The length of a list, a tuple, a map or a short text.
#[inline(always)]
fn length(word: Word, heap: &Heap) -> Option<usize> {
    if word.is_sequence() {
        Some(word.length())
    } else if word.is_text() {
        Some(word.text_length())
    } else {
        Some(heap.unboxed(word)?.as_slice()?.len())
    }
}

/// The item at a position from 1 in a list, a tuple or a short text, if it needs no allocation.
#[inline(always)]
fn item(sequence: Word, key: Word, heap: &Heap) -> Option<Word> {
    if sequence.is_sequence() {
        heap.items.get(sequence.place() + key.position_in(sequence.length())?).copied()
    } else if sequence.is_text() {
        Some(sequence.characters(key.position_in(sequence.text_length())?, 1))
    } else if let Value::List(items) | Value::Tuple(items) = heap.unboxed(sequence)? {
        let position = key.position_in(items.len())?;
        match items[position] {
            Value::Int(integer) => Word::integer(integer),
            Value::Real(real) => Word::real(real),
            _ => heap.spread_item(sequence, position),
        }
    } else {
        None
    }
}

impl Machine {
    /// Runs until an instruction needs more than words, or the fuel runs out. It gives that instruction, not yet done.
    #[inline(never)]
    #[expect(clippy::too_many_lines, reason = "the state stays in the processor's registers only within one function")]
    pub(super) fn spin(&mut self, evaluator: &mut Evaluator) -> Op {
        let (ops, heap) = (&self.code.ops[..], &mut self.heap);
        let (mut pc, mut fuel) = (self.pc, self.fuel);
        let height = self.stack.len();
        let mut r = Window::at(&mut self.stack, self.base);
        macro_rules! or_stop {
            ($value:expr) => {
                match $value {
                    Some(value) => value,
                    None => break,
                }
            };
        }
        // Reals and tuples are tried once integers have failed.
        macro_rules! or_operate {
            ($value:expr, $operator:expr, $a:expr, $b:expr) => {
                match $value {
                    Some(value) => value,
                    None if $a.is_tuple() || $b.is_tuple() => {
                        let point = or_stop!(heap.pointwise($operator, $a, $b));
                        fuel -= 1;
                        point
                    }
                    None => or_stop!(reals::operate($operator, $a, $b)),
                }
            };
        }
        // The hint keeps this a branch, which is predicted, and not a move that the next fetch would wait for.
        macro_rules! jump_if {
            ($truth:expr, $target:expr) => {
                if $truth {
                    std::hint::black_box(());
                    pc = $target as usize;
                }
            };
        }
        loop {
            let op = &ops[pc];
            pc += 1;
            match *op {
                Op::Set { to, word } => r[to] = word,
                Op::Load { to, constant } => r[to] = heap.constants[constant as usize],
                Op::Fetch { to, constant, target } => {
                    (r[to], pc) = (heap.constants[constant as usize], target as usize);
                }
                Op::Consult { to, key, table, target } => {
                    (r[to], pc) = (or_stop!(heap.tables[table as usize].get(r[key])), target as usize);
                }
                Op::Copy { to, from } => r[to] = r[from],
                Op::Read { to, unknown } => r[to] = or_stop!(evaluator.read_integer(unknown).and_then(Word::integer)),
                Op::Touch { mask, bit } => evaluator.touches += (r[mask].0 >> 1 >> bit & 1) as u64,

                Op::Add { to, a, b } => r[to] = or_operate!(on_bits(r[a], r[b], i64::checked_add), Add, r[a], r[b]),
                Op::Subtract { to, a, b } => {
                    r[to] = or_operate!(on_bits(r[a], r[b], i64::checked_sub), Subtract, r[a], r[b]);
                }
                Op::Multiply { to, a, b } => {
                    r[to] = or_operate!(on_bits(r[a], r[b], |a, b| (a >> 1).checked_mul(b)), Multiply, r[a], r[b]);
                }
                Op::Quotient { to, a, b } => {
                    r[to] = or_stop!(on_bits(r[a], r[b], |a, b| (b > 0).then(|| 2 * a.div_euclid(b))));
                }
                Op::Remainder { to, a, b } => {
                    r[to] = or_stop!(on_bits(r[a], r[b], |a, b| (b > 0).then(|| a.rem_euclid(b))));
                }
                Op::AddConstant { to, a, word } => {
                    r[to] = or_operate!(on_bits(r[a], Word::ZERO, |a, _| a.checked_add(word.0)), Add, r[a], word);
                }
                Op::MultiplyConstant { to, a, word } => {
                    let product = on_bits(r[a], Word::ZERO, |a, _| (a >> 1).checked_mul(word.0));
                    r[to] = or_operate!(product, Multiply, r[a], word);
                }
                Op::QuotientConstant { to, a, shift, reciprocal, .. } => {
                    r[to] = Word(2 * or_stop!(quotient(r[a], reciprocal, shift)));
                }
                Op::RemainderConstant { to, a, shift, divisor, reciprocal } => {
                    let rest = Word(r[a].0 - 2 * i64::from(divisor) * or_stop!(quotient(r[a], reciprocal, shift)));
                    r[to] = rest;
                    // Most remainders are tested at once, which then needs no dispatch.
                    if let Op::IfEqualConstant { a, when, target, word, .. } = ops[pc]
                        && a == to
                        && word.is_integer()
                    {
                        pc += 1;
                        jump_if!((rest == word) == when, target);
                    }
                }
                Op::Operate { to, a, b, operator } => {
                    r[to] = or_operate!(on_integers(r[a], r[b], |a, b| operator.on_words(a, b)), operator, r[a], r[b]);
                }
                Op::Square { to, a } => {
                    let square = on_bits(r[a], r[a], |a, b| (a >> 1).checked_mul(b));
                    r[to] = or_operate!(square, Power, r[a], Word::count(2));
                }
                Op::Negate { to, a } => {
                    r[to] = or_stop!(on_integers(Word::ZERO, r[a], |a, b| Subtract.on_words(a, b)));
                }

                Op::Jump { target } => pc = target as usize,
                Op::IfTrue { a, when, target } => jump_if!(or_stop!(r[a].as_truth()) == when, target),
                Op::IfSet { a, target } => jump_if!(r[a] != Word::UNSET, target),
                Op::IfEqual { a, b, when, target, .. } => jump_if!(or_stop!(r[a].equals(r[b])) == when, target),
                Op::IfEqualConstant { a, when, target, word, .. } => {
                    jump_if!(or_stop!(r[a].equals(word)) == when, target);
                }
                Op::IfLess { a, b, when, target } => jump_if!(or_stop!(is_less(r[a], r[b])) == when, target),
                Op::IfLessConstant { a, when, target, word } => jump_if!(or_stop!(is_less(r[a], word)) == when, target),
                Op::IfMoreConstant { a, when, target, word } => jump_if!(or_stop!(is_less(word, r[a])) == when, target),
                Op::IfIn { a, b, when, target } => {
                    jump_if!(or_stop!(heap.holds(r[b], r[a])) == when, target);
                    fuel -= 1 + if r[b].is_sequence() { r[b].weight() as i64 / 16 } else { 1 };
                }
                Op::Switch { a, count } => pc += or_stop!(r[a].position_in(count as usize)),

                Op::Mark { to } => r[to] = Word::count(heap.pile.len()),
                Op::Push { a } => heap.pile.push(r[a]),
                Op::Seal { to, is_tuple } => r[to] = or_stop!(heap.try_seal(r[to].as_count(), is_tuple)),
                Op::Unpack { first, a, count } if r[a].is_sequence() && r[a].length() == usize::from(count) => {
                    for (offset, &item) in (0..count).zip(heap.items_of(r[a])) {
                        r[first.wrapping_add(offset)] = item;
                    }
                }
                Op::Index { to, a, key, reads } => {
                    r[to] = or_stop!(item(r[a], r[key], heap).filter(|item| !(reads && item.is_unknown())));
                }
                Op::Recast { to, a, is_tuple, .. } if r[a].is_sequence() => r[to] = r[a].recast(is_tuple),
                Op::Text { to, a, .. } => r[to] = or_stop!(r[a].in_digits()),
                Op::Reverse { to, a, .. } => r[to] = or_stop!(heap.reversed(r[a])),
                Op::Length { to, a, .. } => r[to] = Word::count(or_stop!(length(r[a], heap))),

                Op::StartRange { state, target } => {
                    let (first, last) = (r[state], r[state.wrapping_add(1)]);
                    let before = or_stop!(on_bits(first, last, |first, _| first.checked_sub(Word::ONE.0)));
                    if last.0.saturating_sub(before.0) > 2 * limits::LOOP_PASSES as i64 {
                        break;
                    }
                    (r[state], r[state.wrapping_add(2)], pc) = (Word(before.0.min(last.0)), Word::ONE, target as usize);
                }
                Op::Start { state, target, .. } if r[state.wrapping_add(1)].is_sequence() => {
                    (r[state.wrapping_add(2)], pc) = (Word::ZERO, target as usize);
                }
                Op::Start { state, target, .. }
                    if matches!(heap.unboxed(r[state.wrapping_add(1)]), Some(Value::List(_))) =>
                {
                    (r[state.wrapping_add(2)], pc) = (Word::ZERO, target as usize);
                }
                Op::StartKeys { state, target, .. } if r[state.wrapping_add(1)].is_sequence() => {
                    r[state.wrapping_add(1)] = Word::count(r[state.wrapping_add(1)].length());
                    (r[state], r[state.wrapping_add(2)], pc) = (Word::ZERO, Word::ONE, target as usize);
                }
                Op::Next { state, ticks, target } => {
                    fuel -= i64::from(ticks);
                    let (source, place) = (r[state.wrapping_add(1)], r[state.wrapping_add(2)]);
                    if fuel < 0 {
                        break;
                    } else if source.is_integer() {
                        if r[state] != source {
                            (r[state], pc) = (Word(r[state].0 + place.0), target as usize);
                        }
                    } else if !source.is_sequence() || place.as_count() < source.length() {
                        let next = Word(place.0 + Word::ONE.0);
                        (r[state], r[state.wrapping_add(2)], pc) =
                            (or_stop!(item(source, next, heap)), next, target as usize);
                    }
                }
                Op::Key { to, state } if !r[state.wrapping_add(1)].is_boxed() => r[to] = r[state.wrapping_add(2)],

                Op::OnList { to, a, kernel, feeds, .. } if fuel >= 0 => {
                    if feeds
                        && let Op::OnList { to, kernel: second, .. } = ops[pc]
                        && let Some(word) = heap.apply_in_turn(kernel, second, r[a])
                    {
                        (r[to], pc) = (word, pc + 1);
                    } else {
                        r[to] = or_stop!(heap.apply(kernel, r[a]));
                    }
                    fuel -= 1 + heap.integers.len() as i64 / 8;
                }
                Op::OnInteger { to, a, kernel, .. } => {
                    r[to] = or_stop!(r[a].as_integer().and_then(kernel).and_then(Word::integer));
                }
                Op::TestInteger { to, a, kernel, .. } => r[to] = Word::truth(kernel(or_stop!(r[a].as_integer()))),
                Op::TestIntegers { to, a, b, kernel, .. } if r[a].are_integers(r[b]) => {
                    r[to] = Word::truth(kernel(r[a].0 >> 1, r[b].0 >> 1));
                }
                Op::OnReal { to, a, takes_exact, kernel, .. } => {
                    r[to] = or_stop!(reals::apply(kernel, takes_exact, r[a]));
                }
                Op::Extreme { to, a, b, better } => r[to] = or_stop!(extreme(r[a], r[b], better)),
                Op::Sum { state, a, .. } if r[state].are_integers(r[a]) => {
                    r[state] = Word(or_stop!(r[state].0.checked_add(r[a].0)));
                }
                Op::Sum { state, a, .. } if r[state] == Word::UNSET => {
                    r[state] = or_operate!(r[a].is_integer().then_some(r[a]), Add, Word::ZERO, r[a]);
                }
                Op::Sum { state, a, .. } => r[state] = or_stop!(reals::operate(Add, r[state], r[a])),
                Op::Fold { state, a, step, .. } => r[state] = or_stop!(on_integers(r[state], r[a], step)),
                Op::EndFold { state, .. } if r[state].is_integer() || r[state].is_real() => {}

                Op::Call { first, routine } => {
                    fuel -= 1;
                    let (routine, base) = (&mut self.code.routines[routine as usize], self.base + usize::from(first));
                    if fuel < 0 || base + WINDOW > height || self.returns.len() >= self.most_returns {
                        break;
                    } else if routine.credit.rest == 0 {
                        r[first] = or_stop!(routine.recall(&r.0[usize::from(first)..], heap, &mut self.memo));
                        continue;
                    }
                    let start = or_stop!(routine.start);
                    routine.credit.rest -= 1;
                    self.returns.push(Return { pc: pc as Address, base: self.base as u32, is_awaited: false });
                    (pc, self.base) = (start as usize, base);
                    r = Window::at(&mut self.stack, base);
                }
                Op::Return { a } => {
                    let back = or_stop!(self.returns.pop_if(|back| !back.is_awaited));
                    r[0] = r[a];
                    (pc, self.base) = (back.pc as usize, back.base as usize);
                    r = Window::at(&mut self.stack, self.base);
                }
                Op::Let { first, routine } => {
                    let routine = or_stop!(Some(&self.code.routines[routine as usize]).filter(|it| it.run == self.run));
                    r[first] = heap.constants[routine.constant as usize];
                    evaluator.touches += 1;
                }
                Op::Force { name, target } => {
                    if r[name] == Word::UNSET {
                        (r[name.wrapping_add(1)], pc) = (Word::count(pc), target as usize);
                    }
                }
                Op::Resume { name } => pc = r[name.wrapping_add(1)].as_count(),
                _ => break,
            }
        }
        (self.pc, self.fuel) = (pc, fuel);
        ops[pc - 1]
    }
}
