"""Guess exact relations between numbers from many of their digits, by lattice reduction.

What is guessed from digits alone is no more than a guess, and the caller must prove it.
"""

from collections.abc import Sequence
from fractions import Fraction

from flint import ctx, fmpz_mat, fmpz_poly

from exactgame.exact.algebraic import Real, Root, real_roots
from exactgame.exact.numbers import Rational, to_fraction
from exactgame.running import tick


def approximation(number: Real, bits: int) -> Fraction:
    """A rational that agrees with the number to about so many binary digits."""
    if not isinstance(number, Root):
        return Fraction(number)
    with ctx.workprec(bits + 16):
        roots = fmpz_poly(list(number.coefficients)).complex_roots()
        reals = sorted(root.real.mid().fmpq() for root, _ in roots if root.imag.is_zero())
    return to_fraction(reals[number.index - 1])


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


def coordinates(number: Real, generator: Root) -> list[Fraction] | None:
    """Rationals c with number = c[0] + c[1]·generator + c[2]·generator² + ..., if any are seen."""
    degree = len(generator.coefficients) - 1
    height = max(coefficient.bit_length() for coefficient in generator.coefficients)
    for effort in (1, 4):
        bits = min(effort * (degree + 1) * (64 + 2 * degree * (height + 4)), 40_000)
        basis = powers(approximation(generator, bits), degree, bits)
        relation = integer_relation([*basis, approximation(number, bits)], bits)
        if relation and relation[-1]:
            return [Fraction(-multiplier, relation[-1]) for multiplier in relation[:-1]]
    return None
