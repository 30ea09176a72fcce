"""NumPy's `lib`, where xarray looks for sliding windows."""

from hetra.tensor.lib import stride_tricks as stride_tricks
