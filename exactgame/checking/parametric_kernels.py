"""Shapley and Snow's cofactor formulas with parameters, and the rank of A - v."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from exactgame.checking.kernels import COUNTS, submatrix_count
from exactgame.checking.minors import Lines, Minors
from exactgame.checking.pieces import Piece
from exactgame.checking.reals import is_satisfiable
from exactgame.errors import InputError
from exactgame.exact.points import complement
from exactgame.exact.polynomials import dot
from exactgame.exact.terms import Term, all_of, any_of, make
from exactgame.games.matrix import MatrixGame

MAX_SUBMATRICES = 1_000


@dataclass(frozen=True, slots=True)
class Submatrix:
    rows: Lines
    columns: Lines
    determinant: Term
    cofactor_sum: Term
    singular: bool
    """Whether the cofactors add up to zero throughout the domain."""
    case: Piece | None
    """Its formulas, and all the points at which they solve the game; None if there are none."""


def submatrices(game: MatrixGame, domain: Term) -> list[Submatrix]:
    """Every square submatrix, by order."""
    if (total := submatrix_count(*game.shape)) > MAX_SUBMATRICES:
        raise InputError(
            f"this matrix has {total:,} square submatrices, and with parameters the limit is "
            f"{MAX_SUBMATRICES:,}; give the parameters values"
        )
    minors = Minors(game.payoffs)
    places = (place for k in range(min(game.shape)) for place in minors.places(k + 1))
    return [_submatrix(minors, rows, columns, domain) for rows, columns in places]


def _submatrix(minors: Minors, rows: Lines, columns: Lines, domain: Term) -> Submatrix:
    """With s the sum of the cofactors, s·x and s·y are their sums by row and by column."""
    spell, zero, entries = minors.ring.term, minors.zero, minors.entries
    x, y = [zero] * len(entries), [zero] * len(entries[0])
    for (k, i), (m, j) in product(enumerate(rows), enumerate(columns)):
        cofactor = minors.cofactor(rows, columns, k, m)
        x[i], y[j] = x[i] + cofactor, y[j] + cofactor
    determinant, total = minors.minor(rows, columns), sum(x, zero)
    head = rows, columns, spell(determinant), spell(total)
    if not is_satisfiable(all_of(domain, make("!=", spell(total), 0))):
        return Submatrix(*head, singular=True, case=None)
    gains = [dot(zip(x, line, strict=True), -determinant) for line in zip(*entries, strict=True)]
    savings = [-dot(zip(y, line, strict=True), -determinant) for line in entries]
    slacks = [spell(slack) for slack in (*x, *y, *gains, *savings)]
    sides = [
        all_of(domain, make(op, spell(total), 0), *(make(op + "=", slack, 0) for slack in slacks))
        for op in "><"
    ]
    if not (sides := [side for side in sides if is_satisfiable(side)]):
        return Submatrix(*head, singular=False, case=None)
    first, second = (tuple(spell(weight / total) for weight in side) for side in (x, y))
    case = Piece(any_of(*sides), spell(determinant / total), (first, second))
    return Submatrix(*head, singular=False, case=case)


def ranks(game: MatrixGame, values: Sequence[tuple[Term, Term]]) -> dict[int, Term]:
    """Each rank that A - v takes, with where it does, from each formula for v and its region."""
    found: dict[int, list[Term]] = {}
    for value, region in values:
        minors = Minors([[entry - value for entry in row] for row in game.payoffs])
        for order in range(min(game.shape), -1, -1):
            terms = (minors.ring.term(minors.minor(*place)) for place in minors.places(order))
            vanish = all_of(*(make("==", term, 0) for term in terms))
            if is_satisfiable(here := all_of(region, complement(vanish))):
                found.setdefault(order, []).append(here)
            if not is_satisfiable(region := all_of(region, vanish)):
                break
    return {rank: any_of(*found[rank]) for rank in sorted(found)}


def counts_by_order(found: Sequence[Submatrix]) -> tuple[dict[str, int], ...]:
    rows = []
    for order in sorted({len(each.rows) for each in found}):
        same = [each for each in found if len(each.rows) == order]
        singular = sum(each.singular for each in same)
        optimal = sum(each.case is not None for each in same)
        numbers = order, len(same), singular, len(same) - singular - optimal, optimal
        rows.append(dict(zip(COUNTS, numbers, strict=True)))
    return tuple(rows)
