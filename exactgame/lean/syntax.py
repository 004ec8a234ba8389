"""Terms as Lean spells them: once for the statement, and once as data for the checkers.

The two spellings are built together, so that the second evaluates to the first by definition.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Rational, number_text
from exactgame.exact.terms import Expr, Term, evaluate, make, subterms

FIELD = "(K : Type) [OrderedField K]"
PLAYER = (".one", ".two")
LAPS = "#laps"
"""The variable k of the whole numbers first + step·k."""
ROUNDS = Expr("name", name="#rounds")
"""The key of `Scope.shown` for the size of the game, as a natural number."""

_SHORT_TABLE = 60
_ATOM, _POWER, _PRODUCT, _SUM, _RELATION, _AND, _OR = range(7)
_INFIX = {
    "add": (" + ", _SUM),
    "sub": (" - ", _SUM),
    "mul": (" * ", _PRODUCT),
    "div": (" / ", _PRODUCT),
    "le": (" ≤ ", _RELATION),
    "lt": (" < ", _RELATION),
    "eq": (" = ", _RELATION),
    "and": (" ∧ ", _AND),
    "or": (" ∨ ", _OR),
}
_FUNCTIONS = {"max": "maxOf", "min": "minOf", "abs": "absOf", "sign": "signOf"}


class NotExportedError(UndecidedError):
    """Something has no proof in Lean. The message says why."""


def unsayable(term: Expr) -> NotExportedError:
    if term.op in ("sqrt", "root"):
        return NotExportedError(f"{term} is a root, and not every ordered field has roots")
    return NotExportedError(f"{term} cannot be said in an ordered field")


class Text(NamedTuple):
    shown: str
    """For the statement, in the field K."""
    data: str
    """A `Formula` or a `Cond`, or something that is made of them."""
    looseness: int = _ATOM

    def within(self, looseness: int = _ATOM) -> str:
        return self.shown if self.looseness <= looseness else f"({self.shown})"


def identifier(name: str) -> str:
    """A name of the user's. A prime keeps it apart from Lean's keywords and from our own names."""
    if re.fullmatch(r"[A-JL-Za-z][0-9]*", name):
        return name
    return f"{name}'" if name.isascii() else f"«{name}'»"


def comment(text: str) -> str:
    """The text as a comment that ends with its line, whatever characters it has."""
    return "-- " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def bracketed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def listed(items: Sequence[Text]) -> Text:
    return Text(bracketed(each.shown for each in items), bracketed(each.data for each in items))


def lines(items: Sequence[str], notes: Sequence[str] = ()) -> str:
    """A list with one item to a line, each with its note."""
    rows = (
        f"\n    {item}{',' * (k < len(items))}" + f"  {comment(note)}" * bool(note)
        for k, (item, note) in enumerate(zip(items, notes or [""] * len(items), strict=True), 1)
    )
    return f"[{''.join(rows)}\n  ]"


def by_player(first: object, second: object) -> str:
    return f"(fun | .one => {first} | .two => {second})"


def _infix(op: str, left: Text, right: Text) -> Text:
    sign, looseness = _INFIX[op]
    shown = left.within(looseness - (op in ("and", "or"))) + sign
    shown += right.within(looseness - (op not in ("and", "or")))
    return Text(shown, f"(.{op} {left.data} {right.data})", looseness)


def _call(name: str, *args: Text) -> Text:
    shown, data = " ".join(arg.within() for arg in args), " ".join(arg.data for arg in args)
    return Text(f"{name} {shown}", f"(.{'ite' if name == 'ifThen' else name} {data})", _POWER)


def _negated(text: Text) -> Text:
    return Text(f"-{text.within()}", f"(.neg {text.data})", _POWER)


def number(value: Rational) -> Text:
    digits = number_text(abs(value.numerator))
    top = Text(digits, f"(.num {digits})")
    top = _negated(top) if value < 0 else top
    if value.denominator == 1:
        return top
    quotient = _infix("div", top, number(value.denominator))
    return quotient._replace(shown=quotient.shown.replace(" ", ""))


def split_sign(term: Term) -> tuple[bool, Term]:
    """Whether the term begins with a minus sign, and the rest of it."""
    if not isinstance(term, Expr):
        return (True, -term) if term < 0 else (False, term)
    if term.op == "*" and not isinstance(lead := term.args[0], Expr) and lead < 0:
        rest = term.args[1:] if lead == -1 else (-lead, *term.args[1:])
        return True, rest[0] if len(rest) == 1 else Expr("*", rest)
    return False, term


@dataclass(frozen=True)
class Scope:
    """What the names stand for."""

    reals: tuple[str, ...] = ()
    """The variables, in the order of their numbers."""
    values: Mapping[str, Rational] = field(default_factory=dict)
    integers: frozenset[str] = frozenset()
    step: int = 0
    """The whole name is its entry of `values`, plus this many for each of `LAPS`."""
    shown: Mapping[Term, str] = field(default_factory=dict)
    """Parts that the statement is to spell otherwise."""
    given: Callable[[Expr], Text | None] = lambda _: None
    """Spells the parts that are worked out in the rationals."""

    def behind(self, names: Iterable[str]) -> "Scope":
        return replace(self, reals=(*names, *self.reals))

    @property
    def env(self) -> str:
        """The values of the variables."""
        names = ("(laps : K)" if name == LAPS else identifier(name) for name in self.reals)
        return f"(nth ({bracketed(names)} : List K))" if self.reals else "(fun _ => (0 : K))"

    def argument(self, name: str) -> str:
        if name not in self.values:
            return identifier(name)
        return f"({number(self.values[name]).shown} : {'Int' if name in self.integers else 'K'})"

    def is_whole(self, term: Expr) -> bool:
        """Whether it is a part that Lean works out in the integers."""
        return term.op in ("name", "//", "%") and bool(term.names) and term.names <= self.integers

    def affine(self, term: Term) -> tuple[int, int]:
        """A whole term, as a + b·k."""
        later = {name: value + self.step for name, value in self.values.items()}
        first = evaluate(term, self.values)
        return int(first), int(evaluate(term, later) - first)

    def whole(self, term: Term) -> str:
        """A term of Presburger's arithmetic, which `omega` decides."""
        match term:
            case int():
                return f"({term})" if term < 0 else str(term)
            case Expr("name", name=name) if name in self.integers:
                return self.argument(name)
            case Expr("+", args) | Expr("*", (int(), _) as args):
                return f"({f' {term.op} '.join(map(self.whole, args))})"
            case Expr("//" | "%", (top, int(bottom))) if bottom > 0:
                return f"({self.whole(top)} {term.op[0]} {bottom})"
        raise NotExportedError(f"{term} is not linear in the whole numbers")

    def text(self, term: Term) -> Text:
        if isinstance(term, bool):
            return Text(str(term), ".yes" if term else ".no")
        if not isinstance(term, Expr):
            return number(term)
        if given := self.given(term):
            return given
        if self.is_whole(term):
            shown = self.shown.get(term) or f"(({self.whole(term)} : Int) : K)"
            if term.op == "name" and term not in self.shown and term.name not in self.values:
                shown = f"({identifier(term.name)} : K)"
            if not term.names <= self.values.keys():
                return Text(shown, "")
            first, rise = self.affine(term)
            data = f"(.int ({first}))"
            if self.step:
                data = f"(.add {data} (.mul (.int ({rise})) (.var {self.reals.index(LAPS)})))"
            return Text(shown, data)
        if term.op != "name":
            return self._operation(term)
        if term.name in self.values:
            return Text(self.argument(term.name), number(self.values[term.name]).data)
        shown = self.shown.get(term) or identifier(term.name)
        return Text(shown, f"(.var {self.reals.index(term.name)})")

    def _operation(self, term: Expr) -> Text:
        op, args = term.op, term.args
        match op, args:
            case "+", _:
                total = self.text(args[0])
                for minus, rest in map(split_sign, args[1:]):
                    total = _infix("sub" if minus else "add", total, self.text(rest))
                return total
            case "*", (-1, first, *others):
                parts = map(self.text, others)
                return reduce(lambda a, b: _infix("mul", a, b), parts, _negated(self.text(first)))
            case "*" | "/", _:
                name = "mul" if op == "*" else "div"
                return reduce(lambda a, b: _infix(name, a, b), map(self.text, args))
            case "**", (base, int(exponent)):
                inner, size = self.text(base), abs(exponent)
                power = Text(f"{inner.within()} ^ {size}", f"(.pow {inner.data} {size})", _POWER)
                return power if exponent >= 0 else _infix("div", number(1), power)
            case "**", (-1, exponent) if term.names <= self.integers:
                return self.text(alternating(exponent))
            case "max" | "min", _:
                return reduce(lambda a, b: _call(_FUNCTIONS[op], a, b), map(self.text, args))
            case "abs" | "sign" | "if", _:
                return _call(_FUNCTIONS.get(op, "ifThen"), *map(self.text, args))
            case "and" | "or", _:
                return reduce(lambda b, a: _infix(op, a, b), map(self.text, reversed(args)))
            case "not", (condition,):
                inner = self.text(condition)
                return Text(f"¬{inner.within()}", f"(.not {inner.data})", _RELATION)
            case "<" | "<=" | "==" | "!=" | ">=" | ">", (left, right):
                return self._comparison(op, left, right)
        raise unsayable(term)

    def _comparison(self, op: str, left: Term, right: Term) -> Text:
        sides = [self.text(left), self.text(right)]
        if not any(map(_shows_its_type, (left, right))):
            sides[0] = Text(f"({sides[0].shown} : K)", sides[0].data)
        name = {"<": "lt", "<=": "le", ">": "lt", ">=": "le"}.get(op, "eq")
        data = _infix(name, *(sides[::-1] if op in (">", ">=") else sides)).data
        sign = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}.get(op, op)
        shown = f"{sides[0].within(_SUM)} {sign} {sides[1].within(_SUM)}"
        return Text(shown, f"(.not {data})" if op == "!=" else data, _RELATION)

    def row(self, terms: Iterable[Term], typed: bool = False) -> Text:
        """A list. Lean needs the type of each row of a long table, or takes quadratic time."""
        items = list(map(self.text, terms))
        if len(items) > _SHORT_TABLE:
            items = [each._replace(shown=f"({each.shown} : K)") for each in items]
        row = listed(items)
        return Text(f"({row.shown} : List K)", row.data) if typed else row

    def rows(self, table: Sequence[Sequence[Term]]) -> list[Text]:
        typed = sum(map(len, table)) > _SHORT_TABLE
        return [self.row(each, typed) for each in table]


def _shows_its_type(term: Term) -> bool:
    """Whether its value is built from a name. Of numerals alone, Lean would make a `Nat`."""
    if not isinstance(term, Expr):
        return False
    parts = term.args[1:] if term.op == "if" else term.args[:1] if term.op == "**" else term.args
    return term.op == "name" or any(map(_shows_its_type, parts))


def alternating(exponent: Term) -> Term:
    """(-1)**exponent, for a whole exponent."""
    return make("if", make("==", make("%", exponent, 2), 0), 1, -1)


def period_of(term: Expr) -> int:
    """Along steps of this length, a whole term is affine."""
    parts = (part.args[1] for part in subterms(term) if part.op in ("//", "%"))
    return math.prod(part for part in parts if isinstance(part, int))
