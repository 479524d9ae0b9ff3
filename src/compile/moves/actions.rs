//! From the formulas of a move's passes to actions.

use super::draft::Draft;
use super::ground::{Allowance, Open, ground};
use super::passes::{ACTIONS, Ending, Unrolled};
use super::rewrite::{Rewriter, Setting};
use crate::int_set::IntSet;
use crate::model::moves::{
    Action, Change, Formula, Formulas, Node, Outcome, Pitfall, Predicate, Source, Var, Variable,
};
use crate::stop::Stop;
use std::collections::BTreeMap;

/// The rewriter's work on one move.
const WORK: u64 = 1 << 23;
/// The most cases of one pass that make its effects plain, and of each of those that make its guard so.
const EFFECT_CASES: usize = 1 << 10;
const GUARD_CASES: usize = 1 << 8;
/// Every variable that a pass may set has a formula, so beyond this many it is worth splitting to tell which are set.
const FEW_TARGETS: usize = 16;
/// The passes of a move are alike, so each kind of grounding is given up for them after so many failures in a row.
const FAILURES: u8 = 2;

#[derive(Clone, Copy)]
enum Aim {
    PlainEffects,
    FixedTargets,
    PlainRules,
    PlainGuard,
    PlainPitfall,
}

pub struct Actions<'a> {
    variables: &'a [Variable],
    stop: &'a Stop,
    /// By variable, the compiled rules that read it.
    rules: Vec<Vec<Formula>>,
    made: Vec<Action>,
    pitfalls: Vec<Pitfall>,
    /// The rewriter's work at which the present pass has had its share, and the number of actions at which the move has.
    limits: (u64, usize),
    /// By [`Aim`].
    failures: [u8; 5],
}

impl<'a> Actions<'a> {
    pub fn new(rules: &Predicate, variables: &'a [Variable], rewriter: &mut Rewriter, stop: &'a Stop) -> Self {
        let (formulas, mut readers) = (&mut rewriter.formulas, vec![vec![]; variables.len()]);
        for (variable, values) in rules.conditions.iter() {
            let (value, allowed) =
                (formulas.value_of(variable, variables[variable]), values.iter().map(|&it| it as i64));
            readers[variable].push(formulas.make(Node::In(value, allowed.collect::<IntSet>())));
        }
        for &test in &rules.tests {
            formulas.variables(test).into_iter().for_each(|variable| readers[variable].push(test));
        }
        Actions { variables, stop, rules: readers, made: vec![], pitfalls: vec![], limits: (0, 0), failures: [0; 5] }
    }

    pub fn finish(self) -> (Vec<Action>, Vec<Pitfall>) {
        (self.made, self.pitfalls)
    }

    pub(super) fn add_move(&mut self, unrolled: &[Unrolled], rewriter: &mut Rewriter) {
        let (end, most) = (rewriter.work() + WORK, self.made.len() + ACTIONS);
        self.failures = [0; 5];
        for (done, Unrolled { truths, ending, passes }) in unrolled.iter().enumerate() {
            if self.stop.check().is_err() {
                return;
            }
            let share = end.saturating_sub(rewriter.work()) / (unrolled.len() - done).div_ceil(2) as u64;
            self.limits = (rewriter.work() + share, most);
            let results = if let Ending::Writes(results, _) = ending { results.clone() } else { vec![] };
            let Some(draft) = truths.draft(results, rewriter) else { continue };
            match ending {
                Ending::Writes(_, targets) => self.add_pass(draft, targets, *passes, rewriter),
                &Ending::Remainder(remainder) => {
                    let outcome = Outcome::Evaluated(remainder);
                    self.made.push(Action { guard: draft.guard, outcome, keeps_rules: false, passes: *passes });
                }
                &Ending::Pitfall(outcome) => {
                    let cases = self.ground(Aim::PlainPitfall, &draft, rewriter).unwrap_or_else(|| vec![draft]);
                    self.pitfalls.extend(cases.into_iter().map(|case| Pitfall { guard: case.guard, outcome }));
                }
            }
        }
    }

    fn ground(&mut self, aim: Aim, draft: &Draft, rewriter: &mut Rewriter) -> Option<Vec<Draft>> {
        let variables = self.variables;
        let (open, cases): (&Open, _) = match aim {
            Aim::PlainEffects => (&|draft, formulas| not_plain(draft, formulas, variables), EFFECT_CASES),
            Aim::FixedTargets => (&|draft, formulas| open_targets(draft, formulas), EFFECT_CASES),
            Aim::PlainRules | Aim::PlainGuard | Aim::PlainPitfall => {
                (&|draft, _| draft.guard.tests.clone(), GUARD_CASES)
            }
        };
        let failures = &mut self.failures[aim as usize];
        let work = if *failures < FAILURES { self.limits.0.saturating_sub(rewriter.work()) } else { 0 };
        let cases = cases.min(self.limits.1.saturating_sub(self.made.len()));
        let drafts = ground(draft, open, Allowance { cases, work }, variables, rewriter);
        if *failures < FAILURES {
            *failures = if drafts.is_some() { 0 } else { *failures + 1 };
        }
        drafts
    }

    fn add_pass(&mut self, draft: Draft, targets: &[Vec<Var>], passes: u32, rewriter: &mut Rewriter) {
        if let Some(cases) = self.ground(Aim::PlainEffects, &draft, rewriter) {
            for case in cases {
                self.add_plain(case, passes, rewriter);
            }
            return;
        }
        let is_wide = targets.iter().filter(|it| it.len() > 1).map(Vec::len).sum::<usize>() > FEW_TARGETS;
        let cases = is_wide.then(|| self.ground(Aim::FixedTargets, &draft, rewriter)).flatten();
        for case in cases.unwrap_or_else(|| vec![draft]) {
            let effects = self.next_values(&case, targets, &mut rewriter.formulas);
            let outcome = Outcome::Computed(effects, case.results[case.results.len() - 1]);
            self.made.push(Action { guard: case.guard, outcome, keeps_rules: false, passes });
        }
    }

    /// Grounds the guard. If it can, it first regresses the rules through the effects, so that the guard says all.
    fn add_plain(&mut self, draft: Draft, passes: u32, rewriter: &mut Rewriter) {
        let effects = self.next_values(&draft, &[], &mut rewriter.formulas);
        let mut rules: Vec<Formula> = effects.iter().flat_map(|effect| &self.rules[effect.0]).copied().collect();
        let mut cases = None;
        if !rules.is_empty() && self.failures[Aim::PlainRules as usize] < FAILURES {
            rules.sort_unstable();
            rules.dedup();
            rewriter.rewrite(&mut rules, Setting::After(&effects));
            let Some(regressed) = draft.clone().requiring(&rules, rewriter) else { return };
            cases = self.ground(Aim::PlainRules, &regressed, rewriter);
        }
        let keeps_rules = rules.is_empty() || cases.is_some();
        if cases.is_none() && !draft.guard.tests.is_empty() {
            cases = self.ground(Aim::PlainGuard, &draft, rewriter);
        }
        for case in cases.unwrap_or_else(|| vec![draft]) {
            if let Some(change) = self.change(&case, &mut rewriter.formulas) {
                self.made.push(Action { guard: case.guard, outcome: Outcome::Change(change), keeps_rules, passes });
            }
        }
    }

    /// The next value of each variable that may change, in ascending order. `targets` are needed only if not fixed.
    fn next_values(&self, draft: &Draft, targets: &[Vec<Var>], formulas: &mut Formulas) -> Vec<(Var, Formula)> {
        let mut next = BTreeMap::new();
        for (at, [when, target, value]) in writes(draft) {
            let only = formulas.fixed(target).map(|variable| [variable as Var]);
            for &variable in only.as_ref().map_or_else(|| &targets[at][..], <[Var; 1]>::as_slice) {
                let (now, is_it) =
                    (formulas.value_of(variable, self.variables[variable]), formulas.is(target, variable as i64));
                let (is_set, so_far) = (formulas.make(Node::All([when, is_it].into())), next.get(&variable));
                let chosen = formulas.make(Node::Element(is_set, [*so_far.unwrap_or(&now), value].into()));
                if chosen == now {
                    next.remove(&variable)
                } else {
                    next.insert(variable, chosen)
                };
            }
        }
        next.into_iter().collect()
    }

    /// What a draft with plain effects does. None if it is never legal.
    fn change(&self, draft: &Draft, formulas: &mut Formulas) -> Option<Change> {
        let mut effects = vec![];
        for (target, value) in self.next_values(draft, &[], formulas) {
            let top = self.variables[target].top;
            let source = match (formulas.fixed(value), &formulas[formulas.base(value)].node) {
                (None, &Node::Value(from)) => {
                    let next = |old: u64| formulas.given(value, old as i64) as u64;
                    let mut allowed = draft.guard.conditions.allowed(from, self.variables);
                    if self.variables[from].top == top
                        && (formulas.base(value) == value || allowed.all(|it| next(it) == it))
                    {
                        Source::Copy(from)
                    } else {
                        let entry = |old: u64| if next(old) <= top { next(old) } else { 0 };
                        Source::Table(from, (0..=self.variables[from].top).map(entry).collect())
                    }
                }
                (constant, _) => Source::Constant(constant.map(|it| it as u64).filter(|&it| it <= top)?),
            };
            effects.extend((source != Source::Copy(target)).then_some((target, source)));
        }
        let cost = formulas.fixed(draft.results[draft.results.len() - 1]).filter(|&cost| cost > 0)?;
        Some(Change { effects, cost: cost as u64 })
    }
}

/// The writes that may happen, each with its position.
fn writes(draft: &Draft) -> impl Iterator<Item = (usize, [Formula; 3])> {
    draft.results.as_chunks::<3>().0.iter().copied().enumerate().filter(|(_, [when, ..])| *when != Formula::FALSE)
}

/// The formulas that say which variables are set, unless they are constants.
fn open_targets(draft: &Draft, formulas: &Formulas) -> Vec<Formula> {
    writes(draft).flat_map(|(_, [when, target, _])| [when, target]).filter(|&it| formulas.fixed(it).is_none()).collect()
}

/// The formulas that keep a draft from being a [`Change`].
fn not_plain(draft: &Draft, formulas: &Formulas, variables: &[Variable]) -> Vec<Formula> {
    let mut open = open_targets(draft, formulas);
    if open.is_empty() {
        let is_plain = |target: Formula, value: Formula| match formulas[value].node {
            Node::Constant(_) => true,
            Node::Value(from) if variables[from].top == variables[formulas[target].bounds.0 as Var].top => true,
            _ => formulas.sole_variable(value).is_some(),
        };
        open.extend(writes(draft).filter_map(|(_, [_, target, value])| (!is_plain(target, value)).then_some(value)));
        open.extend(draft.results.last().filter(|&&cost| formulas.fixed(cost).is_none()));
    }
    open
}
