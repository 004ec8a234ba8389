"""Rings of polynomials on FLINT, and the conversion of their quotients to and from terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import add
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx

from exactgame.errors import UndecidedError
from exactgame.exact.arithmetic import divide
from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.exact.quotients import Poly as Poly
from exactgame.exact.quotients import RationalFunction as RationalFunction
from exactgame.exact.quotients import key_of as key_of
from exactgame.exact.quotients import times
from exactgame.exact.terms import Expr, Term, make, symbol

_REMEMBERED = 20_000

_Factor: TypeAlias = tuple[Poly, int, Term]
"""An irreducible polynomial, its power, and the polynomial as a term."""


def dot(
    pairs: Iterable[tuple[RationalFunction, RationalFunction]], zero: RationalFunction
) -> RationalFunction:
    """`zero` plus the pairs' products. Those over one denominator are added before cancelling."""
    sums = [[zero.numerator, zero.denominator]] if zero else []
    for left, right in pairs:
        top, bottom = times(left.numerator, right.numerator), left.denominator
        if not right.denominator.is_one():
            bottom = bottom * right.denominator
        for like in sums:
            if like[1] == bottom:
                like[0] += top
                break
        else:
            sums.append([top, bottom])
    return reduce(add, (RationalFunction.of(*each) for each in sums)) if sums else zero


def is_arithmetic(term: Expr) -> bool:
    """Whether the outermost operation is one of a field."""
    return term.op in ("+", "*", "/") or (term.op == "**" and isinstance(term.args[1], int))


def atoms_of(*terms: Term) -> Iterator[Expr]:
    """The names and other parts, such as `abs(a)`, of which the terms are rational functions."""
    stack, seen = list(terms), set()
    while stack:
        if isinstance(top := stack.pop(), Expr) and id(top) not in seen:
            seen.add(id(top))
            if top.is_polynomial and top.args:
                yield from map(_symbol, top.names)
            elif is_arithmetic(top):
                stack.extend(top.args)
            else:
                yield top


_symbol = lru_cache(maxsize=256)(symbol)


def is_rational_function(*terms: Term) -> bool:
    """Whether the terms are built from names and rationals by `+ - * /` and whole powers."""
    return all(atom.op == "name" for atom in atoms_of(*terms))


class Ring:
    """The polynomials in some atoms: names, or other terms that are treated as unknowns.

    The k-th atom is the k-th generator of `context`.
    """

    def __init__(self, atoms: Iterable[str | Expr]) -> None:
        self.atoms = tuple(symbol(atom) if isinstance(atom, str) else atom for atom in atoms)
        self.context: Any = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "deglex")
        self.generators: tuple[Poly, ...] = tuple(self.context.gens())
        self.zero, self.one = self.constant(0), self.constant(1)
        self._generator = dict(zip(self.atoms, self.generators, strict=True))
        self._position = {atom.name: k for k, atom in enumerate(self.atoms) if atom.op == "name"}
        self._monomials: dict[tuple[int, ...], tuple[Term, ...]] = {}
        self._read: dict[int, tuple[Expr, RationalFunction]] = {}
        """Terms already converted, by identity, which is far cheaper than by their hash."""
        self._factored: dict[RationalFunction, tuple[Rational, list[_Factor]]] = {}

    @staticmethod
    def of(*terms: Term) -> Ring:
        """The least ring of whose atoms the terms are rational functions; names come first."""
        atoms = sorted(set(atoms_of(*terms)), key=lambda atom: (atom.op != "name", repr(atom)))
        return Ring(atoms)

    def constant(self, number: Rational) -> Poly:
        return self.context.constant(number if type(number) is int else to_fmpq(number))

    def quotient(self, term: Term) -> RationalFunction:
        """The term as a rational function of the atoms."""
        if not isinstance(term, Expr):
            return RationalFunction(self.constant(term) if term else self.zero, self.one)
        if (known := self._read.get(id(term))) is None:
            if len(self._read) > _REMEMBERED:
                self._read.clear()
            known = self._read[id(term)] = term, self._converted(term)
        return known[1]

    def _converted(self, term: Expr) -> RationalFunction:
        if not is_arithmetic(term):
            if term not in self._generator:
                raise UndecidedError(f"{term} is not a polynomial or a quotient of polynomials")
            return RationalFunction(self._generator[term], self.one)
        if term.op == "+" and (polynomial := self._sum_of_monomials(term.args)) is not None:
            return RationalFunction(polynomial, self.one)
        result = self.quotient(term.args[0])
        for arg in term.args[1:]:
            if term.op == "**":
                assert isinstance(arg, int)
                result **= arg
            elif term.op == "+":
                result += self.quotient(arg)
            elif term.op == "*":
                result *= self.quotient(arg)
            else:
                result /= self.quotient(arg)
        return result

    def _sum_of_monomials(self, parts: Sequence[Term]) -> Poly | None:
        """A shortcut for a polynomial that is multiplied out; None for anything else."""
        coefficients: dict[tuple[int, ...], Rational] = {}
        for part in parts:
            number: Rational = 1
            powers = [0] * len(self.atoms)
            for each in part.args if isinstance(part, Expr) and part.op == "*" else (part,):
                if not isinstance(each, Expr):
                    number *= each
                    continue
                base, power = each.args if each.op == "**" else (each, 1)
                known = isinstance(base, Expr) and base.name in self._position
                if not (known and isinstance(power, int) and power > 0):
                    return None
                powers[self._position[base.name]] += power  # type: ignore[union-attr]
            coefficients[tuple(powers)] = coefficients.get(tuple(powers), 0) + number
        return self.context.from_dict(
            {key: n if type(n) is int else to_fmpq(n) for key, n in coefficients.items()}
        )

    def polynomial(self, term: Term) -> Poly:
        """The term as a polynomial in the atoms."""
        quotient = self.quotient(term)
        if not quotient.denominator.is_one():
            raise UndecidedError(f"{term} is not a polynomial")
        return quotient.numerator

    def expanded(self, polynomial: Poly) -> Term:
        """The polynomial as a sum by falling degree, but led by a positive term if it has one."""
        numbers = [int(n) if n.q == 1 else to_rational(n) for n in polynomial.coeffs()]
        parts = list(map(self._monomial, polynomial.monoms(), numbers))
        if lead := next((k for k, number in enumerate(numbers) if number > 0), 0):
            parts.insert(0, parts.pop(lead))
        return Expr("+", tuple(parts)) if len(parts) > 1 else make("+", *parts)

    def _monomial(self, powers: tuple[int, ...], coefficient: Rational) -> Term:
        if (parts := self._monomials.get(powers)) is None:
            pairs = zip(self.atoms, map(int, powers), strict=True)
            parts = self._monomials[powers] = tuple(atom**power for atom, power in pairs if power)
        if coefficient != 1 or not parts:
            parts = (coefficient, *parts)
        return parts[0] if len(parts) == 1 else Expr("*", parts)

    def term(self, function: RationalFunction | Poly) -> Term:
        """The rational function or polynomial, factored. Equal functions give equal terms."""
        if not isinstance(function, RationalFunction):
            function = RationalFunction(function, self.one)
        if function.denominator.is_one() and function.numerator.is_constant():
            return to_rational(function.numerator.leading_coefficient()) if function else 0
        (up, above), (down, below) = map(self._factors, (function.numerator, function.denominator))
        scale = divide(up, down)
        if scale < 0 and (self._turn_a_difference(above) or self._turn_a_difference(below)):
            scale = -scale
        if not below:
            return _product(scale, above)
        return make("/", _product(scale.numerator, above), _product(scale.denominator, below))

    def _factors(self, polynomial: Poly) -> tuple[Rational, list[_Factor]]:
        if (known := self._factored.get(key := RationalFunction(polynomial, self.one))) is None:
            if len(self._factored) > _REMEMBERED:
                self._factored.clear()
            scale, powers = self._new_factors(polynomial)
            known = self._factored[key] = scale, [(b, k, self.expanded(b)) for b, k in powers]
        return known[0], list(known[1])

    def _new_factors(self, polynomial: Poly) -> tuple[Rational, Iterable[tuple[Poly, int]]]:
        return factors(polynomial)

    def _turn_a_difference(self, powers: list[_Factor]) -> bool:
        """Negate a factor such as `a - 2` in place, to absorb a minus sign, if there is one."""
        for k, (base, power, _) in enumerate(powers):
            if power % 2 and min(base.coeffs()) < 0:
                powers[k] = (-base, power, self.expanded(-base))
                return True
        return False


def _product(scale: Rational, powers: Sequence[_Factor]) -> Term:
    return make("*", scale, *(make("**", term, power) for _, power, term in powers))


def factors(polynomial: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """A constant and the irreducible factors with their powers, the simplest first.

    Each factor has coprime whole coefficients, of which the leading one is positive.
    """
    constant, powers = polynomial.factor()
    listed = [(base, int(power)) for base, power in powers]
    if len(listed) > 1:
        listed.sort(key=lambda pair: (len(pair[0]), pair[0].total_degree(), key_of(pair[0])))
    return to_rational(constant), listed


def simplified(term: Term) -> Term:
    """The term in lowest terms and factored, with parts such as `abs(a)` treated as unknowns.

    The result equals the term wherever that has a value, and may have one at more points.
    """
    if not isinstance(term, Expr):
        return term
    ring = Ring.of(term)
    function = ring.quotient(term)
    top, bottom = (
        _without_squared_roots(part, ring) for part in (function.numerator, function.denominator)
    )
    if top is None and bottom is None:
        return ring.term(function)
    top = ring.expanded(function.numerator) if top is None else top
    return simplified(
        make("/", top, ring.expanded(function.denominator) if bottom is None else bottom)
    )


def _without_squared_roots(polynomial: Poly, ring: Ring) -> Term | None:
    """The polynomial with each `sqrt(t)**2` replaced by t; None if there is none."""
    degrees = zip(ring.atoms, polynomial.degrees(), strict=True)
    if not any(atom.op == "sqrt" and degree > 1 for atom, degree in degrees):
        return None
    monomials = []
    for powers, coefficient in polynomial.terms():
        parts: list[Term] = [to_rational(coefficient)]
        for atom, power in zip(ring.atoms, map(int, powers), strict=True):
            pairs = power // 2 if atom.op == "sqrt" else 0
            parts += [make("**", atom.args[0], pairs)] if pairs else []
            parts += [atom ** (power - 2 * pairs)] if power > 2 * pairs else []
        monomials.append(make("*", *parts))
    return make("+", *monomials)
