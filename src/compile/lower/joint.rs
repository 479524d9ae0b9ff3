//! A *joint* numbers the combinations of a few unknowns that act as one, such as a tile and its turn. Every term on those
//! unknowns is then a function of the joint alone, so the terms prune each other and all their tables are of pairs.

use super::Lowering;
use super::table::LARGEST_VALUED;
use crate::compile::term::{Id, Node, Sort};
use crate::model::Var;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

impl Lowering {
    /// `functions` counts the terms that need helpers, by their unknowns. Unknowns act as one if several such terms
    /// have them all, and none has only some.
    pub(super) fn choose_joints(&mut self, functions: &BTreeMap<Vec<Var>, u32>) {
        let mut memberships = FxHashMap::<Var, u32>::default();
        functions.keys().flatten().for_each(|&var| *memberships.entry(var).or_default() += 1);
        for (vars, &count) in functions {
            if count > 1
                && vars.iter().all(|var| memberships[var] == 1)
                && let Some(unknowns) =
                    self.terms.small_support(vars.iter().copied().map(Id::of_symbol), LARGEST_VALUED)
                && unknowns.iter().all(|&unknown| self.terms.fixed(unknown).is_none())
            {
                let numbers = (0..self.terms.combinations(unknowns.iter().copied()) as i64).collect();
                let joint = self.terms.tabled(unknowns.clone(), Sort::Integer, self.terms.axes(&unknowns), numbers);
                self.joints.extend(vars.iter().map(|&var| (var, joint)));
            }
        }
    }

    /// The joint that has all the unknowns of a term, if they are several.
    pub(super) fn joint_of(&self, id: Id) -> Option<Id> {
        let [first, rest @ ..] = self.terms.support(id)? else { return None };
        let joint = self.joints.get(first)?;
        (!rest.is_empty() && rest.iter().all(|var| self.joints.get(var) == Some(joint))).then_some(*joint)
    }

    /// That joint, and the term's code for each of its numbers.
    pub(super) fn over_joint(&self, id: Id) -> Option<(Id, Vec<i64>)> {
        let joint = self.joint_of(id)?;
        Some((joint, self.terms.outputs(id, &self.terms[joint].node.inputs())))
    }

    /// A truth as a test of its joint, unless it is one already.
    pub(super) fn as_test_of_joint(&mut self, truth: Id) -> Option<Id> {
        let (joint, outputs) = self.over_joint(truth)?;
        let numbers = (0..).zip(outputs).filter(|entry| entry.1 != 0).map(|entry| entry.0).collect();
        let is_one = matches!(self.terms[truth].node, Node::In(base, _) if base == joint);
        (!is_one).then(|| self.terms.within(joint, &numbers))
    }
}
