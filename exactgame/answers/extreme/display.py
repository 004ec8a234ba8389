"""Lists of extreme strategies, for people."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress
from typing import TypeAlias

from exactgame.answers.extreme.listing import SHORT_LIST, Listing
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import finite_kind_of, kind_of
from exactgame.report.document import (
    Block,
    Bullets,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    Verbatim,
    counted,
    joined,
    vector,
)

Kernel: TypeAlias = tuple[Sequence[int], Sequence[int]]

_TABLE_COLUMNS = 10
_DESCRIBED = 12
_SHAPES = {0: "a single point", 1: "a segment", 2: "a polygon"}


def summary(listing: Listing) -> str:
    dimension, count = listing.dimension, len(listing.points)
    shape = _SHAPES.get(dimension, "a polytope")
    size = f"The optimal set is {shape} (dimension {dimension})"
    if not listing.complete:
        return f"{size}. So far, {counted(count, 'extreme strategy', 'extreme strategies')} found."
    return f"{size}, with {counted(count, 'extreme strategy', 'extreme strategies')}."


def describe(listing: Listing, player: int, kernels: Sequence[Kernel]) -> list[Block]:
    """The strategies of a listing, in the most compact form that suits their number."""
    game, points = listing.game, listing.points
    if not points:
        return []
    if isinstance(game, MatrixGame):
        if len(points) <= SHORT_LIST:
            return mixture_tables(game, player, listing.vectors, kernels)
        return [_legend(player), Verbatim(list(_sparse_lines(game, player, listing)))]
    kind = finite_kind_of(game)
    if len(points) == 1:
        return list(kind.describe_strategy(game, player, next(listing.strategies())))
    blocks: list[Block] = []
    shown = points if listing.complete else points[:SHORT_LIST]
    for number, strategy in enumerate(listing.strategies(len(shown)), 1):
        if len(points) <= _DESCRIBED:
            blocks.append(Heading(f"Extreme strategy {number} of player {player + 1}", 3))
            blocks += kind.describe_strategy(game, player, strategy)
        else:
            weights = joined((label, ": ", w) for label, w in kind.weights(game, player, strategy))
            blocks.append(Paragraph((f"{number}. ", weights)))
    if len(shown) < len(points):
        blocks.append(Paragraph(f"The JSON form holds the other {len(points) - len(shown):,} too."))
    return blocks


def mixture_tables(
    game: MatrixGame,
    player: int,
    mixtures: Sequence[Sequence[Fraction]],
    kernels: Sequence[Kernel] = (),
) -> list[Block]:
    """Mixtures named X1, X2 or Y1, Y2, each with its kernel if those are given."""
    labels, side = game.labels(player), ("row", "column")[player]
    names: list[Line] = [(Math(strategy_name(player, k)),) for k in range(len(mixtures))]
    shown = list(range(len(labels)))
    if len(shown) > _TABLE_COLUMNS:
        shown = [i for i in shown if any(mixture[i] for mixture in mixtures)]
    notes = [[numbered(rows), numbered(columns)] for rows, columns in kernels]
    heads = ["kernel rows", "kernel columns"] if kernels else []
    width = sum(2 + max(len(labels[i]), *(_length(m[i]) for m in mixtures)) for i in shown)
    blocks: list[Block]
    rows: list[list[Line]]
    if len(shown) <= _TABLE_COLUMNS and width <= 80:
        rows = [[name, *(m[i] for i in shown)] for name, m in zip(names, mixtures, strict=True)]
        if width + max((len(a + b) for a, b in notes), default=0) <= 70 and kernels:
            rows = [[*row, *note] for row, note in zip(rows, notes, strict=True)]
            blocks, notes = [Table([side, *(labels[i] for i in shown), *heads], rows)], []
        else:
            blocks = [Table([side, *(labels[i] for i in shown)], rows)]
    elif len(mixtures) <= _TABLE_COLUMNS:
        blocks = [Table([side, *names], [[labels[i], *(m[i] for m in mixtures)] for i in shown])]
    else:
        lines = (joined((labels[i], ": ", m[i]) for i in shown if m[i]) for m in mixtures)
        named = [(name, " = ", line) for name, line in zip(names, lines, strict=True)]
        blocks = [_legend(player), Bullets(named)]
    if len(shown) < len(labels) and isinstance(blocks[0], Table):
        blocks.append(Paragraph(f"A {side} that is not shown has probability 0."))
    if notes:
        blocks.append(Table(["", *heads], [[a, *b] for a, b in zip(names, notes, strict=True)]))
    return blocks


def strategy_name(player: int, index: int) -> str:
    return f"{'XY'[player]}{index + 1}"


def numbered(indices: Sequence[int]) -> str:
    """Rows or columns counted from 1, as `--show` takes them."""
    return ",".join(str(index + 1) for index in indices)


def strategy_line(game: Game, player: int, strategy: object) -> Line:
    """A strategy within a sentence."""
    if isinstance(game, MatrixGame) and isinstance(strategy, tuple) and len(strategy) <= 16:
        return vector(strategy)
    weights = kind_of(game).weights(game, player, strategy)
    return ("{", joined((label, ": ", weight) for label, weight in weights), "}")


def _legend(player: int) -> Paragraph:
    return Paragraph(
        f"Each lists the {('row', 'column')[player]}s it uses, with their probabilities."
    )


def _length(number: Fraction) -> int:
    """About how many characters the number takes."""
    return 1 + (number.numerator.bit_length() + number.denominator.bit_length()) // 3


def _sparse_lines(game: MatrixGame, player: int, listing: Listing) -> Iterator[str]:
    prefixes = [f"{label}: " for label in game.labels(player)]
    for k, texts in enumerate(listing.written):
        used = [text != "0" for text in texts]
        weights = map(str.__add__, compress(prefixes, used), compress(texts, used))
        yield f"{strategy_name(player, k)} = {', '.join(weights)}"
