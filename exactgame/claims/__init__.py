"""Verdicts on claims files and on stored answers."""
