"""Proofs that Lean 4 checks. Nothing here is trusted, since a referee reads the statement."""
