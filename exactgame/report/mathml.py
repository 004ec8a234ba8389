"""Terms as MathML."""

import re
from collections.abc import Sequence
from html import escape

from exactgame.exact.printing import chains, term_text
from exactgame.exact.terms import Expr, Term, all_of
from exactgame.report.document import Math
from exactgame.report.typesetting import WIDEST_FRACTION, Typesetter, printed_width

_TALL = re.compile("<m(?:frac|table|underover)>")
_LONGEST_UNBROKEN = 40


class _MathML(Typesetter):
    breaks_lines = False

    def digits(self, text: str) -> str:
        return f"<mn>{text}</mn>"

    def letters(self, stem: str, index: str | None) -> str:
        name = f"<mi>{escape(stem)}</mi>"
        if index is None:
            return name
        return f"<msub>{name}{self.digits(index) if index.isdigit() else self.name(index)}</msub>"

    def word(self, text: str, spaced: bool = False) -> str:
        if spaced:
            return f"<mtext>{'' if text == 'if' else '&nbsp;'}{text}&nbsp;</mtext>"
        return self.row(f"<mi>{text}</mi>", '<mspace width="0.15em"></mspace>')

    def sign(self, text: str) -> str:
        return f"<mo>{escape(text)}</mo>"

    def tight(self, text: str) -> str:
        return f'<mo stretchy="false" lspace="0" rspace="0">{escape(text)}</mo>'

    def row(self, *parts: str) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def binomial(self, top: str, bottom: str) -> str:
        return self.fenced(f'<mfrac linethickness="0">{top}{bottom}</mfrac>')

    def power(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def radical(self, inner: str) -> str:
        return f"<msqrt>{inner}</msqrt>"

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        bracket = self.sign if _TALL.search(inner) else self.tight
        return self.row(bracket(left), inner, bracket(right))

    def series(self, below: str, above: str, sign: str = "∑") -> str:
        return f"<munderover><mo>{sign}</mo>{below}{above}</munderover>"

    def brace(self, rows: Sequence[tuple[str, str]]) -> str:
        cell = '<mtd style="text-align: left; math-style: normal">{}</mtd>'.format
        table = "".join(f"<mtr>{cell(formula)}{cell(when)}</mtr>" for formula, when in rows)
        return self.row(self.sign("{"), f"<mtable>{table}</mtable>")


def term_mathml(term: Term) -> str:
    """The term as HTML. MathML does not break lines, so a long term is set in parts or as text."""
    if not isinstance(term, Expr):
        long = printed_width(term) > WIDEST_FRACTION
        return term_text(term) if long else _element(_MathML().term(term))
    if term.op not in ("and", "or") or printed_width(term) <= _LONGEST_UNBROKEN:
        return _element(_MathML().term(term))
    parts = [all_of(*links) for links in chains(term)] if term.op == "and" else term.args
    if len(parts) == 1:
        return _element(_MathML().term(term))
    return f" {term.op} ".join(
        f"({term_mathml(part)})" if _joins_conditions(part) else term_mathml(part) for part in parts
    )


def _joins_conditions(term: Term) -> bool:
    if not isinstance(term, Expr):
        return False
    return term.op == "or" or (term.op == "and" and len(list(chains(term))) > 1)


def math_mathml(math: Math) -> str:
    """The mathematics as HTML; a long word of signs or digits stays text, which can break."""
    if math.term is None and max(map(len, math.text.split(" "))) > WIDEST_FRACTION:
        return escape(math.text.replace("-", "−"))
    return _element(_MathML().math(math))


def cases_mathml(cases: Sequence[tuple[Term, Term]]) -> str:
    return _element(_MathML().cases(cases))


def _element(inner: str) -> str:
    # Mathematical fonts run small, and padding keeps the fractions of one line off the next.
    padding = "; padding: 0.2em 0" if _TALL.search(inner) else ""
    return f'<math displaystyle="true" style="font-size: 1.12em{padding}">{inner}</math>'
