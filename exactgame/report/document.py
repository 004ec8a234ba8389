"""The document model. Every output is built from these blocks, once, for all formats.

A `str` is always plain text, which each format escapes, so users' labels are safe anywhere.
A number or `Expr` is set as mathematics.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactgame.exact.terms import Term, symbol


@dataclass(frozen=True, slots=True)
class Math:
    """Mathematics that is not a term, such as `f(t + 1)[d] ≥ 1/2`. It is typeset sign by sign."""

    text: str
    term: Term | None = None
    """What is typeset in its place, if a term says the same in other words."""
    tight: bool = False
    """Whether its signs are letters, as the steps of a path are, with no space round them."""


Inline: TypeAlias = str | Term | Math
Line: TypeAlias = "Inline | tuple[Line, ...]"
"""Running text: the parts of a tuple follow each other with nothing between."""


@dataclass(frozen=True, slots=True)
class Heading:
    text: Line
    level: int = 1


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Line


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[Line]


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of equal length under a header, which may be empty."""

    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]


@dataclass(frozen=True, slots=True)
class Cases:
    """`name` defined by cases, each a formula and the condition under which it holds."""

    name: Line
    cases: Sequence[tuple[Term, Term]]


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Lines whose indentation matters, such as a drawn tree."""

    lines: Sequence[str]


Block: TypeAlias = Heading | Paragraph | Bullets | Table | Cases | Verbatim
Document: TypeAlias = Sequence[Block]

_BLANKS = ("", "–", "…")


def prose(text: str) -> Line:
    """A sentence with mathematics between dollar signs. It must hold no user's text."""
    return tuple(Math(part) if k % 2 else part for k, part in enumerate(text.split("$")) if part)


def joined(items: Iterable[Line], separator: str = ", ") -> Line:
    """The items with the separator between them."""
    return tuple(part for item in items for part in (separator, item))[1:]


def vector(items: Iterable[Line]) -> Line:
    """The items as `(a, b, c)`."""
    return ("(", joined(items), ")")


def counted(count: int, singular: str, plural: str = "") -> str:
    """`1 row` or `1,200 rows`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def inlines(line: Line) -> Iterator[Inline]:
    """The parts of a line, in order."""
    if isinstance(line, tuple):
        for part in line:
            yield from inlines(part)
    else:
        yield line


def numeric_columns(table: Table) -> list[bool]:
    """For each column, whether it holds only numbers and blanks, and so is set flush right."""
    if not table.rows:
        return [False] * len(table.header)
    return [
        all(isinstance(cell, int | Fraction | Math) or cell in _BLANKS for cell in column)
        for column in zip(*table.rows, strict=True)
    ]


def as_table(cases: Cases) -> Table:
    """Cases for a format that has no brace."""
    return Table((cases.name, "where"), cases.cases)


def point_line(point: Mapping[str, Term]) -> Line:
    """Values of names, as `a = 1, b = 2`."""
    return joined((symbol(name), " = ", value) for name, value in point.items())


def sentence(clause: str) -> str:
    """A reason, such as an error's message, with a capital and a full stop."""
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}." if clause else ""
