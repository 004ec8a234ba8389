"""Decide what a mixed strategy guarantees against every reply, at every value of the parameters.

A mixed reply averages pure ones, so only pure replies are looked at. Each function gives a point
at which its statement fails, or None if the statement is proved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from exactgame.checking.analysis.sweep import point_on_line
from exactgame.checking.counterexamples import Words
from exactgame.checking.reals import counterexample, find_point
from exactgame.checking.square.domain import require_bounded, require_game
from exactgame.checking.square.integrals import integral
from exactgame.checking.square.line import line_for
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.points import complement, defined, holds_at, two_valued
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_transcendental,
    make,
    negation,
    restricted,
    symbol,
)
from exactgame.games.base import point_text
from exactgame.games.square import Density, Distribution, SquareGame
from exactgame.running import unless_undecided

Sum = Sequence[tuple[Term, Term]]
"""Weights, each with the function that it multiplies."""


@dataclass(frozen=True, slots=True)
class Flaw:
    """Why a strategy is none, at some values of the parameters."""

    at: Point
    cause: Words


def expected(game: SquareGame, player: int, strategy: Distribution, function: Term) -> Sum:
    """The mean of a function when the player's variables follow the strategy."""
    parts = [
        (atom.weight, game.put(function, player, atom.at))
        for atom in strategy.atoms
        if atom.weight != 0
    ]
    region = all_of(game.where, game.choices(1 - player))
    for density in strategy.densities:
        (name,) = game.names[player]
        scale, shape = _scale_and_shape(density.formula)
        integrand = make("*", function, shape)
        parts.append((scale, integral(integrand, name, density.start, density.end, region)))
    return parts


def _scale_and_shape(formula: Term) -> tuple[Term, Term]:
    """The formula as a number times the rest, so that a long number stays out of an integral."""
    if not free_names(formula):
        return (formula, 1) if holds_at(defined(formula)) else (1, formula)
    if not isinstance(formula, Expr) or formula.op not in ("*", "/"):
        return 1, formula
    scales, shapes = zip(*(_scale_and_shape(part) for part in formula.args), strict=True)
    if formula.op == "/" and not holds_at(make("!=", scales[1], 0)):
        return 1, formula
    return make(formula.op, *scales), make(formula.op, *shapes)


def flaw_in(game: SquareGame, player: int, strategy: Distribution) -> Flaw | None:
    """Where the strategy is no probability distribution on the player's pure strategies."""
    for condition, cause in _conditions(game, player, strategy):
        if (at := _failure(game.where, condition)) is not None:
            return Flaw(at, cause)
    for density in strategy.densities:
        if flaw := _density_flaw(game, player, density):
            return flaw
    mass = expected(game, player, strategy, 1)
    for side, word in ((1, "less"), (-1, "more")):
        if (at := _below(game, None, mass, 1, side)) is not None:
            return Flaw(at, (f"its probabilities add up to {word} than 1",))
    return None


def _conditions(
    game: SquareGame, player: int, strategy: Distribution
) -> Iterator[tuple[Term, Words]]:
    """What must hold of the atoms and the intervals, and what to say if it does not."""
    for atom in strategy.atoms:
        yield make(">=", atom.weight, 0), ("its weight ", atom.weight, " is no probability")
        allowed = restricted(
            game.choices(player), dict(zip(game.names[player], atom.at, strict=True))
        )
        shown = [part for each in atom.at for part in (", ", each)][1:]
        allowed = all_of(*map(defined, atom.at), any_of(make("==", atom.weight, 0), allowed))
        yield allowed, ("its atom at ", *shown, " is not among the player's choices")
    for density in strategy.densities:
        start, end = density.start, density.end
        low, high = game.interval(game.names[player][0])
        ordered = all_of(make("<=", low, start), make("<=", start, end), make("<=", end, high))
        box = (" is no interval within [", low, ", ", high, "]")
        yield ordered, ("from ", start, " to ", end, *box)


def _density_flaw(game: SquareGame, player: int, density: Density) -> Flaw | None:
    """What a density does on a set of length zero is no flaw, as the set is never played."""
    (name,), formula = game.names[player], density.formula
    x, start, end = symbol(name), density.start, density.end
    inside = all_of(game.where, make("<", start, x), make("<", x, end))
    valued = defined(formula)
    allowed = any_of(game.constraints[player], make("==", formula, 0))
    for condition, fault in (
        (any_of(negation(valued), make(">=", formula, 0)), " is negative"),
        (any_of(negation(valued), allowed), " breaks the player's constraint"),
    ):
        if _failure(inside, condition) is not None:
            length = integral(make("if", two_valued(condition), 0, 1), name, start, end, game.where)
            if (at := _failure(game.where, make("==", length, 0))) is not None:
                return Flaw(at, ("its density ", formula, fault, " on a set of positive length"))
    if (pole := _failure(inside, valued)) is not None:
        # It may well be integrable, so this refutes nothing.
        raise UndecidedError(
            f"the density {formula} has no value at {point_text(pole)}; split its interval there"
        )
    return None


def _failure(region: Term, condition: Term) -> Point | None:
    if condition is True or (not free_names(condition) and holds_at(condition)):
        return None
    return counterexample(region, condition)


@lru_cache(maxsize=64)
def beating_reply(
    game: SquareGame, player: int, strategy: Distribution, amount: Term
) -> Point | None:
    """Parameters and a reply at which a strategy with no flaw fails to secure the amount."""
    require_game(game)
    if strategy.densities:
        require_bounded(game)
    payoff = expected(game, player, strategy, game.payoff)
    return _below(game, 1 - player, payoff, amount, 1 - 2 * player)


def _below(
    game: SquareGame, chooser: int | None, parts: Sum, amount: Term, side: int
) -> Point | None:
    """A point at which side·(sum - amount) < 0."""
    signed = [*((side * weight, term) for weight, term in parts), (-side, amount)]
    return _negative_point(game, chooser, signed)


def _negative_point(game: SquareGame, chooser: int | None, parts: Sum) -> Point | None:
    names = () if chooser is None else game.names[chooser]
    allowed = True if chooser is None else two_valued(game.constraints[chooser])
    total = make("+", *(make("*", *part) for part in parts))
    ends = game.interval(names[0]) if names else (0, 1)
    if len(names) <= 1 and game.where is True and free_names(total, allowed, *ends) <= set(names):
        terms = [allowed, *(term for part in parts for term in part)]
        line = line_for(names[0] if names else "t", terms, ends)
        if line is not None:
            try:
                lowest = line.negative_point(parts, allowed)
            except UndefinedError:
                raise UndecidedError("the formula for an expected payoff has a pole") from None
            return None if lowest is None else dict.fromkeys(names, real_term(lowest))
    region = all_of(game.where, True if chooser is None else game.choices(chooser))
    worse = all_of(region, make("<", total, 0))
    if isinstance(worse, Expr) and len(worse.names) == 1 and not is_transcendental(worse):
        with unless_undecided():  # Of many radicals z3 makes little.
            found = point_on_line(all_of(region, complement(make(">=", total, 0))), 3_000)
            if found is None or holds_at(worse, dict.fromkeys(worse.names, found)):
                return None if found is None else dict.fromkeys(worse.names, found)
    at = find_point(worse)
    if at is None and (pole := _failure(region, defined(total))) is not None:
        raise UndecidedError(
            f"the formula for an expected payoff has no value at {point_text(pole)}"
        )
    return None if at is None else dict.fromkeys(free_names(region), 0) | at
