//! Between an unknown's codes and a variable's values, which count from 0 without gaps.

use crate::eval::{Nature, Puzzle};
use crate::model::moves::{Formula, Formulas, Node, Var, Variable};
use rustc_hash::FxHashMap;

pub struct Scales {
    pub variables: Vec<Variable>,
    /// By family: the first value and first code of each run of codes.
    runs: Vec<Vec<(u64, i64)>>,
}

impl Scales {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (mut families, mut runs) = (FxHashMap::default(), vec![]);
        let variables = puzzle.unknowns.iter().map(|unknown| {
            // Items pass between lists, whatever their names.
            let is_slot = matches!(unknown.nature, Nature::Part(_));
            let kin = if is_slot { Err(&unknown.domain.coding) } else { Ok(unknown.group) };
            *families.entry((kin, &unknown.domain.codes)).or_insert_with(|| {
                let (mut firsts, mut next) = (vec![], 0_u64);
                for &(min, max) in unknown.domain.codes.runs() {
                    firsts.push((next, min));
                    next = next.wrapping_add(max.abs_diff(min)).wrapping_add(1);
                }
                runs.push(firsts);
                Variable { top: next.wrapping_sub(1), family: runs.len() - 1 }
            })
        });
        Scales { variables: variables.collect(), runs }
    }

    pub fn code(&self, variable: Var, value: u64) -> i64 {
        let runs = &self.runs[self.variables[variable].family];
        let (first_value, first_code) = runs[runs.partition_point(|run| run.0 <= value) - 1];
        first_code.wrapping_add_unsigned(value - first_value)
    }

    /// The code must be in the unknown's domain.
    pub fn value(&self, variable: Var, code: i64) -> u64 {
        let runs = &self.runs[self.variables[variable].family];
        let (first_value, first_code) = runs[runs.partition_point(|run| run.1 <= code) - 1];
        first_value + code.abs_diff(first_code)
    }

    pub fn codes(&self, values: &[u64]) -> Vec<i64> {
        values.iter().enumerate().map(|(variable, &value)| self.code(variable, value)).collect()
    }

    pub fn values(&self, codes: &[i64]) -> Vec<u64> {
        codes.iter().enumerate().map(|(variable, &code)| self.value(variable, code)).collect()
    }

    /// A variable's code in a state.
    pub(super) fn code_formula(&self, formulas: &mut Formulas, variable: Var) -> Formula {
        let runs = self.runs[self.variables[variable].family].iter().map(|&(value, code)| (value as i64, code));
        let value = formulas.value_of(variable, self.variables[variable]);
        shifted(formulas, value, runs.collect())
    }

    /// The value that a code stands for. It is arbitrary outside the variable's domain.
    pub(super) fn value_formula(&self, formulas: &mut Formulas, variable: Var, code: Formula) -> Formula {
        let runs = self.runs[self.variables[variable].family].iter().map(|&(value, code)| (code, value as i64));
        shifted(formulas, code, runs.collect())
    }
}

/// Moves each run of numbers from one start to another.
fn shifted(formulas: &mut Formulas, number: Formula, runs: Vec<(i64, i64)>) -> Formula {
    let run = formulas.make(Node::Rank(number, runs[1..].iter().map(|run| run.0).collect()));
    let shift = formulas.make(Node::Table(run, 0, runs.into_iter().map(|run| run.1.wrapping_sub(run.0)).collect()));
    formulas.sum(&[(1, number), (1, shift)], 0)
}
