//! Collects operations on values that are each computed once, drops those that nothing reads, and gives the values
//! columns: a value that outlives its stage is passed on to the next.

use super::form::{Form, Terms};
use super::program::{Column, Operand, Operation, Stage, ZERO};
use rustc_hash::FxHashMap;

/// Until `finish`, a column is the number of a value: first `ZERO`, then each level's digit.
pub struct Assembler {
    stages: Vec<Vec<Operation>>,
    values: usize,
    sums: FxHashMap<(Column, usize, i64), Column>,
}

fn digit(level: usize) -> Column {
    1 + level
}

impl Assembler {
    pub fn new(levels: usize) -> Self {
        Self { stages: vec![vec![]; levels], values: digit(levels), sums: FxHashMap::default() }
    }

    pub fn new_value(&mut self) -> Column {
        self.values += 1;
        self.values - 1
    }

    pub fn emit(&mut self, stage: usize, operation: Operation) {
        self.stages[stage].push(operation);
    }

    /// Each partial sum is made as soon as its digits are known, and shared by the forms that start alike.
    pub fn operand(&mut self, form: &Form) -> Operand {
        let negated = form.terms.first().is_some_and(|term| term.1 < 0);
        let terms: Terms = if negated { form.negated().terms } else { form.terms.clone() };
        let mut column = ZERO;
        for (level, weight) in terms {
            column = if (column, weight) == (ZERO, 1) {
                digit(level)
            } else if let Some(&sum) = self.sums.get(&(column, level, weight)) {
                sum
            } else {
                let result = self.new_value();
                self.emit(level, Operation::Sum { result, left: column, weight, right: digit(level) });
                self.sums.insert((column, level, weight), result);
                result
            };
        }
        Operand { column, negated, constant: form.constant }
    }

    /// Returns the stages and the number of columns, and makes `outputs` columns of the last stage. Without outputs,
    /// a last stage that would drop no node is left out, as its options can be counted instead.
    pub fn finish(mut self, outputs: &mut [Column]) -> (Vec<Stage>, usize) {
        let mut is_live = vec![false; self.values];
        for &value in &*outputs {
            is_live[value] = true;
        }
        let mut inherited = vec![];
        for (level, operations) in self.stages.iter_mut().enumerate().rev() {
            operations.reverse();
            operations.retain_mut(|operation| {
                let is_read = operation.result().is_some_and(|result| std::mem::take(&mut is_live[*result]));
                let is_needed = is_read || !operation.only_computes();
                operation.sources().for_each(|source| is_live[*source] |= is_needed);
                is_needed
            });
            operations.reverse();
            let reads_digit = std::mem::take(&mut is_live[digit(level)]);
            inherited.push((reads_digit, (1..self.values).filter(|&value| is_live[value]).collect::<Vec<_>>()));
        }
        inherited.reverse();
        if outputs.is_empty() && self.stages.len() > 1 && self.stages.last().is_some_and(Vec::is_empty) {
            self.stages.pop();
            inherited.pop();
        }
        let first_spare = 1 + inherited.iter().map(|stage| 1 + stage.1.len()).sum::<usize>();
        let (mut columns, mut next_own, mut most) = (vec![ZERO; self.values], 1, first_spare);
        let mut stages = vec![];
        for (level, mut operations) in self.stages.into_iter().enumerate() {
            let (reads_digit, values) = &inherited[level];
            let own = next_own..next_own + 1 + values.len();
            values.iter().zip(own.start + 1..).for_each(|(&value, column)| columns[value] = column);
            columns[digit(level)] = first_spare;
            let mut spare = first_spare + 1;
            for operation in &mut operations {
                operation.sources().for_each(|source| *source = columns[*source]);
                if let Some(result) = operation.result() {
                    (columns[*result], *result) = (spare, spare);
                    spare += 1;
                }
            }
            let passed = inherited.get(level + 1).into_iter().flat_map(|next| &next.1).map(|&value| columns[value]);
            (next_own, most) = (own.end, most.max(spare));
            stages.push(Stage { own, digit: reads_digit.then_some(first_spare), operations, passed: passed.collect() });
        }
        for output in outputs {
            *output = columns[*output];
        }
        (stages, most)
    }
}
