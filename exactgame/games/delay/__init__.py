"""Boards on which each player is told every move but the last, and their strategies."""
