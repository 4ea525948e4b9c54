"""Benchmarks of whole commands and Python calls."""
