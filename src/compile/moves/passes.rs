//! From a move's clauses to the formulas of each pass.

use super::oracle::{Point, Test};
use super::{Compiler, Trials, Truths};
use crate::compile::symbolic::moves::{Branches, Case, Effects};
use crate::compile::term::Id;
use crate::eval::{Frame, deeper};
use crate::model::moves::{Formula, Var};
use crate::program::Clause;

/// Every state is checked against every action, so a move with more than this is faster evaluated.
pub const ACTIONS: usize = 1 << 15;
/// The most clauses that are followed for one move, in all its passes.
const VISITS: usize = 1 << 21;
/// The most cases of the lengths of the lists that a clause reads: in one pass, and in all.
const CASES: [u64; 2] = [1 << 8, 1 << 13];

/// The passes of a move that take the items at some positions, from 0, in its first `for`s.
#[derive(Clone)]
pub struct Passes {
    /// The move's position in the program.
    pub of: usize,
    pub positions: Vec<u32>,
}

pub(super) struct Unrolled {
    pub truths: Truths,
    pub ending: Ending,
    pub passes: u32,
}

pub enum Ending {
    /// For each write: when it happens, its variable's number and the value. Then the cost.
    /// And for each write, the variables that it may be to.
    Writes(Vec<Formula>, Vec<Vec<Var>>),
    /// The evaluator goes on from this remainder.
    Remainder(u32),
    /// The evaluator may fail on this remainder.
    Pitfall(u32),
}

/// How far the clauses have been followed.
#[derive(Clone)]
struct Progress {
    clause: usize,
    truths: Truths,
    /// Those of the `for`s up to the first whose passes depend on the state.
    positions: Vec<u32>,
    /// Once that has been met, the number of the passes that share them.
    passes: Option<u32>,
    /// The number of passes that would get this far, if all were like this one.
    peers: u64,
}

struct Walk<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    index: usize,
    /// The remainder that is the whole move.
    whole: u32,
    unrolled: Vec<Unrolled>,
    /// For each clause, and then for the effects.
    trials: Vec<Trials>,
    /// The same for finding the lists that they read. It is empty if those are left at open lengths.
    probes: Vec<Trials>,
    visits: usize,
}

impl Compiler<'_> {
    /// In the order of the passes.
    pub(super) fn unroll(&mut self, index: usize) -> Vec<Unrolled> {
        let trials = vec![Trials::default(); self.puzzle.program.moves[index].clauses.len() + 1];
        let (frame, whole) = (Frame::new(self.puzzle.program.moves[index].slots), self.remainders.len() as u32);
        self.remainders.push(Point { of: index, clause: 0, frame: frame.clone() });
        let start = Progress { clause: 0, truths: Truths::default(), positions: vec![], passes: None, peers: 1 };
        let by_lengths = self.puzzle.has_composites().then(|| trials.clone());
        for probes in by_lengths.into_iter().chain([vec![]]) {
            let trials = trials.clone();
            let mut walk = Walk { compiler: self, index, whole, unrolled: vec![], trials, probes, visits: 0 };
            if walk.follow(&start, &frame).is_some() {
                return walk.unrolled;
            }
        }
        self.passes.push(Passes { of: index, positions: vec![] });
        let passes = self.passes.len() as u32 - 1;
        vec![Unrolled { truths: Truths::default(), ending: Ending::Remainder(whole), passes }]
    }
}

impl Walk<'_, '_> {
    fn has_room(&self) -> Option<()> {
        (self.compiler.unroller.has_room() && self.unrolled.len() <= ACTIONS && self.visits <= VISITS).then_some(())
    }

    /// None if the evaluator has to take over from an earlier clause.
    fn follow(&mut self, progress: &Progress, frame: &Frame) -> Option<()> {
        if progress.truths.formulas.contains(&Formula::FALSE) {
            return Some(());
        }
        let before = self.unrolled.len();
        self.visits += 1;
        self.has_room()?;
        let compiled = deeper(|| match self.cases(progress, frame) {
            Some(cases) => self.follow_each(&cases, progress, frame),
            None => self.compile(progress, frame),
        });
        if compiled.is_some() {
            return Some(());
        }
        self.has_room()?;
        self.unrolled.truncate(before);
        if self.compiler.unroller.is_concrete(frame) {
            self.compiler.remainders.push(self.point(progress, frame));
            self.add(progress.clone(), Ending::Remainder(self.compiler.remainders.len() as u32 - 1));
            return Some(());
        }
        self.compiler.unroller.sharers = progress.peers;
        let cases = self.compiler.unroller.concrete_frames(frame, &progress.truths.terms)?;
        let progress = &Progress { peers: progress.peers.saturating_mul(cases.len() as u64), ..progress.clone() };
        cases
            .iter()
            .try_for_each(|(truth, frame)| self.narrowed(progress, *truth).and_then(|it| self.follow(&it, frame)))
    }

    /// Once the lengths of its lists are known, a clause mostly just moves their items.
    fn cases(&mut self, progress: &Progress, frame: &Frame) -> Option<Vec<Case>> {
        let (place, path) =
            ((&self.compiler.puzzle.program.moves[self.index], progress.clause), &progress.truths.terms);
        let probes = self.probes.get_mut(progress.clause)?;
        let lists = probes.make(self.compiler, progress.peers, |it| it.unroller.lists_read(place, frame, path))?;
        self.compiler.unroller.cases(&lists, (CASES[1] / progress.peers.max(1)).clamp(1, CASES[0]))
    }

    fn follow_each(&mut self, cases: &[Case], progress: &Progress, frame: &Frame) -> Option<()> {
        let progress = &Progress { peers: progress.peers.saturating_mul(cases.len() as u64), ..progress.clone() };
        cases.iter().try_for_each(|case| {
            self.compiler.unroller.enter(case);
            let followed = self.narrowed(progress, case.truth).and_then(|it| self.follow(&it, frame));
            self.compiler.unroller.leave(case);
            followed
        })
    }

    fn compile(&mut self, progress: &Progress, frame: &Frame) -> Option<()> {
        let (of, path) = (&self.compiler.puzzle.program.moves[self.index], &progress.truths.terms);
        let mut next = Progress { clause: progress.clause + 1, ..progress.clone() };
        let (trials, peers) = (&mut self.trials[progress.clause], progress.peers);
        match of.clauses.get(progress.clause) {
            None => {
                let effects = trials.make(self.compiler, peers, |it| it.unroller.effects(of, frame, path))?;
                self.add_effects(next, &effects)
            }
            Some(Clause::If(test)) => {
                if trials
                    .make(self.compiler, peers, |it| it.test((&[], test), frame, &mut next.truths).then_some(()))
                    .is_none()
                {
                    self.compiler.unroller.is_concrete(frame).then_some(())?;
                    next.truths.evaluated.push(self.compiler.leave(Test::Clause(self.point(progress, frame))));
                }
                self.follow(&next, frame)
            }
            Some(clause) => {
                let Branches { defined, passes, are_fixed } =
                    trials.make(self.compiler, peers, |it| it.unroller.branches(clause, frame, path))?;
                next.peers = peers.saturating_mul(passes.len() as u64);
                let formula = self.compiler.importer().formula(defined)?;
                let undefined = self.compiler.rewriter.formulas.is(formula, 0);
                self.add_pitfall(&next, undefined);
                self.compiler.add_truth(defined, &mut next.truths)?;
                if !are_fixed {
                    next.passes = Some(self.number(&next));
                }
                (0..).zip(&passes).try_for_each(|(position, (truth, frame))| {
                    let mut next = self.narrowed(&next, *truth)?;
                    if next.passes.is_none() && matches!(clause, Clause::For(..)) {
                        next.positions.push(position);
                    }
                    self.follow(&next, frame)
                })
            }
        }
    }

    fn add_effects(&mut self, progress: Progress, effects: &Effects) -> Option<()> {
        let (scales, mut importer) = (self.compiler.scales, self.compiler.importer());
        let (mut results, mut targets) = (vec![], vec![]);
        for write in &effects.writes {
            let code = importer.formula(write.code)?;
            let value = scales.value_formula(importer.formulas, write.unknowns[0] as Var, code);
            results.extend([importer.formula(write.when)?, importer.formula(write.target)?, value]);
            targets.push(write.unknowns.iter().map(|&unknown| unknown as Var).collect());
        }
        results.push(importer.formula(effects.cost)?);
        let pitfall = importer.formula(effects.pitfall)?;
        self.add_pitfall(&progress, pitfall);
        let mut legal = progress;
        self.compiler.add_truth(effects.legal, &mut legal.truths)?;
        self.add(legal, Ending::Writes(results, targets));
        Some(())
    }

    fn add_pitfall(&mut self, progress: &Progress, truth: Formula) {
        if truth != Formula::FALSE {
            let mut truths = progress.truths.clone();
            truths.formulas.push(truth);
            self.unrolled.push(Unrolled { truths, ending: Ending::Pitfall(self.whole), passes: 0 });
        }
    }

    fn add(&mut self, progress: Progress, ending: Ending) {
        let passes = self.number(&progress);
        self.unrolled.push(Unrolled { truths: progress.truths, ending, passes });
    }

    fn number(&mut self, progress: &Progress) -> u32 {
        progress.passes.unwrap_or_else(|| {
            self.compiler.passes.push(Passes { of: self.index, positions: progress.positions.clone() });
            self.compiler.passes.len() as u32 - 1
        })
    }

    fn narrowed(&mut self, progress: &Progress, truth: Id) -> Option<Progress> {
        let mut narrowed = progress.clone();
        self.compiler.add_truth(truth, &mut narrowed.truths).map(|()| narrowed)
    }

    fn point(&self, progress: &Progress, frame: &Frame) -> Point {
        Point { of: self.index, clause: progress.clause, frame: frame.clone() }
    }
}
