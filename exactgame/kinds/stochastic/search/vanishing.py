"""Games that may never stop, by a discount that tends to 1.

For the discount 1 - λ, optimal weights are Puiseux series in λ (Bewley and Kohlberg). Their leading
terms are read off two very small λ, and are tried as strategies in a small t, where λ = t^k.
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from exactgame.exact.numbers import to_mpq
from exactgame.exact.ordered import Number
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, make, symbol
from exactgame.games.stochastic.game import Mix
from exactgame.kinds.stochastic.search.arenas import SMALL, Arena
from exactgame.kinds.stochastic.search.guarantees import Plan
from exactgame.kinds.stochastic.search.iteration import approximate
from exactgame.kinds.stochastic.search.recognition import log2, recognised, rounded
from exactgame.kinds.stochastic.search.stages import Outcome

LEVELS = (24, 48, 96, 192, 384, 768)
"""The k for which λ = 2^-k is tried. Most small numbers divide them."""
TINY = Fraction(1, 2**40)
_MAX_ROOT = 8
_MAX_DEGREE = 8


class Level(NamedTuple):
    bits: int
    outcomes: Mapping[int, Outcome]


class Diverges(Exception):
    """The total from this state has no bound, or no limit."""

    def __init__(self, state: int) -> None:
        self.state = state


def levels(arena: Arena, mean: bool) -> Iterator[tuple[Level, Level]]:
    """Solutions of a rational arena at two discounts, ever nearer to 1."""
    last = None
    for bits in LEVELS:
        scale = 2 ** (bits // 2) if mean else 1
        start = last and {state: each.value * scale for state, each in last.outcomes.items()}
        level = Level(bits, approximate(arena, 2 * bits + 32, bits, start))
        if last:
            for state, outcome in level.outcomes.items():
                if not mean and bits > LEVELS[1] and _grows(last, state, outcome.value):
                    raise Diverges(state)
            yield last, level
        last = level


def _grows(last: Level, state: int, value: Number) -> bool:
    return bool(abs(value) > (1 + abs(last.outcomes[state].value)) * 2 ** (last.bits // _MAX_ROOT))


def candidates(
    pair: tuple[Level, Level], player: int, mean: bool, places: int = 0
) -> Iterator[Plan]:
    """The limit of the strategies, and then their leading terms. None if they are not recognised.

    With `places`, the coefficients are rounded to that many, and not recognised.
    """
    leading = {}
    for state in pair[0].outcomes:
        weights = zip(*(level.outcomes[state].mixes[player] for level in pair), strict=True)
        terms = [_leading(x, y, pair[0].bits, mean, places) for x, y in weights]
        if None in terms:
            return
        leading[state] = [term for term in terms if term]
    root = math.lcm(*(power.denominator for terms in leading.values() for _, power in terms))
    plain = {state: _mixture(terms, 0) for state, terms in leading.items()}
    yield Plan(plain)
    if not mean:
        tried = [plain]
        # Only where the player hopes for more than endless play gives must they keep it moving.
        ahead = {s for s, each in pair[1].outcomes.items() if (1 - 2 * player) * each.value > 0}
        for moving in (leading, _in_ratios(leading, pair[1], player)):
            full = {state: _mixture(terms, root) for state, terms in moving.items()}
            for mixes in ({s: (full if s in ahead else plain)[s] for s in plain}, full):
                if mixes not in tried:
                    tried.append(mixes)
                    yield Plan(mixes)
        yield from _nudged(plain, pair, player)
    else:
        yield Plan({state: _mixture(terms, root) for state, terms in leading.items()}, root)


def _nudged(plain: Mapping[int, Mix], pair: tuple[Level, Level], player: int) -> Iterator[Plan]:
    """The limit, moved toward the discounted strategy, so that endless ties now lose."""
    rough, fine = ({s: each.mixes[player] for s, each in level.outcomes.items()} for level in pair)
    drifts = {s: [to_mpq(x - y) for x, y in zip(rough[s], fine[s], strict=True)] for s in plain}
    if unit := max(abs(x) for drift in drifts.values() for x in drift):
        mixes = {}
        for state, mix in plain.items():
            steps = [Fraction(int(8 * x / unit), 8) for x in drifts[state]]
            steps[steps.index(min(steps))] -= sum(steps)
            mixes[state] = tuple(
                x + step * symbol(SMALL) for x, step in zip(mix, steps, strict=True)
            )
        if all(
            x != 0 or d >= 0
            for s, mix in plain.items()
            for x, d in zip(mix, drifts[s], strict=True)
        ):
            yield Plan(mixes)


def _in_ratios(
    leading: Mapping[int, list[tuple[Term, Fraction]]], level: Level, player: int
) -> dict[int, list[tuple[Term, Fraction]]]:
    """With each vanishing weight as a multiple of the first that vanishes as fast."""
    units: dict[Fraction, Number] = {}

    def ratio(weight: Number, coefficient: Term, power: Fraction) -> Term:
        if not power:
            return coefficient
        share = weight / units.setdefault(power, weight)
        return recognised(share, level.bits // 4, 1) or rounded(share, 6)

    return {
        state: [
            (ratio(w, c, e), e)
            for w, (c, e) in zip(level.outcomes[state].mixes[player], terms, strict=True)
        ]
        for state, terms in leading.items()
    }


def _leading(
    first: Number, second: Number, bits: int, mean: bool, places: int
) -> tuple[Term, Fraction] | None:
    """The c and e for which a weight is about c·λ^e, from its values at λ and at λ²."""
    if not first or not second:
        return 0, Fraction(0)
    first, second = to_mpq(first), to_mpq(second)
    power = Fraction(log2(first / second) / bits).limit_denominator(_MAX_ROOT)
    if power < 0 or (power * bits).denominator != 1:
        return None
    rough, fine = first * 2 ** int(power * bits), second * 2 ** int(2 * power * bits)
    if places or (power and not mean):
        return rounded(fine, places or 1), power
    known = int(-1.8 * log2(abs(rough - fine))) if rough != fine else 2 * bits
    found = recognised(fine, min(known, 4 * bits), _MAX_DEGREE) if known > 8 else None
    return None if found is None else (found, power)


def _mixture(terms: list[tuple[Term, Fraction]], root: int) -> Mix:
    """The weights in t, where λ = t^root. With the root 0, those that vanish are left out."""
    small = [make("*", c, symbol(SMALL) ** int(e * root)) if e and root else 0 for c, e in terms]
    total, rest = make("+", *(c for c, e in terms if not e)), 1 - make("+", *small)
    shares = [0 if e else value_at(make("/", c, total or 1)) for c, e in terms]
    return tuple(simplified(tail + share * rest) for tail, share in zip(small, shares, strict=True))
