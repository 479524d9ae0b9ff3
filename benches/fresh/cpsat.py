#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found"
"""Solves one of this folder's puzzles with OR-Tools CP-SAT on one worker.

Usage: cpsat.py PUZZLE SIZE...
Prints found=1 or found=0, or best=N for a puzzle with an objective.
"""
import sys
from collections.abc import Callable
from itertools import combinations, pairwise, product

from ortools.sat.python.cp_model import INFEASIBLE, OPTIMAL, CpModel, CpSolver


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


PUZZLES: dict[str, Callable[..., None]] = {
    "all_interval": all_interval,
    "equal_halves": equal_halves,
    "no_three_in_line": no_three_in_line,
    "still_life": still_life,
    "linear_arrangement": linear_arrangement,
    "difference_triangle": difference_triangle,
}


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in PUZZLES:
        sys.exit(f"{__doc__}Puzzles: {', '.join(PUZZLES)}")
    model, solver = CpModel(), CpSolver()
    PUZZLES[sys.argv[1]](model, *map(int, sys.argv[2:]))
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    if status == INFEASIBLE:
        print("found=0")
    elif status == OPTIMAL:
        print(f"best={round(solver.objective_value)}" if model.has_objective() else "found=1")
    else:
        sys.exit(f"no answer: {solver.status_name(status)}")


if __name__ == "__main__":
    main()
