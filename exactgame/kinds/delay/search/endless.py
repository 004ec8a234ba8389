"""Solve a board with no last round: ever closer bounds, which may meet."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from gmpy2 import isqrt, mpq

from exactgame.checking.delay.process import MAX_NODES, Node, Process
from exactgame.checking.pieces import Piece
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame
from exactgame.games.delay.automata import Automaton
from exactgame.games.delay.game import EndlessGame
from exactgame.kinds.delay.search.envelopes import envelope
from exactgame.kinds.delay.search.focus import Focus
from exactgame.kinds.delay.search.iteration import (
    TOLERANCE,
    Iteration,
    Precision,
    count_of,
    in_decimals,
    in_simple_fractions,
    levelled,
    piece_between,
    rises,
)
from exactgame.kinds.delay.search.potentials import Side, approximate, exact
from exactgame.running import seconds_left
from exactgame.solvers.options import Options

FOR_CLAIMS = Fraction(1, 10**20)
MAX_LINES = 20_000
"""The most lines of one player's worth, while all beliefs are treated alike."""
WORK = 4_000_000, 40_000_000
"""The most work, in units of about a microsecond: by default, and if a tolerance is asked for."""
CROWDED = 120
"""Lines, times the tenth root of the loss, from which on they are spent where play goes."""
FEW_STATES = 30
"""The most states of an automaton that is tried with simple fractions."""


class Search:
    def __init__(self, board: BoardGame, options: Options) -> None:
        self.iteration, self.board = Iteration(board), board
        self.steps = max(map(len, board.moves))
        self.shrink = mpq(1, 100 if self.steps <= 2 else 4)
        """The least factor from one loss to the next. With more steps, the lines grow faster."""
        self.precision = Precision(mpq(1, 100 if self.steps <= 2 else 10), options.floats)
        first, second = board.moves
        lap = math.gcd(board.nodes, *(a + b for a in first for b in second))
        self.places = range(first[0] % lap, board.nodes, lap), range(0, board.nodes, lap)
        """For each player, the displacements from which the unseen step can have been made."""
        self.worth = self.iteration.last(self.precision, self.places[0])
        self.gap, self.work, self.obstacle = self.iteration.span, 0, "the automata grow too large"
        self.tolerance = self.iteration.tolerance(
            options, FOR_CLAIMS if options.for_claims else TOLERANCE
        )
        self.for_claims = options.for_claims
        self.most_work = WORK[options.tolerance is not None]

    def attempts(self) -> Iterator[list[Side]]:
        """An automaton for each player, ever finer. The caller keeps `gap` up to date."""
        rounds, span = 24, self.iteration.span
        while True:
            settled = self.iterate(rounds)
            yield [max(self.sides(p, settled), key=lambda side: side.amount) for p in PLAYERS]
            loss, is_plane = self.precision.loss, set(map(len, self.board.moves)) == {2}
            if (
                settled
                and is_plane
                and self.precision.floats
                and self.lines * float(loss) ** 0.1 > CROWDED
            ):
                yield from self._focused()
                return
            if self.lines > MAX_LINES:
                return
            if self.work > self.most_work:
                self.obstacle = self.obstacle if settled else "they close too slowly"
                return
            if settled:
                self.refine(loss * max(self.shrink, self.tolerance / self.gap * 2 / 3))
            else:
                self.refine(
                    min(loss, max(self.gap / span / 30, self.tolerance / span, loss * self.shrink))
                )
                rounds *= 2

    def _focused(self) -> Iterator[list[Side]]:
        focus, goes_on, gap = Focus(self.iteration, [self.worth, self.second]), True, 2 * self.gap
        while goes_on and self.gap < gap:
            gap = self.gap
            # Rougher bounds on the way may settle a claim, or be all that time allows.
            is_direct = gap < 30_000 * self.tolerance or not (self.for_claims or seconds_left())
            target = self.tolerance if is_direct else gap / 1_000
            sides, goes_on = focus.sides(float(2 * min(target, gap * 2 / 3) / self.iteration.span))
            yield sides

    @property
    def lines(self) -> int:
        return count_of(self.worth)

    def refine(self, loss: Mpq) -> None:
        self.precision = precision = replace(self.precision, loss=mpq(1, int(1 / loss)))
        self.worth = {
            x: envelope(precision.array(part.lines), part.steps, precision.margin)
            for x, part in self.worth.items()
        }

    def iterate(self, rounds: int) -> bool:
        """Go back by at most so many rounds. True once a round adds about the same everywhere."""
        iteration, precision = self.iteration, self.precision
        for _ in range(rounds):
            before = self.worth
            self.second = iteration.earlier(1, before, precision, self.places[1])
            after = iteration.earlier(0, self.second, precision, self.places[0])
            (low, high), self.worth = rises(before, after), levelled(after)
            self.work += sum(self._cost(len(part.lines)) for part in after.values())
            if high - low <= 3 * precision.margin:
                break
            if self.lines > MAX_LINES or self.work > self.most_work:
                break
        return bool(high - low <= 12 * precision.margin)

    def _cost(self, lines: int) -> int:
        """About how many microseconds a round takes, at a position with so many lines."""
        if self.steps <= 2:
            return 500 + lines * (1 if self.precision.is_float else 60)
        return int(lines * (8 + lines) ** (self.steps / 3) * self.steps**3 * 8)

    def sides(self, player: int, settled: bool) -> Iterator[Side]:
        """Automata of the present lines.

        Simple fractions may give an optimal one. And until the iteration settles, a small chance
        may be a leak that the long run makes fatal, as in the Big Match, so it is left out.
        """
        iteration, precision = self.iteration, self.precision
        opening = iteration.best(0, [0], self.second, precision)
        turns = [self.second if player else self.worth]
        build = partial(iteration.automaton, player, turns, opening, endless=True)
        root = mpq(1, isqrt(int(1 / precision.loss)))
        few = FEW_STATES if root > 0.003 or not settled else FEW_STATES // 3
        for error in (2 * root, root / 30):
            if simple := build(in_simple_fractions(error), few):
                process = Process(self.board, player, simple[0])
                found = exact(process, process.stages())
                yield Side(found.gain / 2, simple[0], found.potentials)
        for least in (0,) if settled or self.lines > MAX_LINES / 10 else (0, 0.01, 0.1):
            if built := build(in_decimals(precision.loss / 64, least), MAX_NODES):
                yield self._estimated(player, *built)

    def _estimated(self, player: int, automaton: Automaton, lines: Mapping[str, Any]) -> Side:
        process = Process(self.board, player, automaton)

        def promised(node: Node) -> Any:
            return (
                0 if node.told is None else lines[node.state][1][process.replies.index(node.told)]
            )

        found = approximate(
            process, process.stages(), self.iteration.span, self.precision, promised
        )
        return Side(found.gain / 2, automaton, found.potentials)


def pieces_of(game: EndlessGame, options: Options) -> Iterator[Piece]:
    """Each piece is closer than the last. It ends by saying why, unless the bounds meet."""
    if has_formulas(game.board.rewards):
        raise UndecidedError(
            "with no last round, the labels and the chances of the start must be rational numbers"
            + "; set the parameters" * bool(game.parameters)
        )
    search, asked = Search(game.board, options), options.tolerance is not None
    best: list[Side] = []
    gap = None
    for sides in search.attempts():
        best = [
            max(own, key=lambda side: side.amount) for own in zip(best or sides, sides, strict=True)
        ]
        (low, first, proof), (high, second, other_proof) = best
        piece = piece_between(low, -high, (first, second), (proof, other_proof))
        if (width := to_mpq(piece.amounts[1] - piece.amounts[0])) != gap:
            yield piece
        search.gap = gap = width
        if not gap:
            return
        if gap <= search.tolerance:
            raise UndecidedError("no exact solution was found")
    missed = f", and the bounds did not narrow to the tolerance of {options.tolerance}"
    raise UndecidedError("no exact solution was found" + f"{missed}: {search.obstacle}" * asked)
