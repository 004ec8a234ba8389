"""Prove what an automaton secures in the long run, by a gain g and a bias h at each node.

These are the constraints of Hordijk and Kallenberg's linear program (Puterman, Markov Decision
Processes, section 9.3). Suppose that at each node of the process, and for each choice,

    g <= the mean of the next g,   and   g + h <= the reward + the mean of the next h.

By the first, the mean of g never falls below its mean at the start, g0. Adding up the second, n
rounds pay at least n*g0 less a constant, whatever the opponent does. So the mean per move tends to
at least g0/2. It makes no difference whether the limit is taken before the expectation or after:
g is a bounded submartingale, and the sums stray from their conditional means by o(n) (Azuma).

A claim is refuted in the same way, by what an automaton of the opponent secures against it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from exactgame.checking.base import Answered, Checker, NotAStrategyError, Proof
from exactgame.checking.delay.inference import behavioural
from exactgame.checking.delay.process import Node, Process, mean, require_strategy
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import Mpq, to_fraction, to_mpq
from exactgame.exact.terms import Term
from exactgame.games.delay.automata import Automaton
from exactgame.games.delay.game import EndlessGame
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Potentials:
    """A hint. Both are for a round, and are payoffs to the automaton's own player."""

    gains: Mapping[Node, Mpq]
    biases: Mapping[Node, Mpq]
    inferred: bool = False
    """They are for the automaton's behavioural form."""


@dataclass(frozen=True, slots=True)
class Rebuttal:
    """A hint: a reply, and potentials for it against the strategy, or else against all."""

    reply: Automaton
    name: str
    potentials: Potentials
    against_all: bool = False


class Secured(NamedTuple):
    amount: Fraction
    """For a move, and as a payoff to the first player."""
    is_tight: bool
    """Every inequality is an equation, so that the amount is just what is paid."""
    potentials: Potentials


class EndlessChecker(Checker[EndlessGame, Automaton]):
    def secures(
        self, region: Term, player: int, strategy: Automaton, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        board = self.game.board
        if has_formulas((board.rewards, *strategy)):
            raise UndecidedError(
                "with no last round, the labels and all chances must be rational numbers"
            )
        try:
            require_strategy(board, player, strategy)
        except NotAStrategyError as error:
            point = self.failure(region, False)
            return replace(point, flaw=str(error)) if point else Proof("real algebra")
        for hint in hints:
            if isinstance(hint, Potentials):
                own = behavioural(board, player, strategy, None) if hint.inferred else strategy
                least = secured(Process(board, player, own), player, hint)
                if least and not self.failure(region, as_good(player, least.amount, amount)):
                    return Proof("potentials", least)
            elif isinstance(hint, Rebuttal):
                require_strategy(board, 1 - player, hint.reply)
                process = Process(
                    board, 1 - player, hint.reply, None if hint.against_all else strategy
                )
                most = secured(process, 1 - player, hint.potentials)
                if most and (point := self.failure(region, as_good(player, most.amount, amount))):
                    if most.is_tight and not hint.against_all:
                        return replace(point, reply=hint.name, payoff=most.amount)
                    held = (" holds it to at most ", " makes it concede at least ")[player]
                    return replace(point, cause=(hint.name, held, most.amount))
        raise UndecidedError(
            "no potentials were found that prove what the automaton secures, and no reply that "
            "refutes it"
        )


def secured(process: Process, player: int, potentials: Potentials) -> Secured | None:
    """What the potentials prove; None if an inequality fails, or names a node that has none."""
    gains, biases = (
        {node: to_mpq(number) for node, number in own.items()}
        for own in (potentials.gains, potentials.biases)
    )
    is_tight = True
    try:
        for node, gain in gains.items():
            tick()
            reward, choices = process.stage(node)
            for chances in choices:
                slacks = mean(chances, gains), reward + mean(chances, biases) - biases[node]
                if min(slacks) < gain:
                    return None
                is_tight = is_tight and max(slacks) == gain
        first = min(mean(chances, gains) for chances in process.starts)
    except LookupError:
        return None
    return Secured(to_fraction(first) / (-2 if player else 2), is_tight, potentials)
