"""The grammar of users' formulas: Python's spelling, plus `^`, `2a` and `sum(e for k in 1..n)`.

Text is parsed into terms, and never run as code.
"""

import keyword
import re
from collections.abc import Callable, Container
from typing import NamedTuple, TypeVar

from exactgame.errors import InputError, TooLargeError, UndefinedError, excerpt
from exactgame.exact.numbers import parse_number
from exactgame.exact.pasted import PRINTED, integral_of, printed_term
from exactgame.exact.ranges import IndexSet, Range
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    all_of,
    ceiling_of,
    floor_of,
    free_names,
    is_condition,
    make,
    substitute,
    symbol,
)

MAX_NESTING = 60
MAX_DEPTH = 150

_T = TypeVar("_T")

_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
)
_INFINITE = frozenset(["inf", "infinity", "infty", "oo", "∞"])
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPT_DIGITS = str.maketrans(_SUPERSCRIPTS, "-0123456789")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<sign>\*\*|//|\.\.|[<>=!]=|[-+*/%^<>=(),&|~])"
    r"|(?P<stray>\S)"
)
_KEYWORDS = frozenset(["and", "or", "not", "if", "else", "for", "in", "True", "False"])
_SYNONYMS = {"^": "**", "=": "==", "&": "and", "|": "or", "~": "not"}
_ARITIES = {"abs": 1, "sign": 1, "sqrt": 1, "root": 2, "min": None, "max": None}
_ARITIES |= {"floor": 1, "ceil": 1, "binomial": 2, "factorial": 1}
_ROUNDINGS = {"floor": floor_of, "ceil": ceiling_of}
_ARITIES |= {"exp": 1, "log": 1, "atan": 1, "integral": 4}
_OTHER_NAMES = {"ln": "log", "arctan": "atan", "ceiling": "ceil"}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def is_name(text: str) -> bool:
    """Whether the text can name a parameter."""
    return text.isidentifier() and (not keyword.iskeyword(text) or text == "lambda")


def is_function(name: str) -> bool:
    return name in _ARITIES or name in PRINTED


def parse_term(text: str, states: Container[str] = ()) -> Term:
    """Read a number or a formula for one. `states` are functions that stay as they are."""
    number = parse_number(text)
    if number is not None:
        return number
    term = _parse(text, _Parser.expression, states)
    if is_condition(term):
        raise InputError(f"{excerpt(text)} is a condition, where a number or formula is needed")
    return term


def parse_condition(text: str) -> Term:
    """Read a condition, such as `0 < a < b`. Conditions between commas all hold."""
    parts = _parse(text, _Parser.expressions)
    if not all(map(is_condition, parts)):
        raise InputError(f"{excerpt(text)} is not a condition; write one like 'a > 0'")
    return all_of(*parts)


def parse_index_set(text: str) -> IndexSet:
    """Read `i in 1..n`, or several such ranges with a filter."""
    return _parse(text, _Parser.index_set)


def _parse(text: str, rule: Callable[["_Parser"], _T], states: Container[str] = ()) -> _T:
    parser = _Parser(text)
    parser.states = states
    try:
        result = rule(parser)
        if parser.next.kind != "end":
            raise parser.unexpected("an operator")
        parts = result if isinstance(result, list) else [result]
        for part in parts:
            # A constant such as 1/0 is kept while parsing, as it may lie in a branch not taken.
            if isinstance(part, Expr):
                substitute(part, {})
    except InputError as error:
        kind = InputError if isinstance(error, TooLargeError) else type(error)
        raise kind(f"cannot read {excerpt(text)}: {error}") from None
    return result


class _Parser:
    """Recursive descent, with one method for each level of precedence, loosest first."""

    states: Container[str] = ()

    def __init__(self, text: str) -> None:
        text = re.sub(
            f"[{_SUPERSCRIPTS}]+",
            lambda match: f"**({match[0].translate(_SUPERSCRIPT_DIGITS)})",
            text.translate(_SPELLINGS),
        )
        self.tokens = [
            _Token(
                "sign" if match[0] in _KEYWORDS else str(match.lastgroup),
                _SYNONYMS.get(match[0], match[0]),
                *match.span(),
            )
            for match in _TOKEN.finditer(text)
        ]
        self.tokens.append(_Token("end", "", len(text), len(text)))
        self.text = text
        self.position = 0
        self.nesting = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, text: str) -> bool:
        found = self.next.text == text
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(repr(text))

    def unexpected(self, wanted: str) -> InputError:
        if self.next.kind == "end":
            return InputError(f"it ends where {wanted} should follow")
        found = excerpt(self.text[self.next.start : self.next.end], 20)
        return InputError(f"{found} stands at character {self.next.start + 1}, not {wanted}")

    def nested(self, rule: Callable[[], _T]) -> _T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise InputError(f"it is nested more than {MAX_NESTING} deep, which is the limit")
        result = rule()
        self.nesting -= 1
        return result

    def expressions(self) -> list[Term]:
        parts = [self.expression()]
        while self.accept(","):
            parts.append(self.expression())
        return parts

    def expression(self) -> Term:
        branches = []
        result = self.disjunction()
        while self.accept("if"):
            condition = _as_condition(self.disjunction())
            self.expect("else")
            branches.append((condition, result))
            result = self.disjunction()
        for condition, then in reversed(branches):
            if is_condition(then) and is_condition(result):
                result = make("or", all_of(condition, then), all_of(make("not", condition), result))
            else:
                result = _shallow(make("if", condition, _as_number(then), _as_number(result)))
        return result

    def disjunction(self) -> Term:
        parts = [self.conjunction()]
        while self.accept("or"):
            parts.append(self.conjunction())
        return parts[0] if len(parts) == 1 else _connect("or", parts)

    def conjunction(self) -> Term:
        parts = [self.comparison()]
        while self.accept("and"):
            parts.append(self.comparison())
        return parts[0] if len(parts) == 1 else _connect("and", parts)

    def comparison(self) -> Term:
        if self.accept("not"):
            return make("not", _as_condition(self.nested(self.comparison)))
        left = self.sum()
        links = []
        while self.next.text in COMPARISONS:
            op, right = self.take().text, self.sum()
            links.append(_apply(op, left, right))
            left = right
        return all_of(*links) if links else left

    def sum(self) -> Term:
        parts = [self.product()]
        while self.next.text in ("+", "-"):
            negative = self.take().text == "-"
            parts.append(_apply("*", -1, self.product()) if negative else self.product())
        return parts[0] if len(parts) == 1 else _apply("+", *parts)

    def product(self) -> Term:
        result, last_op = self.signed(), "*"
        while True:
            if self.next.text in ("*", "/", "//", "%"):
                last_op = self.take().text
                result = _apply(last_op, result, self.signed())
            elif not self.juxtaposed():
                return result
            elif last_op == "*":
                result = _apply("*", result, self.signed())
            else:
                raise InputError("a product after a division is ambiguous; write a/2 or 1/(2a)")

    def juxtaposed(self) -> bool:
        """Whether a factor follows with no sign, as in `2a`, `2(a + b)` and `(a + b)(a - b)`."""
        last = self.tokens[self.position - 1]
        return (
            last.end == self.next.start
            and (last.kind == "number" or last.text == ")")
            and (self.next.kind == "name" or self.next.text == "(")
            and not self.next.text.startswith("_")
        )

    def signed(self) -> Term:
        if self.next.text in ("+", "-"):
            return _apply("*", -1 if self.take().text == "-" else 1, self.nested(self.signed))
        base = self.atom()
        if not self.accept("**"):
            return base
        exponent = self.nested(self.signed)
        last = self.tokens[self.position - 1]
        if self.juxtaposed() and last.kind == "number" and not isinstance(base, Expr):
            raise InputError("a product after an exponent is ambiguous; write 2^(3a) or 2^3*a")
        return _apply("**", base, exponent)

    def atom(self) -> Term:
        if self.next.kind == "number":
            return parse_number(self.take().text) or 0
        if self.next.text in ("True", "False"):
            return self.take().text == "True"
        if self.accept("("):
            inner = self.nested(self.expression)
            self.expect(")")
            return inner
        name = self.name("a number or a name")
        if not self.accept("("):
            return symbol(name)
        result = self.nested(self.series if name == "sum" else lambda: self.call(name))
        self.expect(")")
        return result

    def name(self, wanted: str) -> str:
        if self.next.kind != "name" or not is_name(self.next.text):
            raise self.unexpected(wanted)
        return self.take().text

    def group(self) -> list[Term]:
        self.expect("(")
        parts = self.nested(self.expressions)
        self.expect(")")
        return parts

    def printed_call(self, name: str) -> Term:
        """A function as sympy prints it, so that a formula from an answer can be pasted."""
        groups = [self.group() if name == "Piecewise" else [self.expression()]]
        while self.accept(","):
            groups.append(self.group() if name in ("Piecewise", "Sum") else [self.expression()])
        return _shallow(printed_term(name, groups))

    def call(self, name: str) -> Term:
        if name in self.states:
            return _apply(name, *self.expressions())
        if name in PRINTED:
            return self.printed_call(name)
        if (name := _OTHER_NAMES.get(name, name)) not in _ARITIES:
            raise InputError(
                f"{name} is not a function (those are {', '.join(_ARITIES)} and sum); "
                f"for a product, write {name}*(...)"
                + ", and for a state, define it"
                * bool(self.states)
            )
        args = self.expressions()
        if name == "root" and len(args) == 3:
            return _zero_between(*args)
        arity = _ARITIES[name]
        if len(args) != arity if arity else len(args) < 2:
            raise InputError(f"{name} takes {arity or 'two or more'} argument{'s' * (arity != 1)}")
        if name == "integral":
            return _shallow(integral_of(*map(_as_number, args)))
        if name == "root" and not (
            len(free_names(args[0])) == 1 and isinstance(args[1], int) and args[1] >= 1
        ):
            raise InputError("write root(p, k) for the k-th real root, from 1, of a polynomial p")
        if name in _ROUNDINGS:
            return _shallow(_ROUNDINGS[name](_as_number(args[0])))
        return _apply(name, *args)

    def series(self) -> Term:
        body = _as_number(self.expression())
        self.expect("for")
        over = self.index_set()
        body = make("if", over.filter, body, 0)
        for each in reversed(over.ranges):
            body = _apply("sum", body, symbol(each.name), each.first, each.last)
        return body

    def index_set(self) -> IndexSet:
        ranges: list[Range] = []
        while not ranges or self.accept(",") or self.accept("for"):
            name = self.name("an index, as in 'i in 1..n'")
            self.expect("in")
            ranges.append(Range(name, *self.ends()))
            used = free_names(*IndexSet(tuple(ranges)).terms())
            if name in used or name in [each.name for each in ranges[:-1]]:
                raise InputError(f"the index {name} is used before its range is given")
        keep = _as_condition(self.disjunction()) if self.accept("if") else True
        return IndexSet(tuple(ranges), keep)

    def ends(self) -> tuple[Term, Term]:
        """The first and last of `1..n`, or of Python's `range(1, n + 1)`."""
        start = self.position
        try:
            return self.finite_ends()
        finally:
            # Whether or not it could be read, as `∞` cannot.
            if any(t.text.lower() in _INFINITE for t in self.tokens[start : self.position + 1]):
                raise InputError(
                    "infinite ranges are not solved; end it at a whole number, or at n"
                )

    def finite_ends(self) -> tuple[Term, Term]:
        if not self.accept("range"):
            first = _as_number(self.sum())
            self.expect("..")
            return first, _as_number(self.sum())
        self.expect("(")
        *start, stop = map(_as_number, self.expressions())
        if len(start) > 1:
            raise InputError("a range takes no step; use a filter, as in 'if k % 2 == 0'")
        self.expect(")")
        return start[0] if start else 0, stop - 1


def _zero_between(formula: Term, low: Term, high: Term) -> Term:
    plain = len(free_names(formula)) == 1 and not is_condition(formula)
    if not plain or isinstance(low, Expr | bool) or isinstance(high, Expr | bool) or low >= high:
        raise InputError("write root(f, a, b) for the zero of f between the rationals a < b")
    return make("root", formula, low, high)


def _as_number(term: Term) -> Term:
    return make("if", term, 1, 0) if is_condition(term) else term


def _as_condition(term: Term) -> Term:
    return term if is_condition(term) else make("!=", term, 0)


def _connect(op: str, parts: list[Term]) -> Term:
    if not all(map(is_condition, parts)):
        raise InputError(f"'{op}' must stand between conditions, as in 'a > 0 {op} b > 0'")
    return make(op, *parts)


def _apply(op: str, *args: Term) -> Term:
    numbers = tuple(map(_as_number, args))
    try:
        return _shallow(make(op, *numbers))
    except UndefinedError:
        return Expr(op, numbers)


def _shallow(term: Term) -> Term:
    if isinstance(term, Expr) and term.depth > MAX_DEPTH:
        raise InputError(f"it chains more than {MAX_DEPTH} operations, which is the limit")
    return term
