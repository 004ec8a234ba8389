"""Antiderivatives of rational functions, which have the right derivative by construction."""

from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import Poly, RationalFunction, Ring, factors


def coefficients(polynomial: Poly) -> list[Poly]:
    """The coefficients of the powers of the first generator, from the lowest."""
    parts = []
    while not polynomial.is_zero():
        polynomial, part = divmod(polynomial, polynomial.context().gen(0))
        parts.append(part)
    return parts


def derivative(function: RationalFunction, k: int = 0) -> RationalFunction:
    """The derivative in the k-th generator."""
    top, bottom = function.numerator, function.denominator
    return RationalFunction.of(
        top.derivative(k) * bottom - top * bottom.derivative(k), bottom * bottom
    )


def primitive(
    function: RationalFunction, ring: Ring
) -> tuple[RationalFunction, list[tuple[RationalFunction, RationalFunction]]]:
    """R and pairs (c, u), such that R + Σ c·ln|u| is an antiderivative in the first generator.

    Each u is a factor of the function's denominator. The derivative of each part is taken from
    the function, and what is left at the end must be a polynomial.
    """
    rational, logarithms = ring.quotient(0), []
    poles = [(base, power) for base, power in factors(function.denominator)[1] if base.degrees()[0]]
    if any(power > 1 for _, power in poles):
        rational = _rational_part(function, ring)
        function -= derivative(rational)
    for base, _ in poles:
        u = RationalFunction(base, ring.one)
        c = _residue(function * u / derivative(u), u, ring)
        if c:
            logarithms.append((c, u))
            function -= c * derivative(u) / u
    if function.denominator.degrees()[0]:
        raise UndecidedError("an integral needs an arctangent, or a logarithm of irrational roots")
    return rational + RationalFunction.of(
        function.numerator.integral(0), function.denominator
    ), logarithms


def _rational_part(function: RationalFunction, ring: Ring) -> RationalFunction:
    """What leaves only simple poles when its derivative is taken away (Ostrogradsky)."""
    from sympy.integrals.rationaltools import ratint_ratpart

    from exactgame.exact.symbolic import from_sympy, to_sympy

    plain = Ring(f"t{k}" for k in range(len(ring.atoms)))
    x = to_sympy(plain.atoms[0])
    top, bottom = (
        to_sympy(plain.expanded(p)).as_poly(x) for p in (function.numerator, function.denominator)
    )
    return plain.quotient(from_sympy(ratint_ratpart(top.rem(bottom), bottom, x)[0]))


def _residue(function: RationalFunction, u: RationalFunction, ring: Ring) -> RationalFunction:
    """The function modulo u, if that is free of the first generator, and otherwise zero."""
    lead = RationalFunction(coefficients(u.numerator)[-1], ring.one)
    parts = []
    for part in (
        RationalFunction(function.numerator, ring.one),
        RationalFunction(function.denominator, ring.one),
    ):
        while (excess := part.numerator.degrees()[0] - u.numerator.degrees()[0]) >= 0:
            step = coefficients(part.numerator)[-1] * ring.generators[0] ** excess
            part -= RationalFunction.of(step, part.denominator) * u / lead
        parts.append(part)
    residue = parts[0] / parts[1]
    return ring.quotient(0) if derivative(residue) else residue
