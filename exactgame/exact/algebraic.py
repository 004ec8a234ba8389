"""Real algebraic numbers: the real roots of polynomials, compared and combined exactly."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce, total_ordering
from operator import ne
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz, fmpz_poly

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.numbers import Rational, simplest_between, to_fmpq, to_fraction, to_rational
from exactgame.exact.polynomials import Poly, Ring
from exactgame.exact.terms import Expr, Term, make
from exactgame.running import tick

MAX_ROOT_DEGREE = 1_000
_ZERO, _SHIFT = fmpz(0), fmpz_poly([1, 1])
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
        polynomial = fmpz_poly(list(self.coefficients))
        with _NARROWING:
            rising = polynomial(self.ends[1]) > 0
            for _ in range(steps):
                middle = (self.ends[0] + self.ends[1]) / 2
                self.ends[(polynomial(middle) > 0) == rising] = middle

    def __lt__(self, other: Real) -> bool:
        while self is not other:
            (low, high), (other_low, other_high) = self.ends, _ends(other)
            if high < other_low or other_high < low:
                return bool(high < other_low)
            if self == other:
                break
            _narrow([self, other])
        return False


Real: TypeAlias = Rational | Root
"""Equal numbers are equal objects, and all comparisons are exact."""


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
    while _ends(low)[1] >= _ends(high)[0]:
        _narrow([low, high])
    left, right = to_fraction(_ends(low)[1]), to_fraction(_ends(high)[0])
    margin = (right - left) / 8
    return to_rational(simplest_between(left + margin, right - margin))


def inside(low: Real | None, high: Real | None) -> Any:
    """Some `fmpq` strictly between two numbers; faster than `rational_between`."""
    if low is None:
        return fmpq(0) if high is None else _ends(high)[0] - 1
    if high is None:
        return _ends(low)[1] + 1
    while _ends(low)[1] >= _ends(high)[0]:
        _narrow([low, high], 2)
    return (_ends(low)[1] + _ends(high)[0]) / 2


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
    terms = {(k,): n for k, n in enumerate(polynomial.coeffs()) if n}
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
    return tuple(sorted(root for base in bases for root in _roots_of_irreducible(base)))


@lru_cache(maxsize=1 << 14)
def _roots_of_irreducible(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    if len(coefficients) == 2:
        return (to_rational(Fraction(-coefficients[0], coefficients[1])),)
    if len(coefficients) == 3:
        return _roots_of_quadratic(coefficients)
    intervals = sorted(_isolate(fmpz_poly(list(coefficients))))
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


def sign_changes(polynomial: Any, low: Any, high: Any) -> int:
    """A bound on the number of roots of an `fmpq_poly` strictly between two `fmpq`.

    It counts the sign changes of (1 + t)^n p((high + low·t)/(1 + t)), and is exact if it is 0
    or 1, by Descartes' rule.
    """
    return _variations(polynomial(fmpq_poly([low, high - low])).numer())


def _variations(unit: Any) -> int:
    """The same for an `fmpz_poly`, between 0 and 1."""
    signs = [n > _ZERO for n in fmpz_poly(unit.coeffs()[::-1])(_SHIFT).coeffs() if n]
    return sum(map(ne, signs, signs[1:]))


def _isolate(polynomial: Any) -> Iterator[list[Any]]:
    """An interval round each real root of a polynomial that has no rational or repeated root.

    The ends are dyadic. Far from 1 the exponent is halved, and near it the interval itself.
    """
    *lower, leading = (abs(number).bit_length() for number in polynomial.coeffs())
    exponent = max((bits - leading) // k + 2 for k, bits in enumerate(reversed(lower), 1))
    bound = fmpq(2 ** max(exponent, 0))  # Fujiwara's bound on the roots.
    dense = fmpq_poly(polynomial)
    stack = [[0 * bound, bound], [-bound, 0 * bound]]
    while stack:
        tick()
        low, high = stack.pop()
        changes = sign_changes(dense, low, high)
        if changes == 1:
            yield [low, high]
        elif changes:
            middle = (low + high) / 2
            if low * high == 0 and (bits := middle.p.bit_length()) > 2:
                middle /= 2 ** (bits // 2)
            stack += [[low, middle], [middle, high]]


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


def square_root(number: Real) -> Real:
    """The root that is not negative."""
    if number < 0:
        raise UndefinedError("the square root of a negative number")
    if not isinstance(number, Root):
        return real_roots([-number.numerator, 0, number.denominator])[-1]
    # Squaring keeps the order of the positive roots, so count both from the largest.
    larger = len(_roots_of_irreducible(number.coefficients)) - number.index
    return real_roots(fmpz_poly(list(number.coefficients))(fmpz_poly([0, 0, 1])))[-1 - larger]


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
