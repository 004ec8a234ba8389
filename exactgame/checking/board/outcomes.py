"""The record of checking a guarantee: its arguments, and where it first fails or stalls."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from exactgame.checking.board.induction import Induction
from exactgame.checking.cells import first_failure, fixed
from exactgame.checking.statements import as_good
from exactgame.exact.spans import Span
from exactgame.exact.terms import Point, Term
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import Mixture

if TYPE_CHECKING:
    from exactgame.checking.board.parameters import Step, SymbolicReplies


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
    replies: SymbolicReplies
    step: Step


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

    name: str
    """What n is called."""
    player: int
    arguments: list[Argument] = field(default_factory=list)
    failure: Point | None = None
    """A point at which the claim is false. No n is smaller, except from an obstacle on."""
    obstacle: tuple[int, str] | None = None
    """The least n that was not settled, and why."""

    @property
    def is_proved(self) -> bool:
        return self.failure is None and self.obstacle is None

    def before_failure(self, span: Span | None) -> Span | None:
        """The n of the span that still matter."""
        failure: Any = self.failure
        return span and span.between(span.first, failure and failure[self.name] - 1)

    def fail(self, point: Any) -> None:
        if point and self.before_failure(Span(point[self.name])):
            self.failure = point

    def stall(self, n: int, reason: str) -> None:
        self.obstacle = min(self.obstacle or (n, reason), (n, reason))

    def compare(self, region: Term, n: int, payoff: Term, amount: Term) -> None:
        """Compare the payoff with the amount at one n."""
        amount = fixed(amount, self.name, n)
        self.arguments.append(Case(n, payoff, amount))
        claim = as_good(self.player, payoff, amount)
        self.fail(first_failure(region, claim, self.name, Span(n, n)))
