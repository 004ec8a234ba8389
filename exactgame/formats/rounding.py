"""Decimals that look rounded or noisy, such as 0.3333333333333333 and 0.30000000000000004."""

import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from gmpy2 import remove

from exactgame.exact.numbers import decimal_text, number_text, simplest_between, to_rational
from exactgame.exact.terms import Expr, Term, make, subterms
from exactgame.games.base import Game
from exactgame.running import note

_FLOAT_DIGITS = 17
_PRINTED_DIGITS = range(15, 26)
"""How many digits programs print of a double. `numpy.savetxt` prints 19."""
NOISE = Fraction(1, 2**46)
"""The relative error that some dozens of operations on doubles may leave."""
_MOST_EXAMINED = 200


def _places(number: Fraction) -> int:
    """How many decimals the number has; 0 if they do not end."""
    rest, twos = remove(number.denominator, 2)
    rest, fives = remove(rest, 5)
    return max(int(twos), int(fives)) if rest == 1 else 0


def _text(number: Fraction) -> str:
    return decimal_text(number, places) if (places := _places(number)) else number_text(number)


def likely_fraction(number: Fraction) -> Fraction | None:
    """The fraction that gave this decimal, if it is far too simple to lie so near by chance."""
    places = _places(number)
    if not 4 <= places <= 400:
        return None
    unit = Fraction(1, 10**places)
    digits = len(number_text(abs(number) / unit))
    radius = unit * Fraction(99, 100)
    if digits <= _FLOAT_DIGITS:
        radius = max(radius, abs(number) / 2**51)
    simple = _simple_within(number, radius, 1000)
    if simple is None and digits in _PRINTED_DIGITS:
        is_printed_double = 0 < abs(Fraction(float(number)) - number) <= unit
        simple = _without_noise(number, digits) if is_printed_double else None
    return None if simple == number else simple


def _simple_within(number: Fraction, radius: Fraction, odds: int = 1_000_000) -> Fraction | None:
    """An interval of radius r holds a fraction of denominator at most q with a chance near r q²."""
    simple = simplest_between(number - radius, number + radius)
    odds = odds if simple.denominator <= 100 else 1_000_000
    return simple if odds * radius * simple.denominator**2 < 1 else None


def _without_noise(number: Fraction, digits: int) -> Fraction | None:
    """What a printed double stood for, before arithmetic, widening or printing added digits."""
    double = float(number)
    if abs(number) < NOISE and Fraction(double).denominator <= 2**64:
        return Fraction(0)  # Only a cancellation leaves so few bits.
    for count, error in ((7, NOISE), (10, NOISE / 32)):
        if abs((short := Fraction(f"{double:.{count - 1}e}")) - number) <= abs(number) * error:
            return short
    if (simple := _simple_within(number, abs(number) * NOISE)) is not None:
        return simple
    if _single(double) == double:
        if _single(float(text := f"{double:.5e}")) == double:
            return Fraction(text)
        return _simple_within(number, abs(number) / 2**24, 1000)
    shortest = Fraction(repr(double))
    return shortest if digits > _FLOAT_DIGITS else None


def _single(double: float) -> float:
    nearest: float = struct.unpack("f", struct.pack("f", double))[0]
    return nearest


def _decimals(term: Term) -> Iterator[Fraction]:
    parts = [arg for part in subterms(term) for arg in part.args] or [term]
    return (part for part in parts if isinstance(part, Fraction) and part.denominator >= 625)


class Rounding:
    """Mends the decimals that look rounded, if the user has asked; else points out the first."""

    def __init__(self, rationalize: bool, least_denominator: int = 625) -> None:
        self._rationalize, self._least = rationalize, least_denominator
        self._known: dict[Fraction, Fraction | None] = {}

    def __call__(self, term: Term) -> Term:
        if isinstance(term, Expr):
            args = tuple(map(self, term.args))
            return term if args == term.args else make(term.op, *args)
        if not isinstance(term, Fraction) or term.denominator < self._least:
            return term
        if term not in self._known and (self._rationalize or len(self._known) < _MOST_EXAMINED):
            self._known[term] = likely_fraction(term)
        simple = self._known.get(term)
        return to_rational(simple) if self._rationalize and simple is not None else term

    def tell(self, place: str) -> None:
        """Say what was found."""
        found = [(typed, simple) for typed, simple in self._known.items() if simple is not None]
        if found and self._rationalize:
            listed = ", ".join(f"{_text(typed)} as {_text(simple)}" for typed, simple in found[:3])
            more = f", and {len(found) - 3:,} more likewise" if len(found) > 3 else ""
            note(f"{place}: read {listed}{more}")
        elif found:
            _point_out(place, *found[0])


def _point_out(place: str, typed: Fraction, simple: Fraction) -> None:
    note(
        f"{place}: {_text(typed)} is read as typed; "
        f"if it stands for {_text(simple)}, use --rationalize"
    )


def _placed_decimals(game: Game) -> Iterator[tuple[Fraction, int, int]]:
    """Each long decimal, with its row and column in a matrix, or its node in a tree."""
    source: Any = game
    for i, row in enumerate(source.payoffs if game.kind == "matrix" else [source.payoffs]):
        if not {Fraction, Expr}.isdisjoint(map(type, row)):
            for j, entry in enumerate(row):
                if isinstance(entry, Expr) or entry.denominator >= 625:
                    yield from ((decimal, i, j) for decimal in _decimals(entry))


def note_rounded(game: Game, place: str) -> None:
    """Point out the first number of a game that looks rounded."""
    source: Any = game
    if game.kind not in ("matrix", "tree"):
        game.map_terms(rounding := Rounding(rationalize=False))
        rounding.tell(place)
        return
    for decimal, i, j in islice(_placed_decimals(game), _MOST_EXAMINED):
        if (simple := likely_fraction(decimal)) is not None:
            cell = f"row {i + 1}, column {j + 1} of the matrix"
            within = source.node_name(j) if game.kind == "tree" else cell
            _point_out(f"{place}, {within}", decimal, simple)
            return


def rationalized(game: Game, place: str) -> Game:
    """The game with each decimal that looks rounded replaced by its fraction."""
    result = game.map_terms(rounding := Rounding(rationalize=True))
    rounding.tell(place)
    return result


def mended_values(values: Iterable[Term], place: str, rationalize: bool) -> list[Term]:
    """Values of parameters. Short decimals are spared, since a fine sweep passes 0.3333."""
    rounding = Rounding(rationalize, least_denominator=10**7)
    mended = list(map(rounding, values))
    rounding.tell(place)
    return mended
