"""Seeded payoff matrices. Each function gives the rows, as numbers or as formulas."""

from collections.abc import Callable
from fractions import Fraction
from operator import mul
from random import Random
from typing import Any, TypeAlias

Matrix: TypeAlias = list[list[Any]]


def _drawn(height: int, width: int, draw: Callable[[Random], object], seed: int = 1) -> Matrix:
    random = Random(seed)
    return [[draw(random) for _ in range(width)] for _ in range(height)]


def integers(height: int, width: int, bound: int = 100) -> Matrix:
    return _drawn(height, width, lambda random: random.randint(-bound, bound))


def fractions(n: int) -> Matrix:
    """Up to 1,000 different denominators."""
    return _drawn(n, n, lambda r: Fraction(r.randint(-1000, 1000), r.randint(1, 1000)))


def outliers(n: int) -> Matrix:
    """Small integers, of which one in 50 is multiplied by 10^400."""
    return _drawn(n, n, lambda r: r.randint(-100, 100) * (10**400 if r.random() < 0.02 else 1))


def shifted(n: int) -> Matrix:
    """Small integers added to 10^400."""
    return [[10**400 + entry for entry in row] for row in integers(n, n)]


def hilbert(n: int) -> Matrix:
    """Hilbert's matrix with alternating signs, without which it has a saddle point."""
    return [[Fraction((-1) ** (i + j), i + j + 1) for j in range(n)] for i in range(n)]


def low_rank(n: int, rank: int) -> Matrix:
    left, right = (_drawn(n, rank, lambda r: r.randint(-9, 9), seed) for seed in (1, 2))
    return [[sum(map(mul, row, column)) for column in right] for row in left]


def near_ties(n: int) -> Matrix:
    """A matrix of rank 5, whose ties are broken by multiples of 10^-40."""
    pairs = zip(low_rank(n, 5), integers(n, n), strict=True)
    return [[a + Fraction(b, 10**40) for a, b in zip(*pair, strict=True)] for pair in pairs]


def blotto(first: int, second: int, fields: int) -> Matrix:
    """Each player splits their troops over the fields. The payoff is fields won less lost."""
    columns = _splits(second, fields)
    return [
        [sum((a > b) - (a < b) for a, b in zip(row, column, strict=True)) for column in columns]
        for row in _splits(first, fields)
    ]


def _splits(troops: int, fields: int) -> list[list[int]]:
    splits: list[list[int]] = [[]]
    for _ in range(fields - 1):
        splits = [[*split, k] for split in splits for k in range(troops - sum(split) + 1)]
    return [[*split, troops - sum(split)] for split in splits]


def linear_in(names: str, n: int) -> Matrix:
    """Each entry is linear in all the one-letter parameters, with coefficients from -9 to 9."""

    def formula(random: Random) -> str:
        return str(random.randint(-9, 9)) + "".join(f"{random.randint(-9, 9):+}*{t}" for t in names)

    return _drawn(n, n, formula)
