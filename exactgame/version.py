"""The release, and the format of its files."""

VERSION = "0.2.0"

FORMAT = 1
"""The version of game, claims and answer files."""
