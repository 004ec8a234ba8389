"""Lay a term out as mathematics, in any notation that supplies the few constructs it needs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from exactgame.exact.numbers import number_text
from exactgame.exact.printing import (
    ATOM,
    COMPARE,
    NOT,
    PRODUCT,
    SUM,
    chains,
    is_negative,
    negated,
    precedence,
    rounded_up,
    term_text,
)
from exactgame.exact.terms import COMPARISONS, STRUCTURAL, Expr, Term, make
from exactgame.report.document import Math

WIDEST_FRACTION = 48
"""A longer numerator or denominator is set with a slash, so that the line can break."""
WIDEST_EXPONENT = 20
"""e to a longer power is set as exp(...)."""

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_FUNCTIONS = {"sign": "sgn", "atan": "arctan"}
_NAME = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_([A-Za-z]))?")
_TOKEN = re.compile(
    r"(?P<top>[0-9]+)/(?P<bottom>[0-9]+)|(?P<digits>[0-9]+(?:\.[0-9]+)?)"
    r"|(?P<word>[a-z]{3,})|(?P<name>[^\W\d_][0-9]*)|\S"
)

GREEK = dict(
    zip(
        (  # noqa: SIM905
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
            "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
        ).split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        strict=True,
    )
)


class Typesetter(ABC):
    """Chooses fractions, brackets and signs. A subclass spells them."""

    breaks_lines = True
    """Whether a long formula can run over lines. If not, a stacked fraction is always narrower."""

    @abstractmethod
    def digits(self, text: str) -> str: ...

    @abstractmethod
    def letters(self, stem: str, index: str | None) -> str:
        """A name, and its subscript if it has one."""

    @abstractmethod
    def word(self, text: str, spaced: bool = False) -> str:
        """An upright word, such as `min` or `and`."""

    @abstractmethod
    def sign(self, text: str) -> str: ...

    @abstractmethod
    def tight(self, text: str) -> str:
        """A sign with no space round it, which does not stretch."""

    @abstractmethod
    def row(self, *parts: str) -> str: ...

    @abstractmethod
    def fraction(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def binomial(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: str) -> str: ...

    @abstractmethod
    def radical(self, inner: str) -> str: ...

    @abstractmethod
    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str: ...

    @abstractmethod
    def series(self, below: str, above: str, sign: str = "∑") -> str:
        """A summation or integral sign with its limits."""

    @abstractmethod
    def brace(self, rows: Sequence[tuple[str, str]]) -> str:
        """Formulas and their conditions, behind a brace."""

    def name(self, text: str) -> str:
        match = _NAME.fullmatch(text)
        stem, index = (match[1], match[2] or match[3]) if match else (text, None)
        return self.letters(GREEK.get(stem, stem), index)

    def math(self, math: Math) -> str:
        if math.term is not None:
            return self.term(math.term)
        return self.row(*(self._token(token, math.tight) for token in _TOKEN.finditer(math.text)))

    def _token(self, token: re.Match[str], tight: bool) -> str:
        match token.lastgroup:
            case "bottom":
                return self.fraction(self.digits(token["top"]), self.digits(token["bottom"]))
            case "digits":
                return self.digits(token[0])
            case "word":
                return self.word(token[0])
            case "name":
                return self.name(token[0])
        sign = token[0].replace("-", "−")
        return self.tight(sign) if tight or sign in "()[]/" else self.sign(sign)

    def term(self, term: Term) -> str:
        if isinstance(term, bool):
            return self.word("always" if term else "never")
        if is_negative(term):
            return self.row(self.sign("−"), self._operand(negated(term), PRODUCT))
        if quotient := rounded_up(term):
            return self.fenced(self._quotient(*quotient.args), "⌈", "⌉")
        if not isinstance(term, Expr):
            if term.denominator == 1:
                return self.digits(number_text(term))
            return self._quotient(term.numerator, term.denominator)
        if term.op in COMPARISONS:
            return self._chain([term])
        if term.op in ("and", "or", "not"):
            return self._logic(term)
        return self._formula(term)

    def cases(self, cases: Iterable[tuple[Term, Term]]) -> str:
        return self.brace([(self.term(formula), self._when(test)) for formula, test in cases])

    def _when(self, condition: Term) -> str:
        if condition is True:
            return self.word("otherwise")
        return self.row(self.word("if", spaced=True), self.term(condition))

    def _formula(self, term: Expr) -> str:
        args = term.args
        match term.op:
            case "name":
                return self.name(term.name)
            case "+":
                rest = (part for arg in args[1:] for part in self._addend(arg))
                return self.row(self._operand(args[0], SUM), *rest)
            case "*":
                return self._product(args)
            case "/":
                return self._quotient(*args)
            case "//":
                return self.fenced(self._quotient(*args), "⌊", "⌋")
            case "%":
                left, right = (self._operand(arg, ATOM) for arg in args)
                return self.row(left, self.sign("mod"), right)
            case "**":
                return self.power(self._operand(args[0], ATOM), self.term(args[1]))
            case "abs":
                return self.fenced(self.term(args[0]), "|", "|")
            case "sqrt":
                return self.radical(self.term(args[0]))
            case "if":
                return self.cases(_branches(term))
            case "sum":
                below = self.row(self.term(args[1]), self.sign("="), self.term(args[2]))
                sigma = self.series(below, self.term(args[3]))
                return self.row(sigma, self._operand(args[0], PRODUCT))
        return self._function(term)

    def _function(self, term: Expr) -> str:
        args = term.args
        match term.op:
            case "integral" if isinstance(formula := args[0], Expr):
                sign = self.series(self.term(args[1]), self.term(args[2]), "∫")
                return self.row(
                    sign, self._operand(formula.args[0], PRODUCT), self.name("d"), self.name("t")
                )
            case "pi":
                return self.name("pi")
            case "exp" if printed_width(args[0]) <= WIDEST_EXPONENT:
                e = self.word("e")
                return e if args[0] == 1 else self.power(e, self._exponent(args[0]))
            case "radical":
                return self.power(self._operand(args[0], ATOM), self._exponent(args[1]))
            case "item":
                return self.row(
                    self._operand(args[0], ATOM), self.fenced(self.term(args[1]), "[", "]")
                )
            case "list":
                return self.fenced(self._between(map(self.term, args), self.sign(",")))
            case "inf":
                return self.row(*[self.tight("−")] * bool(term.name), self.sign("∞"))
            case op if op in STRUCTURAL:
                return self.letters(term_text(term), None)
            case "factorial" if isinstance(args[0], Expr) and args[0].op == "factorial":
                return self.row(self.fenced(self.term(args[0])), self.tight("!"))
            case "factorial":
                return self.row(self._operand(args[0], ATOM), self.tight("!"))
            case "binomial":
                return self.binomial(*map(self.term, args))
        listed = self._between(map(self.term, args), self.sign(","))
        return self.row(self.word(_FUNCTIONS.get(term.op, term.op)), self.fenced(listed))

    def _exponent(self, term: Term) -> str:
        """A rational is set with a slash."""
        if isinstance(term, Expr) or term.denominator == 1:
            return self.term(term)
        return self.row(self.term(term.numerator), self.tight("/"), self.term(term.denominator))

    def _operand(self, term: Term, least: int) -> str:
        open_ended = isinstance(term, Expr) and term.op in ("%", "sum") and least >= PRODUCT
        bare = precedence(term) >= least and not open_ended
        return self.term(term) if bare else self.fenced(self.term(term))

    def _addend(self, term: Term) -> tuple[str, str]:
        sign, size = ("−", negated(term)) if is_negative(term) else ("+", term)
        return self.sign(sign), self._operand(size, PRODUCT)

    def _product(self, factors: tuple[Term, ...]) -> str:
        first = factors[0]
        if not isinstance(first, Expr) and first.denominator != 1:
            return self._quotient(make("*", first.numerator, *factors[1:]), first.denominator)
        parts = [self._operand(first, PRODUCT)]
        for factor in factors[1:]:
            if is_negative(factor):
                parts.append(self.fenced(self.term(factor)))
                continue
            if _needs_dot(factor):
                parts.append(self.sign("·"))
            parts.append(self._operand(factor, PRODUCT))
        return self.row(*parts)

    def _quotient(self, top: Term, bottom: Term) -> str:
        if not self.breaks_lines or max(map(printed_width, (top, bottom))) <= WIDEST_FRACTION:
            return self.fraction(self.term(top), self.term(bottom))
        return self.row(self._operand(top, PRODUCT), self.sign("/"), self._operand(bottom, ATOM))

    def _logic(self, term: Expr) -> str:
        word = self.word(term.op, spaced=True)
        if term.op == "not":
            return self.row(word, self.fenced(self.term(term.args[0])))
        if term.op == "and":
            return self._between(map(self._chain, chains(term)), word)
        return self._between((self._operand(arg, NOT) for arg in term.args), word)

    def _chain(self, links: Sequence[Term]) -> str:
        tests = [link for link in links if isinstance(link, Expr) and link.op in COMPARISONS]
        if not tests:
            return self._operand(links[0], COMPARE)
        parts = [self._operand(tests[0].args[0], SUM)]
        for test in tests:
            parts += [self.sign(_SIGNS.get(test.op, test.op)), self._operand(test.args[1], SUM)]
        return self.row(*parts)

    def _between(self, parts: Iterable[str], separator: str) -> str:
        return self.row(*[piece for part in parts for piece in (separator, part)][1:])


def printed_width(term: Term) -> int:
    """About how many characters wide the term is once it is typeset."""
    if isinstance(term, Expr):
        if term.op == "/":
            sides = [printed_width(arg) for arg in term.args]
            return max(sides) if max(sides) <= WIDEST_FRACTION else sum(sides)
        return len(term_text(term).replace("*", ""))
    sides = [len(side) for side in term_text(term).split("/")]
    return max(sides) if max(sides) <= WIDEST_FRACTION else sum(sides)


def _needs_dot(factor: Term) -> bool:
    """Whether the factor, set right after another, would run into it or make a mixed number."""
    if not isinstance(factor, Expr):
        return True
    if factor.op in ("**", "radical"):
        return _needs_dot(factor.args[0])
    return factor.op == "/" or (len(factor.name) > 1 and factor.name[1:].isalpha())


def _branches(term: Term) -> list[tuple[Term, Term]]:
    branches = []
    while isinstance(term, Expr) and term.op == "if":
        condition, then, term = term.args
        branches.append((then, condition))
    return [*branches, (term, True)]
