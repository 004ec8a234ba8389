"""Questions, from a fact or from conditions that must each hold for all values of their names."""

from collections.abc import Iterable
from typing import Any

from exactgame.checking.statements import Fact, Holds, Measure, Statement
from exactgame.claims.model import Claim, Question, Step
from exactgame.exact.terms import Expr, Term, make
from exactgame.games.base import Game
from exactgame.report.document import Line
from exactgame.running import tick


def ask(claim: Claim, fact: Fact) -> Question:
    return Question(Statement(claim.game, fact), stated=claim.siblings)


def measure(
    game: Game, name: str, arguments: tuple[Any, ...], result: object, subject: Line = ()
) -> Question:
    return Question(Statement(game, Measure(name, arguments, result)), subject)


def same(subject: Line, actual: Term, stated: Term) -> Step:
    """That something whose true amount is `actual` has the stated amount."""
    failure = (subject, " is ", tidy(actual), ", not ", stated, ".")
    return Step(make("==", actual, stated), failure, (actual, stated))


def tidy(term: Term) -> Term:
    """The formula in lowest terms, for people to read."""
    if not isinstance(term, Expr):
        return term
    from exactgame.exact.polynomials import simplified

    return simplified(term)


def holds(game: Game, steps: Iterable[Step], *success: Line) -> Question:
    """That every step holds. Those after one that is plainly false need not make sense."""
    kept = []
    for step in steps:
        tick()
        kept += [step] * (step.condition is not True)
        if step.condition is False:
            break
    return Question(Statement(game, Holds(tuple(step.condition for step in kept))), success, kept)
