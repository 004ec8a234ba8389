"""Decimals that look like rounded fractions, such as 0.3333333333333333."""

from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

from gmpy2 import remove

from exactgame.exact.numbers import decimal_text, number_text, simplest_between, to_rational
from exactgame.exact.terms import Term
from exactgame.games.base import Game
from exactgame.running import note

_FLOAT_DIGITS = 17
_MOST_EXAMINED = 200


def _places(number: Fraction) -> int:
    """How many decimals the number has; 0 if they do not end."""
    rest, twos = remove(number.denominator, 2)
    rest, fives = remove(rest, 5)
    return max(int(twos), int(fives)) if rest == 1 else 0


def likely_fraction(number: Fraction) -> Fraction | None:
    """The fraction that rounds to this decimal, if it is far too simple to do so by chance.

    An interval of radius r holds a fraction of denominator at most q with a chance of about
    r q^2. The radius is just under a unit in the last place, or a double's rounding error.
    """
    places = _places(number)
    if not 4 <= places <= 400:
        return None
    radius = Fraction(99, 100 * 10**places)
    if abs(number) * 10**places < 10**_FLOAT_DIGITS:
        radius = max(radius, abs(number) / 2**51)
    simple = simplest_between(number - radius, number + radius)
    odds = 1000 if simple.denominator <= 100 else 1_000_000
    return simple if simple != number and odds * radius * simple.denominator**2 < 1 else None


def note_rounded(game: Game, place: str) -> None:
    """Point out the first payoff of a matrix or a tree that looks rounded."""
    source: Any = game
    if game.kind not in ("matrix", "tree"):
        return
    rows = source.payoffs if game.kind == "matrix" else [source.payoffs]
    decimals = (
        (i, j, entry)
        for i, row in enumerate(rows)
        if Fraction in set(map(type, row))
        for j, entry in enumerate(row)
        if isinstance(entry, Fraction) and entry.denominator >= 625
    )
    for i, j, entry in islice(decimals, _MOST_EXAMINED):
        if (simple := likely_fraction(entry)) is not None:
            cell = f"row {i + 1}, column {j + 1} of the matrix"
            note(
                f"{place}, {source.node_name(j) if game.kind == 'tree' else cell}: "
                f"{decimal_text(entry, _places(entry))} is read as typed; "
                f"if it stands for {number_text(simple)}, use --rationalize"
            )
            return


def rationalized(game: Game, place: str) -> Game:
    """The game with each decimal that looks rounded replaced by its fraction."""
    changes = []

    @cache
    def change(term: Term) -> Term:
        if not isinstance(term, Fraction) or (simple := likely_fraction(term)) is None:
            return term
        changes.append(f"{decimal_text(term, _places(term))} as {number_text(simple)}")
        return to_rational(simple)

    result = game.map_terms(change)
    if changes:
        more = f", and {len(changes) - 3:,} more likewise" if len(changes) > 3 else ""
        note(f"{place}: read {', '.join(changes[:3])}{more}")
    return result
