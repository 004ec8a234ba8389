"""Sets of parameter values, some of them whole: their least points, and short names for them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from exactgame.checking.cases.algebra import between_whole_numbers, fraction
from exactgame.checking.cases.feasible import BUDGET, possible, relax
from exactgame.checking.cases.templates import (
    condition_step,
    examine,
    playable,
    whole_names,
)
from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.numbers import common_denominator
from exactgame.exact.points import negation
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    substitute,
    subterms,
    symbol,
)
from exactgame.games.formula import FormulaGame
from exactgame.running import tick
from exactgame.solvers.conditions import parts_of
from exactgame.solvers.inequalities import chained, inequality

FAR = 10**30
"""A set with a point beyond this is searched no further for its end."""

Point = dict[str, Term]

_TRIED = (*range(1, 200), 0, *range(-1, -20, -1), *(10**k for k in range(3, 6)))


def domain_of(game: FormulaGame) -> Term:
    """The part of `game.where` in which each player has a choice."""
    integers = whole_names(game)
    outcomes = examine(condition_step(game.where, playable(game)), integers)
    for each in outcomes:
        if each.verdict in ("unknown", "undefined"):
            raise UndecidedError(
                f"no method here tells when each player has a choice: {each.reason}"
            )
    inside = [each.where for each in outcomes if each.verdict == "holds"]
    if not inside:
        raise InputError(f"nothing satisfies {game.where} and leaves each player a choice")
    domain = game.where if len(inside) == len(outcomes) else union(inside, integers)
    if not has_point(domain, integers):
        raise UndecidedError(f"no point was found that satisfies {game.where}")
    return domain


def has_point(condition: Term, integers: frozenset[str]) -> bool:
    """Whether a point is actually found. `possible` can be wrong about powers and sums."""
    if is_algebraic(condition):
        return is_satisfiable(condition, integers)
    names = sorted(free_names(condition) & integers)
    for values in islice(
        product(_TRIED if len(names) == 1 else _TRIED[:12], repeat=len(names)), 2000
    ):
        with suppress(InputError):
            rest = substitute(condition, dict(zip(names, values, strict=True)))
            if is_algebraic(rest) and is_satisfiable(rest):
                return True
    return False


def gaps(domain: Term, regions: Iterable[Term], integers: frozenset[str]) -> list[Term]:
    """Conjunctions that hold every point of the domain that no region holds. None means covered."""
    outcomes = examine(condition_step(domain, any_of(*regions)), integers)
    return [each.where for each in outcomes if each.verdict != "holds"]


def some_point(condition: Term, integers: frozenset[str]) -> Point | None:
    """A point of a case's condition, or None if it has none.

    If the condition holds a power or a sum, the point may lie outside it.
    """
    if not possible(condition, integers):
        return None
    point = find_point(relax(condition), integers, 5 * BUDGET)
    return None if point is None else {x: point.get(x, 0) for x in sorted(free_names(condition))}


def least(condition: Term, amount: Term, integers: frozenset[str]) -> int | None:
    """A whole k such that the amount, which is whole, is at least k throughout the condition.

    It is the greatest k for which that is proved. None if there is none, or no point at all.
    """

    def reaches(k: int) -> bool:
        return possible(all_of(condition, make("<=", amount, k)), integers)

    low, high = -1, 2
    while not reaches(high):
        low, high = high, high * (2 if high < 64 else 64)
        if high > FAR:
            return None
    if low == -1 and reaches(low) and reaches(-FAR):
        return None
    while reaches(low):
        low, high = 4 * low, low
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    return high


def least_values(condition: Term, names: Sequence[str], integers: frozenset[str]) -> Point | None:
    """Values of the whole names: of least sum, and then least in order. None if there are none."""
    if not possible(condition, integers):
        return None
    point: Point = {}
    total = make("+", *map(symbol, names))
    for name, amount in [*[("", total)] * (len(names) > 1), *((x, symbol(x)) for x in names)]:
        k = least(condition, amount, integers)
        if k is None and name:
            k = (some_point(condition, integers) or {}).get(name, 0)  # type: ignore[assignment]
        if k is not None:
            condition, point[name] = all_of(condition, make("==", amount, k)), k
    return {name: point[name] for name in names}


def pinned(point: Point) -> Term:
    """The condition that holds at just this point."""
    return all_of(*(make("==", symbol(name), value) for name, value in point.items()))


def points_of(condition: Term, names: Sequence[str], integers: frozenset[str]) -> Iterator[Point]:
    """The values that the whole names may take in a union of cases, least first."""
    cases = parts_of(condition, "or")
    rest: Term = True
    last: Point = {}
    while True:
        point = {name: value + 1 for name, value in last.items()}
        if len(point) != 1 or not any(possible(all_of(c, pinned(point)), integers) for c in cases):
            found = (least_values(all_of(case, rest), names, integers) for case in cases)
            points = [each for each in found if each is not None]
            if not points:
                return
            point = min(points, key=lambda each: (sum(each.values()), *each.values()))
        yield point
        n = symbol(names[0])
        is_least = len(names) == 1 and not any(
            possible(all_of(case, rest, make("<", n, point[n.name])), integers) for case in cases
        )
        rest = make(">", n, point[n.name]) if is_least else all_of(rest, negation(pinned(point)))
        last = point if is_least else {}


def is_algebraic(term: Term) -> bool:
    """Whether the term is free of sums, and of powers with a name in the exponent."""
    return not any(
        part.op == "sum" or (part.op == "**" and isinstance(part.args[1], Expr))
        for part in subterms(term)
    )


def implies(hypothesis: Term, conclusion: Term, integers: frozenset[str]) -> bool:
    """Whether the implication is proved. What is not algebraic must be a part of the hypothesis."""
    if conclusion in parts_of(hypothesis, "and"):
        return True
    plain = all_of(*filter(is_algebraic, parts_of(hypothesis, "and")))
    return is_algebraic(conclusion) and not possible(all_of(plain, negation(conclusion)), integers)


def tidy(conjunction: Term, integers: frozenset[str]) -> Term:
    """The same set, without the parts that the others imply, and with `n >= 3` for `2*n > 5`."""
    parts = [_spelled(part, integers) for part in parts_of(conjunction, "and")]
    for name in sorted(free_names(*parts) & integers):
        own = all_of(*(p for p in parts if free_names(p) == {name} and is_algebraic(p)))
        x = symbol(name)
        plain = (isinstance(p, Expr) and p.args[0] == x for p in parts_of(own, "and"))
        if not all(plain):
            low, high = least(own, x, integers), least(own, -x, integers)
            ends = (low is None or make(">=", x, low), high is None or make("<=", x, -high))
            parts = [*parts_of(all_of(*ends), "and"), *parts]
    parts = list(dict.fromkeys(parts))
    for first, second in combinations(list(parts), 2):
        if _closes(first, second) and {first, second} <= set(parts):
            assert isinstance(first, Expr)
            parts = [Expr("==", first.args), *(p for p in parts if p not in (first, second))]
    for part in sorted(parts, key=_length)[::-1]:
        if implies(all_of(*(p for p in parts if p != part)), part, integers):
            parts.remove(part)
    return chained(sorted(parts, key=lambda p: (_is_class(p), sorted(free_names(p)))))


def _length(part: Term) -> tuple[bool, int]:
    return (not isinstance(part, Expr) or part.op != "==" or _is_class(part), len(repr(part)) // 4)


def _is_class(part: Term) -> bool:
    return any(each.op == "%" for each in subterms(part))


def _closes(first: Term, second: Term) -> bool:
    return (
        isinstance(first, Expr)
        and isinstance(second, Expr)
        and {first.op, second.op} == {"<=", ">="}
        and first.args == second.args
    )


def _spelled(part: Term, integers: frozenset[str]) -> Term:
    """A comparison of polynomials with whole coefficients, each on its positive side."""
    if not isinstance(part, Expr) or part.op not in COMPARISONS:
        return part
    if not is_rational_function(*part.args):
        return part
    top, bottom = fraction(part.args[0] - part.args[1])
    if bottom != 1 or not isinstance(top, Expr):
        return part
    op = part.op
    if top.names <= integers and op not in ("==", "!="):
        condition, opposite, meant = between_whole_numbers(top if op in (">=", "<") else -top)
        whole = condition if meant == ("=" in op) else opposite
        assert isinstance(whole, Expr)
        op, top = whole.op, whole.args[0] - whole.args[1]
        if len(whole.names) > 1 and (op, whole.args[1]) in ((">=", 1), ("<=", -1)):
            op, top = op[0], whole.args[0]
    ring = Ring.of(top)
    polynomial = ring.polynomial(top)
    return inequality(polynomial * common_denominator(polynomial.coeffs()), op, ring)


def merged(conjunctions: Iterable[Term], integers: frozenset[str]) -> list[Term]:
    """Tidy conjunctions with the same union, in which those are joined that can be."""
    parts = list(dict.fromkeys(tidy(each, integers) for each in conjunctions))
    if len(parts) > 2 and (whole := _hull(parts, parts, integers)) is not None:
        return [whole]
    kept: list[Term] = []
    while parts:
        tick()
        first = parts.pop(0)
        for other in reversed(kept):
            hull = _hull([other, first], [*kept, first, *parts], integers)
            if hull is not None:
                kept.remove(other)
                parts.insert(0, hull)
                break
        else:
            kept.append(first)
    return kept


def union(conjunctions: Iterable[Term], integers: frozenset[str]) -> Term:
    """A short condition for the union."""
    return any_of(*merged(conjunctions, integers))


def _hull(group: list[Term], everything: list[Term], integers: frozenset[str]) -> Term | None:
    """The bounds that all of the group share, if they let in nothing from outside everything."""
    if not all(map(is_algebraic, group)):
        return None
    bounds: list[Term] = []
    for part in (part for each in group for part in parts_of(each, "and")):
        split = isinstance(part, Expr) and part.op == "==" and not _is_class(part)
        bounds += [Expr(op, part.args) for op in (">=", "<=")] if split else [part]  # type: ignore[union-attr]
    shared = [b for b in dict.fromkeys(bounds) if all(implies(g, b, integers) for g in group)]
    inside = implies(all_of(*shared), any_of(*filter(is_algebraic, everything)), integers)
    return tidy(all_of(*shared), integers) if inside else None
