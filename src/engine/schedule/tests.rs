use crate::engine::Query;
use crate::engine::lineup::{EngineChoice, Lineup};
use crate::model::{Constraint, IntSet, Mode, Model, Origin, Relation, Role, Var};
use crate::stop::Stop;
use crate::testing::harness;
use crate::testing::models::{distinct, linear};
use std::ops::ControlFlow;
use std::sync::Arc;

#[test]
fn the_whole_race_agrees_with_brute_force() {
    harness::examine(480, |model| Lineup::new(model, EngineChoice::Auto));
}

/// Permutations with no two values as far apart as their places, and a weighted sum of them to minimise.
fn long_enough_to_divide() -> Arc<Model> {
    let (mut model, size): (Model, Var) = (Model::default(), 9);
    (0..size).for_each(|_| _ = model.add_variable(IntSet::range(1, size.into()), Role::Visible));
    let total = model.add_variable(IntSet::range(0, 1000), Role::Helper);
    let terms = (0..size).map(|var| (1 + i64::from(var % 3), var)).chain([(-1, total)]).collect();
    let mut shapes =
        vec![(linear(terms, Relation::Equal, 0), Origin::Definition), (distinct(0..size), Origin::Rule(0))];
    for (x, y, sign) in (0..size).flat_map(|y| (0..y).flat_map(move |x| [(x, y, 1), (x, y, -1)])) {
        shapes.push((linear(vec![(1, x), (-1, y)], Relation::NotEqual, sign * i64::from(y - x)), Origin::Rule(0)));
    }
    model.constraints.extend(shapes.into_iter().map(|(shape, origin)| Constraint {
        shape,
        mode: Mode::Always,
        origin,
    }));
    Arc::new(Model { objective: Some(total), ..model })
}

#[test]
fn every_task_has_the_same_output_on_1_2_and_7_threads() {
    let (model, stop) = (long_enough_to_divide(), &Stop::default());
    for engine in [EngineChoice::Auto, EngineChoice::Search, EngineChoice::Learn] {
        let output = |threads| {
            let (mut scheduler, query) =
                (Lineup::new(&model, engine).scheduler, Query { assume: &[], budget: None, stop });
            scheduler.resources.threads = threads;
            let mut shown = vec![];
            let mut show = |values: &[i64]| {
                shown.push(values.to_vec());
                ControlFlow::Continue(())
            };
            scheduler.fork().list(query, None, &mut show).unwrap();
            scheduler.fork().minimize(query, &mut show).unwrap();
            (scheduler.count(query, None).unwrap(), shown)
        };
        let (count, shown) = output(1);
        assert_eq!(count, 352u32.into());
        assert_eq!(shown[..352].iter().collect::<std::collections::BTreeSet<_>>().len(), 352);
        assert_eq!(shown.last().map(|values| values[9]), shown[..352].iter().map(|values| values[9]).min());
        assert!([2, 7].into_iter().all(|threads| output(threads) == (count.clone(), shown.clone())), "{engine:?}");
    }
}
