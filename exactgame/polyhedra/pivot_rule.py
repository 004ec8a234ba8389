"""The choice of pivots, for the primal simplex method and for the dual alike."""

from collections.abc import Sequence, Set
from random import Random

from gmpy2 import mpq

from exactgame.polyhedra.program import Sparse

_PLAIN_STEPS = 30
"""A shorter run would not repay the work of estimating the edges' lengths."""
_LONGEST = 2**16


class PivotRule:
    """Follows the steepest edge, by Harris's Devex estimates, and cannot cycle.

    A level is a basic variable's value in the primal method, and a reduced cost in the dual. It
    must stay zero if it is `pinned`, and may have either sign if it is `unlimited`. A pinned
    variable that is stopped never moves again, and an unlimited one that moves is never stopped.

    While the steps have length zero, each level that is zero counts as a random positive multiple
    of an infinitesimal, so the objective still gains an infinitesimal. Should a step be zero even
    then, Bland's rule of the least index takes over until there is a gain.
    """

    def __init__(self, pinned: Set[int], unlimited: Set[int]) -> None:
        self._pinned = pinned
        self._unlimited = unlimited
        self._random: Random | None = None
        self._nudges: Sparse = {}
        self._stalled = False
        self._steps = 0
        self._lengths: dict[int, int] = {}

    def price(self, candidates: Sequence[int], gains: Sparse) -> int:
        """The variable to move."""
        if self._stalled:
            return min(candidates)
        unlimited, lengths = self._unlimited, self._lengths
        return max(candidates, key=lambda k: (k in unlimited, abs(gains[k]) / lengths.get(k, 1)))

    def reweigh(self, moving: int, stopped: int, rates: Sparse) -> None:
        """Update the edges' lengths, from the stopped variable's rate along each."""
        self._steps += 1
        if self._steps <= _PLAIN_STEPS or moving in self._unlimited:
            return
        lengths = self._lengths
        unit = lengths.get(moving, 1) / abs(rates[moving])
        if unit > _LONGEST:
            lengths.clear()
            return
        for k, rate in rates.items():
            if (length := int(abs(rate) * unit)) > lengths.get(k, 1):
                lengths[k] = length
        lengths[stopped] = max(int(unit), 1)

    def ratio_test(self, moving: int, falls: Sparse, levels: Sparse) -> int | None:
        """The variable whose level first falls to zero; None if none ever does."""
        if stuck := [k for k in falls if k in self._pinned]:
            return self._advance(min(stuck))
        blocking = [k for k, rate in falls.items() if rate > 0 and k not in self._unlimited]
        if not blocking:
            return None
        level = [k for k in blocking if k not in levels]
        if not level:
            return self._advance(min(blocking, key=lambda k: abs(levels[k]) / falls[k]))
        if moving in self._unlimited:
            return self._advance(min(level))
        nudges = self._nudges
        self._random = self._random or Random(0)
        moved = [k for k in falls if k not in levels and k not in self._unlimited]
        for k in moved:
            if k not in nudges:
                nudges[k] = mpq(self._random.randrange(2**15, 2**16))
        step, chosen = min((nudges[k] / falls[k], k) for k in level)
        for k in moved:
            nudges[k] -= step * falls[k]
        del nudges[chosen]
        nudges[moving] = step
        self._stalled = not step
        return chosen

    def _advance(self, chosen: int) -> int:
        self._nudges, self._stalled = {}, False
        return chosen
