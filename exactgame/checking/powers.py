"""Decide a condition in n that holds powers such as 3**-n, and may first fail far out."""

from itertools import islice

from exactgame.checking.cells import cells, first_failure
from exactgame.errors import UndecidedError
from exactgame.exact.points import complement
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    free_names,
    make,
    substitute,
    subterms,
    symbol,
)
from exactgame.running import tick

NEAR = 64
"""From so many members on, a power is nearly 0 or else huge, and that is all that is used of it."""
MAX_SUSPECTS = 8

_MANY_CELLS = 200


def first_wrong(hypothesis: Term, claim: Term, name: str, span: Span) -> Point | None:
    """As `first_failure`, but also where that would go from one n to the next without end."""
    powers = [part for part in dict.fromkeys(subterms(claim)) if _direction(part, name)]
    first_cells = islice(cells((hypothesis, claim), name, span), _MANY_CELLS)
    if powers and len(list(first_cells)) == _MANY_CELLS:
        try:
            return _by_bounds(hypothesis, claim, name, span, powers)
        except UndecidedError:
            tick()
    return first_failure(hypothesis, claim, name, span)


def _by_bounds(
    hypothesis: Term, claim: Term, name: str, span: Span, powers: list[Expr]
) -> Point | None:
    """Past the first members, let each power be a real unknown within bounds that hold of it.

    Where the claim holds for all such numbers it is proved. At the least other n it is refuted if
    it fails for all of them, and else tried exactly.
    """
    far = span.between(span.first + NEAR * span.step)
    near = span if far is None else Span(span.first, far.first, span.step)
    if (point := first_failure(hypothesis, claim, name, near)) or far is None:
        return point
    longest = max(free_names(hypothesis, claim), key=len)
    unknowns = {power: symbol(f"{longest}_{k}") for k, power in enumerate(powers)}
    bounds = (_bounds(x, power, name, far.first) for power, x in unknowns.items())
    loose = all_of(hypothesis, *bounds), _replaced(claim, unknowns)
    for _ in range(MAX_SUSPECTS):
        if far is None or (suspect := first_failure(*loose, name, far)) is None:
            return None
        n = suspect[name]
        assert isinstance(n, int)
        if first_failure(loose[0], complement(loose[1]), name, Span(n, n)) is None:
            return {key: at for key, at in suspect.items() if symbol(key) not in unknowns.values()}
        if point := first_failure(hypothesis, claim, name, Span(n, n)):
            return point
        far = far.between(n + 1)
    raise UndecidedError("the bounds on the powers are too loose")


def _direction(term: Expr, name: str) -> int:
    """1 for a positive number's power that rises with the name, -1 if it falls, and otherwise 0."""
    if term.op != "**" or term.names != {name}:
        return 0
    base, exponent = term.args
    if isinstance(base, Expr) or base <= 0 or base == 1 or not is_rational_function(exponent):
        return 0
    line = Ring([name]).quotient(exponent)
    if not line.denominator.is_one() or line.numerator.total_degree() != 1:
        return 0
    return 1 if (line.numerator.leading_coefficient() > 0) == (base > 1) else -1


def _bounds(unknown: Expr, power: Expr, name: str, first: int) -> Term:
    """What is true of the power from this n on."""
    op = ">=" if _direction(power, name) > 0 else "<="
    return all_of(make(">", unknown, 0), make(op, unknown, substitute(power, {name: first})))


def _replaced(term: Term, parts: dict[Expr, Expr]) -> Term:
    if not isinstance(term, Expr) or term.op in ("name", "root", "sum"):
        return term
    if term in parts:
        return parts[term]
    return make(term.op, *(_replaced(arg, parts) for arg in term.args))
