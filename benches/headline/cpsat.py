#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found"
"""Solves one of this folder's search puzzles with OR-Tools CP-SAT on one worker.

Usage: cpsat.py PUZZLE SIZE...
Prints found=1 or found=0, or best=N for a puzzle with an objective.
"""
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import product

from ortools.sat.python.cp_model import INFEASIBLE, OPTIMAL, CpModel, CpSolver, IntVar

# The orders for each design of cat food carton, in thousands.
ORDERS = [250, 255, 260, 500, 500, 800, 1100]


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


PUZZLES: dict[str, Callable[..., None]] = {
    "antimagic": antimagic,
    "mondrian": mondrian,
    "template_design": template_design,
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
