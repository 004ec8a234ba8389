"""Render a document in the format that is asked for. Each renderer is imported on first use."""

from exactgame.errors import InputError
from exactgame.report.document import Document


def render(document: Document, format: str) -> str:
    """The document as `text`, `markdown`, `latex`, `html` or `csv`."""
    match format:
        case "text":
            from exactgame.report import text

            return text.render(document)
        case "markdown":
            from exactgame.report import markdown

            return markdown.render(document)
        case "latex":
            from exactgame.report import latex

            return latex.render(document)
        case "html":
            from exactgame.report import web

            return web.render(document)
        case "csv":
            from exactgame.report import sheet

            return sheet.render(document)
    raise InputError(
        f"unknown format {format!r}; the formats are json, text, markdown, latex, html, csv"
    )
