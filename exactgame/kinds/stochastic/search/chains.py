"""Markov chains and decision processes with rewards, over any ordered field or over floats."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import Amounts, Move, Process
from exactgame.exact.numbers import to_fmpq, to_mpq
from exactgame.exact.ordered import Number
from exactgame.games.stochastic.graphs import parts
from exactgame.running import tick

Chances: TypeAlias = Mapping[int, Mapping[int, Number]]
_DENSE = range(16, 6_000)
"""The sizes of the systems that FLINT or NumPy solves."""


def solve_linear(chances: Chances, sides: Amounts) -> dict[int, Number]:
    """The x with x = sides + Px. States that are no keys count as 0, and play must reach them."""
    if not any(sides.values()):
        return dict(sides)
    sample = next(side for side in sides.values() if side)
    if isinstance(sample, float | mpq) and len(sides) in _DENSE:
        return _by_library(chances, sides, isinstance(sample, float))
    order = {state: k for k, state in enumerate(chances)}
    states, rows, found = list(chances), dict[int, dict[int, Number]](), dict[int, Number]()
    for k, state in enumerate(states):
        tick()
        row, side = {order[t]: p for t, p in chances[state].items() if t in order}, sides[state]
        earlier = sorted(j for j in row if j < k)
        while earlier:
            factor = row.pop(j := heapq.heappop(earlier))
            side = side + factor * found[j]
            for column, entry in rows[j].items():
                if column < k and column not in row:
                    heapq.heappush(earlier, column)
                row[column] = row.get(column, 0) + factor * entry
        if k in row:
            rest = 1 - row.pop(k)
            row, side = {j: entry / rest for j, entry in row.items()}, side / rest
        rows[k], found[k] = row, side
    for k in reversed(range(len(states))):
        found[k] = Move(found[k], rows[k]).worth(found)
    return {state: found[k] for k, state in enumerate(states)}


def _by_library(chances: Chances, sides: Amounts, floats: bool) -> dict[int, Number]:
    import numpy as np
    from flint import fmpq_mat

    order, size = {state: k for k, state in enumerate(chances)}, len(chances)
    matrix: Any = np.zeros((size, size)) if floats else fmpq_mat(size, size)
    convert: Any = float if floats else to_fmpq
    for state, k in order.items():
        matrix[k, k] = 1
        for t, chance in chances[state].items():
            if t in order:
                matrix[k, order[t]] -= convert(chance)
    column = [convert(sides[state]) for state in order]
    if floats:
        return dict(zip(order, np.linalg.solve(matrix, column).tolist(), strict=True))
    return dict(
        zip(order, map(to_mpq, matrix.solve(fmpq_mat(size, 1, column)).entries()), strict=True)
    )


class Chain:
    """A Markov chain, by its strongly connected parts. `stops` says that play surely does."""

    def __init__(self, moves: Mapping[int, Move], stops: bool) -> None:
        self.rewards, self.stops = {s: move.reward for s, move in moves.items()}, stops
        self.chances = {
            s: {t: p for t, p in move.chances.items() if stops or p > 0}
            for s, move in moves.items()
        }
        self.parts = list(parts(self.chances))

    def is_closed(self, part: Sequence[int]) -> bool:
        inside = set(part)
        sums = (sum(p for t, p in self.chances[s].items() if t in inside) for s in part)
        return not self.stops and all(total >= 1 for total in sums)

    def evaluate(self, rewards: Amounts) -> tuple[dict[int, Number], dict[int, Number]]:
        """The gain and the bias. Where the total converges, the gain is 0 and the bias is it."""
        gains, biases = dict[int, Number](), dict[int, Number]()
        for part in self.parts:
            own = {state: self.chances[state] for state in part}
            if self.is_closed(part):
                gain, bias = _recurrent(own, rewards)
            else:
                gain = solve_linear(own, dict(_entering(own, gains)))
                later = _entering(own, biases)
                bias = solve_linear(own, {s: rewards[s] - gain[s] + x for s, x in later})
            gains |= gain
            biases |= bias
        return gains, biases


def _entering(own: Chances, known: Amounts) -> Iterator[tuple[int, Number]]:
    for state, row in own.items():
        yield state, sum(p * known[t] for t, p in row.items() if t not in own and known[t])


def _recurrent(own: Chances, rewards: Amounts) -> tuple[dict[int, Number], dict[int, Number]]:
    """By renewal at one state: a mean is the sum until play returns there, over the time."""
    home = next(iter(own))
    cut = {state: {t: p for t, p in row.items() if t != home} for state, row in own.items()}
    times = solve_linear(cut, {state: sum(row.values()) for state, row in own.items()})
    sums = solve_linear(cut, {state: rewards[state] for state in own})
    gain = sums[home] / times[home]
    biases = {state: sums[state] - gain * times[state] for state in own}
    mean = solve_linear(cut, biases)[home] / times[home]
    return dict.fromkeys(own, gain), {state: bias - mean for state, bias in biases.items()}


class Reply(NamedTuple):
    choices: dict[int, int]
    gains: dict[int, Number]
    biases: dict[int, Number]


def best_reply(
    process: Process, stops: bool, start: Mapping[int, int] | None = None, noise: Number = 0
) -> Reply:
    """Choices that make the gain least, and then the bias, by policy iteration (Howard; Veinott).

    If the numbers are rounded, play must stop, and a change must gain more than `noise`.
    """
    choices, seen = dict(start or dict.fromkeys(process, 0)), set()
    while True:
        tick()
        chain = Chain({state: moves[choices[state]] for state, moves in process.items()}, stops)
        gains, biases = chain.evaluate(chain.rewards)
        has_choice = any(len(moves) > 1 for moves in process.values())
        third = {} if stops or not has_choice else chain.evaluate(biases)[1]
        seen.add(tuple(choices.values()))
        better = dict(choices)
        for state, moves in process.items():
            if len(moves) > 1:
                scores = [
                    (move.worth(biases) - noise * (k == choices[state]),)
                    if stops
                    else (move.expected(gains), move.worth(biases), -move.expected(third))
                    for k, move in enumerate(moves)
                ]
                if (
                    scores[best := min(range(len(moves)), key=scores.__getitem__)]
                    < scores[choices[state]]
                ):
                    better[state] = best
        if tuple(better.values()) in seen:
            return Reply(choices, gains, biases)
        choices = better
