"""Documents as LaTeX: a whole article, whose body can be lifted into a paper."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from exactgame.errors import InputError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import Term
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
from exactgame.report.latex_math import cases_latex, escape, math_latex, term_latex
from exactgame.report.text import line_text
from exactgame.report.typesetting import printed_width

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\emergencystretch}{8em}
\begin{document}
"""

_NEEDS = "% Needs the packages amsmath, array, booktabs and longtable.\n"

# Widths are counted in digits, of half an em each.
_PAGE = 92
_GUTTER = 3
_NARROWEST_WRAPPED = 24
_MOST_CASES = 16
_MOST_LINES = 14
_MEASURED_ROWS = 4
_WIDE = re.compile(r"[^a-ln-vx-z0-9 .,:;()/'-]")


def render(document: Document) -> str:
    return _PREAMBLE + "\n\n".join(map(_block, document)) + "\n\\end{document}\n"


def fragment_of(document: Document, caption: str = "", label: str = "") -> str:
    """LaTeX to be input into a paper. With a caption or a label, it is a numbered table."""
    if (caption or label) and sum(isinstance(block, Table) for block in document) == 1:
        document = [block for block in document if not _leads_in(block)]
    blocks, leads = list[str](), list[str]()
    for block in document:
        text = f"\\textbf{{{_line(block.text)}}}" if isinstance(block, Heading) else _block(block)
        if _leads_in(block):
            leads.append(text)
        else:
            blocks.append(_kept_together(leads, text))
            leads = []
    body = "\n\n".join([*blocks, *leads])
    if not (caption or label):
        return f"{_NEEDS}{body}\n"
    title = f"\\caption{{{_caption(caption)}}}" + f"\\label{{{label}}}" * bool(label)
    if r"\begin{longtable}" not in body:
        return f"{_NEEDS}\\begin{{table}}[htbp]\n\\centering\n{title}\n{body}\n\\end{{table}}\n"
    start = body.index("\\toprule", body.index(r"\begin{longtable}"))
    head = body[start : body.index("\\endhead", start)]
    return f"{_NEEDS}{body[:start]}{title}\\\\\n{head}\\endfirsthead\n{body[start:]}\n"


def _leads_in(block: Block) -> bool:
    is_lead = isinstance(block, Paragraph) and line_text(block.text).endswith(":")
    return is_lead or isinstance(block, Heading)


def _kept_together(leads: Sequence[str], text: str) -> str:
    """A heading stays on the page of what it leads in, unless that may run over pages."""
    if not leads:
        return text
    lines = "\\medskip\\noindent " + "\\par\\smallskip\\noindent ".join(leads)
    if not text.startswith((r"\begin{center}", r"\[")) or text.count(r"\begin{tabular}") > 1:
        return f"{lines}\\par\\nopagebreak\n{text}"
    inner = f"{lines}\\smallskip\n{text}"
    return f"\\noindent\\begin{{minipage}}{{\\linewidth}}\n{inner}\n\\end{{minipage}}\\medskip"


def _caption(text: str) -> str:
    """Text, in which a formula between dollar signs is set as mathematics."""
    parts: list[Line] = []
    for k, part in enumerate(re.split(r"\$([^$]+)\$", text)):
        parts.append(f"${part}$" if k % 2 else part)
        for parse in (parse_term, parse_condition) if k % 2 else ():
            with suppress(InputError):
                parts[-1] = parse(part)
    return _line(tuple(parts)).replace("\\allowbreak", "")


def _line(line: Line, style: str = "") -> str:
    """Texts that follow each other are escaped as one, since a ligature could join them."""
    pieces: list[str] = []
    for is_text, parts in groupby(inlines(line), lambda part: isinstance(part, str)):
        if is_text:
            pieces.append(escape("".join(map(str, parts))))
        else:
            pieces += (_math(part, style) for part in parts if not isinstance(part, str))
    return "".join(pieces)


def _math(part: Math | Term, style: str) -> str:
    latex = math_latex(part) if isinstance(part, Math) else term_latex(part)
    return f"${style}{latex}$" if r"\frac" in latex else f"${latex}$"


def _width(line: Line) -> int:
    return sum(
        len(part) + len(_WIDE.findall(part)) // 2 + 7 * escape(part).count("[U+")
        if isinstance(part, str)
        else len(part.text)
        if isinstance(part, Math)
        else printed_width(part) + 1
        for part in inlines(line)
    )


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"\\{'sub' * min(level - 1, 2)}section*{{{_line(text)}}}"
        case Paragraph(text):
            return _line(text)
        case Bullets(items):
            listed = "".join(f"\\item {_line(item)}\n" for item in items)
            return f"\\begin{{itemize}}\n{listed}\\end{{itemize}}" if items else ""
        case Table():
            return _table(block)
        case Cases():
            return _cases(block)
        case Verbatim(lines):
            kept = "".join(
                "\\mbox{}" + escape(line).replace(" ", "\\ ") + "\\par\n" for line in lines
            )
            return f"{{\\ttfamily\\small\\raggedright\\setlength{{\\parskip}}{{0pt}}\n{kept}}}"


def _cases(block: Cases) -> str:
    """A brace if it fits on the page, and else a table, which can wrap and run on."""
    width = sum(max(map(_width, column)) for column in zip(*block.cases, strict=True))
    if width + _width(block.name) + 10 > _PAGE or not 0 < len(block.cases) <= _MOST_CASES:
        return _table(as_table(block))
    return f"\\[\n\\text{{{_line(block.name)}}} = {cases_latex(block.cases)}\n\\]"


def _table(table: Table) -> str:
    """One table, or several that each repeat the first column if it is too wide."""
    grid = [row for row in (table.header, *table.rows) if row]
    widths = [max(map(_width, column)) for column in zip(*grid, strict=True)]
    least = [min(width, _NARROWEST_WRAPPED) + _GUTTER for width in widths]
    groups = [[0]] if widths else []
    for j in range(1, len(widths)):
        if sum(least[k] for k in groups[-1]) + least[j] > _PAGE:
            groups.append([0])
        groups[-1].append(j)
    numeric = numeric_columns(table)
    parts = []
    for group in groups:
        cap = _wrapping_width([widths[j] for j in group])
        layout = "".join(
            f">{{\\raggedright\\arraybackslash}}p{{{cap / 2}em}}"
            if widths[j] > cap
            else "lr"[numeric[j]]
            for j in group
        )
        parts.append(_tabular(table, group, layout))
    return "\n\n".join(parts)


def _wrapping_width(widths: Sequence[int]) -> int:
    """The largest width to which the widest columns must be cut for all to fit on the page."""
    fitting = (
        cap
        for cap in range(_PAGE, 0, -1)
        if sum(min(width, cap) + _GUTTER for width in widths) <= _PAGE
    )
    return next(fitting, _NARROWEST_WRAPPED)


def _tabular(table: Table, columns: Sequence[int], layout: str) -> str:
    """A `tabular` if it surely fits on a page, and else a `longtable`."""

    def row(cells: Sequence[Line]) -> str:
        return " & ".join(_line(cell, r"\displaystyle ") for cell in cells)

    grid = [[cells[j] for j in columns] for cells in table.rows]
    rows = [row(cells) + " \\\\\n" for cells in grid]
    tall = [r"\frac" in text or r"\allowbreak" in text for text in rows]
    body = "".join(
        "\\addlinespace\n" * (k > 0 and (tall[k - 1] or tall[k])) + text
        for k, text in enumerate(rows)
    )
    head = row([table.header[j] for j in columns]) + " \\\\\n\\midrule\n" if table.header else ""
    lines = sum(
        1 + max(map(_width, cells)) // _NARROWEST_WRAPPED * ("p{" in layout) for cells in grid
    )
    if lines <= _MOST_LINES:
        inner = (
            f"\\begin{{tabular}}{{{layout}}}\n\\toprule\n{head}{body}\\bottomrule\n\\end{{tabular}}"
        )
        return f"\\begin{{center}}\n{inner}\n\\end{{center}}"
    # Unprinted rows of the widest cells line the header up with the body in a single run.
    ranked = [sorted(column, key=_width)[-_MEASURED_ROWS:] for column in zip(*grid, strict=True)]
    measures = "".join(row(cells) + " \\kill\n" for cells in zip(*ranked, strict=True))
    return (
        f"\\begin{{longtable}}{{{layout}}}\n{measures}\\toprule\n{head}\\endhead\n"
        f"\\bottomrule\n\\endfoot\n{body}\\end{{longtable}}"
    )
