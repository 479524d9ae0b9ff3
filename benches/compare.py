#!/usr/bin/env python3
"""Times puzzlec beside general solvers and single-puzzle programs, and checks every answer.

Usage: compare.py PUZZLEC [CASE or GROUP ...]    (groups: search, batch, count, moves, pencil, fresh1 to fresh4)
       compare.py PUZZLEC --cases benches/moves/cases.toml    (move puzzles in their first wording)
       compare.py PUZZLEC --cases benches/teasers/cases.toml    (teasers in theirs)
       compare.py PUZZLEC --cases benches/published/cases.toml --limit 8    (published teasers)
       compare.py PUZZLEC --cases benches/assorted/cases.toml --limit 8    (search, counting, teasers and moves)
       ISS=CHECKOUT compare.py PUZZLEC --cases benches/headline/cases.toml --limit 10    (some of every kind)
Times are whole-process CPU seconds on one thread, the least of several runs. A peer that prints `seconds=N` counts as
taking that long, as Interactive Sudoku Solver does; that is elapsed time, so keep the machine idle.
In a ratio, a single-puzzle program counts as taking at least 2 ms, so that start-up does not decide it.
Needs gcc, g++, cargo, `apt install minizinc flatzinc`, and first on PATH a virtual environment
with `pip install clingo ortools`.
"""
import argparse
import json
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import tomllib
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
BUILD = Path(tempfile.gettempdir()) / "puzzlec-benches"
START_UP = 0.002
ANSWERS = [
    r"(?:length|best|found)=(\d+)",
    r"Optimization +: -?(\d+)",  # clingo negates a maximum
    r"stat: solutions=(\d+)",
    r"Models +: (\d+)",
    r'"cost": ?(\d+)',
    r'positions(?:": |=)(\d+)',
]


@dataclass
class Timing:
    seconds: float
    mebibytes: float


class Failed(Exception):
    """A program gave no answer, or the wrong one."""


def answer_in(output: str) -> str:
    for pattern in ANSWERS:
        if found := re.findall(pattern, output):
            return str(found[-1])
    words = output.split()
    return str(len(words)) if len(words) > 1 and set(words) == {"1"} else " ".join(words)


def run_once(argv: list[str], folder: Path, answer: str, limit: float) -> Timing:
    with tempfile.TemporaryFile("w+") as out:
        child = subprocess.Popen(argv, cwd=folder, stdout=out, stderr=subprocess.DEVNULL, start_new_session=True)
        timer = threading.Timer(limit, os.killpg, [child.pid, signal.SIGKILL])
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        timer.cancel()
        if os.WIFSIGNALED(status):
            raise Failed(f"stopped by signal {os.WTERMSIG(status)} (the limit is {limit:g} s)")
        out.seek(0)
        output = out.read()
    if (got := answer_in(output)) != answer:
        raise Failed(f"gave {got[:40]!r}, not {answer}")
    reported = re.search(r"seconds=([\d.]+)", output)
    return Timing(float(reported[1]) if reported else usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(argv: list[str], folder: Path, answer: str, limit: float) -> Timing:
    runs = [run_once(argv, folder, answer, limit)]
    while len(runs) < 9 and sum(run.seconds for run in runs) < 1:
        runs.append(run_once(argv, folder, answer, limit))
    return min(runs, key=lambda run: run.seconds)


def build(recipe: str) -> str:
    source, *flags = recipe.split()
    path = HERE / "by_hand" / source
    if path.is_dir():
        subprocess.run(["cp", "-r", "--no-preserve=mode", path, BUILD], check=True)
        native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
        subprocess.run(["cargo", "build", "-q", "--release", "--target-dir=target"], cwd=BUILD / source, env=native, check=True)
        return str(BUILD / source / "target/release" / source)
    binary = str(BUILD / re.sub(r"\W", "_", recipe))
    subprocess.run(["gcc" if path.suffix == ".c" else "g++", "-O3", "-march=native", "-w", *flags, path, "-o", binary], check=True)
    return binary


def write_sudokus() -> None:
    """Writes the grids of sudokus.txt for each peer, and each one relabelled and rearranged a hundred ways."""
    grids, rng, lines = (HERE / "sudokus.txt").read_text().split(), random.Random(1), []
    for grid in grids * 100:
        rows, cols = ([3 * band + i for band in rng.sample(range(3), 3) for i in rng.sample(range(3), 3)] for _ in "rc")
        label = dict(zip("123456789", rng.sample("123456789", 9)))
        lines.append("".join(label.get(grid[9 * r + c], ".") for r in rows for c in cols))
    (BUILD / "sudokus.txt").write_text("\n".join(lines) + "\n")
    table = " |\n".join(",".join(grid.replace(".", "0")) for grid in grids)
    (BUILD / "sudokus.dzn").write_text(f"m = {len(grids)};\ngiven = [|\n{table} |];\n")
    clues = ((n, at, mark) for n, grid in enumerate(grids, 1) for at, mark in enumerate(grid) if mark != ".")
    (BUILD / "sudokus.lp").write_text("".join(f"given({n},{at // 9},{at % 9},{mark}).\n" for n, at, mark in clues))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzlec", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cases", type=Path, default=HERE / "cases.toml")
    parser.add_argument("--peers", default="gecode,clingo,cpsat,iss,python", help="the general solvers to run")
    parser.add_argument("--limit", type=float, default=120, help="seconds for one run")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    args = parser.parse_args()
    BUILD.mkdir(exist_ok=True)
    write_sudokus()
    folder = args.cases.resolve().parent
    rows: dict[str, dict[str, float]] = {}
    cases = tomllib.loads(args.cases.read_text())
    cases = {name: case for name, case in cases.items() if not args.names or {name, case["group"]} & set(args.names)}
    complete = bool(cases)
    for name, case in cases.items():
        commands = {"puzzlec": f"{args.puzzlec.resolve()} {case['puzzlec']} --threads 1"}
        commands |= {peer: line for peer, line in case.get("peers", {}).items() if peer in args.peers.split(",")}
        if "by_hand" in case:
            commands["by hand"] = f"{build(case['by_hand'])} {case.get('by_hand_args', '')}"
        times = {}
        for who, line in commands.items():
            try:
                times[who] = measure(shlex.split(line.format(build=BUILD)), folder, case["answer"], args.limit)
            except (Failed, OSError) as problem:
                print(f"{name}: {who} {problem}")
        report = ", ".join(f"{who} {timing.seconds:.4f}" for who, timing in times.items())
        complete &= all(who in times for who in ("puzzlec", "by hand") if who in commands)
        complete &= "peers" not in case or any(peer in times for peer in case["peers"])
        if ours := times.pop("puzzlec", None):
            row = rows[name] = {"seconds": ours.seconds, "mebibytes": ours.mebibytes}
            if hand := times.pop("by hand", None):
                row["of_hand"] = ours.seconds / max(hand.seconds, START_UP)
                report += f" | {row['of_hand']:.2f} times the time by hand"
            if times:
                row["speedup"] = min(timing.seconds for timing in times.values()) / ours.seconds
                report += f" | {row['speedup']:.1f} times as fast as the best peer"
            report += f" | at most {ours.mebibytes:.0f} MiB"
        print(f"{name}: {report}", flush=True)
    for group in dict.fromkeys(case["group"] for case in cases.values()):
        for key, words in [("speedup", "times as fast as the best peer"), ("of_hand", "times the time by hand")]:
            if ratios := [row[key] for name, row in rows.items() if key in row and cases[name]["group"] == group]:
                print(f"{group}, geometric mean of {len(ratios)}: {geometric_mean(ratios):.2f} {words}")
    if args.json:
        args.json.write_text(json.dumps(rows))
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
