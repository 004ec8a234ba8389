"""Find a point of the plane that satisfies a polynomial condition, or prove that there is none.

This is a cylindrical algebraic covering. On a vertical line, each stretch is ruled out by the
signs of a few curves. As the line moves, those reasons stay good until two of the curves meet, or
one turns back or runs off to infinity. So one line settles a whole interval of x, whose ends are
roots of resultants.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq_poly

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    inside,
    rational_between,
    real_roots,
    sign_at,
    univariate,
)
from exactgame.exact.intervals import LINE, Cut, Interval, comparisons, difference, is_point
from exactgame.exact.numbers import to_fmpq, to_rational
from exactgame.exact.points import divisors
from exactgame.exact.polynomials import Poly, Ring, factors, is_rational_function, key_of
from exactgame.exact.terms import COMPARISONS, Expr, Term, negation
from exactgame.running import tick

MAX_CURVE_DEGREE = 12


class _Curve(str):
    """An irreducible polynomial in x and y, which is hashed and compared as its text."""

    polynomial: Poly

    def __new__(cls, polynomial: Poly) -> "_Curve":
        curve = super().__new__(cls, key_of(polynomial))
        curve.polynomial = polynomial
        return curve


class _Sign(NamedTuple):
    """The condition that `scale` times the product of the curves compares so with zero."""

    op: str
    scale: int
    curves: tuple[_Curve, ...]


class _Join(NamedTuple):
    op: str
    parts: "list[_Formula]"


_Formula: TypeAlias = _Sign | _Join


def is_planar(condition: Term) -> bool:
    """Whether the condition compares rational functions, of modest degree, in just two names."""
    if not isinstance(condition, Expr) or len(condition.names) != 2:
        return False
    if not all(is_rational_function(*each.args) for each in comparisons(condition)):
        return False
    signs = _signs(_compiled(condition, tuple(sorted(condition.names))))
    return all(c.polynomial.total_degree() <= MAX_CURVE_DEGREE for s in signs for c in s.curves)


class Sweep:
    """Searches the plane from left to right, for conditions for which `is_planar` holds.

    It does not return to an x that it has ruled out, so each condition must imply those before.
    """

    def __init__(self) -> None:
        self._left = LINE

    def point(self, condition: Expr, most_lines: int) -> dict[str, Real] | None:
        """A point of the condition, or None if there is none."""
        names = tuple(sorted(condition.names))
        formula = _in_order(_compiled(condition, names))
        for _ in range(most_lines):
            if (wide := next((each for each in self._left if not is_point(*each)), None)) is None:
                break
            x: Real = rational_between(wide[0].end, wide[1].end)
            y, projection = _lift(formula, x)
            if y is not None:
                return dict(zip(names, (x, y), strict=True))
            self._left = difference(self._left, (_settled_with(x, projection),))
        else:
            raise UndecidedError("a system of inequalities was not settled within the budget")
        closed = {c for sign in _signs(formula) if COMPARISONS[sign.op](0, 0) for c in sign.curves}
        while self._left:
            x = self._left[0][0].number
            if _may_hold_alone(x, closed) and (y := _lift(formula, x)[0]) is not None:
                return dict(zip(names, (x, y), strict=True))
            self._left = self._left[1:]
        return None


def _in_order(formula: _Formula) -> _Formula:
    """A conjunction with the parts first whose curves recur most, as they give the best reasons."""
    if isinstance(formula, _Sign) or formula.op == "or":
        return formula
    counts = Counter(curve for sign in _signs(formula) for curve in sign.curves)

    def rarest(part: _Formula) -> int:
        return min((counts[curve] for sign in _signs(part) for curve in sign.curves), default=0)

    return _Join("and", sorted(formula.parts, key=rarest, reverse=True))


def _compiled(condition: Term, names: tuple[str, ...]) -> _Formula:
    if not isinstance(condition, Expr):
        return _Join("and" if condition else "or", [])
    if condition.op == "not":
        return _compiled(negation(condition.args[0]), names)
    if condition.op in COMPARISONS:
        return _comparison(condition, names)
    return _Join(condition.op, [_compiled(part, names) for part in condition.args])


@lru_cache(maxsize=1 << 13)
def _comparison(comparison: Expr, names: tuple[str, ...]) -> _Formula:
    ring = Ring(names)
    try:
        left, right = map(ring.quotient, comparison.args)
        poles = [
            ring.quotient(each).numerator for side in comparison.args for each in divisors(side)
        ]
    except UndefinedError:
        return _Join("or", [])
    function = left - right
    own = _sign(comparison.op, function.numerator * function.denominator)
    return _Join("and", [*(_sign("!=", pole) for pole in poles), own]) if poles else own


def _sign(op: str, polynomial: Poly) -> _Sign:
    scale, powers = factors(polynomial)
    curves = (_Curve(base) for base, power in powers for _ in range(2 - power % 2))
    return _Sign(op, (scale > 0) - (scale < 0), tuple(curves))


def _signs(formula: _Formula) -> Iterator[_Sign]:
    if isinstance(formula, _Sign):
        yield formula
    else:
        for part in formula.parts:
            yield from _signs(part)


def _why_false(formula: _Formula, sign_of: Callable[[_Curve], int]) -> set[_Curve] | None:
    """Curves whose signs make the formula false; None if it is true."""
    if isinstance(formula, _Sign):
        product = formula.scale
        for curve in formula.curves:
            product *= sign_of(curve)
        return None if COMPARISONS[formula.op](product, 0) else set(formula.curves)
    reasons: set[_Curve] = set()
    for part in formula.parts:
        reason = _why_false(part, sign_of)
        if (reason is None) == (formula.op == "or"):
            return reason
        reasons |= reason or set()
    return reasons if formula.op == "or" else None


def _lift(formula: _Formula, x: Real) -> tuple[Real | None, set[frozenset[_Curve]]]:
    """A y that satisfies the formula over x. If none does, the curves on whose order that rests.

    `place` is a root of the curve `section`, or the stretch just above it.
    """
    place = Cut(-1)
    section: list[_Curve] = []
    projection: set[frozenset[_Curve]] = set()

    def sign_of(curve: _Curve) -> int:
        roots, signs = _fibre(curve, x)
        if place.infinite:
            return signs[0]
        k = bisect_right(roots, place.number)
        return 0 if k and roots[k - 1] == place.number and not place.above else signs[k]

    def next_root(curves: set[_Curve]) -> tuple[Real | None, list[_Curve]]:
        roots = ((root, curve) for curve in curves for root in _fibre(curve, x)[0])
        later = ((root, [curve]) for root, curve in roots if place.infinite or root > place.number)
        return min(later, default=(None, []))

    while True:
        tick()
        on_root = not (place.infinite or place.above)
        if (reason := _why_false(formula, sign_of)) is None:
            if on_root:
                return place.number, set()
            every = {curve for sign in _signs(formula) for curve in sign.curves}
            return rational_between(place.end, next_root(every)[0]), set()
        root, above = (place.number, section) if on_root else next_root(reason)
        for curve in reason:
            projection |= {frozenset([curve, other]) for other in (curve, *section, *above)}
        if root is None:
            return None, projection
        place, section = Cut(0, root, on_root), above


@lru_cache(maxsize=1 << 16)
def _fibre(curve: _Curve, x: Real) -> tuple[list[Real], list[int]]:
    """The curve's roots over x, and its signs below, between and above them."""
    polynomial = curve.polynomial
    if isinstance(x, Root):
        minimal = {(k, 0): number for k, number in enumerate(x.coefficients)}
        candidates = real_roots(polynomial.resultant(polynomial.context().from_dict(minimal), 0))
    else:
        candidates = real_roots(polynomial.subs({0: to_fmpq(x)}))
    ends: list[Real | None] = [None, *candidates, None]
    between = [sign_at(polynomial, (x, to_rational(inside(*pair)))) for pair in pairwise(ends)]
    roots, signs = [], between[:1]
    for y, sign in zip(candidates, between[1:], strict=True):
        # Over an irrational x, some candidates belong to its conjugates.
        if sign != signs[-1] or not isinstance(x, Root) or sign_at(polynomial, (x, y)) == 0:
            roots.append(y)
            signs.append(sign)
    return roots, signs


@lru_cache(maxsize=1 << 15)
def _resultant(curves: frozenset[_Curve]) -> Any:
    """A polynomial in x that is zero where two curves meet, or where one is not a plain graph."""
    first, *others = (curve.polynomial for curve in curves)
    if not others and first.degrees()[1] == 0:
        return univariate(first)
    return univariate(first.resultant(others[0] if others else first.derivative(1), 1))


@lru_cache(maxsize=1 << 15)
def _critical(curves: frozenset[_Curve]) -> list[Real]:
    return real_roots(_resultant(curves))


def _settled_with(x: Real, projection: set[frozenset[_Curve]]) -> Interval:
    """The interval round x in which none of the resultants vanishes; x alone if one does there."""
    low, high = LINE[0]
    for roots in map(_critical, projection):
        if x in roots:
            return Cut(0, x), Cut(0, x, True)
        k = bisect_left(roots, x)
        low = max(low, Cut(0, roots[k - 1], True)) if k else low
        high = min(high, Cut(0, roots[k])) if k < len(roots) else high
    return low, high


def _may_hold_alone(x: Real, closed: set[_Curve]) -> bool:
    """Whether the formula can be true over x, and yet over no x near it.

    A true comparison can turn false nearby only by leaving a curve in `closed`. On a single such
    curve that is a plain graph, the formula stays true along it. So x must be critical for them.
    """
    if not isinstance(x, Root):
        return True
    minimal = fmpq_poly(list(x.coefficients))
    groups = (frozenset(group) for size in (1, 2) for group in combinations(closed, size))
    return any((_resultant(group) % minimal).is_zero() for group in groups)
