"""Claims that a strategy on the unit square is optimal, or the only optimal one."""

from collections.abc import Sequence
from dataclasses import replace

from exactgame.checking.reals import find_point
from exactgame.checking.square.guarantees import beating_reply, expected
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.claims.square.evidence import Evidence
from exactgame.claims.square.securing import (
    beaten,
    no_strategy,
    opening,
    parameters_of,
    throughout,
    witness_of,
)
from exactgame.claims.square.values import NO_SOLUTION, SECURES, only_bounds, shown
from exactgame.exact.parser import parse_term
from exactgame.exact.points import Point, value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, all_of, any_of, free_names, make, symbol
from exactgame.games.square import Atom, Choice, Distribution, SquareGame
from exactgame.kinds.square.search.exact import Solved


def judge_optimal(evidence: Evidence, player: int, strategy: Distribution) -> Finding:
    """A strategy is optimal if it secures the value, which an opposing strategy must prove."""
    game = evidence.game
    if finding := no_strategy(game, player, strategy):
        return finding
    for region, solved in evidence.cases:
        if finding := beaten(
            game.restrict(region), player, strategy, solved.value, "the value is "
        ):
            at = {name: parse_term(text) for name, text in finding.witness.get("at", {}).items()}
            witness = {**finding.witness, "value": term_text(value_at(solved.value, at))}
            return replace(
                finding, details=shown(game, player, solved.strategies[player], at), witness=witness
            )
    if evidence.open_point is not None:
        return _judge_by_bounds(evidence, player, strategy, evidence.open_point)
    values = {solved.value for _, solved in evidence.cases}
    value = (", ", *values, ",") if len(values) == 1 else ()
    names = (game.parameters | free_names(*strategy.terms())) - game.variables
    return proved("It secures the value", value, " against every reply", throughout(names))


def _judge_by_bounds(evidence: Evidence, player: int, strategy: Distribution, at: Point) -> Finding:
    game = evidence.game
    role = "in this symmetric game the value can only be "
    if evidence.symmetric and (finding := beaten(evidence.open_part, player, strategy, 0, role)):
        return finding
    bounds, _ = evidence.bounds_at(at)
    there = game.restrict(all_of(*(make("==", symbol(name), value) for name, value in at.items())))
    return beaten(there, player, strategy, bounds[player], SECURES[player]) or undecided(
        only_bounds(at, bounds), NO_SOLUTION
    )


def judge_only(evidence: Evidence, player: int, listed: Sequence[Distribution]) -> Finding:
    """An optimal strategy uses only best replies to any optimal strategy of the opponent.

    So if those are just the listed pure strategies, these are all the extreme optimal ones.
    """
    game = evidence.game
    for strategy in listed:
        if (finding := judge_optimal(evidence, player, strategy)).verdict != "proved":
            return finding
    if evidence.open_point is not None:
        return undecided("No exact solution was found.")
    for region, solved in evidence.cases if not any(each.densities for each in listed) else ():
        places = [atom.at for each in listed for atom in each.atoms]
        if missing := _another_optimum(game.restrict(region), player, solved, places):
            return missing
    pure = [each.atoms[0].at for each in listed if len(each.atoms) == 1 and not each.densities]
    ties = [
        (tie, solved.value)
        for region, solved in (evidence.cases if len(pure) == len(listed) else ())
        if (tie := _another_best_reply(game.restrict(region), player, solved, pure)) is not None
    ]
    for tie, value in ties:
        if missing := _unlisted_optimum(game, player, tie, value):
            return missing
    if len(pure) == len(listed) and not ties:
        return proved(
            "What is listed is optimal, and every other choice does worse against an optimal ",
            "strategy of the opponent, so no optimal strategy uses it",
            throughout(game.parameters),
        )
    return undecided(
        "What is listed is optimal. That nothing else is can be proved here only for pure ",
        "strategies that are the only best replies to an optimal strategy of the opponent.",
    )


def _unlisted_optimum(game: SquareGame, player: int, tie: Point, value: Term) -> Finding | None:
    """The refutation, if a best reply that is not listed is optimal itself."""
    at = parameters_of(game, tie)
    there = game.restrict(all_of(*(make("==", symbol(name), x) for name, x in at.items())))
    strategy = Distribution((Atom(tuple(tie[name] for name in game.names[player])),))
    if beating_reply(there, player, strategy, value) is not None:
        return None
    return refuted(
        opening(at, "the list is not complete: it lacks an optimal pure strategy."),
        details=shown(game, player, strategy, at),
        **witness_of(at),
    )


def _differs(choice: Sequence[Term], places: Sequence[Choice]) -> Term:
    return all_of(
        *(
            any_of(*(make("!=", a, b) for a, b in zip(choice, place, strict=True)))
            for place in places
        )
    )


def _another_optimum(
    game: SquareGame, player: int, solved: Solved, places: Sequence[Choice]
) -> Finding | None:
    """The refutation, if the known optimal strategy uses a point that no listed one does."""
    known = solved.strategies[player]
    new = (all_of(make(">", atom.weight, 0), _differs(atom.at, places)) for atom in known.atoms)
    if (point := find_point(all_of(game.where, any_of(*new)))) is None:
        return None
    at = parameters_of(game, point)
    return refuted(
        opening(at, "the list is not complete: an optimal strategy uses a point that it lacks. "),
        ("The value is ", value_at(solved.value, at), "."),
        details=shown(game, player, known, at),
        **witness_of(at),
    )


def _another_best_reply(
    game: SquareGame, player: int, solved: Solved, places: Sequence[Choice]
) -> Point | None:
    parts = expected(game, 1 - player, solved.strategies[1 - player], game.payoff)
    tie = make("==", make("+", *(make("*", *part) for part in parts)), solved.value)
    other = _differs(list(map(symbol, game.names[player])), places)
    return find_point(all_of(game.where, game.choices(player), other, tie))
