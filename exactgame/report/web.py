"""Documents as HTML, for notebooks. Formulas are MathML, which needs no script."""

from collections.abc import Sequence
from html import escape

from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    Verbatim,
    as_table,
    inlines,
    numeric_columns,
)
from exactgame.report.mathml import cases_mathml, math_mathml, term_mathml
from exactgame.report.text import printable
from exactgame.report.typesetting import printed_width

_WIDEST_BRACE = 120
"""Wider cases are set as a table, in which their conditions can break."""
_PAGE_STYLE = "overflow-wrap: anywhere; overflow-x: auto"
_HEADING_SIZES = {1: "1.25em", 2: "1.1em"}
"""Low ranks leave a notebook's outline alone, but a browser would set them smaller than text."""


def render(document: Document) -> str:
    # The classes keep MathJax from typesetting a label that holds dollar signs.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{_PAGE_STYLE}">'
    return "\n".join([opening, *map(_block, document), "</div>\n"])


def _line(line: Line) -> str:
    return "".join(
        _text(printable(part))
        if isinstance(part, str)
        else math_mathml(part)
        if isinstance(part, Math)
        else term_mathml(part)
        for part in inlines(line)
    )


def _text(text: str) -> str:
    # A dollar sign in an element of its own cannot open or close a formula.
    return escape(text).replace("$", "<span>$</span>")


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            style = f"font-size: {_HEADING_SIZES.get(level, '1em')}; margin: 1.1em 0 0.4em"
            return f'<h{level + 3} style="{style}">{_line(text)}</h{level + 3}>'
        case Paragraph(text):
            return f"<p>{_line(text)}</p>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_line(item)}</li>' for item in items)}</ul>"
        case Table():
            return _table(block)
        case Cases(name, cases):
            widths = (max(map(printed_width, column)) for column in zip(*cases, strict=True))
            if sum(widths) > _WIDEST_BRACE:
                return _table(as_table(block))
            return f"<p>{_line(name)} = {cases_mathml(cases)}</p>"
        case Verbatim(lines):
            return "<pre>" + "\n".join(_text(printable(line)) for line in lines) + "</pre>"


def _table(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in numeric_columns(table)]

    def row(cells: Sequence[Line], tag: str) -> str:
        inner = "".join(
            f'<{tag} style="text-align: {side}; padding: 0.2em 0.6em">{_line(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{inner}</tr>"

    head = f"<thead>{row(table.header, 'th')}</thead>" if table.header else ""
    return (
        f"<table>{head}<tbody>{''.join(row(cells, 'td') for cells in table.rows)}</tbody></table>"
    )
