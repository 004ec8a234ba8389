"""Weighted sums of the lines of a sparse matrix of rational functions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import fmpq_poly, fmpz, fmpz_poly
from gmpy2 import mpz

from exactgame.exact.polynomials import Ring, dot
from exactgame.exact.quotients import RationalFunction, by_denominator
from exactgame.exact.univariate import UnivariateRing
from exactgame.running import tick

Functions: TypeAlias = dict[int, RationalFunction]
"""Rational functions by index; those left out are zero."""


class Lines:
    """The lines of a matrix. Polynomials in one name are kept in whole numbers, for speed."""

    def __init__(self, lines: Sequence[Functions], ring: Ring) -> None:
        self._lines, self._zero = lines, ring.quotient(0)
        self.whole: list[dict[int, Any]] | None = None
        """The lines times `scale`, as `fmpz_poly`."""
        entries = [entry for line in lines for entry in line.values()]
        if isinstance(ring, UnivariateRing) and all(e.denominator.is_one() for e in entries):
            self.scale = _common_denominator(entry.numerator for entry in entries)
            self.whole = [
                {j: (entry.numerator * self.scale).numer() for j, entry in line.items()}
                for line in lines
            ]
            self._mass = sum(
                abs(int(n)) for line in self.whole for a in line.values() for n in a.coeffs()
            )
            self.packed = lru_cache(maxsize=32)(self._packed)

    def combination(self, weights: Functions) -> Functions:
        """The sum of each line times its weight."""
        if self.whole is not None:
            return self._in_whole_numbers(weights)
        pairs = defaultdict(list)
        for i, weight in weights.items():
            for j, entry in self._lines[i].items():
                pairs[j].append((weight, entry))
        return {j: total for j, own in pairs.items() if (total := dot(own, self._zero))}

    def _in_whole_numbers(self, weights: Functions) -> Functions:
        """The weights that share a denominator are added as integers, by Kronecker's substitution.

        No coefficient of a sum exceeds the largest of a weight, times `_mass`.
        """
        totals: Functions = {}
        for bottom, group in by_denominator((weight, i) for i, weight in weights.items()):
            tick()
            scale = _common_denominator(top for top, _ in group)
            tops = [((top * scale).numer(), i) for top, i in group]
            bits = max(top.height_bits() for top, _ in tops) + self._mass.bit_length()
            bits += 32 - bits % 32
            lines, point = self.packed(bits), fmpz(2) ** bits
            sums: dict[int, Any] = defaultdict(int)
            for top, i in tops:
                weight = mpz(int(top(point)))
                for j, entry in lines[i].items():
                    sums[j] += weight * entry
            scale *= self.scale
            for j, total in sums.items():
                if total:
                    part = RationalFunction.of(fmpq_poly(unpacked(int(total), bits), scale), bottom)
                    totals[j] = totals[j] + part if j in totals else part
        return {j: total for j, total in totals.items() if total}

    def _packed(self, bits: int) -> list[dict[int, Any]]:
        """The whole lines at 2^bits."""
        point = fmpz(2) ** bits
        return [{j: mpz(int(a(point))) for j, a in line.items()} for line in self.whole or ()]


def _common_denominator(polynomials: Iterable[Any]) -> Any:
    return reduce(fmpz.lcm, (each.denom() for each in polynomials), fmpz(1))


def unpacked(number: int, bits: int) -> Any:
    """The `fmpz_poly` with this value at 2^bits, whose coefficients are less than half of that."""
    half, mask, digits = 1 << bits - 1, (1 << bits) - 1, []
    while number:
        number += half
        digits.append((number & mask) - half)
        number >>= bits
    return fmpz_poly(digits)
