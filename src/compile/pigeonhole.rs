//! Finds the `distinct` in rules that each ask some term of a list for a value, such as `t in runs for t in 1..56`.
//!
//! If no term can meet two of the rules, and the terms are as few as the rules, then each term meets exactly one.

use super::rules::Numbered;
use super::term::{Id, Node, Sort, Terms};
use crate::int_set::IntSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A rule is tried in this many of the groups that have its first term.
const MOST_TRIED: usize = 8;
/// The most values of a term that is mapped to the rule that it meets.
const MOST_MAPPED: u64 = 1 << 14;

/// A truth's position, and the codes with which each of some terms makes it hold.
type Clause = (usize, Vec<(Id, IntSet)>);

struct Group {
    /// For each term, the codes that meet a clause.
    used: BTreeMap<Id, IntSet>,
    clauses: Vec<Clause>,
}

pub fn gather(terms: &mut Terms, truths: &mut Vec<Numbered<Id>>) {
    let mut clauses: Vec<Clause> =
        truths.iter().enumerate().filter_map(|(at, truth)| Some((at, options(terms, truth.1)?))).collect();
    // A clause lacks the terms that cannot have its value, so the longest shows the list.
    clauses.sort_by_key(|clause| std::cmp::Reverse(clause.1.len()));
    let (mut groups, mut holders) = (Vec::<Group>::new(), FxHashMap::<Id, Vec<usize>>::default());
    for clause in clauses {
        let fits = |&&group: &&usize| {
            let is_free = |(id, codes): &(Id, IntSet)| Some(groups[group].used.get(id)?.intersection(codes).is_empty());
            clause.1.iter().all(|option| is_free(option) == Some(true))
        };
        if let Some(&group) = holders.get(&clause.1[0].0).and_then(|own| own.iter().rev().take(MOST_TRIED).find(fits)) {
            for (id, codes) in &clause.1 {
                groups[group].used.entry(*id).and_modify(|used| *used = used.union(codes));
            }
            groups[group].clauses.push(clause);
        } else {
            clause.1.iter().for_each(|option| holders.entry(option.0).or_default().push(groups.len()));
            groups.push(Group { used: clause.1.iter().cloned().collect(), clauses: vec![clause] });
        }
    }
    let mut replacements = FxHashMap::default();
    for group in groups.iter().filter(|group| group.clauses.len() == group.used.len()) {
        if let Some(parts) = as_distinct(terms, group) {
            replacements.extend(group.clauses.iter().map(|clause| (clause.0, vec![])));
            replacements.insert(group.clauses[0].0, parts);
        }
    }
    for (at, (number, truth)) in std::mem::take(truths).into_iter().enumerate() {
        match replacements.get(&at) {
            Some(parts) => truths.extend(parts.iter().map(|&part| (number, part))),
            None => truths.push((number, truth)),
        }
    }
}

/// The options of a disjunction in which each tests a different term, which is no truth.
fn options(terms: &Terms, truth: Id) -> Option<Vec<(Id, IntSet)>> {
    let Node::In(none, _) = terms[truth].node else { return None };
    let Node::All(denials) = &terms[none].node else { return None };
    let option = |&denial: &Id| {
        let Node::In(id, set) = &terms[denial].node else { return None };
        (terms[*id].sort != Sort::Truth && terms.is_narrow(*id)).then(|| (*id, terms[*id].range.without(set)))
    };
    let options: Vec<_> = denials.iter().map(option).collect::<Option<_>>()?;
    (options.len() > 2 && options.is_sorted_by(|a, b| a.0 < b.0)).then_some(options)
}

/// Truths that together say what the group's clauses do.
fn as_distinct(terms: &mut Terms, group: &Group) -> Option<Vec<Id>> {
    let has_one_code = |clause: &Clause| clause.1.iter().all(|it| it.1.only().is_some() && it.1 == clause.1[0].1);
    let codes: IntSet = group.clauses.iter().map(|clause| clause.1[0].1.min()).collect();
    let mut items: Vec<Id> = group.used.keys().copied().collect();
    if !group.clauses.iter().all(has_one_code) || codes.len() < items.len() as u64 {
        if items.iter().any(|&id| terms[id].range.len() > MOST_MAPPED) {
            return None;
        }
        for id in &mut items {
            let mut met = FxHashMap::default();
            for (number, (_, options)) in (0..).zip(&group.clauses) {
                if let Ok(at) = options.binary_search_by_key(id, |option| option.0) {
                    met.extend(options[at].1.iter().map(|code| (code, number)));
                }
            }
            *id = terms.mapped(*id, Sort::Integer, |code| met.get(&code).copied().unwrap_or(0));
        }
    }
    let mut parts = vec![terms.all_differ(items)?];
    parts.extend(group.used.iter().map(|(&id, used)| terms.within(id, used)));
    Some(parts)
}
