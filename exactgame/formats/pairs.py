"""Both players' payoffs, which must add up to one constant."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from exactgame.errors import InputError
from exactgame.exact.numbers import simplest_between, to_rational
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.formats.grids.mirror import collected
from exactgame.games.matrix import MatrixGame
from exactgame.running import note

_FLOAT_ERROR = Fraction(1, 2**50)


class ConstantSum:
    """Checks each pair of payoffs against the first. Floats may miss by their rounding error."""

    def __init__(self) -> None:
        self.constant: Term = 0
        self._slack: Fraction | None = None
        self._noted = False

    def fits(self, own: Term, other: Term, floats: bool) -> bool:
        total = collected(own + other)
        if self._slack is None:
            self._slack = _error_of(own, other)
            self.constant = total
            if floats and not isinstance(total, Expr):
                near = simplest_between(total - self._slack, total + self._slack)
                self.constant = to_rational(near) if near.denominator <= 10**6 else total
        if (gap := collected(total - self.constant)) == 0:
            return True
        slack = self._slack + _error_of(own, other)
        if not floats or isinstance(gap, Expr) or not -slack <= gap <= slack:
            return False
        if not self._noted:
            self._noted = True
            note(
                f"the payoffs add up to {term_text(self.constant)} only up to the rounding of "
                "floats; the game of player 1's payoffs is solved"
            )
        return True

    def error(self, first: str, total: Term, place: str) -> InputError:
        return InputError(
            f"the game is not constant-sum: the payoffs add up to {term_text(self.constant)} "
            f"{first}, but to {term_text(collected(total))} {place}"
        )


def _error_of(*payoffs: Term) -> Fraction:
    return _FLOAT_ERROR * sum(max(each, -each) for each in payoffs if not isinstance(each, Expr))


def paired(first: MatrixGame, second: MatrixGame, floats: bool) -> MatrixGame:
    """Player 1's game, given both players' matrices with player 1's strategies as their rows."""
    if first.shape != second.shape:
        shapes = " and ".join("{} by {}".format(*game.shape) for game in (first, second))
        raise InputError(f"the players' matrices are {shapes}; the rows of both are player 1's")
    for own, other in zip(_labels(first), _labels(second), strict=True):
        if own and other and own != other:
            raise InputError("the players' matrices must have the same labels, in the same order")
    check = ConstantSum()
    for i, rows in enumerate(zip(first.payoffs, second.payoffs, strict=True), 1):
        for j, (a, b) in enumerate(zip(*rows, strict=True), 1):
            if not check.fits(a, b, floats):
                raise check.error("in row 1, column 1", a + b, f"in row {i}, column {j}")
    return replace(first, constant=check.constant)


def _labels(game: MatrixGame) -> Sequence[Sequence[str]]:
    return game.row_labels, game.column_labels
