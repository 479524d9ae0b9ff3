"""loops.py NAME: each teaser as the obvious loop in plain Python."""
import sys
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import factorial, isqrt


def is_square(n):
    return isqrt(n) ** 2 == n


def is_prime(n):
    return n > 1 and all(n % d for d in range(2, isqrt(n) + 1))


def abundant_sums():
    def total(n):
        return sum(d + (n // d if d * d != n else 0) for d in range(1, isqrt(n) + 1) if n % d == 0)

    abundant = [n for n in range(1, 10000) if total(n) > 2 * n]
    known = set(abundant)
    return sum(n for n in range(1, 10000) if not any(n - a in known for a in abundant if a < n))


def digit_factorials():
    return sum(sum(factorial(int(d)) for d in str(n)) == n for n in range(10, 2540161))


def right_triangles():
    def ways(p):
        return sum(a * a + b * b == (p - a - b) ** 2 for a in range(1, p // 3 + 1) for b in range(a, (p - a) // 2 + 1))

    return max(map(ways, range(1, 1001)))


def pentagon_pair():
    numbers = [n * (3 * n - 1) // 2 for n in range(1, 2501)]

    def is_pentagonal(x):
        return is_square(24 * x + 1) and isqrt(24 * x + 1) % 6 == 5

    return sum(is_pentagonal(q + p) and is_pentagonal(q - p) for k, q in enumerate(numbers) for p in numbers[:k])


def permuted_multiples():
    return sum(all(sorted(str(k * x)) == sorted(str(x)) for k in range(2, 7)) for x in range(1, 1000000))


def square_digit_chains():
    def ending(n):
        while n not in (1, 89):
            n = sum(int(d) ** 2 for d in str(n))
        return n

    return sum(ending(n) == 89 for n in range(1, 1000000))


def substring_divisibility():
    divisors = list(enumerate([2, 3, 5, 7, 11, 13, 17], 1))
    orders = map("".join, permutations("0123456789"))
    return sum(int(p) for p in orders if all(int(p[i : i + 3]) % d == 0 for i, d in divisors))


def prime_quadratics():
    def run(a, b):
        n = 0
        while is_prime(n * n + a * n + b):
            n += 1
        return n

    return max(run(a, b) for a in range(-999, 1000) for b in range(-999, 1000))


def palindromic_product():
    return max(a * b for a in range(100, 1000) for b in range(a, 1000) if str(a * b) == str(a * b)[::-1])


def three_ages():
    families = ((str(a * b * c), a + b + c) for a in range(1, 100) for b in range(a + 1, 100) for c in range(b + 1, 100))
    return sum(sum(map(int, s)) == total - 100 and is_square(int(s[::-1])) for s, total in families)


def euler_bricks():
    faces = ((a, b) for a in range(1, 1001) for b in range(a + 1, 1001) if is_square(a * a + b * b))
    return sum(is_square(a * a + c * c) and is_square(b * b + c * c) for a, b in faces for c in range(b + 1, 1001))


def dice_duel():
    @cache
    def wins(mine, theirs):
        return Fraction(0) if theirs >= 60 else sum(1 - wins(theirs, mine + throw) for throw in range(1, 7)) / 6

    return f"{float(wins(0, 0)):.6f}"


def reversed_sums():
    return sum(all(d in "13579" for d in str(n + int(str(n)[::-1]))) for n in range(1, 1000000) if n % 10)


def taxicab():
    roots = range(1, 121)
    return sum(a**3 + b**3 == c**3 + d**3 for a in roots for c in roots[a:] for d in roots[c - 1 :] for b in roots[d:])


print(globals()[sys.argv[1]]())
