//! Keeps forms within sets of values.

use super::Compiler;
use crate::bits;
use crate::engine::search::layers::form::Form;
use crate::engine::search::layers::program::{Operation, ZERO};
use crate::engine::search::layers::system::{SPAN, Sum};
use crate::model::{IntSet, Var};

/// The most entries in a table made for a sum.
const SUM_ENTRIES: i64 = 256;
/// The most gaps in a set that get an operation each.
const CHECKED_GAPS: usize = 4;

impl Compiler<'_> {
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

    pub(super) fn require(&mut self, form: &Form, set: &IntSet) -> Option<()> {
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
        } else if gaps.runs().len() <= CHECKED_GAPS {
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
    pub(super) fn sum(&mut self, sum: &Sum) -> Option<()> {
        let mut terms = sum.terms.clone();
        terms.sort_by_cached_key(|term| self.forms[term.1 as usize].level());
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
}
