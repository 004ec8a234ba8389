"""Board games in files and in answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.theorems import Theorem
from exactgame.exact.leaves import map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Point, Term, evaluate
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, Game
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import MAX_WRITTEN_OUT, BoardGame
from exactgame.kinds.base import Details, FiniteKind
from exactgame.kinds.board import reading
from exactgame.kinds.board.fading import describe_flow, flow_rows, write_flow
from exactgame.kinds.board.strategies import describe_mixture, notation
from exactgame.report.document import Document, Line, Paragraph, Table, counted, joined
from exactgame.solvers.options import Options


class BoardKind(FiniteKind[BoardGame, Any]):
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: BoardGame) -> dict[str, Json]:
        start = _fixed_start(game)
        return {
            "kind": "board",
            "labels": list(map(term_text, game.labels)),
            "start": start or list(map(term_text, game.chances)),
            "rounds": term_text(game.rounds) if isinstance(game.rounds, Expr) else game.length,
            "moves": list(map(list, game.moves)),
        }

    def summary(self, game: BoardGame) -> str:
        rounds = counted(1, "round") if game.rounds == 1 else f"{term_text(game.rounds)} rounds"
        return f"a board game of {counted(game.nodes, 'position')} and {rounds}"

    def describe(self, game: BoardGame, told: str = "Neither sees the other's moves.") -> Document:
        rows: list[Sequence[Line]] = [("label", *game.labels)]
        start = _fixed_start(game)
        if not start:
            rows.append(("chance of starting there", *game.chances))
        begins = f"at position {start}" if start else "at a position that neither player is told"
        first, second = (joined(game.moves[player], " or ") for player in PLAYERS)
        return [
            Table(("position, clockwise", *range(1, game.nodes + 1)), rows),
            Paragraph(
                (
                    (f"The chip starts {begins}. In each round player 1 moves it by ", first),
                    (", and then player 2 by ", second, f". {told} "),
                    "Player 1 is paid every label that the chip lands on.",
                )
            ),
        ]

    def solve(self, game: BoardGame, floats: bool) -> Piece:
        from exactgame.kinds.board.search.fixed import solve_board

        return Piece(True, *solve_board(game, floats))

    def pieces(self, game: BoardGame, options: Options) -> Iterator[Piece]:
        """A long game with parameters is one case of the theorem for all n, if there is one."""
        if not game.calls_for_induction or (options.extreme and not game.integers):
            return super().pieces(game, options)
        from exactgame.kinds.board.search.pieces import for_all_rounds, for_given_rounds

        if game.integers:
            return for_all_rounds(game, options)
        return iter(for_given_rounds(game, options.floats) or super().pieces(game, options))

    def shortened(self, game: BoardGame, pieces: Sequence[Piece], covered: bool) -> Sequence[Piece]:
        return super().shortened(game, pieces, covered) if all(p.point for p in pieces) else pieces

    def has_short_strategies(self, game: BoardGame) -> bool:
        return not game.calls_for_induction and game.has_few_paths

    def from_mixture(self, game: BoardGame, player: int, weights: Sequence[Term]) -> Any:
        return game.strategy_by_order(player, tuple(weights))

    def cost(self, game: BoardGame, sizes: Point) -> int:
        return 8 * int(evaluate(game.rounds, sizes)) ** 2

    def at(self, game: BoardGame, piece: Piece, point: Point) -> tuple[Game, Piece]:
        """Patterns are written out, unless the game is very long."""
        if not game.integers:
            return super().at(game, piece, point)
        from exactgame.exact.points import value_at

        board, there = super().at(game, replace(piece, strategies=(None, None)), point)
        assert isinstance(board, BoardGame)
        mixtures = []
        for player, strategy in enumerate(piece.strategies):
            mixture = map_leaves(value_at, checker_of(game).strategy_at(player, strategy, point))
            mixtures.append(
                mixture if board.length > MAX_WRITTEN_OUT else board.written_out(player, mixture)
            )
        return board, replace(there, strategies=(mixtures[0], mixtures[1]))

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        from exactgame.kinds.board.proofs import proofs

        return proofs(theorems, self.describe_strategy)

    def write_strategy(self, game: BoardGame, player: int, strategy: Strategy) -> Json:
        if isinstance(strategy, FadingFlow):
            return write_flow(strategy)
        return {text: term_text(weight) for text, weight in strategy.items()}

    def describe_strategy(self, game: BoardGame, player: int, strategy: Strategy) -> Document:
        if isinstance(strategy, FadingFlow):
            return describe_flow(game, player, strategy)
        return describe_mixture(game, player, strategy)

    def weights(self, game: BoardGame, player: int, strategy: Strategy) -> list[tuple[str, Line]]:
        if isinstance(strategy, FadingFlow):
            rows = flow_rows(game, player, strategy)
            entries = [(f"rounds {t}: step {step.text} from {d}", x) for t, d, step, x in rows]
            return [("ratio", strategy.ratio), *entries]
        return [(text, weight) for text, weight in strategy.items() if weight != 0]

    def remarks(self, game: BoardGame) -> Details:
        return Details(notation(game))

    def extreme_details(
        self, game: BoardGame, player: int, vertices: Sequence[Sequence[Fraction]]
    ) -> Details:
        if game.has_few_paths:
            return Details()
        remark = (
            "These are extreme as flows: mixtures count as one if, in every round, they give the "
            "same chances to each step from each displacement."
        )
        return Details([Paragraph(remark)])


def _fixed_start(game: BoardGame) -> int:
    """The position at which the chip starts, from 1; or 0 if it is left to chance."""
    certain = game.chances.count(0) == game.nodes - 1 and 1 in game.chances
    return game.chances.index(1) + 1 if certain else 0
