"""What all figures share: their look, fonts and files, and floats for drawing alone."""
