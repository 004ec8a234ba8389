"""Find a point of the plane that satisfies a polynomial condition, or prove that there is none.

This is a cylindrical algebraic covering. On a vertical line, each stretch is ruled out by the
signs of a few curves. As the line moves, those reasons stay good until two of the curves meet, or
one turns back or runs off to infinity. So one line settles a whole interval of x, whose ends are
roots of resultants.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any

from flint import fmpq, fmpq_poly

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    bracket,
    inside,
    rational_between,
    real_roots,
    sign_at,
    signs_between,
    univariate,
)
from exactgame.exact.intervals import (
    LINE,
    Cut,
    Interval,
    Intervals,
    difference,
    is_point,
    sign_set,
    union,
)
from exactgame.exact.numbers import to_fmpq, to_rational
from exactgame.exact.signs import Factor, Formula, Join, Sign, compiled, signs_in, why_false
from exactgame.exact.terms import COMPARISONS, Expr, Term
from exactgame.running import tick

MAX_CURVE_DEGREE = 12
_THIN = fmpq(1, 2**16)


def is_planar(condition: Term) -> bool:
    """Whether the condition compares rational functions, of modest degree, in just two names."""
    if not isinstance(condition, Expr) or len(condition.names) != 2:
        return False
    formula = compiled(condition, tuple(sorted(condition.names)))
    return formula is not None and all(
        curve.degree <= MAX_CURVE_DEGREE for sign in signs_in(formula) for curve in sign.factors
    )


class Sweep:
    """Searches the plane from left to right, for conditions for which `is_planar` holds.

    It does not return to an x that it has ruled out, so each condition must imply those before.
    """

    def __init__(self) -> None:
        self._left = LINE

    def point(self, condition: Expr, most_lines: int) -> dict[str, Real] | None:
        """A point of the condition, or None if there is none."""
        names = tuple(sorted(condition.names))
        formula = compiled(condition, names)
        assert formula is not None
        formula = _in_order(formula)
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
        closed = {sign for sign in signs_in(formula) if COMPARISONS[sign.op](0, 0)}
        while self._left:
            x = self._left[0][0].number
            if (
                _may_hold_alone(x, closed)
                and _may_hold_near(formula, x)
                and (y := _lift(formula, x)[0]) is not None
            ):
                return dict(zip(names, (x, y), strict=True))
            self._left = self._left[1:]
        return None


def _in_order(formula: Formula) -> Formula:
    """A conjunction with the best reasons first: curves that recur, and then low degrees."""
    if isinstance(formula, Sign) or formula.op == "or":
        return formula
    counts = Counter(curve for sign in signs_in(formula) for curve in sign.factors)

    def rank(part: Formula) -> tuple[int, int]:
        curves = [curve for sign in signs_in(part) for curve in sign.factors]
        return -min(map(counts.__getitem__, curves), default=0), sum(c.degree for c in curves)

    return Join("and", tuple(sorted(formula.parts, key=rank)))


def _lift(formula: Formula, x: Real) -> tuple[Real | None, set[frozenset[Factor]]]:
    """A y that satisfies the formula over x. If none does, the curves on whose order that rests.

    `place` is a root of the curve `section`, or the stretch just above it.
    """
    place = Cut(-1)
    section: list[Factor] = []
    projection: set[frozenset[Factor]] = set()

    def sign_of(curve: Factor) -> int:
        roots, signs = _fibre(curve, x)
        if place.infinite:
            return signs[0]
        k = bisect_right(roots, place.number)
        return 0 if k and roots[k - 1] == place.number and not place.above else signs[k]

    def next_root(curves: set[Factor]) -> tuple[Real | None, list[Factor]]:
        roots = ((root, curve) for curve in curves for root in _fibre(curve, x)[0])
        later = ((root, [curve]) for root, curve in roots if place.infinite or root > place.number)
        return min(later, default=(None, []))

    while True:
        tick()
        on_root = not (place.infinite or place.above)
        if (reason := why_false(formula, sign_of)) is None:
            if on_root:
                y, place = place.number, Cut(0, place.number, True)
                if not isinstance(y, Root) or why_false(formula, sign_of) is not None:
                    return y, set()
            every = {curve for sign in signs_in(formula) for curve in sign.factors}
            return rational_between(place.end, next_root(every)[0]), set()
        root, above = (place.number, section) if on_root else next_root(reason)
        for curve in reason:
            projection |= {frozenset([curve, other]) for other in (curve, *section, *above)}
        if root is None:
            return None, projection
        place, section = Cut(0, root, on_root), above


@lru_cache(maxsize=1 << 16)
def _fibre(curve: Factor, x: Real) -> tuple[list[Real], list[int]]:
    """The curve's roots over x, and its signs below, between and above them."""
    polynomial = curve.polynomial
    if not isinstance(x, Root):
        at = to_fmpq(x)
        line = fmpq_poly([each(at) for each in _in_powers_of_y(curve)])
        found = real_roots(line)
        return found, signs_between(line, found)
    minimal = {(k, 0): number for k, number in enumerate(x.coefficients)}
    candidates = real_roots(polynomial.resultant(polynomial.context().from_dict(minimal), 0))
    ends: list[Real | None] = [None, *candidates, None]
    between = [sign_at(polynomial, (x, to_rational(inside(*pair)))) for pair in pairwise(ends)]
    roots, signs = [], between[:1]
    for y, sign in zip(candidates, between[1:], strict=True):
        # Over an irrational x, some candidates belong to its conjugates.
        if sign != signs[-1] or sign_at(polynomial, (x, y)) == 0:
            roots.append(y)
            signs.append(sign)
    return roots, signs


@lru_cache(maxsize=1 << 15)
def _resultant(curves: frozenset[Factor]) -> Any:
    """A polynomial in x that is zero where two curves meet, or where one is not a plain graph."""
    first, *others = (curve.polynomial for curve in curves)
    if not others and first.degrees()[1] == 0:
        return univariate(first)
    return univariate(first.resultant(others[0] if others else first.derivative(1), 1))


@lru_cache(maxsize=1 << 15)
def _critical(curves: frozenset[Factor]) -> list[Real]:
    return real_roots(_resultant(curves))


def _settled_with(x: Real, projection: set[frozenset[Factor]]) -> Interval:
    """The interval round x in which none of the resultants vanishes; x alone if one does there."""
    low, high = LINE[0]
    for roots in map(_critical, projection):
        if x in roots:
            return Cut(0, x), Cut(0, x, True)
        k = bisect_left(roots, x)
        low = max(low, Cut(0, roots[k - 1], True)) if k else low
        high = min(high, Cut(0, roots[k])) if k < len(roots) else high
    return low, high


def _may_hold_alone(x: Real, closed: set[Sign]) -> bool:
    """Whether the formula can be true over x, and yet over no x near it.

    A true comparison can turn false nearby only by leaving a curve of one in `closed`. On a single
    such curve that is a plain graph, the formula stays true along it. So x must be critical for
    them. Nor is it enough that two of them cross, each compared on one side only: the formula then
    stays true in an angle between them. They do cross if x is a simple root of their resultant.
    """
    if not isinstance(x, Root):
        return True
    minimal = fmpq_poly(list(x.coefficients))
    uses = Counter(curve for sign in closed for curve in sign.factors)
    angular = {s.factors[0] for s in closed if s.op != "==" and len(s.factors) == 1}
    met = False
    for group in (frozenset(each) for size in (1, 2) for each in combinations(uses, size)):
        rest, remainder = divmod(_resultant(group), minimal)
        if remainder.is_zero():
            one_sided = all(uses[curve] == 1 and curve in angular for curve in group)
            if met or len(group) == 1 or not one_sided or (rest % minimal).is_zero():
                return True
            met = True
    return False


@lru_cache(maxsize=1 << 13)
def _in_powers_of_y(curve: Factor) -> list[Any]:
    """The curve's coefficients, each an `fmpq_poly` in x."""
    width, height = (int(degree) + 1 for degree in curve.polynomial.degrees())
    return [fmpq_poly([curve.polynomial[i, j] for i in range(width)]) for j in range(height)]


def _may_hold_near(formula: Formula, x: Real) -> bool:
    """False if the formula is seen to be false on a thin strip round x, which spares a hard lift.

    On the strip each coefficient lies between two rationals. So for y >= 0 a curve lies between
    two polynomials in y alone, and likewise for y <= 0.
    """
    if not isinstance(x, Root):
        return True
    low, high = bracket(x, _THIN)
    strip = fmpq_poly([low + high, high - low]) / 2

    def possible(part: Formula, side: int, within: Intervals) -> Intervals:
        if isinstance(part, Join):
            if part.op == "or":
                return union(each for own in part.parts for each in possible(own, side, within))
            for own in part.parts:
                within = within and possible(own, side, within)
            return within
        if len(part.factors) != 1 or part.op == "!=":
            return within
        moved = [part.scale * each(strip) for each in _in_powers_of_y(*part.factors)]
        centre = fmpq_poly([each[0] for each in moved])
        error = fmpq_poly([side**k * sum(map(abs, e.coeffs()[1:])) for k, e in enumerate(moved)])
        within = within if "<" in part.op else sign_set(centre + error, ">=", within)
        return within if ">" in part.op else sign_set(centre - error, "<=", within)

    halves = {-1: (Cut(-1), Cut(0, 0, True)), 1: (Cut(0, 0), Cut(1))}
    return any(possible(formula, side, (half,)) for side, half in halves.items())
