"""What every function stands on: arguments, types, placement and dispatch."""
