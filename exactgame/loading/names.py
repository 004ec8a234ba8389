"""The free names in a game's formulas: products that were run together, and marks for no value."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from exactgame.errors import InputError, excerpt
from exactgame.exact.names import factors_of, note_names
from exactgame.formats.fields import Field, Numeral
from exactgame.formats.grids.cells import is_missing
from exactgame.running import note

_TOKEN = re.compile(r"[0-9.]+(?:[eE][+-]?[0-9]+)?|([^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*)")
"""A number or a name, as the parser cuts them."""
_TIGHT = re.compile(r"(?:[/÷%^]|\*\*)[-+−\s]*$")
_PROSE = ("kind", "title", "description", "row_labels", "column_labels", "variables", "constants")
_NO_NUMBER = re.compile(r"inf|infinity|infty|oo|nan", re.IGNORECASE)


def formulas_in(table: Field) -> Iterator[tuple[str, str]]:
    """The place and the text of whatever may be a formula in a `[game]` table."""
    waiting = [entry for key, entry in reversed(table.entries().items()) if key not in _PROSE]
    while waiting:
        field = waiting.pop()
        if field.is_table or field.is_list:
            waiting += reversed(field.entries().values() if field.is_table else field.items())
        elif isinstance(field.data, str) and not isinstance(field.data, Numeral):
            yield field.path, field.data


def with_products(table: Field, free: Collection[str], variables: Collection[str]) -> Field | None:
    """The table with `xy` as `x*y`, where both are the game's variables; None if it has no such.

    The text is changed, and not the term, so that `xy^2` squares y alone.
    """
    products = {name: "*".join(parts) for name in free if (parts := factors_of(name, variables))}
    if not products:
        return None
    for name in sorted(products):
        note(f"{table.file}: {name} is read as {products[name]}")
    fields = table.entries().items()
    data = {key: each.data if key in _PROSE else _spelt_out(each, products) for key, each in fields}
    return replace(table, data=data)


def _spelt_out(field: Field, products: Mapping[str, str]) -> object:
    if field.is_table:
        return {key: _spelt_out(entry, products) for key, entry in field.entries().items()}
    if field.is_list:
        return [_spelt_out(item, products) for item in field.items()]
    if type(field.data) is not str:
        return field.data

    def product(token: re.Match[str]) -> str:
        if token[1] not in products:
            return token[0]
        if _TIGHT.search(token.string, max(token.start() - 200, 0), token.start()):
            raise field.error(
                f"{token[1]} is ambiguous after a division or as an exponent; "
                f"write {products[token[1]]}, with brackets to show what is meant"
            )
        return products[token[1]]

    return _TOKEN.sub(product, field.data)


def review_names(
    source: str, formulas: Iterable[tuple[str, str]], free: Collection[str], others: Collection[str]
) -> None:
    """Say where each undeclared name first stands, and refuse one that only marks a missing value.

    `n/a` is a formula only if n or a is declared, or stands in another formula as well.
    """
    places: dict[str, str] = {}
    marks: dict[str, tuple[str, set[str]]] = {}
    for place, text in formulas if free else ():
        names = [token[1] for token in _TOKEN.finditer(text) if token[1]]
        undeclared = [name for name in names if name in free]
        if endless := next(filter(_NO_NUMBER.fullmatch, undeclared), ""):
            raise InputError(f"{source}, {place}: {endless} is not a finite number")
        if names and undeclared == names and is_missing(text.strip()):
            marks.setdefault(text, (place, set(names)))
        else:
            places |= {name: place for name in undeclared if name not in places}
    for text, (place, used) in marks.items():
        if used.isdisjoint(places):
            raise InputError(
                f"{source}, {place}: {excerpt(text)} is not a payoff; "
                f"if it is a formula, name {min(used)} in a 'where'"
            )
    note_names(source, places | {name: "" for name in sorted(free) if name not in places}, others)
