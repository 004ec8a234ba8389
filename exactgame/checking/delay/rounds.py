"""What an automaton secures in a given number of rounds, by backward induction on its process.

That is exact if the automaton draws no lots for its states, and otherwise a safe estimate. Where
the estimate falls short, the automaton is put in behavioural form.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from typing import Any

from exactgame.checking.base import Answered, BestReply, NotAStrategyError, Proof
from exactgame.checking.delay.inference import behavioural
from exactgame.checking.delay.process import (
    MAX_NODES,
    Chances,
    Node,
    Process,
    mean,
    require_strategy,
)
from exactgame.checking.finite import FiniteChecker
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import to_fraction
from exactgame.exact.terms import Term, all_of, make
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path, Steps
from exactgame.games.delay.automata import Automaton
from exactgame.games.delay.game import DelayGame
from exactgame.running import tick

SHOWN_DECISIONS = 15


class DelayChecker(FiniteChecker[DelayGame, Automaton]):
    @cached_property
    def scope(self) -> Term:
        return all_of(self.game.where, make(">=", self.game.board.rounds, 1))

    def secures(
        self, region: Term, player: int, strategy: Automaton, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        board = self.game.board
        if self.game.integers:
            raise UndecidedError(
                "a board with a delay is solved for one number of rounds at a time"
            )
        if not has_formulas((board.rewards, *strategy)):
            with suppress(NotAStrategyError):
                require_strategy(board, player, strategy)
                least = Induction(board, player, strategy).payoff
                if not self.failure(region, as_good(player, least, amount)):
                    return Proof("backward induction", least)
        return super().secures(region, player, strategy, amount, hints)

    def best_reply(self, player: int, strategy: Automaton, hints: Iterable[Any] = ()) -> BestReply:
        board = self.game.board
        require_strategy(board, player, strategy)
        best = Induction(board, player, behavioural(board, player, strategy, board.length))
        decisions = list(islice(best.decisions(), SHOWN_DECISIONS + 1))
        decisions[SHOWN_DECISIONS:] = ["…"] * (len(decisions) > SHOWN_DECISIONS)
        return BestReply(best.payoff, f"the plan ({'; '.join(decisions)})")


class Induction:
    """`payoff` is the first player's, when the opponent does their best in the process."""

    def __init__(self, board: BoardGame, player: int, automaton: Automaton) -> None:
        self.process, self.player = Process(board, player, automaton), player
        self.stage = cache(self.process.stage)
        layers, count = [{node for chances in self.process.starts for node in chances}], 0
        for _ in range(board.length):
            tick()
            layers.append({x for node in layers[-1] for c in self.stage(node).choices for x in c})
            if (count := count + len(layers[-1])) > MAX_NODES:
                raise UndecidedError(f"the replies to it are past the limit of {MAX_NODES:,} nodes")
        # The second player has the last move, so only against the first is there one more label.
        labels = self.process.labels
        values = {node: 0 if player else labels[node.displacement] for node in layers.pop()}
        self.values = [values]
        for layer in reversed(layers):
            tick()
            stages = zip(layer, map(self.stage, layer), strict=True)
            values = {x: r + min(mean(c, values) for c in choices) for x, (r, choices) in stages}
            self.values.append(values)
        self.values.reverse()
        least = min(mean(chances, values) for chances in self.process.starts)
        self.payoff = to_fraction(-least if player else least)

    def decisions(self) -> Iterator[str]:
        """The opponent's best step after each list of moves, for an automaton with no lots."""
        process = self.process
        steps = sum(process.board.moves, ())

        def best(choices: Sequence[Chances], number: int) -> int:
            means = [mean(chances, self.values[number]) for chances in choices]
            return means.index(min(means))

        k = best(process.starts, 0)
        (first,) = process.starts[k]
        waiting: list[tuple[Steps, Node, int]] = [(process.replies[k : k + self.player], first, 1)]
        if self.player:
            yield f"at first {Path(waiting[0][0]).text(steps)}"
        for told, node, number in waiting:
            if number + self.player <= process.board.length:
                reply = process.replies[best(self.stage(node).choices, number)]
                when = f"after {Path(told).text(steps)} step" if told else "at first"
                yield f"{when} {Path((reply,)).text(steps)}"
                for state, there, step, _, _ in process.moves(node):
                    after = Node(state, (there + reply) % process.board.nodes, reply)
                    waiting.append(((*told, step, reply), after, number + 1))
