"""Replace the search's strategies by those that were asked for."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgame.checking.kernels import own_payoffs
from exactgame.checking.pieces import Piece
from exactgame.errors import InputError, excerpt
from exactgame.exact.terms import Term
from exactgame.formats.fields import suggestion
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.kinds.registry import finite_kind_of
from exactgame.solvers.selection import MAX_PROPER, SELECTIONS, is_small, lexicographic, undominated


def selected(game: Game, pieces: Sequence[Piece], select: str) -> Sequence[Piece]:
    """The new pieces are not yet checked."""
    if select == "undominated":
        if not (
            isinstance(game, FiniteGame)
            and is_small(game)
            and finite_kind_of(game).has_short_strategies(game)
            and not finite_kind_of(game).finds_undominated(game)
        ):
            return pieces
        fine = [_completed(game, part, each) for each in pieces for part in undominated(game, each)]
        if len(fine) == len(pieces):
            return fine
        from exactgame.solvers.parametric.merging import alike_joined, in_order

        return in_order(alike_joined(fine))
    assert isinstance(game, FiniteGame)
    (piece,) = pieces
    find = _proper if select == "proper" else _centre
    first, second = (game.strategy_of(p, find(game, piece, p)) for p in PLAYERS)
    return [Piece(True, piece.value, (first, second))]


def _completed(game: FiniteGame[Any], new: Piece, old: Piece) -> Piece:
    if new is old:
        return old
    kind = finite_kind_of(game)
    first, second = (kind.completed(game, p, new.strategies[p], old.strategies[p]) for p in PLAYERS)
    return replace(new, strategies=(first, second))


def require_selection(game: Game, select: str) -> None:
    if select not in SELECTIONS:
        raise InputError(
            f"unknown selection {excerpt(str(select))}; {suggestion(str(select), SELECTIONS)}"
        )
    if select in ("proper", "centre") and not (isinstance(game, FiniteGame) and game.is_numeric):
        raise InputError(f"the selection '{select}' needs a finite game with every parameter set")


def _proper(game: FiniteGame[Any], piece: Piece, player: int) -> Sequence[Term]:
    if (matrix := game.normal_form(reduced=True)) is None or matrix.size > MAX_PROPER:
        raise InputError(
            f"the selection 'proper' needs a normal form of at most {MAX_PROPER:,} entries"
        )
    weights = lexicographic(own_payoffs(matrix.numbers, player))
    return game.vector_of(player, finite_kind_of(game).from_mixture(game, player, weights))


def _centre(game: FiniteGame[Any], piece: Piece, player: int) -> Sequence[Term]:
    from exactgame.answers.extreme.listing import batches, points_of, vectors_of
    from exactgame.solvers.extreme import searches

    found = filter(None, batches(game, searches(game, piece)[player]))
    vertices = [vertex for each in found for vertex in vectors_of(points_of(each))]
    return [sum(column, Fraction(0)) / len(vertices) for column in zip(*vertices, strict=True)]
