"""The part of a lazy tree in which at least one player has kept to a chosen set of sequences.

That part holds every play of a strategy that keeps to the set, whatever the opponent does. So what
such a strategy makes sure of there, it makes sure of in the whole game.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from exactgame.errors import InputError, UndecidedError, excerpt
from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.exact.terms import Expr, Term
from exactgame.games.rules import states
from exactgame.games.rules.lazy import LazyGame, action_names, check_length, set_name
from exactgame.games.tree import CHANCE, LEAF, MAX_NODES, Behaviour
from exactgame.games.tree.parts import ZERO
from exactgame.games.tree.sequences import InformationTree
from exactgame.running import tick

_Node: TypeAlias = tuple[Any, int, int, int, int]
"""A state, the sequences of the two players and of chance that lead to it, and its depth."""


class _Fork(NamedTuple):
    """A player's node, of which only the kept actions are explored: the opponent has strayed."""

    state: Any
    actions: tuple[Any, ...]
    span: range
    opposing: int
    chance: int
    depth: int


class _Side:
    """A player's information tree, as far as it is known."""

    def __init__(self, player: int) -> None:
        self.player = player
        self.tree = InformationTree()
        self.kept = {0}
        """Each decision that follows a kept sequence has a kept sequence too."""
        self.decisions: dict[Hashable, int] = {}
        self.first: list[tuple[Any, tuple[Any, ...]]] = []
        """For each decision, a state and its actions."""
        self.owners = [-1]
        self.following: dict[int, list[int]] = defaultdict(list)
        """For each sequence, the decisions that come next."""
        self.forks: dict[int, list[_Fork]] = defaultdict(list)
        """By the decision at which they lie."""
        self.strays: dict[int, list[_Fork]] = defaultdict(list)
        """The opponent's forks, by the sequence with which this player has strayed."""
        self.openings = [0]
        """For each sequence, how many actions of the opponent wait there to be explored."""

    def decide(self, state: Any, parent: int) -> tuple[int, tuple[Any, ...]]:
        """The state's decision, and its actions in that decision's order."""
        actions, count = states.listed(state.actions()), len(self.first)
        decision = states.numbered(self.decisions, state.information(), count)
        if decision == count:
            self.first.append((state, actions))
            self.owners += [decision] * len(self.tree.add(decision, parent, len(actions)))
            self.openings += [0] * len(actions)
            self.following[parent].append(decision)
            if parent in self.kept:
                self.kept.add(self.default(decision))
        elif self.tree.parents[decision] != parent:
            raise UndecidedError(
                f"a lazy tree needs perfect recall, but at {excerpt(self._name(decision))} player "
                f"{self.player + 1} forgets their own earlier moves or knowledge"
            )
        elif actions != (known := self.first[decision][1]):
            actions = states.aligned(actions, action_names(known), self._name(decision))
        return decision, actions

    def _name(self, decision: int) -> str:
        return set_name(self.first[decision][0].information())

    def default(self, decision: int) -> int:
        """An action that ends the play, if there is one, as it leaves least to explore."""
        (state, actions), span = self.first[decision], self.tree.spans[decision]
        options = zip(span, actions, strict=True)
        return next((k for k, a in options if states.after(state, a).player() is None), span[0])

    def behaviour(self, weights: Sequence[Any], order: Any) -> Behaviour:
        """The probabilities at each information set that has some weight."""
        reached, waiting = [], self.following[0][::-1]
        while waiting:
            reached.append(decision := waiting.pop())
            for sequence in reversed(self.tree.spans[decision]):
                waiting += self.following[sequence][::-1] if weights[sequence] else ()
        if order is not None:
            reached.sort(key=lambda decision: order(self.first[decision][0].information()))
        rows: dict[str, Mapping[str, Term]] = {}
        for decision in reached:
            reach = Fraction(weights[self.tree.parents[decision]])
            span, names = self.tree.spans[decision], action_names(self.first[decision][1])
            shares = (weights[k] / reach if weights[k] else ZERO for k in span)
            row: dict[str, Term] = dict(zip(names, shares, strict=True))
            if rows.setdefault(name := self._name(decision), row) is not row:
                raise InputError(
                    f"two information sets of player {self.player + 1} have the text "
                    f"{excerpt(name)}; in a lazy tree, each needs a text of its own"
                )
        return rows


class Explored:
    """The sequence form of the part, which grows as more sequences are kept."""

    def __init__(self, game: LazyGame) -> None:
        self.sides = _Side(0), _Side(1)
        self.trees = self.sides[0].tree, self.sides[1].tree
        self.places: tuple[list[int], ...] = [], [], []
        self.amounts: list[Term] = []
        self.chances: list[Mpq] = [mpq(1)]
        self.nodes = 0
        self._reader = states.Amounts()
        self._waiting: list[_Node] = [(game.root, 0, 0, 0, 0)]
        self._explore()

    def keep(self, player: int, sequences: Iterable[int]) -> None:
        """Keep these too. What comes before each must be kept, or be among them."""
        side, other = self.sides[player], self.sides[1 - player]
        asked = set(sequences) - side.kept
        new = sorted(asked)
        for sequence in new:
            side.kept.add(sequence)
            for fork in side.forks[side.owners[sequence]]:
                if fork.opposing not in other.kept:
                    self._play(player, fork, [sequence])
            for fork in side.strays.pop(sequence, ()):
                self._play(1 - player, fork, [k for k in fork.span if k not in other.kept])
            for decision in side.following.get(sequence, ()):
                if asked.isdisjoint(side.tree.spans[decision]):
                    new.append(side.default(decision))
        self._explore()

    def _play(self, player: int, fork: _Fork, sequences: Iterable[int]) -> None:
        state, actions, span, opposing, chance, depth = fork
        for own in sorted(sequences, reverse=True):
            child = states.after(state, actions[own - span.start])
            first, second = (opposing, own) if player else (own, opposing)
            self._waiting.append((child, first, second, chance, depth + 1))

    def _explore(self) -> None:
        while self._waiting:
            node = self._waiting.pop()
            self.nodes += 1
            if self.nodes % 4096 == 0:
                tick()
                if self.nodes > MAX_NODES:
                    raise UndecidedError(
                        f"the plays that matter have over {MAX_NODES:,} nodes, which is the limit"
                    )
            try:
                self._visit(node)
            except InputError as error:
                raise type(error)(f"the state {excerpt(repr(node[0]), 200)}: {error}") from None

    def _visit(self, node: _Node) -> None:
        state, first, second, chance, depth = node
        check_length(depth)
        mover = states.mover_of(state.player())
        paid = state.payoff() if mover == LEAF else states.reward_of(state)
        if amount := _rational(self._reader.term(paid)):
            self.amounts.append(amount)
            self.places[0].append(first)
            self.places[1].append(second)
            self.places[CHANCE].append(chance)
        if mover == CHANCE:
            self._deal(node)
        elif mover != LEAF:
            own, opposing = (second, first) if mover else (first, second)
            side, other = self.sides[mover], self.sides[1 - mover]
            decision, actions = side.decide(state, own)
            fork = _Fork(state, actions, side.tree.spans[decision], opposing, chance, depth)
            if opposing in other.kept:
                self._play(mover, fork, fork.span)
            else:
                self._play(mover, fork, side.kept.intersection(fork.span))
                side.forks[decision].append(fork)
                other.strays[opposing].append(fork)
                other.openings[opposing] += len(actions)

    def _deal(self, node: _Node) -> None:
        state, first, second, chance, depth = node
        offered = state.actions()
        actions = states.listed(offered)
        odds = self._reader.chances(offered, len(actions), lambda: "the rules")
        for action, probability in zip(reversed(actions), reversed(odds), strict=True):
            if _rational(probability):
                self.chances.append(self.chances[chance] * to_mpq(probability))
                child = states.after(state, action)
                self._waiting.append((child, first, second, len(self.chances) - 1, depth + 1))


def _rational(term: Term) -> Term:
    if isinstance(term, Expr):
        raise InputError(f"a lazy tree needs rational numbers, and {term} is not one")
    return term
