"""The ufuncs, and their methods."""
