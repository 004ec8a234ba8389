"""Hints for whether an optimal strategy is unique for all n."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from exactgame.checking.cases.feasible import points_of
from exactgame.checking.mixtures import MAX_CHOICES, Entries, choices_at, side, whole_names
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.uniqueness import Combination, Complement, Pair
from exactgame.exact.terms import all_of, symbol
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.samples import OTHER_RULES, Sample

SIZES = 6
_DIFFERENCES = (
    ((1, 0),),
    ((1, 0), (-1, 1)),
    ((1, 0), (-1, -1)),
    ((1, 1),),
    ((1, -1),),
    ((1, -1), (-2, 0), (1, 1)),
    ((1, 0), (-2, 1), (1, 2)),
)


def uniqueness_hints(game: FormulaGame, piece: Piece, player: int) -> Iterator[Pair | Complement]:
    """Two optimal strategies at a small size, if there are; and else the opponent's strategies."""
    region = all_of(checker_of(game).domain, piece.where)
    points = points_of(region, sorted(game.integers), whole_names(game))
    for point in islice(points, SIZES * (game.parameters == game.integers)):
        if choices_at(game, point) <= MAX_CHOICES:
            sample = Sample(game, point, True)
            if len(picks := _picks(sample, player)) > 1:
                yield Pair(point, (picks[0], picks[1]))
            if piece.point:
                picks = _picks(sample, 1 - player)
                share = Fraction(1, len(picks))
                yield Complement(tuple((label, w * share) for each in picks for label, w in each))
    own, other = side(game, player), piece.strategies[1 - player]
    if len(own.indices) == len(side(game, 1 - player).indices) == 1:
        index = symbol(own.indices[0])
        found: list[tuple[int, Combination]] = [
            (way, [(c, index + way * shift) for c, shift in stencil])
            for stencil in _DIFFERENCES
            for way in (1, -1)
        ]
        if isinstance(other, tuple):
            found[:0] = [(way, [(1, label[0])]) for label, _ in other for way in (1, -1)]
        yield Complement(other, found)


def _picks(sample: Sample, player: int) -> list[Entries]:
    picks = (sample.pick(player, rule) for rule in OTHER_RULES[1:])
    return list(dict.fromkeys(tuple(each.items()) for each in picks if each))
