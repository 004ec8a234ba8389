"""The search for strategies on a board, and for the inductions that prove them."""
