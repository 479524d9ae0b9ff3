//! Surveys how terms are used, to find the helpers that several constraints should share.

use super::Lowering;
use crate::compile::term::{Id, Node, Sort};
use crate::model::Var;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A sum gets a helper if it is tested for at least so many single values, and has at most so many.
const FEWEST_TESTS: u32 = 4;
const LARGEST_SHARED: u64 = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    Required,
    /// Within a term on the same unknowns.
    Inner,
    /// Beside other unknowns, so that it needs a helper.
    Exposed,
}

impl Lowering {
    /// Looks through everything that will be lowered, before anything is.
    pub fn share(&mut self, truths: impl Iterator<Item = Id> + Clone, objective: Option<Id>) {
        let terms = &self.terms;
        let mut uses = vec![Use::None; terms.ids().len()];
        truths.clone().for_each(|truth| uses[truth.index()] = Use::Required);
        if let Some(cost) = objective {
            uses[cost.index()] = Use::Inner;
        }
        let (mut tests, mut functions) = (FxHashMap::<Id, u32>::default(), BTreeMap::<Vec<Var>, u32>::new());
        for id in terms.ids().rev() {
            let (own, node, support) = (uses[id.index()], &terms[id].node, terms.support(id));
            let is_linear = matches!(node, Node::Sum(..) | Node::In(..) | Node::All(_));
            match (node, support) {
                _ if own == Use::None => continue,
                (Node::In(base, set), _) if own > Use::Required && matches!(terms[*base].node, Node::Sum(..)) => {
                    let (size, inside) = (terms[*base].range.len(), set.len());
                    if size <= LARGEST_SHARED && (inside == 1 || inside + 1 == size) {
                        *tests.entry(*base).or_default() += 1;
                    }
                }
                (_, Some(unknowns @ [_, _, ..]))
                    if own == Use::Exposed && !is_linear && terms[id].sort != Sort::Truth =>
                {
                    *functions.entry(unknowns.to_vec()).or_default() += 1;
                }
                _ => {}
            }
            let listed =
                if let Node::Predicate(number) = node { &terms.predicates[*number as usize].terms[..] } else { &[] };
            for &input in node.inputs().iter().chain(listed) {
                let is_exposed = terms.support(input) != support || is_linear && own == Use::Exposed;
                uses[input.index()] = uses[input.index()].max(if is_exposed { Use::Exposed } else { Use::Inner });
            }
        }
        self.shared = tests.into_iter().filter(|tested| tested.1 >= FEWEST_TESTS).map(|tested| tested.0).collect();
        self.find_running_totals(truths);
        self.choose_joints(&functions);
    }
}
