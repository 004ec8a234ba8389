"""Real algebraic numbers: the real roots of polynomials, compared and combined exactly."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce, total_ordering
from itertools import pairwise
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz, fmpz_poly

from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.descartes import isolate
from exactgame.exact.numbers import Rational, simplest_between, to_fmpq, to_fraction, to_rational
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Expr, Term, is_total, make
from exactgame.running import tick

MAX_ROOT_DEGREE = 1_000
_ZERO, _HALF = fmpz(0), fmpq(1, 2)
_NARROWING = threading.Lock()
"""Threads share the roots that are remembered, and an interval must never widen."""


@total_ordering
@dataclass(frozen=True, slots=True)
class Root:
    """An irrational number: the `index`-th real root, from 1, of its minimal polynomial."""

    coefficients: tuple[int, ...]
    """Coprime, from the constant up to the leading one, which is positive."""
    index: int
    ends: list[Any] = field(compare=False, repr=False)
    """Two `fmpq` between which it is the only root. `narrow` moves them closer."""

    def narrow(self, steps: int = 4) -> None:
        """Halve the interval so many times."""
        tick()
        polynomial, ends = _polynomial(self.coefficients), self.ends
        with _NARROWING:
            rising = polynomial(ends[1]).p > _ZERO
            for _ in range(steps):
                middle = (ends[0] + ends[1]) * _HALF
                ends[(polynomial(middle).p > _ZERO) == rising] = middle

    def __lt__(self, other: Real) -> bool:
        return self is not other and self._side(other) < 0

    def __gt__(self, other: Real) -> bool:
        return self is not other and self._side(other) > 0

    def _side(self, other: Real) -> int:
        """The sign of the difference. The number lies strictly between its ends."""
        ours, theirs = self.ends, _ends(other)
        while ours[1] > theirs[0]:
            if theirs[1] <= ours[0]:
                return 1
            if self == other:
                return 0
            wider = self if ours[1] - ours[0] > theirs[1] - theirs[0] else other
            _narrow([wider], 3)
        return -1


Real: TypeAlias = Rational | Root
"""Equal numbers are equal objects, and all comparisons are exact."""


@lru_cache(maxsize=256)
def _polynomial(coefficients: tuple[int, ...]) -> Any:
    return fmpq_poly(fmpz_poly(list(coefficients)))


def _ends(number: Real) -> Sequence[Any]:
    if isinstance(number, Root):
        return number.ends
    return [fmpq(number.numerator, number.denominator)] * 2


def _narrow(numbers: Iterable[Real], steps: int = 4) -> None:
    for number in numbers:
        if isinstance(number, Root):
            number.narrow(steps)


def enclosure(number: Real, width: Rational) -> tuple[Fraction, Fraction]:
    """Rationals below and above the number, at most `width` apart."""
    low, high = bracket(number, to_fmpq(width))
    return to_fraction(low), to_fraction(high)


def bracket(number: Real, width: Any) -> Sequence[Any]:
    """Like `enclosure`, in FLINT's `fmpq`."""
    while (ends := _ends(number))[1] - ends[0] > width:
        _narrow([number])
    return ends


def floor(number: Real) -> int:
    whole = math.floor(enclosure(number, 1)[1])
    return whole - (number < whole)


def rational_between(low: Real | None, high: Real | None) -> Rational:
    """A simple rational strictly between two numbers; None stands for an infinite end."""
    if (low is None or low < 0) and (high is None or high > 0):
        return 0
    if low is None:
        assert high is not None
        return floor(high) - (floor(high) == high)
    if high is None or (low >= 0 and floor(low) + 1 < high):
        return floor(low) + 1
    assert low < high
    unit = 1
    while (left := _on_grid(low, unit, 1)) >= (right := _on_grid(high, unit, 0)):
        unit *= 8
    margin = (right - left) / 8
    return to_rational(simplest_between(left + margin, right - margin))


def _on_grid(number: Real, unit: int, up: int) -> Fraction:
    """A rational itself, and else the multiple of 1/unit below it, or above.

    So `rational_between` does not depend on how far a root happens to have been narrowed.
    """
    if not isinstance(number, Root):
        return Fraction(number)
    while (below := (number.ends[0] * unit).floor()) + 1 < number.ends[1] * unit:
        number.narrow(2)
    return Fraction(int(below) + up, unit)


def inside(low: Real | None, high: Real | None) -> Any:
    """Some `fmpq` strictly between two numbers; faster than `rational_between`."""
    if low is None:
        return fmpq(0) if high is None else _ends(high)[0] - 1
    if high is None:
        return _ends(low)[1] + 1
    while _ends(low)[1] >= _ends(high)[0]:
        _narrow([low, high], 2)
    return (_ends(low)[1] + _ends(high)[0]) / 2


def signs_between(polynomial: Any, roots: Sequence[Real]) -> list[int]:
    """The signs of an `fmpq_poly` below, between and above all its real roots."""
    if polynomial.gcd(polynomial.derivative()).is_one():  # It changes sign at each root.
        last = 1 if polynomial.leading_coefficient() > 0 else -1
        return [last * (-1) ** k for k in range(len(roots), -1, -1)]
    values = (polynomial(inside(*pair)) for pair in pairwise([None, *roots, None]))
    return [int(value > 0) - int(value < 0) for value in values]


def univariate(polynomial: Poly) -> Any:
    """An `fmpq_mpoly` in which at most one generator occurs, as an `fmpq_poly`."""
    if isinstance(polynomial, fmpq_poly):
        return polynomial
    if len(polynomial) == polynomial.total_degree() + 1:
        return fmpq_poly(polynomial.coeffs()[::-1])
    coefficients = [0] * (polynomial.total_degree() + 1)
    for powers, coefficient in polynomial.terms():
        coefficients[sum(powers)] = coefficient
    return fmpq_poly(coefficients)


def sparse(polynomial: Any) -> Poly:
    """An `fmpq_poly`, in a ring that has one atom."""
    terms: Any = {(k,): n for k, n in enumerate(polynomial.coeffs()) if n}
    return fmpq_mpoly_ctx.get(("x", 1), "deglex").from_dict(terms)


def real_roots(polynomial: Any) -> list[Real]:
    """The distinct real roots, in rising order, of a polynomial of FLINT in one unknown."""
    dense = univariate(polynomial) if hasattr(polynomial, "context") else fmpq_poly(polynomial)
    if dense.degree() > MAX_ROOT_DEGREE:
        raise UndecidedError(f"a polynomial's degree is past the limit of {MAX_ROOT_DEGREE:,}")
    return list(_roots(tuple(map(int, dense.numer().coeffs()))))


@lru_cache(maxsize=1 << 12)
def _roots(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    bases = (tuple(map(int, k.coeffs())) for k, _ in fmpz_poly(list(coefficients)).factor()[1])
    found = list(map(_roots_of_irreducible, bases))
    return found[0] if len(found) == 1 else tuple(sorted(root for own in found for root in own))


@lru_cache(maxsize=1 << 14)
def _roots_of_irreducible(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    if len(coefficients) == 2:
        return (to_rational(Fraction(-coefficients[0], coefficients[1])),)
    if len(coefficients) == 3:
        return _roots_of_quadratic(coefficients)
    intervals = sorted(isolate(fmpz_poly(list(coefficients))))
    return tuple(Root(coefficients, k, ends) for k, ends in enumerate(intervals, 1))


def _roots_of_quadratic(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    """The discriminant is no square, so its root lies strictly between two multiples of 2^-16."""
    c, b, a = coefficients
    if (discriminant := b * b - 4 * a * c) < 0:
        return ()
    root, middle, unit = math.isqrt(discriminant << 32), -b << 16, a << 17
    return tuple(
        Root(coefficients, index, [fmpq(low, unit), fmpq(low + 1, unit)])
        for index, low in ((1, middle - root - 1), (2, middle + root))
    )


def _range(polynomial: Poly, point: Sequence[Real]) -> tuple[Any, Any]:
    """Bounds on the polynomial over the point's box, from its expansion about the centre."""
    boxes = zip(polynomial.context().gens(), map(_ends, point), strict=True)
    centred = polynomial.compose(*((a + b) / 2 + (b - a) / 2 * x for x, (a, b) in boxes))
    centre = centred(*[to_fmpq(0)] * len(point))
    radius = sum(map(abs, centred.coeffs())) - abs(centre)
    return centre - radius, centre + radius


def _reduced(polynomial: Poly, point: Sequence[Real]) -> Poly:
    """An equal polynomial at the point, with each generator below its number's degree."""
    first: dict[Root, Poly] = {}
    images = [
        first.setdefault(number, x) if isinstance(number, Root) else 0 * x + to_fmpq(number)
        for x, number in zip(polynomial.context().gens(), point, strict=True)
    ]
    polynomial = polynomial.compose(*images)
    for root, x in first.items():
        polynomial %= _minimal(root, x)
    return polynomial


def _minimal(root: Root, x: Poly) -> Poly:
    return reduce(lambda total, coefficient: total * x + coefficient, root.coefficients[::-1])


def sign_at(polynomial: Poly, point: Sequence[Real]) -> int:
    """The sign of a polynomial where its generators take the given values."""
    if not any(isinstance(number, Root) for number in point):
        value = polynomial(*map(to_fmpq, point))
        return int(value > 0) - int(value < 0)
    steps, polynomial = 4, sparse(polynomial) if isinstance(polynomial, fmpq_poly) else polynomial
    while not polynomial.is_zero():
        low, high = _range(polynomial, point)
        if low > 0 or high < 0:
            return 1 if low > 0 else -1
        if steps == 8:
            polynomial = _reduced(polynomial, point)
        # Reduced in one generator it is not zero; in several it may be.
        several = sum(degree > 0 for degree in polynomial.degrees()) > 1
        if several and steps == 32 and quotient_at(polynomial, polynomial**0, point) == 0:
            break
        _narrow(point, steps)
        steps *= 2
    return 0


def quotient_at(top: Poly, bottom: Poly, point: Sequence[Real]) -> Real:
    """The value of top/bottom where the generators take the given values.

    Resultants with the minimal polynomials eliminate the generators from z·bottom - top. The
    value is a root of what is left, and ever narrower bounds tell which.
    """
    if sign_at(bottom, point) == 0:
        raise UndefinedError("division by zero")
    if not any(isinstance(number, Root) for number in point):
        return to_rational(top(*map(to_fmpq, point)) / bottom(*map(to_fmpq, point)))
    top, bottom = _reduced(top, point), _reduced(bottom, point)
    *xs, z = fmpq_mpoly_ctx.get(("x", len(point) + 1), "deglex").gens()
    eliminant = z * bottom.compose(*xs) - top.compose(*xs)
    for k, number in enumerate(point):
        if isinstance(number, Root) and eliminant.degrees()[k] > 0:
            if eliminant.degrees()[-1] * (len(number.coefficients) - 1) > MAX_ROOT_DEGREE:
                raise UndecidedError("an algebraic number's degree is past the limit")
            eliminant = eliminant.resultant(_minimal(number, xs[k]), k)
    if eliminant.is_zero():  # Both parts vanish at a conjugate point.
        parts = [quotient_at(part, bottom**0, point) for part in (top, bottom)]
        x, y = Ring("xy").generators
        return quotient_at(x, y, parts)
    candidates = real_roots(eliminant)
    while len(candidates) > 1:
        _narrow([*point, *candidates])
        above, below = _range(top, point), _range(bottom, point)
        if below[0] * below[1] > 0:
            corners = [a / b for a in above for b in below]
            low, high = min(corners), max(corners)
            candidates = [c for c in candidates if _ends(c)[0] <= high and low <= _ends(c)[1]]
    return candidates[0]


def nth_root(number: Real, n: int) -> Real:
    """The root that is not negative."""
    if number < 0:
        raise UndefinedError(f"the {'square root' if n == 2 else 'root'} of a negative number")
    if n == 1:
        return number
    if not isinstance(number, Root):
        return real_roots([-number.numerator, *[0] * (n - 1), number.denominator])[-1]
    # A power keeps the order of the positive roots, so count both from the largest.
    larger = len(_roots_of_irreducible(number.coefficients)) - number.index
    return real_roots(fmpz_poly(list(number.coefficients))(fmpz_poly([0] * n + [1])))[-1 - larger]


def polynomial_root(polynomial: Term, k: Term) -> Real:
    """The value of `root(polynomial, k)`."""
    ring = Ring.of(polynomial)
    if [atom.op for atom in ring.atoms] != ["name"] or not is_total(polynomial):
        raise InputError(f"root needs a polynomial with rational coefficients, not {polynomial}")
    roots = real_roots(ring.polynomial(polynomial))
    if not isinstance(k, int) or not 1 <= k <= len(roots):
        raise UndefinedError(f"{polynomial} has no real root number {k}")
    return roots[k - 1]


def real_term(number: Real) -> Term:
    """The number as a rational, a formula with one `sqrt`, or `root(p, k)`."""
    if not isinstance(number, Root):
        return number
    if len(number.coefficients) > 3:
        ring = Ring("x")
        return Expr("root", (ring.expanded(_minimal(number, ring.generators[0])), number.index))
    c, b, a = number.coefficients
    outside, inside = 1, 1
    for base, power in fmpz(b * b - 4 * a * c).factor_smooth(20):
        outside, inside = outside * int(base) ** (power // 2), inside * int(base) ** (power % 2)
    common = math.gcd(b, outside, 2 * a)
    surd = make("*", (-1) ** number.index * outside // common, make("sqrt", inside))
    parts = (surd, -b // common) if number.index == 2 and b > 0 else (-b // common, surd)
    return make("/", make("+", *parts), 2 * a // common)


@lru_cache(maxsize=1 << 8)
def integrand_of(formula: Term) -> tuple[Any, Any]:
    """The numerator and denominator, as `fmpq_poly`, of the first argument of an `integral`."""
    assert isinstance(formula, Expr)
    function = Ring("t").quotient(formula.args[0])
    return univariate(function.numerator), univariate(function.denominator)


def between_poles(formula: Term, start: Term, end: Term) -> list[Term]:
    """Terms that are all positive just if no pole parts the ends of an `integral`."""
    assert not isinstance(start, Expr)
    poles = real_roots(integrand_of(formula)[1])
    below, above = [p for p in poles if p <= start], [p for p in poles if p >= start]
    return [*(end - real_term(p) for p in below[-1:]), *(real_term(p) - end for p in above[:1])]
