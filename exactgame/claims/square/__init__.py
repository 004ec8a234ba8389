"""Claims about games on the unit square, and their stored answers."""

from exactgame.claims.square.judging import judge
from exactgame.claims.square.stored import recheck

__all__ = ["judge", "recheck"]
