"""OpenSpiel's games, as rules from which a tree is built.

A simultaneous move becomes two: player 1 picks, and then player 2, who does not see that pick.
A game that is one such move is a matrix.
"""

from __future__ import annotations

import random
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.numbers import from_python
from exactgame.exact.terms import Term
from exactgame.formats.pairs import ConstantSum
from exactgame.games.base import Game
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame
from exactgame.games.rules.listing import list_tree
from exactgame.games.tree import MAX_NODES
from exactgame.running import tick

_SAMPLE = 100
_DEEPEST = 2_000
_MARGIN = 100


def spiel_game(game: Any) -> Game:
    kind = game.get_type()
    if game.num_players() != 2:
        raise InputError(f"only games of two players are solved, and this has {game.num_players()}")
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        raise InputError("it only samples its chance moves, so their probabilities are unknown")
    hidden = kind.information.name == "IMPERFECT_INFORMATION"
    if hidden and not kind.provides_information_state_string:
        raise InputError("it has no information_state_string, so what the players know is unknown")
    check = ConstantSum()
    start = _State(game.new_initial_state(), hidden, check)
    _refuse_if_huge(start)
    built = _matrix(start) if kind.information.name == "ONE_SHOT" else None
    return replace(built or list_tree(start), title=str(game), constant=check.constant)


@dataclass(frozen=True, slots=True)
class _Named:
    """A value with a text for people. Only the value tells two of them apart."""

    value: Hashable
    text: str = field(compare=False)

    def __str__(self) -> str:
        return " ".join(self.text.split())


@dataclass(frozen=True, slots=True)
class _State:
    state: Any
    hidden: bool
    """Whether a player may not know all of the finished moves."""
    check: ConstantSum
    moves: tuple[_Named, ...] = ()
    pending: _Named | None = None
    """Player 1's part of a simultaneous move."""

    def player(self) -> int | str | None:
        if self.state.is_terminal():
            return None
        if self.state.is_chance_node():
            return "chance"
        if self.state.is_simultaneous_node():
            return 1 if self.pending is None else 2
        return int(self.state.current_player()) + 1

    def actions(self) -> Any:
        if self.state.is_chance_node():
            mover, outcomes = self.state.current_player(), self.state.chance_outcomes()
            named = {self._action(mover, action): chance for action, chance in outcomes}
            return list(named) if len(set(named.values())) == 1 else named
        mover = self._mover()
        offered = [self._action(mover, action) for action in self.state.legal_actions(mover)]
        return offered or [_Named(-1, "wait")]  # OpenSpiel's number for no action.

    def _mover(self) -> int:
        return 0 if self.player() == 1 else 1

    def _action(self, mover: int, action: int) -> _Named:
        return _Named(action, self.state.action_to_string(mover, action))

    def play(self, action: Any) -> _State:
        if not self.state.is_simultaneous_node():
            return _State(
                self.state.child(action.value), self.hidden, self.check, (*self.moves, action)
            )
        if self.pending is None:
            return replace(self, pending=action)
        following = self.state.clone()
        following.apply_actions([self.pending.value, action.value])
        return _State(following, self.hidden, self.check, (*self.moves, self.pending, action))

    def information(self) -> _Named:
        if self.hidden:
            known = self.state.information_state_string(self._mover())
            return _Named(known, known)
        return _Named(self.moves, ", ".join(map(str, self.moves)) or "start")

    def payoff(self) -> Term:
        own, other = (_exact(each) for each in self.state.returns())
        if not self.check.fits(own, other, floats=True):
            raise self.check.error("on the first play", own + other, "here")
        return own


@lru_cache(maxsize=1024)
def _exact(number: float) -> Term:
    return from_python(number) or 0


def _matrix(start: _State) -> MatrixGame | None:
    if not start.state.is_simultaneous_node():
        return None
    rows = start.actions()
    columns = start.play(rows[0]).actions()
    if len(rows) * len(columns) > MAX_ENTRIES:
        raise InputError(f"the matrix is past the limit of {MAX_ENTRIES:,} entries")
    payoffs = []
    for row in rows:
        tick()
        ends = [start.play(row).play(column) for column in columns]
        if any(end.player() is not None for end in ends):
            return None
        payoffs.append(tuple(end.payoff() for end in ends))
    return MatrixGame(tuple(payoffs), tuple(map(str, rows)), tuple(map(str, columns)))


def _refuse_if_huge(start: _State) -> None:
    """Estimate the tree's size from a sample of each level, so that chess is refused at once.

    This is stochastic enumeration (Rubinstein, 2013), and the estimate's mean is the size. By
    Markov's inequality, a tree within the limit is refused with a chance below 1/_MARGIN.
    """
    chooser, level = random.Random(0), [start]
    total = weight = 1.0
    while level and len(level[0].moves) < _DEEPEST:
        tick()
        moves = [(s, action) for s in level if s.player() is not None for action in s.actions()]
        total += weight * len(moves)
        if total > _MARGIN * MAX_NODES:
            raise InputError(f"its tree is far past the limit of {MAX_NODES:,} nodes")
        level = [s.play(action) for s, action in chooser.sample(moves, min(len(moves), _SAMPLE))]
        weight *= len(moves) / max(len(level), 1)
