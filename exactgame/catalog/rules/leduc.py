"""Leduc hold'em."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from exactgame.catalog.rules.sizes import check_nodes, whole
from exactgame.exact.terms import Term
from exactgame.games.rules.listing import list_tree
from exactgame.games.tree import TreeGame


class Leduc(NamedTuple):
    """Two suits, a private card each, and two rounds of bets with a public card between them.

    Player 1 opens both rounds, and a round has at most two raises. Suits decide nothing, so chance
    deals ranks. A pair with the public card wins, and otherwise the higher card does.
    """

    ranks: int
    cards: tuple[int, ...] = ()
    """Player 1's card, player 2's, and the public one."""
    earlier: tuple[str, ...] = ()
    """The first round's moves and the public card, once it is dealt."""
    moves: tuple[str, ...] = ()
    raises: tuple[Term, Term] = (2, 4)
    """The size of a raise in each round."""

    def player(self) -> int | str | None:
        if len(self.cards) < 2:
            return "chance"
        if len(self.moves) < 2 or self.moves[-1] == "raise":
            return len(self.moves) % 2 + 1
        return None if self.earlier or self.moves[-1] == "fold" else "chance"

    def actions(self) -> dict[int, Fraction] | list[str]:
        if self.player() == "chance":
            left = {rank: 2 - self.cards.count(rank) for rank in range(1, self.ranks + 1)}
            total = sum(left.values())
            return {rank: Fraction(count, total) for rank, count in left.items() if count}
        raises = self.moves.count("raise")
        return ["fold"] * (raises > 0) + ["call"] + ["raise"] * (raises < 2)

    def play(self, action: int | str) -> Leduc:
        if isinstance(action, str):
            return Leduc(self.ranks, self.cards, self.earlier, (*self.moves, action), self.raises)
        earlier = (*self.moves, str(action)) if self.moves else ()
        return Leduc(self.ranks, (*self.cards, action), earlier, (), self.raises)

    def information(self) -> tuple[object, ...]:
        return self.cards[len(self.moves) % 2], *self.earlier, *self.moves

    def payoff(self) -> Term:
        folded = self.moves[-1] == "fold"
        matched = self.moves.count("raise") - folded
        stake = 1 + self.raises[0] * self.earlier.count("raise")
        stake += self.raises[bool(self.earlier)] * matched
        if folded:
            return -stake if len(self.moves) % 2 else stake
        first, second = ((card == self.cards[2], card) for card in self.cards[:2])
        return stake * ((first > second) - (first < second))


def leduc(ranks: Term, raise1: Term = 2, raise2: Term = 4) -> TreeGame:
    count = whole("ranks", ranks, 2)
    check_nodes(75 * count * (count**2 - 1))
    return list_tree(Leduc(count, raises=(raise1, raise2)))
