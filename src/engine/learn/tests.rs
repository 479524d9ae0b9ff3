use super::{Answer, Learn, Oracle, Preference, Raising, Source};
use crate::engine::Query;
use crate::engine::lineup::{EngineChoice, Lineup};
use crate::engine::method::{Goal, Known, Method, Report, Resources, Solutions, Status, Turn};
use crate::engine::schedule::{Entry, Favourite, Kind, Roster, Scheduler};
use crate::model::{
    Constraint, Figure, Graph, IntSet, Joints, Judge, Linear, Lit, Mode, Model, Origin, Region, Relation, Role, Rows,
    Shape, Terrain, Var, Verdict,
};
use crate::stop::{Stop, Stopped};
use crate::testing::harness;
use crate::testing::models::for_cases;
use crate::testing::{Dice, seeds};
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

type Test<'a> = &'a dyn Fn(&[i64]) -> bool;

fn model_of(domains: impl IntoIterator<Item = IntSet>) -> Model {
    let mut model = Model::default();
    domains.into_iter().for_each(|domain| _ = model.add_variable(domain, Role::Visible));
    model
}

fn post(model: &mut Model, mode: Mode, shape: Shape) {
    model.constraints.push(Constraint { shape, mode, origin: Origin::Rule(0) });
}

fn linear(terms: Vec<(i64, Var)>, relation: Relation, total: i64) -> Shape {
    Shape::Linear(Linear { terms, lits: vec![], relation, total })
}

/// Learning alone, without its symmetries broken.
fn prepare(model: Model) -> Scheduler {
    let model = Arc::new(model);
    let source = Source::new(&model);
    let entries = vec![Entry::new(Kind::Learn, 0, move || Learn::new(&source, 1000))];
    Scheduler::new(Roster::new(&model, entries, Favourite::Learning, 1))
}

fn count(model: &Model) -> BigUint {
    let stop = Stop::default();
    let mut engine = prepare(model.clone());
    engine.count(Query { assume: &[], budget: None, stop: &stop }, None).unwrap()
}

/// For models that are too large for the random ones to stand for, but can still be gone through.
fn count_by_trying_everything(model: &Model) -> BigUint {
    let mut choices = vec![vec![]];
    for variable in &model.variables {
        let extended =
            |start: &Vec<i64>| variable.domain.iter().map(|value| [&start[..], &[value]].concat()).collect::<Vec<_>>();
        choices = choices.iter().flat_map(extended).collect();
    }
    choices.iter().filter(|values| model.constraints.iter().all(|it| it.holds(values))).count().into()
}

#[test]
fn agrees_with_brute_force() {
    harness::examine(960, |model| Lineup::new(model, EngineChoice::Learn));
}

#[test]
fn the_oracle_gives_a_solution_or_a_true_core_and_its_probe_loses_no_solution() {
    for_cases(115, |case| {
        let (mut dice, stop) = (Dice::new(case.seed), Stop::default());
        let mut oracle = Oracle::new(&case.model, &stop).unwrap();
        for round in 0..6 {
            let (assume, any_of) = (case.assumptions(&mut dice), case.assumptions(&mut dice));
            let query = Query { assume: &assume, budget: None, stop: &stop };
            match round {
                2 => oracle = oracle.fork(),
                3 => oracle.prefer(&mut Preference::of(any_of.clone()), &stop).unwrap(),
                _ => {}
            }
            let passing = |assume: &[Lit], passes: Test| -> Vec<Vec<i64>> {
                case.solutions_under(assume).filter(|values| passes(values)).cloned().collect()
            };
            let has_one = |values: &[i64]| any_of.iter().any(|lit| lit.holds(values));
            let answers: [(_, Test); 2] =
                [(oracle.solve_with(query, &any_of), &has_one), (oracle.solve(query), &|_| true)];
            for (answer, passes) in answers {
                match answer.unwrap() {
                    Answer::Solution(values) => assert!(passing(&assume, passes).contains(&values)),
                    Answer::Core(core) => {
                        assert!(core.iter().all(|it| assume.contains(it)) && passing(&core, passes).is_empty());
                    }
                }
            }
            let domains = oracle.probe(query).unwrap();
            for values in passing(&assume, &|_| true) {
                assert!(domains.as_ref().unwrap().iter().zip(values).all(|(set, value)| set.contains(value)));
            }
        }
        Ok(())
    });
}

#[test]
fn a_probe_propagates_and_does_not_guess() {
    let (mut model, stop) = (model_of(vec![IntSet::range(1, 3); 3]), Stop::default());
    post(&mut model, Mode::Always, Shape::Distinct(vec![(0, 0), (1, 0), (2, 0)]));
    let mut oracle = Oracle::new(&Arc::new(model), &stop).unwrap();
    let probe = oracle.probe(Query { assume: &[Lit::is(0, 1)], budget: None, stop: &stop });
    assert_eq!(probe, Ok(Some(vec![IntSet::single(1), IntSet::range(2, 3), IntSet::range(2, 3)])));
}

#[test]
fn sums_with_heavy_weights_agree_with_brute_force_in_every_mode() {
    for seed in 0..9 {
        let mut dice = Dice::new(seed);
        let mut model = model_of([IntSet::range(0, 1)].into_iter().chain(vec![IntSet::range(-1, 1); 7]));
        model.add_variable(IntSet::range(0, 2), Role::Visible);
        let terms: Vec<_> = (1..9).map(|var| (dice.size(1, 900) as i64 * dice.pick(&[-1, 1]), var)).collect();
        let total = terms.iter().map(|term| term.0 * dice.pick(&[0, 1])).sum();
        let relation = [Relation::Equal, Relation::NotEqual, Relation::AtMost][seed as usize % 3];
        let mode = [Mode::Always, Mode::If(Lit::is(0, 1)), Mode::Iff(Lit::is(0, 1))][seed as usize / 3];
        post(&mut model, mode, linear(terms, relation, total));
        post(&mut model, Mode::Always, linear(vec![(1, 1), (1, 2), (1, 3), (1, 4)], Relation::Equal, 2));
        assert_eq!(count(&model), count_by_trying_everything(&model), "seed {seed}");
    }
}

#[test]
fn areas_that_each_hold_a_mark_agree_with_brute_force() {
    let across = (0..12).filter(|node| node % 4 < 3).map(|node| (node, node + 1));
    let graph = Arc::new(Graph::new(12, across.chain((0..8).map(|node| (node, node + 4))).collect()));
    let cells = Joints::Alike((0..12).collect());
    let mut solutions = BigUint::ZERO;
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let marked = [dice.size(0, 3) as u32, dice.size(6, 11) as u32];
        let marks: Arc<[u32]> = (0..12).map(|node| u32::from(marked.contains(&node))).collect();
        let mut model = model_of(marks.iter().map(|&mark| IntSet::range(mark.into(), 1)));
        let units = [0, 1].map(|value| model.add_variable(IntSet::single(value), Role::Helper));
        let [ones, marks] = [vec![units[1]; 12], marks.iter().map(|&mark| units[mark as usize]).collect()]
            .map(|weights| Terrain::new(graph.clone(), cells.clone(), weights));
        let region = |anchor, terrain: &Arc<Terrain>, total| {
            Shape::Region(Region { terrain: terrain.clone(), anchor, cap: i64::MAX, total })
        };
        for anchor in marked {
            let least = dice.size(1, 4) as i64;
            let size = model.add_variable(IntSet::range(least, least + dice.pick(&[0, 2])), Role::Helper);
            post(&mut model, Mode::Always, region(anchor, &ones, size));
        }
        let total = model.add_variable(IntSet::single(dice.pick(&[1, 1, 2])), Role::Helper);
        (0..12).for_each(|node| post(&mut model, Mode::If(Lit::is(node, 1)), region(node, &marks, total)));
        let counted = count(&model);
        assert_eq!(counted, count_by_trying_everything(&model), "seed {seed}");
        solutions += counted;
    }
    assert!(solutions > 100u8.into());
}

#[test]
fn thousands_of_solutions_are_listed_once_each_whatever_their_hidden_witnesses() {
    let (mut model, stop) = (model_of(vec![IntSet::range(1, 7); 7]), Stop::default());
    model.variables[5..].iter_mut().for_each(|variable| variable.role = Role::Hidden);
    post(&mut model, Mode::Always, Shape::Distinct((0..7).map(|var| (var, 0)).collect()));
    let mut listed = vec![];
    let mut visit = |values: &[i64]| {
        listed.push(values[..5].to_vec());
        ControlFlow::Continue(())
    };
    let mut engine = prepare(model);
    engine.list(Query { assume: &[], budget: None, stop: &stop }, None, &mut visit).unwrap();
    assert_eq!((listed.len(), listed.iter().collect::<BTreeSet<_>>().len()), (2520, 2520));
}

#[test]
fn wide_variables_are_reasoned_about_and_not_walked_through() {
    let wide = IntSet::range(-1 << 59, 1 << 59);
    let mut circular = model_of(vec![wide.clone(); 2]);
    post(&mut circular, Mode::Always, linear(vec![(1, 0), (-1, 1)], Relation::AtMost, -1));
    post(&mut circular, Mode::Always, linear(vec![(-1, 0), (1, 1)], Relation::AtMost, -1));
    assert_eq!(count(&circular), BigUint::ZERO);
    assert_eq!(count(&model_of([IntSet::range(i64::MIN, i64::MAX)])), BigUint::from(1u128 << 64));

    let (mut model, stop, mut best) = (model_of([wide]), Stop::default(), None);
    post(&mut model, Mode::Always, linear(vec![(-3, 0)], Relation::AtMost, 1_000_000_000_000));
    model.objective = Some(0);
    let mut visit = |values: &[i64]| {
        best = Some(values[0]);
        ControlFlow::Continue(())
    };
    let mut engine = prepare(model);
    engine.minimize(Query { assume: &[], budget: None, stop: &stop }, &mut visit).unwrap();
    assert_eq!(best, Some(-333_333_333_333));
}

#[test]
fn equations_on_wide_variables_are_refuted_by_their_remainders() {
    let (mut model, stop) = (model_of(vec![IntSet::range(0, 50_000); 4]), Stop::default());
    post(&mut model, Mode::Always, linear(vec![(1, 0), (1, 1), (-2, 2)], Relation::Equal, 0));
    post(&mut model, Mode::Always, linear(vec![(1, 0), (-1, 1), (-2, 3)], Relation::Equal, 1));
    assert_eq!(
        prepare(model).count(Query { assume: &[], budget: Some(100_000), stop: &stop }, None),
        Ok(BigUint::ZERO)
    );
}

/// Three jobs, each of which visits three machines. The objective is the last start.
fn job_shop(dice: &mut Dice) -> Model {
    let mut model = model_of(vec![IntSet::range(0, 40); 9]);
    let lengths: Vec<i64> = (0..9).map(|_| dice.int(1, 4)).collect();
    let machines: Vec<u32> = (0..3).flat_map(|_| dice.shuffled(0..3)).collect();
    let before = |a: Var, b: Var| linear(vec![(1, a), (-1, b)], Relation::AtMost, -lengths[a as usize]);
    for (a, b) in (0..9).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if a / 3 == b / 3 {
            post(&mut model, Mode::Always, before(a, b));
        } else if machines[a as usize] == machines[b as usize] {
            let is_first = Lit::is(model.add_variable(IntSet::range(0, 1), Role::Helper), 1);
            post(&mut model, Mode::Iff(is_first), before(a, b));
            post(&mut model, Mode::If(!is_first), before(b, a));
        }
    }
    let result = model.add_variable(IntSet::range(0, 40), Role::Helper);
    post(&mut model, Mode::Always, Shape::Extreme { largest: true, items: vec![2, 5, 8], result });
    Model { objective: Some(result), ..model }
}

#[test]
fn what_is_learnt_from_bounds_loses_no_schedule() {
    let stop = &Stop::default();
    for seed in 0..12 {
        let model = job_shop(&mut Dice::new(seed));
        let (last, mut best) = (model.objective.unwrap(), 0);
        let mut searching = Lineup::new(&Arc::new(model.clone()), EngineChoice::Search).scheduler;
        let mut learning = prepare(model);
        let mut visit = |values: &[i64]| {
            best = values[last as usize];
            ControlFlow::Continue(())
        };
        learning.minimize(Query { assume: &[], budget: None, stop }, &mut visit).unwrap();
        for bound in [best - 1, best] {
            let query = Query { assume: &[Lit::at_most(last, bound)], budget: None, stop };
            let counts = [&mut searching, &mut learning].map(|engine| engine.count(query, Some(2000)).unwrap());
            assert_eq!((&counts[0], counts[0] == BigUint::ZERO), (&counts[1], bound < best), "seed {seed}");
        }
    }
}

#[test]
fn many_wide_variables_are_kept_distinct() {
    let mut model = model_of((0..28).map(IntSet::single).chain(vec![IntSet::range(0, 1 << 40); 2]));
    post(&mut model, Mode::Always, Shape::Distinct((0..30).map(|var| (var, 0)).collect()));
    post(&mut model, Mode::Always, linear(vec![(1, 28), (1, 29)], Relation::Equal, 60));
    assert_eq!(count(&model), 4u8.into());
}

#[test]
fn a_budget_ends_a_hard_proof() {
    let (mut model, stop) = (model_of(vec![IntSet::range(1, 14); 15]), Stop::default());
    for (a, b) in (0..15).flat_map(|a| (0..a).map(move |b| (a, b))) {
        post(&mut model, Mode::Always, linear(vec![(1, a), (-1, b)], Relation::NotEqual, 0));
    }
    let mut engine = prepare(model);
    assert_eq!(engine.count(Query { assume: &[], budget: Some(5000), stop: &stop }, None), Err(Stopped::Budget));
}

#[test]
fn a_floor_under_a_long_count_is_met_with_little_search() {
    let (mut model, stop) = (model_of(vec![IntSet::range(0, 1); 3000]), Stop::default());
    for var in 1..3000 {
        post(&mut model, Mode::Always, Shape::Clause(vec![Lit::is(var - 1, 0), Lit::is(var, 0)]));
    }
    post(&mut model, Mode::Always, linear((0..3000).map(|var| (-1, var)).collect(), Relation::AtMost, -600));
    let mut oracle = Oracle::new(&Arc::new(model), &stop).unwrap();
    let answer = oracle.solve(Query { assume: &[], budget: Some(100_000), stop: &stop });
    assert!(matches!(answer, Ok(Answer::Solution(values)) if values.iter().sum::<i64>() >= 600));
}

#[test]
fn small_hitting_sets_agree_with_brute_force() {
    for seed in 0..6 {
        let (mut dice, mut model) = (Dice::new(seed), model_of(vec![IntSet::range(0, 1); 16]));
        let sets: Vec<Vec<Var>> = (0..16).map(|_| dice.shuffled(0..16)[..6].to_vec()).collect();
        for set in &sets {
            post(&mut model, Mode::Always, Shape::Clause(set.iter().map(|&var| Lit::is(var, 1)).collect()));
        }
        let size = model.add_variable(IntSet::range(0, 3 + seed as i64 % 3), Role::Helper);
        let sign = dice.pick(&[1, -1]);
        let terms = (0..16).map(|var| (sign, var)).chain([(-sign, size)]).collect();
        post(&mut model, Mode::Always, linear(terms, Relation::Equal, 0));
        let small = (0..1u32 << 16).filter(|picks| model.domain(size).contains(picks.count_ones().into()));
        let hitting = small.filter(|picks| sets.iter().all(|set| set.iter().any(|var| picks >> var & 1 == 1)));
        assert_eq!(count(&model), hitting.count().into(), "seed {seed}");
    }
}

#[test]
fn permutations_whose_values_follow_each_other_agree_with_brute_force() {
    for seed in 0..12 {
        let (mut dice, mut model) = (Dice::new(seed), model_of(vec![IntSet::range(0, 4 + i64::from(seed == 0)); 5]));
        post(&mut model, Mode::Always, Shape::Distinct((0..5).map(|var| (var, 0)).collect()));
        let excuse = Lit::is(model.add_variable(IntSet::range(0, 1), Role::Helper), 1);
        post(&mut model, Mode::Iff(excuse), Shape::In(0, IntSet::range(1, 2)));
        for (var, value) in (0..5).flat_map(|var| (0..4).map(move |value| (var, value))) {
            let places = dice.shuffled(0..5).into_iter().take(dice.size(3, 5)).map(|next| Lit::is(next, value + 1));
            let condition = (dice.size(0, 12) > 0).then_some(!Lit::is(var, value));
            post(
                &mut model,
                Mode::Always,
                Shape::Clause(places.chain(condition).chain((var < 2).then_some(excuse)).collect()),
            );
        }
        assert_eq!(count(&model), count_by_trying_everything(&model), "seed {seed}");
    }
}

#[test]
fn a_regular_table_agrees_with_brute_force_in_every_mode() {
    let triples = (0..216).map(|n: i64| [n / 36, n / 6 % 6, n % 6]);
    let cells = triples.flat_map(|[a, b, c]| [a, b, c, a.max(b).max(c)]).collect();
    let rows = Arc::new(Rows { width: 4, cells });
    for mode in [Mode::Always, Mode::If(Lit::is(4, 1)), Mode::Iff(Lit::is(4, 1))] {
        let mut model = model_of(vec![IntSet::range(0, 5); 4].into_iter().chain([IntSet::range(0, 1)]));
        post(&mut model, mode, Shape::Table(vec![0, 1, 2, 3], rows.clone()));
        post(&mut model, Mode::Always, linear(vec![(1, 0), (1, 3), (-2, 4)], Relation::Equal, 4));
        assert_eq!(count(&model), count_by_trying_everything(&model), "{mode:?}");
    }
}

/// Raises the flag and gives up, as an evaluation does when it is stopped.
struct Interrupted(Stop);

impl Judge for Interrupted {
    fn scope(&self) -> &[Var] {
        &[0]
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        if value(0).is_none() {
            return Verdict::Needs(0);
        }
        self.0.raise(Stopped::Interrupted);
        Verdict::Holds
    }
}

#[test]
fn an_evaluation_that_is_cut_short_gives_no_solution() {
    let (mut model, stop) = (model_of([IntSet::single(1)]), Stop::default());
    post(&mut model, Mode::Always, Shape::Evaluate(Arc::new(Interrupted(stop.clone()))));
    let mut oracle = Oracle::new(&Arc::new(model), &stop).unwrap();
    assert_eq!(oracle.solve(Query { assume: &[], budget: None, stop: &stop }), Err(Stopped::Interrupted));
}

#[test]
fn loops_through_a_node_with_many_edges_are_counted() {
    // A wheel with 30 spokes has its rim, and a loop for each way to leave the hub by one spoke and return by another.
    let edges: Vec<_> = (0..30).flat_map(|node| [(node, 30), (node, (node + 1) % 30)]).collect();
    let mut model = model_of(vec![IntSet::range(0, 1); edges.len()]);
    let (graph, edges) = (Arc::new(Graph::new(31, edges)), (0..60).map(|var| Lit::is(var, 1)).collect());
    post(&mut model, Mode::Always, Shape::Edges { graph, edges, figure: Figure::Loop });
    assert_eq!(count(&model), (1 + 30 * 29u32).into());
}

#[test]
fn the_relaxation_bounds_an_assignment_and_keeps_its_optimum() {
    let (mut dice, stop) = (Dice::new(7), Stop::default());
    let mut surrogates = 0;
    for _ in 0..8 {
        let mut model = model_of(vec![IntSet::range(0, 5); 6]);
        let costs: Vec<Vec<i64>> = (0..6).map(|_| (0..6).map(|_| dice.int(-40, 90)).collect()).collect();
        post(&mut model, Mode::Always, Shape::Distinct((0..6).map(|var| (var, 0)).collect()));
        let total = model.add_variable(IntSet::range(-240, 540), Role::Helper);
        let places = (0..6).flat_map(|var| (0..6).map(move |value| (var, value)));
        let lits = places.map(|(var, value)| (costs[var as usize][value as usize], Lit::is(var, value))).collect();
        let sum = Linear { terms: vec![(-1, total)], lits, relation: Relation::Equal, total: 0 };
        post(&mut model, Mode::Always, Shape::Linear(sum));
        model.objective = Some(total);

        // By the set of values that the first variables have taken.
        let mut least = [0; 64];
        for taken in 1..64_usize {
            let last = (0..6).filter(|value| taken >> value & 1 == 1);
            let row = &costs[taken.count_ones() as usize - 1];
            least[taken] = last.map(|value| least[taken ^ 1 << value] + row[value]).min().unwrap();
        }
        let (mut engine, mut best) = (prepare(model), None);
        let mut visit = |values: &[i64]| {
            best = Some(values[total as usize]);
            ControlFlow::Continue(())
        };
        engine.minimize(Query { assume: &[], budget: None, stop: &stop }, &mut visit).unwrap();
        assert_eq!(best, Some(least[63]));
        surrogates += engine.record().figures.iter().find(|it| it.1 == "surrogates").unwrap().2;
    }
    assert!(surrogates >= 8, "{surrogates}");
}

#[test]
fn families_of_equal_sums_keep_their_solutions() {
    for mut dice in seeds(60).map(Dice::new) {
        let mut model = model_of((0..6).map(|_| IntSet::range(dice.pick(&[-1, 0, 1]), 2)));
        let vars = dice.shuffled(0..6);
        let lengths: &[usize] = dice.pick(&[&[2, 2, 2][..], &[1, 2, 3], &[2, 2, 1, 1]]);
        let mut terms = vars.into_iter().map(|var| (dice.pick(&[1, 1, 2]), var));
        let sides: Vec<Vec<(i64, Var)>> = lengths.iter().map(|&length| terms.by_ref().take(length).collect()).collect();
        for (a, b) in dice.some([(0, 1), (2, 1), (0, 2), (sides.len() - 1, 0)], 0.8) {
            let terms = sides[a].iter().copied().chain(sides[b].iter().map(|term| (-term.0, term.1)));
            post(&mut model, Mode::Always, linear(terms.collect(), Relation::Equal, dice.pick(&[0, 0, 1, -1])));
        }
        let choice = |number: i64| (0..6).map(|place| (number >> (2 * place)) % 4 - 1).collect::<Vec<_>>();
        let holds = |values: &Vec<i64>| {
            model.variables.iter().zip(values).all(|(variable, &value)| variable.domain.contains(value))
                && model.constraints.iter().all(|it| it.holds(values))
        };
        assert_eq!(count(&model), (0..4096).map(choice).filter(holds).count().into());
    }
}

/// A rival would often finish first, and hide a floor that is too high.
#[test]
fn raising_the_floor_alone_finds_the_optimum_or_withdraws_below_it() {
    let finished = std::sync::atomic::AtomicU32::new(0);
    for_cases(600, |case| {
        let (Some(make), Some(objective)) = (Raising::maker(&case.model, 1), case.model.objective) else {
            return Ok(());
        };
        let (mut method, stop, facts) = (make(), Stop::default(), case.assumptions(&mut Dice::new(case.seed)));
        let least = case.solutions_under(&facts).map(|values| values[objective as usize]).min();
        let (known, mut best, mut status) = (Known::default(), None, Status::Unfinished);
        method.start(Goal::Minimize, &facts);
        while status == Status::Unfinished {
            let report = Report::new(Solutions::new(case.model.variables.len(), None));
            let budget = method.least_turn().max(3);
            let mut turn = Turn { budget, resources: Resources::default(), known: &known, stop: &stop, report };
            status = method.resume(&mut turn).unwrap();
            for values in turn.report.solutions.iter() {
                assert!(case.solutions_under(&facts).any(|solution| solution == values));
                best = Some(values[objective as usize]);
            }
            assert!(least.is_none_or(|least| turn.report.floor.min(best.unwrap_or(i64::MAX)) <= least));
        }
        if status == Status::Finished {
            assert_eq!(best, least);
            finished.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
        Ok(())
    });
    assert!(finished.into_inner() > 0);
}
