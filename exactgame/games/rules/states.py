"""The states of a user's rules, and the reading of what their methods give."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from exactgame.errors import InputError, excerpt
from exactgame.exact.names import note_names
from exactgame.exact.numbers import from_python
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import Expr, Term, all_of, free_names
from exactgame.games.tree import CHANCE, LEAF
from exactgame.games.tree.chances import Unrounder, check_chances

_MOVERS = {1: 0, 2: 1, "chance": CHANCE, None: LEAF}


class State(Protocol):
    """A position of a game. It never changes: `play` returns a new one.

    Two more methods are optional. `information()` is what the player to move knows: any hashable
    value, whose text labels the information set. Without it, players see everything. `reward()` is
    paid to player 1 on reaching a state that does not end the play.
    """

    def player(self) -> int | str | None:
        """Who moves: 1, 2 or "chance". None ends the play."""

    def actions(self) -> Iterable[Any]:
        """The actions. For chance, a mapping gives their probabilities; else they are equal."""

    def play(self, action: Any) -> State:
        """The state after the action."""

    def payoff(self) -> object:
        """What player 1 wins at the end of the play: a number, a sympy expression or a formula."""


def label_of(value: object) -> str:
    """The text of an action or of a player's information. A tuple gives its parts, spaced."""
    if isinstance(value, tuple):
        return " ".join(filter(None, map(label_of, value)))
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(label_of, value))) + "}"
    return str(value)


def reward_of(state: Any) -> object:
    return state.reward() if hasattr(state, "reward") else 0


def mover_of(player: object) -> int:
    """0, 1, `CHANCE` or `LEAF`, for what `player()` gave."""
    mover = _MOVERS.get(player) if isinstance(player, Hashable) else None
    if mover is None:
        raise InputError(f"player() gave {player!r}, and must give 1, 2, 'chance' or None")
    return mover


def listed(offered: Iterable[Any]) -> tuple[Any, ...]:
    """What `actions()` gave."""
    if not (actions := tuple(offered)):
        raise InputError("there are no actions; at the end of a play, player() must give None")
    return actions


def after(state: Any, action: object) -> Any:
    if (following := state.play(action)) is None:
        raise InputError("play() returned None, and must return the next state")
    return following


def numbered(known: dict[Hashable, int], seen: Any, number: int) -> int:
    """The number of what `information()` gave, which is `number` if it is new."""
    try:
        return known.setdefault(seen, number)
    except TypeError:
        raise InputError("information() must give a hashable value, such as a tuple") from None


def aligned(actions: Sequence[Any], labels: Sequence[str], name: str) -> tuple[Any, ...]:
    """The actions in the order of their set's first node. Kuhn's axiom IV makes them the same."""
    by_label = {label_of(action): action for action in actions}
    if len(by_label) != len(actions) or sorted(by_label) != sorted(labels):
        raise InputError(
            f"the actions are {', '.join(map(label_of, actions))}, but elsewhere in the "
            f"information set {excerpt(name)} they are {', '.join(labels)}"
        )
    return tuple(by_label[label] for label in labels)


class Amounts:
    """Reads payoffs and probabilities, and collects the sympy symbols in them."""

    def __init__(self) -> None:
        self.symbols: dict[str, object] = {}
        self.assumed: Term = True
        self._unround = Unrounder()
        self._noted: set[str] = set()

    def chances(self, offered: object, count: int, place: Callable[[], str]) -> tuple[Term, ...]:
        if not isinstance(offered, Mapping):
            return (parse_term(f"1/{count}"),) * count
        chances = tuple(map(self.term, offered.values()))
        typed = ["" if hasattr(p, "denominator") else str(p) for p in offered.values()]
        chances = self._unround(chances, typed, place)
        check_chances(chances)
        return chances

    def term(self, value: Any) -> Term:
        if type(value) is int or isinstance(value, Expr):
            return value
        if isinstance(value, str):
            term = parse_term(value)
            if new := sorted(free_names(term) - self._noted):
                self._noted.update(new)
                note_names("the rules", dict.fromkeys(new, ""))
            return term
        if (number := from_python(value)) is not None:
            return number
        if not hasattr(value, "free_symbols"):
            raise InputError(f"{excerpt(repr(value))} is neither a number nor a formula")
        from exactgame.exact.symbolic import assumed, from_sympy

        for symbol in sorted(value.free_symbols, key=str):
            if self.symbols.setdefault(symbol.name, symbol) != symbol:
                raise InputError(f"two different symbols are named {symbol.name}")
            self.assumed = all_of(self.assumed, assumed(symbol))
        return from_sympy(value)
