"""Matrix games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Json
from exactgame.games.base import Game
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.kinds import vectors
from exactgame.kinds.base import Details, FiniteKind
from exactgame.kinds.matrix import reading
from exactgame.report.document import Document, Line, Paragraph, Table

_SIDES = ("row", "column")


class MatrixKind(FiniteKind[MatrixGame, Vector]):
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: MatrixGame) -> dict[str, Json]:
        optional = {
            "row_labels": list(game.row_labels),
            "column_labels": list(game.column_labels),
            "constant": game.constant and term_text(game.constant),
        }
        payoffs = [vectors.texts(row) for row in game.payoffs]
        return {"kind": "matrix", "payoffs": payoffs} | {k: v for k, v in optional.items() if v}

    def summary(self, game: MatrixGame) -> str:
        return f"a matrix game, {game.shape[0]}×{game.shape[1]}"

    def describe(self, game: MatrixGame) -> Document:
        rows = [(label, *row) for label, row in zip(game.labels(0), game.payoffs, strict=True)]
        caption = Paragraph("Payoffs to player 1, who picks the row:")
        return [caption, Table(("", *game.labels(1)), rows), *self.remarks(game).document]

    def convert(self, game: MatrixGame, form: str) -> Game:
        """The reduced form keeps the first of each set of equal rows or columns."""
        if form == "normal-form":
            return game
        rows = _distinct(game.payoffs)
        columns = _distinct(tuple(zip(*game.payoffs, strict=True)))
        return replace(
            game,
            payoffs=tuple(tuple(game.payoffs[i][j] for j in columns) for i in rows),
            row_labels=tuple(game.labels(0)[i] for i in rows),
            column_labels=tuple(game.labels(1)[j] for j in columns),
            origin=replace(game.origin, indices=(), choices=()),
        )

    def solve(self, game: MatrixGame, floats: bool) -> Piece:
        from exactgame.solvers.optimum import solve_matrix

        optimum = solve_matrix(game.numbers, floats=floats)
        return Piece(True, optimum.value, optimum.vectors)

    def choices(self, game: MatrixGame, player: int) -> Sequence[str]:
        return game.labels(player)

    def public(
        self, game: MatrixGame, player: int, strategy: Vector, convert: Callable[[Term], Any]
    ) -> Any:
        """A tuple; or for a game from a function, a dictionary by the caller's own objects."""
        weights = tuple(map(convert, strategy))
        choices = game.origin.choices
        return dict(zip(choices[player], weights, strict=True)) if choices else weights

    def brief(self, game: MatrixGame, player: int, strategy: Vector) -> Line | None:
        return vectors.brief_vector(game.labels(player), strategy)

    def write_strategy(self, game: MatrixGame, player: int, strategy: Vector) -> Json:
        return vectors.texts(strategy)

    def describe_strategy(self, game: MatrixGame, player: int, strategy: Vector) -> Document:
        return vectors.describe_vector(
            game.labels(player), strategy, (_SIDES[player], "probability")
        )

    def weights(self, game: MatrixGame, player: int, strategy: Vector) -> list[tuple[str, Line]]:
        return vectors.labelled_weights(game.labels(player), strategy)

    def remarks(self, game: MatrixGame) -> Details:
        if game.constant != 0:
            total = ("The players' payoffs add up to ", game.constant)
            return Details([Paragraph((total, ". All amounts are player 1's own."))])
        if _is_skew_symmetric(game):
            sentence = "The game is symmetric: both players have the same optimal strategies."
            return Details([Paragraph(sentence)])
        return Details()


def _is_skew_symmetric(game: MatrixGame) -> bool:
    height, width = game.shape
    return height == width and all(
        game.payoffs[i][j] == -game.payoffs[j][i] for i in range(height) for j in range(i + 1)
    )


def _distinct(lines: tuple[Vector, ...]) -> list[int]:
    first: dict[Vector, int] = {}
    for k, line in enumerate(lines):
        first.setdefault(line, k)
    return list(first.values())
