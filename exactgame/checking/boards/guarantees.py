"""Decide whether a mixture guarantees an amount, for every n and every value of the parameters.

The n are cut into cells in which the board, the weights and the amount do not branch. Where the
board and the weights are numbers, `induction` gives the exact payoff, and otherwise `parameters`
proves a bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from exactgame.checking.boards.cells import MAX_CELLS, Point, cells, first_failure, fixed, hull
from exactgame.checking.boards.fading import flow_fault, potential_fault, secured
from exactgame.checking.boards.induction import Induction, Run, induct
from exactgame.checking.boards.replies import Replies, best_reply
from exactgame.checking.boards.rounds import Rounds, domain_of
from exactgame.errors import OutOfTimeError, UndecidedError
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
    make,
    substitute,
    symbol,
)
from exactgame.games.board import BoardGame, Mixture
from exactgame.games.board_fading import FadingFlow, Strategy
from exactgame.games.board_paths import parse_path

if TYPE_CHECKING:
    from exactgame.checking.boards.parameters import Step, SymbolicReplies

MAX_CASES = 48
"""How many n of a cell are checked one by one, where no induction serves."""
MAX_STARTS = 12
MAX_INDUCTIONS = 200


@dataclass(frozen=True, slots=True)
class Case:
    """The payoff against a best reply at one n, which was compared with the amount."""

    n: int
    payoff: Term
    amount: Term


@dataclass(frozen=True, slots=True)
class Exact:
    """The exact payoff was compared with the amount throughout a cell."""

    cell: Span
    amount: Term
    mixture: Mixture
    induction: Induction


@dataclass(frozen=True, slots=True)
class Bounded:
    """An induction step, which carries the cases before it through the rest of a cell."""

    cell: Span
    amount: Term
    replies: "SymbolicReplies"
    step: "Step"


@dataclass(frozen=True, slots=True)
class Faded:
    """A fading flow's potentials give this payoff, which was compared with the amount."""

    flow: FadingFlow
    payoff: Term
    amount: Term


Argument: TypeAlias = Case | Exact | Bounded | Faded


@dataclass
class Outcome:
    """The claim is proved if there is neither a failure nor an obstacle."""

    arguments: list[Argument] = field(default_factory=list)
    failure: Point | None = None
    """A point at which the claim is false. No n is smaller, except from an obstacle on."""
    obstacle: tuple[int, str] | None = None
    """The least n that was not settled, and why."""


def check_guarantee(game: BoardGame, player: int, mixture: Strategy, amount: Term) -> Outcome:
    """Whether it is a strategy, and player 1 gets at least (for player 2, at most) the amount."""
    if isinstance(mixture, FadingFlow):
        return _check_flow(game, player, mixture, amount)
    check = _Check(game, player)
    span = check.rounds.span
    try:
        return check.run(mixture, amount, span)
    except OutOfTimeError:
        raise
    except UndecidedError as error:
        last = span.first + MAX_CELLS // 2
        outcome = check.run(mixture, amount, Span(span.first, last))
        outcome.obstacle = outcome.obstacle or (last + 1, str(error))
        return outcome


def _check_flow(game: BoardGame, player: int, flow: FadingFlow, amount: Term) -> Outcome:
    """Potentials only ever prove, so what they fail to prove is an obstacle."""
    rounds, domain = Rounds.of(game), domain_of(game)
    if fault := flow_fault(game, player, flow) or potential_fault(game, player, flow):
        return Outcome(obstacle=(rounds.span.first, fault))
    served, payoff = rounds.giving(flow.served), secured(flow, player, game.rounds)
    claim = all_of(
        served is not None and served.condition(rounds.name), secures(player, payoff, amount)
    )
    point: Any = first_failure(domain, claim, rounds.name, rounds.span)
    obstacle = point and (point[rounds.name], "the strategy's potentials do not give this amount")
    return Outcome([Faded(flow, payoff, amount)], None, obstacle)


def secures(player: int, payoff: Term, amount: Term) -> Term:
    """The condition that a payoff to player 1 is at least as good for `player` as the amount."""
    return make("<=" if player else ">=", payoff, amount)


class _Check:
    def __init__(self, game: BoardGame, player: int) -> None:
        self.game, self.player, self.rounds = game, player, Rounds.of(game)
        self.name, self.outcome = self.rounds.name, Outcome()
        self._inductions: dict[object, Induction] = {}

    def run(self, mixture: Mixture, amount: Term, span: Span) -> Outcome:
        game, domain = self.game, domain_of(self.game)
        usable = {text: self._usable(text) for text in mixture}
        legal = all_of(
            *(make(">=", weight, 0) for weight in mixture.values()),
            *(any_of(usable[text], make("==", weight, 0)) for text, weight in mixture.items()),
            make("==", make("+", *mixture.values()), 1),
            is_total(amount) or make("==", amount, amount),
        )
        self._fail(first_failure(domain, legal, self.name, span))
        weights = [make("if", usable[text], weight, 0) for text, weight in mixture.items()]
        terms = (domain, amount, *game.labels, *game.chances, *weights)
        for whole, (region, bound, *data) in cells(terms, self.name, span):
            cell = whole.between(whole.first, self._last())
            if cell is None:
                break
            if first_failure(region, False, self.name, cell) is not None:
                labels, chances = tuple(data[: game.nodes]), data[game.nodes : 2 * game.nodes]
                board = replace(game, labels=labels, chances=tuple(chances), where=region)
                there = dict(zip(mixture, data[2 * game.nodes :], strict=True))
                self._try(board, {text: w for text, w in there.items() if w != 0}, bound, cell)
        return self.outcome

    def _usable(self, text: str) -> Term:
        path = parse_path(text)
        if self.game.fault(self.player, path):
            return False
        if path.tail:
            return make(">=", self.game.rounds, len(path.ending))
        return make("==", self.game.rounds, len(path.prefix))

    def _last(self) -> int | None:
        """The last n that still matters."""
        failure: Any = self.outcome.failure
        return None if failure is None else failure[self.name] - 1

    def _fail(self, point: Any) -> None:
        if point is not None and ((last := self._last()) is None or point[self.name] <= last):
            self.outcome.failure = point

    def _try(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        data = (*board.rewards, *mixture.values())
        endless = all(parse_path(text).tail for text in mixture)
        self.reached = cell.first
        try:
            if self.name in free_names(*data):
                self._one_by_one(board, mixture, amount, cell)
            elif any(isinstance(term, Expr) for term in data):
                self._bounded(board, mixture, amount, cell)
            elif endless:
                self._exact(board, mixture, amount, cell)
            else:
                rounds = self.rounds.at(cell.first)
                payoff = best_reply(replace(board, rounds=rounds), self.player, mixture).payoff
                self._case(board.where, cell.first, payoff, amount)
        except OutOfTimeError:
            raise
        except UndecidedError as error:
            obstacle = self.reached, str(error)
            self.outcome.obstacle = min(self.outcome.obstacle or obstacle, obstacle)

    def _case(self, region: Term, n: int, payoff: Term, amount: Term) -> bool:
        """Compare at one n, and say whether the claim holds there."""
        amount = fixed(amount, self.name, n)
        failure = first_failure(region, secures(self.player, payoff, amount), self.name, Span(n, n))
        self.outcome.arguments.append(Case(n, payoff, amount))
        self._fail(failure)
        return failure is None

    def _exact(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        key = board.rewards, tuple(mixture.items())
        if key not in self._inductions:
            if len(self._inductions) == MAX_INDUCTIONS:
                raise UndecidedError(f"the strategy or the board keeps changing with {self.name}")
            self._inductions[key] = induct(Replies(board, self.player, mixture))
        induction = self._inductions[key]
        self.outcome.arguments.append(Exact(cell, amount, mixture, induction))
        for span, payoff in formulas(induction.runs, self.rounds):
            part = span.meet(cell)
            if part := part and part.between(part.first, self._last()):
                self.reached, claim = part.first, secures(self.player, payoff, amount)
                self._fail(first_failure(board.where, claim, self.name, part))

    def _one_by_one(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        for count, n in enumerate(cell):
            self.reached, at = n, {self.name: n}
            if count == MAX_CASES:
                raise UndecidedError(
                    f"the induction needs labels and weights that stop changing with {self.name}"
                )
            region = fixed(board.where, self.name, n)
            if first_failure(region, False, self.name, Span(n, n)) is not None:
                changed = board.map_terms(lambda term, at=at: substitute(term, at))  # type: ignore[misc]
                weights = {text: substitute(weight, at) for text, weight in mixture.items()}
                self._try(replace(changed, where=region), weights, amount, Span(n, n))
            if (last := self._last()) is not None and last <= n:
                return

    def _bounded(self, board: BoardGame, mixture: Mixture, amount: Term, cell: Span) -> None:
        from exactgame.checking.boards.parameters import SymbolicReplies

        n = symbol(self.name)
        coupled = self.name in free_names(board.where)
        region = all_of(board.where, hull(cell, self.name) if coupled else True)
        rise = simplified(
            make("/", substitute(amount, {self.name: n + 1}) - amount, self.rounds.slope)
        )
        linear = self.name not in free_names(simplified(amount - rise * board.rounds), rise)
        replies = SymbolicReplies(board, self.player, mixture, region, rise if linear else 0)
        # An induction may as well start early, if the cell lies far out.
        near = Span(cell.first % cell.step, None, cell.step).between(self.rounds.span.first)
        members = near if near and self.rounds.at(cell.first) > MAX_CASES else cell
        starts = 0
        for n0 in islice(members, MAX_CASES):
            if cell.between(n0, n0) and (last := self._last()) is not None and last < n0:
                return
            start = self.rounds.at(n0) - replies.replies.ending
            if (
                linear
                and not cell.is_single
                and start >= replies.replies.settled
                and starts < MAX_STARTS
            ):
                starts += 1
                step = replies.step(start, members.step * self.rounds.slope, rise)
                if step and self._base_holds(replies, step, amount, Span(n0, None, members.step)):
                    self.outcome.arguments.append(Bounded(cell, amount, replies, step))
                    return
            if cell.between(n0, n0):
                if not self._case(board.where, n0, replies.payoff(self.rounds.at(n0)), amount):
                    return
                if cell.between(n0 + 1) is None:
                    return
                self.reached = n0 + cell.step
        self._probe(board, mixture, amount, cell, replies)
        raise UndecidedError(
            "no induction step was found for these parameters"
            if linear
            else f"with parameters, the induction needs an amount that is linear in {self.name}"
        )

    def _base_holds(
        self, replies: "SymbolicReplies", step: "Step", amount: Term, span: Span
    ) -> bool:
        """Whether the cases that a step needs hold in its whole region."""
        cases = []
        for n in islice(span, step.laps * step.period // (span.step * self.rounds.slope)):
            case = Case(n, replies.payoff(self.rounds.at(n)), fixed(amount, self.name, n))
            if not replies.proves(secures(self.player, case.payoff, case.amount)):
                return False
            cases.append(case)
        self.outcome.arguments += cases
        return True

    def _probe(
        self,
        board: BoardGame,
        mixture: Mixture,
        amount: Term,
        cell: Span,
        replies: "SymbolicReplies",
    ) -> None:
        """Look for a failure at the points where the induction broke down."""
        for doubt in replies.doubts[:1] + replies.doubts[:0:-1][:4]:
            point = {name: value for name, value in doubt.items() if name != self.name}
            if not any(isinstance(value, Expr) for value in point.values()):
                there = board.map_terms(lambda term, at=point: substitute(term, at))  # type: ignore[misc]
                where = all_of(cell.condition(self.name), substitute(board.where, point))
                weights = {text: substitute(weight, point) for text, weight in mixture.items()}
                bound = substitute(amount, point)
                found = check_guarantee(replace(there, where=where), self.player, weights, bound)
                self._fail(found.failure and point | found.failure)


def formulas(runs: list[Run], rounds: Rounds) -> Iterator[tuple[Span, Term]]:
    """Each run as a span of n, with the payoff as a formula in n."""
    for run in runs:
        if span := rounds.giving(run.span):
            each = make("/", run.rise, run.span.step)
            constant = run.payoff + each * (rounds.offset - run.span.first)
            yield span, each * rounds.slope * symbol(rounds.name) + constant
