"""Matrices pasted from LaTeX, Markdown, Python, MATLAB or Mathematica."""

import re
from collections.abc import Iterator

from exactgame.errors import InputError
from exactgame.formats.grids.grid import Grid, Row, rejoined

_BRACES = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_ENVIRONMENT = re.compile(
    r"\\begin\{(?P<name>[pbBvV]?matrix\*?|smallmatrix|array|tabular|longtable)\}"
    rf"(?:\[\w*\])?(?:(?<!matrix\}})(?<!matrix\*\}})(?<!\])\s*{_BRACES}|(?<=\])\{{[lcr|]+\}})?"
)
_LATEX_NOISE = re.compile(
    r"\\(?:hline|toprule|midrule|bottomrule|addlinespace|endhead|endfoot|displaystyle|allowbreak"
    r"|left|right|quad|qquad)(?![A-Za-z])|\\[,;!: ]"
    r"|\\(?:cline|cmidrule|phantom|hphantom)(?:\(\w*\))?\{[^{}]*\}|(?<!\\)[$~]"
)
_LATEX_WRAPPER = re.compile(r"\\(?:text|textbf|textit|emph|mathrm|mathbf|mbox)\s*" + _BRACES)
_LATEX_FRACTION = re.compile(
    rf"([0-9]+\s*)?\\(?:[dts]|nice)?frac\s*(?:{_BRACES}|(\w))\s*(?:{_BRACES}|(\w))"
)
_MULTICOLUMN = re.compile(rf"\\multicolumn\{{([0-9]{{1,3}})\}}{_BRACES}{_BRACES}")
_REPEATED_HEAD = re.compile(r"^.*\\kill$", re.MULTILINE)
_CODE = re.compile(
    r"\s*(?:[\w.]+\s*:?=\s*)?(?:(?:\w+\.)?(?:as)?(?:array|[mM]atrix|tensor|DataFrame)\(\s*)?"
    r"(\[.*\]|\{.*\}|\(\(.*\)\))\s*(?:,\s*dtype=[\w.']+\s*)?\)?\s*;?\s*",
    re.DOTALL,
)
_CODE_OPENING = re.compile(r"\s*(?:[\w.]+\s*:?=\s*)?-?(?:[\w.]+\(\s*)?(\[[^,]|\{\{|\(\()")
_CONSTRUCTOR = re.compile(
    r"\b(?:\w+\.)?(?:Fraction|Rational|F|mpq|int\d*|float\d*)"
    r"\(\s*['\"]?([-+\w./]+)['\"]?\s*(?:,\s*(\w+)\s*)?\)"
)
_MARKDOWN_RULE = re.compile(
    r"^ *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$|^\| *:?-+:? *\|$", re.MULTILINE
)


def unpasted(text: str, name: str) -> Grid | None:
    """The cells of a pasted matrix, or None if the text is not one."""
    opening = _ENVIRONMENT.search(text) if "\\begin{" in text else None
    if opening or ("&" in text and re.search(r"\\\\|\\cr\b", re.sub('"[^"]*"', "", text))):
        rows = _latex_rows(text, name)
        labelled = opening is None or "matrix" not in opening["name"]
    elif "|" in text and _MARKDOWN_RULE.search(text):
        rows, labelled = _markdown_rows(text), True
    elif _is_code(text):
        rows, labelled = _code_rows(text, name), "'" in text or '"' in text
    else:
        return None
    return Grid(name, [row for row in rows if any(row.cells)], "&", labelled)


def _is_code(text: str) -> bool:
    """Whether a list of rows opens the text. Round brackets without a comma are a formula's."""
    opening = _CODE_OPENING.match(text)
    if opening is None or opening[1] != "((":
        return opening is not None
    depth = 0
    for sign in re.finditer("[(),]", text[opening.start(1) :]):
        depth += {"(": 1, ")": -1, ",": 0}[sign[0]]
        if depth == 0 or (depth == 1 and sign[0] == ","):
            return depth == 1
    return False


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _latex_rows(text: str, name: str) -> Iterator[Row]:
    text = re.sub(r"(?<!\\)%.*", "", text)
    text = re.sub(
        r"\\bordermatrix\s*\{(.*)\}", r"\\begin{array}{c}\1\\end{array}", text, flags=re.S
    )
    text = _REPEATED_HEAD.sub("", text)
    start, end = 0, len(text)
    if opening := _ENVIRONMENT.search(text):
        start = opening.end()
        end = text.find(f"\\end{{{opening['name']}}}", start)
        if end < 0:
            raise InputError(f"{name}: \\begin{{{opening['name']}}} has no \\end")
        if second := _ENVIRONMENT.search(text, start):
            line = _line_at(text, second.start())
            raise InputError(f"{name}, line {line}: a second matrix starts here; keep only one")
        _refuse_operations(text[: opening.start()], text[end:].partition("}")[2], name)
    line = _line_at(text, start)
    for part in re.split(r"\\\\(?:\[[^\]]*\])?|\\cr\b", text[start:end]):
        spread = _MULTICOLUMN.sub(lambda match: match[3] + "&" * (int(match[1]) - 1), part)
        cells = [_latex_cell(cell) for cell in re.split(r"(?<!\\)&", spread)]
        yield Row(line + part.count("\n", 0, len(part) - len(part.lstrip())), cells)
        line += part.count("\n")


def _refuse_operations(before: str, after: str, name: str) -> None:
    """A factor, sign or transpose beside the matrix would otherwise be lost in silence."""
    lead = re.split(r"=|\\\[|\$|\\(?:begin|end)\{\w+\*?\}(?:\[\w*!?\])?|\n\n", before)[-1]
    lead = re.sub(rf"\\(?:caption|label|renewcommand\S*?){_BRACES}|\\centering", "", lead)
    lead = _LATEX_NOISE.sub("", lead).strip().rstrip("([").strip()
    tail = _LATEX_NOISE.sub("", after[:200]).lstrip(" \n)]")
    factor = re.search(r"(?:[0-9})-]|\\cdot|\\times|\\[a-z]+|(?<![A-Za-z])[A-Za-z])$", lead)
    if (factor and "\\section" not in lead) or re.match(r"[-+*/^']|\\cdot|\\times", tail):
        place = f"{name}, line {_line_at(before, len(before))}"
        raise InputError(f"{place}: a factor or an operation stands beside the matrix; apply it")


def _latex_cell(cell: str) -> str:
    def fraction(match: re.Match[str]) -> str:
        top, bottom = (_latex_cell(match[k] or match[k + 1] or "") for k in (2, 4))
        is_factor = re.match(r"\s*[A-Za-z(\\]", match.string[match.end() :])
        if (top + bottom).lstrip("-").isdigit() and not is_factor:
            return f"{match[1].strip()} {top}/{bottom}" if match[1] else f"{top}/{bottom}"
        return f"{match[1] or ''}(({top})/({bottom}))"

    is_text = _LATEX_WRAPPER.search(cell) or re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}", cell)
    cell = _LATEX_WRAPPER.sub(r"\1", _LATEX_NOISE.sub("", cell))
    cell = _LATEX_FRACTION.sub(fraction, cell).replace("{,}", ",")
    cell = re.sub(r"\\(?:cdot|times)", "*", re.sub(r"_\{(\w+)\}", r"_\1", cell))
    cell = re.sub(r"\\([%&$#_]|(?!multi)[A-Za-z]+)", r"\1", cell).strip()
    cell = re.sub(r"^\{([^{}]*)\}$", r"\1", cell)
    cell = re.sub(r"^([-+])\s+", r"\1", cell.replace("{", "(").replace("}", ")"))
    # In mathematics, `2 a` and `a(1 - p)` are products.
    product = r"(?<=[\w)])\s+(?=[A-Za-z(])|(?<=\b[A-Za-z])(?=\()"
    return cell if is_text else re.sub(product, "*", cell)


def _markdown_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if "|" in line and not _MARKDOWN_RULE.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
            yield Row(number, list(map(_markdown_cell, cells)))


def _markdown_cell(cell: str) -> str:
    cell = cell.strip().strip("*`")
    return _latex_cell(cell) if re.fullmatch(r"\$.*\$", cell) else re.sub(r"\\(.)", r"\1", cell)


def _code_rows(text: str, name: str) -> Iterator[Row]:
    def number(call: re.Match[str]) -> str:
        return f"{call[1]}/{call[2]}" if call[2] else call[1]

    text = _CONSTRUCTOR.sub(number, text)
    code = _CODE.fullmatch(text)
    if code is None:
        raise InputError(f"{name}: code is not run; give the matrix alone, as in [[1, 2], [3, 4]]")
    brackets = str.maketrans("()" if code[1][0] == "(" else "{}", "[]")
    inner = code[1][1:-1].translate(brackets)
    nested = "[" in inner
    if nested and (stray := re.sub(r"\[[^\[\]]*\]|[\s,]|#.*", "", inner)):
        raise InputError(f"{name}: expected a list of rows, and found {stray[:20]!r} between them")
    line, seen = 1, 0
    for match in re.finditer(r"\[([^\[\]]*)\]" if nested else r"([^;\n]+)", inner):
        position = code.start(1) + 1 + match.start()
        line, seen = line + text.count("\n", seen, position), position
        row = match[1].strip().removesuffix(",")
        cells = rejoined(row.split(","), ",") if "," in row else row.split()
        yield Row(line, [cell.strip().strip("'\"") for cell in cells])
