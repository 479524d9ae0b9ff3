"""pencil.py GENRE FILE: print the number of solutions, up to 2, found by clingo on one thread.

GENRE is slitherlink, masyu, nonogram, fillomino or hitori. FILE is the text that
the genre's spec takes with `--set clues=@FILE`.
"""
import json
import sys
from collections.abc import Callable

import clingo

Clues = dict[tuple[int, int], int | str]

GRID = """
cell((1..h, 1..w)).
edge((R,C), (R,C+1)) :- cell((R,C)), cell((R,C+1)).
edge((R,C), (R+1,C)) :- cell((R,C)), cell((R+1,C)).
adj(A,B) :- edge(A,B).
adj(B,A) :- edge(A,B).
"""

# One closed loop: every point has degree 0 or 2, and is reached from a point known to be on it.
LOOP = GRID + """
#defined anchor/1.
{ on(A,B) } :- edge(A,B).
link(A,B) :- on(A,B).
link(B,A) :- on(A,B).
used(A) :- link(A,_).
:- used(A), not 2 { link(A,B) : adj(A,B) } 2.
reach(A) :- anchor(A).
reach(A) :- not anchor(_), used(A), not used(B) : cell(B), B < A.
reach(B) :- reach(A), link(A,B).
:- used(A), not reach(A).
:- not used(_).
:- anchor(A), not used(A).
#show on/2.
"""

SLITHERLINK = LOOP + """
:- clue((R,C),N), not N { on((R,C),(R,C+1)); on((R,C),(R+1,C));
                          on((R+1,C),(R+1,C+1)); on((R,C+1),(R+1,C+1)) } N.
"""

MASYU = LOOP + """
straight((R,C)) :- link((R,C),(R,C-1)), link((R,C),(R,C+1)).
straight((R,C)) :- link((R,C),(R-1,C)), link((R,C),(R+1,C)).
:- clue(A,_), not used(A).
:- clue(A,"W"), not straight(A).
:- clue(A,"W"), 2 { straight(B) : link(A,B) }.
:- clue(A,"B"), straight(A).
:- clue(A,"B"), link(A,B), not straight(B).
"""

# from(L,I,P): block I of line L starts at P or later (the order encoding).
NONOGRAM = """
{ from(L,I,Lo+1..Hi) } :- block(L,I,_,Lo,Hi).
from(L,I,Lo-N+1..Lo) :- block(L,I,N,Lo,_).
:- block(L,I,_,Lo,Hi), P = Lo+1..Hi, from(L,I,P), not from(L,I,P-1).
:- block(L,I,N,Lo,Hi), block(L,I+1,_,_,_), P = Lo..Hi, from(L,I,P), not from(L,I+1,P+N+1).
covers(L,X) :- block(L,I,N,Lo,Hi), X = Lo..Hi+N-1, from(L,I,X-N+1), not from(L,I,X+1).
ink((R,C)) :- covers(row(R),C).
:- ink((R,C)), not covers(col(C),R).
:- covers(col(C),R), not ink((R,C)).
#show ink/1.
"""

# part(A,V,B): B is in the area of A, whose number is V.
FILLOMINO = GRID + """
1 { val(A,1..top) } 1 :- cell(A), not clue(A,_).
val(A,V) :- clue(A,V).
part(A,V,A) :- val(A,V).
part((R,C),V,(S,D)) :- part((R,C),V,B), adj(B,(S,D)), val((S,D),V), |R-S| + |C-D| < V.
:- val(A,V), not V { part(A,V,B) } V.
:- val(A,1), adj(A,B), val(B,1).
:- part((R,C),V,B), adj(B,(S,D)), val((S,D),V), |R-S| + |C-D| = V.
#show val/2.
"""

HITORI = GRID + """
{ shaded(A) } :- cell(A).
:- edge(A,B), shaded(A), shaded(B).
:- clue((R,C),V), clue((R,D),V), C < D, not shaded((R,C)), not shaded((R,D)).
:- clue((R,C),V), clue((S,C),V), R < S, not shaded((R,C)), not shaded((S,C)).
reach((1,1)) :- not shaded((1,1)).
reach((1,2)) :- shaded((1,1)).
reach(B) :- reach(A), adj(A,B), not shaded(B).
:- cell(A), not shaded(A), not reach(A).
#show shaded/1.
"""


def picture(text: str) -> tuple[int, int, Clues]:
    rows = [line.split() for line in text.strip().splitlines()]
    clues: Clues = {(r, c): int(x) if x.isdigit() else x
             for r, row in enumerate(rows, 1) for c, x in enumerate(row, 1) if x != "."}
    return len(rows), len(rows[0]), clues


def facts(h: int, w: int, clues: Clues) -> str:
    return f"#const h={h}. #const w={w}.\n" + "".join(f"clue({c},{json.dumps(v)}).\n" for c, v in clues.items())


def slitherlink(text: str) -> str:
    h, w, clues = picture(text)
    threes = [c for c, v in clues.items() if v == 3]  # every corner of a 3 is on the loop
    return SLITHERLINK + facts(h + 1, w + 1, clues) + "".join(f"anchor({c})." for c in threes[:1])


def masyu(text: str) -> str:
    h, w, clues = picture(text)
    return MASYU + facts(h, w, clues) + "".join(f"anchor({c})." for c in list(clues)[:1])


def nonogram(text: str) -> str:
    across, down = json.loads(text)
    out = [NONOGRAM]
    for kind, lines, length in (("row", across, len(down)), ("col", down, len(across))):
        for k, blocks in enumerate(lines, 1):
            slack, lo = length - sum(blocks) - len(blocks) + 1, 1
            if slack < 0:
                out.append(":- #true.")
            for i, n in enumerate(blocks, 1):
                out.append(f"block({kind}({k}),{i},{n},{lo},{lo + slack}).")
                lo += n + 1
    return "\n".join(out)


def fillomino(text: str, top: int = 9) -> str:
    return FILLOMINO + facts(*picture(text)) + f"#const top={top}."


def hitori(text: str) -> str:
    return HITORI + facts(*picture(text))


GENRES: dict[str, Callable[[str], str]] = {f.__name__: f for f in (slitherlink, masyu, nonogram, fillomino, hitori)}


def count(program: str) -> int:
    control = clingo.Control(["2", "--warn=none"])
    control.add("base", [], program)
    control.ground([("base", [])])
    found: list[object] = []
    control.solve(on_model=lambda model: found.append(model.symbols(shown=True)))
    return len(found)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in GENRES:
        sys.exit(__doc__)
    with open(sys.argv[2]) as file:
        print(count(GENRES[sys.argv[1]](file.read())))
