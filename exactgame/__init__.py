"""Two-person zero-sum games, solved in exact arithmetic and proved."""
