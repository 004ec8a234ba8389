"""Games on the unit square, and their strategies, in files and for people."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

from exactgame.checking.pieces import Piece
from exactgame.exact.leaves import leaves, map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term, free_names, substitute, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, Game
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

    def at(self, game: SquareGame, piece: Piece, point: Point) -> tuple[Game, Piece]:
        """A density keeps the player's variable, and a family its own name."""
        from exactgame.exact.elementary import normal
        from exactgame.exact.points import value_at

        def there(term: Term) -> Term:
            return normal(term) if free_names(term := substitute(term, point)) else value_at(term)

        parts = map_leaves(there, (piece.value, piece.strategies, piece.bounds, piece.extreme))
        return replace(game.substitute(point), where=True), Piece(True, *parts)

    def comments(self, game: SquareGame, pieces: Sequence[Piece], covered: bool) -> Document:
        from exactgame.kinds.square.convexity import may_jump, why_pure

        lines: list[Line] = []
        terms = leaves([piece.strategies for piece in pieces])
        if strategies.has_roots(*terms):
            lines.append(
                "Here root(p, k) is the k-th real root of the polynomial p, from the least."
            )
        if strategies.has_roots(*terms, arguments=3):
            lines.append("Here root(f, a, b) is the only zero of f between a and b.")
        if covered:
            own = ([piece.strategies[p] for piece in pieces] for p in PLAYERS)
            lines += why_pure(game, [p for p, each in enumerate(own) if all(map(_is_pure, each))])
        elif game.parameters:
            lines.append(
                "With the parameters fixed, the game gets an exact solution or proved bounds."
            )
        elif may_jump(game):
            lines.append("A game whose payoff is discontinuous may have no value.")
        return list(map(Paragraph, lines))

    def picture(
        self, game: SquareGame, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        from exactgame.kinds.square.pictures import payoff_map

        return None if game.parameters else payoff_map(game, solved)


def _is_pure(strategy: object) -> bool:
    return (
        isinstance(strategy, Distribution) and len(strategy.atoms) == 1 and not strategy.densities
    )
