"""What is known of a game: proved pieces, and what they leave open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import covering
from exactgame.checking.theorems import Theorem, check, verdict
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.terms import Expr, Point, Term, all_of, any_of, parts_of, substitute
from exactgame.games.base import Game, point_text
from exactgame.running import unless_undecided

MOST_POLISHED = 60
"""A longer list of pieces is not read as a whole, and its conditions are left as they are."""


@dataclass(frozen=True, slots=True)
class Conjecture:
    """A formula for the value where `where` holds. It is known to be right only for `checked`."""

    where: Any
    value: Any
    checked: Any


@dataclass(frozen=True)
class Solution:
    """Pieces, which may overlap. With no free parameter there is one."""

    game: Game
    pieces: tuple[Piece, ...]
    uncovered: Term = False
    """The part of the domain in which no piece gives the value."""
    excluded: Term = False
    """The part of `game.where` in which there is no game, as where a payoff has no value."""
    reason: str = ""
    """Why the work stopped short: of covering the domain, or else of joining the pieces."""
    conjecture: Conjecture | None = None
    cover: Theorem | None = None
    """That the pieces cover the domain."""

    @property
    def is_plain(self) -> bool:
        return not self.game.parameters and len(self.pieces) == 1

    @property
    def is_checked(self) -> bool:
        return all(piece.is_proved(self.game) for piece in self.pieces)

    @property
    def is_covered(self) -> bool:
        regions = [piece.where for piece in self.pieces if piece.value is not None]
        return verdict(covering(self.game, regions), self.cover) == "proved"

    @property
    def only_piece(self) -> Piece:
        if not self.is_plain and (len(self.pieces) != 1 or self.uncovered is not False):
            raise InputError("the strategies differ by region: see `pieces`, or call `at`")
        return self.pieces[0]

    @cached_property
    def values(self) -> list[tuple[Term, Term]]:
        """Each formula for the value, with its whole region. A small case joins one that fits."""
        integers = self.game.integers
        pieces = [piece for piece in self.pieces if piece.value is not None]
        regions: dict[Term, list[Term]] = {}
        for piece in sorted(pieces, key=lambda piece: bool(integers and small_case(piece))):
            fitting = (value for value in regions if integers and _gives(value, piece))
            regions.setdefault(next(fitting, piece.value), []).append(piece.where)
        order = [piece.where for piece in pieces]
        listed = sorted(regions.items(), key=lambda item: min(map(order.index, item[1])))
        return [(value, self._union(parts)) for value, parts in listed]

    def _union(self, parts: Sequence[Term]) -> Term:
        """A short condition, if the kernel finds it the same."""
        whole = any_of(*parts)
        if len(parts) == 1 or (self.reason and not self.game.integers):
            return whole
        from exactgame.solvers.conditions import simplified_condition
        from exactgame.solvers.whole_conditions import union

        with unless_undecided():
            integers = self.game.integers
            short = union(parts, integers) if integers else simplified_condition(whole)
            pairs = (short, whole), (whole, short)
            if not any(check(covering(self.game, [a], b)).statement.denied for a, b in pairs):
                return short
        return whole

    def distinctive(self, region: Term) -> Term:
        """Only what sets a region apart within the domain. An interval keeps both of its ends."""
        game = self.game
        if not isinstance(region, Expr) or game.integers or len(game.parameters) < 2:
            return region
        from exactgame.report.formulas import compact
        from exactgame.solvers.conditions import simplified_condition

        if region not in self._distinctive:
            short: Term = region
            with unless_undecided():
                if not self.reason and len(self.pieces) <= MOST_POLISHED:
                    short = simplified_condition(region, game.where)
                    short = _beyond(short, game.where)
            self._distinctive[region] = compact(short)
        return self._distinctive[region]

    @cached_property
    def _distinctive(self) -> dict[Term, Term]:
        return {}

    def upright(self, region: Term, data: Any) -> Any:
        """The formulas, with their factors turned so as to be positive in the region."""
        if not self.game.parameters or self.game.integers or self.reason or not has_formulas(data):
            return data
        from exactgame.checking.reals import find_point
        from exactgame.exact.points import interior
        from exactgame.report.formulas import upright

        inside = all_of(checker_of(self.game).domain, region)
        with unless_undecided():
            if (point := find_point(interior(inside))) is not None:
                point = dict.fromkeys(self.game.parameters, 1) | point
                return map_leaves(cache(lambda term: upright(term, point)), data)
        return data

    def piece_at(self, point: Point) -> Piece:
        from exactgame.exact.points import holds_at

        checker = checker_of(self.game)
        if not holds_at(checker.scope, point):
            raise InputError(f"{point_text(point)} is outside the domain, {checker.scope}")
        if not holds_at(checker.validity, point):
            raise InputError(f"the game is not defined at {point_text(point)}")
        for piece in sorted(self.pieces, key=lambda piece: piece.value is None):
            if holds_at(piece.where, point):
                return piece
        raise UndecidedError(f"no piece covers {point_text(point)}")


def _beyond(condition: Term, domain: Term) -> Term:
    """Without the parts that the domain implies."""
    from exactgame.solvers.conditions import implies

    return all_of(*(part for part in parts_of(condition, "and") if not implies(domain, part)))


def small_case(piece: Piece) -> dict[str, int]:
    """The point of a piece whose condition is like `n == 3`; else nothing."""
    point = {}
    for part in parts_of(piece.where, "and"):
        match part:
            case Expr("==", (Expr("name", name=name), int(value))):
                point[name] = value
            case _:
                return {}
    return point


def _gives(formula: Term, piece: Piece) -> bool:
    """Whether the formula has the value of a small case."""
    try:
        return bool(point := small_case(piece)) and substitute(formula, point) == piece.value
    except InputError:
        return False
