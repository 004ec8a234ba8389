"""Reading a file's bytes as text, and writing a file whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from exactgame.errors import InputError
from exactgame.running import note

MAX_BYTES = 2_000_000_000
STANDARD_INPUT = "-"

_output: ContextVar[str | None] = ContextVar("output", default=None)

_GUESSED = (
    *("ascii", "cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"),
)
"""Among more encodings than these, guesses go wrong on files as small as a game's."""
_CHUNK = 2**20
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
            return _stream_bytes(getattr(sys.stdin, "buffer", sys.stdin), display_name(path))
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise _too_large(path)
            return _stream_bytes(file, path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {_cause(error)}") from None


def _stream_bytes(stream: IO[Any], name: str) -> bytes:
    """The rest of an open file, with text as UTF-8. One large `read` would reserve its size."""
    data = io.BytesIO()
    try:
        while chunk := stream.read(_CHUNK):
            data.write(chunk.encode() if isinstance(chunk, str) else chunk)
            if data.tell() > MAX_BYTES:
                raise _too_large(name)
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot read it: {_cause(error)}") from None
    return data.getvalue()


def _too_large(name: str) -> InputError:
    return InputError(f"{name}: it is larger than the limit of 2 GB")


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def decode(data: bytes, name: str, encoding: str = "") -> str:
    """Text with Unix line ends, in the encoding given or else in the one that chardet finds."""
    from chardet import detect

    used = encoding or (
        detect(data, include_encodings=_GUESSED, max_bytes=len(data) + 1)["encoding"] or "utf-8"
    )
    try:
        text = data.decode(used, "strict" if encoding else "replace")
    except LookupError:
        raise InputError(f"{name}: {used!r} is no encoding; try one like cp1251") from None
    except ValueError as error:
        raise InputError(f"{name}: this is not {used} text: {error}") from None
    if "\0" in text:
        raise InputError(
            f"{name}: this is not a text file that can be read; save it as CSV or xlsx, or name "
            "its encoding, as in --encoding utf-16-le"
        )
    if not encoding and (used.endswith("1252") or "\ufffd" in text):
        note(f"{name} is read as {used}; if letters come out wrong, name another with --encoding")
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
