"""Documents, and their text, Markdown, LaTeX, HTML and CSV."""
