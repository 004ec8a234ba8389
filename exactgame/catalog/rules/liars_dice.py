"""Liar's dice."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import NamedTuple

from exactgame.catalog.rules.sizes import check_nodes, whole
from exactgame.errors import InputError
from exactgame.exact.terms import Term
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.rules.listing import list_tree
from exactgame.games.tree import TreeGame

CHALLENGE = "liar"
MAX_BIDS = 1_000
LARGEST_BUILT = 2_000_000
"""A tree of more nodes is lazy. Stored answers depend on this, as they spell strategies its way."""


class Table:
    """What stays the same throughout a game: the rolls, the bids, and which bids are true."""

    def __init__(self, sides: int, dice: tuple[int, int], wild: int) -> None:
        faces = range(1, sides + 1)
        self.bids = {f"{n}x{face}": (n, face) for n in range(1, sum(dice) + 1) for face in faces}
        names = list(self.bids)
        self.replies = {name: (*names[k + 1 :], CHALLENGE) for k, name in enumerate(names)}
        self.rolls = [
            {roll: _chance(roll, sides) for roll in combinations_with_replacement(faces, count)}
            for count in dice
        ]
        self.wild = wild

    def is_true(self, bid: str, dice: tuple[int, ...]) -> bool:
        count, face = self.bids[bid]
        return dice.count(face) + (face != self.wild and dice.count(self.wild)) >= count


class LiarsDice(NamedTuple):
    """Each player rolls in secret. Then they bid in turn, until one challenges the last bid.

    The bid `2x5` says that at least two of all the dice show a 5 or the wild face. Bids rise by
    count, and then by face. The loser of the challenge pays 1.
    """

    table: Table
    hands: tuple[tuple[int, ...], ...] = ()
    moves: tuple[str, ...] = ()

    def player(self) -> int | str | None:
        if not self.moves:
            return "chance" if len(self.hands) < 2 else 1
        return None if self.moves[-1] == CHALLENGE else len(self.moves) % 2 + 1

    def actions(self) -> dict[tuple[int, ...], Fraction] | tuple[str, ...]:
        if self.moves:
            return self.table.replies[self.moves[-1]]
        return self.table.rolls[len(self.hands)] if len(self.hands) < 2 else tuple(self.table.bids)

    def play(self, action: tuple[int, ...] | str) -> LiarsDice:
        if isinstance(action, str):
            return LiarsDice(self.table, self.hands, (*self.moves, action))
        return LiarsDice(self.table, (*self.hands, action))

    def information(self) -> tuple[object, ...]:
        return self.hands[len(self.moves) % 2] + self.moves

    def payoff(self) -> int:
        first_bid_last = len(self.moves) % 2 == 0
        true = self.table.is_true(self.moves[-2], self.hands[0] + self.hands[1])
        return 1 if true == first_bid_last else -1


def _chance(roll: tuple[int, ...], sides: int) -> Fraction:
    """The probability of these faces, in any order."""
    orders = math.factorial(len(roll)) // math.prod(map(math.factorial, Counter(roll).values()))
    return Fraction(orders, sides ** len(roll))


def liars_dice(sides: Term, dice1: Term, dice2: Term, wild: Term) -> TreeGame | LazyGame:
    faces, face = whole("sides", sides, 1), whole("wild", wild, 0)
    dice = whole("dice1", dice1, 1), whole("dice2", dice2, 1)
    if face > faces:
        raise InputError(f"wild must be a face from 1 to {faces}, or 0 for none")
    if (bids := faces * sum(dice)) > MAX_BIDS:
        raise InputError(f"the sides times the dice make too many bids; the limit is {MAX_BIDS:,}")
    first, second = (math.comb(faces + count - 1, count) for count in dice)
    check_nodes(first * second * bids)
    nodes = 1 + first + first * second * (2 ** (bids + 1) - 1)
    start = LiarsDice(Table(faces, dice, face))
    return LazyGame(start, node_count=nodes) if nodes > LARGEST_BUILT else list_tree(start)
