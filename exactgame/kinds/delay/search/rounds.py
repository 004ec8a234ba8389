"""Solve a board with a delay and a given number of rounds, by going back from the last move."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from gmpy2 import mpq

from exactgame.checking.delay.rounds import Induction
from exactgame.checking.pieces import Piece
from exactgame.errors import TooLargeError, UndecidedError
from exactgame.exact.numbers import Mpq, to_rational
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame
from exactgame.kinds.delay.search.iteration import (
    FINEST_FLOAT,
    Iteration,
    Precision,
    in_decimals,
    piece_between,
)
from exactgame.solvers.options import Options

MAX_ROUNDS = 1_000
EXACT_WORK = 30_000_000
"""How far the exact iteration may go, in the units of `_cost`."""
MAX_LINES = 2_000_000
MAX_STATES = 300_000


def pieces_of(board: BoardGame, options: Options) -> Iterator[Piece]:
    """The exact solution; or, if its lines grow too many, bounds."""
    if board.length > MAX_ROUNDS:
        raise TooLargeError(
            f"a board with a delay is solved for at most {MAX_ROUNDS:,} rounds, "
            'or for rounds = "inf"'
        )
    iteration = Iteration(board)
    if piece := _solved(iteration, Precision(mpq(0), floats=False)):
        yield piece
        return
    tolerance, reason = iteration.tolerance(options), "the exact solution is too large"
    share = 4 * board.length * iteration.span
    widths = [
        tolerance * 1_000**k for k in range(8, 0, -1) if tolerance * 1_000**k < iteration.span
    ]
    for width in [*widths, tolerance]:
        loss = width / share
        floats = options.floats and loss >= FINEST_FLOAT * board.length
        if not (piece := _solved(iteration, Precision(loss, floats))):
            raise UndecidedError(f"{reason}, and so are automata that come closer")
        yield piece
        if piece.value is not None:
            return
    raise UndecidedError(reason)


def _cost(number: Mpq) -> int:
    """About how many microseconds a line takes, whose payoffs are as long as this."""
    return int(100 + number.denominator.bit_length() ** 1.4 / 20)


def _solved(iteration: Iteration, precision: Precision) -> Piece | None:
    board = iteration.board
    places = [[0]]
    for move in range(2 * board.length - 1):
        places.append(sorted({y for x in places[-1] for y in iteration.targets(x, move % 2)}))
    worths, work = [iteration.last(precision, places.pop())], 0
    steps = max(map(len, board.moves))
    for move in reversed(range(1, 2 * board.length)):
        worths.append(iteration.earlier(move % 2, worths[-1], precision, places.pop()))
        ends = np.concatenate([part.lines[:, 0] for part in worths[-1].values()])
        size = len(ends) if precision.loss else sum(map(_cost, ends))
        size *= 1 if steps <= 2 else steps**4
        if (work := work + size) + size * (move - 1) > (
            MAX_LINES if precision.loss else EXACT_WORK
        ):
            return None
    opening = iteration.best(0, [0], worths[-1], precision)
    turns, rounding = [{}, *reversed(worths[1:])], in_decimals(precision.loss / board.length / 8)
    first, second = (
        iteration.automaton(p, turns[p::2], opening, rounding, MAX_STATES) for p in PLAYERS
    )
    if not first or not second:
        return None
    automata = first[0], second[0]
    if precision.loss:
        low, high = (Induction(board, p, automata[p]).payoff for p in PLAYERS)
        return piece_between(low, high, automata)
    total = opening.lines[0, 0] - iteration.labels[0]
    return Piece(
        True, to_rational(total * iteration.span + 2 * board.length * iteration.least), automata
    )
