"""Times each command through every interface, on a small and a large input: commands.py COMMAND_COST PUZZLEC"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speed import cpu_time, seconds

import puzzlec
from puzzlec import Spec

ROOT = Path(__file__).parents[2]
RUNS = 3
RECIPE = {"seed": 0, "symmetric": False, "grade": "", "thin": "", "size": None, "cost": None}
ONE_THREAD = ["--threads", "1"]


class Command(NamedTuple):
    name: str
    source: str
    options: list[str]
    call: Callable[[Spec], object] | None
    ending: str
    """The kind of the module's last reply."""
    request: dict[str, object] = {}  # noqa: RUF012
    argument: str = ""
    """For `command_cost`."""


def commands(is_large: bool) -> Iterator[Command]:
    fences = puzzlec.load("slitherlink")
    if is_large:
        fences = fences.with_clues((ROOT / "benches/large/slitherlink_25x25.txt").read_text())
    source, fact = fences.export("puz") + "\nexpect solutions == 1\n", fences.hint().fact
    assert fact is not None
    claim = f"{fact.unknown} == {str(fact.value).lower()}"
    total = f"sum(n % 7 for n in 1..{10_000_000 if is_large else 1_000_000})"
    tower, number = puzzlec.load("hanoi", discs=12 if is_large else 10).export("puz"), 100 if is_large else 10

    yield Command("run", source, ONE_THREAD, lambda spec: list(spec.solutions()), "listed", {"most": 100})
    yield Command("count", source, ONE_THREAD, Spec.count, "count")
    yield Command("unique", source, ONE_THREAD, Spec.unique, "done")
    yield Command("forced", source, ONE_THREAD, Spec.forced, "done")
    why = ["--why", claim, *ONE_THREAD]
    yield Command("explain", source, why, lambda spec: spec.explain(claim), "done", {"claim": claim}, claim)
    yield Command("hint", source, ONE_THREAD, Spec.hint, "hint", {"step": 0})
    yield Command("draw", source, ["--format", "svg"], lambda spec: spec.draw("svg"), "picture")
    dimacs: dict[str, object] = {"language": "dimacs"}
    yield Command("export", source, ["--to", "dimacs"], lambda spec: spec.export("dimacs"), "exported", dimacs)
    yield Command("check", source, [], Spec.check, "problems")
    yield Command("test", source, ONE_THREAD, Spec.test, "done")
    yield Command("fmt", source, [], None, "source", {"action": "format"})
    yield Command("eval", "", [total], lambda spec: spec.eval(total), "done", {"expression": total}, total)
    yield Command("explore", tower, ONE_THREAD, Spec.explore, "done")
    yield Command(
        "generate",
        puzzlec.load("sudoku").export("puz"),
        ["--number", str(number), *ONE_THREAD],
        lambda spec: list(spec.generate(number)),
        "done",
        {"number": number, **RECIPE},
        str(number),
    )


def times(command: Command, command_cost: str, program: str, file: Path) -> list[float | None]:
    """From the command line, Rust, Python and the playground's module."""
    name, source, options, call, ending, request, argument = command
    file.write_text(source)
    line = [program, name, *([str(file)] if source else []), *options]
    process = partial(subprocess.run, line, capture_output=True, check=True)
    asked = json.dumps([ending, {"action": name, "source": source, **request}])
    return [
        min(seconds(process, cpu_time) for _ in range(RUNS)),
        float(subprocess.check_output([command_cost, name, file, argument])),
        min(seconds(lambda: call(Spec(source))) for _ in range(RUNS)) if call else None,
        float(subprocess.check_output(["node", ROOT / "web/tests/request_cost.js"], input=asked, text=True)),
    ]


if __name__ == "__main__":
    print("| | command line | Rust | Python | playground |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for pair in zip(commands(is_large=False), commands(is_large=True), strict=True):
            small, large = (times(command, sys.argv[1], sys.argv[2], Path(scratch, "spec.puz")) for command in pair)
            cells = (f"{a * 1e3:.1f}, {b * 1e3:.1f}" if a and b else "" for a, b in zip(small, large, strict=True))
            print(f"| `{pair[0].name}` | {' | '.join(cells)} |", flush=True)
