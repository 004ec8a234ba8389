"""What the readers of all kinds share."""

from collections.abc import Sequence

from exactgame.errors import excerpt, located
from exactgame.exact.parser import is_name, parse_value
from exactgame.exact.terms import Expr, Term, all_of, are_whole, make
from exactgame.exact.values import listed, text_value
from exactgame.formats.fields import Field, suggestion
from exactgame.games.constrained import Vector

DATA_KEYS = ("data", "graphs", "digraphs")
_PARAMETER_KEYS = ("where", "let", "defaults", "set", "constants", "integers", *DATA_KEYS)
COMMON_KEYS = ("kind", "title", "description", *_PARAMETER_KEYS)
"""The keys of a `[game]` table that the loader reads itself, whatever the kind."""


def read_vector(data: Field, labels: Sequence[str]) -> Vector:
    """A list of weights, or a table of them by label, with zeros left out."""
    if not data.is_table:
        return data.terms()
    weights: dict[int, Term] = {}
    positions = {label: k for k, label in enumerate(labels)}
    for key, entry in data.entries().items():
        is_plain = key in positions and len(positions) == len(labels)
        index = positions[key] if is_plain else find_label(key, labels, entry)
        if index in weights:
            raise entry.error(f"{excerpt(labels[index])} is given twice")
        weights[index] = entry.term()
    return tuple(weights.get(index, 0) for index in range(len(labels)))


def find_label(key: str, labels: Sequence[str], place: Field) -> int:
    """The position of the one label that is `key`, exactly or apart from spaces."""
    found = [k for k, label in enumerate(labels) if label == key] or [
        k for k, label in enumerate(labels) if label.replace(" ", "") == key.replace(" ", "")
    ]
    if len(found) > 1:
        raise place.error(f"several strategies are labelled {excerpt(key)}; give a list instead")
    if not found:
        raise place.error(f"no strategy is labelled {excerpt(key)}; {suggestion(key, labels)}")
    return found[0]


def read_labels(table: Field, key: str) -> tuple[str, ...]:
    return tuple(item.label() for item in table.get(key, []).items())


def read_member(indices: Sequence[str], key: str, place: Field) -> tuple[Term, ...]:
    """The value of each index in a key such as `3`, `n - 1`, `(min(n, 2), 0)` or `{1, 3}`."""
    with located(place.place):
        value = parse_value(f"({key})")
    value = place.resolve(value)
    if len(indices) == 1:
        return (value,)
    if not isinstance(value, Expr) or value.op != "list" or len(value.args) != len(indices):
        raise place.error(f"{excerpt(key)} is not a label of the form ({', '.join(indices)})")
    return value.args


def read_where(table: Field) -> Term:
    """The `where` of a game or a claim, and that its `integers` are whole."""
    names = table.get("integers", [])
    integers = are_whole(item.name() for item in (names.items() if names.is_list else [names]))
    return all_of(table.get("where", True).condition(), integers)


def read_data(table: Field) -> dict[str, Term]:
    """The values under `data`, `graphs` and `digraphs`, by name."""
    values: dict[str, Term] = {}
    for key in DATA_KEYS:
        for name, entry in table.get(key, {}).entries().items():
            if not is_name(name) or name in values:
                raise entry.error("this is given twice" if is_name(name) else "this is no name")
            if key == "data":
                values[name] = entry.value()
                continue
            parts = [entry]
            if entry.is_table:
                entry.only("edges", "nodes")
                parts = [entry["edges"], entry.get("nodes", [])]
            lists = list(map(_nodes, parts))
            with located(entry.place):
                values[name] = make(key.removesuffix("s"), *lists)
    return values


def _nodes(field: Field) -> Term:
    """Nested lists of nodes, in which a text is a label."""
    if field.is_list:
        return listed(map(_nodes, field.items()))
    if type(field.data) is not str:
        return field.number()
    with located(field.place):
        return text_value(field.text())
