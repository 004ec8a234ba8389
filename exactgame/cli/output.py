"""Where a command's result goes, and in what format."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields

from exactgame.answers.base import Result
from exactgame.errors import InputError
from exactgame.formats.files import format_of, write_file
from exactgame.report.view import View


def prepare_output(arguments: Namespace, formats: Sequence[str]) -> None:
    """Settle the format, and refuse an output file that cannot be used before any work is done."""
    if arguments.output == "-":
        arguments.output = None
    path = arguments.output
    if path is not None:
        _check_target(path)
    view = View(
        arguments.brief, arguments.decimals, arguments.fragment, arguments.caption, arguments.label
    )
    if view.is_fragment:
        if arguments.format not in (None, "latex"):
            raise InputError("--fragment, --caption and --label are for --format latex")
        arguments.format = "latex"
    if arguments.format is None:
        named = format_of(path or "")
        own = arguments.command in ("convert", "plot")
        if not own and named in ("tsv", "toml", "nfg", "efg", "pdf", "svg", "png", "xls"):
            raise InputError(f"{path}: results are not written as {named}; choose with --format")
        if named == "lean" and arguments.command not in ("solve", "verify"):
            raise InputError(f"{path}: a proof for Lean comes from solve or verify")
        arguments.format = named if own or named in (*formats, "html", "xlsx", "lean") else "text"


def _check_target(path: str) -> None:
    if not path or os.path.isdir(path):
        raise InputError(f"{path!r}: cannot write it: it is not a file's name")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"{path}: cannot write it: there is no such folder")


def deliver(result: Result | str | bytes, arguments: Namespace) -> None:
    content = _content(result, arguments) if isinstance(result, Result) else result
    if arguments.output is not None:
        write_file(arguments.output, content)
        if isinstance(result, Result):
            result._saved()
        return
    takes_bytes = hasattr(sys.stdout, "buffer")  # A notebook's stream, or a StringIO, does not.
    if isinstance(content, bytes) and (not takes_bytes or sys.stdout.isatty()):
        raise InputError(f"{arguments.format} is not text; name a file with -o")
    if not takes_bytes:
        print(content, end="", flush=True)
        return
    try:
        data = content if isinstance(content, bytes) else _encoded(content, arguments.format)
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would report the same failure again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output: {str(error.strerror).lower()}") from None


def _content(result: Result, arguments: Namespace) -> str | bytes:
    if arguments.format != "xlsx":
        view = {each.name: getattr(arguments, each.name) for each in fields(View)}
        text = result.render(arguments.format, **view)
        if arguments.format == "text" and arguments.output is None and sys.stdout.isatty():
            return result._shortened(text.rstrip("\n"), "to see them, add -o FILE or | less") + "\n"
        return text
    from exactgame.formats.grids.workbook import workbook_bytes
    from exactgame.report.sheet import sheet_rows

    sheet = result._sheet()
    return workbook_bytes(sheet_rows(result._document() if sheet is None else [sheet]))


def _encoded(text: str, format: str) -> bytes:
    return text.encode(sys.stdout.encoding if format == "text" else "utf-8", "backslashreplace")
