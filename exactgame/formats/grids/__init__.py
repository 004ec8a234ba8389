"""Matrices as people save them: split a file into cells, find the payoffs, and read them."""
