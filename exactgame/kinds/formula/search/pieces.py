"""What is found of a formula matrix for every size, as pieces."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from exactgame.checking.cases.feasible import points_of
from exactgame.checking.cases.steps import Step, examine
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Mixture,
    choices_at,
    expectation,
    side,
    whole_names,
)
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Ceiling, Statement
from exactgame.checking.theorems import check
from exactgame.errors import UndecidedError
from exactgame.exact.terms import any_of, free_names, make
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.discovery import MAX_SMALL_CASES, Discovery
from exactgame.kinds.formula.search.templates import comb_piece, sequence_pieces
from exactgame.running import overtime
from exactgame.solvers.options import Options
from exactgame.solvers.whole_conditions import gaps

MAX_ROWS = 24
"""How many small cases are solved, unless a few more would finish the job."""
TINY = 10


def for_all_sizes(game: FormulaGame, options: Options) -> Iterator[Piece]:
    """Small cases in rising order, then general pieces, and at last the value by symmetry."""
    if game.sequences:
        plain = [list(plain_mixtures(game, player)) for player in PLAYERS]
        yield from sequence_pieces(game, options.stated, plain)
        return
    if comb := comb_piece(game, checker_of(game).domain, options.floats):
        yield comb
        return
    search = Discovery(game, options.floats, options.stated).run()
    pieces = [*search.pieces, *_small_cases(search)]
    yield from sorted(pieces, key=lambda piece: (not piece.point, list(piece.point.values())))
    if (
        search.unsolved
        and not search.stopped
        and gaps(search.domain, (p.where for p in pieces), search.integers)
    ):
        with suppress(UndecidedError):
            check(Statement(game, Ceiling(0, 0)))
            yield Piece(search.domain, 0, (None, None))
            return
    if search.unsolved:
        raise UndecidedError(search.obstacle)


def _small_cases(search: Discovery) -> list[Piece]:
    """The least unsolved points, if every parameter is whole."""
    game, names = search.game, sorted(search.game.integers)
    pieces: list[Piece] = []
    if game.parameters != game.integers or not search.unsolved:
        return pieces
    # Once time is up, only cases that take none are solved.
    most, largest = (TINY, TINY) if search.stopped else (MAX_SMALL_CASES, MAX_CHOICES)
    with suppress(UndecidedError, KeyboardInterrupt), overtime(1 / 2):
        points = points_of(any_of(*search.unsolved), names, search.integers)
        listed = list(islice(points, most + 1 if len(names) == 1 else min(most, MAX_ROWS)))
        for point in listed if len(listed) <= most else listed[:MAX_ROWS]:
            if choices_at(game, point) > largest:
                break
            pieces.append(search.small_case(point))
    return pieces


def plain_mixtures(game: FormulaGame, player: int) -> Iterator[Mixture]:
    """The first choice, the last, and all alike."""
    over = side(game, player)
    for label in zip(*((each.first, each.last) for each in over.ranges), strict=True):
        if not free_names(*label) & game.variables:
            yield ((label, 1),)
    count = expectation(over, 1, 1)
    forms = {
        each.left
        for each in examine(
            Step("total", checker_of(game).domain, count, ">=", 1), whole_names(game)
        )
    }
    yield make("/", 1, forms.pop() if len(forms) == 1 and 0 not in forms else count)
