"""Boards with a delay: before each move, the player is told every move but the last.

All else is as on `BoardGame`. The moves are told and the positions are not, so a start that is left
to chance stays hidden. With no last round this is Gleason's game.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

from exactgame.errors import InputError, TooLargeError
from exactgame.exact.terms import Term, make
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path, Steps
from exactgame.games.constrained import ConstrainedGame, Polytope, Vector
from exactgame.games.delay.automata import Automaton, State
from exactgame.running import tick

ENDLESS = frozenset({"inf", "infinity", "oo"})
"""The names that stand for no last round."""
MAX_PLAYS = 20_000
"""The most plays that a game may have, to be written in sequence form."""


@dataclass(frozen=True, repr=False)
class DelayedBoard(Game):
    board: BoardGame
    """The labels, the start and the steps."""

    @property
    def size(self) -> int:
        return self.board.size

    def requirement(self) -> Term:
        return self.board.requirement()

    def terms(self) -> Iterator[Term]:
        return self.board.terms()

    def map_terms(self, change: Callable[[Term], Term]) -> Self:
        return replace(self, board=self.board.map_terms(change))


@dataclass(frozen=True, repr=False)
class EndlessGame(DelayedBoard):
    """Player 0 is paid the limit of the mean label per move. The board's `rounds` is 1."""

    kind = "endless"


@dataclass(frozen=True, repr=False)
class DelayGame(DelayedBoard, FiniteGame[Automaton]):
    """Player 0 is paid the sum of the labels in the board's rounds.

    Its constrained form is the sequence form (Romanovskii 1962; von Stengel 1996). A sequence is
    the moves that the player has been told, and then a step of their own.
    """

    kind = "delay"

    def __post_init__(self) -> None:
        if named := self.integers & ENDLESS:
            raise InputError(
                f"with a delay, the number of rounds cannot depend on a parameter called "
                f'{min(named)}; for a game with no last round, write rounds = "inf" in its file'
            )

    @property
    def integers(self) -> frozenset[str]:
        return self.board.integers

    def has_at_most(self, plays: int) -> bool:
        rounds, (first, second) = self.board.length, map(len, self.board.moves)
        return bool(rounds <= plays and max(first * second, 2) ** rounds <= plays)

    def _histories(self, length: int) -> Iterator[Steps]:
        return product(*(self.board.moves[k % 2] for k in range(length)))

    @cached_property
    def _sequences(self) -> list[dict[tuple[int, Steps, int], int]]:
        """For each player, the coordinate of each move's number, what was told, and a step."""
        if not self.has_at_most(MAX_PLAYS):
            raise TooLargeError(
                f"this needs the sequence form, which is limited to {MAX_PLAYS:,} plays of a board"
            )
        listed = (
            [
                (move, told, step)
                for move in range(player, 2 * self.board.length, 2)
                for told in self._histories(move - 1)
                for step in self.board.moves[player]
            ]
            for player in PLAYERS
        )
        return [{sequence: k for k, sequence in enumerate(own)} for own in listed]

    def constrained(self) -> ConstrainedGame:
        """The label of a move is paid on the sequences of that move and of the one before."""
        board, (first, second) = self.board, self._sequences
        payoffs: list[dict[int, Term]] = [defaultdict(int) for _ in first]
        for move in range(1, 2 * board.length):
            tick()
            for play in self._histories(move + 1):
                pair = [(k, play[: max(k - 1, 0)], play[k]) for k in (move - 1, move)]
                row, column = pair if move % 2 else pair[::-1]
                for landed in [play, play[:1]] if move == 1 else [play]:
                    payoffs[first[row]][second[column]] += board.rewards[sum(landed) % board.nodes]
        rows = tuple({j: entry for j, entry in row.items() if entry != 0} for row in payoffs)
        polytopes = self._polytope(0), self._polytope(1)
        return ConstrainedGame(rows, polytopes, title=self.title, where=self.where)

    def _polytope(self, player: int) -> Polytope:
        index, steps = self._sequences[player], sum(self.board.moves, ())
        equations: dict[tuple[int, Steps], dict[int, Term]] = defaultdict(dict)
        for (move, told, _), k in index.items():
            equations[move, told][k] = 1
            if move > 1:
                equations[move, told][index[move - 2, told[:-2], told[-1]]] = -1
        labels = [
            f"step {step} " + (f"after {Path(told).text(steps)}" if told else "at first")
            for _, told, step in index
        ]
        return Polytope(labels, tuple(equations.values()), tuple(int(m < 2) for m, _ in equations))

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Automaton:
        """A state for each list of moves that the player may be told."""
        index, moves = self._sequences[player], self.board.moves
        waiting: list[tuple[int, Steps, Term]] = [(player, (), 1)]
        states = {}
        for number, (move, told, reached) in enumerate(waiting, 1):
            weights = {step: vector[index[move, told, step]] for step in moves[player]}
            weights = {step: weight for step, weight in weights.items() if weight != 0}
            rules = {}
            if move + 2 < 2 * self.board.length:
                for key in product(*[moves[1 - player]] * (move > 0), weights):
                    waiting.append((move + 2, told + key, weights[key[-1]]))
                    rules[key] = {str(len(waiting)): 1}
            steps = {
                s: 1 if len(weights) == 1 else make("/", w, reached) for s, w in weights.items()
            }
            states[str(number)] = State(steps, rules)
        return Automaton({"1": 1}, states)

    def vector_of(self, player: int, strategy: Automaton) -> Vector:
        if fault := strategy.fault(self.board.moves[player]):
            raise InputError(fault)
        # For each sequence, the chance that the player takes its steps, the last from each state.
        taken: dict[tuple[int, Steps, int], dict[str, Term]] = {}
        for move, told, step in self._sequences[player]:
            arrived: dict[str, Term] = defaultdict(int, strategy.start if move < 2 else {})
            for name, weight in taken[move - 2, told[:-2], told[-1]].items() if move > 1 else ():
                lottery = strategy.after(name, told[-2] if move > 2 else None, told[-1])
                for target, chance in lottery.items():
                    arrived[target] += weight * chance
            taken[move, told, step] = {
                name: weight * strategy.states[name].steps[step]
                for name, weight in arrived.items()
                if step in strategy.states[name].steps
            }
        return tuple(make("+", *weights.values()) for weights in taken.values())
