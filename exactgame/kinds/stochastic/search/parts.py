"""Exact values, one strongly connected part after another.

With free parameters all is worked out in formulas, and compared at one point. The result is then
right in some region round that point.
"""

from collections.abc import Mapping

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import bounds_total, stage_of
from exactgame.exact.ordered import Number, Rationals
from exactgame.exact.terms import Expr, Point, Term, free_names
from exactgame.games.base import PLAYERS
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.graphs import parts
from exactgame.kinds.stochastic.search import vanishing
from exactgame.kinds.stochastic.search.arenas import (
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
from exactgame.kinds.stochastic.search.endless import (
    meeting,
    require_convergence,
    solve_endless,
    solve_endless_in_parameters,
)
from exactgame.kinds.stochastic.search.equations import plan_of, solve_stopping
from exactgame.kinds.stochastic.search.guarantees import (
    Plan,
    Solved,
)
from exactgame.kinds.stochastic.search.iteration import improve_in_turn
from exactgame.kinds.stochastic.search.recognition import near
from exactgame.kinds.stochastic.search.stages import entries, solve_stage
from exactgame.running import progress

_FLOATS_FROM = 60
"""From this many states on, floats find the strategies from which exact work starts."""
_TINY = mpq(1, 2**40)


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
        return solve_stopping(terms, arena, field, point)
    if free_names(*numbers_in(terms)):
        return solve_endless_in_parameters(terms, arena, field, mean, point)
    return solve_endless(terms, near(arena, field, point, 4 * vanishing.LEVELS[-1]), mean)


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
        plans = plan_of(plays[0], field), plan_of(plays[1], field)
        if mean:
            if found := meeting(terms, [plans[:1], plans[1:]], mean, point):
                return found
        elif (values := turns.values if stops else _saddle(arena, *plays)) is not None:
            return Solved({state: field.term(x) for state, x in values.items()}, plans)
    if not mean:
        require_convergence(arena, *plays)
    raise NotExactError("no pure stationary strategies were shown to be optimal")


def _saddle(arena: Arena, first: Play, second: Play) -> Mapping[int, Number] | None:
    """The totals of two strategies against each other, if each secures them."""
    walk = Chain(chain_of(arena, first, second), False)
    values = walk.evaluate(walk.rewards)[1]
    turned = {state: -value for state, value in values.items()}
    fits = bounds_total(against(arena, 0, first), values)
    return values if fits and bounds_total(against(arena, 1, second), turned) else None
