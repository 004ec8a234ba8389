"""Claims about a formula matrix whose size is free, and its stored answers."""

from exactgame.claims.all_n_matrices.judging import judge
from exactgame.claims.all_n_matrices.stored import recheck

__all__ = ["judge", "recheck"]
