"""Claims about a finite game whose data are numbers, and its stored answers."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgame.answers.base import Options
from exactgame.answers.numeric import Solution, solve
from exactgame.checking.replies import BestReply, NotAStrategyError, holds
from exactgame.claims.model import Claim, Finding, proved, refuted, undecided
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import leaves
from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Expr
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Document, Line, Paragraph


class _IrrationalError(UndecidedError):
    def __init__(self) -> None:
        super().__init__("a number in it is not rational")


def judge(claim: Claim) -> Finding:
    game = claim.game
    assert isinstance(game, FiniteGame)
    try:
        finding = _judge(game, claim)
    except _IrrationalError:
        from exactgame.claims import parametric

        return parametric.judge(claim)
    remarks = finite_kind_of(game).remarks(game)
    if remarks.data.get("recall") == "imperfect":
        reason = (finding.reason, " This is in mixed strategies, as recall is imperfect.")
        return replace(finding, reason=reason, details=[*remarks.document, *finding.details])
    return finding


def _amount(stated: Field) -> Fraction:
    if isinstance(term := stated.term(), Expr):
        raise _IrrationalError
    return Fraction(term)


def _strategy(game: FiniteGame[Any], player: int, data: Field) -> Any:
    strategy = finite_kind_of(game).read_strategy(game, player, data)
    if Expr in map(type, leaves(strategy)):
        raise _IrrationalError
    return strategy


def _judge(game: FiniteGame[Any], claim: Claim) -> Finding:
    match claim.assertion:
        case "optimal":
            return _judge_optimal(game, claim.player, claim.stated)
        case "guarantees":
            strategy = claim.table["strategy"]
            return _judge_guarantee(game, claim.player, strategy, _amount(claim.stated))
        case "extreme":
            from exactgame.claims import extreme

            return extreme.judge(claim)
    return _judge_value(game, claim)


def _judge_value(game: FiniteGame[Any], claim: Claim) -> Finding:
    stated = _amount(claim.stated)
    solution = solve(game, Options())
    value = solution.value
    true, relation = {
        "value": (value == stated, "not "),
        "value_at_least": (value >= stated, "which is less than "),
        "value_at_most": (value <= stated, "which is more than "),
    }[claim.assertion]
    if true:
        return proved("The value is ", value, ": each player has a strategy that secures it.")
    player = 0 if value > stated else 1
    return refuted(
        ("The value is ", value, ", ", relation, stated, "."),
        details=_optimal_strategy(solution, player),
        value=number_text(value),
    )


def _optimal_strategy(solution: Solution, player: int) -> Document:
    game, strategy = solution.game, solution.strategies[player]
    lead = Paragraph(f"This strategy of player {player + 1} secures the value:")
    return [lead, *finite_kind_of(game).describe_strategy(game, player, strategy)]


def _outcome(player: int, best: BestReply) -> Line:
    verb = ("it earns only ", "it concedes ")[player]
    return (f"against {best.reply} ", verb, best.payoff)


def _judge_optimal(game: FiniteGame[Any], player: int, data: Field) -> Finding:
    kind = finite_kind_of(game)
    try:
        strategy = _strategy(game, player, data)
        best = kind.best_reply(game, player, strategy)
    except NotAStrategyError as error:
        details = _optimal_strategy(solve(game, Options()), player)
        return refuted(f"This is not a strategy: {error}.", details=details)
    if reason := kind.open_question(game, player, strategy):
        return undecided(reason)
    solution = solve(game, Options())
    if holds(player, best.payoff, solution.value):
        return proved("It secures the value, ", solution.value, ", against every reply.")
    return refuted(
        ("It is not optimal: ", _outcome(player, best), ", and the value is ", solution.value),
        (", so it can be exploited by ", abs(best.payoff - solution.value), "."),
        details=_optimal_strategy(solution, player),
        reply=best.reply,
        payoff=number_text(best.payoff),
        value=number_text(solution.value),
    )


def _judge_guarantee(
    game: FiniteGame[Any], player: int, data: Field, amount: Fraction, hint: Field | None = None
) -> Finding:
    kind = finite_kind_of(game)
    try:
        best = kind.best_reply(game, player, _strategy(game, player, data), hint)
    except NotAStrategyError as error:
        return refuted(f"This is not a strategy: {error}.")
    if holds(player, best.payoff, amount):
        verb = ("It earns at least ", "It concedes at most ")[player]
        return proved(verb, best.payoff, " against every reply.")
    return refuted(
        ("It does not secure ", amount, ": ", _outcome(player, best), "."),
        reply=best.reply,
        payoff=number_text(best.payoff),
    )


def recheck(game: FiniteGame[Any], answer: Field) -> Iterator[tuple[str, Finding]]:
    """Each strategy must secure the stored value. Together they prove it, with no solver."""
    value = Fraction(answer["value"].number())
    strategies = answer["strategies"].items(2)
    hints = answer.get("hints", [None, None]).items(2)
    for player in PLAYERS:
        hint = None if hints[player].data is None else hints[player]
        finding = _judge_guarantee(game, player, strategies[player], value, hint)
        if finding.verdict == "refuted":
            true = solve(game, Options()).value
            reason = (finding.reason, " The value is ", true, ".")
            finding = Finding(
                "refuted", reason, (), {**finding.witness, "value": number_text(true)}
            )
        yield f"player {player + 1}'s strategy secures the value", finding
    remarks = finite_kind_of(game).remarks(game).data
    facts: dict[str, object] = {"absent_minded": [], **remarks}
    for key, fact in facts.items():
        if key in answer and answer[key].data != fact:
            yield key, refuted(f"It should be {fact}.")
    if "recall" in answer and "recall" not in remarks:
        yield "recall", undecided("This has no place in such an answer, and was not checked.")
    if answer.entries().keys() - {
        "format",
        "game",
        "value",
        "strategies",
        "hints",
        "parameters",
        *remarks,
    }:
        from exactgame.claims import extreme

        yield from extreme.recheck(game, answer)
