"""Exact operations on rationals, which refuse what is undefined or too large to hold."""

import math
from fractions import Fraction
from typing import Any

from gmpy2 import comb, fac, iroot, mpz

from exactgame.errors import TooLargeError, UndefinedError
from exactgame.exact.numbers import Rational, to_rational

MAX_BITS = 4_000_000

_LONG_EXPONENT = 10_000
"""From here on GMP takes a power far faster than Python does."""


def divide(top: Any, bottom: Any) -> Rational:
    """The exact quotient of two rationals."""
    return to_rational(Fraction(top, _nonzero(bottom)))


def _nonzero(divisor: Any) -> Any:
    if divisor == 0:
        raise UndefinedError("division by zero")
    return divisor


def _bits(number: Rational) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _check_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise TooLargeError("a number would have more than a million digits, which is the limit")


def product(*factors: Rational) -> Rational:
    _check_bits(sum(map(_bits, factors)))
    return to_rational(math.prod(factors))


def whole_power(base: Rational, exponent: int) -> Rational:
    if base not in (-1, 0, 1):
        _check_bits((_bits(base) - 1) * abs(exponent))
    long = isinstance(base, int) and abs(exponent) > _LONG_EXPONENT
    result: Rational = int(mpz(base) ** abs(exponent)) if long else base ** abs(exponent)
    return result if exponent >= 0 else divide(1, result)


def rational_root(number: Rational, index: int) -> Rational | None:
    """The root of a number that is not negative, if it is rational."""
    (top, exact), (bottom, too) = iroot(number.numerator, index), iroot(number.denominator, index)
    return divide(int(top), int(bottom)) if exact and too else None


def floor_quotient(top: Rational, bottom: Rational) -> int:
    return int(top // _nonzero(bottom))


def remainder(top: Rational, bottom: Rational) -> Rational:
    return to_rational(top % _nonzero(bottom))


def factorial(number: Rational) -> int:
    if number < 0 or number.denominator != 1:
        raise UndefinedError("a factorial needs a whole number, 0 or more")
    _check_bits(number.numerator * (number.numerator.bit_length() - 1))
    return int(fac(number.numerator))


def binomial(top: Rational, count: Rational) -> Rational:
    """top (top - 1) ... (top - count + 1)/count!, and 0 if the count is negative."""
    if count.denominator != 1:
        raise UndefinedError("binomial(n, k) needs a whole number k")
    k = count.numerator
    if top >= 0 and top.denominator == 1:
        k = min(k, top.numerator - k)
    if k < 0:
        return 0
    _check_bits(k * max(_bits(top), k.bit_length()))
    if top.denominator == 1:
        return int(comb(top.numerator, k))
    above = math.prod(mpz(top.numerator - i * top.denominator) for i in range(k))
    return divide(int(above), top.denominator**k * factorial(k))
