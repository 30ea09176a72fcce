"""Functions that move elements about."""
