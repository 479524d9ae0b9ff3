//! The planner against a plain search that knows only the evaluator.

use super::random::random_spec;
use super::*;
use crate::diagnostic::Sources;
use crate::eval::{Evaluator, Frame};
use crate::files::NoFiles;
use crate::stop::{Stop, Stopped};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use std::collections::{BTreeMap, BTreeSet};

/// The most plans that are compared move by move.
const LISTED: usize = 12;

fn load(text: &str) -> Arc<Puzzle> {
    let (mut sources, stop) = (Sources::default(), Stop::default());
    let file = sources.add("test.puz", text);
    let loaded = crate::resolve::analyse(&mut sources, file, &NoFiles, &stop).unwrap().into_result();
    let (program, _) = loaded.unwrap_or_else(|mistakes| panic!("{text}\n{mistakes:?}"));
    Arc::new(Puzzle::load(Arc::new(program), &[], Arc::new(NoFiles), stop).unwrap())
}

fn planner(text: &str) -> Planner {
    Planner::new(&load(text), &Options::default()).unwrap()
}

fn figure(planner: &Planner, name: &str) -> String {
    planner.statistics().into_iter().find(|figure| figure.0 == name).unwrap().1
}

fn labels(planner: &mut Planner, limit: usize) -> Vec<Vec<Value>> {
    let mut plans = vec![];
    let mut keep = |plan: &Plan| {
        plans.push(plan.labels.clone());
        ControlFlow::Continue(())
    };
    planner.list(Some(limit as u64), &mut keep).unwrap();
    plans
}

type State = Vec<i64>;

/// Dijkstra's search, keeping every move that it sees.
struct Plain {
    start: State,
    best: Option<u64>,
    costs: BTreeMap<State, u64>,
    moves: BTreeMap<State, Vec<(Value, u64, State)>>,
    /// The number of cheapest plans onward from each state on one.
    onward: BTreeMap<State, BigUint>,
}

impl Plain {
    fn search(puzzle: &Puzzle) -> Self {
        let (start, rules) = (puzzle.start().unwrap(), puzzle.instances().unwrap());
        let mut plain =
            Plain { start: start.clone(), best: None, costs: [].into(), moves: [].into(), onward: [].into() };
        let (mut open, mut expanded) = (BTreeSet::from([(0, start)]), vec![]);
        while let Some((cost, state)) = open.pop_first().filter(|node| plain.best.is_none_or(|best| node.0 <= best)) {
            let mut evaluator = Evaluator::new(puzzle, &state);
            if plain.costs.contains_key(&state) || !evaluator.keeps(&rules).unwrap() {
                continue;
            }
            plain.costs.insert(state.clone(), cost);
            if evaluator.is_at_goal().unwrap() {
                plain.best = Some(cost);
                plain.onward.insert(state.clone(), 1_u8.into());
                continue;
            }
            let moves = plain.moves.entry(state.clone()).or_default();
            for of in &puzzle.program.moves {
                let ran =
                    evaluator.transitions(&state, of, 0, &mut Frame::new(of.slots), &mut |evaluator, frame, to| {
                        open.insert((cost + to.cost, to.next.clone()));
                        moves.push((evaluator.whole(&of.label, frame)?, to.cost, to.next));
                        Ok(())
                    });
                ran.unwrap();
            }
            expanded.push(state.clone());
        }
        for state in expanded.into_iter().rev() {
            let plans = plain.useful_moves(&state).map(|(_, next)| &plain.onward[next]).sum();
            plain.onward.extend((plans != BigUint::ZERO).then_some((state, plans)));
        }
        plain
    }

    fn useful_moves(&self, state: &State) -> impl Iterator<Item = (&Value, &State)> {
        let (moves, cost) = (self.moves.get(state).into_iter().flatten(), self.costs.get(state));
        let useful = move |(_, price, next): &&(Value, u64, State)| {
            self.onward.contains_key(next) && cost.map(|cost| cost + price) == Some(self.costs[next])
        };
        moves.filter(useful).map(|(label, _, next)| (label, next))
    }

    fn count(&self) -> BigUint {
        self.onward.get(&self.start).cloned().unwrap_or_default()
    }

    fn first_plans(&self, state: &State, path: &[Value], plans: &mut Vec<Vec<Value>>) {
        if plans.len() < LISTED && self.onward.contains_key(state) {
            plans.extend((!self.moves.contains_key(state)).then(|| path.to_vec()));
            for (label, next) in self.useful_moves(state) {
                self.first_plans(next, &[path, std::slice::from_ref(label)].concat(), plans);
            }
        }
    }
}

/// Gives what the planner used.
fn check(text: &str, puzzle: &Arc<Puzzle>, plain: &Plain, patience: usize, threads: usize) -> plan::Statistics {
    let options = Options { threads, ..Options::default() };
    let mut planner = Planner::with_patience(puzzle, &options, patience).unwrap();
    let context = format!("patience {patience}, {threads} threads:\n{text}");
    let mut one = None;
    let mut keep = |plan: &Plan| {
        one = Some(plan.cost);
        ControlFlow::Continue(())
    };
    planner.list(Some(1), &mut keep).unwrap_or_else(|halt| panic!("{halt:?} with {context}"));
    assert_eq!((one, planner.best().unwrap()), (plain.best, plain.best), "{context}");
    assert_eq!(planner.count().unwrap(), plain.count(), "{context}");
    let mut plans = vec![];
    plain.first_plans(&plain.start, &[], &mut plans);
    assert_eq!(labels(&mut planner, LISTED), plans, "{context}");
    planner.engine.statistics()
}

#[test]
fn every_strategy_agrees_with_a_plain_search_on_random_puzzles() {
    let (mut methods, mut symmetric, mut widths) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for seed in 0..140 {
        let text = random_spec(&mut Pcg64Mcg::seed_from_u64(seed));
        let puzzle = load(&text);
        let plain = Plain::search(&puzzle);
        for (patience, threads) in [(plan::PATIENCE, 1), (1, 1), (12, 1 + usize::from(seed % 8 == 0))] {
            let used = check(&text, &puzzle, &plain, patience, threads);
            symmetric.extend(used.methods.iter().filter(|_| used.symmetries > 0).copied());
            methods.extend(used.methods);
            widths.insert(used.words.min(3));
        }
    }
    let all = [Method::Invariant, Method::Forward, Method::BothEnds, Method::Beam, Method::Deepening, Method::Bounded];
    assert_eq!(methods, all.into());
    assert!(all[1..5].iter().all(|method| symmetric.contains(method)), "with symmetries, only {symmetric:?}");
    assert_eq!(widths, [1, 2, 3].into());
}

#[test]
fn each_way_of_writing_sliding_tiles_is_compiled() {
    for moves in [
        "move c let gap = index(t, 0) for c in neighbours(b, gap) set t[gap] = t[c], t[c] = 0",
        "let gap = index(t, 0)\nmove c for c in neighbours(b, gap) set t[gap] = t[c], t[c] = 0",
        "move c for gap in places(t, 0) for c in neighbours(b, gap) set t[[gap, c]] = t[[c, gap]]",
        "move c for c, d in neighbours(b) if t[c] == 0 or t[d] == 0 set t[c] = t[d], t[d] = t[c]",
    ] {
        let start = "[1, 5, 2, 3, 4, 6, 0, 7, 8, 9, 10, 11, 12, 13, 14, 15]";
        let mut planner = planner(&format!("let b = grid(4)\nstate t[b] in 0..15 = {start}\n{moves}\ngoal t == 0..15"));
        assert_eq!(figure(&planner, "moves"), "48 compiled, 0 evaluated", "{moves}");
        assert_eq!(planner.best().unwrap(), Some(3));
    }
}

#[test]
fn parity_proves_that_two_swapped_tiles_in_a_large_tray_have_no_plan() {
    let mut planner = planner(
        "let b = grid(5)\nstate t[b] in 0..24 = [0, 2, 1] ++ (3..24)\ngoal t == 0..24\n\
         move c let gap = index(t, 0) for c in neighbours(b, gap) set t[gap] = t[c], t[c] = 0",
    );
    assert_eq!((planner.best().unwrap(), figure(&planner, "method").as_str()), (None, "an invariant"));
}

#[test]
fn all_the_symmetries_of_a_square_are_found_and_a_cost_can_break_them() {
    for (cost, symmetries) in [("1", "8"), ("if c == (1, 1) then 2 else 1", "2"), ("if c <= (1, 2) then 2 else 1", "1")]
    {
        let text = format!(
            "let b = grid(3)\nstate lit[b] in bool = true\ngoal not any(lit)\n\
             move c for c in b set lit[x] = not lit[x] for x in [c] ++ neighbours(b, c) cost {cost}"
        );
        let mut planner = Planner::with_patience(&load(&text), &Options::default(), 1).unwrap();
        assert_eq!(planner.count().unwrap(), 120_u8.into());
        assert_eq!(figure(&planner, "symmetries"), symmetries);
    }
}

#[test]
fn a_count_may_pass_a_machine_word() {
    let mut planner = planner("state n in 0..200 = 0\nmove k for k in 1..3 set n = n + 1\ngoal n == 200");
    assert_eq!(planner.count().unwrap(), BigUint::from(3_u8).pow(200));
}

#[test]
fn a_domain_may_span_all_64_bits() {
    let mut planner = planner(
        "state n in -2^63..2^63 - 1 = -1\nmove 1 set n = 2 * n\nmove 2 if n < -2^62 set n = -n - 1\ngoal n == 2^63 - 1",
    );
    assert_eq!(planner.best().unwrap(), Some(64));
}

#[test]
fn a_stopped_search_says_how_far_it_got() {
    let puzzle = load("state n in 0..10^15 = 0\nmove 1 set n = n + 1\ngoal n < 0");
    let options = Options::default();
    let mut planner = Planner::new(&puzzle, &options).unwrap();
    let halt = std::thread::scope(|scope| {
        scope.spawn(|| {
            while options.progress.status().is_none_or(|status| status.starts_with("depth 0,")) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            puzzle.stop.raise(Stopped::Memory);
        });
        planner.count().unwrap_err()
    });
    assert!(matches!(halt, Halt::Stopped(Stopped::Memory)));
    assert!(planner.furthest().depth > 0 && planner.reached().starts_with("no plan costs less than"));
}
