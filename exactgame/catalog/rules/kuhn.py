"""Card games from Kuhn, Lectures on the Theory of Games (2003)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from exactgame.catalog.rules.sizes import check_nodes, whole
from exactgame.exact.terms import Term
from exactgame.games.rules.listing import list_tree
from exactgame.games.tree import TreeGame


@dataclass(frozen=True)
class Poker:
    """Simplified Poker (section 2.8). The deck is listed from the lowest card up."""

    deck: tuple[str, ...]
    ante: Term
    bet: Term
    hands: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()

    def player(self) -> int | str | None:
        if len(self.hands) < 2:
            return "chance"
        over = len(self.moves) >= 2 and self.moves != ("pass", "bet")
        return None if over else len(self.moves) % 2 + 1

    def actions(self) -> list[str]:
        if len(self.hands) < 2:
            return [card for card in self.deck if card not in self.hands]
        return ["pass", "bet"]

    def play(self, action: str) -> Poker:
        if len(self.hands) < 2:
            return replace(self, hands=(*self.hands, action))
        return replace(self, moves=(*self.moves, action))

    def information(self) -> tuple[str, ...]:
        return self.hands[len(self.moves) % 2], *self.moves

    def payoff(self) -> Term:
        if self.moves[-2:] == ("bet", "pass"):
            return self.ante if len(self.moves) == 2 else -self.ante
        stake = self.ante + self.bet if "bet" in self.moves else self.ante
        first, second = map(self.deck.index, self.hands)
        return stake if first > second else -stake


def poker(cards: Term, ante: Term, bet: Term) -> TreeGame:
    """Three cards are J, Q and K, and any other deck is numbered. Tables go up by card."""
    count = whole("cards", cards, 2)
    check_nodes(9 * count * (count - 1))
    deck = ("J", "Q", "K") if count == 3 else tuple(str(k + 1) for k in range(count))
    return list_tree(Poker(deck, ante, bet), order=lambda seen: deck.index(seen[0]))


@dataclass(frozen=True)
class DropOrBet:
    """The one-player game of section 3.6: a shown card, a concealed card, and one choice."""

    ranks: int
    fee: Term
    cards: tuple[int, ...] = ()
    choice: str = ""

    def player(self) -> int | str | None:
        return "chance" if len(self.cards) < 2 else None if self.choice else 1

    def actions(self) -> dict[int, Fraction] | list[str]:
        if len(self.cards) == 2:
            return ["drop out", "bet"]
        left = 4 * self.ranks - len(self.cards)
        return {k: Fraction(4 - self.cards.count(k), left) for k in range(1, self.ranks + 1)}

    def play(self, action: int | str) -> DropOrBet:
        if isinstance(action, str):
            return replace(self, choice=action)
        return replace(self, cards=(*self.cards, action))

    def information(self) -> int:
        return self.cards[0]

    def payoff(self) -> Term:
        return self.cards[0] - self.cards[1] if self.choice == "bet" else -self.fee


def drop_or_bet(ranks: Term, fee: Term) -> TreeGame:
    count = whole("ranks", ranks, 1)
    check_nodes(3 * count**2)
    return list_tree(DropOrBet(count, fee))
