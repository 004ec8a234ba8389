"""The game tree itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.numbers import to_fraction
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import ConstrainedGame
from exactgame.games.matrix import MatrixGame
from exactgame.games.tree import plans, sequences
from exactgame.games.tree.chances import check_chances
from exactgame.games.tree.parts import CHANCE, LEAF, Infoset, Strategy, distinct_names


@dataclass(frozen=True, repr=False)
class TreeGame(FiniteGame[Strategy]):
    """A game in extensive form (Kuhn, Lectures on the Theory of Games, section 3.2).

    Nodes are numbered depth first, each before its children. A play pays the first player the sum
    of the payoffs on its path. Unlike Kuhn's, a chance move may have probability zero, and a play
    may meet one information set twice.

    With perfect recall the constrained game is the sequence form, and its points are read as
    behaviour strategies. Otherwise it is the reduced normal form, and they are mixtures of plans.
    """

    kind = "tree"

    infosets: tuple[Infoset, ...]
    """Those of both players and of chance, in the order in which tables list them."""
    nodes: tuple[int, ...]
    """For each node, the index of its information set, or `LEAF`."""
    payoffs: tuple[Term, ...]
    node_labels: Mapping[int, str] = field(default_factory=dict)
    constant: Term = 0
    """What the two players' payoffs add up to at the end of each play."""
    players: tuple[str, str] = ("Player 1", "Player 2")

    def __post_init__(self) -> None:
        for index, infoset in enumerate(self.infosets):
            if infoset.player == CHANCE:
                try:
                    check_chances(infoset.probabilities)
                except InputError as error:
                    place = self.node_name(self.nodes.index(index))
                    raise InputError(f"{place}: {error}") from None

    @property
    def size(self) -> int:
        return len(self.nodes)

    @cached_property
    def ends(self) -> Sequence[int]:
        """For each node, the first node after its subtree: its next sibling, if it has one."""
        later = [range(len(infoset.actions) - 1) for infoset in self.infosets]
        nodes = self.nodes
        ends = list(range(1, len(nodes) + 1))
        for node in range(len(nodes) - 1, -1, -1):
            if (index := nodes[node]) != LEAF:
                end = ends[node + 1]
                for _ in later[index]:
                    end = ends[end]
                ends[node] = end
        return ends

    def children(self, node: int) -> Iterator[int]:
        """The nodes to which the actions at a node lead, in order."""
        child, ends = node + 1, self.ends
        while child < ends[node]:
            yield child
            child = ends[child]

    @cached_property
    def named_infosets(self) -> tuple[Mapping[str, int], ...]:
        """For each player, the indices of their information sets by name, in listing order."""
        found = []
        for player in PLAYERS:
            own = [k for k, infoset in enumerate(self.infosets) if infoset.player == player]
            labels = [self.infosets[k].label for k in own]
            names = distinct_names(labels, (self.infosets[k].number for k in own))
            found.append(dict(zip(names, own, strict=True)))
        return tuple(found)

    @cached_property
    def infoset_names(self) -> Mapping[int, str]:
        """The name of each information set of the two players, by index."""
        return {index: name for named in self.named_infosets for name, index in named.items()}

    def node_name(self, target: int) -> str:
        """A node as a message names it: by the moves that lead to it."""
        moves, node = [], 0
        while node != target:
            choices = self.infosets[self.nodes[node]].choices
            steps = zip(choices, self.children(node), strict=True)
            move, node = next(step for step in steps if self.ends[step[1]] > target)
            moves.append(move)
        return path_name(moves, self.node_labels.get(target, ""))

    @cached_property
    def _form(self) -> sequences.SequenceForm:
        return sequences.SequenceForm(self)

    @cached_property
    def _reduced(self) -> plans.NormalForm:
        return plans.NormalForm(self.sequence_form(), reduced=True)

    def sequence_form(self) -> sequences.SequenceForm:
        """Each player's own histories, and the payoffs that pairs of them earn."""
        return self._form

    def reduced_form(self) -> plans.NormalForm:
        """The pure strategies, without the choices that a strategy's own moves rule out."""
        return self._reduced

    def normal_form(self, *, reduced: bool = False) -> MatrixGame:
        """The matrix game of the pure strategies, or of the reduced ones."""
        form = self._reduced if reduced else plans.NormalForm(self._form, reduced=False)
        return replace(form.matrix, origin=replace(self.origin, name="", file="", digest=""))

    @property
    def perfect_recall(self) -> bool:
        """Whether both players always know their own earlier moves, and what they knew then."""
        return all(self._form.trees[player].lapse is None for player in PLAYERS)

    @property
    def perfect_information(self) -> bool:
        """Whether each information set of the two players is a single node."""
        chance = {k for k, infoset in enumerate(self.infosets) if infoset.player == CHANCE}
        others = sum(map((chance | {LEAF}).__contains__, self.nodes))
        return len(self.nodes) - others == len(self.infosets) - len(chance)

    def terms(self) -> Iterator[Term]:
        if Expr in set(map(type, self.payoffs)):
            yield from dict.fromkeys(self.payoffs)
        yield from chain.from_iterable(infoset.probabilities for infoset in self.infosets)
        yield self.constant

    def map_terms(self, change: Callable[[Term], Term]) -> TreeGame:
        changed: dict[Term, Term] = {}
        try:
            for term in dict.fromkeys(self.payoffs):
                changed[term] = change(term)
        except InputError as error:
            raise type(error)(f"{self.node_name(self.payoffs.index(term))}: {error}") from None
        with located("a chance probability"):
            infosets = tuple(
                infoset._replace(probabilities=tuple(map(change, infoset.probabilities)))
                for infoset in self.infosets
            )
        payoffs = tuple(map(changed.__getitem__, self.payoffs))
        return replace(self, infosets=infosets, payoffs=payoffs, constant=change(self.constant))

    def constrained(self) -> ConstrainedGame:
        return (self._form if self.perfect_recall else self._reduced).constrained()

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Strategy:
        return (self._form if self.perfect_recall else self._reduced).strategy_of(player, vector)

    def vector_of(self, player: int, strategy: Strategy) -> tuple[Term, ...]:
        return (self._form if self.perfect_recall else self._reduced).vector_of(player, strategy)

    def to_networkx(self) -> Any:
        """The tree as a `networkx.DiGraph` on the node numbers, with the root at 0.

        A node has a `player` (1, 2, "chance", or None at a leaf), a `payoff` and a `label`, and a
        player's node has the name of its `infoset`. An edge has an `action`, and a chance move has
        its `probability`.
        """
        import networkx

        graph = networkx.DiGraph(title=self.title)
        for node, payoff in enumerate(self.payoffs):
            label = self.node_labels.get(node, "")
            graph.add_node(node, player=None, payoff=self._public(payoff), label=label)
        for node, index in enumerate(self.nodes):
            if index == LEAF:
                continue
            infoset = self.infosets[index]
            children = list(self.children(node))
            for child, action in zip(children, infoset.choices, strict=True):
                graph.add_edge(node, child, action=action)
            if infoset.player == CHANCE:
                graph.nodes[node].update(player="chance")
                for child, chance in zip(children, infoset.probabilities, strict=True):
                    graph.edges[node, child].update(probability=self._public(chance))
            else:
                name = self.infoset_names[index]
                graph.nodes[node].update(player=infoset.player + 1, infoset=name)
        return graph

    def _public(self, term: Term) -> object:
        if not isinstance(term, Expr):
            return to_fraction(term)
        from exactgame.exact.symbolic import to_sympy

        return to_sympy(term, self.origin.symbols)


def path_name(moves: Sequence[str], label: str = "") -> str:
    """A node as a message names it, from the moves that lead to it and its label."""
    named = f" {excerpt(label)}" if label else ""
    if not moves:
        return f"the root{named}"
    shown = moves if len(moves) <= 12 else [*moves[:4], f"({len(moves) - 8:,} more)", *moves[-4:]]
    return f"the node{named} after " + ", ".join(shown)
