"""Solve the opponent's decision process, to prove or refute what a strategy is said to secure."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Family, Secures
from exactgame.checking.stochastic.certificates import (
    Certificate,
    Refutation,
    confirms,
    formulas_in,
    is_mixture,
    process_of,
)
from exactgame.checking.stochastic.processes import Move, end_components
from exactgame.errors import UndefinedError
from exactgame.exact.points import complement, defined, holds_at, value_at
from exactgame.exact.terms import Point, Term, all_of, free_names, make, symbol
from exactgame.games.stochastic.game import Stationary, StochasticGame
from exactgame.kinds.stochastic.search.arenas import field_at
from exactgame.kinds.stochastic.search.chains import Reply, best_reply
from exactgame.kinds.stochastic.search.guarantees import totals
from exactgame.kinds.stochastic.search.pieces import named
from exactgame.kinds.stochastic.search.regions import MAX_REGIONS, Recorder, sample


def hints_of(
    game: StochasticGame, where: Term, player: int, strategy: Stationary, amount: Term
) -> Iterator[Certificate | Refutation]:
    """Certificates for regions that cover the condition, until one point refutes the strategy."""
    rest = all_of(checker_of(game).domain, where)
    terms = [amount, rest, *strategy.promises.values(), *chain(*strategy.mixes.values())]
    names = game.parameters | free_names(*terms)
    for _ in range(MAX_REGIONS):
        if (point := sample(rest, names)) is None:
            return
        try:
            yield (hint := _at(game, player, strategy, amount, point))
        except (NotAStrategyError, UndefinedError):
            yield (hint := Refutation(point, game.states[game.start].name))
        if isinstance(hint, Refutation):
            return
        rest = all_of(rest, complement(hint.where))


def _at(
    game: StochasticGame, player: int, strategy: Stationary, amount: Term, point: Point
) -> Certificate | Refutation:
    goals = [(game.states[game.start].name, amount), *strategy.promises.items()]
    terms = formulas_in(game, strategy.mixes, (goal for _, goal in goals))
    field, sign, mean = field_at(terms, point), 1 - 2 * player, game.criterion == "average"
    if not holds_at(all_of(*map(defined, terms)), point) or not all(
        is_mixture(list(map(field.number, mix))) for mix in strategy.mixes.values()
    ):
        raise NotAStrategyError
    process = process_of(game, player, strategy.mixes, (name for name, _ in goals), field)
    reply = best_reply(process, not end_components(process))
    wanted = [(game.positions[name], sign * field.number(goal)) for name, goal in goals]

    def terms_of(numbers: dict[int, object] | None, factor: int, there: bool) -> dict[str, Term]:
        found = {k: field.term(factor * x) for k, x in (numbers or {}).items()}  # type: ignore[operator]
        return named(game, {k: value_at(x, point) for k, x in found.items()} if there else found)

    for k, goal in wanted:
        gain = reply.gains[k]
        if gain < goal if mean else gain < 0 or (gain == 0 and reply.biases[k] < goal):
            turned, reached = _turned(process, reply, k)
            amounts = turned.gains if mean else totals(reached, turned, 1 - goal)
            proof = Certificate(
                terms_of(amounts, -sign, True), terms_of(turned.biases, -sign, True)
            )
            return Refutation(point, game.states[k].name, named(game, turned.choices), proof)
    amounts = reply.gains if mean else totals(process, reply, max(goal for _, goal in wanted))
    proof = Certificate(
        terms_of(amounts, sign, False), terms_of(reply.biases if mean else {}, sign, False)
    )
    if not point:
        return proof
    if not confirms(game, player, strategy, amount, proof, recorder := Recorder(point)):
        return Refutation(point)
    return replace(proof, where=recorder.region(True))


def _turned(
    process: dict[int, list[Move]], reply: Reply, start: int
) -> tuple[Reply, dict[int, list[Move]]]:
    """The reply and its chain from a state on, with the opponent's own rewards."""
    reached, waiting = {}, [start]
    while waiting:
        if (k := waiting.pop()) not in reached:
            move = process[k][reply.choices[k]]
            reached[k] = [Move(-move.reward, {t: p for t, p in move.chances.items() if p > 0})]
            waiting += reached[k][0].chances
    gains, biases = ({k: -numbers[k] for k in reached} for numbers in reply[1:])
    return Reply({k: reply.choices[k] for k in reached}, gains, biases), reached


def family_hints(
    game: StochasticGame, where: Term, fact: Secures
) -> Iterator[Certificate | Refutation]:
    """Those for the members of a family."""
    family: Family = fact.strategy
    small = symbol(family.name)
    span = all_of(where, make("<", 0, small), make("<=", small, family.edge))
    amount = fact.amount + (small if fact.player else -small)
    return hints_of(game, span, fact.player, family.strategy, amount)
