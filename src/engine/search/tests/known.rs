//! Models too large for brute force, whose answers are known. They reach the samples, plans and restarts.

use super::*;
use crate::engine::Query;
use crate::model::{Constraint, Mode, Origin, Relation, Shape, Var};
use crate::testing::models::{distinct, linear};
use num_bigint::BigUint;
use std::ops::ControlFlow;

fn unknowns(count: Var, min: i64, max: i64) -> Model {
    let mut model = Model::default();
    (0..count).for_each(|_| _ = model.add_variable(IntSet::range(min, max), Role::Visible));
    model
}

fn post(model: &mut Model, shape: Shape) {
    model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
}

fn pairs(count: Var) -> impl Iterator<Item = (Var, Var)> {
    (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

/// Permutations in which no two values are as far apart as their places.
fn without_diagonals(count: Var) -> Model {
    let mut model = unknowns(count, 1, count.into());
    post(&mut model, distinct(0..count));
    for (x, y) in pairs(count) {
        for sign in [1, -1] {
            post(&mut model, linear(vec![(1, x), (-1, y)], Relation::NotEqual, sign * i64::from(y - x)));
        }
    }
    model
}

/// Ascending marks whose differences all differ, with the last as small as can be.
fn with_distinct_differences(count: Var, longest: i64) -> Model {
    let mut model = unknowns(count, 0, longest);
    (1..count).for_each(|var| post(&mut model, linear(vec![(1, var - 1), (-1, var)], Relation::AtMost, -1)));
    for (x, y) in pairs(count) {
        let difference = model.add_variable(IntSet::range(-longest, longest), Role::Helper);
        post(&mut model, linear(vec![(1, y), (-1, x), (-1, difference)], Relation::Equal, 0));
    }
    let differences = count..model.variables.len() as Var;
    post(&mut model, distinct(differences));
    Model { objective: Some(count - 1), ..model }
}

fn engine(model: Model) -> Scheduler {
    let model = Arc::new(model);
    Scheduler::new(Roster::new(&model, entries(&Source::new(&model), 0), Favourite::Search, 50))
}

fn count(engine: &mut Scheduler, assume: &[Lit]) -> BigUint {
    engine.count(Query { assume, budget: None, stop: &Stop::default() }, None).unwrap()
}

/// The values that the objective takes on the way down.
fn descent(model: Model) -> Vec<i64> {
    let (objective, mut values) = (model.objective.unwrap() as usize, vec![]);
    let mut note = |solution: &[i64]| {
        values.push(solution[objective]);
        ControlFlow::Continue(())
    };
    engine(model).minimize(Query { assume: &[], budget: None, stop: &Stop::default() }, &mut note).unwrap();
    assert!(values.is_sorted_by(|a, b| a > b));
    values
}

fn has_used(engine: &Scheduler, figure: &str) -> bool {
    engine.record().figures.iter().any(|row| row.1 == figure)
}

#[test]
fn a_long_count_goes_to_layers_and_its_parts_add_up() {
    let mut engine = engine(without_diagonals(10));
    assert_eq!(count(&mut engine, &[]), 724u32.into());
    assert!(has_used(&engine, "nodes in layers"));
    let parts = Source::new(engine.model()).split(&[], 16, &Stop::default()).unwrap();
    assert_eq!(parts.len(), 16);
    assert_eq!(parts.iter().map(|part| count(&mut engine.fork(), part)).sum::<BigUint>(), 724u32.into());
}

#[test]
fn a_listing_that_changes_its_method_shows_each_solution_once() {
    let (mut engine, mut listed) = (engine(without_diagonals(10)), vec![]);
    let mut note = |values: &[i64]| {
        listed.push(values.to_vec());
        ControlFlow::Continue(())
    };
    engine.list(Query { assume: &[], budget: None, stop: &Stop::default() }, None, &mut note).unwrap();
    assert!(has_used(&engine, "nodes over options") && has_used(&engine, "nodes in layers"));
    assert_eq!((listed.len(), listed.iter().collect::<std::collections::BTreeSet<_>>().len()), (724, 724));
}

#[test]
fn facts_that_the_plan_of_the_whole_cannot_take_get_a_plan_of_their_own() {
    let mut engine = engine(without_diagonals(11));
    let halves = [Lit::is(5, 6), !Lit::is(5, 6)].map(|fact| count(&mut engine, &[fact]));
    assert_eq!(&halves[0] + &halves[1], 2680u32.into());
    assert!(has_used(&engine, "nodes in layers"));
}

fn assert_solved_within(budget: u64, model: &Model) {
    let (mut found, query) = (vec![], Query { assume: &[], budget: Some(budget), stop: &Stop::default() });
    let mut note = |values: &[i64]| {
        found = values.to_vec();
        ControlFlow::Break(())
    };
    engine(model.clone()).list(query, Some(1), &mut note).unwrap();
    assert!(model.constraints.iter().all(|constraint| constraint.holds(&found)));
}

#[test]
fn a_first_solution_comes_within_a_budget_where_the_whole_search_would_never_end() {
    assert_solved_within(100_000, &without_diagonals(120));
}

#[test]
fn a_long_sum_is_not_added_up_at_every_node() {
    let mut model = unknowns(30_000, 0, 3);
    post(&mut model, linear((0..30_000).map(|var| (1, var)).collect(), Relation::Equal, 1000));
    post(&mut model, Shape::Clause((0..30_000).map(|var| Lit::is(var, 2)).collect()));
    assert_solved_within(100_000, &model);
}

#[test]
fn bounds_travel_both_ways_along_a_long_chain() {
    let mut model = unknowns(30_000, 0, 30_000);
    (1..30_000).for_each(|var| post(&mut model, linear(vec![(1, var - 1), (-1, var)], Relation::AtMost, -1)));
    let general = General::new(&model, &Stop::default()).unwrap().unwrap();
    assert!((0..30_000).all(|var| general.store().to_set(var) == IntSet::range(var.into(), i64::from(var) + 1)));
}

#[test]
fn minimising_takes_turns_with_layers_and_ends_at_the_best() {
    assert_eq!(descent(with_distinct_differences(7, 70)).last(), Some(&25));
}

#[test]
fn a_wide_objective_is_not_walked_down_one_value_at_a_time() {
    let mut model = unknowns(1, 0, 1 << 50);
    let negated = model.add_variable(IntSet::range(-(1 << 50), 0), Role::Helper);
    post(&mut model, linear(vec![(1, 0), (1, negated)], Relation::Equal, 0));
    let values = descent(Model { objective: Some(negated), ..model });
    assert_eq!(values.last(), Some(&-(1 << 50)));
    assert!(values.len() < 2000);
}

#[test]
fn variables_that_nothing_constrains_multiply_a_count() {
    let mut model = unknowns(200, 0, 1);
    post(&mut model, distinct([0, 1]));
    assert_eq!(count(&mut engine(model), &[Lit::is(7, 1)]), BigUint::from(1u8) << 198);
}

#[test]
fn presolve_gathers_pairs_into_cliques() {
    let model = presolve::simplify(&without_diagonals(9), &Stop::default()).unwrap();
    let sizes = model.constraints.iter().map(|constraint| (constraint.shape.name(), constraint.scope().len()));
    assert!(sizes.eq([("distinct", 9); 3]));
}

#[test]
fn presolve_bounds_a_difference_by_the_distinct_gaps_within_it() {
    let model = presolve::simplify(&with_distinct_differences(4, 20), &Stop::default()).unwrap();
    assert!((4..10).map(|difference| model.domain(difference).min()).eq([1, 3, 1, 6, 3, 1]));
}

#[test]
fn presolve_finds_the_common_total_of_the_parts_of_a_permutation() {
    let mut model = unknowns(9, 1, 9);
    let total = model.add_variable(IntSet::range(3, 27), Role::Helper);
    post(&mut model, distinct(0..9));
    for first in [0, 3, 6] {
        post(&mut model, linear(vec![(1, first), (1, first + 1), (1, first + 2), (-1, total)], Relation::Equal, 0));
    }
    assert_eq!(presolve::simplify(&model, &Stop::default()).unwrap().domain(total).only(), Some(15));
}
