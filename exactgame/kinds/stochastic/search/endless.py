"""Exact values where play may never stop: plans for both players that meet in the limit."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain

from exactgame.exact.leaves import map_leaves
from exactgame.exact.number_fields import MAX_DEGREE
from exactgame.exact.ordered import Rationals
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import atoms_of, simplified
from exactgame.exact.terms import Point, free_names, substitute, symbol
from exactgame.games.base import PLAYERS
from exactgame.kinds.stochastic.search import vanishing
from exactgame.kinds.stochastic.search.arenas import (
    SMALL,
    Arena,
    NotExactError,
    Play,
    chain_of,
    converted,
    discounted,
    field_at,
    numbers_in,
)
from exactgame.kinds.stochastic.search.chains import Chain
from exactgame.kinds.stochastic.search.elimination import formulas_for
from exactgame.kinds.stochastic.search.equations import all_recognised, from_values, solve_stopping
from exactgame.kinds.stochastic.search.guarantees import (
    Plan,
    Solved,
    Terms,
    agree,
    guarantee,
    limit,
    limits,
)
from exactgame.kinds.stochastic.search.iteration import plays_of
from exactgame.kinds.stochastic.search.recognition import log2, near
from exactgame.kinds.stochastic.search.stages import Outcome, entries, equalizer


def meeting(
    terms: Arena, offers: Iterable[Iterable[Plan]], mean: bool, point: Point
) -> Solved | None:
    """The first plans, one for each player, that secure the same amounts in the limit."""
    secured: tuple[list[tuple[Plan, Terms]], ...] = ([], [])
    pending = list(map(iter, offers))
    while any(plans := [next(own, None) for own in pending]):
        for player, plan in enumerate(plans):
            found = plan and _is_affordable(plan) and guarantee(terms, player, plan, mean, point)
            if plan and found and (amounts := limits(found.amounts, point)):
                secured[player].append((plan, amounts))
        for first, values in secured[0]:
            for second, others in secured[1]:
                if agree(values, others, point):
                    normal = {s: x if free_names(x) else value_at(x) for s, x in values.items()}
                    return Solved(normal, (first, second))
    return None


def solve_endless(terms: Arena, rational: Arena, mean: bool) -> Solved:
    tried = []
    for pair in vanishing.levels(rational, mean):
        offers = [list(vanishing.candidates(pair, player, mean)) for player in PLAYERS]
        if not mean and (values := _limits_of(pair)) and (stage := from_values(terms, values, {})):
            offers = [[plan, *own] for plan, own in zip(stage.plans, offers, strict=True)]
        if all(offers) and offers not in tried:
            if found := meeting(terms, offers, mean, {}):
                return found
            tried.append(offers)
        if len(terms) > 8 and pair[1].bits >= vanishing.LEVELS[2]:
            break
    if not mean and all(outcome.kernel[0][1:] == [] for outcome in pair[1].outcomes.values()):
        require_convergence(rational, *(plays_of(pair[1].outcomes, player) for player in PLAYERS))
    raise NotExactError("the limit of the discounted values was not recognised")


def _limits_of(pair: tuple[vanishing.Level, vanishing.Level]) -> Terms | None:
    """The numbers to which the discounted totals seem to tend."""
    rough, fine = ({s: outcome.value for s, outcome in level.outcomes.items()} for level in pair)
    error = max(abs(rough[state] - fine[state]) for state in fine)
    bits = min(int(-1.8 * log2(error)) if error else pair[1].bits, pair[1].bits)
    degree = math.prod(len(outcome.kernel[0]) for outcome in pair[1].outcomes.values())
    found = dict(all_recognised(fine, bits, min(degree, MAX_DEGREE))) if bits > 32 else {}
    return found if len(found) == len(fine) else None


def solve_endless_in_parameters(
    terms: Arena, arena: Arena, field: Rationals, mean: bool, point: Point
) -> Solved:
    """From the kernels near the discount 1: for the total without it, and for the mean with it."""
    pairs = vanishing.levels(near(arena, field, point, 1_000), mean)
    pair = [next(pairs), next(pairs)][-1]
    offers: list[list[Plan]] = [[], []]
    if mean:
        there = {**point, SMALL: vanishing.TINY}
        wider = field_at([*numbers_in(terms), symbol(SMALL)], there)
        slowed = discounted(converted(terms, wider.number), wider.number(symbol(SMALL)), mean)
        for player, plan in enumerate(_in_small(converted(slowed, wider.term), point).plans):
            ends = {s: tuple(limit(x, point) or 0 for x in mix) for s, mix in plan.mixes.items()}
            offers[player] += [Plan(ends), Plan(plan.mixes, 1)]
    elif found := from_values(terms, formulas_for(terms, pair[1].outcomes, point), point):
        for player, plan in enumerate(found.plans):
            offers[player] += [plan, _on_kernels(terms, found, pair[1].outcomes, player, point)]
            for other in vanishing.candidates(pair, player, mean, places=1):
                offers[player] += [_with_tails(plan, other, point)] * other.is_limit
    sampled = (vanishing.candidates(pair, player, mean) for player in PLAYERS)
    if found := meeting(terms, map(chain, offers, sampled), mean, point):
        return found
    raise NotExactError("no formulas were found for a game that may never stop")


def _with_tails(plan: Plan, other: Plan, point: Point) -> Plan:
    """The plan, with the other's vanishing weights."""
    mixes = {}
    for state, mix in plan.mixes.items():
        tails = [x if limit(x, point) == 0 else 0 for x in other.mixes[state]]
        pairs = zip(mix, tails, strict=True)
        mixes[state] = tuple(simplified(x * (1 - sum(tails)) + tail) for x, tail in pairs)
    return Plan(mixes)


def _on_kernels(
    terms: Arena, found: Solved, outcomes: Mapping[int, Outcome], player: int, point: Point
) -> Plan:
    """Where a stage has several solutions, the one to which the discounted ones tend."""
    field = field_at([*numbers_in(terms), *found.values.values()], point)
    values = {state: field.number(value) for state, value in found.values.items()}
    mixes = dict(found.plans[player].mixes)
    for state, stage in converted(terms, field.number).items():
        if mix := equalizer(entries(stage, values), outcomes[state], player):
            mixes[state] = tuple(map(field.term, mix))
    return Plan(mixes)


def _in_small(terms: Arena, point: Point) -> Solved:
    """A game with the discount 1 - t, in which t is for the moment one more parameter."""
    name = symbol("loss'")
    renamed = converted(terms, lambda term: substitute(term, {SMALL: name}))
    field = field_at(list(numbers_in(renamed)), there := {**point, name.name: vanishing.TINY})
    found = solve_stopping(renamed, converted(renamed, field.number), field, there)
    first, second = map_leaves(lambda x: substitute(x, {name.name: symbol(SMALL)}), found.plans)
    return Solved({}, (first, second))


def require_convergence(arena: Arena, first: Play, second: Play) -> None:
    """Raise `Diverges` if these strategies, which seem the best, keep paying for ever."""
    walk = Chain(chain_of(arena, first, second), False)
    for part in filter(walk.is_closed, walk.parts):
        if paying := [state for state in part if walk.rewards[state] != 0]:
            raise vanishing.Diverges(paying[0])


def _is_affordable(plan: Plan) -> bool:
    """Formulas in t and in several irrational numbers grow too fast."""
    atoms = set(atoms_of(*(weight for mix in plan.mixes.values() for weight in mix)))
    return not plan.is_limit or sum(not atom.names for atom in atoms) < 2
