//! Lex-leader symmetry breaking, after Crawford, Ginsberg, Luks and Roy: a solution may not come later in dictionary
//! order than its image. The first of each orbit is left, which is all that a proof or an optimum needs.

use super::{Finding, Symmetries, find};
use crate::engine::automorphisms::{Permutation, ROOM};
use crate::engine::method::{Figure, Goal, MILLISECOND, Method, Prospect, Status, Turn};
use crate::model::{Constraint, IntSet, Lit, Mode, Model, Origin, Role, Shape};
use crate::stop::Stopped;
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The most symmetries that are broken beyond the generators, and in all.
const FURTHER_SYMMETRIES: usize = 128;
const MOST_SYMMETRIES: usize = 1024;
/// The most values, of all variables, that are compared for one symmetry. Later ones seldom decide.
const COMPARED: usize = 256;

/// See [`find`].
const CREDIT: u64 = 4;

/// Makes the method that runs on the model with its symmetries broken.
pub type Inner = Box<dyn Fn(&Arc<Model>) -> Box<dyn Method> + Send>;

/// It withdraws at its first solution, unless it is minimising.
pub struct Leaders {
    model: Arc<Model>,
    make: Inner,
    goal: Goal,
    facts: Vec<Lit>,
    inner: Option<Box<dyn Method>>,
    least_turn: u64,
    broken: u64,
    earlier_figures: Vec<Figure>,
}

impl Leaders {
    pub fn new(model: &Arc<Model>, make: Inner) -> Self {
        let (goal, facts, inner, least_turn, broken, earlier_figures) = <_>::default();
        Self { model: model.clone(), make, goal, facts, inner, least_turn, broken, earlier_figures }
    }
}

impl Method for Leaders {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        self.earlier_figures.extend(self.inner.take().iter().flat_map(|inner| inner.figures()));
        (self.goal, self.facts, self.least_turn) = (goal, facts.to_vec(), MILLISECOND / 2);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let Some(inner) = &mut self.inner else {
            let mut model = self.model.under(&self.facts);
            match find(&model, false, CREDIT, turn)? {
                Finding::Some(symmetries) => self.broken += break_symmetries(&mut model, &symmetries) as u64,
                Finding::None => return Ok(Status::Withdrawn),
                Finding::NotYet => {
                    self.least_turn = 2 * turn.budget;
                    return Ok(Status::Unfinished);
                }
            }
            let goal = if self.goal == Goal::Minimize { self.goal } else { Goal::Count(Some(1)) };
            self.inner.insert((self.make)(&Arc::new(model))).start(goal, &[]);
            return Ok(Status::Unfinished);
        };
        let status = inner.resume(turn)?;
        // They may hold only of the leaders.
        turn.report.fixed.clear();
        let is_solved = self.goal != Goal::Minimize && inner.count() > BigUint::ZERO;
        Ok(if is_solved { self.goal.after_only_solution() } else { status })
    }

    fn count(&self) -> BigUint {
        self.inner.as_ref().map_or(BigUint::ZERO, |inner| inner.count().min(1u8.into()))
    }

    fn least_turn(&self) -> u64 {
        self.inner.as_ref().map_or(self.least_turn, |inner| inner.least_turn())
    }

    fn prospect(&self) -> Prospect {
        if self.inner.is_some() { Prospect::Promising } else { Prospect::Unknown }
    }

    fn figures(&self) -> Vec<Figure> {
        let own = Some(("learn", "symmetries broken", self.broken)).filter(|figure| figure.2 > 0);
        self.earlier_figures.iter().copied().chain(self.inner.iter().flat_map(|it| it.figures())).chain(own).collect()
    }
}

/// Gives the number of symmetries that it broke. The helpers that it adds are not functions of the unknowns.
pub(super) fn break_symmetries(model: &mut Model, symmetries: &Symmetries) -> usize {
    let Symmetries { points, nodes, group } = symmetries;
    // Helpers follow from the unknowns, so only the points of those are kept.
    let is_unknown = |&point: &usize| model.variables[points[point].0 as usize].role != Role::Helper;
    let kept: Vec<usize> = (0..points.len()).filter(is_unknown).collect();
    let restrict = |generator: &Permutation| -> Permutation {
        kept.iter().map(|&point| kept.partition_point(|&other| other < generator[point])).collect()
    };
    let chosen = with_further(&group.generators.iter().map(restrict).collect::<Vec<_>>());
    for symmetry in &chosen {
        let image = |point: usize| points[kept[symmetry[kept.partition_point(|&other| other < point)]]];
        let (mut all_equal, mut compared) = (None, 0);
        for &point in kept.iter().take_while(|&&point| points[point].1.is_none()) {
            let (var, other) = (points[point].0, image(point).0);
            let Some(first) = nodes[var as usize].1 else {
                if var != other {
                    break;
                }
                continue;
            };
            let pairs: Vec<(i64, i64)> =
                model.domain(var).iter().zip(first..).filter_map(|(value, at)| Some((value, image(at).1?))).collect();
            // The second of two variables that change places is equal to its image if the first was.
            let is_settled = other < var && (first..first + pairs.len()).all(|at| is_swapped(symmetry, &kept, at));
            if is_settled || var == other && pairs.iter().all(|pair| pair.0 == pair.1) {
                continue;
            }
            let still_equal = Lit::is(model.add_variable(IntSet::range(0, 1), Role::Helper), 1);
            compared += pairs.len();
            for (value, mapped) in pairs {
                for rest in [&[Lit::at_most(var, value)][..], &[!Lit::is(var, value), still_equal]] {
                    let excuses = all_equal.map(|lit: Lit| !lit).into_iter().chain([!Lit::is(other, mapped)]);
                    let shape = Shape::Clause(excuses.chain(rest.iter().copied()).collect());
                    model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
                }
            }
            all_equal = Some(still_equal);
            if compared >= COMPARED {
                break;
            }
        }
    }
    chosen.len()
}

fn is_swapped(symmetry: &Permutation, kept: &[usize], point: usize) -> bool {
    let place = kept.partition_point(|&other| other < point);
    symmetry[symmetry[place]] == place
}

/// All of a small group. Of a large one, the generators and some conjugates of them, which move as little as they do.
fn with_further(generators: &[Permutation]) -> Vec<Permutation> {
    let points = generators.first().map_or(1, Vec::len).max(1);
    let most = (generators.len() + FURTHER_SYMMETRIES.min(ROOM / points)).min(MOST_SYMMETRIES);
    let closure = |combine: fn(&Permutation, &Permutation) -> Permutation| {
        let (mut all, mut known, mut next) = (generators.to_vec(), BTreeSet::from_iter(generators.to_vec()), 0);
        while next < all.len().min(FURTHER_SYMMETRIES) && all.len() <= most {
            let products = generators.iter().map(|generator| combine(generator, &all[next]));
            let new: Vec<Permutation> = products.filter(|product| known.insert(product.clone())).collect();
            all.extend(new);
            next += 1;
        }
        (next == all.len(), all)
    };
    let (is_whole, mut all) = closure(|first, then| first.iter().map(|&point| then[point]).collect());
    if !is_whole {
        (_, all) = closure(|by, member| {
            let mut conjugate = member.clone();
            by.iter().zip(member).for_each(|(&point, &image)| conjugate[point] = by[image]);
            conjugate
        });
    }
    all.truncate(most);
    all
}
