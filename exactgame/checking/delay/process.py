"""What the opponent of an automaton faces: a Markov decision process.

A node is the automaton's state just before it moves, with the chip's displacement and the step by
which the opponent has just brought it there. The opponent picks their next step knowing the node,
but not the automaton's move from it. The rules tell them no more than that. They tell them less if
the automaton draws lots for its states, so then the process can only understate what it secures.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from exactgame.checking.base import NotAStrategyError
from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Mpq, number_text, to_mpq
from exactgame.games.board.game import BoardGame
from exactgame.games.delay.automata import Automaton
from exactgame.running import tick

MAX_NODES = 1_000_000


class Node(NamedTuple):
    state: str
    displacement: int
    told: int | None
    """The opponent's last step, which is None before the first move."""
    other: str | None = None
    """The state from which the opponent moves next, if they too follow an automaton."""


Chances: TypeAlias = Mapping[Node, Mpq]


class Stage(NamedTuple):
    reward: Mpq
    """To the automaton's player: the label that the chip is on, and the mean of the next one."""
    choices: list[Chances]
    """Where each of the opponent's steps leads, in their order. An automaton makes one choice."""


def require_strategy(board: BoardGame, player: int, automaton: Automaton) -> None:
    """Raise `NotAStrategyError` unless the player can follow it. Its chances are rational."""
    if fault := automaton.fault(board.moves[player]):
        raise NotAStrategyError(fault)
    for table in automaton:
        chances = list(map(to_mpq, table.values()))
        if (least := min(chances, default=0)) < 0:
            raise NotAStrategyError(f"it has the negative chance {number_text(least)}")
        if sum(chances) != 1:
            raise NotAStrategyError(f"it has chances that add up to {number_text(sum(chances))}")


class Process:
    """Of a strategy, against every reply or against `other`. All the data are rational."""

    def __init__(
        self, board: BoardGame, player: int, automaton: Automaton, other: Automaton | None = None
    ) -> None:
        self.board, self.automaton, self.other = board, automaton, other
        self.replies = board.moves[1 - player]
        self.labels = [to_mpq(label) * (-1 if player else 1) for label in board.rewards]
        states = _possible(automaton.start)
        others = _possible(other.start) if other else [(None, 1)]
        self.starts: list[Chances] = (
            self._choices([(s, 0, None, t, p * q) for s, p in states for t, q in others])
            if player
            else [{Node(s, 0, None, t): p * q for s, p in states for t, q in others}]
        )
        """The first node, for each choice that the opponent has before it."""

    def moves(self, node: Node) -> Iterator[tuple[str, int, int, str | None, Mpq]]:
        """Each next state, with the displacement, the step, the other's state and their chance."""
        for step, p in _possible(self.automaton.states[node.state].steps):
            there = (node.displacement + step) % self.board.nodes
            for state, q in _possible(self.automaton.after(node.state, node.told, step)):
                yield state, there, step, node.other, p * q

    def stage(self, node: Node) -> Stage:
        moves = list(self.moves(node))
        here = 0 if node.told is None else self.labels[node.displacement]
        return Stage(
            here + sum(p * self.labels[d] for _, d, _, _, p in moves), self._choices(moves)
        )

    def _choices(self, moves: list[Any]) -> list[Chances]:
        size, other = self.board.nodes, self.other
        choices: list[dict[Node, Mpq]] = [
            defaultdict(int) for _ in ([0] if other else self.replies)
        ]
        for state, there, step, theirs, p in moves:
            if other is None:
                for chances, reply in zip(choices, self.replies, strict=True):
                    chances[Node(state, (there + reply) % size, reply)] += p
                continue
            for reply, q in _possible(other.states[theirs].steps):
                for after, r in _possible(other.after(theirs, step, reply)):
                    choices[0][Node(state, (there + reply) % size, reply, after)] += p * q * r
        return list(choices)

    def stages(self, limit: int = MAX_NODES) -> dict[Node, Stage]:
        """Every node that play can reach, with its stage."""
        found: dict[Node, Stage] = {}
        waiting = [node for chances in self.starts for node in chances]
        for node in waiting:
            if node not in found:
                tick()
                if len(found) >= limit:
                    raise UndecidedError(f"the replies to it are past the limit of {limit:,} nodes")
                found[node] = self.stage(node)
                waiting += [each for chances in found[node].choices for each in chances]
        return found


def mean(chances: Chances, values: Mapping[Node, Mpq]) -> Mpq:
    return sum([chance * values[node] for node, chance in chances.items()])


def _possible(chances: Mapping[Any, Any]) -> list[tuple[Any, Mpq]]:
    return [(outcome, to_mpq(chance)) for outcome, chance in chances.items() if chance]
