"""Terms as MathML."""

from collections.abc import Sequence
from html import escape

from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.report.typesetting import WIDEST_FRACTION, Typesetter, printed_width


class _MathML(Typesetter):
    def digits(self, text: str) -> str:
        return f"<mn>{text}</mn>"

    def name(self, text: str) -> str:
        return f"<mi>{escape(text)}</mi>"

    def word(self, text: str, spaced: bool = False) -> str:
        return f"<mtext>&nbsp;{text}&nbsp;</mtext>" if spaced else f"<mi>{text}</mi>"

    def sign(self, text: str) -> str:
        return f"<mo>{escape(text)}</mo>"

    def row(self, *parts: str) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def power(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def radical(self, inner: str) -> str:
        return f"<msqrt>{inner}</msqrt>"

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        return self.row(self.sign(left), inner, self.sign(right))

    def series(self, below: str, above: str) -> str:
        return f"<munderover><mo>∑</mo>{below}{above}</munderover>"

    def brace(self, rows: Sequence[tuple[str, str]]) -> str:
        cell = '<mtd style="text-align: left; math-style: normal">{}</mtd>'.format
        table = "".join(f"<mtr>{cell(formula)}{cell(when)}</mtr>" for formula, when in rows)
        return self.row(self.sign("{"), f"<mtable>{table}</mtable>")


def term_mathml(term: Term) -> str:
    """The term as HTML. A very long number stays text, since MathML does not break lines."""
    if not isinstance(term, Expr) and printed_width(term) > WIDEST_FRACTION:
        return term_text(term)
    return f'<math displaystyle="true">{_MathML().term(term)}</math>'


def cases_mathml(cases: Sequence[tuple[Term, Term]]) -> str:
    return f'<math displaystyle="true">{_MathML().cases(cases)}</math>'
