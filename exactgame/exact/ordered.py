"""Ordered fields, so that one algorithm serves rationals, algebraic numbers and formulas.

Numbers of any field take Python's operators. A comparison of formulas is true if the field's
`decide` says so, which may mean "at this point" or "throughout this region". In a region, `x >= 0`
and `x < 0` may both be false.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast

from gmpy2 import mpq

from exactgame.errors import UndecidedError
from exactgame.exact.numbers import to_mpq, to_rational
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Expr, Term, all_of, any_of, make, symbol

Number: TypeAlias = Any
"""An `mpq` or an `Element`."""
Decide: TypeAlias = Callable[[Term], bool]


class Rationals:
    """The field of `mpq`. Every other field extends it."""

    def number(self, term: Term) -> Number:
        return mpq(term) if type(term) is int else to_mpq(term)

    def term(self, number: Number) -> Term:
        return to_rational(number)


class Extension(Rationals):
    """A field whose numbers are `Element`s."""

    def reduced(self, value: Any) -> Any:
        return value

    def quotient(self, top: Any, bottom: Any) -> Any:
        return top / bottom

    def holds(self, value: Any, op: str) -> bool:
        """Whether the value compares so with zero."""
        raise NotImplementedError

    def value(self, number: Number) -> Any:
        """What an element holds, for an element or a rational."""
        return (number if type(number) is Element else self.number(to_rational(number))).value


class Element:
    __slots__ = ("field", "value")

    def __init__(self, field: Extension, value: Any) -> None:
        self.field, self.value = field, value

    def __add__(self, other: Number) -> Element:
        return Element(self.field, self.value + self.field.value(other))

    def __mul__(self, other: Number) -> Element:
        return Element(self.field, self.field.reduced(self.value * self.field.value(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Element:
        return Element(self.field, -self.value)

    def __sub__(self, other: Number) -> Element:
        return Element(self.field, self.value - self.field.value(other))

    def __rsub__(self, other: Number) -> Element:
        return Element(self.field, self.field.value(other) - self.value)

    def __truediv__(self, other: Number) -> Element:
        return Element(self.field, self.field.quotient(self.value, self.field.value(other)))

    def __rtruediv__(self, other: Number) -> Element:
        return Element(self.field, self.field.quotient(self.field.value(other), self.value))

    def __bool__(self) -> bool:
        """False only if it is zero identically."""
        return bool(self.value)

    def _compares(self, op: str, other: Number) -> bool:
        return self.field.holds((self - other).value, op)

    def __eq__(self, other: object) -> bool:
        return self._compares("==", other)

    def __lt__(self, other: Number) -> bool:
        return self._compares("<", other)

    def __le__(self, other: Number) -> bool:
        return self._compares("<=", other)

    def __gt__(self, other: Number) -> bool:
        return self._compares(">", other)

    def __ge__(self, other: Number) -> bool:
        return self._compares(">=", other)


class Functions(Extension):
    """The rational functions of a ring's atoms.

    If `small` names an atom, a comparison says what holds for all small enough positive values of
    it. The lowest power whose coefficient is not zero then gives a polynomial's sign.
    """

    def __init__(self, ring: Ring, decide: Decide, small: str = "") -> None:
        if any(small in atom.names and atom.op != "name" for atom in ring.atoms):
            raise UndecidedError(f"a formula is no quotient of polynomials in {small}")
        self.ring, self._decide, self._known = ring, decide, dict[Term, bool]()
        self._small = ring.atoms.index(symbol(small)) if symbol(small) in ring.atoms else None

    def number(self, term: Term) -> Number:
        return Element(self, self.ring.quotient(term))

    def term(self, number: Number) -> Term:
        term = self.ring.term(self.value(number))
        return simplified(term) if any(atom.op == "sqrt" for atom in self.ring.atoms) else term

    def decide(self, condition: Term) -> bool:
        if isinstance(condition, Expr) and condition not in self._known:
            self._known[condition] = self._decide(condition)
        return self._known[condition] if isinstance(condition, Expr) else bool(condition)

    def has_value(self, number: Number) -> bool:
        below = self.coefficients(self.value(number).denominator)
        return self.decide(any_of(*(make("!=", each, 0) for each in below)))

    def holds(self, value: Any, op: str) -> bool:
        if self._small is None:
            return self.decide(make(op, self.term(Element(self, value)), 0))
        terms = self.coefficients(value.numerator * value.denominator)
        condition = make(op, 0, 0)
        for term in reversed(terms):
            leads = op != "==" and make(op[0], term, 0)
            condition = any_of(leads, all_of(make("==", term, 0), condition))
        return self.decide(condition)

    def coefficients(self, polynomial: Poly) -> list[Term]:
        """Those of the powers of the small atom, from the constant up to the first plain number."""
        k, found = self._small, cast("list[Term]", [])
        while not polynomial.is_zero() and (
            not found or isinstance(found[-1], Expr) or not found[-1]
        ):
            constant = polynomial if k is None else polynomial.subs({k: 0})
            found.append(self.term(Element(self, self.ring.quotient(self.ring.expanded(constant)))))
            polynomial = (polynomial - constant) / self.ring.generators[k or 0]
        return found
