"""The trusted part: it confirms or rejects answers, and imports no solver."""
