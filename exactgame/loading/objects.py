"""Games and terms from Python objects: lists, NumPy arrays, data frames and sympy matrices."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.numbers import from_python
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import Expr, Term, all_of, is_condition
from exactgame.games.base import Origin
from exactgame.games.matrix import MatrixGame
from exactgame.running import note


class Terms:
    """Turns a caller's values into terms, and remembers the sympy symbols that it meets."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}

    def term(self, value: object) -> Term:
        if type(value) is int:
            return value
        term = parse_term(value) if isinstance(value, str) else self._converted(value)
        if is_condition(term):
            raise InputError(f"{term} is a condition, where a number or formula is needed")
        return term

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
        if type(value).__module__.startswith("sympy"):
            from exactgame.exact.symbolic import from_sympy

            for variable in value.free_symbols:
                self._remember(variable)
            return from_sympy(value)
        number = from_python(bool(value) if type(value).__name__ == "bool" else value)
        if number is None:
            raise InputError(f"{excerpt(repr(value))} is not a number or a formula")
        return number

    def _remember(self, variable: Any) -> None:
        name = str(getattr(variable, "name", variable))
        if name not in self.symbols and variable.is_rational:
            note(f"{name} is treated as a real parameter, so the answer covers more than integers")
        if self.symbols.setdefault(name, variable) != variable:
            raise InputError(f"two different symbols are both called {name}")


def matrix_from(data: Any, terms: Terms) -> MatrixGame:
    """The matrix game of a list of rows, an array, a data frame or a sympy matrix."""
    labels: tuple[tuple[str, ...], ...] = ((), ())
    if hasattr(data, "columns") and hasattr(data, "itertuples"):
        axes = data.index, data.columns
        labels = tuple(() if type(a).__name__ == "RangeIndex" else tuple(map(str, a)) for a in axes)
        # Columns keep their own types this way, so no large integer passes through a float.
        data = list(zip(*(data.iloc[:, j].to_numpy() for j in range(data.shape[1])), strict=True))
    elif hasattr(data, "toarray"):
        data = data.toarray()
    if hasattr(data, "tolist") and str(getattr(data, "dtype", "")) not in ("float16", "float32"):
        data = data.tolist()

    payoffs = []
    for i, row in enumerate(_listed(data, "a game is a list of rows, a path or a catalog name"), 1):
        entries = _listed(row, f"row {i} is not a list of payoffs")
        try:
            payoffs.append(tuple(map(terms.term, entries)))
        except InputError:
            for j, entry in enumerate(entries, 1):
                with located(f"row {i}, column {j}"):
                    terms.term(entry)
            raise
    return MatrixGame(tuple(payoffs), labels[0], labels[1], origin=Origin())


def _listed(data: object, complaint: str) -> list[Any]:
    if isinstance(data, str | bytes | Mapping | set) or not isinstance(data, Iterable):
        raise InputError(complaint)
    return list(data)
