"""Matrix games."""

from dataclasses import replace
from typing import Any, cast

from exactgame.checking.matrix import best_reply
from exactgame.checking.replies import BestReply
from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_term
from exactgame.exact.printing import term_text
from exactgame.exact.terms import substitute
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.kinds import vectors
from exactgame.kinds.base import COMMON_KEYS, Details, FiniteKind, Found
from exactgame.report.document import Document, Line, Paragraph, Table

_SIDES = ("row", "column")


class MatrixKind(FiniteKind[MatrixGame, Vector]):
    def read(self, table: Field) -> MatrixGame:
        table.only(*COMMON_KEYS, "payoffs", "row_labels", "column_labels", "constant")
        payoffs = tuple(row.terms() for row in table["payoffs"].items())
        labels = (vectors.read_labels(table, f"{side}_labels") for side in _SIDES)
        rows, columns = labels
        constant = table.get("constant", 0).term()
        with located(table["payoffs"].place):
            return MatrixGame(payoffs, rows, columns, constant)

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
        )

    def solve(self, game: MatrixGame, floats: bool) -> Found[Vector]:
        from exactgame.solvers.optimum import solve_matrix

        optimum = solve_matrix(game.numbers, floats=floats)
        return Found(optimum.value, optimum.vectors)

    def best_reply(
        self, game: MatrixGame, player: int, strategy: Vector, hint: Field | None = None
    ) -> BestReply:
        return best_reply(game, player, cast("Any", strategy))

    def read_strategy(self, game: MatrixGame, player: int, data: Field) -> Vector:
        if data.is_list:
            return data.terms()
        members = game.origin.indices[player] if game.origin.indices else ()
        if data.is_table:
            labels = game.labels(player)
            return vectors.read_vector(_with_keys_evaluated(data) if members else data, labels)
        if not members:
            raise data.error("give a strategy as a list of probabilities, or a table by label")
        formula = data.allowing(members[0]).term()
        with located(data.place):
            return tuple(substitute(formula, member) for member in members)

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


def _with_keys_evaluated(data: Field) -> Field:
    """Turn keys such as `n - 1` and `(n, 0)` into the labels of a matrix made from a formula."""
    entries: dict[str, object] = {}
    for key, entry in data.entries().items():
        try:
            parts = [parse_term(key)]
        except InputError:
            with located(entry.place):
                parts = [parse_term(part) for part in key.strip().strip("()").split(",")]
        listed = ", ".join(term_text(entry.resolve(part)) for part in parts)
        label = listed if len(parts) == 1 else f"({listed})"
        if label in entries:
            # Keys such as 1 and n meet when n is small, and then their weights add.
            entries[label] = f"({entries[label]}) + ({term_text(entry.term())})"
        else:
            entries[label] = term_text(entry.term())
    return replace(data, data=entries, values={})


KIND = MatrixKind()
