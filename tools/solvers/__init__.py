"""Benchmarks of the eigensolvers against their peers."""
