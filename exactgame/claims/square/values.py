"""Claims about the value of a game on the unit square.

The game may have no value. So `value` needs a strategy for each player, `value_at_least` says
that player 1 can guarantee the amount, and `value_at_most` that player 2 can.
"""

from fractions import Fraction

from exactgame.checking.reals import counterexample
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.claims.square.evidence import Evidence
from exactgame.claims.square.securing import (
    no_amount,
    opening,
    parameters_of,
    throughout,
    witness_of,
)
from exactgame.exact.points import Point, holds_at, value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, free_names, make
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.strategies import MAX_SHOWN, describe
from exactgame.report.document import Document, Line, Paragraph

_RELATIONS = {
    "value": ("==", "", "not ", (0, 1)),
    "value_at_least": (">=", "at least ", "which is less than ", (0,)),
    "value_at_most": ("<=", "at most ", "which is more than ", (1,)),
}
"""The comparison, its words if it is true and if it is false, and whose strategies prove it."""

SECURES = ("player 1 can make sure of ", "player 2 can hold the payoff to ")
NO_SOLUTION = (
    "To settle it, state an optimal strategy for each player in claims of the same file, "
    "or claim what a strategy guarantees."
)


def shown(game: SquareGame, player: int, strategy: Distribution, at: Point) -> Document:
    """A strategy at a point of the parameters, if it is short enough to show."""
    if strategy.densities or len(strategy.atoms) > MAX_SHOWN:
        return ()
    there = strategy.map_terms(lambda term: value_at(term, at))
    return [
        Paragraph(f"This strategy of player {player + 1} secures that:"),
        *describe(game, player, there),
    ]


def judge_value(evidence: Evidence, assertion: str, stated: Term) -> Finding:
    game = evidence.game
    op, true_words, false_words, _ = _RELATIONS[assertion]
    if finding := no_amount(game, stated):
        return finding
    for region, solved in evidence.cases:
        point = counterexample(all_of(game.where, region), make(op, solved.value, stated))
        if point is not None:
            at = parameters_of(game, point, stated)
            value, claimed = value_at(solved.value, at), value_at(stated, at)
            player = 0 if holds_at(make(">", value, claimed)) else 1
            return refuted(
                (opening(at, "the value is "), value, ", ", false_words, claimed, "."),
                details=shown(game, player, solved.strategies[player], at),
                value=term_text(value),
                **witness_of(at),
            )
    if evidence.open_point is not None:
        return _judge_by_bounds(evidence, assertion, stated)
    reason = (stated, ": each player has a strategy that secures the value")
    return proved(
        "The value is ", true_words, reason, throughout(game.parameters | free_names(stated))
    )


def _judge_by_bounds(evidence: Evidence, assertion: str, stated: Term) -> Finding:
    """Judge the claim on the part of the domain where no exact solution is known."""
    game, players = evidence.game, _RELATIONS[assertion][3]
    at = parameters_of(game, evidence.open_point or {}, stated)
    claimed = value_at(stated, at)
    secured: Line = (
        ("Player 1 can make sure of ", "Player 2 can hold the payoff to ")[players[0]],
        stated,
    )
    if len(players) == 2:
        secured = ("The value is ", stated, ": each player has a strategy that secures it")
    success = proved(secured, throughout(game.parameters | free_names(stated)))
    if all(evidence.secured(p, stated, evidence.stated[p]) for p in players):
        return success
    tolerance = None
    for _ in range(3 - len(players)):
        bounds, strategies = evidence.bounds_at(at, tolerance)
        for player in (1 - p for p in players):
            if holds_at(make("><"[player], bounds[player], claimed)):
                return refuted(
                    (opening(at, SECURES[player]), bounds[player], ", "),
                    (("which is more than ", "which is less than ")[player], claimed, "."),
                    details=shown(game, player, strategies[player], {}),
                    **witness_of(at),
                )
        if all(evidence.secured(p, stated, [strategies[p], *evidence.stated[p]]) for p in players):
            return success
        if isinstance(gap := bounds[1] - bounds[0], Expr) or not gap:
            break
        tolerance = Fraction(gap, 8)
    if assertion == "value" and evidence.symmetric:
        if (point := counterexample(game.where, make("==", stated, 0))) is not None:
            at = parameters_of(game, point, stated)
            reason = "the game is symmetric, so it has the value 0 or none, and not "
            return refuted(opening(at, reason), value_at(stated, at), ".", **witness_of(at))
        return undecided("The game is symmetric, so its value is 0 if it has one. ", NO_SOLUTION)
    return undecided(only_bounds(at, bounds), NO_SOLUTION)


def only_bounds(at: Point, bounds: tuple[Term, Term]) -> Line:
    """What is known where the solver has no general answer."""
    if bounds[0] == bounds[1]:
        return (
            opening(at, "the claim holds, "),
            "but no formulas were found that solve the game near there. ",
        )
    between = (bounds[0], " and ", bounds[1], ". ")
    return (
        opening(at, "no exact solution was found, and the value, if there is one, lies between "),
        between,
    )
