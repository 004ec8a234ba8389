"""The result of a sweep, and its layout."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactgame.answers.base import Result
from exactgame.answers.frames import frame_of
from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Expr, Term, symbol
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, point_text
from exactgame.kinds.display import named
from exactgame.loading.family import Request
from exactgame.loading.tables import request_table
from exactgame.report.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
)
from exactgame.sweeps.columns import Style, choices_of, supports_of
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Record, term_in


def _public(term: Term, symbols: Mapping[str, object]) -> Any:
    if not isinstance(term, Expr):
        return Fraction(term)
    from exactgame.exact.symbolic import to_sympy

    return to_sympy(term, symbols)


@dataclass(frozen=True, slots=True, repr=False)
class Row:
    """One row of a sweep. It has a `value`, or else an `error`."""

    _point: Point
    _record: Record
    _symbols: Mapping[str, object]

    @property
    def parameters(self) -> dict[str, Fraction]:
        return {name: Fraction(value) for name, value in self._point.items()}

    @property
    def error(self) -> str | None:
        return self._record.get("error")

    @property
    def _is_blank(self) -> bool:
        return "error" in self._record and "bounds" not in self._record

    @property
    def bounds(self) -> tuple[Any, Any] | None:
        """What each player can make sure of, also where the `value` is not known."""
        if self._is_blank:
            return None
        ends = self._record.get("bounds") or [self._record["value"]] * 2
        low, high = (_public(term_in(self._record, end), self._symbols) for end in ends)
        return low, high

    @property
    def value(self) -> Any:
        """A `Fraction`, a sympy expression, or None if the row failed."""
        return None if self.error else _public(self._value, self._symbols)

    @property
    def _value(self) -> Term:
        return term_in(self._record, self._record["value"])

    def __repr__(self) -> str:
        return f"<{point_text(self._point)}: {self.error or self._record['value']}>"


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """A table of solutions, in the order of the sweep."""

    _type = "table"
    _request: Request
    _style: Style
    rows: tuple[Row, ...]
    _unreached: int = 0
    _on_saved: Callable[[], None] | None = None
    _across_order: Sequence[Line] = ()

    @property
    def exit_code(self) -> int:
        return 3 if self._unreached or any(row.error for row in self.rows) else 0

    def to_pandas(self, exact: bool = True) -> Any:
        """A data frame with the table's columns, whose numbers are `Fraction` or `int`.

        With `exact=False` they are floats, and a strategy has a column for each of its choices.
        """
        sheet = self._sheet()
        if not exact:
            style, records = self._style, [row._record for row in self.rows if not row.error]
            labelled = [
                f"{player + 1}:{label}"
                for player in PLAYERS
                for record in (records if "strategies" in style.columns else ())
                for label in choices_of(record)[player]
            ]
            columns = ("value" if c == "decimal" else c for c in style.columns if c != "strategies")
            actions = tuple(dict.fromkeys([*style.actions, *labelled]))
            plain = replace(style, columns=tuple(dict.fromkeys(columns)), actions=actions)
            sheet = replace(self, _style=plain)._sheet()
        frame = frame_of(
            sheet, exact, partial(_public, symbols=self._request.family.origin.symbols)
        )
        if exact and "value" in self._style.columns and not self._style.across:
            for k, row in enumerate(self.rows):  # A `Fraction` even if whole; None if it failed.
                if "bounds" not in row._record:
                    frame.iat[k, len(row._point) + self._style.header().index("value")] = row.value
        return frame

    def _saved(self) -> None:
        if self._on_saved:
            self._on_saved()

    def _table(self) -> Table:
        names = self._style.header()
        blank = [""] * len(names)
        rows = [
            [*row._point.values(), *(blank if row._is_blank else self._style.cells(row._record))]
            for row in self.rows
        ]
        table = Table([*map(symbol, self.rows[0]._point), *names], rows)
        return self._two_way(table) if self._style.across else table

    def _two_way(self, table: Table) -> Table:
        """The values of the last parameter become columns. A cell with no result has a dash."""
        split, name = len(self.rows[0]._point) - 1, symbol(self._style.across)
        heads = table.header[split + 1 :]
        values = list(dict.fromkeys(row[split] for row in table.rows))
        cells = {(tuple(row[:split]), row[split]): row[split + 1 :] for row in table.rows}
        values = sorted(values, key=self._across_order.index) if self._across_order else values
        header: list[Line] = [
            (*((head, ", ") if len(heads) > 1 else ()), name, " = ", value)
            for value in values
            for head in heads
        ]
        blank = ["–"] * len(heads)
        rows = [
            [
                *key,
                *(
                    cell if cell != "" else "–"
                    for value in values
                    for cell in cells.get((key, value), blank)
                ),
            ]
            for key in dict.fromkeys(key for key, _ in cells)
        ]
        return Table([*table.header[:split], *header], rows)

    def _sheet(self) -> Table:
        table = self._table()
        if self._style.across or not any(row.error for row in self.rows):
            return table
        rows = [[*cells, row.error or ""] for cells, row in zip(table.rows, self.rows, strict=True)]
        return Table([*table.header, "error"], rows)

    def _document(self) -> Document:
        family, swept = self._request.family, self.rows[0]._point
        settings = {**family.defaults, **self._request.settings}
        fixed = {name: value for name, value in settings.items() if name not in swept}
        blocks: list[Block] = [
            Heading(named(family.title or family.place.replace("the game", "The game"), fixed)),
            self._table(),
        ]
        if any("bounds" in row._record for row in self.rows):
            blocks.append(Paragraph("Square brackets hold proved bounds on a value."))
        failures = [f"{point_text(row._point)}: {row.error}" for row in self.rows if row._is_blank]
        if self._unreached:
            failures.append(f"{self._unreached:,} more, as the sweep was stopped")
        return (
            [*blocks, Heading("Rows without a result", 2), Bullets(failures)]
            if failures
            else blocks
        )

    def _data(self) -> dict[str, Json]:
        has_own = any("game" in row._record for row in self.rows)
        return {
            **({} if has_own else {"game": request_table(self._request, self.rows[0]._point)}),
            "complete": not self._unreached,
            "rows": [self._row_data(row) for row in self.rows],
        }

    def _row_data(self, row: Row) -> dict[str, Json]:
        data: dict[str, Json] = {"parameters": {k: number_text(v) for k, v in row._point.items()}}
        if row._is_blank:
            return data | {"value": None, "error": row.error}
        record, columns = row._record, () if row.error else self._style.columns
        own: dict[str, Json] = {key: record[key] for key in ("game", "value") if key in record}
        data |= {"value": None, **record} if row.error else own
        if self._style.decimals is not None:
            data["decimal"] = self._style.decimal(record) or None
        if "strategies" in columns or (columns and self._style.actions):
            data["strategies"] = record["strategies"]
        if "supports" in columns:
            data["supports"] = supports_of(record)
        if "extreme" in columns:
            data["extreme_counts"] = record["extreme_counts"]
        return data
