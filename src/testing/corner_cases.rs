//! Faults that random mixtures seldom reach: one constraint on awkward values, asked about under every single fact.

use crate::engine::lineup::{EngineChoice, Lineup};
use crate::engine::{Query, search};
use crate::model::{Constraint, Figure, IntSet, Lit, Mode, Model, Origin, Relation, Role, Shape, Test, Var};
use crate::stop::Stop;
use crate::testing::models::{distinct, grid, linear};
use crate::testing::{Dice, seeds};
use std::sync::Arc;

const SMALL: [i64; 9] = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
/// On both sides of the ends of a word.
const SPREAD: [i64; 9] = [-130, -64, -63, -1, 0, 63, 64, 65, 200];

fn model_of(domains: impl IntoIterator<Item = IntSet>, shapes: impl IntoIterator<Item = Shape>) -> Arc<Model> {
    let mut model = Model::default();
    domains.into_iter().for_each(|domain| _ = model.add_variable(domain, Role::Visible));
    model.constraints.extend(shapes.into_iter().map(|shape| Constraint {
        shape,
        mode: Mode::Always,
        origin: Origin::Rule(0),
    }));
    Arc::new(model)
}

/// The search's general method and learning must each give these counts under these facts.
fn assert_counts(model: &Arc<Model>, questions: &[(Vec<Lit>, usize)]) {
    let stop = &Stop::default();
    let general = search::variants(model).swap_remove(0);
    for (name, mut engine) in [general, ("learn".into(), Lineup::new(model, EngineChoice::Learn).scheduler)] {
        for (assume, right) in questions {
            let count = engine.count(Query { assume, budget: None, stop }, None).unwrap();
            assert_eq!(count, (*right).into(), "{name}, assuming {assume:?} in\n{model}");
        }
    }
}

/// The choices of one candidate for each variable that meet every constraint.
fn solutions_among(model: &Model, candidates: impl Iterator<Item = Vec<i64>>) -> Vec<Vec<i64>> {
    let mut choices = candidates.fold(vec![vec![]], |starts: Vec<Vec<i64>>, values| {
        starts.iter().flat_map(|start| values.iter().map(move |&value| [start, &[value][..]].concat())).collect()
    });
    choices.retain(|values| model.constraints.iter().all(|constraint| constraint.holds(values)));
    choices
}

fn all_solutions(model: &Model) -> Vec<Vec<i64>> {
    solutions_among(model, model.variables.iter().map(|variable| variable.domain.iter().collect()))
}

fn question(solutions: &[Vec<i64>], assume: Vec<Lit>) -> (Vec<Lit>, usize) {
    let count = solutions.iter().filter(|values| assume.iter().all(|lit| lit.holds(values))).count();
    (assume, count)
}

fn lone_constraint(seed: u64) -> Arc<Model> {
    let mut dice = Dice::new(seed);
    let mut some = |pool: &[i64]| -> IntSet { (0..6).map(|_| dice.pick(pool)).collect() };
    let spread = [some(&SPREAD), some(&SPREAD), some(&SPREAD)];
    let (small, products) = ([some(&SMALL), some(&SMALL)], some(&[-9, -6, -4, -3, -2, 0, 1, 2, 4, 6, 9, 16]));
    match seed % 6 {
        0 => {
            let element = Shape::Element { index: 3, items: vec![(0, 0), (1, 1)], result: 2 };
            model_of(spread.into_iter().chain([IntSet::range(0, 1)]), [element])
        }
        1 => model_of(spread, [Shape::Extreme { largest: dice.chance(0.5), items: vec![0, 1], result: 2 }]),
        2 => model_of(small.into_iter().chain([products]), [Shape::Product { left: 0, right: 1, result: 2 }]),
        3 => model_of([IntSet::range(-4, 4), products], [Shape::Product { left: 0, right: 0, result: 1 }]),
        4 => model_of(small, [linear(vec![(1, 0), (-1, 1)], Relation::NotEqual, dice.int(-2, 2))]),
        _ => {
            let circuit = Shape::Circuit { next: vec![0, 1, 2, 3], codes: dice.shuffled(0..4) };
            model_of((0..4).map(|_| (0..6).map(|_| dice.int(0, 3)).collect()), [circuit])
        }
    }
}

#[test]
fn a_lone_constraint_agrees_with_brute_force_under_every_fact() {
    for model in seeds(90).map(lone_constraint) {
        let solutions = all_solutions(&model);
        let mut questions = vec![question(&solutions, vec![])];
        for (var, variable) in (0..).zip(&model.variables) {
            for value in variable.domain.iter() {
                let facts = [Test::Is, Test::AtMost, Test::Above].map(|test| Lit { var, test, value });
                questions.extend(facts.map(|fact| question(&solutions, vec![fact])));
            }
        }
        assert_counts(&model, &questions);
    }
}

#[test]
fn a_set_with_a_gap_confines_a_long_domain() {
    let gapped = IntSet::range(0, 2500).union(&IntSet::range(2510, 5000));
    let mut model = model_of([IntSet::range(0, 5000), IntSet::range(0, 1)], [Shape::In(0, gapped)]);
    Arc::make_mut(&mut model).constraints[0].mode = Mode::If(Lit::is(1, 1));
    let about_the_gap = [(Test::Above, 2495), (Test::AtMost, 2515)].map(|(test, value)| Lit { var: 0, test, value });
    assert_counts(&model, &[question(&all_solutions(&model), about_the_gap.into())]);
}

/// A conditional rule prunes nothing beforehand, so it can be shown any choice at once.
#[test]
fn a_conditional_circuit_judges_every_whole_choice() {
    let domains = || vec![IntSet::range(0, 3); 4].into_iter().chain([IntSet::range(0, 1)]);
    let mut model = model_of(domains(), [Shape::Circuit { next: vec![0, 1, 2, 3], codes: vec![0, 1, 2, 3] }]);
    Arc::make_mut(&mut model).constraints[0].mode = Mode::If(Lit::is(4, 1));
    let solutions = all_solutions(&model);
    assert_eq!(solutions.len(), 256 + 6);
    let whole = |values: Vec<i64>| question(&solutions, (0..).zip(values).map(|(var, it)| Lit::is(var, it)).collect());
    assert_counts(&model, &all_solutions(&model_of(domains(), [])).into_iter().map(whole).collect::<Vec<_>>());
}

#[test]
fn a_value_that_one_item_alone_can_take_is_placed_beyond_the_first_word() {
    const ITEMS: Var = 70;
    const GIVEN: Var = 66;
    let model = model_of((0..ITEMS).map(|_| IntSet::range(0, i64::from(ITEMS) - 1)), [distinct(0..ITEMS)]);
    let left: Vec<i64> = (GIVEN..ITEMS).map(i64::from).collect();
    let solutions =
        solutions_among(&model, (0..ITEMS).map(|var| if var < GIVEN { vec![var.into()] } else { left.clone() }));
    let denied_to_all_but_one = |&value: &i64| {
        let given = (0..GIVEN).map(|var| Lit::is(var, var.into()));
        question(&solutions, given.chain((GIVEN + 1..ITEMS).map(|var| !Lit::is(var, value))).collect())
    };
    assert_counts(&model, &left.iter().map(denied_to_all_but_one).collect::<Vec<_>>());
}

/// Without clues, many loops are refused because they would leave an edge out, and learning must say which.
#[test]
fn the_loops_of_an_open_grid_are_counted() {
    for (rows, cols, loops) in [(3, 3, 13), (4, 4, 213), (4, 5, 1049)] {
        let graph = grid(rows, cols);
        let edges: Vec<Lit> = (0..graph.edges.len() as Var).map(|var| Lit::is(var, 1)).collect();
        let domains = vec![IntSet::range(0, 1); edges.len()];
        assert_counts(&model_of(domains, [Shape::Edges { graph, edges, figure: Figure::Loop }]), &[(vec![], loops)]);
    }
}
