"""The files that ship with the package: named games, and audits of the sources."""

from pathlib import Path
from typing import Literal, TypeAlias

from exactgame.formats.fields import Field
from exactgame.formats.toml_text import read_toml

Shelf: TypeAlias = Literal["games", "audits"]

_ROOT = Path(__file__).parent


def names(shelf: Shelf) -> list[str]:
    return sorted(path.stem for path in (_ROOT / shelf).glob("*.toml"))


def entry(shelf: Shelf, name: str) -> Field:
    """The parsed file for one of `names`."""
    return read_toml((_ROOT / shelf / f"{name}.toml").read_text(encoding="utf-8"), name)
