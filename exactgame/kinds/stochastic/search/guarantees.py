"""What a stationary strategy secures, also in the limit where its weights depend on a small t."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from exactgame.checking.stochastic.processes import Process, bounds_total, end_components
from exactgame.exact.ordered import Functions, Number
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.terms import Point, Term, free_names, make, symbol
from exactgame.games.stochastic.game import Mix
from exactgame.kinds.stochastic.search.arenas import (
    SMALL,
    Arena,
    against,
    converted,
    discounted,
    field_at,
    numbers_in,
)
from exactgame.kinds.stochastic.search.chains import Reply, best_reply

Terms: TypeAlias = Mapping[int, Term]


class Plan(NamedTuple):
    """A stationary strategy in terms, which may hold the name `SMALL`."""

    mixes: Mapping[int, Mix]
    rate: int = 0
    """If it is not 0, the strategy is meant for the discount 1 - t**rate."""

    @property
    def is_limit(self) -> bool:
        return bool(self.rate) or any(SMALL in free_names(*mix) for mix in self.mixes.values())


class Guarantee(NamedTuple):
    amounts: Terms
    biases: Terms


def guarantee(arena: Arena, player: int, plan: Plan, mean: bool, point: Point) -> Guarantee | None:
    """What the plan secures from each state of an arena of terms; None if that is not finite."""
    small = symbol(SMALL) if plan.rate else 0
    weights = (weight for mix in plan.mixes.values() for weight in mix)
    field = field_at([*numbers_in(arena), *weights, small], point)
    numbers = converted(arena, field.number)
    if plan.rate:
        numbers = discounted(numbers, field.number(small**plan.rate), mean)
    play = {state: list(map(field.number, mix)) for state, mix in plan.mixes.items()}
    process = against(numbers, player, play)
    reply = best_reply(process, bool(plan.rate) or not end_components(process))
    found = (reply.gains, reply.biases) if mean and not plan.rate else (totals(process, reply), {})
    if found[0] is None:
        return None
    amounts, biases = (
        {state: field.term((1 - 2 * player) * x) for state, x in each.items()}  # type: ignore[union-attr]
        for each in found
    )
    return Guarantee(amounts, biases)


def totals(process: Process, reply: Reply, least: Number = 0) -> dict[int, Number] | None:
    """Amounts that bound the total. Where it grows for ever, they are at least `least`."""
    gains, biases = reply.gains, reply.biases
    if all(gain == 0 for gain in gains.values()):
        return biases if bounds_total(process, biases) else None
    factors = [(least - biases[s]) / gain for s, gain in gains.items() if gain > 0] + [
        (biases[state] - move.worth(biases)) / rise
        for state, moves in process.items()
        for move in moves
        if (rise := move.expected(gains) - gains[state]) > 0
    ]
    amounts = {s: biases[s] + max([0, *factors]) * gain for s, gain in gains.items()}
    return amounts if bounds_total(process, amounts) else None


def limit(term: Term, point: Point) -> Term | None:
    """What the term tends to as t falls to 0, near the point; None if it has no bound."""
    if SMALL not in free_names(term):
        return term
    field = Functions(Ring.of(term), bool, SMALL)
    function = field.ring.quotient(term)
    above, below = map(field.coefficients, (function.numerator, function.denominator))
    for top, bottom in zip([*above, *[0] * len(below)], below, strict=False):
        if holds_at(make("!=", bottom, 0), point):
            return simplified(make("/", top, bottom))
        if holds_at(make("!=", top, 0), point):
            break
    return None


def limits(terms: Terms, point: Point) -> Terms | None:
    found = {state: x for state, term in terms.items() if (x := limit(term, point)) is not None}
    return found if len(found) == len(terms) else None


def agree(first: Terms, second: Terms, point: Point) -> bool:
    """Whether they are equal at the point."""
    field = field_at([*first.values(), *second.values()], point)
    return all(field.number(x) == field.number(second[state]) for state, x in first.items())


class Solved(NamedTuple):
    values: Terms
    plans: tuple[Plan, Plan]
