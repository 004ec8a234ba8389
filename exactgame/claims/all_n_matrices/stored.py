"""Check a stored answer about a formula matrix again, with no search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactgame.checking.cases.templates import (
    Outcome,
    Step,
    condition_step,
    guarantee_steps,
    whole_names,
)
from exactgame.checking.cases.written import best_reply_at
from exactgame.checking.replies import NotAStrategyError, holds
from exactgame.claims.all_n_matrices.settling import Settling, reals_at, strategy_wording
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, any_of, evaluate
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.mixtures import read_mixture
from exactgame.kinds.formula.proofs import scope, setting, theorem_proofs
from exactgame.kinds.formula.search.discovery import Theorem
from exactgame.kinds.formula.search.domains import Point, domain_of, has_point, pinned
from exactgame.kinds.formula.search.samples import MAX_CHOICES, choices_at
from exactgame.report.document import Line
from exactgame.solvers.conditions import parts_of


def recheck(game: FormulaGame, answer: Field) -> Iterator[tuple[Line, Finding]]:
    """Each piece's strategies must secure its value, and the pieces must leave only `uncovered`."""
    theorems = [_read(game, piece) for piece in answer["pieces"].items()]
    uncovered = answer["uncovered"].condition()
    if answer.get("excluded", False).condition() is not False:
        raise answer["excluded"].error("an answer for all n excludes nothing")
    first = True
    for theorem in theorems:
        finding = _judge(game, theorem)
        if finding.verdict == "proved" and theorem.point is None:
            details = [*(setting(game) if first else ()), *theorem_proofs(game, [theorem])]
            finding, first = replace(finding, details=details), False
        yield ("the piece for ", theorem.where), finding
    yield "the pieces cover the domain", _judge_cover(game, theorems, uncovered)
    if "conjecture" in answer:
        yield "the conjecture", _judge_conjecture(game, theorems, answer["conjecture"])


def _read(game: FormulaGame, piece: Field) -> Theorem:
    where, strategies = piece["where"].condition(), piece["strategies"].items(2)
    first, second = (read_mixture(game, player, strategies[player]) for player in PLAYERS)
    point: Point = {
        part.args[0].name: part.args[1]
        for part in parts_of(where, "and")
        if isinstance(part, Expr)
        and isinstance(part.args[0], Expr)
        and type(part.args[-1]) is int
        and part.op == "=="
    }
    small = point.keys() == game.parameters and where == pinned(point)
    small = small and choices_at(game, point) <= MAX_CHOICES
    return Theorem(where, piece["value"].term(), (first, second), point if small else None)


def _judge(game: FormulaGame, theorem: Theorem) -> Finding:
    where, value = theorem.where, theorem.value
    if not has_point(where, whole_names(game)):
        return undecided("No point was found that satisfies its condition.")
    for player in PLAYERS:
        if objection := _objection(game, theorem, player):
            return replace(
                objection, reason=(f"Player {player + 1}'s strategy: ", objection.reason)
            )
    return proved("The value is ", value, " ", scope(where), ": each strategy secures it.")


def _objection(game: FormulaGame, theorem: Theorem, player: int) -> Finding | None:
    mixture = theorem.mixtures[player]

    def check_at(point: Point) -> Finding:
        if point.keys() != game.parameters:
            return undecided()
        try:
            best = best_reply_at(game, player, mixture, point)
        except NotAStrategyError as error:
            return refuted(f"This is not a strategy: {error}.")
        value = evaluate(theorem.value, point)
        if holds(player, best.payoff, value):  # type: ignore[arg-type]
            return proved()
        outcome = (f"Against {best.reply} the payoff is ", best.payoff, ", and not ", value, ".")
        return refuted(outcome, reply=best.reply, payoff=term_text(best.payoff))

    if theorem.point is not None:
        finding = check_at(theorem.point)
        return None if finding.verdict == "proved" else finding
    steps = guarantee_steps(game, theorem.where, player, mixture, theorem.value)
    return Settling(game, steps, strategy_wording(game, player), check_at).objection()


def _judge_cover(game: FormulaGame, theorems: Sequence[Theorem], uncovered: Term) -> Finding:
    def wording(step: Step, result: Outcome, point: Point) -> Finding:
        take, at = reals_at(game, point)
        return refuted(
            take, "No piece covers that point, and it is not listed as uncovered.", at=at
        )

    step = condition_step(domain_of(game), any_of(*(each.where for each in theorems), uncovered))
    if objection := Settling(game, [step], wording, lambda _: undecided()).objection():
        return objection
    if uncovered is not False:
        return undecided("The answer leaves the game open ", scope(uncovered), ".")
    return proved("Every point lies in a piece.")


def _judge_conjecture(game: FormulaGame, theorems: Sequence[Theorem], stated: Field) -> Finding:
    def wording(step: Step, result: Outcome, point: Point) -> Finding:
        return refuted("It differs there from the answer's own piece.")

    where, value = stated["where"].condition(), stated["value"].term()
    steps = [
        Step("identity", all_of(each.where, where), each.value, "==", value) for each in theorems
    ]
    objection = Settling(game, steps, wording, lambda _: undecided()).objection()
    return objection or undecided("It agrees with the pieces, which does not prove it.")
