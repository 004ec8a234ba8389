"""Strategies that are one weight for each labelled choice, as in matrix and constrained games."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names
from exactgame.games.constrained import Vector
from exactgame.report.document import Document, Line, Paragraph, Table, counted, vector

_LONGEST_VECTOR = 12


def texts(terms: Iterable[Term]) -> list[str]:
    """Terms as JSON spells them."""
    return list(map(term_text, terms))


def labelled_weights(labels: Sequence[str], weights: Vector) -> list[tuple[str, Line]]:
    return [(label, weight) for label, weight in zip(labels, weights, strict=True) if weight != 0]


def describe_vector(labels: Sequence[str], weights: Vector, header: tuple[str, str]) -> Document:
    """A short vector whose labels are only numbers on one line, and any other as a table."""
    numbered = all(label == str(k) for k, label in enumerate(labels, 1))
    if numbered and len(weights) <= _LONGEST_VECTOR and not free_names(*weights):
        return [Paragraph(vector(weights))]
    if len(weights) <= _LONGEST_VECTOR:
        return [Table(header, list(zip(labels, weights, strict=True)))]
    used = labelled_weights(labels, weights)
    rest = counted(len(weights) - len(used), f"other {header[0]}")
    return [Table(header, [*used, (f"({rest})", 0)] if len(used) < len(weights) else used)]


def brief_vector(labels: Sequence[str], weights: Vector) -> Line | None:
    """A vector that is short enough to stand within a sentence."""
    numbered = all(label == str(k) for k, label in enumerate(labels, 1))
    return vector(weights) if len(weights) <= (_LONGEST_VECTOR if numbered else 6) else None
