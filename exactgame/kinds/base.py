"""The interface between the commands and a kind of game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, TypeVar

from exactgame.checking.replies import BestReply
from exactgame.errors import InputError
from exactgame.formats.fields import Field, Json
from exactgame.games.base import FiniteGame, Game
from exactgame.report.document import Document, Line

G = TypeVar("G", bound=Game)
F = TypeVar("F", bound=FiniteGame[Any])
S = TypeVar("S")

COMMON_KEYS = ("kind", "title", "description", "where", "let", "defaults", "set")
"""The keys of a `[game]` table that the loader reads itself, whatever the kind."""


class Kind(ABC, Generic[G]):
    """How games of one class are read, written and shown."""

    @abstractmethod
    def read(self, table: Field) -> G:
        """The game of a `[game]` table, with its parameters free. Refuses unknown keys."""

    @abstractmethod
    def write(self, game: G) -> dict[str, Json]:
        """The table that `read` turns into this game, without `title` and `where`."""

    @abstractmethod
    def summary(self, game: G) -> str:
        """A phrase such as `a 3×3 matrix game`."""

    @abstractmethod
    def describe(self, game: G) -> Document:
        """The game as it was read, for `show`."""

    def convert(self, game: G, form: str) -> Game:
        """The game in `normal-form` or `reduced-form`."""
        raise InputError(f"{self.summary(game)} has no {form.replace('-', ' ')}")


@dataclass(frozen=True, slots=True)
class Found(Generic[S]):
    """A solver's value and strategies, not yet checked."""

    value: Fraction
    strategies: tuple[S, S]
    hints: tuple[Json, Json] = (None, None)
    """For each player, what shortens `best_reply`. It is stored in the answer, and not trusted."""


@dataclass(frozen=True, slots=True)
class Details:
    """A part of an answer, both for people and as keys of its JSON."""

    document: Document = ()
    data: dict[str, Json] = field(default_factory=dict)


class FiniteKind(Kind[F], Generic[F, S]):
    """A kind whose games reduce to the constrained game, and whose strategies have the type `S`.

    Reading, writing and describing a strategy work on formulas too. The rest needs numbers.
    """

    def solve(self, game: F, floats: bool) -> Found[S]:
        """The value and an optimal strategy for each player."""
        from exactgame.solvers.optimum import solve_constrained

        optimum = solve_constrained(game.constrained(), floats=floats)
        x, y = optimum.vectors
        return Found(optimum.value, (game.strategy_of(0, x), game.strategy_of(1, y)))

    @abstractmethod
    def best_reply(self, game: F, player: int, strategy: S, hint: Field | None = None) -> BestReply:
        """The checker's best reply to the strategy, on the game as the user gave it.

        Raises `NotAStrategyError`, or `UndecidedError` if this kind cannot judge the strategy.
        """

    @abstractmethod
    def read_strategy(self, game: F, player: int, data: Field) -> S:
        """A strategy as a claim or a JSON answer spells it.

        A wrong length or sum is left to `best_reply`, since it refutes and is no input error.
        """

    @abstractmethod
    def write_strategy(self, game: F, player: int, strategy: S) -> Json:
        """The strategy as a JSON answer spells it."""

    @abstractmethod
    def describe_strategy(self, game: F, player: int, strategy: S) -> Document:
        """The strategy for people, without a heading."""

    @abstractmethod
    def weights(self, game: F, player: int, strategy: S) -> list[tuple[str, Line]]:
        """The strategy as labelled weights, with zeros left out: for CSV, tables and verdicts."""

    def remarks(self, game: F) -> Details:
        """What every answer about this game should say, such as that recall is imperfect."""
        return Details()

    def open_question(self, game: F, player: int, strategy: S) -> str:
        """Why a claim that this strategy is optimal cannot be judged; empty if it can."""
        return ""

    def extreme_details(
        self, game: F, player: int, vertices: Sequence[Sequence[Fraction]]
    ) -> Details:
        """What to add about a player's complete list of extreme points."""
        return Details()
