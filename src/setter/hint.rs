//! The easiest next deduction: the value, or the elimination, that the fewest rule instances force.

use super::pencil::{Marks, Pencil};
use super::reasoner::{Grounds, Reasoner, fact};
use super::smallest::Seeker;
use super::visible::visible_parts;
use crate::clues::declared::Place;
use crate::diagnostic::{Halt, Span};
use crate::engine::Query;
use crate::engine::learn::Answer;
use crate::eval::{Clue, Puzzle};
use crate::model::{Lit, Test};
use crate::value::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Up to this many instances, a hint always has the fewest possible.
const EXACT: usize = 3;
/// The same with eliminations, of which there are many more to try.
const EXACT_WITH_ELIMINATIONS: usize = 2;
/// The work that one hint may spend on finding the fewest beyond that, and then on finding few.
const EXACT_WORK: u64 = 150_000;
const GREEDY_WORK: u64 = 100_000;

/// How hard a puzzle's hardest step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// It takes at most three rule instances.
    Easy,
    /// It takes at most six.
    Medium,
    /// It takes more.
    Hard,
}

impl Grade {
    pub(crate) fn of(instances: usize) -> Self {
        [Self::Easy, Self::Medium].into_iter().find(|grade| instances <= grade.most_instances()).unwrap_or(Self::Hard)
    }

    /// In lower case.
    #[must_use]
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    fn most_instances(self) -> usize {
        [EXACT, 6, usize::MAX][self as usize]
    }
}

pub struct Step {
    pub conclusion: Conclusion,
    /// Its clues include the values of earlier steps.
    pub grounds: Grounds,
    /// The pencil marks as they were before it.
    pub marks: Marks,
}

/// Of unknowns and codes.
pub enum Conclusion {
    Value(u32, i64),
    /// All that the step's instances rule out, ascending.
    Eliminations(Vec<(u32, i64)>),
}

pub enum HintOutcome {
    Step(Step),
    /// Every visible unknown is known.
    Solved,
    /// The rules and clues allow several values for each of this many unknowns, and the rest are known.
    Open(usize),
    NoSolution,
}

impl HintOutcome {
    /// Why there is no step, unless this is one.
    pub fn ending(&self) -> Option<String> {
        Some(match self {
            Self::Step(_) => return None,
            Self::Solved => "there is nothing left to deduce: every value is known".into(),
            Self::Open(unknowns) => {
                format!("nothing more follows: the rules and clues leave {unknowns} of the unknowns open")
            }
            Self::NoSolution => {
                "no solution: a hint needs clues that fit the rules, and `explain` shows which clash".into()
            }
        })
    }
}

pub struct Hinter {
    /// `None` if there is no solution.
    seeker: Option<Seeker>,
    known: Vec<Clue>,
    /// The facts that hold of every solution but are not yet known: values, and then eliminations.
    targets: Vec<Lit>,
    /// It is empty if there are to be no eliminations.
    pencil: Pencil,
    open: usize,
}

impl Hinter {
    /// Each of its steps gives a value.
    pub fn new(puzzle: &Arc<Puzzle>, clues: &[Clue]) -> Result<Self, Halt> {
        Self::with_eliminations(puzzle, clues, false)
    }

    pub fn with_eliminations(puzzle: &Arc<Puzzle>, clues: &[Clue], eliminates: bool) -> Result<Self, Halt> {
        let mut known = clues.to_vec();
        known.sort_by_cached_key(|clue| clue.unknown);
        let facts: Vec<Lit> = known.iter().map(fact).collect();
        let mut reasoner = Reasoner::new(puzzle)?;
        let everything = [reasoner.switches(reasoner.guarded.instances()), facts.clone()].concat();
        let Answer::Solution(values) = reasoner.solve(&everything)? else {
            return Ok(Self { seeker: None, known, targets: vec![], pencil: Pencil::default(), open: 0 });
        };
        let solution = reasoner.checked(&values, clues)?;
        let is_known = |unknown: u32| {
            puzzle.unknowns[unknown as usize].domain.codes.len() == 1
                || known.binary_search_by_key(&unknown, |clue| clue.unknown).is_ok()
        };
        let unknowns = visible_parts(puzzle).filter(|&unknown| !is_known(unknown));
        let mut targets: Vec<Lit> = unknowns.map(|unknown| Lit::is(unknown, solution[unknown as usize])).collect();
        let unknown_count = targets.len();
        let pencil = if eliminates { Pencil::new(&reasoner, is_known) } else { Pencil::default() };
        targets.extend(pencil.eliminations().filter(|elimination| elimination.holds(&solution)));
        loop {
            let denials: Vec<Lit> = targets.iter().map(|&target| !target).collect();
            let query = Query { assume: &everything, budget: None, stop: &puzzle.stop };
            let Answer::Solution(other) = reasoner.oracle.solve_with(query, &denials)? else { break };
            targets.retain(|target| target.holds(&other));
        }
        // What was learnt with every instance switched on would only slow the small questions down.
        reasoner.oracle = reasoner.oracle.fork();
        let seeker = Some(Seeker::new(reasoner, solution, facts, eliminates));
        let open = unknown_count - targets.iter().filter(|target| is_value(**target)).count();
        let mut hinter = Self { seeker, known, targets, pencil, open };
        clues.iter().try_for_each(|clue| hinter.strike_repeats(clue))?;
        hinter.skip_the_obvious(puzzle).map(|()| hinter)
    }

    /// If there are none at the start, its steps are the same with eliminations and without.
    pub fn marks(&self) -> &Marks {
        &self.pencil.marks
    }

    /// The clues, and the values of the steps so far.
    pub fn known(&self) -> &[Clue] {
        &self.known
    }

    /// Takes as known that the cells with a declared clue are not shaded, where one rule instance says so of each.
    /// No solver would count those as steps.
    fn skip_the_obvious(&mut self, puzzle: &Puzzle) -> Result<(), Halt> {
        let Some(seeker) = &mut self.seeker else { return Ok(()) };
        let layers = puzzle.declared.iter().flat_map(|declared| declared.form.layers.iter().zip(&declared.values));
        for (_, clues) in layers.filter(|(layer, _)| layer.place == Place::Cells) {
            let Value::Map(clues) = clues else { continue };
            for group in &puzzle.groups {
                let is_under_clue = |target: &Lit| {
                    let clue = puzzle.unknowns[target.var as usize].key.as_ref().and_then(|key| clues.get(key));
                    group.unknowns.contains(&target.var) && clue.is_some_and(|clue| *clue != Value::Blank)
                };
                let under: Vec<Lit> = self.targets.iter().copied().filter(is_under_clue).collect();
                let is_clear =
                    |&it: &Lit| is_value(it) && matches!(puzzle.decode(it.var, it.value), Value::Bool(false));
                let mut is_obvious = under.iter().all(is_clear);
                for &target in &under {
                    is_obvious = is_obvious && seeker.within(target, 1, u64::MAX)?.is_some();
                }
                if is_obvious {
                    seeker.learn(&under);
                    self.known.extend(under.iter().copied().map(clue_of));
                    self.targets.retain(|target| !is_under_clue(target));
                }
            }
        }
        Ok(())
    }

    fn strike_repeats(&mut self, clue: &Clue) -> Result<(), Halt> {
        let Some(seeker) = self.seeker.as_mut().filter(|_| !self.pencil.marks.is_empty()) else { return Ok(()) };
        let struck = self.pencil.place(clue, &mut seeker.reasoner)?;
        seeker.learn(&struck);
        self.targets.retain(|&target| is_value(target) || self.pencil.has(target));
        Ok(())
    }

    /// Makes the easiest deduction, and takes it as known from then on.
    pub fn advance(&mut self) -> Result<HintOutcome, Halt> {
        let Self { seeker: Some(seeker), known, targets, pencil, .. } = self else {
            return Ok(HintOutcome::NoSolution);
        };
        // Among two candidates, an elimination is a value by another name.
        let is_worth_a_step = |target: &Lit| is_value(*target) || pencil.marks[&target.var].len() > 2;
        let mut wanted: Vec<Lit> = targets.iter().copied().filter(is_worth_a_step).collect();
        // A last candidate takes no instance at all.
        wanted.sort_by_cached_key(|target| pencil.marks.get(&target.var).is_none_or(|codes| codes.len() > 1));
        let exact = if wanted.iter().copied().all(is_value) { EXACT } else { EXACT_WITH_ELIMINATIONS };
        let Some((first, instances)) = easiest(seeker, &wanted, exact)? else {
            return Ok(if self.open == 0 { HintOutcome::Solved } else { HintOutcome::Open(self.open) });
        };
        let guarded = &seeker.reasoner.guarded;
        let involved: BTreeSet<u32> =
            instances.iter().flat_map(|&it| guarded.unknowns_of(it)).chain([first.var]).collect();
        let mut found = vec![];
        for &target in targets.iter().filter(|it| !is_value(first) && !is_value(**it) && involved.contains(&it.var)) {
            found.extend(seeker.follows(target, &instances)?.then_some(target));
        }
        found.extend(Some(first).filter(|_| found.is_empty()));
        let (reasoner, mut needed) = (&mut seeker.reasoner, vec![]);
        let struck = involved.iter().flat_map(|&unknown| pencil.struck(&reasoner.puzzle, unknown));
        let facts: Vec<Lit> = known.iter().map(fact).chain(struck).collect();
        for &target in &found {
            // What an earlier elimination needs is there for the later ones, so that they share their grounds.
            let background = [vec![!target], reasoner.switches(instances.iter().copied()), needed.clone()].concat();
            needed.extend(
                reasoner.shrink(&background, facts.iter().copied().filter(|it| !background.contains(it)).collect())?,
            );
        }
        let (grounds, marks) = (reasoner.cite_all(&instances, needed, known), pencil.marks.clone());
        seeker.learn(&found);
        targets.retain(|target| !found.contains(target));
        let conclusion = if is_value(first) {
            known.push(clue_of(first));
            self.strike_repeats(&clue_of(first))?;
            Conclusion::Value(first.var, first.value)
        } else {
            pencil.strike(&found);
            Conclusion::Eliminations(found.iter().map(|fact| (fact.var, fact.value)).collect())
        };
        Ok(HintOutcome::Step(Step { conclusion, grounds, marks }))
    }

    /// The grade of the hardest of the steps to the end, or of the first that is harder than this.
    pub fn grade_up_to(self, grade: Grade) -> Result<Grade, Halt> {
        Ok(Grade::of(self.steps_up_to(grade)?.iter().map(|step| step.1).max().unwrap_or(0)))
    }

    /// An unknown of each step, and its number of rule instances, as far as the first that is hard or harder than this.
    pub fn steps_up_to(mut self, grade: Grade) -> Result<Vec<(u32, usize)>, Halt> {
        let mut steps = vec![];
        while let HintOutcome::Step(Step { conclusion, grounds, .. }) = self.advance()? {
            let unknown = match conclusion {
                Conclusion::Value(unknown, _) => unknown,
                Conclusion::Eliminations(all) => all[0].0,
            };
            steps.push((unknown, grounds.rules.len()));
            let own = Grade::of(grounds.rules.len());
            if own > grade || own == Grade::Hard {
                break;
            }
        }
        Ok(steps)
    }
}

fn is_value(fact: Lit) -> bool {
    fact.test == Test::Is
}

fn clue_of(value: Lit) -> Clue {
    Clue { unknown: value.var, code: value.value, span: Span::default() }
}

/// One of the targets, and the instances that force it. Up to `exact` of them, they are the fewest.
fn easiest(seeker: &mut Seeker, targets: &[Lit], exact: usize) -> Result<Option<(Lit, Vec<u32>)>, Halt> {
    let (mut size, mut deadline) = (0, u64::MAX);
    while seeker.work < deadline && !targets.is_empty() {
        size += 1;
        if size == exact + 1 {
            deadline = seeker.work + EXACT_WORK;
        }
        for &target in targets {
            if let Some(instances) = seeker.within(target, size, deadline)? {
                return Ok(Some((target, instances)));
            }
        }
    }
    let (mut best, deadline): (Option<(Lit, Vec<u32>)>, _) = (None, seeker.work + GREEDY_WORK);
    for &target in targets {
        let fewest = best.as_ref().map_or(usize::MAX, |best| best.1.len());
        if fewest == size || best.is_some() && seeker.work >= deadline {
            break;
        }
        if let Some(instances) = seeker.greedily(target, fewest.saturating_add(fewest / 2))? {
            let instances = seeker.trim(target, instances)?;
            if instances.len() < fewest {
                best = Some((target, instances));
            }
        }
    }
    Ok(best)
}
