"""Weighted sums of the lines of a sparse matrix of rational functions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq_poly, fmpz

from exactgame.exact.polynomials import RationalFunction, Ring, by_denominator, dot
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

    def combination(self, weights: Functions) -> Functions:
        """The sum of each line times its weight."""
        if self.whole is not None:
            return self._in_whole_numbers(weights, self.whole)
        pairs = defaultdict(list)
        for i, weight in weights.items():
            for j, entry in self._lines[i].items():
                pairs[j].append((weight, entry))
        return {j: total for j, own in pairs.items() if (total := dot(own, self._zero))}

    def _in_whole_numbers(self, weights: Functions, lines: Sequence[dict[int, Any]]) -> Functions:
        """The weights that share a denominator are added before anything is cancelled."""
        totals: Functions = {}
        for bottom, tops in by_denominator((weight, i) for i, weight in weights.items()):
            tick()
            scale = _common_denominator(top for top, _ in tops)
            sums: dict[int, Any] = {}
            for top, i in tops:
                whole = (top * scale).numer()
                for j, entry in lines[i].items():
                    sums[j] = sums[j] + whole * entry if j in sums else whole * entry
            scale *= self.scale
            for j, top in sums.items():
                if top:
                    part = RationalFunction.of(fmpq_poly(top, scale), bottom)
                    totals[j] = totals[j] + part if j in totals else part
        return {j: total for j, total in totals.items() if total}


def _common_denominator(polynomials: Iterable[Any]) -> Any:
    return reduce(fmpz.lcm, (each.denom() for each in polynomials), fmpz(1))
