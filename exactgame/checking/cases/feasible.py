"""Prove that no point satisfies a condition, which may hold powers and harmonic sums.

z3 knows neither `b**p`, factorials, sequences nor harmonic sums, and is poor at `a // b`. Each
becomes an unknown, bound only by facts that are true of it. So "impossible" is a proof, while
"possible" may be wrong.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations, product
from typing import cast

from exactgame.checking.cases.algebra import as_line, factored, fraction
from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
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
    relaxed, products, whole = _relaxed(condition, integers)
    exact = all_of(relaxed, products)
    # Without whole numbers the question is decidable, and what has no real point has no whole one.
    questions = [(exact, frozenset[str]())] * (not _is_linear(exact)) + [(exact, whole)]
    for question, names in [(relaxed, whole)] * (
        products is not True and _is_linear(relaxed)
    ) + questions:
        try:
            if not is_satisfiable(question, names, BUDGET):
                return False
        except UndecidedError:
            tick()
    return True


def _is_linear(condition: Term) -> bool:
    return not any(
        part.op in ("/", "**") or (part.op == "*" and sum(type(a) is Expr for a in part.args) > 1)
        for part in subterms(condition)
    )


def _relaxed(condition: Term, integers: frozenset[str]) -> tuple[Term, Term, frozenset[str]]:
    """A condition without such atoms, which every point of the given one can satisfy; the facts
    about it that hold products; and its whole names.

    The condition must come from `closed_forms`: each base is positive, each exponent is whole,
    each factorial has a value, and each sum is either harmonic, up to a whole p >= 0, or has one or
    more terms, all positive.
    """
    unknowns: dict[Expr, Expr] = {}
    quotients: dict[tuple[Term, Term], Expr] = {}

    def replaced(term: Term) -> Term:
        if not isinstance(term, Expr) or term.op in ("name", "root"):
            return term
        is_power = term.op == "**" and isinstance(term.args[1], Expr)
        if is_power or term.op in ("sum", "factorial") or (term.op, len(term.args)) == ("item", 3):
            return unknowns.setdefault(term, symbol(f"@{len(unknowns)}"))
        args = tuple(map(replaced, term.args))
        if term.op == "//" and isinstance(args[1], Expr) and all(map(_is_polynomial, args)):
            return quotients.setdefault((args[0], args[1]), symbol(f"@q{len(quotients)}"))
        return Expr(term.op, args, term.name)

    body = replaced(condition)
    families: dict[tuple[Term, ...], list[Expr]] = {}
    for atom in unknowns:
        families.setdefault(atom.args[::2] if atom.op == "item" else atom.args[:-1], []).append(
            atom
        )
    known = {
        "sum": _sum_facts,
        "**": _power_facts,
        "factorial": _factorial_facts,
        "item": _term_facts,
    }
    facts = [replaced(fact) for atoms in families.values() for fact in known[atoms[0].op](atoms)]
    whole = integers | free_names(*quotients.values())
    products = (_quotient_bounds(*sides, q, whole) for sides, q in quotients.items())
    return all_of(body, *facts, *_quotient_facts(quotients)), all_of(*products), whole


def _is_polynomial(term: Term) -> bool:
    return is_total(term) and is_rational_function(term)


def _quotient_bounds(top: Term, bottom: Term, q: Expr, whole: frozenset[str]) -> Term:
    """What makes q the floor of top/bottom. Between whole numbers, `<` leaves a gap of 1."""
    rest, ring = top - q * bottom, Ring.of(top, bottom)
    numbers = (c for side in (top, bottom) for c in ring.polynomial(side).coeffs())
    is_whole = free_names(top, bottom) <= whole and all(c.q == 1 for c in numbers)

    def within(rest: Term, size: Term) -> Term:
        below = make("<=", rest, size - 1) if is_whole else make("<", rest, size)
        return all_of(make(">=", rest, 0), below)

    return any_of(within(rest, bottom), within(-rest, -bottom), make("==", bottom, 0))


def _quotient_facts(quotients: Mapping[tuple[Term, Term], Expr]) -> Iterator[Term]:
    """For b > 0 and a whole c, if s <= t + c*b then s // b <= t // b + c."""
    for bottom in dict.fromkeys(bottom for _, bottom in quotients):
        alike = [(top, q) for (top, b), q in quotients.items() if b == bottom]
        pairs: list[tuple[Term, Term]] = [(0, 0), *alike]
        for ((s, p), (t, q)), c in product(permutations(pairs, 2), (-1, 0, 1)):
            yield any_of(make("<=", bottom, 0), make(">", s, t + c * bottom), make("<=", p, q + c))
        for (t, q), c in product(alike, (0, 1)):
            yield any_of(make("<=", bottom, 0), make(">=", t, c * bottom), make("<", q, c))


def _term_facts(atoms: list[Expr]) -> Iterator[Term]:
    """Each term of a sequence meets its condition, and terms with equal indices are equal."""
    (condition,) = cast("Expr", atoms[0].args[2]).args
    for atom in atoms:
        yield substitute(condition, dict.fromkeys(free_names(condition), atom))
    for first, second in combinations(atoms, 2):
        yield any_of(make("!=", first.args[1], second.args[1]), make("==", first, second))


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
    *parts, whole = _relaxed(condition, integers)
    point = find_point(all_of(*parts), whole, 5 * BUDGET)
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
        if not names:
            return
        n = symbol(names[0])
        is_least = len(names) == 1 and not any(
            possible(all_of(case, rest, make("<", n, point[n.name])), integers) for case in cases
        )
        rest = make(">", n, point[n.name]) if is_least else all_of(rest, negation(pinned(point)))
        last = point if is_least else {}
