"""The Shapley-Snow census of the square submatrices, and the rank and nullity of A - v."""
