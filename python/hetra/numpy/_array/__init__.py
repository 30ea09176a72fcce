"""The array class, and the elements of a device."""
