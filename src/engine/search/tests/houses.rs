use super::{Kernels, Source, Vectors, keeping_to};
use crate::engine::Query;
use crate::model::{Constraint, IntSet, Mode, Model, Origin, Relation, Role, Shape, Var};
use crate::stop::Stop;
use crate::testing::harness;
use crate::testing::models::{distinct, for_family, linear};
use crate::testing::{Dice, seeds};
use std::cell::Cell;
use std::sync::Arc;

fn kernels(houses: bool) -> Kernels {
    Kernels { vectors: Vectors::chosen(), options: false, houses, layers: false, compares: false }
}

fn suits(model: &Arc<Model>) -> bool {
    let (source, stop) = (Source::with(model, kernels(true)), &Stop::default());
    source.prepared(stop).unwrap().is_some_and(|prepared| prepared.housed(stop).unwrap().is_some())
}

#[test]
fn houses_agree_with_brute_force() {
    let suited = Cell::new(0);
    for_family("houses", 500, |case| {
        let mut case = case.clone();
        Arc::make_mut(&mut case.model).objective = None;
        suited.set(suited.get() + u32::from(suits(&case.model)));
        harness::examine_on(&case, |model| keeping_to(kernels(true), model))
    });
    assert!(suited.get() > 100, "only {} models suited houses", suited.get());
}

/// A Sudoku with few givens, cut into cages, arrows, and lines whose spread is limited.
fn variant_sudoku(dice: &mut Dice) -> Model {
    let digits = dice.shuffled(1..=9);
    let answer: Vec<i64> = (0..81).map(|cell| digits[(cell / 9 * 3 + cell / 27 + cell) % 9]).collect();
    let (mut model, mut shapes) = (Model::default(), vec![]);
    for &digit in &answer {
        model.add_variable(if dice.chance(0.12) { IntSet::single(digit) } else { IntSet::range(1, 9) }, Role::Visible);
    }
    let houses: [fn(Var) -> Var; 3] = [|cell| cell / 9, |cell| cell % 9, |cell| cell / 27 * 3 + cell % 9 / 3];
    for house in houses {
        shapes.extend((0..9).map(|number| distinct((0..81).filter(|&cell| house(cell) == number))));
    }
    let snake: Vec<Var> = (0..81).map(|at| at % 27 / 3 + (at / 27 * 3 + at % 3) * 9).collect();
    let mut rest = &snake[..];
    while let Some((cells, later)) = rest.split_at_checked(dice.size(2, 5)) {
        let values = cells.iter().map(|&cell| answer[cell as usize]);
        let first = dice.pick(&[1, 1, -1, 2]);
        let terms: Vec<_> = cells.iter().map(|&cell| (if cell == cells[0] { first } else { 1 }, cell)).collect();
        if dice.chance(0.75) {
            let total = terms.iter().zip(values).map(|(term, value)| term.0 * value).sum();
            shapes.push(linear(terms, Relation::Equal, total));
        } else {
            let [least, most] = [false, true].map(|largest| {
                let result = model.add_variable(IntSet::range(1, 9), Role::Helper);
                shapes.push(Shape::Extreme { largest, items: cells.to_vec(), result });
                result
            });
            let spread = values.clone().max().unwrap() - values.min().unwrap();
            shapes.push(linear(vec![(1, most), (-1, least)], Relation::Equal, spread));
        }
        rest = later;
    }
    let rule = |shape| Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) };
    Model { constraints: shapes.into_iter().map(rule).collect(), ..model }
}

#[test]
fn houses_count_whole_variant_sudokus_as_the_general_method_does() {
    let mut solutions = 0;
    for seed in seeds(8) {
        let (model, stop) = (Arc::new(variant_sudoku(&mut Dice::new(seed))), &Stop::default());
        let count = |houses| {
            let query = Query { assume: &[], budget: None, stop };
            u32::try_from(keeping_to(kernels(houses), &model).scheduler.count(query, Some(500)).unwrap()).unwrap()
        };
        assert_eq!(count(true), count(false), "seed {seed}");
        solutions += if suits(&model) { count(true) } else { 0 };
    }
    assert!(solutions > 20, "houses found only {solutions} solutions");
}
