"""Claims about a finite game for all values of some real names, and its stored answers."""

from exactgame.claims.parametric.judging import judge
from exactgame.claims.parametric.stored import recheck

__all__ = ["judge", "recheck"]
