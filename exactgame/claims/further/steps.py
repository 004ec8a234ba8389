"""Judge a claim that comes down to conditions, each for all values of its free names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.errors import UndefinedError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, free_names, is_total, make
from exactgame.games.base import FiniteGame, Game
from exactgame.report.document import Line, joined, point_line
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Step:
    """A condition that must hold, and the sentence that says how it fails."""

    condition: Term
    failure: Line
    sides: Sequence[Term] = ()
    """The formulas that the sentence compares, which a witness gives the values of."""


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


def settle(claim: Claim, steps: Iterable[Step], *success: Line) -> Finding:
    """Refuted at the first step that fails anywhere in the claim's domain, and else proved."""
    names: set[str] = set()
    for step in steps:
        tick()
        names |= free_names(step.condition)
        if (point := _failure(claim, step.condition)) is not None:
            return _refutation(step, point)
    where = claim.game.where
    if not names:
        return proved(*success)
    if where is True:
        return proved(*success, f" This holds for all {', '.join(sorted(names))}.")
    return proved(*success, " This holds wherever ", where, ".")


def within_domain(judge: Callable[[Claim], Finding]) -> Callable[[Claim], Finding]:
    """The judge, made to refuse a claim about no case at all, which would hold whatever it said."""

    def guarded(claim: Claim) -> Finding:
        domain = _domain(claim.game)
        if isinstance(domain, Expr):
            from exactgame.checking.reals import is_satisfiable

            domain = is_satisfiable(domain, claim.game.integers)
        if not domain:
            raise claim.table.error("nothing satisfies all of the claim's conditions (where)")
        return judge(claim)

    return guarded


def _domain(game: Game) -> Term:
    """Where the claim's conditions hold, and the game is a game: its payoffs have values."""
    if game.is_numeric or game.integers or not isinstance(game, FiniteGame):
        return all_of(game.where, game.requirement())
    from exactgame.checking.regions import validity

    return all_of(game.where, validity(game))


def _failure(claim: Claim, condition: Term) -> dict[str, Term] | None:
    """A point of the claim's domain at which the condition is not true."""
    game = claim.game
    if condition is True or _is_identity(condition):
        return None
    if condition is False:
        return {}
    from exactgame.checking.reals import counterexample

    return counterexample(_domain(game), condition, game.integers)


def _is_identity(condition: Term) -> bool:
    """Whether this is an equation between polynomials that agree term by term."""
    if not (isinstance(condition, Expr) and condition.op == "==" and is_total(condition)):
        return False
    from exactgame.exact.polynomials import Ring

    left, right = condition.args
    return not Ring.of(left, right).quotient(left - right)


def _refutation(step: Step, point: Mapping[str, Term]) -> Finding:
    if not point:
        return refuted(step.failure)
    at = {name: term_text(value) for name, value in point.items()}
    if not free_names(*step.sides):
        return refuted(step.failure, " It fails at ", point_line(point), ".", at=at)
    amounts = joined((_amount(side, point) for side in step.sides), " and ")
    return refuted(step.failure, " At ", point_line(point), " these are ", amounts, ".", at=at)


def _amount(term: Term, point: Mapping[str, Term]) -> Line:
    from exactgame.exact.points import value_at

    try:
        return value_at(term, point)
    except UndefinedError:
        return "undefined"
