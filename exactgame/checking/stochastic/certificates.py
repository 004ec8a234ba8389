"""Certificates about a stationary strategy, and the conditions under which each is sound.

States go by name, and amounts are player 1's. `decide` says whether a condition on the parameters
holds. The checker has it say so only of what is true throughout its region.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.stochastic.processes import (
    Move,
    Process,
    bounds_average,
    bounds_total,
    replies,
    stage_of,
)
from exactgame.exact.ordered import Decide, Functions, Number, Rationals
from exactgame.exact.points import defined
from exactgame.exact.polynomials import Ring
from exactgame.exact.terms import Expr, Term, free_names, symbol
from exactgame.games.stochastic.game import Mix, Stationary, StochasticGame
from exactgame.running import tick

ByState: TypeAlias = Mapping[str, Term]
Mixes: TypeAlias = Mapping[str, Mix]


@dataclass(frozen=True, slots=True)
class Certificate:
    """What a strategy secures from each state, wherever `where` holds."""

    amounts: ByState
    biases: ByState = field(default_factory=dict)
    """For the criterion `average`, under which the amounts are the gains."""
    where: Term = True


@dataclass(frozen=True, slots=True)
class Refutation:
    """At the point, these pure choices keep the strategy from what it is to secure from a state."""

    point: Mapping[str, Term]
    state: str = ""
    choices: Mapping[str, int] = field(default_factory=dict)
    certificate: Certificate = Certificate({})
    """What the opponent secures by those choices, against this one strategy."""


@dataclass(frozen=True, slots=True)
class Limit:
    """For every small t > 0, the mixtures secure the amounts, which come within t of the limits.

    Under the criterion `average`, that is said of (1 - d) times the total with the discount
    d = 1 - t**rate.
    """

    name: str
    """What t is called."""
    mixes: Mixes
    amounts: ByState
    limits: ByState
    rate: int = 1


def field_of(terms: Iterable[Term], decide: Decide, small: str = "") -> Rationals:
    """The cheapest field that holds the terms."""
    if not (formulas := [term for term in terms if type(term) is Expr]):
        return Rationals()
    ring = Ring.of(*formulas)
    if not free_names(*formulas):
        from exactgame.exact.number_fields import field_with

        if found := field_with(ring.atoms):
            return found
    return Functions(ring, decide, small)


def formulas_in(game: StochasticGame, mixes: Mixes, *more: Iterable[Term]) -> list[Term]:
    groups = (game.terms(), *mixes.values(), *more)
    return list({term: None for group in groups for term in group if type(term) is Expr})


def is_mixture(mix: Sequence[Number]) -> bool:
    return all(weight >= 0 for weight in mix) and bool(sum(mix) == 1)


def process_of(
    game: StochasticGame,
    player: int,
    mixes: Mixes,
    starts: Iterable[str],
    scalars: Rationals,
    loss: Number = None,
) -> dict[int, list[Move]]:
    """The opponent's choices in each state that play can reach. `loss` is 1 less a new discount."""
    factors = (scalars.number(game.discount),) if loss is None else (1 - loss, loss)
    process: dict[int, list[Move]] = {}
    waiting = [game.positions[name] for name in starts]
    while waiting:
        if (k := waiting.pop()) not in process:
            tick()
            state = game.states[k]
            if len(mix := mixes.get(state.name, (1,))) != state.choices(player):
                raise NotAStrategyError(f"it says nothing of the state {state.name}")
            weights = list(map(scalars.number, mix))
            process[k] = replies(stage_of(state, scalars, *factors), player, weights)
            waiting += (t for move in process[k] for t, chance in move.chances.items() if chance)
    return {
        k: [Move(m.reward, {t: p for t, p in m.chances.items() if p}) for m in moves]
        if any(not p for m in moves for p in m.chances.values())
        else moves
        for k, moves in process.items()
    }


def _signed(
    game: StochasticGame, scalars: Rationals, sign: int, terms: ByState
) -> dict[int, Number]:
    return {game.positions[name]: sign * scalars.number(term) for name, term in terms.items()}


def _bounds(
    game: StochasticGame, process: Process, proof: Certificate, scalars: Rationals, sign: int
) -> bool:
    amounts, biases = (_signed(game, scalars, sign, x) for x in (proof.amounts, proof.biases))
    if not process.keys() <= amounts.keys():
        return False
    if game.criterion == "total":
        return bounds_total(process, amounts)
    return process.keys() <= biases.keys() and bounds_average(process, amounts, biases)


def _field(terms: Sequence[Term], decide: Decide) -> Rationals | None:
    """Their field, if each has a value."""
    conditions = dict.fromkeys(map(defined, terms))
    return field_of(terms, decide) if all(c is True or decide(c) for c in conditions) else None


def _are_mixtures(mixes: Mixes, number: Callable[[Term], Number]) -> bool:
    return all(is_mixture(list(map(number, mix))) for mix in mixes.values())


def confirms(
    game: StochasticGame,
    player: int,
    strategy: Stationary,
    amount: Term,
    proof: Certificate,
    decide: Decide,
) -> bool:
    """Whether it is a strategy, and the certificate shows that it keeps its amount and promises."""
    goals = [(game.states[game.start].name, amount), *strategy.promises.items()]
    given = (x for _, x in goals), proof.amounts.values(), proof.biases.values()
    scalars = _field(formulas_in(game, strategy.mixes, *given), decide)
    if scalars is None or not _are_mixtures(strategy.mixes, scalars.number):
        return False
    process = process_of(game, player, strategy.mixes, (name for name, _ in goals), scalars)
    sign, number = 1 - 2 * player, scalars.number
    return _bounds(game, process, proof, scalars, sign) and all(
        proof.amounts[name] is goal or sign * (number(proof.amounts[name]) - number(goal)) >= 0
        for name, goal in goals
    )


def refutes(
    game: StochasticGame, player: int, mixes: Mixes, goal: Term, hint: Refutation, decide: Decide
) -> bool:
    """Whether, from the hint's state, its choices hold the mixtures to less than the goal."""
    proof = hint.certificate
    terms = formulas_in(game, mixes, [goal], proof.amounts.values(), proof.biases.values())
    if (scalars := _field(terms, decide)) is None or isinstance(scalars, Functions):
        return False  # There, a chance that is not identically zero might still be zero.
    process, sign = process_of(game, player, mixes, [hint.state], scalars), 2 * player - 1
    chosen = {k: moves[hint.choices.get(game.states[k].name, 0)] for k, moves in process.items()}
    chain, waiting = {}, [game.positions[hint.state]]
    while waiting:
        if (k := waiting.pop()) not in chain:
            chain[k] = [Move(-chosen[k].reward, chosen[k].chances)]
            waiting += chosen[k].chances
    return _bounds(game, chain, proof, scalars, sign) and bool(
        sign * (scalars.number(proof.amounts[hint.state]) - scalars.number(goal)) > 0
    )


def approaches(game: StochasticGame, player: int, hint: Limit, decide: Decide) -> bool:
    """Whether the player can come as near as they like to each of the limits.

    Finitely many comparisons each hold for all small t, so all hold together. For the total, that
    is the claim. For the average, the discounted values then tend to at least the limits, and what
    they tend to is the value of the mean payoff (Mertens and Neyman, 1981).
    """
    small, sign = symbol(hint.name), 1 - 2 * player
    if hint.name in game.parameters | free_names(*hint.limits.values()) or hint.rate < 1:
        return False
    terms = formulas_in(game, hint.mixes, hint.amounts.values(), hint.limits.values(), [small])
    scalars = Functions(Ring.of(*terms), decide, hint.name)
    if not all(scalars.decide(defined(x)) for x in (*scalars.ring.atoms, *hint.limits.values())):
        return False
    if not all(scalars.has_value(scalars.number(x)) for x in terms):
        return False
    loss = scalars.number(small**hint.rate) if game.criterion == "average" else None
    process = process_of(game, player, hint.mixes, hint.limits, scalars, loss)
    amounts, limits = (_signed(game, scalars, sign, x) for x in (hint.amounts, hint.limits))
    return (
        _are_mixtures(hint.mixes, scalars.number)
        and process.keys() <= amounts.keys()
        and bounds_total(process, amounts)
        and all(amounts[k] + scalars.number(small) >= limit for k, limit in limits.items())
    )
