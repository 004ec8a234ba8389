"""Value iteration on beliefs, after Ferguson and Shapley's generalised subgames.

Let F(x, p) be what the rest of the game is worth to the player to move, if the unseen step b was
made from x with the chances p; and let G be the same for the opponent, a move later. Then

    F(x, p) = max over q of the sum over b of p(b) * (label(x + b) - G(x + b, q)).

Each q gives a line of F, and the corners of G are the only q that matter. A line is also a state of
an automaton: it steps by q, and then draws among the lines that its next turn will have.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq

from exactgame.checking.pieces import Piece
from exactgame.exact.numbers import (
    Mpq,
    Rational,
    number_text,
    simplest_between,
    to_fraction,
    to_mpq,
    to_rational,
)
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Steps
from exactgame.games.delay.automata import Automaton, State
from exactgame.kinds.delay.search.envelopes import (
    Array,
    Envelope,
    Mixer,
    envelope,
    exactly,
    mixer,
    overlay,
)
from exactgame.running import tick
from exactgame.solvers.options import Options

Worth: TypeAlias = Mapping[int, Envelope]
"""F, by the displacement x. The labels are scaled to lie between 0 and 1."""
Rounding: TypeAlias = Callable[[Any], Rational]

TOLERANCE = Fraction(1, 10**6)
FINEST_FLOAT = mpq(1, 10**15)
"""The least loss for which floats will do."""


@dataclass(frozen=True, slots=True)
class Precision:
    loss: Any
    """What may be given up at each move, as an `mpq`. With 0, all is exact."""
    floats: bool

    @property
    def is_float(self) -> bool:
        return bool(self.floats and self.loss >= FINEST_FLOAT)

    @property
    def margin(self) -> Any:
        return float(self.loss) if self.is_float else self.loss

    def array(self, numbers: Any) -> Array:
        """The numbers as floats, or as rationals that are no longer than they need be."""
        if self.is_float:
            return np.asarray(numbers, dtype=float)
        exact: Array = exactly(np.asarray(numbers, dtype=object))
        if not self.loss:
            return exact
        scale = 1 << int(1024 / self.loss).bit_length()
        return np.frompyfunc(lambda x: mpq(round(x * scale), scale), 1, 1)(exact)  # type: ignore[no-any-return]


class Iteration:
    def __init__(self, board: BoardGame) -> None:
        self.board = board
        rewards = list(map(to_mpq, board.rewards))
        self.least, self.span = min(rewards), max(rewards) - min(rewards) or mpq(1)
        self.labels = [(reward - self.least) / self.span for reward in rewards]

    def tolerance(self, options: Options, default: Fraction = TOLERANCE) -> Mpq:
        """How far apart bounds may be. The default suits labels whose range is from 1 to 100."""
        scale = max(min(self.span, 1), self.span / 100)
        shown = [mpq(1, 10 ** (options.decimals + 3))] if options.decimals is not None else []
        return to_mpq(options.tolerance or min([to_mpq(default) * scale, *shown]))

    def last(self, precision: Precision, places: Iterable[int]) -> Worth:
        """The first player's worth when the game is over: just the label of the unseen step."""
        none = np.zeros((1, 0))
        lines = {x: [[self.labels[y] for y in self.targets(x, 1)]] for x in places}
        return {x: envelope(precision.array(lines[x]), none, precision.margin) for x in lines}

    def targets(self, place: int, mover: int) -> list[int]:
        return [(place + step) % self.board.nodes for step in self.board.moves[mover]]

    def earlier(
        self, player: int, later: Worth, precision: Precision, places: Iterable[int]
    ) -> Worth:
        """The player's worth, from the opponent's a move later."""
        return {x: self.best(player, self.targets(x, 1 - player), later, precision) for x in places}

    def best(
        self,
        player: int,
        ends: Sequence[int],
        later: Worth,
        precision: Precision,
        steps: Array | None = None,
    ) -> Envelope:
        """The worth where the unseen step leads to these ends: with any chances, or these."""
        tick()
        if steps is None:
            steps = overlay([later[y] for y in dict.fromkeys(ends)], precision.margin)
        labels = precision.array([-self.labels[y] if player else self.labels[y] for y in ends])
        lines = labels - np.stack([later[y].at(steps) for y in ends], axis=1)
        return envelope(precision.array(lines), steps, precision.margin)

    def automaton(
        self,
        player: int,
        turns: Sequence[Worth],
        opening: Envelope,
        rounding: Rounding,
        limit: int,
        *,
        endless: bool = False,
    ) -> tuple[Automaton, dict[str, Any]] | None:
        """The player's automaton and each state's displacement and line; None if too large.

        `turns` has their worth at each turn, or if the game is endless one for all turns. For the
        first player, `opening` stands in for the first turn.
        """
        own, theirs = self.board.moves[player], self.board.moves[1 - player]
        names: dict[tuple[int, int, int], str] = {}
        waiting: list[tuple[int, int, int]] = []

        def named(turn: int, place: int, lottery: Mapping[int, Any]) -> dict[str, Rational]:
            chances = {}
            for line, chance in _rounded(lottery, rounding).items():
                if (key := (turn, place, line)) not in names:
                    waiting.append(key)
                    names[key] = str(len(waiting))
                chances[names[key]] = chance
            return chances

        def part_at(turn: int, place: int) -> Envelope:
            return opening if place == _OPENING else turns[turn][place]

        @cache
        def sequels(turn: int, place: int) -> list[tuple[Steps, list[int], Mixer]]:
            """What the player may be told, where their own steps have then led, and the lots."""
            if (after := turn + (not endless)) == len(turns):
                return []
            keys: list[Steps] = [()] if place == _OPENING else [(step,) for step in theirs]
            ends = [self.targets(place + key[0] if key else 0, player) for key in keys]
            steps = part_at(turn, place).steps
            mixers = (mixer([turns[after][z] for z in each], steps) for each in ends)
            return list(zip(keys, ends, mixers, strict=True))

        first = mixer([turns[0][0]], np.array([[1]]))(0)[0] if player else {0: 1}
        start = named(0, 0 if player else _OPENING, first)
        states, lines = {}, {}
        for number, (turn, place, line) in enumerate(waiting, 1):
            tick()
            if len(waiting) > limit:
                return None
            part, rules = part_at(turn, place), {}
            steps = _rounded(dict(zip(own, part.steps[line].tolist(), strict=True)), rounding)
            for told, ends, mixed in sequels(turn, place):
                for step, end, lottery in zip(own, ends, mixed(line), strict=True):
                    if step in steps:
                        rules[*told, step] = named(turn + (not endless), end, lottery)
            states[str(number)] = State(steps, rules)
            lines[str(number)] = None if place == _OPENING else (place, part.lines[line])
        return Automaton(start, states), lines


_OPENING = -1


def rises(before: Worth, after: Worth) -> tuple[Any, Any]:
    """The least and the greatest rise. The value of a round lies between them."""
    found = [
        part.at(beliefs) - before[x].at(beliefs)
        for x, part in after.items()
        for beliefs in (part.corners, before[x].corners)
    ]
    return min(rise.min() for rise in found), max(rise.max() for rise in found)


def count_of(worth: Worth) -> int:
    return sum(len(part.lines) for part in worth.values())


def levelled(worth: Worth) -> Worth:
    """The same, less a constant that keeps the numbers small."""
    level = next(iter(worth.values())).lines.max()
    return {x: replace(part, lines=part.lines - level) for x, part in worth.items()}


def _rounded(chances: Mapping[int, Any], rounding: Rounding) -> dict[int, Rational]:
    """Chances that add up to 1, without zeros. It is their running sums that are rounded."""
    if len(chances) == 1:
        return dict.fromkeys(chances, 1)
    if len(chances) == 2:
        (first, chance), (second, _) = chances.items()
        end = rounding(chance)
        return (
            {first: end, second: 1 - end} if end.denominator > 1 else {first if end else second: 1}
        )
    ends = [0, *map(rounding, accumulate(list(chances.values())[:-1])), 1]
    return {k: b - a for k, (a, b) in zip(chances, pairwise(ends), strict=True) if b != a}


def decimal_unit(error: Any) -> Mpq:
    """The greatest power of ten that is below the error, and below 1."""
    return mpq(1, 10 ** len(number_text(int(1 / error))))


def in_decimals(error: Any, least: float = 0) -> Rounding:
    """Round a chance to so many places that the error is at most this; with 0, not at all.

    One that is within `least` of 0 or of 1 is taken there.
    """
    if not error:
        return to_rational
    scale = int(1 / decimal_unit(error))

    def rounded(x: Any) -> Rational:
        if not least < x < 1 - least:
            return int(x > least)
        return Fraction(min((int(2 * scale * x) + 1) // 2, scale), scale)

    return rounded


def in_simple_fractions(error: Any) -> Rounding:
    radius = to_fraction(error)
    return lambda x: simplest_between(to_fraction(mpq(x)) - radius, to_fraction(mpq(x)) + radius)


def piece_between(
    low: Any,
    high: Any,
    automata: tuple[Automaton, Automaton],
    hints: tuple[Any, Any] = (None, None),
) -> Piece:
    """A value, or bounds. One that is no short fraction is rounded outward, by a trifle."""
    if low == high:
        return Piece(True, to_rational(low), automata, hints=hints)
    scale = int(1 / decimal_unit((high - low) / 50))
    low, high = (
        to_rational(x if x.denominator < 10**4 else mpq(cut(x * scale), scale))
        for x, cut in ((low, math.floor), (high, math.ceil))
    )
    return Piece(True, None, automata, (low, high), hints=hints)
