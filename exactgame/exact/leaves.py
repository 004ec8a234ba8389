"""Change every term within a strategy, whatever its shape."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from typing import Any

from exactgame.exact.terms import Expr, Term

_TERMS = Expr, int, Fraction


def map_leaves(change: Callable[[Term], Any], data: Any) -> Any:
    """A copy of nested tuples, mappings and dataclasses, with `change` applied to each term."""
    if isinstance(data, _TERMS):
        return change(data)
    if isinstance(data, Mapping):
        return {key: map_leaves(change, part) for key, part in data.items()}
    if isinstance(data, tuple | list):
        parts = (map_leaves(change, part) for part in data)
        return type(data)(*parts) if hasattr(data, "_fields") else tuple(parts)
    if is_dataclass(data) and not isinstance(data, type):
        given = (each.name for each in fields(data) if each.init)
        return replace(data, **{name: map_leaves(change, getattr(data, name)) for name in given})
    return data


def leaves(data: Any) -> list[Term]:
    """The terms that `map_leaves` would change, in order."""
    found: list[Term] = []

    def keep(term: Term) -> Term:
        found.append(term)
        return term

    map_leaves(keep, data)
    return found


def has_formulas(data: Any) -> bool:
    """Whether any of its terms is more than a plain number. It is quick on a large strategy."""
    if is_dataclass(data):
        return isinstance(data, Expr) or Expr in map(type, leaves(data))
    parts = (
        data.values()
        if isinstance(data, Mapping)
        else data
        if isinstance(data, tuple | list)
        else ()
    )
    return not set(map(type, parts)) <= {int, Fraction, str} and any(map(has_formulas, parts))
