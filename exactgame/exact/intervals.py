"""The set of real numbers on which a condition in one name is true."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    enclosure,
    rational_between,
    real_roots,
    sign_changes,
    univariate,
)
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.points import divisors, negation
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.terms import COMPARISONS, Expr, Term
from exactgame.running import tick


class Cut(NamedTuple):
    """A place on the line just below or just above a number, or at an infinite end."""

    infinite: int
    number: Real = 0
    above: bool = False

    @property
    def end(self) -> Real | None:
        return None if self.infinite else self.number


Interval: TypeAlias = tuple[Cut, Cut]
Intervals: TypeAlias = tuple[Interval, ...]
"""Nonempty intervals in rising order, no two of which touch. Equal sets are equal tuples."""

LINE: Intervals = ((Cut(-1), Cut(1)),)

_CLOSE = Fraction(1, 2**16)


def is_univariate(condition: Term) -> bool:
    """Whether the condition compares rational functions of just one name."""
    if not isinstance(condition, Expr) or len(condition.names) != 1:
        return False
    return all(is_rational_function(*each.args) for each in comparisons(condition))


def comparisons(condition: Term) -> Iterator[Expr]:
    """The comparisons that `and`, `or` and `not` join."""
    if isinstance(condition, Expr) and condition.op in COMPARISONS:
        yield condition
    elif isinstance(condition, Expr):
        for part in condition.args:
            yield from comparisons(part)


def union(intervals: Iterable[Interval]) -> Intervals:
    merged: list[Interval] = []
    for low, high in sorted(intervals):
        if merged and low <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    return tuple(merged)


def intersection(first: Intervals, second: Intervals) -> Intervals:
    meetings = ((max(a, c), min(b, d)) for a, b in first for c, d in second if a < d and c < b)
    return tuple(meetings)


def difference(first: Intervals, second: Intervals) -> Intervals:
    cuts = [Cut(-1), *(cut for interval in second for cut in interval), Cut(1)]
    gaps = tuple(
        (low, high) for low, high in zip(cuts[::2], cuts[1::2], strict=True) if low != high
    )
    return intersection(first, gaps)


def member(intervals: Intervals) -> Real:
    """A number of a nonempty set: a simple rational, unless the set has none."""
    found = [
        rational_between(low.end, high.end) for low, high in intervals if not is_point(low, high)
    ]
    points = [low.number for low, high in intervals if is_point(low, high)]
    found += [number for number in points if not isinstance(number, Root)]
    return min(found, key=lambda q: (q.denominator, abs(q), q < 0)) if found else points[0]


def is_point(low: Cut, high: Cut) -> bool:
    return low[:2] == high[:2]


def solution_set(condition: Term, within: Intervals = LINE) -> Intervals:
    """The part of `within` where a condition for which `is_univariate` holds is true."""
    if not isinstance(condition, Expr) or not within:
        return within if condition else ()
    if condition.op == "not":
        return solution_set(negation(condition.args[0]), within)
    if condition.op == "or":
        return union(each for part in condition.args for each in solution_set(part, within))
    if condition.op == "and":
        for part in condition.args:
            within = solution_set(part, within)
        return within
    tick()
    ring = Ring(condition.names)
    try:
        left, right = map(ring.quotient, condition.args)
        poles = [ring.quotient(each).top for side in condition.args for each in divisors(side)]
    except UndefinedError:
        return ()
    for pole in poles:
        within = sign_set([univariate(pole)], "!=", within)
    function = left - right
    return sign_set([univariate(function.top), univariate(function.bottom)], condition.op, within)


def sign_set(factors: Sequence[Any], op: str, within: Intervals) -> Intervals:
    """The part of `within` where the product of the `fmpq_poly` compares so with zero.

    The product keeps its sign between neighbouring roots, so one rational there shows it.
    """
    compare = COMPARISONS[op]
    if any(factor.is_zero() for factor in factors):
        return within if compare(0, 0) else ()
    kept: list[Interval] = []
    for low, high in within:
        roots = sorted({root for factor in factors for root in _roots_near(factor, low, high)})
        roots = [root for root in roots if low <= Cut(0, root) and Cut(0, root, True) <= high]
        cuts = [low, *(Cut(0, root, above) for root in roots for above in (False, True)), high]
        for start, stop in pairwise(cuts):
            if start == stop:
                continue
            sign = 0
            if not (is_point(start, stop) and start.number in roots):
                sample, sign = to_fmpq(_sample(factors, start, stop)), 1
                for factor in factors:
                    sign *= 1 if factor(sample) > 0 else -1
            if compare(sign, 0):
                kept.append((start, stop))
    return union(kept)


def _sample(factors: Sequence[Any], start: Cut, stop: Cut) -> Any:
    """A rational where the factors, which have no root in the interval, have their signs on it."""
    if not is_point(start, stop):
        return rational_between(start.end, stop.end)
    later = [root for factor in factors for root in real_roots(factor) if root > start.number]
    return rational_between(start.number, min(later, default=None))


def _roots_near(polynomial: Any, low: Cut, high: Cut) -> list[Real]:
    """Roots that include all those in the interval. Most often there is a quick proof of none."""
    if polynomial.degree() > 2 and not (low.infinite or high.infinite):
        left = to_fmpq(enclosure(low.number, _CLOSE)[0])
        right = to_fmpq(enclosure(high.number, _CLOSE)[1])
        if polynomial(left) and polynomial(right) and not sign_changes(polynomial, left, right):
            return []
    return real_roots(polynomial)
