"""loops.py NAME [SIZE ...]: each teaser as the obvious loop in plain Python."""
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import (
    combinations,
    combinations_with_replacement,
    count,
    permutations,
    product,
)
from math import factorial, gcd, isqrt, prod


def is_square(n: int) -> bool:
    return isqrt(n) ** 2 == n


def two_times_six() -> list[int]:
    found = 0
    for t, w, o, s, i, x, e, el, v in permutations(range(10), 9):
        if t and s:
            twelve = 100000 * t + 10000 * w + 1000 * e + 100 * el + 10 * v + e
            found += (100 * t + 10 * w + o) * (100 * s + 10 * i + x) == twelve
    return [found]


def same_differences(limit: int = 1_000_000) -> list[int]:
    ways: Counter[int] = Counter()
    for y in range(1, limit + 1):
        for step in range(y // 4 + 1, y):
            n = (y + step) ** 2 - y**2 - (y - step) ** 2
            if n >= limit:
                break
            ways[n] += 1
    return [sum(w == 10 for w in ways.values())]


def garden_well(longest: int = 80) -> list[int]:
    found = 0
    for length in range(1, longest + 1):
        for width in range(1, length + 1):
            for x in range(1, length):
                for y in range(1, width):
                    if (
                        is_square(x**2 + y**2)
                        and is_square((length - x) ** 2 + y**2)
                        and is_square(x**2 + (width - y) ** 2)
                        and is_square((length - x) ** 2 + (width - y) ** 2)
                    ):
                        found += 1
    return [found]


def borrowed_camel(most: int = 2_000) -> list[int]:
    found = 0
    for herd in range(1, most + 1):
        shares = [(herd + 1) // part for part in range(2, herd + 2) if (herd + 1) % part == 0]
        found += sum(sum(will) == herd for will in combinations(shares, 5))
    return [found]


def lesses_more(top: int = 28) -> list[int]:
    best = 0
    for a, b, c, d in product(range(top + 1), repeat=4):
        squares = 1
        while a or b or c or d:
            a, b, c, d = abs(a - b), abs(b - c), abs(c - d), abs(d - a)
            squares += 1
        best = max(best, squares)
    return [best]


def special_sums(n: int = 6, top: int = 32) -> list[int]:
    def is_special(a: tuple[int, ...]) -> bool:
        if any(sum(a[: k + 1]) <= sum(a[-k:]) for k in range(1, n)):
            return False
        sums = [sum(s) for k in range(1, n + 1) for s in combinations(a, k)]
        return len(set(sums)) == len(sums)

    return [min(sum(a) for a in combinations(range(1, top + 1), n) if is_special(a))]


def candy_collectors(n: int = 5) -> list[Fraction]:
    splits = [s for s in product(range(n + 1), repeat=n) if sum(s) == n]
    led_by = [[s for s in splits if all(s[k] > s[c] for c in range(n) if c != k)] for k in range(n)]
    deals = 0
    for kinds in product(*led_by):
        if all(sum(hand) == n for hand in zip(*kinds)):
            deals += factorial(n) ** n // prod(factorial(x) for kind in kinds for x in kind)
    return [Fraction(factorial(n) * deals, factorial(n * n) // factorial(n) ** n)]


def lychrel(limit: int = 200_000) -> list[int]:
    def settles(n: int) -> bool:
        for _ in range(50):
            n += int(str(n)[::-1])
            if str(n) == str(n)[::-1]:
                return True
        return False

    return [sum(not settles(n) for n in range(1, limit))]


def odd_periods(limit: int = 100_000) -> list[int]:
    found = 0
    for n in range(2, limit + 1):
        if not is_square(n):
            root = isqrt(n)
            m, d, a, period = 0, 1, root, 0
            while a != 2 * root:
                m = d * a - m
                d = (n - m * m) // d
                a = (root + m) // d
                period += 1
            found += period % 2
    return [found]


def costly_guesses(limit: int = 250) -> list[int]:
    @cache
    def worst(low: int, high: int) -> int:
        if low >= high:
            return 0
        return min(guess + max(worst(low, guess - 1), worst(guess + 1, high)) for guess in range(low, high + 1))

    return [sum(worst(1, n) for n in range(1, limit + 1))]


def chomp(height: int = 9, width: int = 9) -> list[int]:
    @cache
    def wins(bar: tuple[int, ...]) -> bool:
        return any(
            not wins(bar[:r] + tuple(min(row, c) for row in bar[r:]))
            for r in range(height)
            for c in range(bar[r])
            if r or c
        )

    return [sum(not wins(bar[::-1]) for bar in combinations_with_replacement(range(width + 1), height) if any(bar))]


def the_race(target: int = 300) -> list[str]:
    @cache
    def her_turn(his: int, hers: int) -> float:
        if his == 0:
            return 0
        best, points = 0.0, 1
        while points < 2 * hers:
            p = 0.5 / points
            chance = (p * his_turn(his, hers - points) + (1 - p) * her_turn(his - 1, hers) / 2) / (1 - (1 - p) / 2)
            best, points = max(best, chance), 2 * points
        return best

    def his_turn(his: int, hers: int) -> float:
        return 1 if hers <= 0 else (her_turn(his - 1, hers) + her_turn(his, hers)) / 2

    return [f"{his_turn(target, target):.8f}"]


def fractions_between(limit: int = 12_000) -> list[int]:
    return [sum(gcd(n, d) == 1 for d in range(2, limit + 1) for n in range(d // 3 + 1, (d - 1) // 2 + 1))]


def digit_targets(top: int = 8) -> list[str]:
    def values(xs: tuple[int, ...]) -> set[Fraction]:
        if len(xs) == 1:
            return {Fraction(xs[0])}
        made = set()
        for cut in range(1, len(xs)):
            for a, b in product(values(xs[:cut]), values(xs[cut:])):
                made |= {a + b, a - b, a * b}
                if b:
                    made.add(a / b)
        return made

    def run(digits: tuple[int, ...]) -> int:
        made = {v for order in permutations(digits) for v in values(order)}
        return next(n for n in count(1) if n not in made) - 1

    return ["".join(map(str, max(combinations(range(top + 1), 4), key=run)))]


sys.setrecursionlimit(10_000)
print(*globals()[sys.argv[1]](*map(int, sys.argv[2:])))
