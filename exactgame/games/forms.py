"""Formulas in the players' variables, multiplied out to their coefficients.

A formula is turned once into nested functions of the indices, since a constraint may be worked out
for thousands of them. A formula that is not linear in each player's variables is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, cast

from exactgame.errors import InputError, TooLargeError, excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.sets import MAX_MEMBERS, collection_of
from exactgame.exact.structures import require_number
from exactgame.exact.terms import Expr, Term, free_names, make, substitute
from exactgame.exact.values import equal, label_of, listed
from exactgame.running import tick

MAX_STEPS = 30_000_000
NONE = -1

Values: TypeAlias = dict[str, Any]
Form: TypeAlias = dict[tuple[int, int], Any]
"""The coefficient of each product of a variable of player 1 and one of player 2, or `NONE`."""
Adder: TypeAlias = Callable[[Values, Any, Form], None]
"""Adds a multiple of a formula, at the values of its indices, to a form."""


def _scalar(term: Term) -> Callable[[Values], Any]:
    """`substitute`, with shortcuts for what indices mostly are."""
    match term:
        case Expr("name", name=name):
            return lambda values: values.get(name, term)
        case Expr("+", (Expr("name", name=name), int(shift))):
            return lambda values: (
                x + shift if type(x := values.get(name)) is int else substitute(term, values)
            )
    return lambda values: substitute(term, values)


class Expansion:
    def __init__(self, variables: Mapping[str, tuple[int, Mapping[Any, int]]]) -> None:
        self.variables = variables
        """Each name's player, and its coordinates by their tuples of indices."""
        self._steps = 0

    def adder(self, term: Term) -> Adder:
        if not self._varies(term):
            return self._constant(term)
        match term:
            case Expr("name", name=name):
                return self._variable(name, [])
            case Expr("item", (Expr("name", name=name), key)) if not self._varies(key):
                is_tuple = isinstance(key, Expr) and key.op == "list"
                return self._variable(name, list(cast("Expr", key).args) if is_tuple else [key])
            case Expr("+", parts):
                return self._sum(list(map(self.adder, parts)))
            case Expr("*", parts):
                return self._product(term, parts)
            case Expr("/", (top, bottom)) if not self._varies(bottom):
                return self._product(term, (Expr("/", (1, bottom)), top))
            case Expr("if", (test, then, otherwise)) if not self._varies(test):
                return self._choice(_scalar(test), self.adder(then), self.adder(otherwise))
            case Expr("sum", (body, Expr(name=name), *ends)) if not self._varies(*ends):
                return self._loop(self.adder(body), name, _interval(*map(_scalar, ends)))
            case Expr("total", (Expr("for", (body, Expr(name=name), over)),)) if not self._varies(
                over
            ):
                inner = self.adder(make("total", body))
                return self._loop(
                    inner, name, lambda v: collection_of(substitute(over, v)).members()
                )
        raise InputError(f"{excerpt(term_text(term))} is not linear in a player's variables")

    def _varies(self, *terms: Term) -> bool:
        return not free_names(*terms).isdisjoint(self.variables)

    def _constant(self, term: Term) -> Adder:
        value = _scalar(term)

        def add(values: Values, scale: Any, form: Form) -> None:
            form[NONE, NONE] = form.get((NONE, NONE), 0) + scale * require_number(value(values))

        return add

    def _variable(self, name: str, keys: list[Term]) -> Adder:
        (player, coordinates), parts = self.variables[name], list(map(_scalar, keys))

        def add(values: Values, scale: Any, form: Form) -> None:
            key = tuple([part(values) for part in parts])
            if (k := coordinates.get(key)) is None:
                k = _coordinate(name, key, coordinates)
            pair = (NONE, k) if player else (k, NONE)
            form[pair] = form[pair] + scale if pair in form else scale

        return add

    def _sum(self, adders: list[Adder]) -> Adder:
        def add(values: Values, scale: Any, form: Form) -> None:
            for each in adders:
                each(values, scale, form)

        return add

    def _choice(self, test: Callable[[Values], Any], then: Adder, otherwise: Adder) -> Adder:
        def add(values: Values, scale: Any, form: Form) -> None:
            if isinstance(truth := test(values), bool):
                (then if truth else otherwise)(values, scale, form)
            else:
                then(values, make("if", truth, scale, 0), form)
                otherwise(values, make("if", truth, 0, scale), form)

        return add

    def _loop(self, body: Adder, name: str, over: Callable[[Values], Any]) -> Adder:
        if name in self.variables:
            raise InputError(f"{name} is both a variable and an index")

        def add(values: Values, scale: Any, form: Form) -> None:
            inner, members = dict(values), over(values)
            self._spend(len(members))
            for inner[name] in members:
                body(inner, scale, form)

        return add

    def _product(self, term: Term, parts: Iterable[Term]) -> Adder:
        factor = _scalar(make("*", *(part for part in parts if not self._varies(part))))
        first, *others = (self.adder(part) for part in parts if self._varies(part))

        def add(values: Values, scale: Any, form: Form) -> None:
            scale *= require_number(factor(values))
            if not others:
                return first(values, scale, form)
            left: Form = {}
            right: Form = {}
            first(values, scale, left)
            others[0](values, 1, right)
            self._spend(len(left) * len(right))
            for (i, j), a in left.items():
                for (k, m), b in right.items():
                    if len(others) > 1 or NONE not in (i, k) or NONE not in (j, m):
                        shown = excerpt(term_text(term))
                        raise InputError(f"{shown} multiplies two variables of one player")
                    pair = max(i, k), max(j, m)
                    form[pair] = form.get(pair, 0) + a * b
            return None

        return add

    def _spend(self, steps: int) -> None:
        tick()
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLargeError(f"the program has more than {MAX_STEPS:,} terms, the limit")


def _interval(*ends: Callable[[Values], Any]) -> Callable[[Values], Any]:
    def members(values: Values) -> Any:
        first, last = (end(values) for end in ends)
        if type(first) is type(last) is int and last - first < MAX_MEMBERS:
            return range(first, last + 1)
        return collection_of(Expr("range", (first, last))).members()

    return members


def _coordinate(name: str, key: tuple[Term, ...], coordinates: Mapping[Any, int]) -> int:
    """A set, such as an edge, may be spelt in another order than in the list of variables."""
    for own, k in coordinates.items():
        if (
            equal(listed(own), listed(key)) is True
            or equal(listed(own), listed([listed(key)])) is True
            or (len(key) == 1 and equal(listed(own), key[0]) is True)
        ):
            return k
    raise InputError(f"there is no variable {variable_label(name, key)}")


def variable_label(name: str, key: tuple[Term, ...]) -> str:
    texts = (str(part) if type(part) is int else label_of(part) for part in key)
    return f"{name}[{', '.join(texts)}]" if key else name
