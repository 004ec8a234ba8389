"""Read and write xlsx workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from exactgame.errors import ExactGameError, InputError, excerpt
from exactgame.exact.numbers import from_python, number_text
from exactgame.formats.fields import suggestion
from exactgame.formats.grids.cells import looks_numeric
from exactgame.formats.grids.grid import Grid, Row
from exactgame.games.matrix import MAX_ENTRIES
from exactgame.report.document import Line
from exactgame.report.text import line_text
from exactgame.running import note, tick

MAX_UNPACKED_BYTES = 300_000_000

_LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_UNSAVED = "#UNSAVED!"
_NEVER_COMPUTED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_HIDDEN = re.compile(rb"""<(?:\w+:)?(?:row|col)\s[^<>]*\bhidden=["'](?:1|true)[^<>]*""")
_ARITHMETIC = re.compile(r"=[-+*/(). 0-9]+")


def read_workbook(data: bytes, name: str, sheet: str) -> Grid:
    """The cells of the named sheet, or else of the only sheet that holds numbers."""
    try:
        with open_archive(data, name) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _read_chosen(archive, data, name, sheet)
    except (ExactGameError, MemoryError):
        raise
    except Exception as error:
        # openpyxl passes on whatever its zip and XML readers raise.
        cause = excerpt(str(error))
        raise InputError(f"{name}: this is not a readable xlsx workbook ({cause})") from None


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name}: it unpacks to more than the limit of 300 MB; use CSV")
    return archive


def _read_chosen(archive: zipfile.ZipFile, data: bytes, name: str, wanted: str) -> Grid:
    from openpyxl import load_workbook

    typed, cached = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=flag) for flag in (False, True)
    )
    titles = [sheet.title for sheet in typed.worksheets]
    if wanted and wanted not in titles:
        raise InputError(f"{name}: there is no sheet {wanted!r}; {suggestion(wanted, titles)}")
    # openpyxl reports this flag as set where it is absent, and gives no hidden rows in this mode.
    books = [member for member in archive.namelist() if member.endswith("workbook.xml")]
    computed = not any(_NEVER_COMPUTED.search(archive.read(member)) for member in books)
    shown = [wanted] if wanted else [t for t in titles if typed[t].sheet_state == "visible"]
    place = "{}" if len(titles) == 1 else "{}, sheet {!r}"
    grids = {t: _read_sheet(typed[t], cached[t], computed, place.format(name, t)) for t in shown}
    if (title := _choose(grids, name)) is None:
        return Grid(name, [])
    grid = grids[title]
    for row in grid.rows:
        if _UNSAVED in row.cells:
            cause = "the formula has no saved result; recalculate the workbook, and save it again"
            raise grid.error(row.number, row.cells.index(_UNSAVED), cause)
    _note_hidden(archive.read(typed[title]._worksheet_path), grid)
    return grid


def _note_hidden(sheet: bytes, grid: Grid) -> None:
    from openpyxl.utils import get_column_letter

    rows: set[int] = set()
    columns: list[range] = []
    for tag in _HIDDEN.finditer(sheet) if b"hidden=" in sheet else ():
        given = {key: int(k) for key, k in re.findall(rb"""\b(r|min|max)=["'](\d+)""", tag[0])}
        rows.add(given.get(b"r", 0))
        columns.append(range(given.get(b"min", 1) - 1, given.get(b"max", 0)))
    if not rows:
        return
    used = sorted({j for row in grid.rows for j, cell in enumerate(row.cells) if cell})
    hidden = [f"row {row.number}" for row in grid.rows if row.number in rows]
    hidden += [f"column {get_column_letter(j + 1)}" for j in used if any(j in c for c in columns)]
    if hidden:
        listed = ", ".join(hidden[:5]) + ", ..." * (len(hidden) > 5)
        note(f"{grid.name}: hidden cells are read like the others: {listed}")


def _values(sheet: Any, name: str) -> dict[int, Sequence[object]]:
    sheet.reset_dimensions()
    rows: dict[int, Sequence[object]] = {}
    count = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        tick()
        count += len(cells) + 1
        if count > MAX_ENTRIES:
            raise InputError(f"{name}: the sheet is past the limit of {MAX_ENTRIES:,} cells")
        # A formula whose result is empty text has this type, and no value.
        values = [(cell.value or "") if cell.data_type == "str" else cell.value for cell in cells]
        if any(value is not None for value in values):
            rows[number] = values
    return rows


def _read_sheet(typed: Any, cached: Any, computed: bool, name: str) -> Grid:
    """A program that computes no formulas may save 0 as the result of each."""
    grid = Grid(name, [])
    results: dict[int, Sequence[object]] | None = None
    for number, values in _values(typed, name).items():
        texts = []
        for j, value in enumerate(values):
            if _is_formula(value):
                results = _values(cached, name) if results is None else results
                saved = results.get(number, ())
                result = saved[j] if j < len(saved) else None
                unsaved = result is None or (result == 0 and not computed)
                value = _formula_result(value, _UNSAVED if unsaved else result)
            texts.append(_text(value))
        if any(texts):
            grid.rows.append(Row(number, texts))
    width = max((len(row.cells) for row in grid.rows), default=0)
    if width * len(grid.rows) > MAX_ENTRIES:
        raise InputError(f"{name}: the sheet is past the limit of {MAX_ENTRIES:,} cells")
    for row in grid.rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return grid


def _is_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else "Formula" in type(value).__name__


def _formula_result(formula: object, saved: object) -> object:
    """Plain arithmetic such as `=1/3` is read exactly. Any other formula gives its saved result."""
    if saved == formula:
        return f"'{formula}"  # It is text that starts with an equals sign.
    if isinstance(formula, str) and _ARITHMETIC.fullmatch(formula):
        return f"+({formula[1:]})"
    return saved


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, float):
        # As a fraction, the number cannot be mistaken for one with a thousands separator.
        return number_text(from_python(value))
    return str(value).strip()


def _choose(grids: dict[str, Grid], name: str) -> str | None:
    filled = {title: grid for title, grid in grids.items() if grid.rows}
    numeric = [
        title
        for title, grid in filled.items()
        if sum(looks_numeric(cell) for row in grid.rows[:50] for cell in row.cells[:50]) > 1
    ]
    candidates = numeric or list(filled)
    if len(candidates) > 1:
        listed = ", ".join(map(repr, candidates))
        raise InputError(f"{name}: several sheets hold tables ({listed}); pick one with --sheet")
    if len(filled) > 1:
        note(f"{name}: the matrix is read from the sheet {candidates[0]!r}")
    return candidates[0] if candidates else None


def workbook_bytes(rows: Iterable[Sequence[Line]]) -> bytes:
    """A workbook in which short integers are numbers, and all else is text, so that it is exact."""
    from openpyxl import Workbook

    book = Workbook()
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            text = line_text(value)
            if len(text) > _LONGEST_CELL or j > _MOST_COLUMNS:
                raise InputError(f"row {i}, column {j} does not fit in a workbook; write CSV")
            cell = book.active.cell(i, j)
            if not isinstance(value, str | tuple) and re.fullmatch(r"-?[0-9]{1,15}", text):
                cell.value = int(text)
            elif text:
                cell.value, cell.data_type, cell.number_format = text, "s", "@"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
