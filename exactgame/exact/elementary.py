"""A normal form for formulas with exp, log, atan, pi and radicals, in which equal parts cancel.

Each rule is an identity, so the normal form has a value, and the same, wherever the formula has
one. A normal form of 0 thus proves an equality. Any other proves nothing: whether such numbers have
further relations is Schanuel's conjecture. Digits only suggest relations, which algebra confirms.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul, truediv

from flint import fmpq_mat, fmpz

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import Root, integrand_of, nth_root, polynomial_root
from exactgame.exact.balls import PRECISIONS, ball, enclosure_of, sign_of
from exactgame.exact.numbers import Rational, to_fraction, to_rational
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.relations import integer_relation
from exactgame.exact.terms import PI, Expr, Term, free_names, make, substitute, symbol
from exactgame.exact.tower import (
    ONE,
    StartOver,
    Tower,
    degrees,
    grouped,
    is_number,
    lifted,
    rational,
)

MAX_POWER = 240
"""The highest power of an atom, by which two exponentials or radicals are related."""
_FIELD = {"+": add, "*": mul, "/": truediv}
_BITS = 320
ZERO = rational(0)


class Normal(Tower):
    """Some terms in the same atoms. Each is right wherever all of them have values."""

    def __init__(self, *terms: Term) -> None:
        super().__init__()
        self._indices: dict[tuple[str, Term], int] = {}
        """The n for which the atom exp(u/n), or u^(1/n), serves all others of that u."""
        self._signs: dict[Term, int] = {}
        """Of the polynomials that stand alone under a root or a logarithm."""
        for _ in range(200):
            self.clear()
            self.inner: dict[int, RationalFunction] = {}
            """The argument of each atom that is an exp, a log, an atan or an abs."""
            self._vanishing: list[Poly] = []
            self._known: dict[Term, RationalFunction] = {}
            for name in sorted(free_names(*terms)):
                self.atom(symbol(name))
            try:
                self.functions = [self._without_zeros(self._read(term)) for term in terms]
                return
            except StartOver:
                continue
        raise UndecidedError("a formula has too many roots and exponentials")

    def _read(self, term: Term) -> RationalFunction:
        if not isinstance(term, Expr):
            return rational(term)
        if term not in self._known:
            self._known[term] = self.reduced(self._converted(term))
        return self._known[term]

    def _converted(self, term: Expr) -> RationalFunction:
        op, args = term.op, term.args
        match op:
            case "+" | "*" | "/":
                parts = map(self._read, args)
                return reduce(lambda a, b: self.reduced(_FIELD[op](a, b)), parts)
            case "**" if isinstance(args[1], int):
                return self._read(args[0]) ** args[1]
            case "**" if not free_names(args[0]) and sign_of(ball(args[0])) > 0:
                return self._read(make("exp", make("*", args[1], make("log", args[0]))))
            case "sqrt" | "radical":
                exponent = Fraction(1, 2) if op == "sqrt" else to_fraction(args[1])
                return self._power(self._not_negative(args[0]), exponent)
            case "abs":
                return self._power(self._read(args[0]), 1)
            case "exp":
                return self._exp(self._read(args[0]))
            case "log":
                return self._log(self._not_negative(args[0]))
            case "atan":
                return self._atan(self._read(args[0]))
            case "integral":
                return self._integral(Expr(op, (*args[:2], self.term(self._read(args[2])))))
            case "root" if len(args) == 2:
                return self.number(polynomial_root(*args))
            case "root":
                return self._zero(term)
        return lifted(self.atom(term))

    def _function(self, op: str, inner: RationalFunction) -> RationalFunction:
        generator = self.atom(Expr(op, (self.term(inner),)))
        self.inner[max(degrees(generator))] = inner
        return lifted(generator)

    def _position(self, polynomial: Poly, *ops: str) -> int | None:
        """Where the polynomial stands among the atoms, if it is one of such a kind."""
        k = max(degrees(polynomial), default=None)
        is_atom = k is not None and polynomial == self.atom(self.atoms[k])
        return k if k is not None and is_atom and self.atoms[k].op in ops else None

    def _not_negative(self, term: Term) -> RationalFunction:
        """The argument of a root or a logarithm. If one factor settles its sign, that is noted."""
        function = self._read(term)
        if function:
            number, powers = self.factored(function)
            if len(powers) == 1 and powers[0][1] % 2:
                key = self.expanded(powers[0][0])
                if key not in self._signs and free_names(key):
                    self._signs[key] = 1 if self.real(number) > 0 else -1
                    raise StartOver
        return function

    def _magnitude(self, base: Poly) -> Poly:
        """|base|."""
        if self._position(base, "exp", "sqrt", "radical", "abs") is not None:
            return base
        term = self.expanded(base)
        if sign := self._signs.get(term, 0) if free_names(term) else sign_of(ball(term, bits=256)):
            return sign * base
        generator = self._function("abs", lifted(base)).numerator
        self.radicals[max(degrees(generator))] = 2, self.remainder(base * base)
        return generator

    def _index(self, key: tuple[str, Term], exponent: Rational) -> int | None:
        """A common denominator of the exponents of one base; None if that gets too large."""
        known = self._indices.get(key)
        index = math.lcm(known or 1, exponent.denominator)
        if index * max(exponent, -exponent, 1) > MAX_POWER:
            return None
        self._indices[key] = index
        if known not in (None, index):
            raise StartOver
        return index

    def _power(self, function: RationalFunction, exponent: Rational) -> RationalFunction:
        """|function| to a rational power."""
        if not function:
            return function
        number, powers = self.factored(function)
        size = self.real(number if self.real(number) > 0 else -number)
        result = self.number(nth_root(size, exponent.denominator)) ** exponent.numerator
        for base, power in powers:
            result = self.reduced(result * self._factor_power(base, to_rational(power * exponent)))
        return result

    def _factor_power(self, base: Poly, exponent: Rational) -> RationalFunction:
        if isinstance(exponent, int):
            return lifted(self._magnitude(base) if exponent % 2 else base) ** exponent
        if (k := self._position(base, "exp")) is not None:
            return self._exp(self.inner[k] * rational(exponent))
        if (k := self._position(base, "abs", "sqrt", "radical")) is not None:
            return self._power(lifted(self.radicals[k][1]), Fraction(exponent, self.radicals[k][0]))
        size = self._magnitude(base)
        index = self._index(("root", self.expanded(size)), exponent) or exponent.denominator
        radical = make("**", self.expanded(size), Fraction(1, index))
        assert isinstance(radical, Expr)
        generator = self.atom(radical)
        self.radicals[max(degrees(generator))] = index, size
        return lifted(generator) ** int(exponent * index)

    def _exp(self, function: RationalFunction) -> RationalFunction:
        """The product of the exponentials of its monomials."""
        result, bottom = rational(1), function.denominator
        for top, below in zip(divmod(function.numerator, bottom), (ONE, bottom), strict=True):
            for powers, number in top.terms():
                monomial, times = top.context().from_dict({powers: 1}), to_rational(number)
                part = RationalFunction.of(monomial, below)
                k = self._position(monomial, "log") if below.is_one() else None
                if k is not None and max(times, -times, times.denominator) <= 12:
                    factor = self._power(self.inner[k], times)
                elif index := self._index(("exp", self.term(part)), times):
                    factor = self._function("exp", part / rational(index)) ** int(times * index)
                else:
                    factor = self._function("exp", part * rational(max(times, -times)))
                    factor **= 1 if times > 0 else -1
                result = self.reduced(result * factor)
        return result

    def _log(self, function: RationalFunction) -> RationalFunction:
        """log|function|, as the sum of the logarithms of its factors."""
        if not function:
            raise UndefinedError("the logarithm of 0")
        number, powers = self.factored(function)
        total = self._log_of_number(number if self.real(number) > 0 else -number)
        for base, power in powers:
            if (k := self._position(base, "exp")) is not None:
                part = self.inner[k]
            elif (k := self._position(base, "abs", "sqrt", "radical")) is not None:
                part = self._log(lifted(self.radicals[k][1])) / rational(self.radicals[k][0])
            else:
                part = self._function("log", lifted(self._magnitude(base)))
            total += rational(power) * part
        return total

    def _log_of_number(self, number: Poly) -> RationalFunction:
        real = self.real(number)
        if isinstance(real, Root):
            if not any(real.coefficients[1:-1]):
                power = rational(Fraction(abs(real.coefficients[0]), real.coefficients[-1]))
                return self._log(power) / rational(len(real.coefficients) - 1)
            return self._in_basis("log", lifted(number), self._multiply_to_one)
        total = ZERO
        for sign, whole in ((1, real.numerator), (-1, real.denominator)):
            for prime, times in fmpz(whole).factor_smooth(16):
                part = self._in_basis("log", rational(int(prime)), self._multiply_to_one)
                total += rational(sign * int(times)) * part
        return total

    def _atan(self, function: RationalFunction) -> RationalFunction:
        if not function:
            return function
        if not (is_number(function.numerator) and function.denominator.is_one()):
            sign = rational(1 if function.numerator.leading_coefficient() > 0 else -1)
            return sign * self._function("atan", sign * function)
        self.inner[max(degrees(self.atom(PI)))] = rational(-1)
        return self._in_basis("atan", function, self._add_to_zero)

    def _integral(self, term: Expr) -> RationalFunction:
        """In terms of log|p| and of the integrals met before over the same p, if it can be."""
        (top, bottom), (start, end) = integrand_of(term.args[0]), term.args[1:]
        if start == end:
            return ZERO
        alike = (a for a in self.atoms if a.op == "integral" and a.args[1:] == (start, end))
        known = [atom for atom in alike if integrand_of(atom.args[0])[1] == bottom]
        tops = [*(integrand_of(atom.args[0])[0] for atom in known), bottom.derivative(), top]
        rows = [[each[k] for each in tops] for k in range(max(map(len, tops)))]
        echelon, rank = fmpq_mat(rows).rref()
        if term in known or rank != len(tops) - 1 or echelon[rank - 1, rank - 1] != 1:
            return lifted(self.atom(term))
        listed = list(enumerate(map(to_rational, bottom.coeffs())))
        ends = (
            make("+", *(c * make("**", at, k) if k else c for k, c in listed))
            for at in (end, start)
        )
        parts = [
            *(lifted(self.atom(atom)) for atom in known),
            self._log(self._read(make("/", *ends))),
        ]
        return reduce(add, (rational(echelon[k, rank]) * part for k, part in enumerate(parts)))

    def _in_basis(
        self,
        op: str,
        number: RationalFunction,
        confirms: Callable[[Sequence[int], Sequence[Expr], Sequence[Poly]], bool],
    ) -> RationalFunction:
        """The log or atan of an algebraic number, in terms of those met before if it can be."""
        new = Expr(op, (self.term(number),))
        ops = (op, "pi") if op == "atan" else (op,)
        known = {
            self.atoms[k]: inner.numerator
            for k, inner in self.inner.items()
            if self.atoms[k].op in ops and is_number(inner.numerator) and inner.denominator.is_one()
        }
        atoms, numbers = [*known, new], [*known.values(), number.numerator]
        if (
            known
            and new not in known
            and (op == "atan" or not all(x.is_constant() for x in numbers))
        ):
            near = [enclosure_of(atom, Fraction(1, 2**_BITS))[0] for atom in atoms]
            relation = integer_relation(near, _BITS)
            short = relation and relation[-1] and max(map(abs, relation)) <= MAX_POWER
            if relation and short and confirms(relation, atoms, numbers):
                pairs = zip(relation, known, strict=False)
                return lifted(sum(n * self.atom(atom) for n, atom in pairs) / -relation[-1])
        return self._function(op, number)

    def _multiply_to_one(
        self, relation: Sequence[int], atoms: Sequence[Expr], numbers: Sequence[Poly]
    ) -> bool:
        powers = (lifted(x) ** n for n, x in zip(relation, numbers, strict=True))
        return self.reduced(reduce(mul, powers)) == rational(1)

    def _add_to_zero(
        self, relation: Sequence[int], atoms: Sequence[Expr], numbers: Sequence[Poly]
    ) -> bool:
        """If Π(1 + ix)^n is real, then Σ n·atan x is a multiple of π, and a ball says which."""
        real, imaginary = ONE, 0 * ONE
        for n, atom, x in zip(relation, atoms, numbers, strict=True):
            for y in [x if n > 0 else -x] * abs(n) * (atom != PI):
                real, imaginary = map(self.remainder, (real - imaginary * y, imaginary + real * y))
        low, high = enclosure_of(make("+", *map(mul, relation, atoms)), 1)
        return imaginary.is_zero() and low > -1 and high < 1

    def _zero(self, term: Expr) -> RationalFunction:
        """`root(f, a, b)`. It is one that was met before, if that lies there and makes f vanish."""
        formula, low, high = term.args
        for atom in [*(atom for atom in self.atoms if atom.op == "root" and atom != term), term]:
            inside = (sign_of(ball(gap, bits=256)) > 0 for gap in (atom - low, high - atom))
            if atom == term or all(inside):
                self._known[atom] = lifted(self.atom(atom))
                level = self._read(substitute(formula, dict.fromkeys(free_names(formula), atom)))
                if atom == term:
                    self._note_zero(level)
                elif not self._without_zeros(level):
                    break
        return self._known[atom]

    def _note_zero(self, function: RationalFunction) -> None:
        """Keep the factor that makes a function 0, if balls show that all others do not."""
        powers = self.factored(function)[1] if function else []
        unsure = [p for p, k in powers if k > 0 and not sign_of(ball(self.expanded(p), bits=256))]
        self._vanishing += unsure if len(unsure) == 1 else []

    def _without_zeros(self, function: RationalFunction) -> RationalFunction:
        """Drop the constant coefficients that are multiples of what is known to be 0."""
        if not self._vanishing:
            return function
        varying = {k for k, atom in enumerate(self.atoms) if atom.names}
        parts = grouped(function.numerator, varying.__contains__)
        kept = (m * c for m, c in parts if not any(self._divides(z, c) for z in self._vanishing))
        return RationalFunction.of(sum(kept, 0 * ONE), function.denominator)

    def _divides(self, zero: Poly, polynomial: Poly) -> bool:
        """By pseudo-division, whose multiplier must not be 0."""
        k = max(degrees(zero))
        power, lead = max(grouped(zero, k.__eq__), key=lambda pair: pair[0].total_degree())
        while degrees(polynomial).get(k, 0) >= power.total_degree():
            top, c = max(grouped(polynomial, k.__eq__), key=lambda pair: pair[0].total_degree())
            polynomial = polynomial * lead - top / power * c * zero
        vanishes = self.remainder(polynomial).is_zero()
        return vanishes and sign_of(ball(self.expanded(lead), bits=256)) != 0


@lru_cache(maxsize=1 << 12)
def normal(term: Term) -> Term:
    """The normal form, factored. Branches count as atoms, and are not looked into."""
    if not isinstance(term, Expr):
        return term
    form = Normal(term)
    return form.term(form.functions[0])


def constant_sign(constant: Term) -> int:
    """The sign of a term that has a value, and no names or branches."""
    for bits in PRECISIONS:
        if sign := sign_of(ball(constant, bits=bits)):
            return sign
        if bits == PRECISIONS[0] and not isinstance(constant := normal(constant), Expr):
            return (constant > 0) - (constant < 0)
    raise UndecidedError(f"no sign of {constant} shows in thousands of digits; it is not proved 0")
