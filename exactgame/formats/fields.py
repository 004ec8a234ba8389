"""Typed access to parsed TOML and JSON, with errors that name the file and the key."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.numbers import Rational
from exactgame.exact.parser import MAX_DEPTH, is_name, parse_condition, parse_term, parse_value
from exactgame.exact.terms import CONSTANTS, Expr, Term, free_names, substitute
from exactgame.exact.values import equal, listed, text_value
from exactgame.running import note

Json: TypeAlias = Any

MAX_FORMULA_SIZE = 200_000

_LOOP = re.compile(r"\bfor\s+(\w+)\s+in\b")
_COMMENT = re.compile(r"[_$]*comments?[_0-9]*|//|#")
"""The keys under which JSON files keep remarks."""


class Numeral(str):
    """A decimal of a TOML or JSON file, kept as it was typed so that no float rounds it."""


@dataclass(frozen=True, slots=True)
class Field:
    """A value in a file, with its place and the names that its formulas may use."""

    data: object
    file: str
    path: str = ""
    values: Mapping[str, Term] = field(default_factory=dict)
    """What `let` and `set` put in place of names."""
    known: frozenset[str] | None = None
    """The names that may stay free; None allows any."""

    @property
    def place(self) -> str:
        return f"{self.file}, {self.path}" if self.path else self.file

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def allowing(self, names: Iterable[str]) -> Field:
        """This field with more names that may stay free, such as indices."""
        more = frozenset(names)
        values = {name: term for name, term in self.values.items() if name not in more}
        return replace(self, values=values, known=None if self.known is None else self.known | more)

    @property
    def is_table(self) -> bool:
        return isinstance(self.data, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.data, list)

    def __contains__(self, key: str) -> bool:
        return key in self._table()

    def __getitem__(self, key: str) -> Field:
        if key not in self:
            raise self.error(f"the key '{key}' is missing")
        path = f"{self.path}.{key}" if self.path else key
        return Field(self._table()[key], self.file, path, self.values, self.known)

    def get(self, key: str, default: object) -> Field:
        """The field under the key, or else one that holds the default."""
        return self[key] if key in self else replace(self, data={key: default})[key]

    def entries(self) -> dict[str, Field]:
        """A table's fields, by key."""
        return {key: self[key] for key in self._table()}

    def without_comments(self) -> list[str]:
        """A table's keys, but for those such as `comment`."""
        return [key for key in self._table() if not _COMMENT.fullmatch(key)]

    def only(self, *keys: str) -> None:
        """Refuse any other key, as a misspelt one would otherwise be ignored."""
        for key in self.without_comments():
            if key not in keys:
                raise self.error(f"unknown key {excerpt(key)}; {suggestion(key, keys)}")

    def items(self, length: int | None = None) -> list[Field]:
        """A list's fields. Places count them from 1."""
        if not isinstance(self.data, list):
            raise self._wrong("a list")
        if length is not None and len(self.data) != length:
            raise self.error(f"the list has {len(self.data)} entries, and needs {length}")
        return [
            Field(item, self.file, f"{self.path}[{k}]", self.values, self.known)
            for k, item in enumerate(self.data, 1)
        ]

    def text(self) -> str:
        if not isinstance(self.data, str):
            raise self._wrong("text in quotes")
        return str(self.data)

    def label(self) -> str:
        """Text, where a bare whole number will do too."""
        return str(self.data) if type(self.data) is int else self.text()

    def name(self) -> str:
        if not is_name(self.text()):
            raise self._wrong("a name")
        return self.text()

    def flag(self) -> bool:
        if not isinstance(self.data, bool):
            raise self._wrong("true or false")
        return self.data

    def integer(self) -> int:
        number = self.number()
        if number.denominator != 1:
            raise self._wrong("a whole number")
        return int(number)

    def player(self) -> int:
        """Player 1 or 2 of a file, as the index 0 or 1."""
        if isinstance(self.data, bool) or self.data not in (1, 2, "1", "2"):
            raise self._wrong("1 or 2")
        return self.integer() - 1

    def number(self) -> Rational:
        term = self.term()
        if isinstance(term, Expr):
            raise self._wrong("a rational number")
        return term

    def term(self) -> Term:
        """A number or a formula."""
        if type(self.data) is int:
            return self.data
        if not isinstance(self.data, str):
            raise self._wrong("a number or a formula")
        if isinstance(self.data, Numeral) and self.data.lstrip("+-")[:1] in "inIN":
            raise self._wrong("a finite number")
        return self._parsed(parse_term)

    def value(self) -> Term:
        """A number or a formula, or a list or table of such values. A table's keys are labels."""
        if self.is_list:
            return listed(item.value() for item in self.items())
        if not self.is_table:
            return self._parsed(parse_value) if type(self.data) is str else self.term()
        parts: list[Term] = []
        for key, entry in self.entries().items():
            with located(entry.place):
                is_value = key.lstrip("-")[:1].isdigit() or key.startswith(("(", "{"))
                label = parse_value(key) if is_value else text_value(key)
            if any(equal(label, other) is True for other in parts[::2]):
                raise entry.error("this key is given twice")
            parts += [label, entry.value()]
        return Expr("table", tuple(parts))

    def terms(self, length: int | None = None) -> tuple[Term, ...]:
        """A list of numbers or formulas."""
        return tuple(item.term() for item in self.items(length))

    def condition(self) -> Term:
        return self.data if isinstance(self.data, bool) else self._parsed(parse_condition)

    def _parsed(self, parse: Callable[[str], Term]) -> Term:
        text = self.text()
        with located(self.place):
            term = parse(text.replace("_", "") if isinstance(self.data, Numeral) else text)
        return self.resolve(term)

    def resolve(self, term: Term) -> Term:
        """Put `values` into a term that was read from this field, and check its names."""
        if not isinstance(term, Expr):
            return term
        if self.values and isinstance(self.data, str):
            self._note_outer_names(self.data, term)
        with located(self.place):
            term = substitute(term, self.values)
            if self.known is not None and (
                fixed := free_names(term) & CONSTANTS.keys() - self.known
            ):
                term = substitute(term, {name: CONSTANTS[name] for name in fixed})
        if isinstance(term, Expr) and (term.size > MAX_FORMULA_SIZE or term.depth > MAX_DEPTH):
            raise self.error("with its names put in, the formula is past the limit on size")
        if self.known is not None and (unknown := free_names(term) - self.known):
            free = ", ".join(sorted(self.known)) or "none"
            raise self.error(
                f"unknown name {min(unknown)} (free here: {free}); "
                "a claim lists names of its own in for_all"
            )
        return term

    def _note_outer_names(self, text: str, term: Expr) -> None:
        """A name of `let` does not see the index of a sum in which it stands."""
        for loop in _LOOP.finditer(text):
            if text.count("(", 0, loop.start()) > text.count(")", 0, loop.start()):
                for name in sorted(term.names & self.values.keys()):
                    if (index := loop[1]) in free_names(self.values[name]):
                        note(
                            f"{self.place}: the {index} in {name} is not the index of "
                            f"'for {index}'; to make it so, write out what {name} stands for"
                        )

    def _table(self) -> dict[str, object]:
        if not isinstance(self.data, dict):
            raise self._wrong("a table")
        return self.data

    def _wrong(self, wanted: str) -> InputError:
        if isinstance(self.data, dict | list):
            found = "a table" if self.is_table else "a list"
        elif isinstance(self.data, int) and self.data.bit_length() > 200:
            found = "a long number"
        else:
            found = excerpt(str(self.data))
        return self.error(f"expected {wanted}, and found {found}")


def suggestion(word: str, choices: Collection[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or the choices."""
    if close := difflib.get_close_matches(word, list(choices), 1):
        return f"did you mean '{close[0]}'?"
    listed = ", ".join(list(choices)[:20]) + ", ..." * (len(choices) > 20)
    return f"the choices are {listed}" if choices else "there are none to choose from"
