"""Conditions as formulas of z3, and z3's numbers as terms.

z3 lets a division by zero take any value, so it never sees one: each term becomes a numerator
and a denominator, and each comparison also states that both of its sides have a value.
"""

import threading
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias, cast

import z3
from flint import fmpq_poly

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import Root, enclosure, real_roots, real_term
from exactgame.exact.branches import Resolver
from exactgame.exact.numbers import Rational, number_text, parse_number, to_fmpq, to_fraction
from exactgame.exact.points import defined, real_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import COMPARISONS, Expr, Term, make, negation

Z3: TypeAlias = Any
Ratio: TypeAlias = tuple[Z3, Z3]
"""A numerator, and a denominator that is None where it would be 1."""


class _Thread(threading.local):
    """A context of z3 must stay in one thread, and so must all that is made in it."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.comparison = lru_cache(maxsize=1 << 13)(_comparison)


def context() -> Z3:
    return _THREAD.context


def variable(name: str, integers: frozenset[str]) -> Z3:
    return (z3.Int if name in integers else z3.Real)(name, context())


def _flag(truth: Any) -> Z3:
    return truth if z3.is_expr(truth) else z3.BoolVal(bool(truth), context())


def to_z3(condition: Term, integers: frozenset[str] = frozenset()) -> Z3:
    """A formula that can be satisfied at just the points where `holds_at` is true."""
    if not isinstance(condition, Expr):
        return _flag(condition)
    if condition.op == "not":
        return to_z3(negation(condition.args[0]), integers)
    if condition.op in ("and", "or"):
        parts = [to_z3(part, integers) for part in condition.args]
        return z3.And(parts) if condition.op == "and" else z3.Or(parts)
    return _THREAD.comparison(condition, integers & condition.names)


def _comparison(comparison: Expr, integers: frozenset[str]) -> Z3:
    if (guard := defined(comparison)) is False:
        return _flag(False)
    translator = _Translator(integers)
    core = _flag(translator.truth(comparison))
    if guard is True and not translator.definitions:
        return core
    return z3.And(to_z3(guard, integers), *translator.definitions, core)


_THREAD = _Thread()


def _times(*parts: Z3) -> Z3:
    present = [part for part in parts if part is not None]
    return reduce(lambda left, right: left * right, present) if present else None


def _add(left: Ratio, right: Ratio) -> Ratio:
    return _times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1])


def _choose(condition: Z3, then: Ratio, otherwise: Ratio) -> Ratio:
    top = z3.If(condition, then[0], otherwise[0])
    if then[1] is None and otherwise[1] is None:
        return top, None
    return top, z3.If(condition, *(1 if side[1] is None else side[1] for side in (then, otherwise)))


class _Translator(Resolver[Ratio]):
    """Translates the inside of one comparison, correctly wherever that has a value."""

    def __init__(self, integers: frozenset[str]) -> None:
        self.integers = integers
        self.definitions: list[Z3] = []
        """What pins down the unknowns that stand for roots. These hold at every point."""
        self.known: dict[Term, Ratio] = {}

    def truth(self, condition: Term) -> Z3:
        if isinstance(condition, Expr) and condition.op in COMPARISONS:
            difference = Expr("+", (condition.args[0], Expr("*", (-1, condition.args[1]))))
            if is_rational_function(difference) and not self.integers:
                return self.by_factors(difference, condition.op)
            return self.signed(condition.op, *self.value(difference))
        return super().truth(condition)

    def compare(self, op: str, left: Ratio, right: Ratio) -> Z3:
        return self.signed(op, *_add(left, (-right[0], right[1])))

    def signed(self, op: str, top: Z3, bottom: Z3) -> Z3:
        return COMPARISONS[op](top if op in ("==", "!=") else _times(top, bottom), 0)

    def join(self, op: str, *parts: Any) -> Any:
        if op == "*":
            return tuple(_times(*side) for side in zip(*parts, strict=True))
        return {"if": _choose, "and": z3.And, "or": z3.Or}[op](*parts)

    def by_factors(self, term: Term, op: str) -> Z3:
        """`term op 0` in the signs of its factors, from which logic alone can infer much."""
        ring = Ring.of(term)
        try:
            function = ring.quotient(term)
        except UndefinedError:
            return _flag(False)
        (up, above), (down, below) = factors(function.numerator), factors(function.denominator)
        bases = [(self.product(1, [(base, 1)], ring), power) for base, power in above + below]
        zero = z3.Or(
            _flag(up == 0), *(z3.Not(z3.Or(base < 0, base > 0)) for base, _ in bases[: len(above)])
        )
        odd = (base < 0 for base, power in bases if power % 2)
        negative = reduce(z3.Xor, odd, _flag(up * down < 0))
        holds = [_flag(COMPARISONS[op](sign, 0)) for sign in (-1, 0, 1)]
        return z3.simplify(z3.If(zero, holds[1], z3.If(negative, holds[0], holds[2])))

    def value(self, term: Term) -> Ratio:
        if term not in self.known:
            try:
                self.known[term] = super().value(term)
            except UndefinedError:  # It has a value nowhere, so any will do.
                self.known[term] = self.rational(0)
        return self.known[term]

    def rational(self, term: Term) -> Ratio:
        ring = Ring.of(term)
        function = ring.quotient(term)
        (up, above), (down, below) = factors(function.numerator), factors(function.denominator)
        scale = to_fmpq(up) / to_fmpq(down)
        top = self.product(int(scale.p), above, ring)
        return top, self.product(int(scale.q), below, ring) if below or scale.q != 1 else None

    def product(self, scale: int, powers: list[tuple[Poly, int]], ring: Ring) -> Z3:
        """Built as text, which z3 reads many times faster than it takes calls."""
        names = [atom.name for atom in ring.atoms]
        whole = self.integers.issuperset(names)
        unknowns = [variable(name, self.integers) for name in names]
        cast = [x if whole or x.is_real() else z3.ToReal(x) for x in unknowns]

        def numeral(number: Any) -> str:
            digits = number_text(abs(number)) + ("" if whole else ".0")
            return f"(- {digits})" if number < 0 else digits

        def monomial(degrees: tuple[int, ...], number: Any) -> str:
            repeated = "".join(f" x{k}" * int(degree) for k, degree in enumerate(degrees))
            return f"(* {numeral(number)}{repeated})" if repeated else numeral(number)

        sums = "".join(
            f" (+ {numeral(0)} {' '.join(monomial(*each) for each in base.terms())})" * power
            for base, power in powers
        )
        sort = (z3.IntSort if whole else z3.RealSort)(context())
        holders = [z3.Const(f"#{k}", sort) for k in range(len(names))]
        text = f"(* {numeral(scale)}{sums})" if sums else numeral(scale)
        declared = {f"x{k}": holder for k, holder in enumerate(holders)}
        parsed = z3.parse_smt2_string(
            f"(assert (= {text} {numeral(0)}))", decls=declared, ctx=context()
        )
        return z3.substitute(parsed[0].arg(0), *zip(holders, cast, strict=True))

    def operate(self, term: Term) -> Ratio:
        if not isinstance(term, Expr) or is_rational_function(term):
            return self.rational(term)
        args = term.args
        match term.op:
            case "+":
                return reduce(_add, map(self.value, args))
            case "*":
                return cast("Ratio", self.join("*", *map(self.value, args)))
            case "/":
                (a, b), (c, d) = map(self.value, args)
                return _times(a, d), _times(b, c)
            case "**":
                return self.power(term)
            case "//":
                return self.floor(*self.value(Expr("/", args))), None
            case "radical" if isinstance(exponent := args[1], Fraction):
                root = self.root(Expr("radical", (args[0], Fraction(1, exponent.denominator))))
                return _times(*[root] * exponent.numerator), None
            case "sqrt" | "root":
                return self.root(term), None
            case "%":
                return self.value(args[0] - args[1] * Expr("//", args))
        raise UndecidedError(f"no method here decides a condition on {term}")

    def power(self, term: Expr) -> Ratio:
        base, exponent = term.args
        if isinstance(exponent, int):
            if exponent <= 0:
                return self.value(Expr("/", (1, make("**", base, -exponent))) if exponent else 1)
            top, bottom = self.value(base)
            return _times(*[top] * exponent), _times(*[bottom] * exponent)
        top, bottom = self.value(exponent)
        if base == -1 and bottom is None and top.is_int():
            return 1 - 2 * (top % 2), None
        raise UndecidedError(f"no method here decides a condition on {term}")

    def floor(self, top: Z3, bottom: Z3) -> Z3:
        if bottom is None:
            return top if top.is_int() else z3.ToInt(top)
        if top.is_int() and bottom.is_int():  # z3 rounds down only for a positive divisor.
            return z3.simplify(z3.If(bottom > 0, top / bottom, -top / -bottom))
        return z3.ToInt(top / bottom)

    def root(self, term: Expr) -> Z3:
        unknown = z3.Real(f"#{term}", context())
        if term.op != "root":
            top, bottom = self.value(term.args[0])
            index = 2 if term.op == "sqrt" else to_fraction(term.args[1]).denominator
            square = z3.And(unknown >= 0, _times(*[unknown] * index, bottom) == top)
            no_value = z3.Or(_times(top, bottom) < 0, bottom is not None and bottom == 0)
            self.definitions.append(z3.Or(square, no_value))
            return unknown
        number = real_at(term)
        if not isinstance(number, Root):
            return _numeral(number)
        low, high = map(_numeral, enclosure(number, 1))
        horner = reduce(
            lambda total, next: total * unknown + next, map(_numeral, number.coefficients[::-1])
        )
        self.definitions += [horner == 0, low < unknown, unknown < high]
        return unknown


def _numeral(number: Rational) -> Z3:
    return z3.RealVal(number_text(number), context())


def from_z3(number: Z3) -> Term:
    """A rational or algebraic number of a model."""
    if z3.is_algebraic_value(number):
        coefficients = [to_fmpq(from_z3(coefficient)) for coefficient in number.poly()]
        return real_term(real_roots(fmpq_poly(coefficients))[number.index() - 1])
    rational = parse_number(number.as_string())
    assert rational is not None
    return rational
