//! Evaluates every rule instance symbolically, narrowing domains on the way.

use super::choices::Choices;
use super::narrow::{Narrowing, SMALL_DOMAIN};
use super::options::Options;
use super::symbolic::{Meaning, Pairwise, Reach, Symbolic};
use super::term::{Id, Terms};
use super::{Ranking, budget};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Frame, Instance, Numbered, Puzzle, Task};
use crate::int_set::IntSet;
use crate::program::Objective;
use crate::stop::Stopped;

/// When a large domain is much narrowed, the rules are gone through again, as they may now fit tables or machine words.
const MOST_ROUNDS: usize = 4;
/// A rule on one unknown is quicker to evaluate than to work out by its terms, if it has more than this many.
const MOST_SIEVED_TERMS: usize = 12;

/// What a model has besides the rules.
pub(super) struct Additions {
    pub truths: Vec<Id>,
    /// Each of these terms is copied to a visible variable of its own, after those of the unknowns.
    pub observed: Vec<Id>,
    /// Its cost, and where it is written.
    pub objective: Option<(Id, Span)>,
}

/// Changes the additions, once the rules have been gone through.
pub(super) type Amend<'a> = dyn FnMut(&mut Symbolic, &mut Additions) -> Result<(), Halt> + 'a;

/// What the instances come to, in their order.
#[derive(Default)]
pub struct Meanings {
    /// Without those that the domains now say.
    pub truths: Vec<Numbered<Id>>,
    /// For each instance whose truths do not say everything, the unknowns that evaluating it may read.
    pub rests: Vec<Numbered<Reach>>,
    /// For each rule, the first error that it gives for some values of the unknowns.
    pub mistakes: Vec<(u32, Diagnostic)>,
}

pub struct Rules {
    pub terms: Terms,
    pub meanings: Meanings,
    /// For each instance, whether it narrowed a domain.
    pub filters: Vec<bool>,
    pub additions: Additions,
    pub ranking: Option<Ranking>,
    /// For each unknown, whether a rule or the objective looks at it.
    pub used: Vec<bool>,
}

/// The numbers of the rules on pairs that are compiled without going through those.
pub fn separable(puzzle: &Puzzle, domains: &[IntSet]) -> Vec<u32> {
    let mut symbolic = None;
    let mut separates = |rule: Pairwise| {
        symbolic.get_or_insert_with(|| Symbolic::new(puzzle, Terms::new(puzzle, domains))).separated(&rule).is_some()
    };
    let rules = (0..).zip(&puzzle.program.rules);
    rules.filter(|rule| Pairwise::of(rule.1).is_some_and(&mut separates)).map(|rule| rule.0).collect()
}

/// `domains` are narrowed unless the rules are kept apart.
pub fn evaluate(
    puzzle: &Puzzle,
    instances: &[Instance],
    domains: &mut [IntSet],
    options: &Options,
    amend: &mut Amend,
) -> Result<Rules, Halt> {
    let narrows = !options.keep_rules_apart;
    // For each instance, whether evaluation has made the domains say all that it does.
    let mut is_settled = vec![false; instances.len()];
    let (mut filters, mut used, mut round) = (vec![false; instances.len()], vec![false; domains.len()], 0);
    loop {
        let large = large_domains(puzzle, domains)?;
        let mut symbolic = Symbolic::new(puzzle, Terms::new(puzzle, domains));
        let mut meanings = Meanings::default();
        let mut choices = options.has_budget.then(|| Choices::new(domains));
        let filters_by_evaluation =
            options.has_budget && narrows && domains.iter().any(|domain| budget::is_filterable(domain.len()));
        for (number, instance) in (0..).zip(instances) {
            if is_settled[number as usize] {
                continue;
            }
            let (statement, terms) = ((puzzle, puzzle.task_of(instance), &instance.frame), symbolic.terms.ids().len());
            let meaning =
                budget::within(&mut symbolic, statement, (domains, choices.as_ref()), |it| it.instance(instance))?;
            let meaning = meaning.unwrap_or(Meaning { truths: vec![], rest: Some(Reach::Named), mistake: None });
            let is_intricate = meaning.rest.is_some() || symbolic.terms.ids().len() > terms + MOST_SIEVED_TERMS;
            if filters_by_evaluation
                && is_intricate
                && meaning.mistake.is_none()
                && let Some((unknown, codes)) = budget::filtered(puzzle, instance, domains)?
                && (Narrowing { terms: &mut symbolic.terms, domains }).narrow(Id::of_symbol(unknown), &codes)
            {
                (is_settled[number as usize], filters[number as usize], used[unknown as usize]) = (true, true, true);
                continue;
            }
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            for truth in meaning.truths {
                puzzle.stop.check()?;
                if let Some(choices) = &mut choices {
                    choices.note(truth, narrowing.terms);
                }
                if narrows && narrowing.absorbs(truth) {
                    filters[number as usize] = true;
                } else {
                    meanings.truths.push((number, truth));
                }
            }
            meanings.rests.extend(meaning.rest.map(|reach| (number, reach)));
            let is_first = meanings.mistakes.last().is_none_or(|latest| latest.0 != instance.rule);
            meanings.mistakes.extend(meaning.mistake.filter(|_| is_first).map(|mistake| (instance.rule, mistake)));
        }
        if narrows {
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            let spent = narrowing.by_all(puzzle, meanings.truths.iter().map(|truth| truth.1))?;
            meanings.truths.retain(|&(number, truth)| {
                let is_spent = spent.contains(&truth);
                filters[number as usize] |= is_spent;
                !is_spent
            });
        }
        let objective = puzzle.program.objective.as_ref();
        let required = || meanings.truths.iter().filter(|_| narrows).map(|truth| truth.1).collect::<Vec<_>>();
        let objective = objective.map(|it| ranked(puzzle, it, &mut symbolic, (domains, choices.as_ref()), &required()));
        let objective = objective.transpose()?.flatten();
        used.iter_mut().zip(&symbolic.used).for_each(|(ever, now)| *ever |= now);
        round += 1;
        if round == MOST_ROUNDS || large.iter().all(|&(unknown, size)| domains[unknown].len() >= size / 2) {
            if narrows {
                symbolic.gather_distincts(&mut meanings.truths);
            }
            symbolic.survey()?;
            let (cost, ranking) = objective.unzip();
            let span = puzzle.program.objective.as_ref().map(|objective| objective.body.expr.span);
            let mut additions = Additions { truths: vec![], observed: vec![], objective: cost.zip(span) };
            symbolic.figures = options.figures;
            amend(&mut symbolic, &mut additions)?;
            return Ok(Rules { terms: symbolic.terms, meanings, filters, additions, ranking, used });
        }
    }
}

/// The term of the objective, if it has one within its budget.
fn ranked(
    puzzle: &Puzzle,
    Objective { body, maximize }: &Objective,
    symbolic: &mut Symbolic,
    space: (&[IntSet], Option<&Choices>),
    required: &[Id],
) -> Result<Option<(Id, Ranking)>, Halt> {
    let statement = (puzzle, Task::Value(&body.expr), &Frame::new(body.slots));
    let ranked = budget::within(symbolic, statement, space, |it| it.objective(body, *maximize, required))?;
    if ranked.is_none() {
        symbolic.used.fill(true);
    }
    Ok(ranked.flatten())
}

/// Each unknown with a large domain, and the size of that.
fn large_domains(puzzle: &Puzzle, domains: &[IntSet]) -> Result<Vec<(usize, u64)>, Stopped> {
    let mut large = vec![];
    for (unknown, domain) in domains.iter().enumerate() {
        puzzle.stop.check()?;
        large.extend(Some((unknown, domain.len())).filter(|sized| sized.1 > SMALL_DOMAIN));
    }
    Ok(large)
}
