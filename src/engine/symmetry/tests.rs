//! Random models are given symmetries, by joining each to an image of itself, and compared with brute force.

use super::*;
use crate::engine::Query;
use crate::engine::lineup::{EngineChoice, Lineup};
use crate::engine::method::{Goal, Known, Report, Resources, Solutions};
use crate::model::{Constraint, IntSet, Lit, Mode, Origin, Relation, Role, Rows, Shape};
use crate::stop::Stop;
use crate::testing::models::{Case, distinct, for_cases, linear};
use crate::testing::{Dice, seeds};
use num_bigint::BigUint;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

fn in_a_long_turn<T>(work: impl FnOnce(&mut Turn) -> Result<T, Stopped>) -> T {
    let (known, stop, report) = (&Known::default(), &Stop::default(), Report::new(Solutions::new(0, None)));
    work(&mut Turn { budget: MOST_WORK, resources: Resources::default(), known, stop, report }).unwrap()
}

fn symmetries(model: &Model, keeps_values: bool) -> Option<Symmetries> {
    match in_a_long_turn(|turn| find(model, keeps_values, 1, turn)) {
        Finding::Some(symmetries) => Some(symmetries),
        Finding::None | Finding::NotYet => None,
    }
}

fn image(symmetries: &Symmetries, generator: &[usize], values: &[i64]) -> Vec<i64> {
    let mut image = values.to_vec();
    for (&(var, value), &target) in symmetries.points.iter().zip(generator) {
        let (other, mapped) = symmetries.points[target];
        if value.is_none_or(|value| value == values[var as usize]) {
            image[other as usize] = mapped.unwrap_or(values[var as usize]);
        }
    }
    image
}

#[test]
fn every_generator_maps_solutions_to_solutions() {
    let moved = Cell::new(0);
    for_cases(1500, |case| {
        let wide = case.widened(&mut Dice::new(case.seed));
        for Case { model, solutions, .. } in [case, &wide] {
            let Some(symmetries) = symmetries(&model.under(&[]), case.seed % 5 == 0) else { continue };
            let all = BTreeSet::from_iter(solutions);
            for (generator, values) in
                symmetries.group.generators.iter().flat_map(|it| all.iter().map(move |v| (it, v)))
            {
                let image = image(&symmetries, generator, values);
                moved.set(moved.get() + usize::from(image != **values));
                if !all.contains(&image) || model.objective.is_some_and(|it| image[it as usize] != values[it as usize])
                {
                    return Err(format!("{values:?} goes to {image:?} in\n{model}"));
                }
            }
        }
        Ok(())
    });
    assert!(moved.get() > 0);
}

fn count(model: &Model) -> BigUint {
    let mut scheduler = Lineup::new(&Arc::new(model.clone()), EngineChoice::Naive).scheduler;
    scheduler.count(Query { assume: &[], budget: None, stop: &Stop::default() }, None).unwrap()
}

/// Rules on a few small variables, each posted under every rotation of the variables, and maybe for every renaming of
/// the values too.
fn rotating(dice: &mut Dice) -> Model {
    let (size, top, mut model) = (dice.size(3, 5) as Var, dice.int(1, 4), Model::default());
    (0..size).for_each(|_| _ = model.add_variable(IntSet::range(0, top), Role::Visible));
    let mut post = |shape| model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
    if top + 1 >= size.into() && dice.chance(0.6) {
        post(distinct(0..size));
    }
    for _ in 0..dice.size(1, 2) {
        let (gap, kind, a, b) =
            (dice.size(1, size as usize - 1) as Var, dice.below(5), dice.int(0, top), dice.int(0, top));
        for (x, y) in (0..size).map(|x| (x, (x + gap) % size)) {
            let apart = (0..=top).flat_map(|x| (0..=top).map(move |y| [x, y])).filter(|[x, y]| (x - y).abs() != a);
            post(match kind {
                0 => linear(vec![(1, x), (-1, y)], Relation::NotEqual, 0),
                1 => linear(vec![(1, x), (1, y)], Relation::NotEqual, top),
                2 => linear(vec![(1, x), (2, y)], Relation::AtMost, 2 * top + a),
                3 => Shape::Clause(vec![!Lit::is(x, a), Lit::at_most(y, b)]),
                _ => Shape::Table(vec![x, y], Arc::new(Rows { width: 2, cells: apart.flatten().collect() })),
            });
        }
    }
    model
}

#[test]
fn the_cases_of_orbits_add_up_and_breaking_symmetries_keeps_the_first_solution_of_each() {
    let (mut ordered, mut by_value, mut thinned) = (0, 0, 0);
    for seed in seeds(60) {
        let model = rotating(&mut Dice::new(seed));
        let (all, cases) = (
            count(&model),
            in_a_long_turn(|turn| orbits::cases(&model, Goal::Count(None), &|_| Ok(vec![]), turn)).unwrap(),
        );
        if let Some((_, first)) = cases.first() {
            *(if first.constraints.len() > model.constraints.len() { &mut ordered } else { &mut by_value }) += 1;
            assert_eq!(cases.iter().map(|(weight, case)| weight * count(case)).sum::<BigUint>(), all, "{model}");
        }
        let (mut broken, symmetries) = (model.clone(), symmetries(&model, false).unwrap());
        leaders::break_symmetries(&mut broken, &symmetries);
        let [solutions, leaders] = [&model, &broken].map(|it| {
            let (mut found, stop) = (BTreeSet::new(), &Stop::default());
            let mut it = it.clone();
            it.variables.iter_mut().filter(|it| it.role == Role::Helper).for_each(|helper| helper.role = Role::Hidden);
            let mut scheduler = Lineup::new(&Arc::new(it), EngineChoice::Search).scheduler;
            let mut note = |values: &[i64]| {
                found.insert(values[..model.variables.len()].to_vec());
                std::ops::ControlFlow::Continue(())
            };
            scheduler.list(Query { assume: &[], budget: None, stop }, None, &mut note).unwrap();
            found
        });
        thinned += usize::from(leaders.len() < solutions.len());
        let mut reached = BTreeSet::new();
        for first in &solutions {
            assert!(reached.contains(first) || leaders.contains(first), "{first:?} is lost in\n{broken}");
            let mut pending = vec![first.clone()];
            while let Some(values) = pending.pop() {
                if reached.insert(values.clone()) {
                    pending.extend(symmetries.group.generators.iter().map(|it| image(&symmetries, it, &values)));
                }
            }
        }
    }
    assert!(ordered > 0 && by_value > 0 && thinned > 0);
}
