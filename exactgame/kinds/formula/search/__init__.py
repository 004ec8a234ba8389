"""Find the value and optimal strategies of a formula matrix for every size."""
