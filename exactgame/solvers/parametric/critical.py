"""The region round a point in which some bounds hold."""

from collections.abc import Iterable, Sequence
from math import prod

from exactgame.checking.regions import Inequality
from exactgame.exact.algebraic import Real, Root, real_term, sign_at
from exactgame.exact.intervals import bounded_set, is_univariate, solution_set
from exactgame.exact.polynomials import RationalFunction, Ring, factors
from exactgame.exact.terms import Term, all_of, free_names, make
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.inequalities import inequality, polynomial_condition


def region_at(
    within: Term, ring: Ring, bounds: Iterable[Inequality], point: Sequence[Real]
) -> Term:
    """A short condition that holds at the point, and implies `within` and the bounds.

    The bounds hold at the point, which gives the ring's atoms. With one name the region is all
    that satisfies them; with more, it is where no factor changes sign.
    """
    names = free_names(*ring.atoms)
    if not names:
        return within
    if len(ring.atoms) == 1 and (within is True or is_univariate(within)):
        return polynomial_condition(bounded_set(bounds, solution_set(within)), min(names))
    signs = (each for bound in dict.fromkeys(bounds) for each in _signs(*bound, ring, point))
    region = all_of(within, *(each for each in signs if free_names(each)))
    pairs = [
        (atom, number) for atom, number in zip(ring.atoms, point, strict=True) if atom.op == "name"
    ]
    if not any(isinstance(number, Root) for _, number in pairs):
        alone = all_of(*(make("==", atom, real_term(number)) for atom, number in pairs))
        if implies(region, alone):
            return alone
    return simplified_condition(region)


def _signs(
    function: RationalFunction, op: str, ring: Ring, point: Sequence[Real]
) -> Iterable[Term]:
    (scale, above), (other, below) = factors(function.numerator), factors(function.denominator)
    scale *= other
    vanishing = []
    for powers, strict in ((above, op in ("!=", ">")), (below, True)):
        for base, power in powers:
            sign = sign_at(base, point)
            if sign == 0:
                vanishing.append(base ** (2 - power % 2))
            elif ">" in op and power % 2:
                scale *= sign
                yield inequality(sign * base, ">" if strict else ">=", ring)
            elif strict:
                yield inequality(base, "!=", ring)
    if vanishing:
        yield inequality(prod(vanishing) * (1 if scale > 0 else -1), op, ring)
