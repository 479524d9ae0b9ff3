//! Hall sets that show in the domains: where `k` items of a `distinct` share `k` values, the others cannot take those.

use super::{Lowered, Lowering};
use crate::int_set::IntSet;
use crate::model::{Mode, Origin, Shape, Var};
use crate::stop::Stop;
use rustc_hash::FxHashMap;

/// The most different domains among the items of one `distinct`. The work is cubic in them.
const MOST_DOMAINS: usize = 12;

impl Lowering {
    pub(super) fn remove_hall_sets(&mut self, stop: &Stop) -> Lowered<()> {
        let narrowed = self.narrowed_through_pairs();
        for at in 0..self.model.constraints.len() {
            stop.check()?;
            let constraint = &self.model.constraints[at];
            let (Shape::Distinct(items), Mode::Always) = (&constraint.shape, constraint.mode) else { continue };
            let mut groups: Vec<(IntSet, Vec<Var>)> = vec![];
            let are_few = items.iter().filter(|item| item.1 == 0).all(|&(var, _)| {
                let domain = narrowed.get(&var).unwrap_or(self.model.domain(var));
                match groups.iter_mut().find(|group| group.0 == *domain) {
                    Some(group) => group.1.push(var),
                    None => groups.extend((domain.len() > 1).then(|| (domain.clone(), vec![var]))),
                }
                groups.len() <= MOST_DOMAINS
            });
            while are_few && let Some((place, taken)) = intruder(&groups) {
                let (domain, vars) = &mut groups[place];
                *domain = domain.without(&taken);
                for &var in &*vars {
                    self.add(Shape::In(var, domain.clone()), Mode::Always, Origin::Implied);
                }
            }
        }
        Ok(())
    }

    /// The domains that are smaller for a set that a variable must be in, or for one that its partner in a table must.
    fn narrowed_through_pairs(&self) -> FxHashMap<Var, IntSet> {
        let mut narrowed = FxHashMap::<Var, IntSet>::default();
        let shapes = self.model.constraints.iter().filter(|it| it.mode == Mode::Always).map(|it| &it.shape);
        let narrow = |narrowed: &mut FxHashMap<Var, IntSet>, var: Var, set: &IntSet| {
            narrowed.insert(var, narrowed.get(&var).unwrap_or(self.model.domain(var)).intersection(set));
        };
        for shape in shapes.clone() {
            if let Shape::In(var, set) = shape {
                narrow(&mut narrowed, *var, set);
            }
        }
        for shape in shapes {
            if let Shape::Table(vars, rows) = shape
                && let [from, to] = vars[..]
                && let Some(causes) = narrowed.get(&from)
            {
                let images = rows.iter().filter(|row| causes.contains(row[0])).map(|row| row[1]).collect();
                narrow(&mut narrowed, to, &images);
            }
        }
        narrowed
    }
}

/// A group whose domain reaches into a Hall set from outside, and that set.
fn intruder(groups: &[(IntSet, Vec<Var>)]) -> Option<(usize, IntSet)> {
    groups.iter().find_map(|(set, _)| {
        let is_inside = |domain: &IntSet| domain.intersection(set) == *domain;
        let takers: usize = groups.iter().filter(|group| is_inside(&group.0)).map(|group| group.1.len()).sum();
        let intrudes = |group: &(IntSet, _)| !is_inside(&group.0) && !group.0.intersection(set).is_empty();
        (takers as u64 >= set.len()).then(|| Some((groups.iter().position(intrudes)?, set.clone())))?
    })
}
