"""Build the whole tree of some rules."""

from collections.abc import Callable, Hashable
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.terms import Term, all_of
from exactgame.games.base import Origin
from exactgame.games.rules import states
from exactgame.games.rules.states import Amounts, label_of
from exactgame.games.tree import CHANCE, LEAF, MAX_NODES, Infoset, TreeGame
from exactgame.games.tree.chances import chance_domain
from exactgame.games.tree.game import path_name
from exactgame.running import progress, tick

MAX_DEPTH = 1_000_000


def list_tree(
    start: object, title: str = "", order: Callable[[Any], Any] | None = None
) -> TreeGame:
    builder = _Builder(start)
    try:
        builder.walk()
    except InputError as error:
        raise type(error)(f"{builder.place()}: {error}") from None
    return builder.game(title, order)


class _Alone:
    """Stands for the information at a node that is a set of its own."""


class _Builder:
    """Walks the states depth first, and collects the arrays of the tree."""

    def __init__(self, start: Any) -> None:
        self._start = start
        self._infosets: list[Infoset] = []
        self._actions: list[tuple[Any, ...]] = []
        self._known: tuple[dict[Hashable, int], ...] = ({}, {}, {})
        self._nodes: list[int] = []
        self._payoffs: list[Term] = []
        self._path: list[list[Any]] = []  # Each open node: state, actions, number of those played.
        self._amounts = Amounts()

    def place(self) -> str:
        return path_name([label_of(actions[played - 1]) for _, actions, played in self._path])

    def walk(self) -> None:
        state, path, nodes, payoffs = self._start, self._path, self._nodes, self._payoffs
        term = self._amounts.term
        while True:
            if (player := state.player()) is None:
                nodes.append(LEAF)
                payoffs.append(term(state.payoff()))
                while path and path[-1][2] == len(path[-1][1]):
                    path.pop()
                if not path:
                    return
            else:
                actions = self._move(state, states.mover_of(player))
                payoffs.append(term(states.reward_of(state)))
                path.append([state, actions, 0])
            if len(nodes) % 4096 == 0:
                self._check_size()
            top = path[-1]
            top[2] += 1
            state = states.after(top[0], top[1][top[2] - 1])

    def _check_size(self) -> None:
        tick()
        progress(f"{len(self._nodes):,} nodes built")
        if len(self._path) > MAX_DEPTH:
            raise InputError(f"a play has more than {MAX_DEPTH:,} moves; do the rules end it?")
        if len(self._nodes) > MAX_NODES:
            raise InputError(
                f"the tree has more than {MAX_NODES:,} nodes, which is the limit; "
                "from_rules(..., lazy=True) solves a game without building all of it"
            )

    def _move(self, state: Any, mover: int) -> tuple[Any, ...]:
        """Add the state's node to its information set, and give its actions in that set's order."""
        offered = state.actions()
        actions = states.listed(offered)
        labelled = mover != CHANCE and hasattr(state, "information")
        seen = state.information() if labelled else _Alone()
        known = self._known[mover]
        index = states.numbered(known, seen, len(self._infosets))
        if index == len(self._infosets):
            chances: tuple[Term, ...] = ()
            if mover == CHANCE:
                chances = self._amounts.chances(offered, len(actions), self.place)
            label, labels = label_of(seen) if labelled else "", tuple(map(label_of, actions))
            self._infosets.append(Infoset(mover, len(known), label, labels, chances))
            self._actions.append(actions)
        elif actions != self._actions[index]:
            infoset = self._infosets[index]
            actions = states.aligned(actions, infoset.actions, infoset.label)
        self._nodes.append(index)
        return actions

    def game(self, title: str, order: Callable[[Any], Any] | None) -> TreeGame:
        infosets, nodes = self._infosets, self._nodes
        if order is not None:
            listed = []
            for known in self._known:
                labelled = [seen for seen in known if not isinstance(seen, _Alone)]
                listed += [known[seen] for seen in sorted(labelled, key=order)]
                listed += [index for seen, index in known.items() if isinstance(seen, _Alone)]
            moved = {old: new for new, old in enumerate(listed)} | {LEAF: LEAF}
            infosets, nodes = [infosets[old] for old in listed], [moved[old] for old in nodes]
        chances = (p for infoset in infosets for p in infoset.probabilities)
        where = all_of(self._amounts.assumed, chance_domain(chances))
        arrays = tuple(infosets), tuple(nodes), tuple(self._payoffs)
        origin = Origin(symbols=self._amounts.symbols)
        return TreeGame(*arrays, title=title, where=where, origin=origin)
