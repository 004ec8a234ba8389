"""A tree that is held as its rules, since it may be too large to build."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from exactgame.errors import InputError, TooLargeError, excerpt
from exactgame.exact.terms import Term
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame
from exactgame.games.rules.states import after, label_of, reward_of
from exactgame.games.tree import MAX_NODES, Behaviour
from exactgame.games.tree.parts import distinct_names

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

    def normal_form(self, *, reduced: bool = False) -> None:
        raise self.not_built()

    def constrained(self) -> ConstrainedGame:
        raise self.not_built()

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Behaviour:
        raise self.not_built()

    def vector_of(self, player: int, strategy: Behaviour) -> tuple[Term, ...]:
        raise self.not_built()

    def check_built(self) -> None:
        raise self.not_built()

    def not_built(self) -> TooLargeError:
        count = f", with {self.node_count:,} nodes," if self.node_count else ""
        return TooLargeError(
            f"this needs the whole tree, but this one{count} is lazy: it gives only the value and "
            "one optimal strategy for each player"
        )


def check_length(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"a lazy tree's play has over {MAX_MOVES:,} moves; do the rules end it?")


def _text(value: object) -> str:
    if " at 0x" in (text := label_of(value)):
        raise InputError(
            f"a lazy tree names things by their text, and {excerpt(text)} is not the same "
            "from run to run; give its class a __str__"
        )
    return text


def set_name(information: object) -> str:
    """The name by which a strategy refers to an information set."""
    return _text(information) or "start"


def action_names(actions: Sequence[Any]) -> tuple[str, ...]:
    names = tuple(map(_text, actions))
    if "" in names or len(set(names)) < len(names):
        listing = excerpt(", ".join(names))
        raise InputError(f"each action of a lazy tree needs a text of its own, unlike {listing}")
    return names


@dataclass(frozen=True, slots=True)
class _Move:
    """An action, under a name that no other action of its node has."""

    name: str
    action: object = field(compare=False)

    def __str__(self) -> str:
        return self.name


class _Watched(NamedTuple):
    """A state that knows the moves so far, which a player without `information()` sees."""

    state: Any
    moves: tuple[_Move, ...] = (_Move("", None),)

    def __repr__(self) -> str:
        return repr(self.state)

    def player(self) -> object:
        return self.state.player()

    def actions(self) -> object:
        actions = tuple(offered := self.state.actions())
        if self.state.player() != "chance":
            return tuple(map(_Move, action_names(actions), actions))
        names = distinct_names([*map(_text, actions)], range(1, len(actions) + 1))
        moves = tuple(map(_Move, names, actions))
        if isinstance(offered, Mapping):
            return dict(zip(moves, offered.values(), strict=True))
        return moves

    def play(self, move: _Move) -> _Watched:
        check_length(len(self.moves))
        return _Watched(after(self.state, move.action), (*self.moves, move))

    def information(self) -> object:
        return self.state.information() if hasattr(self.state, "information") else self.moves

    def payoff(self) -> object:
        return self.state.payoff()

    def reward(self) -> object:
        return reward_of(self.state)
