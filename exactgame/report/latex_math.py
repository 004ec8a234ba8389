"""Text and terms as LaTeX that pdflatex compiles, whatever characters they hold."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from exactgame.exact.terms import Term
from exactgame.report.document import Math
from exactgame.report.text import printable
from exactgame.report.typesetting import GREEK, WIDEST_FRACTION, Typesetter

_GREEK = {letter: name for name, letter in GREEK.items()} | {"ε": "varepsilon", "φ": "varphi"}
_MATH = {
    **{letter: f"\\{name}" for letter, name in _GREEK.items()},
    **{digit: f"{{}}^{k}" for k, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"{{}}_{k}" for k, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "×": r"\times", "·": r"\cdot"},
    **{"−": "-", "±": r"\pm", "→": r"\to", "←": r"\leftarrow", "∞": r"\infty", "∈": r"\in"},
    **{"⌈": r"\lceil", "⌉": r"\rceil"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "∑": r"\Sigma", "√": r"\surd", "′": "{}'", "≡": r"\equiv"},
    **{"∅": r"\emptyset", "⇒": r"\Rightarrow", "↔": r"\leftrightarrow", "ⁿ": "{}^n", "÷": r"\div"},
    **{"♠": r"\spadesuit", "♥": r"\heartsuit", "♦": r"\diamondsuit", "♣": r"\clubsuit"},
}
_TEXT = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "`": r"\textasciigrave{}", "\xa0": "~"},
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}"},
    **{"§": r"\S{}", "£": r"\pounds{}", "€": r"\texteuro{}", "°": r"\textdegree{}"},
    **{sign: f"\\ensuremath{{{latex}}}" for sign, latex in _MATH.items()},
}
_NO_GLYPH = "ĦħĸĿŀŉŦŧſ"
_LIGATURES = frozenset(["--", ",,", "''", "``", "!`", "?`"])
"""Pairs that TeX's fonts set as one other character."""


def escape(text: str) -> str:
    """Text that prints as itself. A character that the fonts lack prints as its code point."""
    pieces = map(_character, unicodedata.normalize("NFC", printable(text)))
    return "".join(
        "{}" + piece if before[-1] + piece[0] in _LIGATURES else piece
        for before, piece in pairwise([" ", *pieces])
    )


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character.isascii() or ("À" <= character <= "ž" and character not in _NO_GLYPH):
        return character
    return f"{{[U+{ord(character):04X}]}}"


class _Latex(Typesetter):
    def digits(self, text: str) -> str:
        if len(text) <= WIDEST_FRACTION:
            return text
        return "\\allowbreak\n".join(text[k : k + 4] for k in range(0, len(text), 4))

    def letters(self, stem: str, index: str | None) -> str:
        if stem in _GREEK:
            stem = "\\" + _GREEK[stem]
        elif len(stem) > 1 or not stem.isascii():
            stem = f"\\text{{\\itshape {escape(stem)}}}"
        return stem if index is None else f"{stem}_{{{index}}}"

    def word(self, text: str, spaced: bool = False) -> str:
        if text == "if":
            return r"\text{if }"
        return f"\\text{{ {text} }}\\allowbreak" if spaced else f"\\operatorname{{{text}}}"

    def sign(self, text: str) -> str:
        return {"mod": r"\bmod", "/": r"/\allowbreak"}.get(text) or _MATH.get(text, text)

    def tight(self, text: str) -> str:
        return text if text in "()[]/" else f"{{{self.sign(text)}}}"

    def row(self, *parts: str) -> str:
        return " ".join(parts)

    def fraction(self, top: str, bottom: str) -> str:
        return f"\\frac{{{top}}}{{{bottom}}}"

    def binomial(self, top: str, bottom: str) -> str:
        return f"\\binom{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def radical(self, inner: str) -> str:
        return f"\\sqrt{{{inner}}}"

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        left, right = (r"\lvert", r"\rvert") if left == "|" else map(self.sign, (left, right))
        # Stretched brackets keep a line from breaking, so only short, tall contents get them.
        if r"\begin" in inner or (r"\frac" in inner and len(inner) < 100):
            return f"\\left{left} {inner} \\right{right}"
        return f"({inner})" if left == "(" else f"{left} {inner} {right}"

    def series(self, below: str, above: str, sign: str = "∑") -> str:
        return ("\\int" if sign == "∫" else "\\sum") + f"_{{{below}}}^{{{above}}}"

    def brace(self, rows: Sequence[tuple[str, str]]) -> str:
        lines = " \\\\[2.2ex]\n".join(
            f"\\displaystyle {formula} & {when}" for formula, when in rows
        )
        return f"\\begin{{cases}}\n{lines}\n\\end{{cases}}"


def term_latex(term: Term) -> str:
    """The term for math mode."""
    return _Latex().term(term)


def math_latex(math: Math) -> str:
    return _Latex().math(math)


def cases_latex(cases: Sequence[tuple[Term, Term]]) -> str:
    """A `cases` environment of formulas and their conditions."""
    return _Latex().cases(cases)
