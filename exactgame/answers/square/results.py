"""What `solve` returns for a game on the unit square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactgame.answers.base import Answer
from exactgame.answers.pieces import Piece, PiecewiseAnswer
from exactgame.exact.numbers import decimal_text, number_text, to_fraction
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.convexity import why_pure
from exactgame.kinds.square.kind import write_strategy
from exactgame.kinds.square.strategies import (
    MAX_SHOWN,
    as_mapping,
    brief,
    describe,
    has_roots,
    labelled_weights,
)
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table

_ROOTS = "Here root(p, k) is the k-th real root of the polynomial p, from the least."


@dataclass(frozen=True, repr=False)
class SquareSolution(PiecewiseAnswer):
    """The exact value and optimal strategies, by region if parameters are free.

    A strategy maps each pure strategy in use to its probability.
    """

    game: SquareGame
    _obstacle: str = ""
    """Why a part of the domain is not settled."""

    @property
    def strategies(self) -> tuple[Any, Any]:
        first, second = map(as_mapping, super().strategies)
        return first, second

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(
            replace(
                piece, strategies=(as_mapping(piece.strategies[0]), as_mapping(piece.strategies[1]))
            )
            for piece in super().pieces
        )

    def _write(self, player: int, strategy: Distribution) -> Json:
        return write_strategy(strategy)

    def _describe(self, player: int, strategy: Distribution) -> Document:
        return describe(self.game, player, strategy)

    def _weights(self, player: int, strategy: Distribution) -> Sequence[tuple[Line, Line]]:
        return labelled_weights(self.game, player, strategy)

    def _brief(self, player: int, strategy: Distribution) -> Line | None:
        return brief(self.game, player, strategy)

    def _closing(self) -> Document:
        return list(map(Paragraph, self._remarks()))

    def _remarks(self) -> Iterator[Line]:
        pairs = [piece.strategies for piece in self._pieces]
        if any(has_roots(*strategy.terms()) for pair in pairs for strategy in pair):
            yield _ROOTS
        if self._uncovered is not False:
            yield (
                f"Why: {self._obstacle}. " if self._obstacle else "",
                "With the parameters fixed, the game gets an exact solution or proved bounds.",
            )
        if pairs:
            pure = [p for p in PLAYERS if all(len(pair[p].atoms) == 1 for pair in pairs)]
            yield from why_pure(self.game, pure) if self._uncovered is False else ()
            scope = "" if self._is_plain else ", for all the stated values of the parameters"
            yield f"Checked: each strategy secures the value against every reply{scope}."


@dataclass(frozen=True, repr=False)
class SquareBounds(Answer):
    """Player 1 can make sure of `bounds[0]`, and player 2 of paying at most `bounds[1]`."""

    game: SquareGame
    bounds: tuple[Fraction, Fraction]
    _strategies: tuple[Distribution, Distribution]
    _tolerance: Fraction | None = None

    @property
    def value(self) -> None:
        """None, as no value was found. There may be none."""

    @property
    def strategies(self) -> tuple[dict[Any, Fraction], dict[Any, Fraction]]:
        """The strategies that secure the bounds, as probabilities by pure strategy."""
        first, second = (as_mapping(each, to_fraction) for each in self._strategies)
        return first, second

    @property
    def exit_code(self) -> int:
        return 3

    def _keys(self) -> dict[str, Json]:
        return {
            "bounds": list(map(number_text, self.bounds)),
            "strategies": list(map(write_strategy, self._strategies)),
        }

    def _sheet(self) -> Table:
        rows: list[tuple[Line, ...]] = [
            ("lower bound", "", self.bounds[0]),
            ("upper bound", "", self.bounds[1]),
        ]
        for player, strategy in enumerate(self._strategies):
            rows += [
                (f"player {player + 1}", *row)
                for row in labelled_weights(self.game, player, strategy)
            ]
        return Table(("item", "choice", "amount"), rows)

    def _body(self) -> Document:
        low, high = self.bounds
        gap = high - low
        places = len(str(gap.denominator // gap.numerator)) + 2 if gap else 4
        near = [
            f" (about {decimal_text(b, places)})" if b.denominator > 1 else "" for b in self.bounds
        ]
        blocks: list[Block] = [
            Paragraph(("Bounds: ", low, near[0], " and ", high, near[1])),
            Paragraph(
                "No exact solution was found. If the game has a value, it lies between the bounds; "
                "a game whose payoff is discontinuous may have none."
            ),
        ]
        if self._tolerance is not None and gap > self._tolerance:
            blocks.append(
                Paragraph(("The bounds did not narrow to the tolerance of ", self._tolerance, "."))
            )
        for player, strategy in enumerate(self._strategies):
            aim = ("earns at least ", "concedes at most ")[player]
            blocks.append(
                Heading(
                    (f"A strategy with which player {player + 1} {aim}", self.bounds[player]), 2
                )
            )
            if (count := len(strategy.atoms)) > MAX_SHOWN:
                blocks.append(
                    Paragraph(f"It mixes {count:,} points, which the JSON and CSV forms list.")
                )
            else:
                blocks += describe(self.game, player, strategy)
        return [*blocks, Paragraph("Checked: each strategy secures its bound against every reply.")]
