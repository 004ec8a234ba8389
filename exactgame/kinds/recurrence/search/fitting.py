"""Guess a state's value as a formula in its indices and the parameters. A guess proves nothing.

It is a quotient of polynomials in those, in which some further terms may occur linearly: powers of
one base, factorials, or a binomial and a partial sum of binomials.
"""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, combinations_with_replacement, count, permutations, takewhile

from exactgame.checking.stochastic.induction import cells_of, generic
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.linear import nullspace, rank
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Expr, Term, evaluate, free_names, make, symbol
from exactgame.games.stochastic.recurrence import Recurrence
from exactgame.kinds.recurrence.search.samples import Sample
from exactgame.running import tick
from exactgame.solvers.guessing import guess_sequence

MAX_DEGREE = 4
_MOST_UNKNOWNS = 90
_SPARE = 6
_FEW = 3


def guessed(game: Recurrence, samples: Sequence[Sample]) -> Term | None:
    """A formula that gives the values of these states, which share a name; or of the later ones."""
    if not samples or any(isinstance(each.value, Expr) for each in samples):
        return None
    used = free_names(game.discount, *(term for rule in game.rules for term in rule.terms()))
    names = [name for name in samples[0].point if name in used or name.startswith("i'")]
    levels = {name: dict.fromkeys(each.point[name] for each in samples) for name in names}
    names = [name for name in names if len(levels[name]) > 1]
    for name in names if len(names) > 1 else ():
        if name.startswith("i'") and len(levels[name]) <= _FEW:
            return _level_by_level(game, samples, name, list(levels[name]))
    data = {tuple(each.point[name] for name in names): each.value for each in samples}
    if len(set(data.values())) == 1:
        return samples[0].value
    if len(names) == 1 and names[0].startswith("i'"):
        values = {int(key[0]): value for key, value in data.items()}  # type: ignore[arg-type]
        run = takewhile(values.__contains__, count(min(values)))
        if guess := guess_sequence({k: values[k] for k in run}, names[0]):  # type: ignore[misc]
            return simplified(guess.term)
    rows = [(dict(zip(names, key, strict=True)), value) for key, value in data.items()]
    random.Random(0).shuffle(rows)
    whole = [symbol(name) for name in names if name in game.integers or name.startswith("i'")]
    extras = list(_extras(game, whole))
    for degree in range(MAX_DEGREE + 1):
        products = (combinations_with_replacement(map(symbol, names), d) for d in range(degree + 1))
        monomials = [make("*", 1, *each) for group in products for each in group]
        for extra in extras:
            basis = [m * x for x in (1, *extra) for m in monomials]
            if 2 * len(basis) <= min(_MOST_UNKNOWNS, len(rows) - _SPARE):
                with suppress(InputError):
                    if (found := _fit(basis, rows)) is not None:
                        return found
    return None


def _level_by_level(
    game: Recurrence, samples: Sequence[Sample], name: str, levels: Sequence[Term]
) -> Term | None:
    """A formula for each of the few values that an index takes."""
    whole = None
    for level in levels:
        if (own := guessed(game, [each for each in samples if each.point[name] == level])) is None:
            return None
        whole = own if whole is None else make("if", make("==", symbol(name), level), own, whole)
    return whole


def _extras(game: Recurrence, whole: Sequence[Expr]) -> Iterator[Sequence[Term]]:
    yield ()
    chances: dict[Term, None] = {}
    for rule in game.rules:
        with suppress(UndecidedError, InputError):
            cells = cells_of(game, rule, generic(rule.head, len(rule.indices)))
            chances |= {p: None for row in cells for _, own in row for p in own.values()}
    fixed = [p for p in chances if free_names(p) <= game.parameters - game.integers and p != 1][:4]
    ratios = [make("/", p, q) for p, q in permutations(fixed, 2)]
    for base in dict.fromkeys(map(simplified, [*fixed, *ratios, 2, -1, 3])):
        yield [make("**", base, x) for x in whole]
    yield [make("factorial", x) for x in whole]
    yield from ([make("binomial", x + y, x)] for x, y in combinations(whole, 2))
    for top, bottom in permutations(whole, 2):
        index = symbol(
            next(x for x in ("i", "j", "i_") if x not in game.parameters | game.variables)
        )
        partial = make("sum", make("binomial", top, index), index, 0, bottom)
        yield from ([make("binomial", top - less, bottom), partial] for less in (1, 0))


def _fit(basis: Sequence[Term], rows: Sequence[tuple[dict[str, Term], Term]]) -> Term | None:
    tick()
    size, table = len(basis), []
    for point, value in rows[: 2 * size + _SPARE]:
        numbers = [evaluate(term, point) for term in basis]
        table.append([*numbers, *(-value * x for x in numbers)])
    if rank(table) == 2 * size:
        return None
    for vector in sorted(
        nullspace(table, 2 * size), key=lambda v: math.prod(abs(x) + 1 for x in v)
    ):
        top, bottom = (
            make("+", *(c * term for c, term in zip(half, basis, strict=True) if c))
            for half in (vector[:size], vector[size:])
        )
        with suppress(InputError):
            formula = simplified(make("/", top, bottom))
            if all(evaluate(formula, point) == value for point, value in rows):
                return formula
    return None
