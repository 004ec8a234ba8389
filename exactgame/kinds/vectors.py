"""Strategies that are one weight for each labelled choice, as in matrix and constrained games."""

from collections.abc import Iterable, Sequence

from exactgame.errors import excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, suggestion
from exactgame.games.constrained import Vector
from exactgame.report.document import Document, Line, Paragraph, Table, counted, vector

_LONGEST_VECTOR = 12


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


def texts(terms: Iterable[Term]) -> list[str]:
    """Terms as JSON spells them."""
    return list(map(term_text, terms))


def labelled_weights(labels: Sequence[str], weights: Vector) -> list[tuple[str, Line]]:
    return [(label, weight) for label, weight in zip(labels, weights, strict=True) if weight != 0]


def describe_vector(labels: Sequence[str], weights: Vector, header: tuple[str, str]) -> Document:
    """A short vector whose labels are only numbers on one line, and any other as a table."""
    numbered = all(label == str(k) for k, label in enumerate(labels, 1))
    if numbered and len(weights) <= _LONGEST_VECTOR:
        return [Paragraph(vector(weights))]
    if len(weights) <= _LONGEST_VECTOR:
        return [Table(header, list(zip(labels, weights, strict=True)))]
    used = labelled_weights(labels, weights)
    rest = counted(len(weights) - len(used), f"other {header[0]}")
    return [Table(header, [*used, (f"({rest})", 0)] if len(used) < len(weights) else used)]
