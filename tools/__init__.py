"""Development scripts. Run each from the repository's root, as in `python -m tools.timing.scale`."""
