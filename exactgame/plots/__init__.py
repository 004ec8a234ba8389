"""Pictures of checked answers. Floats place the ink; every printed number is exact."""
