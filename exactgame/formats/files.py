"""Reading a file's bytes as text, and writing a file whole or not at all."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from exactgame.errors import InputError
from exactgame.running import note

MAX_BYTES = 2_000_000_000
STANDARD_INPUT = "-"

_output: ContextVar[str | None] = ContextVar("output", default=None)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SUFFIXES = {"txt": "text", "md": "markdown", "tex": "latex"}


def format_of(path: str) -> str:
    """The format that a file's name stands for."""
    suffix = os.path.splitext(path)[1].lower().removeprefix(".")
    return _SUFFIXES.get(suffix, suffix)


def display_name(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


@contextmanager
def protecting(output: str | None) -> Iterator[None]:
    """Refuse to read the file that is about to be written, since its contents would be lost."""
    token = _output.set(output if output and os.path.isfile(output) else None)
    try:
        yield
    finally:
        _output.reset(token)


def read_bytes(path: str) -> bytes:
    """The contents of a file, or of standard input for `-`."""
    if (output := _output.get()) and os.path.isfile(path) and os.path.samefile(path, output):
        raise InputError(f"{path}: this is the input, which would be lost; pick another output")
    try:
        if path == STANDARD_INPUT:
            given = getattr(sys.stdin, "buffer", sys.stdin).read(MAX_BYTES + 1)
            data = given.encode() if isinstance(given, str) else given
        else:
            with open(path, "rb") as file:
                too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
                data = b"" if too_large else file.read(MAX_BYTES + 1)
            if too_large:
                raise _too_large(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {_cause(error)}") from None
    if len(data) > MAX_BYTES:
        raise _too_large(path)
    return data


def _too_large(path: str) -> InputError:
    return InputError(f"{display_name(path)}: it is larger than the limit of 2 GB")


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def decode(data: bytes, name: str) -> str:
    """Text with Unix line ends, from UTF-8, from UTF-16 or UTF-32, or else from Windows-1252."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode("cp1252", errors="replace")
        if "\0" not in text:
            line = data.count(b"\n", 0, error.start) + 1
            note(f"{name}, line {line}: this is not UTF-8, so the file is read as Windows-1252")
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file; save it as CSV or xlsx")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        # It was copied from Markdown with its fence. An empty line keeps the line numbers.
        return "\n" + text.rstrip()[:-3].partition("\n")[2]
    return text


def temporary_path(path: str, process: int) -> Path:
    """Where that process writes `path` before it moves it into place."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name[:100]}.{process}.part")


def write_file(path: str, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves what was there."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe cannot be replaced.
            Path(path).write_bytes(data)
        else:
            _replace(path, data)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot write it: {_cause(error)}") from None


def _replace(path: str, data: bytes) -> None:
    target, temporary = Path(os.path.realpath(path)), temporary_path(path, os.getpid())
    try:
        temporary.write_bytes(data)
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
