"""Decide a condition in several names, by relaxing it to one on polynomials.

Each outcome of each comparison is tried in turn. In one such case the normal form cancels what it
can, and each exp, log, atan or pi that is left becomes a new name, of which only true inequalities
are stated. If that has no solution, the case has none. A solution is tried on the real condition,
and if it fails, tangents there cut it off (Cimatti et al., "Incremental linearization", 2018).
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

from exactgame.checking.analysis.guarded import Guarded
from exactgame.errors import UndecidedError
from exactgame.exact.elementary import Normal
from exactgame.exact.numbers import Rational, simplest_between, to_rational
from exactgame.exact.points import bounds_at, holds_at
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_algebraic,
    is_transcendental,
    make,
    negation,
    parts_of,
    symbol,
)
from exactgame.exact.tower import lifted
from exactgame.running import unless_undecided

MAX_CASES = 600
MAX_ROUNDS = 14

Solver: TypeAlias = Callable[[Term], dict[str, Term] | None]
"""Finds a point of a condition that is algebraic or has one name, or proves that there is none."""


class _Split(Exception):
    """The outcome of the comparison in `args[0]` is needed."""


@dataclass(frozen=True)
class _Case(Guarded):
    outcomes: Mapping[Term, bool]

    def compare(self, op: str, left: Term, right: Term) -> bool:
        comparison = make(op, left, right)
        if not free_names(comparison):
            return holds_at(comparison)
        if comparison not in self.outcomes:
            raise _Split(comparison)
        return self.outcomes[comparison]


def point_in_space(condition: Expr, solve: Solver) -> dict[str, Term] | None:
    """A point at which the condition is true, or None if there is provably none."""
    parts = parts_of(condition, "and")
    plain = all_of(*filter(is_algebraic, parts))
    rest = all_of(*(part for part in parts if not is_algebraic(part)))
    waiting: list[dict[Term, bool]] = [{}]
    reasons: list[str] = []
    for _ in range(MAX_CASES):
        if not waiting:
            break
        outcomes = waiting.pop()
        facts = [each if truth else negation(each) for each, truth in outcomes.items()]
        try:
            if _may_hold(rest, outcomes):
                with unless_undecided(reasons):
                    if (point := _point(condition, plain, facts, solve)) is not None:
                        return point
        except _Split as split:
            if solve(all_of(plain, *_Relaxed(facts).conditions)) is not None:
                waiting += ({**outcomes, split.args[0]: truth} for truth in (False, True))
    if waiting or reasons:
        raise UndecidedError(reasons[0] if reasons else "a condition has too many cases")
    return None


def _may_hold(condition: Term, outcomes: Mapping[Term, bool]) -> bool:
    """A branch that no method can judge does no harm if its case turns out to be empty."""
    with unless_undecided() if outcomes else nullcontext():
        return bool(_Case(outcomes).holds(condition))
    return True


def _point(
    condition: Expr, plain: Term, facts: Sequence[Term], solve: Solver
) -> dict[str, Term] | None:
    """A point of the condition, or None if the facts have none where `plain` holds."""
    relaxed = _Relaxed(facts)
    known = [plain, *relaxed.conditions]
    for bits in range(8, 8 + 6 * MAX_ROUNDS, 6):
        if (model := solve(all_of(*known))) is None:
            return None
        point = {name: model.get(name, 0) for name in sorted(condition.names)}
        with unless_undecided():
            if holds_at(condition, point):
                return point
        for name in sorted(condition.names) if bits == 8 else ():
            own = all_of(*(p for p in (*parts_of(plain, "and"), *facts) if free_names(p) == {name}))
            with unless_undecided():
                if is_transcendental(own) and solve(own) is None:
                    return None
        known += relaxed.tangents(dict.fromkeys(relaxed.names, 0) | model, bits)
    raise UndecidedError("a comparison with exp, log or atan in several names was not settled")


class _Relaxed:
    """Comparisons whose sides all have values, with names for their transcendental atoms."""

    def __init__(self, facts: Sequence[Term]) -> None:
        listed = [fact for fact in facts if isinstance(fact, Expr)]
        self._form = form = Normal(*(fact.args[0] - fact.args[1] for fact in listed))
        self._spelling: dict[Expr, Term] = {}
        self._functions: list[tuple[str, Term, Expr]] = []
        """Each function that varies, with its argument and the name of its value."""
        self._constants: dict[Expr, Expr] = {}
        for k, atom in enumerate(form.atoms):
            if atom.op in ("abs", "sqrt", "radical"):
                inner = form.inner[k] if atom.op == "abs" else lifted(form.radicals[k][1])
                self._spelling[atom] = make(atom.op, self._term(inner), *atom.args[1:])
            elif atom.op != "name":
                self._spelling[atom] = name = symbol(f"#{atom.op}{k}")
                if not atom.names:
                    self._constants[atom] = name
                elif atom.op in ("exp", "log", "atan"):
                    self._functions.append((atom.op, self._term(form.inner[k]), name))
        self.names = free_names(*form.atoms, *self._spelling.values())
        self.conditions = [
            *(
                make(fact.op, self._term(f), 0)
                for fact, f in zip(listed, form.functions, strict=True)
            ),
            *self._enclosures(8),
            *self._laws(),
        ]

    def _term(self, function: RationalFunction) -> Term:
        parts = function.numerator, function.denominator
        return make("/", *(self._form.expanded(part, self._spelling) for part in parts))

    def _enclosures(self, bits: int) -> Iterator[Term]:
        for atom, name in self._constants.items():
            low, high = _around(atom, bits)
            yield all_of(make("<", low, name), make("<", name, high))

    def _laws(self) -> Iterator[Term]:
        """Each function rises, and touches the bounds through its rational point just there."""
        for op, u, t in self._functions:
            at, level = {"exp": (0, 1), "log": (1, 0), "atan": (0, 0)}[op]
            lower, upper = _bounds(op, u, t, at, level, level)
            yield any_of(
                all_of(make("==", u, at), make("==", t, level)),
                all_of(make("!=", u, at), make(">", lower, 0), make(">", upper, 0)),
            )
            if op == "exp":
                yield make(">", t, 0)
            if op == "atan":
                yield all_of(
                    make(">=", t * u, 0), make("<=", t * t, u * u), make("<", 2 * t * t, 5)
                )
        for (op, u, s), (other, v, t) in combinations(self._functions, 2):
            if op == other:
                yield any_of(*(all_of(make(o, u, v), make(o, s, t)) for o in ("<", "==", ">")))

    def tangents(self, model: Point, bits: int) -> Iterator[Term]:
        yield from self._enclosures(2 * bits)
        for op, u, t in self._functions:
            low, high = bounds_at(u, width := Fraction(1, 2**bits), model)
            at = to_rational(simplest_between(low - width, high + width))
            if (op != "log" or at > 0) and (op != "exp" or -512 < at < 512):
                gaps = _bounds(op, u, t, at, *_around(make(op, at), bits))
                yield from (make(">=", gap, 0) for gap in gaps)


def _around(constant: Term, bits: int) -> tuple[Rational, Rational]:
    """Short rationals strictly below and above it."""
    low, high = bounds_at(constant, width := Fraction(1, 2**bits))
    return simplest_between(low - 2 * width, low - width), simplest_between(
        high + width, high + 2 * width
    )


def _bounds(op: str, u: Term, t: Expr, at: Rational, low: Rational, high: Rational) -> list[Term]:
    """Two terms that are not negative if t = op(u), and low <= op(at) <= high.

    They come from 1 + d <= exp d, for d and for -d, and from |atan''| < 2/3.
    """
    d = u - at
    if op == "exp":
        return [t - max(low, 0) * (1 + d), high - t * (1 - d)]
    if op == "log":
        return [t - low - make("/", d, u), high + make("/", d, at) - t]
    line, rest = make("/", d, 1 + at * at), make("/", d * d, 3)
    return [t - low - line + rest, high + line + rest - t]
