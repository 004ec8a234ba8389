"""A strategy on a board whose chances fade geometrically, from the start or from the end.

On some boards no finite mixture of repeating paths is optimal for all n. This is the next
simplest thing: in round t of n, the chance of each step from each displacement is a formula in
u = ratio**t and w = ratio**(n - t).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactgame.exact.numbers import Rational
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, substitute
from exactgame.games.board.game import BoardGame, Mixture

FADES = ("u", "w")


@dataclass(frozen=True, slots=True)
class FadingFlow:
    """Formulas for each round, of which the last `loop` repeat, and the proof of what they secure.

    It serves `first`, `first + loop` rounds and so on, where `first` is a round of the loop.
    """

    ratio: Rational
    first: int
    loop: int
    chances: tuple[Mapping[int, Mapping[int, Term]], ...]
    """By the player's displacement before the round, and by step."""
    rise: Rational
    potentials: tuple[Mapping[int, Term], ...]
    """By the reply's displacement after round t: a bound on the payoff so far, less t·`rise`."""

    @property
    def stem(self) -> int:
        return len(self.chances) - self.loop

    @property
    def served(self) -> Span:
        return Span(self.first, None, self.loop)

    def layer(self, t: int) -> int:
        """Which formulas hold in round t, from 1."""
        return min(t - 1, self.stem + (t - 1 - self.stem) % self.loop)

    def mixture(self, game: BoardGame, player: int) -> Mixture:
        """The paths for one of the numbers of rounds that it serves. It must be a flow."""
        ratio, flow = Fraction(self.ratio), []
        for edge in game.edges(player):
            t = edge.round + 1
            chance = self.chances[self.layer(t)].get(edge.source, {}).get(edge.step, 0)
            flow.append(substitute(chance, {"u": ratio**t, "w": ratio ** (game.length - t)}))
        return game.strategy_by_flow(player, flow)


Strategy: TypeAlias = Mixture | FadingFlow
