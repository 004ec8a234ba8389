"""Prove that no point satisfies a condition, which may hold powers and harmonic sums.

z3 knows neither `b**p` nor `sum(1/k for k in 1..p)`. Each becomes a real unknown, bound only by
facts that are true of it. So "impossible" is a proof, while "possible" may be wrong.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

from exactgame.checking.cases.algebra import as_line, factored, fraction
from exactgame.checking.reals import is_satisfiable
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, Term, all_of, any_of, make, substitute, subterms, symbol
from exactgame.running import tick

BUDGET = 200_000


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
    and each sum is either harmonic, up to a whole p >= 0, or has one or more terms, all positive.
    """
    unknowns: dict[Expr, Expr] = {}

    def replaced(term: Term) -> Term:
        if not isinstance(term, Expr) or term.op in ("name", "root"):
            return term
        if term.op == "sum" or (term.op == "**" and isinstance(term.args[1], Expr)):
            return unknowns.setdefault(term, symbol(f"@{len(unknowns)}"))
        return Expr(term.op, tuple(map(replaced, term.args)))

    body = replaced(condition)
    families: dict[tuple[Term, ...], list[Expr]] = {}
    for atom in unknowns:
        families.setdefault(atom.args[:-1], []).append(atom)
    facts = [
        fact
        for atoms in families.values()
        for fact in (_sum_facts if atoms[0].op == "sum" else _power_facts)(atoms)
    ]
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
