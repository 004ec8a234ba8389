"""Antiderivatives of rational functions, which have the right derivative by construction."""

from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import Poly, Quotient, Ring, factors


def coefficients(polynomial: Poly) -> list[Poly]:
    """The coefficients of the powers of the first generator, from the lowest."""
    parts = []
    while not polynomial.is_zero():
        polynomial, part = divmod(polynomial, polynomial.context().gen(0))
        parts.append(part)
    return parts


def derivative(function: Quotient, k: int = 0) -> Quotient:
    """The derivative in the k-th generator."""
    top, bottom = function.top, function.bottom
    return Quotient.of(top.derivative(k) * bottom - top * bottom.derivative(k), bottom * bottom)


def primitive(function: Quotient, ring: Ring) -> tuple[Quotient, list[tuple[Quotient, Quotient]]]:
    """R and pairs (c, u), such that R + Σ c·ln|u| is an antiderivative in the first generator.

    Each u is a factor of the function's denominator. The derivative of each part is taken from
    the function, and what is left at the end must be a polynomial.
    """
    rational, logarithms = ring.quotient(0), []
    poles = [(base, power) for base, power in factors(function.bottom)[1] if base.degrees()[0]]
    if any(power > 1 for _, power in poles):
        rational = _rational_part(function, ring)
        function -= derivative(rational)
    for base, _ in poles:
        u = Quotient(base, ring.one)
        c = _residue(function * u / derivative(u), u, ring)
        if c:
            logarithms.append((c, u))
            function -= c * derivative(u) / u
    if function.bottom.degrees()[0]:
        raise UndecidedError("an integral needs an arctangent, or a logarithm of irrational roots")
    return rational + Quotient.of(function.top.integral(0), function.bottom), logarithms


def _rational_part(function: Quotient, ring: Ring) -> Quotient:
    """What leaves only simple poles when its derivative is taken away (Ostrogradsky)."""
    from sympy.integrals.rationaltools import ratint_ratpart

    from exactgame.exact.symbolic import from_sympy, to_sympy

    plain = Ring(f"t{k}" for k in range(len(ring.atoms)))
    x = to_sympy(plain.atoms[0])
    top, bottom = (to_sympy(plain.expanded(p)).as_poly(x) for p in (function.top, function.bottom))
    return plain.quotient(from_sympy(ratint_ratpart(top.rem(bottom), bottom, x)[0]))


def _residue(function: Quotient, u: Quotient, ring: Ring) -> Quotient:
    """The function modulo u, if that is free of the first generator, and otherwise zero."""
    lead = Quotient(coefficients(u.top)[-1], ring.one)
    parts = []
    for part in (Quotient(function.top, ring.one), Quotient(function.bottom, ring.one)):
        while (excess := part.top.degrees()[0] - u.top.degrees()[0]) >= 0:
            step = coefficients(part.top)[-1] * ring.generators[0] ** excess
            part -= Quotient.of(step, part.bottom) * u / lead
        parts.append(part)
    residue = parts[0] / parts[1]
    return ring.quotient(0) if derivative(residue) else residue
