"""One optimum of a finite game whose data are numbers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgame.answers.base import Answer, Options
from exactgame.checking.replies import NotAStrategyError
from exactgame.errors import CheckFailedError
from exactgame.exact.numbers import decimal_text, number_text
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table


@dataclass(frozen=True, repr=False)
class Solution(Answer):
    """The value to player 1, and one optimal strategy for each player."""

    game: FiniteGame[Any]
    value: Fraction
    strategies: tuple[Any, Any]
    _hints: tuple[Json, Json] = (None, None)

    def _body(self) -> Document:
        kind = finite_kind_of(self.game)
        blocks: list[Block] = [value_paragraph(self.value), *kind.remarks(self.game).document]
        for player in PLAYERS:
            blocks.append(Heading(f"An optimal strategy for player {player + 1}", 2))
            blocks += kind.describe_strategy(self.game, player, self.strategies[player])
        blocks.append(Paragraph("Checked: each strategy secures the value against a best reply."))
        return blocks

    def _keys(self) -> dict[str, Json]:
        kind = finite_kind_of(self.game)
        keys = {
            "value": number_text(self.value),
            "strategies": [kind.write_strategy(self.game, p, self.strategies[p]) for p in PLAYERS],
            **kind.remarks(self.game).data,
        }
        return keys if self._hints == (None, None) else keys | {"hints": list(self._hints)}

    def _sheet(self) -> Table:
        kind = finite_kind_of(self.game)
        rows: list[tuple[Line, ...]] = [("value", "", self.value)]
        for player in PLAYERS:
            weights = kind.weights(self.game, player, self.strategies[player])
            rows += [(f"player {player + 1}", label, weight) for label, weight in weights]
        return Table(("item", "choice", "amount"), rows)


def value_paragraph(value: Fraction) -> Paragraph:
    """The value, with a rounded decimal beside a fraction that is too long to read."""
    long = len(number_text(value)) > 12 and value.denominator > 1
    readable = Fraction(1, 10**6) < abs(value) < 10**12
    about = f" (about {decimal_text(value, 10)})" if long and readable else ""
    return Paragraph(("Value: ", value, about))


def solve(game: FiniteGame[Any], options: Options) -> Solution:
    """Solve the game, and have the checker confirm both strategies."""
    kind = finite_kind_of(game)
    found = kind.solve(game, options.floats)
    for player in PLAYERS:
        hint = None if found.hints[player] is None else Field(found.hints[player], "the solver")
        try:
            payoff = kind.best_reply(game, player, found.strategies[player], hint).payoff
        except NotAStrategyError as error:
            raise CheckFailedError(f"player {player + 1} has no strategy: {error}") from None
        if payoff != found.value:
            raise CheckFailedError(f"player {player + 1}'s strategy does not secure the value")
    return Solution(game, found.value, found.strategies, found.hints)
