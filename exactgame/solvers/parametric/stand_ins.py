"""Finite games with exp, log, atan or pi, each of which is solved for as a further parameter.

The checker sees only the user's own game, so nothing rests on the stand-ins.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import simplest_between
from exactgame.exact.points import bounds_at, holds_at, value_at
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    free_names,
    is_transcendental,
    make,
    parts_of,
    restricted,
    substitute,
    symbol,
)
from exactgame.games.base import FiniteGame
from exactgame.solvers.conditions import implies

WIDTH = Fraction(1, 10**9)
"""How closely a constant's stand-in is held to it."""


def with_stand_ins(
    game: FiniteGame[Any], domain: Term, solve: Callable[[FiniteGame[Any], Term], Iterable[Piece]]
) -> Iterator[Piece]:
    """The pieces of the wider game that meet this one's domain."""
    names: dict[Expr, Expr] = {}

    def plain(term: Term) -> Term:
        if not isinstance(term, Expr) or not is_transcendental(term):
            return term
        if term.op in ("exp", "log", "atan", "pi", "integral", "root"):
            return names.setdefault(term, symbol(f"#{len(names)}"))
        return make(term.op, *map(plain, term.args))

    wider = game.map_terms(lambda term: plain(term if free_names(term) else value_at(term)))
    within = all_of(plain(domain), *(_range(atom, name) for atom, name in names.items()))
    wider = replace(wider, where=within)
    assert isinstance(wider, FiniteGame)
    back = {name.name: atom for atom, name in names.items()}

    def own(term: Term) -> Term:
        return term if free_names(term := substitute(term, back)) else value_at(term)

    for piece in solve(wider, checker_of(wider).domain):
        parts = parts_of(restricted(piece.where, back), "and")
        where = all_of(*(part if free_names(part) else holds_at(part) for part in parts))
        if where is not False and not implies(all_of(domain, where), False):
            value, strategies, (q, p) = map_leaves(
                own, (piece.value, piece.strategies, piece.hints)
            )
            yield Piece(where, value, strategies, hints=(list(q), list(p)))
            if where is True:
                return


def _range(atom: Expr, name: Expr) -> Term:
    if atom.names:
        return atom.op != "exp" or make(">", name, 0)
    low, high = bounds_at(atom, WIDTH)
    ends = (
        simplest_between(low - 2 * WIDTH, low - WIDTH),
        simplest_between(high + WIDTH, high + 2 * WIDTH),
    )
    return all_of(make("<", ends[0], name), make("<", name, ends[1]))
