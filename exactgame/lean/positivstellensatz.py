"""Certificates that some polynomial inequalities have no common solution.

A certificate is a sum of products of the polynomials and of squares, with positive weights, that is
identically zero although one of its terms is positive (Stengle's Positivstellensatz). A linear
program finds the weights, as in Handelman's method. For linear inequalities that is Farkas' lemma,
and always succeeds. With one variable, so does bisection: on a short enough interval, an
irreducible polynomial without a root there has Bernstein coefficients of one sign.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from exactgame.checking.reals import is_satisfiable
from exactgame.exact.numbers import simplest_between, to_mpq, to_rational
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Term, all_of, make
from exactgame.lean.syntax import NotExportedError, Scope, number
from exactgame.polyhedra.program import LinearProgram, Sparse, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.running import tick

MAX_PRODUCTS = 2_500
EXTRA_DEGREES = 2
MAX_BISECTIONS = 200


class Sign(NamedTuple):
    """That a polynomial is > 0, or >= 0; and its place among the signs that Lean knows."""

    polynomial: Poly
    strict: bool
    place: int


class _Product(NamedTuple):
    polynomial: Poly
    strict: bool
    reason: str


def _degree(polynomial: Poly) -> int:
    return int(polynomial.total_degree())


class Refuter:
    def __init__(self, ring: Ring, scope: Scope) -> None:
        self.ring, self.scope = ring, scope

    def formula(self, polynomial: Poly) -> str:
        return self.scope.text(self.ring.expanded(polynomial)).data

    def condition(self, sign: Sign) -> Term:
        return make(">" if sign.strict else ">=", self.ring.expanded(sign.polynomial), 0)

    def _is_possible(self, signs: Sequence[Sign], *others: Term) -> bool:
        return is_satisfiable(all_of(*map(self.condition, signs), *others))

    def signs(self, known: Sequence[Sign], polynomial: Poly) -> frozenset[int]:
        """The signs that the polynomial takes, where the known ones hold."""
        term, relations = self.ring.expanded(polynomial), {-1: "<", 0: "==", 1: ">"}
        return frozenset(
            s for s, op in relations.items() if self._is_possible(known, make(op, term, 0))
        )

    def refutation(self, signs: Sequence[Sign], count: int) -> str:
        """A `Cert`, for when Lean knows `count` signs."""
        core = list(signs)
        if any(_degree(sign.polynomial) > 1 for sign in signs):
            for sign in sorted(signs[:-1], key=lambda sign: -_degree(sign.polynomial)):
                if not self._is_possible(rest := [each for each in core if each is not sign]):
                    core = rest
        used = self._variables(core)
        degree = max(_degree(sign.polynomial) for sign in core)
        if len(used) == 1:
            return self._on_a_line(core, count, used[0], MAX_BISECTIONS)
        for extra in range(EXTRA_DEGREES + 1):
            for chosen in (core, signs) if len(core) < len(signs) else (core,):
                if found := self._absurdity(chosen, count, degree + extra):
                    return found
        for variable in used:
            if self.signs(signs[:-1], variable) >= {-1, 1} and not any(
                sign.polynomial in (variable, -variable) for sign in signs
            ):
                halves = (
                    self.refutation([*signs[:-1], half, signs[-1]], count + 1)
                    for half in _halves(variable, count)
                )
                return f"(.split {self.formula(variable)} {' '.join(halves)})"
        last = signs[-1]
        claim = self.condition(Sign(-last.polynomial, not last.strict, 0))
        raise NotExportedError(f"no certificate was found for the inequality {claim}")

    def _variables(self, signs: Sequence[Sign]) -> list[Poly]:
        degrees = zip(*(sign.polynomial.degrees() for sign in signs), strict=True)
        return [x for x, each in zip(self.ring.generators, degrees, strict=True) if max(each) > 0]

    def _on_a_line(self, signs: Sequence[Sign], count: int, x: Poly, depth: int) -> str:
        ends: tuple[list[tuple[Fraction, bool, Sign]], ...] = [], []
        for sign in signs:
            if _degree(sign.polynomial) == 1:
                slope = sign.polynomial.leading_coefficient()
                rest = (sign.polynomial - slope * x).leading_coefficient() / abs(slope)
                ends[slope < 0].append((Fraction(to_rational(-rest)), sign.strict, sign))
        low, high = (max(side, key=lambda end: end[:2], default=None) for side in ends)
        chosen = [end[2] for end in (low, high) if end]
        chosen += [sign for sign in signs if _degree(sign.polynomial) > 1]
        degree = max(_degree(sign.polynomial) for sign in chosen)
        if found := self._absurdity(chosen, count, degree):
            return found
        if not depth:
            raise NotExportedError("two roots lie too close together for a certificate")
        point: Fraction | int
        if low and high:
            third = (-high[0] - low[0]) / 3
            point = simplest_between(low[0] + third, low[0] + 2 * third)
        else:
            end = low or high
            point = (
                (math.ceil(end[0] + abs(end[0])) + 1) * (1 if low else -1) if end else Fraction(0)
            )
        cut = x - self.ring.constant(to_rational(point))
        halves = (
            self._on_a_line([*chosen, half], count + 1, x, depth - 1)
            for half in _halves(cut, count)
        )
        return f"(.split {self.formula(cut)} {' '.join(halves)})"

    def _absurdity(self, signs: Sequence[Sign], count: int, degree: int) -> str | None:
        products = list(islice(self._products(signs, count, degree), MAX_PRODUCTS + 1))
        if len(products) > MAX_PRODUCTS:
            return None
        rows: dict[object, Sparse] = {
            None: {j: to_mpq(1) for j, p in enumerate(products) if p.strict}
        }
        for j, each in enumerate(products):
            for powers, coefficient in each.polynomial.terms():
                rows.setdefault(powers, {})[j] = to_mpq(to_rational(coefficient))
        bounds = [int(key is None) for key in rows]
        program = LinearProgram(
            len(products), {}, list(rows.values()), bounds, set(range(len(rows)))
        )
        solution = solve_program(program)
        if solution.status is not Status.OPTIMAL:
            return None
        terms = [
            each.reason
            if weight == 1
            else f"(.mul (.number {number(to_rational(weight)).data}) {each.reason})"
            for each, weight in zip(products, solution.primal, strict=True)
            if weight
        ]
        return (
            "(.absurd "
            + "".join(f"(.add {term} " for term in terms[1:])
            + terms[0]
            + ")" * len(terms)
        )

    def _products(self, signs: Sequence[Sign], count: int, degree: int) -> Iterator[_Product]:
        """What is known not to be negative, up to the degree."""
        known = [_Product(s.polynomial, s.strict, f"(.known {count - 1 - s.place})") for s in signs]
        variables = self._variables(signs)
        for first, second in combinations(known, 2):
            if degree > 1 and first.polynomial == -second.polynomial:
                for each in self._monomials(variables, degree - _degree(first.polynomial)):
                    for factor in (each, -each):
                        reason = f"(.zero {first.reason} {second.reason} {self.formula(factor)})"
                        yield _Product(first.polynomial * factor, False, reason)

        def onward(start: _Product, first: int) -> Iterator[_Product]:
            tick()
            yield start
            for k, each in enumerate(known[first:], first):
                if _degree(start.polynomial) + _degree(each.polynomial) <= degree:
                    reason = each.reason if start is one else f"(.mul {start.reason} {each.reason})"
                    both = start.polynomial * each.polynomial
                    yield from onward(_Product(both, start.strict and each.strict, reason), k)

        one = _Product(self.ring.one, True, "(.number (.num 1))")
        yield from onward(one, 0)
        for root in self._roots(signs, variables, degree // 2):
            if 0 < 2 * _degree(root) <= degree:
                yield from onward(
                    _Product(root * root, False, f"(.square {self.formula(root)})"), 0
                )

    def _monomials(self, variables: Sequence[Poly], degree: int) -> Iterator[Poly]:
        for each in combinations_with_replacement([self.ring.one, *variables], max(degree, 0)):
            yield math.prod(each, start=self.ring.one)

    def _roots(
        self, signs: Sequence[Sign], variables: Sequence[Poly], degree: int
    ) -> Iterator[Poly]:
        """Polynomials whose squares may help. They include those that complete a square."""
        yield from self._monomials(variables, degree)
        for x, y in combinations([self.ring.one, *variables], 2):
            yield from (x - y, x + y)
        for sign in signs:
            rest = sign.polynomial
            for k in range(len(self.ring.generators)):
                if rest.degrees()[k] == 2:
                    yield (slope := rest.derivative(k))
                    if slope.derivative(k).is_constant():
                        rest -= slope * slope / (2 * slope.derivative(k))


def _halves(polynomial: Poly, place: int) -> tuple[Sign, Sign]:
    return Sign(-polynomial, True, place), Sign(polynomial, False, place)
