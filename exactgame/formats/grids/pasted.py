"""Matrices pasted from LaTeX, Markdown, Python, MATLAB or Mathematica."""

import re
from collections.abc import Iterator

from exactgame.errors import InputError
from exactgame.formats.grids.grid import Row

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
_CODE = re.compile(
    r"\s*(?:[\w.]+\s*:?=\s*)?(?:[\w.]+\(\s*)?([\[{].*[\]}])\s*(?:,\s*dtype=[\w.']+\s*)?\)?\s*;?\s*",
    re.DOTALL,
)
_CONSTRUCTOR = re.compile(
    r"(?:\w+\.)?(?:Fraction|Rational|F|mpq)\(\s*(?:([-+\w]+)\s*,\s*(\w+)|['\"]([^'\"]*)['\"])\s*\)"
)
_MARKDOWN_RULE = re.compile(
    r"^ *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$|^\| *:?-+:? *\|$", re.MULTILINE
)


def unpasted(text: str, name: str) -> list[Row] | None:
    """The rows of a pasted matrix, or None if the text is not one."""
    if ("\\begin{" in text and _ENVIRONMENT.search(text)) or ("&" in text and "\\\\" in text):
        return list(_latex_rows(text, name))
    if "|" in text and _MARKDOWN_RULE.search(text):
        return list(_markdown_rows(text))
    if ("[" in text or "{{" in text) and (code := _CODE.fullmatch(text)):
        return list(_code_rows(code, name))
    return None


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _latex_rows(text: str, name: str) -> Iterator[Row]:
    text = re.sub(r"(?<!\\)%.*", "", text)
    start, end = 0, len(text)
    if opening := _ENVIRONMENT.search(text):
        start = opening.end()
        end = text.find(f"\\end{{{opening['name']}}}", start)
        if end < 0:
            raise InputError(f"{name}: \\begin{{{opening['name']}}} has no \\end")
        if second := _ENVIRONMENT.search(text, start):
            line = _line_at(text, second.start())
            raise InputError(f"{name}, line {line}: a second matrix starts here; keep only one")
        _refuse_factor(text[: opening.start()], name)
    line = _line_at(text, start)
    for part in re.split(r"\\\\(?:\[[^\]]*\])?|\\cr\b", text[start:end]):
        cells = [_latex_cell(cell) for cell in re.split(r"(?<!\\)&", part)]
        yield Row(line + part.count("\n", 0, len(part) - len(part.lstrip())), cells)
        line += part.count("\n")


def _refuse_factor(before: str, name: str) -> None:
    """A factor or sign in front of the matrix would otherwise be lost in silence."""
    lead = re.split(r"=|\\\[|\$|\\(?:begin|end)\{\w+\*?\}(?:\[\w*!?\])?|\n\n", before)[-1]
    lead = re.sub(rf"\\(?:caption|label|renewcommand\S*?){_BRACES}|\\centering", "", lead)
    lead = _LATEX_NOISE.sub("", lead).strip().rstrip("([").strip()
    if re.search(r"(?:[0-9}-]|\\cdot|\\times)$", lead) and "\\section" not in lead:
        place = f"{name}, line {_line_at(before, len(before))}"
        raise InputError(f"{place}: a factor stands before the matrix; multiply it in")


def _latex_cell(cell: str) -> str:
    def fraction(match: re.Match[str]) -> str:
        top, bottom = (_latex_cell(match[k] or match[k + 1] or "") for k in (2, 4))
        if (top + bottom).lstrip("-").isdigit():
            return f"{match[1].strip()} {top}/{bottom}" if match[1] else f"{top}/{bottom}"
        return f"{match[1] or ''}(({top})/({bottom}))"

    cell = _LATEX_WRAPPER.sub(r"\1", _LATEX_NOISE.sub("", cell))
    cell = _LATEX_FRACTION.sub(fraction, cell).replace("{,}", ",")
    cell = re.sub(r"\\(?:cdot|times)", "*", re.sub(r"_\{(\w+)\}", r"_\1", cell))
    cell = re.sub(r"\\([%&$#_]|(?!multi)[A-Za-z]+)", r"\1", cell).strip()
    cell = re.sub(r"^\{([^{}]*)\}$", r"\1", cell)
    return re.sub(r"^([-+])\s+", r"\1", cell.replace("{", "(").replace("}", ")"))


def _markdown_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if "|" in line and not _MARKDOWN_RULE.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
            yield Row(number, [re.sub(r"\\(.)", r"\1", cell.strip().strip("*`")) for cell in cells])


def _code_rows(code: re.Match[str], name: str) -> Iterator[Row]:
    text = code.string
    inner = code[1][1:-1].replace("{", "[").replace("}", "]")
    nested = "[" in inner
    if nested and (stray := re.sub(r"\[[^\[\]]*\]|[\s,]|#.*", "", inner)):
        raise InputError(f"{name}: expected a list of rows, and found {stray[:20]!r} between them")
    line, seen = 1, 0
    for match in re.finditer(r"\[([^\[\]]*)\]" if nested else r"([^;\n]+)", inner):
        position = code.start(1) + 1 + match.start()
        line, seen = line + text.count("\n", seen, position), position
        row = _CONSTRUCTOR.sub(lambda call: call[3] or f"{call[1]}/{call[2]}", match[1])
        cells = re.findall(r"(?:\([^()]*\)|[^,])+", row) if "," in row else row.split()
        yield Row(line, [cell.strip().strip("'\"") for cell in cells if cell.strip()])
