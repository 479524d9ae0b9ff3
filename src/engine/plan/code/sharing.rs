//! Choosing the formulas to work out once for each state, rather than for each action that needs them.

use crate::model::moves::{Formula, Formulas};
use rustc_hash::{FxHashMap, FxHashSet};

/// A formula is shared if it would otherwise be worked out more often than this for a state.
const WORTH_SHARING: f64 = 1.25;
/// The chance that is assumed of a test's holding.
pub const EVEN: f64 = 0.5;

/// The formulas of one action, each with the chance that a state gets as far as it.
pub type Needs = Vec<(Formula, f64)>;

pub struct Shared(FxHashSet<Formula>);

impl Shared {
    pub fn among(actions: &[Needs], formulas: &Formulas) -> Self {
        // With each formula's demand goes the latest action to add to that.
        let mut demands = FxHashMap::<Formula, (f64, usize)>::default();
        for (action, needs) in actions.iter().enumerate() {
            for &(root, chance) in needs {
                descend(root, formulas, |formula| {
                    let (demand, latest) = demands.entry(formula).or_insert((0.0, usize::MAX));
                    let is_new = std::mem::replace(latest, action) != action;
                    *demand += if is_new { chance } else { 0.0 };
                    is_new
                });
            }
        }
        let is_shared = |(formula, (demand, _)): (Formula, (f64, usize))| (demand > WORTH_SHARING).then_some(formula);
        Shared(demands.into_iter().filter_map(is_shared).collect())
    }

    pub fn contains(&self, formula: Formula) -> bool {
        self.0.contains(&formula)
    }

    /// Those among some roots, or used by a part of them that is not shared, in ascending order.
    pub fn outermost(&self, roots: impl Iterator<Item = Formula>, formulas: &Formulas) -> Vec<Formula> {
        let (mut seen, mut outermost) = (FxHashSet::default(), vec![]);
        for root in roots {
            descend(root, formulas, |formula| {
                let (is_new, is_shared) = (seen.insert(formula), self.contains(formula));
                outermost.extend((is_new && is_shared).then_some(formula));
                is_new && !is_shared
            });
        }
        outermost.sort_unstable();
        outermost
    }
}

/// Visits a formula, and the inputs of each for which `enter` is true. A table of a variable has none to work out.
fn descend(root: Formula, formulas: &Formulas, mut enter: impl FnMut(Formula) -> bool) {
    let mut pending = vec![root];
    while let Some(formula) = pending.pop() {
        if formulas.fixed(formula).is_none() && enter(formula) && formulas.sole_variable(formula).is_none() {
            pending.extend(formulas[formula].node.inputs());
        }
    }
}
