"""JSON text, read exactly and written with each list of plain values on one line."""

import json
import re
from collections.abc import Mapping
from typing import Any

from exactgame.errors import InputError, located
from exactgame.exact.numbers import from_python, number_text, parse_number
from exactgame.exact.printing import term_text
from exactgame.formats.fields import Field, Json, Numeral
from exactgame.running import note

_LONGEST_SPREAD = 20
"""A longer list has each of its items on one line."""
_COMMENT = r"//[^\n]*+|\#[^\n]*+|/\*(?:.*?\*/|.*)"
_EXTRAS = re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{_COMMENT}', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?|,(?:\s*+,)++)|,(?=\s*+[\]}])', re.DOTALL)
OPENING = re.compile(rf'(?>\s++|{_COMMENT})*+\{{(?>\s++|{_COMMENT})*+"', re.DOTALL)
"""How a JSON object starts."""


def without_comments(text: str) -> str:
    """The text with spaces for its comments, and for a comma before a closing bracket."""

    def blank(match: re.Match[str]) -> str:
        unclosed = match[0].startswith("/*") and not match[0].endswith("*/")
        return match[0] if match[1] or unclosed else re.sub(".", " ", match[0])

    return _LAST_COMMA.sub(blank, _EXTRAS.sub(blank, text))


def read_json(text: str, name: str) -> Field:
    """Comments are allowed, as most editors of JSON allow them."""

    def table(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        if len(entries := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            twice = next(key for key in keys if keys.count(key) > 1)
            raise InputError(f"{name}: the key {twice!r} stands twice in one object")
        return entries

    try:
        data = json.loads(
            text,
            parse_float=Numeral,
            parse_constant=Numeral,
            parse_int=parse_number,
            object_pairs_hook=table,
        )
    except json.JSONDecodeError as error:
        if (plain := without_comments(text)) != text:
            return read_json(plain, name)
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON: {error.msg.lower()}") from None
    except RecursionError:
        raise InputError(f"{name}: the brackets are nested too deeply") from None
    return Field(data, name)


def read_mapping(data: Json, name: str) -> Field:
    """A file's contents as a Python caller gives them, with numbers of any type."""

    def key(value: object) -> str:
        """Our own strategies are tables by number, or by a tuple of numbers."""
        if isinstance(value, tuple):
            return f"({', '.join(map(key, value))})"
        return str(spelt(value))

    def spelt(value: Any) -> Json:
        if value is None or isinstance(value, str | bool | float):
            return value
        value = value._asdict() if hasattr(value, "_asdict") else value
        if isinstance(value, Mapping):
            if len(table := {key(k): spelt(item) for k, item in value.items()}) < len(value):
                raise InputError(f"{name}: two keys of one table have the same text")
            return table
        if hasattr(value, "tolist") and hasattr(value, "__len__"):
            if hasattr(value, "iloc"):
                note(f"{name}: a Series is read by position; to use its labels, give a dictionary")
            value = value.tolist() if hasattr(value, "free_symbols") else list(value)
        if isinstance(value, list | tuple):
            return list(map(spelt, value))
        if type(value) is int and value.bit_length() < 10_000:
            return value
        if type(value).__module__.startswith("sympy"):
            from exactgame.exact.symbolic import from_sympy

            with located(name):
                term = from_sympy(value)
            return term if isinstance(term, bool) else term_text(term)
        number = from_python(value)
        return str(value) if number is None else number_text(number)

    try:
        return read_json(json.dumps(spelt(data)), name)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: {error}") from None


def json_text(data: Json) -> str:
    return _value(data, "") + "\n"


def _value(data: Json, indent: str) -> str:
    inner = indent + "  "
    if isinstance(data, dict) and data:
        lines = (f"{inner}{json.dumps(key)}: {_value(item, inner)}" for key, item in data.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(data, list | tuple) and data and isinstance(data[0], dict | list | tuple):
        compact = len(data) > _LONGEST_SPREAD
        items = map(json.dumps, data) if compact else (_value(item, inner) for item in data)
        return f"[\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}]"
    return json.dumps(data)
