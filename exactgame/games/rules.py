"""Build a game tree from rules written in Python."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import from_python
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import Expr, Term, all_of
from exactgame.games.base import Origin
from exactgame.games.tree import CHANCE, LEAF, MAX_NODES, Infoset, TreeGame
from exactgame.games.tree.chances import Unrounder, chance_domain, check_chances
from exactgame.games.tree.game import path_name
from exactgame.running import progress, tick

MAX_DEPTH = 1_000_000

_MOVERS = {1: 0, 2: 1, "chance": CHANCE}
_METHODS = ("player", "actions", "play", "payoff")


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


def from_rules(
    start: State, *, title: str = "", order: Callable[[Any], Any] | None = None
) -> TreeGame:
    """The tree of all plays from the state `start`.

    Information sets are numbered in order of first visit. Tables and normal forms list them in
    that order too, unless `order` gives a sort key for the values of `information()`.
    """
    for method in _METHODS:
        if not callable(getattr(start, method, None)):
            raise InputError(f"the starting state has no method {method}()")
    builder = _Builder(start)
    try:
        builder.walk()
    except InputError as error:
        raise type(error)(f"{builder.place()}: {error}") from None
    return builder.game(title, order)


class _Builder:
    """Walks the states depth first, and collects the arrays of the tree."""

    def __init__(self, start: Any) -> None:
        self._start = start
        self._informed = hasattr(start, "information")
        self._infosets: list[Infoset] = []
        self._actions: list[tuple[Any, ...]] = []
        self._known: tuple[dict[Hashable, int], ...] = ({}, {}, {})
        self._nodes: list[int] = []
        self._payoffs: list[Term] = []
        self._path: list[list[Any]] = []  # Each open node: state, actions, number of those played.
        self._symbols: dict[str, object] = {}
        self._assumed: Term = True
        self._unround = Unrounder()

    def place(self) -> str:
        return path_name([_label(actions[played - 1]) for _, actions, played in self._path])

    def walk(self) -> None:
        state, path, nodes, payoffs = self._start, self._path, self._nodes, self._payoffs
        rewarded = hasattr(state, "reward")
        while True:
            if (player := state.player()) is None:
                nodes.append(LEAF)
                payoffs.append(self._term(state.payoff()))
                while path and path[-1][2] == len(path[-1][1]):
                    path.pop()
                if not path:
                    return
            else:
                actions = self._move(state, player)
                payoffs.append(self._term(state.reward()) if rewarded else 0)
                path.append([state, actions, 0])
            if len(nodes) % 4096 == 0:
                self._check_size()
            top = path[-1]
            top[2] += 1
            state = top[0].play(top[1][top[2] - 1])
            if state is None:
                raise InputError("play() returned None, and must return the next state")

    def _check_size(self) -> None:
        tick()
        progress(f"{len(self._nodes):,} nodes built")
        if len(self._path) > MAX_DEPTH:
            raise InputError(f"a play has more than {MAX_DEPTH:,} moves; do the rules end it?")
        if len(self._nodes) > MAX_NODES:
            raise InputError(f"the tree has more than {MAX_NODES:,} nodes, which is the limit")

    def _move(self, state: Any, player: object) -> tuple[Any, ...]:
        """Add the state's node to its information set, and give its actions in that set's order."""
        mover = _MOVERS.get(player) if isinstance(player, Hashable) else None
        if mover is None:
            raise InputError(f"player() gave {player!r}, and must give 1, 2, 'chance' or None")
        offered = state.actions()
        actions = tuple(offered)
        if not actions:
            raise InputError("there are no actions; at the end of a play, player() must give None")
        seen = state.information() if mover != CHANCE and self._informed else len(self._nodes)
        known = self._known[mover]
        try:
            index = known.setdefault(seen, len(self._infosets))
        except TypeError:
            raise InputError("information() must give a hashable value, such as a tuple") from None
        if index == len(self._infosets):
            chances = self._chances(offered, len(actions)) if mover == CHANCE else ()
            label = _label(seen) if mover != CHANCE and self._informed else ""
            labels = tuple(map(_label, actions))
            self._infosets.append(Infoset(mover, len(known), label, labels, chances))
            self._actions.append(actions)
        elif actions != self._actions[index]:
            actions = self._aligned(actions, self._infosets[index])
        self._nodes.append(index)
        return actions

    def _aligned(self, actions: tuple[Any, ...], infoset: Infoset) -> tuple[Any, ...]:
        """The actions in the order of the set's first node. Kuhn's axiom IV makes them the same."""
        by_label = {_label(action): action for action in actions}
        if len(by_label) != len(actions) or sorted(by_label) != sorted(infoset.actions):
            raise InputError(
                f"the actions are {', '.join(map(_label, actions))}, but elsewhere in the "
                f"information set {excerpt(infoset.label)} they are {', '.join(infoset.actions)}"
            )
        return tuple(by_label[label] for label in infoset.actions)

    def _chances(self, offered: object, count: int) -> tuple[Term, ...]:
        if not isinstance(offered, Mapping):
            return (parse_term(f"1/{count}"),) * count
        chances = tuple(map(self._term, offered.values()))
        typed = [str(p) if isinstance(p, float | str) else "" for p in offered.values()]
        chances = self._unround(chances, typed, self.place)
        check_chances(chances)
        return chances

    def _term(self, value: Any) -> Term:
        if type(value) is int or isinstance(value, Expr):
            return value
        if isinstance(value, str):
            return parse_term(value)
        if (number := from_python(value)) is not None:
            return number
        if not hasattr(value, "free_symbols"):
            raise InputError(f"{excerpt(repr(value))} is neither a number nor a formula")
        from exactgame.exact.symbolic import assumed, from_sympy

        for symbol in sorted(value.free_symbols, key=str):
            if self._symbols.setdefault(symbol.name, symbol) != symbol:
                raise InputError(f"two different symbols are named {symbol.name}")
            self._assumed = all_of(self._assumed, assumed(symbol))
        return from_sympy(value)

    def game(self, title: str, order: Callable[[Any], Any] | None) -> TreeGame:
        infosets, nodes = self._infosets, self._nodes
        if order is not None and self._informed:
            listed = [known[seen] for known in self._known[:2] for seen in sorted(known, key=order)]
            listed += self._known[CHANCE].values()
            moved = {old: new for new, old in enumerate(listed)} | {LEAF: LEAF}
            infosets, nodes = [infosets[old] for old in listed], [moved[old] for old in nodes]
        chances = (p for infoset in infosets for p in infoset.probabilities)
        where = all_of(self._assumed, chance_domain(chances))
        arrays = tuple(infosets), tuple(nodes), tuple(self._payoffs)
        return TreeGame(*arrays, title=title, where=where, origin=Origin(symbols=self._symbols))


def _label(value: object) -> str:
    """The text of an action or of a player's information. A tuple gives its parts, spaced."""
    if isinstance(value, tuple):
        return " ".join(filter(None, map(_label, value)))
    return str(value)
