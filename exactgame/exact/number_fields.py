"""Real number fields Q(α), in which sums and products of algebraic numbers stay cheap.

Lattice reduction (Lenstra, Lenstra and Lovász) suggests how a number is written in powers of α.
That is accepted only if it is a root of the number's minimal polynomial, and the right one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any

import gmpy2
from flint import fmpq, fmpq_poly, fmpz_mat

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import Real, Root, bracket, quotient_at, real_term
from exactgame.exact.descartes import sign_changes
from exactgame.exact.numbers import to_fmpq, to_mpq
from exactgame.exact.ordered import Element, Extension, Number
from exactgame.exact.points import real_at
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.terms import COMPARISONS, Expr, Term
from exactgame.running import tick

MAX_DEGREE = 16
_MOST_BITS = 1 << 15


def approximation(number: Real, bits: int) -> Any:
    """An `mpq` that should agree with the number to so many binary places, by Newton's method."""
    if not isinstance(number, Root):
        return to_mpq(number)
    height = max(map(abs, number.coefficients)).bit_length()
    with gmpy2.context(precision=bits + 2 * height + 128):
        x = gmpy2.mpfr(to_mpq(bracket(number, fmpq(1, 2**96))[0]))
        for _ in range(bits.bit_length()):
            value = slope = 0 * x
            for coefficient in reversed(number.coefficients):
                value, slope = value * x + coefficient, slope * x + value
            x -= value / slope
        return gmpy2.mpq(x)


def relation(numbers: Sequence[Any], bits: int) -> list[int] | None:
    """Whole factors with which these `mpq` seem to add up to zero, if they are remarkably short."""
    tick()
    size = len(numbers)
    rows = [[int(j == k) for j in range(size)] + [int(x * 2**bits)] for k, x in enumerate(numbers)]
    shortest = list(map(int, fmpz_mat(rows).lll().tolist()[0]))
    height = max(map(abs, shortest)).bit_length()
    return shortest[:-1] if height * size < 0.8 * bits - 8 else None


class NumberField(Extension):
    """An element holds a polynomial in α, of lower degree than α's own."""

    def __init__(self, generator: Root) -> None:
        self.generator, self.minimal = generator, fmpq_poly(list(generator.coefficients))
        self._written: dict[Root, Any] = {generator: fmpq_poly([0, 1])}

    def reduced(self, value: Any) -> Any:
        return value % self.minimal

    def quotient(self, top: Any, bottom: Any) -> Any:
        unit, inverse, _ = bottom.xgcd(self.minimal)
        return self.reduced(top * inverse / unit[0]) if bottom else top / 0

    def holds(self, value: Any, op: str) -> bool:
        steps = 8
        while value.degree() > 0 and sign_changes(value, *(ends := list(self.generator.ends))):
            self.generator.narrow(steps := 2 * steps)
        return COMPARISONS[op](value(sum(ends) / 2) if value.degree() > 0 else value[0], 0)

    def number(self, term: Term) -> Number:
        if isinstance(term, Expr) and is_arithmetic(term) and term.op != "**":
            parts = list(map(self.number, term.args))
            operation = {"+": Element.__add__, "*": Element.__mul__, "/": Element.__truediv__}
            return reduce(operation[term.op], parts)
        real = _real(term) if isinstance(term, Expr) else term
        value = self.written(real) if isinstance(real, Root) else fmpq_poly([to_fmpq(real)])
        if value is None:
            raise UndecidedError(f"{term} was not found in the field of the other numbers")
        return Element(self, value)

    def term(self, number: Number) -> Term:
        ring, value = Ring("x"), self.value(number)
        top = ring.context.from_dict({(k,): c for k, c in enumerate(value.coeffs())})
        real = quotient_at(top, ring.one, [self.generator])
        if isinstance(real, Root):
            self._written[real] = value
        return real_term(real)

    def written(self, root: Root) -> Any:
        """The polynomial in α that equals the root; None if none is found."""
        degree, bits = self.minimal.degree(), 256
        if root in self._written or degree % (len(root.coefficients) - 1):
            return self._written.get(root)
        height = sum(max(map(abs, r.coefficients)).bit_length() for r in (root, self.generator))
        while bits <= min(_MOST_BITS, 256 + 8 * degree**2 * height):
            alpha = approximation(self.generator, 2 * bits)
            powers = [alpha**k for k in range(degree)]
            found = relation([*powers, approximation(root, 2 * bits)], bits)
            if found and found[-1] and self._is(guess := fmpq_poly(found[:-1]) / -found[-1], root):
                return self._written.setdefault(root, guess)
            bits *= 2
        return None

    def _is(self, value: Any, root: Root) -> bool:
        low, high = root.ends
        return (
            not self.reduced(fmpq_poly(list(root.coefficients))(value))
            and self.holds(value - low, ">")
            and self.holds(value - high, "<")
        )


_real = lru_cache(maxsize=1 << 12)(real_at)
_generated = lru_cache(maxsize=16)(NumberField)


def field_with(atoms: Iterable[Term]) -> NumberField | None:
    """A field that holds these constants; None if they are rational, or its degree is too high."""
    roots = [root for root in dict.fromkeys(map(_real, atoms)) if isinstance(root, Root)]
    roots.sort(key=lambda root: (-len(root.coefficients), max(map(abs, root.coefficients))))
    if not roots or len(roots[0].coefficients) > MAX_DEGREE + 1:
        return None
    field, ring = _generated(roots[0]), Ring("xy")
    x, y = ring.generators
    for factor in range(1, 8):
        if not (other := next((root for root in roots if field.written(root) is None), None)):
            return field
        joint = quotient_at(x + factor * y, ring.one, [field.generator, other])
        if isinstance(joint, Root):
            if len(joint.coefficients) > MAX_DEGREE + 1:
                break
            field = _generated(joint)
    return None
