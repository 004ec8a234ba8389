"""Count and isolate the real roots of a polynomial by Descartes' rule of signs."""

from collections.abc import Iterator, Sequence
from operator import ne
from typing import Any

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from exactgame.running import tick

_ZERO, _SHIFT, _MIRROR = fmpz(0), fmpz_poly([1, 1]), fmpz_poly([0, -1])


def isolate(polynomial: Any) -> Iterator[list[Any]]:
    """An interval round each real root of a polynomial that has no rational or repeated root.

    This is the continued-fraction method (Vincent; Akritas and Strzebonski), on each half of the
    line. An entry of the stack is the polynomial in t > 0, where x = (a·t + b)/(c·t + d).
    """
    *lower, leading = (abs(number).bit_length() for number in polynomial.coeffs())
    exponent = max((bits - leading) // k + 2 for k, bits in enumerate(reversed(lower), 1))
    bound = fmpq(2 ** max(exponent, 0))  # Fujiwara's bound on the roots.
    stack = [(polynomial, 1, 0, 0, 1), (polynomial(_MIRROR), -1, 0, 0, 1)]
    while stack:
        tick()
        moved, a, b, c, d = stack.pop()
        numbers = moved.coeffs()
        if (changes := _variations(numbers)) == 1:
            yield sorted([fmpq(b, d), fmpq(a, c) if c else a * bound])
        elif changes:
            first, sign = numbers[0].bit_length(), numbers[0] > _ZERO
            against = ((k, n) for k, n in enumerate(numbers) if n and (n > _ZERO) != sign)
            least = min((first - n.bit_length()) // k for k, n in against) - 2
            if least > 0:  # By Kioustelidis's bound, no positive root is below this power of 2.
                step = 1 << least
                stack.append(
                    (moved(fmpz_poly([step, step])), a * step, a * step + b, c * step, c * step + d)
                )
            else:
                stack.append((moved(_SHIFT), a, a + b, c, c + d))
                stack.append((fmpz_poly(numbers[::-1])(_SHIFT), b, a + b, d, c + d))


def sign_changes(polynomial: Any, low: Any, high: Any) -> int:
    """Descartes' bound on the number of roots of an `fmpq_poly` strictly between two `fmpq`."""
    unit = polynomial(fmpq_poly([low, high - low])).numer()
    return _variations(fmpz_poly(unit.coeffs()[::-1])(_SHIFT).coeffs())


def _variations(coefficients: Sequence[Any]) -> int:
    """By Descartes' rule, a bound on the number of positive roots that is exact if it is 0 or 1."""
    signs = [number > _ZERO for number in coefficients if number]
    return sum(map(ne, signs, signs[1:]))
