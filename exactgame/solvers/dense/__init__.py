"""One optimum of a matrix game: guesses at the supports, and the exact work that settles them."""
