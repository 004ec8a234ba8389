"""Comparisons with square roots, as conditions on what stands under the roots."""

from exactgame.exact.intervals import comparisons
from exactgame.exact.points import defined
from exactgame.exact.polynomials import Ring, atoms_of
from exactgame.exact.terms import COMPARISONS, Expr, Term, all_of, any_of, make, negation

MAX_ROOTS = 3


def has_few_roots(condition: Term) -> bool:
    """Whether its sides are rational functions of names and of a few square roots of such."""
    sides = [side for each in comparisons(condition) for side in each.args]
    roots = {atom for atom in atoms_of(*sides) if atom.op != "name"}
    return 0 < len(roots) <= MAX_ROOTS and all(
        root.op == "sqrt" and root.names and all(x.op == "name" for x in atoms_of(*root.args))
        for root in roots
    )


def without_roots(condition: Term) -> Term:
    """The same condition with no square root. `has_few_roots` must hold of it."""
    if not isinstance(condition, Expr):
        return condition
    if condition.op == "not":
        return without_roots(negation(condition.args[0]))
    if condition.op not in COMPARISONS:
        return make(condition.op, *map(without_roots, condition.args))
    return _squared(all_of(defined(condition), condition))


def _squared(condition: Term) -> Term:
    """A condition without roots that agrees with this one wherever its sides have values."""
    if not isinstance(condition, Expr):
        return condition
    if condition.op not in COMPARISONS:
        return make(condition.op, *map(_squared, condition.args))
    atoms = Ring.of(*condition.args).atoms
    if (root := atoms[-1]).op == "name":
        return condition
    ring = Ring([root, *atoms[:-1]])
    function = ring.quotient(condition.args[0] - condition.args[1])
    square = root.args[0]
    halves: tuple[list[Term], list[Term]] = ([], [])
    for (power, *others), number in (function.numerator * function.denominator).terms():
        rest = ring.expanded(ring.context.from_dict({(0, *others): number}))
        halves[power % 2].append(rest * make("**", square, int(power) // 2))
    # The difference has the sign of u + v*root, and so of whichever of the two is larger in size.
    u, v = (make("+", *half) for half in halves)
    excess, op = u * u - v * v * square, condition.op
    return _squared(
        any_of(
            all_of(make(">", excess, 0), make(op, u, 0)),
            all_of(make("<", excess, 0), make(op, v, 0)),
            all_of(make("==", excess, 0), make("<=", u * v, 0), make(op, 0, 0)),
            all_of(make("==", excess, 0), make(">", u * v, 0), make(op, u, 0)),
        )
    )
