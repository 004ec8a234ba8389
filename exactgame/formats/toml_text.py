"""TOML text, read exactly and written with each row of a matrix on one line."""

import json
import re

from exactgame.errors import InputError
from exactgame.formats.fields import Field, Json, Numeral


def read_toml(text: str, name: str) -> Field:
    import tomllib

    try:
        return Field(tomllib.loads(text, parse_float=Numeral), name)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text, name)) from None
    except RecursionError:
        raise InputError(f"{name}: the brackets are nested too deeply") from None
    except ValueError:
        raise InputError(f"{name}: an integer has over 4,300 digits; put it in quotes") from None


def _explained(message: str, text: str, name: str) -> str:
    match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.DOTALL)
    if match is None:
        return f"{name}: not valid TOML: {message}"
    cause, line, column = match[1], int(match[2]), int(match[3])
    rest = text.split("\n")[line - 1][column - 1 :]
    cure = ""
    if re.search("[“”‘’]", rest):
        cure = "; use straight quotes"
    elif "\xa0" in rest:
        cure = "; a no-break space stands here"
    elif re.match(r"[/*^+−(.a-zA-Z-]", rest):
        cure = '; put fractions, formulas and words in quotes, as in "1/3"'
    return f"{name}, line {line}, column {column}: not valid TOML: {cause.lower()}{cure}"


def game_toml(table: dict[str, Json], version: int) -> str:
    """A game file that holds the `[game]` table."""
    lines = [f"format = {version}", "", "[game]"]
    sections: list[str] = []
    for key, value in table.items():
        if isinstance(value, dict) and any(isinstance(item, dict) for item in value.values()):
            sections += ["", f"[game.{_key(key)}]"]
            sections += [f"{_key(name)} = {_value(item)}" for name, item in value.items()]
        elif isinstance(value, list) and value and isinstance(value[0], list | dict):
            lines += [f"{_key(key)} = [", *(f"  {_value(item)}," for item in value), "]"]
        else:
            lines.append(f"{_key(key)} = {_value(value)}")
    return "\n".join(lines + sections) + "\n"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Json) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
