"""Polynomials in the two hands, whose coefficients are rational functions of other quantities.

Generators 0 and 1 are the hands of the two players. No denominator holds either.
"""

from collections import defaultdict
from typing import Any, TypeAlias

from exactgame.exact.polynomials import RationalFunction

Amount: TypeAlias = RationalFunction


def degree(amount: Amount, hand: int) -> int:
    return max(int(amount.numerator.degrees()[hand]), 0)


def has_hands(amount: Amount) -> bool:
    return int(max(amount.numerator.degrees()[:2])) > 0


def slope(amount: Amount, hand: int) -> Amount:
    return Amount.of(amount.numerator.derivative(hand), amount.denominator)


def primitive(amount: Amount, hand: int) -> Amount:
    return Amount.of(amount.numerator.integral(hand), amount.denominator)


def coefficients(amount: Amount, hand: int) -> list[Amount]:
    """Those of the powers of the hand, from the constant up."""
    parts: dict[int, dict[Any, Any]] = defaultdict(dict)
    for powers, number in amount.numerator.terms():
        parts[powers[hand]][(*powers[:hand], 0, *powers[hand + 1 :])] = number
    build = amount.numerator.context().from_dict
    return [Amount.of(build(parts[k]), amount.denominator) for k in range(degree(amount, hand) + 1)]


def at(amount: Amount, hand: int, place: Amount) -> Amount:
    """The amount with the place put in for the hand."""
    if not degree(amount, hand):
        return amount
    if place.denominator.is_one():
        images = list(amount.numerator.context().gens())
        images[hand] = place.numerator
        return Amount.of(amount.numerator.compose(*images), amount.denominator)
    *lower, total = coefficients(amount, hand)
    for coefficient in reversed(lower):
        total = total * place + coefficient
    return total
