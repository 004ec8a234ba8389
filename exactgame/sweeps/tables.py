"""The result of a sweep, and its layout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgame.answers.base import Result
from exactgame.errors import InputError
from exactgame.exact.numbers import decimal_text, number_text, to_integers
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import Expr, Term, symbol
from exactgame.formats.fields import Json, suggestion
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
    Math,
    Paragraph,
    Table,
    joined,
    vector,
)
from exactgame.report.text import line_text
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Record

COLUMNS = ("value", "strategies", "supports", "extreme")
MAX_DECIMALS = 10_000

_HEADERS = {"strategies": "strategy {}", "supports": "support {}", "extreme": "extreme {}"}
_LONGEST_VECTOR = 40


@dataclass(frozen=True, slots=True)
class Style:
    columns: tuple[str, ...]
    decimals: int | None
    common_denominator: bool

    @staticmethod
    def of(columns: str | Sequence[str], decimals: int | None, common_denominator: bool) -> Style:
        names = [c.strip() for c in (columns.split(",") if isinstance(columns, str) else columns)]
        for name in names:
            if name not in COLUMNS:
                raise InputError(f"unknown column {name!r}; {suggestion(name, COLUMNS)}")
        if decimals is not None and not 0 <= decimals <= MAX_DECIMALS:
            raise InputError(f"the number of decimals must be from 0 to {MAX_DECIMALS:,}")
        implied = ["value"] * (decimals is not None) + ["strategies"] * common_denominator
        return Style(tuple(dict.fromkeys(names + implied)), decimals, common_denominator)

    @property
    def needs_strategies(self) -> bool:
        return "strategies" in self.columns or "supports" in self.columns

    def header(self) -> list[str]:
        names = []
        for column in self.columns:
            if column == "value":
                names += ["value"] + ["decimal"] * (self.decimals is not None)
            else:
                names += [_HEADERS[column].format(player + 1) for player in PLAYERS]
        return names

    def cells(self, record: Record) -> list[Line]:
        cells: list[Line] = []
        for column in self.columns:
            if "bounds" in record and column != "value":
                cells += ["", ""]
            elif column == "value":
                ends = ("[", joined(map(parse_term, record.get("bounds", ()))), "]")
                cells.append(ends if "bounds" in record else parse_term(record["value"]))
                if self.decimals is not None:
                    decimal = self.decimal(record)
                    cells.append(Math(decimal) if decimal else "")
            elif column == "strategies":
                cells += [self._strategy(record, player) for player in PLAYERS]
            elif column == "supports":
                cells += [("{", joined(labels), "}") for labels in _supports(record)]
            else:
                cells += record["extreme_counts"]
        return cells

    def decimal(self, record: Record) -> str:
        """The value correctly rounded; empty if it has a parameter, or bounds leave it open."""
        if "bounds" in record:
            low, high = (self.decimal({"value": end}) for end in record["bounds"])
            return low if low == high else ""
        value, places = parse_term(record["value"]), self.decimals or 0
        if not isinstance(value, Expr):
            return decimal_text(value, places)
        return "" if value.names else _rounded_algebraic(value, places)

    def _strategy(self, record: Record, player: int) -> Line:
        """A short vector in full, and any other strategy by its labels."""
        strategy, pairs = record["strategies"][player], record["weights"][player]
        whole = isinstance(strategy, list) and all(isinstance(entry, str) for entry in strategy)
        whole = whole and len(strategy) <= _LONGEST_VECTOR
        weights: Sequence[Term] = [
            parse_term(w) for w in (strategy if whole else [p[1] for p in pairs])
        ]
        scale = 1
        if self.common_denominator and not any(isinstance(w, Expr) for w in weights):
            weights, scale = to_integers(weights)
        listed = (
            weights if whole else [(p[0], ": ", w) for p, w in zip(pairs, weights, strict=True)]
        )
        return vector(listed) if scale == 1 else (vector(listed), "/", scale)


def _supports(record: Record) -> list[list[str]]:
    return [[label for label, _ in pairs] for pairs in record["weights"]]


def _rounded_algebraic(value: Expr, places: int) -> str:
    """Narrow an enclosure until both of its ends round alike."""
    from exactgame.exact.algebraic import enclosure
    from exactgame.exact.points import real_at

    real, width = real_at(value, {}), Fraction(1, 10**places)
    while len(ends := {decimal_text(end, places) for end in enclosure(real, width)}) > 1:
        width /= 1024
    return ends.pop()


@dataclass(frozen=True, slots=True, repr=False)
class Row:
    """One row of a sweep. It has a `value`, or else an `error`."""

    _point: Point
    _record: Record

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
        low, high = (Row(self._point, {"value": end}).value for end in ends)
        return low, high

    @property
    def value(self) -> Any:
        """A `Fraction`, a sympy expression, or None if the row failed."""
        if self.error:
            return None
        value = parse_term(self._record["value"])
        if not isinstance(value, Expr):
            return Fraction(value)
        from exactgame.exact.symbolic import to_sympy

        return to_sympy(value)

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

    @property
    def exit_code(self) -> int:
        return 3 if self._unreached or any(row.error for row in self.rows) else 0

    def to_pandas(self) -> Any:
        """A data frame with the table's columns. Numbers stay exact, as `Fraction` or `int`."""
        try:
            import pandas
        except ImportError:
            raise InputError("this needs pandas: pip install pandas") from None

        sheet = self._sheet()
        cells = [
            [cell if isinstance(cell, int | Fraction) else line_text(cell) for cell in row]
            for row in sheet.rows
        ]
        frame = pandas.DataFrame(cells, columns=list(map(line_text, sheet.header)), dtype=object)
        if "value" in self._style.columns:
            frame.isetitem(
                len(self.rows[0]._point) + self._style.header().index("value"),
                pandas.Series([row.value for row in self.rows], dtype=object),
            )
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
        return Table([*map(symbol, self.rows[0]._point), *names], rows)

    def _sheet(self) -> Table:
        table = self._table()
        if not any(row.error for row in self.rows):
            return table
        rows = [[*cells, row.error or ""] for cells, row in zip(table.rows, self.rows, strict=True)]
        return Table([*table.header, "error"], rows)

    def _document(self) -> Document:
        family, swept = self._request.family, self.rows[0]._point
        settings = {**family.defaults, **self._request.settings}
        fixed = {name: value for name, value in settings.items() if name not in swept}
        blocks: list[Block] = [Heading(named(family.title or family.place, fixed)), self._table()]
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
        return {
            "game": request_table(self._request, self.rows[0]._point),
            "complete": not self._unreached,
            "rows": [self._row_data(row) for row in self.rows],
        }

    def _row_data(self, row: Row) -> dict[str, Json]:
        data: dict[str, Json] = {"parameters": {k: number_text(v) for k, v in row._point.items()}}
        if row._is_blank:
            return data | {"value": None, "error": row.error}
        record, columns = row._record, () if row.error else self._style.columns
        data |= {"value": None, **record} if row.error else {"value": record["value"]}
        if self._style.decimals is not None:
            data["decimal"] = self._style.decimal(record) or None
        if "strategies" in columns:
            data["strategies"] = record["strategies"]
        if "supports" in columns:
            data["supports"] = _supports(record)
        if "extreme" in columns:
            data["extreme_counts"] = record["extreme_counts"]
        return data
