"""Every extreme optimal strategy of a finite game whose data are numbers."""

from exactgame.answers.extreme.solution import ExtremeSolution, iterate, solve

__all__ = ["ExtremeSolution", "iterate", "solve"]
