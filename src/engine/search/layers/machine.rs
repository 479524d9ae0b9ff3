//! Runs a program. Each stage keeps a stack of waiting nodes, and is run when it has a full batch, so that memory
//! stays small and vectors stay full.

use super::compile::digit_bits;
use super::operations::{BATCH, Batch, GRAIN, ROOM, cells, compress, compress_in_place, load};
use super::program::{Operation, Program, Stage};
use crate::bits;
use crate::engine::search::run::{Cut, Estimate, Harvest, Kernel, Meter, Method};
use crate::engine::search::vector::{Aligned, Lane, Vectors, vectorized};
use crate::model::Lit;
use crate::stop::Stopped;
use fearless_simd::prelude::*;
use std::ops::Range;
use std::sync::Arc;

pub struct Machine<L> {
    pub(super) program: Arc<Program>,
    pub(super) vectors: Vectors,
    tables: Vec<Aligned<L>>,
    pub(super) columns: Aligned<L>,
    options: Aligned<L>,
    /// By stage, the number of waiting nodes.
    pub(super) waiting: Vec<usize>,
    /// [`Program::digits`] under the facts assumed.
    digits: Vec<u64>,
    /// The digits and the values of a solution.
    solution: (Vec<i64>, Vec<i64>),
}

/// The cost of running a stage on so many nodes.
pub fn steps<L: Lane>(stage: &Stage, nodes: f64) -> f64 {
    let passes = |operation: &Operation| if let Operation::Sum { .. } = operation { 1 } else { 3 };
    let passes = 4 + stage.operations.iter().map(passes).sum::<usize>() + 2 * (stage.own.len() + stage.passed.len());
    passes as f64 * (nodes / L::BLOCK as f64 + 4.0) / 12.0
}

impl<L: Lane> Machine<L> {
    pub fn new(program: Arc<Program>, vectors: Vectors) -> Self {
        let (columns, options) = (Aligned::default(), Aligned::zeroed(BATCH));
        let (tables, waiting, digits, solution) = <_>::default();
        let mut machine =
            Self { program: program.clone(), vectors, tables, columns, options, waiting, digits, solution };
        machine.load(program);
        machine
    }

    /// Changes the program, and keeps the memory.
    pub fn load(&mut self, program: Arc<Program>) {
        let in_lanes = |table: &Vec<u64>| {
            let mut lanes = Aligned::zeroed(table.len().max(2 * L::BLOCK));
            lanes.iter_mut().zip(table).for_each(|(lane, &entry)| *lane = L::of(entry));
            lanes
        };
        self.tables = program.tables.iter().map(in_lanes).collect();
        self.columns.grow_to((program.columns + 1) * ROOM);
        self.solution = (vec![0; program.packing.len()], vec![0; program.forms.len()]);
        self.program = program;
    }

    /// Tries one option of each node in the stage's top batch. The nodes made go to the next stage, or from the last
    /// stay in `options` and the lanes returned.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(&mut self, simd: S, level: usize) -> Range<usize> {
        let (program, waiting) = (&*self.program, self.waiting[level]);
        let (stage, columns) = (&program.stages[level], &mut self.columns[..]);
        let lanes = waiting.saturating_sub(BATCH).next_multiple_of(GRAIN)..waiting.next_multiple_of(GRAIN);
        let options = &mut self.options[..lanes.len()];
        columns[cells(stage.own.start, &(waiting..waiting + GRAIN))].fill(L::of(0));
        let mut batch = Batch { simd, columns, lanes: lanes.clone(), options };
        batch.choose(stage.own.start, stage.digit.unwrap_or(program.columns), self.digits[level + 1]);
        for operation in &stage.operations {
            batch.perform(operation, &self.tables);
        }
        if let Some(next) = program.stages.get(level + 1) {
            let free = self.waiting[level + 1]..ROOM;
            self.waiting[level + 1] += compress(simd, options, options, &mut columns[cells(next.own.start, &free)]);
            for (&from, to) in stage.passed.iter().zip(next.own.start + 1..) {
                if let Ok([from, to]) = columns.get_disjoint_mut([cells(from, &lanes), cells(to, &free)]) {
                    compress(simd, options, from, to);
                }
            }
        }
        lanes
    }

    /// Drops the nodes of a batch that have no option left to try.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, level: usize, lanes: &Range<usize>) {
        let own = &self.program.stages[level].own;
        let (untried, others) = self.columns[own.start * ROOM..own.end * ROOM].split_at_mut(ROOM);
        let untried = &mut untried[lanes.clone()];
        for column in others.chunks_exact_mut(ROOM) {
            compress_in_place(simd, Some(untried), &mut column[lanes.clone()]);
        }
        self.waiting[level] = lanes.start + compress_in_place(simd, None, untried);
    }

    /// The options that the last stage has left, which are solutions.
    #[inline(always)]
    pub(super) fn count_options<S: Simd>(&self, simd: S, lanes: &Range<usize>) -> u64 {
        let mut counts = L::Vector::<S>::splat(simd, L::of(0));
        for options in self.options[..lanes.len()].chunks_exact(L::Vector::<S>::LEN) {
            counts += load(simd, options).count_ones();
        }
        counts.reduce_sum().into()
    }

    fn show(&mut self, lanes: &Range<usize>, harvest: &mut Harvest) -> Result<(), Cut> {
        let (program, (digits, values)) = (&*self.program, &mut self.solution);
        for (lane, _) in lanes.clone().zip(self.options.iter()).filter(|(_, options)| **options != L::of(0)) {
            for ((digit, &(column, shift)), &allowed) in digits.iter_mut().zip(&program.packing).zip(&program.digits) {
                let packed: u64 = self.columns[column * ROOM + lane].into();
                *digit = (packed >> shift & bits::below(digit_bits(allowed) as usize)) as i64;
            }
            values.iter_mut().zip(&program.forms).for_each(|(value, form)| *value = form.value(digits));
            harvest.take(values)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        loop {
            meter.may_pause(harvest)?;
            let full = self.waiting.iter().rposition(|&waiting| waiting >= BATCH);
            let Some(level) = full.or_else(|| self.waiting.iter().position(|&waiting| waiting > 0)) else {
                return Ok(());
            };
            let lanes = self.advance(simd, level);
            meter.nodes[Method::Layers as usize] += (self.waiting[level] - lanes.start) as u64;
            meter.spend(steps::<L>(&self.program.stages[level], lanes.len() as f64) as u64)?;
            if level + 1 == self.waiting.len() {
                match self.count_options(simd, &lanes) {
                    0 => {}
                    solutions if harvest.only_counts() => harvest.add(solutions.into())?,
                    solutions => {
                        meter.spend(solutions * self.program.forms.len() as u64 / 2)?;
                        self.show(&lanes, harvest)?;
                    }
                }
            }
            self.sweep(simd, level, &lanes);
        }
    }
}

impl<L: Lane> Kernel for Machine<L> {
    /// Each fact must be about a variable that is a level.
    fn start(&mut self, facts: &[Lit]) {
        self.digits.clone_from(&self.program.digits);
        for (digits, variable) in self.digits.iter_mut().zip(&self.program.variables) {
            let &Some((var, base)) = variable else { continue };
            for fact in facts.iter().filter(|fact| fact.var == var) {
                *digits = bits::ones(*digits)
                    .fold(0, |kept, digit| kept | u64::from(fact.admits(base + digit as i64)) << digit);
            }
        }
        self.waiting.clear();
        self.waiting.resize(self.program.stages.len(), 0);
        self.waiting[0] = usize::from(self.digits[0] != 0);
        self.columns[self.program.stages[0].own.start * ROOM] = L::of(self.digits[0]);
    }

    fn resume(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        vectorized!(self.vectors, simd => self.search(simd, meter, harvest))
    }

    fn estimate(&mut self, meter: &mut Meter) -> Result<Estimate, Stopped> {
        self.sample(meter)
    }
}
