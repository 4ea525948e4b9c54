"""Generators of large and awkward inputs."""
