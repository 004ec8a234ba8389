"""Lazy trees, for the commands."""

from exactgame.checking.pieces import Piece
from exactgame.exact.printing import term_text
from exactgame.formats.fields import Json
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.tree import Behaviour
from exactgame.kinds.base import FiniteKind
from exactgame.kinds.lazy import reading
from exactgame.kinds.tree.strategies import labelled_weights
from exactgame.report.document import Document, Line, Paragraph, Table, counted


class LazyKind(FiniteKind[LazyGame, Behaviour]):
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: LazyGame) -> dict[str, Json]:
        return {"kind": "lazy"}

    def summary(self, game: LazyGame) -> str:
        count = f" of {counted(game.node_count, 'node')}" if game.node_count else ""
        return f"a lazy game tree{count}"

    def describe(self, game: LazyGame) -> Document:
        return [Paragraph("It is held as its rules, and is never built whole.")]

    def has_short_strategies(self, game: LazyGame) -> bool:
        return False

    def solve(self, game: LazyGame, floats: bool) -> Piece:
        from exactgame.kinds.lazy.search import solve_lazily

        return Piece(True, *solve_lazily(game, floats))

    def write_strategy(self, game: LazyGame, player: int, strategy: Behaviour) -> Json:
        return [
            {"label": name, "actions": list(row), "probabilities": [*map(term_text, row.values())]}
            for name, row in strategy.items()
        ]

    def describe_strategy(self, game: LazyGame, player: int, strategy: Behaviour) -> Document:
        rows: list[tuple[Line, ...]] = []
        for name, row in strategy.items():
            used = [pair for pair in row.items() if pair[1]]
            rows += [("" if k else name, *pair) for k, pair in enumerate(used)]
        if not rows:
            return [Paragraph(f"Player {player + 1} never moves.")]
        return [
            Table(("information set", "action", "probability"), rows),
            Paragraph("Its own moves, or chance, rule out every other information set."),
        ]

    def weights(self, game: LazyGame, player: int, strategy: Behaviour) -> list[tuple[str, Line]]:
        return labelled_weights(strategy)
