"""Checks of the installation and of the source's structure."""
