"""What is known of one game in one run: the search's pieces, and a file's strategies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, product
from typing import Any, cast

from exactgame.answers.solving import checked_pieces, hints_for
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family, Misshapen, Secures, Statement, Value
from exactgame.checking.theorems import Theorem, check, value
from exactgame.claims.reading.strategies import read_strategy
from exactgame.errors import (
    CheckFailedError,
    InputError,
    OutOfTimeError,
    TooLargeError,
    UndecidedError,
)
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.solvers.options import Options

MAX_STATED = 4


class Knowledge:
    """Each piece is sought when it is first needed. Nothing here outlives the run."""

    def __init__(self, game: Game, stated: Sequence[Field] = ()) -> None:
        self.game, self._tables = game, stated
        self._found: list[Piece] = []
        self.reason = ""
        """Why the search has left something open."""

    @cached_property
    def stated(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """Each player's strategies in the file's claims. They are tried, and never trusted."""
        found: tuple[list[Any], list[Any]] = ([], [])
        for player, strategy, _ in self._offers:
            if strategy not in found[player]:
                found[player].append(strategy)
        return tuple(found[0][:MAX_STATED]), tuple(found[1][:MAX_STATED])

    @cached_property
    def _offers(self) -> list[tuple[int, Any, Term | None]]:
        """In a continuous game, which may be symmetric, each is offered to the opponent too."""
        offers = []
        sides = (0,) if isinstance(self.game, FiniteGame) or self.game.integers else PLAYERS
        for side, table, key in product(sides, self._tables, ("optimal", "strategy")):
            table = replace(table, known=self.game.parameters)
            with suppress(InputError):
                player = table["player"].player() ^ side
                strategy = read_strategy(self.game, player, table[key])
                amount = table["guarantees"].term() if key == "strategy" and not side else None
                if not isinstance(strategy, Misshapen):
                    offers.append((player, strategy, amount))
        return offers

    @cached_property
    def guarantees(self) -> list[Theorem]:
        """Those of the file's guarantees that hold on the whole domain."""
        facts = [Secures(p, s, amount) for p, s, amount in self._offers if amount is not None]
        found = (attempt(Statement(self.game, fact)) for fact in facts[: 2 * MAX_STATED])
        return [each for each in found if each and not each.statement.denied]

    @cached_property
    def _search(self) -> Iterator[Piece]:
        first, second = (tuple(s for s in own if not isinstance(s, Family)) for own in self.stated)
        return checked_pieces(self.game, Options(stated=(first, second), for_claims=True))

    def pieces(self) -> Iterator[Piece]:
        for k in count():
            if k == len(self._found):
                try:
                    self._found.append(next(self._search))
                except StopIteration:
                    return
                except (OutOfTimeError, CheckFailedError):
                    raise
                except (UndecidedError, TooLargeError) as error:
                    self.reason = str(error)
                    return
            yield self._found[k]

    @property
    def found(self) -> Sequence[Piece]:
        """The pieces so far."""
        return self._found

    def solution(self) -> Piece:
        """The piece of a game that has no free parameter."""
        for piece in self.pieces():
            if piece.value is not None:
                return piece
        raise UndecidedError(self.reason or "the value is not known")


def attempt(
    statement: Statement, reasons: list[str] | None = None, hint: object = None
) -> Theorem | None:
    """Ask the checker. None if it cannot tell, and then the reason is recorded."""
    try:
        return check(statement, hints_for(statement, hint))
    except (OutOfTimeError, CheckFailedError):
        raise
    except (UndecidedError, TooLargeError) as error:
        ([] if reasons is None else reasons).append(str(error))
        return None


def value_of(game: Game, piece: Piece) -> Theorem:
    """The theorem that a piece gives the value in its region."""
    return cast("Theorem", value(Statement(game, Value(piece.value), piece.where), *piece.theorems))
