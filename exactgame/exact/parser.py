"""The grammar of users' formulas: Python's spelling, plus `^`, `2a` and `sum(e for k in 1..n)`.

Text is parsed into terms, and never run as code.
"""

import keyword
import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from exactgame.errors import InputError, TooLargeError, UndefinedError, excerpt
from exactgame.exact.numbers import parse_number
from exactgame.exact.pasted import PRINTED, integral_of, printed_term
from exactgame.exact.ranges import INFINITY, MINUS_INFINITY, IndexSet, Range
from exactgame.exact.structures import as_number
from exactgame.exact.terms import (
    COMPARISONS,
    PI,
    Expr,
    Term,
    all_of,
    ceiling_of,
    floor_of,
    free_names,
    is_condition,
    is_object,
    make,
    substitute,
    symbol,
)
from exactgame.exact.values import listed, text_value

MAX_NESTING = 60
MAX_DEPTH = 150

_T = TypeVar("_T")

_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
)
_INFINITE = frozenset(["inf", "infinity", "infty", "oo", "∞"])
_declared: ContextVar[frozenset[str]] = ContextVar("declared", default=frozenset())
_SUPERSCRIPTS = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ"
_SUPERSCRIPT_DIGITS = str.maketrans(_SUPERSCRIPTS, "+-0123456789n")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<sign>\*\*|//|\.\.|[<>=!]=|[-+*/%^<>=(),&|~{}:]|\[|\])"
    r"""|(?P<text>'[^'\\]*'|"[^"\\]*")"""
    r"|(?P<stray>\S)"
)
_KEYWORDS = frozenset(["and", "or", "not", "if", "else", "for", "in", "True", "False"])
_SYNONYMS = {"^": "**", "=": "==", "&": "and", "|": "or", "~": "not"}
_ARITIES = {"abs": 1, "sign": 1, "sqrt": 1, "root": 2, "min": None, "max": None}
_ARITIES |= {"floor": 1, "ceil": 1, "binomial": 2, "factorial": 1}
_FORMS = {
    "compositions": ("n, k",),
    "subsets": ("1..n, k", "1..n"),
    "permutations": ("1..n", "1..n, k"),
    "nodes": ("G",),
    "edges": ("G",),
    "paths": ("G, s, t",),
    "walks": ("G, T",),
    "graph": ("edges", "edges, nodes"),
    "digraph": ("arcs", "arcs, nodes"),
    "len": ("x",),
    "count": ("x, k",),
}
"""The functions of lists, sets and graphs, with the arguments that each takes."""
_REDUCTIONS = {"sum": "total", "prod": "prod", "min": "least", "max": "greatest"}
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
    if is_object(term := parse_value(text, states)):
        raise InputError(f"{excerpt(text)} is not a number or a formula")
    return term


def parse_value(text: str, states: Container[str] = ()) -> Term:
    """Read a number, a formula, or a list, set or graph."""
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
    return _parse(text, _Parser.strategies)


def parse_indexed(text: str) -> tuple[Term, IndexSet]:
    """Read a formula or condition, and the indices after it, as in `x[i] <= 1 for i in 1..n`."""
    return _parse(text, _Parser.indexed)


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


@contextmanager
def declaring(names: Iterable[str]) -> Iterator[None]:
    """Within it these names are parameters, even one such as `inf` at the end of a range."""
    token = _declared.set(frozenset(names))
    try:
        yield
    finally:
        _declared.reset(token)


def _respelt(text: str) -> str:
    return re.sub(
        f"[{_SUPERSCRIPTS}]+",
        lambda match: f"**({match[0].translate(_SUPERSCRIPT_DIGITS)})",
        text.translate(_SPELLINGS),
    )


class _Parser:
    """Recursive descent, with one method for each level of precedence, loosest first."""

    states: Container[str] = ()

    def __init__(self, text: str) -> None:
        parts = re.split("""('[^']*'|"[^"]*")""", text)
        parts[::2] = map(_respelt, parts[::2])
        text = "".join(parts)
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
                result = _shallow(make("if", condition, _as_value(then), _as_value(result)))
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
        if self.tokens[self.position + (self.next.text == "not")].text == "in":
            op = "==" if self.accept("not") else ">"
            self.take()
            return _apply(op, _build("count", self.collection(), left), 0)
        links = []
        while self.next.text in COMPARISONS:
            op, right = self.take().text, self.sum()
            same = op in ("==", "!=") and not is_condition(left) and not is_condition(right)
            links.append((_build if same else _apply)(op, left, right))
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
        while self.accept("["):
            keys = self.nested(self.expressions)
            base = _build("item", base, _as_value(keys[0]) if len(keys) == 1 else _list(keys))
            self.expect("]")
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
        if self.next.kind == "text":
            return text_value(self.take().text[1:-1])
        if self.next.text in ("(", "[", "{"):
            return self.nested(self.bracketed)
        name = self.name("a number or a name")
        if not self.accept("("):
            return symbol(name)
        result = self.nested(lambda: self.call(name))
        self.expect(")")
        return result

    def bracketed(self) -> Term:
        """A formula in brackets, a tuple or list, a set, or a table such as `{1: a, 2: b}`."""
        closing = {"(": ")", "[": "]", "{": "}"}[self.take().text]
        items: list[Term] = []
        is_table = False
        while not self.accept(closing):
            items.append(self.argument())
            if len(items) == 1 and closing != "}":
                if self.accept("for"):
                    loop = _loop(_as_value(items[0]), self.index_set())
                    self.expect(closing)
                    return loop
                if closing == ")" and self.accept(")"):
                    return items[0]
            if is_table := is_table or (closing + self.next.text == "}:" and len(items) == 1):
                self.expect(":")
                items.append(self.expression())
            if not self.accept(",") and self.next.text != closing:
                raise self.unexpected(repr(closing))
        if closing != "}":
            return _list(items)
        return _build("table" if is_table else "set", *map(_as_value, items))

    def argument(self) -> Term:
        first = self.expression()
        return self.interval(first) if self.accept("..") else first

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
        name = _OTHER_NAMES.get(name, name)
        if name == "range":
            return self.python_range()
        known = dict.fromkeys([*_ARITIES, *_REDUCTIONS, "any", "all"])
        if name not in known and name not in _FORMS:
            raise InputError(
                f"{name} is not a function (those are {', '.join(known)} and the sets); "
                f"for a product, write {name}*(...)"
                + ", and for a state, define it"
                * bool(self.states)
            )
        args = [self.argument()]
        if name in ("any", "all") or (name in _REDUCTIONS and self.next.text == "for"):
            self.expect("for")
            return _reduced(name, args[0], self.index_set())
        while self.accept(","):
            args.append(self.argument())
        if name in _FORMS:
            return _formed(name, args)
        if name in _REDUCTIONS and len(args) == 1 and _may_be_list(args[0]):
            return _build(_REDUCTIONS[name], args[0])
        if name not in _ARITIES:
            raise InputError(f"write {name}(... for k in 1..n), or {name}(x) for a list x")
        if name == "root" and len(args) == 3:
            return _zero_between(*args)
        arity = _ARITIES[name]
        if len(args) != arity if arity else len(args) < 2:
            raise InputError(f"{name} takes {arity or 'two or more'} argument{'s' * (arity != 1)}")
        if name == "integral":
            return _shallow(integral_of(*map(as_number, args)))
        if name == "root" and not (
            len(free_names(args[0])) == 1 and isinstance(args[1], int) and args[1] >= 1
        ):
            raise InputError("write root(p, k) for the k-th real root, from 1, of a polynomial p")
        if name in _ROUNDINGS:
            return _shallow(_ROUNDINGS[name](as_number(args[0])))
        return _apply(name, *args)

    def indexed(self) -> tuple[Term, IndexSet]:
        term = self.expression()
        return term, self.index_set() if self.accept("for") else IndexSet(())

    def strategies(self) -> IndexSet:
        return self.index_set(endless=True)

    def index_set(self, endless: bool = False) -> IndexSet:
        ranges: list[Range] = []
        while not ranges or self.accept(",") or self.accept("for"):
            name = self.name("an index, as in 'i in 1..n'")
            self.expect("in")
            ranges.append(Range(name, self.collection(endless)))
            used = free_names(*IndexSet(tuple(ranges)).terms())
            if name in used or name in [each.name for each in ranges[:-1]]:
                raise InputError(f"the index {name} is used before its range is given")
        keep = _as_condition(self.disjunction()) if self.accept("if") else True
        return IndexSet(tuple(ranges), keep)

    def collection(self, endless: bool = False) -> Term:
        """What follows `in`. Only a player's own range may be `endless`."""
        first = MINUS_INFINITY if endless and self.infinity("-") else self.sum()
        if self.accept(".."):
            return self.interval(first, endless)
        if first is MINUS_INFINITY or not _may_be_list(first):
            raise self.unexpected("'..'")
        return first

    def interval(self, first: Term, endless: bool = False) -> Term:
        if endless and (self.infinity("") or self.infinity("+")):
            return Expr("range", (first if first is MINUS_INFINITY else _finite(first), INFINITY))
        if self.next.text == "∞":
            _finite(symbol("inf"))
        last = _finite(self.sum())
        return Expr("range", (first if first is MINUS_INFINITY else _finite(first), last))

    def infinity(self, sign: str) -> bool:
        """Take `inf` with this sign, if it is the whole of a range's end."""
        count = len(sign) + 1
        ahead = [token.text for token in self.tokens[self.position : self.position + count + 1]]
        found = "".join(ahead[:count]).lower() in {sign + word for word in _INFINITE}
        found = found and _declared.get().isdisjoint(ahead[:count])
        found = found and ahead[-1] in ("", "..", ",", "if", "for")
        self.position += count * found
        return found

    def python_range(self) -> Term:
        *start, stop = map(_finite, self.expressions())
        if len(start) > 1:
            raise InputError("a range takes no step; use a filter, as in 'if k % 2 == 0'")
        return Expr("range", (start[0] if start else 0, stop - 1))


def _zero_between(formula: Term, low: Term, high: Term) -> Term:
    if len(free_names(formula)) > 1:  # It can have no parameter, so pi is the number.
        formula = substitute(formula, {"pi": PI})
    plain = len(free_names(formula)) == 1 and not is_condition(formula)
    if not plain or isinstance(low, Expr | bool) or isinstance(high, Expr | bool) or low >= high:
        raise InputError("write root(f, a, b) for the zero of f between the rationals a < b")
    return make("root", formula, low, high)


def _formed(name: str, args: list[Term]) -> Term:
    if len(args) not in [form.count(",") + 1 for form in _FORMS[name]]:
        raise InputError("write " + " or ".join(f"{name}({form})" for form in _FORMS[name]))
    return _build(name, *map(_as_value, args))


def _finite(end: Term) -> Term:
    if any(name.lower() in _INFINITE for name in free_names(end) - _declared.get()):
        raise InputError("only a player's own range may be infinite, and it is written 1..inf")
    return as_number(end)


def _may_be_list(term: Term) -> bool:
    return is_object(term) or (isinstance(term, Expr) and term.op in ("name", "item", "if"))


def _as_value(term: Term) -> Term:
    return term if is_object(term) else as_number(term)


def _list(items: list[Term]) -> Term:
    return _shallow(listed(map(_as_value, items)))


def _loop(item: Term, over: IndexSet) -> Term:
    """The list of the item at each member."""
    result = make("guarded", over.filter, item)
    for each in reversed(over.ranges):
        result = _build("for", result, symbol(each.name), each.over)
    return result


def _reduced(name: str, body: Term, over: IndexSet) -> Term:
    """`any` and `all` count the cases. A sum over ranges is a `sum`, which has closed forms."""
    if name in ("any", "all"):
        test = _as_condition(body) if name == "any" else make("not", _as_condition(body))
        return _apply(">" if name == "any" else "==", _reduced("sum", test, over), 0)
    if name != "sum" or not all(each.is_interval for each in over.ranges):
        return _build(_REDUCTIONS[name], _loop(as_number(body), over))
    body = make("if", over.filter, as_number(body), 0)
    for each in reversed(over.ranges):
        body = _apply("sum", body, symbol(each.name), each.first, each.last)
    return body


def _as_condition(term: Term) -> Term:
    return term if is_condition(term) else make("!=", as_number(term), 0)


def _connect(op: str, parts: list[Term]) -> Term:
    if not all(map(is_condition, parts)):
        raise InputError(f"'{op}' must stand between conditions, as in 'a > 0 {op} b > 0'")
    return make(op, *parts)


def _apply(op: str, *args: Term) -> Term:
    return _build(op, *map(as_number, args))


def _build(op: str, *args: Term) -> Term:
    try:
        return _shallow(make(op, *args))
    except UndefinedError:
        return Expr(op, args)


def _shallow(term: Term) -> Term:
    if isinstance(term, Expr) and term.depth > MAX_DEPTH:
        raise InputError(f"it chains more than {MAX_DEPTH} operations, which is the limit")
    return term
