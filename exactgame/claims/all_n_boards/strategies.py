"""The verdict on what one strategy guarantees for every number of rounds."""

from dataclasses import replace
from typing import Any

from exactgame.checking.board.fading import flow_fault
from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.outcomes import Outcome
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import Point, first_failure
from exactgame.checking.replies import NotAStrategyError
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.errors import UndefinedError
from exactgame.exact.points import value_at
from exactgame.exact.printing import term_text
from exactgame.exact.spans import Span
from exactgame.exact.terms import Expr, Term, free_names, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import point_text
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.kinds.board.kind import KIND
from exactgame.kinds.board.proofs import proof
from exactgame.report.document import Line

MAX_PLAYED = 200
VERBS = ("earns at least ", "concedes at most ")


def judge_guarantee(game: BoardGame, player: int, mixture: Mixture, amount: Term) -> Finding:
    outcome = check_guarantee(game, player, mixture, amount)
    if outcome.failure is not None:
        return refutation(game, player, mixture, amount, outcome)
    if outcome.obstacle is not None:
        return undecided(unsettled(game, *outcome.obstacle))
    return _secured(game, player, amount, outcome)


def _secured(game: BoardGame, player: int, amount: Term, outcome: Outcome) -> Finding:
    return proved(
        (
            "It ",
            VERBS[player],
            amount,
            (" against every reply, for each ", symbol(min(game.integers)), " of the claim."),
        ),
        details=proof(game, player, outcome),
    )


def judge_flow(game: BoardGame, player: int, flow: FadingFlow, amount: Term) -> Finding:
    """If its potentials do not prove the claim, the flow is played where they first fail."""
    outcome = check_guarantee(game, player, flow, amount)
    if outcome.obstacle is None:
        return _secured(game, player, amount, outcome)
    rounds, (n, reason) = Rounds.of(game), outcome.obstacle
    point: Any = first_failure(domain_of(game), False, rounds.name, Span(n))
    length = point and rounds.at(point[rounds.name])
    playable = length and length <= MAX_PLAYED and flow.served.between(length, length)
    if playable and game.parameters == game.integers and not flow_fault(game, player, flow):
        there = game.restrict(Span(point[rounds.name], point[rounds.name]).condition(rounds.name))
        finding = judge_guarantee(
            there, player, flow.mixture(board_at(game, point), player), amount
        )
        if finding.verdict == "refuted":
            return finding
    return undecided(f"The stored proof fails: {reason}.")


def unsettled(game: BoardGame, n: int, reason: str) -> str:
    name = min(game.integers)
    return f"Nothing fails below {name} = {n}, which is no proof: {reason}."


def board_at(game: BoardGame, point: Point) -> BoardGame:
    """The game at a point, which may be irrational."""
    return replace(game.map_terms(lambda term: value_at(term, point)), where=True)


def whole_point(game: BoardGame, point: Point, *terms: Term) -> Point:
    """The point with n first. A name that it leaves out does not matter, and is taken as 0."""
    names = sorted(
        game.parameters | free_names(*terms) | point.keys(),
        key=lambda name: (name not in game.integers, name),
    )
    return {name: point.get(name, 0) for name in names}


def place(game: BoardGame, point: Point, least: bool) -> str:
    """`At n = 40, the least n at which it fails, `."""
    name = min(game.integers)
    rank = f"the least {name} at which it fails" if least else f"though a smaller {name} may do"
    return f"At {point_text(point)}, {rank}, "


def witness(point: Point) -> dict[str, Json]:
    return {name: term_text(value) for name, value in point.items()}


def refutation(
    game: BoardGame, player: int, mixture: Mixture, amount: Term, outcome: Outcome, noun: str = ""
) -> Finding:
    """Say how the strategy fails, by playing the game at that point. `noun` names the amount."""
    found: Any = outcome.failure
    point = whole_point(game, found, amount, *mixture.values())
    least = outcome.obstacle is None or outcome.obstacle[0] >= found[min(game.integers)]
    lead, at = place(game, point, least), witness(point)
    try:
        weights = {text: value_at(weight, point) for text, weight in mixture.items()}
        board, bound = board_at(game, point), value_at(amount, point)
        if any(isinstance(term, Expr) for term in (*board.terms(), *weights.values())):
            return refuted(lead, "it is no strategy that secures ", noun, bound, ".", at=at)
        best = KIND.best_reply(board, player, weights)
    except UndefinedError as error:
        return refuted(lead, f"a formula has no value: {error}.", at=at)
    except NotAStrategyError as error:
        return refuted(lead, f"this is not a strategy: {error}.", at=at)
    verb = ("it earns only ", "it concedes ")[player]
    reason: Line = (lead, verb, best.payoff, f" against {best.reply}, and not ", noun, bound, ".")
    more: dict[str, Json] = {"value": term_text(bound)} if noun else {}
    return refuted(reason, at=at, reply=best.reply, payoff=term_text(best.payoff), **more)
