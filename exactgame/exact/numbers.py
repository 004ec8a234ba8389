"""Rational numbers, and every conversion between the libraries' types for them.

Games hold `int` and `Fraction`, and inner loops use `mpq` or FLINT. The libraries misread each
other's types without an error, so each conversion goes through plain integers, here. Text goes
through `mpz`, which has no limit of 4,300 digits.
"""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from gmpy2 import lcm, mpq, mpz

from exactgame.errors import InputError, UndefinedError, excerpt

Rational: TypeAlias = int | Fraction
Mpq: TypeAlias = Any
"""A `gmpy2.mpq`, for which there are no type hints."""

MAX_EXPONENT = 100_000

_NUMERAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")


_LONG = 500
"""From this many bits on, Python's quadratic gcd costs more than the detour that avoids it."""


@numbers.Rational.register
class _InLowestTerms:
    """`Fraction` copies the parts of any `numbers.Rational` without reducing them again."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def to_fraction(number: Any) -> Fraction:
    """The `Fraction` equal to a rational of Python, gmpy2, FLINT, NumPy or sympy."""
    if type(number) is Fraction:
        return number
    top, bottom = int(number.numerator), int(number.denominator)
    if bottom.bit_length() < _LONG:
        return Fraction(top, bottom)
    return Fraction(_InLowestTerms(top, bottom))  # type: ignore[call-overload, no-any-return]


def to_rational(number: Any) -> Rational:
    """Like `to_fraction`, but a whole number comes back as an `int`, which is faster."""
    return int(number.numerator) if number.denominator == 1 else to_fraction(number)


def to_mpq(number: Any) -> Mpq:
    """The `mpq` equal to a rational of any library."""
    return mpq(int(number.numerator), int(number.denominator))


def to_fmpq(number: Any) -> Any:
    """FLINT's `fmpq` equal to a rational of any library."""
    from flint import fmpq

    return fmpq(int(number.numerator), int(number.denominator))


def from_python(value: Any) -> Rational | None:
    """A caller's number, exactly; None if it is no number. A float is its shortest decimal."""
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, numbers.Rational) or type(value).__name__ in ("fmpq", "fmpz"):
        return to_rational(value)
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        # Some types print a double with more or fewer digits than its shortest decimal has.
        is_double = isinstance(value, float) or (
            type(value).__name__ in ("mpf", "mpfr") and float(value) == value
        )
        number = parse_number(repr(float(value)) if is_double else str(value))
        if number is None:
            raise InputError(f"{value} is not a finite number")
        return number
    return None


def parse_number(text: str) -> Rational | None:
    """Read `-3`, `2/7`, `.8` or `1.5e-3` exactly; None if the text is anything else."""
    top, slash, bottom = text.partition("/")
    numerator = _parse_decimal(top)
    if numerator is None or not slash:
        return numerator
    denominator = _parse_decimal(bottom)
    if denominator is None:
        return None
    if denominator == 0:
        raise UndefinedError(f"{excerpt(text)} divides by zero")
    return to_rational(Fraction(numerator, denominator))


def _parse_decimal(text: str) -> Rational | None:
    match = _NUMERAL.fullmatch(text)
    if match is None:
        return None
    sign, whole, decimals, exponent = match.groups("")
    shift = int(mpz(exponent.lstrip("+") or "0"))
    if abs(shift) > MAX_EXPONENT:
        raise InputError(f"the exponent of {excerpt(text)} is past the limit of {MAX_EXPONENT:,}")
    shift -= len(decimals)
    digits = mpz(whole + decimals) * (-1 if sign == "-" else 1)
    if shift >= 0:
        return int(digits * mpz(10) ** shift)
    return to_rational(mpq(digits, mpz(10) ** -shift))


def number_text(number: Any) -> str:
    """`p/q` or `p`, of any length."""
    top = str(mpz(int(number.numerator)))
    return top if number.denominator == 1 else f"{top}/{mpz(int(number.denominator))}"


def decimal_text(number: Rational, places: int) -> str:
    """The nearest decimal with that many places; a tie goes to the even digit."""
    scaled: int = round(Fraction(number) * 10**places)
    digits = number_text(abs(scaled)).zfill(places + 1)
    point = len(digits) - places
    return "-" * (scaled < 0) + digits[:point] + "." * (places > 0) + digits[point:]


def common_denominator(values: Iterable[Any]) -> int:
    """The least positive integer whose product with each value is whole."""
    return int(lcm(1, *{int(value.denominator) for value in values}))


def to_integers(values: Sequence[Any]) -> tuple[list[int], int]:
    """The values' numerators over their common denominator, and that denominator."""
    scale = common_denominator(values)
    whole = scale if scale.bit_length() < _LONG else mpz(scale)
    return [int(int(v.numerator) * (whole // int(v.denominator))) for v in values], scale


def simplest_between(low: Rational, high: Rational) -> Fraction:
    """The fraction of least denominator in the closed interval, by continued fractions."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    left, right = Fraction(low), Fraction(high)
    top, bottom, old_top, old_bottom = 1, 0, 0, 1
    while math.ceil(left) > right:
        whole = math.floor(left)
        top, old_top = whole * top + old_top, top
        bottom, old_bottom = whole * bottom + old_bottom, bottom
        left, right = 1 / (right - whole), 1 / (left - whole)
    last = math.ceil(left)
    return Fraction(last * top + old_top, last * bottom + old_bottom)
