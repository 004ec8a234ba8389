"""Exact numbers, formulas, linear algebra and polynomials."""
