"""Bring a game on other intervals to the unit square, where the searches work, and back.

The checker sees only the user's own game, so no proof rests on this change of variables.
"""

from dataclasses import replace
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.exact.elementary import normal
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, make, substitute, symbol
from exactgame.games.square import Atom, Density, Distribution, SquareGame


def _stretched(game: SquareGame, name: str, unit: Term) -> Term:
    low, high = game.interval(name)
    return low + simplified(high - low) * unit


def on_unit_square(game: SquareGame) -> SquareGame:
    if not game.intervals:
        return game
    values = {name: _stretched(game, name, symbol(name)) for name, _, _ in game.intervals}
    return replace(game, intervals=()).map_terms(lambda term: substitute(term, values))


def on_own_intervals(game: SquareGame, piece: Piece) -> Piece:
    """A piece of the game on the unit square, as one of the game itself."""
    if not game.intervals:
        return piece
    first, second = (_moved(game, *pair) for pair in zip(game.names, piece.strategies, strict=True))
    return replace(piece, strategies=(first, second))


def _moved(game: SquareGame, names: tuple[str, ...], strategy: Any) -> Any:
    if isinstance(strategy, Family):
        return replace(strategy, strategy=_moved(game, names, strategy.strategy))

    def place(name: str, unit: Term) -> Term:
        return simplified(_stretched(game, name, unit))

    def density(each: Density) -> Density:
        name, (low, high) = names[0], game.interval(names[0])
        formula = substitute(each.formula, {name: make("/", symbol(name) - low, high - low)})
        ends = place(name, each.start), place(name, each.end)
        return Density(*ends, normal(make("/", formula, high - low)))

    atoms = (Atom(tuple(map(place, names, each.at)), each.weight) for each in strategy.atoms)
    return Distribution(tuple(atoms), tuple(map(density, strategy.densities)))
