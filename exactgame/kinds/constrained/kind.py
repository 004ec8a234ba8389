"""Constrained games, given directly by their matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exactgame.checking.finite import Reply
from exactgame.checking.pieces import Piece
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow, Vector
from exactgame.kinds import vectors
from exactgame.kinds.base import FiniteKind
from exactgame.kinds.constrained import reading
from exactgame.report.document import Block, Bullets, Document, Heading, Line, Table


class ConstrainedKind(FiniteKind[ConstrainedGame, Vector]):
    weight = "weight"
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: ConstrainedGame) -> dict[str, Json]:
        table = {"kind": "constrained", "payoffs": _texts(game.payoffs, game.polytopes[1].size)}
        for polytope, (labels, equations, totals) in zip(game.polytopes, reading.KEYS, strict=True):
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

    def solve(self, game: ConstrainedGame, floats: bool) -> Piece:
        from exactgame.kinds.constrained.search import solve_large

        optimum = solve_large(game, floats)
        first, second = (Reply(optimum.vectors[1 - p], optimum.duals[p]) for p in PLAYERS)
        return Piece(True, optimum.value, optimum.vectors, hints=(first, second))

    def write_hints(self, game: ConstrainedGame, piece: Piece) -> dict[str, Json]:
        if not isinstance(piece.hints[0], Reply):
            return super().write_hints(game, piece)
        pairs = ((vectors.texts(each.vector), vectors.texts(each.dual)) for each in piece.hints)
        return {"hints": [{"reply": reply, "dual": dual} for reply, dual in pairs]}

    def brief(self, game: ConstrainedGame, player: int, strategy: Vector) -> Line | None:
        return vectors.brief_vector(*_own(game.polytopes[player], strategy))

    def public(
        self, game: ConstrainedGame, player: int, strategy: Vector, convert: Callable[[Term], Any]
    ) -> Any:
        """A tuple; or if the variables were given by formula, a dictionary by their labels."""
        labels, weights = _own(game.polytopes[player], strategy)
        if game.polytopes[player].implied is None:
            return tuple(map(convert, weights))
        return dict(zip(labels, map(convert, weights), strict=True))

    def write_strategy(self, game: ConstrainedGame, player: int, strategy: Vector) -> Json:
        if (polytope := game.polytopes[player]).implied is None:
            return vectors.texts(strategy)
        pairs = zip(polytope.labels, strategy, strict=True)
        return {label: term_text(weight) for label, weight in pairs if weight != 0}

    def describe_strategy(self, game: ConstrainedGame, player: int, strategy: Vector) -> Document:
        polytope = game.polytopes[player]
        noun = ("row", "column")[player] if polytope.implied is None else "variable"
        return vectors.describe_vector(*_own(polytope, strategy), (noun, "weight"))

    def choices(self, game: ConstrainedGame, player: int) -> Sequence[str]:
        return game.polytopes[player].labels

    def weights(
        self, game: ConstrainedGame, player: int, strategy: Vector
    ) -> list[tuple[str, Line]]:
        return vectors.labelled_weights(*_own(game.polytopes[player], strategy))


def _own(polytope: Polytope, strategy: Vector) -> tuple[Sequence[str], Vector]:
    """The labels and the weights, without the coordinates that were added."""
    count = polytope.size - len(polytope.implied or ())
    return polytope.labels[:count], strategy[:count]


def _dense(rows: Sequence[SparseRow], width: int) -> list[Vector]:
    return [tuple(row.get(j, 0) for j in range(width)) for row in rows]


def _texts(rows: Sequence[SparseRow], width: int) -> Json:
    return [vectors.texts(row) for row in _dense(rows, width)]


def _equations(polytope: Polytope, letter: str) -> list[Line]:
    names = [
        symbol(label if label.isidentifier() or polytope.implied is not None else f"{letter}{k}")
        for k, label in enumerate(polytope.labels, 1)
    ]
    return [
        (make("+", *(entry * names[j] for j, entry in row.items())), " = ", total)
        for row, total in zip(polytope.equations, polytope.totals, strict=True)
    ]
