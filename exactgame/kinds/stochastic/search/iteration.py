"""Iterations for games that surely stop: exact where the players take turns, and else rounded."""

from collections.abc import Mapping
from typing import NamedTuple

import gmpy2
from gmpy2 import mpfr, mpq

from exactgame.checking.stochastic.processes import Amounts
from exactgame.errors import UndecidedError
from exactgame.exact.ordered import Number
from exactgame.kinds.stochastic.search.arenas import (
    Arena,
    Play,
    against,
    arena_parts,
    chain_of,
    converted,
    discounted,
    folded,
)
from exactgame.kinds.stochastic.search.chains import Chain, best_reply
from exactgame.kinds.stochastic.search.stages import Outcome, entries, pure, solve_stage

_GUARD_BITS = 64
_ROUNDS = 12


class Turns(NamedTuple):
    values: Amounts
    choices: tuple[dict[int, int], dict[int, int]]

    def play(self, arena: Arena, player: int) -> Play:
        counts = {s: len(stage[0] if player else stage) for s, stage in arena.items()}
        return {s: pure(self.choices[player][s], count) for s, count in counts.items()}


def improve_in_turn(arena: Arena, start: Turns | None = None, noise: Number = 0) -> Turns:
    """Strategy iteration (Hoffman and Karp): player 1 improves against player 2's best reply."""
    turns = start or Turns({}, (dict.fromkeys(arena, 0), dict.fromkeys(arena, 0)))
    seen = set()
    while (key := tuple((rows := turns.choices[0]).values())) not in seen:
        seen.add(key)
        process = {state: stage[rows[state]] for state, stage in arena.items()}
        reply, better = best_reply(process, True, turns.choices[1], noise), dict(rows)
        for state, stage in arena.items():
            if len(stage) > 1:
                worths = [row[0].worth(reply.biases) for row in stage]
                best = max(range(len(stage)), key=worths.__getitem__)
                better[state] = best if worths[best] > worths[rows[state]] + noise else rows[state]
        turns = Turns(reply.biases, (better, reply.choices))
    return turns


def approximate(
    arena: Arena, bits: int, loss_bits: int = 0, start: Amounts | None = None
) -> dict[int, Outcome]:
    """Each state's one-stage solution, at values that are right to about so many bits.

    The arena is rational. With `loss_bits`, it is discounted by 1 - 2^-loss_bits.
    """
    outcomes: dict[int, Outcome] = {}
    values: dict[int, Number] = {}
    with gmpy2.context(precision=bits + 2 * loss_bits + 2 * _GUARD_BITS):
        rounded = converted(discounted(arena, mpq(1, 2**loss_bits)) if loss_bits else arena, mpfr)
        for part, returns in arena_parts(rounded):
            own = folded(rounded, part, values)
            guess = {state: mpfr(start[state] if start else 0) for state in part}
            found = _fixed_point(own, guess, mpfr(2) ** -bits) if returns else _solved(own, guess)
            outcomes |= found
            values |= {state: mpfr(outcome.value) for state, outcome in found.items()}
    return outcomes


def _solved(arena: Arena, values: Amounts) -> dict[int, Outcome]:
    matrices = ((state, entries(stage, values)) for state, stage in arena.items())
    return {s: solve_stage([list(map(mpq, row)) for row in rows], True) for s, rows in matrices}


def plays_of(outcomes: Mapping[int, Outcome], player: int) -> Play:
    return {state: outcome.mixes[player] for state, outcome in outcomes.items()}


def _fixed_point(arena: Arena, values: Amounts, accuracy: Number) -> dict[int, Outcome]:
    """Newton's method on Shapley's equation (Pollatschek and Avi-Itzhak).

    It may go round in circles. Then steps of Hoffman and Karp, which always converge, give it a
    better start.
    """
    for attempt in range(1, _ROUNDS):
        current, least, last, misses = values, gmpy2.inf(), 0, 0
        while misses < 6 * attempt**2:
            outcomes = _solved(arena, current)
            chain = Chain(chain_of(arena, plays_of(outcomes, 0), plays_of(outcomes, 1)), True)
            following = chain.evaluate(chain.rewards)[1]
            step = max(abs(following[state] - current[state]) for state in arena)
            if step <= accuracy:
                return _solved(arena, following)
            # Far below a value that is large, as near the discount 1, the steps double for long.
            misses = 0 if step < least * 7 / 8 else misses + (not 1.1 * last < step < 2.5 * last)
            current, least, last = following, min(least, step), step
        for _ in range(attempt**3):
            process = against(arena, 0, plays_of(_solved(arena, values), 0))
            values = best_reply(process, True, noise=accuracy**2).biases
    raise UndecidedError("the iteration for the values did not converge")
