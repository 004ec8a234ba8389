"""Matrices given by a formula, whose size may be free."""
