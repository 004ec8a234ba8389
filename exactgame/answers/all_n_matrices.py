"""The value and optimal strategies of a formula matrix, for every size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactgame.answers.all_n import AllNAnswer
from exactgame.answers.base import Options
from exactgame.answers.numeric import Solution
from exactgame.answers.pieces import Piece
from exactgame.checking.cases.templates import Mixture, side
from exactgame.checking.cases.written import weights_at
from exactgame.errors import CheckFailedError, InputError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Expr, substitute
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.formula import mixtures
from exactgame.kinds.formula.search.discovery import Discovery, Theorem
from exactgame.kinds.formula.search.domains import pinned
from exactgame.kinds.formula.search.samples import MAX_CHOICES, choices_at
from exactgame.kinds.formula.search.small_cases import small_cases
from exactgame.report.document import Document, Line, Paragraph
from exactgame.running import unlimited


@dataclass(frozen=True, repr=False)
class FormulaAnswer(AllNAnswer):
    """A strategy is a formula in the player's indices, or a dictionary of weights by label."""

    game: FormulaGame

    def _write(self, player: int, strategy: Mixture) -> Json:
        return mixtures.write_mixture(strategy)

    def _describe(self, player: int, strategy: Mixture) -> Document:
        return mixtures.describe_mixture(self.game, player, strategy)

    def _brief(self, player: int, strategy: Mixture) -> Line:
        return mixtures.brief_mixture(self.game, player, strategy)

    def _weights(self, player: int, strategy: Mixture) -> Sequence[tuple[Line, Line]]:
        indices = mixtures.index_label(side(self.game, player))
        entries = strategy if isinstance(strategy, tuple) else ((indices, strategy),)
        return [(mixtures.label_text(label), weight) for label, weight in entries]

    def _closing(self) -> Document:
        return [
            Paragraph(
                "Proved for every such size: each strategy secures the value against every reply. "
                "To read the proof, save this answer as JSON and verify it."
            )
        ]

    def _public(self, strategies: Any) -> tuple[Any, Any]:
        first, second = (map_leaves(self._sympy, mixtures.by_label(each)) for each in strategies)
        return first, second

    @property
    def strategies(self) -> tuple[Any, Any]:
        """An optimal strategy for each player, if one pair serves every size."""
        if len(self._pieces) != 1 or self._uncovered is not False:
            raise InputError("the strategies differ by region: see `pieces`, or call `at`")
        return self._public(self._pieces[0].strategies)

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Each region with its value and strategies, in sympy."""
        return tuple(
            Piece(self._sympy(each.where), self._sympy(each.value), self._public(each.strategies))
            for each in self._pieces
        )

    def at(self, /, **values: object) -> Any:
        """The answer at one point. Its strategies are lists, unless the matrix is large."""
        point = self._point(values)
        piece = next((each for each in self._pieces if holds_at(each.where, point)), None)
        if piece is None:
            return super().at(**values)
        value = value_at(piece.value, point)
        irrational = any(isinstance(each, Expr) for each in (value, *point.values()))
        if irrational or choices_at(self.game, point) > MAX_CHOICES:
            both = map_leaves(lambda term: simplified(substitute(term, point)), piece.strategies)
            game = replace(self.game, where=pinned(point))
            return FormulaAnswer(game, (Piece(game.where, value, both),))
        matrix = self.game.substitute(point)
        assert isinstance(matrix, MatrixGame) and not isinstance(value, Expr)
        first, second = (
            tuple(map(Fraction, weights_at(matrix, p, piece.strategies[p], point))) for p in PLAYERS
        )
        return Solution(matrix, Fraction(value), (first, second))


def solve(game: FormulaGame, options: Options) -> FormulaAnswer:
    """What can be proved; and for the rest, small cases and perhaps a conjecture."""
    if options.extreme:
        name = min(game.integers)
        raise InputError(f"--all needs a matrix of one size; set {name}, as in --set {name}=3")
    search = Discovery(game, options.floats).run()
    table = small_cases(search)
    with unlimited():
        theorems = sorted([*search.theorems, *table.theorems], key=_order)
        if not all(theorem.is_proved(game) for theorem in theorems):
            raise CheckFailedError("a strategy does not secure the value")
        pieces = tuple(Piece(each.where, each.value, each.mixtures) for each in theorems)
        uncovered = search.uncovered(theorems)
    if uncovered is False:
        return FormulaAnswer(game, pieces)
    return FormulaAnswer(game, pieces, uncovered, False, table.guess, table.last, search.obstacle)


def _order(theorem: Theorem) -> tuple[bool, list[Any]]:
    """Small cases first, and those in rising order."""
    return theorem.point is None, list((theorem.point or {}).values())
