//! Compiles a system for one order of its variables.
//!
//! Elimination turns each variable that equations determine into a form; the others become levels. A rule is applied
//! at the last level that it reads, where it can be by masking the level's options before any is tried.

use super::assembler::Assembler;
use super::form::Form;
use super::program::{Column, Operation, Program, ZERO};
use super::system::{SPAN, Sum, System};
use crate::engine::search::bits;
use crate::engine::search::presolve::echelon;
use crate::model::{IntSet, Rows, Var};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most entries in a table made for a sum.
const SUM_ENTRIES: i64 = 256;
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
    let (mut outputs, mut packing) = if lists { compiler.pack_digits() } else { <_>::default() };
    let Compiler { assembler, mut digits, tables, forms, .. } = compiler;
    let (stages, columns) = assembler.finish(&mut outputs);
    packing.iter_mut().for_each(|packed| packed.0 = outputs[packed.0]);
    digits.push(1);
    Some(Program { stages, digits, tables, columns, variables, packing, forms: if lists { forms } else { vec![] } })
}

struct Levels {
    forms: Vec<Form>,
    digits: Vec<u64>,
    variables: Vec<Option<(Var, i64)>>,
    /// Equations that determine a variable only by a division. It gets a level, where they leave one option or none.
    divisions: Vec<Sum>,
}

impl Levels {
    fn new(system: &System, order: &[Var], width: i64) -> Option<Self> {
        let mut columns = vec![0; system.domains.len()];
        order.iter().enumerate().for_each(|(column, &var)| columns[var as usize] = column);
        let equations = system.sums.iter().filter_map(|sum| {
            let mut row = vec![0; order.len() + 1];
            row[order.len()] = sum.allowed.only()?;
            sum.terms.iter().for_each(|&(weight, var)| row[columns[var as usize]] += weight);
            Some(row)
        });
        let mut rows = vec![None; order.len()];
        echelon::reduce(equations)?.into_iter().for_each(|(pivot, row)| rows[pivot] = Some(row));
        let forms = system.domains.iter().map(|domain| Form::constant(domain.min())).collect();
        let mut levels = Self { forms, digits: vec![], variables: vec![], divisions: vec![] };
        for (column, (&var, row)) in order.iter().zip(rows).enumerate() {
            let terms = row.iter().flatten().copied().zip(order.iter().copied()).filter(|term| term.0 != 0);
            match &row {
                Some(row) if row[column] == 1 => {
                    let mut form = Form::constant(row[order.len()]);
                    for (weight, other) in terms.filter(|term| term.1 != var) {
                        form.add(-weight, &levels.forms[other as usize])?;
                    }
                    levels.forms[var as usize] = form;
                }
                _ => {
                    levels.divisions.extend(
                        row.as_ref()
                            .map(|row| Sum { terms: terms.collect(), allowed: IntSet::single(row[order.len()]) }),
                    );
                    levels.add(var, Some(system.span(var)).filter(|&span| span <= SPAN)?, system, width);
                }
            }
        }
        Some(levels)
    }

    /// A variable that is wider than a lane takes two levels.
    fn add(&mut self, var: Var, span: i64, system: &System, width: i64) {
        let terms = &mut self.forms[var as usize].terms;
        if span > width {
            terms.push((self.digits.len(), width));
            self.digits.push(bits::below(((span - 1) / width + 1) as usize));
            self.variables.push(None);
        }
        terms.push((self.digits.len(), 1));
        self.digits.push(bits::below(span.min(width) as usize));
        self.variables.push((span <= width).then_some((var, system.domains[var as usize].min())));
    }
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
    /// Tables by the address of their rows, the column that they filter, and the extent of each column.
    shared: FxHashMap<(usize, Option<usize>, Vec<(i64, i64)>), usize>,
}

impl Compiler<'_> {
    /// Bit `i` tells whether `from + i` is in the set.
    fn window(&self, set: &IntSet, from: i64) -> u64 {
        let below = |value: i64| bits::below(value.saturating_sub(from).clamp(0, self.width) as usize);
        set.runs().iter().fold(0, |word, run| word | below(run.1.saturating_add(1)) & !below(run.0))
    }

    /// The digits of a level with which `weight * digit + rest` is in the set.
    fn digits_within(&self, set: &IntSet, level: usize, weight: i64, rest: i64) -> u64 {
        bits::ones(self.digits[level])
            .fold(0, |word, digit| word | u64::from(set.contains(weight * digit as i64 + rest)) << digit)
    }

    fn lookup(&mut self, stage: usize, table: Vec<u64>, index: &Form) {
        let index = self.assembler.operand(index);
        self.assembler.emit(stage, Operation::Lookup { table: self.tables.len(), index });
        self.tables.push(table);
    }

    /// Keeps a form whose last weight is 1 or -1 off the bits of a set, and within the lane if `closed`.
    fn ban(&mut self, place: &Form, set: Column, constant_set: u64, closed: bool) -> Option<()> {
        let ((level, weight), rest) = place.split_last()?;
        let reversed = weight < 0;
        let shift = self.assembler.operand(&if reversed { rest.negated().plus(self.width - 1) } else { rest });
        self.assembler.emit(level.checked_sub(1)?, Operation::Ban { set, constant_set, reversed, closed, shift });
        Some(())
    }

    fn require(&mut self, form: &Form, set: &IntSet) -> Option<()> {
        let (min, max) = form.range(&self.digits)?;
        let set = set.intersection(&IntSet::range(min, max));
        let gaps = IntSet::range(set.min(), set.max()).without(&set);
        if set.is_empty() {
            self.digits[0] = 0;
        }
        let Some(((level, weight), rest)) = form.split_last().filter(|_| !set.is_empty() && set.runs() != [(min, max)])
        else {
            return Some(());
        };
        let (least, greatest) = rest.range(&self.digits)?;
        if rest.terms.is_empty() {
            self.digits[level] = self.digits_within(&set, level, weight, rest.constant);
        } else if weight.abs() == 1 && set.max() - set.min() < self.width {
            self.ban(&form.plus(-set.min()), ZERO, !self.window(&set, set.min()), true)?;
        } else if weight.abs() == 1 && gaps.max() - gaps.min() < SPAN {
            for from in (gaps.min()..=gaps.max()).step_by(self.width as usize) {
                self.ban(&form.plus(-from), ZERO, self.window(&gaps, from), false)?;
            }
            // The form is below `end` if the digit is below `end - rest`, or for a falling form above `rest - end`.
            for (end, is_upper) in
                [(set.min(), false), (set.max() + 1, true)].into_iter().filter(|end| min < end.0 && end.0 <= max)
            {
                let limit =
                    self.assembler.operand(&if weight > 0 { rest.negated().plus(end) } else { rest.plus(1 - end) });
                self.assembler.emit(level - 1, Operation::Below { limit, inverted: is_upper != (weight > 0) });
            }
        } else if greatest - least < SUM_ENTRIES {
            let table = (least..=greatest).map(|rest| self.digits_within(&set, level, weight, rest)).collect();
            self.lookup(level - 1, table, &rest.plus(-least));
        } else if gaps.runs().len() <= 4 {
            let checks = gaps.runs().iter().map(|&gap| (gap, true)).chain([((set.min(), set.max()), false)]);
            for ((from, to), inverted) in checks {
                let value = self.assembler.operand(&form.plus(-from));
                self.assembler.emit(level, Operation::Check { value, span: to - from, inverted });
            }
        } else {
            return None;
        }
        Some(())
    }

    /// After each level, the terms that are known must leave a total that the others can reach.
    fn sum(&mut self, sum: &Sum) -> Option<()> {
        let mut terms = sum.terms.clone();
        terms.sort_by_key(|term| self.forms[term.1 as usize].level());
        let domains = &self.system.domains;
        let reach = |terms: &[(i64, Var)]| {
            terms.iter().try_fold((0i64, 0i64), |(min, max), &(weight, var)| {
                let domain = &domains[var as usize];
                let (a, b) = (weight.checked_mul(domain.min())?, weight.checked_mul(domain.max())?);
                Some((min.checked_add(a.min(b))?, max.checked_add(a.max(b))?))
            })
        };
        let mut known = Form::default();
        for (place, &(weight, var)) in terms.iter().enumerate() {
            known.add(weight, &self.forms[var as usize])?;
            let level = |var: Var| self.forms[var as usize].level();
            if terms.get(place + 1).is_some_and(|next| level(next.1) != level(var)) {
                let ((least, greatest), (min, max)) = (reach(&terms[..=place])?, reach(&terms[place + 1..])?);
                let (from, to) = (sum.allowed.min().saturating_sub(max), sum.allowed.max().saturating_sub(min));
                if least < from || to < greatest {
                    self.require(
                        &known,
                        &IntSet::range(
                            if least < from { from } else { i64::MIN },
                            if to < greatest { to } else { i64::MAX },
                        ),
                    )?;
                }
            }
        }
        self.require(&known, &sum.allowed)
    }

    /// The values in use are a set for each lane's width of them.
    fn distinct(&mut self, items: &[(Var, i64)]) -> Option<()> {
        let (system, width) = (self.system, self.width);
        let (min, span) = system.extent(items);
        let mut items: Vec<(Var, i64, Form)> =
            items.iter().map(|&(var, offset)| (var, offset, self.forms[var as usize].plus(offset))).collect();
        items.sort_by_key(|item| item.2.level());
        let (constants, items) = items.split_at(items.partition_point(|item| item.2.terms.is_empty()));
        let taken: IntSet = constants.iter().map(|item| item.2.constant).collect();
        if taken.len() < constants.len() as u64 {
            self.digits[0] = 0;
        }
        let starts: Vec<i64> = (min..min + span).step_by(self.width as usize).collect();
        let mut sets = vec![ZERO; starts.len()];
        for group in items.chunk_by(|a, b| a.2.level() == b.2.level()) {
            let (level, earlier) = (group[0].2.level()?, sets.clone());
            for (place, (var, offset, form)) in group.iter().enumerate() {
                let domain = &system.domains[*var as usize];
                let is_masked = form.terms.last()?.1.abs() == 1;
                let is_apart = |other: &Form| other.terms == form.terms && other.constant != form.constant;
                let checked = !is_masked || !group[..place].iter().all(|other| is_apart(&other.2));
                let (least, greatest) = form.range(&self.digits)?;
                let (least, greatest) = (least.max(domain.min() + offset), greatest.min(domain.max() + offset));
                let closed = is_masked && starts.len() == 1 && level > 0 && earlier[0] != ZERO;
                if !closed {
                    self.require(form, &taken.complement())?;
                }
                for (chunk, &from) in
                    starts.iter().enumerate().filter(|(_, from)| (least - width + 1..=greatest).contains(from))
                {
                    let place = form.plus(-from);
                    if is_masked && earlier[chunk] != ZERO {
                        let barred =
                            if closed { !self.window(domain, from - offset) | self.window(&taken, from) } else { 0 };
                        self.ban(&place, earlier[chunk], barred, closed)?;
                        self.bounded[*var as usize] |= closed;
                    }
                    let (result, place) = (self.assembler.new_value(), self.assembler.operand(&place));
                    self.assembler.emit(level, Operation::Insert { result, set: sets[chunk], place, checked });
                    sets[chunk] = result;
                }
                if closed && least > greatest {
                    self.digits[0] = 0;
                }
            }
        }
        Some(())
    }

    /// If the last level is one variable and in no other, the others index a mask of its digits. Otherwise all index
    /// a verdict on the node.
    fn table(&mut self, vars: &[Var], rows: &Arc<Rows>) -> Option<()> {
        let form = |column: usize| &self.forms[vars[column] as usize];
        let Some(level) = (0..vars.len()).filter_map(|column| form(column).level()).max() else {
            let holds = rows.contains(&(0..vars.len()).map(|column| form(column).constant));
            self.digits[0] &= if holds { u64::MAX } else { 0 };
            return Some(());
        };
        let mut last = (0..vars.len()).filter(|&column| form(column).level() == Some(level));
        let is_digit = |&column: &usize| {
            form(column).terms[..] == [(level, 1)]
                && form(column).constant == self.system.domains[vars[column] as usize].min()
        };
        let masked = last
            .next()
            .filter(is_digit)
            .filter(|&column| level > 0 && last.next().is_none() && self.system.span(vars[column]) <= self.width);
        let extents: Vec<(i64, i64)> =
            vars.iter().map(|&var| (self.system.domains[var as usize].min(), self.system.span(var))).collect();
        let (mut index, mut strides, mut entries) = (Form::default(), vec![0; vars.len()], 1);
        for column in (0..vars.len()).filter(|&column| Some(column) != masked) {
            index.add(entries, &form(column).plus(-extents[column].0))?;
            (strides[column], entries) = (entries, entries * extents[column].1);
        }
        index.range(&self.digits)?;
        let table = *self.shared.entry((Arc::as_ptr(rows).addr(), masked, extents.clone())).or_insert_with(|| {
            let mut table = vec![0; entries as usize];
            let fits =
                |row: &&[i64]| row.iter().zip(&extents).all(|(value, (min, span))| (*min..min + span).contains(value));
            for row in rows.iter().filter(fits) {
                let entry: i64 =
                    (0..vars.len()).map(|column| (row[column] - extents[column].0) * strides[column]).sum();
                table[entry as usize] |= masked.map_or(u64::MAX, |column| 1 << (row[column] - extents[column].0));
            }
            self.tables.push(table);
            self.tables.len() - 1
        });
        let index = self.assembler.operand(&index);
        self.assembler.emit(level - usize::from(masked.is_some()), Operation::Lookup { table, index });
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
