"""Exact values, one strongly connected part after another.

With free parameters all is worked out in formulas, and compared at one point. The result is then
right in some region round that point.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import bounds_total, stage_of
from exactgame.exact.number_fields import MAX_DEGREE, NumberField
from exactgame.exact.ordered import Functions, Number, Rationals
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Expr, Point, Term, free_names, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.graphs import parts
from exactgame.kinds.stochastic.search import vanishing
from exactgame.kinds.stochastic.search.arenas import (
    SMALL,
    Arena,
    NotExactError,
    Play,
    against,
    arena_of,
    chain_of,
    converted,
    discounted,
    field_at,
    folded,
    numbers_in,
    surely_stops,
    takes_turns,
)
from exactgame.kinds.stochastic.search.chains import Chain
from exactgame.kinds.stochastic.search.elimination import formulas_for
from exactgame.kinds.stochastic.search.guarantees import (
    Plan,
    Terms,
    agree,
    guarantee,
    limit,
    limits,
)
from exactgame.kinds.stochastic.search.iteration import approximate, improve_in_turn, plays_of
from exactgame.kinds.stochastic.search.recognition import near, recognised
from exactgame.kinds.stochastic.search.stages import Outcome, entries, equalizer, solve_stage
from exactgame.running import progress

_FLOATS_FROM = 60
"""From this many states on, floats find the strategies from which exact work starts."""
_PRECISIONS = (192, 768, 3072)
_TINY = mpq(1, 2**40)


class Solved(NamedTuple):
    values: Terms
    plans: tuple[Plan, Plan]


def solve_at(game: StochasticGame, point: Point, floats: bool) -> Solved:
    field = field_at(known := list(game.terms()), point)
    if game.criterion == "average":
        return _returning(converted(arena_of(game, field), field.term), True, point, floats)
    numbers, values = dict[int, Number](), dict[int, Term]()
    plans: tuple[dict[int, tuple[Term, ...]], ...] = ({}, {})
    arcs = {
        k: {t for row in state.cells for cell in row for t, _ in cell.moves}
        for k, state in enumerate(game.states)
    }
    for part in parts(arcs):
        discount = field.number(game.discount)
        arena = {k: stage_of(game.states[k], field, discount) for k in part}
        if len(part) == 1 and (k := part[0]) not in arcs[k]:
            numbers[k], mixes, _ = solve_stage(entries(arena[k], numbers))
            values[k] = field.term(numbers[k])
            for plan, mix in zip(plans, mixes, strict=True):
                plan[k] = tuple(map(field.term, mix))
        else:
            found = _returning(
                converted(folded(arena, part, numbers), field.term), False, point, floats
            )
            values |= found.values
            for plan, more in zip(plans, found.plans, strict=True):
                plan |= more.mixes
            if new := [value for value in found.values.values() if isinstance(value, Expr)]:
                field = field_at(known := known + new, point)
            numbers |= {k: field.number(values[k]) for k in (values if new else part)}
        if len(values) % 256 == 0:
            progress(f"states solved: {len(values):,} of {len(game.states):,}")
    return Solved(values, (Plan(plans[0]), Plan(plans[1])))


def _returning(terms: Arena, mean: bool, point: Point, floats: bool) -> Solved:
    """An arena of terms in which play can return."""
    field = field_at(list(numbers_in(terms)), point)
    arena = converted(terms, field.number)
    stops = surely_stops(arena)
    if mean and stops:
        first = (
            Plan({s: (1, *[0] * (len(stage[0] if p else stage) - 1)) for s, stage in arena.items()})
            for p in PLAYERS
        )
        return Solved(dict.fromkeys(arena, 0), (next(first), next(first)))
    if takes_turns(arena):
        return _in_turn(terms, arena, field, stops, mean, point, floats)
    if stops:
        return _stopping(terms, arena, field, point)
    if free_names(*numbers_in(terms)):
        return _endless_in_parameters(terms, arena, field, mean, point)
    return _endless(terms, near(arena, field, point, 4 * vanishing.LEVELS[-1]), mean)


def _plan(play: Play, field: Rationals) -> Plan:
    return Plan({state: tuple(map(field.term, mix)) for state, mix in play.items()})


def _in_turn(
    terms: Arena,
    arena: Arena,
    field: Rationals,
    stops: bool,
    mean: bool,
    point: Point,
    floats: bool,
) -> Solved:
    """Pure strategies that are optimal for all discounts near 1 are optimal without one."""
    turns, attempts = None, [0] if stops else [_TINY, _TINY**4, _TINY**16]
    if floats and type(field) is Rationals and len(arena) >= _FLOATS_FROM:
        size = max(map(abs, numbers_in(arena)))
        if size < 2**500:
            rough = converted(discounted(arena, mpq(1, 10**8)), float)
            turns = improve_in_turn(rough, noise=float(size) * 1e-11)
            attempts = attempts if stops else [None, *attempts]
    for loss in attempts:
        if loss is not None:
            turns = improve_in_turn(discounted(arena, loss) if loss else arena, turns)
        assert turns
        plays = [turns.play(arena, player) for player in PLAYERS]
        plans = _plan(plays[0], field), _plan(plays[1], field)
        if mean:
            if found := _meeting(terms, [plans[:1], plans[1:]], mean, point):
                return found
        elif (values := turns.values if stops else _saddle(arena, *plays)) is not None:
            return Solved({state: field.term(x) for state, x in values.items()}, plans)
    walk = Chain(chain_of(arena, *plays), False)
    for part in filter(walk.is_closed, walk.parts) if not mean else ():
        if paying := [state for state in part if walk.rewards[state] != 0]:
            raise vanishing.Diverges(paying[0])
    raise NotExactError("no pure stationary strategies were shown to be optimal")


def _saddle(arena: Arena, first: Play, second: Play) -> Mapping[int, Number] | None:
    """The totals of two strategies against each other, if each secures them."""
    walk = Chain(chain_of(arena, first, second), False)
    values = walk.evaluate(walk.rewards)[1]
    turned = {state: -value for state, value in values.items()}
    fits = bounds_total(against(arena, 0, first), values)
    return values if fits and bounds_total(against(arena, 1, second), turned) else None


def _from_values(terms: Arena, values: Terms, point: Point) -> Solved | None:
    """The one-stage solutions, if the values satisfy Shapley's equation."""
    field = field_at([*numbers_in(terms), *values.values()], point)
    if isinstance(field, Functions) and not free_names(*field.ring.atoms):
        return None
    numbers = {state: field.number(value) for state, value in values.items()}
    arena = converted(terms, field.number)
    outcomes = {state: solve_stage(entries(stage, numbers)) for state, stage in arena.items()}
    if not all(outcome.value == numbers[state] for state, outcome in outcomes.items()):
        return None
    return Solved(
        values, (_plan(plays_of(outcomes, 0), field), _plan(plays_of(outcomes, 1), field))
    )


def _stopping(terms: Arena, arena: Arena, field: Rationals, point: Point) -> Solved:
    """Shapley's equation has one solution. Its digits, or its kernels, suggest what it is."""
    start, degree = None, 1
    for bits in _PRECISIONS:
        outcomes = approximate(near(arena, field, point, bits), bits + 16, start=start)
        start = {state: outcome.value for state, outcome in outcomes.items()}
        degree = math.prod(len(outcome.kernel[0]) for outcome in outcomes.values())
        if degree == 1:
            walk = Chain(chain_of(arena, plays_of(outcomes, 0), plays_of(outcomes, 1)), True)
            values = {s: field.term(x) for s, x in walk.evaluate(walk.rewards)[1].items()}
        elif free_names(*numbers_in(terms)):
            values = dict(formulas_for(terms, outcomes, point))
        else:
            degree *= field.minimal.degree() if isinstance(field, NumberField) else 1
            values = dict(_recognised(start, bits, degree if degree <= MAX_DEGREE else 4))
        if len(values) == len(arena) and (found := _from_values(terms, values, point)):
            return found
        if degree > MAX_DEGREE and (len(arena) > 8 or bits > _PRECISIONS[0]):
            break
    shown = f"{degree:,}" if degree < 10**6 else "a million and more"
    raise NotExactError(f"the value is an algebraic number whose degree may be as high as {shown}")


def _recognised(
    numbers: Mapping[int, Number], bits: int, degree: int
) -> Iterator[tuple[int, Term]]:
    for state, number in numbers.items():
        if (term := recognised(number, bits, degree)) is None:
            return
        yield state, term


def _meeting(
    terms: Arena, offers: Iterable[Iterable[Plan]], mean: bool, point: Point
) -> Solved | None:
    """The first plans, one for each player, that secure the same amounts in the limit."""
    secured: tuple[list[tuple[Plan, Terms]], ...] = ([], [])
    pending = list(map(iter, offers))
    while any(plans := [next(own, None) for own in pending]):
        for player, plan in enumerate(plans):
            found = plan and guarantee(terms, player, plan, mean, point)
            if plan and found and (amounts := limits(found.amounts, point)):
                secured[player].append((plan, amounts))
        for first, values in secured[0]:
            for second, others in secured[1]:
                if agree(values, others, point):
                    normal = {s: x if free_names(x) else value_at(x) for s, x in values.items()}
                    return Solved(normal, (first, second))
    return None


def _endless(terms: Arena, rational: Arena, mean: bool) -> Solved:
    tried = []
    for pair in vanishing.levels(rational, mean):
        offers = [list(vanishing.candidates(pair, player, mean)) for player in PLAYERS]
        if all(offers) and offers not in tried:
            if found := _meeting(terms, offers, mean, {}):
                return found
            tried.append(offers)
        if len(terms) > 8 and pair[1].bits >= vanishing.LEVELS[2]:
            break
    raise NotExactError("the limit of the discounted values was not recognised")


def _endless_in_parameters(
    terms: Arena, arena: Arena, field: Rationals, mean: bool, point: Point
) -> Solved:
    """From the kernels near the discount 1: for the total without it, and for the mean with it."""
    pairs = vanishing.levels(near(arena, field, point, 1_000), mean)
    pair = [next(pairs), next(pairs)][-1]
    offers: list[list[Plan]] = [[], []]
    if mean:
        there = {**point, SMALL: Rationals().term(_TINY)}
        wider = field_at([*numbers_in(terms), symbol(SMALL)], there)
        slowed = discounted(converted(terms, wider.number), wider.number(symbol(SMALL)), mean)
        for player, plan in enumerate(_in_small(converted(slowed, wider.term), there).plans):
            ends = {s: tuple(limit(x, point) or 0 for x in mix) for s, mix in plan.mixes.items()}
            offers[player] += [Plan(ends), Plan(plan.mixes, 1)]
    elif found := _from_values(terms, formulas_for(terms, pair[1].outcomes, point), point):
        for player, plan in enumerate(found.plans):
            offers[player] += [plan, _on_kernels(terms, found, pair[1].outcomes, player, point)]
            for other in vanishing.candidates(pair, player, mean, places=1):
                offers[player] += [_with_tails(plan, other, point)] * other.is_limit
    sampled = (vanishing.candidates(pair, player, mean) for player in PLAYERS)
    if found := _meeting(terms, map(chain, offers, sampled), mean, point):
        return found
    raise NotExactError("no formulas were found for a game that may never stop")


def _in_small(terms: Arena, point: Point) -> Solved:
    """A discounted game, with the loss as one more parameter."""
    from exactgame.exact.terms import substitute

    name = symbol("loss'")
    renamed = converted(terms, lambda term: substitute(term, {SMALL: name}))
    there = {**point, name.name: point[SMALL]}
    found = _returning(renamed, False, there, False)
    back = {name.name: symbol(SMALL)}
    first, second = (
        Plan({s: tuple(substitute(x, back) for x in mix) for s, mix in plan.mixes.items()})
        for plan in found.plans
    )
    return Solved({}, (first, second))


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
