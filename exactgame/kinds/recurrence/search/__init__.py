"""Guess formulas for all sizes, and find inductions for them."""
