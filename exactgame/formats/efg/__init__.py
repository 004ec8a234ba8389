"""Gambit's .efg format, for games in extensive form."""

from exactgame.formats.efg.reading import read_efg
from exactgame.formats.efg.writing import efg_text

__all__ = ["efg_text", "read_efg"]
