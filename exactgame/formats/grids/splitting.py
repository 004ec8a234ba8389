"""Split text into cells, whatever separates them."""

import csv
import re
from collections.abc import Iterator

from exactgame.errors import InputError
from exactgame.formats.grids.grid import Grid, Row, rejoined
from exactgame.formats.grids.pasted import unpasted
from exactgame.running import note

_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff\xad]")
_COMMENT = re.compile(r"^[ \t]*(?:#(?:[ \t#].*)?|%[ %].*|//.*)$", re.MULTILINE)
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.MULTILINE | re.IGNORECASE)
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')
_SAMPLED_LINES = 50


def split_text(text: str, name: str) -> Grid:
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    delimiter = ""
    if declared := _SEPARATOR_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    if "#" in text or "%" in text or "//" in text:
        text = _COMMENT.sub(lambda match: _uncommented(match, name), text)
    if (pasted := unpasted(text, name)) is not None:
        return pasted
    if "[,1]" in text:
        text = re.sub(r"\[,(\d+)\]|\[(\d+),\]", r"\1\2", text)  # As R prints a matrix.
    delimiter = delimiter or _find_delimiter(text)
    if delimiter == "," and ";\n" in text:
        text = re.sub(";$", "", text, flags=re.MULTILINE)
    rows = (row for row in _rows(text, delimiter, name) if any(row.cells))
    return Grid(name, list(rows), delimiter)


def _uncommented(comment: re.Match[str], name: str) -> str:
    if comment[0].startswith("#\t"):
        return comment[0]  # This # heads a column of row numbers.
    if re.search(r"[,;\t] *-?[0-9./]+ *$", comment[0]):
        line = comment.string.count("\n", 0, comment.start()) + 1
        note(f"{name}, line {line}: this is read as a comment, and left out")
    return ""


def _find_delimiter(text: str) -> str:
    """The first of tab, semicolon, bar and comma that most of the last lines hold."""
    lines = [line for line in text.split("\n") if line.strip()][-_SAMPLED_LINES:]
    bare = [_ENCLOSED.sub("x", _ENCLOSED.sub("x", line[:5000])).strip() for line in lines]
    # Titles and footnotes seldom end in a digit, so they get no vote where payoffs do.
    voters = [line for line in bare if line.rstrip(",;|")[-1:].isdigit()] or bare
    for delimiter in "\t;|,":
        holding = [line for line in voters if delimiter in line]
        if delimiter == "\t" and holding and all(re.search("[,;] *\t", line) for line in holding):
            continue
        if delimiter == ";" and not any(";" in line.rstrip(";") for line in holding):
            continue
        if holding and 2 * len(holding) >= len(voters):
            return delimiter
    return " "


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    if delimiter == " ":
        for number, line in enumerate(text.split("\n"), 1):
            line = line.strip().removesuffix(";")
            words = re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split()
            cells = [word.strip('"').strip() for word in words] if '"' in line else words
            yield Row(number, rejoined(cells, " ") if "(" in line else cells)
        return
    plain = '"' not in text
    lines = text.split("\n")
    records = (
        enumerate((line.split(delimiter) for line in lines), 1)
        if plain
        else _quoted_records(lines, delimiter, name)
    )
    bracketed, spaced = "(" in text, " " in text or "\t" in text or not text.isascii()
    for number, cells in records:
        if bracketed:
            cells = rejoined(cells, delimiter)
        yield Row(number, list(map(str.strip, cells)) if spaced or not plain else cells)


def _quoted_records(lines: list[str], delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', line) + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        long = "field limit" in str(error)
        cause = "a quoted cell is past the limit on length" if long else "the quotes do not match"
        raise InputError(f"{name}, line {start}: {cause}") from None
