"""Render a document in the format that is asked for."""

from importlib import import_module

from exactgame.errors import InputError
from exactgame.report.document import Document

_MODULES = {"text": "text", "markdown": "markdown", "latex": "latex", "html": "web", "csv": "sheet"}


def render(document: Document, format: str) -> str:
    """The document as `text`, `markdown`, `latex`, `html` or `csv`."""
    if format not in _MODULES:
        raise InputError(f"unknown format {format!r}; the formats are json, {', '.join(_MODULES)}")
    text: str = import_module(f"exactgame.report.{_MODULES[format]}").render(document)
    return text
