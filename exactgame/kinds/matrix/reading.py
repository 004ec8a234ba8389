"""Read a matrix game, and its strategies."""

from dataclasses import replace

from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_term
from exactgame.exact.printing import term_text
from exactgame.exact.terms import substitute
from exactgame.formats.fields import Field, Numeral
from exactgame.formats.grids.mirror import Labels, Payoffs, filled, mirror_columns
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.reading import COMMON_KEYS, read_labels, read_vector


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
        return read_vector(_with_keys_evaluated(data) if members else data, labels)
    if not members:
        raise data.error("give a strategy as a list of probabilities, or a table by label")
    formula = data.allowing(members[0]).term()
    with located(data.place):
        return tuple(substitute(formula, member) for member in members)


def _with_keys_evaluated(data: Field) -> Field:
    """Turn keys such as `n - 1` and `(n, 0)` into the labels of a matrix made from a formula."""
    entries: dict[str, object] = {}
    for key, entry in data.entries().items():
        try:
            parts = [parse_term(key)]
        except InputError:
            with located(entry.place):
                parts = [parse_term(part) for part in key.strip().strip("()").split(",")]
        listed = ", ".join(term_text(entry.resolve(part)) for part in parts)
        label = listed if len(parts) == 1 else f"({listed})"
        if label in entries:
            # Keys such as 1 and n meet when n is small, and then their weights add.
            entries[label] = f"({entries[label]}) + ({term_text(entry.term())})"
        else:
            entries[label] = term_text(entry.term())
    return replace(data, data=entries, values={})
