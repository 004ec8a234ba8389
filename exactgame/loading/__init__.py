"""Games from files, catalog names and Python objects, and back into files."""
