"""Solve games on the unit square: search on grids, then make the result exact and prove it."""
