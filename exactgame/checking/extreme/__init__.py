"""Lists of extreme optimal strategies: with rational numbers, and with free parameters."""
