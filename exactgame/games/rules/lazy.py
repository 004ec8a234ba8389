"""A tree that is held as its rules, since it may be too large to build."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exactgame.errors import InputError, excerpt
from exactgame.exact.terms import Term
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame
from exactgame.games.rules.states import after, label_of
from exactgame.games.tree import MAX_NODES, Behaviour

MAX_MOVES = 2_000


@dataclass(frozen=True, repr=False)
class LazyGame(FiniteGame[Behaviour]):
    """Its numbers are rational. A strategy names only the information sets that it can reach."""

    kind = "lazy"

    start: Any
    order: Callable[[Any], Any] | None = None
    node_count: int | None = None
    """The size of the whole tree, where the rules' author has worked it out."""

    @property
    def root(self) -> Any:
        """The starting state, with `information()` even if the rules have none."""
        return self.start if hasattr(self.start, "information") else _Watched(self.start)

    @property
    def size(self) -> int:
        return MAX_NODES

    def terms(self) -> Iterable[Term]:
        return ()

    def map_terms(self, change: Callable[[Term], Term]) -> LazyGame:
        return self

    def constrained(self) -> ConstrainedGame:
        raise self.not_built()

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Behaviour:
        raise self.not_built()

    def vector_of(self, player: int, strategy: Behaviour) -> tuple[Term, ...]:
        raise self.not_built()

    def not_built(self) -> InputError:
        count = f", with {self.node_count:,} nodes," if self.node_count else ""
        return InputError(
            f"this needs the whole tree, but this one{count} is lazy: it gives only the value and "
            "one optimal strategy for each player"
        )


def check_length(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"a lazy tree's play has over {MAX_MOVES:,} moves; do the rules end it?")


def set_name(information: object) -> str:
    """The name by which a strategy refers to an information set."""
    return label_of(information) or "start"


def action_names(actions: Sequence[Any]) -> tuple[str, ...]:
    names = tuple(map(label_of, actions))
    if "" in names or len(set(names)) < len(names):
        listing = excerpt(", ".join(names))
        raise InputError(f"each action of a lazy tree needs a text of its own, unlike {listing}")
    return names


class _Watched(NamedTuple):
    """A state of a game in which both players see every move."""

    state: Any
    moves: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return repr(self.state)

    def player(self) -> object:
        return self.state.player()

    def actions(self) -> object:
        return self.state.actions()

    def play(self, action: object) -> _Watched:
        check_length(len(self.moves) + 1)
        return _Watched(after(self.state, action), (*self.moves, label_of(action)))

    def information(self) -> tuple[str, ...]:
        return self.moves

    def payoff(self) -> object:
        return self.state.payoff()

    def reward(self) -> object:
        return self.state.reward() if hasattr(self.state, "reward") else 0
