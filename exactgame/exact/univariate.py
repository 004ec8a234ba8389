"""The polynomials in one name, as FLINT's dense `fmpq_poly`, which is much the faster there."""

from collections.abc import Iterable, Sequence
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly

from exactgame.exact.algebraic import sparse, univariate
from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Expr, Term, make

_READABLE = 7, 32
"""Past both this degree and these bits, factoring for print is slow and helps no reader."""


def fast_ring(atoms: Sequence[Expr]) -> Ring:
    """A ring for work that needs only arithmetic, signs and terms."""
    return UnivariateRing(atoms[0]) if [atom.op for atom in atoms] == ["name"] else Ring(atoms)


class UnivariateRing(Ring):
    def __init__(self, name: Expr) -> None:
        super().__init__([name])
        self.generators = (fmpq_poly([0, 1]),)
        self._generator = {name: self.generators[0]}
        self._powers: list[Term] = [1]

    def constant(self, number: Rational) -> Poly:
        return fmpq_poly([number if type(number) is int else to_fmpq(number)])

    def _sum_of_monomials(self, parts: Sequence[Term]) -> Poly | None:
        """A shortcut for whole multiples of different powers, as `expanded` writes them."""
        name, coefficients = self.atoms[0].name, {}
        for part in parts:
            number: Any = 1
            if isinstance(part, Expr) and part.op == "*" and len(part.args) == 2:
                number, part = part.args
            power: Any = 1
            if not isinstance(part, Expr):
                number, power = number * part, 0
            elif part.name != name:
                if part.op != "**" or not part.is_polynomial:
                    return None
                base, power = part.args
                if not isinstance(base, Expr) or base.name != name:
                    return None
            if type(number) is not int or power in coefficients:
                return None
            coefficients[power] = number
        return fmpq_poly(fmpz_poly([coefficients.get(k, 0) for k in range(max(coefficients) + 1)]))

    def expanded(self, polynomial: Poly) -> Term:
        numbers: list[Any]
        if polynomial.denom() == 1:
            numbers = list(map(int, polynomial.numer().coeffs()))
        else:
            numbers = list(map(to_rational, polynomial.coeffs()))
        self._powers += [self.atoms[0] ** k for k in range(len(self._powers), len(numbers))]
        used = [(n, power) for n, power in zip(numbers, self._powers, strict=False) if n][::-1]
        if lead := next((k for k, (number, _) in enumerate(used) if number > 0), 0):
            used.insert(0, used.pop(lead))
        parts = tuple(
            [p[0] if type(p[1]) is int else p[1] if p[0] == 1 else Expr("*", p) for p in used]
        )
        return Expr("+", parts) if len(parts) > 1 else make("+", *parts)

    def _new_factors(self, polynomial: Poly) -> tuple[Rational, Iterable[tuple[Poly, int]]]:
        whole = polynomial.numer()
        if whole.degree() > _READABLE[0] and whole.height_bits() > _READABLE[1]:
            scale = fmpq(whole.content(), polynomial.denom())
            return to_rational(scale), [(polynomial / scale, 1)]
        constant, powers = factors(sparse(polynomial))
        return constant, [(univariate(base), power) for base, power in powers]
