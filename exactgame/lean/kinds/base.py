"""What an export asks of a kind of game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, fields
from typing import Any, ClassVar, Generic, Self, TypeVar

from exactgame.checking.statements import Secures
from exactgame.exact.terms import Term
from exactgame.games.base import Game
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.source import Source
from exactgame.lean.syntax import FIELD, NotExportedError, Scope, Text, identifier

G = TypeVar("G", bound=Game)
S = TypeVar("S")

_COMMON = "title where origin"


def binders(names: Iterable[str], integers: frozenset[str]) -> str:
    """The field, and the names with their types."""
    listed = sorted(names)
    groups = (
        (" ".join(identifier(name) for name in listed if (name in integers) == whole), kind)
        for whole, kind in ((False, "K"), (True, "Int"))
    )
    return FIELD + "".join(f" ({group} : {kind})" for group, kind in groups if group)


def applied(function: str, names: Iterable[str], scope: Scope) -> str:
    listed = sorted(names, key=lambda name: (name in scope.integers, name))
    return f"({' '.join([function, 'K', *map(scope.argument, listed)])})"


class Model(ABC, Generic[G, S]):
    """A game in Lean. The methods that take a `Case` ask it what the Lean checker will ask."""

    stated: ClassVar[str]
    """The fields of the game that it accounts for. One that sets any other is another game."""
    definitions: ClassVar[str]
    proofs: ClassVar[str]
    """The parts of the library that it needs."""
    strategy_type: ClassVar[str]
    data_type: ClassVar[str]

    def __init__(self, game: G, source: Source) -> None:
        for each in fields(game):
            default = each.default if each.default_factory is MISSING else each.default_factory()
            if (
                each.name not in f"{_COMMON} {self.stated}".split()
                and getattr(game, each.name) != default
            ):
                raise NotExportedError(f"the Lean library has no rules for a game with {each.name}")
        self.game, self.source = game, source
        source.need(self.definitions, self.proofs)

    @property
    def notes(self) -> Sequence[str]:
        """What a reader of the statement should know of the game."""
        return ()

    @abstractmethod
    def shown(self, scope: Scope) -> str:
        """The `Game`."""

    @abstractmethod
    def exact(self, scope: Scope) -> str:
        """A proof of `Checker.Exact` for it."""

    def sound(self, scope: Scope) -> str:
        """A proof of `Checker.Sound`."""
        return f"{self.exact(scope)}.sound"

    def size(self, scope: Scope) -> tuple[str, str]:
        """A natural number that `shown` takes: in terms of the whole name, and of `laps`."""
        return "0", "0"

    def variants(self, scope: Scope) -> Iterator[Self]:
        """The checkers that are worth a try."""
        yield self

    @abstractmethod
    def strategy(self, scope: Scope, player: int, strategy: S) -> Text: ...

    @abstractmethod
    def is_strategy(self, case: Case, player: int, strategy: S) -> bool: ...

    @abstractmethod
    def secures(self, case: Case, player: int, strategy: S, amount: Term, duals: Any) -> str:
        """The hint by which a strategy secures the amount. `duals` is the search's own hint."""

    @abstractmethod
    def reply(self, case: Case, player: int, strategy: S, amount: Term) -> S:
        """A reply that holds the strategy short of the amount, where no name is free."""


def secured(model: Model[Any, Any], case: Case, fact: Secures, duals: Any = None) -> str:
    """The hint by which it is a strategy, and secures the amount."""
    require(model.is_strategy(case, fact.player, fact.strategy), "it is no strategy")
    return model.secures(case, fact.player, fact.strategy, fact.amount, duals)


def is_mixture(case: Case, weights: Sequence[Value], allowed: Iterable[bool]) -> bool:
    return case.is_distribution(len(weights), weights) and all(
        ok or case.is_zero(weight) for weight, ok in zip(weights, allowed, strict=True)
    )
