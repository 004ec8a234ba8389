"""Read a constrained game, and its strategies."""

from collections.abc import Sequence

from exactgame.formats.fields import Field
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow, Vector, simplex
from exactgame.kinds.reading import COMMON_KEYS, read_labels, read_vector

KEYS = (("row_labels", "E", "e"), ("column_labels", "F", "f"))


def read(table: Field) -> ConstrainedGame:
    table.only(*COMMON_KEYS, "payoffs", *KEYS[0], *KEYS[1])
    rows = table["payoffs"].items()
    if not rows or not rows[0].items():
        raise table["payoffs"].error("the matrix needs at least one row and one column")
    width = len(rows[0].items())
    polytopes = _polytope(table, 0, len(rows)), _polytope(table, 1, width)
    return ConstrainedGame(_sparse(rows, width), polytopes)


def read_strategy(game: ConstrainedGame, player: int, data: Field) -> Vector:
    return read_vector(data, game.polytopes[player].labels)


def _polytope(table: Field, player: int, size: int) -> Polytope:
    labels_key, equations_key, totals_key = KEYS[player]
    labels = read_labels(table, labels_key) or tuple(str(k + 1) for k in range(size))
    if len(labels) != size:
        raise table[labels_key].error(f"there are {len(labels)} labels, and {size} are needed")
    if equations_key not in table and totals_key not in table:
        return simplex(labels)
    rows = table[equations_key].items()
    return Polytope(labels, _sparse(rows, size), table[totals_key].terms(len(rows)))


def _sparse(rows: Sequence[Field], width: int) -> tuple[SparseRow, ...]:
    return tuple({j: term for j, term in enumerate(row.terms(width)) if term} for row in rows)
