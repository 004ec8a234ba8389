"""Linear programs and vertex enumeration, with no knowledge of games."""
