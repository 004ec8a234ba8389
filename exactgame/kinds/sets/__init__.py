"""Games whose strategy sets are too large to list."""
