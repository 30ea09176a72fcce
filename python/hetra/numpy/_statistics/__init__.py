"""Reductions, statistics and histograms."""
