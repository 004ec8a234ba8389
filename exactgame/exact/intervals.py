"""The set of real numbers on which a condition in one name is true."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_poly

from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    bracket,
    rational_between,
    real_roots,
    signs_between,
    univariate,
)
from exactgame.exact.points import divisors
from exactgame.exact.polynomials import is_rational_function
from exactgame.exact.quotients import RationalFunction, by_denominator
from exactgame.exact.terms import COMPARISONS, Expr, Term, negation, symbol
from exactgame.exact.univariate import UnivariateRing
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
_HALVINGS = 6
_HALVES = [fmpq_poly([side, 1], 2) for side in (-1, 1)]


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
    ring = UnivariateRing(symbol(min(comparison.names)))
    try:
        left, right = map(ring.quotient, comparison.args)
        poles = [
            ring.quotient(each).numerator for side in comparison.args for each in divisors(side)
        ]
    except UndefinedError:
        return ()
    for pole in poles:
        within = sign_set(univariate(pole), "!=", within)
    return bounded_set([(left - right, comparison.op)], within)


def bounded_set(bounds: Iterable[tuple[RationalFunction, str]], within: Intervals) -> Intervals:
    """The part of `within` where each function of one name has a value that compares so with 0."""
    for bottom, group in by_denominator(bounds):
        tick()
        signs = _stretches(univariate(bottom), within)
        positive, negative = (union(each for each, s in signs if s == side) for side in (1, -1))
        for numerator, op in group:
            top = univariate(numerator)
            positive = positive and sign_set(top, op, positive)
            negative = negative and sign_set(-top, op, negative)
        within = union(positive + negative)
    return within


def sign_set(polynomial: Any, op: str, within: Intervals) -> Intervals:
    """The part of `within` where the `fmpq_poly` compares so with zero."""
    compare, signs = COMPARISONS[op], _stretches(polynomial, within)
    kept = [interval for interval, sign in signs if compare(sign, 0)]
    return within if len(kept) == len(signs) else union(kept)


def _stretches(polynomial: Any, within: Intervals) -> list[tuple[Interval, int]]:
    """The set, cut into intervals on each of which the `fmpq_poly` has the sign given.

    Most polynomials that are asked about have no root in the set, or only its ends. Their roots
    elsewhere are never sought.
    """
    if polynomial.degree() < 1:
        sign = _sign(polynomial[0])
        return [(interval, sign) for interval in within]
    tick()
    found = []
    for interval in within:
        hull, ends = _hull(interval)
        if hull is not None and (sign := _steady_sign(polynomial, hull, _HALVINGS)):
            found.append((interval, sign))
            continue
        factor = polynomial.gcd(ends)
        if factor.is_one() or not (sign := _steady_sign(polynomial / factor, hull, _HALVINGS)):
            factor, sign = polynomial, 1
        low, high = interval
        for (start, stop), own in _signs(tuple(map(int, factor.numer().coeffs()))):
            if low < stop:
                found.append(((max(low, start), min(high, stop)), sign * own))
                if high <= stop:
                    break
    return found


def _sign(number: Any) -> int:
    return 1 if number > 0 else -1 if number else 0


@lru_cache(maxsize=64)
def _hull(interval: Interval) -> tuple[Any, Any]:
    """A line that maps [-1, 1] onto a little more than the interval, or None if that is infinite;
    and a polynomial whose roots include its ends."""
    low, high = interval
    if low.infinite or high.infinite:
        return None, fmpq_poly([1])
    first, second = (
        fmpq_poly(list(x.coefficients) if isinstance(x, Root) else [-x.numerator, x.denominator])
        for x in (low.number, high.number)
    )
    left, right = bracket(low.number, _CLOSE)[0], bracket(high.number, _CLOSE)[1]
    return fmpq_poly([left + right, right - left]) / 2, first * second


def _steady_sign(polynomial: Any, line: Any, halvings: int) -> int:
    """The sign of p(line(x)) for x in [-1, 1], if it is quickly seen to have one; else 0.

    That is so if its constant term outweighs all the others, or if it is so on both halves.
    """
    moved = polynomial(line)
    centre, *others = moved.numer().coeffs() or [0]
    if abs(centre) > sum(map(abs, others)):
        return _sign(centre)
    if not halvings or moved(-1) * centre <= 0 or moved(1) * centre <= 0:
        return 0
    return _sign(centre) if all(_steady_sign(moved, half, halvings - 1) for half in _HALVES) else 0


@lru_cache(maxsize=1 << 12)
def _signs(coefficients: tuple[int, ...]) -> list[tuple[Interval, int]]:
    """The polynomial's roots and the stretches between them, each with its sign there."""
    roots = real_roots(polynomial := fmpq_poly(list(coefficients)))
    cuts = [Cut(-1), *(Cut(0, root, above) for root in roots for above in (False, True)), Cut(1)]
    signs = [each for sign in signs_between(polynomial, roots) for each in (sign, 0)]
    return list(zip(pairwise(cuts), signs, strict=False))
