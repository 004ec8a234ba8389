"""The part of a game's `where` on which there is a game."""

from typing import Any, NamedTuple

from exactgame.checking.reals import is_satisfiable
from exactgame.checking.regions import validity
from exactgame.errors import InputError
from exactgame.exact.points import complement
from exactgame.exact.terms import Term, all_of
from exactgame.games.base import FiniteGame
from exactgame.solvers.conditions import simplified_condition


class Domain(NamedTuple):
    kept: Term
    excluded: Term
    """Where a payoff has no value, or the rules are broken, as by a negative chance."""


def domain_of(game: FiniteGame[Any]) -> Domain:
    """Split `where` in two. An `InputError` if nothing is kept."""
    if not is_satisfiable(game.where):
        raise InputError(f"nothing satisfies the condition {game.where}")
    valid = validity(game)
    excluded = all_of(game.where, complement(valid))
    if not is_satisfiable(excluded):
        return Domain(simplified_condition(game.where), False)
    kept = all_of(game.where, valid)
    if not is_satisfiable(kept):
        scope = "" if game.where is True else f" with {game.where}"
        raise InputError(f"the game is not defined at any point{scope}; it needs {valid}")
    return Domain(simplified_condition(kept), simplified_condition(excluded))
