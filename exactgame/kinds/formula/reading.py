"""Read a matrix that is given by a formula, and its strategies."""

from collections.abc import Iterator

from exactgame.checking.mixtures import Label, Mixture, side
from exactgame.errors import excerpt, located
from exactgame.exact.parser import parse_index_set, parse_term
from exactgame.exact.ranges import IndexSet
from exactgame.formats.fields import Field
from exactgame.games.formula import FormulaGame
from exactgame.kinds.reading import COMMON_KEYS

MAX_ENTRIES = 200


def read(table: Field) -> FormulaGame:
    table.only(*COMMON_KEYS, "rows", "columns", "payoff")
    rows, columns = _index_set(table["rows"]), _index_set(table["columns"])
    payoff = table["payoff"].allowing(rows.indices + columns.indices).term()
    with located(table.place):
        return FormulaGame(rows, columns, payoff)


def _index_set(field: Field) -> IndexSet:
    text = field.text()
    with located(field.place):
        indices = parse_index_set(text)
    return indices.map_terms(field.allowing(indices.indices).resolve)


def read_strategy(game: FormulaGame, player: int, data: Field) -> Mixture:
    """A formula, a table such as `{1 = "1/2", n = "1/2"}`, or a list for a fixed set of choices."""
    over = side(game, player)
    if not data.is_table and not data.is_list:
        return data.allowing(over.indices).term()
    if data.is_table:
        entries = [
            (read_label(over, k, entry), entry.term()) for k, entry in data.entries().items()
        ]
    elif over.parameters:
        raise data.error(
            f"the number of {('row', 'column')[player]}s depends on "
            f"{min(over.parameters)}, so a list will not "
            f"do; give a formula in {', '.join(over.indices)}, or a table by label"
        )
    else:
        labels = [tuple(member.values()) for member in over.members()]
        entries = list(zip(labels, data.terms(len(labels)), strict=True))
    entries = [entry for entry in entries if entry[1] != 0]
    if len(entries) > MAX_ENTRIES:
        raise data.error(f"it lists more than {MAX_ENTRIES} choices, the limit; give a formula")
    return tuple(entries)


def read_label(over: IndexSet, key: str, place: Field) -> Label:
    """A key such as `3`, `n - 1` or `(min(n, 2), 0)`."""
    texts = [key]
    if len(over.indices) > 1:
        bare = key.strip()
        texts = list(_split(bare[1:-1] if len(list(_split(bare))) == 1 else bare))
    if len(texts) != len(over.indices):
        raise place.error(f"{excerpt(key)} is not a label of the form ({', '.join(over.indices)})")
    with located(place.place):
        parts = list(map(parse_term, texts))
    return tuple(map(place.resolve, parts))


def _split(text: str) -> Iterator[str]:
    """The parts between the commas that no bracket encloses."""
    depth, start = 0, 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            yield text[start:position]
            start = position + 1
    yield text[start:]
