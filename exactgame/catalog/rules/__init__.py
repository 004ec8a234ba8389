"""The catalog games that are built from rules."""
