"""The cheapest point of a player's polytope, with the prices that prove it cheapest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gmpy2 import mpq

from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.games.constrained import Polytope
from exactgame.polyhedra.program import LinearProgram, Status
from exactgame.polyhedra.simplex import Simplex


@dataclass(frozen=True, slots=True)
class Reply:
    """A y that minimises c·y over Fy = f and y >= 0, and a q with F'q <= c and f·q = c·y."""

    point: Sequence[Mpq]
    prices: Sequence[Mpq]


@dataclass(frozen=True, slots=True)
class _Decision:
    """An equation that shares out, among new coordinates, an amount that earlier ones fix."""

    equation: int
    options: Mapping[int, Mpq]
    earlier: Mapping[int, Mpq]
    total: Mpq


class Replier:
    """Minimises one cost after another, by backward induction where the equations allow it.

    They do in a simplex, in a tree's sequence form and in an acyclic flow. Any other polytope
    takes the simplex method. `anchor` is any point of the polytope.
    """

    def __init__(self, polytope: Polytope, anchor: Sequence[Mpq]) -> None:
        self._polytope, self._anchor = polytope, anchor
        self._decisions = _decisions(polytope)
        self._simplex: Simplex | None = None

    def __call__(self, costs: Sequence[Mpq]) -> Reply:
        """If the cost has no least value, the point is one that is cheaper than the anchor."""
        if self._decisions is not None:
            return _by_induction(self._decisions, costs)
        if self._simplex is None:
            rows, totals = self._polytope.equations, self._polytope.totals
            program = LinearProgram(len(costs), {}, rows, totals, frozenset(range(len(rows))))
            self._simplex = Simplex(program, None)
        found = self._simplex.maximise({j: -cost for j, cost in enumerate(costs) if cost})
        if found.status is Status.UNBOUNDED:
            return Reply([to_mpq(a) + b for a, b in zip(self._anchor, found.ray, strict=True)], ())
        return Reply(found.primal, [-price for price in found.dual])


def _decisions(polytope: Polytope) -> list[_Decision] | None:
    """The equations in an order in which each is a decision; None if none is found."""
    decisions: list[_Decision] = []
    fixed: set[int] = set()
    waiting = list(range(len(polytope.equations)))
    while waiting:
        later = []
        for k in waiting:
            row = {j: to_mpq(entry) for j, entry in polytope.equations[k].items() if entry}
            options = {j: entry for j, entry in row.items() if j not in fixed}
            earlier = {j: entry for j, entry in row.items() if j in fixed}
            total = to_mpq(polytope.totals[k])
            signs = {entry > 0 for entry in options.values()} | {a < 0 for a in earlier.values()}
            if options and len(signs | ({total > 0} if total else set())) == 1:
                decisions.append(_Decision(k, options, earlier, total))
                fixed.update(options)
            else:
                later.append(k)
        if len(later) == len(waiting):
            return None
        waiting = later
    return decisions if len(fixed) == polytope.size else None


def _by_induction(decisions: Sequence[_Decision], costs: Sequence[Mpq]) -> Reply:
    to_come = list(costs)
    prices, choices = [mpq(0)] * len(decisions), []
    for decision in reversed(decisions):
        _, best = min((to_come[j] / abs(entry), j) for j, entry in decision.options.items())
        prices[decision.equation] = price = to_come[best] / decision.options[best]
        choices.append(best)
        for j, entry in decision.earlier.items():
            to_come[j] -= entry * price
    point = [mpq(0)] * len(costs)
    for decision, best in zip(decisions, reversed(choices), strict=True):
        amount = decision.total - sum(entry * point[j] for j, entry in decision.earlier.items())
        point[best] = amount / decision.options[best]
    return Reply(point, prices)
