"""Matrices given by a formula."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from exactgame.checking.formula import label_text
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Mixture,
    choices_at,
    membership,
    side,
    weights_at,
)
from exactgame.checking.pieces import Piece
from exactgame.checking.theorems import Theorem
from exactgame.errors import InputError
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.numbers import to_fraction
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, Point, Term, pinned, substitute, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, Game
from exactgame.games.formula import TERM, FormulaGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.base import Kind
from exactgame.kinds.formula import mixtures, reading
from exactgame.report.document import Bullets, Document, Line, Math, Paragraph
from exactgame.solvers.options import Options


class FormulaKind(Kind[FormulaGame, Mixture]):
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: FormulaGame) -> dict[str, Json]:
        table = {
            "rows": str(game.rows),
            "columns": str(game.columns),
            "payoff": term_text(game.payoff),
        }
        sequences = {name: term_text(shown) for name, shown in _sequences(game)}
        return {"kind": "matrix", **table} | ({"sequences": sequences} if sequences else {})

    def summary(self, game: FormulaGame) -> str:
        return "a matrix game, by formula"

    def describe(self, game: FormulaGame) -> Document:
        sides = [("Rows: ", _shown(game.rows)), ("Columns: ", _shown(game.columns))]
        terms = [(f"Each term of {name}: ", shown) for name, shown in _sequences(game)]
        return [Bullets([*sides, ("Payoff to player 1, who picks the row: ", game.payoff), *terms])]

    def write_strategy(self, game: FormulaGame, player: int, strategy: Mixture) -> Json:
        return mixtures.write_mixture(strategy)

    def describe_strategy(self, game: FormulaGame, player: int, strategy: Mixture) -> Document:
        return mixtures.describe_mixture(game, player, strategy)

    def brief(self, game: FormulaGame, player: int, strategy: Mixture) -> Line:
        return mixtures.brief_mixture(game, player, strategy)

    def weights(self, game: FormulaGame, player: int, strategy: Mixture) -> list[tuple[str, Line]]:
        indices = mixtures.index_label(side(game, player))
        entries = strategy if isinstance(strategy, tuple) else ((indices, strategy),)
        return [(label_text(label), weight) for label, weight in entries]

    def public(
        self, game: FormulaGame, player: int, strategy: Mixture, convert: Callable[[Term], Any]
    ) -> Any:
        """A formula in the player's indices, or a dictionary of weights by label."""
        return map_leaves(convert, mixtures.by_label(strategy))

    def pieces(self, game: FormulaGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.formula.search.pieces import for_all_sizes

        return for_all_sizes(game, options)

    def plain_strategies(self, game: FormulaGame, player: int) -> Iterator[Mixture]:
        from exactgame.kinds.formula.search.pieces import plain_mixtures

        return plain_mixtures(game, player)

    def lists(
        self, game: FormulaGame, piece: Piece, player: int
    ) -> Iterator[tuple[Term, Sequence[object]]]:
        from exactgame.kinds.formula.search.uniqueness import uniqueness_hints

        yield (
            piece.where,
            list(uniqueness_hints(game, piece, player)) if game.kind == "formula" else (),
        )

    def cost(self, game: FormulaGame, sizes: Point) -> int:
        if game.sequences:
            return 10**9
        return (choices := choices_at(game, sizes)) ** 2 * (1 if choices <= MAX_CHOICES else 10**6)

    def at(self, game: FormulaGame, piece: Piece, point: Point) -> tuple[Game, Piece]:
        """The matrix and lists of weights, unless it is large or irrational."""
        value = value_at(piece.value, point)
        if has_formulas((value, point)) or choices_at(game, point) > MAX_CHOICES:
            both = map_leaves(lambda term: simplified(substitute(term, point)), piece.strategies)
            return replace(game, where=pinned(point)), Piece(pinned(point), value, both)
        matrix = game.substitute(point)
        assert isinstance(matrix, MatrixGame)
        weights = tuple(weights_at(matrix, p, piece.strategies[p], point) for p in PLAYERS)
        return matrix, Piece(True, *map_leaves(to_fraction, (value, weights)))

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        from exactgame.kinds.formula.proofs import proofs

        own = [each for each in theorems if isinstance(each.statement.game, FormulaGame)]
        if not (blocks := list(proofs(own))):
            return ()
        return [Paragraph("The game:"), *self.describe(cast("Any", own[0].statement.game)), *blocks]

    def convert(self, game: FormulaGame, form: str) -> Game:
        name = min(game.integers)
        raise InputError(f"the size of the matrix depends on {name}; set it, as in --set {name}=3")


def _shown(indices: IndexSet) -> Math | str:
    """The set as it is typed; and where it is typeset, as the inequalities of its indices."""
    if not all(each.is_interval for each in indices.ranges):
        return str(indices)
    shown = membership(indices)
    return str(indices) if shown is True else Math(str(indices), shown)


def _sequences(game: FormulaGame) -> Iterator[tuple[str, Term]]:
    for name, condition in game.sequences:
        term = Expr("item", (symbol(name), symbol("i" if name != "i" else "k")))
        yield name, substitute(condition, {TERM: term})
