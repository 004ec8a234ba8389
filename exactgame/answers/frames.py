"""A result's table as a pandas data frame."""

from collections.abc import Callable
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.terms import Term, free_names
from exactgame.report.document import Line, Math, Table
from exactgame.report.text import line_text


def frame_of(sheet: Table, exact: bool, convert: Callable[[Term], Any]) -> Any:
    """Numbers stay exact, or become floats. A formula in a free parameter stays one."""
    try:
        import pandas
    except ImportError:
        raise InputError("this needs pandas: pip install pandas") from None

    def cell(line: Line) -> Any:
        if isinstance(line, tuple | str | Math):
            return line_text(line) if exact or line != "" else None
        if exact or free_names(line):
            return line if isinstance(line, int) else convert(line)
        return float(convert(line))

    rows, header = [list(map(cell, row)) for row in sheet.rows], list(map(line_text, sheet.header))
    return pandas.DataFrame(rows, columns=header, dtype=object if exact else None)
