"""Solve the kernels' equations in the parameters, by resultants.

On its kernel K, a state's one-stage game A has det(K - v) = 0, where its value v is taken from each
entry. That is one polynomial equation for each state.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from exactgame.checking.stochastic.processes import Move
from exactgame.exact.number_fields import approximation
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.ordered import Functions, Number
from exactgame.exact.points import defined, holds_at, real_at
from exactgame.exact.polynomials import Ring, factors, simplified
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Point, Term, make, symbol
from exactgame.kinds.stochastic.search.arenas import Arena, NotExactError, converted, numbers_in
from exactgame.kinds.stochastic.search.stages import Outcome, determinant, entries
from exactgame.running import tick

MAX_MIXED = 4
_BITS = 256
_NOISE = Fraction(1, 2**200)


def formulas_for(arena: Arena, outcomes: Mapping[int, Outcome], point: Point) -> dict[int, Term]:
    """Each state's value, for an arena of terms whose outcomes at the point are about these."""
    if sum(len(outcome.kernel[0]) > 1 for outcome in outcomes.values()) > MAX_MIXED:
        raise NotExactError(f"the players mix in more than {MAX_MIXED} states that play returns to")
    names = {state: symbol(f"v'{state}") for state in arena}
    field = Functions(ring := Ring.of(*numbers_in(arena), *names.values()), bool)
    unknowns = {state: field.number(name) for state, name in names.items()}
    there = {names[state]: outcome.value for state, outcome in outcomes.items()}
    at = [there[atom] if atom in there else _near(atom, point) for atom in ring.atoms]
    places = {state: ring.atoms.index(name) for state, name in names.items()}
    equations, unknown = [], list(places.values())
    for state, stage in converted(arena, field.number).items():
        rows, columns = outcomes[state].kernel
        kernel: list[list[Move]] = [[stage[i][j] for j in columns] for i in rows]
        shifted = [[x - unknowns[state] for x in row] for row in entries(kernel, unknowns)]
        equations.append(_vanishing(field.value(determinant(shifted)).numerator, at, unknown))
    found = {}
    for state, k in places.items():
        polynomial = _eliminant(equations, [j for j in unknown if j != k], at, unknown)
        roots = [x for x in _roots(ring, polynomial, k) if holds_at(defined(x), point)]
        errors = [abs(_near(x, point) - outcomes[state].value) for x in roots]
        if not (
            close := [
                x for x, error in zip(roots, errors, strict=True) if error < min(errors) + _NOISE
            ]
        ):
            raise NotExactError("the formulas that were found have no value there")
        found[state] = close[0]
    return found


def _near(term: Term, point: Point) -> Number:
    return approximation(real_at(term, point), _BITS)


def _vanishing(polynomial: Poly, at: Sequence[Number], unknown: Sequence[int]) -> Poly:
    """The irreducible factor in the unknowns that comes nearest to zero at the point."""
    tick()
    point = list(map(to_fmpq, at))
    found = [] if polynomial.is_zero() else [base for base, _ in factors(polynomial)[1]]
    if not (found := [base for base in found if any(base.degrees()[k] for k in unknown)]):
        raise NotExactError("the equations of the states do not determine their values")
    return min(found, key=lambda base: abs(base(*point)))


def _eliminant(
    equations: Sequence[Poly], others: Sequence[int], at: Sequence[Number], unknown: Sequence[int]
) -> Poly:
    for k in others:
        having = sorted((e for e in equations if e.degrees()[k] > 0), key=lambda e: e.degrees()[k])
        equations = [e for e in equations if e.degrees()[k] <= 0]
        equations += [_vanishing(each.resultant(having[0], k), at, unknown) for each in having[1:]]
    return equations[0]


def _roots(ring: Ring, polynomial: Poly, k: int) -> list[Term]:
    if not 1 <= (degree := polynomial.degrees()[k]) <= 2:
        raise NotExactError(
            f"the value is a root of a polynomial of degree {degree} in which parameters occur; "
            "set them to get it exactly"
        )
    a = polynomial.derivative(k).derivative(k) / 2
    b, c = polynomial.derivative(k).subs({k: 0}), polynomial.subs({k: 0})
    if degree == 1:
        return [simplified(make("/", ring.expanded(-c), ring.expanded(b)))]
    scale, powers = factors(b * b - 4 * a * c)
    outside, inside = ring.one, ring.one
    for base, power in powers:
        outside, inside = outside * base ** (power // 2), inside * base ** (power % 2)
    whole = scale.numerator * scale.denominator
    square = max((n for n in range(1, 1_000) if whole % (n * n) == 0), default=1)
    root = make("sqrt", ring.expanded(inside * (whole // square**2)))
    surd = make("*", square, make("/", ring.expanded(outside), scale.denominator), root)
    # The second form of the roots serves where the leading coefficient vanishes.
    tops = [sign * surd - ring.expanded(b) for sign in (1, -1)]
    forms = [(top, ring.expanded(2 * a)) for top in tops] + [
        (ring.expanded(2 * c), top) for top in tops
    ]
    return [simplified(make("/", *form)) for form in forms]
