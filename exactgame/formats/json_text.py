"""JSON text, read exactly and written with each list of plain values on one line."""

import json
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.numbers import from_python, number_text, parse_number
from exactgame.formats.fields import Field, Json, Numeral

_LONGEST_SPREAD = 20
"""A longer list has each of its items on one line."""


def read_json(text: str, name: str) -> Field:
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
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON: {error.msg.lower()}") from None
    except RecursionError:
        raise InputError(f"{name}: the brackets are nested too deeply") from None
    return Field(data, name)


def read_mapping(data: Json, name: str) -> Field:
    """A file's contents as a Python caller gives them, with numbers of any type."""

    def spelt(value: Any) -> Json:
        if hasattr(value, "tolist") and hasattr(value, "__len__"):
            return list(value)
        number = from_python(value)
        return str(value) if number is None else number_text(number)

    try:
        return read_json(json.dumps(data, default=spelt), name)
    except (TypeError, ValueError) as error:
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
