"""Games on the unit square, and their strategies, in files and for people."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

from exactgame.checking.pieces import Piece
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.base import Kind
from exactgame.kinds.square import reading, strategies
from exactgame.report.document import Bullets, Document, Line, Paragraph, joined
from exactgame.solvers.options import Options

_USUAL_NAMES = (("x",), ("y",))


if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SquareKind(Kind[SquareGame, Distribution]):
    pictures: ClassVar = {
        "payoff": "this picture needs a game on the unit square with every parameter set"
    }
    read = staticmethod(reading.read)
    review = staticmethod(reading.review)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: SquareGame) -> dict[str, Json]:
        table: dict[str, Json] = {"kind": "square", "payoff": term_text(game.payoff)}
        if game.names != _USUAL_NAMES:
            table["variables"] = [list(own) for own in game.names]
        if game.constraints != (True, True):
            table["constraints"] = [term_text(each) for each in game.constraints]
        if game.intervals:
            table["intervals"] = {
                name: list(map(term_text, ends)) for name, *ends in game.intervals
            }
        return table

    def summary(self, game: SquareGame) -> str:
        if game.intervals:
            return "a game on a rectangle" if len(game.variables) == 2 else "a game on a box"
        if len(game.variables) == 2:
            return "a game on the unit square"
        return f"a game in {len(game.variables)} variables between 0 and 1"

    def describe(self, game: SquareGame) -> Document:
        players: list[Line] = []
        for player, aim in zip(PLAYERS, ("maximises", "minimises"), strict=True):
            limit = game.constraints[player]
            picks = joined(
                (joined(map(symbol, names)), " in [", low, ", ", high, "]")
                for (low, high), names in groupby(game.names[player], game.interval)
            )
            rule = () if limit is True else (" with ", limit)
            players.append((f"Player {player + 1} picks ", picks, rule, f", and {aim}."))
        return [Paragraph(("Payoff: ", game.payoff)), Bullets(players)]

    def write_strategy(self, game: SquareGame, player: int, strategy: Distribution) -> Json:
        return strategies.write_strategy(strategy)

    def describe_strategy(self, game: SquareGame, player: int, strategy: Distribution) -> Document:
        return strategies.describe(game, player, strategy)

    def weights(
        self, game: SquareGame, player: int, strategy: Distribution
    ) -> list[tuple[str, Line]]:
        return strategies.labelled_weights(game, player, strategy)

    def brief(self, game: SquareGame, player: int, strategy: Distribution) -> Line | None:
        return strategies.brief(game, player, strategy)

    def public(
        self, game: SquareGame, player: int, strategy: Distribution, convert: Callable[[Term], Any]
    ) -> Any:
        return strategies.as_mapping(strategy, convert)

    def pieces(self, game: SquareGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.square.search.pieces import pieces_of

        return pieces_of(game, options)

    def comments(self, game: SquareGame, pieces: Sequence[Piece], covered: bool) -> Document:
        from exactgame.kinds.square.convexity import why_pure

        lines: list[Line] = []
        if any(
            strategies.has_roots(*each.terms()) for piece in pieces for each in piece.strategies
        ):
            lines.append(
                "Here root(p, k) is the k-th real root of the polynomial p, from the least."
            )
        if covered:
            pure = [
                p
                for p in PLAYERS
                if all(
                    len(each.strategies[p].atoms) == 1 and not each.strategies[p].densities
                    for each in pieces
                )
            ]
            lines += why_pure(game, pure)
        elif game.parameters:
            lines.append(
                "With the parameters fixed, the game gets an exact solution or proved bounds."
            )
        else:
            lines.append("A game whose payoff is discontinuous may have no value.")
        return list(map(Paragraph, lines))

    def picture(
        self, game: SquareGame, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        from exactgame.kinds.square.pictures import payoff_map

        return None if game.parameters else payoff_map(game, solved)
