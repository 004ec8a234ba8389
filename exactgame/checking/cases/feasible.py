"""Prove that no point satisfies a condition, which may hold powers and harmonic sums.

z3 knows neither `b**p` nor `sum(1/k for k in 1..p)`. Each becomes a real unknown, bound only by
facts that are true of it. So "impossible" is a proof, while "possible" may be wrong.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations

from exactgame.checking.cases.algebra import as_line, factored, fraction
from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.errors import UndecidedError
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    negation,
    parts_of,
    pinned,
    substitute,
    subterms,
    symbol,
)
from exactgame.running import tick

BUDGET = 200_000
FAR = 10**30
"""A set with a point beyond this is searched no further for its end."""


@lru_cache(maxsize=1 << 14)
def possible(condition: Term, integers: frozenset[str]) -> bool:
    """False only if the condition provably holds nowhere."""
    relaxed = relax(condition)
    # Without whole numbers the question is decidable, and what has no real point has no whole one.
    for whole in (integers,) if _is_linear(relaxed) else (frozenset(), integers):
        try:
            if not is_satisfiable(relaxed, whole, BUDGET):
                return False
        except UndecidedError:
            tick()
    return True


def _is_linear(condition: Term) -> bool:
    return not any(
        part.op in ("/", "**") or (part.op == "*" and sum(type(a) is Expr for a in part.args) > 1)
        for part in subterms(condition)
    )


def relax(condition: Term) -> Term:
    """A condition without powers and sums, which every point of the given one can satisfy.

    The condition must come from `closed_forms`: each base is positive, each exponent is whole,
    each factorial has a value, and each sum is either harmonic, up to a whole p >= 0, or has one or
    more terms, all positive.
    """
    unknowns: dict[Expr, Expr] = {}

    def replaced(term: Term) -> Term:
        if not isinstance(term, Expr) or term.op in ("name", "root"):
            return term
        if term.op in ("sum", "factorial") or (term.op == "**" and isinstance(term.args[1], Expr)):
            return unknowns.setdefault(term, symbol(f"@{len(unknowns)}"))
        return Expr(term.op, tuple(map(replaced, term.args)))

    body = replaced(condition)
    families: dict[tuple[Term, ...], list[Expr]] = {}
    for atom in unknowns:
        families.setdefault(atom.args[:-1], []).append(atom)
    known = {"sum": _sum_facts, "**": _power_facts, "factorial": _factorial_facts}
    facts = [fact for atoms in families.values() for fact in known[atoms[0].op](atoms)]
    return all_of(body, *map(replaced, facts))


def _power_facts(atoms: list[Expr]) -> Iterator[Term]:
    """A power is positive, and b**k >= 1 + k*(b - 1) for every whole k (Bernoulli)."""
    base = atoms[0].args[0]
    powers = [(atom.args[1], atom) for atom in atoms]
    for p, power in powers:
        yield make(">", power, 0)
        for k in range(4):
            known = make("**", base, k)
            yield make(">=", power, known * (1 + (p - k) * (base - 1)))
            yield any_of(make(">", p, k), make("<", base, 1), make("<=", power, known))
    for (p, first), (q, second) in permutations(powers, 2):
        yield make(">=", second, first * (1 + (q - p) * (base - 1)))
        yield any_of(make("!=", q, p + 1), make("==", second, base * first))


def _factorial_facts(atoms: list[Expr]) -> Iterator[Term]:
    for atom in atoms:
        (z,) = atom.args
        yield all_of(make(">=", atom, 1), make(">=", atom, z))
        yield any_of(make(">", z, 1), make("==", atom, 1))
    for first, second in combinations(atoms, 2):
        yield any_of(make("!=", *first.args, *second.args), make("==", first, second))


def _falls(body: Term, name: str) -> bool:
    """Whether the body is c/(a*k + b)**m, and is positive and falls for k >= 1."""
    top, bottom = fraction(body)
    scale, powers = factored(bottom)
    line = as_line(powers[0][0], name) if len(powers) == 1 else None
    signs = [top, scale, line[0], line[0] + line[1]] if line else [0]
    return all(not isinstance(each, Expr) and each > 0 for each in signs)


def _sum_facts(atoms: list[Expr]) -> Iterator[Term]:
    """For p <= q, the q - p summands after the p-th lie between the first and the last of them."""
    body, index, start, _ = atoms[0].args
    assert isinstance(index, Expr)
    if start != 1 or not _falls(body, index.name):
        yield from (make(">", atom, 0) for atom in atoms)
        return

    def summand(k: Term) -> Term:
        return substitute(body, {index.name: k})

    sums: list[tuple[Term, Term]] = [(0, 0), (1, summand(1))]
    sums += [(atom.args[3], atom) for atom in atoms]
    for (p, first), (q, second) in permutations(sums, 2):
        yield any_of(make("!=", p, q), make("==", first, second))
        if q != 0:
            low = make("<=", first + (q - p) * summand(q), second)
            high = make("<=", second, first + (q - p) * summand(p + 1))
            yield any_of(make("<", q, p + 1), all_of(low, high))


def some_point(condition: Term, integers: frozenset[str]) -> dict[str, Term] | None:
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


def least_values(
    condition: Term, names: Sequence[str], integers: frozenset[str]
) -> dict[str, Term] | None:
    """Values of the whole names: of least sum, and then least in order. None if there are none."""
    if not possible(condition, integers):
        return None
    point: dict[str, Term] = {}
    total = make("+", *map(symbol, names))
    for name, amount in [*[("", total)] * (len(names) > 1), *((x, symbol(x)) for x in names)]:
        k = least(condition, amount, integers)
        if k is None and name:
            k = (some_point(condition, integers) or {}).get(name, 0)  # type: ignore[assignment]
        if k is not None:
            condition, point[name] = all_of(condition, make("==", amount, k)), k
    return {name: point[name] for name in names}


def points_of(
    condition: Term, names: Sequence[str], integers: frozenset[str]
) -> Iterator[dict[str, Term]]:
    """The values that the whole names may take in a union of cases, least first."""
    cases = parts_of(condition, "or")
    rest: Term = True
    last: dict[str, Term] = {}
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
