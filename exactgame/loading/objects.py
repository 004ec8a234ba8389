"""Terms from Python objects: numbers of any library, formulas as text, and sympy expressions."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import from_python
from exactgame.exact.parser import parse_condition, parse_term, parse_value
from exactgame.exact.terms import Expr, Term, all_of, is_condition, make
from exactgame.exact.values import listed, text_value
from exactgame.running import note


class Terms:
    """Turns a caller's values into terms, and remembers the sympy symbols that it meets."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.inexact = False
        """Whether a float or a decimal has been met, which may have been rounded."""

    def term(self, value: object) -> Term:
        if type(value) is int:
            return value
        term = parse_term(value) if isinstance(value, str) else self._converted(value)
        self.inexact |= isinstance(value, str) and "." in value
        if is_condition(term):
            raise InputError(f"{term} is a condition, where a number or formula is needed")
        return term

    def value(self, value: Any) -> Term:
        """A term; or a list, a dictionary or a networkx graph, as the value of a parameter."""
        if isinstance(value, str):
            return parse_value(value)
        if hasattr(value, "is_multigraph"):
            if value.is_multigraph():
                raise InputError("a multigraph cannot be used, since an edge is a pair of nodes")
            parts = (listed(map(self._label, each)) for each in (value.edges, value.nodes))
            return make("digraph" if value.is_directed() else "graph", *parts)
        if isinstance(value, Mapping):
            pairs = ((self._label(key), self.value(entry)) for key, entry in value.items())
            return Expr("table", tuple(chain.from_iterable(pairs)))
        if isinstance(value, list | tuple | range):
            return listed(map(self.value, value))
        if getattr(value, "ndim", None):
            if type(value).__module__ != "numpy":
                raise InputError(
                    f"a {type(value).__name__} may be read by position or by label; "
                    "give a list, whose items count from 1, or a dictionary"
                )
            return listed(map(self.value, value.__array__()))
        return self.term(value)

    def _label(self, node: object) -> Term:
        if isinstance(node, tuple | frozenset):
            return make("list" if isinstance(node, tuple) else "set", *map(self._label, node))
        return text_value(node) if isinstance(node, str) else self.term(node)

    def condition(self, value: object) -> Term:
        if value is None or isinstance(value, bool):
            return value is not False
        term = parse_condition(value) if isinstance(value, str) else self._converted(value)
        if not is_condition(term):
            raise InputError(f"{term} is not a condition; write one like 'a > 0'")
        return term

    def assumptions(self) -> Term:
        """What the symbols' own assumptions say."""
        if not self.symbols:
            return True
        from exactgame.exact.symbolic import assumed

        return all_of(*(assumed(self.symbols[name]) for name in sorted(self.symbols)))

    def _converted(self, value: Any) -> Term:
        if isinstance(value, Expr):
            return value
        if type(value).__module__.startswith("sympy") and hasattr(value, "free_symbols"):
            from exactgame.exact.symbolic import from_sympy, has_floats

            self.inexact |= has_floats(value)
            for variable in value.free_symbols:
                self._remember(variable)
            return from_sympy(value)
        number = from_python(bool(value) if type(value).__name__ == "bool" else value)
        if number is None:
            raise InputError(f"{excerpt(repr(value))} is not a number or a formula")
        self.inexact |= not hasattr(value, "denominator")
        return number

    def _remember(self, variable: Any) -> None:
        name = str(getattr(variable, "name", variable))
        if name not in self.symbols and variable.is_rational:
            note(f"{name} is treated as a real parameter, so the answer covers more than integers")
        if self.symbols.setdefault(name, variable) != variable:
            raise InputError(f"two different symbols are both called {name}")
