"""The checker of trees with continuous hands."""
