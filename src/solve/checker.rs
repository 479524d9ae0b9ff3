//! Checks solutions against the source rules, with the evaluator.

use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Clue, Evaluator, Fault, Instance, Puzzle};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Nothing is remembered until this many solutions have been checked under one set of clues.
const WARM_UP: u32 = 8;
/// What a sampler checks.
const SAMPLE: u32 = if cfg!(test) { 16 } else { 4096 };
/// Verdicts remembered at once.
const MOST_VERDICTS: usize = 1 << 16;

/// Why a choice of values is not a solution.
enum Flaw {
    Domain(u32),
    Clue(Span),
    Rule(Span),
}

/// In a long listing it remembers the values under which each rule instance held, and does not evaluate it again
/// while every unknown that it has ever read has those values.
#[derive(Clone)]
pub struct Checker {
    puzzle: Arc<Puzzle>,
    instances: Arc<[Instance]>,
    clues: Vec<Clue>,
    ranges: Arc<[Range]>,
    checked: u32,
    is_sampler: bool,
    /// By instance.
    memories: Vec<Memory>,
    /// The `Memory::edition` and packed values of instances that held.
    held: FxHashSet<(u64, u64)>,
    editions: u64,
}

/// The least code of an unknown, and how far above that the greatest is.
#[derive(Clone, Copy)]
struct Range {
    min: i64,
    width: u64,
    has_gaps: bool,
}

#[derive(Clone, Default)]
struct Memory {
    /// Each unknown that the instance has read, ascending, with the bits that its value takes when packed.
    reads: Vec<(u32, u32)>,
    /// Names this instance with these reads. It is 0 until the instance has held.
    edition: u64,
    /// The values when the instance last held: packed in one word if they fit, and otherwise one by one.
    last_packed: Option<u64>,
    last: Vec<i64>,
}

impl Memory {
    /// Long lists of reads are mostly one run of unknowns, which spares the search.
    #[inline]
    fn has_read(&self, unknown: u32) -> bool {
        let in_a_run = self.reads.first().and_then(|first| self.reads.get(unknown.wrapping_sub(first.0) as usize));
        in_a_run.is_some_and(|read| read.0 == unknown) || self.reads.binary_search_by_key(&unknown, |it| it.0).is_ok()
    }
}

impl Checker {
    pub fn new(puzzle: Arc<Puzzle>, instances: Arc<[Instance]>) -> Self {
        let ranges = puzzle.unknowns.iter().map(|unknown| {
            let codes = &unknown.domain.codes;
            Range { min: codes.min(), width: codes.max().abs_diff(codes.min()), has_gaps: codes.runs().len() != 1 }
        });
        let ranges = ranges.collect();
        Self {
            puzzle,
            instances,
            clues: vec![],
            ranges,
            checked: 0,
            is_sampler: false,
            memories: vec![],
            held: FxHashSet::default(),
            editions: 0,
        }
    }

    /// One that confirms only its first solutions, and takes the rest on trust.
    pub fn sampler(&self) -> Self {
        Self { checked: 0, is_sampler: true, ..self.clone() }
    }

    pub fn set_clues(&mut self, clues: impl Iterator<Item = Clue>) {
        self.clues.clear();
        self.clues.extend(clues);
        self.checked = 0;
    }

    pub fn unknowns(&self) -> usize {
        self.ranges.len()
    }

    /// Checks what an engine has called a solution.
    pub fn confirm(&mut self, codes: &[i64]) -> Result<(), Halt> {
        if self.is_sampler && self.checked >= SAMPLE {
            return Ok(());
        }
        let Some(flaw) = self.flaw(codes)? else { return Ok(()) };
        // A rule that an engine was evaluating when the job was stopped may have been taken to hold.
        self.puzzle.stop.check()?;
        let error = Diagnostic::error("internal error: the solver's answer is not a solution");
        let error = match flaw {
            Flaw::Domain(_) => error,
            _ => error.note(format!("the answer was {}", self.puzzle.describe(codes))),
        };
        Err(self.point_out(&flaw, error).help("this is a fault in puzzlec; `--engine naive` may avoid it").into())
    }

    /// Fails with `error`, and the reason, unless the values are a solution.
    pub fn vet(&mut self, codes: &[i64], error: &dyn Fn() -> Diagnostic) -> Result<(), Halt> {
        self.flaw(codes)?.map_or(Ok(()), |flaw| Err(self.point_out(&flaw, error()).into()))
    }

    fn point_out(&self, flaw: &Flaw, error: Diagnostic) -> Diagnostic {
        match *flaw {
            Flaw::Domain(unknown) => error.note(format!("{} is outside its domain", self.puzzle.name_of(unknown))),
            Flaw::Clue(span) => error.label(span, "it does not fit this clue"),
            Flaw::Rule(span) => error.label(span, "it breaks this rule"),
        }
    }

    /// A mistake that evaluation meets counts only if nothing else is wrong.
    fn flaw(&mut self, codes: &[i64]) -> Result<Option<Flaw>, Halt> {
        let outside = |&(unknown, (range, &code)): &(usize, (&Range, &i64))| {
            code.wrapping_sub(range.min) as u64 > range.width
                || range.has_gaps && !self.puzzle.unknowns[unknown].domain.codes.contains(code)
        };
        if let Some((unknown, _)) = self.ranges.iter().zip(codes).enumerate().find(outside) {
            return Ok(Some(Flaw::Domain(unknown as u32)));
        }
        if let Some(clue) = self.clues.iter().find(|clue| codes[clue.unknown as usize] != clue.code) {
            return Ok(Some(Flaw::Clue(clue.span)));
        }
        self.checked = self.checked.saturating_add(1);
        if self.checked > WARM_UP {
            self.memories.resize_with(self.instances.len(), Memory::default);
        }
        // Until reads are noted for each instance, one evaluator serves all, and works out each `let` once.
        let puzzle = (self.checked <= WARM_UP).then(|| self.puzzle.clone());
        let (mut shared, mut mistake) = (puzzle.as_ref().map(|puzzle| Evaluator::new(puzzle, codes)), None);
        for index in 0..self.instances.len() {
            let holds = match &mut shared {
                Some(evaluator) => evaluator.holds(&self.instances[index]),
                None if self.recalls(index, codes) => continue,
                None => self.evaluate(index, codes),
            };
            match holds.map_err(Halt::from) {
                Ok(true) => {}
                Ok(false) => {
                    return Ok(Some(Flaw::Rule(self.puzzle.program.rules[self.instances[index].rule as usize].span)));
                }
                Err(Halt::Mistake(found)) => mistake = mistake.or(Some(found)),
                Err(stopped) => return Err(stopped),
            }
        }
        mistake.map_or(Ok(None), |mistake| Err(on_solution(&self.puzzle, codes, mistake.into())))
    }

    #[inline]
    fn recalls(&mut self, index: usize, codes: &[i64]) -> bool {
        let memory = &mut self.memories[index];
        let Some(last) = memory.last_packed else {
            let unchanged = |(read, last): (&(u32, u32), &i64)| codes[read.0 as usize] == *last;
            return memory.edition != 0 && memory.reads.iter().zip(&memory.last).all(unchanged);
        };
        let packed = pack(&memory.reads, &self.ranges, codes);
        let held = packed == last || self.held.contains(&(memory.edition, packed));
        if held {
            memory.last_packed = Some(packed);
        }
        held
    }

    fn evaluate(&mut self, index: usize, codes: &[i64]) -> Result<bool, Fault> {
        let mut evaluator = Evaluator::new(&self.puzzle, codes);
        let holds = evaluator.holds(&self.instances[index])?;
        if !holds {
            return Ok(false);
        }
        let memory = &mut self.memories[index];
        if memory.edition == 0 || !evaluator.reads().iter().all(|&unknown| memory.has_read(unknown)) {
            let bits = |unknown: u32| u64::BITS - self.ranges[unknown as usize].width.leading_zeros();
            memory.reads.extend(evaluator.reads().iter().map(|&unknown| (unknown, bits(unknown))));
            memory.reads.sort_unstable();
            memory.reads.dedup();
            self.editions += 1;
            memory.edition = self.editions;
        }
        let fits = memory.reads.iter().map(|read| read.1).sum::<u32>() < u64::BITS;
        memory.last_packed = fits.then(|| pack(&memory.reads, &self.ranges, codes));
        if let Some(packed) = memory.last_packed {
            if self.held.len() == MOST_VERDICTS {
                self.held.clear();
            }
            self.held.insert((memory.edition, packed));
        } else {
            memory.last.clear();
            memory.last.extend(memory.reads.iter().map(|read| codes[read.0 as usize]));
        }
        Ok(true)
    }
}

#[inline]
fn pack(reads: &[(u32, u32)], ranges: &[Range], codes: &[i64]) -> u64 {
    let offset = |unknown: u32| codes[unknown as usize].wrapping_sub(ranges[unknown as usize].min) as u64;
    reads.iter().fold(0, |packed, &(unknown, bits)| packed << bits | offset(unknown))
}

/// Names the solution on which a fault arose.
pub fn on_solution(puzzle: &Puzzle, codes: &[i64], fault: Fault) -> Halt {
    match fault.into() {
        Halt::Mistake(mistake) if !codes.is_empty() => mistake.note(format!("for {}", puzzle.describe(codes))).into(),
        halt => halt,
    }
}
