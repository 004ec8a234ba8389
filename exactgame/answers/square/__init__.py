"""Solve a game on the unit square: exactly, by regions of its parameters, or within bounds."""

from exactgame.answers.square.solving import solve

__all__ = ["solve"]
