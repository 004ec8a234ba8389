"""Decide whether a strategy guarantees an amount, for every n and all values of the parameters.

The n are cut into cells in which the board, the weights and the amount do not branch. Where the
board and the weights are numbers, `induction` gives the exact payoff, and otherwise `bounds`
proves a bound.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from exactgame.checking.board.fading import flow_fault, potential_fault, secured
from exactgame.checking.board.induction import Induction, Run, induct
from exactgame.checking.board.outcomes import Exact, Faded, Outcome
from exactgame.checking.board.replies import Replies, best_reply
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import MAX_CELLS, cells, first_failure, fixed
from exactgame.checking.statements import as_good
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
    make,
    substitute,
    symbol,
)
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import parse_path

MAX_CASES = 64
"""How many n of a cell are checked one by one, where the weights or labels change with n."""
MAX_INDUCTIONS = 200


def check_guarantee(game: BoardGame, player: int, strategy: Strategy, amount: Term) -> Outcome:
    """Whether it is a strategy, and player 1 gets at least (for player 2, at most) the amount."""
    rounds = Rounds.of(game)
    outcome = Outcome(rounds.name, player)
    if isinstance(strategy, FadingFlow):
        _check_flow(outcome, game, strategy, amount)
        return outcome
    check, first = _Check(outcome, rounds), rounds.span.first
    try:
        check.run(game, strategy, amount, rounds.span)
    except OutOfTimeError:
        raise
    except UndecidedError as error:
        outcome.stall(first + MAX_CELLS // 2, str(error))
        check.run(game, strategy, amount, Span(first, first + MAX_CELLS // 2 - 1))
    return outcome


def _check_flow(outcome: Outcome, game: BoardGame, flow: FadingFlow, amount: Term) -> None:
    """Potentials only ever prove, so what they fail to prove is an obstacle."""
    rounds, player = Rounds.of(game), outcome.player
    if fault := flow_fault(game, player, flow) or potential_fault(game, player, flow):
        outcome.stall(rounds.span.first, fault)
        return
    served, payoff = rounds.giving(flow.served), secured(flow, player, game.rounds)
    outcome.arguments.append(Faded(flow, payoff, amount))
    claim = served is not None and all_of(
        served.condition(rounds.name), as_good(player, payoff, amount)
    )
    point: Any = first_failure(domain_of(game), claim, rounds.name, rounds.span)
    if point:
        outcome.stall(point[rounds.name], "the strategy's potentials do not give this amount")


class _Check:
    def __init__(self, outcome: Outcome, rounds: Rounds) -> None:
        self.outcome, self.rounds, self.name = outcome, rounds, rounds.name
        self._inductions: dict[object, Induction] = {}

    def run(self, game: BoardGame, mixture: Mixture, amount: Term, span: Span) -> None:
        domain, nodes = domain_of(game), game.nodes
        usable = {text: _usable(game, self.outcome.player, text) for text in mixture}
        legal = all_of(
            *(make(">=", weight, 0) for weight in mixture.values()),
            *(any_of(usable[text], make("==", weight, 0)) for text, weight in mixture.items()),
            make("==", make("+", *mixture.values()), 1),
            is_total(amount) or make("==", amount, amount),
        )
        self.outcome.fail(first_failure(domain, legal, self.name, span))
        weights = [make("if", usable[text], weight, 0) for text, weight in mixture.items()]
        terms = (domain, amount, *game.labels, *game.chances, *weights)
        for whole, (region, bound, *data) in cells(terms, self.name, span):
            if (cell := self.outcome.before_failure(whole)) is None:
                return
            if first_failure(region, False, self.name, cell):
                labels, chances = tuple(data[:nodes]), tuple(data[nodes : 2 * nodes])
                board = replace(game, labels=labels, chances=chances, where=region)
                there = zip(mixture, data[2 * nodes :], strict=True)
                self._cell(board, {text: w for text, w in there if w != 0}, bound, cell)

    def _cell(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        """Check a cell in which the mixture is a strategy."""
        outcome, data = self.outcome, (*board.rewards, *mixture.values())
        try:
            if self.name in free_names(*data):
                self._one_by_one(board, mixture, amount, cell)
            elif any(isinstance(term, Expr) for term in data):
                self._with_parameters(board, mixture, amount, cell)
            elif all(parse_path(text).tail for text in mixture):
                self._exact(board, mixture, amount, cell)
            else:  # A path without a tail fits one n only, so the cell has no other.
                there = replace(board, rounds=self.rounds.at(cell.first))
                payoff = best_reply(there, outcome.player, mixture).payoff
                outcome.compare(board.where, cell.first, payoff, amount)
        except OutOfTimeError:
            raise
        except (UndecidedError, UndefinedError) as error:
            outcome.stall(cell.first, str(error))

    def _exact(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        outcome, key = self.outcome, (board.rewards, tuple(mixture.items()))
        if key not in self._inductions:
            if len(self._inductions) == MAX_INDUCTIONS:
                raise UndecidedError(f"the strategy or the board keeps changing with {self.name}")
            self._inductions[key] = induct(Replies(board, outcome.player, mixture))
        outcome.arguments.append(Exact(cell, amount, mixture, self._inductions[key]))
        for span, payoff in formulas(self._inductions[key].runs, self.rounds):
            if part := outcome.before_failure(span.meet(cell)):
                claim = as_good(outcome.player, payoff, amount)
                outcome.fail(first_failure(board.where, claim, self.name, part))

    def _one_by_one(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        for count, n in enumerate(cell):
            if not self.outcome.before_failure(Span(n)):
                return
            if count == MAX_CASES:
                reason = (
                    f"the induction needs labels and weights that stop changing with {self.name}"
                )
                self.outcome.stall(n, reason)
                return
            if first_failure(board.where, False, self.name, Span(n, n)):
                there, weights = _at(board, mixture, {self.name: n})
                there = replace(there, where=fixed(board.where, self.name, n))
                self._cell(there, weights, amount, Span(n, n))

    def _with_parameters(
        self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span
    ) -> None:
        """If no induction is found, look for a failure at the points where it broke down."""
        from exactgame.checking.board.bounds import check_bound

        doubts = check_bound(self.outcome, board, mixture, amount, cell)
        for doubt in doubts[:1] + doubts[1:][-4:]:
            point: dict[str, Term] = {
                **dict.fromkeys(free_names(amount, *board.labels), 0),
                **doubt,
            }
            point.pop(self.name, None)
            there, weights = _at(board, mixture, point)
            if not any(isinstance(term, Expr) for term in (*there.rewards, *weights.values())):
                where = all_of(cell.condition(self.name), substitute(board.where, point))
                there, bound = replace(there, where=where), substitute(amount, point)
                failure = check_guarantee(there, self.outcome.player, weights, bound).failure
                self.outcome.fail(failure and {**point, **failure})


def _at(board: BoardGame, mixture: Mixture, point: Point) -> tuple[BoardGame, Mixture]:
    """The labels, chances and weights at a point. The number of rounds stays free."""
    data = board.labels, board.chances, mixture
    labels, chances, weights = map_leaves(lambda term: substitute(term, point), data)
    return replace(board, labels=labels, chances=chances), weights


def _usable(game: BoardGame, player: int, text: str) -> Term:
    """The condition on n under which the player can follow the path."""
    path = parse_path(text)
    if game.fault(player, path):
        return False
    if path.tail:
        return make(">=", game.rounds, len(path.ending))
    return make("==", game.rounds, len(path.prefix))


def formulas(runs: list[Run], rounds: Rounds) -> Iterator[tuple[Span, Term]]:
    """Each run as a span of n, with the payoff as a formula in n."""
    for run in runs:
        if span := rounds.giving(run.span):
            each = make("/", run.rise, run.span.step)
            constant = run.payoff + each * (rounds.offset - run.span.first)
            yield span, each * rounds.slope * symbol(rounds.name) + constant
