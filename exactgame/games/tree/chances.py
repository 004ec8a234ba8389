"""The probabilities of a chance move: checking them, and undoing another program's rounding."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from exactgame.errors import InputError
from exactgame.exact.numbers import Rational, number_text, simplest_between, to_mpq, to_rational
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, make
from exactgame.running import note

ROUNDED_PLACES = 6
"""A decimal this long may be rounded, if the probabilities as typed do not add up to 1."""
MACHINE_PLACES = 12
"""A decimal this long may be rounded even if they do, as 0.333333333333 and 0.666666666667 are."""

_DECIMAL = re.compile(r"\+?[0-9]*\.([0-9]*)(?:[eE]([+-]?[0-9]{1,6}))?")
_FLOAT_ERROR = Fraction(1, 2**51)


def check_chances(probabilities: Sequence[Term]) -> None:
    """Refuse numbers that are no distribution, and formulas whose sum is not identically 1."""
    numbers = [to_mpq(term) for term in probabilities if not isinstance(term, Expr)]
    if min(numbers, default=0) < 0:
        raise InputError(f"the chance probability {number_text(min(numbers))} is negative")
    if len(numbers) == len(probabilities):
        if (total := sum(numbers)) != 1:
            cure = "; write exact fractions, such as 1/3 for 0.33" * (abs(total - 1) * 20 < 1)
            raise InputError(f"chance probabilities add up to {number_text(total)}, not 1{cure}")
        return
    from exactgame.exact.symbolic import to_sympy

    if to_sympy(total := make("+", *probabilities)).cancel() != 1:
        raise InputError(
            f"chance probabilities add up to {term_text(total)}, not 1; "
            "write one of them as 1 minus the others"
        )


def chance_domain(probabilities: Iterable[Term]) -> Term:
    """The condition on the parameters under which no probability is negative."""
    return all_of(*(make(">=", p, 0) for p in probabilities if isinstance(p, Expr) and p.names))


class Unrounder:
    """Reads rounded probabilities as the simple fractions that add up to 1, and says so once."""

    def __init__(self) -> None:
        self._noted = False

    def __call__(
        self, values: Sequence[Term], typed: Sequence[str], place: Callable[[], str]
    ) -> tuple[Term, ...]:
        """The probabilities that were meant, given each one's value and how it was typed."""
        numbers = [value for value in values if not isinstance(value, Expr)]
        if len(numbers) < len(values) or not any("." in text for text in typed):
            return tuple(values)
        least = MACHINE_PLACES if sum(numbers) == 1 else ROUNDED_PLACES
        simple = [_unrounded(*pair, least) for pair in zip(numbers, typed, strict=True)]
        if simple == numbers or sum(simple) != 1:
            return tuple(values)
        if not self._noted:
            self._noted = True
            k = next(k for k, number in enumerate(numbers) if number != simple[k])
            note(
                f"{place()}: rounded chance probabilities are read as the simple fractions that "
                f"add up to 1, such as {number_text(simple[k])} for {typed[k]}"
            )
        return tuple(simple)


def _unrounded(number: Rational, text: str, least_places: int) -> Rational:
    """The simplest fraction within the last place of a long decimal, if it is remarkably simple.

    Every number lies within about 1/q² of a fraction with denominator q, so only a much closer
    one is evidence of rounding.
    """
    match = _DECIMAL.fullmatch(text)
    places = len(match[1]) - int(match[2] or 0) if match else 0
    if places < least_places or number <= 0:
        return number
    error = Fraction(1, 10**places) + number * _FLOAT_ERROR
    simple = simplest_between(number - error, number + error)
    odds = 10 if least_places == ROUNDED_PLACES else 10_000
    return to_rational(simple) if simple and simple.denominator**2 * error * odds < 1 else number
