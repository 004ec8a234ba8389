"""Where no exact value is found: rounded strategies, and what they secure."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import Move
from exactgame.exact.numbers import to_fraction, to_mpq, to_rational
from exactgame.exact.ordered import Number
from exactgame.exact.terms import Term, substitute
from exactgame.games.base import PLAYERS
from exactgame.games.stochastic.game import Mix, StochasticGame
from exactgame.kinds.stochastic.search import vanishing
from exactgame.kinds.stochastic.search.arenas import (
    SMALL,
    Arena,
    against,
    arena_of,
    converted,
    field_at,
    surely_stops,
)
from exactgame.kinds.stochastic.search.chains import best_reply
from exactgame.kinds.stochastic.search.guarantees import Plan, Terms, guarantee, limits
from exactgame.kinds.stochastic.search.iteration import approximate, plays_of
from exactgame.kinds.stochastic.search.recognition import near

Side = tuple[Plan, Terms]
"""A player's plan, and what it secures from each state."""


def bounds_of(game: StochasticGame, tolerance: Fraction) -> Iterator[tuple[Side, Side]]:
    """Pairs whose amounts should come ever nearer to each other."""
    field, mean = field_at(list(game.terms()), {}), game.criterion == "average"
    arena = arena_of(game, field)
    places = max(len(str(int(1 / tolerance))), 1) + 1
    if surely_stops(arena):
        for more in (2, 8, 32):
            rational = near(arena, field, {}, bits := 4 * (places + more) + 32)
            outcomes = approximate(rational, bits)
            first, second = (
                _rounded(rational, p, plays_of(outcomes, p), places + more) for p in PLAYERS
            )
            yield first, second
        return
    terms, rational = converted(arena, field.term), near(arena, field, {}, 4 * vanishing.LEVELS[-1])
    for pair in vanishing.levels(rational, mean):
        found = [_best(terms, game.start, p, pair, mean, places + 2) for p in PLAYERS]
        if found[0] and found[1]:
            yield found[0], found[1]


def _rounded(arena: Arena, player: int, play: Mapping[int, Number], places: int) -> Side:
    """With a last place taken from every reward, the rounded totals still bound the process."""
    import gmpy2

    mixes = {state: _short(mix, 10**places) for state, mix in play.items()}
    process = against(arena, player, {s: list(map(to_mpq, mix)) for s, mix in mixes.items()})
    with gmpy2.context(precision=8 * places + 256):
        unit = gmpy2.mpfr(10) ** -places
        poorer = {
            state: [
                Move(m.reward - 4 * unit, {t: gmpy2.mpfr(p) for t, p in m.chances.items()})
                for m in moves
            ]
            for state, moves in process.items()
        }
        totals = best_reply(poorer, True, noise=unit / 16).biases
    sign, scale = 1 - 2 * player, 10**places
    amounts = {
        s: to_rational(sign * mpq(math.floor(mpq(x) * scale), scale)) for s, x in totals.items()
    }
    return Plan(mixes), amounts


def _short(mix: list[Number], scale: int) -> Mix:
    weights = [int(weight * scale) for weight in mix]
    weights[weights.index(max(weights))] += scale - sum(weights)
    return tuple(to_rational(Fraction(weight, scale)) for weight in weights)


def _best(
    terms: Arena,
    start: int,
    player: int,
    pair: tuple[vanishing.Level, vanishing.Level],
    mean: bool,
    places: int,
) -> Side | None:
    """The candidate that secures most. A later one, which is less plain, must do clearly better."""
    best, sign, margin = None, 1 - 2 * player, Fraction(1, 10 ** (places - 2))
    for plan in vanishing.candidates(pair, player, mean, places):
        if plan.is_limit and not mean:
            there: dict[str, Term] = {SMALL: Fraction(1, 10**places)}
            plan = Plan(
                {s: tuple(substitute(x, there) for x in mix) for s, mix in plan.mixes.items()}
            )
        found = guarantee(terms, player, plan, mean, {})
        if found and (amounts := limits(found.amounts, {})):
            amounts = {state: _inward(x, sign, 10**places) for state, x in amounts.items()}
            if not best or sign * to_fraction(amounts[start] - best[1][start]) > margin:
                best = plan, amounts
    return best


def _inward(term: Term, sign: int, scale: int) -> Term:
    from exactgame.exact.algebraic import floor
    from exactgame.exact.points import real_at

    return to_rational(Fraction(sign * floor(real_at(term * (sign * scale))), scale))
