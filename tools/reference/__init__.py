"""The method in NumPy and SciPy, independent of the engine."""
