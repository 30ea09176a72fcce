"""Functions that order, find and pick elements."""
