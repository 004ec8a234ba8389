"""Read a matrix game, and its strategies."""

from collections.abc import Sequence

from exactgame.errors import located
from exactgame.exact.terms import Point, Term, make, substitute, subterms
from exactgame.exact.values import listed, places
from exactgame.formats.fields import Field, Numeral
from exactgame.formats.grids.mirror import Labels, Payoffs, filled, mirror_columns
from exactgame.games.constrained import Vector
from exactgame.games.formula import member_label
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.reading import COMMON_KEYS, find_label, read_labels, read_member, read_vector


def read(table: Field) -> MatrixGame:
    table.only(*COMMON_KEYS, "payoffs", "row_labels", "column_labels", "constant")
    labels = (read_labels(table, f"{side}_labels") for side in ("row", "column"))
    rows, columns = labels
    payoffs = _read_payoffs(table["payoffs"], (rows, columns))
    constant = table.get("constant", 0).term()
    with located(table["payoffs"].place):
        return MatrixGame(payoffs, rows, columns, constant)


def _read_payoffs(data: Field, labels: Labels) -> Payoffs:
    rows = data.items()
    if rows and any(map(_is_blank, rows[0].items())):
        cells = [[None if _is_blank(cell) else cell.term() for cell in row.items()] for row in rows]
        if (same := mirror_columns(cells, labels)) is not None:
            return filled(cells, same, data.file, lambda i, j: f"{data.path}[{i + 1}][{j + 1}]")
    return tuple(row.terms() for row in rows)


def _is_blank(cell: Field) -> bool:
    return (
        cell.data is None
        or cell.data in ("", "-")
        or (isinstance(cell.data, Numeral) and cell.data.lower() == "nan")
    )


def read_strategy(game: MatrixGame, player: int, data: Field) -> Vector:
    if data.is_list:
        return data.terms()
    members = game.origin.indices[player] if game.origin.indices else ()
    if data.is_table:
        labels = game.labels(player)
        return _by_member(data, members, labels) if members else read_vector(data, labels)
    if not members:
        raise data.error("give a strategy as a list of probabilities, or a table by label")
    formula = data.allowing(members[0]).term()
    with located(data.place):
        return tuple(substitute(formula, member) for member in members)


def _by_member(data: Field, members: Sequence[Point], labels: Sequence[str]) -> Vector:
    """Keys such as 1 and n meet when n is small, and then their weights add."""
    every = listed(listed(member.values()) for member in members)
    tight = [label.replace(" ", "") for label in labels]
    has_texts = any(part.op == "text" for part in subterms(every))
    weights: list[Term] = [0] * len(members)
    for key, entry in data.entries().items():
        if has_texts and key.replace(" ", "") in tight:
            index = find_label(key, labels, entry)
        else:
            label = read_member(list(members[0]), key, entry)
            found = places(every, listed(label))
            index = found[0] if found else find_label(member_label(label), labels, entry)
        weights[index] = make("+", weights[index], entry.term())
    return tuple(weights)
