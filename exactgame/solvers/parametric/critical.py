"""The region round a point in which some bounds hold."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from flint import fmpq

from exactgame.checking.regions import Inequality
from exactgame.exact.algebraic import Real, Root, real_term, sign_at, sparse, univariate
from exactgame.exact.intervals import (
    Cut,
    Intervals,
    bounded_set,
    comparisons,
    intersection,
    is_univariate,
    solution_set,
)
from exactgame.exact.numbers import to_fmpq, to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import RationalFunction, degree_of
from exactgame.exact.terms import Term, all_of, free_names, make
from exactgame.exact.univariate import UnivariateRing
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.inequalities import inequality, polynomial_condition

_HIGH_DEGREE = 4
_FAR = 16
_RETRIED = 16
"""The first polynomials are tried far away, where two roots may hide each other, and so again."""


def region_at(
    within: Term,
    ring: Ring,
    bounds: Iterable[Inequality],
    point: Sequence[Real],
    short: bool = True,
) -> Term:
    """A condition that holds at the point, and implies `within` and the bounds.

    The bounds hold at the point, which gives the ring's atoms. With one name the region reaches
    as far as they hold; with more, it is where no factor changes sign.
    """
    names = free_names(*ring.atoms)
    if not names:
        return within
    if len(ring.atoms) == 1 and (within is True or is_univariate(within)):
        return polynomial_condition(
            _on_line(list(bounds), solution_set(within), *point), min(names)
        )
    if isinstance(ring, UnivariateRing):
        ring = Ring(ring.atoms)
        bounds = [
            (RationalFunction(sparse(f.numerator), sparse(f.denominator)), op) for f, op in bounds
        ]
    signs = (each for bound in dict.fromkeys(bounds) for each in _signs(*bound, ring, point))
    region = all_of(within, *(each for each in signs if free_names(each)))
    if not short and not any(each.op == "==" for each in comparisons(region)):
        return region
    pairs = [
        (atom, number) for atom, number in zip(ring.atoms, point, strict=True) if atom.op == "name"
    ]
    if not any(isinstance(number, Root) for _, number in pairs):
        alone = all_of(*(make("==", atom, real_term(number)) for atom, number in pairs))
        if implies(region, alone):
            return alone
    return simplified_condition(region)


def _on_line(bounds: list[Inequality], within: Intervals, x: Real) -> Intervals:
    """Where the bounds hold; if their degrees are high, only the interval round x.

    Roots are then sought only close to that interval, where few of the polynomials have one.
    """
    if isinstance(x, Root) or all(degree_of(f.numerator) < _HIGH_DEGREE for f, _ in bounds):
        return bounded_set(bounds, within)
    tops = [univariate(function.numerator) for function, _ in bounds]
    (low, first), (high, last) = (_beyond(tops, to_fmpq(x), side) for side in (-1, 1))
    found = bounded_set(
        [*(bounds[k] for k in first + last), *bounds], intersection(within, ((low, high),))
    )
    return tuple(each for each in found if each[0] <= Cut(0, x) < each[1])


def _beyond(polynomials: Sequence[Any], x: Any, side: int) -> tuple[Cut, list[int]]:
    """A place on one side of x, just past a root that seems the nearest, and whose root that is."""
    step, nearest = fmpq(side * _FAR * (abs(x).ceil() + 1)), list[int]()
    signed = [(k, p if at > 0 else -p) for k, p in enumerate(polynomials) if (at := p(x))]
    far = x + step
    for k, polynomial in signed + signed[:_RETRIED]:
        if [k] != nearest and polynomial(far) < 0:
            while polynomial(x + step / 2) < 0:
                step /= 2
            near = step / 2
            for _ in range(8):
                middle = (near + step) / 2
                near, step = (near, middle) if polynomial(x + middle) < 0 else (middle, step)
            far, nearest = x + step, [k]
    return Cut(0, to_rational(far), side > 0) if nearest else Cut(side), nearest


def _signs(
    function: RationalFunction, op: str, ring: Ring, point: Sequence[Real]
) -> Iterable[Term]:
    (scale, above), (other, below) = factors(function.numerator), factors(function.denominator)
    scale *= other
    vanishing = []
    for powers, strict in ((above, op in ("!=", ">")), (below, True)):
        for base, power in powers:
            sign = sign_at(base, point)
            if sign == 0:
                vanishing.append(base ** (2 - power % 2))
            elif ">" in op and power % 2:
                scale *= sign
                yield inequality(sign * base, ">" if strict else ">=", ring)
            elif strict:
                yield inequality(base, "!=", ring)
    if vanishing:
        yield inequality(prod(vanishing) * (1 if scale > 0 else -1), op, ring)
