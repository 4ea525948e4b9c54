"""Scores of the complexes, and the calibration of their parameters."""
