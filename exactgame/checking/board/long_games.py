"""The best reply in a game too long to play out: its payoff by induction, and a path for it."""

import math
from dataclasses import replace
from typing import Any

from exactgame.checking.base import BestReply
from exactgame.checking.board.induction import induct
from exactgame.checking.board.replies import Replies, best_path, best_reply
from exactgame.exact.numbers import to_fraction
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import Path, shortened

MAX_PLAYED = 20_000
"""The most rounds that are played out one by one, where every path repeats."""


def reply_to(game: BoardGame, player: int, mixture: Mixture) -> BestReply:
    replies, rounds = Replies(game, player, mixture), game.length
    if rounds <= MAX_PLAYED or not all(path.tail for path in replies.paths):
        return best_reply(game, player, mixture)
    payoff = to_fraction(induct(replies).payoff(rounds))
    # The best reply in a shorter game is often a pattern that is best in this one too.
    lap = math.lcm(replies.period, game.nodes, 12)
    shorter = rounds % lap + lap * (8 + (replies.settled + replies.ending) // lap)
    if shorter <= MAX_PLAYED:
        path = shortened(
            best_path(Replies(replace(game, rounds=shorter), player, mixture), shorter)[1]
        )
        if path.tail and _payoff(replies, path, rounds) == payoff:
            return BestReply(payoff, f"the path {path.text(replies.moves)}")
    return BestReply(payoff, "a best reply")


def _payoff(replies: Replies, reply: Path, rounds: int) -> Any:
    """What a repeating reply pays. The laps in the middle of the game all pay alike."""
    period = math.lcm(replies.period, len(reply.tail) * replies.nodes)
    start = max(replies.settled, len(reply.prefix))
    laps = max(0, rounds - max(replies.ending, len(reply.ending)) - start) // period

    def total(first: int, last: int) -> Any:
        places = [reply.displacement(t, rounds) for t in range(first, last + 1)]
        return sum(
            cost
            for k, t in enumerate(range(first + 1, last + 1))
            for _, step, _, cost in replies.costs([places[k] % replies.nodes], t, rounds)
            if step == places[k + 1] - places[k]
        )

    middle = laps and laps * total(start, start + period)
    return replies.sign * (total(0, start) + middle + total(start + laps * period, rounds))
