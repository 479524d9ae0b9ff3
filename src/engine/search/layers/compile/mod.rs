//! Compiles a system for one order of its variables.
//!
//! Elimination turns each variable that equations determine into a form; the others become levels. A rule is applied
//! at the last level that it reads, where it can be by masking the level's options before any is tried.

mod distinct;
mod levels;
mod sums;
mod tables;

use super::assembler::Assembler;
use super::form::Form;
use super::program::{Column, Operation, Program};
use super::system::System;
use crate::bits;
use crate::model::{IntSet, Var};
use levels::Levels;
use rustc_hash::FxHashMap;

/// Bits of a lane that hold packed digits.
const PACKED_BITS: u32 = 28;

/// `order` has every open variable, and `width` is the bits in a lane. `None` if numbers grow too large, or the
/// equations have no solution.
pub fn compile(system: &System, order: &[Var], width: i64, lists: bool) -> Option<Program> {
    let Levels { forms, digits, variables, divisions } = Levels::new(system, order, width)?;
    let (assembler, bounded) = (Assembler::new(digits.len()), vec![false; forms.len()]);
    let mut compiler =
        Compiler { system, width, forms, digits, bounded, assembler, tables: vec![], shared: <_>::default() };
    if compiler.digits.is_empty() {
        return None;
    }
    system.distincts.iter().try_for_each(|items| compiler.distinct(items))?;
    for &var in order {
        if !compiler.bounded[var as usize] {
            compiler.require(&compiler.forms[var as usize].clone(), &system.domains[var as usize])?;
        }
    }
    system.sums.iter().chain(&divisions).try_for_each(|sum| compiler.sum(sum))?;
    system.tables.iter().try_for_each(|(vars, rows)| compiler.table(vars, rows))?;
    compiler.tallies();
    let (mut outputs, mut packing) = if lists { compiler.pack_digits() } else { <_>::default() };
    let Compiler { assembler, mut digits, tables, forms, .. } = compiler;
    let (stages, columns) = assembler.finish(&mut outputs);
    for packed in &mut packing {
        packed.0 = outputs[packed.0];
    }
    digits.push(1);
    Some(Program { stages, digits, tables, columns, variables, packing, forms: if lists { forms } else { vec![] } })
}

struct Compiler<'a> {
    system: &'a System,
    width: i64,
    /// By variable.
    forms: Vec<Form>,
    /// By level.
    digits: Vec<u64>,
    /// By variable: whether something already keeps it within its domain.
    bounded: Vec<bool>,
    assembler: Assembler,
    tables: Vec<Vec<u64>>,
    shared: FxHashMap<tables::Key, usize>,
}

impl Compiler<'_> {
    /// Bit `i` tells whether `from + i` is in the set.
    fn window(&self, set: &IntSet, from: i64) -> u64 {
        let below = |value: i64| bits::below(value.saturating_sub(from).clamp(0, self.width) as usize);
        set.runs().iter().fold(0, |word, run| word | below(run.1.saturating_add(1)) & !below(run.0))
    }

    /// Keeps a form whose last weight is 1 or -1 off the bits of a set, and within the lane if `closed`.
    fn ban(&mut self, place: &Form, set: Column, constant_set: u64, closed: bool) -> Option<()> {
        let ((level, weight), rest) = place.split_last()?;
        let reversed = weight < 0;
        let shift = self.assembler.operand(&if reversed { rest.negated().plus(self.width - 1) } else { rest });
        self.assembler.emit(level.checked_sub(1)?, Operation::Ban { set, constant_set, reversed, closed, shift });
        Some(())
    }

    /// Values that hold all the digits between them, and for each level its value and lowest bit.
    fn pack_digits(&mut self) -> (Vec<Column>, Vec<(usize, u32)>) {
        let (mut words, mut packing, mut used) = (vec![], vec![], PACKED_BITS);
        for (level, digits) in self.digits.iter().enumerate() {
            let length = digit_bits(*digits);
            if used + length > PACKED_BITS {
                words.push(Form::default());
                used = 0;
            }
            packing.push((words.len() - 1, used));
            words[packing[level].0].terms.push((level, 1 << used));
            used += length;
        }
        (words.iter().map(|word| self.assembler.operand(word).column).collect(), packing)
    }
}

/// The bits that it takes to write any of these digits.
pub fn digit_bits(digits: u64) -> u32 {
    (digits | 2).ilog2().ilog2() + 1
}
