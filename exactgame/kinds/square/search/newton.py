"""Many digits of a solution of polynomial equations, from a point near it.

The equations may be more than the unknowns, or leave some of them free. The steps are those of
Levenberg and Marquardt, which converge quadratically in both cases.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.kinds.square.search.equations import Sum, System, Vector, equation
from exactgame.kinds.square.search.rounding import digits, rounded, simplest_near
from exactgame.running import tick

MAX_STEPS = 24


def refined(equations: Sequence[Sum], start: Vector, size: int, bits: int) -> Vector | None:
    """A point that solves the equations to so many digits, with only its first `size` moved."""
    point = list(start)
    errors: list[Rational] = []
    gradients = [[each.derivative(k) for k in range(size)] for each in equations]
    scales = [sum(abs(part(point)) for part in row) or 1 for row in gradients]
    for _ in range(MAX_STEPS):
        tick()
        levels = [each(point) / scale for each, scale in zip(equations, scales, strict=True)]
        error = to_rational(max(map(abs, levels), default=0))
        if error * 2**bits < 1:
            return point
        if len(errors) > 2 and 4 * error > errors[-3]:
            return None
        errors.append(error)
        kept = min(4 * max(digits(error), 0), 2 * bits) + 64
        slopes = fmpq_mat(
            [
                [_short(part(point) / scale, kept) for part in row]
                for row, scale in zip(gradients, scales, strict=True)
            ]
        )
        normal = slopes.transpose() * slopes
        for k in range(size):
            normal[k, k] += to_fmpq(Fraction(1, 2 ** (3 * max(digits(error), 4) // 2)))
        step = normal.solve(
            slopes.transpose() * fmpq_mat([[_short(level, kept)] for level in levels])
        )
        point[:size] = [_short(point[k] - step[k, 0], kept) for k in range(size)]
        if max(map(abs, point[:size])) > 2:
            return None
    return None


def _short(number: Any, bits: int) -> Any:
    """An `fmpq` rounded to a power of two as its denominator, so that sums stay short."""
    return fmpq((number * 2**bits).floor(), 2**bits)


def independent(equations: Sequence[Sum], point: Vector, size: int) -> tuple[list[Sum], list[int]]:
    """The first equations with independent gradients, and the unknowns that they leave free."""
    chosen: list[Sum] = []
    pivots: dict[int, list[Rational]] = {}
    for each in equations:
        tick()
        row = [to_rational(each.derivative(k)(point)) for k in range(size)]
        scale = max(max(row), -min(row)) or 1
        row = [rounded(Fraction(entry, scale), 160) for entry in row]
        for k, pivot in pivots.items():
            factor = Fraction(row[k], pivot[k])
            row = [rounded(a - factor * b, 160) for a, b in zip(row, pivot, strict=True)]
        k = next((k for k in range(size) if not -1 <= row[k] * 2**60 <= 1), -1)
        if k >= 0:
            chosen.append(each)
            pivots[k] = row
    return chosen, [k for k in range(size) if k not in pivots]


def pinned(
    system: System, point: Vector, slack: Rational, bits: int
) -> tuple[list[Sum], Vector] | None:
    """A square system and its solution, in which the free unknowns are simple rationals."""
    chosen, free = independent(system.equations, point, system.size)
    for k in free:
        simple = simplest_near(to_rational(point[k]), slack)
        chosen.append(equation(system.ring.generators[k] - to_fmpq(simple)))
    solution = refined(chosen, point, system.size, bits)
    return None if solution is None else (chosen, solution)
