"""loops.py NAME [SIZE]: each teaser as the obvious loop in plain Python."""
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import isqrt


def is_square(n: int) -> bool:
    return isqrt(n) ** 2 == n


def primes(limit: int) -> list[int]:
    return [n for n in range(2, limit + 1) if all(n % d for d in range(2, isqrt(n) + 1))]


def figurate_cycle() -> list[int]:
    figurate = {
        sides: [x for n in range(1, 200) if 1000 <= (x := n * ((sides - 2) * n - (sides - 4)) // 2) <= 9999]
        for sides in range(3, 9)
    }
    totals = set()

    def extend(chain: list[int], left: set[int]) -> None:
        if not left and chain[-1] % 100 == chain[0] // 100:
            totals.add(sum(chain))
        for sides in left:
            for x in figurate[sides]:
                if x // 100 == chain[-1] % 100 and x not in chain:
                    extend([*chain, x], left - {sides})

    for x in figurate[3]:
        extend([x], set(range(4, 9)))
    return sorted(totals)


def triangular_words() -> list[int]:
    found = set()
    for o, n, e, t, h, r, s, i, x in permutations(range(10), 9):
        if o and t and s:
            one, ten, six = 100 * o + 10 * n + e, 100 * t + 10 * e + n, 100 * s + 10 * i + x
            three = 10000 * t + 1000 * h + 100 * r + 11 * e
            if all(is_square(8 * word + 1) for word in (one, three, six, ten)):
                found.add(three)
    return sorted(found)


def heron_field(longest: int = 250) -> list[int]:
    fields = []
    for a in range(1, longest + 1):
        for b in range(a, longest + 1):
            for c in range(b, min(a + b - 1, longest) + 1):
                heron = (a + b + c) * (b + c - a) * (a + c - b) * (a + b - c)
                if heron % 16 == 0 and is_square(heron):
                    fields.append((a + b + c, isqrt(heron) // 4))
    twins = Counter(fields)
    fields = [field for field in fields if twins[field] > 1]
    fences = Counter(fence for fence, _ in set(fields))
    return [sum(fences[fence] == 1 for fence, _ in fields)]


def criss_cross(top: int = 4) -> list[int]:
    rows: dict[int, list[tuple[int, ...]]] = {}
    for row in product(range(top + 1), repeat=4):
        rows.setdefault(sum(row), []).append(row)
    found = 0
    for total, same in rows.items():
        for a, b, c in product(same, repeat=3):
            d = [total - a[i] - b[i] - c[i] for i in range(4)]
            if a[0] + b[1] + c[2] + d[3] == total == a[3] + b[2] + c[1] + d[0] and all(0 <= x <= top for x in d):
                found += 1
    return [found]


def seesaw(n: int = 9) -> list[int]:
    arms = [2 * seat - n - 1 for seat in range(1, n + 1)]
    return [sum(sum(w * arm for w, arm in zip(order, arms)) == 0 for order in permutations(range(1, n + 1)))]


def round_table(n: int = 10) -> list[int]:
    def score(order: tuple[int, ...]) -> int:
        return sum(order[i - 2] * order[i - 1] * order[i] for i in range(n))

    return [min(score((1, *rest)) for rest in permutations(range(2, n + 1)))]


def red_and_black(n: int = 200) -> list[int]:
    @cache
    def worth(red: int, black: int) -> Fraction:
        if red == 0 or black == 0:
            return Fraction(red)
        chance = Fraction(red, red + black)
        return max(Fraction(0), chance * (worth(red - 1, black) + 1) + (1 - chance) * (worth(red, black - 1) - 1))

    return [int(worth(n, n) * 10**6)]


def crack_free_walls(width: int = 30, height: int = 10) -> list[int]:
    def courses(at: int) -> list[tuple[int, ...]]:
        if at >= width - 3:
            return [()] if width - at in (2, 3) else []
        return [(at + brick, *rest) for brick in (2, 3) for rest in courses(at + brick)]

    layers = [frozenset(course) for course in courses(0)]

    @cache
    def walls(below: frozenset[int], left: int) -> int:
        return sum(walls(layer, left - 1) for layer in layers if below.isdisjoint(layer)) if left else 1

    return [walls(frozenset(), height)]


def amicable_chain(limit: int = 60_000) -> list[int]:
    @cache
    def after(n: int) -> int:
        return sum(d if d * d == n else d + n // d for d in range(1, isqrt(n) + 1) if n % d == 0) - n

    def length(start: int) -> int:
        chain = [start]
        while (n := after(chain[-1])) != start:
            if not 1 <= n <= limit or n in chain:
                return 0
            chain.append(n)
        return len(chain)

    return [max(range(1, limit + 1), key=length)]


def prime_power_triples(limit: int = 50_000_000) -> list[int]:
    small, found = primes(isqrt(limit)), set()
    for r in small:
        for q in small:
            if q**3 + r**4 >= limit:
                break
            for p in small:
                if (n := p**2 + q**3 + r**4) >= limit:
                    break
                found.add(n)
    return [len(found)]


sys.setrecursionlimit(10_000)
print(*globals()[sys.argv[1]](*map(int, sys.argv[2:])))
