#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found"
"""Solves one of the benchmarks' puzzles with OR-Tools CP-SAT on one worker.

Usage: cpsat.py PUZZLE SIZE...
Prints found=1 or found=0, or best=N for a puzzle with an objective.
"""
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, pairwise, permutations, product
from pathlib import Path
from string import ascii_lowercase

from ortools.sat.python.cp_model import (
    INFEASIBLE,
    OPTIMAL,
    CpModel,
    CpSolver,
    IntVar,
    LiteralT,
)

# The rehearsal: each piece's length, and the pieces that each player is in, numbered from 1.
LENGTHS = [2, 4, 1, 3, 3, 2, 5, 7, 6, 4, 2, 3, 5, 1]
PARTS = [
    [1, 2, 4, 6, 8, 9, 12],
    [1, 2, 4, 5, 6, 8, 11, 13],
    [1, 2, 7, 8, 10, 14],
    [1, 5, 6, 9, 10, 13],
    [3, 5, 6, 7, 8, 11, 12],
    [2, 3, 7, 9, 11, 14],
]
# Fisher and Thompson's 10 by 10 job shop: each job's steps in order, as (machine, time).
JOBS = [
    [(0, 29), (1, 78), (2, 9), (3, 36), (4, 49), (5, 11), (6, 62), (7, 56), (8, 44), (9, 21)],
    [(0, 43), (2, 90), (4, 75), (9, 11), (3, 69), (1, 28), (6, 46), (5, 46), (7, 72), (8, 30)],
    [(1, 91), (0, 85), (3, 39), (2, 74), (8, 90), (5, 10), (7, 12), (6, 89), (9, 45), (4, 33)],
    [(1, 81), (2, 95), (0, 71), (4, 99), (6, 9), (8, 52), (7, 85), (3, 98), (9, 22), (5, 43)],
    [(2, 14), (0, 6), (1, 22), (5, 61), (3, 26), (4, 69), (8, 21), (7, 49), (9, 72), (6, 53)],
    [(2, 84), (1, 2), (5, 52), (3, 95), (8, 48), (9, 72), (0, 47), (6, 65), (4, 6), (7, 25)],
    [(1, 46), (0, 37), (3, 61), (2, 13), (6, 32), (5, 21), (9, 32), (8, 89), (7, 30), (4, 55)],
    [(2, 31), (0, 86), (1, 46), (5, 74), (4, 32), (6, 88), (8, 19), (9, 48), (7, 36), (3, 79)],
    [(0, 76), (1, 69), (3, 76), (5, 51), (2, 85), (9, 11), (6, 40), (7, 89), (4, 26), (8, 74)],
    [(1, 85), (0, 13), (2, 61), (6, 7), (8, 64), (9, 76), (5, 47), (3, 52), (4, 90), (7, 45)],
]
# The orders for each design of cat food carton, in thousands.
ORDERS = [250, 255, 260, 500, 500, 800, 1100]


def all_interval(model: CpModel, n: int) -> None:
    notes = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    gaps = [model.new_int_var(0, n - 1, "") for _ in range(n - 1)]
    for gap, (a, b) in zip(gaps, pairwise(notes), strict=True):
        model.add_abs_equality(gap, a - b)
    model.add_all_different(notes)
    model.add_all_different(gaps)


def equal_halves(model: CpModel, n: int) -> None:
    left = {i: model.new_bool_var("") for i in range(1, n + 1)}
    model.add(sum(left.values()) == n // 2)
    for power in (1, 2):
        model.add(sum(i**power * x for i, x in left.items()) == sum(i**power * (1 - x) for i, x in left.items()))


def no_three_in_line(model: CpModel, n: int) -> None:
    dot = {cell: model.new_bool_var("") for cell in product(range(n), repeat=2)}
    model.add(sum(dot.values()) == 2 * n)
    for a, b, c in combinations(dot, 3):
        if (b[0] - a[0]) * (c[1] - a[1]) == (c[0] - a[0]) * (b[1] - a[1]):
            model.add_bool_or([~dot[a], ~dot[b], ~dot[c]])


def still_life(model: CpModel, n: int) -> None:
    live = {cell: model.new_bool_var("") for cell in product(range(1, n + 1), repeat=2)}
    for r, c in product(range(n + 2), repeat=2):
        around = sum(live.get((r + i, c + j), 0) for i, j in product((-1, 0, 1), repeat=2) if i or j)
        if (r, c) in live:
            model.add_linear_constraint(around, 2, 3).only_enforce_if(live[r, c])
            model.add(around != 3).only_enforce_if(~live[r, c])
        else:
            model.add(around != 3)
    model.maximize(sum(live.values()))


def linear_arrangement(model: CpModel, h: int, w: int) -> None:
    label = {cell: model.new_int_var(1, h * w, "") for cell in product(range(h), range(w))}
    model.add_all_different(label.values())
    gaps = []
    for (r, c), here in label.items():
        for other in ((r, c + 1), (r + 1, c)):
            if other in label:
                gaps.append(model.new_int_var(0, h * w, ""))
                model.add_abs_equality(gaps[-1], here - label[other])
    model.minimize(sum(gaps))


def difference_triangle(model: CpModel, n: int) -> None:
    rows = [[model.new_int_var(1, n * (n + 1) // 2, "") for _ in range(r + 1)] for r in range(n)]
    model.add_all_different(ball for row in rows for ball in row)
    for above, below in pairwise(rows):
        for ball, (a, b) in zip(above, pairwise(below), strict=True):
            model.add_abs_equality(ball, a - b)


def job_shop(model: CpModel, n: int) -> None:
    steps = {(j, k): step for j, job in enumerate(JOBS[:n]) for k, step in enumerate(job)}
    horizon = sum(time for _, time in steps.values())
    start = {s: model.new_int_var(0, horizon, "") for s in steps}
    run = {s: model.new_fixed_size_interval_var(start[s], time, "") for s, (_, time) in steps.items()}
    end = {s: start[s] + time for s, (_, time) in steps.items()}
    for j, k in product(range(n), range(9)):
        model.add(end[j, k] <= start[j, k + 1])
    for machine in range(10):
        model.add_no_overlap(run[s] for s in steps if steps[s][0] == machine)
    finish = model.new_int_var(0, horizon, "")
    model.add_max_equality(finish, list(end.values()))
    model.minimize(finish)


def square_packing(model: CpModel, n: int) -> None:
    most = n * (n + 1) // 2
    side = model.new_int_var(1, most, "")
    xs, ys = ([model.new_fixed_size_interval_var(model.new_int_var(0, most, ""), i, "") for i in range(1, n + 1)] for _ in "xy")
    for interval in xs + ys:
        model.add(interval.end_expr() <= side)
    model.add_no_overlap_2d(xs, ys)
    model.minimize(side)


def no_square(model: CpModel, n: int) -> None:
    painted = {cell: model.new_bool_var("") for cell in product(range(n), repeat=2)}
    for d in range(1, n):
        for r, c in product(range(n - d), repeat=2):
            model.add_bool_or([~painted[corner] for corner in product((r, r + d), (c, c + d))])
    model.maximize(sum(painted.values()))


def addition_chain(model: CpModel, n: int, k: int) -> None:
    a = [model.new_int_var(1, n, "") for _ in range(k + 1)]
    model.add(a[0] == 1)
    model.add(a[k] == n)
    for s in range(1, k + 1):
        model.add(a[s - 1] < a[s])
        adds = {(i, j): model.new_bool_var("") for i in range(s) for j in range(i, s)}
        for (i, j), chosen in adds.items():
            model.add(a[s] == a[i] + a[j]).only_enforce_if(chosen)
        model.add_bool_or(adds.values())


def rehearsal(model: CpModel, n: int) -> None:
    slot = {piece: model.new_int_var(1, n, "") for piece in range(1, n + 1)}
    model.add_all_different(slot.values())
    before: dict[tuple[int, int], LiteralT] = {}
    for p, q in combinations(slot, 2):
        before[p, q] = model.new_bool_var("")
        before[q, p] = ~before[p, q]
        model.add(slot[p] < slot[q]).only_enforce_if(before[p, q])
        model.add(slot[q] < slot[p]).only_enforce_if(before[q, p])
    costs = []
    for part in PARTS:
        own = [piece for piece in part if piece <= n]
        for piece in sorted(slot.keys() - own):
            come, needed, waits = (model.new_bool_var("") for _ in range(3))
            for other in own:
                model.add_implication(before[other, piece], come)
                model.add_implication(before[piece, other], needed)
            model.add_bool_or([~come, ~needed, waits])
            costs.append(LENGTHS[piece - 1] * waits)
    model.minimize(sum(costs))


def unattacked_squares(model: CpModel, n: int) -> None:
    queen = {cell: model.new_bool_var("") for cell in product(range(n), repeat=2)}
    safe = {cell: model.new_bool_var("") for cell in queen}
    model.add(sum(queen.values()) == n)
    for a, b in product(queen, repeat=2):
        if a[0] == b[0] or a[1] == b[1] or abs(a[0] - b[0]) == abs(a[1] - b[1]):
            model.add_implication(queen[a], ~safe[b])
    model.maximize(sum(safe.values()))


def perkins_quilt(model: CpModel, n: int) -> None:
    used = {(r, c, s): model.new_bool_var("") for s in range(1, n) for r, c in product(range(n - s + 1), repeat=2)}
    for y, x in product(range(n), repeat=2):
        model.add_exactly_one(patch for (r, c, s), patch in used.items() if r <= y < r + s and c <= x < c + s)
    model.minimize(sum(used.values()))


def keith_number(model: CpModel, n: int) -> None:
    digits = [model.new_int_var(0 if i else 1, 9, "") for i in range(n)]
    number = sum(10**i * digit for i, digit in enumerate(reversed(digits)))
    # Each term of the sequence, as its coefficients of the digits.
    terms = [[int(i == k) for i in range(n)] for k in range(n)]
    hits = []
    for _ in range(5 * n):
        terms.append([sum(column) for column in zip(*terms[-n:], strict=True)])
        hits.append(model.new_bool_var(""))
        model.add(sum(c * digit for c, digit in zip(terms[-1], digits, strict=True)) == number).only_enforce_if(hits[-1])
    model.add_bool_or(hits)


def t_tetrominoes(model: CpModel, h: int, w: int) -> None:
    covering: dict[tuple[int, int], list[LiteralT]] = {(r, c): [] for r in range(h) for c in range(w)}
    for (r, c), (a, b) in product(covering, ((0, 1), (1, 0), (0, -1), (-1, 0))):
        cells = [(r, c), (r + a, c + b), (r + b, c + a), (r - b, c - a)]
        if all(cell in covering for cell in cells):
            used = model.new_bool_var("")
            for cell in cells:
                covering[cell].append(used)
    for pieces in covering.values():
        model.add_exactly_one(pieces)


def antimagic(model: CpModel, n: int) -> None:
    rows = [[model.new_int_var(1, n * n, "") for _ in range(n)] for _ in range(n)]
    model.add_all_different(cell for row in rows for cell in row)
    cols = [[row[i] for row in rows] for i in range(n)]
    diagonals = [[rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]]
    totals = []
    for line in rows + cols + diagonals:
        totals.append(model.new_int_var(n, n**3, ""))
        model.add(totals[-1] == sum(line))
    model.add_all_different(totals)
    least, most = (model.new_int_var(n, n**3, "") for _ in range(2))
    model.add_min_equality(least, totals)
    model.add_max_equality(most, totals)
    model.add(most - least == 2 * n + 1)


def mondrian(model: CpModel, n: int) -> None:
    least, most = (model.new_int_var(1, n * n, "") for _ in range(2))
    covering: dict[tuple[int, int], list[IntVar]] = defaultdict(list)
    for h in range(1, n):
        for w in range(h, n + 1):
            spots = []
            for a, b in sorted({(h, w), (w, h)}):
                for top, left in product(range(n - a + 1), range(n - b + 1)):
                    spots.append(model.new_bool_var(""))
                    for cell in product(range(top, top + a), range(left, left + b)):
                        covering[cell].append(spots[-1])
            used = model.new_bool_var("")
            model.add(sum(spots) == used)
            model.add(least <= h * w).only_enforce_if(used)
            model.add(most >= h * w).only_enforce_if(used)
    for spots in covering.values():
        model.add_exactly_one(spots)
    model.minimize(most - least)


def template_design(model: CpModel, templates: int) -> None:
    slots = [[model.new_int_var(0, 9, "") for _ in ORDERS] for _ in range(templates)]
    pressings = [model.new_int_var(0, max(ORDERS), "") for _ in range(templates)]
    for template in slots:
        model.add(sum(template) == 9)
    for design, order in enumerate(ORDERS):
        printed = [model.new_int_var(0, 9 * max(ORDERS), "") for _ in range(templates)]
        for cartons, template, runs in zip(printed, slots, pressings, strict=True):
            model.add_multiplication_equality(cartons, [runs, template[design]])
        model.add(sum(printed) >= order)
    model.minimize(sum(pressings))


def commafree_code(model: CpModel, letters: int, length: int) -> None:
    chosen = {word: model.new_bool_var("") for word in product(range(letters), repeat=length)}
    for a, b in product(chosen, repeat=2):
        for i in range(1, length):
            model.add_bool_or([~chosen[a], ~chosen[b], ~chosen[a[i:] + b[:i]]])
    model.maximize(sum(chosen.values()))


def digit_sum_multiple(model: CpModel, n: int) -> None:
    places = 15  # The objective is read back as a float, which is exact this far.
    digits = [model.new_int_var(0, 9, "") for _ in range(places)]
    number = sum(10**i * digit for i, digit in enumerate(digits))
    model.add(sum(pow(10, i, n) * digit for i, digit in enumerate(digits)) == n * model.new_int_var(0, 9 * places, ""))
    model.add(sum(digits) == n)
    model.minimize(number)


def nontransitive_dice(model: CpModel, dice: int, faces: int) -> None:
    spots = [[model.new_int_var(1, dice * faces, "") for _ in range(faces)] for _ in range(dice)]
    model.add_all_different(face for die in spots for face in die)
    weakest = model.new_int_var(0, faces**2, "")
    for die, following in pairwise(spots + spots[:1]):
        for low, high in pairwise(die):
            model.add(low < high)
        wins = []
        for a, b in product(die, following):
            wins.append(win := model.new_bool_var(""))
            model.add(a > b).only_enforce_if(win)
            model.add(a < b).only_enforce_if(~win)
        model.add(sum(wins) >= weakest)
    model.maximize(weakest)


def steel_mill(model: CpModel, n: int) -> None:
    sizes = [0, 17, 32, 44]
    orders = range(1, n + 1)
    weight = {i: 3 + (i * i * 7 + i * 5) % 23 for i in orders}
    on = {(i, s): model.new_bool_var("") for i in orders for s in range(1, i + 1)}
    for i in orders:
        model.add_exactly_one(on[i, s] for s in range(1, i + 1))
    steel = []
    for s in orders:
        cast = {size: model.new_bool_var("") for size in sizes}
        model.add_exactly_one(cast.values())
        steel.append(sum(size * chosen for size, chosen in cast.items()))
        model.add(sum(weight[i] * on[i, s] for i in range(s, n + 1)) <= steel[-1])
        has = [model.new_bool_var("") for _ in range(7)]
        for i in range(s, n + 1):
            model.add_implication(on[i, s], has[i * 5 % 7])
        model.add(sum(has) <= 2)
    model.minimize(sum(steel) - sum(weight.values()))


def curriculum(model: CpModel, terms: int) -> None:
    courses = range(1, 4 * terms + 1)
    credits = {c: 1 + (c * c * 5 + c * 3) % 13 for c in courses}
    at = {(c, t): model.new_bool_var("") for c, t in product(courses, range(terms))}
    for c in courses:
        model.add_exactly_one(at[c, t] for t in range(terms))
    for a, b in combinations(courses, 2):
        if (a * 17 + b * b * 5 + a * b) % 19 == 0:
            model.add(sum(t * (at[b, t] - at[a, t]) for t in range(terms)) >= 1)
    loads = [model.new_int_var(0, 78, "") for _ in range(terms)]
    squares = [model.new_int_var(0, 78**2, "") for _ in range(terms)]
    for t in range(terms):
        model.add_linear_constraint(sum(at[c, t] for c in courses), 3, 6)
        model.add(loads[t] == sum(credits[c] * at[c, t] for c in courses))
        model.add_multiplication_equality(squares[t], [loads[t], loads[t]])
    model.add(sum(loads) == sum(credits.values()))
    model.minimize(sum(squares))


def pangram(model: CpModel, step: int) -> None:
    """The words are `words(5)`, from Wordnik's list."""
    used = {word: model.new_bool_var("") for word in Path(__file__).with_name("five_letters.txt").read_text().split()[::step]}
    for letter in ascii_lowercase:
        model.add_bool_or(chosen for word, chosen in used.items() if letter in word)
    model.minimize(sum(used.values()))


def divisor_chain(model: CpModel, n: int) -> None:
    # Node 0 joins the chain's two ends.
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(n + 1), 2) if a * b == 0 or max(a, b) % min(a, b) == 0]
    skipped = [(a, a, model.new_bool_var("")) for a in range(1, n + 1)]
    model.add_circuit(arcs + skipped)
    model.maximize(n - sum(skip for _, _, skip in skipped))


def flow_shop(model: CpModel, n: int, machines: int) -> None:
    jobs = range(1, n + 1)
    at = {(j, k): model.new_bool_var("") for j, k in product(jobs, jobs)}
    for i in jobs:
        model.add_exactly_one(at[i, k] for k in jobs)
        model.add_exactly_one(at[j, i] for j in jobs)
    done = {(k, m): model.new_int_var(0, 97 * (n + machines), "") for k, m in product(jobs, range(1, machines + 1))}
    for (k, m), end in done.items():
        time = sum((1 + (j * j * 17 + m * m * 31 + j * m * 43) % 97) * at[j, k] for j in jobs)
        model.add(end >= done.get((k - 1, m), 0) + time)
        model.add(end >= done.get((k, m - 1), 0) + time)
    model.minimize(done[n, machines])


PUZZLES: dict[str, Callable[..., None]] = {
    "all_interval": all_interval,
    "equal_halves": equal_halves,
    "no_three_in_line": no_three_in_line,
    "still_life": still_life,
    "linear_arrangement": linear_arrangement,
    "difference_triangle": difference_triangle,
    "job_shop": job_shop,
    "square_packing": square_packing,
    "no_square": no_square,
    "addition_chain": addition_chain,
    "rehearsal": rehearsal,
    "unattacked_squares": unattacked_squares,
    "perkins_quilt": perkins_quilt,
    "keith_number": keith_number,
    "t_tetrominoes": t_tetrominoes,
    "antimagic": antimagic,
    "mondrian": mondrian,
    "template_design": template_design,
    "commafree_code": commafree_code,
    "digit_sum_multiple": digit_sum_multiple,
    "nontransitive_dice": nontransitive_dice,
    "steel_mill": steel_mill,
    "curriculum": curriculum,
    "pangram": pangram,
    "divisor_chain": divisor_chain,
    "flow_shop": flow_shop,
}


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in PUZZLES:
        sys.exit(f"{__doc__}Puzzles: {', '.join(PUZZLES)}")
    model, solver = CpModel(), CpSolver()
    PUZZLES[sys.argv[1]](model, *map(int, sys.argv[2:]))
    solver.parameters.num_workers = 1
    if sys.argv[1] == "pangram":
        solver.parameters.linearization_level = 2  # By default, clauses are left out of the linear relaxation.
    status = solver.solve(model)
    if status == INFEASIBLE:
        print("found=0")
    elif status == OPTIMAL:
        print(f"best={round(solver.objective_value)}" if model.has_objective() else "found=1")
    else:
        sys.exit(f"no answer: {solver.status_name(status)}")


if __name__ == "__main__":
    main()
