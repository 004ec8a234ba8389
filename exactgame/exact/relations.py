"""Guess exact relations between numbers from many of their digits, by lattice reduction.

What is guessed from digits alone is no more than a guess, and the caller must prove it.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import ctx, fmpq_poly, fmpz_mat, fmpz_poly

from exactgame.exact.algebraic import Real, Root, quotient_at, real_roots
from exactgame.exact.numbers import Rational, to_fmpq, to_fraction
from exactgame.exact.polynomials import Ring
from exactgame.running import tick

MAX_BITS = 40_000
MAX_DEGREE = 32


@lru_cache(maxsize=1 << 10)
def approximation(number: Real, bits: int) -> Fraction:
    """A rational that agrees with the number to about so many binary digits."""
    if not isinstance(number, Root):
        return Fraction(number)
    polynomial = fmpz_poly(list(number.coefficients))
    if bits <= 1024 + 4 * polynomial.height_bits():
        with ctx.workprec(bits + 16):
            roots: Any = polynomial.complex_roots()
            reals = sorted(root.real.mid().fmpq() for root, _ in roots if root.imag.is_zero())
        return to_fraction(reals[number.index - 1])
    tick()
    near = to_fmpq(approximation(number, bits * 2 // 3))
    better = near - polynomial(near) / polynomial.derivative()(near)  # Newton's step.
    return Fraction(int((better * 2 ** (bits + 16)).floor()), 2 ** (bits + 16))


def integer_relation(numbers: Sequence[Rational], bits: int) -> list[int] | None:
    """Whole multipliers with which the numbers add up to zero, to so many binary digits.

    None unless the multipliers are much shorter than those that any numbers would have.
    """
    tick()
    size = len(numbers)
    lattice = [
        [int(j == k) for j in range(size)] + [round(number * 2**bits)]
        for k, number in enumerate(numbers)
    ]
    shortest = [int(entry) for entry in fmpz_mat(lattice).lll().tolist()[0]]
    length = max(entry.bit_length() for entry in shortest)
    return shortest[:size] if length * size < bits * 3 // 4 else None


def powers(number: Rational, count: int, bits: int) -> list[Rational]:
    """The first powers of the number, from 1, rounded well past so many binary digits."""
    scale = 2 ** (bits + 64)
    listed: list[Rational] = [1]
    while len(listed) < count:
        listed.append(Fraction(round(listed[-1] * number * scale), scale))
    return listed


def recognised(number: Rational, bits: int, degree: int) -> Real | None:
    """An algebraic number of at most that degree, which has the same first `bits` digits."""
    relation = integer_relation(powers(number, degree + 1, bits), bits)
    for root in real_roots(relation) if relation and any(relation[1:]) else ():
        if abs(approximation(root, bits) - number) * 2 ** (bits // 2) < 1:
            return root
    return None


def coordinates(number: Root, generator: Root) -> list[Fraction] | None:
    """Rationals c with number = c[0] + c[1]·generator + c[2]·generator² + ..., if any are seen.

    They are sought for the number times f'(generator), where f is the minimal polynomial, as that
    product has far shorter ones.
    """
    minimal = fmpq_poly(list(generator.coefficients))
    degree, slope = minimal.degree(), minimal.derivative()
    if degree > MAX_DEGREE or degree % (len(number.coefficients) - 1):
        return None
    height = sum(max(map(abs, each.coefficients)).bit_length() for each in (number, generator))
    for effort in (1, 3):
        bits = min(effort * (degree + 1) * (2 * height + 4 * degree + 64), MAX_BITS)
        near = approximation(generator, bits + 2 * height + 64)
        product = approximation(number, bits + 2 * height + 64) * to_fraction(slope(to_fmpq(near)))
        relation = integer_relation([*powers(near, degree, bits), product], bits)
        if relation and relation[-1]:
            _, inverse, _ = slope.xgcd(minimal)
            found = fmpq_poly(relation[:-1]) * inverse % minimal / -relation[-1]
            return list(map(to_fraction, found.coeffs()))
    return None


@lru_cache(maxsize=1 << 10)
def in_field(number: Root, generator: Root) -> tuple[Rational, ...] | None:
    """The number's `coordinates`, if they are guessed and then proved."""
    guess: Sequence[Rational] = (
        [0, 1] if number == generator else coordinates(number, generator) or []
    )
    ring = Ring("x")
    polynomial = ring.context.from_dict({(k,): to_fmpq(c) for k, c in enumerate(guess)})
    return tuple(guess) if quotient_at(polynomial, ring.one, (generator,)) == number else None
