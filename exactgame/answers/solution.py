"""What is known of a game: proved pieces, and what they leave open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import covering
from exactgame.checking.theorems import Theorem, check, verdict
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.terms import Expr, Point, Term, any_of, parts_of, substitute
from exactgame.games.base import Game, point_text
from exactgame.running import unless_undecided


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
