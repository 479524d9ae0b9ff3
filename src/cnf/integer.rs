//! Integer variables as bits.

use super::{Bit, Encoder, Formula, Ladder};
use crate::model::{IntSet, Lit, Test, Var};
use std::sync::Arc;

#[derive(Clone)]
pub enum Integer {
    /// A bit for each value, of which exactly one holds. The order bits are made when first needed.
    Listed { values: Arc<[i64]>, bits: Arc<[Bit]>, order: Option<Arc<Ladder>> },
    /// `base` plus a number in binary, lowest digit first.
    Binary { base: i64, digits: Arc<[Bit]> },
    /// A variable with bits only for some bounds. Its value is worked out from other variables.
    View,
    /// It too has bits only for some bounds, which are made on demand. The core keeps its domain.
    Bounded,
}

impl Integer {
    /// The domain is not empty.
    pub(super) fn listed(domain: &IntSet, formula: &mut Formula) -> Self {
        let values: Arc<[i64]> = domain.iter().collect();
        let bits: Arc<[Bit]> = match values.len() {
            1 => [Bit::TRUE].into(),
            2 => {
                let upper = formula.fresh();
                [!upper, upper].into()
            }
            count => {
                let bits: Arc<[Bit]> = (0..count).map(|_| formula.fresh()).collect();
                formula.clause(bits.iter().copied());
                formula.at_most_one(Bit::TRUE, &bits);
                bits
            }
        };
        Self::Listed { values, bits, order: None }
    }

    /// The domain is not empty.
    pub(super) fn binary(domain: &IntSet, formula: &mut Formula) -> Self {
        // Counting from 0 spares arithmetic a constant, and costs at most one digit.
        let base = if (0..=domain.max() / 2).contains(&domain.min()) { 0 } else { domain.min() };
        let width = u64::BITS - domain.max().abs_diff(base).leading_zeros();
        let digits: Arc<[Bit]> = (0..width).map(|_| formula.fresh()).collect();
        let inside = formula.within(base.into(), &digits, domain.runs());
        formula.clause([inside]);
        Self::Binary { base, digits }
    }

    /// The bits that together settle the value.
    pub fn bits(&self) -> &[Bit] {
        match self {
            Self::Listed { bits, .. } => bits,
            Self::Binary { digits, .. } => digits,
            Self::View | Self::Bounded => &[],
        }
    }

    /// The value, if enough is known of the bits.
    pub fn read(&self, holds: impl Fn(Bit) -> bool) -> Option<i64> {
        match self {
            Self::Listed { values, bits, .. } => bits.iter().position(|&bit| holds(bit)).map(|at| values[at]),
            Self::Binary { base, digits } => digits
                .iter()
                .rev()
                .try_fold(0, |number, &digit| {
                    (holds(digit) || holds(!digit)).then(|| number << 1 | u64::from(holds(digit)))
                })
                .map(|number| base.wrapping_add_unsigned(number)),
            Self::View | Self::Bounded => None,
        }
    }

    /// Adds the bits that hold and show the value, which is known.
    pub fn evidence(&self, holds: impl Fn(Bit) -> bool, out: &mut Vec<Bit>) {
        match self {
            Self::Listed { bits, .. } => out.extend(bits.iter().find(|&&bit| holds(bit))),
            Self::Binary { digits, .. } => out.extend(digits.iter().map(|&digit| digit.negated_if(!holds(digit)))),
            Self::View | Self::Bounded => {}
        }
    }
}

impl Encoder {
    pub fn bit(&mut self, lit: Lit) -> Bit {
        match lit.test {
            Test::Is => self.is(lit.var, lit.value),
            Test::AtMost => self.at_most(lit.var, lit.value),
            Test::IsNot | Test::Above => !self.bit(!lit),
        }
    }

    pub fn bits(&mut self, lits: &[Lit]) -> Vec<Bit> {
        lits.iter().map(|&lit| self.bit(lit)).collect()
    }

    pub(super) fn is(&mut self, var: Var, value: i64) -> Bit {
        match &self.integers[var as usize] {
            Integer::Listed { values, bits, .. } => {
                values.binary_search(&value).map_or(Bit::FALSE, |at| self.formula.fold(bits[at]))
            }
            Integer::Binary { base, digits } => self.formula.equals(digits, i128::from(value) - i128::from(*base)),
            Integer::View | Integer::Bounded => self.floored_within(var, &IntSet::single(value)),
        }
    }

    pub(super) fn at_most(&mut self, var: Var, value: i64) -> Bit {
        match &self.integers[var as usize] {
            Integer::Listed { values, bits, .. } => match values.partition_point(|&other| other <= value) {
                0 => Bit::FALSE,
                below if below == values.len() => Bit::TRUE,
                1 => bits[0],
                below => self.ladder(var).map_or(Bit::FALSE, |ladder| !ladder.rungs[below].1),
            },
            Integer::Binary { base, digits } => self.formula.at_most(digits, i128::from(value) - i128::from(*base)),
            Integer::View | Integer::Bounded => self.floored_at_most(var, value),
        }
    }

    /// Each value with its bit, if the variable is listed.
    pub fn choices(&self, var: Var) -> Option<Vec<(i64, Bit)>> {
        let Integer::Listed { values, bits, .. } = &self.integers[var as usize] else { return None };
        let choices = values.iter().zip(bits.iter()).map(|(&value, &bit)| (value, self.formula.fold(bit)));
        Some(choices.filter(|choice| choice.1 != Bit::FALSE).collect())
    }

    /// The variable's order bits, if it is listed.
    pub fn ladder(&mut self, var: Var) -> Option<Arc<Ladder>> {
        let Integer::Listed { values, bits, order } = &mut self.integers[var as usize] else { return None };
        Some(order.get_or_insert_with(|| Arc::new(order_bits(values, bits, &mut self.formula))).clone())
    }

    /// When the guard holds, the variable is in the set.
    pub(super) fn confine(&mut self, guard: Bit, var: Var, set: &IntSet) {
        if guard == Bit::FALSE {
            return;
        }
        if let Integer::Binary { base, digits } = &self.integers[var as usize] {
            let inside = self.formula.within((*base).into(), digits, set.runs());
            return self.formula.implies(guard, inside);
        }
        let Some(choices) = self.choices(var) else {
            let inside = self.floored_within(var, set);
            return self.formula.implies(guard, inside);
        };
        let (inside, outside): (Vec<_>, Vec<_>) = choices.into_iter().partition(|choice| set.contains(choice.0));
        if outside.len() > 1 {
            self.formula.some(guard, inside.iter().map(|choice| choice.1));
        }
        if inside.len() > 1 || outside.len() == 1 {
            for (_, bit) in outside {
                self.formula.implies(guard, !bit);
            }
        }
    }
}

fn order_bits(values: &[i64], bits: &[Bit], formula: &mut Formula) -> Ladder {
    let last = values.len() - 1;
    let reaches = |at| match at {
        0 => Bit::TRUE,
        1 => !bits[0],
        _ if at == last => bits[last],
        _ => formula.fresh(),
    };
    let order: Vec<Bit> = (0..=last).map(reaches).collect();
    for at in 1..last {
        formula.implies(order[at + 1], order[at]);
        formula.implies(bits[at], order[at]);
        formula.implies(bits[at], !order[at + 1]);
        formula.clause([!order[at], order[at + 1], bits[at]]);
    }
    Ladder { rungs: values.iter().copied().zip(order).collect() }
}
