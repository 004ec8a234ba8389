"""Goofspiel: both players bid a card at once for a prize that is drawn at random."""

from fractions import Fraction
from typing import Any, NamedTuple

from exactgame.catalog.rules.sizes import whole
from exactgame.errors import InputError
from exactgame.exact.terms import Term
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.listing import list_states

MAX_CARDS = 7
"""With more, the states are past the limit on their number."""

Cards = tuple[int, ...]


class Table(NamedTuple):
    first: Cards
    second: Cards
    prizes: Cards
    """Those that are still face down."""
    shown: int = 0

    def __str__(self) -> str:
        first, second, prizes = (",".join(map(str, cards)) for cards in self[:3])
        return (
            f"{first} against {second}"
            + f" for {self.shown}" * (self.shown > 0)
            + f"; deck {prizes}" * bool(prizes)
        )


def _without(cards: Cards, card: int) -> Cards:
    return tuple(each for each in cards if each != card)


def _stage(table: Table) -> Any:
    first, second, prizes, shown = table
    if not shown:
        chance = Fraction(1, len(prizes))
        return 0, {Table(first, second, _without(prizes, prize), prize): chance for prize in prizes}
    mine, yours = ({card: _without(hand, card) for card in hand} for hand in (first, second))
    return {
        a: {
            b: (
                shown * ((a > b) - (a < b)),
                {Table(mine[a], yours[b], prizes): 1} if prizes else {},
            )
            for b in second
        }
        for a in first
    }


def goofspiel(cards: Term) -> StochasticGame:
    if (count := whole("cards", cards, 1)) > MAX_CARDS:
        raise InputError(f"with more than {MAX_CARDS} cards, the states are past the limit")
    hand = tuple(range(1, count + 1))
    return list_states(Table(hand, hand, hand), _stage, lambda number: number)
