"""Times exactgame beside the other solvers that are installed. Run `python -m benchmarks`."""
