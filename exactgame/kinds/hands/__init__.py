"""Trees with continuous hands."""
