"""Quotients of FLINT's polynomials, in lowest terms."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Final, TypeAlias, TypeVar

from flint import fmpq_poly

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.terms import MAX_DEGREE
from exactgame.running import tick

Poly: TypeAlias = Any
"""An `fmpq_mpoly` of FLINT, or in a `UnivariateRing` an `fmpq_poly`. Neither can be hashed."""

T = TypeVar("T")

MAX_MONOMIALS = 200_000


class RationalFunction:
    """A rational function in lowest terms, with a monic denominator. It forgets cancelled poles.

    Sums and products cancel before they multiply, by Henrici's rules (Knuth, section 4.5.1).
    """

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: Poly, denominator: Poly) -> None:
        self.numerator: Final = numerator
        self.denominator: Final = denominator

    @staticmethod
    def of(top: Poly, bottom: Poly) -> RationalFunction:
        if bottom.is_zero():
            raise UndefinedError("division by zero")
        return _monic(*_cancelled(top, bottom))

    def __add__(self, other: RationalFunction) -> RationalFunction:
        a, b, c, d = self.numerator, self.denominator, other.numerator, other.denominator
        if b == d:
            return RationalFunction(*_cancelled(a + c, b))
        if b.is_one():
            return RationalFunction(times(a, d) + c, d)
        if d.is_one():
            return RationalFunction(a + times(c, b), b)
        b, d = b / (common := b.gcd(d)), d / common
        top, common = _cancelled(times(a, d) + times(c, b), common)
        return RationalFunction(top, times(times(b, d), common))

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.numerator, self.denominator)

    def __sub__(self, other: RationalFunction) -> RationalFunction:
        return self + -other

    def __mul__(self, other: RationalFunction) -> RationalFunction:
        if self.denominator.is_one() and self.numerator.is_constant() and self:
            return RationalFunction(self.numerator * other.numerator, other.denominator)
        if other.denominator.is_one() and other.numerator.is_constant() and other:
            return RationalFunction(self.numerator * other.numerator, self.denominator)
        a, d = _cancelled(self.numerator, other.denominator)
        c, b = _cancelled(other.numerator, self.denominator)
        return RationalFunction(times(a, c), times(b, d))

    def __truediv__(self, other: RationalFunction) -> RationalFunction:
        if not other:
            raise UndefinedError("division by zero")
        return self * _monic(other.denominator, other.numerator)

    def __pow__(self, exponent: int) -> RationalFunction:
        top, bottom = _power(self.numerator, abs(exponent)), _power(self.denominator, abs(exponent))
        return RationalFunction(top, bottom) if exponent >= 0 else RationalFunction.of(bottom, top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalFunction) and (self.numerator, self.denominator) == (
            other.numerator,
            other.denominator,
        )

    def __hash__(self) -> int:
        top: Any = self.numerator
        return hash(top.numer()(1009) if isinstance(top, fmpq_poly) else key_of(top))

    def __bool__(self) -> bool:
        return not self.numerator.is_zero()


def _cancelled(top: Poly, bottom: Poly) -> tuple[Poly, Poly]:
    """Both without their greatest common divisor, which is monic."""
    if bottom.is_one() or (common := top.gcd(bottom)).is_one():
        return top, bottom
    return top / common, bottom / common


def _monic(top: Poly, bottom: Poly) -> RationalFunction:
    if (lead := bottom.leading_coefficient()) == 1:
        return RationalFunction(top, bottom)
    return RationalFunction(top / lead, bottom / lead)


def times(left: Poly, right: Poly) -> Poly:
    """The product, unless it would be past the limit on size."""
    if len(left) * len(right) > MAX_MONOMIALS:
        tick()
        _check_size(left, degree_of(left) + degree_of(right), len(left) * len(right) // 50)
    return left * right


def _power(base: Poly, exponent: int) -> Poly:
    if exponent > 1 and not base.is_constant():
        monomials = math.comb(len(base) + exponent - 1, exponent)
        _check_size(base, degree_of(base) * exponent, monomials)
    return base**exponent


def _check_size(like: Poly, degree: int, monomials: int) -> None:
    dense = math.comb(
        degree + (1 if isinstance(like, fmpq_poly) else like.context().nvars()), degree
    )
    if degree > 10 * MAX_DEGREE or min(monomials, dense) > MAX_MONOMIALS:
        raise UndecidedError("a polynomial is past the limit on size when it is multiplied out")


def degree_of(polynomial: Poly) -> int:
    return int(
        polynomial.degree() if isinstance(polynomial, fmpq_poly) else polynomial.total_degree()
    )


def by_denominator(
    items: Iterable[tuple[RationalFunction, T]],
) -> list[tuple[Poly, list[tuple[Poly, T]]]]:
    """Each denominator, with the numerators over it and what came with them."""
    groups: list[tuple[Poly, list[tuple[Poly, T]]]] = []
    for function, item in items:
        for bottom, group in groups:
            if bottom == function.denominator:
                group.append((function.numerator, item))
                break
        else:
            groups.append((function.denominator, [(function.numerator, item)]))
    return groups


def key_of(polynomial: Poly) -> str:
    """What stands for a polynomial in a set or dictionary, among those of one ring."""
    return str(polynomial)
