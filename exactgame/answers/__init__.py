"""Checked results: each module runs a solver, then the checker, and presents the outcome."""
