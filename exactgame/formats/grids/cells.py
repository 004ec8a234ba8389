"""Read one cell: a formula, or a number in any way that people and spreadsheets write it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, TypeAlias

from exactgame.errors import InputError, excerpt
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import Term, make

Mark: TypeAlias = Literal[".", ",", ""]
"""The decimal mark of a file; empty if its cells do not show it."""

EMPTY = "the cell is empty; write its payoff, even if that is 0"
DATE_ADVICE = "a spreadsheet may have made it from a fraction; retype it in a text cell"

_SIGNS = str.maketrans(
    {**dict.fromkeys("−–—‐‑‒", "-"), **dict.fromkeys("\xa0\u202f\u2009", " "), "⁄": "/", "’": "'"}
)
_MONTH = (
    r"(?:jan(?:uary|v)?|feb(?:ruary)?|f[eé]vr?|mar(?:ch|s)?|mrz|m[aä]r|apr(?:il)?|avr|ma[yi]|june?"
    r"|july?|aug(?:ust)?|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|ene)\.?"
)
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4})(?:[ T]\d.*)?"
    r"|0\d[-/]\d\d|\d\d?\.\d\d\."
    rf"|\d\d?[-/. ]+{_MONTH}(?:[-/, ]+\d+)?|{_MONTH}[-/ ]+\d+(?:, \d+)?|\d+月\d+日",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_NO_VALUE = re.compile(
    r"[-+]?(?:n/?a|n\.a\.?|nan|nat|null|none|nil|inf|infinity|infty|oo|∞|true|false|#.*|<na>|[-?.]+)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"([-+]?) ?[$€£¥] ?([-+]?[\d., ']+)|([-+]?)([\d., ']+?) ?[$€£¥]")
_NUMERAL = re.compile(r"([-+]?) ?([\d.,' ]*\d\.?)([eE][-+]?\d+)?")
_MIXED = re.compile(r"([-+]?)(\d+) +(\d+) ?/ ?(\d+)")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{}]\d{{3}})+"
_PATTERNS = {
    ".": re.compile(rf"(?:\d*|{_GROUPED.format(', ' + chr(39))})(?:\.\d*)?"),
    ",": re.compile(rf"(?:\d*|{_GROUPED.format('. ' + chr(39))})(?:,\d+)?"),
}


def normalized(text: str) -> str:
    """The cell without the wrapping that keeps it text in a spreadsheet, in plain characters."""
    if not text.isascii():
        text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
        text = re.sub("[¼-¾⅐-⅞！-～]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
        text = re.sub(r"^- ", "-", text.translate(_SIGNS).strip())
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text.strip("'") if text.startswith("'") else text


def _bare(text: str) -> str:
    """A normalized cell without its currency or percent sign."""
    if money := _CURRENCY.fullmatch(text):
        return "".join(money.groups(""))
    return text.removesuffix("%").strip()


def looks_numeric(text: str) -> bool:
    """Whether the cell is a number, a pair of them, or a number that has been damaged."""
    text = normalized(text)
    return bool(
        re.fullmatch(r"[-+(. ]*\d[-+\d.,' /()*^]*(?:[eE][-+]?\d+)?", _bare(text))
        or _DATE.fullmatch(text)
        or _TIME.fullmatch(text)
        or (text[:1] == "#" and text[-1:] in "!?A")
    )


def is_missing(text: str) -> bool:
    """Whether the cell stands for no value, as `NaN` and `-` do."""
    return bool(_NO_VALUE.fullmatch(text))


def marks_of(text: str) -> set[str]:
    """The decimal marks under which the cell is a number; both if it is none, or needs neither."""
    numeral = _NUMERAL.fullmatch(_bare(normalized(text)))
    fitting = {m for m in _PATTERNS if numeral and _PATTERNS[m].fullmatch(numeral[2])}
    return fitting or set(_PATTERNS)


def decimal_mark(texts: Iterable[str]) -> tuple[Mark, tuple[str, str] | None]:
    """The mark that the cells show, and two cells that disagree about it, if there are such."""
    shown: dict[str, str] = {}
    for text in texts:
        if len(marks := marks_of(text)) == 1:
            shown.setdefault(marks.pop(), text)
    if len(shown) == 2:
        return "", (shown["."], shown[","])
    return "," if "," in shown else "." if shown else "", None


def split_pair(text: str, bare: bool) -> tuple[str, str] | None:
    """The two payoffs of `(3, -3)`, or, if pairs may be `bare`, of `3, -3`."""
    text = normalized(text)
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    elif not bare:
        return None
    for separator in (";", ", ", ","):
        parts = text.split(separator)
        if len(parts) == 2 and parts[0].count("(") == parts[0].count(")"):
            return parts[0].strip(), parts[1].strip()
    return None


def is_bare_pair(text: str) -> bool:
    """Whether the cell is a pair without brackets that cannot be a decimal, like `3,-3`."""
    return bool(re.fullmatch(r"[-+]?[\d./]+ ?,(?: ?[-+]| )[\d./]+", normalized(text)))


def read_cell(text: str, mark: Mark) -> Term:
    """The cell's number or formula. The error, if it has none, gives the cause."""
    text = normalized(text)
    if not text:
        raise InputError(EMPTY)
    if _DATE.fullmatch(text):
        raise InputError(f"{excerpt(text)} is a date; {DATE_ADVICE}")
    if _TIME.fullmatch(text):
        raise InputError(f"{excerpt(text)} is a time; {DATE_ADVICE}")
    if is_missing(text):
        raise InputError(f"{excerpt(text)} is not a payoff")
    if re.fullmatch(r"\([$€£]? ?[\d.,]+\)", text):
        raise InputError(f"{excerpt(text)} is ambiguous; write a loss with a minus sign")
    if re.fullmatch(r"-?\d+ ?// ?\d+", text):
        raise InputError(f"{excerpt(text)} is ambiguous; write a fraction with one slash")
    if mixed := _MIXED.fullmatch(text):
        return parse_term("{}({} + {}/{})".format(*mixed.groups()))
    if numeral := _NUMERAL.fullmatch(_bare(text)):
        sign, digits, exponent = numeral.groups("")
        number = parse_term(sign + _plain_digits(digits, mark) + exponent)
        return make("/", number, 100) if text.endswith("%") else number
    return parse_term(text.removeprefix("="))


def _plain_digits(digits: str, mark: Mark) -> str:
    if not mark and "," in digits and all(p.fullmatch(digits) for p in _PATTERNS.values()):
        raise InputError(
            f"{excerpt(digits)} is ambiguous; write {digits.replace(',', '.')} or "
            f"{digits.replace(',', '')}"
        )
    if not _PATTERNS[mark or "."].fullmatch(digits):
        raise InputError(f"{excerpt(digits)} is not one number")
    return re.sub(f"[^0-9{mark or '.'}]", "", digits).replace(",", ".")
