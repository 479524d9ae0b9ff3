//! Random small move puzzles, as source text. None has a mistake in it.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

pub fn random_spec(rng: &mut impl Rng) -> String {
    let spec = match rng.random_range(0..10) {
        0 | 1 => jumps(rng),
        2 | 3 => slides(rng),
        4 => shuffles(rng),
        5 => switches(rng),
        _ => counters(rng),
    };
    // Padding leaves the puzzle as it is. It changes how states are packed, or makes the goal states too many to list.
    let padding = [
        "",
        "",
        "",
        "state pad[1..22] in 0..4 = 3\ngoal all(p == 3 for p in pad)\n",
        "state pad[1..2] in 0..2^62 = 5\n",
        "state pad[1..3] in 0..16 = 0\nmove 0 for k in 1..3 if sum(pad) == 1 set pad[k] = pad[k] + 1 cost k\n",
    ];
    format!("{}{spec}\n", pick(rng, &padding))
}

fn pick<'a>(rng: &mut impl Rng, choices: &[&'a str]) -> &'a str {
    choices.choose(rng).unwrap()
}

fn shuffled(rng: &mut impl Rng, items: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut items: Vec<usize> = items.collect();
    items.shuffle(rng);
    items
}

fn jumps(rng: &mut impl Rng) -> String {
    let board =
        pick(rng, &["triangle(4)", "grid(3, 3, steps = king)", "grid(1, 9)", "grid(2, 5)", "grid(3, wrap = true)"]);
    let (hole, last) = (rng.random_range(1..=9), rng.random_range(1..=9));
    let goal = pick(
        rng,
        &["count(p) == 1", "count(p) == 3", "count(p) <= 2", "places(p) == [last]", "len(places(p)) == 2 and p[last]"],
    );
    let cost = pick(rng, &["1", "1", "3", "if a < c then 1 else 2"]);
    format!(
        "let board = {board}\nlet last = list(board)[{last}]\nstate p[board] in bool = [i != {hole} for i in 1..len(board)]\n\
         move (a, c) for a, b, c in lines(board, 3, both = true) if p[a] and p[b] and not p[c]\n  \
         set p[[a, b, c]] = [false, false, true] cost {cost}\ngoal {goal}"
    )
}

fn slides(rng: &mut impl Rng) -> String {
    let (board, cells) =
        *[("grid(2, 2)", 4), ("grid(2, 3)", 6), ("ring(5)", 5), ("grid(2, 2, steps = king)", 4)].choose(rng).unwrap();
    let highest = if cells == 6 && rng.random() { 3 } else { cells - 1 };
    let [start, end] = [(); 2].map(|()| shuffled(rng, (0..cells).map(|tile| tile.min(highest))));
    let moves = pick(
        rng,
        &[
            "let g = index(t, 0) for c in neighbours(board, g) set t[g] = t[c], t[c] = 0",
            "for g in places(t, 0) for c in neighbours(board, g) set t[g] = t[c], t[c] = 0",
            "for c, g in neighbours(board) if t[c] == 0 or t[g] == 0 set t[c] = t[g], t[g] = t[c]",
            "for c in neighbours(board, gap) set t[gap] = t[c], t[c] = 0",
            "for c, v in items(t) for g in neighbours(board, c) if t[g] == 0 set t[g] = v, t[c] = 0",
        ],
    );
    let (gap, moves) = if rng.random_ratio(1, 6) {
        let place = start.iter().position(|&tile| tile == 0).unwrap() + 1;
        (
            format!("state gap in board = list(board)[{place}]"),
            "for c in neighbours(board, gap) set t[gap] = t[c], t[c] = 0, gap = c",
        )
    } else {
        ("let gap = index(t, 0)".into(), moves)
    };
    let cost = pick(rng, &["1", "1", "t[c] + 1", "100"]);
    let whole = format!("t == {end:?}");
    let goal = pick(rng, &[&whole, &whole, "increasing(t, strict = false)", "first(t) == 1 and last(t) == 2"]);
    format!(
        "let board = {board}\nstate t[board] in 0..{highest} = {start:?}\n{gap}\nmove c {moves} cost {cost}\ngoal {goal}"
    )
}

fn shuffles(rng: &mut impl Rng) -> String {
    let start = shuffled(rng, 1..=5);
    let moves = [
        "move k for k in 2..5 set r[1..k] = reverse(r[1..k])",
        "move k for k in 1..3 set r[k..k + 2] = r[[k + 1, k + 2, k]] cost k",
        "move k for k in 1..4 if r[k] > r[k + 1] set r[k] = r[k + 1], r[k + 1] = r[k]",
        "move \"top\" set r[1..r[1]] = reverse(r[1..r[1]])",
        "move \"turn\" set r[i] = r[i % 5 + 1] for i in 1..5 cost 2",
    ];
    let moves: Vec<&str> = moves.choose_multiple(rng, 2).copied().collect();
    let goal = pick(rng, &["r == 1..5", "increasing(r)", "r == sorted(r)", "r[1] == 5 or r[5] == 1"]);
    let rule = pick(rng, &["true", "true", "r[3] != 2", "r[1] + r[2] != 7"]);
    format!("state r[1..5] in 1..5 = {start:?}\n{}\nrule {rule}\ngoal {goal}", moves.join("\n"))
}

fn switches(rng: &mut impl Rng) -> String {
    let (board, levels) = *[("grid(2, 3)", 2), ("ring(7)", 2), ("grid(2, 2)", 3), ("ring(4)", 4)].choose(rng).unwrap();
    let (reach, step) = (pick(rng, &["[c]", "[c]", "[]"]), rng.random_range(0..5));
    let goal = pick(rng, &["all(x == 0 for x in s)", "same(s) and first(s) == 1", "sum(s) == 1", "1 not in s"]);
    format!(
        "let board = {board}\nstate s[board] in 0..{levels} - 1 = [(i * {step} // 3 + 1) % {levels} for i in 1..len(board)]\n\
         move c for c in board set s[x] = (s[x] + 1) % {levels} for x in {reach} ++ neighbours(board, c)\ngoal {goal}"
    )
}

/// Arbitrary tests and arithmetic on a few numbers.
fn counters(rng: &mut impl Rng) -> String {
    let domain = pick(rng, &["0..3", "0..3", "[-2, 0, 1, 5]", "0..2000"]);
    let mut lines = vec![format!("state a in {domain} = 1\nstate m[0..2] in 0..2 = [0, 1, 0]\nrule a <= 5")];
    for label in 0..rng.random_range(2..=4) {
        let clause = pick(
            rng,
            &[
                "let i = 1",
                "for i in 0..2",
                "for i in 0..min(a, 2)",
                "let i = m[0]",
                "for i in places(m, 0)",
                "for i in [0, 0]",
            ],
        );
        let targets = pick(rng, &["a", "m[i]", "m[i]", "m[a]", "a m[i]", "m[0] m[2]", "m[i] m[(i + 1) % 3]"]);
        let sets: Vec<String> =
            targets.replace(" m", ";m").split(';').map(|target| format!("{target} = {}", number(rng, "i"))).collect();
        let (guard, cost) =
            (test(rng, "i", 2), pick(rng, &["1", "1", "2", "i + 1", "m[1] + 1", "2 / m[1]", "abs(a) + 1"]));
        lines.push(format!("move ({label}, i) {clause} if {guard} or a == i set {} cost {cost}", sets.join(", ")));
    }
    lines.push(format!("move 4 if {} set m[1] = (m[1] + 1) % 3", test(rng, "2", 2)));
    if rng.random_ratio(1, 3) {
        lines.push(format!("rule {} or a == 1 for j in {}", test(rng, "j", 1), pick(rng, &["0..1", "places(m, 2)"])));
    }
    let state =
        format!("a == {} and m == [{}, {}, 2]", rng.random_range(0..2), rng.random_range(0..3), rng.random_range(0..3));
    lines.push(format!("goal {}", if rng.random() { state } else { format!("m[1] == 2 and {}", test(rng, "0", 2)) }));
    lines.join("\n")
}

fn number(rng: &mut impl Rng, index: &str) -> String {
    let forms = [
        "0",
        "2",
        "I",
        "a",
        "m[I]",
        "m[1]",
        "m[2]",
        "a + 1",
        "a - 1",
        "m[I] + 1",
        "(m[I] + 1) % 3",
        "2 - m[I]",
        "m[0] + m[1]",
        "2 // m[2]",
        "m[a]",
    ];
    pick(rng, &forms).replace('I', index)
}

fn test(rng: &mut impl Rng, index: &str, depth: u32) -> String {
    let comparison = pick(rng, &["==", "!=", "<", "<=", ">", ">="]);
    let total = pick(
        rng,
        &[
            "sum(m)",
            "count(m, 0)",
            "count(x > 0 for x in m) + a",
            "sum(k * m[k] for k in 0..2)",
            "2 - len(places(m, 1))",
        ],
    );
    let whole = pick(
        rng,
        &[
            "1 in m",
            "2 not in m",
            "same(m)",
            "m != [0, 1, 0]",
            "distinct(m)",
            "distinct(m[k] + k for k in 0..2)",
            "a not in [x + 1 for x in m if x > 0]",
            "all(x < 2 for y in m for x in 1..y)",
            "any(m[x] == 0 for x in 0..a)",
            "3 in flatten([[x, x + 1] for x in m])",
            "index(m, 1) == 1",
            "places(m, 0) != [0, 2]",
        ],
    );
    match rng.random_range(0..if depth == 0 { 4 } else { 8 }) {
        0 | 1 => format!("{} {comparison} {}", number(rng, index), number(rng, index)),
        2 => format!("{total} {comparison} {}", number(rng, index)),
        3 => whole.into(),
        4 => format!("not {}", test(rng, index, depth - 1)),
        5 => format!(
            "{}({} for k{depth} in 0..2)",
            pick(rng, &["all", "any"]),
            test(rng, &format!("k{depth}"), depth - 1)
        ),
        _ => {
            let connective = pick(rng, &["and", "and", "or", "or", "xor", "implies"]);
            format!("({} {connective} {})", test(rng, index, depth - 1), test(rng, index, depth - 1))
        }
    }
}
