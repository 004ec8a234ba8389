"""Constrained games. The hint is a dual."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from exactgame.answers.extreme.numeric import list_extreme
from exactgame.checking.statements import Secures
from exactgame.exact.leaves import map_leaves
from exactgame.exact.terms import Term, substitute
from exactgame.games.constrained import ConstrainedGame, SparseRow, Vector, simplex
from exactgame.kinds.registry import kind_of
from exactgame.lean.cases import Case, UnprovedError, require
from exactgame.lean.kinds.matrix import VectorModel, check_size, prices, table
from exactgame.lean.syntax import NotExportedError, Scope, Text
from exactgame.solvers.options import Options


def _dense(rows: Sequence[SparseRow], width: int) -> list[Vector]:
    check_size(len(rows) * width)
    return [tuple(row.get(j, 0) for j in range(width)) for row in rows]


class ConstrainedModel(VectorModel[ConstrainedGame]):
    stated = "payoffs polytopes"
    definitions = proofs = "matrix constrained"

    @property
    def notes(self) -> Sequence[str]:
        sides = enumerate(self.game.polytopes, 1)
        return [f"Player {k}'s coordinates are: {', '.join(side.labels)}" for k, side in sides]

    @cached_property
    def entries(self) -> list[Vector]:
        return _dense(self.game.payoffs, self.game.polytopes[1].size)

    @cached_property
    def _equations(self) -> list[list[Vector]]:
        return [_dense(side.equations, side.size) for side in self.game.polytopes]

    def _parts(self, scope: Scope) -> Iterator[Text]:
        yield table(self.source, scope, "payoffs", self.entries)
        for side, rows in zip(self.game.polytopes, self._equations, strict=True):
            left, right = table(self.source, scope, "equations", rows), scope.row(side.totals)
            shown = f"⟨{side.size}, {left.shown}, {right.shown}⟩"
            yield Text(shown, f"⟨{side.size}, {left.data}, {right.data}⟩")

    def shown(self, scope: Scope) -> str:
        return "constrainedGame " + "\n    ".join(part.shown for part in self._parts(scope))

    def exact(self, scope: Scope) -> str:
        return f"(constrained_exact {scope.env} {' '.join(p.data for p in self._parts(scope))})"

    def extreme(self, scope: Scope) -> str:
        self.source.need(proofs="vertices")
        return f"constrained_extreme {scope.env} {' '.join(p.data for p in self._parts(scope))}"

    def replies(self, player: int) -> Sequence[Vector]:
        """They are all optimal in a game that pays nothing."""
        idle = ConstrainedGame(({},), (simplex(["wait"]), self.game.polytopes[1 - player]))
        if not idle.is_numeric:
            raise NotExportedError("a list needs numbers in the opponent's equations")
        return list_extreme(idle, Options()).extreme[1]

    def is_strategy(self, case: Case, player: int, strategy: Vector) -> bool:
        side, point = self.game.polytopes[player], case.values(strategy)
        rows = zip(self._equations[player], side.totals, strict=True)
        return (
            len(point) == side.size
            and all(case.is_positive(entry, strict=False) for entry in point)
            and all(
                case.is_zero(case.dot(case.values(row), point) - case.value(t)) for row, t in rows
            )
        )

    def _hint(self, case: Case, player: int, strategy: Vector, amount: Term) -> Any:
        """The search's hint, for the game at the values that the scope sets."""
        values = case.scope.values
        fact = Secures(player, *map_leaves(partial(substitute, values=values), (strategy, amount)))
        game = self.game.substitute(values)
        return next(kind_of(game).hints(game, case.region, fact))

    def secures(self, case: Case, player: int, strategy: Vector, amount: Term, duals: Any) -> str:
        paid = prices(case, self.entries, player, case.values(strategy))
        other, level = self.game.polytopes[1 - player], case.value(amount)

        def serves(dual: Vector) -> str:
            weights = case.values(dual)
            floors = prices(case, self._equations[1 - player], 0, weights)
            require(len(floors) == len(paid), "a player has no constraint")
            require(all(map(partial(case.is_as_good, player), paid, floors)))
            require(case.is_as_good(player, case.dot(weights, case.values(other.totals)), level))
            return case.scope.row(dual).data

        if not isinstance(duals, list):
            duals = self._hint(case, player, strategy, amount)
        found = case.first(
            partial(serves, q) for q in (duals if isinstance(duals, list) else [duals.dual])
        )
        if not found:
            raise UnprovedError("no dual was found")
        return found

    def reply(self, case: Case, player: int, strategy: Vector, amount: Term) -> Vector:
        reply: Vector = self._hint(case, player, strategy, amount).vector
        paid = prices(case, self.entries, player, case.values(strategy))
        require(not case.is_as_good(player, case.dot(paid, case.values(reply)), case.value(amount)))
        return reply
