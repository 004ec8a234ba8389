"""What a strategy guarantees: the outcome of every kind of game's best-reply check."""

from dataclasses import dataclass
from fractions import Fraction


class NotAStrategyError(Exception):
    """What was offered is no strategy. The message says why, as in `it adds up to 9/10`."""


@dataclass(frozen=True, slots=True)
class BestReply:
    """The first player's payoff when the opponent replies as well as possible, and that reply."""

    payoff: Fraction
    reply: str


def holds(player: int, payoff: Fraction, amount: Fraction) -> bool:
    """Whether a payoff to the first player is at least as good for `player` as `amount`."""
    return payoff >= amount if player == 0 else payoff <= amount
