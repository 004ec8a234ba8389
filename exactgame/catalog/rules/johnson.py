"""Johnson's Game Three (1967), played in the order that her rules give."""

from __future__ import annotations

from typing import NamedTuple

from exactgame.catalog.rules.sizes import check_nodes, whole
from exactgame.exact.terms import Term
from exactgame.games.rules.listing import list_tree
from exactgame.games.tree import TreeGame


class GameThree(NamedTuple):
    """Player 1 holds some cents, player 2 guesses aloud, and then each in turn may bet."""

    most: int
    amounts: tuple[int, ...] = ()
    bets: tuple[str, ...] = ()

    def player(self) -> int | None:
        return None if len(self.bets) == 2 else len(self.amounts + self.bets) % 2 + 1

    def actions(self) -> range | list[str]:
        return range(1, self.most + 1) if len(self.amounts) < 2 else ["pass", "bet"]

    def play(self, action: int | str) -> GameThree:
        if isinstance(action, str):
            return self._replace(bets=(*self.bets, action))
        return self._replace(amounts=(*self.amounts, action))

    def information(self) -> tuple[object, ...]:
        if len(self.amounts) < 2:
            return ("guess",) if self.amounts else ("hold",)
        held, guess = self.amounts
        return ("guess", guess, *self.bets) if self.bets else ("hold", held, "guess", guess)

    def payoff(self) -> int:
        held, guess = self.amounts
        if_right, if_wrong = {
            ("pass", "pass"): (-held, guess - held),
            ("bet", "bet"): (-3 * held, -abs(held - guess) - 1),
            ("bet", "pass"): (-1, -1),
            ("pass", "bet"): (-2 * held, 1),
        }[self.bets[0], self.bets[1]]
        return if_right if guess == held else if_wrong


def game_three(n: Term) -> TreeGame:
    most = whole("n", n, 1)
    check_nodes(7 * most**2)
    return list_tree(GameThree(most))
