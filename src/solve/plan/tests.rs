//! What the planner compiles, proves and reports. `random_specs::moves` compares its answers with a plain search.

use super::*;
use crate::diagnostic::Sources;
use crate::files::NoFiles;
use crate::stop::{Stop, Stopped};

const ANALYSIS_FIRST: Tuning = Tuning { patience: 0, handicaps: [1 << 12, 1 << 20] };

fn load(text: &str) -> Arc<Puzzle> {
    let (mut sources, stop) = (Sources::default(), Stop::default());
    let file = sources.add("test.puz", text);
    let loaded = crate::resolve::analyse(&mut sources, file, &NoFiles, &stop).unwrap().into_result();
    let (program, _) = loaded.unwrap_or_else(|mistakes| panic!("{text}\n{mistakes:?}"));
    Arc::new(Puzzle::load(Arc::new(program), &[], Arc::new(NoFiles), stop, Arc::default()).unwrap())
}

fn planner(text: &str) -> Planner {
    Planner::new(&load(text), &Options::default()).unwrap()
}

fn figure(planner: &Planner, name: &str) -> String {
    planner.statistics().into_iter().find(|figure| figure.0 == name).unwrap().1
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
fn a_goal_with_very_many_parts_is_compiled() {
    for goal in ["not any(lit)", "all(not one for one in lit)", "places(lit) == []", "lit == [false for _ in 1..600]"] {
        let moves = "move k for k in [1, 300, 600] set lit[k] = not lit[k]";
        let mut planner =
            planner(&format!("state lit[1..600] in bool = [k % 300 == 0 for k in 1..600]\n{moves}\ngoal {goal}"));
        assert_eq!((figure(&planner, "goal").as_str(), planner.count().unwrap()), ("compiled", 2_u8.into()), "{goal}");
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
        let mut planner = Planner::tuned(&load(&text), &Options::default(), ANALYSIS_FIRST).unwrap();
        assert_eq!(planner.count().unwrap(), 120_u8.into());
        assert_eq!(figure(&planner, "symmetries"), symmetries);
    }
}

#[test]
fn moves_that_depend_on_the_state_are_compiled() {
    for (text, best) in [
        ("state a, b in 0..10^9 = 1\nmove 1 set a = a + b\nmove 2 set b = a * b + 1\ngoal a + b == 29", 5),
        ("state r[1..6] in 1..6 = [3, 1, 4, 6, 2, 5]\nmove 1 set r[1..r[1]] = reverse(r[1..r[1]])\ngoal r[1] == 1", 8),
        (
            "state at[1..2] in 1..40 = [1, 20]\ngoal at == [39, 40]\n\
             def slide(c, d) = if c + d in 1..40 and c + d not in list(at) then slide(c + d, d) else c\n\
             move (k, d) for k in 1..2 for d in [-1, 1] set at[k] = slide(at[k], d) cost 1 + at[k] // 30",
            2,
        ),
        (
            "state long[1..12] in [blank, 1, 2] = {1: 2, 4: 1}\ngoal long[10] == 2\n\
             let owner = {c + k: c for c, n in items(filled(long)) for k in 0..n - 1}\n\
             move c for c in 1..11 if long[c] != blank and get(owner, c + long[c], 0) == 0\n\
             \x20 set long[c + 1] = long[c], long[c] = blank",
            17,
        ),
    ] {
        let mut planner = planner(text);
        assert!(figure(&planner, "moves").ends_with(" 0 evaluated"), "{text}");
        assert_eq!((figure(&planner, "goal").as_str(), planner.best().unwrap()), ("compiled", Some(best)), "{text}");
    }
}

#[test]
fn a_test_that_is_too_costly_to_compile_for_every_pass_leaves_the_effects_compiled() {
    let planner = planner(
        "state word in words(4) = \"cold\"\ngoal word == \"warm\"\n\
         move next for next in words(4) if count(a != b for a, b in zip(word, next)) == 1 set word = next",
    );
    let counts: Vec<usize> = figure(&planner, "moves").split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(counts[0] < 100 && counts[1] > 1000, "{counts:?}");
}

#[test]
fn interchangeable_pieces_are_merged_and_the_count_stays_right() {
    let text = "state pile[1..6] in 0..2000 = 1\ngoal max(pile) == 6\n\
                move (a, b) for a in 1..6 for b in 1..6 if a != b and pile[a] > 0 and pile[b] > 0\n  \
                set pile[a] = 0, pile[b] = pile[a] + pile[b]";
    let mut planner = Planner::tuned(&load(text), &Options::default(), ANALYSIS_FIRST).unwrap();
    assert_eq!(planner.count().unwrap(), (30_u32 * 20 * 12 * 6 * 2).into());
    assert_eq!(figure(&planner, "symmetries"), "720");
}

#[test]
fn breakpoints_lead_straight_to_the_goal_among_too_many_states_to_sweep() {
    let mut planner = planner(
        "state s[1..25] in 1..25 = flatten([reverse(k..k + 3) ++ [k + 4] for k in 1..21 by 5])\ngoal increasing(s)\n\
         move (i, j) for i, j in pairs(1..25) set s[i..j] = reverse(s[i..j])",
    );
    assert_eq!(
        (planner.best().unwrap(), figure(&planner, "method").as_str()),
        (Some(5), "IDA* with pattern databases")
    );
}

#[test]
fn every_planner_gives_the_same_plan_on_1_2_and_7_threads() {
    let puzzle = load(
        "let b = grid(3)\nstate t[b] in 0..8 = [1, 5, 2, 7, 0, 3, 8, 4, 6]\ngoal t == (1..8) ++ [0]\n\
         move c let gap = index(t, 0) for c in neighbours(b, gap) set t[gap] = t[c], t[c] = 0",
    );
    for handicaps in [[1, 1], [64, 1], [1, 64]] {
        let outcome = |threads| {
            let options = Options { threads, ..Options::default() };
            let (mut planner, mut plans) =
                (Planner::tuned(&puzzle, &options, Tuning { patience: 0, handicaps }).unwrap(), vec![]);
            for limit in [Some(1), None] {
                planner
                    .list(limit, &mut |plan| {
                        plans.push(plan.states.clone());
                        ControlFlow::Continue(())
                    })
                    .unwrap();
            }
            (plans, figure(&planner, "method"))
        };
        assert!(outcome(1).0.len() > 1 && [2, 7].into_iter().all(|threads| outcome(threads) == outcome(1)));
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
    let (standing, depth) = (options.progress.standing().unwrap(), planner.furthest().depth);
    assert!(depth > 0);
    assert_eq!((standing.best, standing.bound), (None, Some(Value::Int(depth as i64))));
}

#[test]
fn a_finished_search_stands_at_the_least_cost() {
    let options = Options::default();
    let puzzle = load("state n in 0..99 = 1\nmove 1 set n = n + 1\nmove 2 set n = 2 * n\ngoal n == 10");
    assert_eq!(Planner::new(&puzzle, &options).unwrap().best().unwrap(), Some(4));
    let standing = options.progress.standing().unwrap();
    assert_eq!((standing.best, standing.bound), (Some(Value::Int(4)), Some(Value::Int(4))));
}

#[test]
fn a_huge_count_is_exact_after_a_search_that_did_not_want_it() {
    let mut planner = planner("state n in 0..200 = 0\nmove k for k in 1..3 set n = n + 1\ngoal n == 200");
    assert_eq!(planner.one().unwrap().unwrap().cost, 200);
    assert_eq!(planner.count().unwrap(), BigUint::from(3_u8).pow(200));
}

#[test]
fn an_evaluated_move_is_illegal_where_a_part_of_it_is_undefined() {
    let mut planner = planner(
        "state n in 1..10^9 = 1\nstate lit[1..3] in bool = false\ngoal n == 12\n\
         move d for d in divisors(n * n + 11) set n = n + d, lit[d] = true cost 1 + 1 // (n - 3)^2",
    );
    assert_eq!(figure(&planner, "moves"), "0 compiled, 1 evaluated");
    assert_eq!((planner.best().unwrap(), planner.count().unwrap()), (Some(6), 5_u8.into()));
}

#[test]
fn lists_that_pass_items_between_them_make_plain_changes() {
    for (items, wanted) in [("1..9", "[3, 1, 2]"), ("\"abcdefghi\"", "list(\"cab\")")] {
        let mut planner = planner(&format!(
            "let items = list({items})\nstate pile[1..2] in lists(items, 0..9) = [items[1..3], []]\n\
             state hand in lists(items, 0..1) = []\ngoal pile[2] == {wanted}\n\
             move -p for p in 1..2 set hand = hand ++ [last(pile[p])], pile[p] = pile[p][1..len(pile[p]) - 1]\n\
             move p for p in 1..2 for item in hand set pile[p] = [item] ++ pile[p], hand = []"
        ));
        assert_eq!([figure(&planner, "moves"), figure(&planner, "plain changes")], ["12 compiled, 0 evaluated", "12"]);
        assert_eq!(planner.one().unwrap().unwrap().cost, 8);
    }
}
