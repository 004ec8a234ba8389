"""Games on the unit square."""
