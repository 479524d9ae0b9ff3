//! Constraints that only limit how often each value occurs.

use crate::engine::count::problem::Problem;
use crate::model::{Constraint, Cover, Mode, Shape, Var};
use std::collections::BTreeMap;

pub struct Quota {
    /// Those with a choice.
    pub vars: Vec<Var>,
    /// By value. `None` is once each.
    pub times: Option<BTreeMap<i64, u32>>,
}

impl Quota {
    /// The constraint as a quota, if it is one.
    pub fn of(problem: &Problem, constraint: &Constraint) -> Option<Self> {
        match (&constraint.shape, constraint.mode) {
            (Shape::Distinct(items), Mode::Always) if items.iter().all(|item| item.1 == items[0].1) => {
                // The problem has taken the values of the other variables out of these domains.
                let vars: Vec<Var> = items.iter().map(|item| item.0).filter(|&var| problem.has_choice(var)).collect();
                (constraint.scope().len() == items.len()).then_some(Self { vars, times: None })
            }
            (Shape::Cover(cover), Mode::Always) => Self::of_cover(problem, cover),
            _ => None,
        }
    }

    /// A cover is a quota if each value is an item of its own, and the least counts follow from the most.
    fn of_cover(problem: &Problem, cover: &Cover) -> Option<Self> {
        let (mut item_of, mut value_of) = (BTreeMap::new(), BTreeMap::new());
        let (mut vars, mut left) = (vec![], cover.counts.clone());
        for (var, options) in &cover.parts {
            for (value, items) in options.iter().filter(|option| problem.domain(*var).contains(option.0)) {
                let &[item] = &items[..] else { return None };
                if *item_of.entry(*value).or_insert(item) != item || value_of.entry(item).or_insert(value) != &value {
                    return None;
                }
                if !problem.has_choice(*var) {
                    let (least, most) = left[item as usize];
                    left[item as usize] = (least.saturating_sub(1), most.checked_sub(1)?);
                }
            }
            vars.extend(problem.has_choice(*var).then_some(*var));
        }
        let is_tight = left.iter().map(|count| u64::from(count.1)).sum::<u64>() == vars.len() as u64;
        let times =
            item_of.iter().map(|(&value, &item)| (value, left[item as usize].1.min(vars.len() as u32))).collect();
        left.iter()
            .all(|&(least, most)| least == 0 || (is_tight && least <= most))
            .then_some(Self { vars, times: Some(times) })
    }
}
