"""The set of real numbers on which a condition in one name is true."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_poly

from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    bracket,
    inside,
    rational_between,
    real_roots,
    sign_changes,
    univariate,
)
from exactgame.exact.points import divisors
from exactgame.exact.polynomials import RationalFunction, Ring, is_rational_function
from exactgame.exact.terms import COMPARISONS, Expr, Term, negation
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

_CLOSE = fmpq(1, 2**16)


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
    return _comparison_set(condition, within)


@lru_cache(maxsize=1 << 12)
def _comparison_set(comparison: Expr, within: Intervals) -> Intervals:
    ring = Ring(comparison.names)
    try:
        left, right = map(ring.quotient, comparison.args)
        poles = [
            ring.quotient(each).numerator for side in comparison.args for each in divisors(side)
        ]
    except UndefinedError:
        return ()
    for pole in poles:
        within = _sign_set(univariate(pole), "!=", within)
    return bounded_set([(left - right, comparison.op)], within)


def bounded_set(bounds: Iterable[tuple[RationalFunction, str]], within: Intervals) -> Intervals:
    """The part of `within` where each function of one name has a value that compares so with 0."""
    for bottom, group in groupby(bounds, lambda bound: bound[0].denominator):
        positive, negative = (_sign_set(univariate(bottom), op, within) for op in "><")
        for function, op in group:
            top = univariate(function.numerator)
            positive, negative = _sign_set(top, op, positive), _sign_set(-top, op, negative)
        within = union(positive + negative)
    return within


def _sign_set(polynomial: Any, op: str, within: Intervals) -> Intervals:
    """The part of `within` where the `fmpq_poly` compares so with zero."""
    tick()
    compare = COMPARISONS[op]
    if polynomial.degree() < 1:
        return within if compare(polynomial[0], 0) else ()
    kept: list[Interval] = []
    for interval in within:
        if sign := _steady_sign(polynomial, *interval):
            kept += [interval] if compare(sign, 0) else []
        else:
            signs = _signs(tuple(map(int, polynomial.numer().coeffs())))
            kept += intersection((interval,), union(each for each, s in signs if compare(s, 0)))
    return tuple(kept)


def _steady_sign(polynomial: Any, low: Cut, high: Cut) -> int:
    """The polynomial's sign on the interval, if there is a quick proof that it has one; else 0."""
    if low.infinite or high.infinite:
        return 0
    left, right = bracket(low.number, _CLOSE)[0], bracket(high.number, _CLOSE)[1]
    first, last = polynomial(left), polynomial(right)
    if first * last <= 0 or (left < right and sign_changes(polynomial, left, right)):
        return 0
    return 1 if first > 0 else -1


@lru_cache(maxsize=1 << 12)
def _signs(coefficients: tuple[int, ...]) -> list[tuple[Interval, int]]:
    """The polynomial's roots and the stretches between them, each with its sign there."""
    polynomial = fmpq_poly(list(coefficients))
    cuts = [Cut(0, root, above) for root in real_roots(polynomial) for above in (False, True)]
    signs = []
    for low, high in pairwise([Cut(-1), *cuts, Cut(1)]):
        value = 0 if is_point(low, high) else polynomial(inside(low.end, high.end))
        signs.append(((low, high), int(value > 0) - int(value < 0)))
    return signs
