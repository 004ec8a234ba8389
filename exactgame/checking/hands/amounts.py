"""Polynomials in the two hands, whose coefficients are rational functions of other quantities.

Generators 0 and 1 are the hands of the two players. No denominator holds either.
"""

from typing import TypeAlias

from exactgame.exact.quotients import RationalFunction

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
    rest, found = amount.numerator, []
    for power in range(1, degree(amount, hand) + 2):
        found.append(Amount.of(rest.subs({hand: 0}), amount.denominator))
        rest = rest.derivative(hand) / power
    return found


def at(amount: Amount, hand: int, place: Amount) -> Amount:
    """The amount with the place put in for the hand."""
    if place.numerator.is_constant() and place.denominator.is_one():
        number = place.numerator.leading_coefficient() if place else 0
        return Amount.of(amount.numerator.subs({hand: number}), amount.denominator)
    *lower, total = coefficients(amount, hand)
    for coefficient in reversed(lower):
        total = total * place + coefficient
    return total
