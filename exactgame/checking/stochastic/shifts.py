"""Prove conditions with binomials, their partial sums, factorials and powers, for all whole names.

Terms whose arguments differ by constants are written in the least of them, by Pascal's rule and its
kin. That one becomes a real unknown, which is bound only by facts that are true of it. What is then
proved for all reals holds for the true numbers too. Below, C(a, b) is a binomial, and S(a, b) is
the sum of C(a, i) for i from 0 to b.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from exactgame.checking.cases.algebra import constant_part
from exactgame.checking.cases.feasible import possible
from exactgame.checking.cases.steps import Step, condition_step, is_proved
from exactgame.errors import UndefinedError
from exactgame.exact.points import complement, defined
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.terms import (
    COMPARISONS,
    UNDEFINED,
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    is_algebraic,
    is_total,
    make,
    negation,
    parts_of,
    subterms,
    symbol,
)
from exactgame.running import tick

MAX_SHIFT = 12
_WHOLE = ("+", "*", "//", "%", "abs", "min", "max", "sign")

Shifts = Mapping[Expr, tuple[int, ...]]
"""Terms of one family, each with the constants by which its arguments exceed the least."""


def is_whole(term: Term, integers: frozenset[str]) -> bool:
    """Whether it is plainly a whole number, wherever it has a value."""
    if not isinstance(term, Expr):
        return isinstance(term, int)
    if term.op == "if" or (term.op == "**" and isinstance(term.args[1], int) and term.args[1] >= 0):
        return all(is_whole(arg, integers) for arg in term.args[term.op == "if" :])
    return term.name in integers or (
        term.op in _WHOLE and all(is_whole(x, integers) for x in term.args)
    )


def is_possible(condition: Term, integers: frozenset[str]) -> bool:
    """False only if it holds nowhere. Parts with powers or sums are left out of account."""
    return possible(all_of(*filter(is_algebraic, parts_of(condition, "and"))), integers)


def replaced(term: Term, change: Callable[[Expr], Term | None]) -> Term:
    """With the outermost parts changed for which `change` has something. Sums stay shut."""
    if not isinstance(term, Expr):
        return term
    if (new := change(term)) is not None:
        return new
    if term.op in ("name", "root", "sum"):
        return term
    args = tuple(replaced(arg, change) for arg in term.args)
    try:
        return term if args == term.args else make(term.op, *args)
    except UndefinedError:
        return UNDEFINED


def _open_parts(term: Term) -> Iterator[Expr]:
    if isinstance(term, Expr):
        yield term
        for arg in term.args if term.op not in ("root", "sum") else ():
            yield from _open_parts(arg)


class Prover:
    """A false answer means only that no proof was found."""

    def __init__(self, integers: frozenset[str]) -> None:
        self.integers, self._numbers = integers, count()

    def proves(self, given: Term, goal: Term) -> bool:
        goals = parts_of(replaced(goal, self._partial_sum), "and")
        return all(self._by_cases(given, each) for each in goals)

    def _partial_sum(self, term: Expr) -> Term | None:
        match term:
            case Expr("sum", (Expr("binomial", (top, bottom)), index, first, last)) if (
                bottom == index
                and not free_names(top) & free_names(index)
                and all(is_whole(x, self.integers) and is_total(x) for x in (top, first, last))
            ):
                whole = Expr("partial", (top, last))
                if first == 0:
                    return whole
                return make(
                    "if", make("<=", first, last), whole - Expr("partial", (top, first - 1)), 0
                )
        return None

    def _implies(self, given: Term, goal: Term) -> bool:
        return not is_possible(all_of(given, complement(goal)), self.integers)

    def _by_cases(self, given: Term, goal: Term) -> bool:
        tick()
        if goal is True or not is_possible(given, self.integers):
            return True
        parts = list(_open_parts(goal))
        for part in parts:
            if part.op == "if" and is_algebraic(test := part.args[0]) and _is_plain(test):
                return self._implies(given, defined(test)) and all(
                    self._by_cases(all_of(given, side), replaced(goal, {part: branch}.get))
                    for side, branch in ((test, part.args[1]), (negation(test), part.args[2]))
                )
        for kinds, rewrite in (
            (("binomial", "partial"), self._binomials),
            (("factorial",), self._factorials),
            (("**",), self._powers),
        ):
            if family := self._family([part for part in parts if part.op in kinds]):
                cases = rewrite(given, *family)
                if cases and all(
                    self._by_cases(all_of(given, case), replaced(goal, forms.get))
                    for case, forms in cases
                ):
                    return True
                break
        return _is_plain(goal) and self._directly(given, goal)

    def _directly(self, given: Term, goal: Term) -> bool:
        if not (isinstance(goal, Expr) and goal.op in COMPARISONS):
            return is_proved([condition_step(given, goal)], self.integers)
        if not is_algebraic(goal):
            return is_proved(
                [Step("identity", given, goal.args[0], goal.op, goal.args[1])], self.integers
            )
        return all(self._implies(given, each) for each in parts_of(defined(goal), "and")) and (
            self._implies(given, make(goal.op, simplified(goal.args[0] - goal.args[1]), 0))
        )

    def _family(self, terms: Sequence[Expr]) -> tuple[tuple[Term, ...], Shifts] | None:
        """The least arguments of the first family whose arguments are whole polynomials."""
        families: dict[tuple[Term, ...], dict[Expr, tuple[int, ...]]] = {}
        for term in terms:
            fixed, whole = (term.args[:1], term.args[1:]) if term.op == "**" else ((), term.args)
            if (term.op == "**" and not free_names(*whole)) or not all(
                is_whole(x, self.integers) and all(p.op in ("name", "+", "*") for p in subterms(x))
                for x in whole
            ):
                continue
            ring = Ring.of(*whole)
            constants = tuple(int(constant_part(ring.polynomial(x))) for x in whole)
            rests = (simplified(x - c) for x, c in zip(whole, constants, strict=True))
            families.setdefault((*rests, *fixed), {})[term] = constants
        for key, members in families.items():
            least = [min(column) for column in zip(*members.values(), strict=True)]
            shifts = {x: tuple(map(int.__sub__, own, least)) for x, own in members.items()}
            if max(map(max, shifts.values())) <= MAX_SHIFT:
                return (
                    *(x + c for x, c in zip(key, least, strict=False)),
                    *key[len(least) :],
                ), shifts
        return None

    def _unknown(self) -> Expr:
        return symbol(f"x'{next(self._numbers)}")

    def _binomials(
        self, given: Term, least: Sequence[Term], shifts: Shifts
    ) -> list[tuple[Term, dict[Expr, Term]]]:
        """For 0 <= b <= a, the terms of S(a, b) fall from the last by a ratio of b/(a - b + 1) or
        less. So the sum lies between its last two terms and a geometric series."""
        a, b = least
        if not self._implies(given, any_of(make(">=", a, 0), make("<", b, 0))):
            return []
        below: dict[Expr, Term] = {x: 0 for x, (_, j) in shifts.items() if j == 0}
        above = {
            x: make("**", 2, a) * (x.op == "partial") for x, (i, _) in shifts.items() if i == 0
        }
        inside = all_of(make(">=", b, 0), make("<=", b, a))
        c: Term
        s: Term
        if self._implies(all_of(given, inside), make("==", b, 0)):
            c = s = 1
        elif self._implies(all_of(given, inside), make("==", b, a)):
            c, s = 1, make("**", 2, a)
        else:
            c, s = self._unknown(), self._unknown()
            lower, upper = s * (a - b + 1) - c * (a + 1), c * (a - b + 1) - s * (a - 2 * b + 1)
            inside = all_of(inside, make(">=", c, 1), make(">=", lower, 0), make(">=", upper, 0))
        forms = {x: _shifted(a, b, c, s, *shift)[x.op == "partial"] for x, shift in shifts.items()}
        return [
            (make("<", b, 0), below),
            (all_of(make(">=", b, 0), make(">", b, a)), above),
            (inside, forms),
        ]

    def _factorials(
        self, given: Term, least: Sequence[Term], shifts: Shifts
    ) -> list[tuple[Term, dict[Expr, Term]]]:
        (a,) = least
        if not self._implies(given, make(">=", a, 0)):
            return []
        f = self._unknown()
        facts = all_of(
            make(">=", f, 1), make(">=", f, a), any_of(make(">", a, 1), make("==", f, 1))
        )
        return [
            (facts, {x: make("*", f, *(a + k + 1 for k in range(i))) for x, (i,) in shifts.items()})
        ]

    def _powers(
        self, given: Term, least: Sequence[Term], shifts: Shifts
    ) -> list[tuple[Term, dict[Expr, Term]]]:
        """A power of a base r >= 0 has r^e >= 1 + e(r - 1) (Bernoulli)."""
        e, r = least
        exists = any_of(make("!=", r, 0), make(">=", e, 0))
        if not (
            is_algebraic(r) and _is_plain(r) and self._implies(given, all_of(defined(r), exists))
        ):
            return []
        p, rising = self._unknown(), make(">=", e, 1)
        facts = [
            any_of(make("!=", e, 0), make("==", p, 1)),
            any_of(make("!=", e, 1), make("==", p, r)),
            any_of(make("<=", r, 0), make(">", p, 0)),
            any_of(make("<", r, 0), all_of(make(">=", p, 0), make(">=", p, 1 + e * (r - 1)))),
            any_of(make("<", r, 0), make(">", r, 1), negation(rising), make("<=", p, r)),
        ]
        return [(all_of(*facts), {x: make("*", p, *[r] * i) for x, (i,) in shifts.items()})]


def _is_plain(term: Term) -> bool:
    return not any(part.op in ("binomial", "partial", "factorial") for part in subterms(term))


def _shifted(a: Term, b: Term, c: Term, s: Term, i: int, j: int) -> tuple[Term, Term]:
    """C and S at (a + i, b + j), from c = C(a, b) and s = S(a, b), where 0 <= b <= a."""
    for _ in range(i):
        a, c, s = a + 1, make("/", c * (a + 1), a + 1 - b), 2 * s - c
    for _ in range(j):
        b, c = b + 1, make("/", c * (a - b), b + 1)
        s += c
    return c, s
