"""Small instances of a recurrence, solved, from which its formulas are guessed."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from exactgame.exact.points import holds_at
from exactgame.exact.terms import Expr, Point, Term, free_names, restricted
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.recurrence import Recurrence, Rule, state_of
from exactgame.kinds.stochastic.search.parts import solve_at
from exactgame.kinds.stochastic.search.regions import sample
from exactgame.kinds.stochastic.search.vanishing import Diverges
from exactgame.running import tick

_SIDES = {1: 40, 2: 15, 3: 8}
"""How far each whole parameter goes, by how many there are."""
_INSTANCES = 14
_MOST_CELLS = 30_000
_MOST_BITS = 3_000


class Sample(NamedTuple):
    state: Expr
    point: dict[str, Term]
    """The parameters, and the state's indices under the names of `generic`."""
    rule: Rule
    value: Term


def points_in(game: Recurrence, region: Term) -> Iterator[dict[str, Term]]:
    """The least few points of the region, and then larger ones at random."""
    names, rng = sorted(game.integers), random.Random(0)
    reals = sorted((game.parameters | free_names(region)) - game.integers)
    box = product(range(-2, _SIDES.get(len(names), 4)), repeat=len(names))
    sizes = [dict(zip(names, each, strict=True)) for each in sorted(box, key=sum)]
    sizes = [each for each in sizes if restricted(region, each) is not False]
    later = rng.choices(sizes[len(sizes) // 3 :], k=_INSTANCES) if sizes else []
    for size in sizes[: 4 * len(names)] + sorted(later, key=lambda each: sum(each.values())):
        scales = (rng.choice((1, 1, 4, -4)) for _ in range(60))
        tries = ({x: Fraction(rng.randint(1, 28) * scale, 29) for x in reals} for scale in scales)
        found: Point | None = next(
            (each for each in tries if holds_at(region, {**size, **each})), None
        )
        found = sample(restricted(region, size), set(reals)) if found is None else found
        if found is not None and not any(isinstance(x, Expr) for x in found.values()):
            yield {**size, **found}


def samples_of(game: Recurrence, region: Term) -> list[Sample]:
    """The states that play reaches from some points, as long as the work stays small."""
    found: dict[object, Sample] = {}
    spent = 0
    for point in points_in(game, region):
        tick()
        instance = game.substitute(point)
        assert isinstance(instance, StochasticGame)
        if (spent := spent + instance.size) > _MOST_CELLS:
            break
        try:
            values = solve_at(instance, {}, False).values
        except Diverges:
            break
        for k, value in values.items():
            state = state_of(instance.states[k].name)
            there = point | {f"i'{place}": index for place, index in enumerate(state.args)}
            rules = (r for r in game.heads[state.op] if _applies(r, state, point))
            found.setdefault((state, *point.values()), Sample(state, there, next(rules), value))
        if any(
            isinstance(x, Expr) or x.denominator.bit_length() > _MOST_BITS for x in values.values()
        ):
            break
    return list(found.values())


def _applies(rule: Rule, state: Expr, point: dict[str, Term]) -> bool:
    return holds_at(rule.when, point | dict(zip(rule.indices, state.args, strict=True)))
