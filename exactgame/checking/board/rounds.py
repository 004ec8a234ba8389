"""The free whole number of a board, and the values that it and the parameters may take."""

from dataclasses import dataclass

from exactgame.errors import UndecidedError
from exactgame.exact.points import defined
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, all_of, is_total, make, substitute, symbol
from exactgame.games.board.game import BoardGame


@dataclass(frozen=True, slots=True)
class Rounds:
    """The number of rounds is slope·n + offset, where n is called `name`."""

    name: str
    slope: int
    offset: int

    @staticmethod
    def of(game: BoardGame) -> "Rounds":
        if len(game.integers) == 1 and is_rational_function(game.rounds) and is_total(game.rounds):
            (name,) = game.integers
            offset, one = (substitute(game.rounds, {name: n}) for n in (0, 1))
            slope = make("+", one, -offset)
            rest = Ring([name]).quotient(game.rounds - slope * symbol(name) - offset)
            if isinstance(slope, int) and isinstance(offset, int) and slope > 0 and not rest:
                return Rounds(name, slope, offset)
        raise UndecidedError(
            f"the induction needs a number of rounds such as n or 2*n + 1, not {game.rounds}"
        )

    @property
    def span(self) -> Span:
        """The n that give a round or more."""
        return Span(-((self.offset - 1) // self.slope))

    def at(self, n: int) -> int:
        return self.slope * n + self.offset

    def giving(self, rounds: Span) -> Span | None:
        """The n that give these numbers of rounds."""
        return rounds.preimage(self.slope, self.offset)


def domain_of(game: BoardGame) -> Term:
    """The condition under which there is a game, and the user asks about it."""
    return all_of(game.where, *map(defined, game.terms()), game.requirement())
