"""The census: every numeric function of `hetra.numpy`, timed beside its peers."""
