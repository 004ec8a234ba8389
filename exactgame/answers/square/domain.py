"""The values of its parameters at which there is a game on the unit square."""

from dataclasses import replace
from functools import lru_cache

from exactgame.checking.reals import counterexample, is_satisfiable
from exactgame.errors import InputError, UndefinedError
from exactgame.exact.points import complement, defined
from exactgame.exact.terms import Term, all_of, any_of, substitute
from exactgame.games.square import SquareGame

MAX_WITNESSES = 12
"""How many pairs of choices are tried, to account for every parameter value that is excluded."""


def playable(game: SquareGame) -> SquareGame:
    """The game on the part of its domain where it is defined, which must not be empty."""
    if game.where is not True and not is_satisfiable(game.where):
        raise InputError(f"nothing satisfies the conditions {game.where}")
    needs = requirement(game)
    if needs is not True and not is_satisfiable(all_of(game.where, needs)):
        raise InputError("the payoff has a value nowhere in the domain")
    return game.restrict(needs) if game.parameters else replace(game, where=True)


def excluded_part(game: SquareGame) -> Term:
    """The part of the domain in which the payoff lacks a value at some pair of choices."""
    return all_of(game.where, complement(requirement(game)))


@lru_cache(maxsize=64)
def requirement(game: SquareGame) -> Term:
    """What the parameters must satisfy for the payoff to have a value at every pair of choices.

    Each pair at which it lacks one adds the condition that it has one there, which is necessary.
    If a few pairs do not account for all, as when a pole moves with a parameter, or if they leave
    nothing, then none is added, and the checker refuses the game and names a pair.
    """
    needs = own = game.requirement()
    if not game.parameters or (valued := defined(game.payoff)) is True:
        return own
    pairs = all_of(game.choices(0), game.choices(1))
    for _ in range(MAX_WITNESSES):
        if (point := counterexample(all_of(game.where, needs, pairs), valued)) is None:
            return needs if is_satisfiable(all_of(game.where, needs)) else own
        choices = {name: point[name] for name in game.variables}
        try:
            needs = all_of(needs, substitute(any_of(complement(pairs), valued), choices))
        except UndefinedError:
            break
    return own
