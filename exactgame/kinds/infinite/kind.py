"""Matrix games in which a player may name any whole number."""

from collections.abc import Iterator
from dataclasses import replace

from exactgame.checking.mixtures import Mixture, side
from exactgame.checking.pieces import Piece
from exactgame.errors import InputError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.polynomials import simplified
from exactgame.exact.ranges import MINUS_INFINITY
from exactgame.exact.terms import Point, free_names, substitute
from exactgame.games.base import Game
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.kind import FormulaKind
from exactgame.solvers.options import Options


class InfiniteKind(FormulaKind):
    def summary(self, game: FormulaGame) -> str:
        return "an infinite matrix game, by formula"

    def pieces(self, game: FormulaGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.infinite.search import Search

        return Search(game, options).pieces()

    def plain_strategies(self, game: FormulaGame, player: int) -> Iterator[Mixture]:
        label = tuple(each.first for each in side(game, player).ranges)
        if MINUS_INFINITY not in label and not free_names(*label) & game.variables:
            yield ((label, 1),)

    def cost(self, game: FormulaGame, sizes: Point) -> int:
        return 30_000

    def at(self, game: FormulaGame, piece: Piece, point: Point) -> tuple[Game, Piece]:
        parts = piece.value, piece.strategies, piece.bounds
        there = map_leaves(lambda term: simplified(substitute(term, point)), parts)
        return replace(game.substitute(point), where=True), Piece(True, *there)

    def convert(self, game: FormulaGame, form: str) -> Game:
        raise InputError("an infinite matrix cannot be written out")
