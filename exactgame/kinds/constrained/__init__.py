"""Constrained games, given directly by their matrices."""
