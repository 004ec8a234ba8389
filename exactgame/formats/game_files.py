"""Pick the reader for a game file, by its contents first and then by its name."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from exactgame.errors import InputError
from exactgame.formats.fields import Field
from exactgame.formats.files import decode
from exactgame.formats.json_text import OPENING, read_json, without_comments
from exactgame.formats.toml_text import read_toml
from exactgame.games.base import Game


@dataclass(frozen=True, slots=True)
class Reading:
    """What the user said about how to read a file."""

    rationalize: bool = False
    sheet: str = ""
    names: frozenset[str] = frozenset()
    """Names that are known to be parameters, and so are no labels."""
    encoding: str = ""
    verbatim: bool = False
    """Whether a program wrote the game, as in an answer, so that it means just what it says."""

    def knowing(self, names: Iterable[str]) -> "Reading":
        return replace(self, names=self.names.union(names))


def read_game_file(data: bytes, name: str, reading: Reading) -> Game | Field:
    """The game in a file, or for TOML and JSON the parsed file, whose `game` holds it."""
    suffix = os.path.splitext(name)[1].lower()
    is_archive = data.startswith(b"PK\x03\x04")
    if data.startswith(b"\x93NUMPY") or (is_archive and suffix == ".npz"):
        from exactgame.formats.arrays import read_arrays

        return read_arrays(data, name)
    if is_archive:
        from exactgame.formats.grids.matrix import grid_game
        from exactgame.formats.grids.workbook import read_workbook

        return grid_game(read_workbook(data, name, reading.sheet), reading.names)
    if suffix in (".xlsx", ".xls"):
        raise InputError(f"{name}: this is not an xlsx workbook; save it as xlsx or CSV")
    if reading.sheet:
        raise InputError(f"{name}: only an xlsx workbook has sheets")

    text = decode(data, name, reading.encoding)
    header = re.match(r"\s*(EFG|NFG)\s+[0-9]\s", text)
    if header:
        suffix = f".{header[1].lower()}"
    if suffix == ".efg":
        from exactgame.formats.efg import read_efg

        return read_efg(text, name)
    if suffix == ".nfg":
        from exactgame.formats.nfg import read_nfg

        return read_nfg(text, name)
    if suffix == ".toml" or re.search(r"^\[game\]", text[:10_000], re.MULTILINE):
        return read_toml(text, name)
    if OPENING.match(text):
        return read_json(text, name)

    from exactgame.formats.grids.matrix import text_game

    return text_game(without_comments(text) if suffix == ".json" else text, name, reading.names)
