"""Solvers for game trees."""
