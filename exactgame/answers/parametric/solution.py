"""One optimum of a finite game in each region of its parameters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactgame.answers.base import Options
from exactgame.answers.pieces import Piece, PiecewiseAnswer
from exactgame.checking.regions import Case, is_simplex
from exactgame.exact.leaves import map_leaves
from exactgame.exact.printing import term_text
from exactgame.formats.fields import Json
from exactgame.games.base import FiniteGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Block, Document, Line, Paragraph, vector
from exactgame.solvers.parametric.domain import domain_of
from exactgame.solvers.parametric.solution import solve_on

LONGEST_BRIEF = 6
"""The most weights in a strategy that is written within a sentence."""


@dataclass(frozen=True, repr=False)
class ParametricSolution(PiecewiseAnswer):
    """The value to player 1, and an optimal strategy for each player, in each region."""

    game: FiniteGame[Any]
    _reason: str = ""
    """Why the work stopped short, if it did."""

    @property
    def _is_cut_short(self) -> bool:
        return bool(self._reason)

    def _write(self, player: int, strategy: Any) -> Json:
        return finite_kind_of(self.game).write_strategy(self.game, player, strategy)

    def _describe(self, player: int, strategy: Any) -> Document:
        return finite_kind_of(self.game).describe_strategy(self.game, player, strategy)

    def _weights(self, player: int, strategy: Any) -> Sequence[tuple[Line, Line]]:
        return finite_kind_of(self.game).weights(self.game, player, strategy)

    def _brief(self, player: int, strategy: Any) -> Line | None:
        blocks = self._describe(player, strategy)
        if self.game.kind == "matrix" and len(strategy) <= LONGEST_BRIEF:
            return vector(strategy)
        return blocks[0].text if len(blocks) == 1 and isinstance(blocks[0], Paragraph) else None

    def _keys(self) -> dict[str, Json]:
        return super()._keys() | finite_kind_of(self.game).remarks(self.game).data

    def _closing(self) -> Document:
        blocks: list[Block] = list(finite_kind_of(self.game).remarks(self.game).document)
        checked = "Checked: each strategy secures the value against every reply"
        if self._uncovered is not False:
            blocks.append(Paragraph(f"The search stopped: {self._reason}."))
            return [*blocks, Paragraph(f"{checked}, throughout its region.")]
        if len(self._pieces) > 1:
            checked += ", throughout its region, and the regions cover the domain"
        elif self.game.parameters:
            checked += ", throughout the domain"
        return [*blocks, Paragraph(f"{checked}.")]


def solve_once(game: FiniteGame[Any], options: Options) -> ParametricSolution:
    domain = domain_of(game)
    found = solve_on(game, domain.kept, options.floats)
    pieces = pieces_of(game, found.cases)
    return ParametricSolution(game, pieces, found.uncovered, domain.excluded, found.reason)


def pieces_of(game: FiniteGame[Any], cases: Sequence[Case]) -> tuple[Piece, ...]:
    """The cases as pieces, with their duals unless the value alone serves as one."""
    needed = not all(map(is_simplex, game.constrained().polytopes))
    return tuple(
        Piece(
            case.where,
            case.value,
            case.strategies,
            proof={"duals": _lists(map_leaves(term_text, case.duals))} if needed else {},
        )
        for case in cases
    )


def _lists(data: Any) -> Json:
    return list(map(_lists, data)) if isinstance(data, tuple) else data
