"""Solve a finite game for all values of its real parameters.

A basis that is optimal at one point is solved again over the polynomials. Its formulas hold
wherever they stay feasible, and the next point is taken from what is not yet covered.
"""
