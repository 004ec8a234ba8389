"""Trees with continuous hands, for the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Secures
from exactgame.exact.leaves import leaves, map_leaves
from exactgame.exact.terms import Term, substitute, subterms, symbol
from exactgame.formats.fields import Json
from exactgame.games.hands import HandsGame, Strategy
from exactgame.kinds.base import Details, Kind
from exactgame.kinds.hands import reading, showing
from exactgame.kinds.tree import nodes
from exactgame.kinds.tree.kind import TreeKind
from exactgame.report.document import Document, Paragraph, counted
from exactgame.running import note
from exactgame.solvers.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class HandsKind(Kind[HandsGame, Strategy]):
    pictures: ClassVar = {"hands": "this picture needs every parameter set; fix them with --set"}
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)
    describe_strategy = staticmethod(showing.describe_strategy)
    weights = staticmethod(showing.labelled_weights)

    def write(self, game: HandsGame) -> dict[str, Json]:
        return {"kind": "tree", "hands": list(game.hands), **nodes.write_tree(game.tree)}

    def write_strategy(self, game: HandsGame, player: int, strategy: Strategy) -> Json:
        return map_leaves(showing.probability_text, showing.complete(game, player, strategy))

    def public(
        self, game: HandsGame, player: int, strategy: Strategy, convert: Callable[[Term], Any]
    ) -> Any:
        return map_leaves(convert, showing.complete(game, player, strategy))

    def summary(self, game: HandsGame) -> str:
        return f"a tree of {counted(game.size, 'node')}, with continuous hands"

    def describe(self, game: HandsGame) -> Document:
        from exactgame.kinds.tree.showing import drawing

        first, second = map(symbol, game.hands)
        deal = (
            ("Player 1 holds ", first, " and player 2 holds ", second, ". "),
            "The hands are independent and uniform on [0, 1], and each player sees only their own.",
        )
        return [Paragraph(deal), *self.remarks(game).document, *drawing(game.tree)]

    def remarks(self, game: HandsGame) -> Details:
        return Details(TreeKind().remarks(game.tree).document)

    def pieces(self, game: HandsGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.hands.search.pieces import pieces_of

        return pieces_of(game, options)

    def shortened(self, game: HandsGame, pieces: Sequence[Piece], covered: bool) -> Sequence[Piece]:
        from exactgame.kinds.hands.search.pieces import merged

        return merged(pieces)

    def exploitation(
        self, game: HandsGame, tried: Secures, best: Secures, found: Counterexample
    ) -> Details:
        from exactgame.kinds.hands.gains import describe_gains, gains

        if found.payoff is None:
            return Details()
        beyond = found.payoff - substitute(best.amount, found.at)
        listed = gains(game, tried.player, tried.strategy, best.strategy, found.at)
        return describe_gains(game, tried.player, listed, beyond if tried.player else -beyond)

    def picture(
        self, game: HandsGame, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        return self.picture_on(None, game, name, solved)

    def picture_on(
        self, axes: Any, game: HandsGame, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        from exactgame.kinds.hands.pictures import hands_picture

        if game.parameters:
            return None
        if (piece := solved()) is None:
            note("no exact solution was found, so the strategies that are drawn are nearly optimal")
            piece = next(self.pieces(game, Options()))
        return hands_picture(game, piece, axes)

    def comments(self, game: HandsGame, pieces: Sequence[Piece], covered: bool) -> Document:
        lines = []
        if any(
            part.op == "root"
            for each in pieces
            for term in leaves(each.strategies)
            for part in subterms(term)
        ):
            lines.append(
                "Here root(p, k) is the k-th real root of the polynomial p, from the least."
            )
        if game.parameters and not covered:
            lines.append(
                "With the parameters fixed, the game gets an exact solution or proved bounds."
            )
        return list(map(Paragraph, lines))
