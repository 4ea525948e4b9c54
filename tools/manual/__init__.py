"""Generators of the manual's pages and pictures."""
