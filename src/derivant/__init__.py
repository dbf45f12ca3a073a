"""Check mathematical derivations line by line."""
