"""The checker of a board: a best reply for a given number of rounds, and else an induction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from exactgame.checking.base import Answered, BestReply, Checker, Proof
from exactgame.checking.board.long_games import reply_to
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.finite import FiniteChecker
from exactgame.checking.statements import Extreme, Secures
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import leaves
from exactgame.exact.terms import Term, all_of, free_names, make
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import BoardGame, Mixture


class BoardChecker(FiniteChecker[BoardGame, Any]):
    @cached_property
    def scope(self) -> Term:
        return all_of(self.game.where, make(">=", self.game.rounds, 1))

    def best_reply(self, player: int, strategy: Mixture, hints: Iterable[Any] = ()) -> BestReply:
        return reply_to(self.game, player, strategy)

    def secures(
        self, region: Term, player: int, strategy: Strategy, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        game, is_flow = self.game, isinstance(strategy, FadingFlow)
        if not (game.calls_for_induction or is_flow):
            return super().secures(region, player, strategy, amount, hints)
        free = replace(game, where=region).with_free_rounds(free_names(amount, *leaves(strategy)))
        from exactgame.checking.board.guarantees import check_guarantee

        outcome = check_guarantee(free, player, strategy, amount)
        if outcome.failure is not None:
            least = outcome.obstacle is None or outcome.obstacle[0] >= cast(
                "int", outcome.failure[outcome.name]
            )
            names = game.parameters | free_names(
                region, amount, *(() if is_flow else leaves(strategy))
            )
            order = sorted(names, key=lambda name: (name != outcome.name, name))
            return Counterexample({name: outcome.failure.get(name, 0) for name in order}, least)
        if outcome.obstacle is None:
            return Proof("induction", (free, outcome))
        if not (game.integers or is_flow):
            return super().secures(region, player, strategy, amount, hints)
        n, reason = outcome.obstacle
        raise UndecidedError(
            f"nothing fails below {outcome.name} = {n}, which is no proof: {reason}"
        )

    def extreme(
        self, region: Term, fact: Extreme, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        return super().extreme(region, fact, solution, () if self.game.integers else hints)

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        game, theirs = replace(self.game, where=region), other.game
        if game.calls_for_induction and isinstance(theirs, BoardGame):
            from exactgame.checking.board.multiples import compare_boards

            free = game.with_free_rounds(theirs.parameters | free_names(factor))
            return compare_boards(free, theirs, factor)
        if game.integers:
            raise UndecidedError("while its rounds are free, a board is compared with a board only")
        return super().multiple(region, other, factor)

    def strategy_at(self, player: int, strategy: Strategy, point: Mapping[str, Term]) -> Any:
        if not isinstance(strategy, FadingFlow):
            return super().strategy_at(player, strategy, point)
        from exactgame.checking.board.fading import flow_fault

        board = self.game.substitute(point)
        assert isinstance(board, BoardGame)
        if flow_fault(board, player, strategy) or not strategy.served.between(
            board.length, board.length
        ):
            raise UndecidedError("the chances are not shown to be a strategy")
        return strategy.mixture(board, player)
