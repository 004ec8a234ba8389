"""What the readers of all kinds share."""

from collections.abc import Sequence

from exactgame.errors import excerpt
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, suggestion
from exactgame.games.constrained import Vector

COMMON_KEYS = ("kind", "title", "description", "where", "let", "defaults", "set", "constants")
"""The keys of a `[game]` table that the loader reads itself, whatever the kind."""


def read_vector(data: Field, labels: Sequence[str]) -> Vector:
    """A list of weights, or a table of them by label, with zeros left out."""
    if not data.is_table:
        return data.terms()
    weights: dict[int, Term] = {}
    for key, entry in data.entries().items():
        index = find_label(key, labels, entry)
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
