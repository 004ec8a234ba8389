"""Constrained games, given directly by their matrices."""

from collections.abc import Sequence
from typing import Any, cast

from exactgame.checking.constrained import certified_reply, check_member, prices
from exactgame.checking.replies import BestReply
from exactgame.errors import CheckFailedError, InputError, UndecidedError
from exactgame.exact.numbers import to_rational
from exactgame.exact.terms import make, symbol
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow, Vector, simplex
from exactgame.kinds import vectors
from exactgame.kinds.base import COMMON_KEYS, FiniteKind, Found
from exactgame.report.document import Block, Bullets, Document, Heading, Line, Table

_KEYS = (("row_labels", "E", "e"), ("column_labels", "F", "f"))


class ConstrainedKind(FiniteKind[ConstrainedGame, Vector]):
    def read(self, table: Field) -> ConstrainedGame:
        table.only(*COMMON_KEYS, "payoffs", *_KEYS[0], *_KEYS[1])
        rows = table["payoffs"].items()
        if not rows or not rows[0].items():
            raise table["payoffs"].error("the matrix needs at least one row and one column")
        width = len(rows[0].items())
        polytopes = _polytope(table, 0, len(rows)), _polytope(table, 1, width)
        return ConstrainedGame(_sparse(rows, width), polytopes)

    def write(self, game: ConstrainedGame) -> dict[str, Json]:
        table = {"kind": "constrained", "payoffs": _texts(game.payoffs, game.polytopes[1].size)}
        for polytope, (labels, equations, totals) in zip(game.polytopes, _KEYS, strict=True):
            table[labels] = list(polytope.labels)
            table[equations] = _texts(polytope.equations, polytope.size)
            table[totals] = vectors.texts(polytope.totals)
        return table

    def summary(self, game: ConstrainedGame) -> str:
        return f"a constrained game, {game.polytopes[0].size}×{game.polytopes[1].size}"

    def describe(self, game: ConstrainedGame) -> Document:
        first, second = game.polytopes
        dense = _dense(game.payoffs, second.size)
        rows = [(label, *row) for label, row in zip(first.labels, dense, strict=True)]
        blocks: list[Block] = [Heading("Payoffs to player 1", 2), Table(("", *second.labels), rows)]
        for player, polytope in enumerate(game.polytopes):
            blocks.append(Heading(f"Player {player + 1}'s weights are at least 0, and satisfy", 2))
            blocks.append(Bullets(_equations(polytope, "xy"[player])))
        return blocks

    def solve(self, game: ConstrainedGame, floats: bool) -> Found[Vector]:
        from exactgame.solvers.optimum import solve_constrained

        optimum = solve_constrained(game, floats=floats)
        first, second = (
            {
                "reply": vectors.texts(optimum.vectors[1 - p]),
                "dual": vectors.texts(optimum.duals[p]),
            }
            for p in PLAYERS
        )
        return Found(optimum.value, optimum.vectors, (first, second))

    def best_reply(
        self, game: ConstrainedGame, player: int, strategy: Vector, hint: Field | None = None
    ) -> BestReply:
        point = cast("Any", strategy)
        check_member(game.polytopes[player], point)
        if hint is not None:
            reply, dual = (
                [item.number() for item in hint[key].items()] for key in ("reply", "dual")
            )
            if best := certified_reply(game, player, point, reply, dual):
                return best
        if best := certified_reply(game, player, point, *_search_reply(game, player, point)):
            return best
        raise CheckFailedError("a best reply is not proved by its dual")

    def read_strategy(self, game: ConstrainedGame, player: int, data: Field) -> Vector:
        return vectors.read_vector(data, game.polytopes[player].labels)

    def write_strategy(self, game: ConstrainedGame, player: int, strategy: Vector) -> Json:
        return vectors.texts(strategy)

    def describe_strategy(self, game: ConstrainedGame, player: int, strategy: Vector) -> Document:
        header = (("row", "column")[player], "weight")
        return vectors.describe_vector(game.polytopes[player].labels, strategy, header)

    def weights(
        self, game: ConstrainedGame, player: int, strategy: Vector
    ) -> list[tuple[str, Line]]:
        return vectors.labelled_weights(game.polytopes[player].labels, strategy)


def _search_reply(game: ConstrainedGame, player: int, point: Any) -> tuple[Any, Any]:
    """A best reply and its dual, from the game in which the player has only that point."""
    from exactgame.solvers.optimum import solve_constrained

    paid = [to_rational(price) for price in prices(game, player, point)]
    only, other = simplex(["point"]), game.polytopes[1 - player]
    if player == 0:
        fixed = ConstrainedGame((dict(enumerate(paid)),), (only, other))
    else:
        fixed = ConstrainedGame(tuple({0: price} for price in paid), (other, only))
    try:
        optimum = solve_constrained(fixed)
    except InputError as error:
        raise UndecidedError(f"there is no best reply to this strategy: {error}") from None
    return optimum.vectors[1 - player], optimum.duals[player]


def _polytope(table: Field, player: int, size: int) -> Polytope:
    labels_key, equations_key, totals_key = _KEYS[player]
    labels = vectors.read_labels(table, labels_key) or tuple(str(k + 1) for k in range(size))
    if len(labels) != size:
        raise table[labels_key].error(f"there are {len(labels)} labels, and {size} are needed")
    if equations_key not in table and totals_key not in table:
        return simplex(labels)
    rows = table[equations_key].items()
    return Polytope(labels, _sparse(rows, size), table[totals_key].terms(len(rows)))


def _sparse(rows: Sequence[Field], width: int) -> tuple[SparseRow, ...]:
    return tuple({j: term for j, term in enumerate(row.terms(width)) if term} for row in rows)


def _dense(rows: Sequence[SparseRow], width: int) -> list[Vector]:
    return [tuple(row.get(j, 0) for j in range(width)) for row in rows]


def _texts(rows: Sequence[SparseRow], width: int) -> Json:
    return [vectors.texts(row) for row in _dense(rows, width)]


def _equations(polytope: Polytope, letter: str) -> list[Line]:
    names = [
        symbol(label if label.isidentifier() else f"{letter}{k}")
        for k, label in enumerate(polytope.labels, 1)
    ]
    return [
        (make("+", *(entry * names[j] for j, entry in row.items())), " = ", total)
        for row, total in zip(polytope.equations, polytope.totals, strict=True)
    ]


KIND = ConstrainedKind()
