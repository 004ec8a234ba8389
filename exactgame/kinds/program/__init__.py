"""Constrained games by formula."""
