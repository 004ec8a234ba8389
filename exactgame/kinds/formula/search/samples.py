"""Small matrices of a family, solved, with optimal strategies that are chosen alike at every size.

Where there are many optimal strategies, a solver's choice changes wildly with n. Each rule here
picks one by the order of the choices alone, and so tends to pick the same pattern each time.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import cast

from exactgame.checking.mixtures import Entries, matrix_at
from exactgame.errors import UndecidedError
from exactgame.exact.linear import transposed
from exactgame.exact.numbers import Rational, to_mpq, to_rational
from exactgame.exact.terms import Term
from exactgame.games.formula import FormulaGame
from exactgame.polyhedra.program import LinearProgram
from exactgame.polyhedra.simplex import Simplex
from exactgame.solvers.optimum import solve_matrix

QUICK_RULES = ("pure", "last pure", "uniform")
OTHER_RULES = ("mean", "left", "right", "ends", "middle", "not left", "not right")
"""Most of these put as much weight as they can on the first choice of an order, then the next."""

Member = tuple[int, ...]
Weights = dict[Member, Rational]
"""The weights that are not zero, in the order of the choices."""


class Sample:
    """The matrix at one point of the parameters."""

    def __init__(self, game: FormulaGame, point: Mapping[str, Term], floats: bool) -> None:
        self.point = point
        matrix = matrix_at(game, point)
        if not matrix.is_numeric:
            raise UndecidedError("it needs rational payoffs")
        labels = [[tuple(m.values()) for m in side] for side in matrix.origin.indices]
        self.members = cast("list[list[Member]]", labels)
        self._optimum = solve_matrix(matrix.numbers, floats=floats)
        self.value = to_rational(self._optimum.value)
        surplus = [[to_mpq(entry - self.value) for entry in row] for row in matrix.numbers]
        self._replies = [transposed(surplus), [[-entry for entry in row] for row in surplus]]
        """For each player and each reply, what each choice earns beyond the value."""
        self._picked: dict[tuple[int, str], Weights | None] = {}

    def entries(self, player: int) -> Entries:
        """The solver's own optimal strategy."""
        pairs = zip(self.members[player], self._optimum.vectors[player], strict=True)
        return tuple((member, to_rational(weight)) for member, weight in pairs if weight)

    def tight_replies(self, player: int, weights: Weights) -> list[Member]:
        """The replies that hold the strategy to just the value."""
        vector = [to_mpq(weights.get(member, 0)) for member in self.members[player]]
        replies = zip(self.members[1 - player], self._replies[player], strict=True)
        return [member for member, line in replies if not sum(map(mul, vector, line))]

    def pick(self, player: int, rule: str) -> Weights | None:
        """The optimal strategy that the rule picks, if there is one."""
        if (player, rule) not in self._picked:
            vector = next(self._vectors(player, rule), None)
            pairs = zip(self.members[player], vector or (), strict=False)
            self._picked[player, rule] = {m: to_rational(w) for m, w in pairs if w} or None
        return self._picked[player, rule]

    def _vectors(self, player: int, rule: str) -> Iterator[Sequence[Rational]]:
        size, replies = len(self.members[player]), self._replies[player]
        order = list(range(size))[:: -1 if rule in ("last pure", "right", "not right") else 1]
        if rule in ("pure", "last pure"):
            good = (k for k in order if all(line[k] >= 0 for line in replies))
            yield from ([int(k == other) for other in range(size)] for k in good)
        elif rule == "uniform":
            if all(sum(line) >= 0 for line in replies):
                yield [Fraction(1, size)] * size
        elif rule == "mean":
            left, right = (self.pick(player, each) or {} for each in ("left", "right"))
            yield [Fraction(left.get(m, 0) + right.get(m, 0), 2) for m in self.members[player]]
        else:
            if rule in ("ends", "middle"):
                order.sort(key=lambda k: abs(2 * k - size + 1), reverse=rule == "ends")
            sign = -1 if rule.startswith("not") else 1
            objective = {k: sign * 64**rank for rank, k in enumerate(reversed(order))}
            yield list(self._faces[player].maximise(objective).primal)

    @cached_property
    def _faces(self) -> list[Simplex]:
        """Each player's set of optimal strategies, which avoid what the other's strategy beats."""
        faces = []
        for player, replies in enumerate(self._replies):
            other = dict(self.entries(1 - player))
            usable = set(self.tight_replies(1 - player, other))  # type: ignore[arg-type]
            kept = [k for k, member in enumerate(self.members[player]) if member in usable]
            unused = dict.fromkeys(set(range(len(self.members[player]))) - set(kept), 1)
            rows = [{k: -line[k] for k in kept if line[k]} for line in replies]
            rows += [unused, dict.fromkeys(kept, 1)]
            bounds = [0] * (len(rows) - 1) + [1]
            size = len(self.members[player])
            faces.append(Simplex(LinearProgram(size, {}, rows, bounds, {len(rows) - 1})))
        return faces
