"""The value of a term throughout one case, free of sums and of choices.

A closed form is a rational function of names and of atoms: floors, square roots, powers `b**p`,
factorials, terms of sequences, and sums such as harmonic ones. `UndefinedError` means that the term
has no value anywhere in the case.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from exactgame.checking.cases.algebra import fraction, normal
from exactgame.checking.cases.cases import MAX_MODULUS, Case, NeedsCut, NeedsResidue
from exactgame.checking.cases.counting import binomial, factorial
from exactgame.checking.cases.summands import assuming, progression, singled_out
from exactgame.checking.cases.sums import closed_sum, infinite_sum, power
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.branches import Resolver
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import atoms_of
from exactgame.exact.ranges import INFINITY, MINUS_INFINITY
from exactgame.exact.terms import (
    STRUCTURAL,
    Expr,
    Term,
    all_of,
    free_names,
    is_transcendental,
    make,
    substitute_branch,
    symbol,
)
from exactgame.running import tick

MAX_WRITTEN_OUT = 8
MAX_SPLITS = 60

Values: TypeAlias = Mapping[str, Term]
"""The closed forms of the names that are bound. Any other name is a coordinate of the point."""


@dataclass(frozen=True, slots=True)
class ClosedForms(Resolver[Term]):
    """What terms equal, and whether conditions hold, at every point of a case."""

    case: Case
    values: Values

    def compare(self, op: str, left: Term, right: Term) -> bool:
        if op in ("==", "!="):
            return (self.case.sign(left - right) == 0) == (op == "==")
        difference = left - right if op in (">=", "<") else right - left
        return self.case.nonnegative(difference) == (op in (">=", "<="))

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr):
            return term
        match term.op:
            case "name":
                return self.values.get(term.name, self.case.scaled(term.name))
            case "root" | "radical" if not term.names and not is_transcendental(term):
                return value_at(term)
            case "root" | "radical" | "exp" | "log" | "atan" | "pi" | "integral":
                raise UndecidedError(f"no method here reasons about {term} for all whole numbers")
            case "sum":
                return self._sum(term.args[0], min(free_names(term.args[1])), *term.args[2:])
            case "item" if len(term.args) == 3:
                base, key, condition = term.args
                if self.case.sign(self.case.floor(key := self.value(key)) - key) != 0:
                    raise UndecidedError("the index of a sequence may not be whole")
                return Expr("item", (base, normal(key), condition))
            case _ if term.op in STRUCTURAL:
                raise UndecidedError(f"no method here handles {term} for all values of its names")
        return _apply(self.case, term.op, list(map(self.value, term.args)))

    def _sum(self, body: Term, name: str, first: Term, last: Term) -> Term:
        if first == MINUS_INFINITY:
            mirrored = substitute_branch(body, {name: -symbol(name)})
            if last != INFINITY:
                return self._sum(mirrored, name, -last, INFINITY)
            return self._sum(body, name, 0, last) + self._sum(mirrored, name, 1, last)
        low, high = self.value(first), last if last == INFINITY else self.value(last)
        if (comb := progression(body, name)) and (run := self._run(*comb[1:])):
            return _Series(self.case, comb[0], name, self.values).total(low, high, *run)
        if (test := singled_out(body, name)) and high != INFINITY:
            place = test.args[test.args[0] == symbol(name)]
            try:
                usual = assuming(body, test, False)
                change = Expr("+", (assuming(body, test, True), Expr("*", (-1, usual))))
                inside = all_of(make("<=", first, place), make("<=", place, last))
                at_place = make("if", inside, Expr("sum", (change, symbol(name), place, place)), 0)
                return self._sum(usual, name, first, last) + self.value(at_place)
            except UndefinedError:
                raise UndecidedError("a summand has no value off its special case") from None
        return _Series(self.case, body, name, self.values).total(low, high)

    def _run(self, shift: Term, modulus: Term, residue: Term) -> tuple[Term, Term] | None:
        """The step and the start of the k with `(k + shift) % modulus == residue`."""
        try:
            case, numbers = self.case, list(map(self.value, (shift, modulus, residue)))
        except UndefinedError:
            return None
        shift, modulus, residue = map(normal, numbers)
        is_whole = isinstance(modulus, Expr) and all(
            normal(case.floor(x) - x) == 0 for x in numbers
        )
        if is_whole and case.nonnegative(residue) and case.nonnegative(modulus - residue - 1):
            return modulus, residue - shift
        return None


def _apply(case: Case, op: str, args: list[Term]) -> Term:
    first, last = args[0], args[-1]
    if op in ("/", "//", "%") and case.sign(last) == 0:
        raise UndefinedError("division by zero")
    match op:
        case "//":
            return case.floor(make("/", first, last))
        case "%":
            return first - last * case.floor(make("/", first, last))
        case "**":
            return power(case, first, last)
        case "factorial":
            return factorial(case, first)
        case "binomial":
            return binomial(case, first, last)
        case "sqrt":
            if not case.nonnegative(first):
                raise UndefinedError("the square root of a negative number")
            return make("sqrt", normal(first))
    return make(op, *args)


def _is_polynomial(term: Term, index: Expr) -> bool:
    top, bottom = fraction(term)
    moving = {atom for atom in atoms_of(top) if index.name in atom.names}
    return moving <= {index} and index.name not in free_names(bottom)


class _Series:
    """The sum of `body` over `name`, in runs on each of which the body has one closed form."""

    def __init__(self, case: Case, body: Term, name: str, values: Values) -> None:
        self.case, self.body, self.name, self.values = case, body, name, values
        self.index = symbol(f"#{len(case.ranges)}")

    def at(self, value: Term) -> Term:
        return ClosedForms(self.case, {**self.values, self.name: value}).value(self.body)

    def total(
        self, low: Term, high: Term, step: Term = 1, start: Term = 0, splits: int = 0
    ) -> Term:
        """The sum over the numbers `step * index + start` that lie between low and high."""
        tick()
        case = self.case
        first = -case.floor(make("/", start - low, step))
        last = high if high == INFINITY else case.floor(make("/", high - start, step))
        if last != INFINITY:
            if not case.nonnegative(last - first):
                return 0
            width = normal(last - first)
            if isinstance(width, int) and width < MAX_WRITTEN_OUT:
                return make("+", *(self.at(step * (first + k) + start) for k in range(width + 1)))
        if splits > MAX_SPLITS or (isinstance(step, int) and step > MAX_MODULUS**2):
            raise UndecidedError("a sum falls into too many runs")
        try:
            with case.summing(self.index.name, first, last):
                summand = normal(self.at(step * self.index + start))
        except (NeedsCut, NeedsResidue) as need:
            if need.name != self.index.name:
                raise
            if isinstance(need, NeedsCut):
                cut = step * need.at + start
                runs = [(low, cut - step, step, start), (cut, high, step, start)]
            else:
                finer = step * need.modulus
                runs = [(low, high, finer, start + step * k) for k in range(need.modulus)]
            return make("+", *(self.total(*run, splits + 1) for run in runs))
        if last == INFINITY:
            return infinite_sum(case, summand, self.index, first)
        if not _is_polynomial(summand, self.index) and not case.nonnegative(last - first - 1):
            return self.at(step * first + start)
        return closed_sum(case, summand, self.index, first, last)
