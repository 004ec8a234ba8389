"""Solutions of Shapley's equation, from many digits or from the kernels."""

import math
from collections.abc import Iterator, Mapping

from exactgame.exact.number_fields import MAX_DEGREE, NumberField
from exactgame.exact.ordered import Functions, Number, Rationals
from exactgame.exact.terms import Point, Term, free_names
from exactgame.kinds.stochastic.search.arenas import (
    Arena,
    NotExactError,
    Play,
    chain_of,
    converted,
    field_at,
    numbers_in,
)
from exactgame.kinds.stochastic.search.chains import Chain
from exactgame.kinds.stochastic.search.elimination import formulas_for
from exactgame.kinds.stochastic.search.guarantees import Plan, Solved, Terms
from exactgame.kinds.stochastic.search.iteration import approximate, plays_of
from exactgame.kinds.stochastic.search.recognition import near, recognised
from exactgame.kinds.stochastic.search.stages import entries, solve_stage

_PRECISIONS = (192, 768, 3072)


def plan_of(play: Play, field: Rationals) -> Plan:
    return Plan({state: tuple(map(field.term, mix)) for state, mix in play.items()})


def from_values(terms: Arena, values: Terms, point: Point) -> Solved | None:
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
        values, (plan_of(plays_of(outcomes, 0), field), plan_of(plays_of(outcomes, 1), field))
    )


def all_recognised(
    numbers: Mapping[int, Number], bits: int, degree: int
) -> Iterator[tuple[int, Term]]:
    for state, number in numbers.items():
        if (term := recognised(number, bits, degree)) is None:
            return
        yield state, term


def solve_stopping(terms: Arena, arena: Arena, field: Rationals, point: Point) -> Solved:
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
            values = dict(all_recognised(start, bits, degree if degree <= MAX_DEGREE else 4))
        if len(values) == len(arena) and (found := from_values(terms, values, point)):
            return found
        if degree > MAX_DEGREE and (len(arena) > 8 or bits > _PRECISIONS[0]):
            break
    shown = f"{degree:,}" if degree < 10**6 else "a million and more"
    raise NotExactError(f"the value is an algebraic number whose degree may be as high as {shown}")
